/* Buffer descriptors: their fields, their range checks and their data formats. */
#include "runtime/simulator/buffer.h"

#include "runtime/model/float_bits.h"

/* ---- Fields ---- */

enum {
    NORMALIZED = 1 << NUMBER_UNORM | 1 << NUMBER_SNORM,
    SCALED = 1 << NUMBER_USCALED | 1 << NUMBER_SSCALED,
    INTEGERS = 1 << NUMBER_UINT | 1 << NUMBER_SINT,
    FLOATS = 1 << NUMBER_FLOAT,
    FIXED_POINT = NORMALIZED | SCALED | INTEGERS,
};

typedef struct {
    uint8_t widths[4];
    uint8_t number_formats; /* a bit for each that gfx11 has with these widths */
    uint8_t gfx10_extras;   /* and for those that gfx10 has besides */
} DataFormat;

/* By gfx9's DATA_FORMAT, whose names give the widths from the highest component. */
static const DataFormat data_formats[16] = {
    [1] = {{8}, FIXED_POINT},
    [2] = {{16}, FIXED_POINT | FLOATS},
    [3] = {{8, 8}, FIXED_POINT},
    [4] = {{32}, INTEGERS | FLOATS},
    [5] = {{16, 16}, FIXED_POINT | FLOATS},
    [6] = {{11, 11, 10}, FLOATS, FIXED_POINT},
    [7] = {{10, 11, 11}, FLOATS, FIXED_POINT},
    [8] = {{2, 10, 10, 10}, NORMALIZED | INTEGERS, SCALED},
    [9] = {{10, 10, 10, 2}, FIXED_POINT},
    [10] = {{8, 8, 8, 8}, FIXED_POINT},
    [11] = {{32, 32}, INTEGERS | FLOATS},
    [12] = {{16, 16, 16, 16}, FIXED_POINT | FLOATS},
    [13] = {{32, 32, 32}, INTEGERS | FLOATS},
    [14] = {{32, 32, 32, 32}, INTEGERS | FLOATS},
};

/* From gfx10 there is one field, which counts through the table's pairs from 1. */
static void decode_unified_format(Buffer *buffer, const Hardware *hardware, unsigned format)
{
    unsigned number = 0;
    for (size_t i = 0; i < COUNT_OF(data_formats); i++) {
        unsigned extras = hardware->has_gfx10_formats ? data_formats[i].gfx10_extras : 0;
        EACH_BIT (number_format, data_formats[i].number_formats | extras) {
            if (++number == format) {
                buffer->widths = data_formats[i].widths;
                buffer->number_format = (NumberFormat)number_format;
                return;
            }
        }
    }
}

/* gfx9 can state any pair. It has floats only where gfx11 has, and nothing else in 10 and 11 bits. */
static void decode_split_format(Buffer *buffer, unsigned data_format, unsigned number_format)
{
    const DataFormat *format = &data_formats[data_format];
    bool is_valid = number_format == NUMBER_FLOAT
                        ? format->number_formats & FLOATS
                        : number_format <= NUMBER_SINT && format->number_formats != FLOATS;
    if (is_valid) {
        buffer->widths = format->widths;
        buffer->number_format = (NumberFormat)number_format;
    }
}

Buffer buffer_decode(const Hardware *hardware, const uint32_t words[4], bool has_index)
{
    Buffer buffer = {.base = words[0] | (uint64_t)bit_field(words[1], 0, 16) << 32,
                     .stride = bit_field(words[1], 16, 14),
                     .record_count = words[2],
                     .widths = data_formats[0].widths};
    for (unsigned i = 0; i < 4; i++)
        buffer.selects[i] = (uint8_t)bit_field(words[3], 3 * i, 3);
    if (!hardware->has_gcn_descriptors) {
        buffer.bounds = (Bounds)bit_field(words[3], 28, 2);
        decode_unified_format(&buffer, hardware,
                              bit_field(words[3], 12, hardware->has_gfx10_formats ? 7 : 6));
    } else {
        buffer.bounds = has_index && buffer.stride ? BOUNDS_OF_INDEX : BOUNDS_OF_OFFSET;
        decode_split_format(&buffer, bit_field(words[3], 15, 4), bit_field(words[3], 12, 3));
    }
    return buffer;
}

void buffer_override_format(Buffer *buffer, const Hardware *hardware, unsigned format)
{
    enum { SELECT_ZERO = 0, SELECT_X = 4 };
    buffer->widths = data_formats[0].widths;
    if (!hardware->has_gcn_descriptors)
        decode_unified_format(buffer, hardware, format);
    else
        decode_split_format(buffer, bit_field(format, 0, 4), bit_field(format, 4, 3));
    for (unsigned i = 0; i < 4; i++)
        buffer->selects[i] = (uint8_t)(buffer->widths[i] ? SELECT_X + i : SELECT_ZERO);
}

/* ---- Range checks ---- */

bool buffer_holds(const Buffer *buffer, uint32_t index, uint64_t offset, unsigned size)
{
    uint64_t end = offset + size;
    switch (buffer->bounds) {
    case BOUNDS_OF_RECORD: return index < buffer->record_count && end <= buffer->stride;
    case BOUNDS_OF_INDEX: return index < buffer->record_count;
    case BOUNDS_IF_EMPTY: return buffer->record_count != 0;
    case BOUNDS_OF_OFFSET: return end <= buffer->record_count;
    }
    return false;
}

bool buffer_holds_scalar(const Buffer *buffer, uint32_t offset, unsigned size)
{
    return (uint64_t)offset + size <= (uint64_t)MAX(buffer->stride, 1) * buffer->record_count;
}

/* ---- Components ---- */

static bool is_of_kind(const Buffer *buffer, unsigned number_formats)
{
    return number_formats >> buffer->number_format & 1;
}

static bool is_signed(const Buffer *buffer)
{
    return is_of_kind(buffer, 1 << NUMBER_SNORM | 1 << NUMBER_SSCALED | 1 << NUMBER_SINT);
}

static double largest_field(const Buffer *buffer, unsigned width)
{
    return (double)bits_low_mask(is_signed(buffer) ? width - 1 : width);
}

/* A float of 10 or 11 bits is the top of a half that has no sign. */
static unsigned bits_short_of_half(unsigned width)
{
    return width == 16 ? 0 : 15 - width;
}

/* Gives an integer or a float of 32 bits. */
static uint32_t widen(const Buffer *buffer, uint32_t field, unsigned width)
{
    if (width == 32)
        return field;
    if (is_of_kind(buffer, FLOATS))
        return float_to_bits(half_from_bits(field << bits_short_of_half(width)));
    int64_t integer = is_signed(buffer) ? bits_sign_extend(field, width) : field;
    if (is_of_kind(buffer, INTEGERS))
        return (uint32_t)integer;
    if (is_of_kind(buffer, SCALED))
        return float_to_bits((float)integer);
    /* The two lowest signed fields both mean -1. */
    return float_to_bits((float)fmax((double)integer / largest_field(buffer, width), -1));
}

/* The reverse, which rounds to nearest and saturates. */
static uint32_t narrow(const Buffer *buffer, uint32_t value, unsigned width)
{
    if (width == 32)
        return value;
    double real = float_from_bits(value);
    if (is_of_kind(buffer, FLOATS))
        return half_to_bits(width < 16 && real < 0 ? 0 : real) >> bits_short_of_half(width);
    double highest = largest_field(buffer, width), lowest = is_signed(buffer) ? -highest - 1 : 0;
    if (is_of_kind(buffer, INTEGERS))
        real = is_signed(buffer) ? (double)(int32_t)value : (double)value;
    else if (isnan(real))
        real = 0;
    else if (is_of_kind(buffer, NORMALIZED))
        real = fmax(real, -1) * highest;
    return (uint32_t)(int64_t)rint(fmin(fmax(real, lowest), highest));
}

/* ---- Elements ---- */

void buffer_read_element(const Buffer *buffer, bool is_narrow, const uint8_t *element, uint32_t values[4])
{
    enum { SELECT_ONE = 1, SELECT_X = 4 };
    bool has_integers = is_of_kind(buffer, INTEGERS);
    uint32_t one = has_integers ? 1 : float_to_bits(1), components[4] = {0, 0, 0, one};
    Uint128 bits = 0;
    memcpy(&bits, element, buffer_element_bytes(buffer));
    for (unsigned i = 0; i < 4 && buffer->widths[i]; i++) {
        unsigned width = buffer->widths[i];
        components[i] = widen(buffer, (uint32_t)(bits & bits_low_mask(width)), width);
        bits >>= width;
    }
    for (unsigned i = 0; i < 4; i++) {
        unsigned select = buffer->selects[i];
        uint32_t value = select == SELECT_ONE ? one : 0;
        if (select >= SELECT_X)
            value = components[select - SELECT_X];
        if (is_narrow)
            value = has_integers ? value & UINT16_MAX : half_from_float(float_from_bits(value));
        values[i] = value;
    }
}

static uint32_t from_16_bits(const Buffer *buffer, uint32_t value)
{
    if (!is_of_kind(buffer, INTEGERS))
        return float_to_bits(half_from_bits(value));
    return is_signed(buffer) ? (uint32_t)bits_sign_extend(value, 16) : value & UINT16_MAX;
}

void buffer_write_element(const Buffer *buffer, bool is_narrow, const uint32_t values[4], uint8_t *element)
{
    Uint128 bits = 0;
    unsigned position = 0;
    for (unsigned i = 0; i < 4 && buffer->widths[i]; i++) {
        unsigned width = buffer->widths[i];
        uint32_t value = is_narrow ? from_16_bits(buffer, values[i]) : values[i];
        bits |= (Uint128)(narrow(buffer, value, width) & bits_low_mask(width)) << position;
        position += width;
    }
    memcpy(element, &bits, buffer_element_bytes(buffer));
}
