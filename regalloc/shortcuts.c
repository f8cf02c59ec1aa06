/* Writes are found by binary search in one sorted list, and dominators by Myers's jump pointers. */
#include "regalloc/shortcuts.h"

#include "mir/dominators.h"

#include <stdlib.h>

typedef struct {
    uint64_t place;
    uint32_t block;
} Write;

typedef struct {
    const uint32_t *parents;
    const uint32_t *jumps; /* a farther ancestor, so spaced that any ancestor takes logarithmic steps */
} Tree;

typedef struct Loop Loop;
struct Loop {
    BlockRange blocks;
    const Loop *outer;
};

struct Shortcuts {
    Arena *arena;
    ARRAY(Write) writes;
    Tree trees[BANK_COUNT];
    const Loop **loops; /* by block: the innermost that holds it, or NULL */
};

static Tree build_tree(Arena *arena, const MirFunction *function, bool logical)
{
    const uint32_t *parents = mir_immediate_dominators(arena, function, logical);
    uint32_t *jumps = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    uint32_t *depths = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    for (uint32_t b = 1; b < function->blocks.count; b++) {
        uint32_t parent = parents[b];
        uint32_t near = jumps[parent];
        uint32_t far = jumps[near];
        depths[b] = depths[parent] + 1;
        bool merges = depths[parent] - depths[near] == depths[near] - depths[far];
        jumps[b] = merges ? far : parent;
    }
    return (Tree){parents, jumps};
}

static const Loop **find_loops(Arena *arena, const MirFunction *function)
{
    const Loop **loops = ARENA_ARRAY(arena, const Loop *, function->blocks.count);
    const Loop *current = NULL;
    ARRAY_EACH (b, function->blocks) {
        while (current && current->blocks.end <= b)
            current = current->outer;
        uint32_t end = 0;
        ARRAY_EACH (i, function->blocks.items[b].predecessors)
            end = MAX(end, function->blocks.items[b].predecessors.items[i] + 1);
        if (end > b) {
            Loop *loop = ARENA_NEW(arena, Loop);
            *loop = (Loop){{b, end}, current};
            current = loop;
        }
        loops[b] = current;
    }
    return loops;
}

Shortcuts *shortcuts_new(Arena *arena, const MirFunction *function)
{
    Shortcuts *s = ARENA_NEW(arena, Shortcuts);
    s->arena = arena;
    s->trees[BANK_SGPR] = build_tree(arena, function, false);
    s->trees[BANK_VGPR] = build_tree(arena, function, true);
    s->loops = find_loops(arena, function);
    return s;
}

void shortcuts_add_write(Shortcuts *s, uint64_t place, uint32_t block)
{
    ARRAY_PUSH(s->arena, s->writes, (Write){place, block});
}

static int compare_writes(const void *left, const void *right)
{
    const Write *a = left;
    const Write *b = right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    return 0;
}

void shortcuts_sort(Shortcuts *s)
{
    if (s->writes.count)
        qsort(s->writes.items, s->writes.count, sizeof(Write), compare_writes);
}

void shortcuts_avoid(const Shortcuts *s, uint64_t place, uint32_t block, BlockRange *quiet)
{
    const Write *writes = s->writes.items;
    const Write here = {place, block};
    uint32_t low = 0;
    uint32_t high = s->writes.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_writes(&writes[middle], &here) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0 && writes[low - 1].place == place)
        quiet->first = MAX(quiet->first, writes[low - 1].block + 1);
    if (low < s->writes.count && writes[low].place == place)
        quiet->end = MIN(quiet->end, writes[low].block);
}

uint32_t shortcuts_jump(const Shortcuts *s, Bank bank, uint32_t block, BlockRange quiet)
{
    /* A path from outside a loop can go all round it first. */
    const Loop *loop = s->loops[block];
    while (loop && loop->blocks.end <= quiet.end && loop->blocks.first > quiet.first)
        loop = loop->outer;
    uint32_t earliest = loop ? MAX(quiet.first, loop->blocks.first) : quiet.first;
    const Tree *tree = &s->trees[bank];
    while (block && tree->parents[block] >= earliest)
        block = tree->jumps[block] >= earliest ? tree->jumps[block] : tree->parents[block];
    return block;
}
