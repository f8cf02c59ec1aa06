/* Coalescing: puts the two sides of a copy in one group, if they never hold different values at once.
 *
 * Groups are a union-find forest whose links carry offsets, so a scalar can join one column of a tuple. A
 * group only joins one that wholly contains it, and so is never wider than a register that the code asked
 * for. Copies in deep loops go first. What is refused here is still a hint to assignment. */
#include "regalloc/allocator.h"

/* A join that would move more segments than this is refused, which keeps the time linear. */
enum { JOIN_LIMIT = 512 };

/* Makes the variable name its leader directly, and halves the path for the others on it. */
static inline uint32_t find_leader(Variable *variables, uint32_t v)
{
    uint32_t above = variables[v].leader;
    if (variables[above].leader == above)
        return above;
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

/* Segments of the earlier range that end before the later one starts need not be looked at. So a chain of
 * copies in program order joins at a constant cost for each link. */
typedef struct {
    const Range *early, *late;
    uint32_t settled; /* how many such segments there are */
} RangePair;

/* False if the two cannot share a register, or it would take too long to tell. */
static inline bool pair_ranges(const Range *x, const Range *y, RangePair *pair)
{
    bool x_is_early = !y->count || (x->count && x->items[0].start <= y->items[0].start);
    const Range *early = x_is_early ? x : y, *late = x_is_early ? y : x;
    uint32_t i = early->count, start = late->count ? late->items[0].start : UINT32_MAX;
    if (late->count > JOIN_LIMIT || (i > JOIN_LIMIT && early->items[i - JOIN_LIMIT].end > start))
        return false;
    while (i && early->items[i - 1].end > start)
        i--;
    *pair = (RangePair){early, late, i};
    for (uint32_t j = 0; i < early->count && j < late->count;) {
        const Segment *first = &early->items[i], *second = &late->items[j];
        if (first->start < second->end && second->start < first->end && first->value != second->value)
            return false;
        *(first->end < second->end ? &i : &j) += 1;
    }
    return true;
}

static inline Range unite(Arena *arena, RangePair pair)
{
    Range united = *pair.early;
    Segment saved[JOIN_LIMIT];
    const Segment *x = united.items + pair.settled, *y = pair.late->items, *y_end = y + pair.late->count;
    uint32_t rest_count = united.count - pair.settled, most = united.count + pair.late->count;
    if (most > united.capacity) {
        united.capacity = 2 * most;
        united.items = ARENA_UNCLEARED(arena, Segment, united.capacity);
        for (uint32_t i = 0; i < pair.settled; i++)
            united.items[i] = pair.early->items[i];
    } else if (rest_count) {
        x = memcpy(saved, x, rest_count * sizeof *x);
    }
    Segment *end = united.items + pair.settled;
    for (const Segment *x_end = x + rest_count; x < x_end || y < y_end;) {
        Segment next = y == y_end || (x < x_end && x->start < y->start) ? *x++ : *y++;
        if (end > united.items && end[-1].end >= next.start && end[-1].value == next.value)
            end[-1].end = MAX(end[-1].end, next.end);
        else
            *end++ = next;
    }
    united.count = (uint32_t)(end - united.items);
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
    RangePair pairs[MAX_TUPLE_WIDTH];
    if (!bases)
        return false;
    for (unsigned i = 0; i < inner->width; i++)
        if (!pair_ranges(&columns[i], &joining[i], &pairs[i]))
            return false;
    for (unsigned i = 0; i < inner->width; i++)
        columns[i] = pairs[i].late->count ? unite(a->arena, pairs[i]) : *pairs[i].early;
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
    bool is_inward = from->width >= to->width;
    return to == from || join(a, is_inward ? from : to, is_inward ? to : from, is_inward ? offset : -offset);
}

void regalloc_coalesce(Allocator *a)
{
    for (unsigned rank = RANK_COUNT; rank--;) {
        AffinityArray *affinities = &a->affinities[rank];
        uint32_t unmet = 0;
        ARRAY_EACH (i, *affinities)
            if (!serve(a, &affinities->items[i]))
                affinities->items[unmet++] = affinities->items[i];
        affinities->count = unmet;
    }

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
