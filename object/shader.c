/* Outside HSA there are no descriptors: a driver sets the hardware's registers from PAL's metadata or from
 * Mesa's register list. This file writes and reads both. */
#include "object/message_pack.h"
#include "object/metadata.h"
#include "object/reader.h"
#include "support/bits.h"

/* Byte addresses. PAL names a register by a quarter of its address. */
enum {
    SPILLED_SGPRS = 4, /* these two are no registers; the second ends a function's list */
    SPILLED_VGPRS = 8,
    COMPUTE_SCRATCH = 0xb860,
    PIXEL_INPUTS_ENABLED = 0x286cc,
    PIXEL_INPUTS_ALLOCATED = 0x286d0,
    PIXEL_CONTROL = 0x286d8,
    GRAPHICS_SCRATCH = 0x286e8,
    STAGES_ENABLED = 0x28b54,
    DISPATCH_INITIATOR = 0xb800,
};

enum { SCRATCH_SIZE_POSITION = 12, LDS_SIZE_POSITION = 15, LDS_BLOCK = 512 };

typedef struct {
    char name[4];
    CallingConvention convention;
    uint32_t rsrc1; /* RSRC2 follows it */
    uint32_t wave32_register, wave32_bit;
} Stage;

enum { STAGE_COMPUTE, STAGE_GEOMETRY, STAGE_PIXEL, STAGE_VERTEX, STAGE_COUNT };

static const Stage stages[STAGE_COUNT] = {
    {".cs", CONVENTION_COMPUTE_SHADER, 0xb848, DISPATCH_INITIATOR, 15},
    {".gs", CONVENTION_GEOMETRY_SHADER, 0xb228, STAGES_ENABLED, 22},
    {".ps", CONVENTION_PIXEL_SHADER, 0xb028, PIXEL_CONTROL, 15},
    {".vs", CONVENTION_VERTEX_SHADER, 0xb128, STAGES_ENABLED, 23},
};

static unsigned stage_of(const Symbol *function)
{
    unsigned stage = STAGE_COUNT - 1;
    while (stage != STAGE_COMPUTE && stages[stage].convention != function->convention)
        stage--;
    return stage;
}

/* Bytes a lane in one unit of a wave's scratch size. */
static unsigned scratch_block(const Target *target)
{
    return (target->generation == GENERATION_GFX9 ? 1024U : 256U) / target->wave_size;
}

/* ---- Writing ---- */

typedef struct {
    uint32_t address, value;
} Setting;

typedef struct {
    Setting items[6 * STAGE_COUNT];
    unsigned count;
} Settings;

/* Keeps them in order of address, as a MessagePack map must be. */
static void set(Settings *settings, uint32_t address, uint32_t value)
{
    unsigned place = 0;
    while (place < settings->count && settings->items[place].address < address)
        place++;
    Setting *item = &settings->items[place];
    if (place == settings->count || item->address != address) {
        memmove(item + 1, item, (settings->count++ - place) * sizeof *item);
        *item = (Setting){address, 0};
    }
    item->value |= value;
}

static void set_program(Settings *settings, const Target *target, const Symbol *function)
{
    enum { MEMORY_ORDERED_GRAPHICS = 1 << 25, MEMORY_ORDERED_VERTEX = 1 << 27, MODE_BITS = 0xbff000 };
    uint8_t descriptor[DESCRIPTOR_SIZE];
    uint32_t rsrc[2];
    unsigned stage = stage_of(function);
    descriptor_build(target, function, descriptor);
    memcpy(rsrc, descriptor + DESCRIPTOR_RSRC1_OFFSET, sizeof rsrc);
    if (stage == STAGE_COMPUTE) {
        rsrc[1] |= (function->lds_size + LDS_BLOCK - 1) / LDS_BLOCK << LDS_SIZE_POSITION;
    } else {
        rsrc[0] &= RSRC1_REGISTER_COUNTS | MODE_BITS;
        if (target_has(target, FEATURE_WAVE32))
            rsrc[0] |= stage == STAGE_VERTEX ? MEMORY_ORDERED_VERTEX : MEMORY_ORDERED_GRAPHICS;
    }
    set(settings, stages[stage].rsrc1, rsrc[0]);
    set(settings, stages[stage].rsrc1 + 4, rsrc[1]);
    if (stage == STAGE_PIXEL) {
        set(settings, PIXEL_INPUTS_ENABLED, function->pixel_inputs_enabled);
        set(settings, PIXEL_INPUTS_ALLOCATED, function->pixel_inputs_allocated);
    }
}

String shader_register_list(Arena *arena, const Target *target, const SymbolArray *symbols)
{
    static const Setting ending[] = {{SPILLED_SGPRS, 0}, {SPILLED_VGPRS, 0}};
    Text out = {.arena = arena};
    ARRAY_EACH (i, *symbols) {
        const Symbol *function = &symbols->items[i];
        if (function->kind != SYMBOL_FUNCTION || !function->defined)
            continue;
        Settings settings = {0};
        unsigned block = scratch_block(target), blocks = (function->resources.stack_size + block - 1) / block;
        set_program(&settings, target, function);
        set(&settings, stage_of(function) == STAGE_COMPUTE ? COMPUTE_SCRATCH : GRAPHICS_SCRATCH,
            blocks << SCRATCH_SIZE_POSITION);
        text_bytes(&out, settings.items, settings.count * sizeof(Setting));
        text_bytes(&out, ending, sizeof ending);
    }
    return text_view(&out);
}

static void pack_stage(Text *out, const Target *target, const Symbol *function)
{
    Text entry = {.arena = out->arena};
    text_format(&entry, "_amdgpu_%s_main", stages[stage_of(function)].name + 1);
    pack_string(out, string_from(stages[stage_of(function)].name));
    pack_open(out, PACK_MAP, 5);
    pack_string(out, STRING(".entry_point"));
    pack_string(out, text_view(&entry));
    pack_string(out, STRING(".entry_point_symbol"));
    pack_string(out, function->name);
    pack_string(out, STRING(".scratch_memory_size"));
    pack_number(out, bits_align(function->resources.stack_size, STACK_ALIGNMENT));
    pack_string(out, STRING(".sgpr_count"));
    pack_number(out, MAX(descriptor_sgpr_total(target, &function->resources), 1));
    pack_string(out, STRING(".vgpr_count"));
    pack_number(out, MAX(function->resources.vgpr_count, 1));
}

/* A pipeline has one shader a stage. Of several, the last is described. */
void shader_pack_pipeline(Text *out, const Target *target, const SymbolArray *symbols)
{
    const Symbol *shaders[STAGE_COUNT] = {0};
    unsigned count = 0;
    ARRAY_EACH (i, *symbols) {
        const Symbol *function = &symbols->items[i];
        if (function->kind == SYMBOL_FUNCTION && function->defined &&
            convention_is_entry(function->convention)) {
            count += !shaders[stage_of(function)];
            shaders[stage_of(function)] = function;
        }
    }
    pack_open(out, PACK_MAP, 1);
    pack_string(out, STRING("amdpal.pipelines"));
    pack_open(out, PACK_ARRAY, 1);
    pack_open(out, PACK_MAP, 2);
    pack_string(out, STRING(".hardware_stages"));
    pack_open(out, PACK_MAP, count);
    Settings settings = {0};
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        if (!shaders[stage])
            continue;
        pack_stage(out, target, shaders[stage]);
        set_program(&settings, target, shaders[stage]);
        if (target->wave_size == 32)
            set(&settings, stages[stage].wave32_register, 1U << stages[stage].wave32_bit);
    }
    pack_string(out, STRING(".registers"));
    pack_open(out, PACK_MAP, settings.count);
    for (unsigned i = 0; i < settings.count; i++) {
        pack_number(out, settings.items[i].address / 4);
        pack_number(out, settings.items[i].value);
    }
}

/* ---- Reading ---- */

static void read_setting(const Target *target, Setting setting, ShaderSettings *settings)
{
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        if (setting.address == stages[stage].rsrc1) {
            settings->convention = stages[stage].convention;
            settings->vgpr_count = descriptor_registers(target, setting.value).vgpr_count;
        }
        if (setting.address == stages[stage].wave32_register && setting.value >> stages[stage].wave32_bit & 1)
            settings->wave_size = 32;
    }
    if (setting.address == COMPUTE_SCRATCH || setting.address == GRAPHICS_SCRATCH)
        settings->scratch_size = (setting.value >> SCRATCH_SIZE_POSITION) * scratch_block(target);
    else if (setting.address == PIXEL_INPUTS_ENABLED)
        settings->pixel_inputs_enabled = setting.value;
    else if (setting.address == PIXEL_INPUTS_ALLOCATED)
        settings->pixel_inputs_allocated = setting.value;
}

static bool find_in_pipeline(const ObjectFile *object, String name, ShaderSettings *settings)
{
    String pipeline = pack_find(object->metadata, "amdpal.pipelines");
    pack_take(&pipeline);
    String registers = pack_find(pipeline, ".registers");
    for (uint64_t count = pack_take(&registers).number; count && registers.length; count--) {
        uint32_t address = (uint32_t)pack_take(&registers).number * 4;
        read_setting(&object->target, (Setting){address, (uint32_t)pack_take(&registers).number}, settings);
    }
    for (unsigned i = 0; i < STAGE_COUNT; i++) {
        String stage = pack_find(pack_find(pipeline, ".hardware_stages"), stages[i].name);
        String symbol = pack_find(stage, ".entry_point_symbol");
        if (symbol.length && string_equal(pack_take(&symbol).string, name)) {
            settings->convention = stages[i].convention;
            settings->wave_size = settings->wave_size ? settings->wave_size : 64;
            settings->vgpr_count = (uint32_t)pack_number_at(pack_find(stage, ".vgpr_count"));
            settings->scratch_size = (uint32_t)pack_number_at(pack_find(stage, ".scratch_memory_size"));
            return true;
        }
    }
    return false;
}

/* The list names no functions, but has them in the order of their code. */
static bool find_in_list(const ObjectFile *object, const ObjectSection *list, const ObjectSymbol *function,
                         ShaderSettings *settings)
{
    uint32_t earlier = 0;
    ARRAY_EACH (i, object->symbols) {
        const ObjectSymbol *other = &object->symbols.items[i];
        earlier += other->is_function && other->section != NO_SECTION && other->address < function->address;
    }
    Setting setting;
    for (uint64_t at = 0; list->bytes && at + sizeof setting <= list->size; at += sizeof setting) {
        memcpy(&setting, list->bytes + at, sizeof setting);
        if (!earlier)
            read_setting(&object->target, setting, settings);
        if (setting.address == SPILLED_VGPRS && !earlier--)
            return true;
    }
    return false;
}

bool object_find_shader(const ObjectFile *object, const ObjectSymbol *function, ShaderSettings *settings)
{
    *settings = (ShaderSettings){0};
    ARRAY_EACH (i, object->sections)
        if (string_equal(object->sections.items[i].name, STRING(SHADER_REGISTER_SECTION)))
            return find_in_list(object, &object->sections.items[i], function, settings);
    return find_in_pipeline(object, function->name, settings);
}
