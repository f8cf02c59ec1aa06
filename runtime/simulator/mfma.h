/* A matrix instruction of CDNA made ready to run (mfma.c), and its hazards (mfma_hazards.c). */
#pragma once

#include "runtime/model/small_float.h"
#include "runtime/simulator/wave.h"

typedef enum { FACTOR_SMALL, FACTOR_BYTE, FACTOR_FLOAT, FACTOR_XF32, FACTOR_DOUBLE } FactorKind;

typedef struct {
    FactorKind kind;
    SmallFloat format; /* of a FACTOR_SMALL */
    unsigned width;    /* of an element, in bits */
    Operand operand;
    Operand scale; /* OPERAND_NONE unless the instruction is scaled */
    unsigned scale_byte;
} Factor;

/* The three pipelines of a matrix core, by their names in the manuals. */
typedef enum {
    PIPE_XDL,   /* small types */
    PIPE_SGEMM, /* floats, from CDNA 3 on */
    PIPE_DGEMM, /* doubles */
} Pipe;

typedef struct MfmaPlan {
    unsigned side, depth, blocks; /* in each block, A is `side` by `depth` and the result is square */
    Factor a, b;
    Operand result, addend;
    Operand indices;           /* OPERAND_NONE unless A is sparse */
    unsigned index_shift;      /* where the set that is meant starts */
    unsigned cbsz, abid, blgp; /* 0 where those fields mean something else */
    bool negates[3];           /* A, B and the addend */
    Pipe pipe;
    unsigned passes; /* for which it occupies that, of four cycles each */
} MfmaPlan;

/* Sets `execute` if the instruction is an MFMA or an SMFMAC. */
void mfma_prepare(Wave *wave, Step *step);
/* Faults if the step comes too soon after an MFMA. `hazards.time` is not yet the step's. */
void mfma_check_hazards(Wave *wave, const Step *step);
/* At a call or a return: forgets the hazards that a jump outlasts. */
void mfma_pass_call(Wave *wave);
/* Remembers an MFMA that has been issued. */
void mfma_note_issue(Wave *wave, const Step *step);
