/* Builds, reads and prints kernel descriptors, all from the rows of descriptor.def. */
#include "object/descriptor.h"

#include "support/bits.h"

typedef struct {
    char directive[48];
    uint8_t length;
    uint8_t byte;
    uint8_t bit;
    uint8_t width;
    FeatureSet only;
    FeatureSet unless;
    bool if_set; /* it is printed only if it is not 0 */
} FieldInfo;

#define ALWAYS .only = 0
#define IF_SET .if_set = true
#define ONLY(feature) .only = HAS(feature)
#define UNLESS(feature) .unless = HAS(feature)

static const FieldInfo fields[] = {
#define FIELD(name, directive, ...) {directive, sizeof(directive) - 1, __VA_ARGS__},
#include "object/descriptor.def"
#undef FIELD
};

static bool field_exists(const Target *target, DescriptorField field)
{
    const FieldInfo *info = &fields[field];
    return !(info->only & ~target->features) && !(info->unless & target->features);
}

uint32_t descriptor_get(const uint8_t *descriptor, DescriptorField field)
{
    uint32_t word = 0;
    memcpy(&word, descriptor + fields[field].byte, sizeof word);
    return word >> fields[field].bit & (uint32_t)bits_low_mask(fields[field].width);
}

void descriptor_set(uint8_t *descriptor, DescriptorField field, uint32_t value)
{
    uint32_t word = 0;
    memcpy(&word, descriptor + fields[field].byte, sizeof word);
    word |= value << fields[field].bit;
    memcpy(descriptor + fields[field].byte, &word, sizeof word);
}

DescriptorField descriptor_field_named(const Target *target, String directive)
{
    DescriptorField field = 0;
    for (; field < DESCRIPTOR_FIELD_COUNT; field++)
        if (string_equal(directive, string_from(fields[field].directive)) && field_exists(target, field))
            break;
    return field;
}

uint32_t descriptor_field_limit(const Target *target, DescriptorField field)
{
    return field_exists(target, field) ? (uint32_t)bits_low_mask(fields[field].width) : 0;
}

uint32_t kernel_hidden_offset(const Target *target, const Kernel *kernel)
{
    return (uint32_t)bits_align(kernel->arguments_size, target->system == SYSTEM_HSA ? 8 : 4);
}

static uint32_t hidden_size(const Target *target, const Kernel *kernel)
{
    enum { MESA_HIDDEN_SIZE = 16, VERSION_4_HIDDEN_SIZE = 56 };
    if (target->system == SYSTEM_MESA)
        return MESA_HIDDEN_SIZE;
    if (kernel->hidden_size)
        return kernel->hidden_size;
    return target->code_object_version < 5 ? VERSION_4_HIDDEN_SIZE : HIDDEN_ARGUMENTS_SIZE;
}

uint32_t kernel_segment_size(const Target *target, const Kernel *kernel)
{
    uint32_t size = kernel->arguments_size;
    if (kernel->has_hidden_arguments)
        size = kernel_hidden_offset(target, kernel) + hidden_size(target, kernel);
    return (uint32_t)bits_align(size, 4);
}

String descriptor_name(Arena *arena, String kernel)
{
    char *name = arena_allocate_uncleared(arena, kernel.length + sizeof ".kd");
    memcpy(name, kernel.bytes, kernel.length);
    memcpy(name + kernel.length, ".kd", sizeof ".kd");
    return (String){name, kernel.length + 3};
}

String descriptor_kernel_name(String name)
{
    bool fits = name.length > 3 && !memcmp(name.bytes + name.length - 3, ".kd", 3);
    return (String){name.bytes, fits ? name.length - 3 : 0};
}

/* ---- Registers, which are handed out in blocks ---- */

enum { SGPR_BLOCK = 8, ACCUMULATOR_BLOCK = 4, VCC_SGPRS = 2, SPECIAL_SGPRS = 6 };

static unsigned vgpr_block(const Target *target)
{
    return target_has(target, FEATURE_ACCUMULATORS) ? 8 : 256U / target->wave_size;
}

static uint32_t blocks_for(unsigned count, unsigned block)
{
    return (MAX(count, 1) - 1) / block;
}

static unsigned accumulator_start(const uint8_t *descriptor)
{
    return (descriptor_get(descriptor, DESCRIPTOR_ACCUMULATOR_START) + 1) * ACCUMULATOR_BLOCK;
}

void descriptor_set_registers(const Target *target, uint8_t *descriptor, unsigned vgprs,
                              unsigned first_accumulator, unsigned sgprs)
{
    descriptor_set(descriptor, DESCRIPTOR_VGPR_BLOCKS, blocks_for(vgprs, vgpr_block(target)));
    if (field_exists(target, DESCRIPTOR_ACCUMULATOR_START))
        descriptor_set(descriptor, DESCRIPTOR_ACCUMULATOR_START,
                       blocks_for(first_accumulator, ACCUMULATOR_BLOCK));
    if (field_exists(target, DESCRIPTOR_SGPR_BLOCKS))
        descriptor_set(descriptor, DESCRIPTOR_SGPR_BLOCKS, blocks_for(sgprs, SGPR_BLOCK));
}

unsigned descriptor_sgpr_total(const Target *target, const Resources *resources)
{
    if (target_has(target, FEATURE_SHARED_SGPRS))
        return resources->sgpr_count + SPECIAL_SGPRS;
    if (resources->uses_vcc)
        return resources->sgpr_count + VCC_SGPRS;
    return resources->sgpr_count;
}

unsigned descriptor_vgprs_used(const Resources *resources)
{
    if (!resources->accumulator_count)
        return resources->vgpr_count;
    unsigned start = (blocks_for(resources->vgpr_count, ACCUMULATOR_BLOCK) + 1) * ACCUMULATOR_BLOCK;
    return start + resources->accumulator_count;
}

unsigned descriptor_most_vgprs(const Target *target, const Symbol *entry)
{
    unsigned group_size = entry->kernel ? MAX(entry->kernel->max_group_size, 1) : 1;
    return target_vector_registers_for_group(target, group_size);
}

unsigned descriptor_vgpr_total(const Target *target, const Symbol *symbol)
{
    unsigned padded = 1;
    unsigned most = symbol->max_waves && convention_is_entry(symbol->convention)
                        ? descriptor_most_vgprs(target, symbol)
                        : 0;
    for (unsigned count = 1; count <= most && target_occupancy(target, count) >= symbol->max_waves; count++)
        if (target_occupancy(target, count) < target_occupancy(target, padded))
            padded = count;
    return MAX(descriptor_vgprs_used(&symbol->resources), padded);
}

Resources descriptor_registers(const Target *target, uint32_t rsrc1)
{
    uint8_t descriptor[DESCRIPTOR_SIZE] = {0};
    memcpy(descriptor + DESCRIPTOR_RSRC1_OFFSET, &rsrc1, sizeof rsrc1);
    uint32_t sgprs = (descriptor_get(descriptor, DESCRIPTOR_SGPR_BLOCKS) + 1) * SGPR_BLOCK - SPECIAL_SGPRS;
    uint32_t most = target->processor->sgpr_count;
    return (Resources){.sgpr_count = target_has(target, FEATURE_SHARED_SGPRS) ? MIN(sgprs, most) : most,
                       .vgpr_count =
                           (descriptor_get(descriptor, DESCRIPTOR_VGPR_BLOCKS) + 1) * vgpr_block(target),
                       .uses_vcc = true};
}

/* ---- Building and printing ---- */

enum { KEEP_OPERANDS = 1, KEEP_RESULTS = 2 };

/* An entry point has no caller to give it a dynamic mode, so such a part starts as IEEE's. */
static uint32_t denormal_field(DenormalMode mode)
{
    uint32_t field = 0;
    if (mode.operands != DENORMALS_FLUSHED)
        field |= KEEP_OPERANDS;
    if (mode.results != DENORMALS_FLUSHED)
        field |= KEEP_RESULTS;
    return field;
}

static DenormalMode denormal_mode(uint32_t field)
{
    return (DenormalMode){.operands = field & KEEP_OPERANDS ? DENORMALS_KEPT : DENORMALS_FLUSHED,
                          .results = field & KEEP_RESULTS ? DENORMALS_KEPT : DENORMALS_FLUSHED};
}

static const uint8_t enables[] = {
    [INPUT_DISPATCH_POINTER] = DESCRIPTOR_DISPATCH_POINTER,
    [INPUT_QUEUE_POINTER] = DESCRIPTOR_QUEUE_POINTER,
    [INPUT_ARGUMENT_POINTER] = DESCRIPTOR_ARGUMENT_POINTER,
    [INPUT_DISPATCH_ID] = DESCRIPTOR_DISPATCH_ID,
    [INPUT_GROUP_X] = DESCRIPTOR_GROUP_X,
    [INPUT_GROUP_Y] = DESCRIPTOR_GROUP_Y,
    [INPUT_GROUP_Z] = DESCRIPTOR_GROUP_Z,
};

static void describe_kernel(const Target *target, const Kernel *kernel, uint32_t *values)
{
    for (unsigned input = 0; input < COUNT_OF(enables); input++)
        values[enables[input]] = kernel->inputs >> input & 1;
    values[DESCRIPTOR_LAST_ITEM_ID] =
        kernel->inputs >> INPUT_ITEM_Z & 1 ? 2 : kernel->inputs >> INPUT_ITEM_Y & 1;
    values[DESCRIPTOR_SCRATCH_BASE] = kernel->inputs >> INPUT_SCRATCH_BASE & 1;
    values[DESCRIPTOR_SCRATCH_OFFSET] |= kernel->inputs >> INPUT_SCRATCH_OFFSET & 1;
    values[DESCRIPTOR_USER_SGPR_COUNT] = kernel_user_sgpr_count(target, kernel_inputs(kernel));
    values[DESCRIPTOR_PRELOAD_LENGTH] = kernel->preloaded_words;
    values[DESCRIPTOR_ARGUMENTS_SIZE] = kernel_segment_size(target, kernel);
}

/* Whether the VGPRs end before the AGPRs start, and those within the `total` of both. */
static bool has_room_for_vgprs(const Target *target, const Symbol *symbol, unsigned total)
{
    const Resources *used = &symbol->resources;
    if (!field_exists(target, DESCRIPTOR_ACCUMULATOR_START))
        return used->vgpr_count <= total;
    uint8_t descriptor[DESCRIPTOR_SIZE] = {0};
    memcpy(descriptor + DESCRIPTOR_RSRC3_OFFSET, symbol->kernel->settings, sizeof symbol->kernel->settings);
    unsigned start = accumulator_start(descriptor);
    return used->vgpr_count <= MIN(start, total) &&
           (!used->accumulator_count || start + used->accumulator_count <= total);
}

/* A lifted kernel keeps its settings, but gets more registers if it has been edited to use more. */
static void keep_settings(const Target *target, const Symbol *symbol, uint8_t *descriptor)
{
    uint32_t settings[COUNT_OF(symbol->kernel->settings)];
    uint32_t needed[COUNT_OF(settings)];
    memcpy(settings, symbol->kernel->settings, sizeof settings);
    memcpy(needed, descriptor + DESCRIPTOR_RSRC3_OFFSET, sizeof needed);
    Resources given = descriptor_registers(target, settings[1]);
    if (!has_room_for_vgprs(target, symbol, given.vgpr_count) ||
        symbol->resources.sgpr_count > given.sgpr_count) {
        settings[0] = needed[0];
        settings[1] = (settings[1] & ~(uint32_t)RSRC1_REGISTER_COUNTS) | (needed[1] & RSRC1_REGISTER_COUNTS);
    }
    memcpy(descriptor + DESCRIPTOR_RSRC3_OFFSET, settings, sizeof settings);
}

void descriptor_build(const Target *target, const Symbol *symbol, uint8_t descriptor[DESCRIPTOR_SIZE])
{
    const Resources *resources = &symbol->resources;
    bool has_scratch = resources->stack_size || resources->unbounded_stack;
    uint32_t values[DESCRIPTOR_FIELD_COUNT] = {
        [DESCRIPTOR_LDS_SIZE] = symbol->lds_size,
        [DESCRIPTOR_SCRATCH_SIZE] = resources->stack_size,
        [DESCRIPTOR_ACCUMULATOR_START] = blocks_for(resources->vgpr_count, ACCUMULATOR_BLOCK),
        [DESCRIPTOR_VGPR_BLOCKS] = blocks_for(descriptor_vgpr_total(target, symbol), vgpr_block(target)),
        [DESCRIPTOR_SGPR_BLOCKS] = blocks_for(descriptor_sgpr_total(target, resources), SGPR_BLOCK),
        [DESCRIPTOR_FLOAT_DENORMALS] = denormal_field(symbol->float_mode.f32),
        [DESCRIPTOR_OTHER_DENORMALS] = denormal_field(symbol->float_mode.other),
        [DESCRIPTOR_DX10_CLAMP] = symbol_dx10_clamp(symbol),
        [DESCRIPTOR_IEEE_MODE] = symbol_ieee_mode(symbol),
        [DESCRIPTOR_WGP_MODE] = !target_has(target, FEATURE_CU_MODE),
        [DESCRIPTOR_MEMORY_ORDERED] = 1,
        [DESCRIPTOR_FORWARD_PROGRESS] = 1,
        [DESCRIPTOR_SCRATCH_ENABLED] = has_scratch,
        [DESCRIPTOR_SCRATCH_OFFSET] = has_scratch,
        [DESCRIPTOR_WAVE32] = target->wave_size == 32,
        [DESCRIPTOR_DYNAMIC_STACK] = resources->unbounded_stack && target->code_object_version >= 5,
    };
    if (symbol->kernel)
        describe_kernel(target, symbol->kernel, values);
    memset(descriptor, 0, DESCRIPTOR_SIZE);
    for (DescriptorField field = 0; field < DESCRIPTOR_FIELD_COUNT; field++)
        if (values[field] && field_exists(target, field))
            descriptor_set(descriptor, field, values[field]);
    if (symbol->kernel && kernel_is_lifted(symbol->kernel))
        keep_settings(target, symbol, descriptor);
}

void descriptor_recover_mode(uint32_t rsrc1, Symbol *symbol)
{
    uint8_t descriptor[DESCRIPTOR_SIZE] = {0};
    memcpy(descriptor + DESCRIPTOR_RSRC1_OFFSET, &rsrc1, sizeof rsrc1);
    symbol->float_mode.f32 = denormal_mode(descriptor_get(descriptor, DESCRIPTOR_FLOAT_DENORMALS));
    symbol->float_mode.other = denormal_mode(descriptor_get(descriptor, DESCRIPTOR_OTHER_DENORMALS));
    bool is_ieee = descriptor_get(descriptor, DESCRIPTOR_IEEE_MODE);
    if (is_ieee != symbol_ieee_mode(symbol))
        symbol->ieee_mode = is_ieee ? MODE_BIT_ON : MODE_BIT_OFF;
    if (!descriptor_get(descriptor, DESCRIPTOR_DX10_CLAMP))
        symbol->dx10_clamp = MODE_BIT_OFF;
}

void descriptor_recover(const Target *target, const uint8_t *descriptor, Symbol *symbol)
{
    Kernel *kernel = symbol->kernel;
    memcpy(kernel->settings, descriptor + DESCRIPTOR_RSRC3_OFFSET, sizeof kernel->settings);
    for (unsigned input = 0; input < COUNT_OF(enables); input++)
        kernel->inputs |= descriptor_get(descriptor, enables[input]) << input;
    kernel->inputs |= (uint32_t)bits_low_mask(MIN(descriptor_get(descriptor, DESCRIPTOR_LAST_ITEM_ID), 2) + 1)
                      << INPUT_ITEM_X;
    kernel->arguments_size = descriptor_get(descriptor, DESCRIPTOR_ARGUMENTS_SIZE);
    kernel->preloaded_words = descriptor_get(descriptor, DESCRIPTOR_PRELOAD_LENGTH);
    kernel->max_group_size = 1024;
    symbol->convention = CONVENTION_KERNEL;
    symbol->lds_size = descriptor_get(descriptor, DESCRIPTOR_LDS_SIZE);
    descriptor_recover_mode(kernel->settings[1], symbol);
    symbol->resources = descriptor_registers(target, kernel->settings[1]);
    if (field_exists(target, DESCRIPTOR_ACCUMULATOR_START))
        symbol->resources.vgpr_count = MIN(symbol->resources.vgpr_count, accumulator_start(descriptor));
    symbol->resources.stack_size = descriptor_get(descriptor, DESCRIPTOR_SCRATCH_SIZE);
    symbol->resources.unbounded_stack = descriptor_get(descriptor, DESCRIPTOR_DYNAMIC_STACK);
}

static void print_directive(Text *out, String name, uint32_t value)
{
    text_put(out, "\t\t.amdhsa_");
    text_string(out, name);
    text_char(out, ' ');
    text_unsigned(out, value);
    text_char(out, '\n');
}

void descriptor_print(Text *out, const Target *target, const uint8_t *descriptor, const Resources *resources)
{
    for (DescriptorField field = 0; field < DESCRIPTOR_FIELD_COUNT; field++) {
        const FieldInfo *info = &fields[field];
        uint32_t value = descriptor_get(descriptor, field);
        if (info->length && field_exists(target, field) && (value || !info->if_set))
            print_directive(out, (String){info->directive, info->length}, value);
    }
    /* The assembler must come to the descriptor's own counts, which a lifted kernel may not need in full. */
    uint32_t rsrc1 = 0;
    memcpy(&rsrc1, descriptor + DESCRIPTOR_RSRC1_OFFSET, sizeof rsrc1);
    Resources given = descriptor_registers(target, rsrc1);
    if (MAX(descriptor_vgprs_used(resources), 1) + vgpr_block(target) <= given.vgpr_count ||
        (target_has(target, FEATURE_SHARED_SGPRS) && resources->sgpr_count + SGPR_BLOCK <= given.sgpr_count))
        resources = &given;
    print_directive(out, STRING("next_free_vgpr"), MAX(descriptor_vgprs_used(resources), 1));
    print_directive(out, STRING("next_free_sgpr"), resources->sgpr_count);
    print_directive(out, STRING("reserve_vcc"), resources->uses_vcc);
    if (field_exists(target, DESCRIPTOR_ACCUMULATOR_START))
        print_directive(out, STRING("accum_offset"), accumulator_start(descriptor));
}
