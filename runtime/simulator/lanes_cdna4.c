/* The vector ALU instructions that came with CDNA 4, other than its matrix products and small floats. */
#include "runtime/model/small_float.h"
#include "runtime/simulator/lanes.h"

/* The union of the minterms that the table lists, from ~a & ~b & ~c up. */
static u32 look_up(u32 a, u32 b, u32 c, unsigned table)
{
    u32 result = 0;
    EACH_BIT (term, table & UINT8_MAX)
        result |= (term & 4 ? a : ~a) & (term & 2 ? b : ~b) & (term & 1 ? c : ~c);
    return result;
}

static u32 saturated_byte(i32 value, i32 least)
{
    return (uint8_t)MIN(MAX(value, least), least + UINT8_MAX);
}

static u32 shift_and_pack(i32 a, i32 b, u32 count, i32 least)
{
    return saturated_byte(a >> count % 32, least) | saturated_byte(b >> count % 32, least) << 8;
}

/* A NaN wins, and -0 is less than +0. */
static f32 minimum(f32 a, f32 b)
{
    if (isunordered(a, b))
        return a + b;
    return a < b || (a == b && signbit(a)) ? a : b;
}

static f32 maximum(f32 a, f32 b)
{
    if (isunordered(a, b))
        return a + b;
    return a > b || (a == b && signbit(b)) ? a : b;
}

static f32 dot_bfloats(u32 a, u32 b, f32 addend)
{
    return (f32)((f64)bfloat_from_bits(a) * bfloat_from_bits(b) +
                 (f64)bfloat_from_bits(a >> 16) * bfloat_from_bits(b >> 16) + addend);
}

// clang-format off
SAME(truth_table,     u32, look_up(a, b, c, in.parameter))
SAME(next_random,     u32, small_float_next_random(a))
SAME(from_bfloat,     u32, a << 16)
SAME(least_of_three,  f32, minimum(minimum(a, b), c))
SAME(most_of_three,   f32, maximum(maximum(a, b), c))
LANES(to_bfloats,     u32, f32, f32, u32, bfloat_to_bits(a) | bfloat_to_bits(b) << 16)
LANES(signed_bytes,   u32, i32, i32, u32, shift_and_pack(a, b, c, INT8_MIN))
LANES(unsigned_bytes, u32, i32, i32, u32, shift_and_pack(a, b, c, 0))
LANES(dot,            f32, u32, u32, f32, dot_bfloats(a, b, c))
SAME(same,            f32, a)

LaneOperation lanes_find_cdna4(const Instruction *instruction)
{
    switch (instruction->opcode) {
    ROW(bitop3_b32,      "w:www", truth_table, .parameter = instruction->control)
    ROW(bitop3_b16,      "u:uuu", truth_table, .parameter = instruction->control)
    ROW(prng_b32,        "w:w",   next_random)
    ROW(ashr_pk_i8_i32,  "u:www", signed_bytes)
    ROW(ashr_pk_u8_i32,  "u:www", unsigned_bytes)
    ROW(cvt_f32_bf16,    "w:u",   from_bfloat)
    ROW(cvt_pk_bf16_f32, "w:ff",  to_bfloats)
    ROW(cvt_pk_f16_f32,  "h:ff",  same) /* in two parts, one for each source */
    ROW(dot2c_f32_bf16,  "f:ppf", dot)
    ROW(pk_minimum3_f16, "h:hhh", least_of_three)
    ROW(pk_maximum3_f16, "h:hhh", most_of_three)
    default: return (LaneOperation){0};
    }
}
// clang-format on
