/* minigcn-run --cases and --compare. */
#include "tools/run/run.h"

#include "runtime/invent.h"
#include "runtime/notation.h"

#include <stdlib.h>

enum { ATTEMPTS_A_TRIAL = 4 };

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
    return failed ? EXIT_FAILURE : passed && !skipped ? EXIT_SUCCESS : EXIT_NOTHING_COMPARED;
}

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

int mode_compare(Run *run)
{
    const IrModule *module = run->subject->module;
    const IrFunction *only = run->function ? run_named_function(run) : NULL;
    CompareOptions options = {run->seed, run->trials, MAX(ATTEMPTS_A_TRIAL * run->trials, INVENTED_KINDS)};
    unsigned agreed = 0, disagreed = 0, skipped = 0;
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = module->functions.items[i];
        if (!function->blocks.count || (only && function != only))
            continue;
        Comparison comparison = {VERDICT_UNSUPPORTED, compare_obstacle(run->subject, function)};
        if (!comparison.message)
            comparison = compare_function(run->subject, &run->arena, function, &options);
        bool is_finding = verdict_is_finding(comparison.verdict);
        agreed += comparison.verdict == VERDICT_AGREE;
        disagreed += is_finding;
        skipped += comparison.verdict != VERDICT_AGREE && !is_finding;
        if (comparison.verdict != VERDICT_AGREE && (is_finding || !run->quiet))
            report_verdict(run, is_finding ? stderr : stdout, function, &comparison);
        if (is_finding) {
            report_finding(run, &comparison);
        } else if (comparison.verdict == VERDICT_AGREE && !run->quiet) {
            printf("@%.*s: agrees on %u input%s", STRING_ARGUMENTS(function->symbol.name), comparison.agreed,
                   comparison.agreed == 1 ? "" : "s");
            puts(comparison.agreed_natively ? ", and so does the host build" : "");
        }
    }
    if (!(agreed + disagreed + skipped))
        printf("%s: there is no function to compare\n", run->path);
    printf("%u agreed, %u disagreed, %u not compared\n", agreed, disagreed, skipped);
    return disagreed ? EXIT_FAILURE : agreed ? EXIT_SUCCESS : EXIT_NOTHING_COMPARED;
}
