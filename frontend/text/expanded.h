/* The parser's part for the intrinsics of ir/intrinsics/expanded.def. */
#pragma once

#include "frontend/text/parser.h"
#include "ir/expanded.h"

/* Reads an argument that is metadata. Gives its text if it is a string. */
String parse_metadata_argument(Parser *p);
/* Takes the arguments off the stack. `align` is the least that the pointers among them state. */
IrValue *parser_build_expanded(Parser *p, IrIntrinsic intrinsic, const IrType *type, Location location,
                               uint32_t align, String metadata);
