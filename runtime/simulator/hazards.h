/* The hazards of RDNA 3 and later. hazards.c has those that came with gfx11, and the later families' checks
 * call it. */
#pragma once

#include "runtime/simulator/wave.h"

/* The field of s_waitcnt_depctr that waits for that writer. */
const char *hazards_cure(ScalarWriter writer);

void hazards_check_gfx115(Wave *wave, const Step *step);
void hazards_check_gfx12(Wave *wave, const Step *step);
void hazards_check_gfx12_call(Wave *wave);
