/* From nodes to operands, and from an instruction's result back to its node.
 *
 * A selected node keeps the register of its value in `result`, where its users find it. Constants, tuples and
 * scalar compares have none at first, so select_value works out their operand when a user asks. */
#include "isel/select/selector.h"
#include "target/layout.h"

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

/* ---- Source modifiers: a vector instruction can negate a source, take its magnitude or pick a half ---- */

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

static Operand modified_source(Selector *s, DagNode *node, const InstructionInfo *row, unsigned index)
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
        return modified_source(s, node, row, index);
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
