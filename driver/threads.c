/* Compiles a module's functions on several threads.
 *
 * Each *worker* has a context of its own, and takes one function after another from a shared queue. It writes
 * only to the symbols of those functions, so the output does not depend on who took which. Nor does a
 * failure: every function before a failed one has been taken, and the first failure is the one that is
 * reported. */
#include "driver/compilation.h"

#include <pthread.h>

/* The functions that no worker has taken. Its lock also guards the parser and the table of types. */
typedef struct {
    pthread_mutex_t lock;
    uint32_t next;
    uint32_t end;
} Queue;

struct Worker {
    Compilation compilation;
    MirModule module; /* the same symbols, but the worker's arenas */
    pthread_t thread;
    bool is_running;
    bool holds_lock; /* a failure while parsing unwinds past the unlock */
    bool has_failed;
    Queue *queue;
    uint32_t function; /* the index of the one that it took last */
};

/* NULL when none is left. */
static IrFunction *take_function(Worker *worker)
{
    Queue *queue = worker->queue;
    IrFunction *function = NULL;
    pthread_mutex_lock(&queue->lock);
    worker->holds_lock = true;
    if (queue->next < queue->end) {
        worker->function = queue->next++;
        function = worker->compilation.ir->functions.items[worker->function];
        driver_load_function(&worker->compilation, function);
    }
    worker->holds_lock = false;
    pthread_mutex_unlock(&queue->lock);
    return function;
}

/* No later function could change the error, so the others need not start any. */
static void give_up(Worker *worker)
{
    worker->has_failed = true;
    if (!worker->holds_lock)
        pthread_mutex_lock(&worker->queue->lock);
    worker->queue->next = worker->queue->end;
    pthread_mutex_unlock(&worker->queue->lock);
}

static void *work(void *argument)
{
    Worker *worker = argument;
    if (setjmp(worker->compilation.context->diagnostic.unwind)) {
        give_up(worker);
        return NULL;
    }
    for (IrFunction *function = take_function(worker); function; function = take_function(worker))
        driver_compile_ir_function(&worker->compilation, function);
    return NULL;
}

static void set_up_worker(Compilation *compilation, Worker *worker, Queue *queue)
{
    Context *c = context_new();
    if (!c)
        diag_fail(compilation->context, DIAG_OUT_OF_MEMORY, NO_LOCATION, "out of memory");
    c->optimize = compilation->context->optimize;
    c->plant = compilation->context->plant;
    *worker = (Worker){*compilation, *compilation->machine.module, .queue = queue};
    worker->module.context = c;
    worker->compilation.context = c;
    worker->compilation.machine.module = &worker->module;
    memset(worker->compilation.nanoseconds, 0, sizeof worker->compilation.nanoseconds);
}

static void report_first_failure(Compilation *compilation)
{
    const Worker *first = NULL;
    for (unsigned i = 0; i < compilation->worker_count; i++) {
        const Worker *worker = &compilation->workers[i];
        if (worker->has_failed && (!first || worker->function < first->function))
            first = worker;
    }
    if (!first)
        return;
    Context *c = compilation->context;
    const Context *failed = first->compilation.context;
    c->pass_name = failed->pass_name;
    c->function_name = failed->function_name;
    diag_fail(c, failed->diagnostic.kind, failed->diagnostic.location, "%s", failed->diagnostic.message);
}

void driver_compile_on_threads(Compilation *compilation, unsigned count)
{
    Context *c = compilation->context;
    Queue queue = {PTHREAD_MUTEX_INITIALIZER, .end = compilation->ir->functions.count};
    Worker *workers = ARENA_ARRAY(&c->module, Worker, count);
    compilation->workers = workers;
    for (unsigned i = 0; i < count; i++) {
        set_up_worker(compilation, &workers[i], &queue);
        compilation->worker_count++;
    }

    /* This thread is the first worker. One that cannot start leaves its share to the others. */
    for (unsigned i = 1; i < count; i++)
        workers[i].is_running = pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0;
    work(&workers[0]);

    for (unsigned i = 0; i < count; i++) {
        if (workers[i].is_running)
            pthread_join(workers[i].thread, NULL);
        for (unsigned timer = 0; timer < TIMER_COUNT; timer++)
            compilation->nanoseconds[timer] += workers[i].compilation.nanoseconds[timer];
    }
    pthread_mutex_destroy(&queue.lock);
    compilation->ir->context = c; /* reading a body made it that worker's */
    report_first_failure(compilation);
}

void driver_free_workers(Compilation *compilation)
{
    for (unsigned i = 0; i < compilation->worker_count; i++)
        context_free(compilation->workers[i].compilation.context);
    compilation->worker_count = 0;
}
