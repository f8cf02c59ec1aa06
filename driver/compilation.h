/* One compilation, as the files of the driver share it. */
#pragma once

#include "driver/explain/story.h"
#include "driver/minigcn.h"
#include "driver/options.h"
#include "emit/output.h"
#include "mir/text.h"

/* Two more stages are timed than the table has rows. */
enum { TIMER_VERIFY = MAX_PASSES, TIMER_OUTPUT, TIMER_COUNT };

typedef struct Worker Worker;

typedef struct {
    Context *context;
    const Options *options;
    String source;
    const char *name;
    bool may_hurry, hurries; /* by reading bodies late and compiling functions in batches */
    String attributes;       /* those of -mattr that change the target */

    /* A failure that has no place of its own gets this one, or is the options' fault. */
    Location blamed_place;
    bool blames_options;

    IrModule *ir; /* NULL if the input is machine code */
    const ModulePlan *plan;
    MirFile machine;
    uint8_t route[MAX_RUN_PASSES]; /* the machine passes to run */
    unsigned route_length;
    unsigned entry_pass; /* the one before them */
    Story *story;        /* NULL without --explain or --dot */
    Worker *workers;
    unsigned worker_count;
    Output *writer; /* NULL unless the output is assembly or an object */
    Text mir;       /* the functions, if the output is MIR */

    String output;
    Text messages;
    SideFileArray files;
    uint64_t nanoseconds[TIMER_COUNT];
} Compilation;

/* As minigcn_compile, for options that have been parsed. */
MinigcnResult *driver_compile(String source, const char *name, const Options *options);

/* Fills in `output`, `messages` and `files`, or fails through the context. */
void driver_run(Compilation *compilation);

/* Before the input is read. Sets `attributes`. */
void driver_check_target_options(Compilation *compilation);
/* These set the machine module's target and triple from the options and from what the input says. */
void driver_choose_ir_target(Compilation *compilation);
void driver_choose_mir_target(Compilation *compilation);
void driver_choose_object_target(Compilation *compilation);

/* Small functions go through each pass together, while that pass's code is in the processor's caches.
 * The indices count the IR module's functions, or else the machine file's. */
enum { MAX_BATCH = 64 };
typedef struct {
    uint32_t indices[MAX_BATCH], count;
} Batch;

/* Advances `next` past what it takes. It may parse, and so make types: threads must take turns at it. */
Batch driver_load_batch(Compilation *compilation, uint32_t *next, uint32_t end);
void driver_compile_batch(Compilation *compilation, const Batch *batch);
void driver_compile_on_threads(Compilation *compilation, unsigned count);
/* The output must be finished, since its parts are in their arenas. */
void driver_free_workers(Compilation *compilation);

/* `timer` is a pass, or one of the two extra timers. The end of a pass resets the scratch arena. */
void driver_begin_pass(Compilation *compilation, unsigned timer);
void driver_end_pass(Compilation *compilation, unsigned timer);
void driver_print_times(Compilation *compilation);
/* Whether --function lets that function be shown. */
bool driver_is_chosen(const Compilation *compilation, String function);
/* Writes a heading, and returns where the dump goes. */
Text *driver_begin_dump(Compilation *compilation, unsigned pass);
