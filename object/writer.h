/* Writes a module's symbols as an ELF code object. */
#pragma once

#include "object/metadata.h"

/* Each defined function's `bytes`, `size` and `relocations` must hold its code. A linked object is what
 * ld.lld -shared would make of the relocatable one. The result is in the module's arena. */
String object_write(Context *c, const Target *target, const SymbolArray *symbols, ModuleNotes notes,
                    bool linked);
