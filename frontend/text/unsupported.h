/* Intrinsics that are refused where they are called, and those that name a register. */
#pragma once

#include "frontend/text/parser.h"

/* unsupported.c. `name` is without "llvm.". */
_Noreturn void parser_refuse_intrinsic(Parser *p, const Symbol *symbol, String name, Location location);

/* register.c. The first reads the call's arguments and attributes. */
IrValue *parse_register_access(Parser *p, const Symbol *callee, const IrType *type, Location location);
void parser_name_register(Parser *p, const Tuple *tuple, IrValue *access);
