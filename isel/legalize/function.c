/* Exponentials, logarithms and sines, from the hardware's base-2 and whole-turn instructions.
 * Those are within an ulp, but flush denormals. */
#include "isel/legalize/legalize.h"

#include <math.h>

#define FLOAT(value) REAL(TYPE_F32, value)
#define F32(op, ...) OP(op, TYPE_F32, __VA_ARGS__)

static const double LOG2_E = 1.4426950408889634;
static const double LOG2_10 = 3.3219280948873622;
static const double TURN = 6.283185307179586; /* in radians */

/* Whether x is below the bound at which a denormal arises, unless that may be flushed anyway. */
static DagNode *needs_scaling(Dag *dag, DagNode *x, double bound, Denormals denormals)
{
    if (denormals == DENORMALS_FLUSHED)
        return INT(TYPE_I1, false);
    return FCMP(IR_LESS, TYPE_F32, x, FLOAT(bound));
}

static DagNode *add_if(Dag *dag, DagNode *condition, DagNode *x, double addend)
{
    if (dag_is_value(condition, false))
        return x;
    return F32(FADD, x, SELECT(TYPE_F32, condition, FLOAT(addend), FLOAT(0)));
}

static DagNode *scale_if(Dag *dag, DagNode *condition, DagNode *x, int exponent)
{
    if (dag_is_value(condition, false))
        return x;
    return F32(LDEXP, x, SELECT(TYPE_I32, condition, WORD(exponent), WORD(0)));
}

/* What `product`, which is x times the constant as a float, falls short of the exact product. */
static DagNode *product_error(Dag *dag, DagNode *x, double constant, DagNode *product)
{
    DagNode *rounding = F32(FMA, x, FLOAT(constant), F32(FNEG, product));
    return F32(FMA, x, FLOAT(constant - (float)constant), rounding);
}

static DagNode *exponential_2(Dag *dag, DagNode *x)
{
    DagNode *is_tiny = needs_scaling(dag, x, -126, dag_denormal_mode(dag->function, TYPE_F32).results);
    return scale_if(dag, is_tiny, F32(HW_EXP2, add_if(dag, is_tiny, x, 64)), -64);
}

/* 2^(x * factor). The product's error would be magnified, so its whole part is taken out exactly. */
static DagNode *exponential(Dag *dag, DagNode *x, double factor)
{
    DagNode *product = F32(FMUL, x, FLOAT(factor));
    DagNode *whole = F32(RINT, product);
    DagNode *error = product_error(dag, x, factor, product);
    DagNode *fraction = F32(HW_EXP2, F32(FADD, F32(FADD, product, F32(FNEG, whole)), error));
    DagNode *result = F32(LDEXP, fraction, CONVERT(FPTOSI, TYPE_I32, TYPE_F32, whole));
    result = SELECT(TYPE_F32, FCMP(IR_LESS, TYPE_F32, x, FLOAT(-160 / factor)), FLOAT(0), result);
    return SELECT(TYPE_F32, FCMP(IR_GREATER, TYPE_F32, x, FLOAT(130 / factor)), FLOAT(INFINITY), result);
}

/* log2(x) * factor */
static DagNode *logarithm(Dag *dag, DagNode *x, double factor, bool is_rough)
{
    DagNode *is_tiny = needs_scaling(dag, x, 0x1p-126, dag_denormal_mode(dag->function, TYPE_F32).operands);
    DagNode *binary = F32(HW_LOG2, scale_if(dag, is_tiny, x, 32));
    if (factor == 1)
        return add_if(dag, is_tiny, binary, -32);
    if (is_rough)
        return F32(FMA, binary, FLOAT(factor), SELECT(TYPE_F32, is_tiny, FLOAT(-32 * factor), FLOAT(0)));
    DagNode *product = F32(FMUL, binary, FLOAT(factor));
    DagNode *exact = F32(FADD, product, product_error(dag, binary, factor, product));
    DagNode *is_finite = FCMP(IR_LESS, TYPE_F32, F32(FABS, binary), FLOAT(INFINITY));
    return add_if(dag, is_tiny, SELECT(TYPE_F32, is_finite, exact, binary), -32 * factor);
}

/* In the legacy multiplication 0 times anything is 0, which makes 1^y and x^0 come out as 1. */
static DagNode *legacy_product(Dag *dag, DagNode *a, DagNode *b)
{
    if (target_has_opcode(dag->target, M_v_mul_dx9_zero_f32))
        return MACHINE(M_v_mul_dx9_zero_f32, TYPE_F32, a, b);
    DagNode *a_is_zero = FCMP(IR_EQUAL, TYPE_F32, a, FLOAT(0));
    DagNode *b_is_zero = FCMP(IR_EQUAL, TYPE_F32, b, FLOAT(0));
    DagNode *has_zero = OP(OR, TYPE_I1, a_is_zero, b_is_zero);
    return SELECT(TYPE_F32, has_zero, FLOAT(0), F32(FMUL, a, b));
}

/* A class test is one instruction, but only a compare takes a flushed denormal for zero. */
static DagNode *is_negative_and_finite(Dag *dag, DagNode *x)
{
    enum { CLASS_NEGATIVE_FINITE = 0x18 };
    if (dag_denormal_mode(dag->function, TYPE_F32).operands == DENORMALS_KEPT)
        return CONVERT(CLASS, TYPE_I1, TYPE_F32, x, WORD(CLASS_NEGATIVE_FINITE));
    DagNode *is_negative = FCMP(IR_LESS, TYPE_F32, x, FLOAT(0));
    return OP(AND, TYPE_I1, is_negative, FCMP(IR_GREATER, TYPE_F32, x, FLOAT(-INFINITY)));
}

/* 2^(y * log2|x|). A negative x needs a whole y, and gives a negative result if y is odd. */
static DagNode *power(Dag *dag, DagNode *x, DagNode *y)
{
    DagNode *size = F32(EXP2, legacy_product(dag, y, F32(LOG2, F32(FABS, x))));
    DagNode *is_whole = FCMP(IR_EQUAL, TYPE_F32, F32(FTRUNC, y), y);
    DagNode *half = F32(FMUL, y, FLOAT(0.5));
    DagNode *is_odd =
        OP(AND, TYPE_I1, is_whole, FCMP(IR_LESS | IR_GREATER, TYPE_F32, F32(FTRUNC, half), half));
    DagNode *result = F32(COPYSIGN, size, SELECT(TYPE_F32, is_odd, x, FLOAT(0)));
    DagNode *is_negative = is_negative_and_finite(dag, x);
    return SELECT(TYPE_F32, OP(AND, TYPE_I1, is_negative, NOT(TYPE_I1, is_whole)), FLOAT(NAN), result);
}

void legalize_refuse_double(const Dag *dag)
{
    diag_fail(dag->context, DIAG_UNSUPPORTED, dag->origin,
              "the hardware has no such function for double; call a library's, such as OCML's");
}

static DagNode *function_of_half(Dag *dag, const DagNode *node)
{
    if (node->op == DAG_EXP2)
        return OP(HW_EXP2, TYPE_F16, node->operands[0]);
    if (node->op == DAG_LOG2)
        return OP(HW_LOG2, TYPE_F16, node->operands[0]);
    return legalize_by_widening(dag, node, TYPE_F32);
}

static DagNode *function_of_float(Dag *dag, const DagNode *node)
{
    DagNode *x = node->operands[0];
    bool is_rough = node->flags & IR_AFN;
    switch (node->op) {
    case DAG_EXP2: return exponential_2(dag, x);
    case DAG_EXP:
        if (is_rough)
            return exponential_2(dag, F32(FMUL, x, FLOAT(LOG2_E)));
        return exponential(dag, x, LOG2_E);
    case DAG_EXP10: return exponential(dag, x, LOG2_10);
    case DAG_LOG2: return logarithm(dag, x, 1, is_rough);
    case DAG_LOG: return logarithm(dag, x, 1 / LOG2_E, is_rough);
    case DAG_LOG10: return logarithm(dag, x, 1 / LOG2_10, is_rough);
    case DAG_POW: return power(dag, x, node->operands[1]);
    case DAG_SIN: return F32(HW_SIN, F32(FMUL, x, FLOAT(1 / TURN)));
    case DAG_COS: return F32(HW_COS, F32(FMUL, x, FLOAT(1 / TURN)));
    default: legalize_fail(dag, node);
    }
}

DagNode *legalize_function(Dag *dag, const DagNode *node)
{
    switch (node->type) {
    case TYPE_F16: return function_of_half(dag, node);
    case TYPE_F32: return function_of_float(dag, node);
    case TYPE_F64: legalize_refuse_double(dag);
    default: legalize_fail(dag, node);
    }
}
