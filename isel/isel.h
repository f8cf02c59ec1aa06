/* Instruction selection: from one IR function to machine IR in SSA form.
 * Its passes are rows of driver/passes.c, which says what each does. They are declared in that order. */
#pragma once

#include "lower/module/plan.h"

typedef struct Dag Dag;
/* One function on its way through selection. */
typedef struct Selection Selection;

/* The passes change the IR function. All that they make lives in the context's function arena.
 * `is_watched` says that the DAGs will be printed. */
Selection *isel_start(Context *c, const ModulePlan *plan, IrFunction *function, bool is_watched);

void isel_cut_long_blocks(Selection *s);
void isel_lay_out(Selection *s);
void isel_analyze_uniformity(Selection *s);
void isel_add_waterfalls(Selection *s);
void isel_plan_lane_modes(Selection *s);
void isel_start_blocks(Selection *s);
void isel_allow_fusion(Selection *s);

/* For each block in order. Returns where its DAG will be; the nodes live in the scratch arena. */
const Dag *isel_go_to_block(Selection *s, const IrBlock *block);
void isel_build_dag(Selection *s);
void isel_combine_dag(Selection *s);
void isel_legalize_dag(Selection *s);
void isel_select_dag(Selection *s);

void isel_connect_blocks(Selection *s);
/* NULL until the blocks have been connected. */
MirFunction *isel_result(const Selection *s);
