/* Long multiplication and long division of wide integers, as loops that take one word a trip. Registers
 * cannot be indexed, so a loop shifts its operands along by a word each time. That costs only moves.
 * Every lane takes the same number of trips, and one loop serves all elements of a vector. */
#include "lower/wide.h"

static uint32_t word_count(const IrValue *value)
{
    return (formula_width(value) + 31) / 32;
}

/* The `bits` bits from bit `first` up. */
static IrValue *field(Editor *e, IrValue *value, uint32_t first, uint32_t bits)
{
    return formula_resize(e, BY_NUMBER(LSHR, value, first), bits, false);
}

static IrValue *widen_like(Editor *e, IrValue *value, const IrValue *model)
{
    return formula_resize(e, value, formula_width(model), false);
}

/* ---- Multiplication ---- */

IrValue *wide_multiply(Editor *e, IrValue *a, IrValue *b)
{
    if (formula_width(a) <= LOWER_INLINE_PRODUCT_BITS || b->op == IR_CONSTANT)
        return BINARY(MUL, a, b);
    FormulaLoop loop = formula_open_loop(e, "multiply");
    IrValue *sum = formula_carry(e, loop, LIKE(a, 0));
    IrValue *scaled = formula_carry(e, loop, a);
    IrValue *rest = formula_carry(e, loop, b);
    IrValue *digit = widen_like(e, formula_resize(e, rest, 32, false), a);
    sum->operands[1] = BINARY(ADD, sum, BINARY(MUL, scaled, digit));
    scaled->operands[1] = BY_NUMBER(SHL, scaled, 32);
    rest->operands[1] = BY_NUMBER(LSHR, rest, 32);
    formula_close_loop(e, loop, word_count(a));
    return sum->operands[1];
}

/* ---- Division: algorithm D of Knuth's "The Art of Computer Programming", section 4.3.1 ---- */

typedef struct {
    IrValue *quotient;
    IrValue *remainder;
} Division;

/* Divides what is less than 2^32 times the divisor. That has `bits` bits, of which the highest is set, so the
 * guess from the leading words is at most two too great. The types have room for a sign. */
static Division divide_for_one_word(Editor *e, IrValue *part, IrValue *divisor, uint32_t bits)
{
    enum { MOST_CORRECTIONS = 2 };
    IrValue *leading = field(e, part, bits - 32, 64);
    IrValue *guess = BINARY(UDIV, leading, field(e, divisor, bits - 32, 64));
    guess = formula_saturate(e, guess, 32, false);
    IrValue *left = BINARY(SUB, part, BINARY(MUL, divisor, widen_like(e, guess, divisor)));
    for (unsigned i = 0; i < MOST_CORRECTIONS; i++) {
        IrValue *overshot = formula_is_negative(e, left);
        left = BINARY(ADD, left, formula_select(e, overshot, divisor, LIKE(divisor, 0)));
        guess = BINARY(SUB, guess, widen_like(e, overshot, guess));
    }
    return (Division){guess, left};
}

/* Both operands are first shifted until the divisor's highest bit is set. The dividend's words then move from
 * the top of `low` into the remainder, and the quotient's take their place from the bottom. */
static Division divide_unsigned(Editor *e, IrValue *a, IrValue *b)
{
    uint32_t bits = 32 * word_count(a);
    uint32_t roomy_bits = bits + 64;
    a = formula_resize(e, a, bits, false);
    b = formula_resize(e, b, bits, false);
    IrValue *shift = EDIT_INTRINSIC(ctlz, b->type, b, NUMBER(e->module->i1, false));
    IrValue *divisor = formula_resize(e, BINARY(SHL, b, shift), roomy_bits, false);
    IrValue *doubled = formula_resize(e, a, 2 * bits, false);
    IrValue *dividend = BINARY(SHL, doubled, widen_like(e, shift, doubled));
    IrValue *first_high = field(e, dividend, bits, bits);
    IrValue *first_low = formula_resize(e, dividend, bits, false);

    FormulaLoop loop = formula_open_loop(e, "divide");
    IrValue *high = formula_carry(e, loop, first_high);
    IrValue *low = formula_carry(e, loop, first_low);
    IrValue *part = BY_NUMBER(SHL, widen_like(e, high, divisor), 32);
    part = BINARY(OR, part, field(e, low, bits - 32, roomy_bits));
    Division step = divide_for_one_word(e, part, divisor, bits);
    high->operands[1] = formula_resize(e, step.remainder, bits, false);
    IrValue *moved_up = BY_NUMBER(SHL, low, 32);
    low->operands[1] = BINARY(OR, moved_up, widen_like(e, step.quotient, low));
    formula_close_loop(e, loop, bits / 32);
    return (Division){low->operands[1], BINARY(LSHR, high->operands[1], shift)};
}

static IrValue *unsigned_result(Editor *e, bool wants_quotient, IrValue *a, IrValue *b)
{
    Division division = divide_unsigned(e, a, b);
    IrValue *wanted = wants_quotient ? division.quotient : division.remainder;
    return formula_resize(e, wanted, formula_width(a), false);
}

IrValue *wide_divide(Editor *e, IrOpcode op, IrValue *a, IrValue *b)
{
    if (op == IR_UDIV || op == IR_UREM)
        return unsigned_result(e, op == IR_UDIV, a, b);
    IrValue *a_is_negative = formula_is_negative(e, a);
    IrValue *b_is_negative = formula_is_negative(e, b);
    a = formula_negate_if(e, a_is_negative, a);
    b = formula_negate_if(e, b_is_negative, b);
    IrValue *size = unsigned_result(e, op == IR_SDIV, a, b);
    IrValue *is_negative = op == IR_SDIV ? BINARY(XOR, a_is_negative, b_is_negative) : a_is_negative;
    return formula_negate_if(e, is_negative, size);
}
