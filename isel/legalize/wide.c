/* Splitting: i64 and i128 operations are done on their halves, as on digits in school arithmetic.
 * The hardware adds, shifts and compares i64s whole, so those are split only where that is cheaper. */
#include "isel/legalize/legalize.h"

typedef struct {
    DagNode *low;
    DagNode *high;
} Halves;

static Halves split(Dag *dag, DagType type, DagNode *value)
{
    DagNode *low = legalize_half(dag, type, value, 0);
    DagNode *high = legalize_half(dag, type, value, 1);
    return (Halves){low, high};
}

/* ---- Multiplication ---- */

static DagNode *multiply(Dag *dag, const DagNode *node, Halves a, Halves b)
{
    DagType type = node->type;
    DagType half = type / 2;
    DagNode *left = node->operands[0];
    DagNode *right = node->operands[1];
    /* The product of two sign-extended words is the signed product of those words. */
    bool both_unsigned = dag_is_word(left, false) && dag_is_word(right, false);
    bool is_signed = dag_is_word(left, true) && dag_is_word(right, true) && !both_unsigned;
    Halves product;
    if (type == TYPE_I64 && (left->in_vector_bank || right->in_vector_bank)) {
        DagOp op = is_signed ? DAG_MAD_I64 : DAG_MAD_U64;
        product = split(dag, type, APPLY(op, type, a.low, b.low, INT(type, 0)));
    } else {
        product.low = OP(MUL, half, a.low, b.low);
        product.high = APPLY(is_signed ? DAG_MULHS : DAG_MULHU, half, a.low, b.low);
    }
    if (!is_signed) {
        product.high = OP(ADD, half, product.high, OP(MUL, half, a.low, b.high));
        product.high = OP(ADD, half, product.high, OP(MUL, half, a.high, b.low));
    }
    return OP(PAIR, type, product.low, product.high);
}

/* Two words are multiplied more cheaply by themselves, since no pairs must be made of them. */
static bool is_whole_scalar_product(const Dag *dag, const DagNode *node)
{
    const DagNode *left = node->operands[0];
    const DagNode *right = node->operands[1];
    if (left->in_vector_bank || right->in_vector_bank || !target_has_opcode(dag->target, M_s_mul_u64))
        return false;
    bool are_unsigned_words = dag_is_word(left, false) && dag_is_word(right, false);
    return !are_unsigned_words && !(dag_is_word(left, true) && dag_is_word(right, true));
}

/* a * b + c, for halves; it cannot overflow the whole type. */
static DagNode *multiply_add(Dag *dag, DagType type, DagNode *a, DagNode *b, DagNode *c)
{
    DagType half = type / 2;
    DagNode *wide_a = CONVERT(ZEXT, type, half, a);
    DagNode *wide_b = CONVERT(ZEXT, type, half, b);
    DagNode *product = OP(MUL, type, wide_a, wide_b);
    return OP(ADD, type, product, CONVERT(ZEXT, type, half, c));
}

static DagNode *multiply_high(Dag *dag, DagType type, Halves a, Halves b)
{
    DagType half = type / 2;
    DagNode *carried = OP(MULHU, half, a.low, b.low);
    Halves first = split(dag, type, multiply_add(dag, type, a.high, b.low, carried));
    Halves second = split(dag, type, multiply_add(dag, type, a.low, b.high, first.low));
    DagNode *top = multiply_add(dag, type, a.high, b.high, first.high);
    return OP(ADD, type, top, CONVERT(ZEXT, type, half, second.high));
}

/* The unsigned product has read each negative factor as 2^width too great. */
static DagNode *multiply_high_signed(Dag *dag, DagType type, DagNode *a, DagNode *b)
{
    DagNode *product = OP(MULHU, type, a, b);
    product = OP(SUB, type, product, OP(AND, type, legalize_sign_of(dag, type, a), b));
    return OP(SUB, type, product, OP(AND, type, legalize_sign_of(dag, type, b), a));
}

/* ---- Addition ---- */

/* A multiply-add that adds nothing yet can do this sum too. NULL if there is none. */
static DagNode *add_to_product(Dag *dag, const DagNode *sum)
{
    for (unsigned side = 0; side < 2; side++) {
        DagNode *product = sum->operands[side];
        DagNode *addend = sum->operands[1 - side];
        bool is_multiply_add = product->op == DAG_MAD_U64 || product->op == DAG_MAD_I64;
        if (is_multiply_add && dag_is_value(product->operands[2], 0))
            return APPLY(product->op, TYPE_I64, product->operands[0], product->operands[1], addend);
    }
    return NULL;
}

static DagNode *add_or_subtract(Dag *dag, const DagNode *node, Halves a, Halves b)
{
    DagType half = node->type / 2;
    DagNode *low = APPLY(node->op, half, a.low, b.low);
    DagNode *carry;
    if (node->op == DAG_ADD)
        carry = ICMP(IR_ULT, half, low, a.low);
    else
        carry = ICMP(IR_ULT, half, a.low, b.low);
    DagNode *high = APPLY(node->op, half, a.high, b.high);
    high = APPLY(node->op, half, high, CONVERT(ZEXT, half, TYPE_I1, carry));
    return OP(PAIR, node->type, low, high);
}

/* ---- Shifts. `count` is below a half's width, and `is_long` says to shift by that width as well. ---- */

static DagNode *shift_right(Dag *dag, const DagNode *node, Halves a, DagNode *count, DagNode *is_long)
{
    DagType half = node->type / 2;
    DagNode *moved = APPLY(node->op, half, a.high, count);
    DagNode *fill = node->op == DAG_ASHR ? legalize_sign_of(dag, half, a.high) : INT(half, 0);
    DagNode *low = SELECT(half, is_long, moved, OP(FSHR, half, a.high, a.low, count));
    DagNode *high = SELECT(half, is_long, fill, moved);
    return OP(PAIR, node->type, low, high);
}

static DagNode *high_half_shifted_left(Dag *dag, DagType half, Halves a, DagNode *count)
{
    if (dag_is_value(count, 0))
        return a.high;
    if (dag_is_constant(count))
        return OP(FSHR, half, a.high, a.low, WORD(half - count->immediate));
    DagNode *from_high = OP(SHL, half, a.high, count);
    /* In two steps, because a count of zero would need a shift by the whole width. */
    DagNode *first_step = OP(LSHR, half, a.low, WORD(1));
    DagNode *from_low = OP(LSHR, half, first_step, NOT(TYPE_I32, count));
    return OP(OR, half, from_high, from_low);
}

static DagNode *shift_left(Dag *dag, const DagNode *node, Halves a, DagNode *count, DagNode *is_long)
{
    DagType half = node->type / 2;
    DagNode *moved = OP(SHL, half, a.low, count);
    DagNode *high = high_half_shifted_left(dag, half, a, count);
    DagNode *low = SELECT(half, is_long, INT(half, 0), moved);
    return OP(PAIR, node->type, low, SELECT(half, is_long, moved, high));
}

/* An i64 is shifted by halves if only one half moves, or if its halves are in separate VGPRs anyway. */
static bool is_cheaper_by_halves(const DagNode *value, const DagNode *count)
{
    if (!dag_is_constant(count))
        return false;
    return count->immediate >= 32 || (value->op == DAG_PAIR && value->in_vector_bank);
}

static DagNode *shift(Dag *dag, const DagNode *node, Halves a)
{
    DagType type = node->type;
    DagType half = type / 2;
    DagNode *value = node->operands[0];
    DagNode *count = node->operands[1];
    if (type == TYPE_I64 && node->op == DAG_LSHR && dag_is_word(value, false) && count->known.max < half)
        return OP(PAIR, type, OP32(LSHR, a.low, count), WORD(0));
    if (type == TYPE_I64 && !is_cheaper_by_halves(value, count))
        return NULL;
    DagNode *is_long = ICMP(IR_NE, TYPE_I32, OP32(AND, count, WORD(half)), WORD(0));
    count = OP32(AND, count, WORD(half - 1));
    if (node->op == DAG_SHL)
        return shift_left(dag, node, a, count, is_long);
    return shift_right(dag, node, a, count, is_long);
}

/* ---- Compares and counts ---- */

static DagNode *compare(Dag *dag, const DagNode *node, Halves a, Halves b)
{
    DagType half = node->source / 2;
    IrIntegerPredicate predicate = node->detail;
    IrIntegerPredicate for_low = dag_predicates[predicate].as_unsigned; /* a low half has no sign */
    if (a.high == b.high)
        return ICMP(for_low, half, a.low, b.low);
    if (dag_is_word(node->operands[0], true) && dag_is_word(node->operands[1], true))
        return ICMP(predicate, half, a.low, b.low);
    if (dag_is_value(b.low, 0) && (for_low == IR_ULT || for_low == IR_UGE)) /* no low half is below 0 */
        return ICMP(predicate, half, a.high, b.high);
    if (node->source == TYPE_I64)
        return NULL;
    DagNode *by_low = ICMP(for_low, half, a.low, b.low);
    DagNode *by_high = ICMP(predicate, half, a.high, b.high);
    if (predicate == IR_EQ)
        return OP(AND, TYPE_I1, by_low, by_high);
    if (predicate == IR_NE)
        return OP(OR, TYPE_I1, by_low, by_high);
    return SELECT(TYPE_I1, ICMP(IR_EQ, half, a.high, b.high), by_low, by_high);
}

/* `first` is the half that is counted first. */
static DagNode *count_zeros(Dag *dag, DagOp op, DagType half, DagNode *first, DagNode *second)
{
    if (half == TYPE_I32) { /* the hardware gives -1 for a word of zeros, which loses to any count */
        DagOp find = op == DAG_CTLZ ? DAG_FIND_HIGH : DAG_FIND_LOW;
        DagNode *near = APPLY(find, half, first);
        DagNode *far = OP32(OR, APPLY(find, half, second), WORD(32));
        return OP32(UMIN, OP32(UMIN, near, far), WORD(64));
    }
    DagNode *near = DAG_MAKE(op, TYPE_I32, half, 0, first);
    DagNode *far = OP32(ADD, DAG_MAKE(op, TYPE_I32, half, 0, second), WORD(half));
    return SELECT(TYPE_I32, ICMP(IR_EQ, half, first, INT(half, 0)), far, near);
}

static DagNode *count_ones(Dag *dag, DagType half, Halves a)
{
    DagNode *low = CONVERT(CTPOP, TYPE_I32, half, a.low);
    DagNode *high = CONVERT(CTPOP, TYPE_I32, half, a.high);
    return OP32(ADD, low, high);
}

/* ---- Operations whose halves do not meet ---- */

static DagNode *reverse(Dag *dag, const DagNode *node, Halves a)
{
    DagType half = node->type / 2;
    DagNode *low = APPLY(node->op, half, a.high);
    DagNode *high = APPLY(node->op, half, a.low);
    return OP(PAIR, node->type, low, high);
}

static DagNode *bitwise(Dag *dag, const DagNode *node, Halves a, Halves b)
{
    DagType half = node->type / 2;
    DagNode *low = APPLY(node->op, half, a.low, b.low);
    DagNode *high = APPLY(node->op, half, a.high, b.high);
    return OP(PAIR, node->type, low, high);
}

static DagNode *choose(Dag *dag, const DagNode *select)
{
    DagType half = select->type / 2;
    DagNode *condition = select->operands[0];
    Halves if_true = split(dag, select->type, select->operands[1]);
    Halves if_false = split(dag, select->type, select->operands[2]);
    DagNode *low = SELECT(half, condition, if_true.low, if_false.low);
    DagNode *high = SELECT(half, condition, if_true.high, if_false.high);
    return OP(PAIR, select->type, low, high);
}

/* ---- Any operation ---- */

/* Whether the low words alone give the result, and its high word is known to be zero. */
static bool result_fits_word(const DagNode *node)
{
    bool is_short_shift = node->op == DAG_SHL && node->operands[1]->known.max < 32;
    if (node->type != TYPE_I64 || !(node->op == DAG_ADD || node->op == DAG_MUL || is_short_shift))
        return false;
    KnownBits known; /* the node may be only a shape so far, which has none of its own */
    dag_find_known_bits(node, &known);
    return known.max <= UINT32_MAX;
}

static DagNode *on_low_words(Dag *dag, const DagNode *node)
{
    DagNode *a = split(dag, TYPE_I64, node->operands[0]).low;
    DagNode *b = node->operands[1];
    if (!dag_op_is(node->op, DAG_IS_SHIFT))
        b = split(dag, TYPE_I64, b).low;
    return OP(PAIR, TYPE_I64, APPLY(node->op, TYPE_I32, a, b), WORD(0));
}

/* For an operation with two operands of the wide type. */
static DagNode *split_binary(Dag *dag, const DagNode *node, DagType type)
{
    Halves a = split(dag, type, node->operands[0]);
    Halves b = split(dag, type, node->operands[1]);
    switch (node->op) {
    case DAG_ADD:
    case DAG_SUB: return add_or_subtract(dag, node, a, b);
    case DAG_MUL: return multiply(dag, node, a, b);
    case DAG_MULHU: return multiply_high(dag, type, a, b);
    case DAG_MULHS: return multiply_high_signed(dag, type, node->operands[0], node->operands[1]);
    case DAG_AND:
    case DAG_OR:
    case DAG_XOR: return bitwise(dag, node, a, b);
    case DAG_ICMP: return compare(dag, node, a, b);
    default: legalize_fail(dag, node);
    }
}

/* For an operation with one. */
static DagNode *split_unary(Dag *dag, const DagNode *node, DagType type)
{
    DagType half = type / 2;
    Halves a = split(dag, type, node->operands[0]);
    switch (node->op) {
    case DAG_SHL:
    case DAG_LSHR:
    case DAG_ASHR: return shift(dag, node, a);
    case DAG_CTLZ: return count_zeros(dag, DAG_CTLZ, half, a.high, a.low);
    case DAG_CTTZ: return count_zeros(dag, DAG_CTTZ, half, a.low, a.high);
    case DAG_CTPOP: return count_ones(dag, half, a);
    case DAG_BITREVERSE:
    case DAG_BSWAP: return reverse(dag, node, a);
    default: legalize_fail(dag, node);
    }
}

DagNode *legalize_wide(Dag *dag, const DagNode *node)
{
    DagType type = dag_operand_type(node);
    if (result_fits_word(node))
        return on_low_words(dag, node);
    if (type == TYPE_I64 && node->op == DAG_ADD)
        return add_to_product(dag, node);
    if (type == TYPE_I64 && (node->op == DAG_SUB || node->op == DAG_MAD_U64 || node->op == DAG_MAD_I64))
        return NULL;
    if (type == TYPE_I64 && node->op == DAG_MUL && is_whole_scalar_product(dag, node))
        return NULL;
    if (node->op == DAG_SELECT)
        return choose(dag, node);
    if (node->count == 1 || dag_op_is(node->op, DAG_IS_SHIFT))
        return split_unary(dag, node, type);
    return split_binary(dag, node, type);
}
