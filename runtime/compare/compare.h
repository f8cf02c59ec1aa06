/* Compares machine code with its IR, by running both on the same inputs. */
#pragma once

#include "runtime/compare/subject.h"

typedef enum {
    VERDICT_AGREE,
    VERDICT_WRONG_VALUE, /* in a result, in memory, in an export or in an event */
    VERDICT_FAULT,       /* the code broke a rule of the machine, or did not end as the IR does */
    /* Nothing could be compared: */
    VERDICT_UNDEFINED,   /* the IR has undefined behaviour on these inputs */
    VERDICT_UNDECIDED,   /* the IR allows several paths and the code gave other values, or it runs too long */
    VERDICT_UNSUPPORTED, /* it needs something external, or something that the interpreter does not model */
    VERDICT_SIMULATOR_LACKS, /* an instruction; no fault of the compiler's */
} Verdict;

static inline bool verdict_is_finding(Verdict verdict)
{
    return verdict == VERDICT_WRONG_VALUE || verdict == VERDICT_FAULT;
}

/* The invented inputs on which nothing could be compared, by the reason. */
typedef struct {
    unsigned undefined; /* the IR has undefined behaviour */
    unsigned endless;   /* the IR runs past the step limit */
    unsigned open;      /* the IR leaves every output open, or the path, and the code took another */
    unsigned unrun;     /* the interpreter or the simulator could not finish */
} Dropped;

typedef struct {
    Verdict verdict;
    const char *message;      /* unless they agree: one line, with the place and both values, or the reason */
    Location location;        /* of the instruction, if the interpreter stopped or had to guess */
    Trial *trial;             /* the one that gave the verdict, or NULL if none could be made */
    Outcome expected;         /* the interpreter's, on that trial */
    Outcome got;              /* the simulator's, if it ran */
    unsigned agreed_natively; /* the trials on which a host build agreed too */
    unsigned agreed;          /* the trials that agreed */
    Dropped dropped;
} Comparison;

/* Runs a finished trial on both, and on the host build if there is one. The message lives in the trial's
 * arena. */
Comparison compare_trial(Subject *subject, Trial *trial);

typedef struct {
    uint64_t seed;
    unsigned trials;   /* how many must agree */
    unsigned attempts; /* how many to try at most, since some cannot be compared; 0 means `trials` */
    /* How many more to try at most, with inputs that are steered towards what has not run. If it is not 0,
     * the subject's coverage is kept. */
    unsigned steered_attempts;
    unsigned boundary_attempts; /* how many of those may go to the boundaries of comparisons */
    unsigned themed_attempts;   /* how many more, at most, with themes; a small function gets fewer */
    uint64_t long_run_steps;    /* if no short run ends, one may take this many steps */
} CompareOptions;

/* Those of minigcn-run --compare. */
CompareOptions compare_thorough_options(uint64_t seed, unsigned trials);

/* Compares a function that has no obstacle on invented inputs, until the first finding. It agrees if some
 * trial did, and none gave a finding or was left unrun. `arena` is reset before each trial, so the result
 * lasts until the next call with it. */
Comparison compare_function(Subject *subject, Arena *arena, const IrFunction *function,
                            const CompareOptions *options);

/* NULL, or why the function runs only through its callers: it is internal, say, or uses LDS. */
const char *compare_obstacle(const Subject *subject, const IrFunction *function);
/* Whether LDS is its only obstacle, and it can still be run alone. A run through a kernel shows more, since
 * the contents of LDS are then known. */
bool compare_can_lend_lds(const Subject *subject, const IrFunction *function);

/* NULL, or the fault of an object that ought to define the function and does not. */
const char *compare_absence(const Subject *subject, const IrFunction *function);

/* Every function that has no obstacle, until the first finding. It agrees if any trial did. */
Comparison compare_module(Subject *subject, Arena *arena, const CompareOptions *options);
