/* The front end: LLVM's text to IR. */
#pragma once

#include "ir/ir.h"

/* The module lives in the context's module arena and points into `source`, which must outlive it.
 * Blocks are linked, but the module is not verified. */
IrModule *frontend_parse(Context *c, String source);
