/* Scheduling: reorders each block to hide latency, within the registers that keep the best occupancy.
 * Needs:  FORM_SSA.
 * Leaves: FORM_SSA, with every dependence of schedule_graph.c kept.
 *
 * Blocks are filled from the bottom up. A node is held back until enough cycles lie between it and its first
 * user, which carries loads towards the top. Going this way, placing a load ends its result's life, so when
 * registers run short there is always a cure: to follow the old order again. */
#include "isel/schedule.h"

#include "isel/isel.h"
#include "support/heap.h"

typedef struct {
    int32_t registers[BANK_COUNT];
} Pressure;

typedef enum {
    FOR_REGISTERS, /* the node that adds the least to the pressure goes next */
    FOR_LATENCY,   /* the deepest node whose result is due goes next */
} Aim;

typedef struct {
    Arena *arena;
    Graph graph;
    Pressure budget, limit; /* when ordering for latency: what to aim at, and when to give up */
    /* The block being ordered. Nodes before `floor` lie above a fixed one, and are not yet candidates. */
    const BlockOrder *block;
    Aim aim;
    uint32_t floor, clock;
    uint32_t *placed, unplaced; /* the new order, filled from its end */
    Pressure live, peak;
    Heap held, due;
    ARRAY(Link) watches;
} Scheduler;

/* ---- Pressure ---- */

static void start_block(Scheduler *s, uint32_t block)
{
    s->block = &s->graph.blocks[block];
    memcpy(s->live.registers, s->block->live_out, sizeof s->live.registers);
    s->peak = s->live;
    Value *values = s->graph.values;
    for (const Access *access = &s->graph.accesses[s->block->first_access],
                      *end = &s->graph.accesses[s->block->end_access];
         access < end; access++) {
        if (access->producer)
            continue;
        Value *value = &values[access->value];
        value->live = value->told = block < value->end_block ? value->exported : 0;
        value->watchers = 0;
    }
}

static inline int32_t count_parts(uint32_t parts)
{
    return (int32_t)(parts <= 3 ? parts - parts / 2 : bits_count(parts));
}

static inline int32_t overlap_of(const Scheduler *s, const Node *node)
{
    return node->accumulates && !s->graph.values[s->graph.accesses[node->first_access].value].live
               ? 0
               : node->overlap;
}

/* What would be live above the node. */
static inline Pressure pressure_above(const Scheduler *s, const Node *node)
{
    Pressure live = s->live;
    live.registers[BANK_VGPR] += overlap_of(s, node);
    for (uint32_t a = node->first_access; a < node->end_access; a++) {
        const Access *access = &s->graph.accesses[a];
        const Value *value = &s->graph.values[access->value];
        live.registers[value->bank] +=
            access->writes ? -count_parts(value->live) : count_parts(access->parts & ~value->live);
    }
    return live;
}

static inline void pass_over(Scheduler *s, const Node *node)
{
    int32_t overlap = node->overlap ? overlap_of(s, node) : 0, all = 0, vgprs = 0;
    Value *values = s->graph.values;
    for (const Access *first = &s->graph.accesses[node->first_access],
                      *end = &s->graph.accesses[node->end_access];
         end > first;) {
        const Access *access = --end;
        Value *value = &values[access->value];
        uint32_t live = value->live;
        if (!access->writes && !(access->parts & ~live))
            continue;
        int32_t change = access->writes ? -count_parts(live) : count_parts(access->parts & ~live);
        value->live = access->writes ? 0 : live | access->parts;
        all += change;
        vgprs += value->bank == BANK_VGPR ? change : 0;
    }
    s->live.registers[BANK_SGPR] += all - vgprs;
    s->live.registers[BANK_VGPR] += vgprs;
    s->peak.registers[BANK_SGPR] = MAX(s->peak.registers[BANK_SGPR], s->live.registers[BANK_SGPR]);
    s->peak.registers[BANK_VGPR] = MAX(s->peak.registers[BANK_VGPR], s->live.registers[BANK_VGPR] + overlap);
}

static Pressure measure(Scheduler *s, uint32_t block)
{
    start_block(s, block);
    for (uint32_t i = s->block->count; i--;)
        pass_over(s, &s->graph.nodes[s->block->nodes[i]]);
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

/* Heaps give the least first and the latest node is wanted, so items count from the block's end. */
static uint32_t item_of(const Scheduler *s, const Node *node)
{
    return s->block->count - node->rank;
}

static Node *node_of(const Scheduler *s, uint32_t item)
{
    return &s->graph.nodes[s->block->nodes[s->block->count - item]];
}

static inline void make_due(Scheduler *s, const Node *node)
{
    uint32_t key = 0;
    if (s->aim == FOR_REGISTERS)
        key = (uint32_t)(INT16_MAX + weigh(pressure_above(s, node)) - weigh(s->live));
    else if (s->aim == FOR_LATENCY && node->cycles && !node->is_load)
        key = ~(node->depth + node->rank / 2);
    heap_push(s->arena, &s->due, key, item_of(s, node));
}

static void watch_sources(Scheduler *s, const Node *node)
{
    for (uint32_t a = node->first_access; a < node->end_access; a++) {
        const Access *access = &s->graph.accesses[a];
        Value *value = &s->graph.values[access->value];
        if (!access->writes && access->parts & ~value->live) {
            ARRAY_PUSH(s->arena, s->watches, (Link){node->leader, value->watchers});
            value->watchers = s->watches.count;
        }
    }
}

/* Ranks anew the candidates that read what the node has just brought to life. */
static void tell_watchers(Scheduler *s, const Node *node)
{
    for (uint32_t a = node->first_access; a < node->end_access; a++) {
        Value *value = &s->graph.values[s->graph.accesses[a].value];
        if (value->told == value->live)
            continue;
        value->told = value->live;
        for (uint32_t link = value->watchers; link; link = s->watches.items[link - 1].next) {
            const Node *watcher = &s->graph.nodes[s->watches.items[link - 1].node];
            if (!watcher->is_placed)
                make_due(s, watcher);
        }
    }
}

/* For a node whose users have all been placed. */
static inline void offer(Scheduler *s, const Node *node)
{
    if (s->aim == FOR_REGISTERS)
        watch_sources(s, node);
    if (node->due > s->clock && s->aim == FOR_LATENCY)
        heap_push(s->arena, &s->held, node->due, item_of(s, node));
    else
        make_due(s, node);
}

static inline void release(Scheduler *s, Node *node, uint32_t due)
{
    node->due = MAX(node->due, due);
    if (--node->waiting == 0 && node->rank >= s->floor)
        offer(s, node);
}

static void place(Scheduler *s, Node *node)
{
    Node *nodes = s->graph.nodes;
    node->is_placed = true;
    s->placed[--s->unplaced] = node->leader;
    s->clock += node->cycles;
    pass_over(s, node);
    if (s->aim == FOR_REGISTERS)
        tell_watchers(s, node);
    for (const Access *access = &s->graph.accesses[node->first_access],
                      *end = &s->graph.accesses[node->end_access];
         access < end; access++) {
        if (access->producer)
            release(s, &nodes[access->producer], s->clock + MAX(schedule_latency(nodes, access), 1) - 1);
    }
    for (uint32_t link = node->earlier; link; link = s->graph.links[link].next)
        if (s->graph.links[link].node)
            release(s, &nodes[s->graph.links[link].node], 0);
}

/* The best node that is due, after waiting for one if need be. It stays on its heap. */
static Node *best_due(Scheduler *s)
{
    for (;;) {
        while (s->held.count && heap_least_key(&s->held) <= s->clock) {
            const Node *node = node_of(s, heap_pop(&s->held));
            if (!node->is_placed)
                make_due(s, node);
        }
        for (; s->due.count; heap_pop(&s->due))
            if (!node_of(s, heap_least_item(&s->due))->is_placed)
                return node_of(s, heap_least_item(&s->due));
        while (node_of(s, heap_least_item(&s->held))->is_placed)
            heap_pop(&s->held);
        s->clock = heap_least_key(&s->held);
    }
}

static bool breaks_budget(const Scheduler *s, const Node *node)
{
    enum { FAR = 12 }; /* more than nearly any instruction adds */
    Pressure near = {{s->live.registers[0] + FAR, s->live.registers[1] + FAR}};
    return exceeds(near, s->budget) && exceeds(pressure_above(s, node), higher_of(s->budget, s->live));
}

static bool has_failed(const Scheduler *s)
{
    return s->aim == FOR_LATENCY && exceeds(s->peak, s->limit);
}

/* Orders the nodes from `floor` up to `end`, none of which is fixed. */
static void order_region(Scheduler *s, uint32_t end)
{
    Node *nodes = s->graph.nodes;
    const uint32_t *old = s->block->nodes;
    s->held.count = s->due.count = 0;
    for (uint32_t i = end; i-- > s->floor;)
        if (!nodes[old[i]].waiting)
            offer(s, &nodes[old[i]]);
    while (s->unplaced > s->floor && !has_failed(s)) {
        Node *next = best_due(s);
        if (s->aim == FOR_LATENCY && breaks_budget(s, next)) {
            while (nodes[old[end - 1]].is_placed)
                end--;
            next = &nodes[old[end - 1]];
            s->clock = MAX(s->clock, next->due); /* so a forced load brings others along, in a clause */
        }
        place(s, next);
    }
}

/* Leaves the new order in `placed`, and returns its peak. */
static Pressure order_block(Scheduler *s, uint32_t block, Aim aim)
{
    start_block(s, block);
    Node *nodes = s->graph.nodes;
    const uint32_t *old = s->block->nodes;
    for (uint32_t i = 0; i < s->block->count; i++) {
        Node *node = &nodes[old[i]];
        node->rank = i;
        node->is_placed = false;
        node->waiting = node->user_count;
        node->due = node->is_load ? node->latency : 0; /* in case the next block wants it at once */
    }
    s->aim = aim;
    s->clock = 0;
    for (s->floor = s->unplaced = s->block->count; s->unplaced && !has_failed(s);) {
        if (nodes[old[s->floor - 1]].is_fixed) {
            place(s, &nodes[old[--s->floor]]);
            continue;
        }
        while (s->floor && !nodes[old[s->floor - 1]].is_fixed)
            s->floor--;
        order_region(s, s->unplaced);
    }
    return s->peak;
}

static void adopt_order(const Scheduler *s)
{
    memcpy(s->block->nodes, s->placed, s->block->count * sizeof *s->placed);
}

static void relink(const Scheduler *s, const BlockOrder *order, MirBlock *block)
{
    MirInstruction *previous = NULL, **next = &block->first;
    for (uint32_t i = 0; i < order->count; i++) {
        const Node *node = &s->graph.nodes[order->nodes[i]];
        *next = node->first;
        node->first->previous = previous;
        previous = node->last;
        next = &previous->next;
    }
    *next = NULL;
    block->last = previous;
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
    unsigned vgprs =
        target_vgprs_for_occupancy(target, target_occupancy(target, MIN(vgprs_needed, function->vgpr_limit)));
    unsigned sgprs = target_has(target, FEATURE_SHARED_SGPRS) ? SHARED_SGPRS : REG_VCC_LO;
    if (!convention_is_entry(mir_symbol(function)->convention)) {
        sgprs = UNSAVED_SGPRS;
        vgprs = MIN(vgprs, UNSAVED_VGPRS);
    }
    return (Pressure){{[BANK_SGPR] = (int32_t)MIN(sgprs, function->sgpr_limit) - SGPR_MARGIN,
                       [BANK_VGPR] = (int32_t)MIN(vgprs, function->vgpr_limit) - VGPR_MARGIN}};
}

/* Returns the peak of the better order. */
static Pressure lower_pressure(Scheduler *s, uint32_t block)
{
    Pressure peak = measure(s, block);
    if (!exceeds(peak, s->budget))
        return peak;
    Pressure lean = order_block(s, block, FOR_REGISTERS);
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

/* Orders the block for latency, unless that goes past the limit. */
static bool try_budget(Scheduler *s, uint32_t block, Pressure limit)
{
    s->limit = limit;
    if (exceeds(order_block(s, block, FOR_LATENCY), limit))
        return false;
    adopt_order(s);
    return true;
}

static void order_crowded_blocks(Scheduler *s, const MirFunction *function, IndexArray blocks)
{
    enum { ATTEMPTS = 3, CUT = 6 };
    Pressure *peaks = ARENA_UNCLEARED(s->arena, Pressure, blocks.count);
    int32_t needed = 0;
    ARRAY_EACH (b, function->blocks)
        needed = MAX(needed, s->graph.blocks[b].live_out[BANK_VGPR]);
    ARRAY_EACH (i, blocks) {
        peaks[i] = lower_pressure(s, blocks.items[i]);
        needed = MAX(needed, peaks[i].registers[BANK_VGPR]);
    }
    Pressure budget = budget_for(function, (unsigned)needed);
    ARRAY_EACH (i, blocks) {
        Pressure limit = higher_of(peaks[i], tolerated(budget));
        s->budget = budget;
        for (unsigned attempt = 0; attempt < ATTEMPTS && !try_budget(s, blocks.items[i], limit); attempt++)
            for (unsigned bank = 0; bank < BANK_COUNT; bank++)
                s->budget.registers[bank] -=
                    s->peak.registers[bank] > limit.registers[bank] ? CUT << attempt : 0;
    }
}

/* After allocation, emit/reorder.c moves instructions a short way, and that is enough for a short block. */
static bool is_worth_ordering(const MirBlock *block)
{
    enum { SHORT_WITH_LOADS = 8, SHORT = 32 };
    unsigned count = 0, limit = SHORT;
    for (const MirInstruction *at = block->first; at && count <= limit; at = at->next, count++)
        limit = instruction_has(&at->machine, LOADS) ? SHORT_WITH_LOADS : limit;
    return count > limit && !block->is_routing;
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
    s.placed = ARENA_UNCLEARED(s.arena, uint32_t, s.graph.longest_block);
    /* Most blocks fit the budget of full occupancy at the first try. */
    uint32_t crowded = 0;
    ARRAY_EACH (i, chosen)
        if (!try_budget(&s, chosen.items[i], tolerated(s.budget)))
            chosen.items[crowded++] = chosen.items[i];
    chosen.count = crowded;
    if (crowded)
        order_crowded_blocks(&s, function, chosen);
    ARRAY_EACH (b, function->blocks)
        relink(&s, &s.graph.blocks[b], &function->blocks.items[b]);
}
