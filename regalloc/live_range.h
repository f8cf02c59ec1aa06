/* Building, comparing and merging live ranges. */
#pragma once

#include "regalloc/allocator.h"

/* Adds a segment after all the others. It joins the last if that touches it and holds its value. */
static inline void live_range_append(Arena *arena, LiveRange *range, Segment segment)
{
    if (range->count) {
        Segment *last = &ARRAY_LAST(*range);
        if (last->end >= segment.start && last->value == segment.value) {
            last->end = segment.end;
            return;
        }
    }
    ARRAY_PUSH(arena, *range, segment);
}

/* From the bundle's first live position to its last, holes included. */
static inline Segment live_range_span(const Bundle *bundle)
{
    Segment span = {.start = UINT32_MAX, .end = 0};
    for (unsigned sub = 0; sub < bundle->width; sub++) {
        const LiveRange *range = &bundle->ranges[sub];
        if (range->count) {
            span.start = MIN(span.start, range->items[0].start);
            span.end = MAX(span.end, ARRAY_LAST(*range).end);
        }
    }
    return span;
}

/* Adds each of `count` ranges to the one at the same index of `into`. If any such pair interferes, or is too
 * long to compare, it changes nothing and returns false. Otherwise `from` must not be used again. */
bool live_ranges_try_merge(Arena *arena, LiveRange *into, const LiveRange *from, unsigned count);
