/* Reductions over the active lanes of a wave, which may take the lanes in any order. */
#include "runtime/interpreter/floats.h"
#include "runtime/interpreter/wave_rules.h"

static const uint16_t operations[IR_INTRINSIC_COUNT] = {
    [IR_amdgcn_wave_reduce_umin] = CALL(umin),   [IR_amdgcn_wave_reduce_umax] = CALL(umax),
    [IR_amdgcn_wave_reduce_min] = CALL(smin),    [IR_amdgcn_wave_reduce_max] = CALL(smax),
    [IR_amdgcn_wave_reduce_fmin] = CALL(minnum), [IR_amdgcn_wave_reduce_fmax] = CALL(maxnum),
    [IR_amdgcn_wave_reduce_and] = IR_AND,        [IR_amdgcn_wave_reduce_or] = IR_OR,
    [IR_amdgcn_wave_reduce_xor] = IR_XOR,        [IR_amdgcn_wave_reduce_add] = IR_ADD,
    [IR_amdgcn_wave_reduce_sub] = IR_SUB,
};

void run_wave_reduction(Machine *m, const Step *step)
{
    meetings_add(m);
    const IrType *type = step->operation.type;
    Operation operation = {operations[step->value->intrinsic], 0, type, type, 2};
    bool starts_from_zero = operation.code == IR_ADD || operation.code == IR_SUB || operation.code == IR_XOR;
    Scalar result = scalar_exact(0);
    if (!starts_from_zero) /* the others may take a value twice */
        result = *machine_operand(m, step->operands, bits_trailing_zeros(m->frame->exec));
    EACH_BIT (lane, m->frame->exec) {
        Scalar so_far = result;
        const Scalar *pair[] = {&so_far, machine_operand(m, step->operands, lane)};
        if (ir_type_is_float(type))
            result = float_compute(m, &operation, pair);
        else
            integer_compute(&operation, pair, &result);
    }
    wave_give_result(m, step, result);
}

/* Each addition is off by at most an ulp of the terms' total size, or by a denormal that it flushes. */
void run_wave_float_sum(Machine *m, const Step *step)
{
    meetings_add(m);
    IrTypeKind format = step->operation.type->kind;
    double sum = 0;
    double size = 0;
    double error = 0;
    Doubt doubt = DOUBT_NONE;
    EACH_BIT (lane, m->frame->exec) {
        const Scalar *scalar = machine_operand(m, step->operands, lane);
        Range term = float_range(m, scalar, format, FLAG_PASSES_ON);
        doubt = MAX(doubt, float_operand_doubt(scalar, &term, step->operation.flags));
        sum += step->operation.code == CALL(amdgcn_wave_reduce_fsub) ? -term.value : term.value;
        size += fmax(fabs(term.low), fabs(term.high));
        error += term.high - term.low;
    }
    double step_error = 2 * float_ulp(format, size) + float_formats[format].smallest_normal;
    error += step_error * bits_count(m->frame->exec);
    if (doubt || !(size + error < float_formats[format].largest))
        wave_give_result(m, step, scalar_unknown(float_round(format, sum), doubt));
    else
        wave_give_result(m, step,
                         float_settle(m, format, (Range){sum, sum, sum, .known = true},
                                      (Allowance){error, .any_zero = true}));
}
