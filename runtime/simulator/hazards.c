/* Sequences that gfx11 does not interlock. Each is checked along the path that the wave really takes. */
#include "runtime/simulator/wave.h"

enum { TRANSCENDENTAL_SHADOW = 5, MESSAGE_DEALLOCATE_VGPRS = 3 };

static bool uses_overlap(const Use *a, const Use *b)
{
    return a->first < b->first + b->count && b->first < a->first + a->count && a->halves & b->halves;
}

static bool operands_overlap(const Operand *a, const Operand *b)
{
    return operand_is_vgpr(a) && operand_is_vgpr(b) && a->index < b->index + b->width &&
           b->index < a->index + a->width;
}

/* Reading a transcendental result within five VALU instructions, at most one of them transcendental. */
static void check_transcendental_use(Wave *wave, const Step *step, RecentStep *recent)
{
    const Step *producer = recent->step;
    if (wave->valu_time - recent->time > TRANSCENDENTAL_SHADOW) {
        recent->step = NULL;
        return;
    }
    const Use *result = &ARRAY_LAST(producer->uses);
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        if (!uses_overlap(use, result))
            continue;
        if (use->reads)
            wave_fault(wave, "hazard: reads %s too soon after %s; it needs s_waitcnt_depctr with va_vdst 0",
                       wave_name_register(wave, result->first), wave_name_step(wave, producer));
        if (use->first <= result->first && use->first + use->count >= result->first + result->count &&
            !(result->halves & ~use->halves))
            recent->step = NULL; /* the result is gone */
    }
}

static void check_neighbours(Wave *wave, const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    const Instruction *last = wave->last_valu ? wave->last_valu->instruction : NULL;
    switch (instruction->opcode) {
    case M_v_mad_u64_u32:
    case M_v_mad_i64_i32:
        for (unsigned i = 2; i < instruction->operand_count; i++)
            if (operands_overlap(&operands[0], &operands[i]))
                wave_fault(wave, "hazard: the result overlaps a source");
        break;
    case M_v_permlane16_b32:
    case M_v_permlanex16_b32:
    case M_v_permlane64_b32:
        if (last && mnemonic_has(last, "cmpx"))
            wave_fault(wave, "hazard: no VALU instruction since %s", wave_name_step(wave, wave->last_valu));
        break;
    case M_v_wmma_f32_16x16x16_f16:
    case M_v_wmma_f32_16x16x16_bf16:
    case M_v_wmma_f16_16x16x16_f16:
    case M_v_wmma_bf16_16x16x16_bf16:
    case M_v_wmma_i32_16x16x16_iu8:
    case M_v_wmma_i32_16x16x16_iu4:
        if (last && mnemonic_has(last, "wmma") &&
            (operands_overlap(&last->operands[0], &operands[1]) ||
             operands_overlap(&last->operands[0], &operands[2])))
            wave_fault(wave, "hazard: a factor is the result of %s; it needs v_nop between",
                       wave_name_step(wave, wave->last_valu));
        break;
    default: break;
    }
}

static void check_valu(Wave *wave, const Step *step)
{
    for (unsigned i = 0; i < COUNT_OF(wave->transcendentals); i++)
        if (wave->transcendentals[i].step)
            check_transcendental_use(wave, step, &wave->transcendentals[i]);
    check_neighbours(wave, step->instruction);
    wave->valu_time++;
    /* v_nop may be dropped before it separates a v_cmpx from a permlane. */
    if (step->instruction->opcode != M_v_nop || !wave->last_valu || wave->last_valu->format != FORMAT_VOPC)
        wave->last_valu = step;
    if (step->is_transcendental) {
        wave->transcendentals[1] = wave->transcendentals[0];
        wave->transcendentals[0] = (RecentStep){step, wave->valu_time};
    }
}

static void check_deallocation(Wave *wave)
{
    if (!wave->previous || wave->previous->instruction->opcode != M_s_nop)
        wave_fault(wave, "hazard: it needs s_nop before it");
    const Queue *stores = &wave->queues[COUNTER_VS];
    for (uint64_t ticket = stores->retired; ticket < stores->issued; ticket++) {
        const Step *store = stores->steps[ticket % QUEUE_LENGTH];
        if (store->format == FORMAT_SCRATCH)
            wave_fault(wave, "hazard: frees scratch with no wait for %s", wave_name_step(wave, store));
    }
}

void hazards_check(Wave *wave, const Step *step)
{
    const Instruction *instruction = step->instruction;
    if (format_is_valu(step->format)) {
        check_valu(wave, step);
    } else if (step->format >= FORMAT_DS || (instruction->opcode == M_s_waitcnt_depctr &&
                                             (instruction->operands[0].immediate >> 12 & 15) == 0)) {
        memset(wave->transcendentals, 0, sizeof wave->transcendentals);
    } else if (instruction->opcode == M_s_sendmsg &&
               instruction->operands[0].immediate == MESSAGE_DEALLOCATE_VGPRS) {
        check_deallocation(wave);
    }
}
