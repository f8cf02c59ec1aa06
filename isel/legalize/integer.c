/* Integers of odd widths are promoted, and operations that an instruction lacks are written with others. */
#include "isel/legalize/legalize.h"
#include "isel/select/opcodes.h"

DagNode *legalize_resize(Dag *dag, const DagNode *node)
{
    DagNode *value = node->operands[0];
    DagType from = node->source, held = legalize_container(from), wanted = legalize_container(node->type);
    if (node->op == DAG_TRUNC) {
        for (; held > wanted; held /= 2)
            value = legalize_half(dag, held, value, 0);
        return node->type == TYPE_I1 ? ICMP(IR_NE, TYPE_I32, OP32(AND, value, WORD(1)), WORD(0)) : value;
    }
    if (from == TYPE_I1)
        value = SELECT(TYPE_I32, value, WORD(node->op == DAG_SEXT ? -1 : 1), WORD(0));
    else if (from != held && node->op == DAG_ZEXT)
        value = OP(AND, held, value, dag_constant(dag, held, ((Uint128)1 << from) - 1));
    else if (from != held && node->op == DAG_SEXT)
        value = OP(ASHR, held, OP(SHL, held, value, WORD(held - from)), WORD(held - from));
    for (; held < wanted; held *= 2)
        value = OP(PAIR, (DagType)(2 * held), value,
                   node->op == DAG_SEXT ? OP(ASHR, held, value, WORD(held - 1)) : INT(held, 0));
    return value;
}

/* ---- Promotion ---- */

/* What the high bits of an operation's operands must be. */
static DagOp extension_for(const Dag *dag, const DagNode *node)
{
    switch (node->op) {
    case DAG_ADD:
    case DAG_SUB:
    case DAG_MUL:
    case DAG_AND:
    case DAG_OR:
    case DAG_XOR:
    case DAG_SHL:
    case DAG_CTTZ:
    case DAG_BITREVERSE:
    case DAG_BSWAP: return DAG_ANYEXT;
    case DAG_ASHR:
    case DAG_SDIV:
    case DAG_SREM:
    case DAG_SMIN:
    case DAG_SMAX:
    case DAG_SADD_SAT:
    case DAG_SSUB_SAT: return DAG_SEXT;
    case DAG_ICMP:
        return planted(dag->context, PLANT_JUNK_BITS) ? DAG_ANYEXT
               : node->detail >= IR_SGT               ? DAG_SEXT
                                                      : DAG_ZEXT;
    default: return DAG_ZEXT;
    }
}

static DagNode *promoted_result(Dag *dag, const DagNode *node, DagType type, DagNode *a, DagNode *b)
{
    DagType wide = legalize_container(type);
    Uint128 sign = (Uint128)1 << (type - 1);
    switch (node->op) {
    case DAG_ICMP: return ICMP(node->detail, wide, a, b);
    case DAG_CTPOP: return CONVERT(CTPOP, TYPE_I32, wide, a);
    case DAG_CTLZ: return OP32(SUB, CONVERT(CTLZ, TYPE_I32, wide, a), WORD(wide - type));
    case DAG_CTTZ: return CONVERT(CTTZ, TYPE_I32, wide, OP(OR, wide, a, dag_constant(dag, wide, 2 * sign)));
    case DAG_BITREVERSE:
    case DAG_BSWAP: return OP(LSHR, wide, APPLY(node->op, wide, a), WORD(wide - type));
    case DAG_UADD_SAT: return OP(UMIN, wide, OP(ADD, wide, a, b), dag_constant(dag, wide, 2 * sign - 1));
    case DAG_SADD_SAT:
    case DAG_SSUB_SAT: {
        DagNode *exact = APPLY(node->op == DAG_SADD_SAT ? DAG_ADD : DAG_SUB, wide, a, b);
        return OP(SMIN, wide, OP(SMAX, wide, exact, dag_constant(dag, wide, -sign)),
                  dag_constant(dag, wide, sign - 1));
    }
    case DAG_MUL: /* the fast multiplier ignores the bits above 24, which are junk anyway */
        if (type <= 24 && (a->facts.per_lane || b->facts.per_lane) && (a->facts.max | b->facts.max) >> 24)
            return MACHINE(M_v_mul_u32_u24, wide, a, b);
        return OP(MUL, wide, a, b);
    default: return APPLY(node->op, wide, a, b);
    }
}

static DagNode *promote(Dag *dag, const DagNode *node, DagType type)
{
    DagType wide = legalize_container(type);
    if (node->op == DAG_SELECT)
        return dag_remake(dag, node, wide, node->operands);
    bool shifts = node->op >= DAG_SHL && node->op <= DAG_ASHR;
    DagNode *a = dag_resize(dag, extension_for(dag, node), wide, type, node->operands[0]),
            *b = node->operands[node->count - 1];
    if (node->count == 2 && !shifts)
        b = dag_resize(dag, extension_for(dag, node), wide, type, b);
    DagNode *result = promoted_result(dag, node, type, a, b);
    return node->source ? result : dag_resize(dag, DAG_TRUNC, type, wide, result);
}

/* ---- Expansions for any width ---- */

static DagNode *saturate_signed(Dag *dag, bool adds, DagType type, DagNode *a, DagNode *b)
{
    DagNode *wrapped = APPLY(adds ? DAG_ADD : DAG_SUB, type, a, b);
    DagNode *overflows =
        OP(XOR, TYPE_I1, ICMP(IR_SLT, type, wrapped, a), ICMP(adds ? IR_SLT : IR_SGT, type, b, INT(type, 0)));
    DagNode *limit = OP(XOR, type, OP(ASHR, type, wrapped, WORD(type - 1)),
                        dag_constant(dag, type, (Uint128)1 << (type - 1)));
    return SELECT(type, overflows, limit, wrapped);
}

static DagNode *expand(Dag *dag, const DagNode *node, DagType type)
{
    DagNode *a = node->operands[0], *b = node->operands[node->count > 1];
    switch (node->op) {
    case DAG_UDIV:
    case DAG_SDIV:
    case DAG_UREM:
    case DAG_SREM: return legalize_division(dag, node);
    case DAG_UADD_SAT: return OP(ADD, type, a, OP(UMIN, type, b, NOT(type, a)));
    case DAG_USUB_SAT: return OP(SUB, type, OP(UMAX, type, a, b), b);
    case DAG_SADD_SAT:
    case DAG_SSUB_SAT: return saturate_signed(dag, node->op == DAG_SADD_SAT, type, a, b);
    case DAG_SMIN: return SELECT(type, ICMP(IR_SLT, type, a, b), a, b);
    case DAG_SMAX: return SELECT(type, ICMP(IR_SGT, type, a, b), a, b);
    case DAG_UMIN: return SELECT(type, ICMP(IR_ULT, type, a, b), a, b);
    case DAG_UMAX: return SELECT(type, ICMP(IR_UGT, type, a, b), a, b);
    default: break;
    }
    if (type != TYPE_I32)
        return legalize_wide(dag, node);
    if (node->op == DAG_BSWAP)
        return MACHINE(M_v_perm_b32, type, a, a, WORD(0x00010203));
    return OP32(UMIN, APPLY(node->op == DAG_CTLZ ? DAG_FIND_HIGH : DAG_FIND_LOW, type, a), WORD(32));
}

/* In two steps, because a count of zero would need a shift by the whole width. */
static DagNode *funnel_shift(Dag *dag, DagType type, DagNode *high, DagNode *low, DagNode *count)
{
    if (type == TYPE_I64 && dag_is_constant(count) && (high->facts.per_lane || low->facts.per_lane)) {
        DagNode *words[] = {dag_word(dag, type, low, 0), dag_word(dag, type, low, 1),
                            dag_word(dag, type, high, 0), dag_word(dag, type, high, 1)};
        return dag_extract_field(dag, words, count->immediate, type);
    }
    DagNode *above = dag_is_constant(count) && count->immediate
                         ? OP(SHL, type, high, WORD(type - count->immediate))
                         : OP(SHL, type, OP(SHL, type, high, WORD(1)), OP32(SUB, WORD(type - 1), count));
    return OP(OR, type, above, OP(LSHR, type, low, count));
}

DagNode *legalize_integer(Dag *dag, const DagNode *node)
{
    DagType type = node->source ? node->source : node->type;
    DagNode **operands = node->operands;
    if (dag_is_packed(type) || (type == TYPE_I32 && (node->op == DAG_ICMP || node->op == DAG_SELECT)))
        return NULL;
    if (type == TYPE_I1 && (node->op == DAG_SELECT || select_pattern(node->op, type).scalar))
        return NULL; /* the constructor turns a select into logic */
    if (type == TYPE_I32) {
        Pattern pattern = select_pattern(node->op, type);
        if (pattern.scalar ||
            (pattern.vector && (operands[0]->facts.per_lane || operands[1]->facts.per_lane ||
                                operands[node->count - 1]->facts.per_lane)))
            return NULL;
    }
    if (node->op == DAG_FSHR)
        return funnel_shift(dag, type, operands[0], operands[1], operands[2]);
    return type == legalize_container(type) ? expand(dag, node, type) : promote(dag, node, type);
}
