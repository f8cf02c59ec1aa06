/* A module's symbols as assembly: the directives that make the assembler write what writer.h would. */
#pragma once

#include "object/metadata.h"

/* False for the few names that the assembler keeps for itself. */
bool directive_can_name(const Symbol *symbol);
/* As in name@rel32@lo+4. */
void directive_reference(Text *out, const SymbolArray *symbols, uint32_t index, RelocationKind kind,
                         int64_t addend);

/* The file so far, in the module's arena. */
typedef struct {
    Text text;
    Context *context;
    const Target *target;
    String section; /* the current one */
    uint32_t next;  /* the functions before this symbol are in it */
} AssemblyFile;

/* Sets `room` bytes aside. */
AssemblyFile directives_begin(Context *c, const Target *target, String triple, size_t room);
/* False unless that function can be the file's next. Its instructions go between these two calls. */
bool directives_open_function(AssemblyFile *file, const SymbolArray *symbols, uint32_t index);
void directives_close_function(AssemblyFile *file, const SymbolArray *symbols);
/* Adds the `assembly` of the remaining functions, and all that follows the code. */
String directives_finish(AssemblyFile *file, const SymbolArray *symbols, ModuleNotes notes);
