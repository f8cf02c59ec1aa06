/* One instruction to and from bits and text. A dual issue is two Instructions in a row. */
#pragma once

#include "target/instruction.h"

enum { MAX_INSTRUCTION_WORDS = 5, MAX_DECODED_OPERANDS = 20 };

/* Needs physical registers, and branch targets as immediates. A symbol is encoded as a zero literal, in the
 * last word. `second` is the other half of a dual issue, or NULL. Returns the number of words. */
unsigned target_encode(const Target *target, const Instruction *instruction, const Instruction *second,
                       uint32_t words[MAX_INSTRUCTION_WORDS]);

/* How many words target_encode would give; 0 for a pseudo-instruction. Branch targets may be blocks. */
unsigned target_word_count(const Target *target, const Instruction *instruction, const Instruction *second);

/* Points into itself, so it is filled in place and not copied. */
typedef struct {
    Instruction halves[2]; /* the second is M_none unless this is a dual issue */
    unsigned word_count;
    Operand operands[MAX_DECODED_OPERANDS];
} Decoded;

/* Maps encoded opcodes back to rows. */
typedef struct Decoder Decoder;
const Decoder *target_new_decoder(Arena *arena, const Target *target);
/* False if the words are no instruction in the table. */
bool target_decode(const Decoder *decoder, const uint32_t *words, size_t available, Decoded *decoded);

/* How many words to pass over at one that does not decode: as many as its format has. */
unsigned target_unknown_word_count(const Target *target, uint32_t word);

/* Spells the operands that the target knows nothing about: blocks and symbols. */
typedef struct {
    void (*print)(Text *out, const Instruction *instruction, const Operand *operand, const void *state);
    const void *state;
} NamePrinter;

/* As llvm-mc reads it, with no indentation or newline. `names` may be NULL if no operand needs it. */
void target_print(Text *out, const Target *target, const Instruction *instruction, const Instruction *second,
                  const NamePrinter *names);
