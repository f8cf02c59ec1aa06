/* The chart of an allocation: its live ranges, restated in terms of the instructions that remain. */
#include "regalloc/chart.h"

/* An instruction of the allocated code. */
typedef struct {
    uint32_t number;
    Location origin;
} Row;

typedef struct {
    const Allocator *a;
    const Row *rows;      /* by pair of positions: the first remaining instruction there or later */
    uint32_t *spill_bars; /* by leader: one more than the index of the bar that shows it spilled, or 0 */
    RegallocChart chart;
} Painter;

static const Row *find_rows(const Allocator *a)
{
    Row *rows = ARENA_ARRAY(a->arena, Row, a->position_count / 2);
    uint32_t count = 0;
    uint32_t number = 0;
    ARRAY_EACH (b, a->function->blocks) {
        rows[count++] = (Row){number, NO_LOCATION};
        MIR_EACH_INSTRUCTION (instruction, &a->function->blocks.items[b]) {
            if (instruction_has(&instruction->machine, CALLS)) /* it has two pairs of positions */
                rows[count++] = (Row){number, instruction->origin};
            rows[count++] = (Row){number, instruction->origin};
            if (!regalloc_is_redundant(a, &instruction->machine))
                number++;
        }
    }
    uint32_t last_number = MAX(number, 1) - 1;
    for (uint32_t i = 0; i < count; i++)
        rows[i].number = MIN(rows[i].number, last_number);
    return rows;
}

/* The virtual register that a unit belongs to, by binary search. */
static uint32_t owner_of(const Allocator *a, uint32_t unit)
{
    uint32_t low = 0;
    uint32_t high = a->function->registers.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (a->registers[middle].first_unit <= unit)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* A spilled value is shown from the first of its temporaries to the last. */
static void extend_spill_bar(Painter *p, RegallocBar temporary)
{
    uint32_t *spill_bar = &p->spill_bars[temporary.virtual_register];
    if (!*spill_bar) {
        ARRAY_PUSH(p->a->function->arena, p->chart, temporary);
        ARRAY_LAST(p->chart).assigned = REG_NULL;
        *spill_bar = p->chart.count;
    }
    RegallocBar *whole = &p->chart.items[*spill_bar - 1];
    whole->first = MIN(whole->first, temporary.first);
    whole->last = MAX(whole->last, temporary.last);
}

static void draw_segment(Painter *p, Segment segment, Register reg)
{
    const Allocator *a = p->a;
    uint32_t owner = owner_of(a, segment.value);
    RegallocBar bar = {.virtual_register = owner,
                       .assigned = reg,
                       .bank = (uint8_t)register_exact_bank(reg),
                       .first = p->rows[segment.start / 2].number,
                       .last = p->rows[(segment.end - 1) / 2].number,
                       .origin = p->rows[segment.start / 2].origin};
    if (owner >= a->first_temporary) {
        bar.virtual_register = a->spilled_from.items[owner - a->first_temporary];
        extend_spill_bar(p, bar);
    }
    ARRAY_PUSH(a->function->arena, p->chart, bar);
}

RegallocChart regalloc_draw_chart(const Allocator *a)
{
    Painter p = {.a = a, .rows = find_rows(a)};
    p.spill_bars = ARENA_ARRAY(a->arena, uint32_t, a->first_temporary);
    ARRAY_EACH (i, a->leaders) {
        const Bundle *bundle = &a->bundles[a->leaders.items[i]];
        for (unsigned sub = 0; sub < bundle->width; sub++)
            ARRAY_EACH (j, bundle->ranges[sub])
                draw_segment(&p, bundle->ranges[sub].items[j], (Register)(bundle->assigned + sub));
    }
    return p.chart;
}
