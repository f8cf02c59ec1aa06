/* Constants, most of them at some edge: of a type, of the inline constants, or of a 24-bit multiplier. */
#include "fuzz/generator/generator.h"
#include "fuzz/generator/generic.h"
#include "runtime/model/scalar.h"

#include <math.h>
#include <stdlib.h>

static Uint128 any_bits(Generator *g, unsigned width)
{
    Uint128 bits = 0;
    for (unsigned i = 0; i < width; i += 16)
        bits = bits << 16 | below(g, 1 << 16);
    return bits & wide_mask(width);
}

/* A number of bits from 1 to `width`. */
static unsigned any_width(Generator *g, unsigned width)
{
    unsigned usual = ONE_OF(g, unsigned, 8, 16, 23, 24, 25, 31, 32, width, width - 1, 0, 0, 0, 0);
    return usual && usual <= width ? usual : 1 + below(g, width);
}

static Uint128 any_field(Generator *g, unsigned width)
{
    Uint128 mask = wide_mask(any_width(g, width));
    return mask << (any_width(g, width) % width);
}

static Uint128 any_integer(Generator *g, unsigned width)
{
    switch (below(g, 12)) {
    case 0:
    case 1: return (Uint128)ONE_OF(g, int, 0, 1, 1, -1, 2, 3);
    case 2:
    case 3: return (Uint128)((Int128)below(g, 84) - 18);
    case 4: return wide_mask(any_width(g, width));
    case 5: return ~wide_mask(any_width(g, width) - 1);
    case 6: return (Uint128)1 << (any_width(g, width) - 1);
    case 7: return any_field(g, width);
    case 8: return any_bits(g, any_width(g, width));
    case 9:
        return ONE_OF(g, uint64_t, 0x3f800000, 0xc0000000, 0x3c00, 0x3e22f983, 0x3ff0000000000000, 0x10001);
    default: return any_bits(g, width);
    }
}

static Uint128 any_float(Generator *g, const IrType *type)
{
    const FloatFormat *format = &float_formats[type->kind];
    double sign = chance(g, 35) ? -1 : 1;
    switch (below(g, 10)) {
    case 0:
    case 1:
    case 2: return float_round(type->kind, sign * ONE_OF(g, double, 0, 0.5, 1, 1, 2, 4, 0.15915494309189532));
    case 3:
        return float_round(type->kind, sign * ONE_OF(g, double, INFINITY, NAN, format->largest,
                                                     format->smallest_normal, format->smallest_normal / 4));
    case 4: return float_round(type->kind, sign * ldexp(1, (int)below(g, 48) - 14));
    case 5: return float_round(type->kind, sign * below(g, 1 << 16) / 777);
    case 6: return float_round(type->kind, sign * below(g, 64) / 4);
    case 7: return float_round(type->kind, sign * below(g, 300));
    default: return float_round(type->kind, sign * (1 + below(g, 1 << 16)) / 30011);
    }
}

static IrValue *repeated(Generator *g, const IrType *type, IrValue *element)
{
    if (!length_of(type))
        return element;
    IrValue *vector = ir_new_value(g->arena, IR_AGGREGATE, type, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        vector->operands[i] = element;
    return vector;
}

IrValue *splat(Generator *g, const IrType *type, Uint128 bits)
{
    return repeated(g, type, ir_constant(g->arena, ir_type_scalar(type), bits));
}

IrValue *zero_of(Generator *g, const IrType *type)
{
    return ir_type_is_aggregate(type) ? ir_new_value(g->arena, IR_ZERO, type, 0) : splat(g, type, 0);
}

IrValue *int32(Generator *g, uint32_t value)
{
    return ir_constant(g->arena, g->module->i32, value);
}

/* Never 0, nor -1 unless it has one bit. */
static Uint128 any_divisor(Generator *g, unsigned width)
{
    Uint128 bits = any_integer(g, width) & wide_mask(width);
    return bits && bits != wide_mask(width) ? bits : width > 3 ? 7 : 1;
}

static Uint128 scalar_of_kind(Generator *g, const IrType *type, String kind)
{
    unsigned width = type->bits;
    if (!kind.length)
        return ir_type_is_float(type) ? any_float(g, type) : any_integer(g, width);
    if (string_equal(kind, STRING("amount")))
        return any_width(g, width) % width;
    if (string_equal(kind, STRING("mask")))
        return wide_mask(any_width(g, width));
    if (string_equal(kind, STRING("field")))
        return any_field(g, width);
    if (string_equal(kind, STRING("power")))
        return (Uint128)1 << below(g, width);
    if (string_equal(kind, STRING("divisor")))
        return any_divisor(g, width);
    if (string_equal(kind, STRING("width")))
        return width;
    if (string_equal(kind, STRING("top")))
        return width - 1;
    if (string_equal(kind, STRING("half")))
        return width / 2;
    if (string_equal(kind, STRING("sign")))
        return (Uint128)1 << (width - 1);
    /* A recipe ends in a zero byte, so these stop in time. */
    if (kind.bytes[0] == '<')
        return below(g, (uint32_t)strtoul(kind.bytes + 1, NULL, 0));
    if (ir_type_is_float(type))
        return float_round(type->kind, strtod(kind.bytes, NULL));
    return (Uint128)strtoll(kind.bytes, NULL, 0);
}

static IrValue *literal_of_kind(Generator *g, const IrType *type, String kind)
{
    if (type->is_wide)
        return wide_constant_of_kind(g, type, kind);
    return ir_constant(g->arena, type, scalar_of_kind(g, type, kind));
}

IrValue *constant_of_kind(Generator *g, const IrType *type, String kind)
{
    if (!length_of(type) || chance(g, 40))
        return repeated(g, type, literal_of_kind(g, ir_type_scalar(type), kind));
    IrValue *vector = ir_new_value(g->arena, IR_AGGREGATE, type, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        vector->operands[i] = literal_of_kind(g, type->element, kind);
    return vector;
}

IrValue *any_constant(Generator *g, const IrType *type)
{
    if (type->kind >= IR_TYPE_VECTOR && chance(g, 10))
        return ir_new_value(g->arena, IR_ZERO, type, 0);
    if (!ir_type_is_aggregate(type))
        return constant_of_kind(g, type, STRING(""));
    IrValue *aggregate = ir_new_value(g->arena, IR_AGGREGATE, type, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        aggregate->operands[i] = any_constant(g, ir_type_member(type, i));
    return aggregate;
}
