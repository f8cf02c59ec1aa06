/* minigcn-run --cases and --compare, which say what was checked and what was not. */
#include "tools/run/run.h"

#include "runtime/cases/notation.h"

#include <stdlib.h>

/* ---- --cases ---- */

int mode_cases(Run *run)
{
    unsigned passed = 0, failed = 0, skipped = 0;
    size_t offset = 0;
    for (String line; (line = case_find(run->source, &offset)).bytes;) {
        arena_reset(&run->arena);
        Case stated = case_read(run->subject, &run->arena, run->source, line);
        if (run->function && stated.trial->function != run_named_function(run))
            continue;
        Comparison comparison = case_check(run->subject, &stated);
        passed += comparison.agreed;
        failed += verdict_is_finding(comparison.verdict);
        if (comparison.agreed)
            continue;
        skipped += !verdict_is_finding(comparison.verdict);
        Location cause = comparison.location;
        comparison.location = (Location)(line.bytes - run->source.bytes + 1);
        report_verdict(run, stdout, stated.trial->function, &comparison);
        if (cause) {
            SourcePlace place = diag_place(run->source, cause);
            printf("%s:%u:%u: note: at this instruction\n", run->path, place.line, place.column);
        }
    }
    if (!(passed + failed + skipped))
        printf("%s: there is no CASE line to check\n", run->path);
    if (skipped)
        printf("%u could not be checked\n", skipped);
    printf("%u passed, %u failed\n", passed, failed);
    if (failed)
        return EXIT_FAILURE;
    return passed && !skipped ? EXIT_SUCCESS : EXIT_NOTHING_COMPARED;
}

/* ---- --compare ---- */

typedef struct {
    Run *run;
    bool *has_run; /* by function: it or one of its callers has agreed */
    unsigned agreed, disagreed, unrun;
    uint64_t blocks, blocks_run;
} Tally;

static void report_finding(Run *run, const Comparison *finding)
{
    Text out = {.arena = &run->arena}, name = {.arena = &run->arena};
    text_put(&out, "To repeat it:\n  minigcn-run ");
    ARRAY_EACH (i, run->repeated) {
        notation_write_shell_word(&out, run->repeated.items[i]);
        text_char(&out, ' ');
    }
    text_format(&out, "--compare --seed %llu --trials %u --function ", (unsigned long long)run->seed,
                run->trials);
    text_string(&name, finding->trial->function->symbol.name);
    notation_write_shell_word(&out, text_terminated(&name));
    text_char(&out, ' ');
    notation_write_shell_word(&out, run->path);
    text_put(&out, "\nor add this line to the file, and use --cases (and --trace):\n");
    case_write(&out, run->subject, finding->trial, &finding->expected);
    fputs(text_terminated(&out), stdout);
}

static void print_dropped(const Dropped *dropped)
{
    const struct {
        unsigned count;
        const char *reason;
    } rows[] = {
        {dropped->undefined, "undefined"},
        {dropped->endless, "too long"},
        {dropped->open, "left open by the IR"},
        {dropped->unrun, "not run to the end"},
    };
    const char *separator = "; dropped: ";
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].count) {
            printf("%s%u %s", separator, rows[i].count, rows[i].reason);
            separator = ", ";
        }
    }
}

static void print_blocks(const Run *run, const IrFunction *function)
{
    printf("; %u of %u blocks ran", coverage_blocks_run(&run->subject->coverage, function),
           function->blocks.count);
}

static void print_inputs(const Run *run, const IrFunction *function, const Comparison *comparison)
{
    printf("@%.*s: %s on %u input%s", STRING_ARGUMENTS(function->symbol.name),
           comparison->verdict == VERDICT_AGREE ? "agrees" : "was compared", comparison->agreed,
           comparison->agreed == 1 ? "" : "s");
    if (comparison->agreed_natively)
        fputs(", and so does the host build", stdout);
    print_blocks(run, function);
    print_dropped(&comparison->dropped);
    putchar('\n');
}

static void count_verdict(Tally *tally, const IrFunction *function, const Comparison *comparison)
{
    bool is_finding = verdict_is_finding(comparison->verdict);
    if (comparison->verdict == VERDICT_AGREE) {
        tally->agreed++;
        return;
    }
    if (is_finding)
        tally->disagreed++;
    else
        tally->unrun++;
    report_verdict(tally->run, is_finding ? stderr : stdout, function, comparison);
    if (is_finding && comparison->trial)
        report_finding(tally->run, comparison);
}

static void compare_directly(Tally *tally, const IrFunction *function)
{
    Run *run = tally->run;
    CompareOptions options = compare_thorough_options(run->seed, run->trials);
    if (run->step_limit)
        options.long_run_steps = run->step_limit;
    Comparison comparison = compare_function(run->subject, &run->arena, function, &options);
    count_verdict(tally, function, &comparison);
    if (!run->quiet && !verdict_is_finding(comparison.verdict))
        print_inputs(run, function, &comparison);
    const Reach *reach = subject_reach(run->subject, function);
    for (uint32_t i = 0; comparison.verdict == VERDICT_AGREE && i < reach->functions.count; i++)
        tally->has_run[reach->functions.items[i]->symbol.index] = true;
}

static bool has_run_through_callers(const Tally *tally, const IrFunction *function)
{
    /* Every call through a pointer is taken to reach it, so only a run can tell. */
    bool is_never_called =
        function->address && !coverage_blocks_run(&tally->run->subject->coverage, function);
    return tally->has_run[function->symbol.index] && !is_never_called;
}

static void account_for_callee(Tally *tally, const IrFunction *function, const char *obstacle)
{
    Run *run = tally->run;
    Comparison comparison = {VERDICT_AGREE};
    const char *absence = compare_absence(run->subject, function);
    if (absence)
        comparison = (Comparison){VERDICT_FAULT, absence};
    else if (!has_run_through_callers(tally, function))
        comparison = (Comparison){VERDICT_UNSUPPORTED, obstacle};
    count_verdict(tally, function, &comparison);
    if (comparison.verdict == VERDICT_AGREE && !run->quiet) {
        printf("@%.*s: agrees through its callers", STRING_ARGUMENTS(function->symbol.name));
        print_blocks(run, function);
        putchar('\n');
    }
}

int mode_compare(Run *run)
{
    const IrModule *module = run->subject->module;
    const IrFunction *only = run->function ? run_named_function(run) : NULL;
    Tally tally = {run, ARENA_ARRAY(run->lasting, bool, module->functions.count)};
    const char **obstacles = ARENA_ARRAY(run->lasting, const char *, module->functions.count);
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = module->functions.items[i];
        if (!function->blocks.count || (only && function != only))
            continue;
        obstacles[i] = compare_obstacle(run->subject, function);
        if (!obstacles[i])
            compare_directly(&tally, function);
    }
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = module->functions.items[i];
        if (obstacles[i] && !has_run_through_callers(&tally, function) &&
            compare_can_lend_lds(run->subject, function)) {
            obstacles[i] = NULL;
            compare_directly(&tally, function);
        }
    }
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = module->functions.items[i];
        if (obstacles[i])
            account_for_callee(&tally, function, obstacles[i]);
        if (!only || function == only || tally.has_run[i]) {
            tally.blocks += function->blocks.count;
            tally.blocks_run += coverage_blocks_run(&run->subject->coverage, function);
        }
    }
    if (!tally.blocks)
        printf("%s: there is no function to compare\n", run->path);
    else if (!run->quiet)
        printf("%llu %% of the IR's blocks ran: %llu of %llu\n",
               (unsigned long long)(100 * tally.blocks_run / tally.blocks),
               (unsigned long long)tally.blocks_run, (unsigned long long)tally.blocks);
    printf("%u agreed, %u disagreed, %u not compared\n", tally.agreed, tally.disagreed, tally.unrun);
    if (tally.disagreed)
        return EXIT_FAILURE;
    return tally.agreed && !tally.unrun ? EXIT_SUCCESS : EXIT_NOTHING_COMPARED;
}
