/* Approximate instructions, and those that help to turn them into exact division and argument reduction.
 * An exact answer would hide a missing refinement step, so each gets an error within its stated bound. The
 * error depends only on the input and the seed, and a result that can be represented is exact. */
#include "runtime/simulator/lanes.h"

#include <float.h>

/* ---- Estimates ---- */

static f64 flush(f64 value)
{
    return fabs(value) < FLT_MIN ? copysign(0, value) : value;
}

/* Either of the two floats around the true value, so under 1 ulp from it. Halves are as good as exact.
 * So is anything just above a power of two: each step of refinement from there would end in a tie. */
static f32 estimate(f64 exact, const Sources *in)
{
    f32 nearest = (f32)exact;
    if (in->is_half || !isfinite(nearest) || nearest == exact || float_to_bits(nearest) << 9 <= 1 << 9 ||
        memory_hash(in->seed, double_to_bits(exact)) & 1)
        return nearest;
    f32 other = nextafterf(nearest, exact > nearest ? INFINITY : -INFINITY);
    return isfinite(other) ? other : nearest;
}

/* Within 2^29 ulp, and likewise exact near a power of two. */
static f64 estimate64(f64 exact, const Sources *in)
{
    u64 bits = double_to_bits(exact);
    if (!isnormal(exact) || (bits + 256) << 12 <= 512 << 12)
        return exact;
    return double_from_bits(bits ^ (memory_hash(in->seed, bits) & bits_low_mask(29)));
}

/* The angle is in turns, and `quarters` more. Folding it first keeps the zeros and the peaks exact. */
static f64 sine(f64 turns, unsigned quarters)
{
    const f64 full_turn = 6.283185307179586;
    if (turns == 0 && !quarters)
        return turns;
    f64 angle = remainder(turns, 1);
    if (quarters)
        angle = 0.25 - fabs(angle);
    if (fabs(angle) > 0.25)
        angle = copysign(0.5, angle) - angle;
    return sin(full_turn * angle + 0);
}

/* ---- Division ---- */

typedef struct {
    int bias, fraction_bits;
    int scale; /* the power of two by which extreme operands are moved */
} FloatFormat;

static const FloatFormat single = {127, 23, 64}, twice = {1023, 52, 128};

static int exponent_field(f64 value, const FloatFormat *format)
{
    if (!isfinite(value))
        return 2 * format->bias + 1;
    return value == 0 ? 0 : MAX(0, ilogb(value) + format->bias);
}

/* Most operands need none of the care below. */
static inline bool are_ordinary(f64 a, f64 b)
{
    return fabs(a) > 0x1p-40 && fabs(a) < 0x1p40 && fabs(b) > 0x1p-40 && fabs(b) < 0x1p40;
}

typedef struct {
    f64 value;
    bool rescales; /* the quotient has moved too, and v_div_fmas must move it back */
} Scaled;

/* Moves `value`, which is the numerator or the denominator, so that no step of a division meets a denormal.
 * AMD's pseudocode scales a huge denominator up where its quotient is tiny; only down gives the quotient. */
static Scaled divide_scale(f64 value, f64 denominator, f64 numerator, const FloatFormat *format)
{
    if (are_ordinary(numerator, denominator))
        return (Scaled){value};
    if (numerator == 0 || denominator == 0)
        return (Scaled){NAN};
    if (!isfinite(numerator) || !isfinite(denominator))
        return (Scaled){value}; /* v_div_fixup decides alone */
    int top = exponent_field(numerator, format), bottom = exponent_field(denominator, format);
    f64 up = ldexp(value, format->scale), down = ldexp(value, -format->scale);
    f64 smallest = ldexp(1, 1 - format->bias);
    bool tiny_quotient = fabs(numerator / denominator) < smallest;
    if (top - bottom >= (format->bias + 1) * 3 / 4)
        return (Scaled){value == denominator ? up : value, true};
    if (bottom == 0)
        return (Scaled){up};
    if (fabs(denominator) > 1 / smallest)
        return (Scaled){!tiny_quotient || value == denominator ? down : value, tiny_quotient};
    if (tiny_quotient)
        return (Scaled){value == numerator ? up : value, true};
    return (Scaled){top <= (format == &single ? 23 : 53) ? up : value};
}

static f32 divide_fuse(f32 a, f32 b, f32 c, bool rescales)
{
    if (!rescales)
        return fmaf(a, b, c);
    /* It rounds only once: an inexact sum gets an odd last bit, so that it cannot pass for a tie. */
    f64 product = (f64)a * b, sum = product + c;
    f64 lost = fabs(product) > fabsf(c) ? c - (sum - product) : product - (sum - c);
    if (isfinite(sum) && lost != 0 && !(double_to_bits(sum) & 1))
        sum = nextafter(sum, copysign(INFINITY, lost));
    return (f32)ldexp(sum, fabsf(c) >= 2 ? single.scale : -single.scale);
}

static f64 divide_fuse64(f64 a, f64 b, f64 c, bool rescales)
{
    f64 sum = fma(a, b, c);
    if (!rescales || fabs(c) >= 2)
        return rescales ? ldexp(sum, twice.scale) : sum;
    /* It rounds only once: a sum that was rounded onto a tie between two denormals leans back. */
    f64 lost = sum - ldexp(ldexp(sum, -twice.scale), twice.scale), residue = fma(a, b, c - sum);
    if (fabs(lost) == ldexp(DBL_TRUE_MIN, twice.scale - 1) && residue != 0)
        sum = nextafter(sum, copysign(INFINITY, residue));
    return ldexp(sum, -twice.scale);
}

static f64 divide_fix(f64 quotient, f64 denominator, f64 numerator, const FloatFormat *format)
{
    if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
        return numerator / denominator;
    f64 sign = copysign(1, numerator) * copysign(1, denominator);
    if (!are_ordinary(numerator, denominator) &&
        exponent_field(numerator, format) - exponent_field(denominator, format) <
            -format->bias - format->fraction_bits)
        return copysign(0, sign);
    return copysign(isnan(quotient) ? INFINITY : quotient, sign);
}

/* ---- Argument reduction ---- */

/* 53 bits of 2/pi, from a place that the segment and the size of the angle choose. */
static f64 two_over_pi_segment(f64 angle, u32 segment)
{
    static const u64 digits[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
    int field = exponent_field(angle, &twice), first = (int)(segment & 31) * 53 + MAX(0, field - 1077);
    u64 bits = 0;
    for (size_t i = (size_t)first; i < (size_t)first + 53; i++)
        bits = 2 * bits + (i / 64 < COUNT_OF(digits) && digits[i / 64] >> (63 - i % 64) & 1);
    return ldexp((f64)bits, -53 - first + (field >= 1968 ? 128 : 0));
}

// clang-format off
/* These five flush denormal floats whatever the mode. No half is that small. */
#define FLUSHING(name, ...) SAME(name, f32, flush(estimate(__VA_ARGS__, &in)))
FLUSHING(reciprocal,      1 / flush(a))
FLUSHING(root,            sqrt(flush(a)))
FLUSHING(reciprocal_root, 1 / sqrt(flush(a)))
FLUSHING(power,           exp2(flush(a)))
FLUSHING(logarithm,       log2(flush(a)))
SAME(circular,            f32, estimate(sine(a, in.parameter), &in))
SAME(reciprocal64,        f64, estimate64(1 / a, &in))
SAME(root64,              f64, estimate64(sqrt(a), &in))
SAME(reciprocal_root64,   f64, estimate64(1 / sqrt(a), &in))

SAME(scaled,              f32, divide_scale(a, b, c, &single).value)
SAME(scaled64,            f64, divide_scale(a, b, c, &twice).value)
LANES(rescales,           u32, f32, f32, f32, divide_scale(a, b, c, &single).rescales)
LANES(rescales64,         u32, f64, f64, f64, divide_scale(a, b, c, &twice).rescales)
SAME(fused,               f32, divide_fuse(a, b, c, flag))
SAME(fused64,             f64, divide_fuse64(a, b, c, flag))
SAME(fixed,               f32, divide_fix(a, b, c, &single))
SAME(fixed64,             f64, divide_fix(a, b, c, &twice))
LANES(segment,            f64, f64, u32, u32, two_over_pi_segment(a, b))

#define ESTIMATE(name, types, ...) ROW(name, types, __VA_ARGS__, .is_transcendental = true)
#define ESTIMATES(name, ...) ESTIMATE(name##_f16, "h:h", __VA_ARGS__) ESTIMATE(name##_f32, "f:f", __VA_ARGS__)

LaneOperation lanes_find_approximate(const Instruction *instruction)
{
    switch (instruction->opcode) {
    ESTIMATES(rcp,  reciprocal)      ESTIMATE(rcp_f64,  "d:d", reciprocal64)
    ESTIMATES(sqrt, root)            ESTIMATE(sqrt_f64, "d:d", root64)
    ESTIMATES(rsq,  reciprocal_root) ESTIMATE(rsq_f64,  "d:d", reciprocal_root64)
    ESTIMATES(exp,  power)
    ESTIMATES(log,  logarithm)
    ESTIMATES(sin,  circular)
    ESTIMATES(cos,  circular, .parameter = 1)
    ESTIMATE(rcp_iflag_f32, "f:f", reciprocal)
    ROW(div_scale_f32,  "f:fff",  scaled,   .flag = rescales)
    ROW(div_scale_f64,  "d:ddd",  scaled64, .flag = rescales64)
    ROW(div_fmas_f32,   "f:fffm", fused)
    ROW(div_fmas_f64,   "d:dddm", fused64)
    ROW(div_fixup_f16,  "h:hhh",  fixed)
    ROW(div_fixup_legacy_f16, "h:hhh", fixed)
    ROW(div_fixup_f32,  "f:fff",  fixed)
    ROW(div_fixup_f64,  "d:ddd",  fixed64)
    ROW(trig_preop_f64, "d:dw",   segment)
    default: return (LaneOperation){0};
    }
}
// clang-format on
