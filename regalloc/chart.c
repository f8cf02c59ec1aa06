/* The chart of an allocation: its ranges, restated in terms of the instructions that remain. */
#include "regalloc/allocator.h"

typedef struct {
    uint32_t number;
    Location origin;
} Place;

/* For each pair of positions, the first remaining instruction there or later. */
static Place *find_places(const Allocator *a)
{
    Place *places = ARENA_ARRAY(a->arena, Place, a->position_count / 2), *next = places;
    uint32_t number = 0;
    ARRAY_EACH (b, a->function->blocks) {
        *next++ = (Place){number};
        MIR_EACH_INSTRUCTION (instruction, &a->function->blocks.items[b]) {
            if (instruction_has(&instruction->machine, CALLS))
                *next++ = (Place){number, instruction->origin};
            *next++ = (Place){number, instruction->origin};
            number += !regalloc_is_idle(a, &instruction->machine);
        }
    }
    for (Place *place = places; place < next; place++)
        place->number = MIN(place->number, MAX(number, 1) - 1);
    return places;
}

static uint32_t owner_of(const Allocator *a, uint32_t part)
{
    uint32_t low = 0, high = a->function->registers.count;
    while (high - low > 1)
        *(a->variables[(low + high) / 2].first_part <= part ? &low : &high) = (low + high) / 2;
    return low;
}

/* A spilled value is shown from the first of its temporaries to the last. */
static void stretch_spill(Arena *arena, RegallocChart *chart, uint32_t *spill, RegallocBar bar)
{
    if (!*spill) {
        bar.home = REG_NULL;
        ARRAY_PUSH(arena, *chart, bar);
        *spill = chart->count;
    }
    RegallocBar *whole = &chart->items[*spill - 1];
    whole->first = MIN(whole->first, bar.first);
    whole->last = MAX(whole->last, bar.last);
}

RegallocChart regalloc_draw_chart(const Allocator *a)
{
    Arena *arena = a->function->arena;
    const Place *places = find_places(a);
    uint32_t *spills = ARENA_ARRAY(a->arena, uint32_t, a->first_temporary);
    RegallocChart chart = {0};
    ARRAY_EACH (g, a->groups) {
        const Variable *group = &a->variables[a->groups.items[g]];
        for (unsigned column = 0; column < group->width; column++) {
            const Range *range = &regalloc_ranges(a, group)[column];
            ARRAY_EACH (i, *range) {
                Segment segment = range->items[i];
                uint32_t owner = owner_of(a, segment.value);
                RegallocBar bar = {owner,
                                   (Register)(group->home + column),
                                   group->bank,
                                   places[segment.start / 2].number,
                                   places[(segment.end - 1) / 2].number,
                                   places[segment.start / 2].origin};
                if (owner >= a->first_temporary) {
                    bar.virtual_register = a->spilled_from.items[owner - a->first_temporary];
                    stretch_spill(arena, &chart, &spills[bar.virtual_register], bar);
                }
                ARRAY_PUSH(arena, chart, bar);
            }
        }
    }
    return chart;
}
