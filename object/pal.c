/* The metadata of a PAL pipeline. A front end writes part of it, and we add what only the back end knows.
 * Up to version 2 that is the values of registers, each named by a quarter of its address. From version 3 on
 * the driver works those out from named fields. */
#include "object/document.h"
#include "object/stages.h"
#include "support/bits.h"

/* The bits of SPI_PS_INPUT_ENA and SPI_PS_INPUT_ADDR. */
static const char *const pixel_inputs[] = {
    ".persp_sample_ena",  ".persp_center_ena",  ".persp_centroid_ena",  ".persp_pull_model_ena",
    ".linear_sample_ena", ".linear_center_ena", ".linear_centroid_ena", ".line_stipple_tex_ena",
    ".pos_x_float_ena",   ".pos_y_float_ena",   ".pos_z_float_ena",     ".pos_w_float_ena",
    ".front_face_ena",    ".ancillary_ena",     ".sample_coverage_ena", ".pos_fixed_pt_ena"};

/* ---- Writing ---- */

typedef struct {
    const Target *target;
    Document *document;
    bool has_named_fields;
    bool names_entry_points;
} Pipeline;

static Document *part(Document *map, const char *key)
{
    return document_named(map, string_from(key));
}

static void set_number(Document *map, const char *key, uint64_t number)
{
    document_set(part(map, key), (PackItem){PACK_NUMBER, number});
}

static void set_flag(Document *map, const char *key, bool truth)
{
    document_set(part(map, key), (PackItem){PACK_BOOLEAN, truth});
}

static void set_string(Document *map, const char *key, String string)
{
    document_set(part(map, key), (PackItem){PACK_STRING, .string = string});
}

/* The front end may have set other bits of it. */
static void add_to_register(const Pipeline *pipeline, Setting setting)
{
    Document *value = document_numbered(part(pipeline->document, ".registers"), setting.address / 4);
    document_set(value, (PackItem){PACK_NUMBER, document_number(value) | setting.value});
}

static Document *stage_map(const Pipeline *pipeline, const Symbol *function)
{
    return part(part(pipeline->document, ".hardware_stages"), shader_stages[shader_stage_of(function)].name);
}

static void set_pixel_inputs(Document *map, uint32_t inputs)
{
    for (unsigned bit = 0; bit < COUNT_OF(pixel_inputs); bit++)
        set_flag(map, pixel_inputs[bit], inputs >> bit & 1);
}

static void set_named_fields(const Pipeline *pipeline, const Symbol *function)
{
    uint8_t descriptor[DESCRIPTOR_SIZE];
    descriptor_build(pipeline->target, function, descriptor);
    Document *stage = stage_map(pipeline, function);
    set_flag(stage, ".forward_progress", descriptor_get(descriptor, DESCRIPTOR_FORWARD_PROGRESS));
    if (!target_has(pipeline->target, FEATURE_NO_IEEE_MODE))
        set_flag(stage, ".ieee_mode", descriptor_get(descriptor, DESCRIPTOR_IEEE_MODE));
    set_flag(stage, ".mem_ordered", descriptor_get(descriptor, DESCRIPTOR_MEMORY_ORDERED));
    set_flag(stage, ".wgp_mode", descriptor_get(descriptor, DESCRIPTOR_WGP_MODE));
    set_number(stage, ".lds_size", bits_align(function->lds_size, LDS_BLOCK));
    if (shader_stage_of(function) == STAGE_COMPUTE) {
        set_number(stage, ".excp_en", 0);
        set_flag(stage, ".trap_present", false);
    }
    if (!convention_is_entry(function->convention))
        return;
    set_flag(stage, ".debug_mode", false);
    set_flag(stage, ".scratch_en", descriptor_get(descriptor, DESCRIPTOR_SCRATCH_ENABLED));
    set_number(stage, ".wavefront_size", pipeline->target->wave_size);
    if (shader_stage_of(function) == STAGE_PIXEL) {
        Document *graphics = part(pipeline->document, ".graphics_registers");
        set_number(graphics, ".ps_extra_lds_size",
                   bits_align(function->lds_size, pixel_lds_block(pipeline->target)));
        set_pixel_inputs(part(graphics, ".spi_ps_input_addr"), function->pixel_inputs_allocated);
        set_pixel_inputs(part(graphics, ".spi_ps_input_ena"), function->pixel_inputs_enabled);
    }
}

static void set_hardware_state(const Pipeline *pipeline, const Symbol *function)
{
    if (pipeline->has_named_fields) {
        set_named_fields(pipeline, function);
        return;
    }
    Setting settings[MAX_SETTINGS];
    unsigned count = shader_settings(pipeline->target, function, settings);
    for (unsigned i = 0; i < count; i++)
        add_to_register(pipeline, settings[i]);
    const Stage *stage = &shader_stages[shader_stage_of(function)];
    if (pipeline->target->wave_size != 32 || !convention_is_entry(function->convention))
        return;
    if (stage->wave32_register)
        add_to_register(pipeline, (Setting){stage->wave32_register, 1U << stage->wave32_bit});
    else
        set_number(stage_map(pipeline, function), ".wavefront_size", 32);
}

static void set_register_counts(const Pipeline *pipeline, Document *map, const Symbol *function)
{
    set_number(map, ".sgpr_count", MAX(descriptor_sgpr_total(pipeline->target, &function->resources), 1));
    set_number(map, ".vgpr_count", descriptor_vgpr_total(pipeline->target, function));
}

static void describe_shader(const Pipeline *pipeline, const Symbol *shader)
{
    Document *stage = stage_map(pipeline, shader);
    if (pipeline->names_entry_points)
        set_string(stage, ".entry_point", string_from(shader_stages[shader_stage_of(shader)].entry_point));
    set_string(stage, ".entry_point_symbol", shader->name);
    set_number(stage, ".scratch_memory_size", bits_align(shader->resources.stack_size, STACK_ALIGNMENT));
    set_register_counts(pipeline, stage, shader);
    if (target_has(pipeline->target, FEATURE_ACCUMULATORS))
        set_number(stage, ".agpr_count", 0);
    set_hardware_state(pipeline, shader);
}

/* The driver sizes the pipeline that calls the function from this. */
static void describe_function(const Pipeline *pipeline, const Symbol *function)
{
    Document *map = document_named(part(pipeline->document, ".shader_functions"), function->name);
    set_number(map, ".backend_stack_size", function->resources.stack_size);
    set_number(map, ".stack_frame_size_in_bytes", function->resources.stack_size);
    set_number(map, ".lds_size", function->lds_size);
    set_register_counts(pipeline, map, function);
}

/* Makes `library` need all that the function does. */
static void cover(Symbol *library, const Symbol *function)
{
    if (!library->defined)
        *library = *function;
    library->lds_size = MAX(library->lds_size, function->lds_size);
    library->resources.stack_size = MAX(library->resources.stack_size, function->resources.stack_size);
    resources_cover_registers(&library->resources, &function->resources);
}

static Pipeline open_pipeline(const Target *target, Document *root, String front_end)
{
    String version = pack_find(front_end, "amdpal.version");
    pack_take(&version);
    uint64_t major = pack_take(&version).number;
    uint64_t minor = pack_take(&version).number;
    Pipeline pipeline = {target, document_first(part(root, "amdpal.pipelines")),
                         .has_named_fields = major >= 3,
                         .names_entry_points = major < 3 || (major == 3 && minor < 6)};
    part(pipeline.document, ".registers"); /* it is there even when it is empty */
    return pipeline;
}

/* A pipeline has one shader a stage. Of several, the last is described. */
void pal_pack_pipeline(Text *out, const Target *target, const SymbolArray *symbols, String front_end)
{
    Document *root = document_read(out->arena, front_end);
    Pipeline pipeline = open_pipeline(target, root, front_end);
    const Symbol *shaders[STAGE_COUNT] = {0};
    Symbol library = {0};
    ARRAY_EACH (i, *symbols) {
        const Symbol *function = &symbols->items[i];
        if (function->kind != SYMBOL_FUNCTION || !function->defined)
            continue;
        if (convention_is_entry(function->convention)) {
            shaders[shader_stage_of(function)] = function;
        } else if (function->convention == CONVENTION_GFX) {
            describe_function(&pipeline, function);
            cover(&library, function);
        }
    }
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++)
        if (shaders[stage])
            describe_shader(&pipeline, shaders[stage]);
    /* A library of functions states its needs as the compute stage. */
    if (library.defined && !shaders[STAGE_COMPUTE])
        set_hardware_state(&pipeline, &library);
    document_write(out, root);
}

/* ---- Reading ---- */

static uint32_t number_of(String map, const char *key)
{
    return (uint32_t)pack_number_at(pack_find(map, key));
}

static uint32_t read_pixel_inputs(String map)
{
    uint32_t inputs = 0;
    for (unsigned bit = 0; bit < COUNT_OF(pixel_inputs); bit++)
        inputs |= (uint32_t)(number_of(map, pixel_inputs[bit]) != 0) << bit;
    return inputs;
}

static void read_shader(const Target *target, String pipeline, unsigned stage, String map,
                        ShaderSettings *settings)
{
    String graphics = pack_find(pipeline, ".graphics_registers");
    *settings = (ShaderSettings){
        .convention = shader_stages[stage].convention,
        .wave_size = number_of(map, ".wavefront_size") == 32 ? 32 : 64,
        .vgpr_count = number_of(map, ".vgpr_count"),
        .scratch_size = number_of(map, ".scratch_memory_size"),
        .pixel_inputs_enabled = read_pixel_inputs(pack_find(graphics, ".spi_ps_input_ena")),
        .pixel_inputs_allocated = read_pixel_inputs(pack_find(graphics, ".spi_ps_input_addr")),
        .lds_size = number_of(map, ".lds_size"),
    };
    if (pack_find(map, ".ieee_mode").length)
        settings->ieee_mode = number_of(map, ".ieee_mode") ? MODE_BIT_ON : MODE_BIT_OFF;
    String registers = pack_find(pipeline, ".registers");
    for (uint64_t count = pack_take(&registers).number; count && registers.length; count--) {
        uint32_t address = (uint32_t)pack_take(&registers).number * 4;
        shader_read_setting(target, stage, (Setting){address, (uint32_t)pack_take(&registers).number},
                            settings);
    }
}

static String pipeline_of(const ObjectFile *object)
{
    String pipelines = pack_find(object->metadata, "amdpal.pipelines");
    pack_take(&pipelines);
    return pipelines;
}

String pal_read_library(const ObjectFile *object, ShaderSettings *settings)
{
    String pipeline = pipeline_of(object);
    String map = pack_find(pack_find(pipeline, ".hardware_stages"), shader_stages[STAGE_COMPUTE].name);
    read_shader(&object->target, pipeline, STAGE_COMPUTE, map, settings);
    return pack_find(pipeline, ".shader_functions");
}

bool pal_find_shader(const ObjectFile *object, String name, ShaderSettings *settings)
{
    String pipeline = pipeline_of(object);
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        String map = pack_find(pack_find(pipeline, ".hardware_stages"), shader_stages[stage].name);
        String symbol = pack_find(map, ".entry_point_symbol");
        if (symbol.length && string_equal(pack_take(&symbol).string, name)) {
            read_shader(&object->target, pipeline, stage, map, settings);
            return true;
        }
    }
    return false;
}

String pal_without_register_counts(Arena *arena, String metadata)
{
    Document *root = document_read(arena, metadata);
    Document *registers = part(document_first(part(root, "amdpal.pipelines")), ".registers");
    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        Document *rsrc1 = document_find_numbered(registers, shader_stages[stage].rsrc1 / 4);
        if (rsrc1)
            document_set(rsrc1,
                         (PackItem){PACK_NUMBER, document_number(rsrc1) & ~(uint64_t)RSRC1_REGISTER_COUNTS});
    }
    Text out = {.arena = arena};
    document_write(&out, root);
    return text_view(&out);
}
