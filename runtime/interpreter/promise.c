/* Tests a scalar against a promise, and bends an invented one to fit. */
#include "runtime/interpreter/promise.h"

#include <math.h>

static bool is_in_ranges(const IrPromise *promise, Uint128 mask, Uint128 bits)
{
    ARRAY_EACH (i, promise->ranges) {
        const IrRange *range = &promise->ranges.items[i];
        if (((bits - range->low) & mask) < ((range->high - range->low) & mask))
            return true;
    }
    return !promise->ranges.count;
}

/* Zero is a real address in LDS and scratch. */
static bool forbids_zero(const IrPromise *promise, const IrType *type)
{
    return promise->is_nonnull || (promise->dereferenceable && type->space == SPACE_FLAT);
}

bool promise_is_kept(const IrPromise *promise, const IrType *type, Uint128 bits)
{
    if (ir_type_is_float(type))
        return !(promise->excluded_classes >> float_class(type->kind, bits) & 1);
    if (type->kind == IR_TYPE_POINTER)
        return (bits || !forbids_zero(promise, type)) && bits % MAX(promise->align, 1) == 0;
    return is_in_ranges(promise, wide_mask(type->bits), bits);
}

/* Tries one float of each class, the ordinary ones first. */
static Uint128 conform_float(const IrPromise *promise, const IrType *type, Uint128 bits)
{
    const double sizes[] = {1 + (double)(bits % 61), 0, float_formats[type->kind].smallest_normal / 2,
                            INFINITY, NAN};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        Uint128 candidate = float_round(type->kind, i % 2 ? -sizes[i / 2] : sizes[i / 2]);
        if (promise_is_kept(promise, type, candidate))
            return candidate;
    }
    return bits;
}

Uint128 promise_conform(const IrPromise *promise, const IrType *type, Uint128 bits)
{
    if (promise_is_kept(promise, type, bits))
        return bits;
    if (ir_type_is_float(type))
        return conform_float(promise, type, bits);
    if (type->kind == IR_TYPE_POINTER)
        return bits - bits % MAX(promise->align, 1);
    const IrRange *range = &promise->ranges.items[bits % promise->ranges.count];
    Uint128 mask = wide_mask(type->bits), size = (range->high - range->low) & mask;
    return size ? (range->low + bits % size) & mask : bits;
}
