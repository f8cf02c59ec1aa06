/* Fixed-point and carry-less arithmetic. */
#include "lower/expand/expand.h"

/* ---- Fixed point: a number stands for itself divided by 2^scale ---- */

typedef struct {
    bool is_signed;
    bool divides;
    bool saturates;
} FixedPoint;

static const FixedPoint fixed_points[IR_INTRINSIC_COUNT] = {
    [IR_umul_fix] = {false, false, false}, [IR_umul_fix_sat] = {false, false, true},
    [IR_smul_fix] = {true, false, false},  [IR_smul_fix_sat] = {true, false, true},
    [IR_udiv_fix] = {false, true, false},  [IR_udiv_fix_sat] = {false, true, true},
    [IR_sdiv_fix] = {true, true, false},   [IR_sdiv_fix_sat] = {true, true, true},
};

/* A division rounds towards zero. If it has rounded up, what is left has the other sign than the divisor. */
static IrValue *divide_rounding_down(Editor *e, IrValue *a, IrValue *b)
{
    IrValue *quotient = BINARY(SDIV, a, b);
    IrValue *left = BINARY(SUB, a, BINARY(MUL, quotient, b));
    IrValue *is_inexact = HOLDS(NE, left, LIKE(left, 0));
    IrValue *went_up = BINARY(AND, is_inexact, formula_is_negative(e, BINARY(XOR, left, b)));
    return BINARY(SUB, quotient, formula_resize(e, went_up, formula_width(a), false));
}

/* The work is done in a type that is wide enough. LLVM leaves the rounding open, and llc rounds down. */
IrValue *expand_fixed_point(Editor *e)
{
    FixedPoint kind = fixed_points[e->original->intrinsic];
    uint32_t bits = formula_width(e->original);
    uint32_t scale = (uint32_t)ARGUMENT(2)->bits;
    uint32_t exact_bits = bits + scale;
    if (kind.divides)
        exact_bits += kind.is_signed; /* for the lowest number divided by -1 */
    else if (kind.saturates)
        exact_bits = 2 * bits;
    IrValue *a = formula_resize(e, ARGUMENT(0), exact_bits, kind.is_signed);
    IrValue *b = formula_resize(e, ARGUMENT(1), exact_bits, kind.is_signed);
    IrValue *exact;
    if (!kind.divides)
        exact = formula_by_number(e, kind.is_signed ? IR_ASHR : IR_LSHR, BINARY(MUL, a, b), scale);
    else if (kind.is_signed)
        exact = divide_rounding_down(e, BY_NUMBER(SHL, a, scale), b);
    else
        exact = BINARY(UDIV, BY_NUMBER(SHL, a, scale), b);
    if (kind.saturates)
        return formula_saturate(e, exact, bits, kind.is_signed);
    return formula_resize(e, exact, bits, false);
}

/* ---- Carry-less multiplication: long multiplication with xor for its sums ---- */

static IrValue *add_row(Editor *e, IrValue *sum, IrValue *place)
{
    IrValue *row = BINARY(SHL, ARGUMENT(0), place);
    IrValue *digit = formula_resize(e, BINARY(LSHR, ARGUMENT(1), place), 1, false);
    return BINARY(XOR, sum, formula_select(e, digit, row, LIKE(row, 0)));
}

IrValue *expand_carryless_product(Editor *e)
{
    enum { MOST_UNROLLED = 32 };
    uint32_t bits = formula_width(e->original);
    IrValue *zero = LIKE(e->original, 0);
    if (bits <= MOST_UNROLLED) {
        IrValue *sum = zero;
        for (uint32_t place = 0; place < bits; place++)
            sum = add_row(e, sum, LIKE(sum, place));
        return sum;
    }
    FormulaLoop loop = formula_open_loop(e, "clmul");
    IrValue *sum = formula_carry(e, loop, zero);
    IrValue *place = formula_carry(e, loop, zero);
    sum->operands[1] = add_row(e, sum, place);
    place->operands[1] = BY_NUMBER(ADD, place, 1);
    formula_close_loop(e, loop, bits);
    return sum->operands[1];
}
