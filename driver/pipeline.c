/* Takes the input through the table of passes, one function at a time, to the output. */
#include "driver/compilation.h"

#include "emit/lift.h"
#include "emit/passes.h"
#include "frontend/parse.h"
#include "ir/limits.h"
#include "ir/passes.h"
#include "mir/verify.h"
#include "object/reader.h"

#include <time.h>

/* ---- What surrounds every pass ---- */

static uint64_t clock_now(const Compilation *compilation)
{
    struct timespec now = {0};
    if (compilation->options->time_passes)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void begin(Compilation *compilation, unsigned timer)
{
    if (timer != TIMER_VERIFY) /* what the verifier finds is the fault of the pass before it */
        compilation->context->pass_name = timer == TIMER_OUTPUT ? "output" : passes[timer].name;
    compilation->nanoseconds[timer] -= clock_now(compilation);
}

static void end(Compilation *compilation, unsigned timer)
{
    arena_reset(&compilation->context->scratch);
    compilation->nanoseconds[timer] += clock_now(compilation);
}

static void print_times(Compilation *compilation)
{
    uint64_t total = 1;
    for (unsigned i = 0; i < TIMER_COUNT; i++)
        total += compilation->nanoseconds[i];
    text_put(&compilation->messages, "    CPU ms   share  pass\n");
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        double time = (double)compilation->nanoseconds[i];
        if (time > 0)
            text_format(&compilation->messages, "%10.3f %6.1f%%  %s\n", time / 1e6,
                        100 * time / (double)total,
                        i == TIMER_VERIFY   ? "machine verifier"
                        : i == TIMER_OUTPUT ? "output"
                                            : passes[i].name);
    }
    text_format(&compilation->messages, "%10.3f  100.0%%  total\n", (double)total / 1e6);
}

static bool is_chosen(const Compilation *compilation, String function)
{
    return !compilation->options->function ||
           string_equal(function, string_from(compilation->options->function));
}

static bool wants_dump(const Compilation *compilation, unsigned pass, String function)
{
    return compilation->options->print_after >> pass & 1 && is_chosen(compilation, function);
}

static Text *begin_dump(Compilation *compilation, unsigned pass)
{
    text_format(&compilation->messages, "# *** After %s (%.*s) ***\n", passes[pass].name,
                STRING_ARGUMENTS(pass_llvm_name(&passes[pass])));
    return &compilation->messages;
}

static void verify(Compilation *compilation, const MirFunction *function, DiagnosticKind kind)
{
    begin(compilation, TIMER_VERIFY);
    mir_verify(compilation->context, function, kind);
    end(compilation, TIMER_VERIFY);
}

static void after_machine_pass(Compilation *compilation, unsigned pass, MirFunction *function)
{
    function->untracked |= function->form >= FORM_PHYSICAL; /* nothing marks undefined values any more */
    if (wants_dump(compilation, pass, mir_symbol(function)->name))
        mir_print_function(begin_dump(compilation, pass), function);
    if (compilation->options->verify)
        verify(compilation, function, DIAG_INTERNAL);
}

/* ---- One function ---- */

static MirFunction *select_function(Compilation *compilation, IrFunction *source)
{
    Context *c = compilation->context;
    Text stages[DAG_STAGE_COUNT];
    DagDumps dumps = {0};
    for (unsigned stage = 0; stage < DAG_STAGE_COUNT; stage++) {
        stages[stage] = (Text){.arena = &c->function};
        if (wants_dump(compilation, PASS_FIRST_DAG_STAGE + stage, source->symbol.name))
            dumps.after[stage] = &stages[stage];
    }
    begin(compilation, PASS_ISEL);
    MirFunction *function = isel_select_function(c, compilation->plan, source, &dumps);
    end(compilation, PASS_ISEL);
    for (unsigned stage = 0; stage < DAG_STAGE_COUNT; stage++)
        if (dumps.after[stage])
            text_string(begin_dump(compilation, PASS_FIRST_DAG_STAGE + stage), text_view(&stages[stage]));
    return function;
}

static void limit_registers(const Options *options, MirFunction *function)
{
    if (options->vgpr_limit)
        function->vgpr_limit = MIN(function->vgpr_limit, options->vgpr_limit);
    if (options->sgpr_limit)
        function->sgpr_limit = MIN(function->sgpr_limit, options->sgpr_limit);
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
    require_form(compilation, function, pass->needs);
    if (function->form <= pass->needs || pass->needs >= FORM_PHYSICAL) {
        begin(compilation, index);
        (compilation->options->verify && pass->run_checked ? pass->run_checked
                                                           : pass->run)(compilation->context, function);
        end(compilation, index);
    }
    after_machine_pass(compilation, index, function);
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
    if (compilation->writer && !compilation->ir)
        require_finished(compilation, function);
    begin(compilation, TIMER_OUTPUT);
    if (compilation->writer) {
        emit_count_resources(function);
        output_function(compilation->writer, function);
    } else if (is_chosen(compilation, mir_symbol(function)->name)) {
        mir_print_function(&compilation->mir, function);
    }
    end(compilation, TIMER_OUTPUT);
}

static void compile_function(Compilation *compilation, uint32_t index)
{
    Context *c = compilation->context;
    MirFunction *function;
    if (compilation->ir) {
        IrFunction *source = compilation->ir->functions.items[index];
        if (!source->blocks.count)
            return;
        c->function_name = source->symbol.name;
        function = select_function(compilation, source);
        limit_registers(compilation->options, function);
        after_machine_pass(compilation, PASS_ISEL, function);
    } else {
        function = compilation->machine.functions.items[index];
        c->function_name = mir_symbol(function)->name;
        limit_registers(compilation->options, function);
        verify(compilation, function, DIAG_INVALID);
    }
    for (unsigned i = 0; i < compilation->route_length; i++)
        run_machine_pass(compilation, compilation->route[i], function);
    write_function(compilation, function);
    arena_reset(&c->function);
    c->function_name = (String){0};
}

/* ---- The module ---- */

static _Noreturn void fail_usage(Compilation *compilation, const char *message)
{
    compilation->blames_options = true;
    diag_fail(compilation->context, DIAG_INVALID, NO_LOCATION, "%s", message);
}

static void check_function_option(Compilation *compilation)
{
    bool found = !compilation->options->function;
    for (uint32_t i = 0; !found && compilation->ir && i < compilation->ir->functions.count; i++)
        found = compilation->ir->functions.items[i]->blocks.count &&
                is_chosen(compilation, compilation->ir->functions.items[i]->symbol.name);
    for (uint32_t i = 0; !found && i < compilation->machine.functions.count; i++)
        found = is_chosen(compilation, mir_symbol(compilation->machine.functions.items[i])->name);
    compilation->blames_options = !found;
    if (!found)
        diag_fail(compilation->context, DIAG_INVALID, NO_LOCATION,
                  "--function names '%s', which the input does not define", compilation->options->function);
}

static void print_ir(const Compilation *compilation, Text *out)
{
    if (!compilation->options->function)
        ir_print_module(out, compilation->ir);
    for (uint32_t i = 0; compilation->options->function && i < compilation->ir->functions.count; i++)
        if (is_chosen(compilation, compilation->ir->functions.items[i]->symbol.name))
            ir_print_function(out, compilation->ir->functions.items[i]);
}

static void after_ir_pass(Compilation *compilation, unsigned pass)
{
    end(compilation, pass);
    if (compilation->options->print_after >> pass & 1)
        print_ir(compilation, begin_dump(compilation, pass));
}

/* Whether to go on to machine code. */
static bool run_ir_passes(Compilation *compilation)
{
    Context *c = compilation->context;
    const Options *options = compilation->options;
    unsigned stop = options->stop ? options->stop : options->has_run_pass ? PASS_PREPARE : pass_count;
    for (unsigned i = 0; i < options->run_pass_count; i++)
        stop = MAX(stop, options->run_passes[i] + 1U);
    if (options->start > PASS_ISEL || (options->has_run_pass && stop > PASS_FIRST_MACHINE))
        fail_usage(
            compilation,
            "machine passes start from MIR, but the input is LLVM IR; -stop-after=isel makes MIR of it");

    begin(compilation, PASS_PARSE);
    compilation->ir = frontend_parse(c, compilation->source);
    compilation->machine.module = ARENA_NEW(&c->module, MirModule);
    compilation->machine.module->context = c;
    driver_choose_target(compilation);
    ir_verify(c, compilation->ir);
    check_function_option(compilation);
    after_ir_pass(compilation, PASS_PARSE);
    if (stop > PASS_PREPARE) {
        begin(compilation, PASS_PREPARE);
        ir_prepare_module(c, compilation->ir);
        after_ir_pass(compilation, PASS_PREPARE);
    }
    if (stop <= PASS_ISEL) {
        Text out = {.arena = &c->module};
        print_ir(compilation, &out);
        compilation->output = text_view(&out);
        return false;
    }
    begin(compilation, PASS_ISEL);
    compilation->plan = isel_plan_module(c, compilation->ir, compilation->machine.module);
    end(compilation, PASS_ISEL);
    compilation->machine.last_pass = string_from(passes[PASS_ISEL].name);
    return true;
}

static void read_mir(Compilation *compilation)
{
    Context *c = compilation->context;
    const Options *options = compilation->options;
    begin(compilation, PASS_PARSE);
    compilation->machine = *mir_parse(c, compilation->source, string_from(options->cpu ? options->cpu : ""),
                                      string_from(options->attributes));
    end(compilation, PASS_PARSE);
    driver_choose_target(compilation);
    check_function_option(compilation);
    if (options->level < 0)
        c->optimize = !compilation->machine.unoptimized;
    if (compilation->machine.llvm_kernel && options->file_type < FILE_MIR)
        diag_fail(
            c, DIAG_UNSUPPORTED, compilation->machine.llvm_kernel,
            "the arguments of a kernel in LLVM's own MIR are not read, so it can go through -run-pass or "
            "-stop-after, but not on to assembly");
}

/* Lists the machine passes to run, and notes the last for whoever resumes. */
static void plan_route(Compilation *compilation)
{
    const Options *options = compilation->options;
    MirFile *machine = &compilation->machine;
    int last = machine->last_pass.length ? pass_named(machine->last_pass) : PASS_ISEL;
    if (last < 0)
        diag_fail(compilation->context, DIAG_INVALID, machine->last_pass_location,
                  "there is no such pass; --list-passes names them");
    unsigned start = options->start ? options->start : (unsigned)last + 1,
             stop = options->stop ? options->stop : pass_count;
    for (unsigned i = 0; i < options->run_pass_count; i++)
        if (options->run_passes[i] >= PASS_FIRST_MACHINE)
            compilation->route[compilation->route_length++] = options->run_passes[i];
    for (unsigned pass = MAX(start, PASS_FIRST_MACHINE); !options->has_run_pass && pass < stop; pass++)
        if (compilation->context->optimize || !passes[pass].optimizes)
            compilation->route[compilation->route_length++] = (uint8_t)pass;
    /* After -run-pass, what has run is only a prefix of the pipeline if no pass that matters was left out. */
    for (unsigned i = 0, next = start; i < compilation->route_length; i++) {
        while (next < compilation->route[i] && (next < PASS_FIRST_MACHINE || passes[next].optimizes))
            next++;
        if (next == compilation->route[i])
            machine->last_pass = string_from(passes[next++].name);
    }
    machine->unoptimized = !compilation->context->optimize;
}

static void compile_functions(Compilation *compilation)
{
    static const OutputKind kinds[] = {[FILE_ASSEMBLY] = OUTPUT_ASSEMBLY,
                                       [FILE_OBJECT] = OUTPUT_RELOCATABLE,
                                       [FILE_HSACO] = OUTPUT_LINKED,
                                       [FILE_NULL] = OUTPUT_RELOCATABLE};
    Context *c = compilation->context;
    const Options *options = compilation->options;
    plan_route(compilation);
    compilation->mir = (Text){.arena = &c->module};
    if (options->file_type != FILE_MIR && !options->stop && !options->has_run_pass)
        compilation->writer = output_begin(compilation->machine.module, kinds[options->file_type]);
    uint32_t count =
        compilation->ir ? compilation->ir->functions.count : compilation->machine.functions.count;
    for (uint32_t i = 0; i < count; i++)
        compile_function(compilation, i);

    begin(compilation, TIMER_OUTPUT);
    if (compilation->writer) {
        emit_sum_resources(c, compilation->machine.module);
        compilation->output = output_finish(compilation->writer);
    } else {
        Text out = {.arena = &c->module};
        mir_print_header(&out, &compilation->machine);
        text_string(&out, text_view(&compilation->mir));
        compilation->output = text_view(&out);
    }
    end(compilation, TIMER_OUTPUT);
}

/* IR cannot start with a comment or a document mark of YAML's. */
static bool is_mir(const Compilation *compilation)
{
    const char *extension = strrchr(compilation->name, '.');
    String text = compilation->source;
    if (compilation->options->language != LANGUAGE_GUESS)
        return compilation->options->language == LANGUAGE_MIR;
    while (text.length && (signed char)text.bytes[0] <= ' ') /* space, or a byte-order mark */
        text = (String){text.bytes + 1, text.length - 1};
    return (extension && strcmp(extension, ".mir") == 0) || string_starts_with(text, STRING("---")) ||
           (string_starts_with(text, STRING("#")) && !(extension && strcmp(extension, ".ll") == 0));
}

void driver_run(Compilation *compilation)
{
    Context *c = compilation->context;
    const Options *options = compilation->options;
    c->optimize = options->level != 0;
    c->plant = options->plant;
    compilation->blames_options = true;
    target_choose(c, string_from(options->cpu ? options->cpu : ""), string_from(options->attributes));
    compilation->blames_options = false;
    if (compilation->source.length > LIMIT_SOURCE_BYTES)
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION, "the input is larger than the limit of %u MiB",
                  LIMIT_SOURCE_BYTES >> 20);

    if (object_is_elf(compilation->source) && !options->disassemble)
        diag_fail(c, DIAG_INVALID, NO_LOCATION,
                  "this is an object file, not LLVM IR; --disassemble prints its code");
    if (options->disassemble && options->file_type == FILE_ASSEMBLY) {
        compilation->output = disassemble_object(c, compilation->source, string_from(options->attributes));
    } else if (options->disassemble) {
        compilation->machine = *lift_object(c, compilation->source, string_from(options->attributes));
        compilation->machine.last_pass = string_from(passes[pass_count - 1].name);

        check_function_option(compilation);
        compile_functions(compilation);
    } else if (is_mir(compilation)) {
        read_mir(compilation);
        compile_functions(compilation);
    } else if (run_ir_passes(compilation)) {
        compile_functions(compilation);
    }
    if (options->file_type == FILE_NULL)
        compilation->output.length = 0;
    if (options->time_passes)
        print_times(compilation);
}
