/* Each number is a function of its random bits and its theme alone. */
#include "runtime/compare/numbers.h"

#include "runtime/interpreter/coverage.h"
#include "runtime/model/float_bits.h"
#include "runtime/model/memory.h"

/* ---- Numbers that stand alone ---- */

static Uint128 edge_integer(uint64_t random, unsigned width)
{
    static const uint8_t places[] = {0, 0, 1, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 63, 64};
    unsigned place = random % 4 == 0   ? width - 1
                     : random % 4 == 1 ? (random >> 8) % width
                                       : places[random >> 8 & 15];
    Uint128 bits = ((Uint128)1 << place % width) + (random >> 16 & 3) - 2 + (random >> 18 & 1);
    return random >> 20 & 3 ? bits : -bits;
}

static Uint128 invent_integer(uint64_t random, Style style, unsigned width)
{
    Uint128 any = (Uint128)memory_hash(1, random) << 64 | memory_hash(2, random);
    uint64_t rest = random >> 8;
    switch (style) {
    case STYLE_SMALL: return width == 1 ? rest : 1 + rest % (rest >> 40 & 1 ? 40 : 7);
    case STYLE_TINY: return rest % 4;
    case STYLE_ALIGNED: return width <= 4 ? rest : rest % 8 * 16;
    case STYLE_PLAIN: return any;
    default: break;
    }
    switch (random % 8) {
    case 0:
    case 1: return any;
    case 2: return any & wide_mask(1 + rest % width);
    case 3: return (Uint128)(rest % 80) - 16;
    case 4: return rest % 3;
    default: return edge_integer(rest, width);
    }
}

static uint64_t edge_float(uint64_t random, IrTypeKind format)
{
    const FloatFormat *limits = &float_formats[format];
    const double edges[] = {0,
                            0,
                            1,
                            0.5,
                            1.5,
                            2.5,
                            255,
                            65504,
                            0x1p15,
                            0x1p23,
                            0x1p24,
                            0x1p31,
                            0x1p32,
                            0x1p52,
                            0x1p63,
                            0x1p64,
                            NAN,
                            INFINITY,
                            limits->largest,
                            limits->smallest_normal};
    uint64_t bits = float_round(format, edges[random % COUNT_OF(edges)]);
    unsigned step = random >> 16 & 7; /* to a neighbour: so denormals and signalling NaNs come too */
    if (step == 2)
        bits ^= UINT64_C(1) << (random >> 24) % limits->fraction_bits;
    return (bits + (step == 0) - (step == 1 && bits)) | (uint64_t)(random >> 20 & 3 ? 0 : 1)
                                                            << (limits->width - 1);
}

static uint64_t invent_float(uint64_t random, Style style, IrTypeKind format)
{
    uint64_t rest = memory_hash(3, random);
    double fraction = (double)(int64_t)rest * 0x1p-63;
    if (style == STYLE_TINY || style == STYLE_ALIGNED)
        return float_round(format, (double)(rest % 4));
    if (style == STYLE_SMALL)
        return float_round(format,
                           rest % 2 ? 0.25 * (double)(1 + rest / 2 % 40) : 0.125 + 8 * fabs(fraction));
    switch (style == STYLE_PLAIN ? 0 : random % 8) {
    case 0:
    case 1:
    case 2: return float_round(format, ldexp(fraction, (int)(random >> 8 & 7) - 1));
    case 3: return float_round(format, 0.5 * ((double)(rest % 33) - 16));
    case 4: return rest;
    default: return edge_float(rest, format);
    }
}

/* One of the IR's own constants, or a neighbour. False if it has none of that kind. */
static bool borrow_constant(const Reach *reach, uint64_t random, const IrType *type, Uint128 *bits)
{
    static const GoalKind sides[4] = {GOAL_EQUAL, GOAL_EQUAL, GOAL_JUST_BELOW, GOAL_JUST_ABOVE};
    uint64_t choice = memory_hash(6, random);
    if (ir_type_is_float(type) && reach->floats.count)
        *bits = float_round(type->kind, reach->floats.items[choice / 4 % reach->floats.count]);
    else if (type->kind == IR_TYPE_INTEGER && reach->integers.count)
        *bits = reach->integers.items[choice / 4 % reach->integers.count] & wide_mask(type->bits);
    else
        return false;
    /* A sum with a constant carries from the constant's negation on. */
    if (type->kind == IR_TYPE_INTEGER && choice >> 62 == 0)
        *bits = -*bits & wide_mask(type->bits);
    *bits = coverage_boundary(type, sides[choice % 4], *bits);
    return true;
}

/* ---- Numbers with a theme ---- */

/* A theme's numbers are all positive, all negative, or of either sign. */
static bool is_negative(uint64_t theme, uint64_t random)
{
    return theme % 4 < 2 ? random & 1 : theme % 4 == 3;
}

static Uint128 scaled_integer(uint64_t theme, uint64_t random, unsigned width)
{
    uint64_t length = theme >> 8 & 1 ? theme >> 16 : random >> 16;
    Uint128 size = invent_integer(random, STYLE_PLAIN, width) & wide_mask(1 + length % width);
    return is_negative(theme, random) ? -size : size;
}

/* The exponents lie near 0, near a constant's, near that of the denormals, or anywhere. */
static uint64_t scaled_float(const Reach *reach, uint64_t theme, uint64_t random, IrTypeKind format)
{
    int least = ilogb(float_formats[format].smallest_normal), most = ilogb(float_formats[format].largest);
    uint64_t choice = theme >> 16;
    double constant = reach->floats.count ? reach->floats.items[choice % reach->floats.count] : 1;
    const int centres[] = {
        (int)(choice % 16) - 7,
        (int)(choice % 16) - 7,
        isnormal(constant) ? ilogb(constant) + 1 : 0,
        least / (1 + (int)(choice % 2)) - (int)(choice / 2 % 8),
        least + (int)(choice % (unsigned)(most - least)),
    };
    int spread = 1 << (theme >> 4) % 4;
    int exponent =
        centres[(theme >> 8) % COUNT_OF(centres)] + (int)((random >> 1) % (unsigned)spread) - spread / 2;
    /* With few digits, sums and products are exact, and roundings meet ties. */
    unsigned digits = theme >> 12 & 1 ? 64 : 2 + (theme >> 40) % 12;
    uint64_t fraction = memory_hash(3, random) & ~bits_low_mask(64 - digits);
    /* One far digit more breaks the tie, which code that rounds twice does not see. */
    if (theme >> 13 & 1 && random >> 50 & 1)
        fraction ^= UINT64_C(1) << (63 - (random >> 51) % (float_formats[format].fraction_bits + 1));
    double size = ldexp((double)fraction, MIN(exponent, most) - 64);
    return float_round(format, is_negative(theme, random) ? -size : size);
}

static Uint128 whole_number(const IrType *type, uint64_t theme, uint64_t random)
{
    int64_t number = (int64_t)((random >> 8) % (UINT64_C(2) << (theme >> 8) % 3));
    if (is_negative(theme, random))
        number = -number;
    return ir_type_is_float(type) ? float_round(type->kind, (double)number) : (Uint128)number;
}

static Uint128 plain_number(const Reach *reach, const IrType *type, Style style, uint64_t theme,
                            uint64_t random)
{
    bool is_float = ir_type_is_float(type);
    uint64_t rarity = UINT64_C(2) << (theme >> 48) % 8;
    Uint128 borrowed;
    if (style == STYLE_MIXED && random >> 61 == 0 && borrow_constant(reach, random, type, &borrowed))
        return borrowed;
    if (style < STYLE_SCALED)
        return is_float ? invent_float(random, style, type->kind) : invent_integer(random, style, type->bits);
    if (style == STYLE_WHOLE)
        return whole_number(type, theme, random);
    if (style == STYLE_SPARSE && (random >> 40) % rarity)
        return 0;
    if (style == STYLE_SPIKED && (random >> 40) % rarity == 0)
        return is_float ? edge_float(random, type->kind) : edge_integer(random, type->bits);
    if (style == STYLE_REPEATED)
        random = memory_hash(theme, random % rarity);
    return is_float ? scaled_float(reach, theme, random, type->kind)
                    : scaled_integer(theme, random, type->bits);
}

/* Optimized IR loads floats, and several short numbers at once, as one integer. So in a quarter of the
 * themes an integer is made of such pieces. */
Uint128 number_invent(const Reach *reach, const IrType *type, Style style, uint64_t theme, uint64_t random)
{
    static const IrType pieces[] = {
        {.kind = IR_TYPE_INTEGER, .bits = 8}, {.kind = IR_TYPE_INTEGER, .bits = 16},
        {.kind = IR_TYPE_HALF, .bits = 16},   {.kind = IR_TYPE_BFLOAT, .bits = 16},
        {.kind = IR_TYPE_FLOAT, .bits = 32},  {.kind = IR_TYPE_INTEGER, .bits = 32},
    };
    const IrType *piece = &pieces[(theme >> 54) % COUNT_OF(pieces)];
    if (style < STYLE_SCALED || type->kind != IR_TYPE_INTEGER || (theme >> 52) % 4 ||
        type->bits % piece->bits)
        return plain_number(reach, type, style, theme, random);
    Uint128 bits = 0;
    for (unsigned at = 0; at < type->bits; at += piece->bits)
        bits |= (plain_number(reach, piece, style, theme, memory_hash(random, at)) & wide_mask(piece->bits))
                << at;
    return bits;
}
