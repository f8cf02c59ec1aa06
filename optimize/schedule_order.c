/* Ordering one block by list scheduling, from the bottom up.
 *
 * A node can be placed once all of its users have been. It then enters the *ready queue*, whose best node
 * goes next. When ordering for latency, it first waits in the *pending queue* until enough cycles lie between
 * it and its first user, which carries loads towards the top.
 *
 * Going this way, placing a load ends its result's life. So when registers run short there is always a
 * remedy: to follow the old order again. */
#include "optimize/schedule_order.h"

/* ---- Pressure ---- */

static void start_block(Scheduler *s, uint32_t block)
{
    s->block = &s->graph.blocks[block];
    s->live = s->block->live_out;
    s->peak = s->live;
    for (const Access *access = s->block->first_access; access < s->block->end_access; access++) {
        Value *value = &s->graph.values[access->value];
        value->live = block < value->end_block ? value->live_out : 0;
    }
}

/* Going up past the access: the subregisters that die at a write, or come to life at a read. */
static inline SubregisterMask changed_subregisters(const Access *access, const Value *value)
{
    SubregisterMask changeable = access->writes ? value->live : ~value->live;
    return access->subregisters & changeable;
}

static inline int32_t pressure_change(const Access *access, SubregisterMask changed)
{
    static const int32_t short_counts[] = {0, 1, 1, 2}; /* nearly all are; counting bits may take a call */
    int32_t count = changed < COUNT_OF(short_counts) ? short_counts[changed] : (int32_t)bits_count(changed);
    return access->writes ? -count : count;
}

/* The VGPRs that the node needs for a result while its sources are still live. */
static inline int32_t early_clobber_of(const Scheduler *s, const Node *node)
{
    bool reuses_accumulator = node->accumulates && !s->graph.values[node->first_access->value].live;
    return reuses_accumulator ? 0 : node->early_clobber;
}

/* What would be live if the node were placed next. */
static inline Pressure pressure_above(const Scheduler *s, const Node *node)
{
    Pressure live = s->live;
    live.registers[BANK_VGPR] += early_clobber_of(s, node);
    for (const Access *access = node->first_access; access < node->end_access; access++) {
        const Value *value = &s->graph.values[access->value];
        live.registers[value->bank] += pressure_change(access, changed_subregisters(access, value));
    }
    return live;
}

static inline void move_above(Scheduler *s, const Node *node)
{
    int32_t early_clobber = early_clobber_of(s, node);
    for (const Access *access = node->end_access; access != node->first_access;) {
        access--;
        Value *value = &s->graph.values[access->value];
        SubregisterMask changed = changed_subregisters(access, value);
        value->live ^= changed;
        s->live.registers[value->bank] += pressure_change(access, changed);
    }
    int32_t *peak = s->peak.registers;
    peak[BANK_SGPR] = MAX(peak[BANK_SGPR], s->live.registers[BANK_SGPR]);
    peak[BANK_VGPR] = MAX(peak[BANK_VGPR], s->live.registers[BANK_VGPR] + early_clobber);
}

Pressure schedule_measure(Scheduler *s, uint32_t block)
{
    start_block(s, block);
    for (uint32_t i = s->block->count; i--;)
        move_above(s, s->block->nodes[i]);
    return s->peak;
}

/* ---- What the two orders share ---- */

Scheduler schedule_start(Arena *arena, const MirFunction *function)
{
    Scheduler s = {.arena = arena, .function = function, .graph = schedule_build_graph(arena, function)};
    s.new_order = ARENA_UNCLEARED(arena, Node *, s.graph.longest_block);
    return s;
}

static void start_order(Scheduler *s, uint32_t block)
{
    start_block(s, block);
    uint32_t count = s->block->count;
    s->old_order = s->block->nodes;
    s->unplaced = count;
    s->region_start = count;
    s->cycle = 0;
    for (uint32_t i = 0; i < count; i++) {
        Node *node = s->old_order[i];
        node->rank = i;
        node->is_placed = false;
        node->users_left = node->user_count;
        node->ready_cycle = node->is_load ? node->latency : 0; /* in case the next block wants it at once */
    }
}

/* The least key comes first, and among equal keys the latest node. So an item is the complement of a rank. */
static inline void enqueue(Scheduler *s, Heap *queue, uint32_t key, const Node *node)
{
    heap_push(s->arena, queue, key, ~node->rank);
}

static inline Node *front_of(const Scheduler *s, const Heap *queue)
{
    return s->old_order[~heap_least_item(queue)];
}

static inline Node *dequeue(const Scheduler *s, Heap *queue)
{
    return s->old_order[~heap_pop(queue)];
}

/* Puts a node whose users have all been placed in the queue that it belongs in. */
typedef void Offer(Scheduler *s, const Node *node);

/* A *region* is a fixed node, or all the nodes between two. Each is finished before the next is started. */
static inline bool region_is_done(const Scheduler *s)
{
    return s->unplaced == s->region_start;
}

static inline void start_region(Scheduler *s, Offer *offer)
{
    s->pending.count = 0;
    s->ready.count = 0;
    for (;;) {
        s->region_start--;
        const Node *node = s->old_order[s->region_start];
        if (!node->users_left)
            offer(s, node);
        if (s->region_start == 0 || node->is_fixed || s->old_order[s->region_start - 1]->is_fixed)
            return;
    }
}

static inline void place(Scheduler *s, Node *node)
{
    node->is_placed = true;
    s->unplaced--;
    s->new_order[s->unplaced] = node;
    s->cycle += node->cycles;
    move_above(s, node);
}

/* One of the node's users has been placed. */
static inline void release(Scheduler *s, Node *node, uint32_t ready_cycle, Offer *offer)
{
    node->ready_cycle = MAX(node->ready_cycle, ready_cycle);
    node->users_left--;
    if (!node->users_left && node->rank >= s->region_start)
        offer(s, node);
}

static inline void release_predecessors(Scheduler *s, const Node *node, Offer *offer)
{
    for (const Access *access = node->first_access; access < node->end_access; access++) {
        if (access->producer == NO_NODE)
            continue;
        uint32_t cycles_between = MAX(access->latency, 1U) - 1; /* the producer's own issue takes one */
        release(s, &s->graph.nodes[access->producer], s->cycle + cycles_between, offer);
    }
    const Link *links = s->graph.links.items;
    for (uint32_t link = node->earlier; link != END_OF_LIST; link = links[link].next)
        release(s, &s->graph.nodes[links[link].node], 0, offer);
}

void schedule_adopt_order(const Scheduler *s)
{
    memcpy(s->block->nodes, s->new_order, s->block->count * sizeof *s->new_order);
}

/* ---- For registers: the node that adds the least to the pressure goes next ---- */

/* A node may be in the queue several times. Those that come out after it has been placed are ignored. */
static void enqueue_by_pressure(Scheduler *s, const Node *node)
{
    enum { BIAS = INT16_MAX }; /* a key cannot be negative */
    int32_t added = pressure_cost(pressure_above(s, node)) - pressure_cost(s->live);
    enqueue(s, &s->ready, (uint32_t)(BIAS + added), node);
}

static void offer_for_registers(Scheduler *s, const Node *node)
{
    for (const Access *access = node->first_access; access < node->end_access; access++) {
        if (!access->writes && access->subregisters & ~s->graph.values[access->value].live) {
            Watch *watch = &s->watches[access->value];
            ARRAY_PUSH(s->arena, s->watchers, (Link){node->rank, watch->watchers});
            watch->watchers = s->watchers.count;
        }
    }
    enqueue_by_pressure(s, node);
}

/* Ranks anew the ready nodes that read what this node has just brought to life. */
static void tell_watchers(Scheduler *s, const Node *node)
{
    for (const Access *access = node->first_access; access < node->end_access; access++) {
        Watch *watch = &s->watches[access->value];
        SubregisterMask live = s->graph.values[access->value].live;
        if (watch->told == live)
            continue;
        watch->told = live;
        for (uint32_t entry = watch->watchers; entry != END_OF_LIST;) {
            Link link = s->watchers.items[entry - 1];
            if (!s->old_order[link.node]->is_placed)
                enqueue_by_pressure(s, s->old_order[link.node]);
            entry = link.next;
        }
    }
}

Pressure schedule_order_for_registers(Scheduler *s, uint32_t block)
{
    start_order(s, block);
    if (!s->watches)
        s->watches = ARENA_UNCLEARED(s->arena, Watch, s->function->registers.count);
    for (const Access *access = s->block->first_access; access < s->block->end_access; access++)
        s->watches[access->value] = (Watch){END_OF_LIST, s->graph.values[access->value].live};
    while (s->unplaced) {
        if (region_is_done(s))
            start_region(s, offer_for_registers);
        Node *next = dequeue(s, &s->ready);
        if (next->is_placed)
            continue;
        place(s, next);
        tell_watchers(s, next);
        release_predecessors(s, next, offer_for_registers);
    }
    return s->peak;
}

/* ---- For latency: the ready node at the end of the longest chain goes next ---- */

/* Copies cost nothing, and a load has already waited as long as it needs, so those go at once. For the others
 * the old order counts a little too, which keeps related work together. */
static inline uint32_t latency_key(const Node *node)
{
    if (!node->cycles || node->is_load)
        return 0;
    uint32_t priority = node->depth + node->rank / 2;
    return UINT32_MAX - priority;
}

static inline void offer_for_latency(Scheduler *s, const Node *node)
{
    if (node->ready_cycle > s->cycle)
        enqueue(s, &s->pending, node->ready_cycle, node);
    else
        enqueue(s, &s->ready, latency_key(node), node);
}

/* The best ready node, after letting cycles pass until there is one. It stays in its queue. Either queue may
 * still hold nodes that the budget has forced out of turn. */
static Node *best_ready_node(Scheduler *s)
{
    for (;;) {
        while (s->pending.count && heap_least_key(&s->pending) <= s->cycle) {
            const Node *node = dequeue(s, &s->pending);
            if (!node->is_placed)
                offer_for_latency(s, node);
        }
        while (s->ready.count) {
            Node *best = front_of(s, &s->ready);
            if (!best->is_placed)
                return best;
            heap_pop(&s->ready);
        }
        s->cycle = heap_least_key(&s->pending);
    }
}

static bool breaks_budget(const Scheduler *s, const Node *node)
{
    enum { SAFE_DISTANCE = 12 }; /* more than nearly any instruction adds */
    if (!pressure_exceeds(pressure_plus(s->live, SAFE_DISTANCE, SAFE_DISTANCE), s->budget))
        return false;
    return pressure_exceeds(pressure_above(s, node), pressure_max(s->budget, s->live));
}

/* All nodes from the rank `*placed_from` on are known to have been placed. */
static inline Node *choose_for_latency(Scheduler *s, uint32_t *placed_from)
{
    if (region_is_done(s)) {
        Node *above = s->old_order[s->unplaced - 1];
        if (above->is_fixed) {
            s->region_start--;
            *placed_from = s->region_start;
            return above;
        }
        start_region(s, offer_for_latency);
    }
    Node *best = best_ready_node(s);
    if (!breaks_budget(s, best)) {
        heap_pop(&s->ready);
        return best;
    }
    /* Follow the old order. Waiting for that node makes a forced load bring others along, in a clause. */
    while (s->old_order[*placed_from - 1]->is_placed)
        *placed_from -= 1;
    Node *forced = s->old_order[*placed_from - 1];
    s->cycle = MAX(s->cycle, forced->ready_cycle);
    return forced;
}

bool schedule_order_for_latency(Scheduler *s, uint32_t block, Pressure limit)
{
    start_order(s, block);
    uint32_t placed_from = s->unplaced;
    while (!pressure_exceeds(s->peak, limit)) {
        if (!s->unplaced)
            return true;
        Node *next = choose_for_latency(s, &placed_from);
        place(s, next);
        release_predecessors(s, next, offer_for_latency);
    }
    return false;
}
