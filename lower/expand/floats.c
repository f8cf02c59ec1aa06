/* Expanded intrinsics on floats. */
#include "lower/expand/expand.h"

#include "ir/expanded.h"

/* With the original's fast-math flags. */
static IrValue *apply(Editor *e, IrIntrinsic function, IrValue *x)
{
    IrValue *call = edit_intrinsic(e, function, x->type, VALUES(x));
    call->flags = e->original->flags;
    return call;
}

IrValue *expand_sine_and_cosine(Editor *e)
{
    IrValue *sine = apply(e, IR_sin, ARGUMENT(0));
    return formula_struct(e, (IrValue *[]){sine, apply(e, IR_cos, ARGUMENT(0))});
}

/* A whole number, an infinity included, has a fraction of zero. Both parts have the number's sign. */
IrValue *expand_fraction_and_whole(Editor *e)
{
    IrValue *x = ARGUMENT(0);
    IrValue *whole = apply(e, IR_trunc, x);
    IrValue *is_whole = edit_add(e, IR_FCMP, formula_integers(e, x->type, 1), IR_EQUAL, VALUES(x, whole));
    IrValue *size = formula_select(e, is_whole, LIKE(x, 0), BINARY(FSUB, x, whole));
    return formula_struct(e, (IrValue *[]){EDIT_INTRINSIC(copysign, x->type, size, x), whole});
}

IrValue *expand_to_half(Editor *e)
{
    return EDIT(BITCAST, e->module->i16, EDIT(FPTRUNC, ir_type_float(e->module, IR_TYPE_HALF), ARGUMENT(0)));
}

IrValue *expand_from_half(Editor *e)
{
    return EDIT(FPEXT, e->original->type, EDIT(BITCAST, ir_type_float(e->module, IR_TYPE_HALF), ARGUMENT(0)));
}

/* ---- Narrowing with a rounding of its own. It is done on the bits, so the hardware's mode can stay. ---- */

typedef struct {
    uint32_t fraction_bits;
    uint32_t bias;
} Format;

static Format format_of(const IrType *type)
{
    static const Format formats[] = {[IR_TYPE_HALF] = {10, 15},
                                     [IR_TYPE_BFLOAT] = {7, 127},
                                     [IR_TYPE_FLOAT] = {23, 127},
                                     [IR_TYPE_DOUBLE] = {52, 1023}};
    return formats[ir_type_scalar(type)->kind];
}

static uint64_t infinity_of(Format format)
{
    return (uint64_t)(2 * format.bias + 1) << format.fraction_bits;
}

static IrValue *at_most(Editor *e, IrValue *value, IrValue *limit)
{
    return EDIT_INTRINSIC(umin, value->type, value, limit);
}

/* Whether a size that is not exact goes up, and so may reach infinity. */
static IrValue *may_grow(Editor *e, IrRounding rounding, IrValue *bits)
{
    if (rounding == IR_UPWARD || rounding == IR_DOWNWARD)
        return formula_compare(e, rounding == IR_UPWARD ? IR_SGE : IR_SLT, bits, LIKE(bits, 0));
    return formula_number(e, formula_integers(e, bits->type, 1), rounding == IR_TO_NEAREST_AWAY);
}

/* Taking the difference of the biases off the exponent gives the result, with extra bits at its low end. If
 * the exponent has less to give, the result is denormal, and that many more bits are extra. */
static IrValue *round_size(Editor *e, IrValue *size, IrValue *grows, Format from, Format to)
{
    IrValue *difference = LIKE(size, from.bias - to.bias);
    IrValue *exponent = BY_NUMBER(LSHR, size, from.fraction_bits);
    IrValue *taken = at_most(e, EDIT_INTRINSIC(usub_sat, size->type, exponent, LIKE(size, 1)), difference);
    IrValue *unrounded = BINARY(SUB, size, BY_NUMBER(SHL, taken, from.fraction_bits));
    IrValue *extra = BY_NUMBER(ADD, BINARY(SUB, difference, taken), from.fraction_bits - to.fraction_bits);
    extra = at_most(e, extra, LIKE(size, formula_width(size) - 1));

    IrValue *one_or_zero = formula_resize(e, grows, formula_width(size), false);
    IrValue *unit = BINARY(SHL, one_or_zero, extra);
    IrValue *addend =
        e->original->detail == IR_TO_NEAREST_AWAY ? BY_NUMBER(LSHR, unit, 1) : BINARY(SUB, unit, one_or_zero);
    IrValue *rounded = BINARY(LSHR, BINARY(ADD, unrounded, addend), extra);
    return at_most(e, rounded, BY_NUMBER(ADD, one_or_zero, infinity_of(to) - 1));
}

/* The value as the function's mode reads it. A comparison obeys only the mode for operands, whereas
 * llvm.canonicalize would flush for the mode of results too. */
static IrValue *as_operand(Editor *e, IrValue *x)
{
    FloatMode mode = e->function->float_mode;
    if ((formula_width(x) == 32 ? mode.f32 : mode.other).operands == DENORMALS_KEPT)
        return x;
    IrValue *bits = EDIT(BITCAST, formula_integers(e, x->type, formula_width(x)), x);
    IrValue *sign = BINARY(XOR, bits, BINARY(AND, bits, formula_highest(e, bits->type, true)));
    IrValue *zero = EDIT(BITCAST, x->type, sign);
    IrValue *is_zero = edit_add(e, IR_FCMP, formula_integers(e, x->type, 1), IR_EQUAL, VALUES(x, zero));
    return formula_select(e, is_zero, zero, x);
}

IrValue *expand_directed_truncation(Editor *e)
{
    const IrType *type = e->original->type;
    IrValue *x = as_operand(e, ARGUMENT(0));
    IrValue *nearest = EDIT(FPTRUNC, type, x);
    if (e->original->detail == IR_TO_NEAREST_EVEN) {
        nearest->flags = IR_NEEDS_NEAREST;
        return nearest;
    }

    Format from = format_of(x->type);
    IrValue *bits = EDIT(BITCAST, formula_integers(e, type, formula_width(x)), x);
    IrValue *size = BINARY(AND, bits, formula_highest(e, bits->type, true));
    IrValue *rounded = round_size(e, size, may_grow(e, e->original->detail, bits), from, format_of(type));
    rounded = EDIT(BITCAST, type, formula_resize(e, rounded, formula_width(nearest), false));
    rounded = EDIT_INTRINSIC(copysign, type, rounded, nearest);
    return formula_select(e, HOLDS(ULT, size, LIKE(size, infinity_of(from))), rounded, nearest);
}
