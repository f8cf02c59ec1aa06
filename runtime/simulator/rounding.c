/* Vector instructions under a mode that asks for another rounding than to nearest, or for halves that stop at
 * the greatest finite value. The host's own arithmetic is switched to the same direction. */
#include "runtime/simulator/vector.h"

#include <fenv.h>

typedef enum { NEAREST, UP, DOWN, TO_ZERO } Rounding;

/* Estimates and dot products have errors of their own, which the manual does not tie to the mode. */
static bool rounding_is_obeyed(const Instruction *instruction)
{
    static const char words[][8] = {"add",   "sub", "subrev", "mul",   "fma",   "fmac",  "fmamk",
                                    "fmaak", "mad", "mac",    "madmk", "madak", "ldexp", "cvt"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (mnemonic_has(instruction, words[i]))
            return true;
    return false;
}

/* llc expects a conversion from double to follow the field for doubles. */
static Rounding rounding_of(const Wave *wave, const Part *part)
{
    bool is_single = part->result.type == AS_FLOAT && part->sources[0].type != AS_DOUBLE;
    if (!is_float(part->result.type) || !rounding_is_obeyed(part->instruction))
        return NEAREST;
    return (Rounding)bit_field(wave->mode, is_single ? 0 : 2, 2);
}

void rounding_compute(const Wave *wave, const Part *part, Lanes *result, const Sources *sources)
{
    static const int host_modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(host_modes[rounding_of(wave, part)]);
    part->operation.value(result, sources);
    fesetround(FE_TONEAREST);
}

static u32 half_in_direction(f32 value, Rounding rounding)
{
    u32 bits = half_from_float(value);
    f32 excess = fabsf(half_from_bits(bits)) - fabsf(value); /* NaN for an infinity or a NaN */
    bool wants_larger = rounding == (signbit(value) ? DOWN : UP);
    if (rounding != NEAREST && wants_larger && excess < 0)
        return bits + 1;
    if (rounding != NEAREST && !wants_larger && excess > 0)
        return bits - 1;
    return bits;
}

void rounding_to_halves(const Wave *wave, const Part *part, Lanes *result)
{
    enum { SIGN = 0x8000, INFINITE = 0x7c00 };
    Rounding rounding = rounding_of(wave, part);
    EACH_OF_PASS (lane) {
        f32 value = result->f32[lane];
        u32 bits = half_in_direction(value, rounding);
        bool overflows = (bits & ~SIGN) == INFINITE && isfinite(value);
        result->u32[lane] = overflows && wave->mode & MODE_CLAMPS_HALVES ? bits - 1 : bits;
    }
}
