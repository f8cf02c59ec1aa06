/* What surrounds every pass: its name for internal errors, its time, and the heading of its dump. */
#include "driver/compilation.h"

#include <time.h>

static uint64_t clock_now(const Compilation *compilation)
{
    struct timespec now = {0};
    if (compilation->options->time_passes)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void driver_begin_pass(Compilation *compilation, unsigned timer)
{
    if (timer != TIMER_VERIFY) /* what the verifier finds is the fault of the pass before it */
        compilation->context->pass_name = timer == TIMER_OUTPUT ? "output" : passes[timer].name;
    compilation->nanoseconds[timer] -= clock_now(compilation);
}

void driver_end_pass(Compilation *compilation, unsigned timer)
{
    arena_reset(&compilation->context->scratch);
    compilation->nanoseconds[timer] += clock_now(compilation);
}

void driver_print_times(Compilation *compilation)
{
    uint64_t total = 1;
    for (unsigned i = 0; i < TIMER_COUNT; i++)
        total += compilation->nanoseconds[i];
    text_put(&compilation->messages, "    CPU ms   share  pass\n");
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        double time = (double)compilation->nanoseconds[i];
        if (time > 0)
            text_format(&compilation->messages, "%10.3f %6.1f%%  %s\n", time / 1e6,
                        100 * time / (double)total,
                        i == TIMER_VERIFY   ? "machine verifier"
                        : i == TIMER_OUTPUT ? "output"
                                            : passes[i].name);
    }
    text_format(&compilation->messages, "%10.3f  100.0%%  total\n", (double)total / 1e6);
}

bool driver_is_chosen(const Compilation *compilation, String function)
{
    return !compilation->options->function ||
           string_equal(function, string_from(compilation->options->function));
}

Text *driver_begin_dump(Compilation *compilation, unsigned pass)
{
    text_format(&compilation->messages, "# *** After %s (%.*s) ***\n", passes[pass].name,
                STRING_ARGUMENTS(pass_llvm_name(&passes[pass])));
    return &compilation->messages;
}
