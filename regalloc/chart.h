/* The chart of an allocation, which the explain page draws. */
#pragma once

#include "regalloc/allocator.h"

/* Needs the registers chosen, and the code not yet rewritten. */
RegallocChart regalloc_draw_chart(const Allocator *a);
