/* The notation's part for wide integers, which have a leaf for each word (ir/wide.h). */
#pragma once

#include "runtime/cases/notation.h"

void notation_read_wide(Reader *r, unsigned width, Scalar *leaves);
/* The rest of a list, after its opening bracket. `take` gets each word in turn. */
void notation_read_wide_items(Reader *r, unsigned width,
                              void (*take)(void *state, const Scalar *item, unsigned size), void *state);
void notation_write_wide(Text *out, unsigned width, const Scalar *leaves);
