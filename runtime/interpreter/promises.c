/* Holds values to the IR's promises: one that breaks its promise becomes poison. */
#include "runtime/interpreter/machine.h"

#include "runtime/interpreter/promise.h"

static void hold_scalar(Machine *m, const IrPromise *promise, const IrType *type, Scalar *scalar)
{
    if (scalar->doubt < DOUBT_UNDEF && !promise_is_kept(promise, type, scalar->bits)) {
        /* The code may hold another value, which keeps it. */
        if (scalar->doubt)
            machine_guess(m, "a promise depends on a value that the IR leaves open");
        else
            *scalar = scalar_unknown(scalar->bits, DOUBT_POISON);
    }
    if (scalar->doubt >= DOUBT_UNDEF && (promise->is_defined || promise->dereferenceable))
        machine_stop(m, ENDING_UNDEFINED, "an assumption is false, or a noundef value is %s",
                     scalar->doubt == DOUBT_UNDEF ? "undef" : "poison");
}

void promises_hold(Machine *m, const IrPromise *promise, const IrType *type, Scalar *values)
{
    if (!promise || type->kind == IR_TYPE_VOID)
        return;
    EACH_BIT (lane, m->frame->exec) {
        m->lane = lane;
        for (uint64_t i = 0; i < type->scalar_count; i++)
            hold_scalar(m, promise, leaf_type(type, i), &values[lane * type->scalar_count + i]);
    }
}
