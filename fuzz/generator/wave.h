/* The statements of mode.c and segment.c. */
#pragma once

#include "fuzz/generator/generator.h"

Statement add_mode_change;
Statement add_segment_use;
