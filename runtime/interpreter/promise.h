/* What the IR promises of a value with !range, nonnull, nofpclass and their like. Another compiler's code may
 * rely on a promise, so a value that breaks one is poison, and invented values keep them. */
#pragma once

#include "runtime/model/scalar.h"

#include "ir/ir.h"

/* Both take one scalar of that type. */
bool promise_is_kept(const IrPromise *promise, const IrType *type, Uint128 bits);
/* The bits themselves if they keep it, and otherwise some that are likely to. */
Uint128 promise_conform(const IrPromise *promise, const IrType *type, Uint128 bits);
