/* Plays the functions outside the module. Each lane's call must be its next event, with the same arguments.
 * It gets the result that the IR's call got, and junk in every register that a callee may change. */
#include "runtime/compare/watch/cursor.h"

#include "runtime/cases/notation.h"
#include "runtime/compare/signature.h"

typedef struct {
    Watch *watch;
    Wave *wave;
    Signature signature;
    unsigned lane;
    /* By parameter, for the current lane. A byval parameter's value is the place of its copy. */
    Scalar **arguments;
    uint32_t badly_extended; /* one more than such a parameter's index, or 0 */
} Call;

/* ---- The lane's memory ---- */

static bool transfer(Call *call, AddressSpace space, uint64_t address, uint8_t *bytes, uint32_t size,
                     bool writes)
{
    uint64_t aperture = address >> 32 << 32;
    if (space == SPACE_FLAT && (aperture == SHARED_APERTURE || aperture == PRIVATE_APERTURE)) {
        space = aperture == SHARED_APERTURE ? SPACE_LDS : SPACE_PRIVATE;
        address -= aperture;
    }
    uint32_t lds_limit = target_lds_limit(&call->watch->subject->target);
    if ((space == SPACE_LDS && address < lds_limit) || (space == SPACE_PRIVATE && address < SCRATCH_LIMIT)) {
        Segment segment = space == SPACE_LDS ? SEGMENT_LDS : SEGMENT_SCRATCH;
        uint8_t *place = wave_segment_bytes(call->wave, segment, call->lane, (uint32_t)address, size);
        if (place)
            memcpy(writes ? place : bytes, writes ? bytes : place, size);
        return place;
    }
    Memory *memory = call->watch->subject->simulation.memory;
    address =
        trial_address(space, address, wave_number(call->wave) * call->watch->trial->wave_size + call->lane);
    return writes ? memory_write(memory, address, bytes, size) : memory_read(memory, address, bytes, size);
}

/* ---- Arguments ---- */

static void read_assignment(Call *call, const Assignment *assignment)
{
    Scalar *leaves = call->arguments[assignment->parameter];
    uint32_t attributes = call->signature.function->parameters.items[assignment->parameter].attributes;
    uint32_t word = 0, on_stack = wave_stack_pointer(call->wave) + assignment->number;
    if (!assignment->part.width) {
        leaves->bits = on_stack;
        return;
    }
    if (assignment->kind == PASSED_IN_SGPR) {
        word = wave_sgpr(call->wave, assignment->number);
    } else if (assignment->kind == PASSED_IN_VGPR) {
        word = wave_vgpr(call->wave, assignment->number, call->lane);
    } else {
        transfer(call, SPACE_PRIVATE, on_stack, (uint8_t *)&word, sizeof word, false);
        attributes = 0; /* only its own bytes need be stored */
    }
    if (!part_take(&assignment->part, word, attributes, leaves))
        call->badly_extended = assignment->parameter + 1;
}

static void read_arguments(Call *call)
{
    const IrFunction *callee = call->signature.function;
    call->badly_extended = 0;
    ARRAY_EACH (i, callee->parameters)
        memset(call->arguments[i], 0, callee->parameters.items[i].type->scalar_count * sizeof(Scalar));
    ARRAY_EACH (i, call->signature.arguments)
        read_assignment(call, &call->signature.arguments.items[i]);
}

/* These two say in `why` how the code's argument differs. */
static bool value_differs(const Call *call, uint32_t index, const EventArgument *expected, Text *why)
{
    const IrType *type = call->signature.function->parameters.items[index].type;
    for (uint64_t leaf = 0; leaf < type->scalar_count; leaf++) {
        ScalarKind kind = scalar_kind(leaf_type(type, leaf));
        Scalar wanted = expected->leaves[leaf];
        const Scalar *got = &call->arguments[index][leaf];
        if (expected->pointee.size && expected->pointee.known_address_bits == UINT64_MAX)
            wanted = scalar_exact(wanted.bits);
        if (!wanted.doubt)
            wanted.format = kind.format;
        if (!wanted.doubt && call->badly_extended == index + 1) {
            text_put(why, "is not extended as its attribute promises");
            return true;
        }
        if (scalar_admits(&wanted, got->bits, kind.width))
            continue;
        text_put(why, "is ");
        notation_explain_scalar(why, got, kind);
        text_put(why, " in the code, but ");
        notation_explain_scalar(why, &wanted, kind);
        text_put(why, " in the IR");
        return true;
    }
    return false;
}

static bool pointee_differs(Call *call, uint32_t index, const EventSpan *expected, Text *why)
{
    const IrParameter *parameter = &call->signature.function->parameters.items[index];
    bool is_on_stack = signature_copies_to_stack(call->signature.function, parameter);
    AddressSpace space = is_on_stack ? SPACE_PRIVATE : parameter->type->space;
    uint64_t address = (uint64_t)call->arguments[index]->bits;
    for (uint32_t i = 0; i < expected->size; i++) {
        const EventByte *wanted = &expected->bytes[i];
        uint8_t got = 0;
        if (wanted->unknown == UINT8_MAX)
            continue;
        if (!transfer(call, space, address + i, &got, 1, false)) {
            text_put(why, "points to no memory");
            return true;
        }
        if ((got ^ wanted->bits) & ~wanted->unknown) {
            text_format(why, "points to %#x at offset %u in the code, but to %#x in the IR", got, i,
                        wanted->bits);
            return true;
        }
    }
    return false;
}

/* NULL if the call is that event. */
static const char *find_difference(Call *call, const Event *event)
{
    const IrFunction *callee = call->signature.function;
    Text why = {.arena = call->watch->arena}, message = why;
    ARRAY_EACH (i, callee->parameters) {
        const EventArgument *expected = &event->arguments[i];
        bool is_copied = callee->parameters.items[i].attributes & IR_BYVAL;
        if ((!is_copied && value_differs(call, i, expected, &why)) ||
            pointee_differs(call, i, &expected->pointee, &why)) {
            text_format(&message, "argument %u of @%.*s %s", i + 1, STRING_ARGUMENTS(callee->symbol.name),
                        text_terminated(&why));
            return text_terminated(&message);
        }
    }
    return NULL;
}

/* ---- Finding the event ---- */

static bool is_call_of(const Event *event, String name)
{
    return event->instruction->op == IR_CALL && string_equal(event->instruction->callee->symbol.name, name);
}

/* A call may have other types than its callee's declaration, so the signature is the event's. */
static void adopt_signature(Call *call, const IrFunction *callee)
{
    Arena *arena = call->watch->arena;
    if (call->signature.function != callee) {
        call->signature = signature_of(call->watch->subject, arena, callee);
        call->arguments = ARENA_UNCLEARED(arena, Scalar *, callee->parameters.count);
        ARRAY_EACH (i, callee->parameters)
            call->arguments[i] =
                ARENA_UNCLEARED(arena, Scalar, callee->parameters.items[i].type->scalar_count);
    }
    read_arguments(call);
}

/* NULL if the IR makes no such call. Its result is then junk, which shows if it is used. */
static const Event *find_pure_call(Call *call, const Cursor *cursor, String name)
{
    for (const Event *event = cursor ? cursor->first : NULL; cursor && event < cursor->end; event++) {
        if (!is_call_of(event, name))
            continue;
        adopt_signature(call, event->instruction->callee);
        if (!find_difference(call, event))
            return event;
    }
    return NULL;
}

/* NULL if the call is not the work-item's next event. */
static const Event *take_next_call(Call *call, Cursor *cursor, uint64_t item, String name)
{
    Watch *w = call->watch;
    if (!cursor || cursor->next == cursor->end) {
        /* An IR run that stopped early has not shown what other lanes would have done. */
        if (w->expected->ending == ENDING_DONE)
            text_format(watch_complain(w, item, NULL), "the code calls @%.*s, but the IR does not",
                        STRING_ARGUMENTS(name));
        return NULL;
    }
    const Event *event = cursor->next;
    if (!is_call_of(event, name)) {
        watch_complain_of_missing(w, cursor);
        return NULL;
    }
    adopt_signature(call, event->instruction->callee);
    const char *difference = find_difference(call, event);
    if (difference) {
        text_put(watch_complain(w, item, event), difference);
        return NULL;
    }
    watch_advance(w, cursor);
    return event;
}

/* ---- Results ---- */

/* Gives false if a pointer leads nowhere. */
static bool write_results_in_memory(Call *call, const Event *event)
{
    const IrFunction *callee = call->signature.function;
    Arena *arena = call->watch->arena;
    bool written = true;
    ARRAY_EACH (i, callee->parameters) {
        const IrParameter *parameter = &callee->parameters.items[i];
        const EventSpan *span = parameter->attributes & IR_SRET ? &event->span : &event->arguments[i].filled;
        for (uint32_t at = 0; at < span->size; at++)
            written &= transfer(call, parameter->type->space, (uint64_t)call->arguments[i]->bits + at,
                                &span->bytes[at].bits, 1, true);
    }
    if (call->signature.result_in_memory) {
        uint8_t *bytes = arena_allocate(arena, callee->result.type->store_size);
        interpreter_pack(arena, callee->result.type, event->results, bytes);
        written &= transfer(call, SPACE_PRIVATE, wave_vgpr(call->wave, 0, call->lane), bytes,
                            (uint32_t)callee->result.type->store_size, true);
    }
    return written;
}

static void write_results_in_registers(Call *call, const Event *event)
{
    const Signature *s = &call->signature;
    for (uint32_t i = 0; !s->result_in_memory && i < s->result.count; i++) {
        uint64_t junk = memory_hash(call->watch->trial->seed, event->order);
        wave_set_vgpr(call->wave, i, call->lane,
                      part_word(&s->result.items[i], event->results, s->function->result.attributes, junk));
    }
}

/* ---- The hooks ---- */

/* The implicit inputs that every function on the way to the callee must hand on. */
static unsigned inputs_to_pass(const Watch *w, const IrFunction *callee)
{
    static const struct {
        IrDeclinedInput declined;
        unsigned input;
    } rows[] = {
        {IR_NO_DISPATCH_PTR, PASSES_DISPATCH},
        {IR_NO_QUEUE_PTR, PASSES_QUEUE},
        {IR_NO_IMPLICITARG_PTR, PASSES_HIDDEN_ARGUMENTS},
        {IR_NO_DISPATCH_ID, PASSES_DISPATCH_ID},
        {IR_NO_WORKGROUP_ID_X, PASSES_GROUP_ID_X},
        {IR_NO_WORKGROUP_ID_Y, PASSES_GROUP_ID_X << 1},
        {IR_NO_WORKGROUP_ID_Z, PASSES_GROUP_ID_X << 2},
        {IR_NO_WORKITEM_ID_X, PASSES_ITEM_ID_X},
        {IR_NO_WORKITEM_ID_Y, PASSES_ITEM_ID_X << 1},
        {IR_NO_WORKITEM_ID_Z, PASSES_ITEM_ID_X << 2},
    };
    const Reach *reach = subject_reach(w->subject, w->trial->function);
    if (reach->uses.graphics_convention || callee->convention == CONVENTION_GFX ||
        w->subject->target.system != SYSTEM_HSA)
        return 0;
    unsigned inputs = 0;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!((reach->uses.declined_inputs | callee->declined_inputs) & rows[i].declined))
            inputs |= rows[i].input;
    return inputs;
}

/* A call through a pointer says for itself how its callee is called. NULL unless that is the next event. */
static const IrFunction *expected_callee(Watch *w, Wave *wave, String name, uint64_t exec)
{
    unsigned number = wave_number(wave) * w->trial->wave_size + bits_trailing_zeros(exec & w->trial->exec);
    const Cursor *cursor = exec & w->trial->exec ? watch_find_cursor(w, wave_group_id(wave), number) : NULL;
    if (!cursor || cursor->next == cursor->end || !is_call_of(cursor->next, name))
        return NULL;
    return cursor->next->instruction->callee;
}

const char *watch_call(void *state, Wave *wave, String name, uint64_t exec)
{
    Watch *w = state;
    const IrFunction *declared = subject_find_declaration(w->subject, name);
    if (!declared)
        declared = expected_callee(w, wave, name, exec);
    if (!declared && w->expected->ending != ENDING_DONE && string_starts_with(name, STRING("0x")))
        return "the code makes a call that the IR does not";
    if (!declared) {
        text_format(watch_complain(w, 0, NULL), "the code calls @%.*s, which the IR does not declare",
                    STRING_ARGUMENTS(name));
        return "an unknown function is called";
    }
    wave_check_call(wave, inputs_to_pass(w, declared));
    Call call = {w, wave};
    const Event *events[MAX_WAVE_SIZE] = {0};
    EACH_BIT (lane, exec & w->trial->exec) {
        unsigned number = wave_number(wave) * w->trial->wave_size + lane;
        Cursor *cursor = watch_find_cursor(w, wave_group_id(wave), number);
        uint64_t item = launch_item(&w->trial->launch, wave_group_id(wave), number);
        call.lane = lane;
        events[lane] = declared->is_pure ? find_pure_call(&call, cursor, name)
                                         : take_next_call(&call, cursor, item, name);
        if (!events[lane] && !declared->is_pure)
            return "the code makes a call that the IR does not";
        if (events[lane] && !write_results_in_memory(&call, events[lane]))
            text_put(watch_complain(w, item, events[lane]),
                     "the place for the call's result is not in memory");
        w->has_left |= events[lane] && event_never_returns(events[lane]);
    }
    if (w->has_left)
        return "a function is called that does not return";
    wave_clobber(wave, declared->convention);
    EACH_BIT (lane, exec) {
        call.lane = lane;
        if (events[lane])
            write_results_in_registers(&call, events[lane]);
    }
    return NULL;
}

/* A compiler may give an internal function any convention that its callers know of. */
bool watch_describe_callee(void *state, String name, Callee *callee)
{
    Watch *w = state;
    const IrFunction *function = subject_find_function(w->subject, name);
    if (!function || function->symbol.linkage == LINKAGE_INTERNAL ||
        convention_is_entry(function->convention))
        return false;
    Signature s = signature_of(w->subject, w->arena, function);
    const Reach *reach = subject_reach(w->subject, w->trial->function);
    *callee = (Callee){function->convention, s.result_in_memory ? 0 : s.result.count,
                       reach->uses.intrinsics[IR_amdgcn_writelane], trial_replaces(w->trial, function)};
    return true;
}
