/* Instruction selection: from IR to machine IR in SSA form. */
#pragma once

#include "lower/module/plan.h"

typedef enum {
    DAG_STAGE_BUILD,
    DAG_STAGE_COMBINE,
    DAG_STAGE_LEGALIZE,
    DAG_STAGE_SELECT,
    DAG_STAGE_COUNT
} DagStage;

typedef struct Dag Dag;

/* Is shown each block's DAG after each stage. */
typedef struct {
    void (*show)(void *state, DagStage stage, const IrBlock *block, const Dag *dag);
    void *state;
} DagObserver;

/* Changes the IR function. The result lives in the context's function arena. `observer` may be NULL. */
MirFunction *isel_select_function(Context *c, const ModulePlan *plan, IrFunction *function,
                                  const DagObserver *observer);
