/* Integer division, which the hardware lacks: by a constant as a multiplication, and otherwise from a float
 * reciprocal. The type is i32, i64 or i128. */
#include "isel/legalize/legalize.h"

/* ---- By a constant ---- */

/* floor(a * multiplier / 2^shift) is a / divisor for every a up to `max`. */
typedef struct {
    Uint128 multiplier;
    unsigned shift;
} Magic;

/* With multiplier = ceil(2^shift / divisor), that holds when a times the rounding error stays below 2^shift.
 * The divisor is no power of two and is below 2^63. */
static Magic find_magic(uint64_t divisor, uint64_t max, unsigned least_shift)
{
    Uint128 quotient = 0;
    uint64_t remainder = 1;
    for (unsigned shift = 0;; shift++) {
        if (shift >= least_shift && (Uint128)(divisor - remainder) * max < (Uint128)1 << shift)
            return (Magic){quotient + 1, shift};
        quotient = 2 * quotient + (2 * remainder >= divisor);
        remainder = 2 * remainder >= divisor ? 2 * remainder - divisor : 2 * remainder;
    }
}

static DagNode *unsigned_by_constant(Dag *dag, DagType type, DagNode *a, uint64_t divisor)
{
    uint64_t max = MIN(a->facts.max, bits_low_mask(type));
    if (bits_is_power_of_two(divisor))
        return OP(LSHR, type, a, WORD(bits_trailing_zeros(divisor)));
    if (divisor > max / 2)
        return CONVERT(ZEXT, type, TYPE_I1, ICMP(IR_UGE, type, a, INT(type, divisor)));
    Magic magic = find_magic(divisor, max, 0);
    if (magic.shift < type && magic.multiplier * max <= bits_low_mask(type))
        return OP(LSHR, type, OP(MUL, type, a, INT(type, magic.multiplier)), WORD(magic.shift));
    magic = find_magic(divisor, max, type);
    unsigned zeros = bits_trailing_zeros(divisor);
    if (magic.multiplier >> type && zeros)
        return unsigned_by_constant(dag, type, OP(LSHR, type, a, WORD(zeros)), divisor >> zeros);
    DagNode *high = OP(MULHU, type, a, INT(type, magic.multiplier));
    if (!(magic.multiplier >> type))
        return OP(LSHR, type, high, WORD(magic.shift - type));
    /* The multiplier has one bit too many, so a is added once more, by halves lest the sum overflow. */
    DagNode *mean = OP(ADD, type, OP(LSHR, type, OP(SUB, type, a, high), WORD(1)), high);
    return OP(LSHR, type, mean, WORD(magic.shift - type - 1));
}

static DagNode *signed_by_constant(Dag *dag, DagType type, DagNode *a, int64_t divisor)
{
    uint64_t size = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    DagNode *sign = OP(ASHR, type, a, WORD(type - 1)), *quotient = a;
    if (!bits_is_power_of_two(size)) {
        Magic magic = find_magic(size, UINT64_C(1) << (type - 1), type);
        quotient = OP(MULHS, type, a, INT(type, magic.multiplier));
        if (magic.multiplier >> (type - 1)) /* it was read as negative */
            quotient = OP(ADD, type, quotient, a);
        quotient = OP(SUB, type, OP(ASHR, type, quotient, WORD(magic.shift - type)), sign);
    } else if (size > 1) { /* a shift rounds down, so a negative number is raised first */
        unsigned count = bits_trailing_zeros(size);
        quotient = OP(ASHR, type, OP(ADD, type, a, OP(LSHR, type, count == 1 ? a : sign, WORD(type - count))),
                      WORD(count));
    }
    return divisor < 0 ? OP(SUB, type, INT(type, 0), quotient) : quotient;
}

/* ---- By anything ---- */

/* Scalar operands give a scalar result, although the float steps run in the vector unit. */
static DagNode *scalar_again(Dag *dag, DagType type, DagNode *value, bool per_lane)
{
    return per_lane ? value
                    : dag_read_first_lane(
                          dag, type, value,
                          "Only the vector unit has a reciprocal; the rest of this division is scalar.");
}

/* A little under 2^width / b. The margin covers the errors of the float steps, so that Newton's method comes
 * from below; each of its steps doubles the correct bits. */
static DagNode *reciprocal(Dag *dag, DagType type, DagNode *b)
{
    DagNode *real = NULL;
    for (unsigned i = dag_word_count(type); i--;) {
        DagNode *word = CONVERT(UITOFP, TYPE_F32, TYPE_I32, dag_word(dag, type, b, i));
        real = real ? OP(FMA, TYPE_F32, real, REAL(TYPE_F32, 0x1p32), word) : word;
    }
    double scale = 2 * (double)((Uint128)1 << (type - 1)) * (type == TYPE_I32 ? 1 - 0x1p-21 : 1 - 0x1p-20);
    real = OP(FMUL, TYPE_F32, OP(HW_RCP, TYPE_F32, real), REAL(TYPE_F32, scale));
    DagNode *estimate = scalar_again(dag, type, CONVERT(FPTOUI, type, TYPE_F32, real), b->facts.per_lane);
    DagNode *negated = OP(SUB, type, INT(type, 0), b);
    for (unsigned bits = 16; bits < type; bits *= 2)
        estimate = OP(ADD, type, estimate, OP(MULHU, type, estimate, OP(MUL, type, negated, estimate)));
    return estimate;
}

/* `bits` is how many the dividend can have. */
static DagNode *unsigned_division(Dag *dag, DagType type, DagNode *a, DagNode *b, unsigned bits,
                                  bool wants_remainder)
{
    /* (a + 0.5) / b is at least 0.5 / b from a whole number, which is more than its error while a is below
     * 2^21. */
    if (type == TYPE_I32 && bits <= (planted(dag->context, PLANT_DIVISION) ? 24 : 20)) {
        DagNode *raised = OP(FADD, TYPE_F32, CONVERT(UITOFP, TYPE_F32, type, a), REAL(TYPE_F32, 0.5));
        DagNode *real = OP(FMUL, TYPE_F32, raised, OP(HW_RCP, TYPE_F32, CONVERT(UITOFP, TYPE_F32, type, b)));
        DagNode *quotient = scalar_again(dag, type, CONVERT(FPTOUI, type, TYPE_F32, real),
                                         a->facts.per_lane || b->facts.per_lane);
        return wants_remainder ? OP32(SUB, a, OP32(MUL, quotient, b)) : quotient;
    }
    DagNode *quotient = OP(MULHU, type, a, reciprocal(dag, type, b));
    DagNode *remainder = OP(SUB, type, a, OP(MUL, type, quotient, b));
    /* The quotient is at most two short; three when a 128-bit divisor is too great for its reciprocal to be
     * normal. */
    for (unsigned step = 0; step < (type == TYPE_I128 ? 3U : 2U); step++) {
        DagNode *is_short = ICMP(IR_UGE, type, remainder, b), *less = OP(SUB, type, remainder, b);
        quotient = SELECT(type, is_short, OP(ADD, type, quotient, INT(type, 1)), quotient);
        remainder = type == TYPE_I32 ? OP32(UMIN, less, remainder) : SELECT(type, is_short, less, remainder);
    }
    return wants_remainder ? remainder : quotient;
}

static DagNode *magnitude(Dag *dag, DagType type, DagNode *value, DagNode *sign)
{
    return type == TYPE_I32 && !dag_is_value(sign, 0) ? OP32(SMAX, value, OP32(SUB, WORD(0), value))
                                                      : legalize_with_sign(dag, type, value, sign);
}

DagNode *legalize_division(Dag *dag, const DagNode *node)
{
    DagType type = node->type;
    DagNode *a = node->operands[0], *b = node->operands[1];
    bool wants_remainder = node->op == DAG_UREM || node->op == DAG_SREM;
    bool is_signed = (node->op == DAG_SDIV || node->op == DAG_SREM) &&
                     !(dag_is_nonnegative(a, type) && dag_is_nonnegative(b, type));
    /* A signed dividend needs a bit to spare, because -2^31 / -1 does not fit a word. */
    if (dag_is_word(a, is_signed) && dag_is_word(b, is_signed) && (!is_signed || a->facts.sign_bits > 33)) {
        DagNode *low = dag_word(dag, type, a, 0);
        DagOp op = is_signed ? node->op : wants_remainder ? DAG_UREM : DAG_UDIV;
        return dag_resize(dag, is_signed ? DAG_SEXT : DAG_ZEXT, type, TYPE_I32,
                          APPLY(op, TYPE_I32, low, dag_word(dag, type, b, 0)));
    }
    if (dag_is_constant(b) && b->immediate) {
        DagNode *quotient = is_signed ? signed_by_constant(dag, type, a, bits_sign_extend(b->immediate, type))
                                      : unsigned_by_constant(dag, type, a, b->immediate);
        return wants_remainder ? OP(SUB, type, a, OP(MUL, type, quotient, b)) : quotient;
    }
    if (!is_signed)
        return unsigned_division(dag, type, a, b, bits_length(a->facts.max), wants_remainder);
    DagNode *a_sign = OP(ASHR, type, a, WORD(type - 1)), *b_sign = OP(ASHR, type, b, WORD(type - 1));
    DagNode *dividend = magnitude(dag, type, a, a_sign);
    DagNode *result = unsigned_division(dag, type, dividend, magnitude(dag, type, b, b_sign),
                                        type + 1U - a->facts.sign_bits, wants_remainder);
    return legalize_with_sign(dag, type, result, wants_remainder ? a_sign : OP(XOR, type, a_sign, b_sign));
}
