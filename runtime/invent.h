/* Invents a function's inputs from a seed: edge values among ordinary ones, partial exec masks, small
 * launches, and open memory whose contents suit the type of the first load from each place.
 *
 * - An argument that is not `inreg` usually differs from lane to lane. A kernel's never does.
 * - A pointer is far from the other arguments', and all memory round it can be read and written. It is
 *   aligned to 256, except in a few attempts after the sixth.
 * - A launch has at most two work-groups along each axis whose id is read, of at most two waves, within the
 *   kernel's stated limits. */
#pragma once

#include "runtime/subject.h"

/* Attempts go round this many kinds of input. */
enum { INVENTED_KINDS = 15 };

/* A finished trial. Later attempts use tamer values, for code that the first leave undefined. */
Trial *trial_invent(const Subject *subject, Arena *arena, const IrFunction *function, uint64_t seed,
                    unsigned attempt);
