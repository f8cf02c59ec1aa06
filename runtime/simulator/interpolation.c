/* Interpolation, and the loads that feed it. m0 says where the wave's parameters lie in LDS, and from bit 16
 * on which of its quads start a new primitive. */
#include "runtime/simulator/interpolation.h"

#include "runtime/model/float_bits.h"
#include "runtime/model/parameters.h"

static uint32_t read_parameter(const Wave *wave, const Instruction *instruction, unsigned lane,
                               Parameter which)
{
    uint32_t m0 = wave->sgprs[REG_M0];
    unsigned primitive = 0;
    for (unsigned quad = 1; quad <= lane / 4; quad++)
        primitive += bit_field(m0, 15 + quad, 1);
    return parameter_word(wave->group->simulation->seed, bit_field(m0, 0, 16), primitive,
                          bit_field(instruction->control, 2, 6), bit_field(instruction->control, 0, 2),
                          which);
}

/* ---- Numbers ---- */

static double as_float(const Wave *wave, uint32_t bits)
{
    bool flushes = !(wave->mode & MODE_FLOAT_DENORMALS_IN) && !(bits & 0x7f800000);
    return float_from_bits(flushes ? bits & 0x80000000 : bits);
}

static double as_half(uint32_t bits, bool is_high)
{
    return half_from_bits(is_high ? bits >> 16 : bits);
}

static uint32_t to_float(const Wave *wave, double exact, bool toward_zero)
{
    float nearest = (float)exact;
    uint32_t bits = float_to_bits(nearest) - (toward_zero && fabsf(nearest) > fabs(exact));
    bool flushes = !(wave->mode & MODE_FLOAT_DENORMALS_OUT) && !(bits & 0x7f800000);
    return flushes ? bits & 0x80000000 : bits;
}

static uint32_t to_half(double exact, bool toward_zero)
{
    uint32_t bits = half_to_bits(exact);
    return bits - (toward_zero && fabsf(half_from_bits(bits)) > fabs(exact));
}

static double clamped(const Instruction *instruction, double value)
{
    return instruction->modifiers & MODIFIER_CLAMP ? fmin(fmax(value, 0), 1) : value;
}

/* ---- gfx9 ---- */

static uint32_t interpolate_lane(Wave *wave, const Instruction *instruction, unsigned lane)
{
    static const Parameter named[] = {PARAMETER_P10, PARAMETER_P20, PARAMETER_P0};
    const Operand *operands = instruction->operands;
    if (instruction->opcode == M_v_interp_mov_f32)
        return read_parameter(wave, instruction, lane, named[operands[1].immediate]);
    uint32_t p0 = read_parameter(wave, instruction, lane, PARAMETER_P0);
    uint32_t p10 = read_parameter(wave, instruction, lane, PARAMETER_P10);
    uint32_t p20 = read_parameter(wave, instruction, lane, PARAMETER_P20);
    double factor = as_float(wave, (uint32_t)wave_read_lane(wave, &operands[1], lane));
    bool is_high = instruction->modifiers & MODIFIER_HIGH_ATTRIBUTE;
    switch (instruction->opcode) {
    case M_v_interp_p1_f32: return to_float(wave, as_float(wave, p10) * factor + as_float(wave, p0), false);
    case M_v_interp_p2_lds_f32: {
        double sum = as_float(wave, (uint32_t)wave_read_lane(wave, &operands[0], lane));
        return to_float(wave, as_float(wave, p20) * factor + sum, false);
    }
    case M_v_interp_p1ll_f16:
        return to_float(wave, as_half(p10, is_high) * factor + as_half(p0, is_high), true);
    default: {
        double sum = as_float(wave, (uint32_t)wave_read_lane(wave, &operands[2], lane));
        return to_half(as_half(p20, is_high) * factor + sum, true);
    }
    }
}

static void interpolate_from_lds(Wave *wave, const Step *step)
{
    enum { TOWARD_ZERO = 3 };
    const Instruction *instruction = step->instruction;
    if (mnemonic_has(instruction, "f16") && bit_field(wave->mode, 2, 2) != TOWARD_ZERO)
        wave_hazard(wave, "needs halves to be rounded toward zero");
    EACH_BIT (lane, wave_exec(wave))
        wave_lanes(wave, instruction->operands[0].index)[lane] = interpolate_lane(wave, instruction, lane);
}

/* ---- gfx11 ---- */

/* The loads write every lane of a quad in which any is active. */
static uint64_t whole_quads(const Wave *wave)
{
    uint64_t lanes = 0;
    EACH_BIT (lane, wave_exec(wave))
        lanes |= UINT64_C(15) << (lane & ~3U);
    return lanes;
}

static void load_parameters(Wave *wave, const Step *step)
{
    uint32_t *result = wave_lanes(wave, step->instruction->operands[0].index);
    EACH_BIT (lane, whole_quads(wave))
        result[lane] = lane % 4 < 3 ? read_parameter(wave, step->instruction, lane, lane % 4) : 0;
}

static void load_directly(Wave *wave, const Step *step)
{
    uint32_t address = bit_field(wave->sgprs[REG_M0], 0, 16) & ~3U,
             type = bit_field(wave->sgprs[REG_M0], 16, 3);
    uint32_t word = parameter_lds_word(wave->group->simulation->seed, address);
    const uint8_t *own = wave->group->lds ? wave_segment_bytes(wave, SEGMENT_LDS, 0, address, 4) : NULL;
    if (own)
        memcpy(&word, own, sizeof word);
    switch (type) {
    case 0: word = (uint8_t)word; break;
    case 1: word = (uint16_t)word; break;
    case 2: break;
    case 4: word = (uint32_t)(int8_t)word; break;
    case 5: word = (uint32_t)(int16_t)word; break;
    default: wave_fault(wave, "m0 names no type of data");
    }
    EACH_BIT (lane, whole_quads(wave))
        wave_lanes(wave, step->instruction->operands[0].index)[lane] = word;
}

static double read_source(const Wave *wave, const Instruction *instruction, unsigned index, unsigned lane,
                          bool is_half)
{
    const Operand *source = &instruction->operands[index];
    uint32_t bits = wave_lanes(wave, source->index)[lane];
    double value = is_half ? as_half(bits, source->flags & OPERAND_HIGH) : as_float(wave, bits);
    return source->flags & OPERAND_NEG ? -value : value;
}

/* The parameters come from the quad's first three lanes, whatever exec is. */
static void interpolate_in_quads(Wave *wave, const Step *step)
{
    const Instruction *instruction = step->instruction;
    bool is_first = mnemonic_has(instruction, "p10"), has_halves = mnemonic_has(instruction, "f16");
    bool toward_zero = mnemonic_has(instruction, "rtz");
    double sums[MAX_WAVE_SIZE];
    EACH_BIT (lane, wave_exec(wave)) {
        unsigned quad = lane & ~3U;
        double slope = read_source(wave, instruction, 1, quad + (is_first ? 1 : 2), has_halves);
        double addend = read_source(wave, instruction, 3, is_first ? quad : lane, has_halves && is_first);
        sums[lane] = clamped(instruction, slope * read_source(wave, instruction, 2, lane, false) + addend);
    }
    uint32_t *result = wave_lanes(wave, instruction->operands[0].index);
    unsigned shift = instruction->operands[0].flags & OPERAND_HIGH ? 16 : 0;
    EACH_BIT (lane, wave_exec(wave)) {
        if (has_halves && !is_first)
            result[lane] = (result[lane] & ~(0xffffU << shift)) | to_half(sums[lane], toward_zero) << shift;
        else
            result[lane] = to_float(wave, sums[lane], toward_zero);
    }
}

/* A VALU instruction may be unfinished unless wait_vdst says otherwise. A memory instruction may not have
 * read its registers until a VALU instruction, an export or a wait has followed it. */
void interpolation_check_direct_load(Wave *wave, const Step *step)
{
    const Hazards *hazards = &wave->hazards;
    Use result = step->uses.items[0];
    unsigned may_remain = bit_field(step->instruction->control, 8, 4);
    uint64_t unfinished = MIN(MIN(hazards->time - hazards->drained, may_remain), RECENT_STEPS);
    for (unsigned age = 0; age < unfinished; age++) {
        const Step *valu = hazards->recent[(hazards->count - 1 - age) % RECENT_STEPS].step;
        if (step_touches(valu, &result, false) || step_touches(valu, &result, true))
            wave_hazard(wave, "hazard: it needs a lower wait_vdst after %s", wave_name_step(wave, valu));
    }
    if (bitset_has(hazards->read_by_memory, result.first - REG_VGPR0))
        wave_hazard(
            wave, "hazard: a memory instruction may still read %s; it needs s_waitcnt_depctr with vm_vsrc 0",
            wave_name_register(wave, result.first));
}

void interpolation_prepare(Wave *wave, Step *step)
{
    const Instruction *instruction = step->instruction;
    if (instruction->opcode == M_lds_param_load || instruction->opcode == M_lds_direct_load) {
        step->execute = instruction->opcode == M_lds_param_load ? load_parameters : load_directly;
        step->counters = 1 << COUNTER_EXP;
    } else if (mnemonic_has(instruction, "interp")) {
        step->execute = wave->hardware->interpolates_in_quads ? interpolate_in_quads : interpolate_from_lds;
        step->waits_for_exports = wave->hardware->interpolates_in_quads;
    }
}
