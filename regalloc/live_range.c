/* Merging live ranges, in time that stays linear over a whole function.
 *
 * Of two ranges, the one that starts first is the *early* one. Its segments that end before the *late* one
 * starts are *settled*: they can interfere with nothing, and stay where they are. So a chain of copies in
 * program order is merged at a constant cost for each link. */
#include "regalloc/live_range.h"

/* A merge that would move more segments than this is refused. */
enum { MOST_MOVED = 512 };

typedef struct {
    const LiveRange *early;
    const LiveRange *late; /* if either range is empty, this one is */
    uint32_t settled;
} RangePair;

static inline RangePair order_ranges(const LiveRange *x, const LiveRange *y)
{
    bool x_is_early = !y->count || (x->count && x->items[0].start <= y->items[0].start);
    if (x_is_early)
        return (RangePair){.early = x, .late = y};
    return (RangePair){.early = y, .late = x};
}

/* Returns false if too many segments would have to move. */
static inline bool count_settled(RangePair *pair)
{
    const Segment *early = pair->early->items;
    uint32_t count = pair->early->count;
    uint32_t late_start = pair->late->items[0].start;
    if (pair->late->count > MOST_MOVED || (count > MOST_MOVED && early[count - MOST_MOVED].end > late_start))
        return false;
    while (count && early[count - 1].end > late_start)
        count--;
    pair->settled = count;
    return true;
}

/* Steps through both ranges together, always past the segment that ends first. */
static inline bool interfere(const RangePair *pair)
{
    const Segment *x = pair->early->items + pair->settled;
    const Segment *x_end = pair->early->items + pair->early->count;
    const Segment *y = pair->late->items;
    const Segment *y_end = y + pair->late->count;
    while (x < x_end && y < y_end) {
        bool overlap = x->start < y->end && y->start < x->end;
        if (overlap && x->value != y->value)
            return true;
        if (x->end < y->end)
            x++;
        else
            y++;
    }
    return false;
}

/* Writes a segment at `end`, or joins it to the one before. Returns the new end. */
static inline Segment *put_segment(const Segment *first, Segment *end, const Segment *segment)
{
    if (end > first && end[-1].end >= segment->start && end[-1].value == segment->value) {
        end[-1].end = MAX(end[-1].end, segment->end);
        return end;
    }
    *end = *segment;
    return end + 1;
}

/* The result takes over the early range's memory if that has room. */
static inline LiveRange merge(Arena *arena, const RangePair *pair)
{
    LiveRange merged = *pair->early;
    Segment moved_aside[MOST_MOVED];
    uint32_t unsettled = merged.count - pair->settled;
    const Segment *x = merged.items + pair->settled;
    uint32_t most = merged.count + pair->late->count;
    if (most > merged.capacity) {
        merged.capacity = 2 * most;
        merged.items = ARENA_UNCLEARED(arena, Segment, merged.capacity);
        for (uint32_t i = 0; i < pair->settled; i++)
            merged.items[i] = pair->early->items[i];
    } else if (unsettled) {
        memcpy(moved_aside, x, unsettled * sizeof *x);
        x = moved_aside;
    }

    const Segment *x_end = x + unsettled;
    const Segment *y = pair->late->items;
    const Segment *y_end = y + pair->late->count;
    Segment *end = merged.items + pair->settled;
    while (x < x_end || y < y_end) {
        bool x_is_next = y == y_end || (x < x_end && x->start < y->start);
        if (x_is_next)
            end = put_segment(merged.items, end, x++);
        else
            end = put_segment(merged.items, end, y++);
    }
    merged.count = (uint32_t)(end - merged.items);
    return merged;
}

bool live_ranges_try_merge(Arena *arena, LiveRange *into, const LiveRange *from, unsigned count)
{
    RangePair pairs[MAX_TUPLE_WIDTH];
    for (unsigned i = 0; i < count; i++) {
        pairs[i] = order_ranges(&into[i], &from[i]);
        if (pairs[i].late->count && (!count_settled(&pairs[i]) || interfere(&pairs[i])))
            return false;
    }
    for (unsigned i = 0; i < count; i++) {
        if (pairs[i].late->count)
            into[i] = merge(arena, &pairs[i]);
        else
            into[i] = *pairs[i].early;
    }
    return true;
}
