/* gfx12's barrier in two steps. s_barrier_signal says that the wave has arrived, and publishes what it has
 * waited for so far. s_barrier_wait stops it until every wave has signalled. Here it goes on only when the
 * others have come to their own waits, which is one of the orders that hardware allows. */
#include "runtime/simulator/wave.h"

/* With one wave there is no work-group, and both steps do nothing. */
static bool has_company(Wave *wave, const Step *step)
{
    enum { GROUP_BARRIER = 0xffff };
    const Operand *barrier = &step->instruction->operands[0];
    if (barrier->kind != OPERAND_IMMEDIATE || (uint16_t)barrier->immediate != GROUP_BARRIER)
        wave_stop(wave, SIMULATION_UNSUPPORTED, "the simulator has no barrier but the work-group's");
    const uint32_t *size = wave->group->size;
    return !wave->entry && size[0] * size[1] * size[2] > wave->size;
}

static void signal_barrier(Wave *wave, const Step *step)
{
    Group *group = wave->group;
    group->simulation->barriers++;
    /* AMD's pseudocode clears SCC here, but the hardware leaves it alone (LLVM pull request 143634). */
    if (!has_company(wave, step))
        return;
    if (wave->has_signalled)
        wave_fault(wave, "signals the barrier again without having waited for it");
    wave->has_signalled = true;
    bool is_first = group->signals++ == 0;
    if (!group->simulation->allows_bare_barriers)
        waits_reach_barrier(wave);
    if (group->races)
        races_note_signal(wave);
    if (step->instruction->opcode != M_s_barrier_signal_isfirst)
        return;
    /* The answer is late. Until it comes, SCC holds the wrong one. */
    wave->awaits_scc = true;
    wave->late_scc = is_first;
    wave->scc = !is_first;
}

void split_barrier_deliver_scc(Wave *wave)
{
    if (wave->awaits_scc)
        wave->scc = wave->late_scc;
    wave->awaits_scc = false;
}

static void wait_at_barrier(Wave *wave, const Step *step)
{
    split_barrier_deliver_scc(wave);
    if (!has_company(wave, step))
        return;
    if (!wave->has_signalled)
        wave_fault(wave, "waits for a barrier that it has not signalled, and so for ever");
    wave->has_signalled = false;
    wave->state = WAVE_AT_BARRIER;
}

void split_barrier_prepare(Step *step)
{
    switch (step->instruction->opcode) {
    case M_s_barrier_signal:
    case M_s_barrier_signal_isfirst: step->execute = signal_barrier; break;
    case M_s_barrier_wait: step->execute = wait_at_barrier; break;
    default: break;
    }
}
