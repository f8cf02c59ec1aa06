/* The path of one function: through instruction selection, through the machine passes, and into the output.
 * Needs:  an IR function that has been through the module's passes, or a function of a MIR file.
 * Leaves: its code in the output. Its memory, the context's function arena, is free for the next function.
 *
 * What the passes are is in passes.c. This file only calls them, and lets watch.c time and show each one. */
#include "driver/compilation.h"

#include "emit/passes.h"
#include "mir/verify.h"

/* ---- Checking machine code ---- */

/* `kind` says whose fault broken code is: the input's or the compiler's. */
static void verify(Compilation *compilation, const MirFunction *function, DiagnosticKind kind)
{
    driver_start_timer(compilation, TIMER_VERIFY);
    mir_verify(compilation->context, function, kind);
    arena_reset(&compilation->context->scratch);
    driver_stop_timer(compilation, TIMER_VERIFY);
}

/* A user's MIR may not be what a pass expects. If its form says too little, the verifier decides. */
static void require_form(Compilation *compilation, MirFunction *function, MirForm form)
{
    if (function->form < form && form >= FORM_PHYSICAL) {
        function->form = form;
        verify(compilation, function, DIAG_INVALID);
    }
}

/* A user can also skip a pass that the output relies on. */
static void require_finished(Compilation *compilation, MirFunction *function)
{
    require_form(compilation, function, FORM_HARDWARE);
    ARRAY_EACH (b, function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            Opcode opcode = instruction->machine.opcode;
            if (opcode == M_SI_RETURN || opcode == M_SI_PC_ADD_REL_OFFSET || opcode == M_SOFT_WAITCNT)
                diag_fail(compilation->context, DIAG_INVALID, instruction->origin,
                          "this has no encoding, and the pass that replaces it was skipped");
        }
    }
}

/* ---- Limits from the options ---- */

/* MIR records its limits, so an option that repeats them is no change. */
static void refuse_late_limits(Compilation *compilation, const MirFunction *function)
{
    const Options *options = compilation->options;
    bool lowers_vgprs = options->vgpr_limit && options->vgpr_limit < function->vgpr_limit;
    bool lowers_sgprs = options->sgpr_limit && options->sgpr_limit < function->sgpr_limit;
    bool is_allocated = compilation->machine.last_pass_location && function->form >= FORM_PHYSICAL;
    if ((lowers_vgprs || lowers_sgprs) && is_allocated)
        diag_fail(compilation->context, DIAG_UNSUPPORTED, compilation->machine.last_pass_location,
                  "-max-%s comes too late: this code's registers have been allocated",
                  lowers_vgprs ? "vgprs" : "sgprs");
}

static void apply_limits(const Options *options, MirFunction *function)
{
    if (options->vgpr_limit) {
        function->vgpr_limit = MIN(function->vgpr_limit, options->vgpr_limit);
        function->agpr_limit = MIN(function->agpr_limit, options->vgpr_limit);
    }
    if (options->sgpr_limit)
        function->sgpr_limit = MIN(function->sgpr_limit, options->sgpr_limit);
    if (options->branch_bits) {
        uint32_t most_words = (1U << (options->branch_bits - 1)) - 1; /* the offset has a sign */
        function->branch_reach = 4 * most_words;
    }
}

/* ---- Machine passes ---- */

static void after_machine_pass(Compilation *compilation, unsigned pass, MirFunction *function)
{
    /* With physical registers, nothing marks undefined values any more. */
    if (function->form >= FORM_PHYSICAL)
        function->untracked = true;
    driver_show_mir(compilation, AFTER, pass, function);
    if (compilation->options->verify)
        verify(compilation, function, DIAG_INTERNAL);
}

/* The explain page also draws the allocator's live intervals. */
static void allocate_for_story(Compilation *compilation, unsigned pass, MirFunction *function)
{
    driver_begin_pass(compilation, pass);
    RegallocChart chart = regalloc_allocate_charted(compilation->context, function);
    driver_end_pass(compilation, pass);
    after_machine_pass(compilation, pass, function);
    if (chart.count)
        story_add_chart(compilation->story, chart);
}

static void run_machine_pass(Compilation *compilation, unsigned pass, MirFunction *function)
{
    const Pass *row = &passes[pass];
    require_form(compilation, function, row->needs);
    driver_show_mir(compilation, BEFORE, pass, function);

    /* A user's MIR may be past the form that the pass is for, such as code that is already allocated. */
    bool has_work = function->form <= row->needs || row->needs >= FORM_PHYSICAL;
    if (has_work && row->on_mir == regalloc_allocate && driver_story(compilation)) {
        allocate_for_story(compilation, pass, function);
        return;
    }
    if (has_work) {
        driver_begin_pass(compilation, pass);
        if (compilation->options->verify && row->on_mir_checked)
            row->on_mir_checked(compilation->context, function);
        else
            row->on_mir(compilation->context, function);
        driver_end_pass(compilation, pass);
    }
    after_machine_pass(compilation, pass, function);
}

static void write_function(Compilation *compilation, MirFunction *function)
{
    if (compilation->writer && !compilation->ir)
        require_finished(compilation, function);
    compilation->context->pass_name = "output";
    driver_start_timer(compilation, TIMER_OUTPUT);
    if (compilation->writer) {
        emit_count_resources(function);
        output_function(compilation->writer, function);
        if (driver_story(compilation))
            story_add_assembly(compilation->story, function);
    } else if (driver_is_chosen(compilation, mir_symbol(function)->name)) {
        mir_print_function(&compilation->mir, function);
    }
    arena_reset(&compilation->context->scratch);
    driver_stop_timer(compilation, TIMER_OUTPUT);
}

static void finish_function(Compilation *compilation, MirFunction *function)
{
    IndexArray rows = compilation->pipeline->machine;
    ARRAY_EACH (i, rows)
        run_machine_pass(compilation, rows.items[i], function);
    write_function(compilation, function);
    if (driver_story(compilation))
        story_end_function(compilation->story);
    arena_reset(&compilation->context->function);
    compilation->context->function_name = (String){0};
}

/* ---- Selection ---- */

/* Takes each block through all the neighbouring `on_dag` rows that start at place `first` of the pipeline.
 * Only one block's DAG exists at a time, in the scratch arena. Returns the next place. */
static uint32_t run_dag_passes(Compilation *compilation, uint32_t first, Selection *selection,
                               const IrFunction *source)
{
    Context *c = compilation->context;
    IndexArray rows = compilation->pipeline->selection;
    uint32_t end = first;
    while (end < rows.count && passes[rows.items[end]].on_dag)
        end++;

    DagDumps *dumps = driver_is_watched(compilation) ? ARENA_NEW(&c->function, DagDumps) : NULL;
    driver_show_ir(compilation, BEFORE, rows.items[first], source);
    ARRAY_EACH (b, source->blocks) {
        const IrBlock *block = source->blocks.items[b];
        const Dag *dag = isel_go_to_block(selection, block);
        for (uint32_t at = first; at < end; at++) {
            unsigned pass = rows.items[at];
            if (dumps && at > first) /* the first pass starts from IR, which is shown above */
                driver_show_dag(compilation, dumps, BEFORE, pass, block, dag);
            driver_begin_pass(compilation, pass);
            passes[pass].on_dag(selection);
            driver_end_pass(compilation, pass);
            if (dumps)
                driver_show_dag(compilation, dumps, AFTER, pass, block, dag);
        }
        arena_reset(&c->scratch);
    }
    if (dumps)
        driver_print_dag_dumps(compilation, dumps);
    return end;
}

/* The last pass of selection completes the machine function. */
static void after_selection(Compilation *compilation, unsigned pass, MirFunction *function)
{
    function->module = compilation->machine.module; /* on a thread, this leads to its own arenas */
    apply_limits(compilation->options, function);
    if (driver_story(compilation))
        story_end_selection(compilation->story, function);
    after_machine_pass(compilation, pass, function);
}

static void run_selection_pass(Compilation *compilation, unsigned pass, Selection *selection,
                               const IrFunction *source)
{
    driver_show_ir(compilation, BEFORE, pass, source);
    driver_begin_pass(compilation, pass);
    passes[pass].on_selection(selection);
    driver_end_pass(compilation, pass);
    if (isel_result(selection))
        after_selection(compilation, pass, isel_result(selection));
    else
        driver_show_ir(compilation, AFTER, pass, source);
}

/* Returns NULL if the pipeline stops while the code is still IR. */
static MirFunction *select_function(Compilation *compilation, IrFunction *source)
{
    IndexArray rows = compilation->pipeline->selection;
    if (!rows.count)
        return NULL;
    Selection *selection =
        isel_start(compilation->context, compilation->plan, source, driver_is_watched(compilation));
    uint32_t at = 0;
    while (at < rows.count) {
        if (passes[rows.items[at]].on_dag) {
            at = run_dag_passes(compilation, at, selection, source);
        } else {
            run_selection_pass(compilation, rows.items[at], selection, source);
            at++;
        }
    }
    return isel_result(selection);
}

/* ---- The two ways in ---- */

void driver_compile_ir_function(Compilation *compilation, IrFunction *source)
{
    if (!source->blocks.count) /* it is only declared */
        return;
    compilation->context->function_name = source->symbol.name;
    if (driver_story(compilation))
        story_begin_function(compilation->story,
                             &compilation->machine.module->symbols.items[source->symbol.index], source);
    MirFunction *function = select_function(compilation, source);
    /* If the output is IR, the function arena is kept, since it holds some of that IR. */
    if (function)
        finish_function(compilation, function);
}

void driver_compile_mir_function(Compilation *compilation, MirFunction *function)
{
    compilation->context->function_name = mir_symbol(function)->name;
    refuse_late_limits(compilation, function);
    apply_limits(compilation->options, function);
    verify(compilation, function, DIAG_INVALID);
    if (driver_story(compilation)) {
        story_begin_function(compilation->story, mir_symbol(function), NULL);
        if (function->form == FORM_SSA)
            story_end_selection(compilation->story, function);
        story_add_machine_pass(compilation->story, compilation->pipeline->entry, function);
    }
    finish_function(compilation, function);
}
