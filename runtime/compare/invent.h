/* Invents a function's inputs from a seed: edge values and the IR's own constants among ordinary ones,
 * partial exec masks, small launches, and open memory whose contents suit the type of the first load from
 * each place.
 *
 * - An argument that is not `inreg` usually differs from lane to lane. A kernel's never does.
 * - A value keeps what the IR promises of it.
 * - A pointer is far from the other arguments', and all memory round it can be read and written. It is
 *   aligned to 256, except in a few attempts after the sixth.
 * - A launch runs at most two work-groups along each axis whose id is read, within the kernel's stated
 *   limits. A group has at most two waves, unless an id is pinned or the attempt has a theme. */
#pragma once

#include "runtime/compare/subject.h"

/* Attempts go round this many kinds of input. */
enum { INVENTED_KINDS = 15 };
/* From here on, each attempt is of a kind that is drawn at random, mostly with a theme: see numbers.h. */
enum { FIRST_THEMED_ATTEMPT = 1 << 30 };
/* Number `index` of the attempts whose numbers are small, so that loops are short. The first has one lane. */
unsigned invent_tame_attempt(unsigned index);

/* A finished trial. Later attempts use tamer values, for code that the first leave undefined. */
Trial *trial_invent(const Subject *subject, Arena *arena, const IrFunction *function, uint64_t seed,
                    unsigned attempt);

/* What a search asks of an attempt, beyond its number. */
typedef struct {
    unsigned attempt;
    const Pin *pins; /* a few lanes keep their own values, so that the wave still diverges */
    uint32_t pin_count;
    /* If not 0, memory holds only zeros but for this number, counted as they are first loaded. In a
     * reduction, it then shows whether that one term is lost. */
    uint32_t outlier;
    bool is_tame; /* every integer in the arguments is small, so that loops are short and indices fit */
} Inputs;

Trial *trial_invent_as(const Subject *subject, Arena *arena, const IrFunction *function, uint64_t seed,
                       const Inputs *inputs);
