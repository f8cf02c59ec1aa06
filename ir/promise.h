/* Promises: what attributes and metadata such as noundef and !range say of a value. Only a checker reads
 * them. */
#pragma once

#include "support/array.h"
#include "support/bits.h"

#include <stdbool.h>

typedef struct IrModule IrModule;
typedef struct IrValue IrValue;

/* The integers from `low` up to but without `high`. It wraps round if `high` is the lesser. */
typedef struct {
    Uint128 low;
    Uint128 high;
} IrRange;

/* What the IR promises of a value, or of each element of a vector. A value that breaks a promise is poison.
 * The compiler needs none of this; a checker does, since other compilers' code may rely on it. */
typedef struct {
    bool is_defined; /* noundef: undefined behaviour if any of it is undef or poison */
    bool is_nonnull;
    uint16_t excluded_classes; /* nofpclass, with the bits of llvm.is.fpclass */
    uint32_t align;            /* of a pointer; 0 if not given */
    uint64_t dereferenceable;  /* bytes; undefined behaviour if fewer can be read there */
    ARRAY(IrRange) ranges;     /* it lies in one of them, if there are any */
} IrPromise;

/* What the IR promises of an instruction's result, or NULL. Those of parameters are in IrParameter. */
const IrPromise *ir_promise_of(const IrModule *module, const IrValue *value);
