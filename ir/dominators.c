/* Dominators by Lengauer and Tarjan's algorithm, which is close to linear on every graph. */
#include "ir/dominators.h"

/* Vertices are numbered from 1 in the order of a depth-first search; 0 is none. */
typedef struct {
    const IrBlock *block;
    uint32_t successors_left;
    uint32_t parent;        /* in the search */
    uint32_t semidominator; /* the earliest vertex with a path to this one through later ones only */
    uint32_t ancestor;      /* a shortcut up the search tree */
    uint32_t least;         /* of the vertices that it skips, the one with the earliest semidominator */
    uint32_t bucket;        /* the first of the vertices whose semidominator this is */
    uint32_t next_in_bucket;
    uint32_t dominator;
} Vertex;

typedef struct {
    Vertex *vertices;
    uint32_t *number; /* by block */
    uint32_t *stack;
    uint32_t count;
} Search;

static uint32_t discover(Search *s, const IrBlock *block, uint32_t parent)
{
    uint32_t v = ++s->count;
    s->number[block->id] = v;
    s->vertices[v] = (Vertex){block, ir_successor_count(block), parent, .semidominator = v, .least = v};
    return v;
}

/* Fills the reverse postorder backwards from `end`, and gives its start. */
static uint32_t *search(Search *s, const IrBlock *entry, uint32_t *end)
{
    for (uint32_t v = discover(s, entry, 0); v;) {
        Vertex *vertex = &s->vertices[v];
        if (!vertex->successors_left) {
            *--end = vertex->block->id;
            v = vertex->parent;
            continue;
        }
        const IrBlock *successor = vertex->block->last->blocks[--vertex->successors_left];
        if (!s->number[successor->id])
            v = discover(s, successor, v);
    }
    return end;
}

/* The vertex with the earliest semidominator among v and its finished ancestors. Shortens the path. */
static uint32_t least_above(Search *s, uint32_t v)
{
    Vertex *all = s->vertices;
    uint32_t depth = 0;
    for (uint32_t u = v; all[all[u].ancestor].ancestor; u = all[u].ancestor)
        s->stack[depth++] = u;
    while (depth) {
        Vertex *below = &all[s->stack[--depth]];
        const Vertex *above = &all[below->ancestor];
        if (all[above->least].semidominator < all[below->least].semidominator)
            below->least = above->least;
        below->ancestor = above->ancestor;
    }
    return all[v].least;
}

static void find_immediate_dominators(Search *s)
{
    Vertex *all = s->vertices;
    for (uint32_t w = s->count; w > 1; w--) {
        Vertex *vertex = &all[w];
        Vertex *parent = &all[vertex->parent];
        ARRAY_EACH (i, vertex->block->predecessors) {
            uint32_t v = s->number[vertex->block->predecessors.items[i]->id];
            if (!v) /* it is unreachable */
                continue;
            uint32_t reached_from = all[least_above(s, v)].semidominator;
            vertex->semidominator = MIN(vertex->semidominator, reached_from);
        }
        vertex->next_in_bucket = all[vertex->semidominator].bucket;
        all[vertex->semidominator].bucket = w;
        vertex->ancestor = vertex->parent;
        for (uint32_t v = parent->bucket; v; v = all[v].next_in_bucket) {
            uint32_t u = least_above(s, v);
            all[v].dominator = all[u].semidominator < all[v].semidominator ? u : vertex->parent;
        }
        parent->bucket = 0;
    }
    for (uint32_t w = 2; w <= s->count; w++)
        if (all[w].dominator != all[w].semidominator)
            all[w].dominator = all[all[w].dominator].dominator;
}

/* A parent comes before its children in reverse postorder, so two sweeps do the work of a walk. */
static void number_tree(IrDominators *tree, uint32_t *next_place)
{
    for (uint32_t i = tree->count; i--;) {
        uint32_t id = tree->order[i];
        tree->tree_size[id]++;
        if (id)
            tree->tree_size[tree->parent[id]] += tree->tree_size[id];
    }
    next_place[0] = 1;
    for (uint32_t i = 1; i < tree->count; i++) {
        uint32_t id = tree->order[i];
        uint32_t place = next_place[tree->parent[id]];
        next_place[tree->parent[id]] += tree->tree_size[id];
        next_place[id] = place + 1;
        tree->place[id] = place;
        tree->preorder[place] = id;
    }
}

/* In a reducible graph, an edge against the order leads to a dominator. */
static bool is_reducible(const IrFunction *function, const IrDominators *tree, uint32_t *rank)
{
    for (uint32_t i = 0; i < tree->count; i++)
        rank[tree->order[i]] = i;
    for (uint32_t i = 0; i < tree->count; i++) {
        const IrBlock *block = function->blocks.items[tree->order[i]];
        for (uint32_t j = 0; j < ir_successor_count(block); j++) {
            uint32_t target = block->last->blocks[j]->id;
            if (rank[target] < i && !ir_dominates(tree, target, block->id))
                return false;
        }
    }
    return true;
}

IrDominators ir_find_dominators(Arena *arena, const IrFunction *function)
{
    size_t count = function->blocks.count;
    Search s = {.vertices = ARENA_UNCLEARED(arena, Vertex, count + 1)};
    s.vertices[0] = (Vertex){0};
    s.number = ARENA_ARRAY(arena, uint32_t, count);
    s.stack = ARENA_ARRAY(arena, uint32_t, count);
    IrDominators tree = {0};
    tree.preorder = ARENA_ARRAY(arena, uint32_t, count);
    tree.parent = ARENA_ARRAY(arena, uint32_t, count);
    tree.place = ARENA_ARRAY(arena, uint32_t, count);
    tree.tree_size = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *order = ARENA_UNCLEARED(arena, uint32_t, count);
    tree.order = search(&s, function->blocks.items[0], order + count);
    tree.count = s.count;
    find_immediate_dominators(&s);
    for (uint32_t v = 2; v <= s.count; v++)
        tree.parent[s.vertices[v].block->id] = s.vertices[s.vertices[v].dominator].block->id;
    number_tree(&tree, s.stack);
    tree.is_reducible = is_reducible(function, &tree, s.stack);
    return tree;
}
