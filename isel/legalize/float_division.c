/* Division and square roots of floats. The hardware has only estimates, within an ulp (a unit in the last
 * place), so Newton's method refines them until the result is rounded as IEEE 754 demands. */
#include "isel/legalize/legalize.h"

/* Sets of the classes that v_cmp_class tests for. */
enum { CLASS_ZERO_OR_PLUS_INFINITY = 0x260, CLASS_DENORMAL = 0x90 };

/* ---- Division ---- */

/* a - b * q */
static DagNode *residual(Dag *dag, DagType type, DagNode *a, DagNode *b, DagNode *q)
{
    return OP(FMA, type, OP(FNEG, type, b), q, a);
}

static DagNode *refined_reciprocal(Dag *dag, DagType type, DagNode *b)
{
    DagNode *r = OP(HW_RCP, type, b);
    for (unsigned step = 0; step < dag_word_count(type); step++)
        r = OP(FMA, type, residual(dag, type, REAL(type, 1), b, r), r, r);
    return r;
}

/* v_div_fixup deals with zeros, infinities and NaNs. A denormal quotient must go round it, if it would be
 * flushed on the way in. */
static DagNode *with_special_cases(Dag *dag, DagType type, DagNode *quotient, DagNode *a, DagNode *b)
{
    DagNode *fixed = OP(HW_DIV_FIXUP, type, quotient, b, a);
    if (!legalize_flushes_kept_results(dag, type))
        return fixed;
    DagNode *is_denormal = CONVERT(CLASS, TYPE_I1, type, quotient, WORD(CLASS_DENORMAL));
    DagNode *has_dividend = FCMP(IR_LESS | IR_GREATER, type, a, REAL(type, 0));
    return SELECT(type, OP(AND, TYPE_I1, is_denormal, has_dividend), quotient, fixed);
}

/* v_div_scale brings both into a range where the steps lose nothing, and v_div_fmas undoes that with the last
 * step. */
static DagNode *exact_division(Dag *dag, DagType type, DagNode *a, DagNode *b)
{
    Opcode scale = type == TYPE_F32 ? M_v_div_scale_f32 : M_v_div_scale_f64;
    DagNode *divisor = MACHINE(scale, type, b, b, a);
    DagNode *dividend = MACHINE(scale, type, a, b, a);
    DagNode *mode = legalize_keep_denormals(dag, type); /* a residual can be one */
    DagNode *r = refined_reciprocal(dag, type, divisor);
    DagNode *q = OP(FMUL, type, dividend, r);
    if (type == TYPE_F32)
        q = OP(FMA, type, residual(dag, type, dividend, divisor, q), r, q);
    Opcode last_step = type == TYPE_F32 ? M_v_div_fmas_f32 : M_v_div_fmas_f64;
    DagNode *rest = residual(dag, type, dividend, divisor, q);
    DagNode *was_scaled = OP(FLAG, TYPE_I1, dividend);
    q = MACHINE(last_step, type, rest, r, q, was_scaled);
    legalize_restore_mode(dag, type, mode);
    return with_special_cases(dag, type, q, a, b);
}

/* One correction brings the quotient within an ulp of `type`. */
static DagNode *corrected_quotient(Dag *dag, DagType type, DagNode *a, DagNode *b, DagNode *r)
{
    DagNode *q = OP(FMUL, type, a, r);
    return OP(FMA, type, residual(dag, type, a, b, q), r, q);
}

/* The greatest power of two whose reciprocal is normal. */
static double reciprocal_limit(DagType type)
{
    if (type == TYPE_F16)
        return 0x1p14;
    return type == TYPE_F32 ? 0x1p126 : 0x1p1022;
}

static unsigned fraction_bits(DagType type)
{
    if (type == TYPE_F16)
        return 10;
    return type == TYPE_F32 ? 23 : 52;
}

/* NULL unless b is a constant whose reciprocal is normal, and exact or allowed to be rounded. */
static DagNode *constant_reciprocal(Dag *dag, const DagNode *node, const DagNode *b)
{
    if (!dag_is_constant(b))
        return NULL;
    DagType type = node->type;
    double value = dag_real_value(b->immediate, type);
    double magnitude = value < 0 ? -value : value;
    bool is_normal = magnitude <= reciprocal_limit(type) && magnitude >= 1 / reciprocal_limit(type);
    bool is_power_of_two = (b->immediate & bits_low_mask(fraction_bits(type))) == 0;
    bool may_round = node->flags & IR_ARCP && type != TYPE_F16;
    if (is_normal && (is_power_of_two || may_round))
        return REAL(type, 1 / value);
    return NULL;
}

static DagNode *approximate_division(Dag *dag, DagType type, DagNode *a, DagNode *b)
{
    if (type == TYPE_F64)
        return corrected_quotient(dag, type, a, b, refined_reciprocal(dag, type, b));
    DagNode *reciprocal = OP(HW_RCP, type, b);
    if (dag_is_constant(a) && dag_real_value(a->immediate, type) == 1)
        return reciprocal;
    return OP(FMUL, type, a, reciprocal);
}

static DagNode *half_division(Dag *dag, DagNode *a, DagNode *b)
{
    DagNode *dividend = CONVERT(FCONVERT, TYPE_F32, TYPE_F16, a);
    DagNode *divisor = CONVERT(FCONVERT, TYPE_F32, TYPE_F16, b);
    DagNode *quotient = corrected_quotient(dag, TYPE_F32, dividend, divisor, OP(HW_RCP, TYPE_F32, divisor));
    return with_special_cases(dag, TYPE_F16, CONVERT(FCONVERT, TYPE_F16, TYPE_F32, quotient), a, b);
}

/* v_rcp flushes denormals, so it sees only the significand, and the exponents are dealt with apart. */
static DagNode *relaxed_division(Dag *dag, DagNode *a, DagNode *b)
{
    DagType type = TYPE_F32;
    DagNode *reciprocal = OP(HW_RCP, type, OP(MANTISSA, type, b));
    DagNode *a_exponent = CONVERT(EXPONENT, TYPE_I32, type, a);
    DagNode *quotient = OP(FMUL, type, OP(MANTISSA, type, a), reciprocal);
    DagNode *b_exponent = CONVERT(EXPONENT, TYPE_I32, type, b);
    return OP(LDEXP, type, quotient, OP32(SUB, a_exponent, b_exponent));
}

DagNode *legalize_float_division(Dag *dag, const DagNode *node)
{
    DagType type = node->type;
    DagNode *a = node->operands[0];
    DagNode *b = node->operands[1];
    DagNode *reciprocal = constant_reciprocal(dag, node, b);
    if (reciprocal)
        return OP(FMUL, type, a, reciprocal);
    if (node->flags & IR_AFN)
        return approximate_division(dag, type, a, b);
    if (type == TYPE_F16)
        return half_division(dag, a, b);
    if (type == TYPE_F32 && node->flags & IR_RELAXED)
        return relaxed_division(dag, a, b);
    return exact_division(dag, type, a, b);
}

/* ---- Square roots ---- */

/* The estimate is within an ulp, so the root is it or a neighbour. */
static DagNode *exact_float_root(Dag *dag, DagNode *x)
{
    DagType type = TYPE_F32;
    DagNode *root = OP(HW_SQRT, type, x);
    DagNode *below = OP32(ADD, root, WORD(-1));
    DagNode *above = OP32(ADD, root, WORD(1));
    DagNode *too_high = FCMP(IR_LESS | IR_EQUAL, type, residual(dag, type, x, below, root), REAL(type, 0));
    DagNode *too_low = FCMP(IR_GREATER, type, residual(dag, type, x, above, root), REAL(type, 0));
    return SELECT(type, too_low, above, SELECT(type, too_high, below, root));
}

/* Goldschmidt's iteration, in which `root` tends to the root and `half` to half its reciprocal. */
static DagNode *exact_double_root(Dag *dag, DagNode *x)
{
    DagType type = TYPE_F64;
    DagNode *estimate = OP(HW_RSQ, type, x);
    DagNode *root = OP(FMUL, type, x, estimate);
    DagNode *half = OP(FMUL, type, estimate, REAL(type, 0.5));
    DagNode *error = residual(dag, type, REAL(type, 0.5), half, root);
    root = OP(FMA, type, root, error, root);
    half = OP(FMA, type, half, error, half);
    for (unsigned step = 0; step < 2; step++)
        root = OP(FMA, type, residual(dag, type, x, root, root), half, root);
    return root;
}

/* A number below `bound` is multiplied by 2^`exponent`, so that it is not denormal and its residuals are
 * exact. */
typedef struct {
    double bound;
    int exponent;
} RootScaling;

static RootScaling root_scaling(DagType type, DenormalMode mode)
{
    if (type == TYPE_F64)
        return (RootScaling){0x1p-767, 256};
    if (dag_keeps_denormals(mode))
        return (RootScaling){0x1p-96, 32};
    return (RootScaling){0x1p-64, 96}; /* then no residual is denormal either */
}

DagNode *legalize_square_root(Dag *dag, const DagNode *node)
{
    DagType type = node->type;
    DagNode *x = node->operands[0];
    DenormalMode mode = dag_denormal_mode(dag->function, type);
    bool is_approximate = type == TYPE_F32 && node->flags & IR_AFN;
    bool is_relaxed = type == TYPE_F32 && node->flags & IR_RELAXED;
    if (type == TYPE_F16 || is_approximate || (is_relaxed && mode.operands == DENORMALS_FLUSHED))
        return OP(HW_SQRT, type, x);

    RootScaling scaling = root_scaling(type, mode);
    DagNode *is_tiny = FCMP(IR_LESS, type, x, REAL(type, scaling.bound));
    x = OP(LDEXP, type, x, SELECT(TYPE_I32, is_tiny, WORD(scaling.exponent), WORD(0)));
    DagNode *root;
    if (is_relaxed)
        root = OP(HW_SQRT, type, x);
    else if (type == TYPE_F32)
        root = exact_float_root(dag, x);
    else
        root = exact_double_root(dag, x);
    root = OP(LDEXP, type, root, SELECT(TYPE_I32, is_tiny, WORD(-scaling.exponent / 2), WORD(0)));
    if (is_relaxed)
        return root;
    DagNode *is_own_root = CONVERT(CLASS, TYPE_I1, type, x, WORD(CLASS_ZERO_OR_PLUS_INFINITY));
    return SELECT(type, is_own_root, x, root);
}
