/* Finds the natural loops by Tarjan's method, and completes them as LLVM's loop-simplify does.
 *
 * A *back edge* leads to a block that dominates its source. That block is a header, and its loop is all that
 * can reach one of its back edges without passing it. */
#include "ir/loops.h"

#include "ir/edit.h"

typedef struct {
    Arena *arena;
    const IrFunction *function;
    IrLoopForest *loops;
    uint32_t *merged_into; /* by block: a union-find link to the header of a loop around it, or IR_NO_LOOP */
    IndexArray pending;    /* blocks of the current loop whose predecessors are still to be seen */
} Finder;

/* The header of the largest loop found so far that holds the block, or the block itself. */
static uint32_t find_representative(uint32_t *merged_into, uint32_t id)
{
    while (merged_into[id] != IR_NO_LOOP) {
        uint32_t grandparent = merged_into[merged_into[id]];
        if (grandparent != IR_NO_LOOP)
            merged_into[id] = grandparent;
        id = merged_into[id];
    }
    return id;
}

/* Adds a block, or the whole of an inner loop that it heads. */
static void add_to_loop(Finder *f, uint32_t header, uint32_t id)
{
    if (ir_is_header(f->loops, id))
        f->loops->outer[id] = header;
    else
        f->loops->innermost[id] = header;
    f->merged_into[id] = header;
    ARRAY_PUSH(f->arena, f->pending, id);
}

/* Walks back from the block's back edges, if it has any. */
static void find_loop_of(Finder *f, uint32_t header)
{
    ARRAY_PUSH(f->arena, f->pending, header);
    while (f->pending.count) {
        const IrBlock *block = f->function->blocks.items[ARRAY_POP(f->pending)];
        ARRAY_EACH (i, block->predecessors) {
            uint32_t id = find_representative(f->merged_into, block->predecessors.items[i]->id);
            if (!ir_dominates(&f->loops->tree, header, id))
                continue;
            f->loops->innermost[header] = header;
            if (id != header)
                add_to_loop(f, header, id);
        }
    }
}

/* An inner loop's header is later in reverse postorder, so going backwards finds it first. */
static void find_loops(Arena *arena, const IrFunction *function, IrLoopForest *loops)
{
    uint32_t count = loops->tree.count;
    loops->innermost = ARENA_ARRAY(arena, uint32_t, count);
    loops->outer = ARENA_ARRAY(arena, uint32_t, count);
    Finder f = {arena, function, loops, .merged_into = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t i = count - 1; i > 0; i--)
        find_loop_of(&f, loops->tree.order[i]);
}

/* Gives a loop its preheader and its latch, if it lacks them. */
static void complete_loop(IrFunction *function, const IrLoopForest *loops, IrBlock *header)
{
    uint32_t entry_count = 0;
    uint32_t back_edge_count = 0;
    bool has_preheader = false;
    bool has_latch = false;
    ARRAY_EACH (i, header->predecessors) {
        const IrBlock *from = header->predecessors.items[i];
        if (ir_dominates(&loops->tree, header->id, from->id)) {
            back_edge_count++;
            has_latch = back_edge_count == 1 && loops->innermost[from->id] == header->id;
        } else {
            entry_count++;
            has_preheader = entry_count == 1 && ir_successor_count(from) == 1;
        }
    }
    if (!has_preheader)
        ir_funnel_edges(function, &loops->tree, header, false);
    if (!has_latch)
        ir_funnel_edges(function, &loops->tree, header, true);
}

IrLoopForest ir_simplify_loops(Context *c, IrFunction *function)
{
    for (;;) { /* at most three rounds: irreducible, incomplete, done */
        IrLoopForest loops = {.tree = ir_find_dominators(&c->scratch, function)};
        if (!loops.tree.is_reducible) {
            ir_make_reducible(c, function, &loops.tree);
            continue;
        }
        find_loops(&c->scratch, function, &loops);
        for (uint32_t id = 1; id < loops.tree.count; id++)
            if (ir_is_header(&loops, id))
                complete_loop(function, &loops, function->blocks.items[id]);
        bool has_added_blocks = function->blocks.count != loops.tree.count;
        if (!has_added_blocks)
            return loops;
    }
}
