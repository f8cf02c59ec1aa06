/* The rules that rules/mfma.def, rules/small_floats.def and rules/cdna4.def name. */
#pragma once

#include "runtime/interpreter/machine.h"

/* mfma.c */
WaveRule run_mfma;

/* small_floats.c */
WaveRule run_small_conversion;

/* cdna4.c */
WaveRule run_transposing_read, run_row_swap;
Rule rule_truth_table, rule_next_random, rule_shift_and_pack;
