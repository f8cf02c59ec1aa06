/* From nodes to operands, and from an instruction's result back to its node.
 *
 * A selected node keeps the register of its value in `result`, where its users find it. Constants, tuples and
 * scalar compares have none at first, so select_value works out their operand when a user asks. */
#include "isel/select/modifiers.h"
#include "isel/select/selector.h"

Operand select_word(Selector *s, DagNode *node, unsigned index)
{
    if (node->op == DAG_PAIR || node->op == DAG_TUPLE)
        return select_value(s, node->operands[index]);
    Operand whole = select_value(s, node);
    if (whole.kind == OPERAND_NONE)
        return whole;
    if (whole.kind == OPERAND_IMMEDIATE)
        return operand_immediate((int32_t)(whole.immediate >> (32 * index)));
    return operand_part(whole, index, 1);
}

/* Puts all of the node's words in one tuple of registers. */
static Operand gather(Selector *s, DagNode *node, Bank bank)
{
    unsigned count = dag_word_count(node->type);
    Operand words[DAG_MAX_WORDS];
    for (unsigned i = 0; i < count; i++)
        words[i] = select_word(s, node, i);
    return select_sequence(s, bank, words, count);
}

Operand select_value(Selector *s, DagNode *node)
{
    if (node->result.kind != OPERAND_NONE)
        return node->result;
    switch (node->op) {
    case DAG_UNDEF: return (Operand){.kind = OPERAND_NONE};
    case DAG_CONSTANT: return operand_immediate(bits_sign_extend(node->immediate, node->type));
    case DAG_COPY_FROM_LIVE_OUT: return node->live_out->operand;
    case DAG_PART: return select_word(s, node->operands[0], (unsigned)node->immediate);
    case DAG_PAIR:
    case DAG_TUPLE: node->result = gather(s, node, select_register_kind(node)); return node->result;
    case DAG_ICMP:
    case DAG_FCMP: return select_scalar_boolean(s, node, node);
    default: dag_cannot_select(s->context, node->origin, node); /* its turn should have given it a result */
    }
}

/* ---- Scalar booleans ---- */

static void emit_scalar_compare(Selector *s, DagNode *compare)
{
    Opcode opcode = select_compare_opcode(compare);
    if (opcode == M_none)
        dag_cannot_select(s->context, compare->origin, compare);
    Operand left = select_value(s, compare->operands[0]);
    Operand right = select_value(s, compare->operands[1]);
    compare->selected = EMIT(opcode, left, right);
    compare->selected->origin = compare->origin;
}

void select_scc(Selector *s, DagNode *condition)
{
    if (s->scc == condition)
        return;
    if (condition->in_vector_bank) { /* an `and` sets SCC if its result is not 0 */
        Operand unused = select_new_mask(s);
        EMIT(target_mask_opcode(s->target, M_s_and_b32), unused, select_exec(s), select_value(s, condition));
    } else if (condition->op == DAG_ICMP || condition->op == DAG_FCMP) {
        emit_scalar_compare(s, condition);
    } else {
        EMIT(M_s_cmp_lg_u32, select_word(s, condition, 0), operand_immediate(0));
    }
    s->scc = condition;
}

Operand select_scalar_boolean(Selector *s, DagNode *node, DagNode *condition)
{
    select_scc(s, condition);
    select_define(s, node, target_mask_opcode(s->target, M_s_cselect_b32),
                  OPERANDS(operand_immediate(-1), operand_immediate(0)));
    return node->result;
}

Operand select_source(Selector *s, DagNode *node, Opcode opcode, unsigned index)
{
    const InstructionInfo *row = &instruction_table[opcode];
    unsigned accepts = row->operands[index].accepts;
    /* Scalar words that must be in VGPRs go straight there, and not by way of a tuple of SGPRs. */
    if (!(accepts & ACCEPTS_SGPR) && !node->in_vector_bank && dag_word_count(node->type) > 1) {
        bool is_left_out = node->op == DAG_UNDEF && accepts & ACCEPTS_NONE;
        if (!is_left_out)
            return gather(s, node, BANK_VGPR);
    }
    bool may_fold =
        node->op == DAG_FNEG || node->op == DAG_FABS || node->op == DAG_LSHR || row->format == FORMAT_VOP3P;
    if (may_fold && format_is_valu(row->format) && !(row->effects & WHOLE_SOURCES) && s->context->optimize)
        return select_modified_source(s, node, row, index);
    return select_value(s, node);
}

/* ---- Results ---- */

static Operand new_result(Selector *s, const DagNode *node)
{
    if (node->type == TYPE_I1)
        return select_new_mask(s);
    return mir_new_register(s->function, select_register_kind(node), dag_word_count(node->type));
}

MirInstruction *select_define(Selector *s, DagNode *node, Opcode opcode, Operand *sources, unsigned count)
{
    unsigned result_count = instruction_table[opcode].result_count;
    Operand operands[MAX_ROW_OPERANDS + 1];
    if (result_count > 0) {
        node->result = new_result(s, node);
        operands[0] = node->result;
    }
    if (result_count > 1) { /* a second result is a lane mask, such as a carry, or else like the first */
        bool is_mask = instruction_table[opcode].operands[1].data == DATA_MASK;
        operands[1] = is_mask ? select_new_mask(s) : new_result(s, node);
    }
    for (unsigned i = 0; i < count; i++)
        operands[result_count + i] = sources[i];
    node->selected = select_emit(s, opcode, operands, result_count + count);
    return node->selected;
}

Operand select_second_result(const DagNode *node)
{
    Operand mask = node->selected->machine.operands[1];
    mask.flags = 0;
    return mask;
}

MirInstruction *select_from_nodes(Selector *s, DagNode *node, Opcode opcode, DagNode *const *sources,
                                  unsigned count)
{
    unsigned result_count = instruction_table[opcode].result_count;
    Operand operands[MAX_ROW_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        operands[i] = select_source(s, sources[i], opcode, result_count + i);
    return select_define(s, node, opcode, operands, count);
}
