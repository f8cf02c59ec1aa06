/* What preparation needs of the *call graph*, in which each function has an edge to each that it calls: an
 * order with callees first, and the functions that nothing reaches. Both come from a depth-first search that
 * starts at the *roots*, the functions that something outside the module may call. */
#include "ir/prepare/prepare.h"

/* A function that the search has entered and not yet left. */
typedef struct {
    IrFunction *function;
    IrFunctionArray callees; /* those still to be visited */
} Visit;

typedef struct {
    Arena *arena;
    const IrModule *module;
    bool *is_seen; /* by function */
    ARRAY(Visit) stack;
    IrFunctionArray postorder;
} Search;

static bool is_root(const IrFunction *function)
{
    return function->symbol.linkage != LINKAGE_INTERNAL || function->is_kept || function->address ||
           convention_is_entry(function->convention);
}

static void enter(Search *search, IrFunction *function)
{
    if (search->is_seen[function->symbol.index] || !function->blocks.count)
        return;
    search->is_seen[function->symbol.index] = true;
    Visit visit = {function};
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (value->op == IR_CALL)
                ARRAY_PUSH(search->arena, visit.callees,
                           search->module->functions.items[value->callee->symbol.index]);
    ARRAY_PUSH(search->arena, search->stack, visit);
}

static void search_from(Search *search, IrFunction *root)
{
    enter(search, root);
    while (search->stack.count) {
        Visit *top = &ARRAY_LAST(search->stack);
        if (top->callees.count) {
            enter(search, ARRAY_POP(top->callees));
        } else {
            ARRAY_PUSH(search->arena, search->postorder, top->function);
            search->stack.count--;
        }
    }
}

static Search search_from_roots(Arena *arena, const IrModule *module)
{
    Search search = {arena, module, ARENA_ARRAY(arena, bool, module->functions.count)};
    ARRAY_EACH (i, module->functions)
        if (is_root(module->functions.items[i]))
            search_from(&search, module->functions.items[i]);
    return search;
}

IrFunctionArray ir_order_callees_first(Context *c, const IrModule *module)
{
    return search_from_roots(&c->module, module).postorder;
}

static bool has_only_roots(const IrModule *module)
{
    ARRAY_EACH (i, module->functions)
        if (!is_root(module->functions.items[i]))
            return false;
    return true;
}

/* A function keeps its index, so dropping it means dropping its body. */
void ir_drop_unreached_functions(Context *c, IrModule *module)
{
    if (has_only_roots(module))
        return;
    Search search = search_from_roots(&c->scratch, module);
    ARRAY_EACH (i, module->functions)
        if (!search.is_seen[i])
            module->functions.items[i]->blocks.count = 0;
}
