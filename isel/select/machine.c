/* Selecting a MACHINE node, whose instruction the builder or an expansion has chosen already. */
#include "isel/select/selector.h"
#include "target/layout.h"
#include "target/mfma.h"

/* How many of the first sources must be VGPRs although the row cannot say so, or how wide they are: the
 * source of a DPP instruction, and the address of an image or a buffer, after the data if it stores any. */
static unsigned count_vgpr_sources(const DagNode *node, const Operand *sources)
{
    const InstructionInfo *info = &instruction_table[node->opcode];
    unsigned address = info->effects & STORES ? 1 : 0;
    bool has_buffer_address = info->format == FORMAT_MUBUF && sources[address].kind != OPERAND_NONE;
    bool is_short_only = info->format == FORMAT_VOP2 && info->effects & NO_E64;
    if (is_short_only) /* its second source cannot be anything else */
        return 2;
    if (node->detail != ENCODING_NATIVE || info->format == FORMAT_MIMG || info->format == FORMAT_GLOBAL ||
        has_buffer_address)
        return address + 1;
    return 0;
}

static void add_source_flags(const DagNode *node, Operand *sources)
{
    if (node->flags & DAG_SIGNED_A)
        sources[0].flags |= OPERAND_NEG;
    if (node->flags & DAG_SIGNED_B)
        sources[1].flags |= OPERAND_NEG;
    if (!(node->flags & DAG_HIGH_C))
        return;
    const InstructionInfo *info = &instruction_table[node->opcode];
    for (unsigned i = 0; i < 3; i++) /* an interpolation has that flag for all its halves */
        if (info->layout == LAYOUT_INTERPOLATION ? data_is_16_bits(info->operands[1 + i].data) : i == 2)
            sources[i].flags |= OPERAND_HIGH;
}

/* A run of interpolations shares one value, and the move would cost each a wait state too. */
static void set_m0(Selector *s, Operand value)
{
    enum { LOOK_BACK = 16 };
    const MirInstruction *earlier = s->function->blocks.items[s->block].last;
    for (unsigned distance = 0; earlier && distance < LOOK_BACK; distance++, earlier = earlier->previous) {
        const Instruction *machine = &earlier->machine;
        const Operand *operands = machine->operands;
        if (machine->opcode == M_s_mov_b32 && operands[0].kind == OPERAND_PHYSICAL &&
            operands[0].index == REG_M0) {
            if (operands[1].kind == value.kind && operands[1].part == value.part &&
                operands[1].immediate == value.immediate)
                return;
            break;
        }
        if (!format_is_valu(instruction_format(machine)) &&
            instruction_info(machine)->layout != LAYOUT_LDS_DIRECT)
            break;
    }
    EMIT(M_s_mov_b32, operand_physical(REG_M0, 1), value);
}

/* The operands beyond the row's are what the results' registers start with, and then the value for vcc or m0.
 * Returns how many sources there are now. */
static unsigned add_extra_operands(Selector *s, const DagNode *node, Operand *sources, unsigned count)
{
    uint32_t effects = instruction_table[node->opcode].effects;
    bool reads_row = node->machine.modifiers & MODIFIER_ROW;
    bool reads_register = effects & (READS_VCC | READS_M0) || reads_row;
    unsigned next = count;
    while (node->count - next > reads_register) {
        Operand old = select_in_vgprs(s, select_value(s, node->operands[next++]), dag_word_count(node->type));
        sources[count++] = operand_with(old, OPERAND_TIED);
    }
    if (next == node->count)
        return count;
    Operand value = select_value(s, node->operands[next]);
    if (effects & READS_VCC)
        select_move(s, operand_physical(REG_VCC_LO, s->target->mask_width), value);
    else
        set_m0(s, value.kind == OPERAND_NONE ? operand_immediate(0) : value);
    if (reads_row)
        sources[count++] = operand_physical(REG_M0, 1);
    return count;
}

/* For a processor whose buffer accesses take no constant for their scalar offset. */
static Operand offset_in_register(Selector *s, Operand offset)
{
    if (operand_is_register(&offset))
        return offset;
    if (offset.kind == OPERAND_NONE || offset.immediate == 0)
        return operand_physical(REG_NULL, 1);
    return select_copy(s, offset, BANK_SGPR, 1);
}

/* The answer is in SCC. A group of one wave has no barrier, and there the signal leaves SCC as it finds it.
 */
static void select_first_arrival(Selector *s, DagNode *node)
{
    EMIT(M_s_cmp_eq_u32, operand_immediate(0), operand_immediate(0));
    EMIT(M_s_barrier_signal_isfirst, select_value(s, node->operands[0]));
    select_define(s, node, M_s_cselect_b32, OPERANDS(operand_immediate(1), operand_immediate(0)));
}

void select_machine(Selector *s, DagNode *node)
{
    if (node->opcode == M_s_barrier_signal_isfirst) {
        select_first_arrival(s, node);
        return;
    }
    const InstructionInfo *info = &instruction_table[node->opcode];
    unsigned count = info->operand_count - info->result_count;
    Operand sources[MAX_ROW_OPERANDS] = {0};
    for (unsigned i = 0; i < count; i++)
        sources[i] = select_source(s, node->operands[i], node->opcode, info->result_count + i);
    unsigned vgpr_count = count_vgpr_sources(node, sources);
    for (unsigned i = 0; i < vgpr_count; i++)
        sources[i] = select_in_vgprs(s, sources[i], dag_word_count(node->operands[i]->type));

    /* Of a constant scale the hardware would take a float's exponent, and not the byte that is asked for. */
    for (unsigned i = MFMA_SCALE_A; info->effects & MATRIX && i < info->operand_count; i++)
        sources[i - 1] = select_in_vgprs(s, sources[i - 1], 1);

    if (info->format == FORMAT_MUBUF && count > 0 && target_has(s->target, FEATURE_REGISTER_SOFFSET))
        sources[count - 1] = offset_in_register(s, sources[count - 1]);
    if (node->count > count)
        count = add_extra_operands(s, node, sources, count);
    add_source_flags(node, sources);

    MirInstruction *instruction = select_define(s, node, node->opcode, sources, count);
    /* Dead-code removal would see to this, but until then some hints are illegal with a result. */
    if (info->operands[0].slot == SLOT_ECHO && node->uses == 0 &&
        !target_always_returns(s->target, node->opcode))
        instruction->machine.operands[0] = (Operand){.kind = OPERAND_NONE};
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
