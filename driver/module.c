/* The path of a module: reads the input, whether IR, MIR, assembly or an object, sends each function down the
 * pipeline, and finishes the output. */
#include "driver/compilation.h"

#include "assembler/assemble.h"
#include "driver/explain/lines.h"
#include "emit/disassemble.h"
#include "emit/encoding_comments.h"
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

static bool defines_chosen_function(const Compilation *compilation)
{
    if (compilation->ir) {
        ARRAY_EACH (i, compilation->ir->functions) {
            const IrFunction *function = compilation->ir->functions.items[i];
            if (ir_is_defined(function) && driver_is_chosen(compilation, function->symbol.name))
                return true;
        }
    }
    ARRAY_EACH (i, compilation->machine.functions)
        if (driver_is_chosen(compilation, mir_symbol(compilation->machine.functions.items[i])->name))
            return true;
    return false;
}

static void check_function_option(Compilation *compilation)
{
    if (!compilation->options->function || defines_chosen_function(compilation))
        return;
    compilation->blames_options = true;
    diag_fail(compilation->context, DIAG_INVALID, NO_LOCATION,
              "--function names '%s', which the input does not define", compilation->options->function);
}

/* ---- The output ---- */

static void begin_story(Compilation *compilation)
{
    const Options *options = compilation->options;
    if (options->explain || options->dot)
        compilation->story =
            story_begin(compilation->context, options, compilation->source, &compilation->files);
}

static void begin_machine_output(Compilation *compilation)
{
    static const OutputKind kinds[] = {[FILE_ASSEMBLY] = OUTPUT_ASSEMBLY,
                                       [FILE_OBJECT] = OUTPUT_RELOCATABLE,
                                       [FILE_HSACO] = OUTPUT_LINKED,
                                       [FILE_NULL] = OUTPUT_RELOCATABLE};
    Context *c = compilation->context;
    const Options *options = compilation->options;
    MirModule *module = compilation->machine.module;
    compilation->mir = (Text){.arena = &c->module};
    if (options->file_type == FILE_MIR || options->stop || options->has_run_pass)
        return;

    compilation->writer = output_begin(module, kinds[options->file_type], compilation->source.length);
    const Annotator *annotator = NULL;
    if (options->annotate)
        annotator = lines_annotator(&c->module, compilation->source);
    if (options->show_encoding)
        annotator = encoding_annotator(&c->module, &module->target, annotator);
    output_annotate(compilation->writer, annotator);
}

static String print_mir(Compilation *compilation)
{
    MirFile *machine = &compilation->machine;
    if (compilation->pipeline->last_pass)
        machine->last_pass = string_from(compilation->pipeline->last_pass);
    machine->unoptimized = !compilation->context->optimize;
    Text out = {.arena = &compilation->context->module};
    mir_print_header(&out, machine);
    text_string(&out, text_view(&compilation->mir));
    return text_view(&out);
}

static void finish_machine_output(Compilation *compilation)
{
    MirModule *module = compilation->machine.module;
    if (compilation->story)
        story_finish(compilation->story, compilation->name, &module->target, &compilation->messages);
    compilation->context->pass_name = "output";
    driver_start_timer(compilation, TIMER_OUTPUT);
    if (compilation->writer) {
        emit_sum_resources(compilation->context, module);
        compilation->output = output_finish(compilation->writer);
    } else {
        compilation->output = print_mir(compilation);
    }
    arena_reset(&compilation->context->scratch);
    driver_stop_timer(compilation, TIMER_OUTPUT);
}

static String print_ir(const Compilation *compilation)
{
    Text out = {.arena = &compilation->context->module};
    if (!compilation->options->function) {
        ir_print_module(&out, compilation->ir);
        return text_view(&out);
    }
    ARRAY_EACH (i, compilation->ir->functions) {
        const IrFunction *function = compilation->ir->functions.items[i];
        if (driver_is_chosen(compilation, function->symbol.name))
            ir_print_function(&out, function);
    }
    return text_view(&out);
}

/* ---- IR as the input ---- */

void driver_parse_ir(Compilation *compilation)
{
    Context *c = compilation->context;
    compilation->ir = frontend_parse_lazily(c, compilation->source);
    compilation->machine.module = ARENA_NEW(&c->module, MirModule);
    compilation->machine.module->context = c;
    driver_choose_ir_target(compilation);
    ir_verify(c, compilation->ir);
    check_function_option(compilation);
    compilation->plan = plan_new(c, compilation->ir, compilation->machine.module);
}

void driver_parse_body(Compilation *compilation, IrFunction *function)
{
    frontend_read_body(compilation->context, function);
    ir_verify_body(compilation->context, function);
}

/* Whatever shows the work, or writes it as it goes, must see the functions in order. */
static bool may_use_threads(const Compilation *compilation)
{
    return compilation->writer && !driver_is_watched(compilation) && !compilation->options->annotate;
}

static void compile_ir_functions(Compilation *compilation)
{
    unsigned threads = MIN(compilation->options->threads, compilation->ir->functions.count);
    if (threads > 1 && may_use_threads(compilation)) {
        driver_compile_on_threads(compilation, threads);
        return;
    }
    ARRAY_EACH (i, compilation->ir->functions) {
        IrFunction *function = compilation->ir->functions.items[i];
        driver_load_function(compilation, function);
        driver_compile_ir_function(compilation, function);
    }
}

static void compile_ir(Compilation *compilation)
{
    const Options *options = compilation->options;
    const Pipeline *pipeline = pipeline_for_ir(compilation->context, options);
    if (!pipeline)
        fail_usage(
            compilation,
            "machine passes start from MIR, but the input is LLVM IR; -stop-after=isel makes MIR of it");
    if (pipeline->ends_in_ir && (options->explain || options->dot))
        fail_usage(compilation, "--explain and --dot need the pipeline to run at least through isel");
    compilation->pipeline = pipeline;

    begin_story(compilation);
    driver_run_module_passes(compilation);
    if (pipeline->ends_in_ir) {
        compile_ir_functions(compilation);
        compilation->output = print_ir(compilation);
    } else {
        begin_machine_output(compilation);
        compile_ir_functions(compilation);
        finish_machine_output(compilation);
    }
}

/* ---- Machine code as the input ---- */

static void read_mir(Compilation *compilation)
{
    Context *c = compilation->context;
    const Options *options = compilation->options;
    driver_begin_pass(compilation, PASS_PARSE);
    compilation->machine = *mir_parse(c, compilation->source, compilation->cpu, compilation->attributes);
    driver_end_pass(compilation, PASS_PARSE);
    driver_choose_mir_target(compilation);
    check_function_option(compilation);
    if (options->level < 0)
        c->optimize = !compilation->machine.unoptimized;
    if (compilation->machine.llvm_kernel && options->file_type != FILE_MIR && options->file_type != FILE_NULL)
        diag_fail(
            c, DIAG_UNSUPPORTED, compilation->machine.llvm_kernel,
            "the arguments of a kernel in LLVM's own MIR are not read, so it can go through -run-pass or "
            "-stop-after, but not on to assembly");
}

static void read_object(Compilation *compilation)
{
    compilation->machine = *lift_object(compilation->context, compilation->source, compilation->attributes);
    compilation->machine.last_pass = string_from(passes[pass_count - 1].name);
    driver_choose_object_target(compilation);
    check_function_option(compilation);
}

/* The first pass that the machine code has not been through, or 0 if it does not say. */
static unsigned next_pass_of_input(const Compilation *compilation)
{
    const MirFile *machine = &compilation->machine;
    if (!machine->last_pass.length)
        return 0;
    PassRange last = pass_named(machine->last_pass);
    if (!last.named)
        diag_fail(compilation->context, DIAG_INVALID, machine->last_pass_location,
                  "there is no such pass; --list-passes names them");
    return last.end;
}

static void compile_machine_code(Compilation *compilation)
{
    compilation->pipeline =
        pipeline_for_mir(compilation->context, compilation->options, next_pass_of_input(compilation));
    begin_story(compilation);
    begin_machine_output(compilation);
    ARRAY_EACH (i, compilation->machine.functions)
        driver_compile_mir_function(compilation, compilation->machine.functions.items[i]);
    finish_machine_output(compilation);
}

/* ---- Assembly as the input ---- */

/* As text, the output is a listing of what has been assembled. */
static void assemble_input(Compilation *compilation)
{
    Context *c = compilation->context;
    const Options *options = compilation->options;
    if (options->file_type == FILE_MIR || options->start || options->stop || options->has_run_pass ||
        options->explain || options->dot || options->function)
        fail_usage(compilation, "assembly goes through no passes; --disassemble makes MIR of its object");
    Target target = driver_choose_assembly_target(compilation);
    compilation->output = assemble(c, &target, compilation->source, options->code_object_version != 0,
                                   options->file_type == FILE_HSACO);
    if (options->file_type != FILE_ASSEMBLY)
        return;
    Text attributes = {.arena = &c->module};
    target_print_attributes(&attributes, &target);
    compilation->output = disassemble_object(c, compilation->output, text_view(&attributes));
}

/* ---- Which input it is ---- */

static bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, extension) == 0;
}

static bool is_assembly(const Compilation *compilation)
{
    if (compilation->options->language != LANGUAGE_GUESS)
        return compilation->options->language == LANGUAGE_ASSEMBLY;
    return has_extension(compilation->name, ".s");
}

/* IR cannot start with a comment, a document mark or a key of YAML's. */
static bool is_mir(const Compilation *compilation)
{
    if (compilation->options->language != LANGUAGE_GUESS)
        return compilation->options->language == LANGUAGE_MIR;
    if (has_extension(compilation->name, ".mir"))
        return true;
    String text = compilation->source;
    while (text.length && (signed char)text.bytes[0] <= ' ') /* space, or a byte-order mark */
        text = (String){text.bytes + 1, text.length - 1};
    if (string_starts_with(text, STRING("#")))
        return !has_extension(compilation->name, ".ll");
    return string_starts_with(text, STRING("---")) || string_starts_with(text, STRING("name:"));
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
        read_object(compilation);
        compile_machine_code(compilation);
    } else if (is_assembly(compilation)) {
        assemble_input(compilation);
    } else if (is_mir(compilation)) {
        read_mir(compilation);
        compile_machine_code(compilation);
    } else {
        compile_ir(compilation);
    }
    if (options->file_type == FILE_NULL)
        compilation->output.length = 0;
    if (options->time_passes)
        driver_print_times(compilation);
}
