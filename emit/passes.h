/* The passes between register allocation and output, in the order in which they run. */
#pragma once

#include "mir/mir.h"

void emit_frames(Context *c, MirFunction *function);        /* prologepilog */
void emit_expand_copies(Context *c, MirFunction *function); /* postrapseudos; leaves FORM_HARDWARE */
void emit_expand_pseudos(Context *c, MirFunction *function);
void emit_memory_model(Context *c, MirFunction *function);  /* si-memory-legalizer */
void emit_waits(Context *c, MirFunction *function);         /* si-insert-waitcnts */
void emit_hazards(Context *c, MirFunction *function);       /* post-RA-hazard-rec */
void emit_long_branches(Context *c, MirFunction *function); /* branch-relaxation */

/* Fills in the Resources of the function's symbol from its finished code. */
void emit_count_resources(MirFunction *function);
/* Adds to each function's Resources those of all that it can call. */
void emit_sum_resources(Context *c, MirModule *module);
