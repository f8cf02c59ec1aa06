/* What liveness knows of the blocks: their positions, the loops around them, and a set to collect them in. */
#pragma once

#include "regalloc/allocator.h"

/* The positions of a block. */
typedef struct {
    uint32_t start;
    /* By bank. Routing blocks have no logical edges, and a lane keeps its VGPRs while the wave runs them. So
     * for a VGPR, the routing blocks after a block count as part of it. */
    uint32_t end[BANK_COUNT];
    /* The same for the run of blocks around it that are all in loops. */
    uint32_t loops_start;
    uint32_t loops_end;
} BlockSpan;

/* Sets a->loop_depths. */
void regalloc_find_loop_depths(Allocator *a);
/* Sets the rest of each span, given its `start` and its `end` for SGPRs. */
void regalloc_complete_spans(const Allocator *a, BlockSpan *spans);
/* Widens a segment from one block to another so that it covers the loops around its two ends. */
Segment regalloc_widen_to_loops(const Allocator *a, const BlockSpan *spans, Segment segment,
                                uint32_t first_block, uint32_t last_block);

/* A bit set that gives its blocks back in layout order. It knows which of its words are in use. */
typedef struct {
    uint64_t *words;
    uint32_t first_word;
    uint32_t last_word;
} BlockSet;

static inline BlockSet block_set_new(Arena *arena, uint32_t block_count)
{
    return (BlockSet){bitset_new(arena, block_count), .first_word = UINT32_MAX, .last_word = 0};
}

static inline void block_set_add(BlockSet *set, uint32_t block)
{
    bitset_add(set->words, block);
    set->first_word = MIN(set->first_word, block / 64);
    set->last_word = MAX(set->last_word, block / 64);
}

/* Removes the earliest block and puts it in `block`. Returns false if the set is empty. */
static inline bool block_set_take_first(BlockSet *set, uint32_t *block)
{
    for (; set->first_word <= set->last_word; set->first_word++) {
        uint64_t word = set->words[set->first_word];
        if (word) {
            *block = 64 * set->first_word + bits_trailing_zeros(word);
            set->words[set->first_word] = word & (word - 1);
            return true;
        }
    }
    set->first_word = UINT32_MAX;
    set->last_word = 0;
    return false;
}
