/* The rules that rules/wave.def and rules/arithmetic.def name, beyond those of machine.h and floats.h. */
#pragma once

#include "runtime/interpreter/machine.h"

/* lanes.c */
WaveRule run_compare_mask, run_row_permutation, run_half_exchange;

/* wave_state.c */
WaveRule run_nothing, run_halt, run_clock, run_send_message, run_message_with_reply;
WaveRule run_get_register, run_set_register;
Rule rule_segment_test;

/* hardware_float.c */
Rule rule_two_over_pi;
