/* The pipeline, as one table. Timing, printing, stopping, resuming, verifying and explaining all walk it. */
#pragma once

#include "isel/isel.h"

/* The steps that make machine code come first, in this order; the machine passes follow. */
enum {
    PASS_PARSE,
    PASS_PREPARE,
    PASS_FIRST_DAG_STAGE, /* these run inside PASS_ISEL, a block at a time */
    PASS_ISEL = PASS_FIRST_DAG_STAGE + DAG_STAGE_COUNT,
    PASS_FIRST_MACHINE,
    MAX_PASSES = 32,
};

typedef void MachinePass(Context *c, MirFunction *function);

typedef struct {
    const char *name;
    const char *llvm_names; /* its counterparts, with spaces between; the first is the closest */
    MachinePass *run;
    MirForm needs;
    bool optimizes;           /* -O0 leaves it out */
    const char *description;  /* two sentences */
    MachinePass *run_checked; /* takes the place of `run` under -verify-machineinstrs, if there is one */
} Pass;

extern const Pass passes[];
extern const unsigned pass_count;

/* By either name. -1 if there is none. */
int pass_named(String name);
String pass_llvm_name(const Pass *pass);

static inline bool pass_is_dag_stage(unsigned pass)
{
    return pass >= PASS_FIRST_DAG_STAGE && pass < PASS_ISEL;
}
