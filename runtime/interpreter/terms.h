/* Sums of products, for the dot and matrix instructions. The hardware may add the terms of a float sum in any
 * order, so its result has an error bound. */
#pragma once

#include "runtime/interpreter/floats.h"

typedef struct {
    double value, error;
    Doubt doubt;
} Term;

typedef struct {
    double value, error, size; /* `size` sums the sizes of the terms that are finite, or whose factors are */
    Doubt doubt;
} Sum;

Term float_term(const Machine *m, const Scalar *scalar, IrTypeKind format);
/* The field with that index, of those of `width` bits that fill the words. */
Term integer_term(const Scalar *words, unsigned index, unsigned width, bool is_signed);
Sum sum_products(Term first, const Term *a, const Term *b, unsigned count);
/* `count` is the number of products in the sum. */
Scalar settle_float(const Machine *m, Sum sum, IrTypeKind format, unsigned count);
Scalar settle_integer(Sum sum, bool is_signed, bool clamps);

/* The `width` bits from bit `first` on, where the leaves have `leaf_width` bits each and the first is lowest.
 */
Scalar leaves_field(const Scalar *leaves, unsigned leaf_width, unsigned first, unsigned width);
/* The reverse. The other bits stay as they were, except that poison becomes undef. */
void leaves_set_field(Scalar *leaves, unsigned leaf_width, unsigned first, unsigned width, Scalar field);
