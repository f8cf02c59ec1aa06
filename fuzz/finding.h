/* Findings: their causes, their reduction, and the files in which they are saved. */
#pragma once

#include "fuzz/check.h"

typedef struct {
    Candidate candidate;
    Result result;
    const char *origin; /* the command that found it */
} Finding;

/* The kind of result and its message, without what differs from one program to the next. A wrong value's
 * message tells nothing, so all of those look alike. */
const char *finding_symptom(Arena *arena, const Result *result);
/* The symptom, and for a wrong value the operations that the reduced program holds. */
const char *finding_cause(Context *c, const Finding *finding);

/* Shrinks the program for as long as it has the same symptom and no undefined behaviour. */
void finding_reduce(Context *c, const Setup *setup, Finding *finding);
uint32_t finding_instruction_count(Context *c, const Finding *finding);

/* The program, after comments that give the result, a CASE line and the command that reproduces it. */
void finding_write(Context *c, Text *out, const Setup *setup, const Finding *finding, const char *path);
/* Writes it to a new file in the folder, and gives the path. */
const char *finding_save(Context *c, const Setup *setup, const Finding *finding, const char *folder,
                         const char *stem);
