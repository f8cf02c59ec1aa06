/* Draws one program's mix of ingredients and its size, and writes its functions. */
#include "fuzz/generator/callees.h"
#include "target/instruction.h"

const IngredientInfo ingredients[INGREDIENT_COUNT] = {
#define INGREDIENT(name, ...) {__VA_ARGS__},
#include "fuzz/ingredients.def"
#undef INGREDIENT
};

static void leave_out(Generator *g, Ingredient ingredient, bool condition)
{
    g->ingredients &= ~((IngredientSet)condition << ingredient);
}

/* Adds what an ingredient would be idle without, unless the user has left that out. */
static void bring_in(Generator *g, Ingredient ingredient, bool condition)
{
    g->ingredients |= (IngredientSet)condition << ingredient & ~g->genome.without;
}

static CallingConvention any_convention(Generator *g)
{
    if (has(g, WITH_KERNELS))
        return CONVENTION_KERNEL;
    if (has(g, WITH_SHADERS) && has(g, WITH_DERIVATIVES))
        return CONVENTION_PIXEL_SHADER;
    if (has(g, WITH_SHADERS))
        return CONVENTION_PIXEL_SHADER +
               below(g, chance(g, 80) ? 4 : CONVENTION_COUNT - CONVENTION_PIXEL_SHADER);
    return ONE_OF(g, CallingConvention, CONVENTION_C, CONVENTION_C, CONVENTION_FAST, CONVENTION_GFX);
}

static bool has_matrices(const Target *target)
{
    if (target_has_opcode(target, M_v_wmma_f32_16x16x16_f16))
        return target->wave_size == 32;
    return target_has_opcode(target, M_v_wmma_f32_16x16x16_f16_gfx12) ||
           target_has(target, FEATURE_ACCUMULATORS);
}

/* Makes the mix fit the function under test, its system and the processor. */
static void settle_mix(Generator *g)
{
    bool is_kernel = g->convention == CONVENTION_KERNEL;
    bool has_images = !target_has(g->target, FEATURE_GCN_DESCRIPTORS); /* those must state the dimension */
    leave_out(g, WITH_SEVERAL_KERNELS, !is_kernel);
    leave_out(g, WITH_DERIVATIVES, g->convention != CONVENTION_PIXEL_SHADER || !has_images);
    /* Whether helper lanes take part in these is the compiler's choice. */
    leave_out(g, WITH_CROSS_LANE, has(g, WITH_DERIVATIVES));
    leave_out(g, WITH_EXTERNAL, has(g, WITH_DERIVATIVES));
    leave_out(g, WITH_WEAK, has(g, WITH_DERIVATIVES));
    leave_out(g, WITH_RECURSION, has(g, WITH_DERIVATIVES));
    leave_out(g, WITH_INDIRECT, has(g, WITH_DERIVATIVES));
    leave_out(g, WITH_ALIASES, has(g, WITH_DERIVATIVES));
    leave_out(g, WITH_DYNAMIC_STACK, has(g, WITH_DERIVATIVES));
    leave_out(g, WITH_PRINTF, is_graphics(g) || g->system != SYSTEM_HSA);
    leave_out(g, WITH_CONSTRUCTORS, is_graphics(g) || g->system != SYSTEM_HSA);
    bring_in(g, WITH_CALLS, has(g, WITH_INDIRECT) || has(g, WITH_ALIASES) || has(g, WITH_VARIADIC));
    bring_in(g, WITH_CALLS, has(g, WITH_DYNAMIC_STACK) && chance(g, 60));
    bring_in(g, WITH_VARIABLES, has(g, WITH_ALIASES));
    leave_out(g, WITH_DYNAMIC_MODE, !has(g, WITH_FLUSH));
    bring_in(g, WITH_LDS, has(g, WITH_SEVERAL_KERNELS) || has(g, WITH_DYNAMIC_LDS));
    bring_in(g, WITH_CALLS, has(g, WITH_SEVERAL_KERNELS) || has(g, WITH_DYNAMIC_MODE));
    bring_in(g, WITH_CALLS, has(g, WITH_RECURSION) || has(g, WITH_WEAK) || has(g, WITH_EXTERNAL));
    bring_in(g, WITH_FLOAT, has(g, WITH_FLUSH) || has(g, WITH_NO_IEEE));
    bring_in(g, WITH_DIVISION, has(g, WITH_FLUSH) && chance(g, 50));
    bring_in(g, WITH_PRIVATE, has(g, WITH_FAR_DATA));
    bring_in(g, WITH_IMAGES, has(g, WITH_DERIVATIVES));

    leave_out(g, WITH_LDS, !is_kernel);
    /* The dispatch packet is HSA's, and version 4 has other hidden arguments. */
    leave_out(g, WITH_LAUNCH, g->system != SYSTEM_HSA || g->module->code_object_version == 4);
    leave_out(g, WITH_TRAPS, is_graphics(g));
    bool has_agprs = target_has(g->target, FEATURE_ACCUMULATORS);
    bring_in(g, WITH_MATRIX, has_agprs && chance(g, 30));
    bring_in(g, WITH_PRESSURE, has_agprs && chance(g, has(g, WITH_MATRIX) && is_kernel ? 25 : 5));
    leave_out(g, WITH_MATRIX, !is_kernel || !has_matrices(g->target));
    leave_out(g, WITH_IMAGES, !has_images);
    leave_out(g, WITH_EXPORTS, !target_has_opcode(g->target, M_exp));
}

static void choose_mix(Generator *g)
{
    for (unsigned i = 0; i < INGREDIENT_COUNT; i++)
        g->ingredients |= (IngredientSet)chance(g, ingredients[i].percent) << i;
    g->ingredients &= ~g->genome.without;
    g->convention = any_convention(g);
    choose_environment(g);
    settle_mix(g);

    g->constant_percent = ONE_OF(g, unsigned, 5, 15, 15, 30);
    g->uniform_percent = ONE_OF(g, unsigned, 0, 25, 50, 50, 85);
    g->store_percent = ONE_OF(g, unsigned, 0, 0, 20, 80);
    g->group_size[0] = ONE_OF(g, uint32_t, 1, 1, 3, 4, 8, 8, 16, 32, 33, 40, 64, MAX_ITEMS);
    if (has(g, WITH_MATRIX))
        g->group_size[0] = g->target->wave_size;
    for (unsigned axis = 1; axis < 3; axis++)
        g->group_size[axis] = has(g, WITH_LAUNCH) && g->group_size[0] <= 8 ? 1 + below(g, 3) : 1;
}

IrModule *fuzz_generate(Context *c, const Target *target, Genome genome)
{
    Generator *g = ARENA_NEW(&c->module, Generator);
    *g = (Generator){genome, .target = target, .module = ir_new_module(c), .arena = &c->module};
    c->pass_name = "generate";
    choose_mix(g);
    choose_palette(g);
    choose_recipes(g);
    unsigned size = (3 + below(g, 20)) * (has(g, WITH_LARGE) ? 10 : 1);
    declare_shared_lds(g);
    if (has(g, WITH_CONSTRUCTORS))
        add_constructors(g);
    if (has(g, WITH_CALLS) && has(g, WITH_EXTERNAL))
        declare_callee(g);
    for (unsigned count = has(g, WITH_CALLS) ? ONE_OF(g, unsigned, 1, 1, 2, 3) : 0; count > 0; count--)
        add_callee(g, 1 + below(g, size / 2));
    if (has(g, WITH_SEVERAL_KERNELS)) {
        add_function_under_test(g, STRING("sibling"), 1 + size / 2);
        if (chance(g, 30))
            add_function_under_test(g, STRING("cousin"), 1 + size / 2);
    }
    add_function_under_test(g, STRING("f"), size);
    return g->module;
}
