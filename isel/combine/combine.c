/* The combine stage: one sweep of peephole rewrites. These need to see how many users a node has, or several
 * nodes at once; simpler rewrites are the constructor's folds. Each rule gives NULL if it does not apply. */
#include "isel/combine/combine.h"

/* ---- Floats ---- */

/* The product that a term of a sum is, or is the negation of, if the IR allows fusing it with the sum. */
static DagNode *fusable_product(DagNode *term, DagType type)
{
    if (term->op == DAG_FNEG && term->type == type)
        term = term->operands[0];
    bool may_fuse = term->op == DAG_FMUL && term->type == type && term->flags & IR_CONTRACT;
    return may_fuse ? term : NULL;
}

static DagNode *multiply_add(Dag *dag, const DagNode *term, const DagNode *product, DagNode *addend)
{
    DagType type = product->type;
    DagNode *factor = product->operands[1];
    if (term != product) /* the term is its negation */
        factor = OP(FNEG, type, factor);
    return OP(FMA, type, product->operands[0], factor, addend);
}

/* a * b + c becomes one fused multiply-add. Of two products, the one with fewer users is likelier to die. */
static DagNode *contract(Dag *dag, const DagNode *sum)
{
    if (!(sum->flags & IR_CONTRACT) || sum->type == TYPE_BF16)
        return NULL;
    DagNode *left = fusable_product(sum->operands[0], sum->type);
    DagNode *right = fusable_product(sum->operands[1], sum->type);
    if (right && (!left || right->uses < left->uses))
        return multiply_add(dag, sum->operands[1], right, sum->operands[0]);
    if (left)
        return multiply_add(dag, sum->operands[0], left, sum->operands[1]);
    return NULL;
}

/* a / sqrt(x) becomes a * rsq(x). */
static DagNode *reciprocal_root(Dag *dag, const DagNode *division)
{
    DagType type = division->type;
    DagNode *dividend = division->operands[0];
    DagNode *root = division->operands[1];
    if (root->op != DAG_SQRT || root->type != type || (type != TYPE_F32 && type != TYPE_F16))
        return NULL;
    bool is_allowed = division->flags & root->flags & IR_CONTRACT && division->flags & IR_AFN;
    if (!is_allowed)
        return NULL;
    /* v_rsq_f32 takes a denormal for zero, which only an approximate root may do. */
    bool may_flush =
        root->flags & IR_AFN || dag_denormal_mode(dag->function, TYPE_F32).operands == DENORMALS_FLUSHED;
    if (type == TYPE_F32 && !may_flush)
        return NULL;
    DagNode *factor = OP(HW_RSQ, type, root->operands[0]);
    if (dag_is_constant(dividend) && dag_real_value(dividend->immediate, type) == 1)
        return factor;
    return OP(FMUL, type, dividend, factor);
}

/* x > c ? x : c gives c for a NaN, and so does the hardware's maximum if the NaN is quiet. At a tie the two
 * agree unless they are zeros, where the maximum is +0 and the minimum -0. */
static DagNode *as_extreme(Dag *dag, const DagNode *select)
{
    DagNode *test = select->operands[0];
    DagNode *x = select->operands[1];
    DagNode *bound = select->operands[2];
    if (test->op != DAG_FCMP || test->operands[0] != x || test->operands[1] != bound ||
        !dag_is_constant(bound))
        return NULL;
    DagType type = test->source;
    bool is_quiet = x->type == type && dag_op_is(x->op, DAG_IS_CANONICAL);
    if (type == TYPE_BF16 || !is_quiet || !dag_keeps_denormals(dag_denormal_mode(dag->function, type)))
        return NULL;
    double value = dag_real_value(bound->immediate, type);
    bool is_nonzero_number = value > 0 || value < 0;
    bool is_plus_zero = bound->immediate == 0;
    if (test->detail == IR_GREATER && (is_nonzero_number || is_plus_zero))
        return OP(HW_MAX, type, x, bound);
    if (test->detail == IR_LESS && is_nonzero_number)
        return OP(HW_MIN, type, x, bound);
    return NULL;
}

/* ---- Integers ---- */

static bool is_truncated_word(const DagNode *node)
{
    return node->op == DAG_TRUNC && node->source == TYPE_I32;
}

/* Booleans that come from memory are combined as the words that they are, and tested once. */
static DagNode *combine_as_words(Dag *dag, const DagNode *logic)
{
    DagNode *a = logic->operands[0];
    DagNode *b = logic->operands[1];
    if (logic->type != TYPE_I1 || !is_truncated_word(a) || !is_truncated_word(b))
        return NULL;
    return CONVERT(TRUNC, TYPE_I1, TYPE_I32, APPLY(logic->op, TYPE_I32, a->operands[0], b->operands[0]));
}

/* One multiply-add replaces an extension, a shift and both halves of a 64-bit add, as in most addresses. */
static DagNode *scale_and_add(Dag *dag, DagNode *term, DagNode *base)
{
    if (!term->in_vector_bank || dag_is_constant(base))
        return NULL;
    bool is_scaled = dag_is_by_constant(term, DAG_SHL) && dag_right(term) < 31;
    /* An unsigned word is cheap to add as it is, and an access adds it to a scalar base for nothing. */
    if (dag_is_word(term, false) && (!is_scaled || !base->in_vector_bank))
        return NULL;
    DagNode *index = is_scaled ? term->operands[0] : term;
    uint32_t scale = is_scaled ? 1U << dag_right(term) : 1;
    if (!dag_is_word(index, false) && !dag_is_word(index, true))
        return NULL;
    DagOp op = dag_is_word(index, false) ? DAG_MAD_U64 : DAG_MAD_I64;
    return APPLY(op, TYPE_I64, CONVERT(TRUNC, TYPE_I32, TYPE_I64, index), WORD(scale), base);
}

static DagNode *long_sum(Dag *dag, const DagNode *sum)
{
    if (sum->type != TYPE_I64)
        return NULL;
    DagNode *fused = scale_and_add(dag, sum->operands[1], sum->operands[0]);
    if (fused)
        return fused;
    return scale_and_add(dag, sum->operands[0], sum->operands[1]);
}

/* LLVM writes sext(trunc(x)) << n as (x << 32) >> (32 - n). */
static DagNode *expose_extension(Dag *dag, const DagNode *shift)
{
    DagNode *inner = shift->operands[0];
    if (shift->type != TYPE_I64 || !dag_is_by_constant(shift, DAG_ASHR) || dag_right(shift) > 32)
        return NULL;
    if (!dag_is_by_constant(inner, DAG_SHL) || dag_right(inner) != 32)
        return NULL;
    DagNode *word = CONVERT(TRUNC, TYPE_I32, TYPE_I64, inner->operands[0]);
    return OP(SHL, TYPE_I64, CONVERT(SEXT, TYPE_I64, TYPE_I32, word), WORD(32 - dag_right(shift)));
}

enum { NARROWING_DEPTH = 4 };

/* The low word of a sum or product depends only on the low words of its operands. */
static DagNode *low_word(Dag *dag, DagNode *node, unsigned depth)
{
    bool is_worth_it = node->uses == 1 || !node->in_vector_bank;
    bool narrows = depth > 0 && node->type == TYPE_I64 && is_worth_it;
    if (narrows && (node->op == DAG_ADD || node->op == DAG_SUB || node->op == DAG_MUL)) {
        DagNode *left = low_word(dag, node->operands[0], depth - 1);
        DagNode *right = low_word(dag, node->operands[1], depth - 1);
        return APPLY(node->op, TYPE_I32, left, right);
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

/* ---- The sweep ---- */

static DagNode *merge(Dag *dag, const DagNode *access)
{
    AccessGroup **groups = dag->rule_state;
    if (!groups || !groups[access->id])
        return NULL;
    return combine_access(dag, groups[access->id], access);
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
    DagRule *rule = rules[node->op];
    return rule ? rule(dag, node) : NULL;
}

void combine_dag(Dag *dag)
{
    dag->rule_state = combine_group_accesses(dag);
    dag_sweep(dag, combine_node);
}
