/* The rules of matrix_gfx12.c. */
#pragma once

#include "runtime/interpreter/machine.h"

WaveRule run_matrix_gfx12, run_transposing_load;
Rule rule_small_float_dot;
