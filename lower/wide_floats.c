/* Conversions between wide integers and floats. A float has few significant bits, so each conversion is one
 * of 64 bits and a shift. */
#include "lower/wide.h"

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, INFINITE_EXPONENT = 2047 }; /* of a double */

/* ---- To a float ---- */

/* The highest 63 significant bits are converted, and then scaled. If any bit below them is set, so is their
 * lowest, which makes the one rounding come out as it would for the whole. They get their sign first, if
 * `is_negative` is given, since rounding may have a direction. */
static IrValue *size_to_float(Editor *e, IrValue *value, IrValue *is_negative, const IrType *type)
{
    uint32_t below = formula_width(value) - 63;
    IrValue *not_zero = BY_NUMBER(OR, value, 1);
    IrValue *zeros = EDIT_INTRINSIC(ctlz, value->type, not_zero, NUMBER(e->module->i1, false));
    IrValue *at_top = BINARY(SHL, value, zeros);
    IrValue *dropped = formula_resize(e, at_top, below, false);
    IrValue *sticky = formula_resize(e, HOLDS(NE, dropped, LIKE(dropped, 0)), 64, false);
    IrValue *leading = formula_resize(e, BY_NUMBER(LSHR, at_top, below), 64, false);
    leading = BINARY(OR, leading, sticky);
    if (is_negative)
        leading = formula_negate_if(e, is_negative, leading);
    IrValue *rounded = EDIT(SITOFP, type, leading);
    zeros = formula_resize(e, zeros, 32, false);
    return EDIT_INTRINSIC(ldexp, type, rounded, BINARY(SUB, LIKE(zeros, below), zeros));
}

IrValue *wide_to_float(Editor *e, IrValue *value, const IrType *type, bool is_signed)
{
    /* 64 bits overflow a half. A float holds exactly every integer that does not. */
    if (ir_type_scalar(type)->kind == IR_TYPE_HALF) {
        const IrType *floats = formula_shaped(e, type, ir_type_float(e->module, IR_TYPE_FLOAT));
        return EDIT(FPTRUNC, type, wide_to_float(e, value, floats, is_signed));
    }
    if (!is_signed)
        return size_to_float(e, value, NULL, type);
    IrValue *is_negative = formula_is_negative(e, value);
    return size_to_float(e, formula_negate_if(e, is_negative, value), is_negative, type);
}

/* ---- From a float, which is first made a double ---- */

typedef struct {
    IrValue *is_negative;
    IrValue *exponent; /* an i32, with its bias */
    IrValue *fraction; /* an i64, without the leading one */
} Fields;

static Fields take_apart(Editor *e, IrValue *value)
{
    const IrType *doubles = formula_shaped(e, value->type, ir_type_float(e->module, IR_TYPE_DOUBLE));
    if (value->type != doubles)
        value = EDIT(FPEXT, doubles, value);
    IrValue *bits = EDIT(BITCAST, formula_integers(e, doubles, 64), value);
    Fields fields = {formula_is_negative(e, bits)};
    IrValue *top = formula_resize(e, BY_NUMBER(LSHR, bits, FRACTION_BITS), 32, false);
    fields.exponent = BY_NUMBER(AND, top, INFINITE_EXPONENT);
    fields.fraction = BY_NUMBER(AND, bits, bits_low_mask(FRACTION_BITS));
    return fields;
}

/* The significand goes right or left, as the exponent says. That of a denormal goes out altogether. */
static IrValue *to_integer(Editor *e, Fields fields, const IrType *type, bool is_signed)
{
    uint32_t bits = ir_type_scalar(type)->bits;
    const IrType *words = fields.exponent->type;
    IrValue *whole_from = formula_number(e, words, EXPONENT_BIAS + FRACTION_BITS);
    IrValue *right = EDIT_INTRINSIC(usub_sat, words, whole_from, fields.exponent);
    right = EDIT_INTRINSIC(umin, words, right, LIKE(right, 63));
    IrValue *left = EDIT_INTRINSIC(usub_sat, words, fields.exponent, whole_from);

    IrValue *size = BY_NUMBER(OR, fields.fraction, UINT64_C(1) << FRACTION_BITS);
    size = BINARY(LSHR, size, formula_resize(e, right, 64, false));
    size = formula_resize(e, size, bits, false);
    size = BINARY(SHL, size, formula_resize(e, left, bits, false));
    return is_signed ? formula_negate_if(e, fields.is_negative, size) : size;
}

IrValue *wide_from_float(Editor *e, IrValue *value, const IrType *type, bool is_signed)
{
    return to_integer(e, take_apart(e, value), type, is_signed);
}

IrValue *wide_from_float_saturating(Editor *e, IrValue *value, const IrType *type, bool is_signed)
{
    Fields fields = take_apart(e, value);
    uint32_t first_too_great = MIN(EXPONENT_BIAS + ir_type_scalar(type)->bits - is_signed, INFINITE_EXPONENT);
    IrValue *is_outside = HOLDS(UGE, fields.exponent, LIKE(fields.exponent, first_too_great));
    if (!is_signed)
        is_outside = BINARY(OR, is_outside, fields.is_negative);
    IrValue *lowest = formula_lowest(e, type, is_signed);
    IrValue *limit = formula_select(e, fields.is_negative, lowest, formula_highest(e, type, is_signed));
    IrValue *result = formula_select(e, is_outside, limit, to_integer(e, fields, type, is_signed));
    IrValue *is_nan = edit_add(e, IR_FCMP, is_outside->type, IR_UNORDERED, VALUES(value, value));
    return formula_select(e, is_nan, LIKE(result, 0), result);
}
