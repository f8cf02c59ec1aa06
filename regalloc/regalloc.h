/* Register allocation, and the checker that proves one allocation right.
 *
 * Under -verify-machineinstrs the driver runs regalloc_allocate_checked in place of regalloc_allocate. */
#pragma once

#include "mir/mir.h"

/* From FORM_SSA, or FORM_VIRTUAL, to FORM_PHYSICAL. Uses no more than the function's vgpr_limit and
 * sgpr_limit, adds its spill slots to frame_size, and sets whole_wave_vgprs. */
void regalloc_allocate(Context *c, MirFunction *function);

/* The same, but fails with an internal error unless every instruction still reads the same values. */
void regalloc_allocate_checked(Context *c, MirFunction *function);

/* A run of instructions in which a register, or a spill slot, holds one 32-bit part of a value. */
typedef struct {
    uint32_t virtual_register; /* numbers past those of the input are the allocator's own, for PHIs */
    Register assigned;         /* REG_NULL if it is spilled; then one bar stands for all of its parts */
    uint8_t bank;
    /* Instructions of the allocated code, counted from 0 in layout order: from the write to the last read. */
    uint32_t first;
    uint32_t last;
    Location origin; /* of the first */
} RegallocBar;

typedef ARRAY(RegallocBar) RegallocChart;

/* As regalloc_allocate_checked, and says where each value lives. The chart is in the function's arena. */
RegallocChart regalloc_allocate_charted(Context *c, MirFunction *function);
