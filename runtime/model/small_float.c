/* Converts small floats by their magnitudes: without the sign, the encodings count up with the values. */
#include "runtime/model/small_float.h"

#include "support/array.h"
#include "support/bits.h"

#include <math.h>
#include <string.h>

/* What the encodings that are not finite numbers mean. */
typedef enum { NO_SPECIALS, NAN_ON_TOP, NAN_FOR_NEGATIVE_ZERO, INFINITY_AND_NANS } Specials;

typedef struct {
    char name[5];
    uint8_t width, fraction_bits, bias;
    uint16_t greatest; /* the magnitude of the greatest finite value */
    Specials specials;
} Encoding;

static const Encoding encodings[] = {
    [SMALL_FP8] = {"fp8", 8, 3, 7, 0x7e, NAN_ON_TOP},
    [SMALL_BF8] = {"bf8", 8, 2, 15, 0x7b, INFINITY_AND_NANS},
    [SMALL_FP8_FNUZ] = {"fp8", 8, 3, 8, 0x7f, NAN_FOR_NEGATIVE_ZERO},
    [SMALL_BF8_FNUZ] = {"bf8", 8, 2, 16, 0x7f, NAN_FOR_NEGATIVE_ZERO},
    [SMALL_FP6] = {"fp6", 6, 3, 1, 0x1f, NO_SPECIALS},
    [SMALL_BF6] = {"bf6", 6, 2, 3, 0x1f, NO_SPECIALS},
    [SMALL_FP4] = {"fp4", 4, 1, 1, 0x7, NO_SPECIALS},
    [SMALL_HALF] = {"f16", 16, 10, 15, 0x7bff, INFINITY_AND_NANS},
    [SMALL_BFLOAT] = {"bf16", 16, 7, 127, 0x7f7f, INFINITY_AND_NANS},
};

SmallFloat small_float_named(const char *text, bool is_fnuz)
{
    for (SmallFloat format = SMALL_FP8; format <= SMALL_BFLOAT; format++) {
        const Encoding *encoding = &encodings[format];
        if (encoding->width == 8 && is_fnuz != (encoding->specials == NAN_FOR_NEGATIVE_ZERO))
            continue;
        if (strncmp(text, encoding->name, strlen(encoding->name)) == 0)
            return format;
    }
    return SMALL_NONE;
}

SmallFloat small_float_numbered(unsigned number)
{
    static const SmallFloat formats[] = {SMALL_FP8, SMALL_BF8, SMALL_FP6, SMALL_BF6, SMALL_FP4};
    return number < COUNT_OF(formats) ? formats[number] : SMALL_NONE;
}

unsigned small_float_width(SmallFloat format)
{
    return encodings[format].width;
}

static uint32_t sign_bit(const Encoding *encoding)
{
    return 1u << (encoding->width - 1);
}

static float magnitude_value(const Encoding *encoding, uint32_t magnitude)
{
    if (magnitude > encoding->greatest)
        return encoding->specials == INFINITY_AND_NANS && magnitude == encoding->greatest + 1u ? INFINITY
                                                                                               : NAN;
    /* A denormal has the exponent of the least normal number, but no leading one. */
    uint32_t exponent = MAX(magnitude >> encoding->fraction_bits, 1);
    uint32_t significand = magnitude - ((exponent - 1) << encoding->fraction_bits);
    return ldexpf((float)significand, (int)exponent - encoding->bias - encoding->fraction_bits);
}

float small_float_value(SmallFloat format, uint32_t bits)
{
    const Encoding *encoding = &encodings[format];
    uint32_t magnitude = bits & (sign_bit(encoding) - 1);
    if (!(bits & sign_bit(encoding)))
        return magnitude_value(encoding, magnitude);
    if (magnitude == 0 && encoding->specials == NAN_FOR_NEGATIVE_ZERO)
        return -NAN;
    return -magnitude_value(encoding, magnitude);
}

/* The magnitude of a size, with a fraction if the size lies between two values. */
static double exact_magnitude(const Encoding *encoding, double size)
{
    if (!isfinite(size))
        return size;
    int least = 1 - encoding->bias;
    int exponent = size == 0 ? least : MAX(ilogb(size), least);
    return ldexp(size, encoding->fraction_bits - exponent) + ldexp(exponent - least, encoding->fraction_bits);
}

/* `magnitude` is a whole number, or not finite. */
static uint32_t encode(const Encoding *encoding, bool is_negative, double magnitude, bool saturates)
{
    uint32_t sign = is_negative ? sign_bit(encoding) : 0;
    if (magnitude == 0 && encoding->specials == NAN_FOR_NEGATIVE_ZERO)
        return 0;
    if (magnitude <= encoding->greatest)
        return sign | (uint32_t)magnitude;
    bool keeps_infinity = encoding->width == 16 && isinf(magnitude);
    if (encoding->specials == NO_SPECIALS || (saturates && !isnan(magnitude) && !keeps_infinity))
        return sign | encoding->greatest;
    if (encoding->specials == NAN_FOR_NEGATIVE_ZERO)
        return sign_bit(encoding);
    if (encoding->specials == INFINITY_AND_NANS && !isnan(magnitude))
        return sign | (encoding->greatest + 1u);
    return sign | (sign_bit(encoding) - 1);
}

uint32_t small_float_round(SmallFloat format, double value, bool saturates)
{
    const Encoding *encoding = &encodings[format];
    double magnitude = exact_magnitude(encoding, fabs(value));
    return encode(encoding, signbit(value), nearbyint(magnitude), saturates);
}

uint32_t small_float_round_stochastically(SmallFloat format, double value, uint32_t random, bool saturates)
{
    const Encoding *encoding = &encodings[format];
    double magnitude = exact_magnitude(encoding, fabs(value)), below = floor(magnitude);
    bool goes_up = magnitude - below >= 1 - ldexp(random, -32);
    return encode(encoding, signbit(value), below + goes_up, saturates);
}

double small_float_scale(uint8_t exponent)
{
    return exponent == UINT8_MAX ? NAN : ldexp(1, exponent - 127);
}
