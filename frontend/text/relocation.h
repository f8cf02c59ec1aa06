/* llvm.amdgcn.reloc.constant, whose argument is the name of a symbol. */
#pragma once

#include "frontend/text/parser.h"

/* Reads the call's arguments and attributes. Gives NULL, with nothing read, if the argument is not metadata.
 */
IrValue *parse_relocated_constant(Parser *p, const IrType *type, Location location);
void parser_name_relocation(Parser *p, const Tuple *tuple, IrValue *call);
