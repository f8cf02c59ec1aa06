/* The parser's part for wide integers. */
#pragma once

#include "frontend/text/parser.h"

/* The type is a scalar one. */
IrValue *parse_wide_number(Parser *p, const IrType *type);
