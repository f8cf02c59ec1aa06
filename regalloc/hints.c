/* Hints. A copy that coalescing had to leave still vanishes if both sides happen to get the same register, so
 * assignment tries that first. The literature calls this biased colouring. */
#include "regalloc/hints.h"

#include "regalloc/live_range.h"

/* A PHI may bring thousands of hints, and only this many are tried. */
enum { MOST_TRIES = 8 };

/* A mask that lives for more positions than this would keep vcc from several others. */
enum { SHORT_LIFE = 64 };

/* The bundle would like to start `distance` registers after its partner, or else after register 0. */
struct Hint {
    const Bundle *partner;
    int distance;
    const Hint *next;
};

static inline void add_hint(const Allocator *a, const Operand *own, const Operand *other)
{
    if (own->kind != OPERAND_VIRTUAL)
        return;
    Bundle *bundle = regalloc_bundle(a, own);
    int own_subregister = (int)regalloc_subregister(a, own);
    Hint *hint = ARENA_UNCLEARED(a->arena, Hint, 1);
    if (other->kind == OPERAND_VIRTUAL)
        *hint = (Hint){regalloc_bundle(a, other), (int)regalloc_subregister(a, other) - own_subregister};
    else
        *hint = (Hint){NULL, (int)other->index - own_subregister};
    hint->next = bundle->hints;
    bundle->hints = hint;
}

/* A new hint goes to the front of its list, so the best are added last. */
void regalloc_collect_hints(Allocator *a)
{
    for (unsigned priority = 0; priority < PRIORITY_COUNT; priority++) {
        for (uint32_t i = a->affinities[priority].count; i--;) {
            Affinity affinity = a->affinities[priority].items[i];
            add_hint(a, affinity.to, affinity.from);
            add_hint(a, affinity.from, affinity.to);
        }
    }
}

static bool fits_below(const InterferenceTable *table, const Bundle *bundle, int start, int end)
{
    return start >= table->first && start + bundle->width <= end &&
           interference_fits(table, bundle, (Register)start);
}

/* Whether the code names both ends of that place anyway. It then costs nothing, even beyond the goal. */
static bool is_named(const InterferenceTable *table, int start, int end)
{
    if (start < table->first || end > (int)(table->first + table->register_count))
        return false;
    return bitset_has(table->a->named_set, (size_t)start) && bitset_has(table->a->named_set, (size_t)end - 1);
}

Register regalloc_hinted_physical(const InterferenceTable *table, const Bundle *bundle)
{
    unsigned tries = 0;
    for (const Hint *hint = bundle->hints; hint && tries < MOST_TRIES; hint = hint->next) {
        if (hint->partner)
            continue;
        int start = hint->distance;
        int end = start + bundle->width;
        int limit = is_named(table, start, end) ? end : table->goal;
        if (fits_below(table, bundle, start, limit))
            return (Register)start;
        tries++;
    }
    return UNASSIGNED;
}

Register regalloc_hinted_partner(const InterferenceTable *table, const Bundle *bundle)
{
    unsigned tries = 0;
    for (const Hint *hint = bundle->hints; hint && tries < MOST_TRIES; hint = hint->next) {
        if (!hint->partner || hint->partner->assigned == UNASSIGNED)
            continue;
        int start = hint->partner->assigned + hint->distance;
        if (fits_below(table, bundle, start, table->goal))
            return (Register)start;
        tries++;
    }
    return UNASSIGNED;
}

Register regalloc_hinted_vcc(const InterferenceTable *table, const Bundle *mask)
{
    if (table->bank != BANK_SGPR || mask->width != table->a->target->mask_width)
        return UNASSIGNED;
    Segment span = live_range_span(mask);
    if (span.end - span.start > SHORT_LIFE || !interference_fits(table, mask, REG_VCC_LO))
        return UNASSIGNED;
    return REG_VCC_LO;
}
