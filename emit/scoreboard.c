/* The scoreboard of the wait pass. scoreboard.h explains its numbers and distances. */
#include "emit/scoreboard.h"

/* More than any distance. A block's numbers start so far on that what enters it can be numbered backwards. */
enum { ROOM_FOR_DISTANCES = 64 };

static unsigned set_of(Counter counter)
{
    return 1U << counter;
}

Scoreboard *scoreboard_new(Arena *arena, const Target *target)
{
    Scoreboard *scoreboard = ARENA_NEW(arena, Scoreboard);
    scoreboard->arena = arena;
    const CounterTable *table = target_family(target)->counters;
    for (unsigned i = 0; i < table->wait_count; i++) {
        const WaitInstruction *wait = &table->waits[i];
        for (const CounterField *field = wait->fields; field < wait->fields + wait->field_count; field++) {
            scoreboard->limit[field->counter] = (uint8_t)counter_field_limit(field);
            scoreboard->counter_end = MAX(scoreboard->counter_end, field->counter + 1U);
        }
    }
    for (Counter counter = 0; counter < scoreboard->counter_end; counter++)
        scoreboard->number[counter] = ARENA_ARRAY(arena, uint32_t, REG_COUNT);
    return scoreboard;
}

static bool is_pending_on(const Scoreboard *scoreboard, unsigned key, Counter counter)
{
    return scoreboard->number[counter][key] > scoreboard->finished[counter];
}

bool scoreboard_is_pending(const Scoreboard *scoreboard, unsigned key, unsigned counters)
{
    for (unsigned left = counters; left; left &= left - 1)
        if (is_pending_on(scoreboard, key, bits_trailing_zeros(left)))
            return true;
    return false;
}

/* A wait's field cannot hold a long distance. A shorter one waits for more than it must, which is safe. */
static uint8_t distance_of(const Scoreboard *scoreboard, unsigned key, Counter counter)
{
    uint32_t distance = scoreboard->issued[counter] - scoreboard->number[counter][key];
    uint32_t longest = scoreboard->limit[counter] - 1U;
    return (uint8_t)MIN(distance, longest);
}

static inline void make_pending(Scoreboard *scoreboard, unsigned key, Counter counter, unsigned distance)
{
    bool is_new_in_block = scoreboard->number[counter][key] <= scoreboard->block_start[counter];
    if (is_new_in_block)
        ARRAY_PUSH(scoreboard->arena, scoreboard->touched, (Pending){(uint16_t)key, (uint8_t)counter});
    scoreboard->number[counter][key] = scoreboard->issued[counter] - distance;
    scoreboard->suspects[key] |= set_of(counter);
    scoreboard->busy |= set_of(counter);
}

void scoreboard_mark(Scoreboard *scoreboard, unsigned key, Counter counter)
{
    make_pending(scoreboard, key, counter, 0);
}

void scoreboard_issue(Scoreboard *scoreboard, Counter counter)
{
    scoreboard->issued[counter]++;
    make_pending(scoreboard, KEY_NEWEST, counter, 0);
}

/* ---- Waits ---- */

void scoreboard_require(Scoreboard *scoreboard, unsigned key, unsigned counters, Wait *wait)
{
    for (unsigned left = scoreboard->suspects[key] & counters; left; left &= left - 1) {
        Counter counter = bits_trailing_zeros(left);
        if (!is_pending_on(scoreboard, key, counter))
            continue;
        if (is_pending_on(scoreboard, KEY_OUT_OF_ORDER, counter))
            wait->count[counter] = 0;
        else
            wait->count[counter] = MIN(wait->count[counter], distance_of(scoreboard, key, counter));
    }
    scoreboard->suspects[key] &= ~counters;
}

void scoreboard_apply(Scoreboard *scoreboard, Wait wait)
{
    for (Counter counter = 0; counter < scoreboard->counter_end; counter++) {
        unsigned count = wait.count[counter];
        if (count == NO_WAIT)
            continue;
        /* If operations finish out of order, any of them may be among those that are left. */
        if (count > 0 && is_pending_on(scoreboard, KEY_OUT_OF_ORDER, counter))
            continue;
        uint32_t newest_finished = scoreboard->issued[counter] - count;
        scoreboard->finished[counter] = MAX(scoreboard->finished[counter], newest_finished);
        if (count == 0)
            scoreboard->busy &= ~set_of(counter);
    }
}

/* ---- From block to block ---- */

void scoreboard_enter_block(Scoreboard *scoreboard, const PendingList *entering)
{
    scoreboard->touched.count = 0;
    scoreboard->busy = 0;
    for (Counter counter = 0; counter < scoreboard->counter_end; counter++) {
        scoreboard->finished[counter] = scoreboard->issued[counter];
        scoreboard->block_start[counter] = scoreboard->issued[counter];
        scoreboard->issued[counter] += ROOM_FOR_DISTANCES;
    }
    ARRAY_EACH (i, *entering) {
        Pending entry = entering->items[i];
        make_pending(scoreboard, entry.key, entry.counter, entry.distance);
    }
}

bool scoreboard_merge_into(Scoreboard *scoreboard, PendingList *entering)
{
    bool changed = false;

    /* First shorten the distances that the list already has. */
    ARRAY_EACH (i, *entering) {
        Pending *entry = &entering->items[i];
        if (!is_pending_on(scoreboard, entry->key, entry->counter))
            continue;
        scoreboard->already_seen[entry->key] |= set_of(entry->counter);
        uint8_t distance = distance_of(scoreboard, entry->key, entry->counter);
        if (distance < entry->distance) {
            entry->distance = distance;
            changed = true;
        }
    }

    /* Then add what it lacks. */
    ARRAY_EACH (i, scoreboard->touched) {
        Pending entry = scoreboard->touched.items[i];
        if (scoreboard->already_seen[entry.key] & set_of(entry.counter)) {
            scoreboard->already_seen[entry.key] &= ~set_of(entry.counter);
        } else if (is_pending_on(scoreboard, entry.key, entry.counter)) {
            entry.distance = distance_of(scoreboard, entry.key, entry.counter);
            ARRAY_PUSH(scoreboard->arena, *entering, entry);
            changed = true;
        }
    }
    return changed;
}
