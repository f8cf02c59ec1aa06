/* Register allocation, and the checker that proves one allocation right.
 *
 * Under -verify-machineinstrs the driver runs regalloc_allocate_checked in place of regalloc_allocate. */
#pragma once

#include "mir/mir.h"

/* From FORM_SSA, or FORM_VIRTUAL, to FORM_PHYSICAL. Uses no more than the function's vgpr_limit and
 * sgpr_limit, adds its spill slots to frame_size, and sets whole_wave_vgprs. */
void regalloc_allocate(Context *c, MirFunction *function);

/* The same, but fails with an internal error unless every instruction reads the values that it read before.
 */
void regalloc_allocate_checked(Context *c, MirFunction *function);
