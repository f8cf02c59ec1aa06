/* Floats of 16 bits and fewer, as the matrix and conversion instructions use them.
 *
 *     format      exponent, fraction   bias   greatest   beyond that
 *     FP8         4, 3                 7      448        NaN, whose other bits are all ones
 *     BF8         5, 2                 15     57344      infinities and NaNs, as in a half
 *     FP8_FNUZ    4, 3                 8      240        one NaN, in the place of -0
 *     BF8_FNUZ    5, 2                 16     57344      the same
 *     FP6         2, 3                 1      7.5        nothing
 *     BF6         3, 2                 3      28         nothing
 *     FP4         2, 1                 1      6          nothing
 *
 * gfx942 has the FNUZ ("finite, unsigned zero") pair. The others are the Open Compute Project's. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SMALL_NONE,
    SMALL_FP8,
    SMALL_BF8,
    SMALL_FP8_FNUZ,
    SMALL_BF8_FNUZ,
    SMALL_FP6,
    SMALL_BF6,
    SMALL_FP4,
    SMALL_HALF,
    SMALL_BFLOAT,
} SmallFloat;

/* The format whose name, such as fp8 or bf16, the text starts with; SMALL_NONE if there is none. */
SmallFloat small_float_named(const char *text, bool is_fnuz);
/* The format that a field of an f8f6f4 matrix instruction names; SMALL_NONE if there is none. */
SmallFloat small_float_numbered(unsigned number);
unsigned small_float_width(SmallFloat format);

/* Bits beyond the format's width are ignored. */
float small_float_value(SmallFloat format, uint32_t bits);
/* Rounds to nearest even. A value that is too large becomes the greatest finite one if the conversion
 * `saturates` or the format has nothing else. Otherwise it becomes an infinity, or failing that a NaN. */
uint32_t small_float_round(SmallFloat format, double value, bool saturates);
/* The same, but rounds away from zero if the dropped fraction plus `random` / 2^32 reaches one. */
uint32_t small_float_round_stochastically(SmallFloat format, double value, uint32_t random, bool saturates);

/* The value of a scale, which is only an exponent (E8M0): a power of two, or NaN for 255. */
double small_float_scale(uint8_t exponent);

/* The step of v_prng_b32, which also gives each element of a stochastic conversion its own random bits. */
static inline uint32_t small_float_next_random(uint32_t random)
{
    return random << 1 ^ (random >> 31 ? 197 : 0);
}
