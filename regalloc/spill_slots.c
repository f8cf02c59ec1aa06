/* Gives out spill slots by linear scan: bundles of one width share a slot if their lives do not overlap. */
#include "regalloc/spill_slots.h"

#include "regalloc/constraints.h"
#include "regalloc/live_range.h"
#include "support/heap.h"

/* Returns how many slots it has used. */
static uint32_t share_slots(const Allocator *a, Spill *spills)
{
    Heap slots_by_width[MAX_TUPLE_WIDTH + 1] = {0}; /* the one that falls free soonest comes first */
    uint32_t count = 0;
    ARRAY_EACH (i, a->leaders) {
        const Bundle *bundle = &a->bundles[a->leaders.items[i]];
        Spill *spill = &spills[a->leaders.items[i]];
        if (!spill->is_spilled || spill->constant_move)
            continue;
        Segment span = live_range_span(bundle);
        Heap *slots = &slots_by_width[bundle->width];
        if (slots->count && heap_least_key(slots) <= span.start) {
            spill->slot = heap_pop(slots);
        } else {
            spill->slot = count;
            count += bundle->width;
        }
        heap_push(a->arena, slots, span.end, spill->slot);
    }
    return count;
}

static uint32_t take_frame_words(MirFunction *function, uint32_t count)
{
    uint32_t first = (function->frame_size + 3) / 4;
    if (count)
        function->frame_size = 4 * (first + count);
    return first;
}

static uint32_t take_lanes(Allocator *a, uint32_t count)
{
    uint32_t first = a->lanes_used;
    a->lanes_used += count;
    while (a->lane_vgprs.count * a->target->wave_size < a->lanes_used) {
        Register vgpr = regalloc_reserve_vgpr(a);
        ARRAY_PUSH(a->function->arena, a->lane_vgprs, vgpr);
    }
    return first;
}

uint32_t regalloc_give_slots(Allocator *a, Bank bank, Spill *spills)
{
    uint32_t count = share_slots(a, spills);
    if (bank != BANK_SGPR)
        return take_frame_words(a->function, count);
    return take_lanes(a, count);
}
