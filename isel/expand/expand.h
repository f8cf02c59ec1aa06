/* Operations that need a loop or a branch. A DAG covers one block, so these are rewritten in the IR first. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/uniformity.h"
#include "target/target.h"

/* The longest memcpy, memmove or memset that needs no loop. */
enum { EXPAND_INLINE_BYTES = 256 };

static inline bool expand_may_apply(const IrValue *value)
{
    return value->op == IR_FREM || value->op == IR_ATOMICRMW || value->op == IR_CMPXCHG ||
           ir_is_memory_intrinsic(value);
}

/* Leaves: no frem, only atomics that the hardware has, and only short transfers of constant length.
 * It makes types, so it runs before the per-function part. */
void expand_function(Context *c, const Target *target, IrFunction *function);

/* Puts a waterfall loop round each instruction that needs a divergent value in SGPRs. Returns whether there
 * was one, in which case the function must be laid out again. */
bool expand_waterfalls(Context *c, IrFunction *function, const IrUniformity *uniformity);
