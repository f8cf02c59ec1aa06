/* CDNA's AGPRs, as a place for the values that the VGPRs have no room for. */
#pragma once

#include "regalloc/interference.h"
#include "regalloc/spill_code.h"

/* Moves the values that inline assembly wants in AGPRs there for good. Returns whether the code changed. */
bool regalloc_prefer_agprs(Allocator *a);
/* Raises the function's limit of AGPRs to what its inline assembly needs. */
void regalloc_provide_agprs(Allocator *a);
/* Sets that limit, and takes from the VGPRs what the register file then lacks. False if it cannot. */
bool regalloc_set_agpr_limit(const Allocator *a, unsigned count);
/* For a bank that could not be assigned. Returns false if AGPRs cannot help it. */
bool regalloc_find_room_in_agprs(Allocator *a, Bank bank);

/* ---- Between agprs.c and spill.c ---- */

/* What becomes of each bundle, by leader, if that many registers are to stay free; NULL if none is spilled.
 * Given `agprs`, it spills only what it can take room for there. */
Spill *regalloc_choose_spills(Allocator *a, Bank bank, unsigned kept_free, InterferenceTable *agprs);
/* Takes room for a bundle of VGPRs. Returns false if there is none. */
bool regalloc_take_agprs(InterferenceTable *agprs, Bundle *bundle);
/* Whether that operand of the instruction may be an AGPR, as far as it alone is concerned. */
bool regalloc_accepts_agpr(const Instruction *instruction, const Operand *operand);
