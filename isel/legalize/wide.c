/* i64 and i128 operations, done on their halves. The hardware adds, shifts and compares i64s whole. */
#include "isel/legalize/legalize.h"

typedef struct {
    DagNode *low, *high;
} Halves;

static Halves split(Dag *dag, DagType type, DagNode *value)
{
    DagNode *low = legalize_half(dag, type, value, 0);
    return (Halves){low, legalize_half(dag, type, value, 1)};
}

static DagNode *multiply(Dag *dag, const DagNode *node, Halves a, Halves b)
{
    DagType type = node->type, half = type / 2;
    DagNode *left = node->operands[0], *right = node->operands[1];
    bool signed_words = dag_is_word(left, true) && dag_is_word(right, true) &&
                        !(dag_is_word(left, false) && dag_is_word(right, false));
    Halves product;
    if (type == TYPE_I64 && (left->facts.per_lane || right->facts.per_lane)) {
        product = split(dag, type,
                        APPLY(signed_words ? DAG_MAD_I64 : DAG_MAD_U64, type, a.low, b.low, INT(type, 0)));
    } else {
        product.low = OP(MUL, half, a.low, b.low);
        product.high = APPLY(signed_words ? DAG_MULHS : DAG_MULHU, half, a.low, b.low);
    }
    if (!signed_words) {
        product.high = OP(ADD, half, product.high, OP(MUL, half, a.low, b.high));
        product.high = OP(ADD, half, product.high, OP(MUL, half, a.high, b.low));
    }
    return OP(PAIR, type, product.low, product.high);
}

/* a * b + c, for halves; it cannot overflow the whole type. */
static DagNode *multiply_add(Dag *dag, DagType type, DagNode *a, DagNode *b, DagNode *c)
{
    DagType half = type / 2;
    DagNode *product = OP(MUL, type, CONVERT(ZEXT, type, half, a), CONVERT(ZEXT, type, half, b));
    return OP(ADD, type, product, CONVERT(ZEXT, type, half, c));
}

static DagNode *multiply_high(Dag *dag, DagType type, Halves a, Halves b)
{
    DagType half = type / 2;
    Halves first = split(dag, type, multiply_add(dag, type, a.high, b.low, OP(MULHU, half, a.low, b.low)));
    Halves second = split(dag, type, multiply_add(dag, type, a.low, b.high, first.low));
    DagNode *top = multiply_add(dag, type, a.high, b.high, first.high);
    return OP(ADD, type, top, CONVERT(ZEXT, type, half, second.high));
}

/* A negative factor was read as 2^width too great. */
static DagNode *multiply_high_signed(Dag *dag, DagType type, DagNode *a, DagNode *b)
{
    DagNode *product = OP(MULHU, type, a, b);
    product = OP(SUB, type, product, OP(AND, type, OP(ASHR, type, a, WORD(type - 1)), b));
    return OP(SUB, type, product, OP(AND, type, OP(ASHR, type, b, WORD(type - 1)), a));
}

/* A multiply-add that adds nothing yet can do this sum too. NULL if there is none. */
static DagNode *add_to_product(Dag *dag, const DagNode *node)
{
    for (unsigned side = 0; side < 2 && node->op == DAG_ADD; side++) {
        DagNode *product = node->operands[side], *addend = node->operands[!side];
        if ((product->op == DAG_MAD_U64 || product->op == DAG_MAD_I64) &&
            dag_is_value(product->operands[2], 0))
            return APPLY(product->op, TYPE_I64, product->operands[0], product->operands[1], addend);
    }
    return NULL;
}

static DagNode *add(Dag *dag, const DagNode *node, Halves a, Halves b)
{
    DagType type = node->type, half = type / 2;
    DagNode *low = APPLY(node->op, half, a.low, b.low);
    DagNode *carry = node->op == DAG_ADD ? ICMP(IR_ULT, half, low, a.low) : ICMP(IR_ULT, half, a.low, b.low);
    DagNode *high = APPLY(node->op, half, a.high, b.high);
    return OP(PAIR, type, low, APPLY(node->op, half, high, CONVERT(ZEXT, half, TYPE_I1, carry)));
}

/* A half's shift counts modulo its width, so one bit of the count says whether the halves change places. */
static DagNode *shift(Dag *dag, const DagNode *node, Halves a, DagNode *count)
{
    DagType type = node->type, half = type / 2;
    DagNode *value = node->operands[0];
    if (type == TYPE_I64 && node->op == DAG_LSHR && dag_is_word(value, false) && count->facts.max < half)
        return OP(PAIR, type, OP32(LSHR, a.low, count), WORD(0));
    if (type == TYPE_I64 && !(dag_is_constant(count) &&
                              (count->immediate >= half || (value->op == DAG_PAIR && value->facts.per_lane))))
        return NULL;
    DagNode *is_long = ICMP(IR_NE, TYPE_I32, OP32(AND, count, WORD(half)), WORD(0));
    count = OP32(AND, count, WORD(half - 1));
    if (node->op != DAG_SHL) {
        DagNode *moved = APPLY(node->op, half, a.high, count),
                *fill = node->op == DAG_ASHR ? OP(ASHR, half, a.high, WORD(half - 1)) : INT(half, 0);
        DagNode *low = SELECT(half, is_long, moved, OP(FSHR, half, a.high, a.low, count));
        return OP(PAIR, type, low, SELECT(half, is_long, fill, moved));
    }
    DagNode *moved = OP(SHL, half, a.low, count), *high;
    if (dag_is_constant(count))
        high = count->immediate ? OP(FSHR, half, a.high, a.low, WORD(half - count->immediate)) : a.high;
    else
        high = OP(OR, half, OP(SHL, half, a.high, count),
                  OP(LSHR, half, OP(LSHR, half, a.low, WORD(1)), NOT(TYPE_I32, count)));
    DagNode *low = SELECT(half, is_long, INT(half, 0), moved);
    return OP(PAIR, type, low, SELECT(half, is_long, moved, high));
}

static DagNode *compare(Dag *dag, const DagNode *node, Halves a, Halves b)
{
    DagType half = node->source / 2;
    unsigned predicate = node->detail,
             unsigned_order = predicate >= IR_SGT ? predicate - (IR_SGT - IR_UGT) : predicate;
    DagNode *left = node->operands[0], *right = node->operands[1];
    if (a.high == b.high)
        return ICMP(unsigned_order, half, a.low, b.low);
    if (dag_is_word(left, true) && dag_is_word(right, true))
        return ICMP(predicate, half, a.low, b.low);
    if (dag_is_value(b.low, 0) && (unsigned_order == IR_ULT || unsigned_order == IR_UGE))
        return ICMP(predicate, half, a.high, b.high);
    if (half == TYPE_I32)
        return NULL;
    DagNode *by_low = ICMP(unsigned_order, half, a.low, b.low),
            *by_high = ICMP(predicate, half, a.high, b.high);
    if (predicate <= IR_NE)
        return APPLY(predicate == IR_EQ ? DAG_AND : DAG_OR, TYPE_I1, by_low, by_high);
    return SELECT(TYPE_I1, ICMP(IR_EQ, half, a.high, b.high), by_low, by_high);
}

/* `first` is the half that is counted first. */
static DagNode *count_zeros(Dag *dag, DagOp op, DagType half, DagNode *first, DagNode *second)
{
    if (half == TYPE_I32) { /* the hardware gives -1 for a word of zeros, which loses to any count */
        DagOp find = op == DAG_CTLZ ? DAG_FIND_HIGH : DAG_FIND_LOW;
        DagNode *near = APPLY(find, half, first);
        return OP32(UMIN, OP32(UMIN, near, OP32(OR, APPLY(find, half, second), WORD(32))), WORD(64));
    }
    DagNode *near = DAG_MAKE(op, TYPE_I32, half, 0, first),
            *far = OP32(ADD, DAG_MAKE(op, TYPE_I32, half, 0, second), WORD(half));
    return SELECT(TYPE_I32, ICMP(IR_EQ, half, first, INT(half, 0)), far, near);
}

static bool result_fits_word(const DagNode *node)
{
    bool counts_alike = node->op == DAG_SHL && node->operands[1]->facts.max < 32;
    if (node->type != TYPE_I64 || !(node->op == DAG_ADD || node->op == DAG_MUL || counts_alike))
        return false;
    DagFacts facts;
    dag_facts(node, &facts);
    return facts.max <= UINT32_MAX;
}

DagNode *legalize_wide(Dag *dag, const DagNode *node)
{
    DagOp op = node->op;
    DagType type = node->source ? node->source : node->type, half = type / 2;
    if (op == DAG_MAD_U64 || op == DAG_MAD_I64)
        return NULL;
    if (type == TYPE_I64 && (op == DAG_ADD || op == DAG_SUB) && !result_fits_word(node))
        return add_to_product(dag, node);
    DagNode *last = node->operands[node->count - 1];
    bool shifts = op >= DAG_SHL && op <= DAG_ASHR;
    Halves a = split(dag, type, node->operands[op == DAG_SELECT]),
           b = shifts ? (Halves){last} : split(dag, type, last);
    if (result_fits_word(node))
        return OP(PAIR, type, APPLY(op, half, a.low, b.low), WORD(0));
    DagNode *low;
    switch (op) {
    case DAG_ADD:
    case DAG_SUB: return add(dag, node, a, b);
    case DAG_MUL: return multiply(dag, node, a, b);
    case DAG_MULHU: return multiply_high(dag, type, a, b);
    case DAG_MULHS: return multiply_high_signed(dag, type, node->operands[0], last);
    case DAG_SHL:
    case DAG_LSHR:
    case DAG_ASHR: return shift(dag, node, a, last);
    case DAG_ICMP: return compare(dag, node, a, b);
    case DAG_CTLZ: return count_zeros(dag, op, half, a.high, a.low);
    case DAG_CTTZ: return count_zeros(dag, op, half, a.low, a.high);
    case DAG_CTPOP:
        low = CONVERT(CTPOP, TYPE_I32, half, a.low);
        return OP32(ADD, low, CONVERT(CTPOP, TYPE_I32, half, a.high));
    case DAG_BITREVERSE:
    case DAG_BSWAP: low = APPLY(op, half, a.high); return OP(PAIR, type, low, APPLY(op, half, a.low));
    case DAG_SELECT:
        low = SELECT(half, node->operands[0], a.low, b.low);
        return OP(PAIR, type, low, SELECT(half, node->operands[0], a.high, b.high));
    default: low = APPLY(op, half, a.low, b.low); return OP(PAIR, type, low, APPLY(op, half, a.high, b.high));
    }
}
