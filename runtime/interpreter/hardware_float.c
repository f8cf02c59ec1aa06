/* Float intrinsics that only this hardware has, as its manual defines them. */
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/wave_rules.h"

/* ---- Argument reduction ---- */

/* Bit 0 is worth a half. The hardware has 1,201 bits, of which the last is 0. */
static unsigned bit_of_two_over_pi(unsigned place)
{
    static const char digits[] =
        "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1d"
        "eb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b"
        "5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7"
        "b";
    if (place / 4 >= strlen(digits))
        return 0;
    char digit = digits[place / 4];
    unsigned value = (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    return value >> (3 - place % 4) & 1;
}

/* llvm.amdgcn.trig.preop gives the nth 53 bits of 2/pi, not counting those whose product with the angle is a
 * whole number of turns. For the largest angles they are scaled, lest they be denormal. */
void rule_two_over_pi(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { BITS = 53, LARGE_EXPONENT = 1077, SCALED_EXPONENT = 1968, SCALE = 128 };
    (void)step;
    Range angle = float_range(m, in[0], IR_TYPE_DOUBLE, FLAG_READS_BITS);
    Doubt doubt = MAX(float_operand_doubt(in[0], &angle, 0), in[1]->doubt);
    if (angle.loose && fmax(fabs(angle.low), fabs(angle.high)) >= 0x1p54)
        doubt = MAX(doubt, DOUBT_CHOICE);

    unsigned exponent = in[0]->bits >> 52 & 0x7ff;
    unsigned first = BITS * (in[1]->bits & 31) + (MAX(exponent, LARGE_EXPONENT) - LARGE_EXPONENT);
    uint64_t segment = 0;
    for (unsigned i = 0; i < BITS; i++)
        segment = segment << 1 | bit_of_two_over_pi(first + i);
    double value = ldexp((double)segment, (exponent >= SCALED_EXPONENT ? SCALE : 0) - (int)(first + BITS));
    if (segment && !isnormal(value)) /* the manual does not say how that is rounded */
        doubt = MAX(doubt, DOUBT_CHOICE);
    *out = scalar_derived(double_to_bits(value), doubt);
}
