/* Growing arrays that live in an arena. A zeroed array is empty.
 * The macros evaluate `array` more than once, and a push may move the items. */
#pragma once

#include "support/arena.h"

#define ARRAY(Type)                                                                                          \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        uint32_t count;                                                                                      \
        uint32_t capacity;                                                                                   \
    }

typedef ARRAY(uint32_t) IndexArray;

static inline void *array_enlarge(Arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    size_t old = *capacity;
    *capacity = old ? 2 * *capacity : 4;
    return arena_grow(arena, items, old * item_size, *capacity * item_size);
}

/* Adds an item and gives it as an lvalue, not cleared. */
#define ARRAY_APPEND(arena, array)                                                                           \
    (*((array).count == (array).capacity                                                                     \
           ? (void)((array).items =                                                                          \
                        array_enlarge(arena, (array).items, &(array).capacity, sizeof *(array).items))       \
           : (void)0,                                                                                        \
       &(array).items[(array).count++]))

/* The value must not read or change the array. */
#define ARRAY_PUSH(arena, array, ...) ((void)(ARRAY_APPEND(arena, array) = (__VA_ARGS__)))
#define ARRAY_POP(array) ((array).items[--(array).count])
#define ARRAY_LAST(array) ((array).items[(array).count - 1])
#define ARRAY_EACH(index, array) for (uint32_t index = 0; (index) < (array).count; (index)++)

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))
