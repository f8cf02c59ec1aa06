/* What the parts of the mutation benchmark share. */
#pragma once

#include "target/coding.h"

typedef enum { FAULT_DROPPED, FAULT_OPERAND, FAULT_OPCODE, FAULT_KIND_COUNT } FaultKind;

/* One function's machine code. */
typedef struct {
    const Target *target;
    const Decoder *decoder;
    uint32_t *words;
    uint32_t word_count;
} Code;

/* A fault in the instruction at word `place`. What is put there takes as many words, with s_nop to fill. */
typedef struct {
    FaultKind kind;
    uint32_t place;
    Decoded before, after;
    uint32_t words[MAX_INSTRUCTION_WORDS];
} Mutant;

static inline bool code_decode(const Code *code, uint32_t place, Decoded *decoded)
{
    return place < code->word_count &&
           target_decode(code->decoder, code->words + place, code->word_count - place, decoded);
}

/* faults.c: fills in the rest of a mutant from its kind and place. False if there is no such fault. */
bool mutant_make(const Code *code, uint64_t seed, Mutant *mutant);

/* harmless.c: NULL, or the name of an argument from the code alone that the fault changes nothing. */
const char *mutant_why_harmless(const Code *code, Arena *arena, const Mutant *mutant);
