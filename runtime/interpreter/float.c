/* Float arithmetic on ranges: reads operands as ranges, carries them through an operation by its corners, and
 * rounds the result back to a Scalar.
 *
 * A product that may be contracted gets a range that also holds its unrounded value. Only an operation that
 * may fuse with it sees that; the others round the range's ends first. */
#include "runtime/interpreter/floats.h"

#include <float.h>

/* ---- From scalars to ranges ---- */

/* Arithmetic on bfloats is done in floats, although their mode is the other one. */
static DenormalMode mode_of(const Machine *m, IrTypeKind format)
{
    const FloatMode *mode = &m->frame->float_mode;
    if (format != IR_TYPE_BFLOAT)
        return format == IR_TYPE_FLOAT ? mode->f32 : mode->other;
    return (DenormalMode){mode->f32.results || mode->other.results ? DENORMALS_DYNAMIC : DENORMALS_KEPT,
                          mode->f32.operands || mode->other.operands ? DENORMALS_DYNAMIC : DENORMALS_KEPT};
}

static bool is_denormal(IrTypeKind format, double value)
{
    return value != 0 && fabs(value) < float_formats[format].smallest_normal;
}

static double rounded(IrTypeKind format, double value)
{
    return format == IR_TYPE_FLOAT ? (float)value : float_value(format, float_round(format, value));
}

/* As `<`, but -0 is less than +0. */
static bool is_below(double a, double b)
{
    return a < b || (a == b && signbit(a) && !signbit(b));
}

static void include(Range *range, double value)
{
    range->known &= !isnan(value) == !isnan(range->value);
    if (is_below(value, range->low)) {
        range->low = value;
        range->loose = true;
    }
    if (is_below(range->high, value)) {
        range->high = value;
        range->loose = true;
    }
}

static void include_both_zeros(Range *range)
{
    if (range->low <= 0 && range->high >= 0) {
        include(range, -0.0);
        include(range, 0.0);
    }
}

static void include_flushed(Range *range, IrTypeKind format)
{
    double smallest = float_formats[format].smallest_normal;
    if (range->low > 0 && range->low < smallest)
        include(range, 0.0);
    if (range->high < 0 && range->high > -smallest)
        include(range, -0.0);
}

static void widen(Range *range, double error)
{
    double low = range->low - error, high = range->high + error;
    include(range, range->low - low < error ? nextafter(low, -INFINITY) : low);
    include(range, high - range->high < error ? nextafter(high, INFINITY) : high);
}

/* Unknown bits that are only the low ones still leave a range. */
static void bound_by_bits(Range *range, const Scalar *scalar, IrTypeKind format)
{
    unsigned width = float_formats[format].width;
    Uint128 unknown = scalar_unknown_bits(scalar, width);
    double most = float_value(format, scalar->bits | unknown);
    range->known = scalar->doubt <= DOUBT_CHOICE && !(unknown >> (width - 1)) && isfinite(most);
    include(range, float_value(format, scalar->bits & ~unknown));
    include(range, most);
}

Range float_range(const Machine *m, const Scalar *scalar, IrTypeKind format, uint32_t flags)
{
    double value = float_value(format, scalar->bits);
    Range range = {value, value, value, .known = true};
    if (scalar->doubt && (scalar->doubt != DOUBT_NEAR || scalar->format != format)) {
        bound_by_bits(&range, scalar, format);
    } else if (isnan(value)) {
        range.signalling = !(scalar->bits >> (float_formats[format].fraction_bits - 1) & 1);
    } else if (scalar->doubt && flags & IR_CONTRACT) {
        widen(&range, scalar->error);
    } else if (scalar->doubt) {
        include(&range, rounded(format, value - scalar->error));
        include(&range, rounded(format, value + scalar->error));
    }
    if (scalar->doubt || flags & IR_NSZ)
        include_both_zeros(&range);
    Denormals denormals = flags & FLAG_READS_BITS ? DENORMALS_KEPT : mode_of(m, format).operands;
    /* A compiler that fuses or regroups operations may never form this operand. */
    bool is_formed = !scalar->doubt && !(flags & (IR_CONTRACT | IR_REASSOC | FLAG_PASSES_ON));
    if (denormals == DENORMALS_FLUSHED && is_formed && is_denormal(format, value)) {
        range.value = range.low = range.high = copysign(0, value);
        if (flags & IR_NSZ)
            include_both_zeros(&range);
    } else if (denormals != DENORMALS_KEPT || flags & FLAG_FLUSHES) {
        include_flushed(&range, format);
    }
    return range;
}

/* ---- From ranges to scalars ---- */

static Scalar near(IrTypeKind format, uint64_t bits, double error)
{
    return (Scalar){.bits = bits, .error = error, .doubt = DOUBT_NEAR, .format = (uint8_t)format};
}

/* A NaN may be passed on as it came, so it is kept signalling here if it may be. */
static Scalar any_nan(IrTypeKind format, bool signalling)
{
    unsigned quiet = float_formats[format].fraction_bits - 1;
    return near(format, float_round(format, INFINITY) | UINT64_C(1) << (quiet - signalling), 0);
}

Scalar float_settle(const Machine *m, IrTypeKind format, Range result, Allowance allowance)
{
    uint64_t bits = float_round(format, result.value);
    if (!result.known || !(allowance.error < INFINITY))
        return scalar_unknown(bits, DOUBT_CHOICE);
    if (isnan(result.value))
        return any_nan(format, result.signalling);
    if (allowance.error > 0 && isfinite(result.low) && isfinite(result.high))
        widen(&result, allowance.error);

    double value = float_value(format, bits);
    Range range = {value, value, value, .known = true};
    if (result.loose) {
        include(&range, rounded(format, result.low));
        include(&range, rounded(format, result.high));
    }
    if (allowance.unrounded) {
        include(&range, result.low);
        include(&range, result.high);
    }
    if (allowance.flushes || mode_of(m, format).results != DENORMALS_KEPT) {
        include_flushed(&result, format); /* a result may be flushed before it is rounded */
        if (result.low == 0 || result.high == 0)
            include(&range, result.low == 0 ? result.low : result.high);
    }
    if (allowance.any_zero)
        include_both_zeros(&range);
    if (!range.loose)
        return scalar_exact(bits);
    double error = fmax(range.high - value, value - range.low);
    return isfinite(error) && isfinite(value) ? near(format, bits, error)
                                              : scalar_unknown(bits, DOUBT_CHOICE);
}

Scalar float_apply_flags(const Scalar *scalar, const IrType *type, uint32_t flags)
{
    if (!ir_type_is_float(type))
        return *scalar;
    double value = float_value(type->kind, scalar->bits);
    if ((flags & IR_NNAN && isnan(value)) || (flags & IR_NINF && isinf(value)))
        return scalar_unknown(scalar->bits, DOUBT_POISON);
    return flags & IR_NSZ && value == 0 && !scalar->doubt ? near(type->kind, (uint64_t)scalar->bits, 0)
                                                          : *scalar;
}

Doubt float_operand_doubt(const Scalar *scalar, const Range *range, uint32_t flags)
{
    if ((flags & IR_NNAN && isnan(range->value)) || (flags & IR_NINF && isinf(range->value)))
        return DOUBT_POISON;
    return range->known ? DOUBT_NONE : MAX(scalar->doubt, DOUBT_CHOICE);
}

/* ---- Operations ---- */

/* Only these can take a product before it is rounded. */
static uint32_t operand_flags(const Operation *operation)
{
    unsigned code = operation->code;
    uint32_t flags = operation->flags & ~IR_CONTRACT;
    if (code == IR_FPEXT || ((code == IR_FADD || code == IR_FSUB) && operation->flags & IR_CONTRACT))
        flags |= IR_CONTRACT;
    return flags | (float_ignores_denormals(operation) ? FLAG_FLUSHES : 0);
}

static void include_corners(const Operation *operation, const Range *x, Range *result)
{
    unsigned loose = 0;
    for (unsigned i = 0; i < operation->operand_count; i++)
        loose |= (unsigned)x[i].loose << i;
    if (!loose)
        return;
    for (unsigned corner = loose;; corner = (corner - 1) & loose) {
        double at[3] = {0};
        for (unsigned i = 0; i < operation->operand_count; i++)
            at[i] = corner >> i & 1 ? x[i].high : x[i].low;
        include(result, float_evaluate(operation, at));
        if (!corner)
            return;
    }
}

/* Whether the result is one of the operands, give or take its sign, as with x * 1.0 or a maximum. A compiler
 * may then leave the operation out, and with it the flushing of that operand. */
static bool passes_operand_on(const Operation *operation, const Scalar *const *in)
{
    double values[3] = {0};
    unsigned float_count = operation->integer_bits ? 1 : operation->operand_count;
    for (unsigned i = 0; i < float_count; i++)
        values[i] = float_value(operation->source->kind, in[i]->bits);
    if (operation->integer_bits)
        values[1] = (double)wide_signed(in[1]->bits, operation->integer_bits);
    double result = float_evaluate(operation, values);
    for (unsigned i = 0; i < float_count; i++)
        if (fabs(result) == fabs(values[i]) && is_denormal(operation->source->kind, result))
            return true;
    return false;
}

Scalar float_compute(const Machine *m, const Operation *operation, const Scalar *const *in)
{
    IrTypeKind format = operation->type->kind;
    uint32_t flags = operand_flags(operation);
    if (mode_of(m, operation->source->kind).operands == DENORMALS_FLUSHED &&
        operation->code != CALL(canonicalize) && passes_operand_on(operation, in))
        flags |= FLAG_PASSES_ON;
    Range x[3] = {0};
    double values[3] = {0};
    Doubt doubt = DOUBT_NONE;
    bool signalling = false;
    for (unsigned i = 0; i < operation->operand_count; i++) {
        if (i == 1 && operation->integer_bits) {
            double exponent = (double)wide_signed(in[i]->bits, operation->integer_bits);
            x[i] = (Range){exponent, exponent, exponent, .known = !in[i]->doubt};
        } else {
            x[i] = float_range(m, in[i], operation->source->kind, flags);
        }
        values[i] = x[i].value;
        signalling |= x[i].signalling;
        doubt = MAX(doubt, float_operand_doubt(in[i], &x[i], flags));
    }
    double value = float_evaluate(operation, values);
    if (doubt)
        return scalar_unknown(float_round(format, value), doubt);
    Range result = {value, value, value, .known = true, .signalling = signalling};
    include_corners(operation, x, &result);
    Allowance allowance = float_allowance(operation, x, &result);
    Scalar scalar = float_settle(m, format, result, allowance);

    /* A double cannot hold the unrounded product of two others. */
    if (allowance.unrounded && format == IR_TYPE_DOUBLE && operation->code == IR_FMUL &&
        scalar.doubt <= DOUBT_NEAR && isfinite(values[0]) && isfinite(values[1])) {
        if (!isfinite(value))
            return scalar_unknown(scalar.bits, DOUBT_CHOICE);
        if (scalar.doubt || fma(values[0], values[1], -value) != 0 ||
            (fabs(value) < 0x1p-960 && values[0] && values[1]))
            scalar =
                near(format, (uint64_t)scalar.bits,
                     (scalar.doubt ? scalar.error : 0) + fmax(0.49 * float_ulp(format, value), DBL_TRUE_MIN));
    }
    if (mode_rounds_unusually(&m->wave->mode))
        scalar = mode_round_result(m, operation, x, &scalar);
    return flags & (IR_NNAN | IR_NINF | IR_NSZ) ? float_apply_flags(&scalar, operation->type, flags) : scalar;
}

void rule_float(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    *out = float_compute(m, &step->operation, in);
}

void rule_multiply_add(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Operation operation = step->operation;
    operation.code = CALL(fma);
    Scalar fused = float_compute(m, &operation, in);
    operation.operand_count = 2;
    operation.code = IR_FMUL;
    Scalar product = float_compute(m, &operation, in);
    operation.code = IR_FADD;
    Scalar apart = float_compute(m, &operation, (const Scalar *[]){&product, in[2]});
    *out = scalar_merge(&fused, &apart, operation.type);
}

/* These change only the sign bit, whatever the mode, and so keep an error bound as it is. */
void rule_float_sign(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    const Operation *operation = &step->operation;
    unsigned width = operation->type->bits;
    Scalar value = float_apply_flags(in[0], operation->type, operation->flags);
    Scalar donor = operation->code == CALL(copysign)
                       ? float_apply_flags(in[1], operation->type, operation->flags)
                       : scalar_exact(0);
    Uint128 sign = (Uint128)1 << (width - 1);
    Uint128 bits =
        operation->code == IR_FNEG ? value.bits ^ sign : (value.bits & ~sign) | (donor.bits & sign);
    Uint128 unknown_sign = donor.doubt ? scalar_unknown_bits(&donor, width) & sign : 0;
    Doubt doubt = MAX(value.doubt, donor.doubt);
    if (doubt == DOUBT_POISON) {
        *out = scalar_unknown(bits, doubt);
    } else if (!unknown_sign &&
               (!value.doubt || (value.doubt == DOUBT_NEAR && value.format == operation->type->kind))) {
        *out = value;
        out->bits = bits;
    } else {
        Uint128 kept =
            scalar_unknown_bits(&value, width) & (operation->code == IR_FNEG ? ~(Uint128)0 : ~sign);
        *out = scalar_partly_known(bits, kept | unknown_sign, doubt, width);
    }
}
