/* What surrounds the instructions: the OS, the floating-point mode, register budgets and linkage. None of it
 * shows in a small function unless it is asked for. */
#include "fuzz/generator/generator.h"

#include "fuzz/generator/rare_pointers.h"
#include "runtime/model/scalar.h"
#include "target/target_id.h"

/* ---- The module ---- */

static OperatingSystem any_system(Generator *g)
{
    if (!has(g, WITH_SYSTEMS))
        return is_graphics(g) ? SYSTEM_PAL : SYSTEM_HSA;
    if (is_graphics(g))
        return ONE_OF(g, OperatingSystem, SYSTEM_MESA, SYSTEM_NONE);
    /* Under the others, an object does not say how to launch a kernel. */
    if (g->convention == CONVENTION_KERNEL)
        return SYSTEM_MESA;
    return ONE_OF(g, OperatingSystem, SYSTEM_PAL, SYSTEM_MESA, SYSTEM_NONE);
}

static DenormalMode any_denormal_mode(Generator *g)
{
    DenormalMode mode;
    mode.results = ONE_OF(g, uint8_t, DENORMALS_KEPT, DENORMALS_FLUSHED);
    mode.operands = ONE_OF(g, uint8_t, DENORMALS_KEPT, DENORMALS_FLUSHED);
    return mode;
}

void choose_environment(Generator *g)
{
    g->system = any_system(g);
    g->module->triple = string_from(target_usual_triple(&(Target){.system = g->system}));
    if (has(g, WITH_VERSIONS) && g->system == SYSTEM_HSA && !target_is_generic(g->target))
        g->module->code_object_version = ONE_OF(g, uint32_t, 4, 4, 5);
    if (has(g, WITH_FLUSH)) {
        g->float_mode.f32 = any_denormal_mode(g);
        g->float_mode.other = any_denormal_mode(g);
    }
}

/* Random bits are seldom a denormal, or so small that a result is one. This makes such a number, and gives it
 * to an operation whose result the mode decides. */
void add_denormal(Generator *g)
{
    const IrType *type = any_scalar_type(g);
    if (!ir_type_is_float(type))
        type = ir_type_float(g->module, IR_TYPE_FLOAT);
    const IrType *integer = ir_type_integer(g->module, type->bits);
    /* The sign, the fraction, and perhaps the exponent's lowest bit. */
    unsigned low_bits = float_formats[type->kind].fraction_bits + below(g, 2);
    uint64_t mask = UINT64_C(1) << (type->bits - 1) | bits_low_mask(low_bits);
    g->forbidden |= LOOSE;
    IrValue *bits = BUILD(g, "(and x y)", pick_variable(g, integer), splat(g, integer, mask));
    IrValue *tiny = emit(g, IR_BITCAST, type, OPERANDS(bits));
    offer(g, tiny);
    if (has(g, WITH_DIVISION) && chance(g, 50))
        offer(g, BUILD(g, "(either (fdiv x _) (fdiv ~x x) (sqrt x))", tiny));
    else
        offer(g, BUILD(g, "(fadd|fmul x _)", tiny));
}

/* ---- Functions ---- */

/* A function may leave any part of the mode to its caller, unless it calls one that counts on that part.
 * Functions call only earlier ones, so each states all that the one before it does. */
static uint8_t any_part(Generator *g, uint8_t actual, uint8_t stated_before)
{
    return stated_before == DENORMALS_DYNAMIC && chance(g, 50) ? DENORMALS_DYNAMIC : actual;
}

static DenormalMode any_statement_of(Generator *g, DenormalMode actual, DenormalMode stated_before)
{
    DenormalMode stated;
    stated.results = any_part(g, actual.results, stated_before.results);
    stated.operands = any_part(g, actual.operands, stated_before.operands);
    return stated;
}

static FloatMode any_float_mode(Generator *g)
{
    if (!has(g, WITH_DYNAMIC_MODE))
        return g->float_mode;
    const DenormalMode dynamic = {DENORMALS_DYNAMIC, DENORMALS_DYNAMIC};
    FloatMode before = {dynamic, dynamic}, stated;
    if (g->callees.count)
        before = ARRAY_LAST(g->callees).function->float_mode;
    stated.f32 = any_statement_of(g, g->float_mode.f32, before.f32);
    stated.other = any_statement_of(g, g->float_mode.other, before.other);
    return stated;
}

static void limit_registers(Generator *g, IrFunction *function)
{
    if (chance(g, 50)) {
        function->min_waves = 1 + below(g, g->target->processor->max_waves);
        function->max_waves = ONE_OF(g, uint32_t, 0, function->min_waves, g->target->processor->max_waves);
    }
    if (!function->min_waves || chance(g, 30))
        function->vgpr_limit = ONE_OF(g, uint32_t, 48, 48, 56, 64, 128);
    if (chance(g, 25))
        function->sgpr_limit = ONE_OF(g, uint32_t, 56, 64, 80);
}

/* Only a small work-group has AGPRs to spare, and they are used only when the VGPRs run out. */
static void invite_agprs(Generator *g, IrFunction *function)
{
    if (chance(g, 70))
        function->max_group_size = 256;
    if ((has(g, WITH_PRESSURE) || has(g, WITH_MATRIX)) && chance(g, 60))
        function->vgpr_limit = ONE_OF(g, uint32_t, 48, 48, 64, 96);
    if (has(g, WITH_BUDGETS) && chance(g, 50)) {
        function->min_agprs = ONE_OF(g, uint32_t, 0, 3, 32, 64, 256);
        function->max_agprs = (IrOptional){chance(g, 50), function->min_agprs + 8};
    }
}

void choose_attributes(Generator *g, IrFunction *function)
{
    if (has(g, WITH_CONSTANT_32))
        function->address_high_bits = CONSTANT_32_HIGH_BITS;
    function->float_mode = any_float_mode(g);
    if (has(g, WITH_NO_IEEE))
        function->ieee_mode = IR_OFF;
    if (has(g, WITH_BUDGETS) && chance(g, 80))
        limit_registers(g, function);
    if (target_has(g->target, FEATURE_ACCUMULATORS))
        invite_agprs(g, function);
}

/* Unless it is internal, its callers must keep to the convention; if it is weak, they know nothing of it. */
void choose_callee_linkage(Generator *g, IrSymbol *symbol)
{
    symbol->linkage = LINKAGE_INTERNAL;
    symbol->dso_local = true;
    if (!has(g, WITH_WEAK) || chance(g, 20))
        return;
    symbol->linkage = ONE_OF(g, Linkage, LINKAGE_WEAK, LINKAGE_WEAK, LINKAGE_WEAK, LINKAGE_EXTERNAL);
    symbol->is_odr = symbol->linkage == LINKAGE_WEAK && chance(g, 30);
    symbol->is_discardable = symbol->linkage == LINKAGE_WEAK && chance(g, 40);
    symbol->visibility = ONE_OF(g, Visibility, VISIBILITY_DEFAULT, VISIBILITY_DEFAULT, VISIBILITY_HIDDEN,
                                VISIBILITY_PROTECTED);
    symbol->dso_local = symbol->visibility != VISIBILITY_DEFAULT;
}
