/* Intrinsics on floats that take more than one node. */
#include "isel/build/intrinsics.h"

static DagType argument_type(const IrValue *call, unsigned index)
{
    return build_type(call->operands[index]->type);
}

/* llvm.fmuladd may round once or twice. For a bfloat, once would be slow. */
DagNode *build_multiply_add(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    if (type == TYPE_BF16)
        return OP(FADD, type, OP(FMUL, type, operands[0], operands[1]), operands[2]);
    return build_call_node(dag, call, DAG_FMA, type, operands, 3);
}

DagNode *build_class_test(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    return CONVERT(CLASS, type, argument_type(call, 0), operands[0], operands[1]);
}

/* ---- Conversions to integers ---- */

DagNode *build_rint_to_integer(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    DagType source = argument_type(call, 0);
    return CONVERT(FPTOSI, type, source, OP(RINT, source, operands[0]));
}

DagNode *build_round_to_integer(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    DagType source = argument_type(call, 0);
    return CONVERT(FPTOSI, type, source, OP(ROUND, source, operands[0]));
}

/* The hardware's conversions to 32 bits saturate and give 0 for a NaN, so only a narrower type needs
 * a clamp. */
static DagNode *saturate_in_word(Dag *dag, bool is_signed, DagType type, DagType source, DagNode *value)
{
    DagNode *lowest = build_lowest(dag, type, is_signed);
    DagNode *highest = build_highest(dag, type, is_signed);
    DagNode *word = DAG_MAKE(is_signed ? DAG_FPTOSI : DAG_FPTOUI, TYPE_I32, source, 0, value);
    if (type == TYPE_I32)
        return word;
    if (is_signed) {
        word = OP32(SMAX, word, dag_resize(dag, DAG_SEXT, TYPE_I32, type, lowest));
        word = OP32(SMIN, word, dag_resize(dag, DAG_SEXT, TYPE_I32, type, highest));
    } else {
        word = OP32(UMIN, word, dag_resize(dag, DAG_ZEXT, TYPE_I32, type, highest));
    }
    return dag_resize(dag, DAG_TRUNC, type, TYPE_I32, word);
}

static DagNode *saturate_by_compares(Dag *dag, bool is_signed, DagType type, DagType source, DagNode *value)
{
    DagNode *lowest = build_lowest(dag, type, is_signed);
    DagNode *highest = build_highest(dag, type, is_signed);
    if (dag_bits(source) == 16) { /* a half cannot hold the bounds */
        value = CONVERT(FCONVERT, TYPE_F32, source, value);
        source = TYPE_F32;
    }
    double half_range = (double)((Uint128)1 << (type - 1));
    double lower_bound = is_signed ? -half_range : 0;
    double upper_bound = lower_bound + 2 * half_range;
    DagNode *result = DAG_MAKE(is_signed ? DAG_FPTOSI : DAG_FPTOUI, type, source, 0, value);
    DagNode *is_too_high = FCMP(IR_GREATER | IR_EQUAL, source, value, REAL(source, upper_bound));
    result = SELECT(type, is_too_high, highest, result);
    DagNode *is_too_low = FCMP(IR_LESS, source, value, REAL(source, lower_bound));
    result = SELECT(type, is_too_low, lowest, result);
    DagNode *is_nan = FCMP(IR_UNORDERED, source, value, value);
    return SELECT(type, is_nan, INT(type, 0), result);
}

DagNode *build_saturating_conversion(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    bool is_signed = call->intrinsic == IR_fptosi_sat;
    if (type <= TYPE_I32)
        return saturate_in_word(dag, is_signed, type, argument_type(call, 0), operands[0]);
    return saturate_by_compares(dag, is_signed, type, argument_type(call, 0), operands[0]);
}

/* ---- Exponents ---- */

/* An exponent of any width as an i32. One that does not fit is as good as the nearest that does. */
static DagNode *exponent_word(Dag *dag, DagType type, DagNode *exponent)
{
    if (type > TYPE_I32) {
        exponent = OP(SMAX, type, exponent, INT(type, INT32_MIN));
        exponent = OP(SMIN, type, exponent, INT(type, INT32_MAX));
    }
    return dag_resize(dag, DAG_SEXT, TYPE_I32, type, exponent);
}

DagNode *build_ldexp(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    return OP(LDEXP, type, operands[0], exponent_word(dag, argument_type(call, 1), operands[1]));
}

/* Exponentiation by squaring. */
static DagNode *constant_power(Dag *dag, DagType type, DagNode *base, int64_t exponent)
{
    if (exponent == 0)
        return REAL(type, 1);
    DagNode *result = NULL;
    for (int64_t rest = exponent < 0 ? -exponent : exponent; rest; rest /= 2) {
        if (rest % 2)
            result = result ? OP(FMUL, type, result, base) : base;
        base = OP(FMUL, type, base, base);
    }
    if (exponent < 0)
        return OP(FDIV, type, REAL(type, 1), result);
    return result;
}

DagNode *build_integer_power(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    DagNode *base = operands[0];
    DagNode *exponent = exponent_word(dag, argument_type(call, 1), operands[1]);
    if (dag_is_constant(exponent))
        return constant_power(dag, type, base, bits_sign_extend(exponent->immediate, 32));
    DagType wide = type == TYPE_F64 ? TYPE_F64 : TYPE_F32;
    DagNode *wide_base = CONVERT(FCONVERT, wide, type, base);
    DagNode *wide_exponent = CONVERT(SITOFP, wide, TYPE_I32, exponent);
    DagNode *power = OP(POW, wide, wide_base, wide_exponent);
    /* A great exponent is even as a float, so the sign comes from the integer. */
    DagNode *is_odd = CONVERT(TRUNC, TYPE_I1, TYPE_I32, exponent);
    DagNode *sign = SELECT(type, is_odd, base, REAL(type, 0));
    return OP(COPYSIGN, type, CONVERT(FCONVERT, type, wide, power), sign);
}

DagNode *build_exponent(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    DagNode *exponent = CONVERT(EXPONENT, TYPE_I32, argument_type(call, 0), operands[0]);
    return dag_resize(dag, DAG_SEXT, type, TYPE_I32, exponent);
}

/* The call gives a struct: the mantissas of all elements, and then their exponents. */
DagNode **build_frexp(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    size_t count = call->type->fields[0]->scalar_count;
    DagNode **values = build_elements(b, call->operands[0]);
    DagNode **elements = build_nodes(b, 2 * count);
    for (size_t i = 0; i < count; i++) {
        elements[i] = OP(MANTISSA, argument_type(call, 0), values[i]);
        elements[count + i] = build_exponent(dag, call, build_type(call->type->fields[1]), &values[i]);
    }
    return elements;
}

/* ---- The steps of a division ---- */

/* The last argument says which of the other two is scaled. */
DagNode **build_divide_scale(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    DagType type = argument_type(call, 0);
    DagNode *numerator = build_operand(b, call, 0);
    DagNode *denominator = build_operand(b, call, 1);
    DagNode *scaled = call->operands[2]->bits ? numerator : denominator;
    Opcode opcode = type == TYPE_F32 ? M_v_div_scale_f32 : M_v_div_scale_f64;
    DagNode **elements = build_nodes(b, 2);
    elements[0] = MACHINE(opcode, type, scaled, denominator, numerator);
    elements[1] = OP(FLAG, TYPE_I1, elements[0]);
    return elements;
}

DagNode *build_divide_fused(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    (void)call;
    Opcode opcode = type == TYPE_F32 ? M_v_div_fmas_f32 : M_v_div_fmas_f64;
    return MACHINE(opcode, type, operands[0], operands[1], operands[2], operands[3]);
}
