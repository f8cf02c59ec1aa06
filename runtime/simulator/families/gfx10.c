/* RDNA 2. It starts a wave and finds its scratch as Vega does, and counts its accesses as RDNA 3 does. */
#include "runtime/simulator/access.h"

static WaitCounts split_waitcnt(unsigned operand)
{
    return (WaitCounts){.vm = bit_field(operand, 0, 4) | bit_field(operand, 14, 2) << 4,
                        .exp = bit_field(operand, 4, 3),
                        .lgkm = bit_field(operand, 8, 6)};
}

/* ---- Hazards. It interlocks nearly everything: those of RDNA 1 are gone, and those of RDNA 3 came later. */

static bool is_float_atomic(const Step *step)
{
    return format_is_vmem(step->format) && step->access && step->access->kind == ACCESS_ATOMIC &&
           step->access->type.letter == 'f';
}

static bool is_counter_wait(const Instruction *instruction)
{
    return instruction->opcode == M_s_wait_idle ||
           (mnemonic_has(instruction, "waitcnt") && instruction->opcode != M_s_waitcnt_depctr);
}

/* A float atomic reads the denormal mode late. Three wait states, a VALU instruction or any wait for a
 * counter give it the time. */
static void check_denormal_mode(Wave *wave, const Step *step)
{
    enum { NEEDED = 3 };
    const Instruction *instruction = step->instruction;
    Hazards *hazards = &wave->hazards;
    RecentStep *atomic = &hazards->recent[0];
    if (atomic->step) {
        if (instruction->opcode == M_s_denorm_mode)
            wave_hazard(wave, "hazard: it needs %d wait states after %s", NEEDED,
                        wave_name_step(wave, atomic->step));
        hazards->time +=
            instruction->opcode == M_s_nop ? (uint64_t)(instruction->operands[0].immediate & 15) + 1 : 1;
        if (hazards->time - atomic->time >= NEEDED || format_is_valu(step->format) ||
            is_counter_wait(instruction))
            atomic->step = NULL;
    }
    if (is_float_atomic(step))
        *atomic = (RecentStep){step, hazards->time};
}

static bool writes_own_source(const Step *step, const Use *result)
{
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        if (!use->writes && !use->is_mask && uses_overlap(use, result))
            return true;
    }
    return false;
}

/* The quad sums write part of their result before they have read all of their sources. So does any wave64
 * instruction with a lane mask for its result, since each half of the wave is issued alone; llc ignores that.
 */
static void check_overlap(Wave *wave, const Step *step)
{
    Opcode opcode = step->instruction->opcode;
    bool is_quad_sum =
        opcode == M_v_qsad_pk_u16_u8 || opcode == M_v_mqsad_pk_u16_u8 || opcode == M_v_mqsad_u32_u8;
    bool has_two_halves = wave->size == 64 && wave->group->simulation->is_pedantic;
    if (!is_quad_sum && !has_two_halves)
        return;
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        if (!use->writes)
            continue;
        if (is_quad_sum && writes_own_source(step, use))
            wave_hazard(wave, "hazard: the result overlaps a source");
        if (has_two_halves && use->first <= REG_VCC_LO && use->count == 2 && writes_own_source(step, use))
            wave_hazard(wave, "hazard: the lane mask that it writes overlaps a scalar source");
    }
}

static void check_hazards(Wave *wave, const Step *step)
{
    check_denormal_mode(wave, step);
    if (format_is_valu(step->format))
        check_overlap(wave, step);
}

const Hardware hardware_gfx103 = {
    .has_wave32 = true,
    .separates_item_ids = true,
    .needs_scratch_set_up = true,
    .hides_flat_scratch = true,
    .pixel_lds_unit = 512,
    .keeps_other_half = true,
    .swaps_shifts_for_dpp = true,
    .has_shader_cycles = true,
    .has_gfx10_formats = true,
    .bypasses_by_level = true,
    .counters = {[COUNTER_VM] = {"vmcnt", 63},
                 [COUNTER_VS] = {"vscnt", 63},
                 [COUNTER_LGKM] = {"lgkmcnt", 63},
                 [COUNTER_EXP] = {"expcnt", 7},
                 [COUNTER_SCALAR] = {"lgkmcnt", SCALAR_CAPACITY}},
    .split_waitcnt = split_waitcnt,
    .counts_stores_apart = true,
    .check_hazards = check_hazards,
};
