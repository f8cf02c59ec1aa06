/* Uniformity and lane routing. A sweep in layout order settles all that flows forward; what flows along back
 * edges takes another sweep. It needs the shape that ir_lay_out leaves. */
#include "ir/uniformity.h"

#include "support/heap.h"

/* Past this, everything that could be divergent is taken to be, which keeps the time linear. */
enum { PATIENT_SWEEPS = 24 };

typedef struct {
    const Context *c;
    const IrFunction *function;
    const IrLayout *layout;
    Arena *arena;
    IrUniformity result;
    bool *loop_diverges;
    uint32_t *waited_from; /* by block: the first header whose `exits` list it */
    IndexArray *exits;     /* by header: the blocks that lanes may wait for all through its loop */
    Heap waiting;          /* the blocks that lanes may be waiting for now */
    bool changed, pessimistic;
} Analysis;

/* ---- Routing ---- */

/* Lanes that leave a loop wait for their target while the others take more trips. */
static void wait_for(Analysis *a, uint32_t from, uint32_t target)
{
    uint32_t start = from;
    bool leaves_loop = false;
    for (const IrLoop *loop = a->layout->loop[from]; loop && !ir_loop_holds(loop, target);
         loop = loop->parent) {
        a->changed |= !a->loop_diverges[loop->index];
        a->loop_diverges[loop->index] = leaves_loop = true;
        start = loop->header;
    }
    if (leaves_loop && start < a->waited_from[target]) {
        a->changed = true;
        a->waited_from[target] = start;
        ARRAY_PUSH(a->arena, a->exits[start], target);
    }
    a->result.routes[target].waited_for = true;
    heap_push(a->arena, &a->waiting, 0, target);
}

static void route_branch(Analysis *a, const IrBlock *block)
{
    ARRAY_EACH (i, a->exits[block->id])
        heap_push(a->arena, &a->waiting, 0, a->exits[block->id].items[i]);
    while (a->waiting.count && heap_least_item(&a->waiting) <= block->id)
        heap_pop(&a->waiting);
    uint32_t next = a->waiting.count ? heap_least_item(&a->waiting) : IR_NO_BLOCK;
    a->result.routes[block->id].next_waited = next;

    const IrValue *branch = block->last;
    uint32_t count = ir_successor_count(block);
    bool splits = count == 2 && ir_is_divergent_in(&a->result, branch->operands[0], block);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t target = branch->blocks[i]->id;
        if (target > next || (splits && target > branch->blocks[1 - i]->id))
            wait_for(a, block->id, target);
    }
}

/* A block reconverges if nothing in the layout between its parent and itself branches beyond it. */
static void find_regions(Analysis *a)
{
    const IrLayout *layout = a->layout;
    uint32_t count = a->function->blocks.count;
    uint32_t *own = ARENA_ARRAY(a->arena, uint32_t, count);     /* the furthest target of a block */
    uint32_t *subtree = ARENA_ARRAY(a->arena, uint32_t, count); /* and of any block under it */
    for (uint32_t id = count; id--;) {
        const IrBlock *block = a->function->blocks.items[id];
        for (uint32_t i = 0; i < ir_successor_count(block); i++)
            own[id] = MAX(own[id], block->last->blocks[i]->id);
        subtree[id] = MAX(subtree[id], own[id]);
        subtree[layout->parent[id]] = MAX(subtree[layout->parent[id]], subtree[id]);
    }
    for (uint32_t id = 1; id < count; id++) {
        uint32_t parent = layout->parent[id];
        bool after_loop = layout->loop[parent] && !ir_loop_holds(layout->loop[parent], id);
        a->result.routes[id].region_start = after_loop ? parent - 1 : parent;
        a->result.routes[id].reconverges = own[parent] <= id;
        own[parent] = MAX(own[parent], subtree[id]);
    }
}

/* ---- Values ---- */

static bool is_divergent(const Analysis *a, const IrValue *value)
{
    switch (value->op) {
    case IR_PHI:
        if ((a->result.routes[value->block->id].waited_for && !planted(a->c, PLANT_UNIFORM_PHI)) ||
            a->pessimistic)
            return true;
        break;
    case IR_CALL:
    case IR_ATOMICRMW:
    case IR_CMPXCHG: return true;
    case IR_LOAD: /* one private address is another place in each lane, and a flat address may be private */
        if (value->operands[0]->type->space == SPACE_PRIVATE || value->operands[0]->type->space == SPACE_FLAT)
            return true;
        break;
    case IR_INTRINSIC: {
        unsigned properties = ir_intrinsic_properties(value->intrinsic);
        if (properties & (IR_INTRINSIC_DIVERGENT | IR_INTRINSIC_UNIFORM))
            return properties & IR_INTRINSIC_DIVERGENT;
        break;
    }
    default: break;
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (ir_is_divergent_in(&a->result, value->operands[i], value->block))
            return true;
    return false;
}

static bool mark_if_divergent(Analysis *a, const IrValue *value)
{
    bool *divergent = &a->result.divergent[value->id];
    return !*divergent && (*divergent = is_divergent(a, value));
}

static void sweep(Analysis *a)
{
    a->waiting.count = 0;
    ARRAY_EACH (id, a->function->blocks) {
        const IrBlock *block = a->function->blocks.items[id];
        const IrLoop *loop = a->layout->loop[id];
        if (loop && (a->loop_diverges[loop->index] |= a->pessimistic))
            a->result.divergent_loop[id] = loop;
        else if (loop) /* its preheader is in the loop around it */
            a->result.divergent_loop[id] = a->result.divergent_loop[loop->header - 1];
        IR_EACH_VALUE (value, block)
            mark_if_divergent(a, value);
        route_branch(a, block);
        if (loop && loop->latch == id)
            for (const IrValue *phi = a->function->blocks.items[loop->header]->first; phi->op == IR_PHI;
                 phi = phi->next)
                a->changed |= mark_if_divergent(a, phi);
    }
}

IrUniformity ir_analyze_uniformity(const Context *c, const IrFunction *function, const IrLayout *layout)
{
    Arena *arena = function->arena;
    uint32_t count = function->blocks.count;
    Analysis a = {.c = c, .function = function, .layout = layout, .arena = arena, .changed = true};
    a.result.routes = ARENA_ARRAY(arena, IrRoute, count);
    a.result.divergent = ARENA_ARRAY(arena, bool, function->value_count);
    a.result.divergent_loop = ARENA_ARRAY(arena, const IrLoop *, count);
    a.loop_diverges = ARENA_ARRAY(arena, bool, layout->loop_count);
    a.waited_from = memset(ARENA_UNCLEARED(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
    a.exits = ARENA_ARRAY(arena, IndexArray, count);
    ARRAY_EACH (i, function->parameters)
        a.result.divergent[i] = function->convention != CONVENTION_KERNEL &&
                                !(function->parameters.items[i].attributes & IR_INREG);
    for (unsigned sweeps = 0; a.changed; sweeps++) {
        a.changed = false;
        a.pessimistic = sweeps >= PATIENT_SWEEPS;
        sweep(&a);
    }
    find_regions(&a);
    return a.result;
}
