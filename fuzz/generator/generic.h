/* The generator's parts for wide integers and for the intrinsics of ir/intrinsics/expanded.def. */
#pragma once

#include "fuzz/generator/generator.h"

/* wide.c */
uint32_t any_wide_width(Generator *g);
/* A literal of a scalar type, of the kind that follows the # in a recipe. */
IrValue *wide_constant_of_kind(Generator *g, const IrType *type, String kind);

/* generic.c */
Statement add_masked_access, add_permutation, add_fixed_point, add_directed_truncation;
