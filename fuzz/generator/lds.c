/* LDS: variables that kernels share with their callees, variables of one kernel, and dynamic LDS.
 * Each has a window for every work-item. A kernel initializes those that it or its callees use. */
#include "fuzz/generator/generator.h"

static const IrType *windows_type(Generator *g, uint32_t count)
{
    return ir_type_array(g->module, window_type(g), count);
}

/* Its size is given at the launch, and it lies after all other LDS of the kernel. */
static IrGlobal *add_dynamic_variable(Generator *g)
{
    IrGlobal *global = add_global(g, SPACE_LDS, windows_type(g, 0));
    global->symbol.linkage = LINKAGE_EXTERNAL;
    global->initializer = NULL;
    global->align = ONE_OF(g, uint32_t, WINDOW_ALIGNMENT, WINDOW_ALIGNMENT, 256);
    return global;
}

void declare_shared_lds(Generator *g)
{
    if (!has(g, WITH_LDS))
        return;
    for (unsigned count = 1 + below(g, has(g, WITH_SEVERAL_KERNELS) ? 3 : 2); count > 0; count--) {
        bool is_dynamic = count == 1 && has(g, WITH_DYNAMIC_LDS);
        IrGlobal *global =
            is_dynamic ? add_dynamic_variable(g) : add_global(g, SPACE_LDS, windows_type(g, MAX_ITEMS));
        ARRAY_PUSH(g->arena, g->shared_lds, global);
    }
}

IrValue *lds_window(Generator *g, IrValue *item)
{
    return emit_element(g, window_type(g), g->body->lds->address, item);
}

static IrValue *use_shared_variable(Generator *g, uint32_t index)
{
    g->body->lds = g->shared_lds.items[index];
    g->body->shared_lds |= 1U << index;
    return lds_window(g, g->body->item);
}

/* Of an odd size, so that the variables after it lie elsewhere than in another kernel. */
static void open_kernels_own_window(Generator *g)
{
    const IrType *bytes = ir_type_array(g->module, g->module->i8, MAX_ITEMS * WINDOW_SIZE + below(g, 40));
    IrGlobal *global = add_global(g, SPACE_LDS, bytes);
    global->align = ONE_OF(g, uint32_t, WINDOW_ALIGNMENT, 64, 512);
    open_window(g, initialized(g, emit_element(g, window_type(g), global->address, g->body->item)));
}

void open_lds_windows(Generator *g)
{
    Body *body = g->body;
    if (!g->shared_lds.count || !body->item)
        return;
    uint32_t chosen = below(g, g->shared_lds.count);
    if (body->function->convention != CONVENTION_KERNEL) {
        open_window(g, use_shared_variable(g, chosen));
        return;
    }
    unsigned other_percent = has(g, WITH_SEVERAL_KERNELS) ? 65 : 100;
    ARRAY_EACH (i, g->shared_lds)
        if (i == chosen || chance(g, other_percent))
            open_window(g, initialized(g, use_shared_variable(g, i)));
    if (has(g, WITH_SEVERAL_KERNELS) && chance(g, 50))
        open_kernels_own_window(g);
}
