/* The options of the library and of the program, which are the same but for the names of files. */
#pragma once

#include "driver/passes.h"

typedef enum { FILE_ASSEMBLY, FILE_OBJECT, FILE_HSACO, FILE_MIR, FILE_NULL } FileType;
typedef enum { LANGUAGE_GUESS, LANGUAGE_IR, LANGUAGE_MIR, LANGUAGE_ASSEMBLY } Language;
/* A question that is answered in place of compiling. */
typedef enum { QUERY_NONE, QUERY_HELP, QUERY_VERSION, QUERY_PASSES, QUERY_PROCESSORS, QUERY_PLANTS } Query;

enum { MAX_RUN_PASSES = 64, MAX_THREADS = 256 };

/* When the code is printed, with respect to a pass. */
typedef enum { BEFORE, AFTER, MOMENT_COUNT } Moment;

/* The passes that -print-before or -print-after names. */
typedef struct {
    PassSet alone;
    PassSet in_groups; /* all the passes of each group that it names */
    bool names_any;
    bool all;
} DumpChoice;

/* Strings point into the arguments, and are NULL if not given. */
typedef struct {
    const char *input;
    const char *output;
    const char *cpu;
    const char *triple;
    const char *function;
    const char *explain;
    const char *dot;
    char attributes[512]; /* those of every -mattr */
    FileType file_type;
    Language language;
    Query query;
    Plant plant;
    int level; /* of -O; -1 if not given */

    /* Each is 0 if not given. */
    unsigned threads;
    unsigned vgpr_limit;
    unsigned sgpr_limit;
    unsigned branch_bits;
    unsigned code_object_version;

    bool ends_with_zero; /* the output; only the library asks for that, as it may take a copy */
    bool verify;
    bool time_passes;
    bool disassemble;
    bool annotate;
    bool show_encoding;

    /* The passes from `start` up to but not including `stop` run; 0 means that there was no such option. */
    unsigned start;
    unsigned stop;
    PassSet disabled;
    DumpChoice dumps[MOMENT_COUNT];
    bool has_run_pass;
    PassRange run_passes[MAX_RUN_PASSES];
    unsigned run_pass_count;

    char error[512]; /* empty if the arguments make sense */
} Options;

/* `arguments` ends with NULL, or is NULL. Allocates nothing. */
void options_parse(Options *options, const char *const *arguments);
void options_answer_query(Text *out, Query query);
