/* Known-bits analysis: what holds for an integer node's value on every run.
 *
 * It is abstract interpretation. Each operation is done not on values but on descriptions of them (KnownBits
 * in dag.h), from the operands to the result. If x is a lane's number in a wave of 32:
 *
 *   x              max 31     may_be_one 0b00011111
 *   x << 2         max 124    may_be_one 0b01111100
 *   (x << 2) + 1   max 125    may_be_one 0b01111101
 *
 * Later stages use this to drop a mask that clears nothing, or to do a 64-bit sum in 32 bits.
 *
 * A node starts with nothing known, and each rule below only adds knowledge. So an operation without a rule
 * is still right. The rules hold for whatever the hardware computes, even where the IR says poison: they
 * never lean on flags such as nsw. */
#include "isel/dag/dag.h"

/* ---- The three ways to add knowledge ---- */

/* `max` has 128 bits, so that a sum or a product that may wrap is too great to say anything. */
static void at_most(KnownBits *known, Uint128 max)
{
    known->max = (uint64_t)MIN(max, known->max);
}

static void low_bits_are_zero(KnownBits *known, unsigned count)
{
    known->may_be_one &= ~bits_low_mask(count);
}

/* A count below 2 says nothing, and may even be negative. */
static void top_bits_are_equal(KnownBits *known, int count)
{
    known->sign_bits = (uint8_t)MAX(count, known->sign_bits);
}

/* ---- Reading operands ---- */

/* An operand's known bits, cut to the width at which its user reads it. */
static inline KnownBits read_as(const DagNode *operand, unsigned width)
{
    KnownBits known = operand->known;
    known.may_be_one &= bits_low_mask(width);
    known.max = MIN(known.max, known.may_be_one);
    return known;
}

static inline KnownBits operand_bits(const DagNode *node, unsigned index)
{
    return read_as(node->operands[index], node->type);
}

static unsigned low_zeros(KnownBits known)
{
    return bits_trailing_zeros(known.may_be_one);
}

/* ---- Arithmetic ---- */

/* A carry or a borrow moves only upwards, and it can spoil one sign bit. */
static inline void add_or_subtract(KnownBits *known, KnownBits a, KnownBits b)
{
    low_bits_are_zero(known, bits_trailing_zeros(a.may_be_one | b.may_be_one));
    top_bits_are_equal(known, MIN(a.sign_bits, b.sign_bits) - 1);
}

static inline void add(KnownBits *known, const DagNode *node)
{
    KnownBits a = operand_bits(node, 0);
    KnownBits b = operand_bits(node, 1);
    at_most(known, (Uint128)a.max + b.max);
    bool may_carry = a.may_be_one & b.may_be_one;
    if (!may_carry)
        known->may_be_one = a.may_be_one | b.may_be_one;
    add_or_subtract(known, a, b);
}

static inline void subtract(KnownBits *known, const DagNode *node)
{
    KnownBits a = operand_bits(node, 0);
    KnownBits b = operand_bits(node, 1);
    add_or_subtract(known, a, b);
    bool cannot_wrap = dag_is_constant(node->operands[0]) && b.max <= a.max;
    if (cannot_wrap)
        at_most(known, a.max);
}

static inline void multiply(KnownBits *known, const DagNode *node)
{
    KnownBits a = operand_bits(node, 0);
    KnownBits b = operand_bits(node, 1);
    at_most(known, (Uint128)a.max * b.max);
    low_bits_are_zero(known, low_zeros(a) + low_zeros(b));
    top_bits_are_equal(known, a.sign_bits + b.sign_bits - node->type - 1);
}

static inline void multiply_high(KnownBits *known, const DagNode *node)
{
    Uint128 product = (Uint128)operand_bits(node, 0).max * operand_bits(node, 1).max;
    at_most(known, product >> node->type);
}

static inline void multiply_add(KnownBits *known, const DagNode *node)
{
    Uint128 product = (Uint128)read_as(node->operands[0], 32).max * read_as(node->operands[1], 32).max;
    at_most(known, product + node->operands[2]->known.max);
}

static inline void divide(KnownBits *known, const DagNode *node)
{
    uint64_t dividend = operand_bits(node, 0).max;
    uint64_t divisor = operand_bits(node, 1).max;
    if (!dag_is_constant(node->operands[1]) || divisor == 0)
        return;
    if (node->op == DAG_UDIV)
        at_most(known, dividend / divisor);
    else
        at_most(known, MIN(dividend, divisor - 1));
}

/* ---- Logic and choices ---- */

static inline void bitwise_and(KnownBits *known, KnownBits a, KnownBits b)
{
    known->may_be_one = a.may_be_one & b.may_be_one;
    at_most(known, MIN(a.max, b.max));
    top_bits_are_equal(known, MIN(a.sign_bits, b.sign_bits));
}

static inline void bitwise_or(KnownBits *known, KnownBits a, KnownBits b)
{
    known->may_be_one = a.may_be_one | b.may_be_one;
    at_most(known, (Uint128)a.max + b.max);
    top_bits_are_equal(known, MIN(a.sign_bits, b.sign_bits));
}

/* The result is one of two values, so what holds for both holds for it. */
static inline void one_of(KnownBits *known, KnownBits a, KnownBits b)
{
    known->may_be_one = a.may_be_one | b.may_be_one;
    at_most(known, MAX(a.max, b.max));
    top_bits_are_equal(known, MIN(a.sign_bits, b.sign_bits));
}

/* ---- Shifts ---- */

static bool has_constant_count(const DagNode *shift)
{
    return dag_is_constant(shift->operands[1]) && dag_right(shift) < shift->type;
}

static inline void shift_left(KnownBits *known, const DagNode *node)
{
    KnownBits value = operand_bits(node, 0);
    uint64_t max_count = node->operands[1]->known.max;
    low_bits_are_zero(known, low_zeros(value));
    if (max_count < node->type)
        at_most(known, (Uint128)value.max << max_count);
    if (has_constant_count(node)) {
        int count = (int)dag_right(node);
        known->may_be_one &= value.may_be_one << count;
        top_bits_are_equal(known, value.sign_bits - count);
    }
}

static inline void shift_right(KnownBits *known, const DagNode *node)
{
    KnownBits value = operand_bits(node, 0);
    int least_count = has_constant_count(node) ? (int)dag_right(node) : 0;
    bool may_be_negative = value.max > bits_low_mask(node->type - 1U);
    if (node->op == DAG_ASHR && may_be_negative) {
        top_bits_are_equal(known, MIN(value.sign_bits + least_count, node->type));
        return;
    }
    at_most(known, value.max >> least_count);
    if (has_constant_count(node))
        known->may_be_one &= value.may_be_one >> least_count;
}

/* ---- Changes of width ---- */

static inline void join_words(KnownBits *known, const DagNode *low_word, const DagNode *high_word)
{
    KnownBits low = read_as(low_word, 32);
    KnownBits high = read_as(high_word, 32);
    known->may_be_one = low.may_be_one | high.may_be_one << 32;
    known->max = low.max | high.max << 32;
    bool high_is_sign_of_low = dag_is_by_constant(high_word, DAG_ASHR) && dag_right(high_word) == 31 &&
                               high_word->operands[0] == low_word;
    if (high_is_sign_of_low)
        top_bits_are_equal(known, 32 + low.sign_bits);
    else
        top_bits_are_equal(known, high.sign_bits);
}

/* The node is a slice of its operand, which has `whole` bits, from bit `start` upwards. */
static inline void slice(KnownBits *known, const DagNode *node, unsigned whole, unsigned start)
{
    if (whole > 64)
        return;
    const KnownBits *value = &node->operands[0]->known;
    int bits_above = (int)(whole - start - node->type);
    known->may_be_one &= value->may_be_one >> start;
    at_most(known, value->max >> start);
    top_bits_are_equal(known, MIN(value->sign_bits - bits_above, node->type));
}

static inline void zero_extend(KnownBits *known, const DagNode *node)
{
    KnownBits value = read_as(node->operands[0], node->source);
    known->may_be_one = value.may_be_one;
    known->max = value.max;
}

static inline void sign_extend(KnownBits *known, const DagNode *node)
{
    KnownBits value = node->operands[0]->known;
    low_bits_are_zero(known, MIN(low_zeros(value), node->source));
    top_bits_are_equal(known, value.sign_bits + node->type - node->source);
}

/* ---- Any node ---- */

KnownBits dag_constant_bits(DagType type, uint64_t value)
{
    /* Flipping the bits of a negative number turns its sign bits into leading zeros. */
    uint64_t flipped = ~value & bits_low_mask(type);
    unsigned sign_bits = type - bits_length(MIN(value, flipped));
    return (KnownBits){.max = value, .may_be_one = value, .sign_bits = (uint8_t)sign_bits};
}

static inline void apply_rule(KnownBits *known, const DagNode *node)
{
    DagNode *const *operands = node->operands;
    switch (node->op) {
    case DAG_CONSTANT: *known = dag_constant_bits(node->type, node->immediate); break;
    case DAG_LOAD:
        if (node->memory.size < 4)
            at_most(known, bits_low_mask(8 * node->memory.size));
        break;

    case DAG_ADD: add(known, node); break;
    case DAG_SUB: subtract(known, node); break;
    case DAG_MUL: multiply(known, node); break;
    case DAG_MULHU: multiply_high(known, node); break;
    case DAG_MAD_U64: multiply_add(known, node); break;
    case DAG_UDIV:
    case DAG_UREM: divide(known, node); break;
    case DAG_CTLZ:
    case DAG_CTTZ:
    case DAG_CTPOP: at_most(known, dag_bits(node->source)); break;

    case DAG_AND: bitwise_and(known, operand_bits(node, 0), operand_bits(node, 1)); break;
    case DAG_OR:
    case DAG_XOR: bitwise_or(known, operand_bits(node, 0), operand_bits(node, 1)); break;
    case DAG_UMIN: at_most(known, MIN(operand_bits(node, 0).max, operand_bits(node, 1).max)); break;
    case DAG_UMAX:
    case DAG_SMIN:
    case DAG_SMAX: one_of(known, operand_bits(node, 0), operand_bits(node, 1)); break;
    case DAG_SELECT: one_of(known, operand_bits(node, 1), operand_bits(node, 2)); break;

    case DAG_SHL: shift_left(known, node); break;
    case DAG_LSHR:
    case DAG_ASHR: shift_right(known, node); break;

    case DAG_PAIR: join_words(known, operands[0], operands[1]); break;
    case DAG_PART: slice(known, node, dag_bits(operands[0]->type), 32 * (unsigned)node->immediate); break;
    case DAG_TRUNC: slice(known, node, node->source, 0); break;
    case DAG_READ_FIRST_LANE:
    case DAG_TO_VGPR:
    case DAG_FREEZE: slice(known, node, node->type, 0); break;
    case DAG_ZEXT: zero_extend(known, node); break;
    case DAG_SEXT: sign_extend(known, node); break;
    default: break; /* nothing is known */
    }
}

/* Each of the three fields implies something about the others. */
static void reconcile(KnownBits *known, DagType type)
{
    known->max = MIN(known->max, known->may_be_one);
    unsigned length = bits_length(known->max);
    known->may_be_one &= bits_low_mask(length);
    top_bits_are_equal(known, (int)(type - length));
}

void dag_find_known_bits(const DagNode *node, KnownBits *known)
{
    *known = dag_unknown_bits(node->type);
    if (dag_is_integer(node->type) && node->type <= TYPE_I64) {
        apply_rule(known, node);
        reconcile(known, node->type);
    }
}
