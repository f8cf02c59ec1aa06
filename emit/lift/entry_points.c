/* Tells kernels and shaders from functions, and recovers what their descriptors and metadata say. */
#include "emit/lift/lifter.h"
#include "object/message_pack.h"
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
        target->features |= descriptor_get(descriptor, DESCRIPTOR_WGP_MODE) ? 0 : FEATURE_CU_MODE;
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

static void lift_arguments(Arena *arena, Kernel *kernel, String list)
{
    uint32_t end = 0;
    kernel->spurns_runtime_services = true;
    for (uint64_t count = pack_take(&list).number; count && list.length; count--, pack_skip(&list)) {
        String kind = string_at(pack_find(list, ".value_kind")),
               space = string_at(pack_find(list, ".address_space"));
        KernelArgument argument = {string_at(pack_find(list, ".name")), number_of(list, ".offset"),
                                   number_of(list, ".size"), number_of(list, ".pointee_align")};
        if (string_starts_with(kind, STRING("hidden_"))) {
            metadata_note_hidden_argument(kernel, kind);
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(metadata_argument_kinds); i++)
            argument.kind =
                string_equal(kind, string_from(metadata_argument_kinds[i])) ? (uint8_t)i : argument.kind;
        for (size_t i = 0; i < COUNT_OF(metadata_spaces); i++)
            argument.space = space.length && string_equal(space, string_from(metadata_spaces[i]))
                                 ? (uint8_t)i
                                 : argument.space;
        ARRAY_PUSH(arena, kernel->arguments, argument);
        end = argument.offset + argument.size;
    }
    kernel->has_hidden_arguments &= bits_align(end, 8) < kernel->arguments_size;
    if (kernel->has_hidden_arguments) {
        kernel->hidden_size = kernel->arguments_size - (uint32_t)bits_align(end, 8);
        kernel->arguments_size = end;
    }
}

static void lift_metadata(Lifter *lifter, const NameTable *functions)
{
    String list = pack_find(lifter->object->metadata, "amdhsa.kernels");
    for (uint64_t count = pack_take(&list).number; count && list.length; count--, pack_skip(&list)) {
        const Symbol *symbol = names_find(functions, string_at(pack_find(list, ".name")));
        Kernel *kernel = symbol ? symbol->kernel : NULL;
        if (!kernel)
            continue;
        lift_arguments(&lifter->c->module, kernel, pack_find(list, ".args"));
        kernel->arguments_align = number_of(list, ".kernarg_segment_align");
        kernel->max_group_size = number_of(list, ".max_flat_workgroup_size");
        kernel->uniform_group_size = number_of(list, ".uniform_work_group_size");
        String sizes = pack_find(list, ".reqd_workgroup_size");
        pack_take(&sizes);
        for (unsigned axis = 0; axis < 3; axis++)
            kernel->required_group_size[axis] = (uint32_t)pack_take(&sizes).number;
    }
}

/* Mesa's list does not tell a function from a compute shader; the code settles that later. */
static void lift_shader(Lifter *lifter, const Piece *piece, Symbol *symbol)
{
    ShaderSettings settings;
    const ObjectSection *section = &lifter->object->sections.items[piece->section];
    if (!piece->original || (piece->address - section->address) % ENTRY_ALIGNMENT ||
        section->align < ENTRY_ALIGNMENT || !object_find_shader(lifter->object, piece->original, &settings))
        return;
    symbol->convention = settings.convention;
    symbol->resources.stack_size = settings.scratch_size;
    symbol->pixel_inputs_enabled = settings.pixel_inputs_enabled;
    symbol->pixel_inputs_allocated = settings.pixel_inputs_allocated;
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
        if (object->target.system != SYSTEM_HSA)
            lift_shader(lifter, &lifter->pieces.items[i], symbol);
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
    lift_metadata(lifter, functions);
}
