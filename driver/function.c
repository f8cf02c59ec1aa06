/* Takes functions through instruction selection and the machine passes, and hands them to the output. */
#include "driver/compilation.h"

#include "emit/passes.h"
#include "frontend/parse.h"
#include "ir/passes.h"
#include "isel/dag/dag.h"
#include "mir/verify.h"

static bool wants_dump(const Compilation *compilation, unsigned pass)
{
    return compilation->options->print_after >> pass & 1 &&
           driver_is_chosen(compilation, compilation->context->function_name);
}

/* NULL unless the function at hand is to be explained. */
static Story *story_of(const Compilation *compilation)
{
    Story *story = compilation->story;
    return story && driver_is_chosen(compilation, compilation->context->function_name) &&
                   story_has_room(story)
               ? story
               : NULL;
}

static void verify(Compilation *compilation, const MirFunction *function, DiagnosticKind kind)
{
    driver_begin_pass(compilation, TIMER_VERIFY);
    mir_verify(compilation->context, function, kind);
    driver_end_pass(compilation, TIMER_VERIFY);
}

static void after_machine_pass(Compilation *compilation, unsigned pass, MirFunction *function)
{
    function->untracked |= function->form >= FORM_PHYSICAL; /* nothing marks undefined values any more */
    if (wants_dump(compilation, pass))
        mir_print_function(driver_begin_dump(compilation, pass), function);
    if (compilation->options->verify)
        verify(compilation, function, DIAG_INTERNAL);
    if (story_of(compilation))
        story_add_machine_pass(compilation->story, pass, function);
}

/* The stages take turns at each block, but are printed one after the other. */
typedef struct {
    Compilation *compilation;
    Text dumps[DAG_STAGE_COUNT];
} DagWatch;

static void show_dag(void *state, DagStage stage, const IrBlock *block, const Dag *dag)
{
    DagWatch *watch = state;
    if (story_of(watch->compilation))
        story_add_dag(watch->compilation->story, stage, block, dag);
    if (!wants_dump(watch->compilation, PASS_FIRST_DAG_STAGE + stage))
        return;
    Text *out = &watch->dumps[stage];
    mir_print_name(out, dag->function->name);
    text_format(out, ", block %u%s", block->id, block->name.length ? " " : "");
    if (block->name.length)
        mir_print_name(out, block->name);
    text_put(out, ":\n");
    dag_print(out, dag);
}

static MirFunction *select_function(Compilation *compilation, IrFunction *source)
{
    Context *c = compilation->context;
    DagWatch watch = {compilation};
    for (unsigned stage = 0; stage < DAG_STAGE_COUNT; stage++)
        watch.dumps[stage].arena = &c->function;
    bool is_watched = compilation->options->print_after || compilation->story;

    if (story_of(compilation))
        story_begin_function(compilation->story,
                             &compilation->machine.module->symbols.items[source->symbol.index], source);
    driver_begin_pass(compilation, PASS_ISEL);
    MirFunction *function = isel_select_function(c, compilation->plan, source,
                                                 is_watched ? &(DagObserver){show_dag, &watch} : NULL);
    function->module = compilation->machine.module; /* on a thread, this leads to its own arenas */
    driver_end_pass(compilation, PASS_ISEL);
    for (unsigned stage = 0; stage < DAG_STAGE_COUNT; stage++)
        if (watch.dumps[stage].length)
            text_string(driver_begin_dump(compilation, PASS_FIRST_DAG_STAGE + stage),
                        text_view(&watch.dumps[stage]));
    return function;
}

/* MIR records its limits, so an option that repeats them is no change. */
static void refuse_late_limits(Compilation *compilation, const MirFunction *function)
{
    const Options *options = compilation->options;
    bool lowers_vgprs = options->vgpr_limit && options->vgpr_limit < function->vgpr_limit;
    bool lowers_sgprs = options->sgpr_limit && options->sgpr_limit < function->sgpr_limit;
    if ((lowers_vgprs || lowers_sgprs) && compilation->machine.last_pass_location &&
        function->form >= FORM_PHYSICAL)
        diag_fail(compilation->context, DIAG_UNSUPPORTED, compilation->machine.last_pass_location,
                  "-max-%s comes too late: this code's registers have been allocated",
                  lowers_vgprs ? "vgprs" : "sgprs");
}

static void apply_limits(const Options *options, MirFunction *function)
{
    if (options->vgpr_limit)
        function->vgpr_limit = MIN(function->vgpr_limit, options->vgpr_limit);
    if (options->sgpr_limit)
        function->sgpr_limit = MIN(function->sgpr_limit, options->sgpr_limit);
    if (options->branch_bits) /* a signed count of words */
        function->branch_reach = 4 * ((1U << (options->branch_bits - 1)) - 1);
}

/* A user's MIR may not be what the pass expects. If its form says too little, the verifier decides. */
static void require_form(Compilation *compilation, MirFunction *function, MirForm form)
{
    if (function->form < form && form >= FORM_PHYSICAL) {
        function->form = form;
        verify(compilation, function, DIAG_INVALID);
    }
}

static void run_machine_pass(Compilation *compilation, unsigned index, MirFunction *function)
{
    const Pass *pass = &passes[index];
    compilation->context->function_name = mir_symbol(function)->name;
    require_form(compilation, function, pass->needs);
    bool has_work = function->form <= pass->needs || pass->needs >= FORM_PHYSICAL;
    RegallocChart chart = {0};
    if (has_work && pass->run == regalloc_allocate && story_of(compilation)) {
        chart = regalloc_allocate_charted(compilation->context, function);
    } else if (has_work) {
        driver_begin_pass(compilation, index);
        (compilation->options->verify && pass->run_checked ? pass->run_checked
                                                           : pass->run)(compilation->context, function);
        driver_end_pass(compilation, index);
    }
    after_machine_pass(compilation, index, function);
    if (chart.count)
        story_add_chart(compilation->story, chart);
}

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

static void write_function(Compilation *compilation, MirFunction *function)
{
    compilation->context->function_name = mir_symbol(function)->name;
    if (compilation->writer && !compilation->ir)
        require_finished(compilation, function);
    driver_begin_pass(compilation, TIMER_OUTPUT);
    if (compilation->writer) {
        emit_count_resources(function);
        output_function(compilation->writer, function);
        if (story_of(compilation))
            story_add_assembly(compilation->story, function);
    } else if (driver_is_chosen(compilation, mir_symbol(function)->name)) {
        mir_print_function(&compilation->mir, function);
    }
    driver_end_pass(compilation, TIMER_OUTPUT);
}

/* What the rest of the module has been through already. */
static void catch_up(Compilation *compilation, IrFunction *source)
{
    Context *c = compilation->context;
    driver_begin_pass(compilation, PASS_PARSE);
    frontend_read_body(c, source);
    ir_verify_body(c, source);
    driver_end_pass(compilation, PASS_PARSE);
    driver_begin_pass(compilation, PASS_PREPARE);
    ir_prepare_function(c, source);
    driver_end_pass(compilation, PASS_PREPARE);
    driver_begin_pass(compilation, PASS_ISEL);
    isel_plan_late_body(c, compilation->plan, source);
    driver_end_pass(compilation, PASS_ISEL);
}

/* Returns the size of the function, or 0 if it is only declared. */
static uint32_t load_function(Compilation *compilation, uint32_t index)
{
    if (!compilation->ir)
        return 1;
    IrFunction *source = compilation->ir->functions.items[index];
    compilation->context->function_name = source->symbol.name;
    if (source->unread)
        catch_up(compilation, source);
    return source->blocks.count ? source->value_count : 0;
}

static MirFunction *start_function(Compilation *compilation, uint32_t index)
{
    Context *c = compilation->context;
    if (compilation->ir) {
        IrFunction *source = compilation->ir->functions.items[index];
        c->function_name = source->symbol.name;
        MirFunction *function = select_function(compilation, source);
        apply_limits(compilation->options, function);
        after_machine_pass(compilation, PASS_ISEL, function);
        return function;
    }
    MirFunction *function = compilation->machine.functions.items[index];
    c->function_name = mir_symbol(function)->name;
    refuse_late_limits(compilation, function);
    apply_limits(compilation->options, function);
    verify(compilation, function, DIAG_INVALID);
    if (story_of(compilation)) {
        story_begin_function(compilation->story, mir_symbol(function), NULL);
        story_add_machine_pass(compilation->story, compilation->entry_pass, function);
    }
    return function;
}

Batch driver_load_batch(Compilation *compilation, uint32_t *next, uint32_t end)
{
    enum { ENOUGH_VALUES = 1200 };
    uint32_t most = compilation->hurries ? MAX_BATCH : 1;
    Batch batch = {0};
    for (uint32_t total = 0; *next < end && batch.count < most && total < ENOUGH_VALUES; ++*next) {
        uint32_t size = load_function(compilation, *next);
        total += size;
        if (size)
            batch.indices[batch.count++] = *next;
    }
    return batch;
}

void driver_compile_batch(Compilation *compilation, const Batch *batch)
{
    Context *c = compilation->context;
    MirFunction *functions[MAX_BATCH];
    uint32_t count = batch->count;
    for (uint32_t i = 0; i < count; i++)
        functions[i] = start_function(compilation, batch->indices[i]);
    for (unsigned step = 0; step < compilation->route_length; step++)
        for (uint32_t i = 0; i < count; i++)
            run_machine_pass(compilation, compilation->route[step], functions[i]);
    for (uint32_t i = 0; i < count; i++)
        write_function(compilation, functions[i]);
    if (count && story_of(compilation))
        story_end_function(compilation->story);
    arena_reset(&c->function);
    c->function_name = (String){0};
}
