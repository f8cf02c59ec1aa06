/* Buffer descriptors (range checks and data formats), and the image stand-in. */
#include "runtime/resource.h"

#include "runtime/float_bits.h"
#include "support/bits.h"

/* ---- Range checks ---- */

typedef enum { CHECK_INDEX_AND_OFFSET, CHECK_INDEX, CHECK_NOT_EMPTY, CHECK_OFFSET } RangeCheck;
typedef enum { SELECT_ZERO = 0, SELECT_ONE = 1, SELECT_X = 4 } ComponentSelect;

enum {
    SELECT_XYZW = 07654,
    FORMAT_32_FLOAT = 22,
    GFX9_FORMAT_32_FLOAT = 047,
    FORMAT_SHIFT = 12,
    CHECK_SHIFT = 28
};

void buffer_make_descriptor(uint32_t descriptor[4], uint64_t address, uint32_t size, bool is_gfx9)
{
    descriptor[0] = (uint32_t)address;
    descriptor[1] = address >> 32 & 0xffff;
    descriptor[2] = size;
    descriptor[3] = SELECT_XYZW | (is_gfx9 ? GFX9_FORMAT_32_FLOAT << FORMAT_SHIFT
                                           : FORMAT_32_FLOAT << FORMAT_SHIFT | CHECK_OFFSET << CHECK_SHIFT);
}

bool buffer_locate(const BufferAccess *access, uint32_t skip, uint32_t size, uint64_t *address)
{
    const uint32_t *words = access->descriptor;
    uint64_t base = words[0] | (uint64_t)(words[1] & 0xffff) << 32;
    uint64_t stride = words[1] >> 16 & 0x3fff, records = words[2];
    uint64_t offset = (uint32_t)(access->offset + access->scalar_offset + skip);
    *address = base + access->index * stride + offset;
    RangeCheck check = (RangeCheck)(words[3] >> CHECK_SHIFT & 3);
    if (access->is_gfx9)
        check = access->has_index && stride ? CHECK_INDEX : CHECK_OFFSET;
    switch (check) {
    case CHECK_INDEX_AND_OFFSET: return access->index < records && offset + size <= stride;
    case CHECK_INDEX: return access->index < records;
    case CHECK_NOT_EMPTY: return records != 0;
    default: return offset + size <= records;
    }
}

/* ---- Formats ---- */

typedef enum { UNORM, SNORM, USCALED, SSCALED, UINT, SINT, FLOAT } NumberKind;

typedef struct {
    uint8_t bits[4]; /* of each component, from the lowest */
    uint8_t kind;
} ElementFormat;

// clang-format off
#define INTEGERS(...) {{__VA_ARGS__}, UINT}, {{__VA_ARGS__}, SINT}
#define NORMALIZED(...) {{__VA_ARGS__}, UNORM}, {{__VA_ARGS__}, SNORM}
#define FIXED(...) NORMALIZED(__VA_ARGS__), {{__VA_ARGS__}, USCALED}, {{__VA_ARGS__}, SSCALED}, INTEGERS(__VA_ARGS__)
#define FLOATS(...) {{__VA_ARGS__}, FLOAT}
static const ElementFormat formats[64] = {
    [1]  = FIXED(8),
    [7]  = FIXED(16),                 FLOATS(16),
    [14] = FIXED(8, 8),
    [20] = INTEGERS(32),              FLOATS(32),
    [23] = FIXED(16, 16),             FLOATS(16, 16),
    [30] = FLOATS(11, 11, 10),        FLOATS(10, 11, 11),
    [32] = NORMALIZED(2, 10, 10, 10), INTEGERS(2, 10, 10, 10),
    [36] = FIXED(10, 10, 10, 2),
    [42] = FIXED(8, 8, 8, 8),
    [48] = INTEGERS(32, 32),          FLOATS(32, 32),
    [51] = FIXED(16, 16, 16, 16),     FLOATS(16, 16, 16, 16),
    [58] = INTEGERS(32, 32, 32),      FLOATS(32, 32, 32),
    [61] = INTEGERS(32, 32, 32, 32),  FLOATS(32, 32, 32, 32),
};
// clang-format on

/* gfx9 has one field for the kind of number, and one that stands for the sizes in one of gfx11's formats. */
static ElementFormat format_of(const BufferAccess *access)
{
    static const uint8_t sizes[16] = {0, 1, 7, 14, 20, 23, 30, 31, 32, 36, 42, 48, 51, 58, 61};
    uint32_t fields = access->descriptor[3] >> FORMAT_SHIFT;
    if (!access->is_gfx9)
        return formats[fields & 63];
    ElementFormat format = formats[sizes[fields >> 3 & 15]];
    NumberKind kind = (NumberKind)MIN(fields & 7, FLOAT);
    if (kind == FLOAT ? format.kind != FLOAT && format.bits[0] < 16 : format.kind == FLOAT)
        return formats[0];
    format.kind = (uint8_t)kind;
    return format;
}

static bool is_integer(NumberKind kind)
{
    return kind == UINT || kind == SINT;
}

static bool is_signed(NumberKind kind)
{
    return kind == SNORM || kind == SSCALED || kind == SINT;
}

unsigned buffer_element_size(const BufferAccess *access)
{
    ElementFormat format = format_of(access);
    return (format.bits[0] + format.bits[1] + format.bits[2] + format.bits[3]) / 8u;
}

/* Floats of 10 and 11 bits are halves without their sign and lowest bits. */
static uint32_t unpack_component(uint32_t field, unsigned bits, NumberKind kind)
{
    if (bits == 32)
        return field;
    if (kind == FLOAT)
        return float_to_bits(half_from_bits(bits == 16 ? field : field << (15 - bits)));
    int32_t value = is_signed(kind) ? (int32_t)bits_sign_extend(field, bits) : (int32_t)field;
    float largest = (float)bits_low_mask(bits - is_signed(kind));
    if (is_integer(kind))
        return (uint32_t)value;
    return float_to_bits(kind <= SNORM ? fmaxf((float)value / largest, -1) : (float)value);
}

static uint32_t pack_component(uint32_t component, unsigned bits, NumberKind kind)
{
    double value = float_from_bits(component);
    if (bits == 32)
        return component;
    if (kind == FLOAT)
        return bits == 16 ? half_to_bits(value) : half_to_bits(value < 0 ? 0 : value) >> (15 - bits);
    double largest = (double)bits_low_mask(bits - is_signed(kind));
    double smallest = !is_signed(kind) ? 0 : kind == SNORM ? -largest : -largest - 1;
    if (is_integer(kind))
        value = kind == SINT ? (double)(int32_t)component : (double)component;
    else if (isnan(value))
        value = 0;
    else if (kind <= SNORM)
        value *= largest;
    return (uint32_t)(int32_t)rint(fmin(fmax(value, smallest), largest));
}

void buffer_unpack(const BufferAccess *access, bool narrow, const uint8_t *element, uint32_t components[4])
{
    ElementFormat format = format_of(access);
    uint32_t one = is_integer(format.kind) ? 1 : float_to_bits(1);
    uint32_t choices[8] = {[SELECT_ONE] = one, [SELECT_X + 3] = format.bits[0] ? one : 0};
    Uint128 fields = 0;
    memcpy(&fields, element, buffer_element_size(access));
    for (unsigned i = 0; i < 4 && format.bits[i]; fields >>= format.bits[i++])
        choices[SELECT_X + i] =
            unpack_component((uint32_t)(fields & bits_low_mask(format.bits[i])), format.bits[i], format.kind);
    for (unsigned i = 0; i < 4; i++) {
        uint32_t chosen = choices[access->descriptor[3] >> 3 * i & 7];
        if (narrow)
            chosen = is_integer(format.kind) ? chosen & 0xffff : half_to_bits(float_from_bits(chosen));
        components[i] = chosen;
    }
}

void buffer_pack(const BufferAccess *access, bool narrow, const uint32_t components[4], uint8_t *element)
{
    ElementFormat format = format_of(access);
    Uint128 fields = 0;
    for (unsigned i = 0, position = 0; i < 4 && format.bits[i]; position += format.bits[i++]) {
        uint32_t component = components[i];
        if (narrow && is_integer(format.kind))
            component = format.kind == SINT ? (uint32_t)bits_sign_extend(component, 16) : component & 0xffff;
        else if (narrow)
            component = float_to_bits(half_from_bits(component));
        component = pack_component(component, format.bits[i], format.kind);
        fields |= (Uint128)(component & bits_low_mask(format.bits[i])) << position;
    }
    memcpy(element, &fields, buffer_element_size(access));
}

/* ---- Images ---- */

uint64_t image_texel_address(const ImageAccess *access)
{
    uint32_t words[sizeof *access / sizeof(uint32_t)];
    memcpy(words, access, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = memory_hash(hash, words[i]);
    return IMAGE_WINDOW + hash % IMAGE_WINDOW / MAX_ELEMENT_SIZE * MAX_ELEMENT_SIZE;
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
    return IMAGE_WINDOW + hash % IMAGE_WINDOW / MAX_ELEMENT_SIZE * MAX_ELEMENT_SIZE;
}
