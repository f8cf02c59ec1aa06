/* A module's symbols as assembly: the directives that make the assembler write what writer.h would. */
#pragma once

#include "object/symbol.h"

/* Quoted where the assembler would take it for anything but a name. */
void directive_name(Text *out, String name);
/* As in name@rel32@lo+4. */
void directive_reference(Text *out, String name, RelocationKind kind, int64_t addend);
/* All that comes before a defined symbol's contents, but for its section. */
void directive_open_symbol(Text *out, const Symbol *symbol);
/* After them. */
void directive_close_symbol(Text *out, const Symbol *symbol);
/* The data of a constant or variable. Its relocations are in order, and their symbols are in `symbols`. */
void directive_data(Text *out, const Symbol *symbol, const SymbolArray *symbols);
void directive_descriptor(Text *out, const Target *target, String kernel, const uint8_t *descriptor,
                          const Resources *resources);
void directive_metadata(Text *out, const Target *target, String metadata);

/* The whole file, around each defined function's `assembly`. The result is in the module's arena. */
String directives_write(Context *c, const Target *target, String triple, const SymbolArray *symbols);
