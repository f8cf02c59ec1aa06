/* CDNA's AGPRs, as a place for the values that the VGPRs have no room for. */
#pragma once

#include "regalloc/interference.h"
#include "regalloc/spill_code.h"

/* Raises the function's limit of AGPRs to what its inline assembly needs. */
void regalloc_provide_agprs(Allocator *a);
/* Sets that limit, and takes from the VGPRs what the register file then lacks. False if it cannot. */
bool regalloc_set_agpr_limit(const Allocator *a, unsigned count);

/* Where the AGPRs are taken. Their bank must have been assigned. */
InterferenceTable regalloc_survey_agprs(const Allocator *a);
/* Takes room there for a bundle of VGPRs. Returns false if there is none. */
bool regalloc_take_agprs(InterferenceTable *agprs, Bundle *bundle);
/* Whether that operand of the instruction may be an AGPR, as far as it alone is concerned. */
bool regalloc_accepts_agpr(const Instruction *instruction, const Operand *operand);
/* Changes the bank of each spilled bundle, and adds the copies that this calls for. `spills` is by leader. */
void regalloc_move_to_agprs(Allocator *a, const Spill *spills);
