/* The vector ALU's exact floating-point instructions and conversions. Halves are computed as floats and then
 * rounded, which gives the same result as rounding once, except for a fused multiply-add. */
#include "runtime/simulator/lanes.h"

#include "runtime/model/small_float.h"

/* Zeros are ordered by sign. */
#define EXTREMES(T, from_bits, to_bits, quiet)                                                               \
    static inline T extreme_##T(T a, T b, NanRule rule, bool wants_larger)                                   \
    {                                                                                                        \
        if (a == b)                                                                                          \
            return from_bits(wants_larger ? to_bits(a) & to_bits(b) : to_bits(a) | to_bits(b));              \
        if (!isunordered(a, b))                                                                              \
            return (a > b) == wants_larger ? a : b;                                                          \
        if (rule >= SIGNALLING_NANS_WIN && isnan(a) && !(to_bits(a) & (quiet)))                              \
            return from_bits(to_bits(a) | (quiet));                                                          \
        if (rule >= SIGNALLING_NANS_WIN && isnan(b) && !(to_bits(b) & (quiet)))                              \
            return from_bits(to_bits(b) | (quiet));                                                          \
        if (rule == NANS_WIN)                                                                                \
            return isnan(a) ? a : b;                                                                         \
        if (rule == NANS_LOSE_QUIETLY && isnan(a) && isnan(b))                                               \
            return from_bits(to_bits(a) | (quiet));                                                          \
        return isnan(b) ? a : b;                                                                             \
    }
EXTREMES(f32, float_from_bits, float_to_bits, UINT32_C(1) << 22)
EXTREMES(f64, double_from_bits, double_to_bits, UINT64_C(1) << 51)
/* The mode's, unless the row has one. */
#define NAN_RULE (in.parameter ? (NanRule)in.parameter : in.nan_rule)
#define SMALLER(a, b) extreme_f32(a, b, NAN_RULE, false)
#define LARGER(a, b) extreme_f32(a, b, NAN_RULE, true)

static f32 median(f32 a, f32 b, f32 c, Sources in)
{
    if (isnan(a) || isnan(b) || isnan(c))
        return SMALLER(SMALLER(a, b), c);
    f32 largest = LARGER(LARGER(a, b), c);
    return largest == a ? LARGER(b, c) : largest == b ? LARGER(a, c) : LARGER(a, b);
}

/* gfx9's v_mad rounds the product too, and flushes denormals whatever the mode. */
static inline f32 flushed(f32 value, f32 smallest)
{
    return fabsf(value) < smallest ? copysignf(0, value) : value;
}

static inline f32 unfused(f32 a, f32 b, f32 c)
{
    const f32 least = 0x1p-126f;
    return flushed(flushed(flushed(a, least) * flushed(b, least), least) + flushed(c, least), least);
}

static inline f32 unfused_half(f32 a, f32 b, f32 c)
{
    const f32 least = 0x1p-14f;
    f32 product = flushed(half_from_bits(half_from_float(flushed(a, least) * flushed(b, least))), least);
    return flushed(half_from_bits(half_from_float(product + flushed(c, least))), least);
}

/* Never reaches 1: `largest` is the type's last value below it. */
static f64 fraction(f64 value, f64 largest)
{
    f64 rest = value - floor(value);
    return rest > largest ? largest : rest;
}

static f64 mantissa(f64 value)
{
    int ignored;
    return frexp(value, &ignored);
}

static int exponent(f64 value)
{
    return isfinite(value) && value != 0 ? ilogb(value) + 1 : 0;
}

/* ---- Conversions ---- */

/* Truncates and saturates; a NaN gives 0. */
static inline i64 to_integer(f64 value, f64 low, f64 high)
{
    return isnan(value) ? 0 : (i64)(value < low ? low : value > high ? high : value);
}
#define TO_I32(value) to_integer(value, INT32_MIN, INT32_MAX)
#define TO_U32(value) to_integer(value, 0, UINT32_MAX)
#define TO_I16(value) (u32)(uint16_t) to_integer(value, INT16_MIN, INT16_MAX)
#define TO_U16(value) (u32) to_integer(value, 0, UINT16_MAX)
#define TO_SNORM(value) (u32)(uint16_t) to_integer(rint((f64)(value)*INT16_MAX), -INT16_MAX, INT16_MAX)
#define TO_UNORM(value) TO_U16(rint((f64)(value)*UINT16_MAX))

static u32 half_toward_zero(f32 value)
{
    u32 nearest = half_to_bits(value);
    return nearest - (fabsf(half_from_bits(nearest)) > fabsf(value));
}

static inline f64 dot_halves(u32 a, u32 b)
{
    return (f64)half_from_bits(a) * half_from_bits(b) +
           (f64)half_from_bits(a >> 16) * half_from_bits(b >> 16);
}

static inline f64 dot_bfloats(u32 a, u32 b)
{
    return (f64)bfloat_from_bits(a) * bfloat_from_bits(b) +
           (f64)bfloat_from_bits(a >> 16) * bfloat_from_bits(b >> 16);
}

static f64 dot_bytes(u32 a, SmallFloat a_format, u32 b, SmallFloat b_format)
{
    f64 sum = -0.0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        sum += (f64)small_float_value(a_format, a >> shift) * small_float_value(b_format, b >> shift);
    return sum;
}

/* ---- Cube maps ---- */

typedef enum { CUBE_FACE, CUBE_S, CUBE_T, CUBE_MAJOR_AXIS } CubePart;

static f32 cube(f32 x, f32 y, f32 z, CubePart part)
{
    if (fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y))
        return (f32[]){z < 0 ? 5 : 4, z < 0 ? -x : x, -y, 2 * z}[part];
    if (fabsf(y) >= fabsf(x))
        return (f32[]){y < 0 ? 3 : 2, x, y < 0 ? -z : z, 2 * y}[part];
    return (f32[]){x < 0 ? 1 : 0, x < 0 ? z : -z, -y, 2 * x}[part];
}

// clang-format off
SAME(copy,          u32, a)
SAME(add,           f32, a + b)
SAME(subtract,      f32, a - b)
SAME(subtract_from, f32, b - a)
SAME(multiply,      f32, a * b)
WITH("fma") SAME(fused,  f32, fmaf(a, b, c))
WITH("avx2") SAME(fused_half,    f32, float_rounded_to_odd((f64)a * b + c))
SAME(multiply_dx9,  f32, a == 0 || b == 0 ? 0 : a * b)
SAME(fused_dx9,     f32, a == 0 || b == 0 ? c : fmaf(a, b, c))
SAME(mad,           f32, unfused(a, b, c))
SAME(mad_half,      f32, unfused_half(a, b, c))
SAME(mad_dx9,       f32, a == 0 || b == 0 ? unfused(0, 0, c) : unfused(a, b, c))
SAME(smaller,       f32, SMALLER(a, b))
SAME(larger,        f32, LARGER(a, b))
SAME(smallest,      f32, SMALLER(SMALLER(a, b), c))
SAME(largest,       f32, LARGER(LARGER(a, b), c))
SAME(middle,        f32, median(a, b, c, in))
SAME(min_then_max,  f32, LARGER(SMALLER(a, b), c))
SAME(max_then_min,  f32, SMALLER(LARGER(a, b), c))
SAME(cube_part,     f32, cube(a, b, c, in.parameter))
SAME(fract,         f32, fraction(a, in.is_half ? 1 - 0x1p-11 : 1 - 0x1p-24))
SAME(add64,         f64, a + b)
SAME(multiply64,    f64, a * b)
WITH("fma") SAME(fused64, f64, fma(a, b, c))
SAME(smaller64,     f64, extreme_f64(a, b, NAN_RULE, false))
SAME(larger64,      f64, extreme_f64(a, b, NAN_RULE, true))
SAME(fract64,       f64, fraction(a, 1 - 0x1p-53))

/* Some C libraries return a signalling NaN as it is. */
#define FOR_BOTH(name, R32, R64, ...)                                                                        \
    LANES(name, R32, f32, i32, u32, __VA_ARGS__) LANES(name##64, R64, f64, i32, u32, __VA_ARGS__)
#define QUIET(value) (isnan(a) ? a + a : (value))
FOR_BOTH(truncated,   f32, f64, QUIET(trunc(a)))
FOR_BOTH(ceiling,     f32, f64, QUIET(ceil(a)))
FOR_BOTH(floored,     f32, f64, QUIET(floor(a)))
FOR_BOTH(nearest,     f32, f64, QUIET(rint(a)))
FOR_BOTH(scale,       f32, f64, QUIET(ldexp(a, b)))
FOR_BOTH(mantissa_of, f32, f64, mantissa(a))
FOR_BOTH(exponent_of, i32, i32, exponent(a))
FOR_BOTH(to_signed,   i32, i32, TO_I32(a))
FOR_BOTH(to_unsigned, u32, u32, TO_U32(a))

#define CONVERT(name, R, A, ...) LANES(name, R, A, A, u32, __VA_ARGS__)
CONVERT(widen,           f64, f32, a)
CONVERT(narrow,          f32, f64, a)
CONVERT(quiet,           f32, f32, QUIET(a))
CONVERT(from_signed,     f32, i32, a)
CONVERT(from_unsigned,   f32, u32, a)
CONVERT(from_signed64,   f64, i32, a)
CONVERT(from_unsigned64, f64, u32, a)
CONVERT(from_byte,       f32, u32, a >> in.parameter & 255)
CONVERT(from_nibble,     f32, u32, (f32)bits_sign_extend(a, 4) / 16)
CONVERT(to_floor,        i32, f32, TO_I32(floorf(a)))
CONVERT(to_nearest,      i32, f32, TO_I32(floor(a + 0.5)))
/* These pack two results; an absent second source gives zero. */
CONVERT(to_halves,       u32, f32, half_to_bits(a) | half_to_bits(b) << 16)
CONVERT(to_halves_down,  u32, f32, half_toward_zero(a) | half_toward_zero(b) << 16)
CONVERT(to_signed16,     u32, f32, TO_I16(a) | TO_I16(b) << 16)
CONVERT(to_unsigned16,   u32, f32, TO_U16(a) | TO_U16(b) << 16)
CONVERT(to_snorm,        u32, f32, TO_SNORM(a) | TO_SNORM(b) << 16)
CONVERT(to_unorm,        u32, f32, TO_UNORM(a) | TO_UNORM(b) << 16)
LANES(to_byte,           u32, f32, u32, u32, (c & ~(255u << b % 4 * 8)) | (u32)to_integer(a, 0, 255) << b % 4 * 8)
LANES(dot,               f32, u32, u32, f32, dot_halves(a, b) + c)
LANES(dot_to_half,       f32, u32, u32, f32, float_rounded_to_odd(dot_halves(a, b) + c))
LANES(dot_bfloat,        f32, u32, u32, f32, dot_bfloats(a, b) + c)
LANES(dot_small,         f32, u32, u32, f32, dot_bytes(a, in.parameter & 255, b, in.parameter >> 8) + c)
LANES(dot_to_bfloat,     u32, u32, u32, u32, bfloat_to_bits((f32)(dot_bfloats(a, b) + bfloat_from_bits(c))))

#define UNARY(name, function)   ROW(name##_f16, "h:h",   function) ROW(name##_f32, "f:f",   function)
#define BINARY(name, function)  ROW(name##_f16, "h:hh",  function) ROW(name##_f32, "f:ff",  function)
#define TERNARY(name, function) ROW(name##_f16, "h:hhh", function) ROW(name##_f32, "f:fff", function)
#define EVERY_UNARY(name, function) UNARY(name, function) ROW(name##_f64, "d:d", function##64)
#define EVERY_BINARY(name, function)                                                                         \
    BINARY(name, function) ROW(pk_##name##_f16, "h:hh", function) ROW(name##_f64, "d:dd", function##64)
#define STRICT(name, types, function) ROW(name, types, function, .parameter = NANS_WIN)
#define STRICT_BINARY(name, function)                                                                        \
    STRICT(name##_f16, "h:hh", function) STRICT(pk_##name##_f16, "h:hh", function)                           \
    STRICT(name##_f32, "f:ff", function) STRICT(name##_f64, "d:dd", function##64)
#define STRICT_TERNARY(name, function) STRICT(name##_f16, "h:hhh", function) STRICT(name##_f32, "f:fff", function)
#define UNFUSED(name) ROW(name##_f16, "h:hhh", mad_half) ROW(name##_f32, "f:fff", mad)
#define FUSED(name) ROW(name##_f16, "h:hhh", fused_half) ROW(name##_f32, "f:fff", fused)

LaneOperation lanes_find_float(const Instruction *instruction)
{
    switch (instruction->opcode) {
    EVERY_BINARY(add, add)
    EVERY_BINARY(mul, multiply)
    EVERY_BINARY(min, smaller)
    EVERY_BINARY(max, larger)
    BINARY(sub,       subtract)
    BINARY(subrev,    subtract_from)
    TERNARY(min3,     smallest)
    TERNARY(max3,     largest)
    TERNARY(med3,     middle)
    TERNARY(minmax,   min_then_max)
    TERNARY(maxmin,   max_then_min)
    STRICT_BINARY(minimum,         smaller)
    STRICT_BINARY(maximum,         larger)
    STRICT_TERNARY(minimum3,       smallest)
    STRICT_TERNARY(maximum3,       largest)
    STRICT_TERNARY(minimummaximum, min_then_max)
    STRICT_TERNARY(maximumminimum, max_then_min)
    FUSED(fma) FUSED(fmac) FUSED(fmamk) FUSED(fmaak)
    ROW(fma_f64,             "d:ddd", fused64)
    ROW(pk_fma_f16,          "h:hhh", fused_half)
    ROW(pk_fmac_f16,         "h:hhh", fused_half)
    ROW(fma_mix_f32,         "f:xxx", fused)
    ROW(fma_mixlo_f16,       "h:xxx", fused) /* these two do round twice */
    ROW(fma_mixhi_f16,       "h:xxx", fused)
    ROW(mul_dx9_zero_f32,    "f:ff",  multiply_dx9)
    ROW(fma_dx9_zero_f32,    "f:fff", fused_dx9)
    ROW(fmac_dx9_zero_f32,   "f:fff", fused_dx9)
    EVERY_UNARY(trunc,       truncated)
    EVERY_UNARY(ceil,        ceiling)
    EVERY_UNARY(floor,       floored)
    EVERY_UNARY(rndne,       nearest)
    EVERY_UNARY(fract,       fract)
    EVERY_UNARY(frexp_mant,  mantissa_of)
    ROW(frexp_exp_i16_f16,   "i:h",   exponent_of)
    ROW(frexp_exp_i32_f32,   "w:f",   exponent_of)
    ROW(frexp_exp_i32_f64,   "w:d",   exponent_of64)
    ROW(ldexp_f16,           "h:hi",  scale)
    ROW(ldexp_f32,           "f:fw",  scale)
    ROW(ldexp_f64,           "d:dw",  scale64)
    ROW(cubeid_f32,          "f:fff", cube_part, .parameter = CUBE_FACE)
    ROW(cubesc_f32,          "f:fff", cube_part, .parameter = CUBE_S)
    ROW(cubetc_f32,          "f:fff", cube_part, .parameter = CUBE_T)
    ROW(cubema_f32,          "f:fff", cube_part, .parameter = CUBE_MAJOR_AXIS)
    ROW(dot2_f32_f16,        "f:ppf", dot)
    ROW(dot2acc_f32_f16,     "f:ppf", dot)
    ROW(dot2_f16_f16,        "h:pph", dot_to_half)
    ROW(dot2_f32_bf16,       "f:ppf", dot_bfloat)
    ROW(dot2_bf16_bf16,      "u:ppu", dot_to_bfloat)
    ROW(dot4_f32_fp8_fp8,    "f:bbf", dot_small, .parameter = SMALL_FP8 | SMALL_FP8 << 8)
    ROW(dot4_f32_fp8_bf8,    "f:bbf", dot_small, .parameter = SMALL_FP8 | SMALL_BF8 << 8)
    ROW(dot4_f32_bf8_fp8,    "f:bbf", dot_small, .parameter = SMALL_BF8 | SMALL_FP8 << 8)
    ROW(dot4_f32_bf8_bf8,    "f:bbf", dot_small, .parameter = SMALL_BF8 | SMALL_BF8 << 8)

    ROW(cvt_f16_f32,         "h:f",   copy)
    ROW(cvt_f32_f16,         "f:h",   quiet)
    ROW(cvt_f64_f32,         "d:f",   widen)
    ROW(cvt_f32_f64,         "f:d",   narrow)
    ROW(cvt_f16_i16,         "h:i",   from_signed)
    ROW(cvt_f16_u16,         "h:u",   from_signed)
    ROW(cvt_f32_i32,         "f:w",   from_signed)
    ROW(cvt_f32_u32,         "f:w",   from_unsigned)
    ROW(cvt_f64_i32,         "d:w",   from_signed64)
    ROW(cvt_f64_u32,         "d:w",   from_unsigned64)
    ROW(cvt_f32_ubyte0,      "f:w",   from_byte, .parameter = 0)
    ROW(cvt_f32_ubyte1,      "f:w",   from_byte, .parameter = 8)
    ROW(cvt_f32_ubyte2,      "f:w",   from_byte, .parameter = 16)
    ROW(cvt_f32_ubyte3,      "f:w",   from_byte, .parameter = 24)
    ROW(cvt_off_f32_i4,      "f:w",   from_nibble)
    ROW(cvt_i32_f32,         "w:f",   to_signed)
    ROW(cvt_u32_f32,         "w:f",   to_unsigned)
    ROW(cvt_i32_f64,         "w:d",   to_signed64)
    ROW(cvt_u32_f64,         "w:d",   to_unsigned64)
    ROW(cvt_floor_i32_f32,   "w:f",   to_floor)
    ROW(cvt_nearest_i32_f32, "w:f",   to_nearest)
    ROW(cvt_i16_f16,         "u:h",   to_signed16)
    ROW(cvt_u16_f16,         "u:h",   to_unsigned16)
    ROW(cvt_norm_i16_f16,    "u:h",   to_snorm)
    ROW(cvt_norm_u16_f16,    "u:h",   to_unorm)
    ROW(pack_b32_f16,        "w:hh",  to_halves)
    ROW(cvt_pk_rtz_f16_f32,  "w:ff",  to_halves_down)
    ROW(cvt_pk_i16_f32,      "w:ff",  to_signed16)
    ROW(cvt_pk_u16_f32,      "w:ff",  to_unsigned16)
    ROW(cvt_pk_norm_i16_f32, "w:ff",  to_snorm)
    ROW(cvt_pk_norm_u16_f32, "w:ff",  to_unorm)
    ROW(cvt_pk_norm_i16_f16, "w:hh",  to_snorm)
    ROW(cvt_pk_norm_u16_f16, "w:hh",  to_unorm)
    ROW(cvt_pk_u8_f32,       "w:fww", to_byte)

    /* Only on gfx9 */
    UNFUSED(mad) UNFUSED(mac) UNFUSED(madmk) UNFUSED(madak)
    ROW(mad_legacy_f32,      "f:fff", mad_dx9)
    ROW(mad_legacy_f16,      "h:hhh", mad_half)
    ROW(fma_legacy_f16,      "h:hhh", fused_half)
    ROW(mad_mix_f32,         "f:xxx", mad)
    ROW(mad_mixlo_f16,       "h:xxx", mad)
    ROW(mad_mixhi_f16,       "h:xxx", mad)
    ROW(fmac_f64,            "d:ddd", fused64)
    ROW(pk_add_f32,          "f:ff",  add)
    ROW(pk_mul_f32,          "f:ff",  multiply)
    ROW(pk_fma_f32,          "f:fff", fused)
    default: return (LaneOperation){0};
    }
}
// clang-format on
