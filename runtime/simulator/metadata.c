/* A kernel's metadata: reads it as a runtime does, checks it against the descriptor and the launch, and lays
 * out the arguments by it. */
#include "runtime/simulator/kernel.h"

#include "object/message_pack.h"

#include <inttypes.h>

/* ---- Reading ---- */

static uint32_t number_at(String map, const char *key)
{
    String value = pack_find(map, key);
    uint64_t number = pack_take(&value).number;
    return (uint32_t)MIN(number, UINT32_MAX);
}

static String string_at(String map, const char *key)
{
    String value = pack_find(map, key);
    return pack_take(&value).string;
}

static void read_arguments(Arena *arena, String list, KernelMetadata *metadata)
{
    for (uint64_t count = pack_take(&list).number; count && list.length; count--) {
        ListedArgument argument = {string_at(list, ".value_kind"), number_at(list, ".offset"),
                                   number_at(list, ".size"), number_at(list, ".pointee_align")};
        if (string_starts_with(argument.kind, STRING("hidden_")))
            ARRAY_PUSH(arena, metadata->hidden_arguments, argument);
        else
            ARRAY_PUSH(arena, metadata->arguments, argument);
        pack_skip(&list);
    }
}

static const KernelMetadata *read_kernel(Arena *arena, String map)
{
    KernelMetadata *metadata = ARENA_NEW(arena, KernelMetadata);
    *metadata = (KernelMetadata){
        .arguments_size = number_at(map, ".kernarg_segment_size"),
        .arguments_align = number_at(map, ".kernarg_segment_align"),
        .lds_size = number_at(map, ".group_segment_fixed_size"),
        .scratch_size = number_at(map, ".private_segment_fixed_size"),
        .sgpr_count = number_at(map, ".sgpr_count"),
        .vgpr_count = number_at(map, ".vgpr_count"),
        .wave_size = number_at(map, ".wavefront_size"),
        .max_group_size = number_at(map, ".max_flat_workgroup_size"),
        .has_dynamic_stack = number_at(map, ".uses_dynamic_stack"),
        .has_uniform_groups = number_at(map, ".uniform_work_group_size"),
    };
    String required = pack_find(map, ".reqd_workgroup_size");
    pack_take(&required); /* the array's head */
    for (unsigned axis = 0; axis < 3; axis++)
        metadata->required_group_size[axis] = (uint32_t)pack_take(&required).number;
    read_arguments(arena, pack_find(map, ".args"), metadata);
    return metadata;
}

/* A runtime goes from a kernel's entry to its descriptor by the name in .symbol. */
static void index_kernels(Program *program, String note)
{
    String list = pack_find(note, "amdhsa.kernels");
    for (uint64_t count = pack_take(&list).number; count && list.length; count--) {
        Region *descriptor = program_find_symbol(program, string_at(list, ".symbol"));
        if (descriptor && !descriptor->packed_metadata.length) /* of weak kernels, a linker keeps the first */
            descriptor->packed_metadata = list;
        pack_skip(&list);
    }
}

const KernelMetadata *program_kernel_metadata(Program *program, String kernel)
{
    if (!program->has_indexed_kernels)
        index_kernels(program, program->object->metadata);
    program->has_indexed_kernels = true;
    Region *descriptor = program_find_descriptor(program, kernel);
    if (!descriptor || !descriptor->packed_metadata.length)
        return NULL;
    if (!descriptor->metadata)
        descriptor->metadata = read_kernel(program->arena, descriptor->packed_metadata);
    return descriptor->metadata;
}

/* ---- Checking ---- */

static void check_equal(Wave *wave, const char *key, uint32_t listed, uint32_t described)
{
    if (listed != described)
        wave_fault(wave, "the metadata's %s is %" PRIu32 ", but the descriptor has %" PRIu32, key, listed,
                   described);
}

static void check_within(Wave *wave, const char *key, uint32_t listed, uint32_t allocated)
{
    if (listed > allocated)
        wave_fault(wave, "the metadata's %s is %" PRIu32 ", but the descriptor asks for only %" PRIu32, key,
                   listed, allocated);
}

void metadata_check_descriptor(Wave *wave, const KernelMetadata *metadata, const Descriptor *descriptor)
{
    check_equal(wave, ".group_segment_fixed_size", metadata->lds_size, descriptor->lds_size);
    check_equal(wave, ".private_segment_fixed_size", metadata->scratch_size, descriptor->scratch_size);
    check_equal(wave, ".wavefront_size", metadata->wave_size, wave->size);
    if (wave->group->simulation->program->object->target.code_object_version >= 5)
        check_equal(wave, ".uses_dynamic_stack", metadata->has_dynamic_stack,
                    (descriptor->enables & ENABLE_DYNAMIC_STACK) != 0);
    if (descriptor->arguments_size) /* 0 states nothing */
        check_equal(wave, ".kernarg_segment_size", (uint32_t)bits_align(metadata->arguments_size, 4),
                    (uint32_t)bits_align(descriptor->arguments_size, 4));
    check_within(wave, ".vgpr_count", metadata->vgpr_count, kernel_allocated_vgprs(wave->group, descriptor));
    if (wave->hardware->shares_sgprs)
        check_within(wave, ".sgpr_count", metadata->sgpr_count, kernel_allocated_sgprs(descriptor));
    if (!bits_is_power_of_two(metadata->arguments_align))
        wave_fault(wave, "the metadata's .kernarg_segment_align is no power of two");
    if (metadata->max_group_size > MAX_GROUP_SIZE)
        wave_fault(wave, "the metadata allows a group of more than %d work-items", MAX_GROUP_SIZE);
}

void metadata_check_launch(Wave *wave, const KernelMetadata *metadata, const Launch *launch)
{
    uint32_t size = launch->group[0] * launch->group[1] * launch->group[2];
    if (size > metadata->max_group_size)
        wave_fault(wave, "a group has %" PRIu32 " work-items, but the metadata allows only %" PRIu32, size,
                   metadata->max_group_size);
    const uint32_t *required = metadata->required_group_size;
    if (required[0] && memcmp(required, launch->group, sizeof launch->group) != 0)
        wave_fault(wave, "the metadata requires a group of %" PRIu32 "x%" PRIu32 "x%" PRIu32, required[0],
                   required[1], required[2]);
}

/* ---- Arguments ---- */

enum { ABSENT = 255 };

typedef struct {
    const char *kind;
    uint8_t size;
    uint8_t offset, offset_in_version_4; /* among the hidden arguments that launch_map writes */
} HiddenArgument;

// clang-format off
static const HiddenArgument hidden_arguments[] = {
    {"hidden_block_count_x",      4,   0, ABSENT},
    {"hidden_block_count_y",      4,   4, ABSENT},
    {"hidden_block_count_z",      4,   8, ABSENT},
    {"hidden_group_size_x",       2,  12, ABSENT},
    {"hidden_group_size_y",       2,  14, ABSENT},
    {"hidden_group_size_z",       2,  16, ABSENT},
    {"hidden_remainder_x",        2,  18, ABSENT},
    {"hidden_remainder_y",        2,  20, ABSENT},
    {"hidden_remainder_z",        2,  22, ABSENT},
    {"hidden_global_offset_x",    8,  40, 0},
    {"hidden_global_offset_y",    8,  48, 8},
    {"hidden_global_offset_z",    8,  56, 16},
    {"hidden_grid_dims",          2,  64, ABSENT},
    {"hidden_printf_buffer",      8,  72, 24},
    {"hidden_hostcall_buffer",    8,  80, 24},
    {"hidden_multigrid_sync_arg", 8,  88, 48},
    {"hidden_heap_v1",            8,  96, ABSENT},
    {"hidden_default_queue",      8, 104, 32},
    {"hidden_completion_action",  8, 112, 40},
    {"hidden_dynamic_lds_size",   4, 120, ABSENT},
    {"hidden_private_base",       4, 192, ABSENT},
    {"hidden_shared_base",        4, 196, ABSENT},
    {"hidden_queue_ptr",          8, 200, ABSENT},
};
// clang-format on

/* Arguments move from the launch's bytes to new ones. */
typedef struct {
    Wave *wave;
    const KernelMetadata *metadata;
    MemoryBuffer given;
    uint8_t *placed;
} Placement;

/* Of no size if this code object version, or the launch, lacks it. */
static ArgumentPlace place_of_hidden(const Placement *placement, const HiddenArgument *hidden)
{
    const Group *group = placement->wave->group;
    bool is_version_4 = group->simulation->program->object->target.code_object_version == 4;
    unsigned offset = is_version_4 ? hidden->offset_in_version_4 : hidden->offset;
    uint64_t start = launch_hidden_arguments_address(group->launch) - ARGUMENTS_ADDRESS + offset;
    if (offset == ABSENT || start + hidden->size > placement->given.size)
        return (ArgumentPlace){0};
    return (ArgumentPlace){(uint32_t)start, hidden->size};
}

static void erase(const Placement *placement, ArgumentPlace place)
{
    uint64_t seed = placement->wave->group->simulation->seed;
    for (uint32_t i = place.offset; i < place.offset + place.size; i++)
        placement->placed[i] = (uint8_t)memory_hash(seed, i) | 1;
}

static bool is_in_segment(const Placement *placement, const ListedArgument *listed)
{
    return (uint64_t)listed->offset + listed->size <= placement->metadata->arguments_size;
}

static void move(const Placement *placement, ArgumentPlace from, const ListedArgument *to)
{
    if (to->size != from.size)
        wave_fault(placement->wave,
                   "the metadata gives the %.*s argument at %" PRIu32 " a size of %" PRIu32 ", not %" PRIu32,
                   STRING_ARGUMENTS(to->kind), to->offset, to->size, from.size);
    if (!is_in_segment(placement, to))
        wave_fault(placement->wave, "the metadata has an argument at %" PRIu32 ", past the segment's end",
                   to->offset);
    memcpy(placement->placed + to->offset, placement->given.bytes + from.offset, from.size);
}

static void move_hidden(const Placement *placement, const ListedArgument *listed)
{
    if (string_equal(listed->kind, STRING("hidden_none")))
        return;
    /* llc lists them all even where "amdgpu-implicitarg-num-bytes" cuts the segment short. */
    if (!is_in_segment(placement, listed) && !placement->wave->group->simulation->is_pedantic)
        return;
    for (size_t i = 0; i < COUNT_OF(hidden_arguments); i++) {
        if (!string_equal(listed->kind, string_from(hidden_arguments[i].kind)))
            continue;
        ArgumentPlace place = place_of_hidden(placement, &hidden_arguments[i]);
        if (place.size) {
            move(placement, place, listed);
            return;
        }
    }
    wave_fault(placement->wave, "the metadata lists %.*s, which its code object version lacks",
               STRING_ARGUMENTS(listed->kind));
}

void metadata_place_arguments(Wave *wave, const KernelMetadata *metadata, MemoryBuffer *segment)
{
    enum { MOST_SPARE_BYTES = 1 << 16 };
    const Simulation *simulation = wave->group->simulation;
    if (metadata->arguments.count != simulation->argument_count)
        wave_fault(wave, "the metadata lists %" PRIu32 " arguments, and the kernel has %" PRIu32,
                   metadata->arguments.count, simulation->argument_count);
    if (metadata->arguments_size > segment->size + MOST_SPARE_BYTES)
        wave_fault(wave, "the metadata's .kernarg_segment_size is far more than the arguments take");
    uint64_t size = MAX(segment->size, metadata->arguments_size);
    Placement placement = {wave, metadata, *segment, arena_allocate(wave->group->arena, size)};
    memcpy(placement.placed, segment->bytes, segment->size);
    for (uint32_t i = 0; i < simulation->argument_count; i++)
        erase(&placement, simulation->arguments[i]);
    for (size_t i = 0; i < COUNT_OF(hidden_arguments); i++)
        erase(&placement, place_of_hidden(&placement, &hidden_arguments[i]));
    ARRAY_EACH (i, metadata->arguments)
        move(&placement, simulation->arguments[i], &metadata->arguments.items[i]);
    ARRAY_EACH (i, metadata->hidden_arguments)
        move_hidden(&placement, &metadata->hidden_arguments.items[i]);
    segment->bytes = placement.placed;
    segment->size = size;
}
