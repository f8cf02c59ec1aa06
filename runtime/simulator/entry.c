/* Starts one wave in a function or a shader, and holds a function to its calling convention. The registers
 * are spelled out here rather than taken from target/convention.c, so that a mistake there shows. */
#include "runtime/simulator/wave.h"

#include <inttypes.h>

enum {
    S_DISPATCH = 4,
    S_QUEUE = 6,
    S_HIDDEN_ARGUMENTS = 8,
    S_DISPATCH_ID = 10,
    S_GROUP_IDS = 12,
    S_RETURN_ADDRESS = 30,
    S_STACK_POINTER = 32,
    V_ITEM_IDS = 31,
    CALLER_FRAME_SIZE = 16 * 17, /* as aligned as the convention promises, and no more */
};

/* ---- Before the run ---- */

static void set_pair(Wave *wave, unsigned number, uint64_t value)
{
    Operand pair = operand_physical(REG_SGPR0 + number, 2);
    wave_write(wave, &pair, value);
}

static void give_inputs(Wave *wave, const Launch *launch)
{
    set_pair(wave, S_DISPATCH, DISPATCH_ADDRESS);
    set_pair(wave, S_QUEUE, QUEUE_ADDRESS);
    set_pair(wave, S_HIDDEN_ARGUMENTS, launch_hidden_arguments_address(launch));
    set_pair(wave, S_DISPATCH_ID, DISPATCH_ID);
    uint32_t size[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        wave_set_sgpr(wave, S_GROUP_IDS + axis, 0);
        size[axis] = launch_group_size(launch, axis, 0);
    }
    for (unsigned lane = 0; lane < wave->size; lane++)
        wave_set_vgpr(wave, V_ITEM_IDS, lane, pack_item_ids(size, lane));
}

/* gfx900's functions keep their stack with scratch instructions and count s32 in bytes of a lane, or with
 * buffer instructions and count bytes of the wave. A stack pointer of 0 suits both. */
static void give_both_stacks(Wave *wave)
{
    wave->scratch_address = SCRATCH_ADDRESS + SCRATCH_WAVE_OFFSET;
    wave_set_scratch_descriptor(wave, 0, wave->scratch_address);
    set_pair(wave, REG_FLAT_SCRATCH_LO, wave->scratch_address);
}

Wave *simulator_new_wave(Simulation *simulation, const WaveEntry *entry)
{
    Group *group = group_new(simulation, simulation->program->target.wave_size);
    Wave *wave = wave_new(group, 0, VGPR_COUNT);
    wave_reset(wave, memory_hash(simulation->seed, 0));
    wave->entry = memcpy(ARENA_NEW(group->arena, WaveEntry), entry, sizeof *entry);
    Operand exec = wave_mask_operand(wave, REG_EXEC_LO);
    wave_write(wave, &exec, entry->exec);
    wave->mode = MODE_DX10_CLAMP;
    if (!entry->float_mode.f32.operands)
        wave->mode |= MODE_FLOAT_DENORMALS_IN | MODE_FLOAT_DENORMALS_OUT;
    if (!entry->float_mode.other.operands)
        wave->mode |= MODE_OTHER_DENORMALS_IN | MODE_OTHER_DENORMALS_OUT;
    wave->scratch_limit = LARGEST_SCRATCH;
    if (convention_is_shader(entry->convention))
        return wave;

    wave->mode |= MODE_IEEE;
    wave->scratch_start = wave->sgprs[S_STACK_POINTER] =
        wave->family == FAMILY_GFX900 ? 0 : CALLER_FRAME_SIZE;
    if (wave->family == FAMILY_GFX900)
        give_both_stacks(wave);
    set_pair(wave, S_RETURN_ADDRESS, CALLER_ADDRESS);
    waits_enter_function(wave);
    if (entry->launch && entry->convention != CONVENTION_GFX)
        give_inputs(wave, entry->launch);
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

bool wave_has_ended(const Wave *wave)
{
    return wave->state == WAVE_ENDED;
}

ExportArray wave_exports(const Wave *wave)
{
    return wave->exports;
}

/* ---- What a function must restore ---- */

typedef struct {
    uint32_t sgprs[SCALAR_COUNT];
    uint32_t mode;
    const uint32_t *vgprs;
    unsigned vgpr_count; /* the others still hold their first junk */
} Snapshot;

static Snapshot take_snapshot(const Wave *wave)
{
    size_t size = sizeof(uint32_t) * wave->vgpr_ready * wave->size;
    Snapshot snapshot = {.mode = wave->mode, .vgpr_count = wave->vgpr_ready};
    memcpy(snapshot.sgprs, wave->sgprs, sizeof wave->sgprs);
    snapshot.vgprs = memcpy(arena_allocate_uncleared(wave->group->arena, size), wave->vgprs, size);
    return snapshot;
}

static bool is_saved_sgpr(CallingConvention convention, unsigned number)
{
    if (number >= REG_VCC_LO)
        return number >= REG_EXEC_LO;
    if (convention == CONVENTION_GFX)
        return (number >= 4 && number <= 33) || number >= 64; /* with the stack and frame pointers */
    return number >= 30 && (number < 32 || number % 16 < 8 || number >= 96);
}

static bool is_saved_vgpr(unsigned number)
{
    return number >= 40 && number % 16 >= 8;
}

static void check_restored(Wave *wave, const Snapshot *before)
{
    const WaveEntry *entry = wave->entry;
    for (unsigned number = 0; number < SCALAR_COUNT; number++)
        if (wave->sgprs[number] != before->sgprs[number] && is_saved_sgpr(entry->convention, number))
            wave_fault(wave, "returns with 0x%" PRIx32 " in the callee-saved %s, which held 0x%" PRIx32,
                       wave->sgprs[number], wave_name_register(wave, (Register)number),
                       before->sgprs[number]);
    if (wave->mode != before->mode)
        wave_fault(wave, "returns with a changed MODE register");

    uint64_t all = bits_low_mask(wave->size), inactive = entry->writes_other_lanes ? 0 : all & ~entry->exec;
    for (unsigned number = 0; number < wave->vgpr_ready; number++) {
        bool saved = is_saved_vgpr(number) && number >= entry->result_vgprs;
        uint32_t junk[MAX_WAVE_SIZE];
        const uint32_t *old = junk, *lanes = wave_lanes(wave, REG_VGPR0 + number);
        if (number < before->vgpr_count)
            old = before->vgprs + (size_t)number * wave->size;
        else if (saved || inactive)
            wave_vgpr_junk(wave, number, junk);
        EACH_BIT (lane, inactive | (saved ? all & entry->exec : 0))
            if (lanes[lane] != old[lane])
                wave_fault(wave, "returns without restoring %slane %u of %sv%u",
                           inactive >> lane & 1 ? "the inactive " : "", lane,
                           saved ? "the callee-saved " : "", number);
    }
}

/* ---- The run ---- */

/* A shader has only the registers and scratch that its object asks a driver for. */
static void enter_shader(Wave *wave)
{
    const Program *program = wave->group->simulation->program;
    const ObjectSymbol *symbol = &program->object->symbols.items[wave->function - program->symbols];
    ShaderSettings settings;
    wave->shader = wave->function;
    wave->group->lds_size = LDS_LIMIT; /* only a driver knows how much it has */
    if (object_find_shader(program->object, symbol, &settings)) {
        wave->scratch_limit = MIN(settings.scratch_size, LARGEST_SCRATCH);
        wave->vgpr_limit =
            (unsigned)MIN(bits_align(MAX(settings.vgpr_count, 1), 256 / wave->size), VGPR_COUNT);
    }
}

static void run(Wave *wave)
{
    const WaveEntry *entry = wave->entry;
    wave->function = program_find_symbol(wave->group->simulation->program, entry->name, STRING(""));
    if (!wave->function || !wave->function->is_code)
        wave_stop(wave, SIMULATION_REFUSED, "the object does not define the function %.*s",
                  STRING_ARGUMENTS(entry->name));
    wave->pc = wave->function->address;
    if (convention_is_shader(entry->convention))
        enter_shader(wave);
    Snapshot before = take_snapshot(wave);
    while (wave->state == WAVE_RUNNING)
        wave_run(wave);
    if (wave->state == WAVE_RETURNED)
        waits_check_settled(wave);
    if (!wave->shader)
        check_restored(wave, &before);
}

SimulationStatus simulator_run_wave(Wave *wave)
{
    if (setjmp(wave->group->stop) == 0)
        run(wave);
    return wave->group->status;
}
