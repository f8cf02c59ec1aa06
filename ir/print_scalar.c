/* Printing a scalar constant as LLVM's text, so that reading it back gives the same bits. */
#include "ir/print_annotations.h"

/* With integers, since the host's conversion would quiet a NaN, and may be set to flush a denormal. */
static uint64_t widen_float(uint32_t bits)
{
    uint64_t sign = (uint64_t)(bits >> 31) << 63;
    uint64_t fraction = bits & 0x7fffff;
    int exponent = (int)(bits >> 23 & 0xff);
    if (exponent == 0xff)
        return sign | UINT64_C(0x7ff) << 52 | fraction << 29;
    if (exponent == 0 && fraction == 0)
        return sign;
    if (exponent == 0) {
        int shift = 24 - (int)bits_length(fraction);
        fraction = fraction << shift & 0x7fffff;
        exponent = 1 - shift;
    }
    return sign | (uint64_t)(exponent - 127 + 1023) << 52 | fraction << 29;
}

/* False unless a double's magnitude is a whole number of quarters, and fewer than 10^9 of them. */
static bool count_quarters(uint64_t bits, uint32_t *quarters)
{
    int fraction_bits = 1023 + 52 - 2 - (int)(bits >> 52 & 0x7ff);
    uint64_t significand = UINT64_C(1) << 52 | (bits & bits_low_mask(52));
    *quarters = 0;
    if (fraction_bits < 0 || fraction_bits > 52)
        return bits << 1 == 0;
    if (significand & bits_low_mask((unsigned)fraction_bits) || significand >> fraction_bits >= 1000000000)
        return false;
    *quarters = (uint32_t)(significand >> fraction_bits);
    return true;
}

/* Round numbers in decimal; the rest as the bits of a double, which is exact. */
static void print_float(Text *out, const IrType *type, uint64_t bits)
{
    static const char fractions[][4] = {"0", "25", "5", "75"};
    if (type->kind == IR_TYPE_FLOAT)
        bits = widen_float((uint32_t)bits);
    uint32_t quarters;
    if (count_quarters(bits, &quarters))
        text_format(out, "%s%u.%s", bits >> 63 ? "-" : "", quarters / 4, fractions[quarters % 4]);
    else
        text_format(out, "0x%016llX", (unsigned long long)bits);
}

void ir_print_scalar(Text *out, const IrType *type, Uint128 bits)
{
    if (type->kind == IR_TYPE_POINTER)
        text_put(out, "null");
    else if (type->bits == 1)
        text_put(out, bits ? "true" : "false");
    else if (type->kind == IR_TYPE_INTEGER && bits >> 63 && type->bits > 64)
        text_format(out, "u0x%llX%016llX", (unsigned long long)(bits >> 64), (unsigned long long)bits);
    else if (type->kind == IR_TYPE_INTEGER)
        text_signed(out, bits_sign_extend((uint64_t)bits, MIN(type->bits, 64)));
    else if (type->bits == 16)
        text_format(out, "0x%c%04X", type->kind == IR_TYPE_HALF ? 'H' : 'R', (unsigned)bits);
    else
        print_float(out, type, (uint64_t)bits);
}
