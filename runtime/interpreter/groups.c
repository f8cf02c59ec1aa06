/* A whole run, and what its waves know of their work-group and their launch. */
#include "runtime/interpreter/calls.h"
#include "runtime/interpreter/shadow.h"
#include "runtime/interpreter/wave_rules.h"

enum { MAX_PASSES = 16 };

/* ---- Waves and work-groups ---- */

/* Lanes run in lockstep, so what keeps the compiler from moving accesses also orders them within a wave. */
void run_fence(Machine *m, const Step *step)
{
    bool single = step->operation.code == IR_FENCE && step->value->memory.scope == SCOPE_SINGLE_THREAD;
    m->synchronizes |= step->operation.code == IR_FENCE && step->value->memory.scope > SCOPE_WORKGROUP;
    if (!single && m->frame->exec == m->wave->lanes)
        m->wave->synchronized_at = ++m->clock;
}

/* The hardware counts waves, not lanes, and does not wait for those that have finished. */
void run_barrier(Machine *m, const Step *step)
{
    (void)step;
    if (m->frame->exec != m->wave->lanes)
        machine_guess(m, "only some lanes of a wave reach a barrier");
    m->wave->at_barrier = true;
    m->outcome->barriers++;
}

/* Whether it is the work-group's barrier, and the group has other waves. Otherwise its steps do nothing. */
static bool has_company(Machine *m, const Step *step)
{
    enum { GROUP_BARRIER = 0xffff };
    if ((uint16_t)step->operands[0].constant->bits != GROUP_BARRIER)
        machine_stop(m, ENDING_UNSUPPORTED, "the interpreter has no barrier but the work-group's");
    return m->trial->function->convention == CONVENTION_KERNEL &&
           m->group_size[0] * m->group_size[1] * m->group_size[2] > m->wave_size;
}

/* Here the waves meet at the signal. But only the wait orders a wave after what the others did before it. */
void run_barrier_signal(Machine *m, const Step *step)
{
    if (step->result.leaves) /* whether it is the first */
        wave_give_result(m, step, scalar_unknown(m->wave->index == 0, DOUBT_CHOICE));
    if (!has_company(m, step))
        return;
    if (m->wave->has_signalled)
        machine_stop(m, ENDING_UNDEFINED, "a wave signals a barrier twice without waiting for it");
    m->wave->has_signalled = true;
    run_barrier(m, step);
}

void run_barrier_wait(Machine *m, const Step *step)
{
    if (!has_company(m, step))
        return;
    if (!m->wave->has_signalled)
        machine_stop(m, ENDING_UNDEFINED, "a wave waits for a barrier that it has not signalled");
    if (m->frame->exec != m->wave->lanes)
        machine_guess(m, "only some lanes of a wave reach a barrier");
    m->wave->has_signalled = false;
    turns_pass_barrier(m);
}

static uint64_t launch_input(const Machine *m, unsigned code)
{
    switch (code) {
    case CALL(amdgcn_workitem_id_x): return machine_item(m) % m->group_size[0];
    case CALL(amdgcn_workitem_id_y): return machine_item(m) / m->group_size[0] % m->group_size[1];
    case CALL(amdgcn_workitem_id_z): return machine_item(m) / m->group_size[0] / m->group_size[1];
    case CALL(amdgcn_workgroup_id_x): return m->group_id[0];
    case CALL(amdgcn_workgroup_id_y): return m->group_id[1];
    case CALL(amdgcn_workgroup_id_z): return m->group_id[2];
    case CALL(amdgcn_wave_id): return m->wave->index;
    case CALL(amdgcn_dispatch_id): return DISPATCH_ID;
    case CALL(amdgcn_dispatch_ptr): return DISPATCH_ADDRESS;
    case CALL(amdgcn_queue_ptr): return QUEUE_ADDRESS;
    case CALL(amdgcn_implicitarg_ptr): return launch_hidden_arguments_address(&m->trial->launch);
    case CALL(amdgcn_kernarg_segment_ptr): return ARGUMENTS_ADDRESS;
    default: return m->wave_size;
    }
}

/* Inputs come from a kernel, and are handed down only through default and fastcc functions. */
static bool has_input(const Machine *m, unsigned code)
{
    const Frame *frame = m->frame;
    bool is_group_id = code == CALL(amdgcn_workgroup_id_x) || code == CALL(amdgcn_workgroup_id_y) ||
                       code == CALL(amdgcn_workgroup_id_z) || code == CALL(amdgcn_wave_id);
    /* gfx12 keeps these in registers of their own, and gives them to a compute shader too. */
    if (is_group_id && m->interpreter->target->generation == GENERATION_GFX12 &&
        m->trial->function->convention == CONVENTION_COMPUTE_SHADER)
        return true;
    if (code == CALL(amdgcn_wavefrontsize))
        return true;
    if (code == CALL(amdgcn_kernarg_segment_ptr))
        return frame->routine->function->convention == CONVENTION_KERNEL;
    return !frame->lacks_inputs;
}

void rule_launch_input(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)in;
    unsigned code = step->operation.code;
    *out = has_input(m, code) ? scalar_exact(launch_input(m, code)) : scalar_unknown(0, DOUBT_UNDEF);
}

/* ---- A whole run ---- */

/* The trial's arguments, with pointers in place of dynamic LDS and of a kernel's byref data. */
static Argument *resolve_arguments(Machine *m)
{
    const IrFunction *function = m->trial->function;
    Argument *arguments = ARENA_UNCLEARED(m->arena, Argument, function->parameters.count);
    uint64_t lds_end = m->interpreter->dynamic_lds_address + m->trial->extern_lds;
    ARRAY_EACH (i, function->parameters) {
        Argument *argument = &arguments[i];
        *argument = m->trial->arguments[i];
        bool by_reference =
            function->convention == CONVENTION_KERNEL && function->parameters.items[i].attributes & IR_BYREF;
        if (!by_reference && !argument->is_dynamic_lds)
            continue;
        argument->values = ARENA_NEW(m->arena, Scalar);
        argument->values->bits = ARGUMENTS_ADDRESS + argument->offset;
        if (by_reference && function->parameters.items[i].type->bits != 64)
            machine_stop(m, ENDING_UNSUPPORTED, "a byref argument is not in global memory");
        if (argument->is_dynamic_lds) {
            uint64_t address = bits_align(lds_end, DYNAMIC_LDS_ALIGNMENT);
            uint32_t index = object_new(m, (Object){address, argument->size, .space = SPACE_LDS,
                                                    .alignment = bits_trailing_zeros(DYNAMIC_LDS_ALIGNMENT)});
            *argument->values = object_pointer(machine_object(m, index), index, SPACE_LDS);
            lds_end = address + argument->size;
        }
    }
    return arguments;
}

static void run_launch(Machine *m)
{
    static const Step before_the_first = {0};
    m->step = &before_the_first;
    m->host = machine_new_host(m);
    m->arguments = resolve_arguments(m);
    constructors_run(m, IR_KERNEL_INIT);
    turns_run_launch(m);
    m->step = &before_the_first;
    constructors_run(m, IR_KERNEL_FINI);
    m->step = &before_the_first;
    host_finish(m->host);
    if (m->host->guess)
        machine_guess(m, m->host->guess);
}

static void run_until_stopped(Machine *m)
{
    const Trial before = *m->trial;
    if (setjmp(m->stop) == 0)
        run_launch(m);
    /* It may have stopped in a constructor. */
    m->trial->function = before.function;
    m->trial->launch = before.launch;
    m->trial->exec = before.exec;
}

Outcome interpreter_run(Interpreter *interpreter, Trial *trial, const InterpreterOptions *options)
{
    Arena *arena = trial->memory.arena;
    const uint32_t *group = trial->launch.group;
    unsigned wave_size = interpreter->target->wave_size;
    bool is_kernel = trial->function->convention == CONVENTION_KERNEL;
    Machine *m = ARENA_NEW(arena, Machine);
    Outcome outcome;
    interpreter->run++;
    for (unsigned pass = 0; pass == 0 || (m->found_race && pass < MAX_PASSES); pass++) {
        interpreter->pass++;
        interpreter->objects.count = interpreter->module->globals.count + 1;
        outcome = (Outcome){.rest = &trial->memory, .states_killed = true, .states_mode = true};
        outcome.results = ARENA_ARRAY(arena, Scalar, wave_size * trial->function->result.type->scalar_count);
        *m = (Machine){
            interpreter,
            trial,
            options,
            arena,
            &outcome,
            .wave_size = wave_size,
            .lane_count =
                is_kernel ? MIN(wave_size, group[0] * group[1] * group[2]) : bits_length(trial->exec),
            .serial = interpreter->objects.count,
            .shadow = shadow_new(arena),
        };
        if (trial->switches_lanes)
            m->lane_count = wave_size;
        run_until_stopped(m);
    }
    if (m->found_race)
        machine_guess(m, "work-items race in too many places");
    outcome.printed = m->host->printed;
    shadow_report(m);
    events_sort(&outcome);
    return outcome;
}
