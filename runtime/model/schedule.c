/* Round-robin scheduling of the running groups, with Brent's cycle detection to prove a deadlock: a launch
 * that comes back to an earlier state, with memory unchanged, will go round for ever. */
#include "runtime/model/schedule.h"

typedef struct {
    Arena *arena;
    const Launch *launch;
    const GroupRunner *runner;
    uint32_t next_id[3];
    bool has_next;
    IndexArray running, free_slots;
    uint32_t room; /* for running groups */

    uint64_t idle_rounds; /* in a row */
    uint64_t remembered;  /* the fingerprint after the last of them whose number is a power of two */
} Schedule;

static void advance_id(Schedule *s)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        if (++s->next_id[axis] < launch_group_count(s->launch, axis))
            return;
        s->next_id[axis] = s->launch->first_group[axis];
    }
    s->has_next = false;
}

/* Gives whether the group has finished. */
static bool give_turn(Schedule *s, uint32_t slot)
{
    if (!s->runner->run(s->runner->state, slot))
        return false;
    ARRAY_PUSH(s->arena, s->free_slots, slot);
    return true;
}

/* Gives whether any group has finished. */
static bool run_round(Schedule *s)
{
    uint32_t before = s->running.count;
    s->running.count = 0;
    for (uint32_t i = 0; i < before; i++) {
        uint32_t slot = s->running.items[i];
        if (!give_turn(s, slot))
            s->running.items[s->running.count++] = slot;
    }
    return s->running.count < before;
}

static void start_groups(Schedule *s)
{
    while (s->has_next && s->running.count < s->room) {
        uint32_t slot = s->free_slots.count ? ARRAY_POP(s->free_slots) : s->running.count;
        s->runner->start(s->runner->state, slot, s->next_id);
        advance_id(s);
        s->idle_rounds = 0;
        if (!give_turn(s, slot))
            ARRAY_PUSH(s->arena, s->running, slot);
    }
}

static bool repeats_a_state(Schedule *s)
{
    uint64_t fingerprint = 0;
    ARRAY_EACH (i, s->running)
        fingerprint = memory_hash(fingerprint, s->runner->fingerprint(s->runner->state, s->running.items[i]));
    if (s->idle_rounds && fingerprint == s->remembered)
        return true;
    if (bits_is_power_of_two(++s->idle_rounds))
        s->remembered = fingerprint;
    return false;
}

static const char *describe_deadlock(const Schedule *s)
{
    Text text = {.arena = s->arena};
    text_put(&text, "deadlock: no wave can change what this loop waits for");
    if (s->has_next)
        text_format(&text, "; only %u work-groups run at once, and the others have not started",
                    s->running.count);
    return text_terminated(&text);
}

const char *schedule_groups(Arena *arena, const Launch *launch, unsigned wave_size, const GroupRunner *runner)
{
    uint32_t waves_a_group = (launch->group[0] * launch->group[1] * launch->group[2] - 1) / wave_size + 1;
    uint32_t most_groups = RESIDENT_WAVES / waves_a_group;
    Schedule s = {arena, launch, runner, .has_next = true, .room = 1};
    memcpy(s.next_id, launch->first_group, sizeof s.next_id);
    start_groups(&s);
    while (s.running.count) {
        uint64_t changes = *runner->changes;
        bool has_finished = run_round(&s);
        bool is_idle = !has_finished && *runner->changes == changes;
        if (!is_idle)
            s.idle_rounds = 0;
        bool is_stuck = is_idle && repeats_a_state(&s);
        bool may_grow = s.has_next && s.room < most_groups;
        if (is_stuck && !may_grow)
            return describe_deadlock(&s);
        /* Each running group takes memory, so those that may only be slow gain company slowly. One idle
         * round cannot tell which they are. */
        if (is_stuck)
            s.room = MIN(2 * s.room, most_groups);
        else if (may_grow && !has_finished && s.idle_rounds != 1)
            s.room++;
        start_groups(&s);
    }
    return NULL;
}
