/* The table of processors, and the reading of -mcpu and -mattr. */
#include "target/target.h"

#include "support/array.h"
#include "support/bits.h"

enum { RDNA3 = FEATURE_DUAL_ISSUE | FEATURE_WAVE32 };

/* clang-format off */
static const Processor processors[] = {
    /* name     generation        features                           ELF   SGPRs VGPRs file */
    {"gfx1100", GENERATION_GFX11, RDNA3 | FEATURE_PADDED_USER_SGPRS, 0x41, 106,  256,  1536},
    {"gfx1101", GENERATION_GFX11, RDNA3,                             0x46, 106,  256,  1536},
    {"gfx1102", GENERATION_GFX11, RDNA3 | FEATURE_PADDED_USER_SGPRS, 0x47, 106,  256,  1024},
    {"gfx1103", GENERATION_GFX11, RDNA3,                             0x44, 106,  256,  1024},
};
/* clang-format on */

enum { MAX_WAVES = 16 };

static Target target_for(const Processor *processor)
{
    return (Target){.processor = processor,
                    .generation = processor->generation,
                    .features = processor->features,
                    .wave_size = 32,
                    .mask_width = 1,
                    .system = SYSTEM_HSA,
                    .code_object_version = 6};
}

static const Processor *find_processor(Context *c, String cpu)
{
    Text known = {.arena = &c->scratch};
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (!cpu.length || string_equal(cpu, string_from(processors[i].name)))
            return &processors[i];
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        text_format(&known, "%s%s", i ? ", " : "", processors[i].name);
    diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION, "'%.*s' is not a supported processor; -mcpu takes %s",
              STRING_ARGUMENTS(cpu), text_terminated(&known));
}

static void apply_attribute(Context *c, Target *target, String attribute)
{
    bool on = attribute.bytes[0] != '-', has_sign = !on || attribute.bytes[0] == '+';
    String name = {attribute.bytes + has_sign, attribute.length - has_sign};
    bool is_wave32 = string_equal(name, STRING("wavefrontsize32"));
    if (string_equal(name, STRING("cumode"))) {
        target->features =
            on ? target->features | FEATURE_CU_MODE : target->features & ~(uint32_t)FEATURE_CU_MODE;
    } else if (is_wave32 || string_equal(name, STRING("wavefrontsize64"))) {
        target_set_wave_size(target, is_wave32 == on ? 32 : 64);
    } else {
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION,
                  "'%.*s' is not a supported attribute; -mattr takes +cumode, +wavefrontsize32 and "
                  "+wavefrontsize64",
                  STRING_ARGUMENTS(attribute));
    }
}

Target target_choose(Context *c, String cpu, String attributes)
{
    Target target = target_for(find_processor(c, cpu));
    for (size_t start = 0, end = 0; start < attributes.length; start = ++end) {
        while (end < attributes.length && attributes.bytes[end] != ',')
            end++;
        if (end > start)
            apply_attribute(c, &target, (String){attributes.bytes + start, end - start});
    }
    return target;
}

void target_print_choices(Text *out)
{
    text_put(out, "Processors for -mcpu:\n");
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        text_format(out, "  %s%s\n", processors[i].name, i ? "" : " (the default)");
    text_put(out, "\nFeatures for -mattr, with + or -:\n"
                  "  wavefrontsize32  32 lanes a wave; the default where the processor has it\n"
                  "  wavefrontsize64  64 lanes a wave\n"
                  "  cumode           keep each work-group on one compute unit\n");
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

uint32_t target_elf_flags(const Target *target)
{
    return target->processor->elf_flags;
}

const char *target_usual_triple(const Target *target)
{
    static const char triples[][20] = {[SYSTEM_NONE] = "amdgcn--", [SYSTEM_HSA] = "amdgcn-amd-amdhsa",
        [SYSTEM_PAL] = "amdgcn-amd-amdpal", [SYSTEM_MESA] = "amdgcn-mesa-mesa3d"};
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
    unsigned block = vgprs_in_block(target), blocks = (MAX(vgpr_count, 1) + block - 1) / block;
    return MIN(MAX_WAVES, VGPR_BLOCKS / blocks);
}

unsigned target_vgprs_for_occupancy(const Target *target, unsigned waves)
{
    unsigned count = VGPR_BLOCKS / MIN(MAX(waves, 1), MAX_WAVES) * vgprs_in_block(target);
    return MIN(count, target->processor->vgpr_count);
}
