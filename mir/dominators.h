/* Dominators in either of a function's two graphs. */
#pragma once

#include "mir/mir.h"

/* By block, its immediate dominator, which is an earlier block; 0 for the entry and for a block that nothing
 * leads to. Needs the loops that the verifier demands before allocation. */
uint32_t *mir_immediate_dominators(Arena *arena, const MirFunction *function, bool logical);
