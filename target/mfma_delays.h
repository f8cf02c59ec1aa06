/* An MFMA takes many cycles, and the hardware does not stall a later instruction that touches its registers
 * too soon. These are the wait states that must lie between; emit/mfma_hazards.c provides them. */
#pragma once

#include "target/mfma.h"

/* The ISA manual sorts MFMAs by the part of the matrix core that runs them. */
typedef enum {
    UNIT_XDL = 1, /* elements of up to 16 bits, and xf32 */
    UNIT_SGEMM,   /* floats */
    UNIT_DGEMM,   /* doubles */
} MfmaUnit;

typedef struct MfmaDelays {
    uint8_t unit; /* MfmaUnit; 0 ends a list */
    uint8_t passes;

    /* Before its result is... */
    uint8_t chained; /* the whole addend of an MFMA of the same row, to which it is forwarded */
    uint8_t added;   /* some of an addend in any other way */
    uint8_t sent;    /* read by a memory instruction */
    uint8_t touched; /* read in any other way, or overwritten by other than an MFMA */

    uint8_t addend_free; /* before its addend is overwritten by other than an MFMA */
} MfmaDelays;

extern const MfmaDelays gfx90a_mfma_delays[];
extern const MfmaDelays gfx942_mfma_delays[];
extern const MfmaDelays gfx950_mfma_delays[];

/* NULL only if the family's list lacks a row. */
const MfmaDelays *mfma_delays(const Target *target, const Instruction *mfma);
