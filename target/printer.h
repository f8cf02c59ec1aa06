/* What print.c and print_modifiers.c share. */
#pragma once

#include "target/coding.h"

typedef struct {
    Text *out;
    const Target *target;
    const Instruction *instruction;
    const InstructionInfo *info;
    const NamePrinter *names;
} Printer;

/* These print the words that follow the operands. `has_high` says whether an operand is a high half. */
void print_valu_modifiers(const Printer *p, bool has_high);
void print_memory_modifiers(const Printer *p);
