/* Legalizing float operations. Signs, minima and rounding are here; division and square roots are in
 * float_division.c, and the functions whose results the IR does not fix exactly are in function.c. */
#include "isel/legalize/legalize.h"
#include "isel/select/opcodes.h"

#include <math.h>

DagNode *legalize_by_widening(Dag *dag, const DagNode *node, DagType wide)
{
    DagType narrow = dag_operand_type(node);
    bool second_is_integer = node->op == DAG_LDEXP || node->op == DAG_CLASS;
    DagNode *operands[3];
    for (unsigned i = 0; i < node->count; i++) {
        if (i == 1 && second_is_integer)
            operands[i] = node->operands[i];
        else
            operands[i] = CONVERT(FCONVERT, wide, narrow, node->operands[i]);
    }
    DagNode shape = *node;
    shape.operands = operands;
    if (node->source != TYPE_NONE) { /* the result is no float */
        shape.source = wide;
        return dag_add(dag, &shape);
    }
    shape.type = wide;
    return CONVERT(FCONVERT, narrow, wide, dag_add(dag, &shape));
}

/* The product is exact in a double, and so is the sum's error. An inexact sum is moved to its odd neighbour,
 * so that it is not taken for a tie. */
static DagNode *bfloat_fma(Dag *dag, DagNode *const *operands)
{
    DagType type = TYPE_F64;
    DagNode *wide[3];
    for (unsigned i = 0; i < 3; i++)
        wide[i] = CONVERT(FCONVERT, type, TYPE_BF16, operands[i]);
    DagNode *product = OP(FMUL, type, wide[0], wide[1]);
    DagNode *sum = OP(FADD, type, product, wide[2]);
    /* Knuth's two-sum finds the error. */
    DagNode *taken = OP(FADD, type, sum, OP(FNEG, type, product));
    DagNode *lost = OP(FADD, type, product, OP(FADD, type, taken, OP(FNEG, type, sum)));
    DagNode *error = OP(FADD, type, lost, OP(FADD, type, wide[2], OP(FNEG, type, taken)));
    /* If the sum and its error differ in sign, the sum was rounded away from zero, and this is -1. */
    DagNode *step = legalize_sign_of(dag, TYPE_I64, OP(XOR, TYPE_I64, sum, error));
    DagNode *odd = OP(OR, TYPE_I64, OP(ADD, TYPE_I64, sum, step), INT(TYPE_I64, 1));
    DagNode *is_inexact = FCMP(IR_LESS | IR_GREATER, type, error, REAL(type, 0));
    return CONVERT(FCONVERT, TYPE_BF16, type, SELECT(type, is_inexact, odd, sum));
}

static DagNode *copy_sign(Dag *dag, DagType type, DagNode *size, DagNode *sign)
{
    if (type == TYPE_F64) {
        DagNode *high = dag_word(dag, type, size, 1);
        high = copy_sign(dag, TYPE_F32, high, dag_word(dag, type, sign, 1));
        return OP(PAIR, TYPE_I64, dag_word(dag, type, size, 0), high);
    }
    uint32_t keep = (uint32_t)bits_low_mask(dag_bits(type) - 1);
    if (size->in_vector_bank || sign->in_vector_bank)
        return MACHINE(M_v_bfi_b32, TYPE_I32, WORD(keep), size, sign);
    size = OP32(AND, size, WORD(keep));
    return OP32(OR, size, OP32(AND, sign, WORD(~keep)));
}

/* ---- Minima ---- */

static bool is_packed_arithmetic(const DagNode *node)
{
    return node->op == DAG_MACHINE && (node->opcode == M_v_pk_add_f32 || node->opcode == M_v_pk_mul_f32 ||
                                       node->opcode == M_v_pk_fma_f32);
}

static bool is_canonical(const Dag *dag, const DagNode *node, DagType type)
{
    if (legalize_flushes_kept_results(dag, type))
        return false;
    if ((node->op == DAG_FNEG || node->op == DAG_FABS) && node->type == type)
        node = node->operands[0];
    if (node->op == DAG_PART && type == TYPE_F32 && is_packed_arithmetic(node->operands[0]))
        return true;
    return node->type == type && (dag_op_is(node->op, DAG_IS_CANONICAL) || node->op == DAG_FCONVERT);
}

/* Whether it is a constant with no NaN in it. */
static bool is_number(const DagNode *node, DagType type)
{
    if (!dag_is_constant(node))
        return false;
    if (type != TYPE_V2F16)
        return !isnan(dag_real_value(node->immediate, type));
    return !isnan(dag_real_value(node->immediate, TYPE_F16)) &&
           !isnan(dag_real_value(node->immediate >> 16, TYPE_F16));
}

/* With IEEE mode on, the hardware's min and max lose to a signalling NaN. */
static DagNode *quieted(Dag *dag, const DagNode *user, DagNode *value)
{
    if (is_number(value, user->type) || user->flags & IR_NNAN)
        return value;
    if (!symbol_ieee_mode(dag->function) || target_has(dag->target, FEATURE_NO_IEEE_MODE))
        return value;
    return OP(CANONICALIZE, user->type, value);
}

/* `op` is DAG_HW_MIN or DAG_HW_MAX, here and below. */
static DagNode *extreme_ignoring_nans(Dag *dag, const DagNode *node, DagOp op)
{
    DagNode *a = quieted(dag, node, node->operands[0]);
    DagNode *b = quieted(dag, node, node->operands[1]);
    return APPLY(op, node->type, a, b);
}

static DagNode *extreme_keeping_nans(Dag *dag, const DagNode *node, DagOp op)
{
    DagType type = node->type;
    DagNode *a = node->operands[0];
    DagNode *b = node->operands[1];
    if (node->flags & IR_NNAN)
        return APPLY(op, type, a, b);
    if (target_has_opcode(dag->target, select_pattern(node->op, type).vector))
        return NULL;
    DagNode *number = APPLY(op, type, a, b);
    return SELECT(type, FCMP(IR_UNORDERED, type, a, b), REAL(type, NAN), number);
}

/* ---- Any float operation ---- */

/* Halves go away from zero. */
static DagNode *round_to_nearest(Dag *dag, DagType type, DagNode *x)
{
    DagNode *whole = OP(FTRUNC, type, x);
    DagNode *fraction = OP(FABS, type, OP(FADD, type, x, OP(FNEG, type, whole)));
    DagNode *goes_up = FCMP(IR_GREATER | IR_EQUAL, type, fraction, REAL(type, 0.5));
    DagNode *step = SELECT(type, goes_up, REAL(type, 1), REAL(type, 0));
    return OP(FADD, type, whole, OP(COPYSIGN, type, step, x));
}

/* The hardware has no bfloat arithmetic. A float has so many more bits that rounding twice does no harm,
 * except after a fused multiply-add. */
static DagNode *legalize_bfloat(Dag *dag, const DagNode *node)
{
    switch (node->op) {
    case DAG_FNEG: return OP32(XOR, node->operands[0], WORD(0x8000));
    case DAG_FABS: return OP32(AND, node->operands[0], WORD(0x7fff));
    case DAG_FMA: return bfloat_fma(dag, node->operands);
    default: return legalize_by_widening(dag, node, TYPE_F32);
    }
}

DagNode *legalize_float(Dag *dag, const DagNode *node)
{
    DagType type = dag_operand_type(node);
    DagNode *x = node->operands[0];
    if (node->op == DAG_COPYSIGN)
        return copy_sign(dag, type, x, node->operands[1]);
    if (type == TYPE_BF16)
        return legalize_bfloat(dag, node);
    switch (node->op) {
    case DAG_FNEG:
    case DAG_FABS:
    case DAG_FCMP:
    case DAG_CLASS: return NULL;
    case DAG_FMINNUM: return extreme_ignoring_nans(dag, node, DAG_HW_MIN);
    case DAG_FMAXNUM: return extreme_ignoring_nans(dag, node, DAG_HW_MAX);
    case DAG_FMINIMUM: return extreme_keeping_nans(dag, node, DAG_HW_MIN);
    case DAG_FMAXIMUM: return extreme_keeping_nans(dag, node, DAG_HW_MAX);
    case DAG_CANONICALIZE: return is_canonical(dag, x, type) ? x : OP(HW_MAX, type, x, x);
    case DAG_ROUND: return round_to_nearest(dag, type, x);
    case DAG_FDIV: return legalize_float_division(dag, node);
    case DAG_SQRT: return legalize_square_root(dag, node);
    case DAG_EXPONENT: return type == TYPE_F16 ? legalize_by_widening(dag, node, TYPE_F32) : NULL;
    case DAG_LDEXP: /* v_ldexp_f16 reads only 16 bits of its exponent */
        if (type == TYPE_F16 && node->operands[1]->known.sign_bits <= 16)
            return legalize_by_widening(dag, node, TYPE_F32);
        return NULL;
    case DAG_EXP:
    case DAG_EXP2:
    case DAG_EXP10:
    case DAG_LOG:
    case DAG_LOG2:
    case DAG_LOG10:
    case DAG_SIN:
    case DAG_COS:
    case DAG_POW: return legalize_function(dag, node);
    case DAG_HW_MED3:
    case DAG_HW_EXP2:
    case DAG_HW_LOG2:
    case DAG_HW_SIN:
    case DAG_HW_COS:
        if (type == TYPE_F64)
            legalize_refuse_double(dag);
        return NULL;
    default: return NULL; /* it has no expansion, so selection must find a pattern, and fails if not */
    }
}
