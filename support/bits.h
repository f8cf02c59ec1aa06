/* Arithmetic on bits, and bit sets. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>

__extension__ typedef unsigned __int128 Uint128;
__extension__ typedef __int128 Int128;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t bits_low_mask(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* `width` is 1 to 64. */
static inline int64_t bits_sign_extend(uint64_t value, unsigned width)
{
    uint64_t sign = UINT64_C(1) << ((width - 1) & 63);
    return (int64_t)(((value & bits_low_mask(width)) ^ sign) - sign);
}

static inline unsigned bits_trailing_zeros(uint64_t value)
{
    return value ? (unsigned)__builtin_ctzll(value) : 64;
}

/* How many bits it takes to write the value. */
static inline unsigned bits_length(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static inline unsigned bits_count(uint64_t value)
{
    return (unsigned)__builtin_popcountll(value);
}

static inline bool bits_is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

/* `alignment` is a power of two. */
static inline uint64_t bits_align(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t *bitset_new(Arena *arena, size_t size)
{
    return ARENA_ARRAY(arena, uint64_t, (size + 63) / 64);
}

static inline bool bitset_has(const uint64_t *set, size_t index)
{
    return set[index / 64] >> (index % 64) & 1;
}

static inline void bitset_add(uint64_t *set, size_t index)
{
    set[index / 64] |= UINT64_C(1) << (index % 64);
}

static inline void bitset_remove(uint64_t *set, size_t index)
{
    set[index / 64] &= ~(UINT64_C(1) << (index % 64));
}
