/* One instruction from text: the inverse of target/print.c, on the same rows. */
#pragma once

#include "target/coding.h"
#include "target/parse/scanner.h"

/* Points into itself, so it is filled in place and not copied. */
typedef struct {
    Decoded decoded;
    Location location;
    /* What an operand stands for whose value is not known yet, or NULL. That operand is the OPERAND_BLOCK of
     * a branch, or else an OPERAND_SYMBOL, which takes the literal. */
    const AsmExpression *late;
} AsmInstruction;

/* Reads up to the end of the line. What it gives is legal. */
void asm_parse_instruction(AsmScanner *s, AsmInstruction *parsed);

/* The second half of a dual issue, or NULL. */
static inline const Instruction *asm_second_half(const AsmInstruction *parsed)
{
    return parsed->decoded.halves[1].opcode == M_none ? NULL : &parsed->decoded.halves[1];
}

/* Registers as they are written. null and the apertures have width 1 until an instruction says otherwise. */
typedef struct {
    Operand operand; /* with OPERAND_HIGH for v0.h */
    bool names_half; /* it has .l or .h */
} AsmRegister;

/* Takes v4, s[2:3], vcc_lo and so on, if that comes next. The processor may not have it. */
bool asm_accept_register(AsmScanner *s, AsmRegister *found);
/* The register that comes next, if it is written with plain numbers; otherwise OPERAND_NONE. This takes
 * nothing and never fails, so it can search text that has placeholders in it. */
AsmRegister asm_plain_register(const AsmScanner *s);
