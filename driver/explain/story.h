/* The story of a compilation: each function as every stage leaves it, for the explain page and for --dot. */
#pragma once

#include "driver/options.h"
#include "regalloc/regalloc.h"

typedef struct {
    const char *path;
    String contents;
} SideFile;

typedef ARRAY(SideFile) SideFileArray;
typedef struct Story Story;

/* It lives in the module's arena, and adds its graphs and its page to `files`. */
Story *story_begin(Context *c, const Options *options, String source, SideFileArray *files);

/* False once the page is full and no graphs are wanted. */
bool story_has_room(Story *story);
/* Some IR passes run long before a function's turn comes, so this may precede story_begin_function. */
void story_add_ir(Story *story, unsigned pass, const IrFunction *function);
/* For each function, in the order of the pipeline. `source` is NULL if the input is machine code. */
void story_begin_function(Story *story, const Symbol *symbol, const IrFunction *source);
void story_add_dag(Story *story, unsigned pass, const IrBlock *block, const Dag *dag);
void story_end_selection(Story *story, const MirFunction *function);
void story_add_machine_pass(Story *story, unsigned pass, const MirFunction *function);
void story_add_chart(Story *story, RegallocChart chart);
void story_add_assembly(Story *story, const MirFunction *function);
void story_end_function(Story *story);

/* If the page lacks pictures, a note in `messages` says why. */
void story_finish(Story *story, const char *name, const Target *target, Text *messages);
