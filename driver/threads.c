/* Compiles a module's functions on several threads.
 * Each has a context of its own and writes only to the symbols of the functions that it takes, so the output
 * does not depend on who took which. Nor does a failure: the first function's is reported. */
#include "driver/compilation.h"

#include <pthread.h>

/* The functions that no thread has taken. Its lock also guards the parser and the table of types. */
typedef struct {
    pthread_mutex_t lock;
    uint32_t next, end;
} Queue;

struct Worker {
    Compilation compilation;
    MirModule module; /* the same symbols, but the worker's arenas */
    pthread_t thread;
    bool is_running;
    bool holds_lock; /* a failure while parsing unwinds past the unlock */
    Queue *queue;
    uint32_t function; /* where its batch starts; it stays below the queue's end only after a failure */
};

static bool take_batch(Worker *worker, Batch *batch)
{
    Queue *queue = worker->queue;
    pthread_mutex_lock(&queue->lock);
    worker->holds_lock = true;
    worker->function = queue->next;
    *batch = driver_load_batch(&worker->compilation, &queue->next, queue->end);
    worker->holds_lock = false;
    pthread_mutex_unlock(&queue->lock);
    return worker->function < queue->end;
}

static void *work(void *argument)
{
    Worker *worker = argument;
    if (setjmp(worker->compilation.context->diagnostic.unwind)) {
        if (!worker->holds_lock)
            pthread_mutex_lock(&worker->queue->lock);
        worker->queue->next = worker->queue->end; /* the earlier functions have all been taken */
        pthread_mutex_unlock(&worker->queue->lock);
        return NULL;
    }
    for (Batch batch; take_batch(worker, &batch);)
        driver_compile_batch(&worker->compilation, &batch);
    return NULL;
}

static void hire(Compilation *compilation, Worker *worker, Queue *queue)
{
    Context *c = context_new();
    if (!c)
        diag_fail(compilation->context, DIAG_OUT_OF_MEMORY, NO_LOCATION, "out of memory");
    c->optimize = compilation->context->optimize;
    c->plant = compilation->context->plant;
    *worker = (Worker){*compilation, *compilation->machine.module, .queue = queue, .function = queue->end};
    worker->compilation.context = worker->module.context = c;
    worker->compilation.machine.module = &worker->module;
    memset(worker->compilation.nanoseconds, 0, sizeof worker->compilation.nanoseconds);
}

void driver_compile_on_threads(Compilation *compilation, unsigned count)
{
    Context *c = compilation->context;
    Queue queue = {PTHREAD_MUTEX_INITIALIZER, .end = compilation->ir->functions.count};
    Worker *workers = compilation->workers = ARENA_ARRAY(&c->module, Worker, count);
    for (; compilation->worker_count < count; compilation->worker_count++)
        hire(compilation, &workers[compilation->worker_count], &queue);
    for (unsigned i = 1; i < count; i++) /* a thread that cannot start leaves its share to the others */
        workers[i].is_running = pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0;
    work(&workers[0]);

    const Worker *first = &workers[0];
    for (const Worker *worker = workers; worker < workers + count; worker++) {
        if (worker->is_running)
            pthread_join(worker->thread, NULL);
        first = worker->function < first->function ? worker : first;
        for (unsigned timer = 0; timer < TIMER_COUNT; timer++)
            compilation->nanoseconds[timer] += worker->compilation.nanoseconds[timer];
    }
    pthread_mutex_destroy(&queue.lock);
    compilation->ir->context = c;
    if (first->function < queue.end) {
        const Context *failed = first->compilation.context;
        c->pass_name = failed->pass_name;
        c->function_name = failed->function_name;
        diag_fail(c, failed->diagnostic.kind, failed->diagnostic.location, "%s", failed->diagnostic.message);
    }
}

void driver_free_workers(Compilation *compilation)
{
    for (unsigned i = 0; i < compilation->worker_count; i++)
        context_free(compilation->workers[i].compilation.context);
    compilation->worker_count = 0;
}
