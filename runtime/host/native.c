/* Calls into a host library through libffi. A pointer is passed as the host address of its buffer's bytes. */
#include "runtime/host/native.h"

#include "runtime/compare/calling.h"
#include "runtime/host/foreign.h"

#include <dlfcn.h>

typedef void HostFunction(void);

static HostFunction *find(void *library, Arena *arena, const IrFunction *function)
{
    Text name = {.arena = arena};
    text_string(&name, function->symbol.name);
    void *symbol = dlsym(library, text_terminated(&name));
    HostFunction *code;
    memcpy((void *)&code, (const void *)&symbol, sizeof code);
    return code;
}

static uint64_t from_host_pointer(const Memory *memory, uint64_t pointer)
{
    ARRAY_EACH (i, memory->buffers) {
        const MemoryBuffer *buffer = memory->buffers.items[i];
        if (pointer - (uintptr_t)buffer->bytes <= buffer->size)
            return buffer->address + (pointer - (uintptr_t)buffer->bytes);
    }
    return pointer;
}

static const char *call_host(void *library, const IrFunction *function, const Scalar *arguments,
                             Memory *memory, Scalar *result)
{
    Arena *arena = memory->arena;
    HostFunction *code = find(library, arena, function);
    if (!code) {
        Text refusal = {.arena = arena};
        text_format(&refusal, "@%.*s is external, and not in the library",
                    STRING_ARGUMENTS(function->symbol.name));
        return text_terminated(&refusal);
    }
    ffi_cif signature;
    const char *refusal = foreign_signature(arena, function, &signature);
    if (refusal)
        return refusal;

    ForeignValue *values = ARENA_ARRAY(arena, ForeignValue, function->parameters.count), returned = {0};
    void **places = ARENA_ARRAY(arena, void *, function->parameters.count);
    ARRAY_EACH (i, function->parameters) {
        values[i] = foreign_from_scalar(&function->parameters.items[i], &arguments[i]);
        places[i] = &values[i];
        if (function->parameters.items[i].type->kind != IR_TYPE_POINTER || !values[i].bits)
            continue;
        MemoryBuffer *buffer = memory_find_buffer(memory, values[i].bits);
        if (!buffer)
            return "a pointer that is passed to the library leads to no buffer";
        values[i].pointer = buffer->bytes + (values[i].bits - buffer->address);
        buffer->written_from = 0;
        buffer->written_to = buffer->size;
    }
    ffi_call(&signature, code, &returned, places);
    const IrType *type = function->result.type;
    if (type->kind == IR_TYPE_POINTER)
        returned.bits = from_host_pointer(memory, returned.bits);
    if (type->kind != IR_TYPE_VOID)
        *result = foreign_to_scalar(type, &returned);
    return NULL;
}

const char *subject_use_native(Subject *subject, const char *path)
{
    /* Without a slash, dlopen would search the system's folders rather than open the user's file. */
    Text file = {.arena = &subject->context->module};
    text_format(&file, "%s%s", strchr(path, '/') ? "" : "./", path);
    subject->native = dlopen(text_terminated(&file), RTLD_NOW | RTLD_LOCAL);
    if (!subject->native)
        return dlerror();
    subject->interpreting.call_external = call_host;
    subject->interpreting.external_state = subject->native;
    subject->simulation.call_external = calling_external;
    subject->simulation.external_state = subject;
    return NULL;
}

/* A kernel's twin is not told the launch, so it can match only one that the user has chosen. */
bool native_has(const Subject *subject, const Trial *trial)
{
    return subject->native && !trial->memory.invent &&
           !(trial->function->convention == CONVENTION_KERNEL && trial->is_invented) &&
           find(subject->native, trial->memory.arena, trial->function);
}

Outcome native_run(const Subject *subject, const Trial *trial)
{
    const IrFunction *function = trial->function;
    Arena *arena = trial->memory.arena;
    Outcome outcome = {.results =
                           ARENA_ARRAY(arena, Scalar, trial->wave_size * function->result.type->scalar_count),
                       .rest = ARENA_NEW(arena, Memory)};
    *outcome.rest = memory_copy(arena, &trial->memory);
    Scalar *arguments = ARENA_ARRAY(arena, Scalar, function->parameters.count);
    EACH_BIT (lane, function->convention == CONVENTION_KERNEL ? 1 : trial->exec) {
        ARRAY_EACH (i, function->parameters)
            if (trial->arguments[i].type->scalar_count)
                arguments[i] = *argument_in_lane(&trial->arguments[i], lane);
        outcome.message =
            call_host(subject->native, function, arguments, outcome.rest, &outcome.results[lane]);
        if (outcome.message) {
            outcome.ending = ENDING_UNSUPPORTED;
            break;
        }
    }
    if (convention_is_shader(function->convention))
        calling_share_scalar_results(trial, trial->exec, outcome.results);
    return outcome;
}
