/* The record of a story, kept as the JSON that page.js reads:
 *
 *     {functions: [{name, stages: [{name, parts: [{title, graph, lines}], bars}]}],
 *      strings, pictures, passes}
 *
 * A stage that changed nothing may have `same` in place of its parts.
 * A line is four numbers: its text, its identity, the source line that it came from, and its reason. Texts
 * are indices into `strings`, since most lines outlast most passes. An instruction keeps its identity from
 * stage to stage, so the page can tell what changed without guessing. */
#pragma once

#include "driver/explain/graphviz.h"
#include "driver/explain/lines.h"
#include "driver/explain/story.h"
#include "support/names.h"

/* These keep a page quick to make and to open, whatever the input. */
enum {
    MAX_STAGE_LINES = 4000,
    MAX_PAGE_LINES = 100000, /* later functions are left out */
    MAX_LINE_BYTES = 1000,
    MAX_GRAPH_NODES = 160,
    MAX_PAGE_NODES = 4000,
};

typedef struct {
    NameTable *table;
    uint32_t count;
} Numbering;

typedef struct {
    Text json;
    uint32_t line_count;
} Stage;

/* A function's IR as one pass left it. */
typedef struct {
    unsigned pass;
    String text;        /* empty if the pass changed nothing */
    IndexArray origins; /* the Location of the function, and then of each instruction */
} Snapshot;

typedef struct {
    ARRAY(Snapshot) waiting; /* for the function's turn */
    String latest;           /* its text when it last changed */
} IrHistory;

struct Story {
    Context *context;
    Arena *arena;
    const Options *options;
    SideFileArray *files;
    SourceLines lines;
    Numbering strings, identities, graphs;
    Text functions_json, strings_json, line;
    GraphArray pictured; /* in the order of their numbers */
    uint32_t line_count, node_count;
    bool is_full, omits_functions;
    ARRAY(IrHistory) histories; /* by function */

    /* The function at hand. Its DAG stages grow side by side, a block at a time. */
    const Symbol *symbol;
    const IrFunction *source;
    uint32_t function_count;
    bool is_omitted;
    uint64_t *quoted; /* the source lines that it needs */
    uint32_t first_quoted, last_quoted;
    Stage dags[MAX_PASSES]; /* by pass */
    Text stages_json;
};

/* With no '<', so that nothing can end the script element that holds it. */
void json_string(Text *out, String string);
/* What goes before an item of a list that may be empty so far. */
void json_comma(Text *out);
void record_quote(Story *story, uint32_t line);
/* Takes the text from `story->line`. With no `identity`, the text is that too. */
void record_line(Story *story, Stage *stage, String identity, uint32_t source_line, const char *reason);
void record_instruction(Story *story, Stage *stage, const MirInstruction *instruction);
void record_begin_part(Stage *stage, String title, uint32_t graph);
Stage record_begin_stage(const Story *story, uint32_t graph);
void record_end_stage(Text *out, const Stage *stage, const char *name);
/* Returns the number of its picture, or 0 if it is to have none. */
uint32_t record_graph(Story *story, const Text *graph, uint32_t node_count, const char *stage,
                      const IrBlock *block);
