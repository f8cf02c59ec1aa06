/* What the files that carry values between blocks share. */
#pragma once

#include "isel/build/builder.h"

/* ---- live_outs.c ---- */

/* The live-out value by which later blocks can read the node, which is a word or an i1. */
LiveOut *build_live_out_of(Builder *b, DagNode *node, DagType type);
/* The scalar elements of a value of that type, from a live-out value for each of its register parts. */
DagNode **build_read_live_outs(Builder *b, const IrType *type, LiveOut *const *live_outs);

/* Whether the register parts of that member are i1s. */
static inline bool build_is_boolean(const IrType *member)
{
    return ir_type_scalar(member)->bits == 1;
}

/* ---- remat.c ---- */

/* Exports what later blocks need to compute the value again. NULL if they had better read it. */
const Remat *build_plan_remat(Builder *b, const IrValue *value);
DagNode *build_rematerialize(Dag *dag, const Remat *remat);

/* ---- counters.c ---- */

/* Adds to what is known of one register part of a phi at a loop's header, if it is the loop's counter. */
void build_bound_counter(const IrValue *phi, unsigned part, KnownBits *known);
