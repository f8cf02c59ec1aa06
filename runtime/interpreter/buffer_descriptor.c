/* Buffer descriptors: their fields, their bounds, and the conversions of formatted elements. */
#include "runtime/interpreter/buffer_descriptor.h"

#include "support/array.h"

#include <math.h>

/* Where the fields start among the descriptor's 128 bits. */
enum {
    FIELD_STRIDE = 48,
    FIELD_RECORDS = 64,
    FIELD_SELECTS = 96,
    FIELD_FORMAT = 108, /* gfx9: NUM_FORMAT */
    FIELD_GFX9_DATA_FORMAT = 111,
    FIELD_BOUNDS = 124,
};

enum { SELECTS_ONE = 1, SELECTS_FIRST_CHANNEL = 4 };

static uint64_t field(Uint128 bits, unsigned first, unsigned width)
{
    return (uint64_t)(bits >> first & wide_mask(width));
}

/* ---- Formats ---- */

enum {
    HAS_INTEGERS = 1 << NUMBER_UINT | 1 << NUMBER_SINT,
    HAS_NORMALIZED = 1 << NUMBER_UNORM | 1 << NUMBER_SNORM,
    HAS_FIXED = HAS_INTEGERS | HAS_NORMALIZED | 1 << NUMBER_USCALED | 1 << NUMBER_SSCALED,
    HAS_FLOAT = 1 << NUMBER_FLOAT,
};

/* By gfx9's DATA_FORMAT. Its successors count through these rows, and in each through the number formats
 * that they have. */
static const struct {
    uint8_t widths[CHANNEL_COUNT];
    uint8_t numbers;
    uint8_t dropped; /* those that gfx10 has too, and gfx11 no longer */
} layouts[16] = {
    [1] = {{8}, HAS_FIXED},
    [2] = {{16}, HAS_FIXED | HAS_FLOAT},
    [3] = {{8, 8}, HAS_FIXED},
    [4] = {{32}, HAS_INTEGERS | HAS_FLOAT},
    [5] = {{16, 16}, HAS_FIXED | HAS_FLOAT},
    [6] = {{11, 11, 10}, HAS_FLOAT, HAS_FIXED},
    [7] = {{10, 11, 11}, HAS_FLOAT, HAS_FIXED},
    [8] = {{2, 10, 10, 10}, HAS_NORMALIZED | HAS_INTEGERS, HAS_FIXED},
    [9] = {{10, 10, 10, 2}, HAS_FIXED},
    [10] = {{8, 8, 8, 8}, HAS_FIXED},
    [11] = {{32, 32}, HAS_INTEGERS | HAS_FLOAT},
    [12] = {{16, 16, 16, 16}, HAS_FIXED | HAS_FLOAT},
    [13] = {{32, 32, 32}, HAS_INTEGERS | HAS_FLOAT},
    [14] = {{32, 32, 32, 32}, HAS_INTEGERS | HAS_FLOAT},
};

static void set_format(BufferView *view, unsigned layout, NumberFormat number)
{
    view->number = number;
    memcpy(view->widths, layouts[layout].widths, sizeof view->widths);
}

static void read_counted_format(BufferView *view, unsigned format, Generation generation)
{
    unsigned counted = 0;
    for (unsigned layout = 0; layout < COUNT_OF(layouts); layout++) {
        unsigned numbers = layouts[layout].numbers;
        if (generation == GENERATION_GFX10)
            numbers |= layouts[layout].dropped;
        for (NumberFormat number = NUMBER_UNORM; number <= NUMBER_FLOAT; number++)
            if (numbers >> number & 1 && ++counted == format)
                set_format(view, layout, number);
    }
}

static void read_gfx9_format(BufferView *view, unsigned layout, unsigned number_format)
{
    static const NumberFormat numbers[8] = {NUMBER_UNORM, NUMBER_SNORM, NUMBER_USCALED, NUMBER_SSCALED,
                                            NUMBER_UINT,  NUMBER_SINT,  NUMBER_FLOAT,   NUMBER_FLOAT};
    NumberFormat number = numbers[number_format];
    if (layouts[layout].numbers & (number == NUMBER_FLOAT ? HAS_FLOAT : HAS_FIXED))
        set_format(view, layout, number);
}

/* ---- The descriptor ---- */

BufferView buffer_view(Uint128 descriptor, Generation generation, bool has_index)
{
    BufferView view = {
        .base = field(descriptor, 0, 48),
        .stride = (uint32_t)field(descriptor, FIELD_STRIDE, 14),
        .records = (uint32_t)field(descriptor, FIELD_RECORDS, 32),
    };
    for (unsigned i = 0; i < CHANNEL_COUNT; i++)
        view.selects[i] = (uint8_t)field(descriptor, FIELD_SELECTS + 3 * i, 3);
    if (generation == GENERATION_GFX9) {
        view.bounds = has_index && view.stride ? BOUNDS_INDEX : BOUNDS_BYTES;
        read_gfx9_format(&view, (unsigned)field(descriptor, FIELD_GFX9_DATA_FORMAT, 4),
                         (unsigned)field(descriptor, FIELD_FORMAT, 3));
    } else {
        view.bounds = (BoundsRule)field(descriptor, FIELD_BOUNDS, 2);
        unsigned width = generation == GENERATION_GFX10 ? 7 : 6;
        read_counted_format(&view, (unsigned)field(descriptor, FIELD_FORMAT, width), generation);
    }
    return view;
}

void buffer_view_retype(BufferView *view, unsigned format, Generation generation)
{
    set_format(view, 0, NUMBER_INVALID);
    if (generation == GENERATION_GFX9)
        read_gfx9_format(view, (unsigned)field(format, 0, 4), (unsigned)field(format, 4, 3));
    else
        read_counted_format(view, format, generation);
    for (unsigned i = 0; i < CHANNEL_COUNT; i++)
        view->selects[i] = view->widths[i] ? (uint8_t)(SELECTS_FIRST_CHANNEL + i) : 0;
}

Uint128 buffer_view_encode(uint64_t base, uint32_t stride, uint32_t records, bool is_gfx9)
{
    enum { GFX9_DATA_32 = 4, GFX9_NUMBER_FLOAT = 7, GFX11_32_FLOAT = 22 };
    Uint128 bits = field(base, 0, 48) | (Uint128)stride << FIELD_STRIDE | (Uint128)records << FIELD_RECORDS;
    for (unsigned i = 0; i < CHANNEL_COUNT; i++)
        bits |= (Uint128)(SELECTS_FIRST_CHANNEL + i) << (FIELD_SELECTS + 3 * i);
    if (is_gfx9)
        return bits | (Uint128)GFX9_DATA_32 << FIELD_GFX9_DATA_FORMAT |
               (Uint128)GFX9_NUMBER_FLOAT << FIELD_FORMAT;
    return bits | (Uint128)GFX11_32_FLOAT << FIELD_FORMAT | (Uint128)BOUNDS_BYTES << FIELD_BOUNDS;
}

bool buffer_view_holds(const BufferView *view, uint32_t index, uint64_t offset, uint32_t size)
{
    uint64_t end = offset + size;
    if (view->bounds == BOUNDS_BYTES)
        return end <= view->records;
    if (view->bounds == BOUNDS_ANY_RECORDS)
        return view->records > 0;
    return index < view->records && (view->bounds == BOUNDS_INDEX || end <= view->stride);
}

bool buffer_view_holds_scalar(const BufferView *view, uint64_t offset, uint32_t size)
{
    return offset + size <= (uint64_t)MAX(view->stride, 1) * view->records;
}

/* ---- Elements. A channel is converted by way of the number that it stands for. ---- */

unsigned buffer_view_element_size(const BufferView *view)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < CHANNEL_COUNT; i++)
        bits += view->widths[i];
    return bits / 8;
}

static bool holds_integers(NumberFormat number)
{
    return HAS_INTEGERS >> number & 1;
}

static bool has_sign(NumberFormat number)
{
    return number == NUMBER_SNORM || number == NUMBER_SSCALED || number == NUMBER_SINT;
}

static double greatest_integer(NumberFormat number, unsigned width)
{
    return ldexp(1, (int)width - has_sign(number)) - 1;
}

/* Floats of 10 and 11 bits have a half's exponent, a shorter fraction and no sign. */
static unsigned bits_short_of_half(unsigned width)
{
    return width == 16 ? 0 : 15 - width;
}

static double stored_number(NumberFormat number, uint64_t bits, unsigned width)
{
    if (number == NUMBER_FLOAT)
        return float_value(IR_TYPE_HALF, bits << bits_short_of_half(width));
    double integer = has_sign(number) ? (double)wide_signed(bits, width) : (double)bits;
    if (HAS_NORMALIZED >> number & 1)
        return fmax(integer / greatest_integer(number, width), -1);
    return integer;
}

static uint64_t stored_bits(NumberFormat number, double value, unsigned width)
{
    if (number == NUMBER_FLOAT)
        return float_round(IR_TYPE_HALF, width < 16 && value < 0 ? 0 : value) >> bits_short_of_half(width);
    double greatest = greatest_integer(number, width);
    double least = has_sign(number) ? -greatest - 1 : 0;
    if (isnan(value))
        return 0;
    if (HAS_NORMALIZED >> number & 1)
        value = fmax(value, -1) * greatest;
    return (uint64_t)(int64_t)rint(fmin(fmax(value, least), greatest));
}

/* As a 32-bit register holds it. */
static uint32_t register_word(NumberFormat number, double value)
{
    return holds_integers(number) ? (uint32_t)(int64_t)value : (uint32_t)float_round(IR_TYPE_FLOAT, value);
}

static double register_number(NumberFormat number, uint64_t bits, unsigned width)
{
    if (holds_integers(number))
        return stored_number(number, bits, width);
    return float_value(width == 16 ? IR_TYPE_HALF : IR_TYPE_FLOAT, bits);
}

/* A channel that the format lacks reads as 0, or the last one as 1. Whole words are never converted. */
static uint32_t selected_word(const BufferView *view, Uint128 element, unsigned select)
{
    if (select < SELECTS_FIRST_CHANNEL)
        return register_word(view->number, select == SELECTS_ONE);
    unsigned channel = select - SELECTS_FIRST_CHANNEL, width = view->widths[channel], first = 0;
    if (!width)
        return register_word(view->number, channel == CHANNEL_COUNT - 1);
    for (unsigned i = 0; i < channel; i++)
        first += view->widths[i];
    uint64_t bits = field(element, first, width);
    if (width == 32)
        return (uint32_t)bits;
    return register_word(view->number, stored_number(view->number, bits, width));
}

Uint128 buffer_view_decode_element(const BufferView *view, Uint128 element, unsigned width)
{
    Uint128 channels = 0;
    for (unsigned i = 0; i < CHANNEL_COUNT; i++) {
        uint64_t bits = selected_word(view, element, view->selects[i]);
        if (width == 16 && !holds_integers(view->number))
            bits = float_round(IR_TYPE_HALF, float_value(IR_TYPE_FLOAT, bits));
        channels |= (bits & wide_mask(width)) << i * width;
    }
    return channels;
}

Uint128 buffer_view_encode_element(const BufferView *view, Uint128 channels, unsigned width)
{
    Uint128 element = 0;
    unsigned first = 0;
    for (unsigned i = 0; i < CHANNEL_COUNT && view->widths[i]; i++) {
        uint64_t bits = field(channels, i * width, width);
        double value = register_number(view->number, bits, width);
        if (view->widths[i] < 32)
            bits = stored_bits(view->number, value, view->widths[i]);
        else if (width == 16)
            bits = register_word(view->number, value);
        element |= (bits & wide_mask(view->widths[i])) << first;
        first += view->widths[i];
    }
    return element;
}
