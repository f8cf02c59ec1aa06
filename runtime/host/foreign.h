/* An IR function's signature as libffi describes it, and its scalars as C holds them. */
#pragma once

#include "runtime/model/trial.h"

#include <ffi.h>

/* Gives NULL, or why C has no such signature. */
const char *foreign_signature(Arena *arena, const IrFunction *function, ffi_cif *signature);

/* Room for an argument or a result of any such type. */
typedef union {
    ffi_arg widened;
    uint64_t bits;
    void *pointer;
} ForeignValue;

/* Narrow integers are widened, as libffi wants of a result. Hosts are little-endian, like the GPU. */
static inline ForeignValue foreign_from_scalar(const IrParameter *parameter, const Scalar *scalar)
{
    uint64_t bits = (uint64_t)scalar->bits;
    return (ForeignValue){.bits = parameter->attributes & IR_SIGNEXT
                                      ? (uint64_t)bits_sign_extend(bits, parameter->type->bits)
                                      : bits};
}

static inline Scalar foreign_to_scalar(const IrType *type, const void *value)
{
    uint64_t bits = 0;
    memcpy(&bits, value, type->store_size);
    return scalar_exact(bits & bits_low_mask(type->bits));
}
