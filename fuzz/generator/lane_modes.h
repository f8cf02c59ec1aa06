/* Statements that change which lanes run. */
#pragma once

#include "fuzz/generator/generator.h"

Statement add_kill, add_quad_difference, add_whole_wave, add_interpolation;
/* At the start of the function under test. */
Statement add_initial_exec;
