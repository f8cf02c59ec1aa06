/* The runtime's public interface. Each call is one trial: shared memory, the heap and the module's variables
 * are copied in, and copied back if the run ends well. libffi makes the C function pointers. */
#include "runtime/minigcn_runtime.h"

#include "runtime/cases/cases.h"
#include "runtime/compare/load.h"
#include "runtime/host/foreign.h"
#include "runtime/model/host/window.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint8_t *bytes;
    uint64_t address, size;
} Share;

typedef struct {
    MinigcnModule *module;
    const IrFunction *function;
    ffi_cif signature;
    ffi_closure *closure;
    MinigcnFunction code;
} Entry;

struct MinigcnModule {
    Loaded loaded;
    char *source;
    Arena arena; /* of one call */
    bool has_failed;
    ARRAY(Share) shares;
    ARRAY(Share) variables; /* the program's writable sections, which last from call to call */
    Memory heap;            /* likewise */
    String printed[2];      /* by MinigcnStream */
    Entry **entries;        /* by function */
};

__attribute__((format(printf, 2, 3))) static bool refuse(MinigcnModule *module, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(module->loaded.message, sizeof module->loaded.message, format, arguments);
    va_end(arguments);
    return false;
}

typedef bool Work(MinigcnModule *module, void *request);

/* Every operation goes through here, so that running out of memory is an error like any other. */
static bool attempt(MinigcnModule *module, Work *work, void *request)
{
    if (!module || !module->loaded.subject)
        return false;
    module->has_failed = true;
    memset(module->printed, 0, sizeof module->printed);
    if (setjmp(module->loaded.context->diagnostic.unwind) != 0)
        return refuse(module, "%s", module->loaded.context->diagnostic.message);
    arena_reset(&module->arena);
    module->has_failed = !work(module, request);
    return !module->has_failed;
}

/* ---- Modules ---- */

static bool prepare(MinigcnModule *module, void *request)
{
    (void)request;
    Arena *lasting = &module->loaded.context->module;
    Memory first = {.arena = lasting};
    program_map(module->loaded.subject->program, &first);
    ARRAY_EACH (i, first.buffers) {
        const MemoryBuffer *section = first.buffers.items[i];
        if (!section->read_only)
            ARRAY_PUSH(lasting, module->variables, (Share){section->bytes, section->address, section->size});
    }
    module->heap = (Memory){.arena = lasting, .launch = ARENA_NEW(lasting, Launch)};
    module->entries = ARENA_ARRAY(lasting, Entry *, module->loaded.subject->module->functions.count);
    return true;
}

MinigcnModule *minigcn_load(const char *source, size_t size, const char *name, const char *const *options)
{
    MinigcnModule *module = calloc(1, sizeof *module);
    if (!module || !(module->source = malloc(size + 1))) {
        free(module);
        return NULL;
    }
    if (size)
        memcpy(module->source, source, size);
    load_subject(&module->loaded, &(LoadRequest){{module->source, size}, name ? name : "<input>", options});
    module->has_failed = true;
    if (module->loaded.subject)
        module->arena.diagnostic = &module->loaded.context->diagnostic;
    if (!attempt(module, prepare, NULL))
        module->loaded.subject = NULL;
    return module;
}

void minigcn_unload(MinigcnModule *module)
{
    if (!module)
        return;
    for (uint32_t i = 0; module->entries && i < module->loaded.subject->module->functions.count; i++)
        if (module->entries[i])
            ffi_closure_free(module->entries[i]->closure);
    arena_free(&module->arena);
    load_free(&module->loaded);
    free(module->source);
    free(module);
}

const char *minigcn_error(const MinigcnModule *module)
{
    return !module ? "out of memory" : module->has_failed ? module->loaded.message : NULL;
}

const char *minigcn_printed(const MinigcnModule *module, MinigcnStream stream, size_t *size)
{
    String printed = module ? module->printed[stream == MINIGCN_STANDARD_ERROR] : STRING("");
    if (size)
        *size = printed.length;
    return printed.length ? printed.bytes : "";
}

/* ---- Memory ---- */

static bool overlaps(const Share *share, uint64_t address, uint64_t size)
{
    return share->address < address + size && address < share->address + share->size;
}

static bool add_share(MinigcnModule *module, void *request)
{
    const Share *share = request;
    if (!share->bytes || !share->size || share->size > SHARED_APERTURE ||
        share->address > SHARED_APERTURE - share->size)
        return refuse(module, "the range is empty, or lies beyond the GPU's 48-bit addresses");
    if (overlaps(share, PROGRAM_ADDRESS, PROGRAM_SPAN / 16) || overlaps(share, DISPATCH_ADDRESS, 4096) ||
        overlaps(share, QUEUE_ADDRESS, 4096) || overlaps(share, ARGUMENTS_ADDRESS, 1 << 20) ||
        overlaps(share, HOST_WINDOW, HOST_WINDOW_SIZE))
        return refuse(module, "the simulator keeps those addresses for itself");
    ARRAY_EACH (i, module->shares)
        if (overlaps(share, module->shares.items[i].address, module->shares.items[i].size))
            return refuse(module, "the range overlaps one that is already shared");
    ARRAY_PUSH(&module->loaded.context->module, module->shares, *share);
    return true;
}

bool minigcn_share(MinigcnModule *module, void *start, size_t size)
{
    return attempt(module, add_share, &(Share){start, (uintptr_t)start, size});
}

static bool remove_share(MinigcnModule *module, void *start)
{
    ARRAY_EACH (i, module->shares) {
        if (module->shares.items[i].bytes == start) {
            Share last = ARRAY_POP(module->shares);
            module->shares.items[i] = last;
            return true;
        }
    }
    return refuse(module, "no shared range starts there");
}

bool minigcn_withdraw(MinigcnModule *module, const void *start)
{
    return attempt(module, remove_share, (void *)start);
}

static void copy_back(Memory *memory, const Share *share)
{
    const MemoryBuffer *buffer = memory_find_buffer(memory, share->address);
    memcpy(share->bytes + buffer->written_from, buffer->bytes + buffer->written_from,
           buffer->written_to - buffer->written_from);
}

static void keep_printed(MinigcnModule *module, const Outcome *outcome)
{
    for (unsigned is_error = 0; is_error < 2; is_error++) {
        Text text = {.arena = &module->arena};
        ARRAY_EACH (i, outcome->printed)
            if (outcome->printed.items[i].is_error == is_error)
                text_string(&text, outcome->printed.items[i].text);
        text_terminated(&text);
        module->printed[is_error] = text_view(&text);
    }
}

static bool run(MinigcnModule *module, Trial *trial, Outcome *outcome)
{
    const Share *shares = module->shares.items, *variables = module->variables.items;
    ARRAY_EACH (i, module->shares)
        memory_add_buffer(&trial->memory, STRING("shared memory"), shares[i].address, shares[i].bytes,
                          shares[i].size);
    trial_finish(module->loaded.subject, trial);
    ARRAY_EACH (i, module->variables)
        memcpy(memory_find_buffer(&trial->memory, variables[i].address)->bytes, variables[i].bytes,
               variables[i].size);
    window_copy_heap(&module->arena, &trial->memory, &module->heap);
    *outcome = subject_simulate(module->loaded.subject, trial, DEFAULT_STEP_LIMIT);
    keep_printed(module, outcome);
    if (outcome->ending != ENDING_DONE)
        return refuse(module, "%s", outcome->message);
    ARRAY_EACH (i, module->shares)
        copy_back(outcome->rest, &shares[i]);
    ARRAY_EACH (i, module->variables)
        copy_back(outcome->rest, &variables[i]);
    window_copy_heap(&module->arena, &module->heap, outcome->rest);
    return true;
}

/* ---- Functions ---- */

typedef struct {
    const Entry *entry;
    void **arguments;
    Scalar result;
} Call;

static bool call_function(MinigcnModule *module, void *request)
{
    Call *call = request;
    const IrFunction *function = call->entry->function;
    Trial *trial = trial_new(module->loaded.subject, &module->arena, function);
    trial->exec = 1;
    ARRAY_EACH (i, function->parameters)
        *trial->arguments[i].values =
            foreign_to_scalar(function->parameters.items[i].type, call->arguments[i]);
    Outcome outcome;
    if (!run(module, trial, &outcome))
        return false;
    if (function->result.type->kind != IR_TYPE_VOID)
        call->result = *outcome.results;
    return true;
}

static void answer_call(ffi_cif *signature, void *result, void **arguments, void *entry)
{
    Call call = {entry, arguments};
    attempt(call.entry->module, call_function, &call);
    const IrParameter *returned = &call.entry->function->result;
    if (returned->type->kind == IR_TYPE_VOID)
        return;
    ForeignValue value = foreign_from_scalar(returned, &call.result);
    memcpy(result, &value, returned->type->kind == IR_TYPE_FLOAT ? signature->rtype->size : sizeof value);
}

typedef struct {
    const char *name;
    MinigcnFunction code;
} Lookup;

static bool find_entry(MinigcnModule *module, void *request)
{
    Lookup *lookup = request;
    Subject *subject = module->loaded.subject;
    const IrFunction *function = subject_find_function(subject, string_from(lookup->name));
    if (!function)
        return refuse(module, "the module defines no function @%s", lookup->name);
    Entry **entry = &module->entries[function->symbol.index];
    if (!*entry) {
        Entry *made = ARENA_NEW(&subject->context->module, Entry);
        *made = (Entry){module, function};
        const char *refusal = function->convention == CONVENTION_KERNEL ? "it is a kernel: use minigcn_launch"
                                                                        : compare_obstacle(subject, function);
        if (refusal || (refusal = foreign_signature(&subject->context->module, function, &made->signature)))
            return refuse(module, "cannot hand out @%s: %s", lookup->name, refusal);
        void *code;
        if (!(made->closure = ffi_closure_alloc(sizeof(ffi_closure), &code)))
            return refuse(module, "out of memory");
        if (ffi_prep_closure_loc(made->closure, &made->signature, answer_call, made, code) != FFI_OK) {
            ffi_closure_free(made->closure);
            return refuse(module, "libffi cannot make a function pointer");
        }
        memcpy((void *)&made->code, (const void *)&code, sizeof code);
        *entry = made;
    }
    lookup->code = (*entry)->code;
    return true;
}

MinigcnFunction minigcn_function(MinigcnModule *module, const char *name)
{
    Lookup lookup = {name};
    attempt(module, find_entry, &lookup);
    return lookup.code;
}

/* ---- Kernels ---- */

typedef struct {
    const char *name;
    const uint32_t *grid, *group;
    uint32_t dynamic_lds;
    const void *const *arguments;
} Dispatch;

static bool launch_kernel(MinigcnModule *module, void *request)
{
    const Dispatch *dispatch = request;
    const IrFunction *function = subject_find_function(module->loaded.subject, string_from(dispatch->name));
    if (!function || function->convention != CONVENTION_KERNEL)
        return refuse(module, "the module defines no kernel @%s", dispatch->name);
    for (unsigned axis = 0; axis < 3; axis++)
        if (!dispatch->grid[axis] || !dispatch->group[axis])
            return refuse(module, "every size of the grid and of the work-group must be at least 1");
    Trial *trial = trial_new(module->loaded.subject, &module->arena, function);
    const char *problem = case_complete_launch(trial, dispatch->grid, dispatch->group);
    if (problem)
        return refuse(module, "%s", problem);
    trial->extern_lds = MIN(dispatch->dynamic_lds, LARGEST_LDS + 1);
    ARRAY_EACH (i, function->parameters) {
        Argument *argument = &trial->arguments[i];
        interpreter_unpack(&module->arena, argument->type, dispatch->arguments[i], argument->values);
        argument->is_dynamic_lds =
            argument->type->kind == IR_TYPE_POINTER && argument->type->space == SPACE_LDS;
        argument->size =
            argument->is_dynamic_lds ? MIN((uint64_t)argument->values->bits, LARGEST_LDS + 1) : 0;
    }
    return run(module, trial, &(Outcome){0});
}

bool minigcn_launch(MinigcnModule *module, const char *kernel, const uint32_t grid[3],
                    const uint32_t group[3], uint32_t dynamic_lds, const void *const *arguments)
{
    return attempt(module, launch_kernel, &(Dispatch){kernel, grid, group, dynamic_lds, arguments});
}
