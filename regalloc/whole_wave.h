/* The VGPRs of whole-wave mode. */
#pragma once

#include "regalloc/allocator.h"

/* Gives each virtual VGPR that a whole-wave block names a reserved physical one. Needs an analyzed function.
 * Returns whether the code changed. */
bool regalloc_assign_whole_wave(Allocator *a);
