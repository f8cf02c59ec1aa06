/* The pass that rewrites the intrinsics of ir/intrinsics/expanded.def as plain IR, and the functions that
 * their rows name. */
#pragma once

#include "ir/prepare/prepare.h"
#include "lower/formula.h"

void lower_expand_intrinsics(Preparation *p);

/* queries.c */
Rewrite expand_copy, expand_true, expand_null, expand_fence, expand_trap;
Rewrite expand_is_constant, expand_object_size;

/* memory.c */
Rewrite expand_masked_load, expand_masked_store, expand_pattern_fill, expand_relative_load;

/* integers.c */
Rewrite expand_fixed_point, expand_carryless_product;

/* floats.c */
Rewrite expand_sine_and_cosine, expand_fraction_and_whole, expand_to_half, expand_from_half;
Rewrite expand_directed_truncation;

/* vectors.c */
Rewrite expand_permutation, expand_deinterleave, expand_steps, expand_lane_mask;
Rewrite expand_first_set, expand_compress, expand_last_active;

/* wave.c */
Rewrite expand_wave_reduction;
