/* One compilation, as the files of the driver share it. */
#pragma once

#include "driver/minigcn.h"
#include "driver/options.h"
#include "emit/output.h"
#include "mir/text.h"

/* Two more stages are timed than the table has rows. */
enum { TIMER_VERIFY = MAX_PASSES, TIMER_OUTPUT, TIMER_COUNT };

typedef struct {
    const char *path;
    String contents;
} SideFile;

typedef struct {
    Context *context;
    const Options *options;
    String source;
    const char *name;

    /* A failure that has no place of its own gets this one, or is the options' fault. */
    Location blamed_place;
    bool blames_options;

    IrModule *ir; /* NULL if the input is machine code */
    const ModulePlan *plan;
    MirFile machine;
    uint8_t route[MAX_RUN_PASSES]; /* the machine passes to run */
    unsigned route_length;
    Output *writer; /* NULL unless the output is assembly or an object */
    Text mir;       /* the functions, if the output is MIR */

    String output;
    Text messages;
    ARRAY(SideFile) files;
    uint64_t nanoseconds[TIMER_COUNT];
} Compilation;

/* As minigcn_compile, for options that have been parsed. */
MinigcnResult *driver_compile(String source, const char *name, const Options *options);

/* Fills in `output`, `messages` and `files`, or fails through the context. */
void driver_run(Compilation *compilation);

/* Sets the machine module's target and triple from the options and from what the input says. */
void driver_choose_target(Compilation *compilation);
