/* Rematerialization: computing a value again in each block that uses it, in place of keeping it in a
 * register.
 *
 * Selection sees one block at a time, so it can fold a node into its user only if both are in that block. The
 * address p + 16 costs a load nothing if the load sees the sum. So p is exported in the sum's place, and each
 * block adds 16 for itself. The same goes for a scalar compare and the branch that reads it. */
#include "isel/build/live_outs.h"

/* A small tree of nodes, kept beyond their DAG. Its leaves are live-out values. */
struct Remat {
    DagOp op; /* DAG_COPY_FROM_LIVE_OUT for a leaf */
    DagType type;
    DagType source;
    uint8_t detail;
    uint32_t flags;
    const Remat *operands[2]; /* of an inner node */
    LiveOut *live_outs[4];    /* of a leaf: one for each word */
};

/* As deep as an address goes: (base + extended offset) + constant. */
enum { MAX_REMAT_DEPTH = 3 };

/* ---- Which values ---- */

static bool is_extended_word(const DagNode *node)
{
    bool extends = node->op == DAG_ZEXT || node->op == DAG_SEXT;
    return extends && node->type == TYPE_I64 && node->source == TYPE_I32;
}

static bool folds_into_address(const DagNode *node)
{
    if (node->op != DAG_ADD || dag_is_packed(node->type))
        return is_extended_word(node);
    bool adds_offset_to_scalar = !node->operands[0]->in_vector_bank && node->operands[1]->op == DAG_ZEXT;
    return adds_offset_to_scalar || dag_is_constant(node->operands[1]);
}

/* Whether the value's only use is, through a few more steps with one use each, to index memory. */
static bool only_indexes(const Builder *b, const ValueState *state)
{
    for (unsigned depth = 0; depth < MAX_REMAT_DEPTH; depth++) {
        if (state->uses != 1)
            return false;
        IrOpcode op = state->user->op;
        if (op != IR_ADD && op != IR_SEXT && op != IR_ZEXT)
            return op == IR_GETELEMENTPTR;
        state = &b->values[state->user->id];
    }
    return false;
}

/* The constant of such a sum can move out of an index, because the sum does not wrap. */
static bool adds_constant_without_wrapping(const DagNode *node)
{
    bool adds_constant = dag_is_by_constant(node, DAG_ADD) || dag_is_by_constant(node, DAG_OR);
    return adds_constant && node->flags & (IR_NSW | IR_NUW | IR_DISJOINT);
}

static bool should_rematerialize(const Builder *b, const IrType *type, const ValueState *state)
{
    if ((type->kind != IR_TYPE_POINTER && type->kind != IR_TYPE_INTEGER) || type->is_wide)
        return false;
    const DagNode *node = state->elements[0];
    if (node->op == DAG_ICMP) /* SCC does not last, and keeping a boolean costs more than comparing again */
        return !node->in_vector_bank && state->uses == 1;
    if (type->bits == 32 && adds_constant_without_wrapping(node) && only_indexes(b, state))
        return true;
    if (type->kind == IR_TYPE_POINTER)
        return folds_into_address(node);
    return is_extended_word(node);
}

/* ---- Keeping the tree ---- */

static const Remat *record_leaf(Builder *b, DagNode *node, DagType type)
{
    Remat *leaf = ARENA_NEW(b->machine->arena, Remat);
    *leaf = (Remat){DAG_COPY_FROM_LIVE_OUT, type};
    for (unsigned i = 0; i < dag_word_count(type); i++)
        leaf->live_outs[i] = build_live_out_of(b, dag_word(b->dag, type, node, i), TYPE_I32);
    return leaf;
}

/* `depth` is how many levels of inner nodes there may be, this one included. */
static const Remat *record_node(Builder *b, const DagNode *node, DagType type, unsigned depth)
{
    Remat *remat = ARENA_NEW(b->machine->arena, Remat);
    *remat = (Remat){node->op, type, node->source, node->detail, node->flags};
    DagType operand_type = node->source != TYPE_NONE ? node->source : type;
    bool may_go_on = node->op == DAG_ADD && type == TYPE_I64 && depth > 1;
    for (unsigned i = 0; i < node->count; i++) {
        DagNode *operand = node->operands[i];
        if (may_go_on && folds_into_address(operand))
            remat->operands[i] = record_node(b, operand, operand_type, depth - 1);
        else
            remat->operands[i] = record_leaf(b, operand, operand_type);
    }
    return remat;
}

const Remat *build_plan_remat(Builder *b, const IrValue *value)
{
    const ValueState *state = &b->values[value->id];
    if (!should_rematerialize(b, value->type, state))
        return NULL;
    return record_node(b, state->elements[0], build_type(value->type), MAX_REMAT_DEPTH);
}

/* ---- Building it again ---- */

static DagNode *read_leaf(Dag *dag, const Remat *leaf)
{
    DagNode *words[COUNT_OF(leaf->live_outs)];
    for (unsigned i = 0; i < dag_word_count(leaf->type); i++)
        words[i] = dag_from_live_out(dag, leaf->live_outs[i]);
    return dag_from_words(dag, leaf->type, words);
}

DagNode *build_rematerialize(Dag *dag, const Remat *remat)
{
    if (remat->op == DAG_COPY_FROM_LIVE_OUT)
        return read_leaf(dag, remat);
    DagNode *operands[2];
    unsigned count = remat->operands[1] ? 2 : 1;
    for (unsigned i = 0; i < count; i++)
        operands[i] = build_rematerialize(dag, remat->operands[i]);
    DagNode shape;
    dag_shape(&shape, remat->op, remat->type, operands, count);
    shape.source = remat->source;
    shape.detail = remat->detail;
    shape.flags = remat->flags;
    return dag_add(dag, &shape);
}
