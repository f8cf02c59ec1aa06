/* Runs the passes that come before any function is selected: parsing, preparation and lowering.
 *
 * Parsing is *lazy*. A body that names no other symbol, and that nothing calls, cannot affect the rest of the
 * module. So the parser skips it, and it goes through these passes alone when its turn to be compiled comes.
 * It is then in the cache for every pass, and the next such body reuses its memory.
 *
 * No option changes that order, so the first error is always the same: the module's errors come first, and
 * then each function's, in the order of the file. */
#include "driver/compilation.h"

/* Runs a pass that works on one function. `preparation` is only for an `on_ir` row. */
static void run_on_function(Compilation *compilation, unsigned pass, IrFunction *function,
                            Preparation *preparation)
{
    Context *c = compilation->context;
    c->function_name = function->symbol.name;
    driver_show_ir(compilation, BEFORE, pass, function);
    driver_begin_pass(compilation, pass);
    if (passes[pass].on_ir)
        passes[pass].on_ir(preparation);
    else
        passes[pass].on_body(c, compilation->plan, function);
    driver_end_pass(compilation, pass);
    driver_show_ir(compilation, AFTER, pass, function);
}

static void run_on_each_body(Compilation *compilation, unsigned pass)
{
    ARRAY_EACH (i, compilation->ir->functions) {
        IrFunction *function = compilation->ir->functions.items[i];
        if (function->blocks.count)
            run_on_function(compilation, pass, function, NULL);
    }
}

/* Takes each function through all the neighbouring `on_ir` rows that start at place `first` of the pipeline.
 * Callees come first, so what is inlined has been cleaned up once and for all. Returns the next place. */
static uint32_t prepare_functions(Compilation *compilation, uint32_t first)
{
    Context *c = compilation->context;
    IndexArray rows = compilation->pipeline->module;
    uint32_t end = first;
    while (end < rows.count && passes[rows.items[end]].on_ir)
        end++;

    Inliner *inliner = ir_new_inliner(c, compilation->ir);
    IrFunctionArray order = ir_order_callees_first(c, compilation->ir);
    ARRAY_EACH (i, order) {
        IrFunction *function = order.items[i];
        Preparation preparation = ir_start_preparation(c, function, inliner);
        for (uint32_t at = first; at < end; at++)
            run_on_function(compilation, rows.items[at], function, &preparation);
        inliner->is_prepared[function->symbol.index] = true;
    }
    return end;
}

static void show_module(Compilation *compilation, Moment moment, unsigned pass)
{
    if (!compilation->ir || !driver_is_watched(compilation))
        return;
    ARRAY_EACH (i, compilation->ir->functions) {
        const IrFunction *function = compilation->ir->functions.items[i];
        compilation->context->function_name = function->symbol.name;
        if (function->blocks.count)
            driver_show_ir(compilation, moment, pass, function);
    }
}

static void run_on_module(Compilation *compilation, unsigned pass)
{
    show_module(compilation, BEFORE, pass);
    compilation->context->function_name = (String){0};
    driver_begin_pass(compilation, pass);
    if (passes[pass].on_input)
        passes[pass].on_input(compilation);
    else
        passes[pass].on_module(compilation->context, compilation->plan);
    driver_end_pass(compilation, pass);
    show_module(compilation, AFTER, pass);
}

void driver_run_module_passes(Compilation *compilation)
{
    IndexArray rows = compilation->pipeline->module;
    uint32_t at = 0;
    while (at < rows.count) {
        unsigned pass = rows.items[at];
        if (passes[pass].on_ir) {
            at = prepare_functions(compilation, at);
            continue;
        }
        if (passes[pass].on_body)
            run_on_each_body(compilation, pass);
        else
            run_on_module(compilation, pass);
        at++;
    }
}

void driver_load_function(Compilation *compilation, IrFunction *function)
{
    if (!function->unread)
        return;
    compilation->context->function_name = function->symbol.name;
    driver_begin_pass(compilation, PASS_PARSE);
    driver_parse_body(compilation, function);
    driver_end_pass(compilation, PASS_PARSE);
    driver_show_ir(compilation, AFTER, PASS_PARSE, function);

    Preparation preparation = ir_start_preparation(compilation->context, function, NULL);
    IndexArray rows = compilation->pipeline->module;
    ARRAY_EACH (i, rows) {
        unsigned pass = rows.items[i];
        if (passes[pass].on_ir || passes[pass].on_body) {
            run_on_function(compilation, pass, function, &preparation);
        } else if (passes[pass].on_module) { /* it has run, and had no need of this body */
            driver_show_ir(compilation, BEFORE, pass, function);
            driver_show_ir(compilation, AFTER, pass, function);
        }
    }
}
