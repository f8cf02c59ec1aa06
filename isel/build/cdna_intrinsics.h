/* The builders that ir/intrinsics/mfma.def, small_floats.def and cdna4.def name. Each finds its instruction
 * in the intrinsic's row. */
#pragma once

#include "isel/build/wave_intrinsics.h"

/* ---- mfma.c ---- */

CallBuilder build_dense_product;
CallBuilder build_sparse_product;
CallBuilder build_scaled_product;

/* ---- small_floats.c ---- */

CallBuilder build_small_float_conversion;
CallBuilder build_float8_packing;
CallBuilder build_float8_unpacking;

/* ---- cdna4.c ---- */

CallBuilder build_transposing_read;
CallBuilder build_row_swap;
CallBuilder build_truth_table;
CallBuilder build_shift_and_pack;
CallBuilder build_accumulating_dot;
