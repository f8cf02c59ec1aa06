/* The constructor's folds: each looks at a node and its operands, and gives something simpler, or NULL.
 * They hold at every stage, since they take widths from the node and never from its operands.
 * Those of integer arithmetic are in fold_integer.c. */
#include "isel/dag/fold.h"

/* ---- Selects ---- */

/* No instruction chooses between booleans, so this must always succeed. */
static DagNode *select_as_logic(Dag *dag, DagNode *condition, DagNode *if_true, DagNode *if_false)
{
    if (dag_is_value(if_true, 0))
        return OP(AND, TYPE_I1, NOT(TYPE_I1, condition), if_false);
    if (dag_is_constant(if_true))
        return OP(OR, TYPE_I1, condition, if_false);
    if (dag_is_value(if_false, 0))
        return OP(AND, TYPE_I1, condition, if_true);
    if (dag_is_constant(if_false))
        return OP(OR, TYPE_I1, NOT(TYPE_I1, condition), if_true);
    DagNode *taken = OP(AND, TYPE_I1, condition, if_true);
    DagNode *not_taken = OP(AND, TYPE_I1, if_false, NOT(TYPE_I1, condition));
    return OP(OR, TYPE_I1, taken, not_taken);
}

static DagNode *fold_select(Dag *dag, const DagNode *node)
{
    DagNode *condition = node->operands[0];
    DagNode *if_true = node->operands[1];
    DagNode *if_false = node->operands[2];
    if (dag_is_constant(condition))
        return condition->immediate ? if_true : if_false;
    if (if_true == if_false || if_false->op == DAG_UNDEF || condition->op == DAG_UNDEF)
        return if_true;
    if (if_true->op == DAG_UNDEF)
        return if_false;
    if (dag_is_not(condition))
        return SELECT(node->type, condition->operands[0], if_false, if_true);
    if (node->type == TYPE_I1)
        return select_as_logic(dag, condition, if_true, if_false);
    return NULL;
}

/* ---- Changes of width ---- */

static bool is_extension(const DagNode *node)
{
    return node->op == DAG_ZEXT || node->op == DAG_SEXT || node->op == DAG_ANYEXT;
}

static DagNode *fold_truncation(Dag *dag, const DagNode *node)
{
    DagType to = node->type;
    DagType half = node->source / 2;
    const DagNode *x = node->operands[0];
    if (dag_is_constant(x))
        return INT(to, x->immediate);
    if (x->op == DAG_UNDEF)
        return dag_undef(dag, to);
    if (dag_group(x->op) == DAG_GROUP_RESIZE)
        return dag_resize(dag, x->op, to, x->source, x->operands[0]);
    if (x->op == DAG_PAIR && to <= half)
        return dag_resize(dag, DAG_TRUNC, to, half, x->operands[0]);
    if (x->op == DAG_PACK && to <= TYPE_I16)
        return dag_resize(dag, DAG_TRUNC, to, TYPE_I32, x->operands[0]);
    if (to == TYPE_I16 && dag_is_high_half(x) && x->operands[0]->op == DAG_PACK)
        return dag_resize(dag, DAG_TRUNC, to, TYPE_I32, x->operands[0]->operands[1]);
    return NULL;
}

static DagNode *fold_extension(Dag *dag, const DagNode *node)
{
    DagType to = node->type;
    DagType from = node->source;
    DagNode *x = node->operands[0];
    if (dag_is_constant(x) && node->op == DAG_SEXT)
        return INT(to, bits_sign_extend(x->immediate, from));
    if (dag_is_constant(x))
        return INT(to, x->immediate);
    if (x->op == DAG_UNDEF)
        return node->op == DAG_ANYEXT ? dag_undef(dag, to) : INT(to, 0);
    if (x->op == DAG_ZEXT || x->op == node->op)
        return dag_resize(dag, x->op, to, x->source, x->operands[0]);
    if (node->op == DAG_ANYEXT && x->op == DAG_TRUNC)
        return dag_resize(dag, DAG_ANYEXT, to, x->source, x->operands[0]);
    bool is_low_bit_of_word = from == TYPE_I1 && x->op == DAG_TRUNC && x->source == TYPE_I32;
    if (node->op == DAG_ZEXT && to == TYPE_I32 && is_low_bit_of_word)
        return OP32(AND, x->operands[0], WORD(1));
    if (node->op == DAG_SEXT && dag_is_nonnegative(x, from))
        return CONVERT(ZEXT, to, from, x);
    return NULL;
}

/* ---- Registers ---- */

/* A pair or tuple that is put together just as it was taken apart. */
static DagNode *fold_reassembly(const DagNode *node)
{
    if (node->operands[0]->op != DAG_PART)
        return NULL;
    DagNode *whole = node->operands[0]->operands[0];
    if (dag_bits(whole->type) != dag_bits(node->type))
        return NULL;
    for (unsigned i = 0; i < node->count; i++) {
        const DagNode *part = node->operands[i];
        if (part->op != DAG_PART || part->immediate != i || part->operands[0] != whole)
            return NULL;
    }
    return whole;
}

static DagNode *fold_pair(Dag *dag, const DagNode *node)
{
    const DagNode *low = node->operands[0];
    const DagNode *high = node->operands[1];
    if (node->type == TYPE_I64 && dag_is_constant(low) && dag_is_constant(high))
        return INT(TYPE_I64, (low->immediate & UINT32_MAX) | high->immediate << 32);
    return fold_reassembly(node);
}

static DagNode *fold_part(Dag *dag, DagNode *whole, unsigned index)
{
    if (whole->op == DAG_PAIR || whole->op == DAG_TUPLE)
        return whole->operands[index];
    if (whole->op == DAG_UNDEF)
        return dag_undef(dag, TYPE_I32);
    if (is_extension(whole) && index == 0)
        return dag_resize(dag, whole->op, TYPE_I32, whole->source, whole->operands[0]);
    if (dag_is_constant(whole))
        return WORD(whole->immediate >> (32 * index));
    return NULL;
}

static DagNode *fold_pack(Dag *dag, DagNode *low, DagNode *high)
{
    if (dag_is_constant(low) && dag_is_constant(high))
        return WORD((low->immediate & 0xffff) | high->immediate << 16);
    if (dag_is_high_half(high) && high->operands[0] == low)
        return low;
    if (dag_is_value(high, 0))
        return OP32(AND, low, WORD(0xffff));
    if (dag_is_value(low, 0))
        return OP32(SHL, high, WORD(16));
    return NULL;
}

static DagNode *fold_funnel_shift(Dag *dag, const DagNode *node)
{
    DagNode *high = node->operands[0];
    DagNode *low = node->operands[1];
    DagNode *count = node->operands[2];
    if (dag_is_value(high, 0) || dag_is_value(count, 0))
        return OP(LSHR, node->type, low, count);
    return NULL;
}

/* ---- Floats ---- */

static DagNode *fold_sign(Dag *dag, const DagNode *node)
{
    DagType type = node->type;
    DagNode *x = node->operands[0];
    bool negates = node->op == DAG_FNEG;
    if (dag_is_constant(x)) {
        uint64_t sign = dag_sign_mask(type);
        return INT(type, negates ? x->immediate ^ sign : x->immediate & ~sign);
    }
    if (x->type != type)
        return NULL;
    if (x->op == DAG_FNEG && negates)
        return x->operands[0];
    if (x->op == DAG_FNEG)
        return OP(FABS, type, x->operands[0]);
    if (x->op == DAG_FABS && !negates)
        return x;
    return NULL;
}

static DagNode *fold_float_compare(Dag *dag, const DagNode *node)
{
    if (node->detail == 0)
        return INT(TYPE_I1, false);
    if (node->detail == DAG_ALL_RELATIONS)
        return INT(TYPE_I1, true);
    return NULL;
}

/* ---- Any node ---- */

enum { MAX_OPERANDS = 3 }; /* of all but tuples, machine nodes and nodes on the chain */

/* Any value will do for an undefined operand, but it must be one value: the known bits may rely on that. */
static DagNode *define_operand(Dag *dag, const DagNode *node, unsigned index)
{
    DagNode *operands[MAX_OPERANDS];
    memcpy(operands, node->operands, node->count * sizeof(DagNode *));
    operands[index] = INT(operands[index]->type, 0);
    return dag_remake(dag, node, TYPE_NONE, operands);
}

DagNode *dag_fold(Dag *dag, const DagNode *node)
{
    DagNode *const *operands = node->operands;

    /* These can make use of an undefined operand, or must keep it. */
    switch (node->op) {
    case DAG_MACHINE:
    case DAG_FLAG: return NULL;
    case DAG_TUPLE: return fold_reassembly(node);
    case DAG_PART: return fold_part(dag, operands[0], (unsigned)node->immediate);
    case DAG_SELECT: return fold_select(dag, node);
    case DAG_TRUNC: return fold_truncation(dag, node);
    case DAG_ZEXT:
    case DAG_SEXT:
    case DAG_ANYEXT: return fold_extension(dag, node);
    default: break;
    }
    for (unsigned i = 0; i < node->count; i++)
        if (operands[i]->op == DAG_UNDEF)
            return define_operand(dag, node, i);

    /* A constant goes on the right, so that every other rule needs to look for it only there. */
    if (dag_is_constant(operands[0]) && dag_op_is(node->op, DAG_IS_COMMUTATIVE) &&
        !dag_is_constant(operands[1]))
        return dag_remake(dag, node, TYPE_NONE, (DagNode *[]){operands[1], operands[0]});

    switch (node->op) {
    case DAG_PAIR: return fold_pair(dag, node);
    case DAG_PACK: return fold_pack(dag, operands[0], operands[1]);
    case DAG_FSHR: return fold_funnel_shift(dag, node);
    case DAG_FREEZE:
    case DAG_TO_VGPR: return dag_is_constant(operands[0]) ? operands[0] : NULL;
    case DAG_ICMP: return dag_fold_compare(dag, node);
    case DAG_FCMP: return fold_float_compare(dag, node);
    case DAG_FNEG:
    case DAG_FABS: return fold_sign(dag, node);
    default: break;
    }
    if (node->count == 2 && node->type <= TYPE_I64)
        return dag_fold_binary(dag, node);
    return NULL;
}
