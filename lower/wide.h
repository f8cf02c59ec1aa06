/* Wide integers (ir/wide.h), as far as they are dealt with in the IR. */
#pragma once

#include "lower/formula.h"
#include "lower/module/plan.h"

/* The pass. Of the operations on wide integers it leaves those that isel/build/wide.c takes. */
void lower_wide_integers(Context *c, ModulePlan *plan, IrFunction *function);

/* ---- wide_loops.c ---- */

/* The widest product that is written out. Its code grows with the square of the width. */
enum { LOWER_INLINE_PRODUCT_BITS = 1024 };

IrValue *wide_multiply(Editor *e, IrValue *a, IrValue *b);
/* `op` is a division or a remainder. */
IrValue *wide_divide(Editor *e, IrOpcode op, IrValue *a, IrValue *b);

/* ---- wide_floats.c ---- */

IrValue *wide_to_float(Editor *e, IrValue *value, const IrType *type, bool is_signed);
IrValue *wide_from_float(Editor *e, IrValue *value, const IrType *type, bool is_signed);
IrValue *wide_from_float_saturating(Editor *e, IrValue *value, const IrType *type, bool is_signed);
