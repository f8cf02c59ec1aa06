/* Bit operations that scalar and vector instructions share. A search that finds nothing gives -1. */
#pragma once

#include "support/bits.h"

static inline uint64_t reverse_bits(uint64_t value, unsigned width)
{
    value = __builtin_bswap64(value);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    return value >> (64 - width);
}

static inline uint32_t find_lowest_one(uint64_t value)
{
    return value ? bits_trailing_zeros(value) : UINT32_MAX;
}

/* These two count from the top. */
static inline uint32_t find_highest_one(uint64_t value, unsigned width)
{
    return value ? width - bits_length(value) : UINT32_MAX;
}

static inline uint32_t find_end_of_sign(int64_t value, unsigned width)
{
    return find_highest_one((uint64_t)(value < 0 ? ~value : value), width);
}

/* The low `width` bits, sign-extended; no bits give 0. */
static inline int64_t signed_field(int64_t value, unsigned width)
{
    return width ? bits_sign_extend((uint64_t)value, MIN(width, 64)) : 0;
}
