/* A campaign: tests a range of seeds on several processes, and reduces and saves what they find. */
#pragma once

#include "fuzz/check.h"

#include <stdio.h>

typedef struct {
    Setup setup;
    uint64_t first_seed, count;
    unsigned jobs;
    uint64_t most_findings; /* it stops after that many */
    bool keeps_size;        /* findings are saved as they were generated */
    const char *folder;     /* for findings */
    const char *flags;      /* what a command needs, besides the seed, to test a program in the same way */
    FILE *report;           /* a line a cause, and the summary */
    FILE *progress;         /* a terminal, or NULL */
} Campaign;

typedef struct {
    uint64_t results[RESULT_COUNT];
    uint64_t programs, findings;
} Tally;

Tally campaign_run(Context *c, const Campaign *campaign);
