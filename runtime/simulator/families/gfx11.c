/* RDNA 3 and 3.5. */
#include "runtime/simulator/hazards.h"

static WaitCounts split_waitcnt(unsigned operand)
{
    return (WaitCounts){
        .vm = bit_field(operand, 10, 6), .exp = bit_field(operand, 0, 3), .lgkm = bit_field(operand, 4, 6)};
}

/* clang-format off */
#define GFX11_PROPERTIES                                        \
    .has_wave32 = true,                                         \
    .pixel_lds_unit = 1024,                                     \
    .keeps_other_half = true,                                   \
    .interpolates_in_quads = true,                              \
    .has_shader_cycles = true,                                  \
    .frees_vgprs = true,                                        \
    .has_scratch_carry_fault = true,                            \
    .counters = {                                               \
        [COUNTER_VM] = {"vmcnt", 63},                           \
        [COUNTER_VS] = {"vscnt", 63},                           \
        [COUNTER_LGKM] = {"lgkmcnt", 63},                       \
        [COUNTER_EXP] = {"expcnt", 7},                          \
        [COUNTER_SCALAR] = {"lgkmcnt", SCALAR_CAPACITY},        \
    },                                                          \
    .split_waitcnt = split_waitcnt,                             \
    .counts_stores_apart = true
/* clang-format on */

enum {
    GFX115_ERRATA = ERRATUM_PARTIAL_FORWARDING | ERRATUM_MASK_WRITE | ERRATUM_DUAL_PARITY,
    GFX110_ERRATA = GFX115_ERRATA | ERRATUM_TRANSCENDENTAL_USE | ERRATUM_EARLY_MAD_RESULT,
};

const Hardware hardware_gfx11 = {
    GFX11_PROPERTIES,
    .check_hazards = hazards_check,
    .errata = GFX110_ERRATA,
};

const Hardware hardware_gfx1150 = {
    GFX11_PROPERTIES,
    .has_fast_point_samples = true,
    .check_hazards = hazards_check_gfx115,
    .errata = GFX115_ERRATA,
};

const Hardware hardware_gfx1153 = {
    GFX11_PROPERTIES,
    .check_hazards = hazards_check_gfx115,
    .errata = GFX115_ERRATA,
};

/* Its code must run on all of those. */
const Hardware hardware_gfx11_generic = {
    GFX11_PROPERTIES,
    .has_fast_point_samples = true,
    .check_hazards = hazards_check_gfx115,
    .errata = GFX110_ERRATA,
};
