/* Coalescing: merges the two sides of a copy into one bundle, so that the copy has nothing to do.
 * Needs:  the live ranges and the affinities.
 * Leaves: each virtual register naming its bundle's leader directly, and each leader listed once.
 *
 * This is aggressive coalescing, as in Chaitin's allocator: two bundles are merged whenever they do not
 * interfere. Ranges that overlap do not interfere if they hold the same value.
 *
 *     %2 = COPY %1               %1 and %2 are live together, but equal: merged.
 *     %3.sub1 = COPY %2          That bundle becomes subregister 1 of the tuple %3.
 *     %4 = COPY %1
 *     %4 = v_fmac tied %4, ...   %4 changes while %1 is live: they interfere, and the copy stays.
 *     store %3, %4, %1
 *
 * A bundle only joins one that wholly contains it, so none is wider than a register that the code asked for.
 * One merge can rule out another, so the copies in the deepest loops go first.
 *
 * Bundles are the sets of a union-find forest. Each register links to a parent, in its `leader`, and knows
 * its subregister index there. A true leader links to itself, at index 0. */
#include "regalloc/allocator.h"
#include "regalloc/constraints.h"
#include "regalloc/live_range.h"

static inline void link_to_grandparent(const VirtualRegister *registers, VirtualRegister *child)
{
    const VirtualRegister *parent = &registers[child->leader];
    child->subregister += parent->subregister;
    child->leader = parent->leader;
}

/* Links the register directly to its leader, and returns that. It halves the path for the others on it, which
 * keeps later searches short. */
static inline uint32_t find_leader(VirtualRegister *registers, uint32_t number)
{
    VirtualRegister *member = &registers[number];
    while (registers[member->leader].leader != member->leader) {
        link_to_grandparent(registers, &registers[member->leader]);
        link_to_grandparent(registers, member);
    }
    return member->leader;
}

/* Tries to lay the inner bundle within the outer one, from that subregister index on. */
static inline bool try_merge(Allocator *a, uint32_t outer_leader, uint32_t inner_leader, int subregister)
{
    Bundle *outer = &a->bundles[outer_leader];
    const Bundle *inner = &a->bundles[inner_leader];
    if (subregister < 0 || subregister + inner->width > outer->width)
        return false;
    StartSet aligned_for_both = outer->starts & regalloc_starts_around(inner->starts, (unsigned)subregister);
    if (!aligned_for_both)
        return false;
    if (!live_ranges_try_merge(a->arena, &outer->ranges[subregister], inner->ranges, inner->width))
        return false;
    outer->starts = aligned_for_both;
    outer->avoids_vcc |= inner->avoids_vcc;
    a->registers[inner_leader].leader = outer_leader;
    a->registers[inner_leader].subregister = (uint8_t)subregister;
    return true;
}

/* Spill code's temporaries stay apart, or they would make a long range that cannot be spilled. */
static bool may_coalesce(const Allocator *a, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL && operand->index < a->first_temporary;
}

/* Returns whether the two operands are in one bundle afterwards. */
static bool try_coalesce(Allocator *a, Affinity affinity)
{
    if (!may_coalesce(a, affinity.to) || !may_coalesce(a, affinity.from))
        return false;
    uint32_t to = find_leader(a->registers, affinity.to->index);
    uint32_t from = find_leader(a->registers, affinity.from->index);
    if (to == from)
        return true;
    /* The narrower bundle goes into the wider, at the index that lines the two operands up. */
    int to_subregister = (int)regalloc_subregister(a, affinity.to);
    int from_subregister = (int)regalloc_subregister(a, affinity.from);
    if (a->bundles[from].width >= a->bundles[to].width)
        return try_merge(a, from, to, from_subregister - to_subregister);
    return try_merge(a, to, from, to_subregister - from_subregister);
}

/* Keeps the affinities that could not be met, for assignment to take as hints. */
static void coalesce_all(Allocator *a, AffinityArray *affinities)
{
    uint32_t unmet = 0;
    ARRAY_EACH (i, *affinities)
        if (!try_coalesce(a, affinities->items[i]))
            affinities->items[unmet++] = affinities->items[i];
    affinities->count = unmet;
}

/* Every register of the code is on the list so far. Each gives way to its leader, which is listed once. */
static void list_leaders(Allocator *a)
{
    bool *is_listed = ARENA_ARRAY(a->arena, bool, a->function->registers.count);
    IndexArray list = a->leaders;
    uint32_t count = 0;
    ARRAY_EACH (i, list) {
        uint32_t leader = find_leader(a->registers, list.items[i]);
        if (!is_listed[leader]) {
            is_listed[leader] = true;
            list.items[count++] = leader;
        }
    }
    a->leaders.count = count;
}

void regalloc_coalesce(Allocator *a)
{
    for (int priority = PRIORITY_COUNT - 1; priority >= 0; priority--)
        coalesce_all(a, &a->affinities[priority]);
    list_leaders(a);
}
