/* Dominators by Cooper, Harvey and Kennedy's algorithm. One sweep is enough: blocks are in topological order
 * but for loops' back edges, which cannot change dominance. */
#include "mir/dominators.h"

static uint32_t common_ancestor(const uint32_t *parents, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (a > b)
            a = parents[a];
        else
            b = parents[b];
    }
    return a;
}

uint32_t *mir_immediate_dominators(Arena *arena, const MirFunction *function, bool logical)
{
    uint32_t *parents = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    for (uint32_t b = 1; b < function->blocks.count; b++) {
        const MirBlock *block = &function->blocks.items[b];
        IndexArray predecessors = logical ? block->logical_predecessors : block->predecessors;
        bool is_first = true;
        for (uint32_t i = predecessors.count; i--;) {
            uint32_t from = predecessors.items[i];
            if (from >= b)
                continue;
            parents[b] = is_first ? from : common_ancestor(parents, parents[b], from);
            is_first = false;
        }
    }
    return parents;
}
