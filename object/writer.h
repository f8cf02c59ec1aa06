/* Writes a module's symbols as an ELF code object. */
#pragma once

#include "object/symbol.h"

/* Each defined function's `bytes`, `size` and `relocations` must hold its code. A linked object is what
 * ld.lld -shared would make of the relocatable one. The result is in the module's arena. */
String object_write(Context *c, const Target *target, String triple, const SymbolArray *symbols, bool linked);
