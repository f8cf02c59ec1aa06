/* frem, exactly. x - trunc(x / y) * y is exact only while the quotient fits the significand, so a loop takes
 * that many bits of it at a time. One loop serves all elements of a vector: a further trip leaves a finished
 * one as it is. */
#include "lower/formula.h"

enum { CLASS_FINITE = 0x1f8, CLASS_NEGATIVE = 0x3c };

/* What differs between floats and doubles. */
typedef struct {
    unsigned step_bits; /* how many bits of the quotient one trip may take */
    uint64_t one;
    uint64_t not_a_number;
} Precision;

static const Precision single_precision = {21, 0x3f800000, 0x7fc00000};
static const Precision double_precision = {50, UINT64_C(0x3ff) << 52, UINT64_C(0x7ff8) << 48};

/* `element`, or as many of it as the result has. */
static const IrType *shaped(Editor *e, const IrType *element)
{
    const IrType *result = e->original->type;
    return result->kind == IR_TYPE_VECTOR ? ir_type_vector(e->module, element, result->count) : element;
}

static IrValue *compare(Editor *e, unsigned relations, IrValue *a, IrValue *b)
{
    return edit_add(e, IR_FCMP, shaped(e, e->module->i1), relations, VALUES(a, b));
}

static IrValue *remainder_of(Editor *e, IrValue *x, IrValue *y)
{
    const IrType *type = x->type;
    const IrType *real = ir_type_scalar(type);
    const IrType *i32 = e->module->i32;
    const IrType *i1 = e->module->i1;
    const IrType *words = shaped(e, i32);
    const IrType *flags = shaped(e, i1);
    bool is_double = real->kind == IR_TYPE_DOUBLE;
    const Precision *precision = is_double ? &double_precision : &single_precision;
    IrValue *divisor = EDIT_INTRINSIC(fabs, type, y);
    IrValue *valid = EDIT_INTRINSIC(is_fpclass, flags, x, NUMBER(i32, CLASS_FINITE));
    valid = EDIT(AND, flags, valid, compare(e, IR_GREATER, divisor, formula_number(e, type, 0)));
    IrValue *reach = EDIT(ADD, words, EDIT_INTRINSIC(amdgcn_frexp_exp, words, divisor),
                          formula_number(e, words, precision->step_bits));

    IrValue *start = EDIT_INTRINSIC(fabs, type, x);
    DenormalMode mode = is_double ? e->function->float_mode.other : e->function->float_mode.f32;
    if (mode.operands != DENORMALS_KEPT)
        start = EDIT_INTRINSIC(canonicalize, type, start);
    /* The steps cannot work with a divisor that they flush. But its remainder may be flushed too. */
    if (mode.results != DENORMALS_KEPT && mode.operands != DENORMALS_FLUSHED) {
        IrValue *is_flushed =
            compare(e, IR_EQUAL, EDIT_INTRINSIC(canonicalize, type, divisor), formula_number(e, type, 0));
        start = EDIT(SELECT, type, is_flushed, formula_number(e, type, 0), start);
    }

    IrValue *rest = edit_open_loop(e, "frem", start);
    IrValue *excess = EDIT(SUB, words, EDIT_INTRINSIC(amdgcn_frexp_exp, words, rest), reach);
    IrValue *scaled = EDIT_INTRINSIC(ldexp, type, divisor,
                                     EDIT_INTRINSIC(smax, words, excess, formula_number(e, words, 0)));
    IrValue *quotient = EDIT_INTRINSIC(trunc, type, EDIT(FDIV, type, rest, scaled));
    IrValue *next = EDIT_INTRINSIC(fma, type, EDIT(FNEG, type, quotient), scaled, rest);
    /* The division may have rounded up to a whole number. The sign shows that, even on a flushed zero. */
    IrValue *overshot = EDIT_INTRINSIC(is_fpclass, flags, next, NUMBER(i32, CLASS_NEGATIVE));
    IrValue *fewer = EDIT(FSUB, type, formula_number(e, type, precision->one), quotient);
    next = EDIT(SELECT, type, overshot, EDIT_INTRINSIC(fma, type, fewer, scaled, rest), next);
    next = EDIT(SELECT, type, compare(e, IR_LESS, rest, divisor), rest, next);
    IrValue *again = EDIT(AND, flags, valid, compare(e, IR_GREATER | IR_EQUAL, next, divisor));
    if (flags != i1)
        again = EDIT_INTRINSIC(vector_reduce_or, i1, again);
    edit_close_loop(e, rest, next, EDIT(XOR, i1, again, NUMBER(i1, 1)));

    IrValue *not_a_number = formula_number(e, type, precision->not_a_number);
    return EDIT(SELECT, type, valid, EDIT_INTRINSIC(copysign, type, next, x), not_a_number);
}

void lower_remainder(IrFunction *function, IrValue *remainder)
{
    Editor editor = edit_begin(function, remainder);
    Editor *e = &editor;
    IrValue *x = remainder->operands[0];
    IrValue *y = remainder->operands[1];
    if (ir_type_scalar(x->type)->bits > 16) {
        edit_finish(e, remainder_of(e, x, y));
        return;
    }
    const IrType *wider = shaped(e, ir_type_float(e->module, IR_TYPE_FLOAT));
    IrValue *wide_x = EDIT(FPEXT, wider, x);
    edit_finish(e, EDIT(FPTRUNC, x->type, remainder_of(e, wide_x, EDIT(FPEXT, wider, y))));
}
