/* Legalizing integer operations.
 *
 * An integer of an odd width is promoted: it lives in its container, an i32, an i64 or an i128, and the bits
 * above it are junk. Many operations do not mind, since their low bits depend only on their operands' low
 * bits. The others clean their operands first:
 *
 *   i8 add a, b        =>   i32 add a, b                        a carry out of bit 7 is just more junk
 *   i8 icmp ult a, b   =>   i32 icmp ult (a & 255), (b & 255)   a signed compare extends the sign instead
 *
 * An operation on a container that no instruction does is expanded into others here, or split into halves by
 * wide.c. */
#include "isel/legalize/legalize.h"
#include "isel/select/opcodes.h"

/* ---- Changes of width ---- */

/* The bits that are cut off just become junk, so only a change of container takes any work. */
static DagNode *cut_down(Dag *dag, DagType to, DagType from, DagNode *value)
{
    for (DagType type = legalize_container(from); type > legalize_container(to); type /= 2)
        value = legalize_half(dag, type, value, 0);
    if (to == TYPE_I1) /* a boolean is no word, but a lane mask */
        return ICMP(IR_NE, TYPE_I32, OP32(AND, value, WORD(1)), WORD(0));
    return value;
}

/* Replaces the junk in the value's container by what the extension puts there. */
static DagNode *fill_container(Dag *dag, DagOp extension, DagType type, DagNode *value)
{
    if (type == TYPE_I1)
        return SELECT(TYPE_I32, value, WORD(extension == DAG_SEXT ? -1 : 1), WORD(0));
    DagType container = legalize_container(type);
    unsigned junk_bits = container - type;
    if (junk_bits == 0 || extension == DAG_ANYEXT)
        return value;
    if (extension == DAG_ZEXT)
        return OP(AND, container, value, dag_constant(dag, container, ((Uint128)1 << type) - 1));
    DagNode *at_top = OP(SHL, container, value, WORD(junk_bits));
    return OP(ASHR, container, at_top, WORD(junk_bits));
}

static DagNode *extend(Dag *dag, DagOp extension, DagType to, DagType from, DagNode *value)
{
    value = fill_container(dag, extension, from, value);
    for (DagType type = legalize_container(from); type < legalize_container(to); type *= 2) {
        DagNode *high = extension == DAG_SEXT ? legalize_sign_of(dag, type, value) : INT(type, 0);
        value = OP(PAIR, (DagType)(2 * type), value, high);
    }
    return value;
}

DagNode *legalize_resize(Dag *dag, const DagNode *node)
{
    switch (node->op) {
    case DAG_TRUNC: return cut_down(dag, node->type, node->source, node->operands[0]);
    case DAG_ZEXT:
    case DAG_SEXT:
    case DAG_ANYEXT: return extend(dag, node->op, node->type, node->source, node->operands[0]);
    default: legalize_fail(dag, node);
    }
}

/* ---- Promotion ---- */

/* What the high bits of an operation's operands must be: anything, copies of the sign, or zeros. */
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
    case DAG_LSHR:
    case DAG_UDIV:
    case DAG_UREM:
    case DAG_UMIN:
    case DAG_UMAX:
    case DAG_UADD_SAT:
    case DAG_USUB_SAT:
    case DAG_CTLZ:
    case DAG_CTPOP: return DAG_ZEXT;
    case DAG_ICMP:
        if (planted(dag->context, PLANT_JUNK_BITS))
            return DAG_ANYEXT;
        return dag_predicates[node->detail].is_signed ? DAG_SEXT : DAG_ZEXT;
    default: legalize_fail(dag, node);
    }
}

/* The 24-bit multiplier is four times as fast. It ignores the bits above 24, which are junk here anyway. */
static DagNode *promoted_product(Dag *dag, DagType type, DagNode *a, DagNode *b)
{
    DagType wide = legalize_container(type);
    bool in_vector_bank = a->in_vector_bank || b->in_vector_bank;
    bool may_have_high_bits = (a->known.max | b->known.max) >> 24; /* if not, selection finds this itself */
    if (type <= 24 && in_vector_bank && may_have_high_bits)
        return MACHINE(M_v_mul_u32_u24, wide, a, b);
    return OP(MUL, wide, a, b);
}

/* Brings an exact result, which the container has room for, into the signed range of `type`. */
static DagNode *clamp_signed(Dag *dag, DagType type, DagNode *exact)
{
    DagType wide = legalize_container(type);
    Uint128 sign_bit = (Uint128)1 << (type - 1);
    DagNode *raised = OP(SMAX, wide, exact, dag_constant(dag, wide, -sign_bit));
    return OP(SMIN, wide, raised, dag_constant(dag, wide, sign_bit - 1));
}

/* Does the operation in the container of `type`, on operands that have been extended to it. */
static DagNode *promoted_result(Dag *dag, const DagNode *node, DagType type, DagNode *a, DagNode *b)
{
    DagType wide = legalize_container(type);
    unsigned extra_bits = wide - type;
    Uint128 first_extra_bit = (Uint128)1 << type;
    switch (node->op) {
    case DAG_ADD:
    case DAG_SUB:
    case DAG_UDIV:
    case DAG_SDIV:
    case DAG_UREM:
    case DAG_SREM:
    case DAG_AND:
    case DAG_OR:
    case DAG_XOR:
    case DAG_SHL:
    case DAG_LSHR:
    case DAG_ASHR:
    case DAG_SMIN:
    case DAG_SMAX:
    case DAG_UMIN:
    case DAG_UMAX:
    case DAG_USUB_SAT: return APPLY(node->op, wide, a, b);
    case DAG_MUL: return promoted_product(dag, type, a, b);
    case DAG_ICMP: return ICMP(node->detail, wide, a, b);
    case DAG_UADD_SAT: {
        DagNode *exact = OP(ADD, wide, a, b);
        return OP(UMIN, wide, exact, dag_constant(dag, wide, first_extra_bit - 1));
    }
    case DAG_SADD_SAT: return clamp_signed(dag, type, OP(ADD, wide, a, b));
    case DAG_SSUB_SAT: return clamp_signed(dag, type, OP(SUB, wide, a, b));
    case DAG_CTPOP: return CONVERT(CTPOP, TYPE_I32, wide, a);
    case DAG_CTLZ: /* the extra bits are counted too */
        return OP32(SUB, CONVERT(CTLZ, TYPE_I32, wide, a), WORD(extra_bits));
    case DAG_CTTZ: /* a one just above the value stops the count */
        return CONVERT(CTTZ, TYPE_I32, wide, OP(OR, wide, a, dag_constant(dag, wide, first_extra_bit)));
    case DAG_BITREVERSE:
    case DAG_BSWAP: /* the result lands at the top of the container */
        return OP(LSHR, wide, APPLY(node->op, wide, a), WORD(extra_bits));
    default: legalize_fail(dag, node);
    }
}

static DagNode *promote(Dag *dag, const DagNode *node, DagType type)
{
    DagType wide = legalize_container(type);
    if (node->op == DAG_SELECT)
        return dag_remake(dag, node, wide, node->operands);

    DagOp extension = extension_for(dag, node);
    DagNode *a = dag_resize(dag, extension, wide, type, node->operands[0]);
    DagNode *b = NULL;
    if (dag_op_is(node->op, DAG_IS_SHIFT))
        b = node->operands[1];
    else if (node->count == 2)
        b = dag_resize(dag, extension, wide, type, node->operands[1]);

    DagNode *result = promoted_result(dag, node, type, a, b);
    if (node->source != TYPE_NONE) /* a compare or a count, whose result has a legal type of its own */
        return result;
    return dag_resize(dag, DAG_TRUNC, type, wide, result);
}

/* ---- Expansion ---- */

/* The result has overflowed if it lies on the wrong side of a. It then has the wrong sign too, which tells
 * which end of the range it went past. */
static DagNode *saturate_signed(Dag *dag, DagOp op, DagType type, DagNode *a, DagNode *b)
{
    DagNode *wrapped = APPLY(op, type, a, b);
    DagNode *went_down = ICMP(IR_SLT, type, wrapped, a);
    DagNode *should_go_down = ICMP(op == DAG_ADD ? IR_SLT : IR_SGT, type, b, INT(type, 0));
    DagNode *overflows = OP(XOR, TYPE_I1, went_down, should_go_down);
    DagNode *sign = legalize_sign_of(dag, type, wrapped);
    DagNode *limit = OP(XOR, type, sign, dag_constant(dag, type, (Uint128)1 << (type - 1)));
    return SELECT(type, overflows, limit, wrapped);
}

/* The expansions that serve a container of any width. NULL if the operation has none. */
static DagNode *expand_binary(Dag *dag, const DagNode *node, DagType type)
{
    DagNode *a = node->operands[0];
    DagNode *b = node->operands[1];
    switch (node->op) {
    case DAG_UDIV:
    case DAG_SDIV:
    case DAG_UREM:
    case DAG_SREM: return legalize_division(dag, node);
    case DAG_UADD_SAT: return OP(ADD, type, a, OP(UMIN, type, b, NOT(type, a))); /* ~a is the room above a */
    case DAG_USUB_SAT: return OP(SUB, type, OP(UMAX, type, a, b), b);
    case DAG_SADD_SAT: return saturate_signed(dag, DAG_ADD, type, a, b);
    case DAG_SSUB_SAT: return saturate_signed(dag, DAG_SUB, type, a, b);
    case DAG_SMIN: return SELECT(type, ICMP(IR_SLT, type, a, b), a, b);
    case DAG_SMAX: return SELECT(type, ICMP(IR_SGT, type, a, b), a, b);
    case DAG_UMIN: return SELECT(type, ICMP(IR_ULT, type, a, b), a, b);
    case DAG_UMAX: return SELECT(type, ICMP(IR_UGT, type, a, b), a, b);
    default: return NULL;
    }
}

/* The expansions that serve only an i32. This is the last resort, so any other node is an error. */
static DagNode *expand_word(Dag *dag, const DagNode *node)
{
    const uint32_t bytes_reversed = 0x00010203; /* which byte of the source each byte of the result is */
    DagNode *a = node->operands[0];
    switch (node->op) {
    case DAG_BSWAP: return MACHINE(M_v_perm_b32, TYPE_I32, a, a, WORD(bytes_reversed));
    /* For a word of zeros the hardware gives -1, which as an unsigned number is more than 32. */
    case DAG_CTLZ: return OP32(UMIN, OP32(FIND_HIGH, a), WORD(32));
    case DAG_CTTZ: return OP32(UMIN, OP32(FIND_LOW, a), WORD(32));
    default: legalize_fail(dag, node);
    }
}

/* high:low >> count is (high << (width - count)) | (low >> count). */
static DagNode *expand_funnel_shift(Dag *dag, DagType type, DagNode *high, DagNode *low, DagNode *count)
{
    /* The vector unit has a funnel shift for words, so two of them do. */
    if (type == TYPE_I64 && dag_is_constant(count) && (high->in_vector_bank || low->in_vector_bank)) {
        DagNode *words[4];
        for (unsigned i = 0; i < 4; i++)
            words[i] = dag_word(dag, type, i < 2 ? low : high, i % 2);
        return dag_extract_field(dag, words, count->immediate, type);
    }
    DagNode *from_high;
    if (dag_is_constant(count) && count->immediate != 0) {
        from_high = OP(SHL, type, high, WORD(type - count->immediate));
    } else { /* in two steps, because a count of zero would need a shift by the whole width */
        DagNode *first_step = OP(SHL, type, high, WORD(1));
        from_high = OP(SHL, type, first_step, OP32(SUB, WORD(type - 1), count));
    }
    return OP(OR, type, from_high, OP(LSHR, type, low, count));
}

/* ---- Any integer operation ---- */

static bool has_operand_in_vector_bank(const DagNode *node)
{
    for (unsigned i = 0; i < node->count; i++)
        if (node->operands[i]->in_vector_bank)
            return true;
    return false;
}

/* A node is legal if selection's table (isel/select/opcodes.c) has an instruction for it. */
static bool is_legal_on_words(const DagNode *node)
{
    if (node->op == DAG_ICMP || node->op == DAG_SELECT)
        return true;
    Pattern pattern = select_pattern(node->op, TYPE_I32);
    if (pattern.scalar != M_none)
        return true;
    /* If only the vector unit has it, scalar operands get the expansion, so that the result stays scalar. */
    return pattern.vector != M_none && has_operand_in_vector_bank(node);
}

/* Logic on booleans is logic on lane masks, and the constructor turns a select of booleans into logic. */
static bool is_legal_on_booleans(const DagNode *node)
{
    return node->op == DAG_AND || node->op == DAG_OR || node->op == DAG_XOR || node->op == DAG_SELECT;
}

DagNode *legalize_integer(Dag *dag, const DagNode *node)
{
    DagType type = dag_operand_type(node);
    if (type == TYPE_I32 && is_legal_on_words(node))
        return NULL;
    if (type == TYPE_I1 && is_legal_on_booleans(node))
        return NULL;
    if (dag_is_packed(type)) /* the builder packs only what has a packed instruction */
        return NULL;

    if (node->op == DAG_FSHR)
        return expand_funnel_shift(dag, type, node->operands[0], node->operands[1], node->operands[2]);
    if (type != legalize_container(type))
        return promote(dag, node, type);
    DagNode *expansion = node->count == 2 ? expand_binary(dag, node, type) : NULL;
    if (expansion)
        return expansion;
    if (type == TYPE_I32)
        return expand_word(dag, node);
    return legalize_wide(dag, node);
}
