/* What the runs of a module's IR have done so far, and what they have still to do. The interpreter fills it
 * in, and steer.c chooses the next inputs from it.
 *
 * Each instruction has a probe, which keeps the operands that it last ran with. An instruction that decides
 * something has goals too: one for each way in which it can go. */
#pragma once

#include "runtime/interpreter/reach.h"

/* The goals of a select or a comparison. A branch or a switch has one for each successor instead. */
typedef enum {
    GOAL_FALSE,
    GOAL_TRUE,
    /* An ordering is also tried at its boundary, where a wrong constant or predicate shows. */
    GOAL_JUST_BELOW,
    GOAL_EQUAL,
    GOAL_JUST_ABOVE,
    GOAL_UNORDERED, /* only of floats */
    GOAL_COUNT,
} GoalKind;

typedef struct {
    bool is_met;     /* by a run that counts */
    bool is_touched; /* by the current run */
    bool is_planned;
    uint8_t effort; /* that steering has spent on it */
} Goal;

typedef struct {
    Uint128 operands[2]; /* the first leaf of each, in the first active lane */
    uint32_t run;        /* the last in which the instruction ran */
    uint32_t incoming;   /* the operand that a phi took */
    uint32_t goal_count;
    Goal *goals;
} Probe;

typedef struct {
    Probe *probes;    /* by value; NULL until the function is first reached */
    bool *blocks_run; /* in any run that counts, of any function */
    /* How the current run last entered and left it. */
    const IrValue *call, *exit;
    const IrFunction *caller;
} FunctionCoverage;

typedef struct {
    Arena *arena;
    FunctionCoverage *functions; /* by index */
    uint32_t run;                /* the current one; add 1 before each */
} Coverage;

Coverage coverage_new(Arena *arena, const IrModule *module);
/* Opens every goal within reach again, since each caller may have its own inlined copy of a function. */
void coverage_begin_function(Coverage *coverage, const Reach *reach);
/* Call it after each run. One counts if its outcome was compared with the code's. */
void coverage_end_run(Coverage *coverage, const Reach *reach, bool counts);
uint32_t coverage_blocks_run(const Coverage *coverage, const IrFunction *function);
/* Whether every block within reach has run. */
bool coverage_is_whole(const Coverage *coverage, const Reach *reach);

static inline Probe *coverage_probe(const Coverage *coverage, const IrFunction *function,
                                    const IrValue *value)
{
    return &coverage->functions[function->symbol.index].probes[value->id];
}

/* The bits with which a comparison's first operand meets a goal at the boundary, given the second's. */
Uint128 coverage_boundary(const IrType *type, GoalKind goal, Uint128 second);
