/* The table of processors, and the reading of -mcpu and -mattr. */
#include "target/target.h"

#include "support/array.h"
#include "support/bits.h"
#include "target/families/tables.h"
#include "target/target_id.h"

/* clang-format off */
static const Processor processors[] = {
    /* name     family          features of its own        ELF    SGPRs VGPRs file  waves */
    {"gfx1100", &family_gfx11,  HAS(PADDED_USER_SGPRS),    0x41,  106,  256,  1536, 16},
    {"gfx1101", &family_gfx11,  0,                         0x46,  106,  256,  1536, 16},
    {"gfx1102", &family_gfx11,  HAS(PADDED_USER_SGPRS),    0x47,  106,  256,  1024, 16},
    {"gfx1103", &family_gfx11,  0,                         0x44,  106,  256,  1024, 16},
    {"gfx1150", &family_gfx115, 0,                         0x43,  106,  256,  1024, 16},
    {"gfx1151", &family_gfx115, 0,                         0x4a,  106,  256,  1536, 16},
    {"gfx1152", &family_gfx115, 0,                         0x55,  106,  256,  1024, 16},
    {"gfx1153", &family_gfx115, 0,                         0x58,  106,  256,  1024, 16},
    {"gfx1200", &family_gfx12,  0,                         0x48,  106,  256,  1536, 16},
    {"gfx1201", &family_gfx12,  0,                         0x4e,  106,  256,  1536, 16},
    {"gfx1030", &family_gfx103, 0,                         0x36,  106,  256,  1024, 16},
    {"gfx1031", &family_gfx103, 0,                         0x37,  106,  256,  1024, 16},
    {"gfx1032", &family_gfx103, 0,                         0x38,  106,  256,  1024, 16},
    {"gfx1033", &family_gfx103, 0,                         0x39,  106,  256,  1024, 16},
    {"gfx1034", &family_gfx103, 0,                         0x3e,  106,  256,  1024, 16},
    {"gfx1035", &family_gfx103, 0,                         0x3d,  106,  256,  1024, 16},
    {"gfx1036", &family_gfx103, 0,                         0x45,  106,  256,  1024, 16},
    {"gfx900",  &family_gfx900, 0,                         0x12c, 102,  256,  512,  10},
    {"gfx90a",  &family_gfx90a, 0,                         0x53f, 102,  256,  1024, 8},
    {"gfx942",  &family_gfx942, 0,                         0x54c, 102,  256,  1024, 8},
    {"gfx950",  &family_gfx950, 0,                         0x54f, 102,  256,  1024, 8},

    /* Each of these has the smallest VGPR file of its members. */
    {"gfx9-generic",    &family_gfx9_generic,  0,          0x151, 102,  256,  512,  10},
    {"gfx9-4-generic",  &family_gfx94_generic, 0,          0x55f, 102,  256,  1024, 8},
    {"gfx10-3-generic", &family_gfx103,        0,          0x53,  106,  256,  1024, 16},
    {"gfx11-generic",   &family_gfx11_generic, 0,          0x54,  106,  256,  1024, 16},
    {"gfx12-generic",   &family_gfx12,         0,          0x59,  106,  256,  1536, 16},
};
/* clang-format on */

static Target target_for(const Processor *processor)
{
    Target target = {.processor = processor,
                     .generation = processor->family->generation,
                     .features = processor->family->features | processor->features,
                     .elf_flags = processor->elf_flags,
                     .system = SYSTEM_HSA,
                     .code_object_version = 6};
    target_set_wave_size(&target, target_has(&target, FEATURE_WAVE32) ? 32 : 64);
    return target;
}

const Processor *target_find_processor(String name)
{
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (string_equal(name, string_from(processors[i].name)))
            return &processors[i];
    return NULL;
}

static const Processor *require_processor(Context *c, String name)
{
    const Processor *processor = name.length ? target_find_processor(name) : &processors[0];
    if (processor)
        return processor;
    Text known = {.arena = &c->scratch};
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        text_format(&known, "%s%s", i ? ", " : "", processors[i].name);
    diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION, "'%.*s' is not a supported processor; -mcpu takes %s",
              STRING_ARGUMENTS(name), text_terminated(&known));
}

/* A processor that does not pair its compute units is always in CU mode. */
static void choose_cu_mode(Target *target, bool on)
{
    if (on)
        target->features |= HAS(CU_MODE);
    else if (target_has(target, FEATURE_WAVE32))
        target->features &= ~HAS(CU_MODE);
}

static void choose_wave_size(Context *c, Target *target, unsigned size)
{
    if (size == 32 && !target_has(target, FEATURE_WAVE32))
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION, "%s has only waves of 64 lanes", target->processor->name);
    target_set_wave_size(target, size);
}

static void apply_attribute(Context *c, Target *target, String attribute)
{
    bool on = attribute.bytes[0] != '-';
    String name = attribute;
    if (attribute.bytes[0] == '+' || attribute.bytes[0] == '-')
        name = (String){attribute.bytes + 1, attribute.length - 1};

    if (string_equal(name, STRING("cumode"))) {
        choose_cu_mode(target, on);
    } else if (string_equal(name, STRING("wavefrontsize32"))) {
        choose_wave_size(c, target, on ? 32 : 64);
    } else if (string_equal(name, STRING("wavefrontsize64"))) {
        choose_wave_size(c, target, on ? 64 : 32);
    } else if (on && string_equal(name, STRING("enable-flat-scratch"))) {
        /* The stack always uses scratch instructions. */
    } else if (!target_apply_setting(target, name, on)) {
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION,
                  "'%.*s' is not a supported attribute; -mattr takes wavefrontsize32, wavefrontsize64, "
                  "cumode, xnack and sramecc, each after + or -",
                  STRING_ARGUMENTS(attribute));
    }
}

static void apply_attributes(Context *c, Target *target, String attributes)
{
    while (attributes.length) {
        String attribute = string_take_field(&attributes, ',');
        if (attribute.length)
            apply_attribute(c, target, attribute);
    }
}

Target target_choose(Context *c, String cpu, String attributes)
{
    TargetId id = target_id_read(c, cpu, NO_LOCATION);
    Target target = target_for(require_processor(c, id.processor));
    apply_attributes(c, &target, id.attributes);
    apply_attributes(c, &target, attributes);
    return target;
}

void target_print_choices(Text *out)
{
    text_put(out, "Processors for -mcpu:\n");
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        text_format(out, "  %s%s\n", processors[i].name, i ? "" : " (the default)");
    text_put(out, "A name may be followed by settings, as in gfx942:sramecc+:xnack-.\n"
                  "\nFeatures for -mattr, with + or -:\n"
                  "  wavefrontsize32  32 lanes a wave; the default where the processor has it\n"
                  "  wavefrontsize64  64 lanes a wave\n"
                  "  cumode           keep each work-group on one compute unit\n"
                  "  xnack, sramecc   mark the object as built for that setting; the code is the same\n");
}

bool target_from_elf_flags(uint32_t flags, Target *target)
{
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        if ((processors[i].elf_flags & 0xff) == (flags & 0xff)) {
            *target = target_for(&processors[i]);
            return true;
        }
    }
    return false;
}

/* Outside HSA the flags have an older form, with one bit for each setting that is not off. */
uint32_t target_elf_flags(const Target *target)
{
    enum { GENERIC_VERSION_1 = 1 << 24 }; /* it would grow if a new member changed the code */
    uint32_t flags = target->elf_flags;
    if (target->system == SYSTEM_HSA)
        return target_is_generic(target) ? flags | GENERIC_VERSION_1 : flags;
    return (flags & 0x1ff) | (flags >> 1 & 0x200);
}

void target_print_attributes(Text *out, const Target *target)
{
    text_format(out, "+wavefrontsize%u%s", target->wave_size,
                target_has(target, FEATURE_CU_MODE) ? ",+cumode" : "");
    target_print_settings(out, target);
}

const char *target_usual_triple(const Target *target)
{
    static const char triples[][20] = {[SYSTEM_NONE] = "amdgcn--",
                                       [SYSTEM_HSA] = "amdgcn-amd-amdhsa",
                                       [SYSTEM_PAL] = "amdgcn-amd-amdpal",
                                       [SYSTEM_MESA] = "amdgcn-mesa-mesa3d"};
    return triples[target->system];
}

/* A SIMD hands out its VGPRs in 64 equal blocks. */
enum { VGPR_BLOCKS = 64 };

static unsigned vgprs_in_block(const Target *target)
{
    return target->processor->vgpr_file / target->mask_width / VGPR_BLOCKS;
}

unsigned target_occupancy(const Target *target, unsigned vgpr_count)
{
    unsigned block = vgprs_in_block(target);
    unsigned blocks = (MAX(vgpr_count, 1) + block - 1) / block;
    return MIN(target->processor->max_waves, VGPR_BLOCKS / blocks);
}

unsigned target_vgprs_for_occupancy(const Target *target, unsigned waves)
{
    unsigned count = VGPR_BLOCKS / MIN(MAX(waves, 1), target->processor->max_waves) * vgprs_in_block(target);
    return MIN(count, target->processor->vgpr_count);
}

unsigned target_extra_sgprs(const Target *target)
{
    return target_has(target, FEATURE_SHARED_SGPRS) ? 6 : 2;
}

unsigned target_sgprs_for_occupancy(const Target *target, unsigned waves)
{
    static const uint8_t totals[] = {[8] = 100, [9] = 88, [10] = 80};
    if (!target_has(target, FEATURE_SHARED_SGPRS) || waves < 8)
        return target->processor->sgpr_count;
    return totals[MIN(waves, 10)] - target_extra_sgprs(target);
}

/* A work-group's waves share four SIMDs, or the two of one of RDNA's paired compute units. */
unsigned target_vgprs_for_group(const Target *target, unsigned group_size)
{
    unsigned simds = target_has(target, FEATURE_WAVE32) && target_has(target, FEATURE_CU_MODE) ? 2 : 4;
    unsigned lanes = simds * target->wave_size;
    return target_vgprs_for_occupancy(target, (group_size + lanes - 1) / lanes);
}

/* With one wave on a SIMD there is room for twice as many registers as it can name VGPRs. */
unsigned target_vector_registers_for_group(const Target *target, unsigned group_size)
{
    enum { SIMDS = 4 };
    unsigned vgprs = target_vgprs_for_group(target, group_size);
    bool has_whole_file = target_has(target, FEATURE_ACCUMULATORS) && group_size <= SIMDS * target->wave_size;
    return has_whole_file ? 2 * vgprs : vgprs;
}
