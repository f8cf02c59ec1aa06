/* The names that a family's assembly accepts beyond those that the printer writes. */
#pragma once

#include "target/instruction.h"

typedef struct {
    char mnemonic[32];
    uint16_t opcode; /* M_none ends a list */
} MnemonicAlias;

typedef struct AssemblyNames {
    const struct Family *inherits_mnemonics; /* one whose spellings are still accepted, or NULL */
    const MnemonicAlias *aliases;
    const NamedRange *hardware_registers;
    const NamedRange *messages;
    const NamedRange *message_operations; /* NULL if a message has no such field */
    /* NULL if a typed buffer's format is two fields. Otherwise it is one number, and this has for each layout
     * a bit for each kind of number that goes with it. */
    const uint8_t *buffer_formats;
    bool any_bound_ctrl_sets_it; /* bound_ctrl:0 means bound_ctrl:1, as it did to AMD's first assembler */
    bool takes_row_names;        /* where it has respelled a row, gfx11's name is still accepted */
} AssemblyNames;

extern const AssemblyNames gfx900_names;
extern const AssemblyNames gfx942_names;
extern const AssemblyNames gfx103_names;
extern const AssemblyNames gfx11_names;
extern const AssemblyNames gfx12_names;

/* The sizes of a buffer element's components, and how they are read. */
extern const NamedRange buffer_layout_names[];
extern const NamedRange buffer_number_names[];
