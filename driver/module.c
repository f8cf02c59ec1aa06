/* Reads the input, whether IR, MIR or an object, decides which passes its functions go through, and finishes
 * the output. */
#include "driver/compilation.h"

#include "driver/explain/lines.h"
#include "emit/disassemble.h"
#include "emit/passes.h"
#include "frontend/parse.h"
#include "ir/limits.h"
#include "ir/passes.h"
#include "mir/lift.h"
#include "object/reader.h"

static _Noreturn void fail_usage(Compilation *compilation, const char *message)
{
    compilation->blames_options = true;
    diag_fail(compilation->context, DIAG_INVALID, NO_LOCATION, "%s", message);
}

static void check_function_option(Compilation *compilation)
{
    bool found = !compilation->options->function;
    for (uint32_t i = 0; !found && compilation->ir && i < compilation->ir->functions.count; i++)
        found = ir_is_defined(compilation->ir->functions.items[i]) &&
                driver_is_chosen(compilation, compilation->ir->functions.items[i]->symbol.name);
    for (uint32_t i = 0; !found && i < compilation->machine.functions.count; i++)
        found = driver_is_chosen(compilation, mir_symbol(compilation->machine.functions.items[i])->name);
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
        if (driver_is_chosen(compilation, compilation->ir->functions.items[i]->symbol.name))
            ir_print_function(out, compilation->ir->functions.items[i]);
}

static void after_ir_pass(Compilation *compilation, unsigned pass)
{
    driver_end_pass(compilation, pass);
    if (compilation->options->print_after >> pass & 1)
        print_ir(compilation, driver_begin_dump(compilation, pass));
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

    driver_begin_pass(compilation, PASS_PARSE);
    /* What shows the work must see it in order. */
    compilation->hurries = compilation->may_hurry && stop > PASS_ISEL && !options->print_after &&
                           !options->explain && !options->dot;
    compilation->ir = (compilation->hurries ? frontend_parse_lazily : frontend_parse)(c, compilation->source);
    compilation->machine.module = ARENA_NEW(&c->module, MirModule);
    compilation->machine.module->context = c;
    driver_choose_ir_target(compilation);
    ir_verify(c, compilation->ir);
    check_function_option(compilation);
    after_ir_pass(compilation, PASS_PARSE);
    if (stop > PASS_PREPARE) {
        driver_begin_pass(compilation, PASS_PREPARE);
        ir_prepare_module(c, compilation->ir);
        after_ir_pass(compilation, PASS_PREPARE);
    }
    if (stop <= PASS_ISEL) {
        if (options->explain || options->dot)
            fail_usage(compilation, "--explain and --dot need the pipeline to run at least through isel");
        Text out = {.arena = &c->module};
        print_ir(compilation, &out);
        compilation->output = text_view(&out);
        return false;
    }
    driver_begin_pass(compilation, PASS_ISEL);
    compilation->plan = isel_plan_module(c, compilation->ir, compilation->machine.module);
    driver_end_pass(compilation, PASS_ISEL);
    compilation->machine.last_pass = string_from(passes[PASS_ISEL].name);
    return true;
}

static void read_mir(Compilation *compilation)
{
    Context *c = compilation->context;
    const Options *options = compilation->options;
    driver_begin_pass(compilation, PASS_PARSE);
    compilation->machine = *mir_parse(c, compilation->source, string_from(options->cpu ? options->cpu : ""),
                                      compilation->attributes);
    driver_end_pass(compilation, PASS_PARSE);
    driver_choose_mir_target(compilation);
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
    compilation->entry_pass = MAX(start, PASS_FIRST_MACHINE) - 1;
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
        compilation->writer =
            output_begin(compilation->machine.module, kinds[options->file_type], compilation->source.length);
    uint32_t count =
        compilation->ir ? compilation->ir->functions.count : compilation->machine.functions.count;
    if (options->annotate)
        output_annotate(compilation->writer, lines_annotator(&c->module, compilation->source));
    if (options->explain || options->dot)
        compilation->story = story_begin(c, options, compilation->source, &compilation->files);
    /* Whatever shows the work must see the functions in order. */
    bool is_shown = compilation->story || options->print_after || options->annotate || !compilation->writer;
    if (options->threads > 1 && count > 1 && compilation->ir && !is_shown)
        driver_compile_on_threads(compilation, MIN(options->threads, count));
    else
        for (uint32_t next = 0; next < count;) {
            Batch batch = driver_load_batch(compilation, &next, count);
            driver_compile_batch(compilation, &batch);
        }
    if (compilation->story)
        story_finish(compilation->story, compilation->name, &compilation->machine.module->target,
                     &compilation->messages);

    driver_begin_pass(compilation, TIMER_OUTPUT);
    if (compilation->writer) {
        emit_sum_resources(c, compilation->machine.module);
        compilation->output = output_finish(compilation->writer);
    } else {
        Text out = {.arena = &c->module};
        mir_print_header(&out, &compilation->machine);
        text_string(&out, text_view(&compilation->mir));
        compilation->output = text_view(&out);
    }
    driver_end_pass(compilation, TIMER_OUTPUT);
}

/* IR cannot start with a comment, a document mark or a key of YAML's. */
static bool is_mir(const Compilation *compilation)
{
    const char *extension = strrchr(compilation->name, '.');
    String text = compilation->source;
    if (compilation->options->language != LANGUAGE_GUESS)
        return compilation->options->language == LANGUAGE_MIR;
    while (text.length && (signed char)text.bytes[0] <= ' ') /* space, or a byte-order mark */
        text = (String){text.bytes + 1, text.length - 1};
    return (extension && strcmp(extension, ".mir") == 0) || string_starts_with(text, STRING("---")) ||
           string_starts_with(text, STRING("name:")) ||
           (string_starts_with(text, STRING("#")) && !(extension && strcmp(extension, ".ll") == 0));
}

void driver_run(Compilation *compilation)
{
    Context *c = compilation->context;
    const Options *options = compilation->options;
    c->optimize = options->level != 0;
    c->plant = options->plant;
    driver_check_target_options(compilation);
    if (compilation->source.length > LIMIT_SOURCE_BYTES)
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION, "the input is larger than the limit of %u MiB",
                  LIMIT_SOURCE_BYTES >> 20);

    if (object_is_elf(compilation->source) && !options->disassemble)
        diag_fail(c, DIAG_INVALID, NO_LOCATION,
                  "this is an object file, not LLVM IR; --disassemble prints its code");
    if (options->disassemble && options->file_type == FILE_ASSEMBLY) {
        compilation->output = disassemble_object(c, compilation->source, compilation->attributes);
    } else if (options->disassemble) {
        compilation->machine = *lift_object(c, compilation->source, compilation->attributes);
        compilation->machine.last_pass = string_from(passes[pass_count - 1].name);
        driver_choose_object_target(compilation);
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
        driver_print_times(compilation);
}
