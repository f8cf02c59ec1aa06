/* Float operations whose results the IR fixes exactly: signs, minima, rounding, division and square roots. */
#include "isel/legalize/legalize.h"
#include "isel/select/opcodes.h"

#include <math.h>

enum { CLASS_ZERO_OR_PLUS_INFINITY = 0x260, CLASS_DENORMAL = 0x90 };

/* Whether a result may be a denormal that the next instruction takes for zero. */
static bool flushes_kept_results(const Dag *dag, DagType type)
{
    DenormalMode mode = dag_denormal_mode(dag->function, type);
    return mode.operands != DENORMALS_KEPT && mode.results != DENORMALS_FLUSHED;
}

DagNode *legalize_by_widening(Dag *dag, const DagNode *node, DagType wide)
{
    DagType narrow = node->source ? node->source : node->type;
    DagNode *operands[3], shape = *node;
    for (unsigned i = 0; i < node->count; i++)
        operands[i] = i && (node->op == DAG_LDEXP || node->op == DAG_CLASS)
                          ? node->operands[i]
                          : CONVERT(FCONVERT, wide, narrow, node->operands[i]);
    shape.operands = operands;
    *(node->source ? &shape.source : &shape.type) = wide;
    DagNode *result = dag_add(dag, &shape);
    return node->source ? result : CONVERT(FCONVERT, narrow, wide, result);
}

/* The product is exact in a double, and so is the sum's error. An inexact sum is moved to its odd neighbour,
 * so that it is not taken for a tie. */
static DagNode *bfloat_fma(Dag *dag, DagNode *const *operands)
{
    DagType type = TYPE_F64;
    DagNode *wide[3];
    for (unsigned i = 0; i < 3; i++)
        wide[i] = CONVERT(FCONVERT, type, TYPE_BF16, operands[i]);
    DagNode *product = OP(FMUL, type, wide[0], wide[1]), *sum = OP(FADD, type, product, wide[2]);
    DagNode *taken = OP(FADD, type, sum, OP(FNEG, type, product));
    DagNode *lost = OP(FADD, type, product, OP(FADD, type, taken, OP(FNEG, type, sum)));
    DagNode *error = OP(FADD, type, lost, OP(FADD, type, wide[2], OP(FNEG, type, taken)));
    DagNode *odd =
        OP(OR, TYPE_I64, OP(ADD, TYPE_I64, sum, OP(ASHR, TYPE_I64, OP(XOR, TYPE_I64, sum, error), WORD(63))),
           INT(TYPE_I64, 1));
    return CONVERT(FCONVERT, TYPE_BF16, type,
                   SELECT(type, FCMP(IR_LESS | IR_GREATER, type, error, REAL(type, 0)), odd, sum));
}

static DagNode *copy_sign(Dag *dag, DagType type, DagNode *size, DagNode *sign)
{
    if (type == TYPE_F64) {
        DagNode *high = dag_word(dag, type, size, 1);
        high = copy_sign(dag, TYPE_F32, high, dag_word(dag, type, sign, 1));
        return OP(PAIR, TYPE_I64, dag_word(dag, type, size, 0), high);
    }
    uint32_t keep = (uint32_t)bits_low_mask(dag_bits(type) - 1);
    if (size->facts.per_lane || sign->facts.per_lane)
        return MACHINE(M_v_bfi_b32, TYPE_I32, WORD(keep), size, sign);
    size = OP32(AND, size, WORD(keep));
    return OP32(OR, size, OP32(AND, sign, WORD(~keep)));
}

/* ---- Minima ---- */

static bool is_canonical(const Dag *dag, const DagNode *node, DagType type)
{
    if (flushes_kept_results(dag, type))
        return false;
    if ((node->op == DAG_FNEG || node->op == DAG_FABS) && node->type == type)
        node = node->operands[0];
    return node->type == type && (dag_properties[node->op] & DAG_IS_CANONICAL || node->op == DAG_FCONVERT);
}

/* With IEEE mode on, the hardware's min and max lose to a signalling NaN. */
static DagNode *quieted(Dag *dag, const DagNode *user, DagNode *value)
{
    DagType type = user->type, element = type == TYPE_V2F16 ? TYPE_F16 : type;
    bool is_number = dag_is_constant(value) && !isnan(dag_real_value(value->immediate, element)) &&
                     (type == element || !isnan(dag_real_value(value->immediate >> 16, element)));
    return is_number || user->flags & IR_NNAN || !symbol_ieee_mode(dag->function)
               ? value
               : OP(CANONICALIZE, type, value);
}

static DagNode *minimum(Dag *dag, const DagNode *node, DagNode *a, DagNode *b)
{
    DagType type = node->type;
    DagOp op = node->op == DAG_FMINNUM || node->op == DAG_FMINIMUM ? DAG_HW_MIN : DAG_HW_MAX;
    if (node->op == DAG_FMINNUM || node->op == DAG_FMAXNUM) {
        a = quieted(dag, node, a);
        return APPLY(op, type, a, quieted(dag, node, b));
    }
    DagNode *number = APPLY(op, type, a, b);
    return node->flags & IR_NNAN ? number
                                 : SELECT(type, FCMP(IR_UNORDERED, type, a, b), REAL(type, NAN), number);
}

/* Halves go away from zero. */
static DagNode *round_to_nearest(Dag *dag, DagType type, DagNode *x)
{
    DagNode *whole = OP(FTRUNC, type, x), *part = OP(FABS, type, OP(FADD, type, x, OP(FNEG, type, whole)));
    DagNode *step =
        SELECT(type, FCMP(IR_GREATER | IR_EQUAL, type, part, REAL(type, 0.5)), REAL(type, 1), REAL(type, 0));
    return OP(FADD, type, whole, OP(COPYSIGN, type, step, x));
}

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
    if (!flushes_kept_results(dag, type))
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
    q = MACHINE(last_step, type, residual(dag, type, dividend, divisor, q), r, q,
                OP(FLAG, TYPE_I1, dividend));
    legalize_restore_mode(dag, type, mode);
    return with_special_cases(dag, type, q, a, b);
}

/* One correction brings the quotient within an ulp of `type`. */
static DagNode *corrected_quotient(Dag *dag, DagType type, DagNode *a, DagNode *b, DagNode *r)
{
    DagNode *q = OP(FMUL, type, a, r);
    return OP(FMA, type, residual(dag, type, a, b, q), r, q);
}

/* NULL unless b is a constant whose reciprocal is normal, and exact or allowed to be rounded. */
static DagNode *constant_reciprocal(Dag *dag, const DagNode *node, const DagNode *b)
{
    DagType type = node->type;
    double value = dag_is_constant(b) ? dag_real_value(b->immediate, type) : 0,
           size = value < 0 ? -value : value;
    double most = type == TYPE_F16 ? 0x1p14 : type == TYPE_F32 ? 0x1p126 : 0x1p1022;
    bool is_power_of_two = !(b->immediate & bits_low_mask(type == TYPE_F16   ? 10
                                                          : type == TYPE_F32 ? 23
                                                                             : 52));
    return size <= most && size >= 1 / most &&
                   (is_power_of_two || (node->flags & IR_ARCP && type != TYPE_F16))
               ? REAL(type, 1 / value)
               : NULL;
}

static DagNode *division(Dag *dag, const DagNode *node, DagNode *a, DagNode *b)
{
    DagType type = node->type;
    DagNode *r = constant_reciprocal(dag, node, b);
    if (r)
        return OP(FMUL, type, a, r);
    if (node->flags & IR_AFN && type == TYPE_F64)
        return corrected_quotient(dag, type, a, b, refined_reciprocal(dag, type, b));
    if (node->flags & IR_AFN)
        return dag_is_constant(a) && dag_real_value(a->immediate, type) == 1
                   ? OP(HW_RCP, type, b)
                   : OP(FMUL, type, a, OP(HW_RCP, type, b));
    if (type == TYPE_F16) {
        DagNode *dividend = CONVERT(FCONVERT, TYPE_F32, type, a),
                *divisor = CONVERT(FCONVERT, TYPE_F32, type, b);
        DagNode *q = corrected_quotient(dag, TYPE_F32, dividend, divisor, OP(HW_RCP, TYPE_F32, divisor));
        return with_special_cases(dag, type, CONVERT(FCONVERT, type, TYPE_F32, q), a, b);
    }
    if (type == TYPE_F32 &&
        node->flags & IR_RELAXED) { /* v_rcp flushes denormals, so it sees only the significand */
        r = OP(HW_RCP, type, OP(MANTISSA, type, b));
        DagNode *above = CONVERT(EXPONENT, TYPE_I32, type, a), *q = OP(FMUL, type, OP(MANTISSA, type, a), r);
        return OP(LDEXP, type, q, OP32(SUB, above, CONVERT(EXPONENT, TYPE_I32, type, b)));
    }
    return exact_division(dag, type, a, b);
}

/* ---- Square roots ---- */

/* The estimate is within an ulp, so the root is it or a neighbour. */
static DagNode *exact_float_root(Dag *dag, DagNode *x)
{
    DagType type = TYPE_F32;
    DagNode *root = OP(HW_SQRT, type, x), *below = OP32(ADD, root, WORD(-1)),
            *above = OP32(ADD, root, WORD(1));
    DagNode *too_high = FCMP(IR_LESS | IR_EQUAL, type, residual(dag, type, x, below, root), REAL(type, 0));
    DagNode *too_low = FCMP(IR_GREATER, type, residual(dag, type, x, above, root), REAL(type, 0));
    return SELECT(type, too_low, above, SELECT(type, too_high, below, root));
}

/* Goldschmidt's iteration, in which `root` tends to the root and `half` to half its reciprocal. */
static DagNode *exact_double_root(Dag *dag, DagNode *x)
{
    DagType type = TYPE_F64;
    DagNode *estimate = OP(HW_RSQ, type, x), *root = OP(FMUL, type, x, estimate),
            *half = OP(FMUL, type, estimate, REAL(type, 0.5));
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

static DagNode *square_root(Dag *dag, const DagNode *node, DagNode *x)
{
    DagType type = node->type;
    DenormalMode mode = dag_denormal_mode(dag->function, type);
    bool is_float = type == TYPE_F32;
    bool is_relaxed = is_float && node->flags & IR_RELAXED;
    if (type == TYPE_F16 || (is_float && node->flags & IR_AFN) ||
        (is_relaxed && mode.operands == DENORMALS_FLUSHED))
        return OP(HW_SQRT, type, x);
    RootScaling scaling = root_scaling(type, mode);
    DagNode *is_tiny = FCMP(IR_LESS, type, x, REAL(type, scaling.bound));
    int scale = scaling.exponent;
    x = OP(LDEXP, type, x, SELECT(TYPE_I32, is_tiny, WORD(scale), WORD(0)));
    DagNode *root = is_relaxed ? OP(HW_SQRT, type, x)
                    : is_float ? exact_float_root(dag, x)
                               : exact_double_root(dag, x);
    root = OP(LDEXP, type, root, SELECT(TYPE_I32, is_tiny, WORD(-scale / 2), WORD(0)));
    return is_relaxed
               ? root
               : SELECT(type, CONVERT(CLASS, TYPE_I1, type, x, WORD(CLASS_ZERO_OR_PLUS_INFINITY)), x, root);
}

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
    DagType type = node->source ? node->source : node->type;
    DagNode *a = node->operands[0], *b = node->operands[node->count > 1];
    if (node->op == DAG_COPYSIGN)
        return copy_sign(dag, type, a, b);
    if (type == TYPE_BF16)
        return legalize_bfloat(dag, node);
    switch (node->op) {
    case DAG_FNEG:
    case DAG_FABS:
    case DAG_FCMP:
    case DAG_CLASS: return NULL;
    case DAG_FMINNUM:
    case DAG_FMAXNUM:
    case DAG_FMINIMUM:
    case DAG_FMAXIMUM: return minimum(dag, node, a, b);
    case DAG_CANONICALIZE: return is_canonical(dag, a, type) ? a : OP(HW_MAX, type, a, a);
    case DAG_ROUND: return round_to_nearest(dag, type, a);
    case DAG_FDIV: return division(dag, node, a, b);
    case DAG_SQRT: return square_root(dag, node, a);
    case DAG_EXPONENT: return type == TYPE_F16 ? legalize_by_widening(dag, node, TYPE_F32) : NULL;
    case DAG_LDEXP: /* v_ldexp_f16 reads 16 bits of its exponent */
        return type == TYPE_F16 && b->facts.sign_bits <= 16 ? legalize_by_widening(dag, node, TYPE_F32)
                                                            : NULL;
    default: return select_pattern(node->op, type).vector ? NULL : legalize_function(dag, node);
    }
}
