/* Source modifiers: a vector instruction can negate a source, take its magnitude or pick a half of it, all
 * for nothing. This file folds the nodes that do those things into the operand. -O0 leaves it out.
 *
 *     t2 = FNEG t1
 *     t3 = FMUL t2, t0      ->      v_mul_f32 %3, -%1, %0 */
#include "isel/select/modifiers.h"

#include "target/layout.h"

/* The type of the FNEG or FABS that the operand's modifiers can stand for, or TYPE_NONE. */
static DagType modified_type(const InstructionInfo *row, const OperandInfo *info)
{
    if (!(info->accepts & ACCEPTS_MODIFIERS))
        return TYPE_NONE;
    switch (info->data) {
    case DATA_F16: return TYPE_F16;
    case DATA_PACKED_F16: return row->format == FORMAT_VOP3P ? TYPE_V2F16 : TYPE_NONE;
    case DATA_B32:
    case DATA_F32: return TYPE_F32;
    case DATA_F64: return TYPE_F64;
    default: return TYPE_NONE;
    }
}

static bool is_high_half_of_vgpr(const DagNode *node)
{
    return dag_is_high_half(node) && node->in_vector_bank;
}

/* A packed instruction can take each half of a source from either half of one register. */
static Operand packed_source(Selector *s, DagNode *node)
{
    if (dag_is_constant(node) && node->immediate >> 16 == (node->immediate & 0xffff))
        return operand_with(operand_immediate((int64_t)node->immediate & 0xffff), OPERAND_HIGH_FROM_LOW);
    if (node->op != DAG_PACK)
        return select_value(s, node);
    DagNode *low = node->operands[0];
    DagNode *high = node->operands[1];
    unsigned halves = 0;
    if (is_high_half_of_vgpr(low)) {
        halves |= OPERAND_HIGH;
        low = low->operands[0];
    }
    if (is_high_half_of_vgpr(high))
        high = high->operands[0];
    else
        halves |= OPERAND_HIGH_FROM_LOW;
    if (low != high)
        return select_value(s, node);
    return operand_with(select_value(s, low), halves);
}

/* A constant pair of floats. An inline constant stands for the low one only. */
static Operand constant_floats(Selector *s, uint64_t bits)
{
    Operand both = operand_immediate((int64_t)bits);
    Operand low = operand_immediate((int32_t)bits);
    if (!target_is_inline(low.immediate, DATA_F32))
        return both;
    if (bits >> 32 == (uint32_t)bits)
        return operand_with(low, OPERAND_HIGH_FROM_LOW);
    return select_copy(s, both, BANK_SGPR, 2);
}

/* A source of two floats. Each may be negated, and one register can serve for both. */
static Operand packed_floats_source(Selector *s, DagNode *pair)
{
    if (pair->op != DAG_PAIR) {
        Operand whole = select_value(s, pair);
        return whole.kind == OPERAND_IMMEDIATE ? constant_floats(s, (uint64_t)whole.immediate) : whole;
    }
    static const unsigned negations[] = {OPERAND_NEG, OPERAND_ABS};
    DagNode *floats[] = {pair->operands[0], pair->operands[1]};
    unsigned flags = 0;
    for (unsigned i = 0; i < 2; i++) {
        if (floats[i]->op == DAG_FNEG && floats[i]->type == TYPE_F32) {
            floats[i] = floats[i]->operands[0];
            flags |= negations[i];
        }
    }
    if (floats[0] == floats[1])
        flags |= OPERAND_HIGH_FROM_LOW;
    if (!flags)
        return select_value(s, pair);
    Operand words[] = {select_value(s, floats[0]), {.kind = OPERAND_NONE}};
    if (floats[0] != floats[1])
        words[1] = select_value(s, floats[1]);
    return operand_with(select_sequence(s, select_register_kind(pair), words, 2), flags);
}

Operand select_modified_source(Selector *s, DagNode *node, const InstructionInfo *row, unsigned index)
{
    const OperandInfo *info = &row->operands[index];
    if (info->data == DATA_F32 && info->width == 2)
        return packed_floats_source(s, node);
    DagType type = modified_type(row, info);
    unsigned flags = 0;
    if (node->op == DAG_FNEG && node->type == type) {
        flags = OPERAND_NEG;
        if (type == TYPE_V2F16) /* in a packed instruction, this bit negates the high half */
            flags |= OPERAND_ABS;
        node = node->operands[0];
    }
    /* A second result takes the place of these bits, and so does an interpolation's wait. */
    bool has_abs_bits = type != TYPE_V2F16 && row->result_count == 1 && row->layout != LAYOUT_INTERPOLATION;
    if (node->op == DAG_FABS && node->type == type && has_abs_bits) {
        flags |= OPERAND_ABS;
        node = node->operands[0];
    }
    bool is_pair = info->data == DATA_PACKED_F16 || info->data == DATA_PACKED_B16;
    /* A dot product's op_sel encodes on gfx11 and later, but LLVM holds that it does not work there. */
    bool picks_halves = row->timing != TIMING_DOT;
    if (row->format == FORMAT_VOP3P && is_pair && picks_halves)
        return operand_with(packed_source(s, node), flags);
    if (is_high_half_of_vgpr(node) && instruction_operand_is_half(row, index) &&
        target_has(s->target, FEATURE_SEPARATE_HALVES) && target_prefers_halves(s->target, row)) {
        flags |= OPERAND_HIGH;
        node = node->operands[0];
    }
    return operand_with(select_value(s, node), flags);
}
