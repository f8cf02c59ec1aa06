/* Uniformity analysis, also called divergence analysis. uniformity.h defines the terms.
 * Needs:  the shape that ir_lay_out leaves.
 * Leaves: the function as it was.
 *
 * Divergence starts at a few sources, such as the lane's own id, and spreads in three ways:
 *
 *     entry:  %id = workitem.id.x          a source
 *             %c = icmp ult %id, 4         1. By data: it has a divergent operand.
 *             br %c, then, join            Lanes disagree, so some wait for `join`.
 *     then:   br join
 *     join:   %x = phi 1, 2                2. By control: lanes come here by different ways.
 *     loop:   %i = phi 0, %next            This is uniform,
 *             %next = add %i, 1
 *             %done = icmp eq %next, %x
 *             br %done, after, loop        but lanes leave on different trips,
 *     after:  store %i                     3. By time: so here each has its own last %i.
 *
 * Where lanes wait depends on which values are divergent, and the reverse, so both are found together. It is
 * a forward dataflow analysis that starts with everything uniform. One sweep in layout order settles all that
 * flows forward. What flows back round a loop takes another, until nothing changes. */
#include "ir/uniformity.h"

#include "ir/assembly.h"
#include "support/heap.h"

/* After this many sweeps, all that could be divergent is taken to be, which keeps the time linear. */
enum { MOST_EXACT_SWEEPS = 24 };

typedef struct {
    const Context *context;
    const IrFunction *function;
    const IrLayout *layout;
    Arena *arena;
    IrUniformity result;
    bool *loop_diverges;   /* by loop: whether lanes may leave it on different trips */
    IndexArray *exits;     /* by header: the blocks that lanes may wait for all through its loop */
    uint32_t *waited_from; /* by block: the earliest header whose `exits` list it, or IR_NO_BLOCK */
    Heap waited;           /* the blocks that lanes may be waiting for, where the sweep has got to */
    bool needs_sweep;      /* something has changed that an earlier block depends on */
    bool assumes_worst;
} Analysis;

/* ---- Values ---- */

/* A kernel's arguments are the same for all of its lanes, and `inreg` asks for an SGPR. */
static bool is_divergent_parameter(const IrFunction *function, const IrParameter *parameter)
{
    return function->convention != CONVENTION_KERNEL && !(parameter->attributes & IR_INREG);
}

static bool has_divergent_operand(const Analysis *a, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (ir_is_divergent_in(&a->result, value->operands[i], value->block))
            return true;
    return false;
}

/* Whether lanes that are active together in the block may have come to it by different edges.
 * Here and in other files, planted() is false unless --plant has asked for a bug on purpose, to see whether
 * the checker finds it. A first reader can skip what it guards. */
static bool gathers_lanes(const Analysis *a, const IrBlock *block)
{
    if (a->assumes_worst)
        return true;
    return a->result.routes[block->id].waited_for && !planted(a->context, PLANT_UNIFORM_PHI);
}

/* One private address is another place in each lane, and a flat address may be a private one. */
static bool may_be_private(const IrValue *address)
{
    return address->type->space == SPACE_PRIVATE || address->type->space == SPACE_FLAT;
}

static bool is_divergent(const Analysis *a, const IrValue *value)
{
    switch (value->op) {
    case IR_CALL:      /* nothing is known of the callee */
    case IR_ATOMICRMW: /* lanes take turns, and each sees what the last has left */
    case IR_CMPXCHG: return true;
    case IR_PHI:
        if (gathers_lanes(a, value->block))
            return true;
        break;
    case IR_LOAD:
        if (may_be_private(value->operands[0]))
            return true;
        break;
    case IR_INTRINSIC: {
        if (ir_is_assembly(value))
            return ir_assembly_diverges(value->assembly);
        unsigned properties = ir_intrinsic_properties(value->intrinsic);
        if (properties & IR_INTRINSIC_DIVERGENT)
            return true;
        if (properties & IR_INTRINSIC_UNIFORM)
            return false;
        break;
    }
    default: break;
    }
    return has_divergent_operand(a, value);
}

/* Returns whether the value has just turned out to be divergent. It never turns back. */
static bool update_value(Analysis *a, const IrValue *value)
{
    if (a->result.divergent[value->id] || !is_divergent(a, value))
        return false;
    a->result.divergent[value->id] = true;
    return true;
}

/* ---- Where lanes wait ---- */

static void add_waited(Analysis *a, uint32_t block)
{
    heap_push(a->arena, &a->waited, block, block);
}

/* The earliest block after this one that lanes may be waiting for when the wave is in it, or IR_NO_BLOCK. */
static uint32_t find_next_waited(Analysis *a, uint32_t block)
{
    ARRAY_EACH (i, a->exits[block])
        add_waited(a, a->exits[block].items[i]);
    while (a->waited.count && heap_least_item(&a->waited) <= block)
        heap_pop(&a->waited);
    return a->waited.count ? heap_least_item(&a->waited) : IR_NO_BLOCK;
}

/* Lanes that wait outside a loop do so while the others take more trips. So the loop is divergent, and the
 * wait concerns its earlier blocks too, which the next sweep will tell. */
static void note_loop_exit(Analysis *a, uint32_t from, uint32_t target)
{
    const IrLoop *outermost_left = NULL;
    const IrLoop *loop = a->layout->loop[from];
    while (loop && !ir_loop_holds(loop, target)) {
        if (!a->loop_diverges[loop->index])
            a->needs_sweep = true;
        a->loop_diverges[loop->index] = true;
        outermost_left = loop;
        loop = loop->parent;
    }
    if (outermost_left && outermost_left->header < a->waited_from[target]) {
        a->waited_from[target] = outermost_left->header;
        ARRAY_PUSH(a->arena, a->exits[outermost_left->header], target);
        a->needs_sweep = true;
    }
}

static void wait_for(Analysis *a, uint32_t from, uint32_t target)
{
    a->result.routes[target].waited_for = true;
    add_waited(a, target);
    note_loop_exit(a, from, target);
}

/* Lanes wait for a target if others go to an earlier one, or if others are waiting for an earlier block. */
static void route_branch(Analysis *a, const IrBlock *block)
{
    uint32_t next_waited = find_next_waited(a, block->id);
    a->result.routes[block->id].next_waited = next_waited;

    const IrValue *branch = block->last;
    uint32_t count = ir_successor_count(block);
    uint32_t farthest_jump = next_waited;
    if (count == 2 && ir_is_divergent_in(&a->result, branch->operands[0], block)) {
        uint32_t earlier_target = MIN(branch->blocks[0]->id, branch->blocks[1]->id);
        farthest_jump = MIN(farthest_jump, earlier_target);
    }
    for (uint32_t i = 0; i < count; i++)
        if (branch->blocks[i]->id > farthest_jump)
            wait_for(a, block->id, branch->blocks[i]->id);
}

/* ---- Sweeps ---- */

static void update_divergent_loop(Analysis *a, uint32_t block, const IrLoop *loop)
{
    if (a->assumes_worst)
        a->loop_diverges[loop->index] = true;
    uint32_t preheader = loop->header - 1; /* which is in the loop around this one */
    if (a->loop_diverges[loop->index])
        a->result.divergent_loop[block] = loop;
    else
        a->result.divergent_loop[block] = a->result.divergent_loop[preheader];
}

/* At the latch, all that a header's phis get from the back edge is known. */
static void revisit_phis(Analysis *a, const IrLoop *loop)
{
    const IrBlock *header = a->function->blocks.items[loop->header];
    for (const IrValue *phi = header->first; phi->op == IR_PHI; phi = phi->next)
        if (update_value(a, phi))
            a->needs_sweep = true;
}

static void sweep(Analysis *a)
{
    a->needs_sweep = false;
    a->waited.count = 0;
    ARRAY_EACH (id, a->function->blocks) {
        const IrBlock *block = a->function->blocks.items[id];
        const IrLoop *loop = a->layout->loop[id];
        if (loop)
            update_divergent_loop(a, id, loop);
        IR_EACH_VALUE (value, block)
            update_value(a, value);
        route_branch(a, block);
        if (loop && loop->latch == id)
            revisit_phis(a, loop);
    }
}

/* ---- Where lanes meet again ---- */

static uint32_t farthest_target(const IrBlock *block)
{
    uint32_t farthest = 0;
    for (uint32_t i = 0; i < ir_successor_count(block); i++)
        farthest = MAX(farthest, block->last->blocks[i]->id);
    return farthest;
}

/* A block's *region* is all that lies between its parent in the layout tree and itself: the parent, and the
 * subtrees of its earlier siblings. Only from there can a lane come to it. It reconverges if no branch in its
 * region goes beyond it. */
static void find_regions(Analysis *a)
{
    const IrLayout *layout = a->layout;
    uint32_t count = a->function->blocks.count;
    /* By block: the farthest target of its whole subtree; and that of itself and the children seen so far. */
    uint32_t *subtree_reach = ARENA_ARRAY(a->arena, uint32_t, count);
    uint32_t *reach_so_far = ARENA_ARRAY(a->arena, uint32_t, count);
    for (uint32_t id = count; id--;) {
        uint32_t parent = layout->parent[id];
        reach_so_far[id] = farthest_target(a->function->blocks.items[id]);
        subtree_reach[id] = MAX(subtree_reach[id], reach_so_far[id]);
        subtree_reach[parent] = MAX(subtree_reach[parent], subtree_reach[id]);
    }
    for (uint32_t id = 1; id < count; id++) {
        IrRoute *route = &a->result.routes[id];
        uint32_t parent = layout->parent[id];
        /* A header runs on every trip, so the region of a block after its loop starts at the preheader. */
        bool follows_loop = layout->loop[parent] && !ir_loop_holds(layout->loop[parent], id);
        route->region_start = follows_loop ? parent - 1 : parent;
        route->reconverges = reach_so_far[parent] <= id;
        reach_so_far[parent] = MAX(reach_so_far[parent], subtree_reach[id]);
    }
}

IrUniformity ir_analyze_uniformity(const Context *c, const IrFunction *function, const IrLayout *layout)
{
    Arena *arena = function->arena;
    uint32_t count = function->blocks.count;
    Analysis a = {.context = c, .function = function, .layout = layout, .arena = arena, .needs_sweep = true};
    a.result.routes = ARENA_ARRAY(arena, IrRoute, count);
    a.result.divergent = ARENA_ARRAY(arena, bool, function->value_count);
    a.result.divergent_loop = ARENA_ARRAY(arena, const IrLoop *, count);
    a.loop_diverges = ARENA_ARRAY(arena, bool, layout->loop_count);
    a.exits = ARENA_ARRAY(arena, IndexArray, count);
    a.waited_from = ARENA_UNCLEARED(arena, uint32_t, count);
    for (uint32_t id = 0; id < count; id++)
        a.waited_from[id] = IR_NO_BLOCK;
    ARRAY_EACH (i, function->parameters) /* a parameter's id is its number */
        a.result.divergent[i] = is_divergent_parameter(function, &function->parameters.items[i]);

    for (unsigned sweeps = 0; a.needs_sweep; sweeps++) {
        a.assumes_worst = sweeps >= MOST_EXACT_SWEEPS;
        sweep(&a);
    }
    find_regions(&a);
    return a.result;
}
