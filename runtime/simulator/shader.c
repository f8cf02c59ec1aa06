/* Starts a shader as a driver and the hardware would: from the registers that PAL's metadata or Mesa's
 * register list sets. The fields are spelled out here rather than taken from object/shader.c, which writes
 * them. Also keeps a pixel shader's helper lanes from being seen. */
#include "runtime/simulator/wave.h"

#include "object/message_pack.h"

typedef struct {
    char name[4];
    uint32_t rsrc1; /* the register's address; RSRC2 follows it */
} Stage;

static const Stage stages[CONVENTION_COUNT] = {
    [CONVENTION_PIXEL_SHADER] = {".ps", 0xb028},    [CONVENTION_VERTEX_SHADER] = {".vs", 0xb128},
    [CONVENTION_GEOMETRY_SHADER] = {".gs", 0xb228}, [CONVENTION_COMPUTE_SHADER] = {".cs", 0xb848},
    [CONVENTION_HULL_SHADER] = {".hs", 0xb428},     [CONVENTION_LOCAL_SHADER] = {".ls", 0xb528},
    [CONVENTION_EXPORT_SHADER] = {".es", 0xb328},
};

typedef struct {
    bool has_rsrc1, has_rsrc2;
    uint32_t rsrc1, rsrc2;
} Registers;

static void note_register(Registers *registers, const Stage *stage, uint64_t address, uint32_t value)
{
    if (address == stage->rsrc1) {
        registers->has_rsrc1 = true;
        registers->rsrc1 = value;
    } else if (address == stage->rsrc1 + 4) {
        registers->has_rsrc2 = true;
        registers->rsrc2 = value;
    }
}

static void obey_lds_size(Wave *wave, uint32_t rsrc2)
{
    unsigned pixel_unit = wave->hardware->pixel_lds_unit;
    unsigned compute_unit = wave->hardware->has_large_lds ? 1280 : 512;
    if (wave->entry->convention == CONVENTION_COMPUTE_SHADER)
        wave->group->lds_size =
            MIN(compute_unit * bit_field(rsrc2, 15, 9), hardware_lds_size(wave->hardware));
    else if (wave->entry->convention == CONVENTION_PIXEL_SHADER)
        wave->group->lds_size = MIN(pixel_unit * bit_field(rsrc2, 8, 8), hardware_lds_size(wave->hardware));
}

/* ---- PAL ---- */

/* From version 3 a stage has named fields in place of registers. */
static void obey_named_fields(Wave *wave, String fields)
{
    String ieee_mode = pack_find(fields, ".ieee_mode"), float_mode = pack_find(fields, ".float_mode");
    String lds_size = pack_find(fields, ".lds_size");
    if (ieee_mode.length)
        wave->mode = (wave->mode & ~(uint32_t)MODE_IEEE) | (pack_take(&ieee_mode).number ? MODE_IEEE : 0);
    if (float_mode.length)
        wave->mode = (wave->mode & ~UINT32_C(255)) | (pack_number_at(float_mode) & 255);
    if (lds_size.length)
        wave->group->lds_size = (uint32_t)MIN(pack_number_at(lds_size), hardware_lds_size(wave->hardware));
}

static String first_pipeline(String metadata)
{
    String pipelines = pack_find(metadata, "amdpal.pipelines");
    pack_take(&pipelines); /* the array's head */
    return pipelines;
}

static void obey_pipeline(Wave *wave, String metadata, const Stage *stage)
{
    String pipeline = first_pipeline(metadata);
    String list = pack_find(pipeline, ".registers");
    Registers registers = {0};
    for (uint64_t count = pack_take(&list).number; count && list.length; count--) {
        uint64_t address = 4 * pack_take(&list).number;
        note_register(&registers, stage, address, (uint32_t)pack_take(&list).number);
    }
    if (registers.has_rsrc1)
        wave->mode = mode_of_rsrc1(registers.rsrc1);
    if (registers.has_rsrc2)
        obey_lds_size(wave, registers.rsrc2);
    obey_named_fields(wave, pack_find(pack_find(pipeline, ".hardware_stages"), stage->name));
}

/* The driver sizes a pipeline that calls the function by this entry. */
void shader_enter_callable(Wave *wave)
{
    const ObjectFile *object = wave->group->simulation->program->object;
    if (object->target.system != SYSTEM_PAL)
        return;
    String functions = pack_find(first_pipeline(object->metadata), ".shader_functions");
    for (uint64_t count = pack_take(&functions).number; count && functions.length; count--) {
        if (string_equal(pack_take(&functions).string, wave->function->name)) {
            uint64_t vgpr_count = pack_number_at(pack_find(functions, ".vgpr_count"));
            wave->vgpr_limit = (unsigned)MIN(vgpr_count, VGPR_COUNT);
            return;
        }
        pack_skip(&functions);
    }
    wave_fault(wave, "PAL's metadata does not list the function %.*s",
               STRING_ARGUMENTS(wave->function->name));
}

/* ---- Mesa ---- */

/* The list has pairs of an address and a value, for each function in the order of the code. */
static void obey_register_list(Wave *wave, const ObjectSection *list, const Stage *stage)
{
    enum { LAST_OF_A_FUNCTION = 8 };
    const Program *program = wave->group->simulation->program;
    uint32_t functions_before = program->object->symbols.items[wave->function - program->symbols].rank;
    uint32_t pair[2];
    Registers registers = {0};
    for (uint64_t at = 0; list->bytes && at + sizeof pair <= list->size; at += sizeof pair) {
        memcpy(pair, list->bytes + at, sizeof pair);
        if (!functions_before)
            note_register(&registers, stage, pair[0], pair[1]);
        if (pair[0] == LAST_OF_A_FUNCTION && !functions_before--)
            break;
    }
    /* Mesa sets a graphics stage's mode itself, and llc leaves those bits clear. */
    if (registers.has_rsrc1 && wave->entry->convention == CONVENTION_COMPUTE_SHADER)
        wave->mode = mode_of_rsrc1(registers.rsrc1);
    if (registers.has_rsrc2)
        obey_lds_size(wave, registers.rsrc2);
}

/* ---- The stack on gfx900 ---- */

static bool is_merged(const Wave *wave)
{
    CallingConvention convention = wave->entry->convention;
    return convention == CONVENTION_HULL_SHADER || convention == CONVENTION_GEOMETRY_SHADER;
}

/* The hardware gives the wave its offset after the arguments. A merged stage has it in s5, and if that is
 * one of its arguments then the caller has chosen it. */
static void give_scratch_offset(Wave *wave)
{
    unsigned count = wave->entry->sgpr_arguments, reg = is_merged(wave) ? 5 : count;
    if (reg >= count)
        wave->sgprs[reg] = SCRATCH_WAVE_OFFSET;
    wave->scratch_address = SCRATCH_ADDRESS + wave->sgprs[reg];
    wave->table_low = wave->sgprs[is_merged(wave) ? 8 : 0];
    wave->awaits_scratch_descriptor = true;
}

bool shader_load_scratch_descriptor(Wave *wave, uint64_t address, unsigned size, void *bytes)
{
    OperatingSystem system = wave->group->simulation->program->object->target.system;
    bool is_compute = wave->entry->convention == CONVENTION_COMPUTE_SHADER;
    bool is_there = system == SYSTEM_PAL
                        ? (uint32_t)address == wave->table_low / 4 * 4 + (is_compute ? 16 : 0)
                        : system == SYSTEM_MESA && address == IMPLICIT_BUFFER_ADDRESS;
    const uint32_t swizzled = UINT32_C(1) << 31, by_lane = 0x00e00000;
    const uint32_t words[] = {(uint32_t)SCRATCH_ADDRESS, SCRATCH_ADDRESS >> 32 | swizzled, UINT32_MAX,
                              by_lane};
    /* Code that has no stack may still look for one, but an argument may just as well point there. */
    bool may_be_argument = system == SYSTEM_PAL && address >> 32 != PROGRAM_ADDRESS >> 32;
    if (!is_there || size > sizeof words || (may_be_argument && !wave->scratch_limit))
        return false;
    memcpy(bytes, words, size);
    wave->awaits_scratch_descriptor = false;
    return true;
}

/* ---- Starting ---- */

/* Mesa passes a compute shader the address of its scratch in s[0:1], and any other a pointer to that. */
void shader_give_inputs(Wave *wave)
{
    const WaveEntry *entry = wave->entry;
    bool is_compute = entry->convention == CONVENTION_COMPUTE_SHADER;
    if (wave->group->simulation->program->object->target.system == SYSTEM_MESA)
        wave_set_pair(wave, 0, is_compute ? SCRATCH_ADDRESS : IMPLICIT_BUFFER_ADDRESS);
    if (!entry->has_helper_lanes || entry->convention != CONVENTION_PIXEL_SHADER)
        return;
    EACH_BIT (lane, entry->exec)
        wave->helpers |= UINT64_C(15) << (lane & ~3u);
    wave->helpers &= ~entry->exec;
}

void shader_enter(Wave *wave)
{
    const Program *program = wave->group->simulation->program;
    const ObjectFile *object = program->object;
    const Stage *stage = &stages[wave->entry->convention];
    wave->shader = wave->function;
    wave->group->lds_size =
        hardware_lds_size(wave->hardware); /* where no register says less, only a driver knows */
    ShaderSettings settings;
    if (!object_find_shader(object, &object->symbols.items[wave->function - program->symbols], &settings))
        return;
    wave->scratch_limit = MIN(settings.scratch_size, LARGEST_SCRATCH);
    wave->vgpr_limit = (unsigned)MIN(bits_align(MAX(settings.vgpr_count, 1), 256 / wave->size), VGPR_COUNT);
    if (object->target.system == SYSTEM_PAL)
        obey_pipeline(wave, object->metadata, stage);
    ARRAY_EACH (i, object->sections)
        if (string_equal(object->sections.items[i].name, STRING(".AMDGPU.config")))
            obey_register_list(wave, &object->sections.items[i], stage);
    if (wave->hardware->needs_scratch_set_up && (wave->scratch_limit || wave->entry->may_call))
        give_scratch_offset(wave);
    if (program->has_linked_lds) /* the driver adds what it has placed */
        wave->group->lds_size = hardware_lds_size(wave->hardware);
}

/* ---- Helper lanes ---- */

void shader_check_live(Wave *wave, uint64_t lanes, const char *action)
{
    if (lanes & wave->helpers)
        wave_fault(wave, "the helper lane %u %s", bits_trailing_zeros(lanes & wave->helpers), action);
}
