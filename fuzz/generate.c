/* Draws one program's mix of ingredients and its size, and writes its functions. */
#include "fuzz/generator/generator.h"
#include "target/instruction.h"

const IngredientInfo ingredients[INGREDIENT_COUNT] = {
#define INGREDIENT(name, ...) {__VA_ARGS__},
#include "fuzz/ingredients.def"
#undef INGREDIENT
};

static void leave_out(Generator *g, Ingredient ingredient, bool condition)
{
    g->ingredients &= ~((uint64_t)condition << ingredient);
}

static void choose_mix(Generator *g)
{
    for (unsigned i = 0; i < INGREDIENT_COUNT; i++)
        g->ingredients |= (uint64_t)chance(g, ingredients[i].percent) << i;
    g->ingredients &= ~g->genome.without;
    if (has(g, WITH_KERNELS))
        g->convention = CONVENTION_KERNEL;
    else if (has(g, WITH_SHADERS))
        g->convention = CONVENTION_PIXEL_SHADER + below(g, 4);
    else
        g->convention =
            ONE_OF(g, CallingConvention, CONVENTION_C, CONVENTION_C, CONVENTION_FAST, CONVENTION_GFX);

    bool is_graphics = convention_is_shader(g->convention) || g->convention == CONVENTION_GFX;
    bool is_gfx11 = g->target->generation >= GENERATION_GFX11;
    g->module->triple = is_graphics ? STRING("amdgcn-amd-amdpal") : STRING("amdgcn-amd-amdhsa");
    leave_out(g, WITH_LDS, g->convention != CONVENTION_KERNEL);
    leave_out(g, WITH_LAUNCH, is_graphics);
    leave_out(g, WITH_TRAPS, is_graphics);
    leave_out(g, WITH_MATRIX, g->convention != CONVENTION_KERNEL || !is_gfx11 || g->target->wave_size != 32);
    leave_out(g, WITH_IMAGES, !is_gfx11); /* older descriptors must state the dimension */
    leave_out(g, WITH_EXPORTS, !target_has_opcode(g->target, M_exp));

    g->constant_percent = ONE_OF(g, unsigned, 5, 15, 15, 30);
    g->uniform_percent = ONE_OF(g, unsigned, 0, 25, 50, 50, 85);
    g->store_percent = ONE_OF(g, unsigned, 0, 0, 20, 80);
    g->group_size[0] = ONE_OF(g, uint32_t, 1, 1, 3, 4, 8, 8, 16, 32, 33, 40, 64, MAX_ITEMS);
    if (has(g, WITH_MATRIX))
        g->group_size[0] = 32;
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
    for (unsigned count = has(g, WITH_CALLS) ? ONE_OF(g, unsigned, 1, 1, 2, 3) : 0; count > 0; count--)
        add_callee(g, 1 + below(g, size / 2));
    add_function_under_test(g, size);
    return g->module;
}
