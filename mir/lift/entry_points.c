/* Tells kernels and shaders from functions, and recovers what their descriptors and metadata say. */
#include "mir/lift/lifter.h"
#include "object/document.h"
#include "object/metadata.h"
#include "object/sections.h"
#include "support/bits.h"
#include "support/memory_model.h"
#include "support/names.h"

static void lift_descriptor(Lifter *lifter, Symbol *symbol, const uint8_t *descriptor)
{
    Target *target = &lifter->module->target;
    if (target_has(target, FEATURE_WAVE32)) {
        target_set_wave_size(target, descriptor_get(descriptor, DESCRIPTOR_WAVE32) ? 32 : 64);
        target->features |= descriptor_get(descriptor, DESCRIPTOR_WGP_MODE) ? 0 : HAS(CU_MODE);
    }
    symbol->kernel = ARENA_NEW(&lifter->c->module, Kernel);
    descriptor_recover(target, descriptor, symbol);
}

static String string_at(String value)
{
    return pack_take(&value).string;
}

static uint32_t number_of(String map, const char *key)
{
    return (uint32_t)pack_number_at(pack_find(map, key));
}

/* The place of the key's value in the list, or 0. */
static uint8_t word_of(String map, const char *key, const char *const *words)
{
    String value = string_at(pack_find(map, key));
    for (uint8_t i = 0; words[i]; i++)
        if (string_equal(value, string_from(words[i])))
            return i;
    return 0;
}

static void lift_numbers(String map, const char *key, uint32_t *numbers, unsigned count)
{
    String list = pack_find(map, key);
    pack_take(&list);
    for (unsigned i = 0; i < count; i++)
        numbers[i] = (uint32_t)pack_take(&list).number;
}

static KernelArgument lift_argument(String map)
{
    KernelArgument argument = {
        .name = string_at(pack_find(map, ".name")),
        .offset = number_of(map, ".offset"),
        .size = number_of(map, ".size"),
        .pointee_align = number_of(map, ".pointee_align"),
        .kind = word_of(map, ".value_kind", metadata_argument_kinds),
        .actual_access = word_of(map, ".actual_access", metadata_accesses),
        .type_name = string_at(pack_find(map, ".type_name")),
        .access = word_of(map, ".access", metadata_accesses),
        .is_const = number_of(map, ".is_const"),
        .is_restrict = number_of(map, ".is_restrict"),
        .is_volatile = number_of(map, ".is_volatile"),
        .is_pipe = number_of(map, ".is_pipe"),
    };
    String space = string_at(pack_find(map, ".address_space"));
    if (argument.pointee_align)
        argument.space = SPACE_LDS;
    else if (argument.kind == ARGUMENT_GLOBAL_BUFFER)
        argument.space = SPACE_BUFFER; /* which has no name */
    for (size_t i = 0; space.length && i < COUNT_OF(metadata_spaces); i++)
        if (string_equal(space, string_from(metadata_spaces[i])))
            argument.space = (uint8_t)i;
    return argument;
}

static void lift_arguments(Arena *arena, Kernel *kernel, String list)
{
    uint32_t end = 0;
    kernel->declined_services = ALL_SERVICES;
    for (uint64_t count = pack_take(&list).number; count && list.length; count--, pack_skip(&list)) {
        String kind = string_at(pack_find(list, ".value_kind"));
        if (string_starts_with(kind, STRING("hidden_"))) {
            metadata_note_hidden_argument(kernel, kind);
            continue;
        }
        KernelArgument argument = lift_argument(list);
        ARRAY_PUSH(arena, kernel->arguments, argument);
        end = argument.offset + argument.size;
    }
    kernel->has_hidden_arguments &= bits_align(end, 8) < kernel->arguments_size;
    if (kernel->has_hidden_arguments) {
        kernel->hidden_size = kernel->arguments_size - (uint32_t)bits_align(end, 8);
        kernel->arguments_size = end;
    }
}

static void lift_kernel(Arena *arena, Kernel *kernel, String map)
{
    lift_arguments(arena, kernel, pack_find(map, ".args"));
    kernel->arguments_align = number_of(map, ".kernarg_segment_align");
    kernel->kind = word_of(map, ".kind", metadata_kernel_kinds);
    kernel->max_group_size = number_of(map, ".max_flat_workgroup_size");
    kernel->uniform_group_size = number_of(map, ".uniform_work_group_size");
    kernel->max_group_count[0] = number_of(map, ".max_num_workgroups_x");
    kernel->max_group_count[1] = number_of(map, ".max_num_workgroups_y");
    kernel->max_group_count[2] = number_of(map, ".max_num_workgroups_z");
    kernel->vector_type_hint = string_at(pack_find(map, ".vec_type_hint"));
    lift_numbers(map, ".reqd_workgroup_size", kernel->required_group_size, 3);
    lift_numbers(map, ".workgroup_size_hint", kernel->group_size_hint, 3);
    if (string_equal(string_at(pack_find(map, ".language")), STRING("OpenCL C")))
        lift_numbers(map, ".language_version", kernel->opencl_version, 2);
}

static void lift_metadata(Lifter *lifter, const NameTable *functions)
{
    Arena *arena = &lifter->c->module;
    String metadata = lifter->object->metadata;
    String list = pack_find(metadata, "amdhsa.kernels");
    for (uint64_t count = pack_take(&list).number; count && list.length; count--, pack_skip(&list)) {
        const Symbol *symbol = names_find(functions, string_at(pack_find(list, ".name")));
        if (symbol && symbol->kernel)
            lift_kernel(arena, symbol->kernel, list);
    }
    list = pack_find(metadata, "amdhsa.printf");
    for (uint64_t count = pack_take(&list).number; count && list.length; count--)
        ARRAY_PUSH(arena, lifter->module->front_end.printf_formats, pack_take(&list).string);
}

static void lift_mode(const ShaderSettings *settings, Symbol *symbol)
{
    symbol->ieee_mode = settings->ieee_mode;
    if (settings->rsrc1 & ~(uint32_t)RSRC1_REGISTER_COUNTS) /* llc gives Mesa no mode for a graphics stage */
        descriptor_recover_mode(settings->rsrc1, symbol);
}

/* Lifting keeps the whole note as the front end's part, less what the back end works out again. */
static void lift_pipeline(Lifter *lifter, const NameTable *functions)
{
    String metadata = lifter->object->metadata;
    if (document_read(&lifter->c->scratch, metadata))
        lifter->module->front_end.pal_metadata = pal_without_register_counts(&lifter->c->module, metadata);
    else if (!lifter->tolerant)
        diag_fail(lifter->c, DIAG_UNSUPPORTED, NO_LOCATION,
                  "PAL's metadata holds a kind of value that is not supported");
    ShaderSettings settings;
    String list = pal_read_library(lifter->object, &settings);
    for (uint64_t count = pack_take(&list).number; count && list.length; count--, pack_skip(&list)) {
        Symbol *symbol = names_find(functions, pack_take(&list).string);
        if (!symbol)
            continue;
        symbol->convention = CONVENTION_GFX;
        lift_mode(&settings, symbol);
        symbol->lds_size = MIN(number_of(list, ".lds_size"), target_lds_limit(&lifter->module->target));
        symbol->resources.stack_size = number_of(list, ".stack_frame_size_in_bytes");
    }
}

/* The header is no part of the code. */
static void lift_header(Lifter *lifter, Piece *piece, Symbol *symbol, const uint8_t *descriptor)
{
    lift_descriptor(lifter, symbol, descriptor);
    symbol->kernel->arguments_align = kernel_header_arguments_align(symbol->bytes);
    symbol->bytes += KERNEL_HEADER_SIZE;
    symbol->size -= KERNEL_HEADER_SIZE;
    piece->code_offset = KERNEL_HEADER_SIZE;
}

/* Mesa's list does not tell a function from a compute shader; the code settles that later. */
static void lift_shader(Lifter *lifter, const Piece *piece, Symbol *symbol)
{
    ShaderSettings settings;
    /* The unit of Mesa's scratch size depends on the wave size, which only an option gives. */
    ObjectFile object = *lifter->object;
    object.target = lifter->module->target;
    const ObjectSection *section = &lifter->object->sections.items[piece->section];
    if (!piece->original || (piece->address - section->address) % ENTRY_ALIGNMENT ||
        section->align < ENTRY_ALIGNMENT || !object_find_shader(&object, piece->original, &settings))
        return;
    symbol->convention = settings.convention;
    if (settings.rsrc1 && target_has(&object.target, FEATURE_SHARED_SGPRS))
        symbol->resources.sgpr_count = descriptor_registers(&object.target, settings.rsrc1).sgpr_count;
    symbol->resources.vgpr_count = MIN(settings.vgpr_count, object.target.processor->vgpr_count);
    symbol->resources.stack_size = settings.scratch_size;
    symbol->pixel_inputs_enabled = settings.pixel_inputs_enabled;
    symbol->pixel_inputs_allocated = settings.pixel_inputs_allocated;
    symbol->lds_size = MIN(settings.lds_size, target_lds_limit(&object.target));
    symbol->lifted_rsrc2 = settings.rsrc2;
    lift_mode(&settings, symbol);
    if (settings.wave_size)
        target_set_wave_size(&lifter->module->target, settings.wave_size);
}

void lift_entry_points(Lifter *lifter)
{
    const ObjectFile *object = lifter->object;
    NameTable *functions = NULL;
    ARRAY_EACH (i, lifter->pieces) {
        Symbol *symbol = &lifter->module->symbols.items[lifter->pieces.items[i].symbol];
        if (symbol->kind != SYMBOL_FUNCTION)
            continue;
        names_add(&lifter->c->module, &functions, symbol->name, symbol);
        Piece *piece = &lifter->pieces.items[i];
        uint8_t descriptor[DESCRIPTOR_SIZE];
        if (object->target.system == SYSTEM_MESA && piece->original &&
            object_read_kernel_header(object, piece->original, descriptor))
            lift_header(lifter, piece, symbol, descriptor);
        else if (object->target.system != SYSTEM_HSA)
            lift_shader(lifter, piece, symbol);
    }
    ARRAY_EACH (i, object->symbols) {
        const ObjectSymbol *found = &object->symbols.items[i];
        String name = object_described_kernel(object, found);
        Symbol *symbol = name.length ? names_find(functions, name) : NULL;
        if (!symbol)
            continue;
        symbol->visibility = found->visibility; /* the assembler protects the code's own symbol */
        lift_descriptor(lifter, symbol, object_symbol_bytes(object, found));
    }
    if (object->target.system == SYSTEM_PAL)
        lift_pipeline(lifter, functions);
    else
        lift_metadata(lifter, functions);
}
