/* Constant folding and algebraic simplification of integer arithmetic and compares.
 * The comment beside a rule gives it as a formula, in which c and d are constants. */
#include "isel/dag/fold.h"

/* Returns false for an operation that it does not know. */
static bool evaluate(DagOp op, unsigned width, uint64_t a, uint64_t b, uint64_t *result)
{
    int64_t signed_a = bits_sign_extend(a, width);
    int64_t signed_b = bits_sign_extend(b, width);
    switch (op) {
    case DAG_ADD: *result = a + b; return true;
    case DAG_SUB: *result = a - b; return true;
    case DAG_MUL: *result = a * b; return true;
    case DAG_MULHU: *result = (uint64_t)((Uint128)a * b >> width); return true;
    case DAG_MULHS: *result = (uint64_t)((Int128)signed_a * signed_b >> width); return true;
    case DAG_UDIV: *result = b ? a / b : 0; return true;
    case DAG_UREM: *result = b ? a % b : 0; return true;
    case DAG_AND: *result = a & b; return true;
    case DAG_OR: *result = a | b; return true;
    case DAG_XOR: *result = a ^ b; return true;
    case DAG_SHL: *result = a << (b % width); return true;
    case DAG_LSHR: *result = a >> (b % width); return true;
    case DAG_ASHR: *result = (uint64_t)(signed_a >> (b % width)); return true;
    case DAG_SMIN: *result = (uint64_t)MIN(signed_a, signed_b); return true;
    case DAG_SMAX: *result = (uint64_t)MAX(signed_a, signed_b); return true;
    case DAG_UMIN: *result = MIN(a, b); return true;
    case DAG_UMAX: *result = MAX(a, b); return true;
    default: return false;
    }
}

/* ---- Operations by a constant ---- */

/* `inner` is an operation of the shift's type, on some x and a constant. */
static DagNode *fold_shift_of_operation(Dag *dag, DagOp shift, const DagNode *inner, uint64_t count)
{
    DagType type = inner->type;
    DagNode *x = inner->operands[0];
    uint64_t constant = dag_right(inner);
    uint64_t all = bits_low_mask(type);

    uint64_t total = count + constant;
    if (inner->op == shift && (total < type || shift == DAG_ASHR)) /* (x << c) << d is x << (c + d) */
        return APPLY(shift, type, x, WORD(MIN(total, type - 1U)));
    bool clears_kept_bits = ~constant & (all >> count);
    if (inner->op == DAG_AND && shift == DAG_SHL && !clears_kept_bits)
        return OP(SHL, type, x, WORD(count));

    /* A shift there and back only loses the bits at one end. */
    if (constant != count)
        return NULL;
    if (inner->op == DAG_SHL && shift == DAG_ASHR && x->known.sign_bits > count)
        return x;
    if (inner->op == DAG_SHL && shift == DAG_LSHR)
        return OP(AND, type, x, INT(type, all >> count));
    if (inner->op == DAG_LSHR && shift == DAG_SHL)
        return OP(AND, type, x, INT(type, all << count));
    return NULL;
}

static DagNode *fold_shift(Dag *dag, const DagNode *node, DagNode *x, uint64_t count)
{
    DagType type = node->type;
    if (count == 0)
        return x;
    if (count >= type)
        return APPLY(node->op, type, x, WORD(count % type));
    if (node->op == DAG_ASHR && dag_is_nonnegative(x, type))
        return OP(LSHR, type, x, WORD(count));
    if (node->op == DAG_ASHR && x->known.sign_bits == type) /* x is 0 or -1 */
        return x;
    if (x->type == type && x->count == 2 && dag_is_constant(x->operands[1]))
        return fold_shift_of_operation(dag, node->op, x, count);
    return NULL;
}

static DagNode *fold_multiply(Dag *dag, const DagNode *node, DagNode *x, uint64_t factor)
{
    DagType type = node->type;
    if (bits_is_power_of_two(factor)) {
        DagNode *operands[] = {x, WORD(bits_trailing_zeros(factor))};
        DagNode shape;
        dag_shape(&shape, DAG_SHL, type, operands, 2);
        shape.flags = node->flags & (IR_NUW | IR_NSW);
        bool is_negative = factor >> (type - 1);
        if (is_negative)
            shape.flags &= ~(uint32_t)IR_NSW;
        return dag_add(dag, &shape);
    }
    if (factor == bits_low_mask(type)) /* x * -1 is 0 - x */
        return OP(SUB, type, INT(type, 0), x);
    return NULL;
}

/* The opposite of a compare is another compare. NULL for any other boolean. */
static DagNode *negate_compare(Dag *dag, const DagNode *boolean)
{
    DagNode *const *operands = boolean->operands;
    if (boolean->op == DAG_ICMP)
        return ICMP(dag_predicates[boolean->detail].negated, boolean->source, operands[0], operands[1]);
    if (boolean->op == DAG_FCMP)
        return FCMP(DAG_ALL_RELATIONS & ~boolean->detail, boolean->source, operands[0], operands[1]);
    return NULL;
}

/* (x + c) + d is x + (c + d). Address arithmetic needs the flags of a chain of adds, so one is joined only
 * when there are none to lose. */
static DagNode *join_constants(Dag *dag, const DagNode *node, const DagNode *inner, uint64_t constant)
{
    DagType type = node->type;
    if (!dag_is_by_constant(inner, node->op) || inner->type != type)
        return NULL;
    bool has_flags = node->flags & inner->flags & (IR_NUW | IR_NSW);
    uint64_t joined;
    if (has_flags || !evaluate(node->op, type, dag_right(inner), constant, &joined))
        return NULL;
    return APPLY(node->op, type, inner->operands[0], INT(type, joined));
}

static DagNode *fold_by_constant(Dag *dag, const DagNode *node, DagNode *x, uint64_t c)
{
    DagType type = node->type;
    uint64_t all = bits_low_mask(type);
    if (dag_op_is(node->op, DAG_IS_ASSOCIATIVE)) {
        DagNode *joined = join_constants(dag, node, x, c);
        if (joined)
            return joined;
    }
    switch (node->op) {
    case DAG_ADD: return c == 0 ? x : NULL;
    case DAG_SUB: return OP(ADD, type, x, INT(type, -c));
    case DAG_MUL: return fold_multiply(dag, node, x, c);
    case DAG_UDIV: return bits_is_power_of_two(c) ? OP(LSHR, type, x, WORD(bits_trailing_zeros(c))) : NULL;
    case DAG_UREM: return bits_is_power_of_two(c) ? OP(AND, type, x, INT(type, c - 1)) : NULL;
    case DAG_UMIN: return x->known.max <= c ? x : NULL;
    case DAG_AND: {
        bool may_clear_a_bit = x->known.may_be_one & all & ~c;
        return may_clear_a_bit ? NULL : x;
    }
    case DAG_OR:
        if (c == 0)
            return x;
        return c == all ? node->operands[1] : NULL;
    case DAG_XOR:
        if (c == 0)
            return x;
        return type == TYPE_I1 ? negate_compare(dag, x) : NULL;
    case DAG_SHL:
    case DAG_LSHR:
    case DAG_ASHR: return fold_shift(dag, node, x, c);
    default: return NULL;
    }
}

/* ---- Any two operands ---- */

/* x << (n & 31) is x << n, because the hardware masks the count itself. */
static DagNode *drop_count_mask(Dag *dag, const DagNode *shift, DagNode *x, const DagNode *count)
{
    DagType type = shift->type;
    if ((type != TYPE_I32 && type != TYPE_I64) || !dag_is_by_constant(count, DAG_AND))
        return NULL;
    bool clears_counted_bits = ~dag_right(count) & (type - 1U);
    if (clears_counted_bits)
        return NULL;
    return APPLY(shift->op, type, x, count->operands[0]);
}

DagNode *dag_fold_binary(Dag *dag, const DagNode *node)
{
    DagType type = node->type;
    DagNode *a = node->operands[0];
    DagNode *b = node->operands[1];
    if (dag_is_constant(b)) {
        uint64_t value;
        if (dag_is_constant(a) && evaluate(node->op, type, a->immediate, b->immediate, &value))
            return INT(type, value);
        DagNode *folded = fold_by_constant(dag, node, a, b->immediate);
        if (folded)
            return folded;
    }
    switch (node->op) {
    case DAG_SUB:
    case DAG_XOR: return a == b ? INT(type, 0) : NULL;
    case DAG_AND:
    case DAG_OR: return a == b ? a : NULL;
    case DAG_SDIV:
    case DAG_SREM:
        if (dag_is_nonnegative(a, type) && dag_is_nonnegative(b, type))
            return APPLY(node->op == DAG_SDIV ? DAG_UDIV : DAG_UREM, type, a, b);
        return NULL;
    case DAG_SHL:
    case DAG_LSHR:
    case DAG_ASHR: return drop_count_mask(dag, node, a, b);
    default: return NULL;
    }
}

/* ---- Compares ---- */

static bool holds(IrIntegerPredicate predicate, unsigned width, uint64_t a, uint64_t b)
{
    const DagPredicate *meaning = &dag_predicates[predicate];
    if (a == b)
        return meaning->relations & IR_EQUAL;
    if (meaning->is_signed) { /* flipping the sign bits turns the signed order into the unsigned one */
        a ^= UINT64_C(1) << (width - 1);
        b ^= UINT64_C(1) << (width - 1);
    }
    return meaning->relations & (a < b ? IR_LESS : IR_GREATER);
}

/* Whether comparing x with c gives the same for every x that its known bits allow, zero among them. */
static bool is_decided(IrIntegerPredicate predicate, DagType type, const DagNode *x, uint64_t c)
{
    if (dag_is_equality(predicate))
        return c > x->known.max;
    if (dag_predicates[predicate].is_signed && !dag_is_nonnegative(x, type))
        return false;
    /* An order is monotonic, so if it is the same at both ends of the range it is so throughout. */
    uint64_t max = MIN(x->known.max, bits_low_mask(type));
    return holds(predicate, type, 0, c) == holds(predicate, type, max, c);
}

DagNode *dag_fold_compare(Dag *dag, const DagNode *node)
{
    IrIntegerPredicate predicate = node->detail;
    DagType type = node->source;
    DagNode *a = node->operands[0];
    DagNode *b = node->operands[1];
    if (a == b)
        return INT(TYPE_I1, holds(predicate, type, 0, 0));
    if (type > TYPE_I64)
        return NULL;
    if (dag_is_constant(a) && dag_is_constant(b))
        return INT(TYPE_I1, holds(predicate, type, a->immediate, b->immediate));
    if (dag_is_constant(a))
        return ICMP(dag_predicates[predicate].swapped, type, b, a);
    if (!dag_is_constant(b))
        return NULL;
    if (a->op == DAG_SELECT && dag_is_constant(a->operands[1]) && dag_is_constant(a->operands[2])) {
        DagNode *if_true = ICMP(predicate, type, a->operands[1], b);
        DagNode *if_false = ICMP(predicate, type, a->operands[2], b);
        return SELECT(TYPE_I1, a->operands[0], if_true, if_false);
    }
    if (is_decided(predicate, type, a, b->immediate))
        return INT(TYPE_I1, holds(predicate, type, 0, b->immediate));
    return NULL;
}
