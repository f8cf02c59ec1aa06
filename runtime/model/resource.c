/* The stand-in for images. */
#include "runtime/model/resource.h"

#include "support/bits.h"

static uint64_t texel_of_hash(uint64_t hash)
{
    enum { TEXEL_SIZE = 16 };
    return IMAGE_WINDOW + hash % IMAGE_WINDOW / TEXEL_SIZE * TEXEL_SIZE;
}

uint64_t image_texel_address(const ImageAccess *access)
{
    uint32_t words[sizeof *access / sizeof(uint32_t)];
    memcpy(words, access, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = memory_hash(hash, words[i]);
    return texel_of_hash(hash);
}

uint64_t image_quad_texel_address(const ImageAccess *access, const ImageAccess quad[4])
{
    /* An array's layer and a cube's face have no derivative. */
    static const uint8_t axis_counts[8] = {1, 2, 3, 2, 1, 2, 2, 2};
    unsigned first = bits_count(access->variant & (VARIANT_OFFSET | VARIANT_BIAS | VARIANT_COMPARE));
    uint64_t hash = image_texel_address(access);
    for (unsigned lane = 0; lane < 4; lane++)
        for (unsigned axis = 0; axis < axis_counts[access->dimension]; axis++)
            hash = memory_hash(hash, quad[lane].coordinates[first + axis]);
    return texel_of_hash(hash);
}
