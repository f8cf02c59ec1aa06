/* The `body` of a function's document: its blocks and instructions. */
#pragma once

#include "mir/text/syntax.h"

/* A register that the document's `registers` list gives a class. */
typedef struct {
    uint32_t id;
    RegisterClass class;
} DeclaredRegister;

typedef struct {
    Context *context;
    String source;
    MirModule *module;
    NameTable *opcodes, *symbols;
    ARRAY(DeclaredRegister) declared;
} MirReader;

/* The number of the symbol of that name, which is added as an external function if it is new. */
uint32_t mir_symbol_named(MirReader *reader, String name);
/* `body` is part of the reader's source. */
void mir_parse_body(MirReader *reader, MirFunction *function, String body);
void mir_print_body(Text *out, const MirFunction *function);
