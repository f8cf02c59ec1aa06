/* Moving work out of loops. -O0 leaves it out. */
#pragma once

#include "mir/mir.h"

void hoist_invariants(Context *c, MirFunction *function);
