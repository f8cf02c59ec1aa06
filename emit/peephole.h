/* Rewrites that need to know which scalar registers are still wanted. */
#pragma once

#include "mir/mir.h"

/* Returns whether it emptied a block, or left only its branches. */
bool emit_peephole(Context *c, MirFunction *function);
