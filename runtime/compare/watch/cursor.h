/* What the parts of the watch share: how far each work-item has come through its events. */
#pragma once

#include "runtime/compare/watch/watch.h"

typedef struct {
    uint64_t item;
    const Event *first, *end;
    const Event *next; /* the first that the code has still to make; never a pure call */
    /* Of an access, which the code may make in pieces: the bytes that it has not touched yet. */
    bool *is_pending;
    uint32_t pending_count;
    /* The latest piece of a volatile access to global memory, and the event that it belongs to. */
    MemoryAccess latest;
    const Event *latest_event;
} Cursor;

typedef struct {
    Subject *subject;
    const Trial *trial;
    const Outcome *expected;
    Arena *arena;
    ARRAY(Cursor) cursors; /* in the order of their items */
    bool has_volatile_events, forbids_stray_loads;
    Text complaint; /* the first one */
    Location complaint_location;
    bool has_left; /* the code has made a call that does not return */
} Watch;

/* watch.c */
/* NULL if the work-item has no events. */
Cursor *watch_find_cursor(const Watch *w, const uint32_t group[3], unsigned number);
void watch_advance(Watch *w, Cursor *cursor);
/* Starts a complaint about a work-item, and gives the text to go on with. Only the first is kept. */
Text *watch_complain(Watch *w, uint64_t item, const Event *event);
void watch_complain_of_missing(Watch *w, const Cursor *cursor);

/* accesses.c and calls.c have the simulator's hooks, whose state is the Watch. */
void watch_access(void *state, const MemoryAccess *access);
bool watch_may_race(void *state, Segment segment, uint64_t address, unsigned size);
const char *watch_call(void *state, Wave *wave, String name, uint64_t exec);
bool watch_describe_callee(void *state, String name, Callee *callee);
