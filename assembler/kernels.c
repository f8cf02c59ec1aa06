/* .amdhsa_kernel, which appends a kernel's descriptor. Its lines are the rows of object/descriptor.def, and a
 * few more from which the counts of registers are worked out. llc gives those by symbols that it sets later,
 * so the bytes are filled in at the end. */
#include "assembler/assembler.h"

#include "object/elf.h"
#include "support/bits.h"
#include "target/target_id.h"

typedef enum {
    NEXT_FREE_VGPR = DESCRIPTOR_FIELD_COUNT,
    NEXT_FREE_SGPR,
    ACCUMULATOR_OFFSET,
    RESERVES_VCC,
    RESERVES_FLAT_SCRATCH,
    RESERVES_XNACK_MASK,
    SETTING_COUNT,
} Setting;

struct Descriptor {
    AsmPosition position;
    Location location;
    const AsmExpression *settings[SETTING_COUNT]; /* by DescriptorField or Setting; NULL if not given */
};

/* ---- Reading ---- */

static unsigned find_setting(const Assembler *a, String word)
{
    static const struct {
        char name[24];
        Setting setting;
        FeatureSet needs;
    } others[] = {
        {"next_free_vgpr", NEXT_FREE_VGPR},
        {"next_free_sgpr", NEXT_FREE_SGPR},
        {"accum_offset", ACCUMULATOR_OFFSET, HAS(ACCUMULATORS)},
        {"reserve_vcc", RESERVES_VCC},
        {"reserve_flat_scratch", RESERVES_FLAT_SCRATCH, HAS(SCRATCH_SET_UP)},
        {"reserve_xnack_mask", RESERVES_XNACK_MASK},
    };
    const String prefix = STRING(".amdhsa_");
    if (!string_starts_with(word, prefix) || word.length == prefix.length)
        ASM_FAIL(a->s, word.bytes, "expected a directive that starts with .amdhsa_, or .end_amdhsa_kernel");
    String name = {word.bytes + prefix.length, word.length - prefix.length};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (asm_word_is(name, others[i].name) && !(others[i].needs & ~a->target.features))
            return others[i].setting;
    DescriptorField field = descriptor_field_named(&a->target, name);
    if (field == DESCRIPTOR_FIELD_COUNT)
        ASM_FAIL(a->s, word.bytes, "a kernel for %s has no %.*s", a->target.processor->name,
                 STRING_ARGUMENTS(word));
    return field;
}

static void read_settings(Assembler *a, Descriptor *descriptor)
{
    AsmScanner *s = a->s;
    for (;;) {
        asm_expect_end(s);
        Statement next = statements_next(&a->reader);
        if (next.kind == STATEMENT_END)
            diag_fail(a->c, DIAG_INVALID, descriptor->location, "this has no .end_amdhsa_kernel");
        if (asm_word_is(next.directive, ".end_amdhsa_kernel"))
            return;
        String word = next.kind == STATEMENT_DIRECTIVE ? next.directive : (String){s->at, 0};
        unsigned setting = find_setting(a, word);
        if (descriptor->settings[setting])
            ASM_FAIL(s, word.bytes, "this is given twice");
        descriptor->settings[setting] = asm_expression(s);
    }
}

/* The descriptor is seen as widely as its kernel. It holds its distance from this very code, so no other may
 * take the kernel's place. */
static void define_symbols(Assembler *a, const AsmSymbol *kernel, const char *at)
{
    AsmSymbol *own = asm_symbol(a->s, descriptor_name(a->arena, kernel->name), at);
    if (own->kind != ASM_UNDEFINED)
        ASM_FAIL(a->s, at, "'%.*s' has a descriptor already", STRING_ARGUMENTS(kernel->name));
    own->kind = ASM_LABEL;
    own->position = a->s->here;

    Attributes *of_kernel = assembler_attributes(a, kernel);
    Attributes attributes = *of_kernel;
    if (of_kernel->visibility == VISIBILITY_DEFAULT)
        of_kernel->visibility = VISIBILITY_PROTECTED;
    attributes.type = STT_OBJECT;
    attributes.size = asm_number(a->s, DESCRIPTOR_SIZE, at);
    *assembler_attributes(a, own) = attributes;
}

void directive_kernel(Assembler *a, unsigned unused)
{
    (void)unused;
    AsmScanner *s = a->s;
    const char *at = asm_next(s);
    if (a->target.system != SYSTEM_HSA)
        ASM_FAIL(s, at, "only amdhsa has kernel descriptors");
    if (s->here.offset % DESCRIPTOR_SIZE || a->sections.items[s->here.section].kind == SECTION_ZEROS)
        ASM_FAIL(s, at,
                 "a descriptor must lie at a multiple of 64 bytes, usually in .rodata; use .p2align 6");
    assembler_align(a, DESCRIPTOR_SIZE);
    AsmSymbol *kernel = asm_symbol(s, asm_name(s), at);
    Descriptor *descriptor = ARENA_NEW(a->arena, Descriptor);
    *descriptor = (Descriptor){s->here, asm_place(s, at)};
    ARRAY_PUSH(a->arena, a->descriptors, descriptor);
    define_symbols(a, kernel, at);

    AsmValue entry = {DESCRIPTOR_ENTRY_OFFSET, kernel, .has_relocation = true,
                      .relocation = RELOCATION_REL64};
    assembler_add_fixup(a, FIXUP_DATA, DESCRIPTOR_ENTRY_OFFSET, sizeof(uint64_t),
                        asm_relocated(s, entry, at));
    assembler_fill(a, DESCRIPTOR_SIZE, 1, 0);
    read_settings(a, descriptor);
}

/* ---- Filling in ---- */

static uint32_t setting_or(const Assembler *a, const Descriptor *descriptor, unsigned setting, uint32_t most,
                           uint32_t otherwise)
{
    const AsmExpression *expression = descriptor->settings[setting];
    return expression ? (uint32_t)asm_evaluate_integer(a->s, expression, 0, most) : otherwise;
}

static uint32_t required_setting(const Assembler *a, const Descriptor *descriptor, Setting setting,
                                 uint32_t most, const char *name)
{
    if (!descriptor->settings[setting])
        diag_fail(a->c, DIAG_INVALID, descriptor->location, "this kernel needs .amdhsa_%s", name);
    return setting_or(a, descriptor, setting, most, 0);
}

/* Each pair of special registers lies above the last, and so counts those below it too. */
static unsigned special_sgprs(const Assembler *a, const Descriptor *descriptor)
{
    bool has_vcc = setting_or(a, descriptor, RESERVES_VCC, 1, 1);
    bool has_xnack_mask =
        setting_or(a, descriptor, RESERVES_XNACK_MASK, 1, target_has(&a->target, FEATURE_REPLAYS));
    if (setting_or(a, descriptor, RESERVES_FLAT_SCRATCH, 1, 1))
        return 6;
    if (has_xnack_mask)
        return 4;
    return has_vcc ? 2 : 0;
}

static void count_registers(const Assembler *a, const Descriptor *descriptor, uint8_t *bytes)
{
    const Target *target = &a->target;
    bool has_accumulators = target_has(target, FEATURE_ACCUMULATORS);
    uint32_t most_vgprs = target->processor->vgpr_count * (has_accumulators ? 2U : 1U);
    uint32_t vgprs = required_setting(a, descriptor, NEXT_FREE_VGPR, most_vgprs, "next_free_vgpr");
    uint32_t sgprs = required_setting(a, descriptor, NEXT_FREE_SGPR, REG_TTMP0, "next_free_sgpr");
    uint32_t offset = 0;
    if (has_accumulators) {
        offset = required_setting(a, descriptor, ACCUMULATOR_OFFSET, target->processor->vgpr_count,
                                  "accum_offset");
        if (offset == 0 || offset % 4 || offset > bits_align(MAX(vgprs, 1), 4))
            diag_fail(a->c, DIAG_INVALID, asm_expression_location(descriptor->settings[ACCUMULATOR_OFFSET]),
                      "the accumulators must start at a multiple of 4, from 4 up to the count of VGPRs");
    }
    descriptor_set_registers(target, bytes, vgprs, offset, sgprs + special_sgprs(a, descriptor));
}

static uint32_t implied_user_sgprs(const uint8_t *bytes)
{
    static const uint8_t inputs[][2] = {{DESCRIPTOR_SCRATCH_BUFFER, 4},     {DESCRIPTOR_DISPATCH_POINTER, 2},
                                        {DESCRIPTOR_QUEUE_POINTER, 2},      {DESCRIPTOR_ARGUMENT_POINTER, 2},
                                        {DESCRIPTOR_DISPATCH_ID, 2},        {DESCRIPTOR_SCRATCH_BASE, 2},
                                        {DESCRIPTOR_SCRATCH_SIZE_INPUT, 1}, {DESCRIPTOR_PRELOAD_LENGTH, 1}};
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        count += descriptor_get(bytes, inputs[i][0]) * inputs[i][1];
    return count;
}

static void count_user_sgprs(const Assembler *a, const Descriptor *descriptor, uint8_t *bytes)
{
    uint32_t most = descriptor_field_limit(&a->target, DESCRIPTOR_USER_SGPR_COUNT);
    uint32_t implied = implied_user_sgprs(bytes);
    uint32_t count = setting_or(a, descriptor, DESCRIPTOR_USER_SGPR_COUNT, most, MIN(implied, most));
    if (count < implied)
        diag_fail(a->c, DIAG_INVALID, descriptor->location,
                  "this kernel's inputs take %u user SGPRs, and it has %u", implied, count);
    descriptor_set(bytes, DESCRIPTOR_USER_SGPR_COUNT, count);
}

static void fill_descriptor(const Assembler *a, const Descriptor *descriptor)
{
    const Target *target = &a->target;
    const uint32_t defaults[DESCRIPTOR_FIELD_COUNT] = {
        [DESCRIPTOR_OTHER_DENORMALS] = 3, [DESCRIPTOR_DX10_CLAMP] = 1,
        [DESCRIPTOR_IEEE_MODE] = 1,       [DESCRIPTOR_WGP_MODE] = !target_has(target, FEATURE_CU_MODE),
        [DESCRIPTOR_MEMORY_ORDERED] = 1,  [DESCRIPTOR_FORWARD_PROGRESS] = 1,
        [DESCRIPTOR_GROUP_X] = 1,         [DESCRIPTOR_WAVE32] = target->wave_size == 32,
    };
    uint8_t *bytes =
        (uint8_t *)a->sections.items[descriptor->position.section].bytes.bytes + descriptor->position.offset;
    for (DescriptorField field = 0; field < DESCRIPTOR_FIELD_COUNT; field++) {
        uint32_t most = descriptor_field_limit(target, field);
        if (most && field != DESCRIPTOR_USER_SGPR_COUNT)
            descriptor_set(bytes, field, setting_or(a, descriptor, field, most, defaults[field]));
    }
    if (descriptor_get(bytes, DESCRIPTOR_WAVE32) != defaults[DESCRIPTOR_WAVE32])
        diag_fail(a->c, DIAG_INVALID, asm_expression_location(descriptor->settings[DESCRIPTOR_WAVE32]),
                  "the code is being assembled for wave%u", target->wave_size);
    count_registers(a, descriptor, bytes);
    count_user_sgprs(a, descriptor, bytes);
}

void assembler_finish_descriptors(Assembler *a)
{
    ARRAY_EACH (i, a->descriptors)
        fill_descriptor(a, a->descriptors.items[i]);
}

/* ---- The symbols that the assembler sets ---- */

static void set_number(Assembler *a, const char *name, int64_t number)
{
    asm_define_variable(a->s, string_from(name), a->s->at, asm_number(a->s, number, a->s->at));
}

/* In the order of Bank. They are the first symbols of all. */
static const char next_free_names[][24] = {".amdgcn.next_free_sgpr", ".amdgcn.next_free_vgpr"};

void assembler_define_builtin_symbols(Assembler *a)
{
    set_number(a, next_free_names[BANK_SGPR], 0);
    set_number(a, next_free_names[BANK_VGPR], 0);
    IsaVersion version = target_isa_version(&a->target);
    set_number(a, ".amdgcn.gfx_generation_number", version.major);
    set_number(a, ".amdgcn.gfx_generation_minor", version.minor);
    set_number(a, ".amdgcn.gfx_generation_stepping", version.stepping);
}

void assembler_count_registers(Assembler *a, const Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_PHYSICAL || !register_is_plain(operand->index))
            continue;
        Bank bank = register_bank((Register)operand->index);
        int64_t end = operand->index % REG_VGPR0 + operand->width;
        int64_t so_far = 0;
        if (asm_is_number(a->s->symbols.items[bank]->expression, &so_far) && end > so_far)
            set_number(a, next_free_names[bank], end);
    }
}
