/* Spill code: the stores, reloads and repeated moves that take the place of a spilled bundle. */
#pragma once

#include "regalloc/allocator.h"

/* What becomes of one bundle. */
typedef struct {
    const MirInstruction *constant_move; /* its only write, if that can be repeated. It then needs no slot. */
    uint32_t slot;                       /* counted in registers, from the first slot of this round */
    bool is_written;
    bool is_spilled;
} Spill;

/* How many registers spill code may fill ahead of need, or keep for another use. */
static inline unsigned regalloc_reload_room(const Allocator *a, Bank bank)
{
    enum { SHARE_OF_BANK = 20 };
    return mir_register_goal(a->function, bank) / SHARE_OF_BANK;
}

/* The subregisters of one virtual register that an instruction needs in a temporary. */
typedef struct {
    unsigned first;
    unsigned width;
    bool is_read;
} Extent;

Extent regalloc_find_extent(const MirFunction *function, const MirInstruction *instruction, Operand named);

/* Gives each spilled bundle a slot, and rewrites every instruction that names it. `spills` is by leader. */
void regalloc_insert_spill_code(Allocator *a, Bank bank, Spill *spills);
