/* Gives each work-item a cursor into its events, runs the code, and sees that every cursor reached its end.
 * Work-items are not ordered among themselves, since the compiler decides which divergent lanes go first. */
#include "runtime/compare/watch/cursor.h"

#include "runtime/cases/notation.h"
#include "runtime/compare/kernel_metadata.h"
#include "runtime/compare/printing.h"

enum { SPARE_INSTRUCTIONS = 200000, INSTRUCTIONS_A_UNIT_OF_WORK = 1000 };

/* ---- Cursors ---- */

static bool is_required(const Event *event)
{
    if (event->kind == EVENT_CALL || event->kind == EVENT_PURE_CALL)
        return event->kind == EVENT_CALL;
    for (uint32_t i = 0; i < event->span.size; i++)
        if (!event->span.bytes[i].is_optional)
            return true;
    return false;
}

static void move_to(Watch *w, Cursor *cursor, const Event *event)
{
    while (event < cursor->end && !is_required(event))
        event++;
    cursor->next = event;
    cursor->pending_count = 0;
    if (event == cursor->end || event->kind == EVENT_CALL)
        return;
    cursor->is_pending = ARENA_UNCLEARED(w->arena, bool, event->span.size);
    for (uint32_t i = 0; i < event->span.size; i++) {
        cursor->is_pending[i] = !event->span.bytes[i].is_optional;
        cursor->pending_count += cursor->is_pending[i];
    }
}

void watch_advance(Watch *w, Cursor *cursor)
{
    move_to(w, cursor, cursor->next + 1);
}

static void make_cursors(Watch *w)
{
    ARRAY_EACH (i, w->expected->events) {
        const Event *event = &w->expected->events.items[i];
        if (!w->cursors.count || ARRAY_LAST(w->cursors).item != event->item)
            ARRAY_PUSH(w->arena, w->cursors, (Cursor){event->item, event});
        ARRAY_LAST(w->cursors).end = event + 1;
    }
    ARRAY_EACH (i, w->cursors)
        move_to(w, &w->cursors.items[i], w->cursors.items[i].first);
}

Cursor *watch_find_cursor(const Watch *w, const uint32_t group[3], unsigned number)
{
    uint64_t item = launch_item(&w->trial->launch, group, number);
    uint32_t low = 0, high = w->cursors.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (w->cursors.items[middle].item < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low < w->cursors.count && w->cursors.items[low].item == item ? &w->cursors.items[low] : NULL;
}

/* ---- Complaints ---- */

Text *watch_complain(Watch *w, uint64_t item, const Event *event)
{
    Text *text = &w->complaint;
    if (text->length) {
        text = ARENA_NEW(w->arena, Text);
        text->arena = w->arena;
        return text;
    }
    w->complaint_location = event ? event->instruction->location : NO_LOCATION;
    if (w->trial->function->convention == CONVENTION_KERNEL)
        text_format(text, "work-item %u of group %llu: ", (unsigned)(item % MAX_GROUP_SIZE),
                    (unsigned long long)(item / MAX_GROUP_SIZE));
    else
        text_format(text, "lane %u: ", (unsigned)item);
    return text;
}

void watch_complain_of_missing(Watch *w, const Cursor *cursor)
{
    const Event *event = cursor->next;
    Text *text = watch_complain(w, cursor->item, event);
    if (event->kind == EVENT_CALL) {
        text_put(text, "the code does not call ");
        notation_write_name(text, '@', event->instruction->callee->symbol.name);
    } else if (event->kind == EVENT_LOAD) {
        text_put(text, "the code lacks this volatile load, or makes it out of order or through a cache");
    } else {
        text_put(text, "the code lacks this volatile store, or makes it out of order, through a cache or "
                       "with another value");
    }
}

/* ---- The run ---- */

static void set_hooks(Watch *w, Simulation *simulation)
{
    const Outcome *expected = w->expected;
    simulation->observer_state = w;
    ARRAY_EACH (i, expected->events)
        w->has_volatile_events |= expected->events.items[i].instruction->op != IR_CALL;
    /* Closed memory has its own bounds. A scalar buffer load may run early, and helper lanes load too. */
    const Reach *reach = subject_reach(w->subject, w->trial->function);
    w->forbids_stray_loads = w->trial->memory.invent && !reach->uses.dereferenceable &&
                             !reach->uses.intrinsics[IR_amdgcn_s_buffer_load] &&
                             !w->trial->takes_derivatives && !w->trial->switches_lanes;
    simulation->observe = watch_access;
    simulation->barriers = simulation->interrupts = 0;
    /* A run that stopped early has not shown all the races that the IR has. */
    if (expected->ending == ENDING_DONE)
        simulation->may_race = watch_may_race;
    if (w->subject->native)
        return;
    simulation->external_state = w;
    simulation->describe_callee = watch_describe_callee;
    if (w->trial->memory.invent)
        simulation->call_external = watch_call;
    simulation->calls_outside_addresses = w->trial->memory.invent && reach->uses.indirect_call;
}

/* What the code did to other waves and to the host, even if no value shows it. */
static const char *signal_difference(const Watch *w, const Simulation *simulation)
{
    const uint32_t *group = w->trial->launch.group;
    bool has_several_waves = group[0] * group[1] * group[2] > w->trial->wave_size;
    if (has_several_waves && simulation->barriers < w->expected->barriers)
        return "the code passes fewer barriers than the IR";
    if (simulation->interrupts &&
        !subject_reach(w->subject, w->trial->function)->uses.intrinsics[IR_amdgcn_s_sendmsg])
        return "the code interrupts the host, and the IR does not";
    return NULL;
}

Outcome watch_simulate(Subject *subject, const Trial *trial, const Outcome *expected)
{
    Arena *arena = trial->memory.arena;
    const char *misstatement = kernel_metadata_difference(subject, arena, trial->function);
    if (misstatement)
        return (Outcome){ENDING_FAULT, misstatement, .is_hazard = true};
    Watch w = {subject, trial, expected, arena, .complaint.arena = arena};
    make_cursors(&w);
    Simulation unwatched = subject->simulation;
    set_hooks(&w, &subject->simulation);
    Outcome got =
        subject_simulate(subject, trial, SPARE_INSTRUCTIONS + INSTRUCTIONS_A_UNIT_OF_WORK * expected->work);
    bool both_end = got.ending == ENDING_DONE && expected->ending == ENDING_DONE;
    const char *wrong_signal = both_end ? signal_difference(&w, &subject->simulation) : NULL;
    unwatched.statistics = subject->simulation.statistics;
    subject->simulation = unwatched;

    for (uint32_t i = 0; got.ending == ENDING_DONE && expected->ending != ENDING_TRAP && i < w.cursors.count;
         i++)
        if (w.cursors.items[i].next != w.cursors.items[i].end)
            watch_complain_of_missing(&w, &w.cursors.items[i]);
    if (w.has_left)
        got.ending = ENDING_CALLS_OUT;
    if (w.complaint.length) {
        got.wrong_event = text_terminated(&w.complaint);
        got.location = w.complaint_location;
    } else if (wrong_signal) {
        got.wrong_event = wrong_signal;
    } else if (got.ending == expected->ending) {
        got.wrong_event = printing_difference(arena, expected, "the IR", &got, "the code");
    }
    return got;
}
