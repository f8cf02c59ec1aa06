/* frem, exactly. x - trunc(x / y) * y is exact only while the quotient fits the significand, so a loop takes
 * that many bits of it at a time. */
#include "isel/expand/editor.h"

enum { CLASS_FINITE = 0x1f8, CLASS_NEGATIVE = 0x3c };

static IrValue *remainder_of(Editor *e, IrValue *x, IrValue *y)
{
    const IrType *type = x->type, *i32 = e->module->i32, *i1 = e->module->i1;
    bool is_double = type->kind == IR_TYPE_DOUBLE;
    IrValue *zero = NUMBER(type, 0), *divisor = EDIT_INTRINSIC(fabs, type, y);
    IrValue *valid = EDIT_INTRINSIC(is_fpclass, i1, x, NUMBER(i32, CLASS_FINITE));
    valid = EDIT(AND, i1, valid, EDIT_COMPARE(FCMP, IR_GREATER, divisor, zero));
    IrValue *reach =
        EDIT(ADD, i32, EDIT_INTRINSIC(amdgcn_frexp_exp, i32, divisor), NUMBER(i32, is_double ? 50 : 21));

    IrValue *rest = edit_open_loop(e, "frem", EDIT_INTRINSIC(fabs, type, x));
    IrValue *excess = EDIT(SUB, i32, EDIT_INTRINSIC(amdgcn_frexp_exp, i32, rest), reach);
    IrValue *scaled = EDIT_INTRINSIC(ldexp, type, divisor, EDIT_INTRINSIC(smax, i32, excess, NUMBER(i32, 0)));
    IrValue *quotient = EDIT_INTRINSIC(trunc, type, EDIT(FDIV, type, rest, scaled));
    IrValue *next = EDIT_INTRINSIC(fma, type, EDIT(FNEG, type, quotient), scaled, rest);
    /* The division may have rounded up to a whole number. The sign shows that even if a denormal was flushed.
     */
    IrValue *overshot = EDIT_INTRINSIC(is_fpclass, i1, next, NUMBER(i32, CLASS_NEGATIVE));
    IrValue *fewer = EDIT(FSUB, type, NUMBER(type, is_double ? UINT64_C(0x3ff) << 52 : 0x3f800000), quotient);
    next = EDIT(SELECT, type, overshot, EDIT_INTRINSIC(fma, type, fewer, scaled, rest), next);
    next = EDIT(SELECT, type, EDIT_COMPARE(FCMP, IR_LESS, rest, divisor), rest, next);
    IrValue *again = EDIT(AND, i1, valid, EDIT_COMPARE(FCMP, IR_GREATER | IR_EQUAL, next, divisor));
    edit_close_loop(e, rest, next, EDIT(XOR, i1, again, NUMBER(i1, 1)));

    IrValue *not_a_number = NUMBER(type, is_double ? UINT64_C(0x7ff8) << 48 : 0x7fc00000);
    return EDIT(SELECT, type, valid, EDIT_INTRINSIC(copysign, type, next, x), not_a_number);
}

static IrValue *scalar_remainder(Editor *e, IrValue *x, IrValue *y)
{
    if (x->type->bits > 16)
        return remainder_of(e, x, y);
    const IrType *wider = ir_type_float(e->module, IR_TYPE_FLOAT);
    IrValue *wide_x = EDIT(FPEXT, wider, x);
    return EDIT(FPTRUNC, x->type, remainder_of(e, wide_x, EDIT(FPEXT, wider, y)));
}

void expand_remainder(IrFunction *function, IrValue *remainder)
{
    Editor editor = edit_begin(function, remainder), *e = &editor;
    const IrType *type = remainder->type;
    IrValue *x = remainder->operands[0], *y = remainder->operands[1];
    if (type->kind != IR_TYPE_VECTOR) {
        edit_finish(e, scalar_remainder(e, x, y));
        return;
    }
    IrValue **elements = ARENA_UNCLEARED(function->arena, IrValue *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        IrValue *index = NUMBER(e->module->i32, i), *left = EDIT(EXTRACTELEMENT, type->element, x, index);
        elements[i] = scalar_remainder(e, left, EDIT(EXTRACTELEMENT, type->element, y, index));
    }
    IrValue *result = ir_poison(function->arena, type);
    for (uint32_t i = 0; i < type->count; i++)
        result = EDIT(INSERTELEMENT, type, result, elements[i], NUMBER(e->module->i32, i));
    edit_finish(e, result);
}
