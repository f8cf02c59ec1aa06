/* Choosing VGPRs so that neighbouring instructions can issue together. */
#pragma once

#include "regalloc/allocator.h"

/* Sets the `bank_conflicts` of the bundles of VGPRs, if the processor has dual issue. */
void regalloc_find_bank_conflicts(Allocator *a);
/* Those of the bundle's starts that part the fewest pairs, given the bundles assigned so far. */
StartSet regalloc_starts_with_fewest_conflicts(const Bundle *bundle);
