/* The parts of branch clean-up that work within blocks. */
#pragma once

#include "mir/mir.h"

/* Drops dead scalar arithmetic and forms v_cmpx. Returns whether it emptied a block, or left only its
 * branches. */
bool optimize_peephole(Context *c, MirFunction *function);
void optimize_drop_idle_moves(Context *c, MirFunction *function);
