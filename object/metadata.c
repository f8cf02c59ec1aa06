/* The note that tells HSA's runtime how to launch each kernel. Keys are in alphabetical order, because the
 * assembler sorts them and an object must not depend on who wrote it. */
#include "object/metadata.h"

#include "object/descriptor.h"
#include "object/message_pack.h"
#include "support/bits.h"
#include "support/memory_model.h"
#include "target/target_id.h"

const char *const metadata_argument_kinds[] = {
    "by_value", "global_buffer", "dynamic_shared_pointer", "image", "sampler", "pipe", "queue", NULL};
const char *const metadata_accesses[] = {"none", "read_only", "write_only", "read_write", NULL};
const char *const metadata_kernel_kinds[] = {"normal", "init", "fini", NULL};
const char metadata_spaces[9][12] = {[SPACE_FLAT] = "generic",
                                     [SPACE_GLOBAL] = "global",
                                     [SPACE_LDS] = "local",
                                     [SPACE_CONSTANT] = "constant",
                                     [SPACE_PRIVATE] = "private"};

static void put_number(PackMap *map, String key, uint64_t number)
{
    pack_number(pack_key(map, key), number);
}

static void put_numbers(PackMap *map, String key, const uint32_t *numbers, unsigned count)
{
    pack_open(pack_key(map, key), PACK_ARRAY, count);
    for (unsigned i = 0; i < count; i++)
        pack_number(map->out, numbers[i]);
}

/* These three leave out what is empty, zero or false. */
static void put_string(PackMap *map, String key, String value)
{
    if (value.length)
        pack_string(pack_key(map, key), value);
}

static void put_word(PackMap *map, String key, const char *const *words, unsigned value)
{
    if (value)
        put_string(map, key, string_from(words[value]));
}

static void put_flag(PackMap *map, String key, bool is_set)
{
    if (is_set)
        pack_boolean(pack_key(map, key), true);
}

static void put_argument(Text *out, const KernelArgument *argument, const char *kind)
{
    bool is_shared = argument->kind == ARGUMENT_DYNAMIC_SHARED_POINTER;
    PackMap map = pack_begin_map(out);
    put_word(&map, STRING(".access"), metadata_accesses, argument->access);
    put_word(&map, STRING(".actual_access"), metadata_accesses, argument->actual_access);
    if (is_shared || argument->kind == ARGUMENT_GLOBAL_BUFFER)
        put_string(&map, STRING(".address_space"), string_from(metadata_spaces[argument->space]));
    put_flag(&map, STRING(".is_const"), argument->is_const);
    put_flag(&map, STRING(".is_pipe"), argument->is_pipe);
    put_flag(&map, STRING(".is_restrict"), argument->is_restrict);
    put_flag(&map, STRING(".is_volatile"), argument->is_volatile);
    put_string(&map, STRING(".name"), argument->name);
    put_number(&map, STRING(".offset"), argument->offset);
    if (is_shared || argument->space == SPACE_LDS)
        put_number(&map, STRING(".pointee_align"), MAX(argument->pointee_align, 1));
    put_number(&map, STRING(".size"), argument->size);
    put_string(&map, STRING(".type_name"), argument->type_name);
    put_string(&map, STRING(".value_kind"), string_from(kind));
    pack_end_map(&map);
}

/* ---- Hidden arguments, which the runtime fills in if they are listed ---- */

/* Beside the RuntimeServices, what else makes a kernel list one. */
enum { ALWAYS = 0, FOR_PRINTF = ALL_SERVICES + 1, FOR_DYNAMIC_LDS = 2 * FOR_PRINTF };
enum { NEVER = 255 };

typedef struct {
    char kind[28];
    uint8_t size;
    uint8_t offsets[2]; /* in code object version 4, and later */
    uint8_t use;
} HiddenArgument;

/* In order of offset in either version. Of two with one offset, the first that is wanted gets it. */
/* clang-format off */
static const HiddenArgument hidden_arguments[] = {
    {"hidden_block_count_x",      4, {NEVER, 0},     ALWAYS},
    {"hidden_block_count_y",      4, {NEVER, 4},     ALWAYS},
    {"hidden_block_count_z",      4, {NEVER, 8},     ALWAYS},
    {"hidden_group_size_x",       2, {NEVER, 12},    ALWAYS},
    {"hidden_group_size_y",       2, {NEVER, 14},    ALWAYS},
    {"hidden_group_size_z",       2, {NEVER, 16},    ALWAYS},
    {"hidden_remainder_x",        2, {NEVER, 18},    ALWAYS},
    {"hidden_remainder_y",        2, {NEVER, 20},    ALWAYS},
    {"hidden_remainder_z",        2, {NEVER, 22},    ALWAYS},
    {"hidden_global_offset_x",    8, {0,     40},    ALWAYS},
    {"hidden_global_offset_y",    8, {8,     48},    ALWAYS},
    {"hidden_global_offset_z",    8, {16,    56},    ALWAYS},
    {"hidden_grid_dims",          2, {NEVER, 64},    ALWAYS},
    {"hidden_printf_buffer",      8, {24,    72},    FOR_PRINTF},
    {"hidden_hostcall_buffer",    8, {24,    80},    SERVICE_HOST_CALLS},
    {"hidden_none",               8, {24,    NEVER}, ALWAYS},
    {"hidden_multigrid_sync_arg", 8, {NEVER, 88},    SERVICE_MULTI_GRID},
    {"hidden_heap_v1",            8, {NEVER, 96},    SERVICE_HEAP},
    {"hidden_default_queue",      8, {32,    104},   SERVICE_DEFAULT_QUEUE},
    {"hidden_none",               8, {32,    NEVER}, ALWAYS},
    {"hidden_completion_action",  8, {40,    112},   SERVICE_COMPLETION_ACTION},
    {"hidden_none",               8, {40,    NEVER}, ALWAYS},
    {"hidden_multigrid_sync_arg", 8, {48,    NEVER}, SERVICE_MULTI_GRID},
    {"hidden_none",               8, {48,    NEVER}, ALWAYS},
    {"hidden_dynamic_lds_size",   4, {NEVER, 120},   FOR_DYNAMIC_LDS},
    {"hidden_queue_ptr",          8, {NEVER, 200},   SERVICE_QUEUE_POINTER},
};
/* clang-format on */

static unsigned offset_of(const Target *target, const HiddenArgument *hidden)
{
    return hidden->offsets[target->code_object_version >= 5];
}

static bool is_wanted(const Kernel *kernel, const HiddenArgument *hidden)
{
    if (hidden->use == FOR_PRINTF)
        return kernel->has_printf_buffer;
    if (hidden->use == FOR_DYNAMIC_LDS)
        return kernel->has_dynamic_lds;
    return !(hidden->use & kernel->declined_services);
}

/* Returns how many the kernel lists. */
static unsigned list_hidden_arguments(const Target *target, const Kernel *kernel,
                                      const HiddenArgument **listed)
{
    if (!kernel->has_hidden_arguments)
        return 0;
    uint32_t room = kernel_segment_size(target, kernel) - kernel_hidden_offset(target, kernel);
    unsigned count = 0;
    unsigned end = 0;
    for (size_t i = 0; i < COUNT_OF(hidden_arguments); i++) {
        const HiddenArgument *hidden = &hidden_arguments[i];
        unsigned offset = offset_of(target, hidden);
        if (offset == NEVER || offset < end || offset + hidden->size > room || !is_wanted(kernel, hidden))
            continue;
        listed[count++] = hidden;
        end = offset + hidden->size;
    }
    return count;
}

void metadata_note_hidden_argument(Kernel *kernel, String kind)
{
    kernel->has_hidden_arguments = true;
    for (size_t i = 0; i < COUNT_OF(hidden_arguments); i++) {
        if (string_equal(kind, string_from(hidden_arguments[i].kind))) {
            kernel->declined_services &= (uint8_t)~hidden_arguments[i].use;
            kernel->has_printf_buffer |= hidden_arguments[i].use == FOR_PRINTF;
            kernel->has_dynamic_lds |= hidden_arguments[i].use == FOR_DYNAMIC_LDS;
        }
    }
}

unsigned metadata_services_at(const Target *target, uint64_t offset, uint64_t size)
{
    unsigned services = 0;
    for (size_t i = 0; i < COUNT_OF(hidden_arguments); i++) {
        unsigned start = offset_of(target, &hidden_arguments[i]);
        if (start != NEVER && offset < start + hidden_arguments[i].size && start < offset + size)
            services |= hidden_arguments[i].use & ALL_SERVICES;
    }
    return services;
}

/* ---- Kernels ---- */

static void put_arguments(Text *out, const Target *target, const Kernel *kernel)
{
    const HiddenArgument *hidden[COUNT_OF(hidden_arguments)];
    unsigned hidden_count = list_hidden_arguments(target, kernel, hidden);
    pack_open(out, PACK_ARRAY, kernel->arguments.count + hidden_count);
    ARRAY_EACH (i, kernel->arguments)
        put_argument(out, &kernel->arguments.items[i],
                     metadata_argument_kinds[kernel->arguments.items[i].kind]);
    for (unsigned i = 0; i < hidden_count; i++) {
        KernelArgument argument = {.offset =
                                       kernel_hidden_offset(target, kernel) + offset_of(target, hidden[i]),
                                   .size = hidden[i]->size};
        put_argument(out, &argument, hidden[i]->kind);
    }
}

static void put_group_counts(PackMap *map, const Kernel *kernel)
{
    static const char *const keys[] = {".max_num_workgroups_x", ".max_num_workgroups_y",
                                       ".max_num_workgroups_z"};
    for (unsigned axis = 0; axis < 3; axis++)
        if (kernel->max_group_count[axis] && kernel->max_group_count[axis] != UINT32_MAX)
            put_number(map, string_from(keys[axis]), kernel->max_group_count[axis]);
}

static void put_kernel(Text *out, const Target *target, const Symbol *symbol)
{
    const Kernel *kernel = symbol->kernel;
    const Resources *resources = &symbol->resources;
    bool is_version_5 = target->code_object_version >= 5;
    uint8_t descriptor[DESCRIPTOR_SIZE];
    descriptor_build(target, symbol, descriptor);

    PackMap map = pack_begin_map(out);
    if (target_has(target, FEATURE_ACCUMULATORS))
        put_number(&map, STRING(".agpr_count"), resources->accumulator_count);
    put_arguments(pack_key(&map, STRING(".args")), target, kernel);
    put_number(&map, STRING(".group_segment_fixed_size"), symbol->lds_size);
    put_number(&map, STRING(".kernarg_segment_align"),
               MAX(kernel->arguments_align, kernel->has_hidden_arguments ? 8U : 4U));
    put_number(&map, STRING(".kernarg_segment_size"), kernel_segment_size(target, kernel));
    put_word(&map, STRING(".kind"), metadata_kernel_kinds, kernel->kind);
    if (kernel->opencl_version[0]) {
        put_string(&map, STRING(".language"), STRING("OpenCL C"));
        put_numbers(&map, STRING(".language_version"), kernel->opencl_version, 2);
    }
    put_number(&map, STRING(".max_flat_workgroup_size"), kernel->max_group_size);
    put_group_counts(&map, kernel);
    put_string(&map, STRING(".name"), symbol->name);
    put_number(&map, STRING(".private_segment_fixed_size"), resources->stack_size);
    if (kernel->required_group_size[0])
        put_numbers(&map, STRING(".reqd_workgroup_size"), kernel->required_group_size, 3);
    put_number(&map, STRING(".sgpr_count"), descriptor_sgpr_total(target, resources));
    put_string(&map, STRING(".symbol"), descriptor_name(out->arena, symbol->name));
    if (is_version_5 && kernel->uniform_group_size)
        put_number(&map, STRING(".uniform_work_group_size"), 1);
    if (is_version_5)
        pack_boolean(pack_key(&map, STRING(".uses_dynamic_stack")),
                     descriptor_get(descriptor, DESCRIPTOR_DYNAMIC_STACK));
    put_string(&map, STRING(".vec_type_hint"), kernel->vector_type_hint);
    put_number(&map, STRING(".vgpr_count"), descriptor_vgprs_used(resources));
    put_number(&map, STRING(".wavefront_size"), target->wave_size);
    if (is_version_5 && target_has(target, FEATURE_WAVE32))
        put_number(&map, STRING(".workgroup_processor_mode"), !target_has(target, FEATURE_CU_MODE));
    if (kernel->group_size_hint[0])
        put_numbers(&map, STRING(".workgroup_size_hint"), kernel->group_size_hint, 3);
    pack_end_map(&map);
}

/* ---- The module ---- */

/* The assembler insists on its own spelling: four parts, with "unknown" for a missing vendor or system. */
void metadata_print_target(Text *out, const Target *target, String triple)
{
    triple = triple.length ? triple : string_from(target_usual_triple(target));
    for (size_t part = 0, at = 0; part < 4; part++, at++) {
        size_t start = out->length;
        for (; at < triple.length && triple.bytes[at] != '-'; at++)
            if (triple.bytes[at] > ' ' && triple.bytes[at] != '"' && triple.bytes[at] != '\\')
                text_char(out, triple.bytes[at]);
        text_put(out, out->length == start && part < 3 ? "unknown-" : "-");
    }
    target_print_id(out, target);
}

static void put_kernels(Text *out, const Target *target, const SymbolArray *symbols)
{
    uint32_t count = 0;
    ARRAY_EACH (i, *symbols)
        count += symbol_has_descriptor(target, &symbols->items[i]);
    pack_open(out, PACK_ARRAY, count);
    ARRAY_EACH (i, *symbols)
        if (symbol_has_descriptor(target, &symbols->items[i]))
            put_kernel(out, target, &symbols->items[i]);
}

static void put_module(Text *out, const Target *target, String triple, const SymbolArray *symbols,
                       const FrontEndNotes *front_end)
{
    PackMap map = pack_begin_map(out);
    put_kernels(pack_key(&map, STRING("amdhsa.kernels")), target, symbols);
    if (front_end->printf_formats.count)
        pack_open(pack_key(&map, STRING("amdhsa.printf")), PACK_ARRAY, front_end->printf_formats.count);
    ARRAY_EACH (i, front_end->printf_formats)
        pack_string(out, front_end->printf_formats.items[i]);
    Text name = {.arena = out->arena};
    metadata_print_target(&name, target, triple);
    put_string(&map, STRING("amdhsa.target"), text_view(&name));
    const uint32_t version[] = {1, target->code_object_version < 5 ? 1 : 2};
    put_numbers(&map, STRING("amdhsa.version"), version, 2);
    pack_end_map(&map);
}

ModuleNotes metadata_build(Arena *arena, const Target *target, String triple, const SymbolArray *symbols,
                           const FrontEndNotes *front_end)
{
    Text out = {.arena = arena};
    if (target->system == SYSTEM_HSA)
        put_module(&out, target, triple, symbols, front_end);
    else if (target->system == SYSTEM_PAL)
        pal_pack_pipeline(&out, target, symbols, front_end->pal_metadata);
    else
        return (ModuleNotes){.registers = shader_register_list(arena, target, symbols)};
    return (ModuleNotes){text_view(&out)};
}
