/* The edits that the reducer tries. An edit may well break the program or give it undefined behaviour: the
 * verifier and the interpreter then turn it down. */
#pragma once

#include "ir/ir.h"

/* A module that has just been parsed, with its instructions in one list. */
typedef struct {
    IrModule *module;
    Arena *arena;
    IrValueArray instructions;
    ARRAY(IrFunction *) owners; /* by instruction */
} Draft;

/* Makes the edit at an instruction, in one of its variants. False, with nothing changed, if it does not
 * apply. */
typedef bool Edit(Draft *draft, uint32_t place, uint32_t variant);

typedef struct {
    Edit *edit;
    uint32_t variants;
} EditKind;

extern const EditKind edit_kinds[];
extern const size_t edit_kind_count;

/* The variant is a number of instructions. All of them, or those with effects, give way to constants. */
Edit edit_erase, edit_erase_effects;

/* ---- tidy.c ---- */

void replace_uses(IrFunction *function, const IrValue *old, IrValue *replacement);
bool is_called(const IrModule *module, const IrFunction *function);
/* Drops unreachable blocks, the phi entries of lost edges, dead values, and what nothing refers to. */
void tidy_module(IrModule *module);
