/* The order in which a launch's work-groups run, for the interpreter and the simulator alike.
 *
 * Groups run one after another, each to its end. Only when one seems to wait do more start beside it. */
#pragma once

#include "runtime/model/launch.h"

enum {
    RESIDENT_WAVES = 4096, /* that run at once; a GPU holds some thousands */
    /* A wave's turn ends at a backward jump, after this many trips that poll memory and change nothing, */
    IDLE_TRIPS_A_TURN = 16,
    STEPS_A_WAVE_TURN = 1 << 16, /* or after this many steps. */
    /* A group's turn ends when one of its waves has been idle, or after this many steps. */
    STEPS_A_GROUP_TURN = 1 << 20,
};

/* A running group has a slot, a small number that is used again when the group has finished. */
typedef struct {
    void *state;
    /* Slots are first used in order, from 0. */
    void (*start)(void *state, uint32_t slot, const uint32_t id[3]);
    /* Gives the group a turn, and tells whether it has finished. */
    bool (*run)(void *state, uint32_t slot);
    /* A hash of all that decides what the group does next, except what `changes` covers. */
    uint64_t (*fingerprint)(void *state, uint32_t slot);
    /* Rises whenever memory changes, and whenever a wave reads something else that may, such as a clock. */
    const uint64_t *changes;
} GroupRunner;

/* Gives NULL when every group has finished. Otherwise it has proved that they never will, and says so. The
 * group that had the last turn is then one of those that wait. */
const char *schedule_groups(Arena *arena, const Launch *launch, unsigned wave_size,
                            const GroupRunner *runner);

/* Follows one wave's turn. */
typedef struct {
    uint64_t changes; /* at the last backward jump */
    uint32_t idle_trips;
    bool has_polled; /* since then: it has read memory in a way that can show another wave's store */
} Turn;

/* Call it at each backward jump. Gives whether the wave seems to wait for another. */
static inline bool turn_is_idle(Turn *turn, uint64_t changes)
{
    turn->idle_trips += turn->has_polled && turn->changes == changes;
    turn->changes = changes;
    turn->has_polled = false;
    if (turn->idle_trips < IDLE_TRIPS_A_TURN)
        return false;
    turn->idle_trips = 0;
    return true;
}
