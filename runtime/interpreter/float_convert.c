/* Float operations whose operands or results are not all floats: compares, classes, conversions, exponents
 * and the steps of a division. An integer result is exact only if it is the same all through the range. */
#include "runtime/interpreter/floats.h"

static Range operand_range(const Machine *m, const Step *step, const Scalar *scalar)
{
    return float_range(m, scalar, step->operation.source->kind,
                       step->operation.flags & ~(IR_CONTRACT | IR_NSZ));
}

static unsigned possible_relations(const Range *a, const Range *b)
{
    if (isnan(a->value) || isnan(b->value))
        return IR_UNORDERED;
    return (a->low < b->high ? IR_LESS : 0) | (a->high > b->low ? IR_GREATER : 0) |
           (a->low <= b->high && a->high >= b->low ? IR_EQUAL : 0);
}

void rule_float_compare(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    unsigned predicate = step->value->detail;
    Range a = operand_range(m, step, in[0]), b = operand_range(m, step, in[1]);
    Doubt doubt = MAX(float_operand_doubt(in[0], &a, step->operation.flags),
                      float_operand_doubt(in[1], &b, step->operation.flags));
    unsigned possible = possible_relations(&a, &b);
    if (possible & predicate && possible & ~predicate)
        doubt = MAX(doubt, DOUBT_CHOICE);
    unsigned relation = a.value < b.value    ? IR_LESS
                        : a.value > b.value  ? IR_GREATER
                        : a.value == b.value ? IR_EQUAL
                                             : IR_UNORDERED;
    *out = scalar_derived((relation & predicate) != 0, doubt);
}

static unsigned class_of(IrTypeKind format, double value)
{
    return float_class(format, float_round(format, value));
}

void rule_float_class(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    IrTypeKind format = step->operation.source->kind;
    Range x = float_range(m, in[0], format, FLAG_READS_BITS);
    unsigned mask = (unsigned)in[1]->bits, own = isnan(x.value) ? !x.signalling : class_of(format, x.value);
    unsigned possible = !isnan(x.value) ? (2U << class_of(format, x.high)) - (1U << class_of(format, x.low))
                        : in[0]->doubt  ? 3
                                        : 1U << own;
    Doubt doubt = MAX(float_operand_doubt(in[0], &x, 0), in[1]->doubt);
    *out = scalar_derived(mask >> own & 1,
                          possible & mask && possible & ~mask ? MAX(doubt, DOUBT_CHOICE) : doubt);
}

void rule_integer_to_float(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    unsigned width = step->operation.source->bits;
    IrTypeKind format = step->operation.type->kind;
    bool top = in[0]->bits >> (width - 1), negative = top && step->operation.code == IR_SITOFP;
    Uint128 size = negative ? -in[0]->bits & wide_mask(width) : in[0]->bits;
    Doubt doubt = top && step->operation.flags & IR_NNEG ? DOUBT_POISON : in[0]->doubt;
    if (mode_rounds_unusually(&m->wave->mode) && !doubt) {
        *out = mode_round_integer(m, format, size, 0, negative);
        return;
    }
    /* Rounding to odd first makes the conversion to a double exact, so that the result is rounded once. */
    double scale = 1;
    for (; format != IR_TYPE_DOUBLE && size >> 53; scale *= 256)
        size = size >> 8 | ((size & 255) != 0);
    double value = scale * (size >> 64 ? (double)size : (double)(uint64_t)size);
    *out = scalar_derived(float_round(format, negative ? -value : value), doubt);
}

static Scalar to_integer(const Operation *operation, double value)
{
    unsigned code = operation->code, width = operation->type->bits;
    bool is_signed = code != IR_FPTOUI && code != CALL(fptoui_sat);
    double whole = code == CALL(lrint) || code == CALL(llrint)     ? rint(value)
                   : code == CALL(lround) || code == CALL(llround) ? round(value)
                                                                   : trunc(value);
    double end = ldexp(1, (int)width - is_signed);
    if (whole < end && whole >= (is_signed ? -end : 0))
        return scalar_exact((whole < 0 ? -(Uint128)-whole : (Uint128)whole) & wide_mask(width));
    if (code != CALL(fptoui_sat) && code != CALL(fptosi_sat))
        return scalar_unknown(0, code < IR_OPCODE_COUNT ? DOUBT_POISON : DOUBT_CHOICE);
    Uint128 most = wide_mask(width - is_signed);
    return scalar_exact(isnan(value) ? 0 : value > 0 ? most : ~most & wide_mask(width));
}

void rule_float_to_integer(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Range x = operand_range(m, step, in[0]);
    Doubt doubt = float_operand_doubt(in[0], &x, step->operation.flags);
    *out = to_integer(&step->operation, x.value);
    if (x.loose) {
        Scalar low = to_integer(&step->operation, x.low), high = to_integer(&step->operation, x.high);
        if (low.doubt || high.doubt || low.bits != high.bits)
            doubt = MAX(doubt, DOUBT_CHOICE);
    }
    if (doubt)
        *out = scalar_unknown(out->bits, MAX(doubt, out->doubt));
}

static int exponent_of(double value)
{
    return isfinite(value) && value != 0 ? ilogb(value) + 1 : 0;
}

void rule_exponent(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Range x = operand_range(m, step, in[0]);
    Doubt doubt = float_operand_doubt(in[0], &x, step->operation.flags);
    const IrType *type = step->value->type;
    bool generic = step->operation.code == CALL(frexp);
    if (generic) {
        *out = float_compute(m, &step->operation, in);
        out += step->elements;
        type = ir_type_scalar(type->fields[1]);
    }
    if ((generic && !isfinite(x.value)) ||
        (x.loose && (exponent_of(x.low) != exponent_of(x.high) || signbit(x.low) != signbit(x.high))))
        doubt = MAX(doubt, DOUBT_CHOICE);
    *out = scalar_derived((Uint128)exponent_of(x.value) & wide_mask(type->bits), doubt);
}

static double half_toward_zero(double value)
{
    uint32_t bits = half_to_bits(value);
    return half_from_bits(bits - (fabsf(half_from_bits(bits)) > fabs(value)));
}

void rule_pack_halves(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    for (unsigned i = 0; i < 2; i++) {
        Range x = operand_range(m, step, in[i]);
        Doubt doubt = float_operand_doubt(in[i], &x, step->operation.flags);
        x.value = half_toward_zero(x.value), x.low = half_toward_zero(x.low),
        x.high = half_toward_zero(x.high);
        out[i] = doubt ? scalar_unknown(0, doubt) : float_settle(m, IR_TYPE_HALF, x, (Allowance){0});
    }
}

/* Only operands that need no scaling have a result that does not depend on the hardware's own thresholds. */
void rule_divide_scale(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    double limit = step->operation.type->kind == IR_TYPE_FLOAT ? 0x1p40 : 0x1p300;
    Doubt doubt = DOUBT_NONE;
    for (unsigned i = 0; i < 2; i++) {
        Range x = operand_range(m, step, in[i]);
        bool moderate = x.known && !x.loose && fabs(x.value) < limit && fabs(x.value) > 1 / limit;
        doubt = MAX(doubt, moderate ? DOUBT_NONE : MAX(in[i]->doubt, DOUBT_CHOICE));
    }
    out[0] = scalar_derived(in[in[2]->bits ? 0 : 1]->bits, doubt);
    out[1] = scalar_derived(false, doubt);
}

void rule_divide_fused(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Operation operation = step->operation;
    operation.code = CALL(fma);
    operation.operand_count = 3;
    *out = float_compute(m, &operation, in);
    if (in[3]->bits || in[3]->doubt)
        *out = scalar_unknown(out->bits, MAX(out->doubt, in[3]->doubt));
}
