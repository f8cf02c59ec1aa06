/* The plan's part for functions and variables that are reached by other means than their own name: through a
 * pointer, or through an alias. */
#include "ir/calls.h"
#include "lower/calls.h"

/* A call through a pointer passes every input, so such a function has only the first run of SGPRs for its
 * arguments before it would look for one in an input's place. */
static void check_argument_places(Context *c, const ModulePlan *plan, const IrFunction *function)
{
    if (!plan_freed_inputs(plan, function))
        return;
    uint64_t most_words = 0;
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        if (parameter->attributes & IR_INREG)
            most_words +=
                MAX(parameter->type->scalar_count, 1) * ((ir_type_scalar(parameter->type)->size + 3) / 4);
    }
    if (most_words > conventions[function->convention].argument_sgprs[0].count)
        diag_fail(
            c, DIAG_UNSUPPORTED, function->symbol.location,
            "the address of '@%.*s' is taken, but its \"amdgpu-no-\" attributes move its inreg arguments "
            "from where a call through a pointer puts them",
            STRING_ARGUMENTS(function->symbol.name));
}

void plan_calls_through_pointers(Context *c, ModulePlan *plan)
{
    const IrModule *module = plan->module;
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = module->functions.items[i];
        if (!function->address || !ir_is_defined(function) || convention_is_entry(function->convention))
            continue;
        check_argument_places(c, plan, function);
        if (!module->any_callee)
            continue;
        uint32_t caller = module->any_callee->symbol.index;
        ARRAY_PUSH(&c->module, plan->callers[i], caller);
        ARRAY_PUSH(&c->module, plan->machine->symbols.items[caller].callees, i);
    }
}

static void plan_alias(const ModulePlan *plan, const IrSymbol *alias, Symbol *symbol)
{
    if (!alias->aliasee)
        return;
    IrAliasee aliasee = ir_aliasee(alias);
    symbol->is_alias = true;
    symbol->aliasee_offset = (int64_t)aliasee.offset;
    if (aliasee.base->op == IR_FUNCTION)
        symbol->aliasee = aliasee.base->callee->symbol.index;
    else
        symbol->aliasee = plan_variable_symbol(plan, aliasee.base->global);
}

void plan_aliases(const ModulePlan *plan)
{
    Symbol *symbols = plan->machine->symbols.items;
    ARRAY_EACH (i, plan->module->functions)
        plan_alias(plan, &plan->module->functions.items[i]->symbol, &symbols[i]);
    ARRAY_EACH (i, plan->module->globals) {
        const IrGlobal *variable = plan->module->globals.items[i];
        plan_alias(plan, &variable->symbol, &symbols[plan_variable_symbol(plan, variable)]);
    }
}
