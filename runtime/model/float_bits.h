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

/* Without a branch, so that loops over lanes vectorize. */
static inline uint32_t choose_bits(bool condition, uint32_t if_true, uint32_t if_false)
{
    return if_false ^ ((if_true ^ if_false) & (0 - (uint32_t)condition));
}

/* From the low 16 bits. */
static inline float half_from_bits(uint32_t bits)
{
    int32_t magnitude = (int32_t)(bits & 0x7fff);
    uint32_t widened = ((uint32_t)magnitude << 13) + ((127 - 15) << 23);
    widened |= choose_bits(magnitude >= 0x7c00, 0x7f800000, 0);
    widened = choose_bits(magnitude < 0x400, float_to_bits((float)magnitude * 0x1p-24f), widened);
    return float_from_bits(widened | (bits & 0x8000) << 16);
}

/* Rounds to nearest even. A NaN becomes quiet. */
static inline uint32_t half_from_float(float value)
{
    uint32_t bits = float_to_bits(value), magnitude = bits & INT32_MAX;
    uint32_t half = (magnitude - ((127 - 15) << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    /* The sum's last bit is worth a half's smallest denormal. */
    half = choose_bits(fabsf(value) < 0x1p-14f, float_to_bits(fabsf(value) + 0.5f) & 0x7ff, half);
    half = choose_bits(fabsf(value) >= 0x1p16f, 0x7c00, half);
    half = choose_bits((int32_t)magnitude > 0x7f800000, 0x7e00 | (bits >> 13 & 0x1ff), half);
    return half | (bits >> 16 & 0x8000);
}

/* A float that rounds to the same half as the value does: lost bits leave its last one set. */
static inline float float_rounded_to_odd(double value)
{
    const uint64_t lost = (UINT64_C(1) << 29) - 1, bits = double_to_bits(value);
    return (float)double_from_bits((bits | ((bits & lost) + lost)) & ~lost);
}

/* The same for a double, rounding once. */
static inline uint32_t half_to_bits(double value)
{
    return half_from_float(float_rounded_to_odd(value));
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
