/* Constants in source operands: the inline ones, which have operand numbers of their own, and literals. */
#pragma once

#include "target/instruction.h"

enum { MIN_INLINE = -16, MAX_INLINE = 64, NUMBER_ZERO = 128, NUMBER_FIRST_FLOAT = 240, NUMBER_LITERAL = 255 };

/* The operand number that gives those bits: an inline constant's, or NUMBER_LITERAL. */
unsigned constant_number(int64_t bits, DataKind data);
/* The reverse, for an inline constant. False if the number is none. */
bool constant_from_number(unsigned number, DataKind data, int64_t *bits);
/* As in assembly. */
void constant_print_inline(Text *out, unsigned number, DataKind data);

/* The number of one of the row's operands that is a constant or an address, but no field. */
static inline unsigned operand_constant_number(const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    bool is_forced = operand->kind != OPERAND_IMMEDIATE || operand->flags & OPERAND_LITERAL ||
                     instruction_info(instruction)->operands[index].slot == SLOT_LITERAL;
    if (is_forced)
        return NUMBER_LITERAL;
    return constant_number(operand->immediate, instruction_operand_data(instruction, index));
}

/* Whether one of the row's operands needs the instruction's literal word, and what it puts there. */
static inline bool operand_is_literal(const Instruction *instruction, unsigned index)
{
    return operand_is_constant(&instruction->operands[index]) &&
           !(instruction_info(instruction)->operands[index].accepts & ACCEPTS_FIELD) &&
           operand_constant_number(instruction, index) == NUMBER_LITERAL;
}

uint32_t operand_literal(const Instruction *instruction, unsigned index);
/* The reverse: gives that operand the value that it reads from a literal word. */
void operand_set_literal(Instruction *instruction, unsigned index, uint32_t word);
