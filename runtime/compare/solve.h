/* Works back from a goal to the inputs that would meet it. */
#pragma once

#include "runtime/interpreter/coverage.h"

enum { EVERY_LEAF = UINT32_MAX };

/* An input that must have a certain value. */
typedef struct {
    Uint128 bits;
    /* A parameter of the function that is run, a load, a call of an outside function, or the id of a
     * work-item or a work-group. */
    const IrValue *source;
    uint32_t leaf;
} Pin;
typedef ARRAY(Pin) PinArray;

/* Adds pins under which the latest run, repeated, is likely to meet that goal of the instruction. Each
 * `random` tries another way. False if this one leads to no input; nothing is added then. */
bool solve_goal(const Coverage *coverage, const Reach *reach, const IrFunction *function,
                const IrValue *instruction, uint32_t goal, uint64_t random, PinArray *pins);
