/* A compilation's *pipeline*: the rows of the pass table that it runs, and those at which it prints. */
#pragma once

#include "driver/options.h"

typedef struct {
    /* The passes to run, as indices into the table. */
    IndexArray module;    /* first these, on the whole module */
    IndexArray selection; /* then, for one function after another, these make its machine IR */
    IndexArray machine;   /* and these finish it */

    bool ends_in_ir;       /* it stops before there is any machine IR */
    unsigned entry;        /* if the input is MIR, the pass that it has come out of */
    const char *last_pass; /* what MIR output says that it has come out of; NULL if the same as the input */

    /* By moment and pass: the pass or group whose name heads the dump there, or NULL for no dump. */
    const Pass *dumps[MOMENT_COUNT][MAX_PASSES];
    bool has_dumps;
} Pipeline;

/* Both live in the module's arena. The first is NULL if the options ask to start with a machine pass. */
const Pipeline *pipeline_for_ir(Context *c, const Options *options);
/* `next` is the first pass that the code has not been through, or 0 if it does not say. */
const Pipeline *pipeline_for_mir(Context *c, const Options *options, unsigned next);
