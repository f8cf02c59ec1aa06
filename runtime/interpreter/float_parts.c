/* Float intrinsics that give two results, or that convert in a way of their own. */
#include "ir/expanded.h"
#include "runtime/interpreter/expanded_rules.h"
#include "runtime/interpreter/floats.h"

static Scalar apply(const Machine *m, const Step *step, unsigned code, const Scalar *const *in)
{
    Operation operation = step->operation;
    operation.code = code;
    return float_compute(m, &operation, in);
}

void rule_sine_and_cosine(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    out[0] = apply(m, step, CALL(sin), in);
    out[step->elements] = apply(m, step, CALL(cos), in);
}

/* For a result that is known only if the operand is just one value. */
static Scalar settle(const Machine *m, const Step *step, const Scalar *operand, const Range *x, double result)
{
    const IrType *type = step->operation.type;
    Doubt doubt = float_operand_doubt(operand, x, step->operation.flags);
    if (doubt || x->loose)
        return scalar_unknown(float_round(type->kind, result), doubt);
    Range exact = {result, result, result, .known = true, .signalling = x->signalling};
    Scalar scalar = float_settle(m, type->kind, exact, (Allowance){0});
    return float_apply_flags(&scalar, type, step->operation.flags);
}

void rule_fraction_and_whole(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Range x = float_range(m, in[0], step->operation.source->kind, step->operation.flags);
    double whole;
    out[0] = settle(m, step, in[0], &x, modf(x.value, &whole));
    out[step->elements] = apply(m, step, CALL(trunc), in);
}

void rule_convert_half(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    static const IrType half = {.kind = IR_TYPE_HALF, .bits = 16};
    Operation operation = step->operation;
    if (operation.code == CALL(convert_to_fp16)) {
        operation.code = IR_FPTRUNC;
        operation.type = &half;
    } else {
        operation.code = IR_FPEXT;
        operation.source = &half;
    }
    *out = float_compute(m, &operation, in);
}

/* Picks one of the two floats that enclose the value. */
static double round_directed(IrTypeKind format, IrRounding rounding, double value)
{
    double size = fabs(value);
    uint64_t bits = float_round(format, size);
    double nearest = float_value(format, bits);
    if (isnan(value) || nearest == size || rounding == IR_TO_NEAREST_EVEN)
        return copysign(nearest, value);
    double below = nearest < size ? nearest : float_value(format, bits - 1);
    double above = nearest > size ? nearest : float_value(format, bits + 1);
    if (rounding == IR_TO_NEAREST_AWAY)
        return copysign(size - below == above - size ? above : nearest, value);
    bool grows = rounding == (value > 0 ? IR_UPWARD : IR_DOWNWARD);
    return copysign(grows ? above : below, value);
}

void rule_directed_truncation(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Range x = float_range(m, in[0], step->operation.source->kind, step->operation.flags);
    *out =
        settle(m, step, in[0], &x, round_directed(step->operation.type->kind, step->value->detail, x.value));
}
