/* Reads the terms of a sum of products, adds them, and bounds the error. */
#include "runtime/interpreter/terms.h"

Term float_term(const Machine *m, const Scalar *scalar, IrTypeKind format)
{
    Range range =
        float_range(m, scalar, format, FLAG_PASSES_ON | (format == IR_TYPE_HALF ? 0 : FLAG_FLUSHES));
    return (Term){range.value, range.loose ? fmax(range.high - range.value, range.value - range.low) : 0,
                  float_operand_doubt(scalar, &range, 0)};
}

Term integer_term(const Scalar *words, unsigned index, unsigned width, bool is_signed)
{
    const Scalar *word = &words[index * width / 32];
    uint64_t bits = (uint64_t)word->bits >> index * width % 32 & bits_low_mask(width);
    return (Term){is_signed ? (double)bits_sign_extend(bits, width) : (double)bits, 0, word->doubt};
}

Sum sum_products(Term first, const Term *a, const Term *b, unsigned count)
{
    Sum sum = {first.value, first.error, isfinite(first.value) ? fabs(first.value) : 0, first.doubt};
    for (unsigned k = 0; k < count; k++) {
        sum.value += a[k].value * b[k].value;
        if (isfinite(a[k].value) && isfinite(b[k].value))
            sum.size += fabs(a[k].value * b[k].value);
        if (a[k].error + b[k].error > 0)
            sum.error += a[k].error * (fabs(b[k].value) + b[k].error) + b[k].error * fabs(a[k].value);
        sum.doubt = MAX(sum.doubt, MAX(a[k].doubt, b[k].doubt));
    }
    return sum;
}

Scalar settle_float(const Machine *m, Sum sum, IrTypeKind format, unsigned count)
{
    /* Whether a partial sum overflows depends on the order, and on whether products are fused. */
    if (sum.doubt || sum.size > float_formats[format].largest)
        return scalar_unknown(float_round(format, sum.value), sum.doubt);
    /* Partial sums are floats or wider. A sum of doubles has also been rounded here, as often. */
    double step =
        format == IR_TYPE_DOUBLE ? 2 * float_ulp(format, sum.size) : float_ulp(IR_TYPE_FLOAT, sum.size);
    double error = sum.error + (count + 1) * step + float_ulp(format, sum.size);
    return float_settle(m, format, (Range){sum.value, sum.value, sum.value, .known = true},
                        (Allowance){error, .flushes = true, .any_zero = true});
}

Scalar settle_integer(Sum sum, bool is_signed, bool clamps)
{
    double value = !clamps     ? sum.value
                   : is_signed ? fmax(INT32_MIN, fmin(sum.value, INT32_MAX))
                               : fmin(sum.value, UINT32_MAX);
    return scalar_derived((uint32_t)(int64_t)value, sum.doubt);
}

/* ---- Fields ---- */

Scalar leaves_field(const Scalar *leaves, unsigned leaf_width, unsigned first, unsigned width)
{
    if (width == leaf_width && first % width == 0)
        return leaves[first / width];
    Uint128 bits = 0, unknown = 0;
    Doubt doubt = DOUBT_NONE;
    for (unsigned i = (first + width - 1) / leaf_width + 1; i-- > first / leaf_width;) {
        bits = bits << leaf_width | leaves[i].bits;
        unknown = unknown << leaf_width | scalar_unknown_bits(&leaves[i], leaf_width);
        doubt = MAX(doubt, leaves[i].doubt);
    }
    unsigned shift = first % leaf_width;
    return scalar_partly_known(bits >> shift & wide_mask(width), unknown >> shift, doubt, width);
}

void leaves_set_field(Scalar *leaves, unsigned leaf_width, unsigned first, unsigned width, Scalar field)
{
    if (width == leaf_width && first % width == 0) {
        leaves[first / width] = field;
        return;
    }
    unsigned shift = first % leaf_width;
    Uint128 changed = wide_mask(width) << shift, bits = field.bits << shift;
    Uint128 unknown = scalar_unknown_bits(&field, width) << shift;
    for (Scalar *leaf = &leaves[first / leaf_width]; changed; leaf++) {
        Doubt doubt = MIN(MAX(leaf->doubt, field.doubt), DOUBT_UNDEF);
        *leaf = scalar_partly_known(((leaf->bits & ~changed) | bits) & wide_mask(leaf_width),
                                    (scalar_unknown_bits(leaf, leaf_width) & ~changed) | unknown, doubt,
                                    leaf_width);
        changed >>= leaf_width;
        bits >>= leaf_width;
        unknown >>= leaf_width;
    }
}
