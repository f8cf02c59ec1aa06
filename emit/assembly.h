/* A function's labels and instructions as assembly text. */
#pragma once

#include "mir/mir.h"

typedef void Annotation(Text *out, const MirInstruction *instruction, void *state);

/* Adds comments, or notes where each instruction's line is. Either function may be NULL. */
typedef struct {
    /* Before the line; whatever it writes must be whole lines. */
    Annotation *before;
    /* At the line's end, before its newline. For a dual issue, both are called with each half. */
    Annotation *after;
    void *state;
} Annotator;

/* The function is as output.h requires. `annotator` may be NULL. */
void assembly_print_function(Text *out, const MirFunction *function, const Annotator *annotator);
