/* Scalar instructions that steer a wave: branches, traps, waits, barriers and messages. */
#include "runtime/simulator/wave.h"

enum { MESSAGE_INTERRUPT = 1, TRAP_DEBUG = 3 };

static uint64_t operand_value(const Wave *wave, const Step *step, unsigned index)
{
    return wave_read(wave, &step->instruction->operands[index]);
}

/* ---- Branches and traps ---- */

static void branch(Wave *wave, const Step *step)
{
    bool taken;
    switch (step->instruction->opcode) {
    case M_s_cbranch_scc0: taken = !wave->scc; break;
    case M_s_cbranch_scc1: taken = wave->scc; break;
    case M_s_cbranch_vccz: taken = !wave_mask(wave, REG_VCC_LO); break;
    case M_s_cbranch_vccnz: taken = wave_mask(wave, REG_VCC_LO); break;
    case M_s_cbranch_execz: taken = !wave_exec(wave); break;
    case M_s_cbranch_execnz: taken = wave_exec(wave); break;
    default: taken = true; break;
    }
    uint64_t target = wave->pc + 4 * (uint64_t)bits_sign_extend(operand_value(wave, step, 0), 16);
    /* Other inputs may take the branch. A shader may leave by its end. */
    if (!taken && target - wave->function->address > wave->function->size)
        wave_hazard(wave, "the branch leads out of %.*s", STRING_ARGUMENTS(wave->function->name));
    if (taken)
        wave->pc = target;
}

static void end_program(Wave *wave, const Step *step)
{
    (void)step;
    if (wave->entry && !wave->shader) /* what llvm.trap becomes where there is no trap handler */
        wave_stop(wave, SIMULATION_TRAP, "the wave ends inside a function");
    wave->state = WAVE_ENDED;
}

static void trap(Wave *wave, const Step *step)
{
    if (wave->group->simulation->program->object->target.system != SYSTEM_HSA)
        wave_hazard(wave, "only HSA installs a trap handler");
    if (operand_value(wave, step, 0) != TRAP_DEBUG)
        wave_stop(wave, SIMULATION_TRAP, "the program traps");
}

/* An interrupt only wakes the host, which needs no waking here. Other messages go to the graphics pipeline.
 */
static void send_message(Wave *wave, const Step *step)
{
    if (operand_value(wave, step, 0) == MESSAGE_INTERRUPT) {
        wave->group->simulation->interrupts++;
        return;
    }
    bool has_pipeline = wave->entry && convention_is_shader(wave->entry->convention);
    if (!wave->hardware->frees_vgprs || operand_value(wave, step, 0) != MESSAGE_DEALLOCATE_VGPRS)
        wave_stop(wave,
                  wave->group->simulation->is_pedantic && !has_pipeline ? SIMULATION_FAULT
                                                                        : SIMULATION_UNSUPPORTED,
                  "the simulator knows no message but MSG_INTERRUPT and MSG_DEALLOC_VGPRS");
    wave->has_freed_vgprs = true;
    wave->vgpr_ready = 0;
}

static void halt(Wave *wave, const Step *step)
{
    if (step->instruction->opcode == M_s_sendmsghalt || operand_value(wave, step, 0))
        wave_stop(wave, SIMULATION_UNSUPPORTED, "the wave halts, and the simulator has nothing to wake it");
}

static void run_into_padding(Wave *wave, const Step *step)
{
    (void)step;
    wave_fault(wave, "control runs into padding");
}

/* ---- Waiting ---- */

static void wait_for_lgkm(Wave *wave, unsigned count)
{
    waits_wait(wave, COUNTER_LGKM, count);
    if (count == 0)
        waits_wait(wave, COUNTER_SCALAR, 0);
}

static void wait_for_everything(Wave *wave, const Step *step)
{
    (void)step;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        waits_wait(wave, counter, 0);
    split_barrier_deliver_scc(wave);
}

static void wait_for_counters(Wave *wave, const Step *step)
{
    if (!wave->hardware->split_waitcnt) { /* RDNA 4 ignores the operand */
        wait_for_everything(wave, step);
        return;
    }
    WaitCounts counts = wave->hardware->split_waitcnt((unsigned)operand_value(wave, step, 0));
    waits_wait(wave, COUNTER_VM, counts.vm);
    waits_wait(wave, COUNTER_EXP, counts.exp);
    wait_for_lgkm(wave, counts.lgkm);
}

static void wait_for_counter(Wave *wave, const Step *step)
{
    unsigned count = operand_value(wave, step, 1) & 63;
    switch (step->instruction->opcode) {
    case M_s_waitcnt_vscnt: waits_wait(wave, COUNTER_VS, count); break;
    case M_s_waitcnt_vmcnt: waits_wait(wave, COUNTER_VM, count); break;
    case M_s_waitcnt_expcnt: waits_wait(wave, COUNTER_EXP, count); break;
    default: wait_for_lgkm(wave, count); break;
    }
}

/* gfx12 has an instruction for each counter, and two for pairs. */
static void wait_for_split_counter(Wave *wave, const Step *step)
{
    unsigned operand = (unsigned)operand_value(wave, step, 0);
    unsigned count = bit_field(operand, 0, 6);
    switch (step->instruction->opcode) {
    case M_s_wait_loadcnt: waits_wait(wave, COUNTER_VM, count); break;
    case M_s_wait_storecnt: waits_wait(wave, COUNTER_VS, count); break;
    case M_s_wait_samplecnt: waits_wait(wave, COUNTER_SAMPLE, count); break;
    case M_s_wait_dscnt: waits_wait(wave, COUNTER_LGKM, count); break;
    case M_s_wait_expcnt: waits_wait(wave, COUNTER_EXP, count); break;
    default:
        waits_wait(wave, step->instruction->opcode == M_s_wait_loadcnt_dscnt ? COUNTER_VM : COUNTER_VS,
                   bit_field(operand, 8, 6));
        waits_wait(wave, COUNTER_LGKM, count);
    }
}

static void wait_for_scalar_memory(Wave *wave, const Step *step)
{
    if (operand_value(wave, step, 0) != 0)
        return;
    waits_wait(wave, COUNTER_SCALAR, 0);
    split_barrier_deliver_scc(wave);
}

/* The one event is the wave's turn to export. Nothing says that a kernel's turn ever comes. */
static void wait_for_event(Wave *wave, const Step *step)
{
    enum { DO_NOT_WAIT = 1, WAIT = 2 };
    uint64_t events = operand_value(wave, step, 0);
    bool waits = wave->hardware->asks_for_events ? events & WAIT : !(events & DO_NOT_WAIT);
    if (waits && !wave->entry && wave->group->simulation->is_pedantic)
        wave_hazard(wave, "a kernel waits for its turn to export");
}

static void barrier(Wave *wave, const Step *step)
{
    (void)step;
    for (Counter counter = 0; wave->hardware->drains_before_barrier && counter < COUNTER_COUNT; counter++)
        if (wave->queues[counter].issued != wave->queues[counter].retired)
            wave_hazard(wave, "hazard: this processor must wait for every counter before a barrier");
    wave->group->simulation->barriers++;
    if (wave->entry)
        return; /* it is its group's only wave */
    if (!wave->group->simulation->allows_bare_barriers)
        waits_reach_barrier(wave);
    wave->state = WAVE_AT_BARRIER;
}

static void set_priority(Wave *wave, const Step *step)
{
    wave->priority = operand_value(wave, step, 0) & 3;
}

/* ---- Indexing ---- */

static void switch_indexing(Wave *wave, const Step *step)
{
    bool on = step->instruction->opcode == M_s_set_gpr_idx_on;
    wave->mode = on ? wave->mode | MODE_INDEXING : wave->mode & ~(uint32_t)MODE_INDEXING;
    if (on) /* the index, and which operands get it */
        wave->sgprs[REG_M0] = (wave->sgprs[REG_M0] & ~0xf0ffu) | (operand_value(wave, step, 0) & 255) |
                              (uint32_t)(operand_value(wave, step, 1) & 15) << 12;
}

void step_do_nothing(Wave *wave, const Step *step)
{
    (void)wave;
    (void)step;
}

void control_prepare(Step *step)
{
    switch (step->instruction->opcode) {
    case M_s_branch:
    case M_s_cbranch_scc0:
    case M_s_cbranch_scc1:
    case M_s_cbranch_vccz:
    case M_s_cbranch_vccnz:
    case M_s_cbranch_execz:
    case M_s_cbranch_execnz: step->execute = branch; break;
    case M_s_swappc_b64: step->execute = calls_call; break;
    case M_s_setpc_b64: step->execute = calls_jump; break;
    case M_s_getpc_b64: step->execute = calls_get_pc; break;
    case M_s_endpgm: step->execute = end_program; break;
    case M_s_trap: step->execute = trap; break;
    case M_s_code_end: step->execute = run_into_padding; break;
    case M_s_waitcnt: step->execute = wait_for_counters; break;
    case M_s_waitcnt_vscnt:
    case M_s_waitcnt_vmcnt:
    case M_s_waitcnt_expcnt:
    case M_s_waitcnt_lgkmcnt: step->execute = wait_for_counter; break;
    case M_s_wait_loadcnt:
    case M_s_wait_storecnt:
    case M_s_wait_samplecnt:
    case M_s_wait_dscnt:
    case M_s_wait_expcnt:
    case M_s_wait_loadcnt_dscnt:
    case M_s_wait_storecnt_dscnt: step->execute = wait_for_split_counter; break;
    case M_s_wait_kmcnt: step->execute = wait_for_scalar_memory; break;
    case M_s_setprio: step->execute = set_priority; break;
    case M_s_wait_idle: step->execute = wait_for_everything; break;
    case M_s_barrier: step->execute = barrier; break;
    case M_s_set_gpr_idx_on:
    case M_s_set_gpr_idx_off: step->execute = switch_indexing; break;
    case M_s_nop:
    case M_s_sleep:
    case M_s_wakeup:
    case M_s_sleep_var:
    case M_s_wait_bvhcnt: /* nothing here traces rays */
    case M_s_clause:
    case M_s_delay_alu:
    case M_s_waitcnt_depctr:
    case M_s_set_inst_prefetch_distance:
    case M_s_icache_inv:
    case M_s_incperflevel:
    case M_s_decperflevel:
    case M_s_ttracedata:
    case M_s_ttracedata_imm: step->execute = step_do_nothing; break;
    case M_s_wait_event: step->execute = wait_for_event; break;
    case M_s_sethalt:
    case M_s_sendmsghalt: step->execute = halt; break;
    case M_s_sendmsg: step->execute = send_message; break;
    default: split_barrier_prepare(step);
    }
}
