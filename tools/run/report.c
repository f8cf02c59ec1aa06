/* minigcn-run's files, messages and statistics. */
#include "tools/run/run.h"

#include "runtime/cases/notation.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

void run_fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("minigcn-run: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs(status == EXIT_USAGE ? "\nTry 'minigcn-run --help'.\n" : "\n", stderr);
    va_end(arguments);
    _Exit(status);
}

void run_require(FilesResult result)
{
    if (result.status != FILES_OK)
        run_fail(result.status == FILES_CLASH ? EXIT_USAGE : EXIT_FAILURE, "%s", result.message);
}

String run_read_file(Run *run, const char *path, size_t limit)
{
    ARRAY_PUSH(run->lasting, run->inputs, path);
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    char *bytes = NULL;
    size_t length = 0;
    for (size_t capacity = 1 << 16; file && !feof(file); capacity = MIN(2 * capacity, limit + 1)) {
        if (!(bytes = realloc(bytes, capacity)))
            break;
        length += fread(bytes + length, 1, capacity - length, file);
        if (length > limit)
            run_fail(EXIT_FAILURE, "'%s' is larger than the limit of %zu bytes", path, limit);
        if (ferror(file))
            break;
    }
    if (!file || !bytes || ferror(file))
        run_fail(EXIT_FAILURE, "cannot read '%s': %s", path, strerror(errno));
    if (file != stdin)
        fclose(file);
    return (String){bytes, length};
}

const IrFunction *run_named_function(const Run *run)
{
    const IrFunction *function = subject_find_function(run->subject, string_from(run->function));
    if (!function && run->function[0] == '@')
        function = subject_find_function(run->subject, string_from(run->function + 1));
    if (!function)
        run_fail(EXIT_USAGE, "'%s' defines no function '%s'", run->path, run->function);
    return function;
}

void report_verdict(const Run *run, FILE *out, const IrFunction *function, const Comparison *comparison)
{
    static const char *const labels[] = {
        [VERDICT_WRONG_VALUE] = "wrong value",       [VERDICT_FAULT] = "fault",
        [VERDICT_UNDEFINED] = "undefined behaviour", [VERDICT_UNDECIDED] = "not comparable",
        [VERDICT_UNSUPPORTED] = "not comparable",    [VERDICT_SIMULATOR_LACKS] = "not simulated",
    };
    SourcePlace place =
        diag_place(run->source, comparison->location ? comparison->location : function->symbol.location);
    Text name = {.arena = &run->subject->context->module};
    notation_write_name(&name, '@', function->symbol.name);
    fflush(stdout);
    fprintf(out, "%s:%u:%u: %s: %s: %s\n", run->path, place.line, place.column, labels[comparison->verdict],
            text_terminated(&name), comparison->message);
}

void report_statistics(const Run *run)
{
    const SimulationStatistics *statistics = &run->subject->simulation.statistics;
    fflush(stdout);
    fprintf(stderr, "%" PRIu64 " waves, %" PRIu64 " instructions, %.1f lanes active on average\n",
            statistics->waves, statistics->instructions,
            (double)statistics->active_lanes / (double)MAX(statistics->instructions, 1));
    for (uint64_t *counts = statistics->by_opcode;;) {
        Opcode most = 0;
        for (Opcode opcode = 0; opcode < M_COUNT; opcode++)
            most = counts[opcode] > counts[most] ? opcode : most;
        if (!counts[most])
            return;
        fprintf(stderr, "%12" PRIu64 "  %s\n", counts[most], instruction_table[most].mnemonic);
        counts[most] = 0;
    }
}
