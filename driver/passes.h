/* The compiler's steps, as one table. Running, timing, printing, stopping, resuming, disabling and explaining
 * all walk it, so a new pass gets them by adding its row to passes.c. */
#pragma once

#include "ir/prepare/prepare.h"
#include "isel/isel.h"

typedef struct Compilation Compilation;

typedef enum {
    ALWAYS,    /* right code depends on it */
    OPTIMIZES, /* -O0 leaves it out, and so can -disable-pass */
} PassWhen;

typedef struct {
    const char *name;
    const char *group; /* a name for it and its neighbours together, or NULL */
    PassWhen when;
    const char *llvm_names; /* its counterparts, with spaces between; the first is the closest */

    /* A row has one of these functions, which says what the pass works on. Neighbouring `on_ir` rows run
     * together on each function, and neighbouring `on_dag` rows on each block. */
    void (*on_input)(Compilation *compilation);                          /* the source text */
    void (*on_ir)(Preparation *preparation);                             /* each function, callees first */
    void (*on_module)(Context *c, ModulePlan *plan);                     /* the whole module, once */
    void (*on_body)(Context *c, ModulePlan *plan, IrFunction *function); /* each function, in order */
    void (*on_selection)(Selection *selection);                          /* the function being selected */
    void (*on_dag)(Selection *selection);                                /* each of its blocks */
    void (*on_mir)(Context *c, MirFunction *function);                   /* its machine code */

    /* Only with `on_mir`. */
    MirForm needs; /* before allocation, the latest form that it takes; afterwards, the earliest */
    void (*on_mir_checked)(Context *c, MirFunction *function); /* if any, for -verify-machineinstrs */

    const char *description; /* two sentences */
} Pass;

/* A pass is known by its index in the table. */
enum { PASS_PARSE = 0, MAX_PASSES = 128 };
extern const Pass passes[];
extern const unsigned pass_count;

typedef struct {
    uint64_t bits[MAX_PASSES / 64];
} PassSet;

/* The rows from `first` up to but not including `end`: one pass, or all of a group. */
typedef struct {
    const Pass *named; /* the row; for a group, a Pass that has only names and a description */
    unsigned first;
    unsigned end;
} PassRange;

/* Finds a pass or a group, by its own name or by one of LLVM's. `named` is NULL if there is none. */
PassRange pass_named(String name);
/* The group of a pass, or the pass alone if it has none. */
PassRange pass_group(unsigned pass);
/* Whether every row of the range only optimises. */
bool pass_is_optional(PassRange range);
/* Empty if LLVM has nothing like it. */
String pass_llvm_name(const Pass *pass);

/* The first row that works on DAGs. The code in front of it is IR. */
unsigned pass_first_on_dag(void);
/* The first row that works on machine IR. */
unsigned pass_first_on_mir(void);

/* The function of the first row. It is in module.c. */
void driver_parse_ir(Compilation *compilation);
