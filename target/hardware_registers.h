/* The hardware registers, which hold a wave's state beside its SGPRs and VGPRs. s_getreg and s_setreg read
 * and write a *field* of one: a run of its bits, which a 16-bit immediate names. */
#pragma once

#include "support/bits.h"

enum {
    HWREG_MODE = 1,
    HWREG_TRAP_STATUS = 3,
    HWREG_FLAT_SCRATCH_LO = 20, /* where flat_scratch is no operand */
    HWREG_FLAT_SCRATCH_HI = 21,
    HWREG_USER_EXCEPTION_FLAGS = 18,
    HWREG_SHADER_CYCLES = 29, /* where there is no s_memtime */
    HWREG_SHADER_CYCLES_HIGH = 30,
};

/* The fields of MODE. Rounding and denormals each have two bits for float, then two for half and double. */
enum {
    MODE_ROUNDING_AT = 0,
    MODE_DENORMALS_AT = 4,
    MODE_FIELD_BITS = 4, /* of each of those two */
    MODE_IEEE_AT = 9,
    MODE_TRAPS_AT = 12, /* a bit for each exception that calls the trap handler */
    MODE_TRAP_BITS = 7,
    MODE_CLAMPS_HALVES_AT = 23, /* FP16_OVFL: a half that overflows becomes the greatest finite one */
};

typedef struct {
    unsigned number; /* of the register */
    unsigned first_bit;
    unsigned bit_count;
} HardwareField;

static inline unsigned hardware_field_immediate(HardwareField field)
{
    return field.number | field.first_bit << 6 | (field.bit_count - 1) << 11;
}

static inline HardwareField hardware_field_of(unsigned immediate)
{
    return (HardwareField){immediate & 63, immediate >> 6 & 31, (immediate >> 11 & 31) + 1};
}

static inline uint32_t hardware_field_mask(HardwareField field)
{
    return (uint32_t)(bits_low_mask(field.bit_count) << field.first_bit);
}
