/* The rules for ir/intrinsics/expanded.def. The interpreter runs these calls as they are written, and knows
 * nothing of the compiler's expansions. Each rule takes integers of any width. */
#pragma once

#include "runtime/interpreter/machine.h"

/* queries.c */
Rule rule_copy_whole, rule_is_constant, rule_object_size, rule_open_answer;
WaveRule run_debug_trap;

/* masked.c */
Rule rule_masked_load, rule_masked_store, rule_fill_with_pattern, rule_load_relative;

/* fixed_point.c */
Rule rule_fixed_point, rule_carryless_product;

/* float_parts.c */
Rule rule_sine_and_cosine, rule_fraction_and_whole, rule_convert_half, rule_directed_truncation;

/* permute.c */
Rule rule_permute, rule_deinterleave, rule_steps, rule_lane_mask, rule_first_set, rule_compress,
    rule_last_active;
