/* Callee-saved registers: those that a function must give back as it found them. If it writes one, it saves
 * the old value in its frame when it is entered, and restores it before it returns. */
#pragma once

#include "mir/cursor.h"

/* No instruction stores an SGPR, so each goes into one lane of a VGPR, its *carrier*. */
typedef struct {
    Operand vgpr;
    bool is_borrowed; /* the body needs the VGPR too, so its lanes wait in a slot of their own */
} Carrier;

enum { MAX_CARRIERS = 4, SAVE_SLOT_SIZE = 4 };

/* A *slot* is four bytes of each lane's frame. The slots hold `active_lanes`, then `all_lanes`, and then the
 * borrowed carriers. */
typedef struct {
    uint64_t active_lanes[REG_COUNT / 64]; /* the set of VGPRs to save in the active lanes */
    uint64_t all_lanes[REG_COUNT / 64];    /* and of those to save in every lane */
    Register sgprs[REG_VCC_LO];
    unsigned sgpr_count;
    Carrier carriers[MAX_CARRIERS];
    unsigned carrier_count;
    unsigned slot_count;
} Saves;

typedef enum { SAVE, RESTORE } Direction;

/* Finds what the function must save. `saves` must be all zero. */
void saves_plan(const MirFunction *function, Saves *saves);
/* Adds the code that saves or restores it all. The first slot is `offset` bytes above the stack pointer. */
void saves_transfer(const Saves *saves, Cursor *at, Direction direction, int32_t offset);
