/* The note that tells HSA's runtime how to launch each kernel. Keys are in alphabetical order, because the
 * assembler sorts them and an object must not depend on who wrote it. */
#include "object/metadata.h"

#include "object/descriptor.h"
#include "object/message_pack.h"
#include "support/bits.h"
#include "support/memory_model.h"

static void put_number(Text *out, String key, uint64_t number)
{
    pack_string(out, key);
    pack_number(out, number);
}

static void put_string(Text *out, String key, String value)
{
    pack_string(out, key);
    pack_string(out, value);
}

const char metadata_argument_kinds[3][24] = {"by_value", "global_buffer", "dynamic_shared_pointer"};
const char metadata_spaces[9][12] = {[SPACE_FLAT] = "generic",
                                     [SPACE_GLOBAL] = "global",
                                     [SPACE_LDS] = "local",
                                     [SPACE_CONSTANT] = "constant",
                                     [SPACE_PRIVATE] = "private"};

static void put_argument(Text *out, const KernelArgument *argument, const char *kind)
{
    const char *space = argument->kind == ARGUMENT_BY_VALUE ? "" : metadata_spaces[argument->space];
    bool has_name = argument->name.length, has_align = argument->kind == ARGUMENT_DYNAMIC_SHARED_POINTER;
    pack_open(out, PACK_MAP, 3U + !!*space + has_name + has_align);
    if (*space)
        put_string(out, STRING(".address_space"), string_from(space));
    if (has_name)
        put_string(out, STRING(".name"), argument->name);
    put_number(out, STRING(".offset"), argument->offset);
    if (has_align)
        put_number(out, STRING(".pointee_align"), MAX(argument->pointee_align, 1));
    put_number(out, STRING(".size"), argument->size);
    put_string(out, STRING(".value_kind"), string_from(kind));
}

/* The runtime fills in those that are listed. It spends time and memory on the services that the device
 * libraries use, so a kernel may decline them. */
typedef enum { FOR_ALL, FOR_LIBRARY, FOR_DYNAMIC_LDS } HiddenUse;

enum { NEVER = 255 };

/* clang-format off */
static const struct {
    char kind[28];
    uint8_t size, offsets[2], use; /* in code object version 4, and later */
} hidden_arguments[] = {
    {"hidden_block_count_x",      4, {NEVER, 0}},
    {"hidden_block_count_y",      4, {NEVER, 4}},
    {"hidden_block_count_z",      4, {NEVER, 8}},
    {"hidden_group_size_x",       2, {NEVER, 12}},
    {"hidden_group_size_y",       2, {NEVER, 14}},
    {"hidden_group_size_z",       2, {NEVER, 16}},
    {"hidden_remainder_x",        2, {NEVER, 18}},
    {"hidden_remainder_y",        2, {NEVER, 20}},
    {"hidden_remainder_z",        2, {NEVER, 22}},
    {"hidden_global_offset_x",    8, {0,     40}},
    {"hidden_global_offset_y",    8, {8,     48}},
    {"hidden_global_offset_z",    8, {16,    56}},
    {"hidden_grid_dims",          2, {NEVER, 64}},
    {"hidden_hostcall_buffer",    8, {24,    80},    FOR_LIBRARY},
    {"hidden_multigrid_sync_arg", 8, {NEVER, 88},    FOR_LIBRARY},
    {"hidden_heap_v1",            8, {NEVER, 96},    FOR_LIBRARY},
    {"hidden_default_queue",      8, {32,    104},   FOR_LIBRARY},
    {"hidden_completion_action",  8, {40,    112},   FOR_LIBRARY},
    {"hidden_multigrid_sync_arg", 8, {48,    NEVER}, FOR_LIBRARY},
    {"hidden_dynamic_lds_size",   4, {NEVER, 120},   FOR_DYNAMIC_LDS},
    {"hidden_queue_ptr",          8, {NEVER, 200},   FOR_LIBRARY},
};
/* clang-format on */

/* Its size is 0 if the kernel does not list it. */
static KernelArgument hidden_argument(const Target *target, const Kernel *kernel, size_t index)
{
    unsigned use = hidden_arguments[index].use,
             offset = hidden_arguments[index].offsets[target->code_object_version >= 5];
    KernelArgument argument = {.offset = (uint32_t)bits_align(kernel->arguments_size, 8) + offset,
                               .size = hidden_arguments[index].size};
    bool wanted =
        use == FOR_ALL || (use == FOR_LIBRARY ? !kernel->spurns_runtime_services : kernel->has_dynamic_lds);
    if (!wanted || offset == NEVER || argument.offset + argument.size > kernel_segment_size(target, kernel))
        argument.size = 0;
    return argument;
}

void metadata_note_hidden_argument(Kernel *kernel, String kind)
{
    kernel->has_hidden_arguments = true;
    for (size_t i = 0; i < COUNT_OF(hidden_arguments); i++) {
        if (string_equal(kind, string_from(hidden_arguments[i].kind))) {
            kernel->spurns_runtime_services &= hidden_arguments[i].use != FOR_LIBRARY;
            kernel->has_dynamic_lds |= hidden_arguments[i].use == FOR_DYNAMIC_LDS;
        }
    }
}

static void put_arguments(Text *out, const Target *target, const Kernel *kernel)
{
    size_t count = kernel->arguments.count,
           hidden_count = kernel->has_hidden_arguments ? COUNT_OF(hidden_arguments) : 0;
    KernelArgument hidden[COUNT_OF(hidden_arguments)];
    for (size_t i = 0; i < hidden_count; i++) {
        hidden[i] = hidden_argument(target, kernel, i);
        count += hidden[i].size > 0;
    }
    pack_string(out, STRING(".args"));
    pack_open(out, PACK_ARRAY, (uint32_t)count);
    ARRAY_EACH (i, kernel->arguments)
        put_argument(out, &kernel->arguments.items[i],
                     metadata_argument_kinds[kernel->arguments.items[i].kind]);
    for (size_t i = 0; i < hidden_count; i++)
        if (hidden[i].size)
            put_argument(out, &hidden[i], hidden_arguments[i].kind);
}

static void put_kernel(Text *out, const Target *target, const Symbol *symbol)
{
    const Kernel *kernel = symbol->kernel;
    const Resources *resources = &symbol->resources;
    bool has_size = kernel->required_group_size[0], has_modes = target_has(target, FEATURE_WAVE32);
    pack_open(out, PACK_MAP, 12U + has_size + kernel->uniform_group_size + has_modes);
    put_arguments(out, target, kernel);
    put_number(out, STRING(".group_segment_fixed_size"), symbol->lds_size);
    put_number(out, STRING(".kernarg_segment_align"),
               MAX(kernel->arguments_align, kernel->has_hidden_arguments ? 8U : 4U));
    put_number(out, STRING(".kernarg_segment_size"), kernel_segment_size(target, kernel));
    put_number(out, STRING(".max_flat_workgroup_size"), kernel->max_group_size);
    put_string(out, STRING(".name"), symbol->name);
    put_number(out, STRING(".private_segment_fixed_size"), resources->stack_size);
    if (has_size) {
        pack_string(out, STRING(".reqd_workgroup_size"));
        pack_open(out, PACK_ARRAY, 3);
        for (unsigned axis = 0; axis < 3; axis++)
            pack_number(out, kernel->required_group_size[axis]);
    }
    put_number(out, STRING(".sgpr_count"), descriptor_sgpr_total(target, resources));
    put_string(out, STRING(".symbol"), descriptor_name(out->arena, symbol->name));
    if (kernel->uniform_group_size)
        put_number(out, STRING(".uniform_work_group_size"), 1);
    pack_string(out, STRING(".uses_dynamic_stack"));
    uint8_t descriptor[DESCRIPTOR_SIZE];
    descriptor_build(target, symbol, descriptor);
    pack_boolean(out, descriptor_get(descriptor, DESCRIPTOR_DYNAMIC_STACK));
    put_number(out, STRING(".vgpr_count"), resources->vgpr_count);
    put_number(out, STRING(".wavefront_size"), target->wave_size);
    if (has_modes)
        put_number(out, STRING(".workgroup_processor_mode"), !target_has(target, FEATURE_CU_MODE));
}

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

static void put_kernels(Text *out, const Target *target, String triple, const SymbolArray *symbols)
{
    uint32_t count = 0;
    ARRAY_EACH (i, *symbols)
        count += symbol_has_descriptor(target, &symbols->items[i]);
    pack_open(out, PACK_MAP, 3);
    pack_string(out, STRING("amdhsa.kernels"));
    pack_open(out, PACK_ARRAY, count);
    ARRAY_EACH (i, *symbols)
        if (symbol_has_descriptor(target, &symbols->items[i]))
            put_kernel(out, target, &symbols->items[i]);
    Text name = {.arena = out->arena};
    metadata_print_target(&name, target, triple);
    put_string(out, STRING("amdhsa.target"), text_view(&name));
    pack_string(out, STRING("amdhsa.version"));
    pack_open(out, PACK_ARRAY, 2);
    pack_number(out, 1);
    pack_number(out, target->code_object_version < 5 ? 1 : 2);
}

ModuleNotes metadata_build(Arena *arena, const Target *target, String triple, const SymbolArray *symbols)
{
    Text out = {.arena = arena};
    if (target->system == SYSTEM_HSA)
        put_kernels(&out, target, triple, symbols);
    else if (target->system == SYSTEM_PAL)
        shader_pack_pipeline(&out, target, symbols);
    else
        return (ModuleNotes){.registers = shader_register_list(arena, target, symbols)};
    return (ModuleNotes){text_view(&out)};
}
