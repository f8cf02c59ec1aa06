/* Launches a kernel as hardware does, from its descriptor alone. */
#include "runtime/simulator/kernel.h"

#include <inttypes.h>

enum { ENTRY_ALIGNMENT = 256, PADDED_SGPR_COUNT = 16, MOST_USER_SGPRS = 16, PRELOAD_HEADER_SIZE = 256 };

/* Under Mesa this stands at the start of a kernel's code, in place of a descriptor: amd_kernel_code_t. */
typedef struct {
    uint32_t version, more_versions[3];
    int64_t entry_offset;
    uint64_t unused[3];
    uint32_t resources1, resources2, properties;
    uint32_t scratch_size, lds_size, gds_size;
    uint64_t arguments_size;
    uint8_t rest[176];
} KernelHeader;
_Static_assert(sizeof(KernelHeader) == 256, "the layout is the driver's");

static uint64_t read_kernel_header(const Program *program, String kernel, Descriptor *descriptor)
{
    enum { USER_SGPR_ENABLES = 0x7f, DYNAMIC_STACK = 1 << 20, ALL_ARE_VGPRS = 63 };
    const Region *symbol = program_find_symbol(program, kernel);
    KernelHeader header;
    if (!symbol || !symbol->bytes || symbol->size < sizeof header)
        return 0;
    memcpy(&header, symbol->bytes, sizeof header);
    if (header.version != 1)
        return 0;
    *descriptor = (Descriptor){.lds_size = header.lds_size,
                               .scratch_size = header.scratch_size,
                               .arguments_size = (uint32_t)header.arguments_size,
                               .entry_offset = header.entry_offset,
                               .resources3 = ALL_ARE_VGPRS, /* it has no field for accumulation registers */
                               .resources1 = header.resources1,
                               .resources2 = header.resources2,
                               .enables = header.properties & (USER_SGPR_ENABLES | ENABLE_WAVE32)};
    if (header.properties & DYNAMIC_STACK)
        descriptor->enables |= ENABLE_DYNAMIC_STACK;
    return symbol->address;
}

/* Gives the descriptor's address, or 0 if the object has no such kernel. */
static uint64_t read_descriptor(const Program *program, String kernel, Descriptor *descriptor)
{
    *descriptor = (Descriptor){.enables = ENABLE_WAVE32};
    if (program->object->target.system == SYSTEM_MESA)
        return read_kernel_header(program, kernel, descriptor);
    const Region *symbol = program_find_descriptor(program, kernel);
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

/* Firmware that can preload arguments fills the SGPRs from `first` and skips the code that would load them.
 * Older firmware does neither. A kernel must work with both, so the seed picks one for each wave. */
static void preload_arguments(Wave *wave, const Descriptor *descriptor, unsigned first)
{
    unsigned count = bit_field(descriptor->preload, 0, 7), offset = 4 * bit_field(descriptor->preload, 7, 9);
    if (!wave->hardware->preloads_arguments)
        wave_fault(wave, "the descriptor asks for preloaded arguments, which this processor lacks");
    if (first + count > MOST_USER_SGPRS)
        wave_fault(wave, "the descriptor preloads arguments beyond the %d user SGPRs", MOST_USER_SGPRS);
    if (!(wave->junk_seed & 1))
        return;
    if (!memory_read(wave->group->simulation->memory, ARGUMENTS_ADDRESS + offset, &wave->sgprs[first],
                     count * sizeof(uint32_t)))
        wave_fault(wave, "the descriptor preloads more than the kernel's arguments");
    wave->pc += PRELOAD_HEADER_SIZE;
}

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
    unsigned next = 0, user_count = bit_field(descriptor->resources2, 1, 5);
    for (unsigned i = 0; i < COUNT_OF(inputs); i++) {
        if (bit_field(descriptor->enables, i, 1)) {
            Operand input = operand_physical(next, inputs[i].count);
            wave_write(wave, &input, inputs[i].value);
            next += inputs[i].count;
        }
    }
    if (bit_field(descriptor->enables, 0, 1))
        wave_set_scratch_descriptor(wave, 0, SCRATCH_ADDRESS);
    unsigned preloaded = bit_field(descriptor->preload, 0, 7);
    if (preloaded)
        preload_arguments(wave, descriptor, next);
    next += preloaded;
    if (next > user_count)
        wave_fault(wave, "the descriptor enables %u user SGPRs but counts %u", next, user_count);
    next = user_count;
    unsigned axes = bit_field(descriptor->resources2, 7, 3);
    if (wave->hardware->has_ids_in_ttmp)
        wave_set_ttmp_ids(wave, bits_length(axes));
    else
        EACH_BIT (axis, axes)
            wave->sgprs[next++] = wave->group->id[axis];
    next += bit_field(descriptor->resources2, 10, 1);
    if (wave->hardware->needs_scratch_set_up && bit_field(descriptor->resources2, 0, 1)) {
        wave->sgprs[next] = (wave->number + 1) * SCRATCH_WAVE_OFFSET;
        wave->scratch_address = SCRATCH_ADDRESS + wave->sgprs[next];
    }
    if (target_has(&wave->group->target, FEATURE_PADDED_USER_SGPRS) && wave->size == 32 &&
        next < PADDED_SGPR_COUNT)
        wave_fault(wave,
                   "the descriptor asks for %u user and system SGPRs; this processor needs %d in wave32",
                   next, PADDED_SGPR_COUNT);
}

static unsigned item_id_count(const Dispatch *dispatch)
{
    return MIN(3, bit_field(dispatch->descriptor.resources2, 11, 2) + 1);
}

/* gfx900 has a VGPR for each id, where later processors pack them into one. */
static unsigned item_id_registers(const Wave *wave, const Dispatch *dispatch)
{
    return wave->hardware->separates_item_ids ? item_id_count(dispatch) : 1;
}

static void give_items(Wave *wave, const Dispatch *dispatch, unsigned item_count)
{
    unsigned first_item = wave->number * wave->size, lane_count = MIN(wave->size, item_count - first_item);
    unsigned registers = item_id_registers(wave, dispatch);
    uint32_t kept = (uint32_t)bits_low_mask(10 * item_id_count(dispatch) / registers);
    Operand exec = wave_mask_operand(wave, REG_EXEC_LO);
    wave_write(wave, &exec, bits_low_mask(lane_count));
    wave_reach_vgprs(wave, registers);
    for (unsigned i = 0; i < registers; i++)
        for (unsigned lane = 0; lane < lane_count; lane++)
            wave_lanes(wave, REG_VGPR0 + i)[lane] =
                pack_item_ids(wave->group->size, first_item + lane) >> 10 * i & kept;
}

/* On gfx9 the last of a wave's SGPRs hold vcc, xnack_mask and flat_scratch, which gfx900 may do without. */
static unsigned sgpr_limit(const Program *program, const Descriptor *descriptor)
{
    if (!program->hardware->shares_sgprs)
        return SCALAR_COUNT;
    if (program->hardware->reserved_sgprs)
        return kernel_allocated_sgprs(descriptor) - program->hardware->reserved_sgprs;
    return kernel_allocated_sgprs(descriptor) - (program->replays ? 4 : 0);
}

/* On gfx942 the rest of those are the accumulation registers. */
static unsigned vgpr_limit(const Group *group, const Descriptor *descriptor)
{
    bool has_accumulators = group->simulation->program->hardware->has_accumulators;
    return MIN(kernel_allocated_vgprs(group, descriptor),
               has_accumulators ? 4 * (bit_field(descriptor->resources3, 0, 6) + 1) : VGPR_COUNT);
}

void kernel_start_wave(Wave *wave, const Dispatch *dispatch, unsigned item_count)
{
    const Descriptor *descriptor = &dispatch->descriptor;
    const Simulation *simulation = wave->group->simulation;
    wave_reset(wave, memory_hash(simulation->seed, simulation->statistics.waves));
    wave->function = dispatch->function;
    wave->pc = dispatch->entry;
    wave->agpr_limit = kernel_allocated_vgprs(wave->group, descriptor) - vgpr_limit(wave->group, descriptor);
    wave->sgpr_limit = sgpr_limit(simulation->program, descriptor);
    if (dispatch->metadata)
        wave->sgpr_limit = MIN(wave->sgpr_limit, dispatch->metadata->sgpr_count);
    wave->mode = mode_of_rsrc1(descriptor->resources1);
    if (wave->hardware->has_fixed_nan_mode && wave->mode & MODE_IEEE)
        wave_fault(wave, "the descriptor sets the bit for IEEE mode, which this processor reserves");
    if (bit_field(descriptor->resources2, 0, 1))
        wave->scratch_limit = descriptor->enables & ENABLE_DYNAMIC_STACK
                                  ? LARGEST_SCRATCH
                                  : MIN(descriptor->scratch_size, LARGEST_SCRATCH);
    give_sgprs(wave, dispatch);
    give_items(wave, dispatch, item_count);
}

/* ---- Launching ---- */

/* A group starts only when all its waves have their registers. They spread over four SIMDs, or over the two
 * of one compute unit on gfx11. */
static void check_group_fits(Wave *wave, const Descriptor *descriptor, unsigned item_count)
{
    const Group *group = wave->group;
    unsigned simd_count = wave->hardware->has_wave32 && !group->spans_compute_units ? 2 : 4;
    unsigned waves_on_a_simd = (item_count - 1) / (wave->size * simd_count) + 1;
    unsigned available = group->target.processor->vgpr_file * 32u / wave->size / waves_on_a_simd;
    unsigned needed = kernel_allocated_vgprs(group, descriptor);
    if (needed > available)
        wave_fault(wave, "a group of %u work-items leaves each wave %u VGPRs, but the descriptor asks for %u",
                   item_count, available, needed);
}

/* What a runtime does before it hands the launch to the hardware. */
static void obey_metadata(Wave *first, Dispatch *dispatch, String kernel)
{
    const Group *group = first->group;
    Program *program = group->simulation->program;
    const KernelMetadata *metadata = program_kernel_metadata(program, kernel);
    if (!metadata)
        wave_fault(first, "the metadata does not list the kernel %.*s", STRING_ARGUMENTS(kernel));
    metadata_check_descriptor(first, metadata, &dispatch->descriptor);
    metadata_check_launch(first, metadata, group->launch);
    check_group_fits(first, &dispatch->descriptor, metadata->max_group_size);
    metadata_place_arguments(first, metadata,
                             memory_find_buffer(group->simulation->memory, ARGUMENTS_ADDRESS));
    /* A linker may add callees that the counts do not cover. Only the descriptor's can make those fail. */
    if (!program->object->linked) {
        dispatch->metadata = metadata;
        first->vgpr_limit =
            MIN(first->vgpr_limit, MAX(metadata->vgpr_count, item_id_registers(first, dispatch)));
    }
}

static void run_grid(Group *group, Dispatch *dispatch, String kernel, uint64_t descriptor_address)
{
    const Descriptor *descriptor = &dispatch->descriptor;
    const Launch *launch = group->launch;
    Wave *first = wave_new(group, 0, vgpr_limit(group, descriptor));
    if (!descriptor_address && group->simulation->program->object->target.system == SYSTEM_MESA)
        wave_fault(first, "%.*s does not start with a kernel's header", STRING_ARGUMENTS(kernel));
    if (!descriptor_address)
        wave_stop(first, SIMULATION_UNSUPPORTED, "the object has no kernel descriptor %.*s.kd",
                  STRING_ARGUMENTS(kernel));

    dispatch->entry = descriptor_address + (uint64_t)descriptor->entry_offset;
    dispatch->function = program_find_code(group->simulation->program, dispatch->entry);
    if (!dispatch->function || !dispatch->function->bytes || dispatch->entry % ENTRY_ALIGNMENT)
        wave_fault(first, "%.*s.kd does not point to code that is aligned to %d bytes",
                   STRING_ARGUMENTS(kernel), ENTRY_ALIGNMENT);
    uint64_t lds_size = (uint64_t)descriptor->lds_size + launch->dynamic_lds;
    uint32_t lds_limit = hardware_lds_size(first->hardware);
    if (lds_size > lds_limit)
        wave_fault(first, "%.*s needs %" PRIu64 " bytes of LDS, and a work-group has %u",
                   STRING_ARGUMENTS(kernel), lds_size, lds_limit);
    uint32_t longer_side = MAX(launch_group_count(launch, 1), launch_group_count(launch, 2));
    if (first->hardware->has_ids_in_ttmp && longer_side > UINT16_MAX + 1)
        wave_stop(first, SIMULATION_UNSUPPORTED,
                  "this processor counts at most 65536 work-groups in y and in z");
    group->spans_compute_units = first->hardware->has_wave32 && bit_field(descriptor->resources1, 29, 1);
    check_group_fits(first, descriptor, launch->group[0] * launch->group[1] * launch->group[2]);
    if (group->simulation->arguments && group->simulation->program->object->target.system == SYSTEM_HSA)
        obey_metadata(first, dispatch, kernel);
    group->arguments_size = descriptor->arguments_size;
    group->lds_size = (uint32_t)lds_size;
    turns_run_grid(first, dispatch);
}

SimulationStatus simulator_launch(Simulation *simulation, String kernel, const Launch *launch)
{
    Dispatch dispatch = {0};
    uint64_t address = read_descriptor(simulation->program, kernel, &dispatch.descriptor);
    bool is_wave32 = dispatch.descriptor.enables & ENABLE_WAVE32 && simulation->program->hardware->has_wave32;
    Group *group = group_new(simulation, is_wave32 ? 32 : 64);
    group->launch = launch;
    MemoryBuffer *arguments = memory_find_buffer(simulation->memory, ARGUMENTS_ADDRESS);
    const MemoryBuffer as_mapped = *arguments;
    if (setjmp(group->stop) == 0)
        run_grid(group, &dispatch, kernel, address);
    *arguments = as_mapped;
    return group->status;
}
