/* Lists a run's events: volatile accesses, and calls of functions outside the module.
 *
 * An outside function changes no memory but its sret argument and its out parameters. What it gives is loaded
 * from a window of open memory, so it is invented, steered and written into a CASE line as any other input
 * is. */
#include "runtime/interpreter/shadow.h"

#include <stdlib.h>

enum {
    MAX_EVENTS = 1 << 18,
    MAX_POINTEE_BYTES = 64, /* of an alloca or a variable */
    PLAIN_POINTEE_BYTES = 16,
    RESULT_SPACING = 1 << 20,
};

static Event *add_event(Machine *m, EventKind kind)
{
    Event event = {launch_item(&m->trial->launch, m->group_id, machine_item(m)), m->outcome->events.count,
                   kind, m->step->value};
    ARRAY_PUSH(m->arena, m->outcome->events, event);
    return &ARRAY_LAST(m->outcome->events);
}

/* ---- Spans ---- */

/* The inverse of trial_address, for the places that a caller's LDS and private pointers lead to. */
static EventSpan locate_in_memory(uint64_t address)
{
    if (address >> 32 == SHARED_APERTURE >> 32)
        return (EventSpan){(uint32_t)address, UINT64_MAX, SPACE_LDS};
    if (address >> 48 == PRIVATE_WINDOWS >> 48)
        return (EventSpan){(uint32_t)address, UINT64_MAX, SPACE_PRIVATE};
    return (EventSpan){address, UINT64_MAX, SPACE_GLOBAL};
}

static EventSpan span_of(Machine *m, const Scalar *pointer, Place place, uint64_t size, const Byte *bytes)
{
    EventSpan span = locate_in_memory(place.address);
    if (place.zone != ZONE_GLOBAL)
        span.space = place.zone == ZONE_LDS ? SPACE_LDS : SPACE_PRIVATE;
    bool has_symbol = place.global && place.address < HIDDEN_VARIABLES;
    if (pointer->doubt && !has_symbol)
        span.known_address_bits = pointer->doubt == DOUBT_ADDRESS ? bits_low_mask(pointer->alignment) : 0;
    span.size = (uint32_t)size;
    span.bytes = ARENA_UNCLEARED(m->arena, EventByte, size);
    for (uint64_t i = 0; i < size; i++)
        span.bytes[i] = (EventByte){bytes[i].bits, bytes[i].unknown};
    return span;
}

/* ---- Volatile accesses ---- */

/* The bytes of a value of that type in which only the padding is undef. */
static const Byte *padding_of(Machine *m, const IrType *type)
{
    Byte *bytes = ARENA_UNCLEARED(m->arena, Byte, type->store_size);
    bytes_from_value(type, ARENA_ARRAY(m->arena, Scalar, type->scalar_count), bytes);
    return bytes;
}

void events_add_access(Machine *m, const Scalar *pointer, Place place, const IrType *type, const Byte *bytes)
{
    if (m->outcome->events.count >= MAX_EVENTS) {
        shadow_mark(m, place, type->store_size, USED_PLAINLY);
        return;
    }
    bool stores = m->step->operation.code == IR_STORE;
    EventSpan span = span_of(m, pointer, place, type->store_size, bytes);
    const Byte *required = stores ? bytes : NULL;
    if (!stores && ir_type_is_aggregate(type))
        required = padding_of(m, type);
    bool is_whole = true;
    for (uint32_t i = 0; required && i < span.size; i++) {
        span.bytes[i].is_optional = required[i].doubt >= DOUBT_UNDEF;
        is_whole &= !span.bytes[i].is_optional;
    }
    shadow_mark(m, place, span.size, is_whole ? USED_VOLATILE : USED_PLAINLY);
    add_event(m, stores ? EVENT_STORE : EVENT_LOAD)->span = span;
}

/* ---- Calls ---- */

/* How many bytes the callee may be shown. A pointer need not lead anywhere, so this errs low. */
static uint64_t visible_size(Machine *m, const IrParameter *parameter, const Scalar *pointer)
{
    if (parameter->attributes & (IR_BYVAL | IR_BYREF))
        return parameter->pointee->size;
    if (parameter->attributes & (IR_SRET | IR_WRITEONLY) || m->step->value->callee->is_pure)
        return 0;
    if (pointer->doubt == DOUBT_ADDRESS)
        return MIN(object_bytes_after(m, pointer, parameter->type->space), MAX_POINTEE_BYTES);
    bool is_global = parameter->type->bits == 64 && pointer->bits && pointer->bits < PROGRAM_ADDRESS / 2;
    if (pointer->doubt || !is_global || !shadow_was_written(m, (Place){(uint64_t)pointer->bits}))
        return 0;
    return PLAIN_POINTEE_BYTES;
}

static EventArgument take_argument(Machine *m, const IrParameter *parameter, const Scalar *leaves)
{
    const IrType *type = parameter->type;
    EventArgument argument = {ARENA_UNCLEARED(m->arena, Scalar, type->scalar_count)};
    copy_leaves(argument.leaves, leaves, (uint32_t)type->scalar_count);
    uint64_t size = type->kind == IR_TYPE_POINTER ? visible_size(m, parameter, leaves) : 0;
    if (size) {
        machine_count_steps(m, size / 64);
        Place place = place_of(m, leaves, type->space, size, 1);
        Byte *bytes = machine_scratch(m, size * sizeof *bytes);
        shadow_load(m, place, size, bytes);
        argument.pointee = span_of(m, leaves, place, size, bytes);
    }
    return argument;
}

/* A pure function's result depends on its arguments alone, and another's on who calls and how often. */
static Place place_of_result(Machine *m, const Event *event)
{
    const IrFunction *callee = event->instruction->callee;
    uint64_t key = callee->symbol.index;
    if (event->kind == EVENT_CALL)
        key = memory_hash(event->item, m->wave->calls_made[m->lane]++);
    for (uint32_t i = 0; event->kind == EVENT_PURE_CALL && i < callee->parameters.count; i++) {
        for (uint64_t leaf = 0; leaf < callee->parameters.items[i].type->scalar_count; leaf++) {
            const Scalar *value = &event->arguments[i].leaves[leaf];
            if (value->doubt && value->doubt != DOUBT_ADDRESS)
                machine_guess(m, "an outside function's result depends on a value that the IR leaves open");
            key = memory_hash(memory_hash(key, (uint64_t)value->bits), (uint64_t)(value->bits >> 64));
        }
    }
    return (Place){RESULT_WINDOW + key % RESULT_WINDOW / RESULT_SPACING * RESULT_SPACING};
}

static Byte *load_result(Machine *m, Place place, const IrType *type)
{
    shadow_invent(m, place, type);
    Byte *bytes = ARENA_UNCLEARED(m->arena, Byte, type->store_size);
    shadow_load(m, place, type->store_size, bytes);
    return bytes;
}

/* An out parameter points to a small alloca that nothing has written yet. Gives its type, or NULL. */
static const IrType *type_to_fill(Machine *m, uint32_t index, const Scalar *pointer)
{
    const IrValue *call = m->step->value;
    const IrParameter *parameter = &call->callee->parameters.items[index];
    /* The buffer of variable arguments is byref, and is no operand of the call. */
    if (parameter->attributes & (IR_READONLY | IR_BYVAL | IR_BYREF | IR_SRET) || call->callee->is_pure)
        return NULL;
    const IrValue *source = call->operands[index];
    if (source->op == IR_ADDRSPACECAST)
        source = source->operands[0];
    if (source->op != IR_ALLOCA || pointer->doubt != DOUBT_ADDRESS)
        return NULL;
    const IrType *type = source->memory.type;
    if (!type->store_size || type->store_size > MAX_POINTEE_BYTES)
        return NULL;
    Byte bytes[MAX_POINTEE_BYTES];
    shadow_load(m, place_of(m, pointer, parameter->type->space, type->store_size, 1), type->store_size,
                bytes);
    for (uint64_t i = 0; i < type->store_size; i++)
        if (bytes[i].doubt < DOUBT_UNDEF)
            return NULL;
    return type;
}

/* Writes a value from the window at `source` where the argument points. */
static EventSpan fill(Machine *m, const Scalar *pointer, AddressSpace space, const IrType *type, Place source)
{
    uint64_t size = type->store_size;
    machine_count_steps(m, size / 64);
    Place place = place_of(m, pointer, space, size, 1);
    const Byte *bytes = load_result(m, source, type);
    shadow_write(m, place, size, bytes, WRITE_PLAIN);
    return span_of(m, pointer, place, size, bytes);
}

/* What must be uniform is read from one lane, or served lane by lane, as the compiler likes. */
static void doubt_divergent_scalars(Machine *m, const Step *step, const Scalar *const *in)
{
    const IrFunction *callee = step->value->callee;
    ARRAY_EACH (i, callee->parameters) {
        const Scalar *first = machine_operand(m, &step->operands[i], bits_trailing_zeros(m->frame->exec));
        for (uint32_t leaf = 0;
             callee->parameters.items[i].attributes & IR_INREG && leaf < step->operands[i].leaves; leaf++)
            if (first[leaf].bits != in[i][leaf].bits)
                machine_guess(m, "an inreg argument differs between lanes");
    }
}

void events_call(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    const IrFunction *callee = step->value->callee;
    if (m->outcome->events.count >= MAX_EVENTS)
        machine_stop(m, ENDING_STEP_LIMIT, "still running after %d events", MAX_EVENTS);
    if (convention_is_entry(callee->convention))
        machine_stop(m, ENDING_UNDEFINED, "a call to a kernel or shader");
    doubt_divergent_scalars(m, step, in);
    EventArgument *arguments = ARENA_UNCLEARED(m->arena, EventArgument, callee->parameters.count);
    ARRAY_EACH (i, callee->parameters)
        arguments[i] = take_argument(m, &callee->parameters.items[i], in[i]);
    Event *event = add_event(m, callee->is_pure ? EVENT_PURE_CALL : EVENT_CALL);
    event->arguments = arguments;

    Place source = place_of_result(m, event);
    if (step->result.leaves) {
        bytes_to_value(callee->result.type, load_result(m, source, callee->result.type), out);
        event->results = ARENA_UNCLEARED(m->arena, Scalar, step->result.leaves);
        copy_leaves(event->results, out, step->result.leaves);
    }
    ARRAY_EACH (i, callee->parameters) {
        const IrParameter *parameter = &callee->parameters.items[i];
        AddressSpace space = parameter->type->space;
        if (parameter->attributes & IR_SRET && parameter->pointee->store_size)
            event->span = fill(m, in[i], space, parameter->pointee, place_after(source, RESULT_SPACING / 2));
        const IrType *type = type_to_fill(m, i, in[i]);
        uint64_t offset = RESULT_SPACING / 4 + (uint64_t)i * MAX_POINTEE_BYTES;
        if (type)
            arguments[i].filled = fill(m, in[i], space, type, place_after(source, offset));
    }
    if (event_never_returns(event) && m->frame->exec >> m->lane == 1)
        machine_stop(m, ENDING_CALLS_OUT, "@%.*s is called, and does not return",
                     STRING_ARGUMENTS(callee->symbol.name));
}

/* ---- Afterwards ---- */

static int compare_events(const void *a, const void *b)
{
    const Event *first = a, *second = b;
    if (first->item != second->item)
        return first->item < second->item ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

void events_sort(Outcome *outcome)
{
    if (outcome->events.count)
        qsort(outcome->events.items, outcome->events.count, sizeof(Event), compare_events);
}
