/* The machine passes that only make the code better, in the order in which they run. -O0 leaves them all out.
 * driver/passes.c says what each does. The two that follow optimize_hoist are in schedule.h. */
#pragma once

#include "mir/mir.h"

void optimize_hoist(Context *c, MirFunction *function);

void optimize_branches(Context *c, MirFunction *function);
void optimize_masks(Context *c, MirFunction *function);
void optimize_moves(Context *c, MirFunction *function);
void optimize_shrink(Context *c, MirFunction *function);
void optimize_reorder(Context *c, MirFunction *function);
void optimize_issue_hints(Context *c, MirFunction *function);
