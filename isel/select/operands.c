/* From nodes to operands, and from an instruction's result back to its node. */
#include "isel/select/selector.h"

static Bank bank_of(const DagNode *node)
{
    return node->in_vector_bank && node->type != TYPE_I1 ? BANK_VGPR : BANK_SGPR;
}

Operand select_word(Selector *s, DagNode *node, unsigned index)
{
    if (node->op == DAG_PAIR || node->op == DAG_TUPLE)
        return select_value(s, node->operands[index]);
    Operand whole = select_value(s, node);
    if (whole.kind == OPERAND_IMMEDIATE)
        return operand_immediate((int32_t)(whole.immediate >> 32 * index));
    return whole.kind == OPERAND_NONE ? whole : operand_part(whole, index, 1);
}

static Operand gather(Selector *s, DagNode *node, Bank bank)
{
    Operand words[DAG_MAX_ACCESS / 4] = {0};
    for (unsigned i = 0; i < dag_word_count(node->type); i++)
        words[i] = select_word(s, node, i);
    return select_sequence(s, bank, words, dag_word_count(node->type));
}

Operand select_value(Selector *s, DagNode *node)
{
    if (node->result.kind != OPERAND_NONE)
        return node->result;
    switch (node->op) {
    case DAG_CONSTANT: return operand_immediate(bits_sign_extend(node->immediate, node->type));
    case DAG_COPY_FROM_LIVE_OUT: return node->live_out->operand;
    case DAG_PART: return select_word(s, node->operands[0], (unsigned)node->immediate);
    case DAG_PAIR:
    case DAG_TUPLE: return node->result = gather(s, node, bank_of(node));
    case DAG_ICMP: return select_scalar_boolean(s, node, node);
    default: return node->result;
    }
}

void select_scc(Selector *s, DagNode *condition)
{
    if (s->scc == condition)
        return;
    if (condition->in_vector_bank) {
        EMIT(select_mask_opcode(s->target, M_s_and_b32), select_new_mask(s), select_exec(s),
             select_value(s, condition));
    } else if (condition->op == DAG_ICMP) {
        Operand left = select_value(s, condition->operands[0]),
                right = select_value(s, condition->operands[1]);
        MirInstruction *compare = EMIT(select_compare_opcode(condition), left, right);
        compare->origin = condition->origin;
        condition->selected = compare;
    } else {
        EMIT(M_s_cmp_lg_u32, select_word(s, condition, 0), operand_immediate(0));
    }
    s->scc = condition;
}

Operand select_scalar_boolean(Selector *s, DagNode *node, DagNode *condition)
{
    select_scc(s, condition);
    select_define(s, node, select_mask_opcode(s->target, M_s_cselect_b32),
                  OPERANDS(operand_immediate(-1), operand_immediate(0)));
    return node->result;
}

/* ---- Source modifiers ---- */

static DagType float_type_of(DataKind data)
{
    static const DagType types[] = {
        [DATA_F16] = TYPE_F16, [DATA_PACKED_F16] = TYPE_V2F16, [DATA_B32] = TYPE_F32,
        [DATA_F32] = TYPE_F32, [DATA_F64] = TYPE_F64,          [DATA_PACKED_BF16] = TYPE_NONE};
    return types[data];
}

static bool is_high_half(const DagNode *node)
{
    return dag_is_high_half(node) && node->in_vector_bank;
}

/* A packed instruction can take each half of a source from either half of one register. */
static Operand packed_source(Selector *s, DagNode *node, unsigned flags)
{
    if (dag_is_constant(node) && node->immediate >> 16 == (node->immediate & 0xffff))
        return operand_with(operand_immediate((int64_t)node->immediate & 0xffff),
                            flags | OPERAND_HIGH_FROM_LOW);
    if (node->op != DAG_PACK)
        return operand_with(select_value(s, node), flags);
    DagNode *low = node->operands[0], *high = node->operands[1];
    unsigned halves =
        (is_high_half(low) ? OPERAND_HIGH : 0) | (is_high_half(high) ? 0 : OPERAND_HIGH_FROM_LOW);
    low = is_high_half(low) ? low->operands[0] : low;
    high = is_high_half(high) ? high->operands[0] : high;
    return low == high ? operand_with(select_value(s, low), flags | halves)
                       : operand_with(select_value(s, node), flags);
}

static Operand modified_source(Selector *s, DagNode *node, const InstructionInfo *row, unsigned index)
{
    const OperandInfo *info = &row->operands[index];
    unsigned flags = 0;
    DagType type = info->accepts & ACCEPTS_MODIFIERS ? float_type_of(info->data) : TYPE_NONE;
    if (node->op == DAG_FNEG && node->type == type) {
        flags = type == TYPE_V2F16 ? OPERAND_NEG | OPERAND_ABS : OPERAND_NEG;
        node = node->operands[0];
    }
    if (node->op == DAG_FABS && node->type == type && type != TYPE_V2F16 && row->result_count == 1) {
        flags |= OPERAND_ABS; /* a second result takes the place of these bits */
        node = node->operands[0];
    }
    if (row->format == FORMAT_VOP3P && (info->data == DATA_PACKED_F16 || info->data == DATA_PACKED_B16))
        return packed_source(s, node, flags);
    if (is_high_half(node) && instruction_operand_is_half(row, index) &&
        target_has(s->target, FEATURE_SEPARATE_HALVES))
        return operand_with(select_value(s, node->operands[0]), flags | OPERAND_HIGH);
    return operand_with(select_value(s, node), flags);
}

Operand select_source(Selector *s, DagNode *node, Opcode opcode, unsigned index)
{
    const InstructionInfo *row = &instruction_table[opcode];
    unsigned accepts = row->operands[index].accepts;
    if (!(accepts & ACCEPTS_SGPR) && !node->in_vector_bank && dag_word_count(node->type) > 1 &&
        (node->op != DAG_UNDEF || !(accepts & ACCEPTS_NONE)))
        return gather(s, node, BANK_VGPR);
    bool may_fold =
        node->op == DAG_FNEG || node->op == DAG_FABS || node->op == DAG_LSHR || row->format == FORMAT_VOP3P;
    return may_fold && format_is_valu(row->format) && !(row->effects & WHOLE_SOURCES) && s->context->optimize
               ? modified_source(s, node, row, index)
               : select_value(s, node);
}

/* ---- Results ---- */

/* A second result, which is a lane mask, gets the register after the first's. */
MirInstruction *select_define(Selector *s, DagNode *node, Opcode opcode, Operand *sources, unsigned count)
{
    unsigned results = instruction_table[opcode].result_count;
    Operand operands[MAX_ROW_OPERANDS + 1];
    if (results)
        operands[0] = node->result =
            node->type == TYPE_I1 ? select_new_mask(s)
                                  : mir_new_register(s->function, bank_of(node), dag_word_count(node->type));
    if (results > 1)
        operands[1] = select_new_mask(s);
    for (unsigned i = 0; i < count; i++)
        operands[results + i] = sources[i];
    return node->selected = select_emit(s, opcode, operands, results + count);
}

MirInstruction *select_from_nodes(Selector *s, DagNode *node, Opcode opcode, DagNode *const *sources,
                                  unsigned count)
{
    Operand operands[MAX_ROW_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        operands[i] = select_source(s, sources[i], opcode, instruction_table[opcode].result_count + i);
    return select_define(s, node, opcode, operands, count);
}
