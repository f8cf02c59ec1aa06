/* The machine passes that only make the code better. -O0 leaves them all out. */
#pragma once

#include "mir/mir.h"

/* Reorders each block's instructions to hide latency without losing occupancy. */
void isel_schedule(Context *c, MirFunction *function);

void optimize_clean_branches(Context *c, MirFunction *function);
void optimize_shrink(Context *c, MirFunction *function);
void optimize_reorder(Context *c, MirFunction *function);
void optimize_issue_hints(Context *c, MirFunction *function);
