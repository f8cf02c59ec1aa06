/* The order in which a wave's waiting lanes get their turn: topological, with each loop contiguous.
 * The strongly connected components of the graph are sorted; each that is a loop then has the edges to its
 * entries cut, and is sorted in the same way. An irreducible loop simply has several entries. */
#include "runtime/interpreter/machine.h"

#define UNREACHED UINT32_MAX

typedef struct {
    uint32_t first, end;
} Region;

typedef struct {
    uint32_t block, next_successor;
} Visit;

typedef struct {
    const IrFunction *function;
    Arena *arena;
    BlockOrder *order;
    uint32_t *by_rank;
    ARRAY(Region) loops; /* found, but not yet sorted inside */

    /* Tarjan's algorithm. A number of 0 marks a block that is still to be visited. */
    uint32_t *number, *lowest, count;
    IndexArray open;
    ARRAY(Visit) visits;
    uint32_t free_end; /* components come last first, and fill the region from its end */
} Sorter;

static bool is_loop_entry(const Sorter *s, uint32_t block)
{
    return s->order[block].loop_end;
}

static bool follows_itself(const Sorter *s, uint32_t id)
{
    const IrBlock *block = s->function->blocks.items[id];
    for (uint32_t i = 0; i < ir_successor_count(block); i++)
        if (block->last->blocks[i] == block)
            return !is_loop_entry(s, id);
    return false;
}

static void close_component(Sorter *s, uint32_t root)
{
    uint32_t end = s->free_end, block;
    do {
        block = ARRAY_POP(s->open);
        s->number[block] = UNREACHED; /* too high to lower anything */
        s->order[block].rank = --s->free_end;
        s->by_rank[s->free_end] = block;
    } while (block != root);
    if (end - s->free_end > 1 || follows_itself(s, root))
        ARRAY_PUSH(s->arena, s->loops, (Region){s->free_end, end});
}

static void begin_visit(Sorter *s, uint32_t block)
{
    s->number[block] = s->lowest[block] = ++s->count;
    ARRAY_PUSH(s->arena, s->open, block);
    ARRAY_PUSH(s->arena, s->visits, (Visit){block, ir_successor_count(s->function->blocks.items[block])});
}

/* Successors are taken last first, so that the first comes first in the order. */
static void search_from(Sorter *s, uint32_t start)
{
    s->count = 0;
    begin_visit(s, start);
    while (s->visits.count) {
        Visit *visit = &ARRAY_LAST(s->visits);
        uint32_t block = visit->block;
        if (visit->next_successor) {
            uint32_t next = s->function->blocks.items[block]->last->blocks[--visit->next_successor]->id;
            if (is_loop_entry(s, next))
                continue;
            if (s->number[next])
                s->lowest[block] = MIN(s->lowest[block], s->number[next]);
            else
                begin_visit(s, next);
            continue;
        }
        s->visits.count--;
        if (s->lowest[block] == s->number[block])
            close_component(s, block);
        else
            s->lowest[ARRAY_LAST(s->visits).block] =
                MIN(s->lowest[ARRAY_LAST(s->visits).block], s->lowest[block]);
    }
}

static bool is_entered_from_outside(const Sorter *s, uint32_t block, Region loop)
{
    const IrBlockArray *predecessors = &s->function->blocks.items[block]->predecessors;
    ARRAY_EACH (i, *predecessors) {
        uint32_t rank = s->order[predecessors->items[i]->id].rank;
        if (rank != UNREACHED && (rank < loop.first || rank >= loop.end))
            return true;
    }
    return false;
}

static void sort_loop(Sorter *s, Region loop, IndexArray *entries)
{
    entries->count = 0;
    for (uint32_t rank = loop.first; rank < loop.end; rank++)
        if (is_entered_from_outside(s, s->by_rank[rank], loop))
            ARRAY_PUSH(s->arena, *entries, s->by_rank[rank]);
    for (uint32_t rank = loop.first; rank < loop.end; rank++) {
        s->number[s->by_rank[rank]] = 0;
        s->order[s->by_rank[rank]].irreducible |= entries->count > 1;
    }
    ARRAY_EACH (i, *entries) {
        s->order[entries->items[i]].loop_first = loop.first;
        s->order[entries->items[i]].loop_end = loop.end;
    }
    s->free_end = loop.end;
    ARRAY_EACH (i, *entries)
        search_from(s, entries->items[i]);
}

BlockOrder *order_blocks(Context *c, const IrFunction *function)
{
    uint32_t count = function->blocks.count;
    Sorter s = {
        .function = function,
        .arena = &c->scratch,
        .order = ARENA_ARRAY(&c->module, BlockOrder, count),
        .by_rank = ARENA_ARRAY(&c->scratch, uint32_t, count),
        .number = ARENA_ARRAY(&c->scratch, uint32_t, count),
        .lowest = ARENA_ARRAY(&c->scratch, uint32_t, count),
        .free_end = count,
    };
    for (uint32_t i = 0; i < count; i++)
        s.order[i].rank = UNREACHED;
    search_from(&s, 0);
    IndexArray entries = {0};
    while (s.loops.count)
        sort_loop(&s, ARRAY_POP(s.loops), &entries);
    return s.order;
}
