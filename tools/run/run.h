/* What the parts of minigcn-run share. */
#pragma once

#include "runtime/cases/cases.h"
#include "runtime/compare/load.h"
#include "support/files.h"

#include <stdio.h>

enum { EXIT_USAGE = 2, EXIT_INTERNAL = 70, EXIT_NOTHING_COMPARED = 77 };

typedef ARRAY(const char *) Words;

typedef struct {
    Loaded loaded;
    Subject *subject;
    Arena arena;    /* of the current trial */
    Arena *lasting; /* of the whole command */
    Words inputs;   /* every file that has been read, which no output may replace */
    const char *path;
    String source;

    /* Options */
    const char *function, *grid, *group, *exec, *lds;
    Words arguments, saves;
    Words repeated; /* those that a command needs to run the same code again */
    uint64_t seed, step_limit;
    unsigned trials;
    bool simulates_only, quiet;

    /* What a diagnostic is about: the file, or a word of the command line. */
    const char *blamed_name;
    String blamed_text;
} Run;

/* Each gives the exit status. */
int mode_call(Run *run);
int mode_cases(Run *run);
int mode_compare(Run *run);

/* report.c */
__attribute__((format(printf, 2, 3))) _Noreturn void run_fail(int status, const char *format, ...);
/* Ends the program unless the result is good. */
void run_require(FilesResult result);
String run_read_file(Run *run, const char *path, size_t limit);
/* The function that --function names. */
const IrFunction *run_named_function(const Run *run);
/* "FILE:LINE:COL: LABEL: @FUNCTION: MESSAGE". The place is the instruction's if there is one. */
void report_verdict(const Run *run, FILE *out, const IrFunction *function, const Comparison *comparison);
void report_statistics(const Run *run);
