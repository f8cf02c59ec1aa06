/* Statements for CDNA's own intrinsics. */
#pragma once

#include "fuzz/generator/generator.h"

/* Whether all lanes of the function at hand take every branch together, so that any block may hold a matrix
 * product. */
bool is_in_lockstep(const Generator *g);
/* The condition of a branch or a switch: as it is, or else made the same in all lanes. */
IrValue *in_lockstep(Generator *g, IrValue *condition);
/* For a loop's phi: a type that next_accumulator can add to. */
const IrType *any_accumulator_type(Generator *g);
/* A matrix product that adds to the value; NULL if there is none for its type. */
IrValue *next_accumulator(Generator *g, IrValue *value);

Statement add_matrix_product, add_transposing_read, add_small_float_conversion;
