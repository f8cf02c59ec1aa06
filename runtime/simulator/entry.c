/* Starts one wave in a function or a shader, and lets the host at its registers. */
#include "runtime/simulator/wave.h"

static uint32_t denormal_bits(DenormalMode denormals, Mode keeps_operands, Mode keeps_results)
{
    return (denormals.operands == DENORMALS_FLUSHED ? 0 : keeps_operands) |
           (denormals.results == DENORMALS_FLUSHED ? 0 : keeps_results);
}

static uint32_t mode_of_entry(const WaveEntry *entry)
{
    uint32_t mode = denormal_bits(entry->float_mode.f32, MODE_FLOAT_DENORMALS_IN, MODE_FLOAT_DENORMALS_OUT) |
                    denormal_bits(entry->float_mode.other, MODE_OTHER_DENORMALS_IN, MODE_OTHER_DENORMALS_OUT);
    if (!entry->omits_dx10_clamp)
        mode |= MODE_DX10_CLAMP;
    if (convention_is_shader(entry->convention) == entry->inverts_ieee_mode)
        mode |= MODE_IEEE;
    return mode;
}

Wave *simulator_new_wave(Simulation *simulation, const WaveEntry *entry)
{
    Group *group = group_new(simulation, simulation->program->target.wave_size);
    Wave *wave = wave_new(group, 0, VGPR_COUNT);
    wave_reset(wave, memory_hash(simulation->seed, 0));
    wave->entry = memcpy(ARENA_NEW(group->arena, WaveEntry), entry, sizeof *entry);
    Operand exec = wave_mask_operand(wave, REG_EXEC_LO);
    wave_write(wave, &exec, entry->sets_exec ? entry->exec ^ 3 : entry->exec);
    wave->mode = mode_of_entry(entry);
    wave->scratch_limit = LARGEST_SCRATCH;
    if (entry->has_lds)
        group->lds_size = hardware_lds_size(wave->hardware);
    if (convention_is_shader(entry->convention))
        shader_give_inputs(wave);
    else
        calls_act_as_caller(wave);
    if (entry->launch)
        memcpy(group->id, entry->launch->first_group, sizeof group->id);
    if (wave->hardware->has_ids_in_ttmp)
        wave_set_ttmp_ids(wave, 3);
    return wave;
}

void wave_set_sgpr(Wave *wave, unsigned number, uint32_t value)
{
    wave->sgprs[number] = value;
}

uint32_t wave_sgpr(const Wave *wave, unsigned number)
{
    return wave->sgprs[number];
}

void wave_set_vgpr(Wave *wave, unsigned number, unsigned lane, uint32_t value)
{
    wave_reach_vgprs(wave, number + 1);
    wave_lanes(wave, REG_VGPR0 + number)[lane] = value;
}

uint32_t wave_vgpr(Wave *wave, unsigned number, unsigned lane)
{
    if (wave->state != WAVE_RUNNING)
        wave->vgpr_limit = VGPR_COUNT;
    wave_reach_vgprs(wave, number + 1);
    return wave_lanes(wave, REG_VGPR0 + number)[lane];
}

uint8_t *wave_stack(Wave *wave, unsigned lane)
{
    return storage_scratch(wave, lane, wave->scratch_start, wave->entry->stack_size);
}

uint32_t wave_mode(const Wave *wave)
{
    return wave->mode;
}

bool wave_has_ended(const Wave *wave)
{
    return wave->state == WAVE_ENDED;
}

uint64_t wave_active_lanes(const Wave *wave)
{
    return wave_exec(wave);
}

ExportArray wave_exports(const Wave *wave)
{
    return wave->exports;
}

static void run(Wave *wave)
{
    const WaveEntry *entry = wave->entry;
    wave->function = program_find_symbol(wave->group->simulation->program, entry->name);
    if (!wave->function || !wave->function->is_code)
        wave_stop(wave, SIMULATION_REFUSED, "the object does not define the function %.*s",
                  STRING_ARGUMENTS(entry->name));
    wave->pc = wave->function->address;
    if (convention_is_shader(entry->convention))
        shader_enter(wave);
    else
        calls_push_frame(wave, CALLER_ADDRESS,
                         &(Callee){entry->convention, entry->result_vgprs, entry->writes_other_lanes});
    if (entry->convention == CONVENTION_GFX)
        shader_enter_callable(wave);
    while (wave->state == WAVE_RUNNING)
        wave_run(wave);
    const Step *last = wave->step;
    wave_finish_host(wave);
    wave->step = last;
    if (!wave->shader || wave->state != WAVE_RETURNED)
        return;
    waits_check_settled(wave);
    if (wave->group->simulation->is_pedantic) /* llc leaves them on for "amdgpu-ps-wqm-outputs" */
        shader_check_live(wave, wave_exec(wave), "is still on when the epilog starts");
}

SimulationStatus simulator_run_wave(Wave *wave)
{
    if (setjmp(wave->group->stop) == 0)
        run(wave);
    return wave->group->status;
}
