/* Child processes, their deadlines, and what their deaths mean. */
#include "fuzz/process.h"

#include "fuzz/command.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

volatile sig_atomic_t process_interrupted;

static void note_signal(int number)
{
    process_interrupted |= number != SIGALRM;
}

/* Without SA_RESTART, so that each of them wakes a parent that is waiting. */
static void handle_signals(void (*handler)(int))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGALRM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = handler}, NULL);
}

void process_catch_signals(void)
{
    handle_signals(note_signal);
}

void *process_share(Context *c, size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        diag_fail(c, DIAG_OUT_OF_MEMORY, NO_LOCATION, "cannot share memory: %s", strerror(errno));
    return memory;
}

void process_unshare(void *memory, size_t size)
{
    munmap(memory, size);
}

pid_t process_start(Context *c)
{
    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        diag_fail(c, DIAG_OUT_OF_MEMORY, NO_LOCATION, "cannot start a process: %s", strerror(errno));
    setpgid(child, 0); /* in both, since either may run first */
    if (child == 0) {
        handle_signals(SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    }
    return child;
}

/* By processor time where it can be, so that a busy machine causes no findings. */
void process_set_deadline(const Setup *setup)
{
    setitimer(setup->command ? ITIMER_REAL : ITIMER_PROF, &(struct itimerval){.it_value = {setup->seconds}},
              NULL);
}

void process_finish(Context *c, const Setup *setup, pid_t child, int status, Result *result)
{
    if (status == 0)
        return;
    kill(-child, SIGKILL);
    command_clean_up(&c->scratch, setup, child);
    bool hung = WIFSIGNALED(status) && (WTERMSIG(status) == SIGALRM || WTERMSIG(status) == SIGPROF);
    result->kind = hung ? RESULT_HANG : RESULT_CRASH;
    if (hung)
        snprintf(result->message, sizeof result->message, "%s took more than %u s", result->stage,
                 setup->seconds);
    else
        snprintf(result->message, sizeof result->message, "%s stopped: %s", result->stage,
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "a sanitizer's report");
}

typedef struct {
    Result result;
    char case_line[];
} Report;

static _Noreturn void check_in_child(Context *c, const Setup *setup, const Candidate *candidate,
                                     Report *report, size_t room)
{
    Text line = {.arena = &c->scratch};
    process_set_deadline(setup);
    if (setjmp(c->diagnostic.unwind) == 0)
        check_candidate(setup, candidate, &report->result, room ? &line : NULL);
    if (line.length && line.length < room)
        memcpy(report->case_line, line.bytes, line.length);
    _exit(0);
}

Result process_check(Context *c, const Setup *setup, const Candidate *candidate, Text *case_line)
{
    size_t room = case_line ? 1 << 26 : 0;
    Report *report = process_share(c, sizeof *report + room);
    pid_t child = process_start(c);
    if (child == 0)
        check_in_child(c, setup, candidate, report, room);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        if (process_interrupted)
            kill(-child, SIGKILL);
    Result result = report->result;
    process_finish(c, setup, child, status, &result);
    if (process_interrupted && status)
        result = (Result){RESULT_UNDECIDED, .message = "interrupted"};
    if (case_line)
        text_put(case_line, report->case_line);
    process_unshare(report, sizeof *report + room);
    return result;
}
