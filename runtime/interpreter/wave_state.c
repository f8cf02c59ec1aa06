/* The state of a wave and its surroundings: clocks, messages and apertures. */
#include "runtime/interpreter/wave_rules.h"

void wave_give_result(Machine *m, const Step *step, Scalar value)
{
    EACH_BIT (lane, m->frame->exec)
        *machine_place(m, &step->result, lane) = value;
}

static unsigned first_immediate(const Step *step)
{
    return (unsigned)step->operands[0].constant->bits;
}

/* For what changes only how long things take, or what a profiler sees. */
void run_nothing(Machine *m, const Step *step)
{
    (void)m, (void)step;
}

void run_halt(Machine *m, const Step *step)
{
    bool only_resumes = step->operation.code == CALL(amdgcn_s_sethalt) && first_immediate(step) == 0;
    if (!only_resumes)
        machine_stop(m, ENDING_UNSUPPORTED, "the wave halts, and the interpreter has nothing to wake it");
}

/* The wave ends with all its lanes. To whoever waits for a result, that is as bad as a trap. */
void run_end_program(Machine *m, const Step *step)
{
    (void)step;
    const IrFunction *function = m->trial->function;
    if (!convention_is_entry(function->convention) || function->result.type->kind != IR_TYPE_VOID)
        machine_stop(m, ENDING_TRAP, "llvm.amdgcn.endpgm is called");
    if (m->frame->exec != m->wave->lanes)
        machine_guess(m, "some lanes end the wave, and the others may or may not have finished");
    m->wave->frame = NULL;
}

/* The IR leaves the time open. It passes here all the same, so that a loop which waits for it ends. */
uint64_t wave_time(Machine *m)
{
    enum { TICKS_A_STEP = 64 };
    m->changes++;
    return (UINT64_C(1) << 32) + TICKS_A_STEP * m->outcome->steps;
}

void run_clock(Machine *m, const Step *step)
{
    Uint128 time = wave_time(m) & wide_mask(step->operation.type->bits);
    wave_give_result(m, step, scalar_unknown(time, DOUBT_CHOICE));
}

/* An interrupt only wakes the host, which needs no waking here. */
void run_send_message(Machine *m, const Step *step)
{
    enum { INTERRUPT = 1 };
    if (step->operation.code != CALL(amdgcn_s_sendmsg) || first_immediate(step) != INTERRUPT)
        machine_stop(m, ENDING_UNSUPPORTED, "the interpreter has no receiver for message %u",
                     first_immediate(step));
}

/* Of the messages that bring a reply, these only ask a question. */
void run_message_with_reply(Machine *m, const Step *step)
{
    enum { DOORBELL = 128, DRAW_ID = 129, TRAP_MEMORY = 130, REAL_TIME = 131, TRAP_BASE = 133 };
    switch (first_immediate(step)) {
    case REAL_TIME: run_clock(m, step); break;
    case DOORBELL:
    case DRAW_ID:
    case TRAP_MEMORY:
    case TRAP_BASE: wave_give_result(m, step, scalar_unknown(0, DOUBT_CHOICE)); break;
    default: run_send_message(m, step);
    }
}

/* Wherever the compiler places an object, it stays in its segment. */
void rule_segment_test(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    uint64_t aperture = step->operation.code == CALL(amdgcn_is_shared) ? SHARED_APERTURE : PRIVATE_APERTURE;
    Doubt doubt = in[0]->doubt == DOUBT_ADDRESS ? DOUBT_NONE : in[0]->doubt;
    *out = scalar_derived(in[0]->bits >> 32 == aperture >> 32, doubt);
}
