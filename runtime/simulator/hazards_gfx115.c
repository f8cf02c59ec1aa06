/* The two hazards that came with RDNA 3.5. */
#include "runtime/simulator/hazards.h"

/* ---- A dual issue after DPP ---- */

/* In wait states. ROCm/aotriton issue 183 measured this on gfx1150, and llc 22 does not know of it. */
enum { DPP_SHADOW = 26 };

static void check_dpp_results(Wave *wave, const Use *use)
{
    const Hazards *hazards = &wave->hazards;
    uint64_t written = hazards->dpp_writes[use->first - REG_VGPR0];
    if (written > hazards->dpp_settled && hazards->wait_states - written < DPP_SHADOW)
        wave_hazard(wave, "hazard: a dual issue reads %s within %d wait states of its DPP write",
                    wave_name_register(wave, use->first), DPP_SHADOW);
}

static void follow_dpp(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    const Instruction *instruction = step->instruction;
    if (hazards->drained == hazards->time)
        hazards->dpp_settled = hazards->wait_states;
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        if (step->partner && use->first >= REG_VGPR0 && !use->writes)
            check_dpp_results(wave, use);
    }
    hazards->wait_states +=
        instruction->opcode == M_s_nop ? 1 + (instruction->operands[0].immediate & 15) : 1;
    bool is_dpp = instruction->encoding >= ENCODING_DPP16 && instruction->encoding <= ENCODING_E64_DPP8;
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        for (unsigned part = 0; use->first >= REG_VGPR0 && use->writes && part < use->count; part++)
            hazards->dpp_writes[use->first - REG_VGPR0 + part] = is_dpp ? hazards->wait_states : 0;
    }
}

/* ---- The priority of exports ---- */

/* A wave exports at a raised priority, and then steps back until its exports are out:
 *
 *     s_setprio 2
 *     exp ...
 *     s_setprio 0
 *     s_waitcnt_expcnt null, 0    ; not needed just before s_endpgm
 *     s_nop 0
 *     s_nop 0 */
enum { PAUSE_STATES = 2 };

static void check_pause(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    const Queue *exports = &wave->queues[COUNTER_EXP];
    Opcode opcode = step->instruction->opcode;
    if (opcode == M_s_nop)
        hazards->export_pause += 1 + (step->instruction->operands[0].immediate & 15);
    if (opcode == M_s_nop || opcode == M_s_waitcnt || opcode == M_s_waitcnt_expcnt)
        return;
    if (hazards->export_pause < PAUSE_STATES)
        wave_hazard(wave, "hazard: it needs two s_nop after the s_setprio 0 that follows an export");
    if (opcode != M_s_endpgm && exports->issued != exports->retired)
        wave_hazard(wave, "hazard: it needs a wait on expcnt after the s_setprio 0 that follows an export");
    hazards->export_stage = EXPORTS_OVER;
}

static void follow_exports(Wave *wave, const Step *step)
{
    Hazards *hazards = &wave->hazards;
    const Instruction *instruction = step->instruction;
    if (hazards->export_stage == EXPORTS_PAUSING)
        check_pause(wave, step);
    if (step->format == FORMAT_EXP) {
        if (wave->priority < EXPORT_PRIORITY)
            wave_hazard(wave, "hazard: an export needs s_setprio %d or more", EXPORT_PRIORITY);
        hazards->export_stage = EXPORTS_RUNNING;
    } else if (hazards->export_stage == EXPORTS_RUNNING) {
        if (instruction->opcode != M_s_setprio || instruction->operands[0].immediate != 0)
            wave_hazard(wave, "hazard: the last export of a run needs s_setprio 0 after it");
        hazards->export_stage = EXPORTS_PAUSING;
        hazards->export_pause = 0;
    }
}

void hazards_check_gfx115(Wave *wave, const Step *step)
{
    if (wave->group->simulation->is_pedantic)
        follow_dpp(wave, step);
    if (wave->entry && wave->entry->convention != CONVENTION_COMPUTE_SHADER)
        follow_exports(wave, step);
    hazards_check(wave, step);
}
