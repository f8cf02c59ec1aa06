/* The lowerings of ir/intrinsics/calls.def. */
#pragma once

#include "isel/build/intrinsics.h"

CallBuilder build_read_stack_pointer, build_write_stack_pointer, build_return_address, build_lowered_earlier;

DagNode *build_function_address(Builder *b, const IrFunction *function);
