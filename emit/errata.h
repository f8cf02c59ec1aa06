/* The part of the hazard pass for instructions that a processor gets wrong by themselves. */
#pragma once

#include "mir/mir.h"

static inline bool target_has_errata(const Target *target)
{
    return target_has(target, FEATURE_SHIFT_ERRATUM) || target_has(target, FEATURE_PACKED_FLOAT_ERRATUM);
}

void emit_avoid_errata(MirFunction *function);
