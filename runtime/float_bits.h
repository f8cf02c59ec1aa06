/* Floats as bits, and halves, which C does not have. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t float_to_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t double_to_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* From the low 16 bits. */
static inline float half_from_bits(uint32_t bits)
{
    uint32_t magnitude = bits & 0x7fff, widened = (magnitude << 13) + ((127 - 15) << 23);
    if (magnitude >= 0x7c00)
        widened |= 0x7f800000;
    else if (magnitude < 0x400)
        widened = float_to_bits((float)(int32_t)magnitude * 0x1p-24f);
    return float_from_bits(widened | (bits & 0x8000) << 16);
}

/* Rounds once, to nearest even. A NaN becomes quiet. */
static inline uint32_t half_to_bits(double value)
{
    uint64_t bits = double_to_bits(value), magnitude = bits & INT64_MAX;
    uint32_t sign = (uint32_t)(bits >> 48) & 0x8000;
    if (isnan(value))
        return sign | 0x7e00 | (uint32_t)(magnitude >> 42 & 0x1ff);
    if (fabs(value) >= 0x1p16)
        return sign | 0x7c00;
    if (fabs(value) < 0x1p-14) /* the sum's last bit is worth a half's smallest denormal */
        return sign | ((uint32_t)double_to_bits(fabs(value) + 0x1p28) & 0x7ff);
    magnitude += (UINT64_C(1) << 41) - 1 + (magnitude >> 42 & 1);
    return sign | (uint32_t)((magnitude >> 42) - ((1023 - 15) << 10));
}

static inline float bfloat_from_bits(uint32_t bits)
{
    return float_from_bits(bits << 16);
}

static inline uint32_t bfloat_to_bits(float value)
{
    uint32_t bits = float_to_bits(value);
    return isnan(value) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
