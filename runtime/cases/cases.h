/* CASE lines: a trial and what it must give, as a comment in a .ll file. docs/cases.md has the grammar. */
#pragma once

#include "runtime/cases/notation.h"
#include "runtime/compare/compare.h"

typedef struct {
    Trial *trial; /* finished */
    Outcome expected;
} Case;

/* What follows "CASE:" on the next such line from `*offset`; NULL `bytes` if there is none. */
String case_find(String source, size_t *offset);

/* `line` is from case_find on `source`. One that is wrong fails with DIAG_INVALID at its place. */
Case case_read(const Subject *subject, Arena *arena, String source, String line);

/* Holds the interpreter, and the machine code if there is any, to what the line states. */
Comparison case_check(Subject *subject, const Case *stated);

/* "; CASE: ...\n", with every input of the trial and all that the outcome says. For a finding, pass the
 * Comparison's `trial` and `expected`: the line then passes on the interpreter and fails on that code. */
void case_write(Text *out, const Subject *subject, const Trial *trial, const Outcome *expected);
void case_write_export(Text *out, const LaneExport *export);

/* ---- What a line may leave out ---- */

/* @f, or else the only function; NULL if there are several. */
const IrFunction *case_default_function(const Subject *subject);
/* Reads the size of a grid or a group. The launch gets as many dimensions as are written. */
void case_read_size(Reader *r, Trial *trial, uint32_t size[3], uint32_t most, const char *what);
/* Sets the launch from a grid and a group size, either of which may be zeros. A kernel with neither gets one
 * work-item for each element of its first buffer. Gives NULL, or why the function cannot be launched so. */
const char *case_complete_launch(Trial *trial, const uint32_t grid[3], const uint32_t group[3]);
