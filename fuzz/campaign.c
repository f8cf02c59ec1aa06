/* Workers take seeds from a shared counter and check them in their own process. One that finds something
 * ends, as one that crashes does; the parent then deals with the finding and starts another. */
#include "fuzz/campaign.h"

#include "fuzz/finding.h"
#include "fuzz/process.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    pid_t process; /* 0 if none is running */
    uint64_t seed;
    Result result;
} Worker;

/* In memory that the workers share. */
typedef struct {
    _Atomic uint64_t taken, results[RESULT_COUNT];
    struct {
        uint64_t seed;
        Result result;
    } examples[RESULT_COUNT]; /* the first of each kind */
    Worker workers[];
} Board;

typedef struct {
    const char *key, *path;
    uint64_t count;
} Cause;

typedef struct {
    Context *c;
    const Campaign *campaign;
    Board *board;
    ARRAY(Cause) causes;
    struct timespec start;
} Run;

/* ---- Workers ---- */

static _Noreturn void work(const Campaign *campaign, Board *board, Worker *worker, pid_t parent)
{
    worker->result.kind = RESULT_AGREED;
    for (uint64_t number; getppid() == parent && (number = board->taken++) < campaign->count;) {
        worker->seed = campaign->first_seed + number;
        process_set_deadline(&campaign->setup);
        check_genome(&campaign->setup, (Genome){worker->seed}, &worker->result);
        if (result_is_finding(&worker->result))
            break;
        if (board->results[worker->result.kind]++ == 0) {
            board->examples[worker->result.kind].seed = worker->seed;
            board->examples[worker->result.kind].result = worker->result;
        }
    }
    _exit(0);
}

static void start_worker(Run *run, Worker *worker)
{
    pid_t parent = getpid(), child = process_start(run->c);
    if (child == 0)
        work(run->campaign, run->board, worker, parent);
    worker->process = child;
}

static void stop_worker(Run *run, Worker *worker)
{
    int status = 0;
    kill(-worker->process, SIGKILL);
    while (waitpid(worker->process, &status, 0) < 0 && kill(worker->process, 0) == 0)
        continue;
    process_finish(run->c, &run->campaign->setup, worker->process, status, &worker->result);
}

/* ---- Reports ---- */

static Tally tally_of(const Run *run)
{
    Tally tally = {0};
    for (ResultKind kind = 0; kind < RESULT_COUNT; kind++) {
        tally.programs += tally.results[kind] = run->board->results[kind];
        tally.findings += kind < RESULT_AGREED ? tally.results[kind] : 0;
    }
    return tally;
}

static double seconds_so_far(const Run *run)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)(now.tv_sec - run->start.tv_sec) + 1e-9 * (double)(now.tv_nsec - run->start.tv_nsec);
}

/* NULL clears the line. */
static void show_progress(const Run *run, const char *activity)
{
    FILE *terminal = run->campaign->progress;
    if (!terminal)
        return;
    Tally tally = tally_of(run);
    fputs("\r\033[K", terminal);
    if (activity)
        fprintf(terminal, "%" PRIu64 " of %" PRIu64 " programs, %.0f a second, %" PRIu64 " findings%s",
                tally.programs, run->campaign->count, (double)tally.programs / seconds_so_far(run),
                tally.findings, activity);
    fflush(terminal);
}

static void summarize(const Run *run, Tally tally)
{
    FILE *out = run->campaign->report;
    ARRAY_EACH (i, run->causes)
        if (run->causes.items[i].count > 1)
            fprintf(out, "%8" PRIu64 " like %s\n", run->causes.items[i].count, run->causes.items[i].path);
    for (ResultKind kind = 0; kind < RESULT_COUNT; kind++) {
        if (tally.results[kind] && kind > RESULT_AGREED)
            fprintf(out, "%8" PRIu64 " %s, such as seed %" PRIu64 ": %s\n", tally.results[kind],
                    result_names[kind], run->board->examples[kind].seed,
                    run->board->examples[kind].result.message);
        else if (tally.results[kind])
            fprintf(out, "%8" PRIu64 " %s\n", tally.results[kind], result_names[kind]);
    }
    fprintf(out, "%" PRIu64 " program%s in %.1f s, %" PRIu64 " finding%s with %u cause%s", tally.programs,
            tally.programs == 1 ? "" : "s", seconds_so_far(run), tally.findings,
            tally.findings == 1 ? "" : "s", run->causes.count, run->causes.count == 1 ? "" : "s");
    if (process_interrupted)
        fputs("; interrupted", out);
    else if (tally.programs < run->campaign->count)
        fputs("; stopped at the limit on findings", out);
    fputc('\n', out);
}

/* ---- Findings ---- */

static bool counts_toward_known_cause(Run *run, const char *key)
{
    ARRAY_EACH (i, run->causes)
        if (strcmp(run->causes.items[i].key, key) == 0)
            return ++run->causes.items[i].count;
    return false;
}

static void handle_finding(Run *run, uint64_t seed, const Result *result)
{
    Context *c = run->c;
    const Campaign *campaign = run->campaign;
    run->board->results[result->kind]++;
    if (result->kind != RESULT_WRONG_VALUE &&
        counts_toward_known_cause(run, finding_symptom(&c->scratch, result)))
        return;

    Text origin = {.arena = &c->module}, stem = {.arena = &c->module};
    text_format(&origin, "minigcn-fuzz --seed %" PRIu64 " --count 1%s", seed, campaign->flags);
    text_format(&stem, "seed-%" PRIu64, seed);
    if (strcmp(result->stage, "the generator") == 0)
        diag_fail(c, DIAG_INTERNAL, NO_LOCATION, "%s: %s", text_terminated(&origin), result->message);
    Finding finding = {{check_generate(c, &campaign->setup, (Genome){seed}), seed, USUAL_TRIALS},
                       *result,
                       text_terminated(&origin)};
    show_progress(run, ", reducing");
    if (!campaign->keeps_size)
        finding_reduce(c, &campaign->setup, &finding);
    const char *key = finding_cause(c, &finding);
    if (counts_toward_known_cause(run, key))
        return;
    const char *path = finding_save(c, &campaign->setup, &finding, campaign->folder, text_terminated(&stem));
    ARRAY_PUSH(&c->module, run->causes, (Cause){key, path, 1});
    show_progress(run, NULL);
    fprintf(campaign->report, "%s: %u instructions: %s: %s\n", path, finding_instruction_count(c, &finding),
            result_names[finding.result.kind], finding.result.message);
}

/* ---- The parent ---- */

static void collect(Run *run, Worker *worker, int status)
{
    process_finish(run->c, &run->campaign->setup, worker->process, status, &worker->result);
    worker->process = 0;
    if (!result_is_finding(&worker->result))
        return;
    handle_finding(run, worker->seed, &worker->result);
    if (tally_of(run).findings < run->campaign->most_findings)
        start_worker(run, worker);
}

static void set_ticks(suseconds_t microseconds)
{
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static bool wait_for_a_worker(Run *run)
{
    Worker *workers = run->board->workers;
    bool is_any_running = false;
    for (unsigned i = 0; i < run->campaign->jobs; i++)
        is_any_running |= workers[i].process != 0;
    if (!is_any_running)
        return false;
    int status;
    set_ticks(250000);
    pid_t ended = wait(&status);
    set_ticks(0);
    for (unsigned i = 0; ended > 0 && i < run->campaign->jobs; i++)
        if (workers[i].process == ended)
            collect(run, &workers[i], status);
    show_progress(run, "");
    return true;
}

Tally campaign_run(Context *c, const Campaign *campaign)
{
    size_t size = sizeof(Board) + campaign->jobs * sizeof(Worker);
    Run run = {c, campaign, process_share(c, size)};
    clock_gettime(CLOCK_MONOTONIC, &run.start);
    process_catch_signals();
    for (unsigned i = 0; i < campaign->jobs; i++)
        start_worker(&run, &run.board->workers[i]);
    while (!process_interrupted && tally_of(&run).findings < campaign->most_findings &&
           wait_for_a_worker(&run))
        continue;
    for (unsigned i = 0; i < campaign->jobs; i++)
        if (run.board->workers[i].process)
            stop_worker(&run, &run.board->workers[i]);
    Tally tally = tally_of(&run);
    show_progress(&run, NULL);
    summarize(&run, tally);
    process_unshare(run.board, size);
    return tally;
}
