/* Floats in scalar registers: the scalar ALU's, and the VALU's pseudo-scalar transcendentals. Each gives what
 * its vector twin would give one lane, under the same MODE and whatever exec is. */
#include "runtime/simulator/vector.h"

// clang-format off
#define TWIN(name) case M_s_##name: return M_v_##name;
#define TWINS(name) TWIN(name##_f16) TWIN(name##_f32)
#define PSEUDO_SCALAR(name) \
    case M_v_s_##name##_f16: return M_v_##name##_f16; \
    case M_v_s_##name##_f32: return M_v_##name##_f32;

static Opcode vector_twin(Opcode opcode)
{
    switch (opcode) {
    TWINS(add) TWINS(sub) TWINS(mul) TWINS(fmac) TWIN(fmaak_f32) TWIN(fmamk_f32)
    TWINS(min) TWINS(max) TWINS(minimum) TWINS(maximum)
    TWINS(ceil) TWINS(floor) TWINS(trunc) TWINS(rndne)
    TWIN(cvt_f32_i32) TWIN(cvt_f32_u32) TWIN(cvt_i32_f32) TWIN(cvt_u32_f32)
    TWIN(cvt_f16_f32) TWIN(cvt_f32_f16) TWIN(cvt_pk_rtz_f16_f32)
    PSEUDO_SCALAR(exp) PSEUDO_SCALAR(log) PSEUDO_SCALAR(rcp) PSEUDO_SCALAR(rsq) PSEUDO_SCALAR(sqrt)
    case M_s_cvt_hi_f32_f16: return M_v_cvt_f32_f16;
    default: return M_none;
    }
}
// clang-format on

/* A half goes to the low bits, and clears the others. */
static void compute(Wave *wave, const Step *step)
{
    const Part *part = &step->vector->parts[0];
    Lanes result;
    vector_compute_uniform(wave, part, &result);
    wave_write(wave, &part->result.operand, result.u32[0] & bits_low_mask(type_bits(part->result.type)));
}

static void compare(Wave *wave, const Step *step)
{
    Lanes unused;
    wave->scc = vector_compute_uniform(wave, &step->vector->parts[0], &unused) & 1;
}

static void plan_comparison(const Instruction *instruction, Part *part)
{
    part->operation =
        lanes_find_float_compare(mnemonic_type(instruction).bits, mnemonic_relations(instruction));
    part->instruction = instruction;
    for (unsigned i = 0; i < 2; i++)
        part->sources[i] = (Port){instruction->operands[i], (uint8_t)part->operation.types[2 + i]};
}

static void plan_arithmetic(Wave *wave, const Instruction *instruction, Opcode opcode, Part *part)
{
    Instruction *twin = ARENA_NEW(wave->group->simulation->program->arena, Instruction);
    *twin = *instruction;
    twin->opcode = opcode;
    vector_plan_part(wave, twin, part);
    if (instruction->opcode == M_s_cvt_hi_f32_f16)
        part->sources[0].operand.flags |= OPERAND_HIGH;
}

void scalar_float_prepare(Wave *wave, Step *step)
{
    const Instruction *instruction = step->instruction;
    Opcode twin = vector_twin(instruction->opcode);
    bool compares = step->format == FORMAT_SOPC && mnemonic_type(instruction).letter == 'f';
    if (twin == M_none && !compares)
        return;
    VectorPlan *plan = arena_allocate(wave->group->simulation->program->arena, sizeof *plan + sizeof(Part));
    plan->part_count = 1;
    if (compares)
        plan_comparison(instruction, plan->parts);
    else
        plan_arithmetic(wave, instruction, twin, plan->parts);
    step->is_transcendental = plan->parts[0].operation.is_transcendental;
    step->vector = plan;
    step->execute = compares ? compare : compute;
}
