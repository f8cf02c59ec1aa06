/* The builders that ir/intrinsics/shader.def names. */
#pragma once

#include "isel/build/intrinsics.h"

/* ---- lane_intrinsics.c ---- */

CallBuilder build_is_live;
CallBuilder build_kill;
CallBuilder build_quad_vote;
CallBuilder build_mode_copy;
CallBuilder build_set_inactive;
CallBuilder build_nothing;

/* ---- graphics.c ---- */

CallBuilder build_export_wait;
CallBuilder build_implicit_buffer;
CallBuilder build_compressed_export;
CallBuilder build_row_export;
CallBuilder build_shader_export;
CallBuilder build_relocated_constant;

/* ---- interpolation.c ---- */

CallBuilder build_interpolation;
CallBuilder build_half_interpolation;
CallBuilder build_parameter_load;
CallBuilder build_interpolation_in_quad;
