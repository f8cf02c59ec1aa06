/* Inline assembly in LLVM's text. Both start at the word asm. */
#pragma once

#include "frontend/text/parser.h"

/* `type` is that of the result. */
IrValue *parse_assembly_call(Parser *p, const IrType *type, Location location);
/* Refuses any that has more than comments. */
void parse_module_assembly(Parser *p);
