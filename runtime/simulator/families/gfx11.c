/* RDNA 3. */
#include "runtime/simulator/wave.h"

static WaitCounts split_waitcnt(unsigned operand)
{
    return (WaitCounts){
        .vm = bit_field(operand, 10, 6), .exp = bit_field(operand, 0, 3), .lgkm = bit_field(operand, 4, 6)};
}

const Hardware hardware_gfx11 = {
    .has_wave32 = true,
    .pixel_lds_unit = 1024,
    .keeps_other_half = true,
    .interpolates_in_quads = true,
    .has_shader_cycles = true,
    .frees_vgprs = true,
    .has_scratch_carry_fault = true,
    .counters = {[COUNTER_VM] = {"vmcnt", 63},
                 [COUNTER_VS] = {"vscnt", 63},
                 [COUNTER_LGKM] = {"lgkmcnt", 63},
                 [COUNTER_EXP] = {"expcnt", 7},
                 [COUNTER_SCALAR] = {"lgkmcnt", SCALAR_CAPACITY}},
    .split_waitcnt = split_waitcnt,
    .counts_stores_apart = true,
    .check_hazards = hazards_check,
};
