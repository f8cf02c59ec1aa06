/* Operations that need a loop or a branch. A DAG covers one block, so these are rewritten in the IR first. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/uniformity.h"
#include "target/target.h"

/* The longest memcpy, memmove or memset that needs no loop. */
enum { LOWER_INLINE_BYTES = 256 };

/* A function without such an instruction needs none of the next four. */
static inline bool lower_may_apply(const IrValue *value)
{
    return value->op == IR_FREM || value->op == IR_ATOMICRMW || value->op == IR_CMPXCHG ||
           value->op == IR_CALL || ir_is_memory_intrinsic(value) || ir_image_has_sampler(value);
}

/* Leaves no effect that a pixel shader's helper lanes would reach. It comes before the next three, so that
 * they stay out of the loops which those add. Other functions it leaves alone. */
void lower_whole_quad(Context *c, IrFunction *shader);

/* In turn, these leave only atomics that the hardware has, only short transfers of constant length, and no
 * frem. They make types, so they run before the functions are compiled side by side. */
void lower_atomics(Context *c, const Target *target, IrFunction *function);
void lower_transfers(Context *c, const Target *target, IrFunction *function);
void lower_remainders(Context *c, const Target *target, IrFunction *function);

/* The block at whose start a pixel shader switches its helper lanes off. It is 0 if the function needs none,
 * and IR_NO_BLOCK if it needs them for ever. */
uint32_t lower_whole_quad_end(const IrFunction *function, const IrLayout *layout);

/* Puts a waterfall loop round each instruction that needs a divergent value in SGPRs. Returns whether there
 * was one, in which case the function must be laid out again. */
bool lower_waterfalls(Context *c, IrFunction *function, const IrUniformity *uniformity);

/* A bit for each Input that the intrinsic reads. */
uint32_t lower_intrinsic_inputs(IrIntrinsic intrinsic);
