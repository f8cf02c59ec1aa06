/* Moving work out of loops. -O0 leaves it out. */
#pragma once

#include "isel/routing.h"

/* Needs: the finished function, without dead code. */
void hoist_invariants(Context *c, const Router *router, const IrLayout *layout,
                      const IrUniformity *uniformity);
