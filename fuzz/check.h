/* The differential check of one program: compile it, then run its IR and its code on the same inputs. */
#pragma once

#include "fuzz/generate.h"

/* What is being tested. The strings may be NULL. */
typedef struct {
    const char *cpu, *attributes, *plant, *disabled_passes;
    const char *optimization; /* such as "-O0"; if NULL, it varies with the seed */
    const char *command;      /* of another compiler, with {in} and {out} */
    const char *workspace;    /* a folder for that command's files */
    IngredientSet without;
    unsigned seconds; /* after which a program counts as a hang */
} Setup;

typedef enum {
    /* Findings. */
    RESULT_WRONG_VALUE,
    RESULT_FAULT,
    RESULT_INTERNAL_ERROR,
    RESULT_CRASH,
    RESULT_HANG,
    /* The rest. */
    RESULT_AGREED,
    RESULT_REFUSED,
    RESULT_SIMULATOR_LACKS,
    RESULT_UNDEFINED,
    RESULT_UNDECIDED,
    RESULT_COUNT,
} ResultKind;

extern const char *const result_names[RESULT_COUNT];

/* It holds no pointers, so that processes can share it. */
typedef struct {
    ResultKind kind;
    char stage[32]; /* what was running last, for a crash or hang to name */
    char message[1024];
} Result;

static inline bool result_is_finding(const Result *result)
{
    return result->kind < RESULT_AGREED;
}

typedef struct {
    String source;
    uint64_t seed;          /* of its inputs, and of minigcn's flags */
    unsigned trials;        /* on invented inputs, after those of its CASE lines */
    unsigned dropped_flags; /* a bit for each varied flag that the reducer has found needless */
} Candidate;

enum { USUAL_TRIALS = 2, VARIED_FLAGS = 4, MAX_FLAGS = 10 + VARIED_FLAGS };

/* minigcn's flags for the candidate's seed, ending in NULL. Besides the level, they vary the limits on
 * registers and on branches, so that small programs spill and jump far too. */
void check_flags(const Setup *setup, const Candidate *candidate, const char *flags[MAX_FLAGS]);

/* Uses a context of its own. If `case_line` is given, it gets the CASE line of a wrong value or fault. */
void check_candidate(const Setup *setup, const Candidate *candidate, Result *result, Text *case_line);

/* The text lives in the context's module arena. */
String check_generate(Context *c, const Setup *setup, Genome genome);
void check_genome(const Setup *setup, Genome genome, Result *result);
