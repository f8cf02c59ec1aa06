/* Legalization: rewrites each node that no instruction does into nodes that one does.
 *
 * Afterwards an integer is an i1, an i32 or an i64. One of another width sits in the next wider of those with
 * junk above it, and one of more than 64 bits is a PAIR of i64s that its users have taken apart. Every new
 * node comes back through legalize_node, so an expansion may use any operation on any type. */
#pragma once

#include "isel/dag/algebra.h"

void legalize_dag(Dag *dag);

/* Each gives NULL for a node that is legal. */
DagNode *legalize_integer(Dag *dag, const DagNode *node);
DagNode *legalize_resize(Dag *dag, const DagNode *node);
DagNode *legalize_wide(Dag *dag, const DagNode *node);
DagNode *legalize_division(Dag *dag, const DagNode *node);
DagNode *legalize_float(Dag *dag, const DagNode *node);
DagNode *legalize_function(Dag *dag, const DagNode *node);
DagNode *legalize_conversion(Dag *dag, const DagNode *node);
DagNode *legalize_access(Dag *dag, const DagNode *node);
DagNode *legalize_machine(Dag *dag, const DagNode *node);

/* Does a float operation in a wider type, and rounds the result. */
DagNode *legalize_by_widening(Dag *dag, const DagNode *node, DagType wide);

/* The narrowest of i32, i64 and i128 that holds the type. */
static inline DagType legalize_container(DagType type)
{
    return type <= TYPE_I32 ? TYPE_I32 : type <= TYPE_I64 ? TYPE_I64 : TYPE_I128;
}

/* Of an i64 or an i128. */
static inline DagNode *legalize_half(Dag *dag, DagType type, DagNode *value, unsigned index)
{
    return type == TYPE_I128 ? value->operands[index] : dag_word(dag, type, value, index);
}

/* The value negated if `sign`, which is 0 or -1, says so. */
static inline DagNode *legalize_with_sign(Dag *dag, DagType type, DagNode *value, DagNode *sign)
{
    return OP(SUB, type, OP(XOR, type, value, sign), sign);
}

/* Keeps denormals of that type from here on, whatever the function's mode. Nodes are selected in the order in
 * which they are made, so this governs those made before legalize_restore_mode, which takes its result. */
DagNode *legalize_keep_denormals(Dag *dag, DagType type);
void legalize_restore_mode(Dag *dag, DagType type, DagNode *saved);
