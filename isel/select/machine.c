/* Selecting a MACHINE node, whose instruction the builder or an expansion has chosen already. */
#include "isel/select/selector.h"

/* How many of the first sources must be VGPRs although the row cannot say so, or how wide they are: the
 * source of a DPP instruction, and the address of an image or a buffer, after the data if it stores any. */
static unsigned count_vgpr_sources(const DagNode *node, const Operand *sources)
{
    const InstructionInfo *info = &instruction_table[node->opcode];
    unsigned address = info->effects & STORES ? 1 : 0;
    bool has_buffer_address = info->format == FORMAT_MUBUF && sources[address].kind != OPERAND_NONE;
    if (node->detail != ENCODING_NATIVE || info->format == FORMAT_MIMG || has_buffer_address)
        return address + 1;
    return 0;
}

static void add_source_flags(const DagNode *node, Operand *sources)
{
    if (node->flags & DAG_SIGNED_A)
        sources[0].flags |= OPERAND_NEG;
    if (node->flags & DAG_SIGNED_B)
        sources[1].flags |= OPERAND_NEG;
    if (node->flags & DAG_HIGH_C)
        sources[2].flags |= OPERAND_HIGH;
}

void select_machine(Selector *s, DagNode *node)
{
    const InstructionInfo *info = &instruction_table[node->opcode];
    unsigned count = info->operand_count - info->result_count;
    Operand sources[MAX_ROW_OPERANDS] = {0};
    for (unsigned i = 0; i < count; i++)
        sources[i] = select_source(s, node->operands[i], node->opcode, info->result_count + i);
    unsigned vgpr_count = count_vgpr_sources(node, sources);
    for (unsigned i = 0; i < vgpr_count; i++)
        sources[i] = select_in_vgprs(s, sources[i], dag_word_count(node->operands[i]->type));

    /* An operand beyond the row's is the value for vcc or m0, or else what the result's register starts
     * with. */
    if (node->count > count) {
        Operand extra = select_value(s, node->operands[count]);
        if (info->effects & READS_VCC)
            select_move(s, operand_physical(REG_VCC_LO, s->target->mask_width), extra);
        else if (info->effects & READS_M0)
            EMIT(M_s_mov_b32, operand_physical(REG_M0, 1), extra);
        else
            sources[count++] =
                operand_with(select_in_vgprs(s, extra, dag_word_count(node->type)), OPERAND_TIED);
    }
    add_source_flags(node, sources);

    MirInstruction *instruction = select_define(s, node, node->opcode, sources, count);
    if (node->detail != ENCODING_NATIVE)
        instruction->machine.encoding = node->detail;
    instruction->machine.modifiers = node->machine.modifiers;
    instruction->machine.control = node->machine.control;
    instruction->machine.offset = (int32_t)node->immediate;
    if (node->flags & IR_VOLATILE)
        instruction->memory.flags = MIR_VOLATILE;
    if (node->flags & DAG_MUST_RUN) /* with the narrowest scope, this costs no wait */
        instruction->memory.ordering = ORDER_MONOTONIC;
}
