/* The vector ALU's compares, whose mnemonics name a type and the relations that make them true. */
#include "runtime/simulator/lanes.h"

/* The bit of a class mask for a float with that many bits of exponent and fraction. */
static unsigned classify(u64 bits, unsigned exponent_bits, unsigned fraction_bits)
{
    enum { SIGNALLING_NAN, QUIET_NAN, NEGATIVE_ZERO = 5, POSITIVE_ZERO };
    u64 fraction = bits & bits_low_mask(fraction_bits);
    u64 exponent = bits >> fraction_bits & bits_low_mask(exponent_bits);
    bool is_finite = exponent != bits_low_mask(exponent_bits);
    if (!is_finite && fraction)
        return fraction >> (fraction_bits - 1) ? QUIET_NAN : SIGNALLING_NAN;
    unsigned from_zero = !is_finite ? 3 : exponent ? 2 : fraction != 0;
    return bits >> (exponent_bits + fraction_bits) & 1 ? NEGATIVE_ZERO - from_zero
                                                       : POSITIVE_ZERO + from_zero;
}

// clang-format off
#define COMPARE(T)                                                                                           \
    LANES(compare_##T, u32, T, T, u32,                                                                       \
          ((a < b) & !!(in.parameter & LESS)) | ((a == b) & !!(in.parameter & EQUAL)) |                      \
          ((a > b) & !!(in.parameter & GREATER)) | (!((a <= b) | (a > b)) & !!(in.parameter & UNORDERED)))
COMPARE(u32)
COMPARE(i32)
COMPARE(f32)
COMPARE(u64)
COMPARE(i64)
COMPARE(f64)
LANES(class16, u32, u32, u32, u32, b >> classify(a, 5, 10) & 1)
LANES(class32, u32, u32, u32, u32, b >> classify(a, 8, 23) & 1)
LANES(class64, u32, u64, u32, u32, b >> classify(a, 11, 52) & 1)

/* For 16, 32 and 64 bits. */
static const LaneOperation
  unsigned_rows[] = {{"-:uu", NULL, compare_u32}, {"-:ww", NULL, compare_u32}, {"-:qq", NULL, compare_u64}},
  signed_rows[]   = {{"-:ii", NULL, compare_i32}, {"-:ww", NULL, compare_i32}, {"-:qq", NULL, compare_i64}},
  float_rows[]    = {{"-:hh", NULL, compare_f32}, {"-:ff", NULL, compare_f32}, {"-:dd", NULL, compare_f64}},
  class_rows[]    = {{"-:uu", NULL, class16},     {"-:ww", NULL, class32},     {"-:qw", NULL, class64}};
// clang-format on

LaneOperation lanes_find_float_compare(unsigned bits, unsigned relations)
{
    LaneOperation operation = float_rows[bits / 32];
    operation.parameter = relations;
    return operation;
}

LaneOperation lanes_find_compare(const Instruction *instruction)
{
    if (instruction_info(instruction)->format != FORMAT_VOPC)
        return (LaneOperation){0};
    NamedType type = mnemonic_type(instruction);
    const LaneOperation *rows = mnemonic_has(instruction, "class") ? class_rows
                                : type.letter == 'f'               ? float_rows
                                : type.letter == 'i'               ? signed_rows
                                                                   : unsigned_rows;
    LaneOperation operation = rows[type.bits / 32];
    operation.parameter = mnemonic_relations(instruction);
    return operation;
}
