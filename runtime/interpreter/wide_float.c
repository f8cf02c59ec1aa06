/* Conversions between wide integers and floats. */
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/wide.h"

/* Rounds to odd at a width with bits to spare, so that the rounding to the format is the only one that shows.
 */
static Scalar round_to_format(const Machine *m, Calculator *c, Big value, IrTypeKind format)
{
    Big size = big_abs(c, value);
    unsigned length = big_length(c, size);
    unsigned dropped = length > 64 ? length - 64 : 0;
    Big leading = big_shift(c, size, -(int)dropped);
    bool is_inexact = dropped && big_trailing_zeros(size) < dropped;
    uint64_t kept = (uint64_t)leading[1] << 32 | leading[0] | is_inexact;
    return mode_round_integer(m, format, kept, dropped, big_sign(c, value) < 0);
}

void rule_wide_to_float(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    Calculator c = wide_calculator(m, step);
    for (uint32_t i = 0; i < step->result.leaves; i++) {
        calculator_clear(&c);
        BigScalar source = big_read(&c, step->value->operands[0]->type, in[0], i);
        Big value = big_value(&c, source, step->operation.code == IR_SITOFP);
        if (step->operation.flags & IR_NNEG && big_length(&c, value) == source.width)
            source.doubt = DOUBT_POISON;
        Scalar rounded = round_to_format(m, &c, value, step->operation.type->kind);
        out[i] = source.doubt ? scalar_derived(rounded.bits, source.doubt) : rounded;
    }
}

static double make_whole(unsigned code, double value)
{
    if (code == CALL(lrint) || code == CALL(llrint))
        return rint(value);
    return code == CALL(lround) || code == CALL(llround) ? round(value) : trunc(value);
}

/* What is too great for the width, an infinity included, gives some number that is too great as well. */
static Big from_whole(Calculator *c, double whole, unsigned width)
{
    int exponent = (int)width + 1;
    double fraction = isinf(whole) ? copysign(0.5, whole) : frexp(whole, &exponent);
    return big_shift(c, big_from(c, (int64_t)ldexp(fraction, 53)), MIN(exponent, (int)width + 1) - 53);
}

static BigScalar to_integer(Calculator *c, unsigned code, double value, unsigned width)
{
    bool is_signed = code != IR_FPTOUI && code != CALL(fptoui_sat);
    Big whole = from_whole(c, isnan(value) ? 0 : make_whole(code, value), width);
    if (code == CALL(fptoui_sat) || code == CALL(fptosi_sat))
        return (BigScalar){big_clamp(c, whole, width, is_signed)};
    if (isnan(value) || !big_fits(c, whole, width, is_signed))
        return (BigScalar){whole, .doubt = code < IR_OPCODE_COUNT ? DOUBT_POISON : DOUBT_CHOICE};
    return (BigScalar){whole};
}

void rule_wide_from_float(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrType *type = step->value->type;
    unsigned code = step->operation.code;
    Calculator c = wide_calculator(m, step);
    for (uint32_t i = 0; i < element_count(type); i++) {
        calculator_clear(&c);
        Range x = float_range(m, &in[0][i], step->operation.source->kind, 0);
        BigScalar result = to_integer(&c, code, x.value, ir_type_scalar(type)->bits);
        result.doubt = MAX(result.doubt, float_operand_doubt(&in[0][i], &x, 0));
        if (x.loose && make_whole(code, x.low) != make_whole(code, x.high))
            result.doubt = MAX(result.doubt, DOUBT_CHOICE);
        big_write(type, out, i, result);
    }
}
