/* A priority queue of 32-bit items, least key first; equal keys go by item. A zeroed heap is empty. */
#pragma once

#include "support/array.h"

typedef ARRAY(uint64_t) Heap;

static inline void heap_push(Arena *arena, Heap *heap, uint32_t key, uint32_t item)
{
    uint64_t entry = (uint64_t)key << 32 | item;
    ARRAY_PUSH(arena, *heap, entry);
    uint32_t at = heap->count - 1;
    for (; at && heap->items[(at - 1) / 2] > entry; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = entry;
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
    uint64_t least = heap->items[0], last = ARRAY_POP(*heap);
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->items[child + 1] < heap->items[child];
        if (last <= heap->items[child])
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return (uint32_t)least;
}
