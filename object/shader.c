/* Outside HSA there are no descriptors: a driver sets the hardware's registers itself. This file works out
 * their values, and writes and reads the list of them that Mesa takes. */
#include "object/stages.h"
#include "support/bits.h"

/* Byte addresses. */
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

enum { SCRATCH_SIZE_POSITION = 12, COMPUTE_LDS_POSITION = 15, PIXEL_LDS_POSITION = 8 };
enum { COMPUTE_LDS_MASK = 0x1ff, PIXEL_LDS_MASK = 0xff };

const Stage shader_stages[STAGE_COUNT] = {
    {".cs", "_amdgpu_cs_main", CONVENTION_COMPUTE_SHADER, 0xb848, DISPATCH_INITIATOR, 15},
    {".es", "_amdgpu_es_main", CONVENTION_EXPORT_SHADER, 0xb328},
    {".gs", "_amdgpu_gs_main", CONVENTION_GEOMETRY_SHADER, 0xb228, STAGES_ENABLED, 22, 1 << 25, 1 << 27},
    {".hs", "_amdgpu_hs_main", CONVENTION_HULL_SHADER, 0xb428, STAGES_ENABLED, 21, 1 << 24, 1 << 26},
    {".ls", "_amdgpu_ls_main", CONVENTION_LOCAL_SHADER, 0xb528},
    {".ps", "_amdgpu_ps_main", CONVENTION_PIXEL_SHADER, 0xb028, PIXEL_CONTROL, 15, 1 << 25},
    {".vs", "_amdgpu_vs_main", CONVENTION_VERTEX_SHADER, 0xb128, STAGES_ENABLED, 23, 1 << 27},
};

unsigned shader_stage_of(const Symbol *function)
{
    unsigned stage = STAGE_COUNT - 1;
    while (stage != STAGE_COMPUTE && shader_stages[stage].convention != function->convention)
        stage--;
    return stage;
}

/* Bytes a lane in one unit of a wave's scratch size. */
static unsigned scratch_block(const Target *target)
{
    return target_family(target)->scratch_unit / target->wave_size;
}

/* ---- Writing ---- */

static uint32_t blocks_of(uint32_t size, uint32_t block)
{
    return (size + block - 1) / block;
}

void shader_resource_words(const Target *target, const Symbol *function, uint32_t rsrc[2])
{
    enum { MODE_BITS = 0xbff000, ALL_GROUP_IDS = 7 << 7 };
    uint8_t descriptor[DESCRIPTOR_SIZE];
    unsigned stage = shader_stage_of(function);
    descriptor_build(target, function, descriptor);
    memcpy(rsrc, descriptor + DESCRIPTOR_RSRC1_OFFSET, 2 * sizeof *rsrc);
    rsrc[1] |= function->lifted_rsrc2;
    /* Group ids that take no SGPRs are always asked for, since any amdgpu_gfx callee may read them. */
    bool is_own_shader = function->convention == CONVENTION_COMPUTE_SHADER && !function->lifted_rsrc2;
    if (is_own_shader && target_has(target, FEATURE_IDS_IN_TTMP))
        rsrc[1] |= ALL_GROUP_IDS;
    if (stage == STAGE_COMPUTE) {
        rsrc[1] &= ~((uint32_t)COMPUTE_LDS_MASK << COMPUTE_LDS_POSITION); /* a lifted word has it */
        rsrc[1] |= blocks_of(function->lds_size, lds_block(target)) << COMPUTE_LDS_POSITION;
        return;
    }
    rsrc[0] &= RSRC1_REGISTER_COUNTS | MODE_BITS;
    if (target_has(target, FEATURE_WAVE32))
        rsrc[0] |= shader_stages[stage].memory_ordered;
    if (descriptor_get(descriptor, DESCRIPTOR_WGP_MODE))
        rsrc[0] |= shader_stages[stage].wgp_mode;
    if (stage == STAGE_PIXEL) {
        rsrc[1] &= ~((uint32_t)PIXEL_LDS_MASK << PIXEL_LDS_POSITION);
        rsrc[1] |= blocks_of(function->lds_size, pixel_lds_block(target)) << PIXEL_LDS_POSITION;
    }
}

unsigned shader_settings(const Target *target, const Symbol *function, Setting settings[MAX_SETTINGS])
{
    unsigned stage = shader_stage_of(function);
    unsigned count = 0;
    uint32_t rsrc[2];
    shader_resource_words(target, function, rsrc);
    settings[count++] = (Setting){shader_stages[stage].rsrc1, rsrc[0]};
    settings[count++] = (Setting){shader_stages[stage].rsrc1 + 4, rsrc[1]};
    if (stage == STAGE_PIXEL) {
        settings[count++] = (Setting){PIXEL_INPUTS_ENABLED, function->pixel_inputs_enabled};
        settings[count++] = (Setting){PIXEL_INPUTS_ALLOCATED, function->pixel_inputs_allocated};
    }
    return count;
}

String shader_register_list(Arena *arena, const Target *target, const SymbolArray *symbols)
{
    Text out = {.arena = arena};
    ARRAY_EACH (i, *symbols) {
        const Symbol *function = &symbols->items[i];
        if (function->kind != SYMBOL_FUNCTION || !function->defined)
            continue;
        Setting settings[MAX_SETTINGS];
        text_bytes(&out, settings, shader_settings(target, function, settings) * sizeof *settings);
        uint32_t scratch_register =
            shader_stage_of(function) == STAGE_COMPUTE ? COMPUTE_SCRATCH : GRAPHICS_SCRATCH;
        uint32_t blocks = blocks_of(function->resources.stack_size, scratch_block(target));
        const Setting ending[] = {
            {scratch_register, blocks << SCRATCH_SIZE_POSITION}, {SPILLED_SGPRS, 0}, {SPILLED_VGPRS, 0}};
        text_bytes(&out, ending, sizeof ending);
    }
    return text_view(&out);
}

/* ---- Reading ---- */

static void read_second_word(const Target *target, unsigned stage, uint32_t rsrc2, ShaderSettings *settings)
{
    settings->rsrc2 = rsrc2;
    if (stage == STAGE_COMPUTE)
        settings->lds_size = (rsrc2 >> COMPUTE_LDS_POSITION & COMPUTE_LDS_MASK) * lds_block(target);
    if (stage == STAGE_PIXEL)
        settings->lds_size = (rsrc2 >> PIXEL_LDS_POSITION & PIXEL_LDS_MASK) * pixel_lds_block(target);
}

void shader_read_setting(const Target *target, unsigned stage, Setting setting, ShaderSettings *settings)
{
    const Stage *registers = &shader_stages[stage];
    if (setting.address == registers->rsrc1)
        settings->rsrc1 = setting.value;
    else if (setting.address == registers->rsrc1 + 4)
        read_second_word(target, stage, setting.value, settings);
    else if (setting.address == registers->wave32_register && setting.value >> registers->wave32_bit & 1)
        settings->wave_size = 32;
    else if (setting.address == COMPUTE_SCRATCH || setting.address == GRAPHICS_SCRATCH)
        settings->scratch_size = (setting.value >> SCRATCH_SIZE_POSITION) * scratch_block(target);
    else if (setting.address == PIXEL_INPUTS_ENABLED)
        settings->pixel_inputs_enabled = setting.value;
    else if (setting.address == PIXEL_INPUTS_ALLOCATED)
        settings->pixel_inputs_allocated = setting.value;
}

/* The list names no functions, but has them in the order of their ranks. Each starts with its RSRC1. */
static bool find_in_list(const ObjectFile *object, const ObjectSection *list, const ObjectSymbol *function,
                         ShaderSettings *settings)
{
    uint32_t earlier = function->rank;
    Setting setting;
    unsigned stage = STAGE_COMPUTE;
    for (uint64_t at = 0; list->bytes && at + sizeof setting <= list->size; at += sizeof setting) {
        memcpy(&setting, list->bytes + at, sizeof setting);
        if (earlier) {
            earlier -= setting.address == SPILLED_VGPRS;
            continue;
        }
        for (unsigned i = 0; i < STAGE_COUNT; i++)
            if (setting.address == shader_stages[i].rsrc1)
                stage = i;
        shader_read_setting(&object->target, stage, setting, settings);
        if (setting.address == SPILLED_VGPRS) {
            settings->convention = shader_stages[stage].convention;
            settings->vgpr_count = descriptor_registers(&object->target, settings->rsrc1).vgpr_count;
            return true;
        }
    }
    return false;
}

bool object_find_shader(const ObjectFile *object, const ObjectSymbol *function, ShaderSettings *settings)
{
    *settings = (ShaderSettings){0};
    ARRAY_EACH (i, object->sections)
        if (string_equal(object->sections.items[i].name, STRING(SHADER_REGISTER_SECTION)))
            return find_in_list(object, &object->sections.items[i], function, settings);
    return pal_find_shader(object, function->name, settings);
}
