/* The loops around each block. A loop runs from the target of a backward edge to its source. */
#include "regalloc/blocks.h"

void regalloc_find_loop_depths(Allocator *a)
{
    const MirFunction *function = a->function;
    /* At first each entry says by how much the depth changes there. The last is for the function's end. */
    uint32_t *depths = ARENA_ARRAY(a->arena, uint32_t, function->blocks.count + 1);
    ARRAY_EACH (b, function->blocks) {
        const IndexArray *successors = &function->blocks.items[b].successors;
        ARRAY_EACH (i, *successors) {
            if (successors->items[i] <= b) {
                depths[successors->items[i]]++;
                depths[b + 1]--;
            }
        }
    }
    ARRAY_EACH (b, function->blocks)
        depths[b + 1] += depths[b];
    a->loop_depths = depths;
}

void regalloc_complete_spans(const Allocator *a, BlockSpan *spans)
{
    const uint32_t *depths = a->loop_depths;
    uint32_t count = a->function->blocks.count;
    uint32_t last_logical = 0;
    for (uint32_t b = 0; b < count; b++) {
        if (!a->function->blocks.items[b].is_routing)
            last_logical = b;
        spans[b].end[BANK_VGPR] = spans[b].end[BANK_SGPR];
        spans[last_logical].end[BANK_VGPR] = spans[b].end[BANK_SGPR];

        bool continues_run = b > 0 && depths[b] && depths[b - 1];
        spans[b].loops_start = continues_run ? spans[b - 1].loops_start : spans[b].start;
    }
    for (uint32_t b = count; b--;) {
        bool run_goes_on = depths[b] && depths[b + 1];
        spans[b].loops_end = run_goes_on ? spans[b + 1].loops_end : spans[b].end[BANK_SGPR];
    }
}

Segment regalloc_widen_to_loops(const Allocator *a, const BlockSpan *spans, Segment segment,
                                uint32_t first_block, uint32_t last_block)
{
    if (a->loop_depths[first_block])
        segment.start = spans[first_block].loops_start;
    if (a->loop_depths[last_block])
        segment.end = spans[last_block].loops_end;
    return segment;
}
