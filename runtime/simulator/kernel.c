/* Launches a kernel as hardware does, from its descriptor alone, and takes the waves of each work-group in
 * turn from barrier to barrier. */
#include "runtime/simulator/wave.h"

#include <inttypes.h>

typedef struct {
    uint32_t lds_size, scratch_size, arguments_size, reserved;
    int64_t entry_offset;
    uint32_t unused[5];
    uint32_t resources3, resources1, resources2;
    uint16_t enables, preload[3];
} Descriptor;
_Static_assert(sizeof(Descriptor) == 64, "the layout is the hardware's");

enum {
    ENABLE_WAVE32 = 1 << 10,
    ENABLE_DYNAMIC_STACK = 1 << 11,
    ENTRY_ALIGNMENT = 256,
    PADDED_SGPR_COUNT = 16
};

typedef struct {
    const Launch *launch;
    Descriptor descriptor;
    Region *function;
    uint64_t entry;
    Wave *waves[MAX_GROUP_SIZE / 32];
    uint32_t id[3], size[3]; /* of the group that is running */
} Dispatch;

static unsigned field(uint32_t word, unsigned low, unsigned width)
{
    return word >> low & (unsigned)bits_low_mask(width);
}

/* Gives the descriptor's address, or 0 if the object has no such kernel. */
static uint64_t read_descriptor(const Program *program, String kernel, Descriptor *descriptor)
{
    const Region *symbol = program_find_symbol(program, kernel, STRING(".kd"));
    *descriptor = (Descriptor){.enables = ENABLE_WAVE32};
    if (!symbol || !symbol->bytes || symbol->size < sizeof *descriptor)
        return 0;
    memcpy(descriptor, symbol->bytes, sizeof *descriptor);
    return symbol->address;
}

uint32_t program_fixed_lds_size(const Program *program, String kernel)
{
    Descriptor descriptor;
    read_descriptor(program, kernel, &descriptor);
    return descriptor.lds_size;
}

/* ---- Starting a wave ---- */

static void give_sgprs(Wave *wave, const Dispatch *dispatch)
{
    const Descriptor *descriptor = &dispatch->descriptor;
    /* In the order of their enable bits. Only gfx900 needs a scratch descriptor or flat scratch base. */
    const struct {
        unsigned count;
        uint64_t value;
    } inputs[] = {
        {4, 0},           {2, DISPATCH_ADDRESS}, {2, QUEUE_ADDRESS},           {2, ARGUMENTS_ADDRESS},
        {2, DISPATCH_ID}, {2, SCRATCH_ADDRESS},  {1, descriptor->scratch_size}};
    unsigned next = 0, user_count = field(descriptor->resources2, 1, 5);
    for (unsigned i = 0; i < COUNT_OF(inputs); i++) {
        if (field(descriptor->enables, i, 1)) {
            Operand input = operand_physical(next, inputs[i].count);
            wave_write(wave, &input, inputs[i].value);
            next += inputs[i].count;
        }
    }
    if (field(descriptor->enables, 0, 1))
        wave_set_scratch_descriptor(wave, 0, SCRATCH_ADDRESS);
    if (next > user_count)
        wave_fault(wave, "the descriptor enables %u user SGPRs but counts %u", next, user_count);
    next = user_count;
    for (unsigned axis = 0; axis < 3; axis++)
        if (field(descriptor->resources2, 7 + axis, 1))
            wave->sgprs[next++] = dispatch->id[axis];
    next += field(descriptor->resources2, 10, 1);
    if (wave->family == FAMILY_GFX900 && field(descriptor->resources2, 0, 1)) {
        wave->sgprs[next] = (wave->number + 1) * SCRATCH_WAVE_OFFSET;
        wave->scratch_address = SCRATCH_ADDRESS + wave->sgprs[next];
    }
    if (target_has(&wave->group->target, FEATURE_PADDED_USER_SGPRS) && wave->size == 32 &&
        next < PADDED_SGPR_COUNT)
        wave_fault(wave,
                   "the descriptor asks for %u user and system SGPRs; this processor needs %d in wave32",
                   next, PADDED_SGPR_COUNT);
}

/* gfx900 has a VGPR for each id, where later processors pack them into one. */
static void give_items(Wave *wave, const Dispatch *dispatch, unsigned item_count)
{
    unsigned first_item = wave->number * wave->size, lane_count = MIN(wave->size, item_count - first_item);
    unsigned id_count = MIN(3, field(dispatch->descriptor.resources2, 11, 2) + 1);
    unsigned registers = wave->family == FAMILY_GFX900 ? id_count : 1;
    uint32_t kept = (uint32_t)bits_low_mask(10 * id_count / registers);
    Operand exec = wave_mask_operand(wave, REG_EXEC_LO);
    wave_write(wave, &exec, bits_low_mask(lane_count));
    wave_reach_vgprs(wave, registers);
    for (unsigned i = 0; i < registers; i++)
        for (unsigned lane = 0; lane < lane_count; lane++)
            wave_lanes(wave, REG_VGPR0 + i)[lane] =
                pack_item_ids(dispatch->size, first_item + lane) >> 10 * i & kept;
}

/* On gfx9 the last of a wave's SGPRs hold vcc, xnack_mask and flat_scratch, which gfx900 may do without. */
static unsigned sgpr_limit(const Program *program, const Descriptor *descriptor)
{
    unsigned reserved = program->family == FAMILY_GFX942 ? 6 : program->replays ? 4 : 0;
    return program->family == FAMILY_GFX11 ? SCALAR_COUNT
                                           : 8 * (field(descriptor->resources1, 6, 4) + 1) - reserved;
}

static unsigned allocated_vgprs(const Group *group, const Descriptor *descriptor)
{
    unsigned granule =
        group->target.wave_size == 32 || group->simulation->program->family == FAMILY_GFX942 ? 8 : 4;
    return (field(descriptor->resources1, 0, 6) + 1) * granule;
}

/* On gfx942 the rest of those are the accumulation registers. */
static unsigned vgpr_limit(const Group *group, const Descriptor *descriptor)
{
    bool has_accumulators = group->simulation->program->family == FAMILY_GFX942;
    return MIN(allocated_vgprs(group, descriptor),
               has_accumulators ? 4 * (field(descriptor->resources3, 0, 6) + 1) : VGPR_COUNT);
}

static void start_wave(Wave *wave, const Dispatch *dispatch, unsigned item_count)
{
    const Descriptor *descriptor = &dispatch->descriptor;
    const Simulation *simulation = wave->group->simulation;
    wave_reset(wave, memory_hash(simulation->seed, simulation->statistics.waves));
    wave->function = dispatch->function;
    wave->pc = dispatch->entry;
    wave->accumulator_limit = allocated_vgprs(wave->group, descriptor) - wave->vgpr_limit;
    wave->sgpr_limit = sgpr_limit(simulation->program, descriptor);
    wave->mode = field(descriptor->resources1, 12, 8) |
                 field(descriptor->resources1, 21, 1) * MODE_DX10_CLAMP |
                 field(descriptor->resources1, 23, 1) * MODE_IEEE;
    if (wave->mode & MODE_ROUNDING)
        wave_stop(wave, SIMULATION_UNSUPPORTED, "the simulator rounds only to nearest");
    if (field(descriptor->resources2, 0, 1))
        wave->scratch_limit = descriptor->enables & ENABLE_DYNAMIC_STACK
                                  ? LARGEST_SCRATCH
                                  : MIN(descriptor->scratch_size, LARGEST_SCRATCH);
    give_sgprs(wave, dispatch);

    give_items(wave, dispatch, item_count);
}

/* ---- Running ---- */

/* A wave that has ended no longer takes part in barriers. */
static void run_waves(Group *group, Wave *const *waves, unsigned count)
{
    for (;;) {
        bool running = false, waiting = false;
        for (unsigned i = 0; i < count; i++) {
            wave_run(waves[i]);
            running |= waves[i]->state == WAVE_RUNNING;
            waiting |= waves[i]->state == WAVE_AT_BARRIER;
        }
        if (running)
            continue;
        waits_release_barrier(group);
        if (!waiting)
            return;
        for (unsigned i = 0; i < count; i++)
            if (waves[i]->state == WAVE_AT_BARRIER)
                waves[i]->state = WAVE_RUNNING;
    }
}

static void run_group(Group *group, Dispatch *dispatch)
{
    for (unsigned axis = 0; axis < 3; axis++)
        dispatch->size[axis] = launch_group_size(dispatch->launch, axis, dispatch->id[axis]);
    unsigned item_count = dispatch->size[0] * dispatch->size[1] * dispatch->size[2];
    unsigned wave_count = (item_count - 1) / group->target.wave_size + 1;
    for (unsigned i = 0; i < wave_count; i++) {
        if (!dispatch->waves[i])
            dispatch->waves[i] = wave_new(group, i, dispatch->waves[0]->vgpr_limit);
        start_wave(dispatch->waves[i], dispatch, item_count);
    }
    fill_with_junk(group->lds, bits_align(group->lds_size, JUNK_BLOCK), dispatch->waves[0]->junk_seed - 1);
    run_waves(group, dispatch->waves, wave_count);
}

static void run_grid(Group *group, Dispatch *dispatch, String kernel, uint64_t descriptor_address)
{
    const Descriptor *descriptor = &dispatch->descriptor;
    const Launch *launch = dispatch->launch;
    Wave *first = dispatch->waves[0] = wave_new(group, 0, vgpr_limit(group, descriptor));
    if (!descriptor_address)
        wave_stop(first, SIMULATION_UNSUPPORTED, "the object has no kernel descriptor %.*s.kd",
                  STRING_ARGUMENTS(kernel));

    dispatch->entry = descriptor_address + (uint64_t)descriptor->entry_offset;
    dispatch->function = program_find_code(group->simulation->program, dispatch->entry);
    if (!dispatch->function || !dispatch->function->bytes || dispatch->entry % ENTRY_ALIGNMENT)
        wave_fault(first, "%.*s.kd does not point to code that is aligned to %d bytes",
                   STRING_ARGUMENTS(kernel), ENTRY_ALIGNMENT);
    uint64_t lds_size = (uint64_t)descriptor->lds_size + launch->dynamic_lds;
    if (lds_size > LDS_LIMIT)
        wave_fault(first, "%.*s needs %" PRIu64 " bytes of LDS, and a work-group has %d",
                   STRING_ARGUMENTS(kernel), lds_size, LDS_LIMIT);
    group->arguments_size = descriptor->arguments_size;
    group->lds_size = (uint32_t)lds_size;
    group->lds = arena_allocate_uncleared(group->arena, bits_align(lds_size, JUNK_BLOCK));

    uint32_t *id = dispatch->id;
    for (id[2] = 0; id[2] < launch_group_count(launch, 2); id[2]++)
        for (id[1] = 0; id[1] < launch_group_count(launch, 1); id[1]++)
            for (id[0] = 0; id[0] < launch_group_count(launch, 0); id[0]++)
                run_group(group, dispatch);
}

SimulationStatus simulator_launch(Simulation *simulation, String kernel, const Launch *launch)
{
    Dispatch dispatch = {.launch = launch};
    uint64_t address = read_descriptor(simulation->program, kernel, &dispatch.descriptor);
    bool is_wave32 =
        dispatch.descriptor.enables & ENABLE_WAVE32 && simulation->program->family == FAMILY_GFX11;
    Group *group = group_new(simulation, is_wave32 ? 32 : 64);
    if (setjmp(group->stop) == 0)
        run_grid(group, &dispatch, kernel, address);
    return group->status;
}
