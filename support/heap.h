/* A priority queue of 32-bit items, least key first; equal keys go by item. A zeroed heap is empty. */
#pragma once

#include "support/array.h"

typedef ARRAY(uint64_t) Heap;

static inline void heap_push(Arena *arena, Heap *heap, uint32_t key, uint32_t item)
{
    uint64_t entry = (uint64_t)key << 32 | item;
    size_t at = heap->count;
    ARRAY_PUSH(arena, *heap, entry);
    uint64_t *items = heap->items;
    for (; at && items[(at - 1) / 2] > entry; at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = entry;
}

static inline uint32_t heap_least_key(const Heap *heap)
{
    return (uint32_t)(heap->items[0] >> 32);
}

static inline uint32_t heap_least_item(const Heap *heap)
{
    return (uint32_t)heap->items[0];
}

static inline uint32_t heap_pop(Heap *heap)
{
    uint64_t *items = heap->items;
    uint64_t least = items[0];
    uint64_t last = ARRAY_POP(*heap);
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += items[child + 1] < items[child]; /* at worst that is `last`, which ends the loop */
        if (last <= items[child])
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return (uint32_t)least;
}
