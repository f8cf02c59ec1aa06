/* Assignment: gives each bundle of a bank the lowest registers that are free wherever it is live.
 * Needs:  the bundles, with their live ranges and hints.
 * Leaves: `assigned` set in each of them, if it succeeds.
 *
 * This is priority-based allocation, as by Chow and Hennessy: bundles are taken from a queue, and each is put
 * at the *first fit*. The widest go first, because the narrow ones can fill the gaps that they leave.
 *
 *     queue   width   live range           position   0   2   4   6   8
 *     A       2       [2, 6)                     v0   B B A A A A C C
 *     B       1       [0, 2)        =>           v1       A A A A
 *     D       1       [4, 8)                     v2           D D D D
 *     C       1       [6, 8)
 *
 * A bundle's *hints* come before first fit. They are the registers that would make a copy vanish.
 *
 * Several waves take turns on one execution unit and share its VGPRs, so the fewer a function uses, the more
 * waves fit. That number is the *occupancy*, and it falls in steps. Registers up to the next step cost
 * nothing. So assignment does not seek the fewest registers: it sets a *goal* at a step, and tries to stay
 * below it. If an attempt fails, the bundles that found no room go first in the next. If many attempts fail,
 * the goal moves up by a step. */
#include "regalloc/allocator.h"
#include "regalloc/hints.h"
#include "regalloc/interference.h"
#include "regalloc/pairs.h"
#include "regalloc/pressure.h"

enum {
    ATTEMPTS_AT_A_GOAL = 12,
    MOST_MISSES = 16, /* an attempt is given up when this many bundles have found no room */
};

typedef struct {
    Allocator *a;
    Bank bank;
    bool is_callable;
    InterferenceTable table;
    Bundle **queue;
    uint32_t queue_length;
    /* Whether to prefer registers that let two instructions issue together, as pairs.c explains. That leaves
     * gaps, so only the first attempt at a goal does. */
    bool minds_dual_issue;
} Assigner;

/* ---- One bundle ---- */

/* `reg` may be UNASSIGNED. */
static inline void assign(Assigner *s, Bundle *bundle, Register reg)
{
    bundle->assigned = reg;
    if (reg != UNASSIGNED)
        interference_add(&s->table, bundle);
}

/* Tries the bundle's wishes in order, and drops one after another. Returns UNASSIGNED if there is no room. */
static Register choose_register(const Assigner *s, const Bundle *bundle)
{
    Register reg = UNASSIGNED;
    if (bundle->hints)
        reg = regalloc_hinted_partner(&s->table, bundle);
    if (reg != UNASSIGNED)
        return reg;

    /* A callable function must save some registers before it uses them, so it tries the others first. */
    RegisterChoice cheap = s->is_callable ? NOT_CALLEE_SAVED : ANY_REGISTER;
    StartSet best_starts = bundle->starts;
    if (s->minds_dual_issue && bundle->bank_conflicts)
        best_starts = regalloc_starts_with_fewest_conflicts(bundle);
    reg = interference_first_fit(&s->table, bundle, best_starts, cheap);
    if (reg == UNASSIGNED && best_starts != bundle->starts)
        reg = interference_first_fit(&s->table, bundle, bundle->starts, cheap);
    if (reg == UNASSIGNED && cheap != ANY_REGISTER)
        reg = interference_first_fit(&s->table, bundle, bundle->starts, ANY_REGISTER);
    return reg;
}

/* ---- One attempt ---- */

/* Starts from an empty table. Bundles that want one particular register get it before another can take it. */
static void assign_fixed_wishes(Assigner *s)
{
    Bundle **end = s->queue + s->queue_length;
    interference_reset(&s->table);
    for (Bundle **next = s->queue; next < end; next++) {
        Bundle *bundle = *next;
        bundle->assigned = UNASSIGNED;
        if (bundle->hints && !bundle->avoids_vcc)
            assign(s, bundle, regalloc_hinted_physical(&s->table, bundle));
    }
    if (s->bank != BANK_SGPR)
        return;
    for (Bundle **next = s->queue; next < end; next++) {
        Bundle *bundle = *next;
        if (bundle->is_lane_mask && !bundle->avoids_vcc && bundle->assigned == UNASSIGNED)
            assign(s, bundle, regalloc_hinted_vcc(&s->table, bundle));
    }
}

static void move_to_front(Bundle **queue, uint32_t index)
{
    Bundle *bundle = queue[index];
    memmove(queue + 1, queue, index * sizeof *queue);
    queue[0] = bundle;
}

/* Returns whether every bundle found room. Those that did not are at the front of the queue afterwards. */
static bool attempt(Assigner *s)
{
    assign_fixed_wishes(s);
    unsigned misses = 0;
    for (uint32_t i = 0; i < s->queue_length && misses < MOST_MISSES; i++) {
        Bundle *bundle = s->queue[i];
        if (bundle->assigned != UNASSIGNED)
            continue;
        assign(s, bundle, choose_register(s, bundle));
        if (bundle->assigned == UNASSIGNED) {
            move_to_front(s->queue, i);
            misses++;
        }
    }
    return misses == 0;
}

/* ---- The queue and the goal ---- */

/* Puts the widest first. It is a counting sort, so bundles of one width stay in the order of the code. */
static void fill_queue(Assigner *s)
{
    const Allocator *a = s->a;
    uint32_t counts[MAX_TUPLE_WIDTH + 1] = {0};
    ARRAY_EACH (i, a->leaders) {
        const Bundle *bundle = &a->bundles[a->leaders.items[i]];
        if (bundle->bank == s->bank)
            counts[bundle->width]++;
    }
    uint32_t next_place[MAX_TUPLE_WIDTH + 1];
    uint32_t length = 0;
    for (unsigned width = MAX_TUPLE_WIDTH; width > 0; width--) {
        next_place[width] = length;
        length += counts[width];
    }
    s->queue = ARENA_UNCLEARED(a->arena, Bundle *, length);
    s->queue_length = length;
    ARRAY_EACH (i, a->leaders) {
        Bundle *bundle = &a->bundles[a->leaders.items[i]];
        if (bundle->bank == s->bank)
            s->queue[next_place[bundle->width]++] = bundle;
    }
}

/* Sets the goal at the first step of occupancy with room for `needed` registers. SGPRs have no steps. */
static void set_goal(Assigner *s, unsigned needed)
{
    const Allocator *a = s->a;
    Register goal = regalloc_end_register(a, s->bank);
    if (s->bank == BANK_VGPR) {
        unsigned waves = target_occupancy(a->target, needed + a->lane_vgprs.count);
        goal = (Register)MIN(goal, REG_VGPR0 + target_vgprs_for_occupancy(a->target, waves));
    }
    interference_set_goal(&s->table, goal);
}

static bool try_goal(Assigner *s)
{
    fill_queue(s);
    for (unsigned i = 0; i < ATTEMPTS_AT_A_GOAL; i++) {
        s->minds_dual_issue = i == 0;
        if (attempt(s))
            return true;
    }
    return false;
}

/* Starts at the step that the pressure allows, and goes up until no registers are left. */
static bool try_each_goal(Assigner *s)
{
    const Pressure *pressure = regalloc_pressure(s->a, s->bank);
    if (!pressure->fits)
        return false;
    set_goal(s, pressure->peak);
    while (!try_goal(s)) {
        if (s->table.goal == regalloc_end_register(s->a, s->bank))
            return false;
        unsigned too_few = s->table.goal - regalloc_first_register(s->bank);
        set_goal(s, too_few + 1);
    }
    return true;
}

bool regalloc_assign(Allocator *a, Bank bank)
{
    Assigner s = {
        .a = a, .bank = bank, .is_callable = mir_is_callable(a->function), .minds_dual_issue = true};
    fill_queue(&s);
    if (!s.queue_length)
        return true;
    s.table = interference_new(a, bank);

    /* Most functions reach the best occupancy at the first attempt, and their pressure is never measured. */
    set_goal(&s, 0);
    bool is_crowded = regalloc_plainly_needs_more(a, bank, s.table.register_count);
    if (is_crowded && !regalloc_pressure(a, bank)->fits)
        return false;
    if (bank == BANK_VGPR)
        regalloc_find_bank_conflicts(a);
    if (!is_crowded && attempt(&s))
        return true;
    return try_each_goal(&s);
}
