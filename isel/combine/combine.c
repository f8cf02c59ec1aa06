/* Rewrites that need to see a node's users or several nodes at once; simpler ones are the constructor's
 * folds. */
#include "isel/combine/combine.h"

/* ---- Floats ---- */

/* A product that may be fused with the sum that uses it, seen through a negation. */
static DagNode *fusable_product(DagNode *term, DagType type)
{
    DagNode *product = term->op == DAG_FNEG && term->type == type ? term->operands[0] : term;
    return product->op == DAG_FMUL && product->type == type && product->flags & IR_CONTRACT ? product : NULL;
}

static DagNode *contract(Dag *dag, const DagNode *sum)
{
    DagType type = sum->type;
    DagNode *left = fusable_product(sum->operands[0], type), *right = fusable_product(sum->operands[1], type);
    if (!(sum->flags & IR_CONTRACT) || type == TYPE_BF16 || !(left || right))
        return NULL;
    unsigned side = !left || (right && right->uses < left->uses);
    DagNode *product = side ? right : left, *a = product->operands[0], *b = product->operands[1];
    if (product != sum->operands[side])
        b = OP(FNEG, type, b);
    return OP(FMA, type, a, b, sum->operands[!side]);
}

static DagNode *reciprocal_root(Dag *dag, const DagNode *division)
{
    DagType type = division->type;
    DagNode *dividend = division->operands[0], *root = division->operands[1];
    if (root->op != DAG_SQRT || root->type != type || (type != TYPE_F32 && type != TYPE_F16) ||
        !(division->flags & root->flags & IR_CONTRACT) || !(division->flags & IR_AFN))
        return NULL;
    /* v_rsq_f32 takes a denormal for zero, which only an approximate root may do. */
    if (type == TYPE_F32 && !(root->flags & IR_AFN) &&
        dag->function->float_mode.f32.operands != DENORMALS_FLUSHED)
        return NULL;
    DagNode *factor = OP(HW_RSQ, type, root->operands[0]);
    return dag_is_constant(dividend) && dag_real_value(dividend->immediate, type) == 1
               ? factor
               : OP(FMUL, type, dividend, factor);
}

/* x > c ? x : c gives c for a NaN, and so does the hardware's maximum if the NaN is quiet. At a tie the two
 * agree unless they are zeros, where the maximum is +0 and the minimum -0. */
static DagNode *as_extreme(Dag *dag, const DagNode *select)
{
    DagNode *test = select->operands[0], *x = select->operands[1], *bound = select->operands[2];
    DagType type = test->source;
    if (test->op != DAG_FCMP || test->operands[0] != x || test->operands[1] != bound ||
        !dag_is_constant(bound) || type == TYPE_BF16 || x->type != type ||
        !(dag_properties[x->op] & DAG_IS_CANONICAL) ||
        !dag_keeps_denormals(dag_denormal_mode(dag->function, type)))
        return NULL;
    double value = dag_real_value(bound->immediate, type);
    if (test->detail == IR_GREATER && (value > 0 || value < 0 || !bound->immediate))
        return OP(HW_MAX, type, x, bound);
    return test->detail == IR_LESS && (value > 0 || value < 0) ? OP(HW_MIN, type, x, bound) : NULL;
}

/* ---- Integers ---- */

/* Booleans that come from memory are combined as the words that they are, and tested once. */
static DagNode *combine_as_words(Dag *dag, const DagNode *logic)
{
    DagNode *a = logic->operands[0], *b = logic->operands[1];
    if (logic->type != TYPE_I1 || a->op != DAG_TRUNC || b->op != DAG_TRUNC || a->source != TYPE_I32 ||
        b->source != TYPE_I32)
        return NULL;
    return CONVERT(TRUNC, TYPE_I1, TYPE_I32, APPLY(logic->op, TYPE_I32, a->operands[0], b->operands[0]));
}

/* One multiply-add replaces an extension, a shift and both halves of a 64-bit add, as in most addresses. */
static DagNode *scale_and_add(Dag *dag, DagNode *term, DagNode *base)
{
    bool shifts = dag_is_by_constant(term, DAG_SHL) && dag_right(term) < 31;
    if (!term->facts.per_lane || (dag_is_word(term, false) && (!shifts || !base->facts.per_lane)) ||
        dag_is_constant(base))
        return NULL;
    DagNode *index = shifts ? term->operands[0] : term;
    if (!dag_is_word(index, false) && !dag_is_word(index, true))
        return NULL;
    return APPLY(dag_is_word(index, false) ? DAG_MAD_U64 : DAG_MAD_I64, TYPE_I64,
                 CONVERT(TRUNC, TYPE_I32, TYPE_I64, index), WORD(1U << (shifts ? dag_right(term) : 0)), base);
}

static DagNode *long_sum(Dag *dag, const DagNode *sum)
{
    if (sum->type != TYPE_I64)
        return NULL;
    DagNode *fused = scale_and_add(dag, sum->operands[1], sum->operands[0]);
    return fused ? fused : scale_and_add(dag, sum->operands[0], sum->operands[1]);
}

/* LLVM writes sext(trunc(x)) << n as (x << 32) >> (32 - n). */
static DagNode *expose_extension(Dag *dag, const DagNode *shift)
{
    DagNode *inner = shift->operands[0];
    if (shift->type != TYPE_I64 || !dag_is_by_constant(shift, DAG_ASHR) ||
        !dag_is_by_constant(inner, DAG_SHL) || dag_right(inner) != 32 || dag_right(shift) > 32)
        return NULL;
    DagNode *word = CONVERT(TRUNC, TYPE_I32, TYPE_I64, inner->operands[0]);
    return OP(SHL, TYPE_I64, CONVERT(SEXT, TYPE_I64, TYPE_I32, word), WORD(32 - dag_right(shift)));
}

enum { NARROWING_DEPTH = 4 };

/* The low word of a sum or product depends only on the low words of its operands. */
static DagNode *low_word(Dag *dag, DagNode *node, unsigned depth)
{
    bool narrows = depth && node->type == TYPE_I64 && (node->uses == 1 || !node->facts.per_lane);
    if (narrows && (node->op == DAG_ADD || node->op == DAG_SUB || node->op == DAG_MUL)) {
        DagNode *left = low_word(dag, node->operands[0], depth - 1);
        return APPLY(node->op, TYPE_I32, left, low_word(dag, node->operands[1], depth - 1));
    }
    if (narrows && dag_is_by_constant(node, DAG_SHL) && dag_right(node) < 32)
        return OP32(SHL, low_word(dag, node->operands[0], depth - 1), node->operands[1]);
    return CONVERT(TRUNC, TYPE_I32, TYPE_I64, node);
}

static DagNode *narrow(Dag *dag, const DagNode *truncation)
{
    DagNode *wide = truncation->operands[0];
    if (truncation->source != TYPE_I64 || truncation->type > TYPE_I32 || wide->uses != 1)
        return NULL;
    return dag_resize(dag, DAG_TRUNC, truncation->type, TYPE_I32, low_word(dag, wide, NARROWING_DEPTH));
}

static DagNode *merge(Dag *dag, const DagNode *access)
{
    AccessGroup **groups = dag->rule_state;
    return groups && groups[access->id] ? combine_access(dag, groups[access->id], access) : NULL;
}

static DagNode *combine_node(Dag *dag, const DagNode *node)
{
    static DagRule *const rules[DAG_OP_COUNT] = {
        [DAG_LOAD] = merge,          [DAG_STORE] = merge,
        [DAG_FADD] = contract,       [DAG_FDIV] = reciprocal_root,
        [DAG_SELECT] = as_extreme,   [DAG_AND] = combine_as_words,
        [DAG_OR] = combine_as_words, [DAG_XOR] = combine_as_words,
        [DAG_ADD] = long_sum,        [DAG_ASHR] = expose_extension,
        [DAG_TRUNC] = narrow,
    };
    return rules[node->op] ? rules[node->op](dag, node) : NULL;
}

void combine_dag(Dag *dag)
{
    dag->rule_state = combine_group_accesses(dag);
    dag_sweep(dag, combine_node);
}
