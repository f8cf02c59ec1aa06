/* gfx12's hazard on scalar registers. Once a VALU instruction has read an SGPR, the hardware no longer
 * interlocks later writes of that aligned pair, however much later they come:
 *
 *     v_mov_b32 v0, s4
 *     s_mov_b32 s5, 1
 *     s_wait_alu depctr_sa_sdst(0)    ; without this, the next may read the old s5
 *     v_mov_b32 v1, s5
 *
 * The rules are those of LLVM's AMDGPUWaitSGPRHazards. */
#include "runtime/simulator/hazards.h"

#define VCC_SET ((Uint128)3 << REG_VCC_LO)

/* The SGPRs, vcc and ttmp registers among those of the use, a bit for each. */
static Uint128 scalar_set(const Use *use)
{
    return use->first >= REG_M0 ? 0 : (Uint128)bits_low_mask(use->count) << use->first;
}

static Uint128 whole_pairs(Uint128 set)
{
    const Uint128 even = ~(Uint128)0 / 3;
    return ((set | set >> 1) & even) * 3;
}

static void check_read(Wave *wave, const Use *use, bool is_valu)
{
    Uint128 *rewritten = wave->hazards.rewritten;
    Uint128 set = scalar_set(use);
    /* The scalar unit waits by itself for every VALU result of the kind that it reads. */
    if (set && !is_valu)
        rewritten[set & VCC_SET ? WRITER_VALU_TO_VCC : WRITER_VALU] = 0;
    for (ScalarWriter writer = 0; writer < WRITER_COUNT; writer++)
        if (rewritten[writer] & set)
            wave_hazard(wave,
                        "hazard: %s has been rewritten since a VALU read its pair; it needs s_wait_alu "
                        "with %s 0",
                        wave_name_register(wave, use->first), hazards_cure(writer));
}

static void note_write(Hazards *hazards, const Use *use, bool is_valu)
{
    Uint128 set = scalar_set(use) & hazards->watched;
    ScalarWriter writer = is_valu ? WRITER_VALU : WRITER_SALU;
    if (set & VCC_SET) { /* only its latest writer counts */
        hazards->rewritten[WRITER_SALU] &= ~VCC_SET;
        hazards->rewritten[WRITER_VALU_TO_VCC] = 0;
        writer = is_valu ? WRITER_VALU_TO_VCC : WRITER_SALU;
    }
    hazards->rewritten[writer] |= set;
}

static void check_alu(Wave *wave, const Step *step)
{
    bool is_valu = format_is_valu(step->format);
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        if (use->writes)
            continue;
        check_read(wave, use, is_valu);
        if (is_valu)
            wave->hazards.watched |= whole_pairs(scalar_set(use));
    }
    /* A callee may use its return address at once. */
    if (step->instruction->opcode == M_s_swappc_b64)
        return;
    ARRAY_EACH (i, step->uses)
        if (step->uses.items[i].writes)
            note_write(&wave->hazards, &step->uses.items[i], is_valu);
}

void hazards_check_gfx12(Wave *wave, const Step *step)
{
    bool awaits_writes =
        step->format == FORMAT_SMEM || step->format == FORMAT_MUBUF || step->format == FORMAT_MIMG;
    if (awaits_writes)
        memset(wave->hazards.rewritten, 0, sizeof wave->hazards.rewritten);
    else if (format_is_valu(step->format) || step->format <= FORMAT_SOPP)
        check_alu(wave, step);
    hazards_check(wave, step);
}

void hazards_check_gfx12_call(Wave *wave)
{
    for (ScalarWriter writer = 0; writer < WRITER_COUNT; writer++)
        if (wave->hazards.rewritten[writer])
            wave_hazard(wave,
                        "hazard: leaves the function with an SGPR unsettled; it needs s_wait_alu with %s 0",
                        hazards_cure(writer));
    wave->hazards = (Hazards){.watched = ~(Uint128)0}; /* the other side may have read any */
}
