/* The passes that reorder machine code before registers are allocated. Each needs FORM_SSA and leaves it. */
#pragma once

#include "mir/mir.h"

/* Moves the uses of a load past an `if` that holds another load, so that the two loads overlap. */
void optimize_sink_uses(Context *c, MirFunction *function);
/* Reorders each block to hide latency, without losing occupancy. */
void optimize_schedule(Context *c, MirFunction *function);
