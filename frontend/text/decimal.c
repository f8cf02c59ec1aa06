/* Decimal numbers to doubles, rounded to nearest, with integers alone. strtod would follow the rounding mode
 * and the locale of the program that calls the library.
 *
 * The digits become one long integer. A positive power of ten multiplies it. For a negative power it is first
 * shifted left, so that dividing leaves more bits than a double has. */
#include "frontend/text/decimal.h"

#include "support/bits.h"

enum {
    MAX_DIGITS = 800,    /* a halfway point between two doubles has at most 768 */
    MAX_MAGNITUDE = 330, /* from 10^330 all is infinite, and below 10^-330 all is zero */
    BITS_A_DIGIT = 4,    /* rounded up */
    LIMB_BITS = 32,
    SPARE_LIMBS = 2,
    MAX_LIMBS = (2 * MAX_DIGITS + MAX_MAGNITUDE) * BITS_A_DIGIT / LIMB_BITS + SPARE_LIMBS + 2,
    FRACTION_BITS = 52,
    LEAST_EXPONENT = -1074, /* of the last bit of a denormal */
};
#define INFINITY_BITS (UINT64_C(0x7ff) << FRACTION_BITS)

/* The value is limbs * 2^exponent, and a little more if it is inexact. */
typedef struct {
    uint32_t limbs[MAX_LIMBS]; /* the lowest first; the highest is not 0 */
    size_t count;
    int64_t exponent;
    bool is_inexact;
} Long;

static void multiply_by_ten(Long *number, unsigned addend)
{
    uint64_t carry = addend;
    for (size_t i = 0; i < number->count; i++) {
        carry += number->limbs[i] * UINT64_C(10);
        number->limbs[i] = (uint32_t)carry;
        carry >>= LIMB_BITS;
    }
    if (carry)
        number->limbs[number->count++] = (uint32_t)carry;
}

static void divide_by_ten(Long *number)
{
    uint64_t remainder = 0;
    for (size_t i = number->count; i-- > 0;) {
        uint64_t part = remainder << LIMB_BITS | number->limbs[i];
        number->limbs[i] = (uint32_t)(part / 10);
        remainder = part % 10;
    }
    number->is_inexact |= remainder != 0;
    if (!number->limbs[number->count - 1])
        number->count--;
}

static void add_low_limbs(Long *number, size_t count)
{
    memmove(number->limbs + count, number->limbs, number->count * sizeof *number->limbs);
    memset(number->limbs, 0, count * sizeof *number->limbs);
    number->count += count;
    number->exponent -= (int64_t)count * LIMB_BITS;
}

/* The number must have at least three limbs, which hold more than a double's bits. */
static uint64_t round_to_double(Long *number)
{
    size_t lowest = number->count - 3;
    const uint32_t *limbs = number->limbs + lowest;
    for (size_t i = 0; i < lowest; i++)
        number->is_inexact |= number->limbs[i] != 0;
    Uint128 top = (Uint128)limbs[2] << 2 * LIMB_BITS | (Uint128)limbs[1] << LIMB_BITS | limbs[0];
    int64_t top_exponent = number->exponent + (int64_t)lowest * LIMB_BITS;
    int64_t length = 2 * LIMB_BITS + bits_length(limbs[2]);

    int64_t last_bit_exponent = MAX(top_exponent + length - (FRACTION_BITS + 1), LEAST_EXPONENT);
    int64_t dropped = last_bit_exponent - top_exponent;
    if (dropped > length)
        return 0;
    uint64_t significand = (uint64_t)(top >> dropped);
    Uint128 half = (Uint128)1 << (dropped - 1);
    Uint128 rest = top & (2 * half - 1);
    if (rest > half || (rest == half && (number->is_inexact || significand % 2)))
        significand++;
    /* The significand's leading bit adds one to the exponent field, and so does a carry out of it. */
    uint64_t bits = ((uint64_t)(last_bit_exponent - LEAST_EXPONENT) << FRACTION_BITS) + significand;
    return MIN(bits, INFINITY_BITS);
}

uint64_t decimal_to_double(String digits, int64_t power)
{
    Long number;
    number.count = 0;
    number.exponent = 0;
    number.is_inexact = false;
    while (digits.length && digits.bytes[digits.length - 1] == '0') {
        digits.length--;
        power++;
    }
    int64_t kept = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (kept == MAX_DIGITS) {
            number.is_inexact = true; /* the last digit is not 0 */
            power += (int64_t)(digits.length - i);
            break;
        }
        multiply_by_ten(&number, (unsigned)(digits.bytes[i] - '0'));
        if (number.count > 0) /* leading zeros do not count */
            kept++;
    }
    if (!kept || kept + power < -MAX_MAGNITUDE)
        return 0;
    if (kept + power > MAX_MAGNITUDE)
        return INFINITY_BITS;

    size_t divisions = power < 0 ? (size_t)-power : 0;
    add_low_limbs(&number, SPARE_LIMBS + (divisions * BITS_A_DIGIT + LIMB_BITS - 1) / LIMB_BITS);
    for (; power > 0; power--)
        multiply_by_ten(&number, 0);
    for (; power < 0; power++)
        divide_by_ten(&number);
    return round_to_double(&number);
}
