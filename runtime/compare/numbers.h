/* Invents integers and floats, in several styles. */
#pragma once

#include "runtime/interpreter/reach.h"

typedef enum {
    STYLE_MIXED,   /* edge values, the IR's constants, small values and any bits, side by side */
    STYLE_PLAIN,   /* any integer, and floats of ordinary size */
    STYLE_SMALL,   /* from 1 to about 40 */
    STYLE_TINY,    /* from 0 to 3: any vector has such an element, and loops end */
    STYLE_ALIGNED, /* small multiples of 16, for byte offsets */
    /* The numbers of one theme are alike, so that none drowns the others in a sum, a maximum or an `or`. */
    STYLE_SCALED,   /* of about one size, which may be extreme, and perhaps of one sign */
    STYLE_SPARSE,   /* mostly zeros */
    STYLE_SPIKED,   /* now and then an edge value, such as a NaN */
    STYLE_REPEATED, /* from a short list, so that some are equal */
    STYLE_WHOLE,    /* small whole numbers, floats too, of either sign: they are exact, and often equal */
} Style;

/* `theme` is any number, which the numbers that belong together share. */
Uint128 number_invent(const Reach *reach, const IrType *type, Style style, uint64_t theme, uint64_t random);
