/* Float intrinsics that only this hardware has, as its manual defines them. */
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/wave_rules.h"

/* ---- Argument reduction ---- */

/* Bit 0 is worth a half. The hardware has 1,201 bits, of which the last is 0. */
static unsigned bit_of_two_over_pi(unsigned place)
{
    static const char digits[] =
        "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1d"
        "eb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b"
        "5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7"
        "b";
    if (place / 4 >= strlen(digits))
        return 0;
    char digit = digits[place / 4];
    unsigned value = (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    return value >> (3 - place % 4) & 1;
}

/* llvm.amdgcn.trig.preop gives the nth 53 bits of 2/pi, not counting those whose product with the angle is a
 * whole number of turns. For the largest angles they are scaled, lest they be denormal. */
void rule_two_over_pi(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { BITS = 53, LARGE_EXPONENT = 1077, SCALED_EXPONENT = 1968, SCALE = 128 };
    (void)step;
    Range angle = float_range(m, in[0], IR_TYPE_DOUBLE, FLAG_READS_BITS);
    Doubt doubt = MAX(float_operand_doubt(in[0], &angle, 0), in[1]->doubt);
    if (angle.loose && fmax(fabs(angle.low), fabs(angle.high)) >= 0x1p54)
        doubt = MAX(doubt, DOUBT_CHOICE);

    unsigned exponent = in[0]->bits >> 52 & 0x7ff;
    unsigned first = BITS * (in[1]->bits & 31) + (MAX(exponent, LARGE_EXPONENT) - LARGE_EXPONENT);
    uint64_t segment = 0;
    for (unsigned i = 0; i < BITS; i++)
        segment = segment << 1 | bit_of_two_over_pi(first + i);
    double value = ldexp((double)segment, (exponent >= SCALED_EXPONENT ? SCALE : 0) - (int)(first + BITS));
    if (segment && !isnormal(value)) /* the manual does not say how that is rounded */
        doubt = MAX(doubt, DOUBT_CHOICE);
    *out = scalar_derived(double_to_bits(value), doubt);
}

/* ---- Products as Direct3D 9 has them: zero times anything is zero ---- */

static Scalar compute(const Machine *m, const Step *step, unsigned code, unsigned count,
                      const Scalar *const *in)
{
    Operation operation = step->operation;
    operation.code = code;
    operation.operand_count = count;
    return float_compute(m, &operation, in);
}

void rule_legacy_product(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    bool adds = step->operation.code == CALL(amdgcn_fma_legacy);
    Scalar usual = adds ? compute(m, step, CALL(fma), 3, in) : compute(m, step, IR_FMUL, 2, in);
    bool is_zero = false;
    bool may_be_zero = false;
    for (unsigned i = 0; i < 2; i++) {
        Range factor = float_range(m, in[i], IR_TYPE_FLOAT, 0);
        is_zero |= factor.known && factor.low == 0 && factor.high == 0;
        may_be_zero |= factor.low <= 0 && factor.high >= 0;
    }
    *out = usual;
    if (!may_be_zero || usual.doubt >= DOUBT_UNDEF)
        return;

    Scalar without_product = scalar_exact(0);
    if (adds) { /* the manual gives the addend itself, and LLVM its sum with +0 */
        Scalar sum = compute(m, step, IR_FADD, 2, (const Scalar *[]){&without_product, in[2]});
        without_product = scalar_merge(&sum, in[2], step->operation.type);
    }
    without_product = float_apply_flags(&without_product, step->operation.type, step->operation.flags);
    *out = is_zero ? without_product : scalar_merge(&usual, &without_product, step->operation.type);
}

/* ---- What may flush denormals, whatever the mode says ---- */

static bool may_be_denormal(const Machine *m, const Scalar *scalar, IrTypeKind format)
{
    Range range = float_range(m, scalar, format, FLAG_READS_BITS);
    double smallest = float_formats[format].smallest_normal;
    return range.low < smallest && range.high > -smallest && (range.low != 0 || range.high != 0);
}

/* The product is rounded, and then the sum. */
void rule_flushing_multiply_add(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Step plain = *step;
    plain.operation.flags &= ~IR_CONTRACT;
    Scalar product = compute(m, &plain, IR_FMUL, 2, in);
    *out = compute(m, &plain, IR_FADD, 2, (const Scalar *[]){&product, in[2]});
    const Scalar *values[] = {in[0], in[1], in[2], &product, out};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (may_be_denormal(m, values[i], step->operation.type->kind))
            *out = scalar_unknown(out->bits, out->doubt);
}

/* Within 2.5 ulp, for operands and results that are not denormal. */
void rule_fast_division(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Step relaxed = *step;
    relaxed.operation.flags |= IR_RELAXED;
    *out = compute(m, &relaxed, IR_FDIV, 2, in);
    if (may_be_denormal(m, in[0], IR_TYPE_FLOAT) || may_be_denormal(m, in[1], IR_TYPE_FLOAT) ||
        may_be_denormal(m, out, IR_TYPE_FLOAT))
        *out = scalar_unknown(out->bits, out->doubt);
}

/* An infinity becomes the greatest finite number. What a NaN becomes is left open. */
void rule_clamped_root(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    IrTypeKind format = step->operation.type->kind;
    *out = compute(m, step, CALL(amdgcn_rsq), 1, in);
    double value = float_value(format, out->bits);
    if (isinf(value) && !out->doubt)
        *out = scalar_exact(float_round(format, copysign(float_formats[format].largest, value)));
    else if (!isfinite(value))
        *out = scalar_unknown(out->bits, out->doubt);
}

/* ---- Cube maps ---- */

/* The axis along which the direction is longest picks the face, and a later axis wins a tie. */
static double cube_part(unsigned code, const double *direction)
{
    enum { X, Y, Z };
    unsigned axis = fabs(direction[Y]) >= fabs(direction[X]) ? Y : X;
    if (fabs(direction[Z]) >= fabs(direction[axis]))
        axis = Z;
    double sign = direction[axis] < 0 ? -1 : 1;
    const double s[] = {-sign * direction[Z], direction[X], sign * direction[X]};
    const double t[] = {-direction[Y], sign * direction[Z], -direction[Y]};
    switch (code) {
    case CALL(amdgcn_cubeid): return 2 * axis + (sign < 0);
    case CALL(amdgcn_cubesc): return s[axis];
    case CALL(amdgcn_cubetc): return t[axis];
    default: return 2 * direction[axis];
    }
}

void rule_cube(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    double direction[3];
    Doubt doubt = DOUBT_NONE;
    for (unsigned i = 0; i < 3; i++) {
        Range range = float_range(m, in[i], IR_TYPE_FLOAT, FLAG_PASSES_ON);
        direction[i] = range.value;
        doubt = MAX(doubt, float_operand_doubt(in[i], &range, step->operation.flags));
        if (range.loose || isnan(range.value))
            doubt = MAX(doubt, DOUBT_CHOICE);
    }
    double value = cube_part(step->operation.code, direction);
    *out = float_settle(m, IR_TYPE_FLOAT, (Range){value, value, value, .known = true}, (Allowance){0});
    *out = float_apply_flags(out, step->operation.type, step->operation.flags);
    if (doubt)
        *out = scalar_unknown(out->bits, MAX(doubt, out->doubt));
}

/* ---- Conversions. The manual does not say how they round, so only what leaves no choice is exact. ---- */

static double limited(double value, double least, double most)
{
    return isnan(value) ? 0 : fmin(fmax(value, least), most);
}

/* -1 to 1, or 0 to 1, as the nearest of the fractions that 16 bits can stand for. */
void rule_pack_normalized(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const double margin = 0x1p-7; /* from a tie, which a product that is rounded to a float may reach */
    bool is_signed = step->operation.code == CALL(amdgcn_cvt_pknorm_i16);
    double one = is_signed ? INT16_MAX : UINT16_MAX;
    for (unsigned i = 0; i < 2; i++) {
        Range x = float_range(m, in[i], IR_TYPE_FLOAT, 0);
        double low = round(one * limited(x.low, is_signed ? -1 : 0, 1) - margin);
        double high = round(one * limited(x.high, is_signed ? -1 : 0, 1) + margin);
        Doubt doubt = float_operand_doubt(in[i], &x, 0);
        out[i] = scalar_derived((uint16_t)(int)low, low == high ? doubt : MAX(doubt, DOUBT_CHOICE));
    }
}

/* The float becomes one byte of the third operand. */
void rule_insert_byte(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)step;
    Range x = float_range(m, in[0], IR_TYPE_FLOAT, 0);
    double low = floor(limited(x.low, 0, UINT8_MAX));
    double high = ceil(limited(x.high, 0, UINT8_MAX));
    unsigned shift = 8 * (in[1]->bits % 4);
    Uint128 byte_mask = (Uint128)UINT8_MAX << shift;
    Uint128 bits = (in[2]->bits & ~byte_mask) | (Uint128)low << shift;
    Doubt doubt = MAX(float_operand_doubt(in[0], &x, 0), MAX(in[1]->doubt, in[2]->doubt));
    if (doubt)
        *out = scalar_unknown(bits, doubt);
    else
        *out = scalar_partly_known(bits, low == high ? 0 : byte_mask, DOUBT_CHOICE, 32);
}

/* A signed nibble counts sixteenths. */
void rule_sample_offset(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)step;
    *out = scalar_derived(float_round(IR_TYPE_FLOAT, (double)wide_signed(in[0]->bits, 4) / 16), in[0]->doubt);
}
