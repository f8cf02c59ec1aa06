/* A module's symbols as assembly: the directives that make the assembler write what writer.h would. */
#pragma once

#include "object/metadata.h"

/* False for the few names that the assembler keeps for itself. */
bool directive_can_name(const Symbol *symbol);
/* As in name@rel32@lo+4. */
void directive_reference(Text *out, String name, RelocationKind kind, int64_t addend);

/* The whole file, around each defined function's `assembly`. The result is in the module's arena. */
String directives_write(Context *c, const Target *target, String triple, const SymbolArray *symbols,
                        ModuleNotes notes);
