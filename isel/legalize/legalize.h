/* Legalization: rewrites each node that no instruction does into nodes that instructions do.
 *
 * Afterwards an integer is an i1, an i32 or an i64. One of another width sits in the next wider of those, its
 * container, with junk in the bits above it. One of more than 64 bits is a PAIR of i64s that its users have
 * taken apart. */
#pragma once

#include "isel/dag/algebra.h"

void legalize_dag(Dag *dag);

/* Each of these gives what replaces the node, or NULL if the node is legal. */
DagNode *legalize_integer(Dag *dag, const DagNode *node);
DagNode *legalize_resize(Dag *dag, const DagNode *node);
DagNode *legalize_wide(Dag *dag, const DagNode *node);
DagNode *legalize_division(Dag *dag, const DagNode *node);
DagNode *legalize_float(Dag *dag, const DagNode *node);
DagNode *legalize_float_division(Dag *dag, const DagNode *node);
DagNode *legalize_square_root(Dag *dag, const DagNode *node);
DagNode *legalize_function(Dag *dag, const DagNode *node);
DagNode *legalize_conversion(Dag *dag, const DagNode *node);
DagNode *legalize_access(Dag *dag, const DagNode *node);
DagNode *legalize_machine(Dag *dag, const DagNode *node);

/* The internal error for a node that has neither an instruction nor an expansion. */
_Noreturn void legalize_fail(const Dag *dag, const DagNode *node);
/* The error for a maths function on doubles, which is the input's fault. */
_Noreturn void legalize_refuse_double(const Dag *dag);

/* Does a float operation in a wider type, and rounds the result. */
DagNode *legalize_by_widening(Dag *dag, const DagNode *node, DagType wide);

/* The narrowest of i32, i64 and i128 that holds the type. */
static inline DagType legalize_container(DagType type)
{
    if (type <= TYPE_I32)
        return TYPE_I32;
    if (type <= TYPE_I64)
        return TYPE_I64;
    return TYPE_I128;
}

/* Half 0, the low one, or half 1 of an i64 or an i128. */
static inline DagNode *legalize_half(Dag *dag, DagType type, DagNode *value, unsigned index)
{
    if (type == TYPE_I128) /* it is legal already, and so a PAIR */
        return value->operands[index];
    return dag_word(dag, type, value, index);
}

/* -1 if the value is negative, and otherwise 0. */
static inline DagNode *legalize_sign_of(Dag *dag, DagType type, DagNode *value)
{
    return OP(ASHR, type, value, WORD(type - 1));
}

/* The value negated if `sign`, which is 0 or -1, says so. */
static inline DagNode *legalize_with_sign(Dag *dag, DagType type, DagNode *value, DagNode *sign)
{
    return OP(SUB, type, OP(XOR, type, value, sign), sign);
}

/* Whether a result may be a denormal that the next instruction takes for zero. */
static inline bool legalize_flushes_kept_results(const Dag *dag, DagType type)
{
    DenormalMode mode = dag_denormal_mode(dag->function, type);
    return mode.operands != DENORMALS_KEPT && mode.results != DENORMALS_FLUSHED;
}

/* Keeps denormals of that type from here on, whatever the function's mode. Nodes are selected in the order in
 * which they are made, so this governs those made before legalize_restore_mode, which takes its result. */
DagNode *legalize_keep_denormals(Dag *dag, DagType type);
void legalize_restore_mode(Dag *dag, DagType type, DagNode *saved);
