/* Laying out a function: one return, loops in their plain form, and the order of the blocks. */
#include "ir/layout.h"

#include "ir/edit.h"

/* ---- Returns ---- */

/* Lanes that meet `unreachable` may do anything, so they return too. */
static void unify_returns(Context *c, IrFunction *function)
{
    IrBlockArray exits = {0};
    ARRAY_EACH (i, function->blocks)
        if (function->blocks.items[i]->last->op >= IR_RET)
            ARRAY_PUSH(function->arena, exits, function->blocks.items[i]);
    if (!exits.count || (exits.count == 1 && exits.items[0]->last->op == IR_RET))
        return;
    Location location = ARRAY_LAST(exits)->last->location;
    bool has_result = function->result.type->kind != IR_TYPE_VOID;
    IrBlock *exit = ir_new_block(function, (String){0}, location);
    exit->predecessors = exits;
    IrValue *ret =
        ir_new_instruction(function, IR_RET, function->module->void_type, location, has_result, NULL);
    ir_insert(exit, NULL, ret);
    IrValue *result = ir_gather_returns(function, exit, function->result.type);
    if (result)
        ret->operands[0] = result;
    ir_prune_blocks(c, function);
}

/* ---- Loops ---- */

/* A loop is known by its header. The entry is never one, so 0 stands for no loop. */
typedef struct {
    IrDominators tree;
    uint32_t *innermost; /* by block: the loop that holds it */
    uint32_t *outer;     /* by header: the loop around its own */
} Loops;

/* The header of the largest loop found so far that holds the block, or the block itself. */
static uint32_t find_representative(uint32_t *merged_into, uint32_t id)
{
    while (merged_into[id]) {
        if (merged_into[merged_into[id]])
            merged_into[id] = merged_into[merged_into[id]];
        id = merged_into[id];
    }
    return id;
}

/* Walks back from each header's back edges, inner loops first, and takes a finished loop as one block. */
static void find_loops(Arena *arena, const IrFunction *function, Loops *loops)
{
    const IrDominators *tree = &loops->tree;
    uint32_t *merged_into = ARENA_ARRAY(arena, uint32_t, tree->count);
    loops->innermost = ARENA_ARRAY(arena, uint32_t, tree->count);
    loops->outer = ARENA_ARRAY(arena, uint32_t, tree->count);
    IndexArray pending = {0};
    for (uint32_t i = tree->count; --i;) {
        uint32_t header = tree->order[i];
        ARRAY_PUSH(arena, pending, header);
        while (pending.count) {
            const IrBlock *block = function->blocks.items[ARRAY_POP(pending)];
            ARRAY_EACH (j, block->predecessors) {
                uint32_t id = find_representative(merged_into, block->predecessors.items[j]->id);
                if (!ir_dominates(tree, header, id))
                    continue;
                loops->innermost[header] = header;
                if (id == header)
                    continue;
                *(loops->innermost[id] ? &loops->outer[id] : &loops->innermost[id]) = merged_into[id] =
                    header;
                ARRAY_PUSH(arena, pending, id);
            }
        }
    }
}

/* Gives a loop its preheader and its latch, if it lacks them. */
static void complete_loop(IrFunction *function, const Loops *loops, IrBlock *header)
{
    uint32_t entering = 0, returning = 0;
    bool has_preheader = false, has_latch = false;
    ARRAY_EACH (i, header->predecessors) {
        const IrBlock *from = header->predecessors.items[i];
        if (ir_dominates(&loops->tree, header->id, from->id))
            has_latch = !returning++ && loops->innermost[from->id] == header->id;
        else
            has_preheader = !entering++ && ir_successor_count(from) == 1;
    }
    if (!has_preheader)
        ir_funnel_edges(function, &loops->tree, header, false);
    if (!has_latch)
        ir_funnel_edges(function, &loops->tree, header, true);
}

static Loops shape_loops(Context *c, IrFunction *function)
{
    for (;;) { /* at most three rounds: irreducible, incomplete, done */
        Loops loops = {ir_find_dominators(&c->scratch, function)};
        if (!loops.tree.is_reducible) {
            ir_make_reducible(c, function, &loops.tree);
            continue;
        }
        find_loops(&c->scratch, function, &loops);
        for (uint32_t id = 1; id < loops.tree.count; id++)
            if (loops.innermost[id] == id)
                complete_loop(function, &loops, function->blocks.items[id]);
        if (function->blocks.count == loops.tree.count)
            return loops;
    }
}

/* ---- Order ---- */

typedef struct {
    uint32_t parent;
    bool after_loop;  /* it follows the loop that its parent heads */
    uint32_t size[2]; /* of its subtree: the part up to the end of its loop, and the part after that */
    uint32_t next[2]; /* the place for its next child, in either part */
    uint32_t place;
} Node;

static Node hang_block(const IrBlock *block, const Loops *loops)
{
    if (block->last->op == IR_RET)
        return (Node){.parent = 0, .after_loop = true};
    uint32_t id = block->id, around = loops->innermost[id] == id ? loops->outer[id] : loops->innermost[id];
    Node node = {.parent = loops->tree.parent[id]};
    for (uint32_t left = loops->innermost[node.parent]; left != around; left = loops->outer[left])
        node = (Node){.parent = left, .after_loop = true};
    return node;
}

static Node *place_blocks(Arena *arena, const IrFunction *function, const Loops *loops)
{
    const IrDominators *tree = &loops->tree;
    Node *nodes = ARENA_ARRAY(arena, Node, tree->count);
    for (uint32_t id = 1; id < tree->count; id++)
        nodes[id] = hang_block(function->blocks.items[id], loops);
    for (uint32_t i = tree->count; i--;) {
        Node *node = &nodes[tree->order[i]];
        node->size[0]++;
        if (i)
            nodes[node->parent].size[node->after_loop] += node->size[0] + node->size[1];
    }
    for (uint32_t i = 0; i < tree->count; i++) {
        Node *node = &nodes[tree->order[i]];
        if (i) {
            uint32_t *next = &nodes[node->parent].next[node->after_loop];
            node->place = *next;
            *next += node->size[0] + node->size[1];
        }
        node->next[0] = node->place + 1;
        node->next[1] = node->place + node->size[0];
    }
    return nodes;
}

IrLayout ir_lay_out(Context *c, IrFunction *function)
{
    ir_prune_blocks(c, function);
    ir_lower_switches(c, function);
    unify_returns(c, function);
    Loops loops = shape_loops(c, function);
    const Node *nodes = place_blocks(&c->scratch, function, &loops);

    uint32_t count = function->blocks.count;
    IrLayout layout = {ARENA_ARRAY(function->arena, uint32_t, count),
                       ARENA_ARRAY(function->arena, IrLoop *, count)};
    IrBlock **placed = ARENA_UNCLEARED(&c->scratch, IrBlock *, count);
    for (uint32_t id = 0; id < count; id++)
        placed[nodes[id].place] = function->blocks.items[id];
    for (uint32_t place = 0; place < count; place++) {
        uint32_t id = placed[place]->id, header = loops.innermost[id];
        function->blocks.items[place] = placed[place];
        layout.parent[place] = nodes[nodes[id].parent].place;
        if (id && header == id) {
            layout.loop[place] = ARENA_NEW(function->arena, IrLoop);
            *layout.loop[place] = (IrLoop){place, place + nodes[id].size[0] - 1,
                                           layout.loop[nodes[loops.outer[id]].place], layout.loop_count++};
        }
        layout.loop[place] = layout.loop[nodes[header].place];
    }
    ir_link_blocks(function);
    return layout;
}
