/* minigcn-run with arguments: runs one function, prints what it gave and saves buffers. */
#include "tools/run/run.h"

#include "runtime/model/lifetime.h"

#include "runtime/cases/notation.h"
#include "runtime/compare/outcome.h"

#include <stdlib.h>

/* Mistakes in the word are shown under that name. */
static Reader begin_word(Run *run, const char *name, const char *word)
{
    run->blamed_name = name;
    run->blamed_text = string_from(word);
    return (Reader){run->subject->context, &run->arena,           word, word,
                    word + strlen(word),   .decimal_floats = true};
}

static void end_word(Run *run, Reader *r)
{
    if (!reader_at_end(r))
        reader_fail(r, "expected nothing more");
    run->blamed_name = NULL;
}

/* @f, or else the only function, the only kernel or shader, or the only one that is not internal. */
static const IrFunction *choose_function(const Run *run)
{
    const IrFunction *chosen = run->function ? run_named_function(run) : case_default_function(run->subject);
    const IrModule *module = run->subject->module;
    Text names = {.arena = &run->subject->context->module};
    for (unsigned round = 0; round < 2 && !chosen; round++) {
        unsigned count = 0;
        ARRAY_EACH (i, module->functions) {
            const IrFunction *function = module->functions.items[i];
            if (function->blocks.count && !lifetime_is_only_listed(function) &&
                (round ? function->symbol.linkage != LINKAGE_INTERNAL
                       : convention_is_entry(function->convention)))
                chosen = count++ ? NULL : function;
            if (function->blocks.count && round && names.length < 400)
                text_format(&names, " %.*s", STRING_ARGUMENTS(function->symbol.name));
        }
    }
    if (!chosen && !names.length)
        run_fail(EXIT_NOTHING_COMPARED, "'%s' defines no function", run->path);
    if (!chosen)
        run_fail(EXIT_USAGE, "choose a function with --function:%s", text_terminated(&names));
    return chosen;
}

static bool read_buffer_from_file(Run *run, Reader r, Trial *trial, uint32_t index)
{
    ScalarKind kind = notation_read_kind(&r);
    if (trial->arguments[index].type->kind != IR_TYPE_POINTER || !reader_take(&r, "@"))
        return false;
    String bytes = run_read_file(run, r.at, MAX_BUFFER_SIZE);
    trial_add_buffer(trial, index, kind, bytes.bytes, bytes.length);
    free((void *)bytes.bytes);
    return true;
}

static void read_arguments(Run *run, Trial *trial)
{
    const IrFunction *function = trial->function;
    if (run->arguments.count != function->parameters.count) {
        Text types = {.arena = &run->arena};
        ARRAY_EACH (i, function->parameters) {
            text_put(&types, i ? ", " : "");
            ir_print_type(&types, trial->arguments[i].type);
            text_char(&types, ' ');
            notation_write_parameter(&types, function, i);
        }
        run_fail(EXIT_USAGE, "@%.*s(%s) takes %u argument%s, not %u; --compare invents them",
                 STRING_ARGUMENTS(function->symbol.name), text_terminated(&types), function->parameters.count,
                 function->parameters.count == 1 ? "" : "s", run->arguments.count);
    }
    uint64_t lanes = 0;
    ARRAY_EACH (i, run->arguments) {
        Text name = {.arena = &run->arena};
        text_format(&name, "<argument %u>", i + 1);
        Reader r = begin_word(run, text_terminated(&name), run->arguments.items[i]);
        r.seed = memory_hash(run->seed, i);
        if (read_buffer_from_file(run, r, trial, i))
            r.at = r.end;
        else
            notation_read_argument(&r, trial, i, &lanes);
        end_word(run, &r);
    }
    if (!run->exec)
        return;
    Reader r = begin_word(run, "--exec", run->exec);
    trial->exec = notation_read_number(&r, 1, bits_low_mask(trial->wave_size), "the exec mask");
    if (function->convention == CONVENTION_KERNEL)
        reader_fail(&r, "a kernel's active lanes follow from --grid and --group");
    if (lanes && trial->exec & ~lanes)
        reader_fail(&r, "the lists give no value to some of these lanes");
    end_word(run, &r);
}

static void read_size(Run *run, Trial *trial, const char *option, const char *word, uint32_t most,
                      uint32_t size[3])
{
    if (!word)
        return;
    Reader r = begin_word(run, option, word);
    case_read_size(&r, trial, size, most, "a size");
    end_word(run, &r);
}

static Trial *read_trial(Run *run)
{
    Trial *trial = trial_new(run->subject, &run->arena, choose_function(run));
    trial->seed = trial->memory.seed = run->seed;
    read_arguments(run, trial);
    if (run->lds) {
        Reader r = begin_word(run, "--lds", run->lds);
        trial->extern_lds = (uint32_t)notation_read_number(&r, 0, LARGEST_LDS, "the size");
        end_word(run, &r);
    }
    uint32_t grid[3] = {0}, group[3] = {0};
    read_size(run, trial, "--grid", run->grid, INT32_MAX, grid);
    read_size(run, trial, "--group", run->group, MAX_GROUP_SIZE, group);
    const char *problem = case_complete_launch(trial, grid, group);
    if (problem)
        run_fail(EXIT_USAGE, "%s", problem);
    trial_finish(run->subject, trial);
    return trial;
}

/* ---- Afterwards ---- */

static bool was_written(const Outcome *outcome, uint64_t address, uint64_t size)
{
    ARRAY_EACH (i, outcome->values)
        if (outcome->values.items[i].address - address < size)
            return true;
    const MemoryBuffer *buffer = memory_find_buffer(outcome->rest, address);
    return buffer && buffer->written_to > buffer->written_from;
}

/* What goes to standard error, as a failed assert's message does, says what is wrong, so --quiet keeps it. */
static void print_program_output(const Run *run, const Outcome *outcome)
{
    ARRAY_EACH (i, outcome->printed) {
        const Printed *printed = &outcome->printed.items[i];
        if (!printed->text.length || (run->quiet && !printed->is_error))
            continue;
        if (printed->is_error)
            fflush(stdout);
        fwrite(printed->text.bytes, 1, printed->text.length, printed->is_error ? stderr : stdout);
    }
}

static void print_outcome(Run *run, const Trial *trial, const Outcome *outcome)
{
    Text out = {.arena = &run->arena};
    if (trial->function->result.type->kind != IR_TYPE_VOID) {
        notation_write_lanes(&out, trial->function->result.type, outcome->results, trial->exec);
        text_char(&out, '\n');
    }
    ARRAY_EACH (i, trial->function->parameters) {
        const Argument *argument = &trial->arguments[i];
        uint64_t address = trial_argument_address(trial, i);
        if (!argument->element.width || !was_written(outcome, address, argument->size))
            continue;
        notation_write_parameter(&out, trial->function, i);
        text_put(&out, " = ");
        notation_write_memory(&out, outcome, address, argument->size, argument->element);
        text_char(&out, '\n');
    }
    ARRAY_EACH (i, outcome->exports) {
        case_write_export(&out, &outcome->exports.items[i]);
        text_char(&out, '\n');
    }
    fputs(text_terminated(&out), stdout);
}

/* Reads "NAME=FILE". With no outcome, the contents stay empty. */
static OutputFile file_to_save(Run *run, const Trial *trial, const Outcome *outcome, const char *word)
{
    Reader r = begin_word(run, "--save", word);
    reader_take(&r, "%");
    uint32_t index = notation_read_parameter(&r, trial->function);
    if (!trial->arguments[index].element.width)
        reader_fail(&r, "this argument was not given a buffer");
    reader_expect(&r, "=");
    run->blamed_name = NULL;
    uint64_t size = outcome ? trial->arguments[index].size : 0;
    char *bytes = arena_allocate_uncleared(&run->arena, size);
    for (uint64_t at = 0; at < size; at++) {
        Scalar byte;
        outcome_read(outcome, trial_argument_address(trial, index) + at, 1, &byte);
        bytes[at] = (char)byte.bits;
    }
    return (OutputFile){r.at, {bytes, size}};
}

/* Standard output is listed too, so that no buffer replaces the file that it leads to. */
static FileSet files_to_save(Run *run, const Trial *trial, const Outcome *outcome)
{
    ARRAY(OutputFile) outputs = {0};
    ARRAY_EACH (i, run->saves)
        ARRAY_PUSH(&run->arena, outputs, file_to_save(run, trial, outcome, run->saves.items[i]));
    if (outputs.count && !run->quiet)
        ARRAY_PUSH(&run->arena, outputs, (OutputFile){"-", STRING("")});
    return (FileSet){run->inputs.items, run->inputs.count, outputs.items, outputs.count};
}

static Comparison simulate_alone(Run *run, Trial *trial)
{
    static const Verdict verdicts[] = {
        [ENDING_DONE] = VERDICT_AGREE,
        [ENDING_TRAP] = VERDICT_FAULT,
        [ENDING_FAULT] = VERDICT_FAULT,
        [ENDING_STEP_LIMIT] = VERDICT_FAULT,
        [ENDING_UNSUPPORTED] = VERDICT_UNSUPPORTED,
        [ENDING_LACKS_INSTRUCTION] = VERDICT_SIMULATOR_LACKS,
        [ENDING_CALLS_OUT] = VERDICT_UNSUPPORTED,
    };
    Outcome got = subject_simulate(run->subject, trial, run->step_limit);
    return (Comparison){verdicts[got.ending], got.message, .trial = trial, .got = got};
}

int mode_call(Run *run)
{
    Trial *trial = read_trial(run);
    /* A mistake shows before a long run. */
    run_require(files_check(files_to_save(run, trial, NULL)));
    Comparison comparison =
        run->simulates_only ? simulate_alone(run, trial) : compare_trial(run->subject, trial);

    const Outcome *shown = run->subject->program ? &comparison.got : &comparison.expected;
    print_program_output(run, shown->rest ? shown : &comparison.expected);
    if (shown->rest && shown->ending == ENDING_DONE) {
        if (!run->quiet)
            print_outcome(run, trial, shown);
        run_require(files_flush_standard_output());
        run_require(files_write(files_to_save(run, trial, shown)));
    }
    if ((comparison.verdict == VERDICT_AGREE && shown->ending == ENDING_TRAP) ||
        comparison.expected.is_deadlock)
        comparison = (Comparison){VERDICT_FAULT, comparison.expected.message, comparison.expected.location};
    if (comparison.verdict != VERDICT_AGREE) {
        report_verdict(run, stderr, trial->function, &comparison);
        return verdict_is_finding(comparison.verdict) ? EXIT_FAILURE : EXIT_NOTHING_COMPARED;
    }
    if (!run->simulates_only && run->subject->program && outcome_blindness(trial, &comparison.expected)) {
        report_verdict(run, stderr, trial->function,
                       &(Comparison){VERDICT_UNDECIDED, "the IR leaves every output open"});
        return EXIT_NOTHING_COMPARED;
    }
    if (run->subject->native && !run->quiet) {
        fflush(stdout);
        fputs(comparison.agreed_natively ? "the host build agrees\n"
                                         : "no host build of the function was called\n",
              stderr);
    }
    return EXIT_SUCCESS;
}
