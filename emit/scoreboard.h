/* The scoreboard of the wait pass: which registers are *pending*, and how long ago each became so. A register
 * is pending on a counter while an outstanding operation of that counter has yet to write it, or to read it.
 *
 * The operations of each counter are numbered as they issue, and each register remembers the number of its
 * own. A wait for "at most N outstanding" proves that all but the N newest have finished. So it only has to
 * move one mark, `finished`, and every register with a number up to that mark stops being pending at once. */
#pragma once

#include "mir/registers.h"
#include "target/counters.h"

/* The scoreboard is indexed by *keys*. A key is a Register, or one of these facts, which stay pending just as
 * a register does. They take numbers that no writable register has. */
enum {
    KEY_NEWEST = REG_UNUSED, /* the counter's latest operation, whatever it is */
    KEY_OUT_OF_ORDER,        /* an operation that can overtake others, so only a wait for 0 proves anything */
    KEY_SLOW,                /* an operation whose result may arrive after that of a later vector load */
    KEY_SCALAR_READ,         /* a scalar load of memory that a vector store could change before it is read */
    KEY_LDS_WRITE,           /* a vector load whose data goes to LDS */
    KEY_DIRECT_LOAD, /* a load that has a result to write, on a counter whose other operations only read */
};

/* Numbers mean nothing in another block, so what flows between blocks is a *distance*: how many operations
 * the counter has issued since the one that the key waits for. That is also the count to wait for. */
typedef struct {
    uint16_t key;
    uint8_t counter;
    uint8_t distance;
} Pending;

typedef ARRAY(Pending) PendingList;

typedef struct {
    Arena *arena;
    Counter counter_end;          /* the family has none from this one on */
    uint8_t limit[COUNTER_COUNT]; /* the count that means no wait; 0 if the family lacks the counter */

    /* Operation numbers. */
    uint32_t issued[COUNTER_COUNT];      /* the newest */
    uint32_t finished[COUNTER_COUNT];    /* the newest that is known to have finished */
    uint32_t block_start[COUNTER_COUNT]; /* those up to this are left over from other blocks */
    uint32_t *number[COUNTER_COUNT];     /* by key */

    /* These spare a search of the whole table. */
    unsigned busy;                   /* the set of counters with something pending */
    uint8_t suspects[REG_COUNT];     /* for each key, the set of counters on which it may be pending */
    uint8_t already_seen[REG_COUNT]; /* the same kind of set, used while merging; otherwise empty */
    PendingList touched;             /* all that has been pending in this block, without distances */
} Scoreboard;

Scoreboard *scoreboard_new(Arena *arena, const Target *target);

/* Forgets everything, and makes pending what the list says. */
void scoreboard_enter_block(Scoreboard *scoreboard, const PendingList *entering);
/* Adds what is pending now to a successor's list, keeping the shorter of two distances. Returns whether the
 * list changed. */
bool scoreboard_merge_into(Scoreboard *scoreboard, PendingList *entering);

/* Counts one more operation, for which KEY_NEWEST then waits. */
void scoreboard_issue(Scoreboard *scoreboard, Counter counter);
/* Makes a key wait for the counter's newest operation. */
void scoreboard_mark(Scoreboard *scoreboard, unsigned key, Counter counter);

/* Whether a key is pending on any of that set of counters. */
bool scoreboard_is_pending(const Scoreboard *scoreboard, unsigned key, unsigned counters);
/* Tightens the wait so that the key is no longer pending on those counters. The caller must then apply it. */
void scoreboard_require(Scoreboard *scoreboard, unsigned key, unsigned counters, Wait *wait);
/* Records what is known to have finished after the wait. */
void scoreboard_apply(Scoreboard *scoreboard, Wait wait);
