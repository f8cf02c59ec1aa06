/* The hardware registers, which hold a wave's state beside its SGPRs and VGPRs. s_getreg and s_setreg read
 * and write a *field* of one: a run of its bits, which a 16-bit immediate names. */
#pragma once

enum {
    HWREG_MODE = 1,
    HWREG_TRAP_STATUS = 3,
    HWREG_SHADER_CYCLES = 29, /* where there is no s_memtime */
};

/* The fields of MODE. Rounding and denormals each have two bits for float, then two for half and double. */
enum {
    MODE_ROUNDING_AT = 0,
    MODE_DENORMALS_AT = 4,
    MODE_DX10_CLAMP_AT = 8,
    MODE_IEEE_AT = 9,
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
