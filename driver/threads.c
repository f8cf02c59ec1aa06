/* Compiles a module's functions on several threads.
 * Each has a context of its own and writes only to the symbols of the functions that it takes, so the output
 * does not depend on who took which. Nor does a failure: the first function's is reported. */
#include "driver/compilation.h"

#include <pthread.h>
#include <stdatomic.h>

struct Worker {
    Compilation compilation;
    MirModule module; /* the same symbols, but the worker's arenas */
    pthread_t thread;
    bool is_running;
    atomic_uint *next;
    uint32_t function, function_count; /* `function` stays below the count only after a failure */
};

static void *work(void *argument)
{
    Worker *worker = argument;
    if (setjmp(worker->compilation.context->diagnostic.unwind))
        atomic_store(worker->next, worker->function_count); /* the earlier functions have all been taken */
    else
        while ((worker->function = atomic_fetch_add(worker->next, 1)) < worker->function_count)
            driver_compile_batch(&worker->compilation, worker->function, worker->function + 1);
    return NULL;
}

static void hire(Compilation *compilation, Worker *worker, atomic_uint *next)
{
    Context *c = context_new();
    if (!c)
        diag_fail(compilation->context, DIAG_OUT_OF_MEMORY, NO_LOCATION, "out of memory");
    c->optimize = compilation->context->optimize;
    c->plant = compilation->context->plant;
    uint32_t count = compilation->ir->functions.count;
    *worker = (Worker){*compilation, *compilation->machine.module, .next = next, .function = count,
                       .function_count = count};
    worker->compilation.context = worker->module.context = c;
    worker->compilation.machine.module = &worker->module;
    memset(worker->compilation.nanoseconds, 0, sizeof worker->compilation.nanoseconds);
}

void driver_compile_on_threads(Compilation *compilation, unsigned count)
{
    Context *c = compilation->context;
    atomic_uint next = 0;
    Worker *workers = compilation->workers = ARENA_ARRAY(&c->module, Worker, count);
    for (; compilation->worker_count < count; compilation->worker_count++)
        hire(compilation, &workers[compilation->worker_count], &next);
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
    if (first->function < first->function_count) {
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
