/* What the rasterizer leaves in LDS for a pixel shader. For each primitive, attribute and channel there are
 * three *parameters*: P0, the value at the first vertex, and P10 and P20, the differences to the other two.
 * They are inputs, like memory, so the interpreter and the simulator get the same invented ones. */
#pragma once

#include "runtime/model/memory.h"

typedef enum { PARAMETER_P0, PARAMETER_P10, PARAMETER_P20 } Parameter;

/* A moderate number, as a float and as either of two halves. */
static inline uint32_t parameter_from_hash(uint64_t hash)
{
    return ((uint32_t)hash & 0x87ff87ff) | 0x38003800;
}

/* `lds_offset` is where the wave's parameters start, and `primitive` counts from its first. */
static inline uint32_t parameter_word(uint64_t seed, unsigned lds_offset, unsigned primitive,
                                      unsigned attribute, unsigned channel, Parameter which)
{
    uint64_t place = (uint64_t)lds_offset << 32 | primitive << 16 | attribute << 8 | channel << 4 | which;
    return parameter_from_hash(memory_hash(seed, ~place));
}

/* A word of LDS that the shader itself has not touched. */
static inline uint32_t parameter_lds_word(uint64_t seed, unsigned address)
{
    return parameter_from_hash(memory_hash(~seed, address / 4));
}
