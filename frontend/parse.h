/* The front end: LLVM's text to IR. */
#pragma once

#include "ir/ir.h"

/* The module lives in the context's module arena and points into `source`, which must outlive it.
 * Blocks are linked, but the module is not verified. Resets the scratch arena. */
IrModule *frontend_parse(Context *c, String source);

/* The same, and it keeps the IrPromises of parameters, results, loads and calls. A promise that a call makes
 * of an argument, or that llvm.assume makes, becomes a bitcast to the same type which carries it. */
IrModule *frontend_parse_with_promises(Context *c, String source);

/* Like frontend_parse, but it leaves `unread` the body of a function that names no other symbol and is not
 * called. Nothing else depends on such a body, so it can be read when its turn comes. It is then still in the
 * cache for every pass, and the next one reuses its memory. */
IrModule *frontend_parse_lazily(Context *c, String source);
/* Into the function arena of `c`, which becomes the module's context. One thread may do this at a time. */
void frontend_read_body(Context *c, IrFunction *function);
