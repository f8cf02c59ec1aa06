/* The builders that ir/intrinsics/wave.def and arithmetic.def name, beyond those of intrinsics.h. */
#pragma once

#include "isel/build/intrinsics.h"

/* ---- instruction_call.c ---- */

DagNode **build_instruction_call(Builder *b, const IrValue *call, Opcode opcode);
/* The same, with `wide` for a result of 64 bits. */
DagNode **build_sized_instruction_call(Builder *b, const IrValue *call, Opcode narrow, Opcode wide);
/* The argument as the first active lane has it. */
DagNode *build_scalar_argument(Builder *b, const IrValue *call, unsigned index);
/* An immediate argument, which is refused unless it fits in that many bits. */
DagNode *build_field_argument(Builder *b, const IrValue *call, unsigned index, unsigned bits);

/* ---- inputs.c ---- */

CallBuilder build_wave_number;

/* ---- barriers.c ---- */

CallBuilder build_barrier;
CallBuilder build_barrier_step;
CallBuilder build_first_arrival;
CallBuilder build_wait_for_counters;

/* ---- wmma.c ---- */

DagNode **build_matrix_product(Builder *b, const IrValue *call, Opcode of_row);
CallBuilder build_transposing_global_load;

/* ---- lanes.c ---- */

CallBuilder build_compare_mask;
CallBuilder build_inverse_ballot;
CallBuilder build_whole_quads;
CallBuilder build_quad_mask;
CallBuilder build_dpp_move;
CallBuilder build_dpp8_move;
CallBuilder build_row_permutation;
CallBuilder build_lane_permutation;
CallBuilder build_half_exchange;
CallBuilder build_wave_shuffle;

/* ---- wave_state.c ---- */

CallBuilder build_cycle_counter;
CallBuilder build_program_counter;
CallBuilder build_steady_counter;
CallBuilder build_message_with_reply;
CallBuilder build_segment_test;
CallBuilder build_static_lds_size;
CallBuilder build_kernel_number;
CallBuilder build_counter_update;

/* ---- hardware_float.c ---- */

ElementBuilder build_fast_division;
ElementBuilder build_clamped_root;
CallBuilder build_flushing_multiply_add;

/* ---- refused.c ---- */

CallBuilder refuse_global_wave_sync;
CallBuilder refuse_unselected;

/* ---- float_mode.c ---- */

CallBuilder build_set_register;
CallBuilder build_get_rounding;
CallBuilder build_set_rounding;
CallBuilder build_get_environment;
CallBuilder build_set_environment;
CallBuilder build_get_mode;
CallBuilder build_set_mode;
