/* One compilation, as the files of the driver share it. */
#pragma once

#include "driver/explain/story.h"
#include "driver/minigcn.h"
#include "driver/pipeline.h"
#include "emit/output.h"
#include "mir/text.h"

/* Each pass has the timer of its own index, and these two follow. */
enum { TIMER_VERIFY = MAX_PASSES, TIMER_OUTPUT, TIMER_COUNT };

typedef struct Worker Worker;

struct Compilation {
    Context *context;
    const Options *options;
    String source;
    const char *name;
    String cpu;        /* the processor that -mcpu names, or empty */
    String attributes; /* the settings in -mcpu, and those of -mattr that change the target */

    /* A failure that has no place of its own gets this one, or is the options' fault. */
    Location blamed_place;
    bool blames_options;

    const Pipeline *pipeline;
    IrModule *ir; /* NULL if the input is machine code */
    ModulePlan *plan;
    MirFile machine;
    Story *story; /* NULL without --explain or --dot */
    Worker *workers;
    unsigned worker_count;
    Output *writer; /* NULL unless the output is assembly or an object */
    Text mir;       /* the functions, if the output is MIR */

    String output;
    Text messages;
    SideFileArray files;
    uint64_t nanoseconds[TIMER_COUNT];
};

/* ---- minigcn.c ---- */

/* As minigcn_compile, for options that have been parsed. */
MinigcnResult *driver_compile(String source, const char *name, const Options *options);

/* ---- module.c ---- */

/* Fills in `output`, `messages` and `files`, or fails through the context. */
void driver_run(Compilation *compilation);
/* Parses and verifies a body that driver_parse_ir left unread. */
void driver_parse_body(Compilation *compilation, IrFunction *function);

/* ---- choose_target.c ---- */

/* Before the input is read. Sets `cpu` and `attributes`. */
void driver_check_target_options(Compilation *compilation);
/* These set the machine module's target and triple from the options and from what the input says. */
void driver_choose_ir_target(Compilation *compilation);
void driver_choose_mir_target(Compilation *compilation);
void driver_choose_object_target(Compilation *compilation);
Target driver_choose_assembly_target(Compilation *compilation);

/* ---- module_passes.c ---- */

void driver_run_module_passes(Compilation *compilation);
/* If the function's body is still unread, reads it and takes it through those passes too. That may make
 * types, which the whole module shares, so threads must take turns at it. */
void driver_load_function(Compilation *compilation, IrFunction *function);

/* ---- function.c ---- */

/* Each takes one function through the rest of the pipeline, and hands it to the output. */
void driver_compile_ir_function(Compilation *compilation, IrFunction *source);
void driver_compile_mir_function(Compilation *compilation, MirFunction *function);

/* ---- threads.c ---- */

void driver_compile_on_threads(Compilation *compilation, unsigned count);
/* The output must be finished, since its parts are in their arenas. */
void driver_free_workers(Compilation *compilation);

/* ---- watch.c ---- */

uint64_t driver_thread_nanoseconds(void);
void driver_print_times(Compilation *compilation);

static inline void driver_start_timer(Compilation *compilation, unsigned timer)
{
    if (compilation->options->time_passes)
        compilation->nanoseconds[timer] -= driver_thread_nanoseconds();
}

static inline void driver_stop_timer(Compilation *compilation, unsigned timer)
{
    if (compilation->options->time_passes)
        compilation->nanoseconds[timer] += driver_thread_nanoseconds();
}

/* An internal error names the latest pass to begin. So what the verifier finds is blamed on the one before.
 */
static inline void driver_begin_pass(Compilation *compilation, unsigned pass)
{
    compilation->context->pass_name = passes[pass].name;
    driver_start_timer(compilation, pass);
}

/* Resets the scratch arena, unless the pass works on a DAG, which lives there. */
static inline void driver_end_pass(Compilation *compilation, unsigned pass)
{
    if (!passes[pass].on_dag)
        arena_reset(&compilation->context->scratch);
    driver_stop_timer(compilation, pass);
}

/* Whether --function lets that function be shown. */
bool driver_is_chosen(const Compilation *compilation, String function);
/* Whether any option shows the code between passes. */
static inline bool driver_is_watched(const Compilation *compilation)
{
    return compilation->pipeline->has_dumps || compilation->story;
}
/* NULL unless the function at hand is to be explained. */
Story *driver_story(const Compilation *compilation);

/* These put the code in a dump and on the explain page, if the options ask for that. */
void driver_show_ir(Compilation *compilation, Moment moment, unsigned pass, const IrFunction *function);
void driver_show_mir(Compilation *compilation, Moment moment, unsigned pass, const MirFunction *function);

/* The DAG passes take turns at each block, but are printed one after the other. So their dumps wait here. */
typedef struct {
    Text texts[MOMENT_COUNT][MAX_PASSES];
} DagDumps;

void driver_show_dag(Compilation *compilation, DagDumps *dumps, Moment moment, unsigned pass,
                     const IrBlock *block, const Dag *dag);
void driver_print_dag_dumps(Compilation *compilation, const DagDumps *dumps);
