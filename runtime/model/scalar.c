/* Doubtful scalars, and the four float formats. */
#include "runtime/model/scalar.h"

#include "runtime/model/float_bits.h"

#include <float.h>

const FloatFormat float_formats[IR_TYPE_DOUBLE + 1] = {
    [IR_TYPE_HALF] = {16, 10, 0x1p-14, 0x1.ffcp15},
    [IR_TYPE_BFLOAT] = {16, 7, 0x1p-126, 0x1.fep127},
    [IR_TYPE_FLOAT] = {32, 23, FLT_MIN, FLT_MAX},
    [IR_TYPE_DOUBLE] = {64, 52, DBL_MIN, DBL_MAX},
};

double float_value(IrTypeKind format, Uint128 bits)
{
    switch (format) {
    case IR_TYPE_HALF: return half_from_bits((uint32_t)bits);
    case IR_TYPE_BFLOAT: return bfloat_from_bits((uint32_t)bits);
    case IR_TYPE_FLOAT: return float_from_bits((uint32_t)bits);
    default: return double_from_bits((uint64_t)bits);
    }
}

/* Going through a float is safe if that step rounds to odd, which keeps a trace of what it dropped. */
static uint32_t round_to_bfloat(double value)
{
    float narrow = (float)value;
    uint32_t bits = float_to_bits(narrow);
    if (narrow != value && !isnan(value))
        bits = (bits - (fabsf(narrow) > fabs(value))) | 1;
    return bfloat_to_bits(float_from_bits(bits));
}

uint64_t float_round(IrTypeKind format, double value)
{
    switch (format) {
    case IR_TYPE_HALF: return half_to_bits(value);
    case IR_TYPE_BFLOAT: return round_to_bfloat(value);
    case IR_TYPE_FLOAT: return float_to_bits((float)value);
    default: return double_to_bits(value);
    }
}

unsigned float_class(IrTypeKind format, Uint128 bits)
{
    double value = float_value(format, bits), size = fabs(value);
    if (isnan(value))
        return bits >> (float_formats[format].fraction_bits - 1) & 1;
    unsigned distance = (size > 0) + (size >= float_formats[format].smallest_normal) + (size == INFINITY);
    return signbit(value) ? 5 - distance : 6 + distance;
}

double float_ulp(IrTypeKind format, double value)
{
    const FloatFormat *limits = &float_formats[format];
    double size = isfinite(value) ? MAX(fabs(value), limits->smallest_normal) : limits->smallest_normal;
    double power = double_from_bits(double_to_bits(size) >> 52 << 52);
    return power / (double)(UINT64_C(1) << limits->fraction_bits);
}

Scalar scalar_partly_known(Uint128 bits, Uint128 unknown, Doubt doubt, unsigned width)
{
    Scalar scalar = scalar_unknown(bits, doubt);
    scalar.unknown = (uint64_t)unknown;
    return unknown & wide_mask(width) ? scalar : scalar_exact(bits);
}

/* The bits that are not the same all through the float's range. */
static uint64_t bits_of_range(const Scalar *near)
{
    const FloatFormat *format = &float_formats[near->format];
    uint64_t sign = UINT64_C(1) << (format->width - 1);
    double size = fabs(float_value(near->format, near->bits));
    if (isnan(size))
        return sign | bits_low_mask(format->fraction_bits);
    uint64_t least = float_round(near->format, size > near->error ? size - near->error : 0);
    uint64_t most = float_round(near->format, size + near->error);
    return bits_low_mask(bits_length(least ^ most)) | (least ? 0 : sign);
}

Uint128 scalar_unknown_bits(const Scalar *scalar, unsigned width)
{
    switch ((Doubt)scalar->doubt) {
    case DOUBT_NONE: return 0;
    case DOUBT_NEAR: return bits_of_range(scalar);
    case DOUBT_ADDRESS: return wide_mask(width) & ~wide_mask(scalar->alignment);
    default: return wide_mask(width) & (~wide_mask(64) | scalar->unknown);
    }
}

static bool is_float_range(const Scalar *scalar, IrTypeKind format)
{
    return scalar->doubt == DOUBT_NONE || (scalar->doubt == DOUBT_NEAR && scalar->format == format);
}

Scalar scalar_merge(const Scalar *chosen, const Scalar *other, const IrType *type)
{
    if (scalar_is_same(chosen, other))
        return *chosen;
    if (ir_type_is_float(type) && is_float_range(chosen, type->kind) && is_float_range(other, type->kind)) {
        double gap = fabs(float_value(type->kind, chosen->bits) - float_value(type->kind, other->bits));
        double error = MAX(chosen->doubt ? chosen->error : 0, gap + (other->doubt ? other->error : 0));
        if (isfinite(gap) && isfinite(error))
            return (Scalar){.bits = chosen->bits, .error = error, .doubt = DOUBT_NEAR, .format = type->kind};
    }
    Uint128 unknown = scalar_unknown_bits(chosen, type->bits) | scalar_unknown_bits(other, type->bits);
    return scalar_partly_known(chosen->bits, unknown | (chosen->bits ^ other->bits), chosen->doubt,
                               type->bits);
}

bool scalar_admits(const Scalar *scalar, Uint128 bits, unsigned width)
{
    if (scalar->format && scalar->doubt <= DOUBT_NEAR) {
        double wanted = float_value(scalar->format, scalar->bits), got = float_value(scalar->format, bits);
        if (isnan(wanted))
            return isnan(got);
        if (scalar->doubt == DOUBT_NEAR)
            return got == wanted || fabs(got - wanted) <= scalar->error;
    }
    return !((scalar->bits ^ bits) & wide_mask(width) & ~scalar_unknown_bits(scalar, width));
}

const IrType *leaf_type(const IrType *type, uint64_t leaf)
{
    while (type->kind >= IR_TYPE_VECTOR) {
        if (type->kind == IR_TYPE_STRUCT) {
            const IrType *const *field = type->fields;
            for (; leaf >= (*field)->scalar_count; field++)
                leaf -= (*field)->scalar_count;
            type = *field;
        } else {
            type = type->element;
            leaf %= type->scalar_count;
        }
    }
    if (type->is_wide)
        return leaf + 1 < type->scalar_count ? type->word : type->last_word;
    return type;
}

uint64_t leaves_before(const IrType *type, uint64_t member)
{
    if (type->kind != IR_TYPE_STRUCT)
        return member * type->element->scalar_count;
    uint64_t count = 0;
    for (uint64_t i = 0; i < member; i++)
        count += type->fields[i]->scalar_count;
    return count;
}
