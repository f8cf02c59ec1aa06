/* Spill slots. A VGPR's slot is a word of the frame, and an SGPR's is one lane of a reserved VGPR. */
#pragma once

#include "regalloc/spill_code.h"

/* Sets the `slot` of each spilled bundle, and makes room for them all. Returns the word of the frame, or the
 * lane, from which they are counted. */
uint32_t regalloc_give_slots(Allocator *a, Bank bank, Spill *spills);
