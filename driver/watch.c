/* Watching the passes: their times, the dumps of their work, and what goes to the explain page. */
#include "driver/compilation.h"

#include "ir/passes.h"
#include "isel/dag/dag.h"

#include <time.h>

/* ---- Time ---- */

static const char *timer_name(unsigned timer)
{
    if (timer == TIMER_VERIFY)
        return "machine verifier";
    if (timer == TIMER_OUTPUT)
        return "output";
    return passes[timer].name;
}

uint64_t driver_thread_nanoseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void driver_print_times(Compilation *compilation)
{
    uint64_t total = 1; /* so that nothing is divided by zero */
    for (unsigned timer = 0; timer < TIMER_COUNT; timer++)
        total += compilation->nanoseconds[timer];
    text_put(&compilation->messages, "    CPU ms   share  pass\n");
    for (unsigned timer = 0; timer < TIMER_COUNT; timer++) {
        double time = (double)compilation->nanoseconds[timer];
        if (time > 0)
            text_format(&compilation->messages, "%10.3f %6.1f%%  %s\n", time / 1e6,
                        100 * time / (double)total, timer_name(timer));
    }
    text_format(&compilation->messages, "%10.3f  100.0%%  total\n", (double)total / 1e6);
}

/* ---- Dumps and the explain page ---- */

bool driver_is_chosen(const Compilation *compilation, String function)
{
    return !compilation->options->function ||
           string_equal(function, string_from(compilation->options->function));
}

Story *driver_story(const Compilation *compilation)
{
    if (!compilation->story || !driver_is_chosen(compilation, compilation->context->function_name))
        return NULL;
    return story_has_room(compilation->story) ? compilation->story : NULL;
}

static bool wants_dump(const Compilation *compilation, Moment moment, unsigned pass)
{
    return compilation->pipeline->dumps[moment][pass] &&
           driver_is_chosen(compilation, compilation->context->function_name);
}

/* Writes a heading, and returns where the dump goes. */
static Text *begin_dump(Compilation *compilation, Moment moment, unsigned pass)
{
    const Pass *heading = compilation->pipeline->dumps[moment][pass];
    String llvm_name = pass_llvm_name(heading);
    Text *out = &compilation->messages;
    text_format(out, "# *** %s %s", moment == BEFORE ? "Before" : "After", heading->name);
    if (llvm_name.length)
        text_format(out, " (%.*s)", STRING_ARGUMENTS(llvm_name));
    text_put(out, " ***\n");
    return out;
}

void driver_show_ir(Compilation *compilation, Moment moment, unsigned pass, const IrFunction *function)
{
    if (!driver_is_watched(compilation))
        return;
    if (wants_dump(compilation, moment, pass))
        ir_print_function(begin_dump(compilation, moment, pass), function);
    if (moment == AFTER && driver_story(compilation))
        story_add_ir(compilation->story, pass, function);
}

void driver_show_mir(Compilation *compilation, Moment moment, unsigned pass, const MirFunction *function)
{
    if (!driver_is_watched(compilation))
        return;
    if (wants_dump(compilation, moment, pass))
        mir_print_function(begin_dump(compilation, moment, pass), function);
    if (moment == AFTER && driver_story(compilation))
        story_add_machine_pass(compilation->story, pass, function);
}

void driver_show_dag(Compilation *compilation, DagDumps *dumps, Moment moment, unsigned pass,
                     const IrBlock *block, const Dag *dag)
{
    if (moment == AFTER && driver_story(compilation))
        story_add_dag(compilation->story, pass, block, dag);
    if (!wants_dump(compilation, moment, pass))
        return;
    Text *out = &dumps->texts[moment][pass];
    out->arena = &compilation->context->function;
    mir_print_name(out, dag->function->name);
    text_format(out, ", block %u", block->id);
    if (block->name.length) {
        text_char(out, ' ');
        mir_print_name(out, block->name);
    }
    text_put(out, ":\n");
    dag_print(out, dag);
}

static void print_dag_dump(Compilation *compilation, const DagDumps *dumps, Moment moment, unsigned pass)
{
    const Text *text = &dumps->texts[moment][pass];
    if (text->length)
        text_string(begin_dump(compilation, moment, pass), text_view(text));
}

void driver_print_dag_dumps(Compilation *compilation, const DagDumps *dumps)
{
    for (unsigned pass = 0; pass < pass_count; pass++) {
        print_dag_dump(compilation, dumps, BEFORE, pass);
        print_dag_dump(compilation, dumps, AFTER, pass);
    }
}
