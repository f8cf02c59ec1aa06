/* What the three passes of branch clean-up share. */
#pragma once

#include "mir/mir.h"

/* Drops dead scalar arithmetic and forms v_cmpx. Returns whether it emptied a block, or left only its
 * branches. */
bool optimize_peephole(Context *c, MirFunction *function);

/* Whether selection left it more than one block. */
static inline bool optimize_had_branches(const MirFunction *function)
{
    return function->blocks.count > 1 || function->was_merged;
}
