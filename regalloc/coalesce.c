/* Coalescing: puts the two sides of a copy in one group, if they never hold different values at once.
 *
 * Groups are a union-find forest whose links carry offsets, so a scalar can join one column of a tuple. A
 * group only joins one that wholly contains it, and so is never wider than a register that the code asked
 * for. Copies in deep loops go first. What is refused here is still a hint to assignment. */
#include "regalloc/allocator.h"

/* A join that would move more segments than this is refused, which keeps the time linear. */
enum { JOIN_LIMIT = 512 };

/* Makes the variable name its leader directly, and halves the path for the others on it. */
static uint32_t find_leader(Variable *variables, uint32_t v)
{
    unsigned offset = 0;
    uint32_t at = v;
    while (variables[at].leader != at) {
        Variable *link = &variables[at];
        link->offset += variables[link->leader].offset;
        link->leader = variables[link->leader].leader;
        offset += link->offset;
        at = link->leader;
    }
    variables[v].offset = (uint8_t)offset;
    return variables[v].leader = at;
}

/* The first segment that ends after the position. */
static uint32_t first_ending_after(const Range *range, uint32_t position)
{
    uint32_t low = 0, high = range->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (range->items[middle].end > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Segments of the earlier range that end before the later one starts need not be looked at. So a chain of
 * copies in program order joins at a constant cost for each link. */
typedef struct {
    Range early, late;
    uint32_t settled; /* how many such segments there are */
} RangePair;

static RangePair pair_ranges(const Range *x, const Range *y)
{
    bool x_is_early = !y->count || (x->count && x->items[0].start <= y->items[0].start);
    RangePair pair = {x_is_early ? *x : *y, x_is_early ? *y : *x, 0};
    pair.settled =
        pair.late.count ? first_ending_after(&pair.early, pair.late.items[0].start) : pair.early.count;
    return pair;
}

static bool can_unite(RangePair pair)
{
    if (pair.early.count - pair.settled + pair.late.count > JOIN_LIMIT)
        return false;
    for (uint32_t i = pair.settled, j = 0; i < pair.early.count && j < pair.late.count;) {
        const Segment *x = &pair.early.items[i], *y = &pair.late.items[j];
        if (x->start < y->end && y->start < x->end && x->value != y->value)
            return false;
        if (x->end < y->end)
            i++;
        else
            j++;
    }
    return true;
}

static Range unite(Arena *arena, RangePair pair)
{
    Segment rest[JOIN_LIMIT];
    uint32_t rest_count = pair.early.count - pair.settled;
    for (uint32_t i = 0; i < rest_count; i++)
        rest[i] = pair.early.items[pair.settled + i];
    Range united = pair.early;
    united.count = pair.settled;
    for (uint32_t i = 0, j = 0; i < rest_count || j < pair.late.count;) {
        bool rest_is_next =
            j == pair.late.count || (i < rest_count && rest[i].start < pair.late.items[j].start);
        Segment next = rest_is_next ? rest[i++] : pair.late.items[j++];
        Segment *last = united.count ? &ARRAY_LAST(united) : NULL;
        if (last && last->end >= next.start && last->value == next.value)
            last->end = MAX(last->end, next.end);
        else
            ARRAY_PUSH(arena, united, next);
    }
    return united;
}

/* Tries to lay the inner group at that offset of the outer one. */
static bool join(Allocator *a, Variable *outer, Variable *inner, int offset)
{
    if (offset < 0 || offset + inner->width > outer->width)
        return false;
    unsigned bases = outer->bases & (inner->bases * 0x11U) >> offset % 4;
    Range *columns = regalloc_ranges(a, outer) + offset;
    const Range *joining = regalloc_ranges(a, inner);
    if (!bases)
        return false;
    for (unsigned i = 0; i < inner->width; i++)
        if (!can_unite(pair_ranges(&columns[i], &joining[i])))
            return false;
    for (unsigned i = 0; i < inner->width; i++)
        columns[i] = unite(a->arena, pair_ranges(&columns[i], &joining[i]));
    outer->bases = (uint8_t)bases;
    inner->leader = outer->leader;
    inner->offset = (uint8_t)offset;
    return true;
}

/* Spill code's temporaries stay apart, or they would make a long range that cannot be spilled. */
static bool may_join(const Allocator *a, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL && operand->index < a->first_temporary;
}

/* Returns whether the affinity needs no more thought. */
static bool serve(Allocator *a, const Affinity *affinity)
{
    if (!may_join(a, affinity->to) || !may_join(a, affinity->from))
        return false;
    Variable *to = &a->variables[find_leader(a->variables, affinity->to->index)];
    Variable *from = &a->variables[find_leader(a->variables, affinity->from->index)];
    int offset = (int)regalloc_column(a, affinity->from) - (int)regalloc_column(a, affinity->to);
    return to == from || (from->width >= to->width ? join(a, from, to, offset) : join(a, to, from, -offset));
}

void regalloc_coalesce(Allocator *a)
{
    Affinity *unmet = ARENA_UNCLEARED(a->arena, Affinity, a->affinities.count);
    uint32_t unmet_count = 0;
    for (unsigned rank = RANK_COUNT; rank--;)
        ARRAY_EACH (i, a->affinities)
            if (a->affinities.items[i].rank == rank && !serve(a, &a->affinities.items[i]))
                unmet[unmet_count++] = a->affinities.items[i];
    a->affinities.items = unmet;
    a->affinities.count = unmet_count;

    bool *is_listed = ARENA_ARRAY(a->arena, bool, a->function->registers.count);
    uint32_t group_count = 0;
    ARRAY_EACH (i, a->groups) {
        uint32_t leader = find_leader(a->variables, a->groups.items[i]);
        if (!is_listed[leader])
            a->groups.items[group_count++] = leader;
        is_listed[leader] = true;
    }
    a->groups.count = group_count;
}
