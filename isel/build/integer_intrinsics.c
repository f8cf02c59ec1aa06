/* Intrinsics on integers that take more than one node. */
#include "isel/build/intrinsics.h"

static Uint128 sign_bit(DagType type, bool is_signed)
{
    return is_signed ? (Uint128)1 << (type - 1) : 0;
}

DagNode *build_lowest(Dag *dag, DagType type, bool is_signed)
{
    return dag_constant(dag, type, sign_bit(type, is_signed));
}

DagNode *build_highest(Dag *dag, DagType type, bool is_signed)
{
    return dag_constant(dag, type, ~sign_bit(type, is_signed));
}

DagNode *build_abs(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)call;
    DagNode *negated = OP(SUB, type, INT(type, 0), operands[0]);
    return OP(SMAX, type, operands[0], negated);
}

DagNode *build_pointer_mask(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)call;
    return OP(AND, type, operands[0], operands[1]);
}

DagNode *build_expect(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)dag, (void)call, (void)type;
    return operands[0];
}

DagNode *build_three_way_compare(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    bool is_signed = call->intrinsic == IR_scmp;
    DagType source = build_type(call->operands[0]->type);
    DagNode *is_greater = ICMP(is_signed ? IR_SGT : IR_UGT, source, operands[0], operands[1]);
    DagNode *one_or_zero = CONVERT(ZEXT, type, TYPE_I1, is_greater);
    DagNode *is_less = ICMP(is_signed ? IR_SLT : IR_ULT, source, operands[0], operands[1]);
    return SELECT(type, is_less, INT(type, -1), one_or_zero);
}

/* ---- Counting bits ---- */

/* A node that counts gives an i32, but the intrinsic gives the type of its argument. */
static DagNode *count_bits(Dag *dag, DagOp op, DagType type, DagNode *value)
{
    DagNode *count = DAG_MAKE(op, TYPE_I32, type, 0, value);
    return dag_resize(dag, DAG_ZEXT, type, TYPE_I32, count);
}

/* The hardware counts -1 for a word of zeros. That will do if the call's flag makes the count poison. */
static bool can_use_raw_count(DagType type, DagNode **operands)
{
    return type == TYPE_I32 && dag_is_value(operands[1], 1);
}

DagNode *build_leading_zeros(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)call;
    if (can_use_raw_count(type, operands))
        return OP32(FIND_HIGH, operands[0]);
    return count_bits(dag, DAG_CTLZ, type, operands[0]);
}

DagNode *build_trailing_zeros(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)call;
    if (can_use_raw_count(type, operands))
        return OP32(FIND_LOW, operands[0]);
    return count_bits(dag, DAG_CTTZ, type, operands[0]);
}

DagNode *build_population_count(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)call;
    return count_bits(dag, DAG_CTPOP, type, operands[0]);
}

/* ---- Shifts ---- */

/* The DAG has only the funnel shift to the right. */
DagNode *build_funnel_shift(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    bool goes_left = call->intrinsic == IR_fshl;
    DagNode *high = operands[0];
    DagNode *low = operands[1];
    DagNode *count = OP(UREM, type, operands[2], INT(type, type));
    count = dag_resize(dag, DAG_ZEXT, TYPE_I32, type, count);
    if (type == TYPE_I1 || dag_is_value(count, 0))
        return goes_left ? high : low;
    if (!goes_left)
        return OP(FSHR, type, high, low, count);
    if (dag_is_constant(count))
        return OP(FSHR, type, high, low, WORD(type - count->immediate));
    /* In two steps, because a count of zero would need a shift by the whole width. */
    DagNode *shifted_high = OP(LSHR, type, high, WORD(1));
    DagNode *shifted_low = OP(FSHR, type, high, low, WORD(1));
    DagNode *rest = OP32(SUB, WORD(type - 1), count);
    return OP(FSHR, type, shifted_high, shifted_low, rest);
}

/* The shift has overflowed if shifting back does not restore the value. */
DagNode *build_saturating_shift(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    bool is_signed = call->intrinsic == IR_sshl_sat;
    DagNode *value = operands[0];
    DagNode *count = dag_resize(dag, DAG_ZEXT, TYPE_I32, type, operands[1]);
    DagNode *shifted = OP(SHL, type, value, count);
    DagNode *limit = build_highest(dag, type, is_signed);
    if (is_signed) /* a negative value saturates at the other end */
        limit = OP(XOR, type, limit, OP(ASHR, type, value, WORD(type - 1)));
    DagNode *restored = APPLY(is_signed ? DAG_ASHR : DAG_LSHR, type, shifted, count);
    return SELECT(type, ICMP(IR_EQ, type, restored, value), shifted, limit);
}

/* The arguments are a value, an offset and a width. The last two count modulo the type's width. */
DagNode *build_bit_field(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    bool is_signed = call->intrinsic == IR_amdgcn_sbfe;
    bool is_fixed_field = dag_is_constant(operands[1]) && dag_is_constant(operands[2]);
    if (type == TYPE_I32 && !is_fixed_field)
        return MACHINE(is_signed ? M_v_bfe_i32 : M_v_bfe_u32, type, operands[0], operands[1], operands[2]);
    DagOp shift_right = is_signed ? DAG_ASHR : DAG_LSHR;
    DagNode *width = OP32(AND, operands[2], WORD(type - 1));
    DagNode *rest = OP32(SUB, WORD(0), width);
    DagNode *at_bottom = APPLY(shift_right, type, operands[0], operands[1]);
    DagNode *at_top = OP(SHL, type, at_bottom, rest);
    DagNode *field = APPLY(shift_right, type, at_top, rest);
    DagNode *is_empty = ICMP(IR_EQ, TYPE_I32, width, WORD(0));
    return SELECT(type, is_empty, INT(type, 0), field);
}

/* ---- Products of 24 bits ---- */

static DagNode *multiply_24(Dag *dag, bool is_signed, DagType type, DagNode *a, DagNode *b)
{
    DagNode *low = MACHINE(is_signed ? M_v_mul_i32_i24 : M_v_mul_u32_u24, TYPE_I32, a, b);
    if (type == TYPE_I32)
        return low;
    DagNode *high = MACHINE(is_signed ? M_v_mul_hi_i32_i24 : M_v_mul_hi_u32_u24, TYPE_I32, a, b);
    return OP(PAIR, type, low, high);
}

DagNode *build_multiply_24(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    return multiply_24(dag, call->intrinsic == IR_amdgcn_mul_i24, type, operands[0], operands[1]);
}

DagNode *build_multiply_24_high(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)type;
    bool is_signed = call->intrinsic == IR_amdgcn_mulhi_i24;
    DagNode *product = multiply_24(dag, is_signed, TYPE_I64, operands[0], operands[1]);
    return dag_word(dag, TYPE_I64, product, 1);
}

/* ---- Arithmetic that reports overflow ---- */

typedef struct {
    DagNode *result;
    DagNode *overflows;
} Checked;

static DagType multiplier_type(DagType type)
{
    if (type <= TYPE_I32)
        return TYPE_I32;
    return type <= TYPE_I64 ? TYPE_I64 : TYPE_I128;
}

/* The whole product is a high and a low half. It fits if both are only the extension of the result. */
static Checked checked_product(Dag *dag, bool is_signed, DagType type, DagNode *a, DagNode *b)
{
    DagType wide = multiplier_type(type);
    DagOp extension = is_signed ? DAG_SEXT : DAG_ZEXT;
    DagNode *wide_a = dag_resize(dag, extension, wide, type, a);
    DagNode *wide_b = dag_resize(dag, extension, wide, type, b);
    DagNode *low = OP(MUL, wide, wide_a, wide_b);
    DagNode *high = APPLY(is_signed ? DAG_MULHS : DAG_MULHU, wide, wide_a, wide_b);
    DagNode *truncated = dag_resize(dag, DAG_TRUNC, type, wide, low);
    DagNode *fitting_low = dag_resize(dag, extension, wide, type, truncated);
    DagNode *fitting_high = is_signed ? OP(ASHR, wide, low, WORD(wide - 1)) : INT(wide, 0);
    DagNode *low_overflows = ICMP(IR_NE, wide, low, fitting_low);
    DagNode *high_overflows = ICMP(IR_NE, wide, high, fitting_high);
    DagNode *overflows = OP(OR, TYPE_I1, low_overflows, high_overflows);
    return (Checked){OP(MUL, type, a, b), overflows};
}

/* A signed sum or difference has overflowed if it moved one way from a, while b's sign says the other. */
static Checked checked_signed_sum(Dag *dag, DagOp op, DagType type, DagNode *a, DagNode *b)
{
    DagNode *result = APPLY(op, type, a, b);
    DagNode *went_down = ICMP(IR_SLT, type, result, a);
    DagNode *should_go_down = ICMP(op == DAG_ADD ? IR_SLT : IR_SGT, type, b, INT(type, 0));
    return (Checked){result, OP(XOR, TYPE_I1, went_down, should_go_down)};
}

static Checked checked_unsigned_sum(Dag *dag, DagOp op, DagType type, DagNode *a, DagNode *b)
{
    DagNode *result = APPLY(op, type, a, b);
    if (op == DAG_ADD)
        return (Checked){result, ICMP(IR_ULT, type, result, a)};
    return (Checked){result, ICMP(IR_ULT, type, a, b)};
}

static Checked checked_operation(Dag *dag, const IrValue *call, DagType type, DagNode *a, DagNode *b)
{
    switch (call->intrinsic) {
    case IR_sadd_with_overflow: return checked_signed_sum(dag, DAG_ADD, type, a, b);
    case IR_ssub_with_overflow: return checked_signed_sum(dag, DAG_SUB, type, a, b);
    case IR_uadd_with_overflow: return checked_unsigned_sum(dag, DAG_ADD, type, a, b);
    case IR_usub_with_overflow: return checked_unsigned_sum(dag, DAG_SUB, type, a, b);
    case IR_smul_with_overflow: return checked_product(dag, true, type, a, b);
    case IR_umul_with_overflow: return checked_product(dag, false, type, a, b);
    default:
        diag_fail(dag->context, DIAG_INTERNAL, call->location, "cannot select llvm.%s",
                  ir_intrinsic_name(call->intrinsic));
    }
}

/* The call gives a struct: the results for all elements, and then their flags. */
DagNode **build_with_overflow(Builder *b, const IrValue *call)
{
    size_t count = call->type->fields[0]->scalar_count;
    DagType type = build_type(call->type->fields[0]);
    DagNode **first = build_elements(b, call->operands[0]);
    DagNode **second = build_elements(b, call->operands[1]);
    DagNode **elements = build_nodes(b, 2 * count);
    for (size_t i = 0; i < count; i++) {
        Checked checked = checked_operation(b->dag, call, type, first[i], second[i]);
        elements[i] = checked.result;
        elements[count + i] = checked.overflows;
    }
    return elements;
}
