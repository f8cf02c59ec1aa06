/* Finding a function's loops, and giving each the same plain form. */
#pragma once

#include "ir/dominators.h"

/* A loop is known by the id of its header. The entry is never a header, so its id can stand for no loop. */
enum { IR_NO_LOOP = 0 };

typedef struct {
    IrDominators tree;
    uint32_t *innermost; /* by block: the innermost loop that holds it */
    uint32_t *outer;     /* by header: the loop around its own */
} IrLoopForest;

static inline bool ir_is_header(const IrLoopForest *loops, uint32_t block)
{
    return block != IR_NO_LOOP && loops->innermost[block] == block;
}

/* Needs:  a pruned function.
 * Leaves: every cycle a loop with one header, one preheader and one latch; ir/layout.h defines those.
 * The result lives in the scratch arena. */
IrLoopForest ir_simplify_loops(Context *c, IrFunction *function);
