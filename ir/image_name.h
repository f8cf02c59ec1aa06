/* The parts of an image intrinsic's name that follow its operation, as in sample.c.lz.2d. */
#pragma once

#include "ir/intrinsic.h"

/* Removes a prefix that ends where a dotted part of the name does. */
bool ir_take_name_parts(String *name, const char *parts);
/* Removes the operation of `found->intrinsic`, a variant and a dimension, and notes those two in `found`.
 * False unless LLVM has an intrinsic of that name. */
bool ir_take_image_name(String *name, IrIntrinsicName *found);
void ir_print_image_name(Text *out, const IrValue *call);
