/* Instruction selection: from IR to machine IR in SSA form. */
#pragma once

#include "ir/ir.h"
#include "mir/mir.h"

/* What is settled for the whole module before any function is selected. */
typedef struct ModulePlan ModulePlan;

/* Fills in the machine module's symbols: function i is symbol i, and the variables follow. */
const ModulePlan *isel_plan_module(Context *c, IrModule *module, MirModule *machine);
/* Adds a body that was unread then, and so makes no calls and names no variables. */
void isel_plan_late_body(Context *c, const ModulePlan *plan, IrFunction *function);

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

/* Reorders each block's instructions to hide latency without losing occupancy. */
void isel_schedule(Context *c, MirFunction *function);
