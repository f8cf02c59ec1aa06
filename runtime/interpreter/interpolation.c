/* Interpolation: an attribute at a pixel is P0 + i * P10 + j * P20, in two steps of a product and a sum.
 *
 * The operand for m0 has the parameters' place in LDS in its low half. Above that is a bit for each quad but
 * the first, which is set where a new primitive starts. */
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/shader_rules.h"
#include "runtime/model/parameters.h"

static uint32_t first_lanes_operand(Machine *m, const Step *step, unsigned index)
{
    uint64_t active = m->is_widened ? m->exact_lanes : m->frame->exec;
    const Scalar *operand = machine_operand(m, &step->operands[index], bits_trailing_zeros(active));
    /* Helper lanes may be on, and the first of them may hold another value. */
    if (trial_helpers(m->trial) && m->helpers_differ && step->value->operands[index]->block)
        machine_guess(m, "a helper lane may choose the parameters");
    return (uint32_t)machine_decide(m, operand, "the place of a parameter");
}

/* `channel` is the index of that operand. The attribute's follows it, and the last is for m0. */
static Scalar parameter_of(Machine *m, const Step *step, unsigned channel, Parameter which)
{
    uint32_t m0 = first_lanes_operand(m, step, step->operation.operand_count - 1);
    unsigned primitive = bits_count(m0 >> 16 & bits_low_mask(m->lane / 4));
    return scalar_exact(parameter_word(m->trial->seed, m0 & 0xffff, primitive,
                                       (unsigned)step->operands[channel + 1].constant->bits,
                                       (unsigned)step->operands[channel].constant->bits, which));
}

/* A parameter as the step reads it: the float, or one of the halves in its bits. */
typedef struct {
    Scalar scalar;
    IrTypeKind format;
} Term;

static Term float_term(Scalar scalar)
{
    return (Term){scalar, IR_TYPE_FLOAT};
}

static Term half_term(Scalar word, const Scalar *is_high)
{
    return (Term){scalar_derived(word.bits >> (is_high->bits ? 16 : 0) & 0xffff, word.doubt), IR_TYPE_HALF};
}

/* The manuals do not say whether the product is rounded, and some forms round toward zero. Either is within a
 * unit in the last place. Infinities and NaNs are left open. */
static Scalar multiply_add(const Machine *m, const Step *step, Term slope, const Scalar *factor, Term addend)
{
    IrTypeKind format = step->operation.type->kind;
    const Term terms[] = {slope, float_term(*factor), addend};
    Range x[3];
    Doubt doubt = DOUBT_NONE;
    for (unsigned i = 0; i < 3; i++) {
        x[i] = float_range(m, &terms[i].scalar, terms[i].format, FLAG_FLUSHES | FLAG_PASSES_ON);
        doubt = MAX(doubt, float_operand_doubt(&terms[i].scalar, &x[i], 0));
    }
    double product = x[0].value * x[1].value, sum = product + x[2].value;
    double largest = fmax(fabs(x[0].low), fabs(x[0].high)) * fmax(fabs(x[1].low), fabs(x[1].high));
    double error = (x[0].high - x[0].low) * fmax(fabs(x[1].low), fabs(x[1].high)) +
                   (x[1].high - x[1].low) * fmax(fabs(x[0].low), fabs(x[0].high)) + (x[2].high - x[2].low);
    if (doubt || !(fabs(sum) + largest + error < float_formats[format].largest / 2))
        return scalar_unknown(0, doubt);
    error += float_ulp(IR_TYPE_FLOAT, largest) + float_formats[IR_TYPE_FLOAT].smallest_normal +
             float_ulp(format, fabs(sum) + error);
    return float_settle(m, format, (Range){sum, sum, sum, .known = true},
                        (Allowance){error, .flushes = true, .any_zero = true});
}

/* ---- gfx9: the instruction reads LDS itself ---- */

void rule_interpolate_from_lds(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    switch (step->operation.code) {
    case CALL(amdgcn_interp_mov): {
        static const Parameter named[] = {PARAMETER_P10, PARAMETER_P20, PARAMETER_P0};
        if (in[0]->bits >= COUNT_OF(named))
            machine_stop(m, ENDING_UNDEFINED, "there is no such parameter");
        *out = parameter_of(m, step, 1, named[in[0]->bits]);
        break;
    }
    case CALL(amdgcn_interp_p1):
        *out = multiply_add(m, step, float_term(parameter_of(m, step, 1, PARAMETER_P10)), in[0],
                            float_term(parameter_of(m, step, 1, PARAMETER_P0)));
        break;
    case CALL(amdgcn_interp_p1_f16):
        *out = multiply_add(m, step, half_term(parameter_of(m, step, 1, PARAMETER_P10), in[3]), in[0],
                            half_term(parameter_of(m, step, 1, PARAMETER_P0), in[3]));
        break;
    case CALL(amdgcn_interp_p2):
        *out = multiply_add(m, step, float_term(parameter_of(m, step, 2, PARAMETER_P20)), in[1],
                            float_term(*in[0]));
        break;
    default:
        *out = multiply_add(m, step, half_term(parameter_of(m, step, 2, PARAMETER_P20), in[4]), in[1],
                            float_term(*in[0]));
    }
}

/* ---- gfx11: a load puts the parameters in the first three lanes of each quad, where the steps find them
 * ---- */

void rule_load_parameter(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)in;
    unsigned place = m->lane % 4;
    *out =
        place <= PARAMETER_P20 ? parameter_of(m, step, 0, (Parameter)place) : scalar_unknown(0, DOUBT_CHOICE);
}

void rule_interpolate_in_quad(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    unsigned first = m->lane / 4 * 4;
    bool is_first_step = interpolation_reads_quad(step->value, 2),
         has_halves = step->operation.operand_count > 3;
    Scalar slope =
        *machine_operand(m, &step->operands[0], first + (is_first_step ? PARAMETER_P10 : PARAMETER_P20));
    Scalar addend = *machine_operand(m, &step->operands[2], is_first_step ? first : m->lane);
    *out = multiply_add(m, step, has_halves ? half_term(slope, in[3]) : float_term(slope), in[1],
                        has_halves && is_first_step ? half_term(addend, in[3]) : float_term(addend));
}

bool interpolation_reads_quad(const IrValue *call, uint32_t operand)
{
    if (call->op != IR_INTRINSIC)
        return false;
    switch (call->intrinsic) {
    case IR_amdgcn_interp_inreg_p10:
    case IR_amdgcn_interp_inreg_p10_f16:
    case IR_amdgcn_interp_p10_rtz_f16: return operand == 0 || operand == 2;
    case IR_amdgcn_interp_inreg_p2:
    case IR_amdgcn_interp_inreg_p2_f16:
    case IR_amdgcn_interp_p2_rtz_f16: return operand == 0;
    default: return false;
    }
}

/* The operand has an address in its low half, and above that a type. */
void rule_load_direct(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { UNSIGNED_BYTE, UNSIGNED_SHORT, WORD, SIGNED_BYTE = 4, SIGNED_SHORT };
    (void)in;
    uint32_t m0 = first_lanes_operand(m, step, 0), address = m0 & 0xffff, type = m0 >> 16;
    if (address % 4 || type > SIGNED_SHORT || type == WORD + 1)
        machine_stop(m, ENDING_UNDEFINED, "a direct load has no such type, or is not aligned");
    unsigned width = 8U << type % 4;
    uint32_t word = parameter_lds_word(m->trial->seed, address) & (uint32_t)bits_low_mask(width);
    if (type >= SIGNED_BYTE)
        word = (uint32_t)bits_sign_extend(word, width);
    *out = scalar_derived(word, m->trial->may_write_lds ? DOUBT_CHOICE : DOUBT_NONE);
}

/* ---- Exports ---- */

static LaneExport begin_export(Machine *m, const Scalar *const *in, const Scalar *done)
{
    if (m->trial->function->convention == CONVENTION_KERNEL)
        machine_stop(m, ENDING_UNSUPPORTED, "a kernel has nowhere to export to");
    return (LaneExport){.lane = (uint8_t)m->lane, in[0]->bits & 63, in[1]->bits & 15, .done = done->bits};
}

/* Each of its two words goes with two bits of the mask. */
void rule_export_compressed(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { FIRST_WORD = 2, DONE = 4 };
    (void)step, (void)out;
    LaneExport export = begin_export(m, in, in[DONE]);
    export.is_compressed = true;
    for (unsigned i = 0; i < 4; i++) {
        const Scalar *halves = in[FIRST_WORD + i / 2];
        Uint128 unknown = scalar_unknown_bits(&halves[0], 16) | scalar_unknown_bits(&halves[1], 16) << 16;
        export.values[i] =
            scalar_partly_known(halves[0].bits | halves[1].bits << 16, unknown, DOUBT_CHOICE, 32);
    }
    ARRAY_PUSH(m->arena, m->outcome->exports, export);
}

void rule_export_row(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    enum { ROW = 7 };
    rule_export(m, step, in, out);
    const Scalar *row = machine_operand(m, &step->operands[ROW], bits_trailing_zeros(m->frame->exec));
    LaneExport *export = &ARRAY_LAST(m->outcome->exports);
    export->has_row = true;
    export->row = *row;
}
