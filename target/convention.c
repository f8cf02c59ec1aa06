/* The table of calling conventions, and where a kernel's inputs arrive. */
#include "target/convention.h"

#include "support/bits.h"

/* clang-format off */
#define C_SAVED   {0x00ff00ffc0000000, 0x3ff00ff00ff} /* s30-s39, s48-s55, s64-s71, s80-s87, and s96 up */
#define GFX_SAVED {0x00000003fffffff0, 0x3ffffffffff} /* s4-s33, and s64 up */

const ConventionInfo conventions[CONVENTION_COUNT] = {
    /*                               name             inreg arguments     VGPRs results   inputs saved */
    [CONVENTION_C]               = {"ccc",           {{0, 4}, {16, 14}}, 31,   0,  32,   true,  C_SAVED},
    [CONVENTION_FAST]            = {"fastcc",        {{0, 4}, {16, 14}}, 31,   0,  32,   true,  C_SAVED},
    [CONVENTION_GFX]             = {"amdgpu_gfx",    {{4, 26}},          32,   0,  136,  false, GFX_SAVED},
    [CONVENTION_KERNEL]          = {"amdgpu_kernel", {{0, 0}},           0,    0,  0,    false, {0}},
    [CONVENTION_PIXEL_SHADER]    = {"amdgpu_ps",     {{0, 44}},          136,  44, 136,  false, {0}},
    [CONVENTION_VERTEX_SHADER]   = {"amdgpu_vs",     {{0, 44}},          136,  44, 136,  false, {0}},
    [CONVENTION_GEOMETRY_SHADER] = {"amdgpu_gs",     {{0, 44}},          136,  44, 136,  false, {0}},
    [CONVENTION_COMPUTE_SHADER]  = {"amdgpu_cs",     {{0, 44}},          136,  44, 136,  false, {0}},
    [CONVENTION_HULL_SHADER]     = {"amdgpu_hs",     {{0, 44}},          136,  44, 136,  false, {0}},
    [CONVENTION_LOCAL_SHADER]    = {"amdgpu_ls",     {{0, 44}},          136,  44, 136,  false, {0}},
    [CONVENTION_EXPORT_SHADER]   = {"amdgpu_es",     {{0, 44}},          136,  44, 136,  false, {0}},
};
/* clang-format on */

bool convention_preserves(CallingConvention convention, Register reg)
{
    if (convention_is_entry(convention))
        return false;
    if (register_is_agpr(reg))
        return reg >= REG_AGPR0 + 32;
    if (reg >= REG_VGPR0)
        return reg >= REG_VGPR0 + 40 && reg & 8; /* v40-v47, v56-v63 and so on */
    return register_is_exec(reg) ||
           (reg < REG_VCC_LO && bitset_has(conventions[convention].saved_sgprs, reg));
}

static unsigned sgprs_between(unsigned inputs, Input first, Input end)
{
    unsigned count = 0;
    for (Input input = first; input < end; input++)
        if (inputs >> input & 1)
            count += input_width(input);
    return count;
}

Register kernel_first_preloaded_register(KernelInputs inputs)
{
    return (Register)(sgprs_between(inputs.enabled, INPUT_DISPATCH_POINTER, INPUT_GROUP_X) +
                      sgprs_between(inputs.enabled, INPUT_SCRATCH_BASE, INPUT_SCRATCH_OFFSET));
}

unsigned kernel_user_sgpr_count(const Target *target, KernelInputs inputs)
{
    if (target_has(target, FEATURE_PADDED_USER_SGPRS) && target->wave_size == 32)
        return MAX_USER_SGPRS - sgprs_between(inputs.enabled, INPUT_GROUP_X, INPUT_ITEM_X);
    return kernel_first_preloaded_register(inputs) + inputs.preloaded_words;
}

Register kernel_input_register(const Target *target, KernelInputs inputs, Input input)
{
    if (input < INPUT_GROUP_X || input == INPUT_SCRATCH_BASE)
        return (Register)sgprs_between(inputs.enabled, INPUT_DISPATCH_POINTER, MIN(input, INPUT_GROUP_X));
    if (input < INPUT_ITEM_X || input == INPUT_SCRATCH_OFFSET)
        return (Register)(kernel_user_sgpr_count(target, inputs) +
                          sgprs_between(inputs.enabled, INPUT_GROUP_X, MIN(input, INPUT_ITEM_X)));
    if (target_has(target, FEATURE_SEPARATE_ITEM_IDS))
        return (Register)(REG_VGPR0 + (input - INPUT_ITEM_X));
    return REG_VGPR0;
}

Register callee_input_register(Input input)
{
    if (input == INPUT_LDS_KERNEL_ID)
        return REG_LDS_KERNEL_ID;
    if (input >= INPUT_ITEM_X)
        return REG_WORKITEM_IDS;
    return (Register)(4 + sgprs_between(~0U, INPUT_DISPATCH_POINTER, input));
}
