/* Hints: registers that a bundle would rather have, because an instruction then vanishes or gets shorter. */
#pragma once

#include "regalloc/interference.h"

/* Turns the affinities that coalescing could not meet into the `hints` of their bundles. */
void regalloc_collect_hints(Allocator *a);

/* Each of these returns a register at which the bundle fits, or UNASSIGNED. */

/* A physical register that the bundle is copied to or from, such as that of an argument. */
Register regalloc_hinted_physical(const InterferenceTable *table, const Bundle *bundle);
/* The register of another bundle that it is copied to or from, and that has been assigned already. */
Register regalloc_hinted_partner(const InterferenceTable *table, const Bundle *bundle);
/* vcc, for a short-lived lane mask. Compares, selects and carries have short encodings only with vcc. */
Register regalloc_hinted_vcc(const InterferenceTable *table, const Bundle *mask);
