/* Vega and CDNA. */
#include "runtime/simulator/mfma.h"

static WaitCounts split_waitcnt(unsigned operand)
{
    return (WaitCounts){.vm = bit_field(operand, 0, 4) | bit_field(operand, 14, 2) << 4,
                        .exp = bit_field(operand, 4, 3),
                        .lgkm = bit_field(operand, 8, 4)};
}

/* clang-format off */
#define GFX9_PROPERTIES                                         \
    .shares_sgprs = true,                                       \
    .pixel_lds_unit = 512,                                      \
    .swaps_shifts_for_dpp = true,                               \
    .permutes_whole_wave = true,                                \
    .has_gcn_descriptors = true,                                \
    .orders_group_accesses = true,                              \
    .counters = {                                               \
        [COUNTER_VM] = {"vmcnt", 63},                           \
        [COUNTER_LGKM] = {"lgkmcnt", 15},                       \
        [COUNTER_EXP] = {"expcnt", 7},                          \
        [COUNTER_SCALAR] = {"lgkmcnt", SCALAR_CAPACITY},        \
    },                                                          \
    .split_waitcnt = split_waitcnt,                             \
    .has_unordered_flat = true,                                 \
    .prepare_hazards = wait_states_prepare,                     \
    .check_hazards = wait_states_check

#define GFX94X_PROPERTIES                                       \
    GFX9_PROPERTIES,                                            \
    .reserved_sgprs = 6,                                        \
    .has_accumulators = true,                                   \
    .preloads_arguments = true,                                 \
    .loads_whole_registers = true,                              \
    .emulates_remote_atomics = true,                            \
    .needs_write_back = true,                                   \
    .check_call = mfma_pass_call,                               \
    .wait_states = WAIT_STATES_GFX942
/* clang-format on */

const Hardware hardware_gfx900 = {
    GFX9_PROPERTIES,
    .separates_item_ids = true,
    .needs_scratch_set_up = true,
    .drains_before_barrier = true,
    .wait_states = WAIT_STATES_GFX900,
};

const Hardware hardware_gfx90a = {
    GFX9_PROPERTIES,
    .has_accumulators = true,
    .preloads_arguments = true,
    .needs_scratch_set_up = true,
    .matrix_core = CDNA2,
    .loads_whole_registers = true,
    .flushes_atomic_sums = true,
    .check_call = mfma_pass_call,
    .errata = ERRATUM_LAST_SHIFT_COUNT,
    .wait_states = WAIT_STATES_GFX90A,
};

const Hardware hardware_gfx942 = {
    GFX94X_PROPERTIES,
    .has_fnuz_floats = true,
    .matrix_core = CDNA3,
    .errata = ERRATUM_LAST_SHIFT_COUNT,
};

const Hardware hardware_gfx950 = {
    GFX94X_PROPERTIES,
    .has_large_lds = true,
    .matrix_core = CDNA4,
    .errata = ERRATUM_LAST_SHIFT_COUNT | ERRATUM_PACKED_SELECT,
};

/* Its code must run on both. It has no fp8, and gfx950 has the more and the longer hazards. */
const Hardware hardware_gfx94_generic = {
    GFX94X_PROPERTIES,
    .matrix_core = CDNA4,
    .errata = ERRATUM_LAST_SHIFT_COUNT | ERRATUM_PACKED_SELECT,
};
