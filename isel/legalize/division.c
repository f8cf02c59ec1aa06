/* Integer division, which the hardware lacks: by a constant as a multiplication (Granlund and
 * Montgomery's method), and otherwise from a float reciprocal that Newton's method refines.
 * The type is i32, i64 or i128. */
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
        uint64_t error = divisor - remainder;
        if (shift >= least_shift && (Uint128)error * max < (Uint128)1 << shift)
            return (Magic){quotient + 1, shift};
        /* One step of long division, from 2^shift to twice that. */
        quotient *= 2;
        remainder *= 2;
        if (remainder >= divisor) {
            quotient++;
            remainder -= divisor;
        }
    }
}

static DagNode *unsigned_by_constant(Dag *dag, DagType type, DagNode *a, uint64_t divisor)
{
    uint64_t max = MIN(a->known.max, bits_low_mask(type));
    if (bits_is_power_of_two(divisor))
        return OP(LSHR, type, a, WORD(bits_trailing_zeros(divisor)));
    if (divisor > max / 2)
        return CONVERT(ZEXT, type, TYPE_I1, ICMP(IR_UGE, type, a, INT(type, divisor)));
    Magic magic = find_magic(divisor, max, 0);
    if (magic.shift < type && magic.multiplier * max <= bits_low_mask(type))
        return OP(LSHR, type, OP(MUL, type, a, INT(type, magic.multiplier)), WORD(magic.shift));
    magic = find_magic(divisor, max, type);
    unsigned zeros = bits_trailing_zeros(divisor);
    bool is_too_wide = magic.multiplier >> type;
    if (is_too_wide && zeros) /* a smaller dividend needs a smaller multiplier */
        return unsigned_by_constant(dag, type, OP(LSHR, type, a, WORD(zeros)), divisor >> zeros);
    DagNode *high = OP(MULHU, type, a, INT(type, magic.multiplier));
    if (!is_too_wide)
        return OP(LSHR, type, high, WORD(magic.shift - type));
    /* The multiplier has one bit too many, so a is added once more, by halves lest the sum overflow. */
    DagNode *mean = OP(ADD, type, OP(LSHR, type, OP(SUB, type, a, high), WORD(1)), high);
    return OP(LSHR, type, mean, WORD(magic.shift - type - 1));
}

static DagNode *signed_by_constant(Dag *dag, DagType type, DagNode *a, int64_t divisor)
{
    uint64_t size = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    DagNode *sign = legalize_sign_of(dag, type, a);
    DagNode *quotient = a;
    if (!bits_is_power_of_two(size)) {
        Magic magic = find_magic(size, UINT64_C(1) << (type - 1), type);
        quotient = OP(MULHS, type, a, INT(type, magic.multiplier));
        if (magic.multiplier >> (type - 1)) /* it was read as negative */
            quotient = OP(ADD, type, quotient, a);
        quotient = OP(SUB, type, OP(ASHR, type, quotient, WORD(magic.shift - type)), sign);
    } else if (size > 1) { /* a shift rounds down, so a negative number is raised first */
        unsigned count = bits_trailing_zeros(size);
        DagNode *bias = OP(LSHR, type, count == 1 ? a : sign, WORD(type - count));
        quotient = OP(ASHR, type, OP(ADD, type, a, bias), WORD(count));
    }
    return divisor < 0 ? OP(SUB, type, INT(type, 0), quotient) : quotient;
}

/* ---- By anything ---- */

/* Scalar operands give a scalar result, although the float steps run in the vector unit. */
static DagNode *scalar_again(Dag *dag, DagType type, DagNode *value, bool in_vector_bank)
{
    if (in_vector_bank)
        return value;
    return dag_read_first_lane(dag, type, value,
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
    double margin = type == TYPE_I32 ? 0x1p-21 : 0x1p-20;
    double scale = 2 * (double)((Uint128)1 << (type - 1)) * (1 - margin);
    real = OP(FMUL, TYPE_F32, OP(HW_RCP, TYPE_F32, real), REAL(TYPE_F32, scale));
    DagNode *estimate = scalar_again(dag, type, CONVERT(FPTOUI, type, TYPE_F32, real), b->in_vector_bank);
    DagNode *negated = OP(SUB, type, INT(type, 0), b);
    for (unsigned bits = 16; bits < type; bits *= 2)
        estimate = OP(ADD, type, estimate, OP(MULHU, type, estimate, OP(MUL, type, negated, estimate)));
    return estimate;
}

/* (a + 0.5) / b is at least 0.5 / b from a whole number, which is more than its error in floats while a is
 * below 2^21. */
enum { FLOAT_DIVISION_BITS = 20 };

static DagNode *quotient_in_floats(Dag *dag, DagNode *a, DagNode *b)
{
    DagNode *raised = OP(FADD, TYPE_F32, CONVERT(UITOFP, TYPE_F32, TYPE_I32, a), REAL(TYPE_F32, 0.5));
    DagNode *inverse = OP(HW_RCP, TYPE_F32, CONVERT(UITOFP, TYPE_F32, TYPE_I32, b));
    DagNode *quotient = CONVERT(FPTOUI, TYPE_I32, TYPE_F32, OP(FMUL, TYPE_F32, raised, inverse));
    return scalar_again(dag, TYPE_I32, quotient, a->in_vector_bank || b->in_vector_bank);
}

/* `bits` is how many the dividend can have. */
static DagNode *unsigned_division(Dag *dag, DagType type, DagNode *a, DagNode *b, unsigned bits,
                                  bool wants_remainder)
{
    unsigned float_bits = planted(dag->context, PLANT_DIVISION) ? 24 : FLOAT_DIVISION_BITS;
    if (type == TYPE_I32 && bits <= float_bits) {
        DagNode *quotient = quotient_in_floats(dag, a, b);
        return wants_remainder ? OP32(SUB, a, OP32(MUL, quotient, b)) : quotient;
    }
    DagNode *quotient = OP(MULHU, type, a, reciprocal(dag, type, b));
    DagNode *remainder = OP(SUB, type, a, OP(MUL, type, quotient, b));
    /* The quotient is at most two short; three when a 128-bit divisor is too great for its reciprocal to be
     * normal. */
    unsigned corrections = type == TYPE_I128 ? 3 : 2;
    for (unsigned step = 0; step < corrections; step++) {
        DagNode *is_short = ICMP(IR_UGE, type, remainder, b);
        DagNode *less = OP(SUB, type, remainder, b);
        quotient = SELECT(type, is_short, OP(ADD, type, quotient, INT(type, 1)), quotient);
        if (type == TYPE_I32) /* if the subtraction has wrapped, its result is the greater */
            remainder = OP32(UMIN, less, remainder);
        else
            remainder = SELECT(type, is_short, less, remainder);
    }
    return wants_remainder ? remainder : quotient;
}

static DagNode *magnitude(Dag *dag, DagType type, DagNode *value, DagNode *sign)
{
    if (type == TYPE_I32 && !dag_is_value(sign, 0))
        return OP32(SMAX, value, OP32(SUB, WORD(0), value));
    return legalize_with_sign(dag, type, value, sign);
}

/* Divides the magnitudes. A remainder has the dividend's sign, and a quotient the product of both signs. */
static DagNode *signed_division(Dag *dag, DagType type, DagNode *a, DagNode *b, bool wants_remainder)
{
    DagNode *a_sign = legalize_sign_of(dag, type, a);
    DagNode *b_sign = legalize_sign_of(dag, type, b);
    DagNode *dividend = magnitude(dag, type, a, a_sign);
    DagNode *divisor = magnitude(dag, type, b, b_sign);
    unsigned bits = type + 1U - a->known.sign_bits;
    DagNode *result = unsigned_division(dag, type, dividend, divisor, bits, wants_remainder);
    DagNode *sign = wants_remainder ? a_sign : OP(XOR, type, a_sign, b_sign);
    return legalize_with_sign(dag, type, result, sign);
}

/* For i64s that are the extensions of words. */
static DagNode *divide_words(Dag *dag, DagNode *a, DagNode *b, bool is_signed, bool wants_remainder)
{
    DagNode *dividend = dag_word(dag, TYPE_I64, a, 0);
    DagNode *divisor = dag_word(dag, TYPE_I64, b, 0);
    if (is_signed) {
        DagOp op = wants_remainder ? DAG_SREM : DAG_SDIV;
        return CONVERT(SEXT, TYPE_I64, TYPE_I32, APPLY(op, TYPE_I32, dividend, divisor));
    }
    DagOp op = wants_remainder ? DAG_UREM : DAG_UDIV;
    return CONVERT(ZEXT, TYPE_I64, TYPE_I32, APPLY(op, TYPE_I32, dividend, divisor));
}

DagNode *legalize_division(Dag *dag, const DagNode *node)
{
    DagType type = node->type;
    DagNode *a = node->operands[0];
    DagNode *b = node->operands[1];
    bool wants_remainder = node->op == DAG_UREM || node->op == DAG_SREM;
    bool may_be_negative = !dag_is_nonnegative(a, type) || !dag_is_nonnegative(b, type);
    bool is_signed = (node->op == DAG_SDIV || node->op == DAG_SREM) && may_be_negative;

    /* A signed dividend needs a bit to spare, because -2^31 / -1 does not fit a word. */
    bool may_overflow_word = is_signed && a->known.sign_bits <= 33;
    if (dag_is_word(a, is_signed) && dag_is_word(b, is_signed) && !may_overflow_word)
        return divide_words(dag, a, b, is_signed, wants_remainder);
    if (dag_is_constant(b) && b->immediate != 0) {
        DagNode *quotient;
        if (is_signed)
            quotient = signed_by_constant(dag, type, a, bits_sign_extend(b->immediate, type));
        else
            quotient = unsigned_by_constant(dag, type, a, b->immediate);
        return wants_remainder ? OP(SUB, type, a, OP(MUL, type, quotient, b)) : quotient;
    }
    if (is_signed)
        return signed_division(dag, type, a, b, wants_remainder);
    return unsigned_division(dag, type, a, b, bits_length(a->known.max), wants_remainder);
}
