/* The vector ALU's integer and bit instructions. */
#include "runtime/simulator/lanes.h"

#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define MEDIAN(a, b, c) MAX(MIN(a, b), MIN(MAX(a, b), c))

static inline i64 signed24(u32 value)
{
    return (i32)(value << 8) >> 8;
}

static inline u64 unsigned24(u32 value)
{
    return value & 0xffffff;
}

static inline i64 saturate_signed(i64 value)
{
    return CLAMP(value, INT32_MIN, INT32_MAX);
}

static inline i64 saturate_unsigned(i64 value)
{
    return CLAMP(value, 0, UINT32_MAX);
}

static inline u64 join(u32 high, u32 low)
{
    return (u64)high << 32 | low;
}

static u32 permute_bytes(u64 bytes, u32 selects)
{
    u32 result = 0;
    for (unsigned i = 0; i < 32; i += 8) {
        unsigned select = selects >> i & 255;
        u64 byte = select < 8    ? bytes >> 8 * select
                   : select < 12 ? 0 - (bytes >> (16 * (select - 8) + 15) & 1)
                                 : 0 - (u64)(select > 12);
        result |= (u32)(byte & 255) << i;
    }
    return result;
}

static i64 sum_differences(u32 a, u32 b, unsigned width, bool skips_zeros)
{
    i64 sum = 0;
    for (unsigned i = 0; i < 32; i += width) {
        i64 x = (i64)(a >> i & bits_low_mask(width)), y = (i64)(b >> i & bits_low_mask(width));
        sum += skips_zeros && !y ? 0 : MAX(x, y) - MIN(x, y);
    }
    return sum;
}

/* Each sum, of `width` bits, gains the differences between `pattern` and four bytes, one byte further on. */
static u64 slide_differences(u64 bytes, u32 pattern, u64 sums, unsigned width, bool skips_zeros, bool clamps)
{
    u64 result = 0, all = bits_low_mask(width);
    for (unsigned i = 0; i < 64; i += width, bytes >>= 8) {
        u64 sum = (u64)sum_differences((u32)bytes, pattern, 8, skips_zeros) + (sums >> i & all);
        result |= (clamps ? MIN(sum, all) : sum & all) << i;
    }
    return result;
}

static u32 average_bytes(u32 a, u32 b, u32 round_up)
{
    u32 result = 0;
    for (unsigned i = 0; i < 32; i += 8)
        result |= ((a >> i & 255) + (b >> i & 255) + (round_up >> i & 1)) / 2 << i;
    return result;
}

/* `signs` has a bit for each source whose elements are signed. */
static i64 dot(u32 a, u32 b, unsigned width, unsigned signs)
{
    i64 sum = 0;
    for (unsigned i = 0; i < 32; i += width)
        sum += (signs & 1 ? bits_sign_extend(a >> i, width) : (i64)(a >> i & bits_low_mask(width))) *
               (signs & 2 ? bits_sign_extend(b >> i, width) : (i64)(b >> i & bits_low_mask(width)));
    return sum;
}

// clang-format off
/* An exact result that wraps, and the same under a clamp. */
#define SATURATING(name, T, saturate, ...) SAME(name, T, __VA_ARGS__) SAME(name##_clamped, T, saturate(__VA_ARGS__))
#define SLIDING(name, ...)                                                                                   \
    LANES(name,           u64, u64, u32, u64, slide_differences(a >> in.parameter, b, c, __VA_ARGS__, false)) \
    LANES(name##_clamped, u64, u64, u32, u64, slide_differences(a >> in.parameter, b, c, __VA_ARGS__, true))
#define WITH_CLAMP(name) name, .clamped = name##_clamped
#define ORDERINGS(T)                                                                                         \
    SAME(min_##T,    T, MIN(a, b))                                                                           \
    SAME(max_##T,    T, MAX(a, b))                                                                           \
    SAME(min3_##T,   T, MIN(MIN(a, b), c))                                                                   \
    SAME(max3_##T,   T, MAX(MAX(a, b), c))                                                                   \
    SAME(med3_##T,   T, MEDIAN(a, b, c))                                                                     \
    SAME(minmax_##T, T, MAX(MIN(a, b), c))                                                                   \
    SAME(maxmin_##T, T, MIN(MAX(a, b), c))

ORDERINGS(u32)
ORDERINGS(i32)
SAME(move,          u32, a)
SAME(choose,        u32, (a & (flag - 1)) | (b & (0 - flag)))
SAME(bit_not,       u32, ~a)
SAME(bit_and,       u32, a & b)
SAME(bit_or,        u32, a | b | c) /* an absent source is zero */
SAME(bit_xor,       u32, a ^ b ^ c)
SAME(bit_xnor,      u32, ~(a ^ b))
SAME(and_or,        u32, (a & b) | c)
SAME(xor_add,       u32, (a ^ b) + c)
SAME(insert,        u32, (a & b) | (~a & c))
SAME(shift_add,     u32, (a << (b & 31)) + c)
SAME(shift_or,      u32, a << (b & 31) | c)
SAME(add_shift,     u32, (a + b) << (c & 31))
SAME(left,          u32, b << (a & in.parameter))
SAME(right,         u32, b >> (a & in.parameter))
SAME(right_signed,  i32, b >> ((u32)a & in.parameter))
LANES(left64,         u64, u32, u64, u32, b << (a & 63))
LANES(right64,        u64, u32, u64, u32, b >> (a & 63))
LANES(right_signed64, i64, u32, i64, u32, b >> (a & 63))
LANES(move64,         u64, u64, u32, u32, a)
LANES(shift_add64,    u64, u64, u32, u64, (a << (b % 8 > 4 ? 0 : b % 8)) + c)
SAME(align_bits,    u32, join(a, b) >> (c & 31))
SAME(align_bytes,   u32, join(a, b) >> 8 * (c & 3))
SAME(extract,       u32, a >> (b & 31) & ((1u << (c & 31)) - 1))
SAME(extract_signed, i32, signed_field(a >> (b & 31), c & 31))
SAME(field_mask,    u32, ((1u << (a & 31)) - 1) << (b & 31))
SAME(permute,       u32, permute_bytes(join(a, b), c))
SAME(reverse,       u32, reverse_bits(a, 32))
SAME(lowest_one,    u32, find_lowest_one(a))
SAME(highest_one,   u32, find_highest_one(a, 32))
SAME(end_of_sign,   i32, find_end_of_sign(a, 32))
SAME(count_ones,    u32, bits_count(a) + b)
SAME(count_below,   u32, bits_count((u64)a << in.parameter & bits_low_mask(in.first_lane + lane)) + b)

SATURATING(add,         u32, saturate_unsigned, (i64)a + b + c + flag)
SATURATING(subtract,    u32, saturate_unsigned, (i64)a - b - flag)
SATURATING(subtract_from, u32, saturate_unsigned, (i64)b - a - flag)
SATURATING(add_signed,  i32, saturate_signed,   (i64)a + b)
SATURATING(sub_signed,  i32, saturate_signed,   (i64)a - b)
SAME(carry,         u32, (a + b < a) | (a + b + flag < flag))
SAME(borrow,        u32, (a < b) | (a - b < flag))
SAME(borrow_from,   u32, (b < a) | (b - a < flag))
SAME(multiply,      u32, a * b)
SAME(high,          u32, (u64)a * b >> 32)
SAME(high_signed,   i32, (i64)a * b >> 32)
SAME(high24,        u32, unsigned24(a) * unsigned24(b) >> 32)
SAME(high_signed24, u32, signed24(a) * signed24(b) >> 32)
SATURATING(mad24,        u32, saturate_unsigned, (i64)(unsigned24(a) * unsigned24(b)) + c)
SATURATING(mad_signed24, i32, saturate_signed,   signed24((u32)a) * signed24((u32)b) + c)
LANES(mad64,              u64, u32, u32, u64, (u64)a * b + c)
LANES(mad64_carry,        u32, u32, u32, u64, (u64)a * b + c < c)
LANES(mad_signed64,       i64, i32, i32, i64, (Int128)a * b + c)
LANES(mad_signed64_carry, u32, i32, i32, i64, (Int128)a * b + c < 0)

SATURATING(differences, u32, saturate_unsigned, sum_differences(a, b, in.parameter, false) + c)
SATURATING(differences_high,   u32, saturate_unsigned, (sum_differences(a, b, 8, false) << 16) + c)
SATURATING(differences_masked, u32, saturate_unsigned, sum_differences(a, b, 8, true) + c)
SLIDING(slide,             16, false)
SLIDING(slide_masked,      16, true)
SLIDING(slide_masked_wide, 32, true)
SATURATING(dot_unsigned, u32, saturate_unsigned, dot(a, b, in.parameter, 0) + c)
SATURATING(dot_signed,   i32, saturate_signed,   dot((u32)a, (u32)b, in.parameter & ~3u, in.parameter) + c)
SAME(average,       u32, average_bytes(a, b, c))
SAME(pack_bytes,    i32, CLAMP((int16_t)a, 0, 255) | CLAMP(a >> 16, 0, 255) << 8)
SAME(pack_unsigned, u32, MIN(a, 0xffff) | MIN(b, 0xffff) << 16)
SAME(pack_signed,   i32, (u32)(uint16_t)CLAMP(a, INT16_MIN, INT16_MAX) | (u32)CLAMP(b, INT16_MIN, INT16_MAX) << 16)

/* The 32-bit form and the two 16-bit ones. */
#define SIZES(name, T, words, shorts)                                                                        \
    ROW(name##_##T##32, words, name##_##T##32) ROW(name##_##T##16, shorts, name##_##T##32)
#define ORDERING_ROWS(T, two, three)                                                                         \
    SIZES(min,  T, "w:ww", two)    ROW(pk_min_##T##16, two, min_##T##32)                                     \
    SIZES(max,  T, "w:ww", two)    ROW(pk_max_##T##16, two, max_##T##32)                                     \
    SIZES(min3, T, "w:www", three) SIZES(max3, T, "w:www", three) SIZES(med3, T, "w:www", three)             \
    ROW(minmax_##T##32, "w:www", minmax_##T##32) ROW(maxmin_##T##32, "w:www", maxmin_##T##32)
#define ALSO_PACKED(name, ...) ROW(name, __VA_ARGS__) ROW(pk_##name, __VA_ARGS__)
/* The iu forms use a source's neg bit to say that its elements are signed. */
#define SIGN(source) (instruction->operands[source].flags & OPERAND_NEG ? (source) : 0)

LaneOperation lanes_find_integer(const Instruction *instruction)
{
    switch (instruction->opcode) {
    ORDERING_ROWS(u, "u:uu", "u:uuu")
    ORDERING_ROWS(i, "i:ii", "i:iii")
    ROW(mov_b32,           "w:w",   move)
    ROW(mov_b16,           "u:u",   move)
    ROW(cvt_u32_u16,       "w:u",   move)
    ROW(cvt_i32_i16,       "w:i",   move)
    ROW(cndmask_b32,       "w:wwm", choose)
    ROW(cndmask_b16,       "u:uum", choose)
    ROW(not_b32,           "w:w",   bit_not)
    ROW(not_b16,           "u:u",   bit_not)
    ROW(and_b32,           "w:ww",  bit_and)
    ROW(and_b16,           "u:uu",  bit_and)
    ROW(or_b32,            "w:ww",  bit_or)
    ROW(or_b16,            "u:uu",  bit_or)
    ROW(or3_b32,           "w:www", bit_or)
    ROW(xor_b32,           "w:ww",  bit_xor)
    ROW(xor_b16,           "u:uu",  bit_xor)
    ROW(xor3_b32,          "w:www", bit_xor)
    ROW(xnor_b32,          "w:ww",  bit_xnor)
    ROW(and_or_b32,        "w:www", and_or)
    ROW(xad_u32,           "w:www", xor_add)
    ROW(bfi_b32,           "w:www", insert)
    ROW(lshl_add_u32,      "w:www", shift_add)
    ROW(lshl_or_b32,       "w:www", shift_or)
    ROW(add_lshl_u32,      "w:www", add_shift)
    ROW(lshlrev_b32,       "w:ww",  left,         .parameter = 31)
    ROW(lshrrev_b32,       "w:ww",  right,        .parameter = 31)
    ROW(ashrrev_i32,       "w:ww",  right_signed, .parameter = 31)
    ALSO_PACKED(lshlrev_b16, "u:uu", left,         .parameter = 15)
    ALSO_PACKED(lshrrev_b16, "u:uu", right,        .parameter = 15)
    ALSO_PACKED(ashrrev_i16, "i:ui", right_signed, .parameter = 15)
    ROW(lshlrev_b64,       "q:wq",  left64)
    ROW(lshrrev_b64,       "q:wq",  right64)
    ROW(ashrrev_i64,       "q:wq",  right_signed64)
    ROW(alignbit_b32,      "w:wwu", align_bits)
    ROW(alignbyte_b32,     "w:wwu", align_bytes)
    ROW(bfe_u32,           "w:www", extract)
    ROW(bfe_i32,           "w:www", extract_signed)
    ROW(bfm_b32,           "w:ww",  field_mask)
    ROW(perm_b32,          "w:www", permute)
    ROW(bfrev_b32,         "w:w",   reverse)
    ROW(ctz_i32_b32,       "w:w",   lowest_one)
    ROW(clz_i32_u32,       "w:w",   highest_one)
    ROW(cls_i32,           "w:w",   end_of_sign)
    ROW(bcnt_u32_b32,      "w:ww",  count_ones)
    ROW(mbcnt_lo_u32_b32,  "w:ww",  count_below)
    ROW(mbcnt_hi_u32_b32,  "w:ww",  count_below, .parameter = 32)

    ROW(add_nc_u32,        "w:ww",  WITH_CLAMP(add))
    ROW(add3_u32,          "w:www", add)
    ROW(add_co_u32,        "w:ww",  WITH_CLAMP(add),           .flag = carry)
    ROW(add_co_ci_u32,     "w:wwm", WITH_CLAMP(add),           .flag = carry)
    ROW(sub_nc_u32,        "w:ww",  WITH_CLAMP(subtract))
    ROW(sub_co_u32,        "w:ww",  WITH_CLAMP(subtract),      .flag = borrow)
    ROW(sub_co_ci_u32,     "w:wwm", WITH_CLAMP(subtract),      .flag = borrow)
    ROW(subrev_nc_u32,     "w:ww",  WITH_CLAMP(subtract_from))
    ROW(subrev_co_u32,     "w:ww",  WITH_CLAMP(subtract_from), .flag = borrow_from)
    ROW(subrev_co_ci_u32,  "w:wwm", WITH_CLAMP(subtract_from), .flag = borrow_from)
    ROW(add_nc_i32,        "w:ww",  WITH_CLAMP(add_signed))
    ROW(sub_nc_i32,        "w:ww",  WITH_CLAMP(sub_signed))
    ROW(add_nc_u16,        "u:uu",  WITH_CLAMP(add))
    ROW(pk_add_u16,        "u:uu",  WITH_CLAMP(add))
    ROW(sub_nc_u16,        "u:uu",  WITH_CLAMP(subtract))
    ROW(pk_sub_u16,        "u:uu",  WITH_CLAMP(subtract))
    ROW(add_nc_i16,        "i:ii",  WITH_CLAMP(add_signed))
    ROW(pk_add_i16,        "i:ii",  WITH_CLAMP(add_signed))
    ROW(sub_nc_i16,        "i:ii",  WITH_CLAMP(sub_signed))
    ROW(pk_sub_i16,        "i:ii",  WITH_CLAMP(sub_signed))
    ROW(mul_lo_u32,        "w:ww",  multiply)
    ALSO_PACKED(mul_lo_u16, "u:uu", multiply)
    ROW(mul_hi_u32,        "w:ww",  high)
    ROW(mul_hi_i32,        "w:ww",  high_signed)
    ROW(mul_hi_u32_u24,    "w:ww",  high24)
    ROW(mul_hi_i32_i24,    "w:ww",  high_signed24)
    ROW(mul_u32_u24,       "w:ww",  WITH_CLAMP(mad24))
    ROW(mad_u32_u24,       "w:www", WITH_CLAMP(mad24))
    ROW(mad_u32_u16,       "w:uuw", WITH_CLAMP(mad24))
    ALSO_PACKED(mad_u16,   "u:uuu", WITH_CLAMP(mad24))
    ROW(mul_i32_i24,       "w:ww",  WITH_CLAMP(mad_signed24))
    ROW(mad_i32_i24,       "w:www", WITH_CLAMP(mad_signed24))
    ROW(mad_i32_i16,       "w:iiw", WITH_CLAMP(mad_signed24))
    ALSO_PACKED(mad_i16,   "i:iii", WITH_CLAMP(mad_signed24))
    ROW(mad_u64_u32,       "q:wwq", mad64,        .flag = mad64_carry)
    ROW(mad_i64_i32,       "q:wwq", mad_signed64, .flag = mad_signed64_carry)

    ROW(sad_u8,            "w:www", WITH_CLAMP(differences), .parameter = 8)
    ROW(sad_u16,           "w:www", WITH_CLAMP(differences), .parameter = 16)
    ROW(sad_u32,           "w:www", WITH_CLAMP(differences), .parameter = 32)
    ROW(sad_hi_u8,         "w:www", WITH_CLAMP(differences_high))
    ROW(msad_u8,           "w:www", WITH_CLAMP(differences_masked))
    ROW(qsad_pk_u16_u8,    "q:qwq", WITH_CLAMP(slide))
    ROW(mqsad_pk_u16_u8,   "q:qwq", WITH_CLAMP(slide_masked))
    ROW(mqsad_u32_u8,      "q:qwq", WITH_CLAMP(slide_masked_wide))
    ROW(dot4_u32_u8,       "w:www", WITH_CLAMP(dot_unsigned), .parameter = 8)
    ROW(dot8_u32_u4,       "w:www", WITH_CLAMP(dot_unsigned), .parameter = 4)
    ROW(dot4_i32_iu8,      "w:bbw", WITH_CLAMP(dot_signed),   .parameter = 8 | SIGN(1) | SIGN(2))
    ROW(dot8_i32_iu4,      "w:bbw", WITH_CLAMP(dot_signed),   .parameter = 4 | SIGN(1) | SIGN(2))
    ROW(lerp_u8,           "w:www", average)
    ROW(sat_pk_u8_i16,     "u:w",   pack_bytes)
    ROW(cvt_pk_u16_u32,    "w:ww",  pack_unsigned)
    ROW(cvt_pk_i16_i32,    "w:ww",  pack_signed)

    /* Only on gfx9 */
    ROW(subrev_u16,        "u:uu",  WITH_CLAMP(subtract_from))
    ROW(mad_legacy_u16,    "u:uuu", WITH_CLAMP(mad24))
    ROW(mad_legacy_i16,    "i:iii", WITH_CLAMP(mad_signed24))
    ROW(mov_b64,           "q:q",   move64)
    ROW(pk_mov_b32,        "w:ww",  move)
    ROW(lshl_add_u64,      "q:qwq", shift_add64)
    ROW(dot2_u32_u16,      "w:ppw", WITH_CLAMP(dot_unsigned), .parameter = 16)
    ROW(dot2_i32_i16,      "w:ppw", WITH_CLAMP(dot_signed),   .parameter = 16 | 3)
    ROW(dot4_i32_i8,       "w:bbw", WITH_CLAMP(dot_signed),   .parameter = 8 | 3)
    ROW(dot8_i32_i4,       "w:bbw", WITH_CLAMP(dot_signed),   .parameter = 4 | 3)
    ROW(dot2c_i32_i16,     "w:www", dot_signed,               .parameter = 16 | 3)
    ROW(dot4c_i32_i8,      "w:www", dot_signed,               .parameter = 8 | 3)
    ROW(dot8c_i32_i4,      "w:www", dot_signed,               .parameter = 4 | 3)
    default: return (LaneOperation){0};
    }
}
// clang-format on
