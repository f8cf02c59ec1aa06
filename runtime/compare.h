/* Compares machine code with its IR, by running both on the same inputs. */
#pragma once

#include "runtime/subject.h"

typedef enum {
    VERDICT_AGREE,
    VERDICT_WRONG_VALUE, /* in a result, in memory or in an export */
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

typedef struct {
    Verdict verdict;
    const char *message;      /* unless they agree: one line, with the place and both values, or the reason */
    Location location;        /* of the instruction, if the interpreter stopped or had to guess */
    Trial *trial;             /* the one that gave the verdict, or NULL if none could be made */
    Outcome expected;         /* the interpreter's, on that trial */
    Outcome got;              /* the simulator's, if it ran */
    unsigned agreed_natively; /* the trials on which a host build agreed too */
    unsigned agreed;          /* the trials that agreed */
    unsigned undefined;       /* the trials on which the IR had undefined behaviour */
} Comparison;

/* Runs a finished trial on both, and on the host build if there is one. The message lives in the trial's
 * arena. */
Comparison compare_trial(Subject *subject, Trial *trial);

/* The steps after which machine code is taken to hang. */
uint64_t compare_step_limit(const Outcome *expected);

typedef struct {
    uint64_t seed;
    unsigned trials;   /* how many must agree */
    unsigned attempts; /* how many to try at most, since some cannot be compared; 0 means `trials` */
} CompareOptions;

/* Compares a function that has no obstacle on invented inputs, until the first finding. It agrees if any
 * trial did and none gave a finding. `arena` is reset before each trial, so the result lasts until the next
 * call with it. */
Comparison compare_function(Subject *subject, Arena *arena, const IrFunction *function,
                            const CompareOptions *options);

/* NULL, or why the function runs only through its callers: it is internal, say, or uses LDS. */
const char *compare_obstacle(const Subject *subject, const IrFunction *function);

/* Every function that has no obstacle, until the first finding. */
Comparison compare_module(Subject *subject, Arena *arena, const CompareOptions *options);
