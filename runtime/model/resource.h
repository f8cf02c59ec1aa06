/* A stand-in for images that checks lowering, not a texture unit. It is only a hash, so the interpreter and
 * the simulator share it: each gathers the operands in its own way, and reads or writes Memory at the result.
 */
#pragma once

#include "runtime/model/memory.h"

typedef enum {
    VARIANT_COMPARE = 1,
    VARIANT_CLAMP = 2,
    VARIANT_BIAS = 4,
    VARIANT_GRADIENT = 8,
    VARIANT_LEVEL = 16, /* .l or .mip */
    VARIANT_LEVEL_ZERO = 32,
    VARIANT_OFFSET = 64,
    VARIANT_SAMPLED = 128,
    VARIANT_UNNORMALIZED = 256, /* only with VARIANT_SAMPLED */
    VARIANT_QUERY = 512,        /* the level of detail if sampled, and otherwise the size */
    VARIANT_GATHER = 1024,
    VARIANT_GATHERED_CHANNELS = 2048, /* times a gather's dmask */
    VARIANT_COARSE = 32768,           /* with VARIANT_GRADIENT */
} ImageVariant;

enum { MAX_IMAGE_COORDINATES = 16 };

typedef struct {
    uint32_t descriptor[8];
    uint32_t sampler[4]; /* zeros unless sampled */
    uint32_t dimension;  /* 0 to 7: 1d, 2d, 3d, cube, 1darray, 2darray, 2dmsaa, 2darraymsaa */
    uint32_t variant;
    /* Offset, bias, compare value, gradients, position, level or clamp: those that the variant has, in that
     * order, one to a word, 16-bit ones zero-extended. Zeros after them. */
    uint32_t coordinates[MAX_IMAGE_COORDINATES];
} ImageAccess;

/* gfx9's instructions do not name the dimension: it is the descriptor's. */
static inline uint32_t image_dimension(const uint32_t descriptor[8])
{
    return descriptor[3] >> 28 & 7;
}

/* A place in IMAGE_WINDOW that is a hash of every field. Channel N is the dword at 4 * N; the d16 forms read
 * and write its first two bytes. So a load sees an earlier store to the same texel, and anything else sees
 * an invented value. */
uint64_t image_texel_address(const ImageAccess *access);

/* The same for a pixel shader's sample with implicit derivatives: one that has no level, and no gradients.
 * `quad` has the accesses of the four lanes in the lane's quad, whose positions are hashed in too. */
uint64_t image_quad_texel_address(const ImageAccess *access, const ImageAccess quad[4]);

static inline bool image_has_implicit_derivatives(uint32_t variant)
{
    return variant & VARIANT_SAMPLED && !(variant & (VARIANT_GRADIENT | VARIANT_LEVEL | VARIANT_LEVEL_ZERO));
}

/* The status word of a load or sample, from bit 0 (tfe) and bit 1 (lwe) of `requests`. Each reports a failure
 * of its own for half of all texels. */
static inline uint32_t image_status(uint64_t texel_address, unsigned requests)
{
    return (uint32_t)memory_hash(0, texel_address) & requests;
}
