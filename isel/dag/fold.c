/* The constructor's folds: each looks at a node and its operands, and gives something simpler.
 * They hold at every stage, since they take widths from the node and never from its operands. */
#include "isel/dag/algebra.h"

static bool evaluate(DagOp op, unsigned width, uint64_t a, uint64_t b, uint64_t *result)
{
    int64_t signed_a = bits_sign_extend(a, width), signed_b = bits_sign_extend(b, width);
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
    case DAG_SHL: *result = a << b % width; return true;
    case DAG_LSHR: *result = a >> b % width; return true;
    case DAG_ASHR: *result = (uint64_t)(signed_a >> b % width); return true;
    case DAG_SMIN: *result = signed_a < signed_b ? a : b; return true;
    case DAG_SMAX: *result = signed_a > signed_b ? a : b; return true;
    case DAG_UMIN: *result = MIN(a, b); return true;
    case DAG_UMAX: *result = MAX(a, b); return true;
    default: return false;
    }
}

/* ---- Integer operations ---- */

static DagNode *fold_shift(Dag *dag, const DagNode *node, DagNode *a, uint64_t count)
{
    DagType type = node->type;
    if (count == 0)
        return a;
    if (count >= type)
        return APPLY(node->op, type, a, WORD(count % type));
    if (node->op == DAG_ASHR && dag_is_nonnegative(a, type))
        return OP(LSHR, type, a, WORD(count));
    if (node->op == DAG_ASHR && a->facts.sign_bits == type)
        return a;
    if (a->type != type || a->count != 2 || !dag_is_constant(a->operands[1]))
        return NULL;
    DagNode *inner = a->operands[0];
    uint64_t sum = count + dag_right(a);
    if (a->op == node->op && (sum < type || node->op == DAG_ASHR))
        return APPLY(node->op, type, inner, WORD(MIN(sum, type - 1U)));
    if (a->op == DAG_SHL && dag_right(a) == count && node->op == DAG_ASHR && inner->facts.sign_bits > count)
        return inner;
    if (a->op == DAG_AND && node->op == DAG_SHL && (~dag_right(a) & bits_low_mask(type) >> count) == 0)
        return OP(SHL, type, inner, WORD(count));
    if (a->op == DAG_LSHR && dag_right(a) == count && node->op == DAG_SHL)
        return OP(AND, type, inner, INT(type, bits_low_mask(type) << count));
    if (a->op == DAG_SHL && dag_right(a) == count && node->op == DAG_LSHR)
        return OP(AND, type, inner, INT(type, bits_low_mask(type) >> count));
    return NULL;
}

static DagNode *fold_by_constant(Dag *dag, const DagNode *node, DagNode *a, uint64_t b)
{
    DagType type = node->type;
    uint64_t joined;
    bool associates =
        dag_properties[node->op] & DAG_IS_COMMUTES && node->op != DAG_MULHU && node->op != DAG_MULHS;
    /* A chain of adds keeps its flags for address arithmetic, so it is joined only when there are none to
     * lose. */
    if (associates && dag_is_by_constant(a, node->op) && a->type == type &&
        !(node->flags & a->flags & (IR_NUW | IR_NSW)) && evaluate(node->op, type, dag_right(a), b, &joined))
        return APPLY(node->op, type, a->operands[0], INT(type, joined));
    switch (node->op) {
    case DAG_SUB: return OP(ADD, type, a, INT(type, -b));
    case DAG_ADD: return b ? NULL : a;
    case DAG_MUL:
        if (bits_is_power_of_two(b)) {
            DagNode shape, *operands[] = {a, WORD(bits_trailing_zeros(b))};
            dag_shape(&shape, DAG_SHL, type, operands, 2)->flags =
                node->flags & (b >> (type - 1) ? IR_NUW : IR_NUW | IR_NSW);
            return dag_add(dag, &shape);
        }
        return b == bits_low_mask(type) ? OP(SUB, type, INT(type, 0), a) : NULL;
    case DAG_UDIV: return bits_is_power_of_two(b) ? OP(LSHR, type, a, WORD(bits_trailing_zeros(b))) : NULL;
    case DAG_UREM: return bits_is_power_of_two(b) ? OP(AND, type, a, INT(type, b - 1)) : NULL;
    case DAG_AND: return a->facts.possible & bits_low_mask(type) & ~b ? NULL : a;
    case DAG_OR: return b == 0 ? a : b == bits_low_mask(type) ? node->operands[1] : NULL;
    case DAG_XOR:
        if (b && type == TYPE_I1 && (a->op == DAG_ICMP || a->op == DAG_FCMP)) {
            static const uint8_t opposite[] = {IR_NE,  IR_EQ,  IR_ULE, IR_ULT, IR_UGE,
                                               IR_UGT, IR_SLE, IR_SLT, IR_SGE, IR_SGT};
            return dag_operation(dag, a->op, type, a->source,
                                 a->op == DAG_ICMP ? opposite[a->detail] : a->detail ^ 15U, a->operands, 2);
        }
        return b ? NULL : a;
    case DAG_UMIN: return a->facts.max <= b ? a : NULL;
    case DAG_SHL:
    case DAG_LSHR:
    case DAG_ASHR: return fold_shift(dag, node, a, b);
    default: return NULL;
    }
}

static DagNode *fold_binary(Dag *dag, const DagNode *node, DagNode *a, DagNode *b)
{
    DagType type = node->type;
    uint64_t value;
    if (dag_is_constant(a) && dag_is_constant(b) &&
        evaluate(node->op, type, a->immediate, b->immediate, &value))
        return INT(type, value);
    DagNode *folded = dag_is_constant(b) ? fold_by_constant(dag, node, a, b->immediate) : NULL;
    if (folded)
        return folded;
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
    case DAG_ASHR: /* the hardware masks the count itself */
        if ((type == TYPE_I32 || type == TYPE_I64) && dag_is_by_constant(b, DAG_AND) &&
            (~dag_right(b) & (type - 1U)) == 0)
            return APPLY(node->op, type, a, b->operands[0]);
        return NULL;
    default: return NULL;
    }
}

/* ---- Compares and selects ---- */

static bool compare_constants(IrIntegerPredicate predicate, unsigned width, uint64_t a, uint64_t b)
{
    if (predicate >= IR_SGT) { /* flipping the sign bits turns the signed order into the unsigned one */
        a ^= UINT64_C(1) << (width - 1);
        b ^= UINT64_C(1) << (width - 1);
        predicate -= IR_SGT - IR_UGT;
    }
    bool outcomes[] = {a == b, a != b, a > b, a >= b, a < b, a <= b};
    return outcomes[predicate];
}

static DagNode *fold_compare(Dag *dag, const DagNode *node, DagNode *a, DagNode *b)
{
    static const uint8_t swapped[] = {IR_EQ,  IR_NE,  IR_ULT, IR_ULE, IR_UGT,
                                      IR_UGE, IR_SLT, IR_SLE, IR_SGT, IR_SGE};
    IrIntegerPredicate predicate = node->detail;
    DagType type = node->source;
    if (a == b)
        return INT(TYPE_I1, compare_constants(predicate, 1, 0, 0));
    if (type > TYPE_I64)
        return NULL;
    if (dag_is_constant(a))
        return dag_is_constant(b)
                   ? INT(TYPE_I1, compare_constants(predicate, type, a->immediate, b->immediate))
                   : ICMP(swapped[predicate], type, b, a);
    if (!dag_is_constant(b))
        return NULL;
    if (a->op == DAG_SELECT && dag_is_constant(a->operands[1]) && dag_is_constant(a->operands[2]))
        return SELECT(TYPE_I1, a->operands[0], ICMP(predicate, type, a->operands[1], b),
                      ICMP(predicate, type, a->operands[2], b));

    /* An order is monotonic, so if it is the same at both ends of a's range it is so throughout. */
    bool at_zero = compare_constants(predicate, type, 0, b->immediate);
    bool constant =
        predicate <= IR_NE
            ? b->immediate > a->facts.max
            : (predicate < IR_SGT || dag_is_nonnegative(a, type)) &&
                  at_zero == compare_constants(predicate, type, MIN(a->facts.max, bits_low_mask(type)),
                                               b->immediate);
    return constant ? INT(TYPE_I1, at_zero) : NULL;
}

static DagNode *fold_select(Dag *dag, const DagNode *node, DagNode *condition, DagNode *a, DagNode *b)
{
    if (dag_is_constant(condition))
        return condition->immediate ? a : b;
    if (a == b || b->op == DAG_UNDEF || condition->op == DAG_UNDEF)
        return a;
    if (a->op == DAG_UNDEF)
        return b;
    if (dag_is_not(condition))
        return SELECT(node->type, condition->operands[0], b, a);
    if (node->type != TYPE_I1)
        return NULL;
    if (dag_is_constant(a))
        return a->immediate ? OP(OR, TYPE_I1, condition, b) : OP(AND, TYPE_I1, NOT(TYPE_I1, condition), b);
    if (dag_is_constant(b))
        return b->immediate ? OP(OR, TYPE_I1, NOT(TYPE_I1, condition), a) : OP(AND, TYPE_I1, condition, a);
    return OP(OR, TYPE_I1, OP(AND, TYPE_I1, condition, a), OP(AND, TYPE_I1, b, NOT(TYPE_I1, condition)));
}

/* ---- Changes of width ---- */

static bool is_extension(const DagNode *node)
{
    return node->op == DAG_ZEXT || node->op == DAG_SEXT || node->op == DAG_ANYEXT;
}

static DagNode *fold_resize(Dag *dag, const DagNode *node, DagNode *a)
{
    DagType to = node->type, from = node->source;
    if (dag_is_constant(a))
        return node->op == DAG_SEXT ? INT(to, bits_sign_extend(a->immediate, from)) : INT(to, a->immediate);
    if (a->op == DAG_UNDEF)
        return node->op == DAG_TRUNC || node->op == DAG_ANYEXT ? dag_undef(dag, to) : INT(to, 0);
    if (node->op == DAG_TRUNC) {
        if (a->op == DAG_TRUNC || is_extension(a))
            return dag_resize(dag, a->op, to, a->source, a->operands[0]);
        if (a->op == DAG_PAIR && to <= from / 2)
            return dag_resize(dag, DAG_TRUNC, to, from / 2, a->operands[0]);
        if (a->op == DAG_PACK && to <= 16)
            return dag_resize(dag, DAG_TRUNC, to, TYPE_I32, a->operands[0]);
        if (to == TYPE_I16 && dag_is_high_half(a) && a->operands[0]->op == DAG_PACK)
            return dag_resize(dag, DAG_TRUNC, to, TYPE_I32, a->operands[0]->operands[1]);
        return NULL;
    }
    if (a->op == DAG_ZEXT || a->op == node->op)
        return dag_resize(dag, a->op, to, a->source, a->operands[0]);
    if (node->op == DAG_ANYEXT && a->op == DAG_TRUNC)
        return dag_resize(dag, DAG_ANYEXT, to, a->source, a->operands[0]);
    if (node->op == DAG_ZEXT && from == TYPE_I1 && to == TYPE_I32 && a->op == DAG_TRUNC && a->source == to)
        return OP32(AND, a->operands[0], WORD(1));
    if (node->op == DAG_SEXT && dag_is_nonnegative(a, from))
        return CONVERT(ZEXT, to, from, a);
    return NULL;
}

/* A pair or tuple that is put together just as it was taken apart. */
static DagNode *fold_reassembly(const DagNode *node)
{
    const DagNode *first = node->operands[0];
    if (first->op != DAG_PART || dag_bits(first->operands[0]->type) != dag_bits(node->type))
        return NULL;
    for (unsigned i = 0; i < node->count; i++) {
        const DagNode *part = node->operands[i];
        if (part->op != DAG_PART || part->immediate != i || part->operands[0] != first->operands[0])
            return NULL;
    }
    return first->operands[0];
}

static DagNode *fold_part(Dag *dag, DagNode *whole, unsigned index)
{
    if (whole->op == DAG_PAIR || whole->op == DAG_TUPLE)
        return whole->operands[index];
    if (whole->op == DAG_UNDEF)
        return dag_undef(dag, TYPE_I32);
    if (is_extension(whole) && index == 0)
        return dag_resize(dag, whole->op, TYPE_I32, whole->source, whole->operands[0]);
    return dag_is_constant(whole) ? WORD(whole->immediate >> 32 * index) : NULL;
}

static DagNode *fold_pack(Dag *dag, DagNode *low, DagNode *high)
{
    if (dag_is_constant(low) && dag_is_constant(high))
        return WORD((low->immediate & 0xffff) | high->immediate << 16);
    if (dag_is_high_half(high) && high->operands[0] == low)
        return low;
    if (dag_is_value(high, 0))
        return OP32(AND, low, WORD(0xffff));
    return dag_is_value(low, 0) ? OP32(SHL, high, WORD(16)) : NULL;
}

/* ---- Floats ---- */

static DagNode *fold_sign(Dag *dag, const DagNode *node, DagNode *a)
{
    DagType type = node->type;
    uint64_t sign = type == TYPE_V2F16 ? 0x80008000 : UINT64_C(1) << (dag_bits(type) - 1);
    if (dag_is_constant(a))
        return INT(type, node->op == DAG_FNEG ? a->immediate ^ sign : a->immediate & ~sign);
    if (a->type != type)
        return NULL;
    if (a->op == DAG_FNEG)
        return node->op == DAG_FNEG ? a->operands[0] : OP(FABS, type, a->operands[0]);
    return a->op == DAG_FABS && node->op == DAG_FABS ? a : NULL;
}

/* Any value will do for an undefined operand, but it must be one value: the facts may rely on that. */
static DagNode *define_operands(Dag *dag, const DagNode *node)
{
    DagNode *operands[3], **undefined = operands;
    memcpy(operands, node->operands, node->count * sizeof(DagNode *));
    while ((*undefined)->op != DAG_UNDEF)
        undefined++;
    *undefined = INT((*undefined)->type, 0);
    return dag_remake(dag, node, TYPE_NONE, operands);
}

DagNode *dag_fold(Dag *dag, const DagNode *node)
{
    DagNode *a = node->operands[0], *b = node->operands[node->count > 1];
    switch (node->op) {
    case DAG_MACHINE:
    case DAG_FLAG: return NULL;
    case DAG_TUPLE: return fold_reassembly(node);
    case DAG_PART: return fold_part(dag, a, (unsigned)node->immediate);
    case DAG_SELECT: return fold_select(dag, node, a, b, node->operands[2]);
    case DAG_TRUNC:
    case DAG_ZEXT:
    case DAG_SEXT:
    case DAG_ANYEXT: return fold_resize(dag, node, a);
    default: break;
    }
    if (a->op == DAG_UNDEF || b->op == DAG_UNDEF || (node->count == 3 && node->operands[2]->op == DAG_UNDEF))
        return define_operands(dag, node);
    if (dag_is_constant(a) && !dag_is_constant(b) && dag_properties[node->op] & DAG_IS_COMMUTES)
        return dag_remake(dag, node, TYPE_NONE, (DagNode *[]){b, a});
    switch (node->op) {
    case DAG_PAIR:
        if (node->type == TYPE_I64 && dag_is_constant(a) && dag_is_constant(b))
            return INT(TYPE_I64, (a->immediate & UINT32_MAX) | b->immediate << 32);
        return fold_reassembly(node);
    case DAG_PACK: return fold_pack(dag, a, b);
    case DAG_FSHR:
        if (dag_is_value(a, 0) || dag_is_value(node->operands[2], 0))
            return OP(LSHR, node->type, b, node->operands[2]);
        return NULL;
    case DAG_FREEZE:
    case DAG_TO_VGPR: return dag_is_constant(a) ? a : NULL;
    case DAG_ICMP: return fold_compare(dag, node, a, b);
    case DAG_FCMP: return node->detail == 0 || node->detail == 15 ? INT(TYPE_I1, node->detail) : NULL;
    case DAG_FNEG:
    case DAG_FABS: return fold_sign(dag, node, a);
    default: return node->count == 2 && node->type <= TYPE_I64 ? fold_binary(dag, node, a, b) : NULL;
    }
}
