/* The accumulator of a matrix instruction, which scheduling and allocation treat specially. */
#pragma once

#include "mir/mir.h"

/* A matrix instruction computes A * B + C. This is the index of C among its operands. */
enum { MIR_ACCUMULATOR = 3 };

/* That operand, if this is a matrix instruction and C is a virtual register; otherwise NULL. */
static inline const Operand *mir_virtual_accumulator(const Instruction *instruction)
{
    /* A sparse product has indices in that place, and its accumulator is a tied input. */
    if (!instruction_has(instruction, MATRIX) || instruction_has(instruction, READS_RESULT) ||
        instruction->operands[MIR_ACCUMULATOR].kind != OPERAND_VIRTUAL)
        return NULL;
    return &instruction->operands[MIR_ACCUMULATOR];
}
