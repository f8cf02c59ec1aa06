/* Each float operation's true result, and how far from it the IR lets a compiler's code be. The language
 * reference sets no bound on the transcendental functions, so theirs are those of the hardware's estimates
 * with one rounding of the argument. */
#include "runtime/interpreter/floats.h"

#define FULL_TURN 6.283185307179586

static const Allowance anything = {INFINITY};

/* ---- True results, or so close that rounding them to a narrower format is harmless ---- */

/* The product of narrower floats is exact, and the sum is rounded to odd, which keeps a trace of the rest. */
static double fused_narrow(double a, double b, double c)
{
    double product = a * b, sum = product + c, part = sum - product;
    double rest = (product - (sum - part)) + (c - part);
    if (isfinite(sum) && rest != 0 && !(double_to_bits(sum) & 1))
        return nextafter(sum, copysign(INFINITY, rest));
    return sum;
}

/* A NaN loses, and -0 is less than +0. */
static double lesser(double a, double b)
{
    return isnan(a) || b < a || (b == a && signbit(b)) ? b : a;
}

static double greater(double a, double b)
{
    return -lesser(-a, -b);
}

static double median(const double *x)
{
    if (isnan(x[0]) || isnan(x[1]) || isnan(x[2]))
        return lesser(lesser(x[0], x[1]), x[2]);
    return greater(lesser(x[0], x[1]), lesser(greater(x[0], x[1]), x[2]));
}

static bool is_ordinary(double value)
{
    return isfinite(value) && value != 0;
}

double float_evaluate(const Operation *operation, const double *x)
{
    IrTypeKind format = operation->type->kind;
    double a = x[0], b = x[1];
    switch (operation->code) {
    case IR_FADD:
        return format == IR_TYPE_DOUBLE ? a + b : fused_narrow(a, 1, b); /* either may be unrounded */
    case IR_FSUB: return format == IR_TYPE_DOUBLE ? a - b : fused_narrow(a, 1, -b);
    case IR_FMUL: return a * b;
    case IR_FDIV: return a / b;
    case IR_FREM: return fmod(a, b);
    case CALL(fma): return format == IR_TYPE_DOUBLE ? fma(a, b, x[2]) : fused_narrow(a, b, x[2]);
    case CALL(minnum):
    case CALL(minimumnum): return lesser(a, b);
    case CALL(maxnum):
    case CALL(maximumnum): return greater(a, b);
    case CALL(minimum): return isnan(a) || isnan(b) ? NAN : lesser(a, b);
    case CALL(maximum): return isnan(a) || isnan(b) ? NAN : greater(a, b);
    case CALL(floor): return floor(a);
    case CALL(ceil): return ceil(a);
    case CALL(trunc): return trunc(a);
    case CALL(rint):
    case CALL(nearbyint):
    case CALL(roundeven): return rint(a);
    case CALL(round): return round(a);
    case CALL(ldexp): return ldexp(a, (int)fmax(-4096, fmin(b, 4096)));
    case CALL(sqrt):
    case CALL(amdgcn_sqrt): return sqrt(a);
    case CALL(sin): return sin(a);
    case CALL(cos): return cos(a);
    case CALL(exp): return exp(a);
    case CALL(exp2):
    case CALL(amdgcn_exp2): return exp2(a);
    case CALL(exp10): return pow(10, a);
    case CALL(log): return log(a);
    case CALL(log2):
    case CALL(amdgcn_log): return log2(a);
    case CALL(log10): return log10(a);
    case CALL(pow):
    case CALL(powi): return pow(a, b);
    case CALL(amdgcn_rcp): return 1 / a;
    case CALL(amdgcn_rsq): return 1 / sqrt(a);
    case CALL(amdgcn_sin): return sin(FULL_TURN * fmod(a, 1));
    case CALL(amdgcn_cos): return cos(FULL_TURN * fmod(a, 1));
    case CALL(amdgcn_fract): return isfinite(a) ? fmin(a - floor(a), 1 - float_ulp(format, 0.5)) : NAN;
    case CALL(frexp):
    case CALL(amdgcn_frexp_mant): return frexp(a, &(int){0});
    case CALL(amdgcn_fmed3): return median(x);
    case CALL(amdgcn_div_fixup):
        return is_ordinary(b) && is_ordinary(x[2]) ? copysign(a, x[2] / b) : x[2] / b;
    default: return a; /* conversions and canonicalize */
    }
}

/* ---- What is allowed beside them ---- */

bool float_ignores_denormals(const Operation *operation)
{
    if (operation->type->kind != IR_TYPE_FLOAT && operation->type->kind != IR_TYPE_BFLOAT)
        return false;
    switch (operation->code) {
    case CALL(amdgcn_rcp):
    case CALL(amdgcn_rsq):
    case CALL(amdgcn_sqrt):
    case CALL(amdgcn_log):
    case CALL(amdgcn_exp2): return true;
    case CALL(sqrt):
    case CALL(exp):
    case CALL(exp2):
    case CALL(exp10):
    case CALL(log):
    case CALL(log2):
    case CALL(log10):
    case CALL(pow): return operation->flags & IR_AFN;
    default: return false;
    }
}

static double size_of(const Range *range)
{
    return fmax(fabs(range->low), fabs(range->high));
}

static bool crosses_zero(const Range *range)
{
    return range->loose && range->low <= 0 && range->high >= 0;
}

static bool is_normal(IrTypeKind format, double value)
{
    return fabs(value) >= float_formats[format].smallest_normal &&
           fabs(value) <= float_formats[format].largest;
}

static double stated_ulps(const Operation *operation)
{
    return operation->flags & IR_RELAXED ? 2.5 : operation->flags & IR_INEXACT ? 2 : 0;
}

static Allowance allow_division(const Operation *operation, const Range *x, const Range *result)
{
    IrTypeKind format = operation->type->kind;
    double ulp = float_ulp(format, size_of(result));
    if (crosses_zero(&x[1]) && !isnan(result->value))
        return anything;
    /* A factor may be cancelled, as when x / sqrt(x) becomes sqrt(x), and then 0 / 0 gives a number. */
    if (operation->flags & IR_REASSOC && isnan(result->value) && !isnan(x[0].value) && !isnan(x[1].value))
        return anything;
    if (!(operation->flags & (IR_ARCP | IR_AFN)))
        return (Allowance){stated_ulps(operation) * ulp};
    /* By way of a reciprocal, which may overflow or be flushed. A double's is refined, which spoils
     * infinities. */
    bool refined = format == IR_TYPE_DOUBLE && operation->flags & IR_AFN;
    if ((is_ordinary(x[1].value) || refined) &&
        !(is_normal(format, x[1].value) && is_normal(format, 1 / x[1].value)))
        return anything;
    return refined && !isfinite(result->value) ? anything : (Allowance){3 * ulp, .any_zero = refined};
}

/* As x - trunc(x / y) * y, if that is allowed. */
static Allowance allow_remainder(const Operation *operation, const Range *x)
{
    IrTypeKind format = operation->type->kind;
    if (x[0].loose || x[1].loose)
        return anything;
    if (!(operation->flags & IR_AFN))
        return (Allowance){0};
    double quotient = x[0].value / x[1].value;
    if (!is_normal(format, x[1].value) || !is_normal(format, 1 / x[1].value) ||
        !(fabs(quotient - rint(quotient)) > 4 * float_ulp(format, quotient)))
        return anything;
    return (Allowance){2 * float_ulp(format, x[0].value), .any_zero = true};
}

/* As exp2(y * log2(x)), or for powi by repeated products. */
static Allowance allow_power(const Operation *operation, const Range *x, const Range *result)
{
    IrTypeKind format = operation->type->kind;
    double value = result->value;
    bool by_products = operation->code == CALL(powi);
    if (crosses_zero(&x[0]) ||
        (signbit(x[0].value) && (x[1].loose || (operation->flags & IR_AFN && !by_products))) ||
        x[0].signalling || x[1].signalling ||
        (by_products && !(is_normal(format, value) && is_normal(format, 1 / value))))
        return anything;
    double steps =
        is_ordinary(value) ? 4 + 4 * fabs(log2(fabs(value))) + (by_products ? fabs(x[1].value) : 0) : 0;
    return (Allowance){steps * float_ulp(format, size_of(result)), .flushes = true};
}

/* The argument is rounded when it is turned into turns. The slope is at most 1, wherever the peaks are. */
static Allowance allow_wave(const Operation *operation, const Range *x, double radians)
{
    IrTypeKind format = operation->type->kind;
    if (!isfinite(x->value))
        return (Allowance){0};
    double slip = radians == 1 ? 2 * float_ulp(format, size_of(x)) : 0;
    return (Allowance){fmin(2, radians * (x->high - x->low) + slip + 2 * float_ulp(format, 0.5))};
}

static Allowance allow_choice(const Operation *operation, const Range *x)
{
    unsigned zeros = 0;
    for (unsigned i = 0; i < operation->operand_count; i++) {
        if (x[i].signalling) /* gives a NaN or loses, by the IEEE mode */
            return anything;
        zeros |= x[i].low <= 0 && x[i].high >= 0 ? 1U << !signbit(x[i].value) : 0;
    }
    return (Allowance){.any_zero = zeros == 3};
}

static Allowance allow_fixup(IrTypeKind format, const Range *x)
{
    if (x[1].loose || x[2].loose || crosses_zero(x))
        return anything;
    bool special = !is_ordinary(x[1].value) || !is_ordinary(x[2].value);
    return special || (!isnan(x->value) && is_normal(format, x[2].value / x[1].value)) ? (Allowance){0}
                                                                                       : anything;
}

static Allowance allow(const Operation *operation, const Range *x, const Range *result)
{
    IrTypeKind format = operation->type->kind;
    uint32_t flags = operation->flags;
    double ulp = float_ulp(format, size_of(result)),
           estimate = format == IR_TYPE_DOUBLE ? 0x1p30 * ulp : 1.5 * ulp;
    switch (operation->code) {
    case IR_FADD:
    case IR_FSUB:
        return (Allowance){flags & IR_REASSOC ? 2 * float_ulp(format, size_of(x) + size_of(x + 1)) : 0};
    case CALL(fma):
        return (Allowance){
            flags & IR_REASSOC ? 2 * float_ulp(format, size_of(x) * size_of(x + 1) + size_of(x + 2)) : 0};
    case IR_FMUL: return (Allowance){flags & IR_REASSOC ? 2 * ulp : 0, .unrounded = flags & IR_CONTRACT};
    case IR_FPEXT: return (Allowance){.unrounded = true};
    case IR_FPTRUNC: return (Allowance){flags & IR_AFN ? ulp / 256 : 0}; /* it may round twice */
    case IR_FDIV: return allow_division(operation, x, result);
    case IR_FREM: return allow_remainder(operation, x);
    case CALL(minnum):
    case CALL(maxnum):
    case CALL(amdgcn_fmed3): return allow_choice(operation, x);
    case CALL(sqrt):
        return (Allowance){(flags & IR_AFN ? 2.5 : stated_ulps(operation)) * ulp,
                           .unrounded = flags & IR_CONTRACT};
    case CALL(sin):
    case CALL(cos): return allow_wave(operation, x, 1);
    case CALL(amdgcn_sin):
    case CALL(amdgcn_cos): return allow_wave(operation, x, FULL_TURN);
    case CALL(exp):
    case CALL(exp10): return (Allowance){(3 + (flags & IR_AFN ? 5 * fmin(size_of(x), 1024) : 0)) * ulp};
    case CALL(log):
    case CALL(log10): return (Allowance){4 * ulp};
    case CALL(exp2):
    case CALL(log2): return (Allowance){2 * ulp};
    case CALL(pow):
    case CALL(powi): return allow_power(operation, x, result);
    case CALL(amdgcn_rcp): return crosses_zero(x) ? anything : (Allowance){estimate};
    case CALL(amdgcn_rsq):
    case CALL(amdgcn_sqrt):
    case CALL(amdgcn_log):
    case CALL(amdgcn_exp2): return (Allowance){estimate};
    case CALL(amdgcn_fract): return x->loose && floor(x->low) != floor(x->high) ? anything : (Allowance){0};
    case CALL(frexp):
    case CALL(amdgcn_frexp_mant):
        return x->loose && (crosses_zero(x) || ilogb(x->low) != ilogb(x->high)) ? anything : (Allowance){0};
    case CALL(amdgcn_div_fixup): return allow_fixup(format, x);
    default: return (Allowance){0};
    }
}

Allowance float_allowance(const Operation *operation, const Range *x, const Range *result)
{
    Allowance allowance = allow(operation, x, result);
    allowance.flushes |= float_ignores_denormals(operation);
    allowance.any_zero |= (operation->flags & IR_NSZ) != 0;
    return allowance;
}
