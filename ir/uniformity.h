/* Uniformity and lane routing: which values are the same in all lanes, and where lanes wait for each other.
 *
 * A value is *uniform* if all active lanes have the same one, and *divergent* if they may not.
 *
 * A wave runs the blocks in layout order. When lanes disagree at a branch, those bound for the later target
 * *wait* for it, and the wave goes on with the rest. It never jumps past a block that lanes may be waiting
 * for: lanes that want to go further wait too. The blocks during which lanes may be waiting for a block are
 * its *region*. This analysis only plans all that; isel/routing.c writes the instructions. */
#pragma once

#include "ir/layout.h"

#define IR_NO_BLOCK UINT32_MAX

/* How lanes come to one block. */
typedef struct {
    uint32_t next_waited;  /* the earliest later block that lanes may be waiting for, or IR_NO_BLOCK */
    uint32_t region_start; /* the block at whose end no lane is waiting for this one yet */
    bool waited_for;       /* lanes may wait for it, so it has a mask of them, and its phis are divergent */
    bool reconverges; /* all lanes that leave region_start come to it, so that mask is exec as it was there */
} IrRoute;

typedef struct {
    IrRoute *routes; /* by block */
    bool *divergent; /* by value, where it is defined */
    /* By block: the innermost loop around it that lanes may leave on different trips, or NULL. */
    const IrLoop **divergent_loop;
} IrUniformity;

/* The result lives in the function's arena. */
IrUniformity ir_analyze_uniformity(const Context *c, const IrFunction *function, const IrLayout *layout);

/* Whether `user` reads the value after a loop that lanes leave on different trips. Each lane then needs the
 * value of its own last trip, however uniform it was inside. */
static inline bool ir_outlives_loop(const IrUniformity *uniformity, const IrValue *value, const IrBlock *user)
{
    if (!value->block)
        return false;
    const IrLoop *loop = uniformity->divergent_loop[value->block->id];
    return loop && !ir_loop_holds(loop, user->id);
}

/* Whether the value is divergent where `user` reads it. */
static inline bool ir_is_divergent_in(const IrUniformity *uniformity, const IrValue *value,
                                      const IrBlock *user)
{
    if (ir_is_constant(value))
        return false;
    return uniformity->divergent[value->id] || ir_outlives_loop(uniformity, value, user);
}
