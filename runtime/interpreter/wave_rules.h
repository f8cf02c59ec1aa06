/* The rules that rules/wave.def and rules/arithmetic.def name, beyond those of machine.h and floats.h. */
#pragma once

#include "runtime/interpreter/machine.h"

/* lanes.c */
WaveRule run_compare_mask, run_dpp8, run_shuffle, run_row_permutation, run_row_permutation_by_lane,
    run_half_exchange;

/* groups.c */
WaveRule run_barrier_signal, run_barrier_wait;

/* wave_state.c */
WaveRule run_nothing, run_halt, run_end_program, run_clock, run_send_message, run_message_with_reply;
Rule rule_segment_test;
/* The same value in every active lane. */
void wave_give_result(Machine *m, const Step *step, Scalar value);
uint64_t wave_time(Machine *m);

/* mode.c */
WaveRule run_get_register, run_set_register, run_get_rounding, run_set_rounding, run_get_mode, run_set_mode,
    run_get_environment, run_set_environment;

/* hardware_float.c */
Rule rule_two_over_pi, rule_legacy_product, rule_flushing_multiply_add, rule_fast_division, rule_clamped_root,
    rule_cube, rule_pack_normalized, rule_insert_byte, rule_sample_offset;

/* hardware_integer.c */
Rule rule_distance, rule_four_distances, rule_byte_average, rule_pack_saturated, rule_end_of_sign;
WaveRule run_mask_operation, run_inverse_ballot;

/* placement.c */
Rule rule_compilers_choice;
WaveRule run_counter_update;

/* wave_reduce.c */
WaveRule run_wave_reduction, run_wave_float_sum;
