/* Inline assembly in machine IR.
 *
 * Until registers are allocated it is one pseudo-instruction, INLINEASM, so no pass can take it apart. Its
 * `control` is the number of its text among the function's `assemblies`, and $2 there means its operand 2.
 * All its operands are implicit. A tied input comes right after its output. No other input shares a register
 * with an output, so every output is an early clobber.
 *
 *     INLINEASM &"v_fmac_f32 $0, $2, $2", implicit-def %3, implicit %1(tied-def 0), implicit %2
 *
 * emit/inline_assembly.c then turns the text into real instructions. In front of them stays an ASM_MARKER,
 * which takes no room. It keeps the operands, and the lines that are comments. */
#pragma once

#include "mir/mir.h"

static inline bool mir_has_text(const Instruction *instruction)
{
    return instruction->opcode == M_INLINEASM || instruction->opcode == M_ASM_MARKER;
}

/* The result whose register a tied input must get. */
static inline const Operand *mir_tied_result(const Instruction *instruction, const Operand *input)
{
    const Operand *operands = instruction->operands;
    if (mir_has_text(instruction) && input != operands)
        return input - 1;
    /* An instruction that swaps has two tied inputs, in the order of its results. */
    bool is_second = input != operands && input[-1].flags & OPERAND_TIED;
    return is_second ? &operands[1] : &operands[0];
}

/* Returns its number. */
static inline uint32_t mir_add_assembly(MirFunction *function, LocatedText text)
{
    ARRAY_PUSH(function->arena, function->assemblies, text);
    return function->assemblies.count - 1;
}

/* $2, or ${2:c}, whose modifier is c. */
typedef struct {
    uint32_t index;
    char modifier; /* or 0 */
    Location location;
} Placeholder;

typedef struct {
    void (*write)(Text *out, Placeholder placeholder, const void *state);
    const void *state;
    uint32_t operand_count;
    bool keeps_dollars; /* $$ stays, because the result will be filled in again */
} Filler;

/* Replaces each placeholder by what the filler writes, and LLVM's other escapes by what they stand for. */
LocatedText mir_fill_assembly(const MirFunction *function, const LocatedText *text, const Filler *filler);
