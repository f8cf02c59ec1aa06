/* What a run of one function can reach: the functions that it calls, directly or not, and what they use. */
#pragma once

#include "runtime/model/scalar.h"

#include "ir/intrinsic.h"

typedef struct {
    const IrFunction *root;
    ARRAY(const IrFunction *) functions; /* those that have a body; the root comes first */
    ARRAY(Uint128) integers;             /* the constants that they compute with, sign-extended */
    ARRAY(double) floats;
    ARRAY(const IrFunction *) called_types; /* one callee for each type of call through a pointer */
    uint64_t instruction_count;
    uint32_t *visited_in, visit; /* by function: the number of the last search that came to it */

    struct {
        bool intrinsics[IR_INTRINSIC_COUNT];
        const IrValue *image_call;   /* one of them, or NULL */
        const IrValue *initial_exec; /* the call by which the root chooses its lanes, or NULL */
        bool buffers, implicit_derivatives;
        bool graphics_convention; /* some function has one, and so has no implicit inputs */
        uint32_t declined_inputs; /* by any of them */
        bool replaceable_callee, indirect_call;
        bool dereferenceable; /* a promise that lets the code load what the IR does not */
        bool local_atomics;   /* one that is said to go to no remote or no fine-grained memory */
        bool alloca, lds, dynamic_lds;
        uint32_t absolute_lds_end; /* of the LDS variables that have an address of their own */
        bool barrier;
        bool bare_barrier; /* one that lacks a release fence before it or an acquire fence after it */
    } uses;
} Reach;

/* Fills in a zeroed Reach, or uses an earlier one's memory again. It takes time only for what is reached. */
void reach_find(Reach *reach, Arena *arena, const IrFunction *root);

/* Whether an image sample takes its level of detail from the coordinates of the other lanes in its quad. */
static inline bool reach_takes_derivatives(const IrValue *value)
{
    return ir_image_has_sampler(value) &&
           !(value->image.variant & (IR_IMAGE_GRADIENT | IR_IMAGE_LEVEL | IR_IMAGE_LEVEL_ZERO));
}
