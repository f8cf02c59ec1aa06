/* Scheduling: reorders each block to hide latency, within the registers that keep the best occupancy.
 * Needs:  FORM_SSA.
 * Leaves: FORM_SSA, with every dependence of schedule_graph.c kept.
 *
 * Blocks are filled from the bottom up. A node is held back until enough cycles lie between it and its first
 * user, which carries loads towards the top. Going this way, placing a load ends its result's life, so when
 * registers run short there is always a cure: to follow the old order again. */
#include "optimize/schedule.h"

#include "optimize/passes.h"
#include "support/heap.h"

/* Of a value, when ordering for registers. */
typedef struct {
    uint32_t watchers; /* a list of the candidates that would cost less if more of it were live */
    uint32_t told;     /* the parts that were live when they last heard */
} Watch;

typedef struct {
    Arena *arena;
    Graph graph;
    Pressure budget; /* what ordering for latency aims at */
    /* The block being ordered. Nodes before `floor` lie above a fixed one, and are not yet candidates. */
    const BlockOrder *block;
    Node **old, **placed; /* the two orders; the new one is filled from its end */
    uint32_t floor, clock, unplaced;
    Pressure live, peak;
    Heap held, due;
    Watch *watches;
    ARRAY(Link) watchers;
} Scheduler;

/* ---- Pressure ---- */

static void start_block(Scheduler *s, uint32_t block)
{
    s->block = &s->graph.blocks[block];
    s->peak = s->live = s->block->live_out;
    for (const Access *access = s->block->first_access; access < s->block->end_access; access++) {
        Value *value = &s->graph.values[access->value];
        value->live = block < value->end_block ? value->exported : 0;
    }
}

/* Going up past the access: the parts that die at a write, or come to life at a read. */
static inline uint32_t changed_parts(const Access *access, const Value *value)
{
    return access->parts & (access->writes ? value->live : ~value->live);
}

static inline int32_t pressure_change(const Access *access, uint32_t changed)
{
    int32_t count = (int32_t)(changed <= 3 ? changed - changed / 2 : bits_count(changed));
    return access->writes ? -count : count;
}

static inline int32_t overlap_of(const Scheduler *s, const Node *node)
{
    return node->accumulates && !s->graph.values[node->first_access->value].live ? 0 : node->overlap;
}

/* What would be live above the node. */
static inline Pressure pressure_above(const Scheduler *s, const Node *node)
{
    Pressure live = s->live;
    live.registers[BANK_VGPR] += overlap_of(s, node);
    for (const Access *access = node->first_access; access < node->end_access; access++) {
        const Value *value = &s->graph.values[access->value];
        live.registers[value->bank] += pressure_change(access, changed_parts(access, value));
    }
    return live;
}

static inline void pass_over(Scheduler *s, const Node *node)
{
    int32_t overlap = overlap_of(s, node);
    for (const Access *access = node->end_access; access != node->first_access;) {
        Value *value = &s->graph.values[(--access)->value];
        uint32_t changed = changed_parts(access, value);
        value->live ^= changed;
        s->live.registers[value->bank] += pressure_change(access, changed);
    }
    s->peak.registers[BANK_SGPR] = MAX(s->peak.registers[BANK_SGPR], s->live.registers[BANK_SGPR]);
    s->peak.registers[BANK_VGPR] = MAX(s->peak.registers[BANK_VGPR], s->live.registers[BANK_VGPR] + overlap);
}

static Pressure measure(Scheduler *s, uint32_t block)
{
    start_block(s, block);
    for (uint32_t i = s->block->count; i--;)
        pass_over(s, s->block->nodes[i]);
    return s->peak;
}

static bool exceeds(Pressure pressure, Pressure limit)
{
    return pressure.registers[BANK_VGPR] > limit.registers[BANK_VGPR] ||
           pressure.registers[BANK_SGPR] > limit.registers[BANK_SGPR];
}

static Pressure higher_of(Pressure x, Pressure y)
{
    return (Pressure){{MAX(x.registers[0], y.registers[0]), MAX(x.registers[1], y.registers[1])}};
}

/* An SGPR too many costs less than a VGPR. */
static int32_t weigh(Pressure pressure)
{
    return 2 * pressure.registers[BANK_VGPR] + pressure.registers[BANK_SGPR];
}

/* ---- One block ---- */

static void start_order(Scheduler *s, uint32_t block)
{
    start_block(s, block);
    s->old = s->block->nodes;
    s->floor = s->unplaced = s->block->count;
    s->clock = 0;
    for (uint32_t i = 0, count = s->unplaced; i < count; i++) {
        Node *node = s->old[i];
        node->rank = i;
        node->is_placed = false;
        node->waiting = node->user_count;
        node->due = node->is_load ? node->latency : 0; /* in case the next block wants it at once */
    }
}

/* Heaps give the least first and the latest node is wanted, so an item is the complement of a rank. */
static inline void push(Scheduler *s, Heap *heap, uint32_t key, const Node *node)
{
    heap_push(s->arena, heap, key, ~node->rank);
}

/* What is done with a node whose users have all been placed. */
typedef void Offer(Scheduler *s, const Node *node);

/* A region is a fixed node, or all that lie between two. */
static inline void start_region(Scheduler *s, Offer *offer)
{
    s->held.count = s->due.count = 0;
    do {
        if (!s->old[--s->floor]->waiting)
            offer(s, s->old[s->floor]);
    } while (s->floor && !s->old[s->floor]->is_fixed && !s->old[s->floor - 1]->is_fixed);
}

static inline void place(Scheduler *s, Node *node)
{
    node->is_placed = true;
    s->placed[--s->unplaced] = node;
    s->clock += node->cycles;
    pass_over(s, node);
}

static inline void release(Scheduler *s, Node *node, uint32_t due, Offer *offer)
{
    node->due = MAX(node->due, due);
    if (--node->waiting == 0 && node->rank >= s->floor)
        offer(s, node);
}

static inline void release_sources(Scheduler *s, const Node *node, Offer *offer)
{
    for (const Access *access = node->first_access; access < node->end_access; access++)
        if (access->producer)
            release(s, &s->graph.nodes[access->producer], s->clock + access->latency - (access->latency > 0),
                    offer);
    for (uint32_t link = node->earlier; link; link = s->graph.links[link].next)
        release(s, &s->graph.nodes[s->graph.links[link].node], 0, offer);
}

static void adopt_order(const Scheduler *s)
{
    memcpy(s->block->nodes, s->placed, s->block->count * sizeof *s->placed);
}

/* ---- For registers: the node that adds the least to the pressure goes next ---- */

static void rank_by_pressure(Scheduler *s, const Node *node)
{
    push(s, &s->due, (uint32_t)(INT16_MAX + weigh(pressure_above(s, node)) - weigh(s->live)), node);
}

static void offer_for_registers(Scheduler *s, const Node *node)
{
    for (const Access *access = node->first_access; access < node->end_access; access++) {
        if (!access->writes && access->parts & ~s->graph.values[access->value].live) {
            ARRAY_PUSH(s->arena, s->watchers, (Link){node->rank, s->watches[access->value].watchers});
            s->watches[access->value].watchers = s->watchers.count;
        }
    }
    rank_by_pressure(s, node);
}

/* Ranks anew the candidates that read what the node has just brought to life. */
static void tell_watchers(Scheduler *s, const Node *node)
{
    for (const Access *access = node->first_access; access < node->end_access; access++) {
        Watch *watch = &s->watches[access->value];
        if (watch->told == s->graph.values[access->value].live)
            continue;
        watch->told = s->graph.values[access->value].live;
        for (uint32_t link = watch->watchers; link; link = s->watchers.items[link - 1].next)
            if (!s->old[s->watchers.items[link - 1].node]->is_placed)
                rank_by_pressure(s, s->old[s->watchers.items[link - 1].node]);
    }
}

/* Leaves the new order in `placed`, and returns its peak. */
static Pressure order_for_registers(Scheduler *s, uint32_t block)
{
    start_order(s, block);
    for (const Access *access = s->block->first_access; access < s->block->end_access; access++)
        s->watches[access->value] = (Watch){0, s->graph.values[access->value].live};
    while (s->unplaced) {
        if (s->unplaced == s->floor)
            start_region(s, offer_for_registers);
        Node *next = s->old[~heap_pop(&s->due)];
        if (!next->is_placed) {
            place(s, next);
            tell_watchers(s, next);
            release_sources(s, next, offer_for_registers);
        }
    }
    return s->peak;
}

/* ---- For latency: the deepest node whose result is due goes next ---- */

static inline void offer_for_latency(Scheduler *s, const Node *node)
{
    if (node->due > s->clock)
        push(s, &s->held, node->due, node);
    else
        push(s, &s->due, node->cycles && !node->is_load ? ~(node->depth + node->rank / 2) : 0, node);
}

/* The best node that is due, after waiting for one if need be. It stays on its heap. */
static Node *best_due(Scheduler *s)
{
    for (;;) {
        while (s->held.count && heap_least_key(&s->held) <= s->clock) {
            const Node *node = s->old[~heap_pop(&s->held)];
            if (!node->is_placed)
                offer_for_latency(s, node);
        }
        for (; s->due.count; heap_pop(&s->due))
            if (!s->old[~heap_least_item(&s->due)]->is_placed)
                return s->old[~heap_least_item(&s->due)];
        s->clock = heap_least_key(&s->held);
    }
}

static bool breaks_budget(const Scheduler *s, const Node *node)
{
    enum { FAR = 12 }; /* more than nearly any instruction adds */
    Pressure near = {{s->live.registers[0] + FAR, s->live.registers[1] + FAR}};
    return exceeds(near, s->budget) && exceeds(pressure_above(s, node), higher_of(s->budget, s->live));
}

/* Adopts the new order, unless it goes past the limit. */
static bool order_for_latency(Scheduler *s, uint32_t block, Pressure limit)
{
    start_order(s, block);
    for (uint32_t end = s->unplaced; s->unplaced && !exceeds(s->peak, limit);) {
        Node *next = s->old[s->unplaced - 1];
        if (s->unplaced == s->floor && next->is_fixed) {
            end = --s->floor;
        } else {
            if (s->unplaced == s->floor)
                start_region(s, offer_for_latency);
            next = best_due(s);
            if (breaks_budget(s, next)) {
                while (s->old[end - 1]->is_placed)
                    end--;
                next = s->old[end - 1];
                s->clock = MAX(s->clock, next->due); /* so a forced load brings others along, in a clause */
            } else {
                heap_pop(&s->due);
            }
        }
        place(s, next);
        release_sources(s, next, offer_for_latency);
    }
    if (exceeds(s->peak, limit))
        return false;
    adopt_order(s);
    return true;
}

/* ---- The function ---- */

/* Tuples leave gaps, so allocation takes a few more registers than are ever live. */
enum { VGPR_MARGIN = 6, SGPR_MARGIN = 16 };

/* The pressure that can be had without losing a wave, or making a callable function save registers. */
static Pressure budget_for(const MirFunction *function, unsigned vgprs_needed)
{
    enum { UNSAVED_SGPRS = 56, UNSAVED_VGPRS = 64, SHARED_SGPRS = 80, CROWDED = 168 };
    /* So few waves cannot hide each other's loads, and one less is a fair price for room to issue them. */
    if (vgprs_needed > CROWDED)
        vgprs_needed += vgprs_needed / 8;
    const Target *target = function->target;
    unsigned vgprs = target_vgprs_for_occupancy(
        target, target_occupancy(target, MIN(vgprs_needed, mir_register_goal(function, BANK_VGPR))));
    unsigned sgprs = target_has(target, FEATURE_SHARED_SGPRS) ? SHARED_SGPRS : REG_VCC_LO;
    if (!convention_is_entry(mir_symbol(function)->convention)) {
        sgprs = UNSAVED_SGPRS;
        vgprs = MIN(vgprs, UNSAVED_VGPRS);
    }
    return (Pressure){
        {[BANK_SGPR] = (int32_t)MIN(sgprs, mir_register_goal(function, BANK_SGPR)) - SGPR_MARGIN,
         [BANK_VGPR] = (int32_t)MIN(vgprs, mir_register_goal(function, BANK_VGPR)) - VGPR_MARGIN}};
}

/* Returns the peak of the better order. */
static Pressure lower_pressure(Scheduler *s, uint32_t block)
{
    Pressure peak = measure(s, block);
    /* What is live at the block's two ends is live in any order. */
    Pressure least = higher_of(s->budget, higher_of(s->live, s->block->live_out));
    if (!exceeds(peak, least))
        return peak;
    Pressure lean = order_for_registers(s, block);
    if (weigh(higher_of(lean, s->budget)) >= weigh(higher_of(peak, s->budget)))
        return peak;
    adopt_order(s);
    return lean;
}

/* Work that has been begun must be finished, so an order can overshoot its budget. */
static Pressure tolerated(Pressure budget)
{
    return (Pressure){{[BANK_SGPR] = budget.registers[BANK_SGPR] + SGPR_MARGIN / 2,
                       [BANK_VGPR] = budget.registers[BANK_VGPR] + VGPR_MARGIN / 2}};
}

static void order_crowded_blocks(Scheduler *s, const MirFunction *function, IndexArray blocks)
{
    enum { ATTEMPTS = 3, CUT = 6 };
    Pressure *peaks = ARENA_UNCLEARED(s->arena, Pressure, blocks.count);
    s->watches = ARENA_UNCLEARED(s->arena, Watch, function->registers.count);
    int32_t needed = 0;
    ARRAY_EACH (b, function->blocks)
        needed = MAX(needed, s->graph.blocks[b].live_out.registers[BANK_VGPR]);
    ARRAY_EACH (i, blocks) {
        peaks[i] = lower_pressure(s, blocks.items[i]);
        needed = MAX(needed, peaks[i].registers[BANK_VGPR]);
    }
    Pressure budget = budget_for(function, (unsigned)needed);
    ARRAY_EACH (i, blocks) {
        Pressure limit = higher_of(peaks[i], tolerated(budget));
        s->budget = budget;
        for (unsigned attempt = 0; attempt < ATTEMPTS && !order_for_latency(s, blocks.items[i], limit);
             attempt++)
            for (unsigned bank = 0; bank < BANK_COUNT; bank++)
                s->budget.registers[bank] -=
                    s->peak.registers[bank] > limit.registers[bank] ? CUT << attempt : 0;
    }
}

/* After allocation, optimize/reorder.c moves instructions a short way, and that is enough for a short block.
 */
static bool is_worth_ordering(const MirBlock *block)
{
    enum { SHORT_WITH_LOADS = 8, SHORT = 32 };
    unsigned count = 0, limit = SHORT;
    for (const MirInstruction *at = block->first; at && count <= limit; at = at->next, count++)
        limit = instruction_has(&at->machine, LOADS) ? SHORT_WITH_LOADS : limit;
    return count > limit && !block->is_routing;
}

static void relink(const BlockOrder *order, MirBlock *block)
{
    MirInstruction *previous = NULL, **next = &block->first;
    for (uint32_t i = 0; i < order->count; i++) {
        const Node *node = order->nodes[i];
        *next = node->first;
        node->first->previous = previous;
        previous = node->last;
        next = &previous->next;
    }
    *next = NULL;
    block->last = previous;
}

void isel_schedule(Context *c, MirFunction *function)
{
    schedule_sink(&c->scratch, function);
    IndexArray chosen = {0};
    ARRAY_EACH (b, function->blocks)
        if (is_worth_ordering(&function->blocks.items[b]))
            ARRAY_PUSH(&c->scratch, chosen, b);
    if (!chosen.count)
        return;
    Scheduler s = {&c->scratch, schedule_build_graph(&c->scratch, function), budget_for(function, 1)};
    s.placed = ARENA_UNCLEARED(s.arena, Node *, s.graph.longest_block);
    /* Most blocks fit the budget of full occupancy at the first try. */
    uint32_t crowded = 0;
    ARRAY_EACH (i, chosen)
        if (exceeds(s.graph.blocks[chosen.items[i]].live_out, tolerated(s.budget)) ||
            !order_for_latency(&s, chosen.items[i], tolerated(s.budget)))
            chosen.items[crowded++] = chosen.items[i];
    chosen.count = crowded;
    if (crowded)
        order_crowded_blocks(&s, function, chosen);
    ARRAY_EACH (b, function->blocks)
        relink(&s.graph.blocks[b], &function->blocks.items[b]);
}
