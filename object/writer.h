/* Writes a module's symbols as an ELF code object. */
#pragma once

#include "object/metadata.h"
#include "object/sections.h"

/* Each defined function's `bytes`, `size` and `relocations` must hold its code. A linked object is what
 * ld.lld -shared would make of the relocatable one. The result is in the module's arena. */
String object_write(Context *c, const Target *target, const SymbolArray *symbols, ModuleNotes notes,
                    bool linked);

/* What an assembler has settled already. Its sections come as symbols without names, padded as they are to
 * be, and its labels as aliases of places in those. */
typedef struct {
    SectionPlan plan;
    const uint8_t *types; /* ELF's, by symbol */
} Assembled;

String object_write_assembled(Context *c, const Target *target, const SymbolArray *symbols,
                              const Assembled *assembled, ModuleNotes notes, bool linked);
