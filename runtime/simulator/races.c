/* Finds races between waves by happens-before, with vector clocks, so that the order in which the waves
 * happen to run does not matter.
 *
 * Each byte of LDS and global memory remembers its last write and the reads since. Time is counted in the
 * tickets of a wave's wait counters, because an access is over only once the wave has waited for it. A
 * barrier tells every wave what the others had waited for; an atomic tells the next wave that uses its bytes.
 *
 * Groups mostly run one after another, so between groups there is one clock each: what a group has published
 * to any other is ordered before everything that follows a read from another group. That can miss a race, but
 * invents none. */
#include "runtime/simulator/wave.h"

#include <inttypes.h>

enum { PAGE_WORDS = 64 };

/* For each counter, the last ticket of one wave that is over. */
typedef struct {
    uint64_t tickets[COUNTER_COUNT];
} Progress;

/* What a wave knows. Accesses share clocks, so a wave that learns something makes a new one. */
typedef struct {
    bool has_acquired;    /* it follows a read from another group */
    bool has_invalidated; /* and then an invalidation of the caches that groups do not share */
    Progress waves[];     /* of its own group */
} Clock;

/* A group's identity, which outlasts its run. */
typedef struct {
    unsigned wave_count;
    Progress published[];
} History;

/* One run of a memory instruction. It is reused once nothing refers to it, so a long loop takes no more
 * memory than a short one. */
typedef struct Event {
    struct Event *next_spare;
    unsigned references;
    const Step *step;
    History *history;
    uint64_t ticket;
    uint8_t counter, wave, kind;
    /* What a wave learns if it synchronizes with this write. */
    const Clock *known;
    Progress for_group, for_device;
} Event;

typedef struct Record {
    struct Record *next;
    Event *event;
    unsigned bytes; /* a bit for each of the word's */
} Record;

typedef struct {
    Record *writes, *reads;
} Word;

typedef struct {
    uint64_t number;
    Word words[PAGE_WORDS];
} Page;

typedef struct {
    Event *earlier, *later;
    Segment segment;
    uint64_t address;
} Race;

typedef struct {
    Wave *wave;
    const Clock *known;
    const Clock *visible;   /* what it knew when it last invalidated its compute unit's cache */
    Event *event;           /* its latest */
    Clock *learning;        /* `known`, if no earlier event shares it */
    uint64_t written_back;  /* the ticket of its latest buffer_wbl2 */
    const Clock *signalled; /* what it knew when it signalled a split barrier; NULL if it has not */
    Progress when_signalled;
    Race suspect; /* a race unless its read turns out to start a compare-and-swap loop */
} Racer;

typedef struct GroupRaces {
    History *history;
    Racer racers[MAX_GROUP_WAVES];
} GroupRaces;

typedef struct Races {
    Arena *arena;
    NameTable *pages; /* by the bytes of their numbers */
    Page *recent_page;
    Record *spare_records;
    Event *spare_events;
    History *history; /* these two are of the group whose turn it is */
    Racer *racers;
} Races;

/* ---- Clocks ---- */

static Clock *copy_clock(const Races *races, const Clock *clock)
{
    size_t size = sizeof(Clock) + races->history->wave_count * sizeof(Progress);
    Clock *copy = arena_allocate(races->arena, size);
    return clock ? memcpy(copy, clock, size) : copy;
}

static void advance(Progress *progress, const Progress *other)
{
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        progress->tickets[counter] = MAX(progress->tickets[counter], other->tickets[counter]);
}

static void join(Clock *clock, const Clock *other, unsigned wave_count)
{
    clock->has_acquired |= other->has_acquired;
    clock->has_invalidated |= other->has_invalidated;
    for (unsigned i = 0; i < wave_count; i++)
        advance(&clock->waves[i], &other->waves[i]);
}

/* `in_order` has a bit for each counter whose accesses need no wait. */
static Progress progress_of(const Wave *wave, unsigned in_order)
{
    Progress progress;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const Queue *queue = &wave->queues[counter];
        progress.tickets[counter] = in_order >> counter & 1 ? queue->issued : queue->retired;
    }
    return progress;
}

static unsigned ordered_within_group(const Wave *wave)
{
    return wave->hardware->orders_group_accesses ? 1 << COUNTER_VM : 0;
}

/* gfx942's groups need not share a second-level cache, so stores must also have been written back. */
static Progress progress_for_device(const Racer *racer)
{
    Progress progress = progress_of(racer->wave, 0);
    if (racer->wave->hardware->needs_write_back)
        progress.tickets[COUNTER_VM] = MIN(progress.tickets[COUNTER_VM], racer->written_back);
    return progress;
}

static Clock *clock_to_change(const Races *races, Racer *racer)
{
    if (!racer->learning)
        racer->known = racer->learning = copy_clock(races, racer->known);
    return racer->learning;
}

static void acquire(Races *races, Racer *racer, const Event *write)
{
    History *history = write->history;
    if (history == races->history) {
        Clock *known = clock_to_change(races, racer);
        join(known, write->known, history->wave_count);
        advance(&known->waves[write->wave], &write->for_group);
        return;
    }
    for (unsigned i = 0; i < history->wave_count; i++)
        advance(&history->published[i], &write->known->waves[i]);
    advance(&history->published[write->wave], &write->for_device);
    if (!racer->known->has_acquired)
        clock_to_change(races, racer)->has_acquired = true;
}

static bool is_same_wave(const Event *a, const Event *b)
{
    return a->history == b->history && a->wave == b->wave;
}

static bool precedes(const Races *races, const Event *event, const Clock *clock)
{
    if (event->history == races->history)
        return event->ticket <= clock->waves[event->wave].tickets[event->counter];
    return clock->has_acquired &&
           event->ticket <= event->history->published[event->wave].tickets[event->counter];
}

/* ---- Events ---- */

/* Points `reference` at `event`. Either may be NULL. */
static void refer(Races *races, Event **reference, Event *event)
{
    Event *old = *reference;
    *reference = event;
    if (event)
        event->references++;
    if (old && --old->references == 0) {
        old->next_spare = races->spare_events;
        races->spare_events = old;
    }
}

/* Either event of `race` may be NULL. */
static void set_suspect(Races *races, Racer *racer, Race race)
{
    refer(races, &racer->suspect.earlier, race.earlier);
    refer(races, &racer->suspect.later, race.later);
    racer->suspect = race;
}

/* ---- Conflicts ---- */

static _Noreturn void report(Wave *wave, const Race *race, const char *reason)
{
    static const char *const verbs[] = {
        [ACCESS_LOAD] = "reads", [ACCESS_STORE] = "writes", [ACCESS_ATOMIC] = "updates"};
    const Event *earlier = race->earlier, *later = race->later;
    Text place = {.arena = wave->group->arena};
    if (race->segment == SEGMENT_LDS)
        text_format(&place, "LDS offset %" PRIu64, race->address);
    else
        memory_describe(&place, wave->group->simulation->memory, race->address);
    wave->step = later->step;
    wave_fault(wave, "race: wave %u %s %s, which wave %u%s %s at %s; %s", later->wave, verbs[later->kind],
               text_terminated(&place), earlier->wave,
               earlier->history == later->history ? "" : " of another group", verbs[earlier->kind],
               wave_name_step(wave, earlier->step), reason);
}

static _Noreturn void report_unordered(Wave *wave, const Race *race)
{
    report(wave, race, "no barrier or atomic, with a wait before it, orders them");
}

/* The wave whose plain read met an atomic, if it may yet go on to a compare-and-swap. Such a loop starts with
 * a plain read, and a stale value only costs it a trip. */
static Racer *find_hopeful_reader(Races *races, const Race *race)
{
    const Event *read = race->later, *other = race->earlier;
    if (read->kind != ACCESS_LOAD) {
        read = race->earlier;
        other = race->later;
    }
    if (read->kind != ACCESS_LOAD || other->kind != ACCESS_ATOMIC || read->history != races->history)
        return NULL;
    Racer *reader = &races->racers[read->wave];
    return reader->wave->state == WAVE_RUNNING ? reader : NULL;
}

/* Whether a load misses every cache that it does not share with the writer. */
static bool bypasses_caches(const Wave *wave, const MemoryAccess *access, bool is_from_group)
{
    if (wave->hardware->has_scope_field)
        return step_scope(wave->step) >= (is_from_group ? SEEN_BY_ENGINE : SEEN_BY_DEVICE);
    if (!wave->hardware->bypasses_by_level)
        return access->cache_bits & (MODIFIER_GLC | MODIFIER_DLC);
    return access->cache_bits & MODIFIER_GLC && (is_from_group || access->cache_bits & MODIFIER_DLC);
}

/* Whether a load may hit a line that was cached before the write that precedes it. */
static bool may_be_stale(const Races *races, const Racer *racer, const MemoryAccess *access,
                         const Event *write)
{
    const Group *group = racer->wave->group;
    if (access->kind != ACCESS_LOAD || access->segment != SEGMENT_GLOBAL)
        return false;
    if (access->lane == NO_LANE) /* no acquire invalidates the scalar cache */
        return true;
    if (bypasses_caches(racer->wave, access, write->history == races->history) ||
        group->simulation->allows_bare_barriers)
        return false;
    const Clock *clock = group->spans_compute_units ? racer->visible : racer->known;
    return write->history == races->history ? !precedes(races, write, clock) : !clock->has_invalidated;
}

static void check_conflict(Races *races, Racer *racer, const MemoryAccess *access, Event *earlier)
{
    const Simulation *simulation = racer->wave->group->simulation;
    if (is_same_wave(earlier, racer->event))
        return;
    if (earlier->kind == ACCESS_ATOMIC && access->kind == ACCESS_ATOMIC) {
        acquire(races, racer, earlier);
        return;
    }
    bool is_ordered = precedes(races, earlier, racer->known);
    if (is_ordered && !may_be_stale(races, racer, access, earlier))
        return;
    if (simulation->may_race(simulation->observer_state, access->segment, access->address, access->size)) {
        if (earlier->kind != ACCESS_LOAD && access->kind != ACCESS_STORE)
            acquire(races, racer, earlier);
        return;
    }
    Race race = {earlier, racer->event, access->segment, access->address};
    Racer *reader = find_hopeful_reader(races, &race);
    if (reader && !is_ordered)
        set_suspect(races, reader, race);
    else if (!is_ordered)
        report_unordered(racer->wave, &race);
    else if (!reader)
        report(racer->wave, &race, "it has not invalidated its cache since");
}

/* ---- What each word remembers ---- */

static Word *find_word(Races *races, Segment segment, uint64_t address)
{
    uint64_t index = (segment == SEGMENT_LDS ? SHARED_APERTURE + address : address) / 4;
    uint64_t number = index / PAGE_WORDS;
    Page *page = races->recent_page;
    if (!page || page->number != number)
        page = names_find(races->pages, (String){(const char *)&number, sizeof number});
    if (!page) {
        page = ARENA_NEW(races->arena, Page);
        page->number = number;
        names_add(races->arena, &races->pages, (String){(const char *)&page->number, sizeof number}, page);
    }
    races->recent_page = page;
    return &page->words[index % PAGE_WORDS];
}

static void remove_record(Races *races, Record **link)
{
    Record *record = *link;
    *link = record->next;
    refer(races, &record->event, NULL);
    record->next = races->spare_records;
    races->spare_records = record;
}

static void add_record(Races *races, Record **list, Event *event, unsigned bytes)
{
    Record *record = races->spare_records;
    if (record)
        races->spare_records = record->next;
    else
        record = ARENA_NEW(races->arena, Record);
    *record = (Record){*list, NULL, bytes};
    refer(races, &record->event, event);
    *list = record;
}

/* Checks the access against the records of those bytes. A write then takes the bytes from them. */
static void check_records(Races *races, Racer *racer, const MemoryAccess *access, Record **link,
                          unsigned bytes)
{
    while (*link) {
        Record *record = *link;
        if (access->segment == SEGMENT_LDS && record->event->history != races->history)
            record->bytes = 0; /* each group has LDS of its own */
        if (record->bytes & bytes)
            check_conflict(races, racer, access, record->event);
        if (access->kind != ACCESS_LOAD)
            record->bytes &= ~bytes;
        if (record->bytes)
            link = &record->next;
        else
            remove_record(races, link);
    }
}

/* Keeps each wave's latest read, and one read from the groups before, so that the list stays short. */
static void add_read(Races *races, Word *word, Event *read, unsigned bytes)
{
    Record *latest = word->reads;
    if (latest && is_same_wave(latest->event, read) && latest->bytes == bytes) {
        refer(races, &latest->event, read);
        return;
    }
    unsigned from_other_groups = 0;
    for (Record **link = &word->reads; *link;) {
        Record *record = *link;
        if (is_same_wave(record->event, read))
            record->bytes &= ~bytes;
        if (!record->bytes || (record->event->history != read->history && from_other_groups++))
            remove_record(races, link);
        else
            link = &record->next;
    }
    add_record(races, &word->reads, read, bytes);
}

static void access_word(Races *races, Racer *racer, const MemoryAccess *access, Word *word, unsigned bytes)
{
    check_records(races, racer, access, &word->writes, bytes);
    if (access->kind == ACCESS_LOAD) {
        add_read(races, word, racer->event, bytes);
        return;
    }
    check_records(races, racer, access, &word->reads, bytes);
    add_record(races, &word->writes, racer->event, bytes);
}

/* The lanes of one instruction share an event. */
static void start_event(Races *races, Racer *racer, const MemoryAccess *access)
{
    const Wave *wave = racer->wave;
    const Event *last = racer->event;
    if (last && last->counter == access->counter && last->ticket == access->ticket)
        return;
    /* LDS serves the accesses of all waves in one order. */
    unsigned in_order = ordered_within_group(wave) | (access->segment == SEGMENT_LDS ? 1 << COUNTER_LGKM : 0);
    Event *event = races->spare_events;
    if (event)
        races->spare_events = event->next_spare;
    else
        event = ARENA_NEW(races->arena, Event);
    *event = (Event){.step = wave->step,
                     .history = races->history,
                     .ticket = access->ticket,
                     .counter = access->counter,
                     .wave = (uint8_t)wave->number,
                     .kind = (uint8_t)access->kind,
                     .known = racer->known,
                     .for_group = progress_of(wave, in_order),
                     .for_device = progress_for_device(racer)};
    refer(races, &racer->event, event);
    racer->learning = NULL;
}

void races_check_access(Wave *wave, const MemoryAccess *access)
{
    Races *races = wave->group->races;
    Racer *racer = &races->racers[wave->number];
    start_event(races, racer, access);
    /* Compilers widen scalar loads over bytes that they do not use. */
    uint64_t address = access->address, left = access->lane == NO_LANE ? 1 : access->size;
    while (left) {
        unsigned skipped = address % 4, count = (unsigned)MIN(left, 4 - skipped);
        access_word(races, racer, access, find_word(races, access->segment, address),
                    (unsigned)bits_low_mask(count) << skipped);
        address += count;
        left -= count;
    }
    racer->event->known = racer->known; /* an atomic passes on what it has just learned */
}

/* ---- What the waves do besides ---- */

void races_resume_group(Group *group, GroupRaces *running)
{
    group->races->history = running->history;
    group->races->racers = running->racers;
}

GroupRaces *races_start_group(Group *group, GroupRaces *spare, Wave *const *waves, unsigned count)
{
    if (!group->races) {
        group->races = ARENA_NEW(group->arena, Races);
        group->races->arena = group->arena;
    }
    Races *races = group->races;
    GroupRaces *started = spare ? spare : ARENA_NEW(group->arena, GroupRaces);
    started->history = arena_allocate(group->arena, sizeof(History) + count * sizeof(Progress));
    started->history->wave_count = count;
    races_resume_group(group, started);
    const Clock *nothing = copy_clock(races, NULL);
    for (unsigned i = 0; i < count; i++) {
        refer(races, &races->racers[i].event, NULL);
        races->racers[i] = (Racer){waves[i], nothing, nothing};
    }
    return started;
}

static Progress progress_for_barrier(const Wave *wave)
{
    bool needs_no_wait = wave->state == WAVE_ENDED || wave->group->simulation->allows_bare_barriers;
    return progress_of(wave, needs_no_wait ? UINT32_MAX : ordered_within_group(wave));
}

void races_note_signal(Wave *wave)
{
    Racer *racer = &wave->group->races->racers[wave->number];
    racer->signalled = racer->known;
    racer->when_signalled = progress_for_barrier(wave);
    racer->learning = NULL;
}

/* A wave keeps what it has learned since its signal. */
static void leave_barrier(const Races *races, Racer *racer, const Clock *common)
{
    if (racer->signalled && racer->signalled != racer->known) {
        Clock *both = copy_clock(races, common);
        join(both, racer->known, races->history->wave_count);
        common = both;
    }
    racer->known = common;
    racer->signalled = NULL;
}

void races_meet(Group *group)
{
    Races *races = group->races;
    unsigned count = races->history->wave_count;
    Clock *common = copy_clock(races, NULL);
    const Clock *joined = NULL;
    for (unsigned i = 0; i < count; i++) {
        const Racer *racer = &races->racers[i];
        if (racer->suspect.later)
            report_unordered(racer->wave, &racer->suspect);
        Progress own = racer->signalled ? racer->when_signalled : progress_for_barrier(racer->wave);
        const Clock *known = racer->signalled ? racer->signalled : racer->known;
        if (known != joined)
            join(common, known, count);
        joined = known;
        advance(&common->waves[i], &own);
    }
    for (unsigned i = 0; i < count; i++)
        leave_barrier(races, &races->racers[i], common);
}

void races_note_compare_and_swap(Wave *wave)
{
    Races *races = wave->group->races;
    set_suspect(races, &races->racers[wave->number], (Race){0});
}

void races_note_write_back(Wave *wave)
{
    wave->group->races->racers[wave->number].written_back = wave->queues[COUNTER_VM].issued;
}

void races_note_invalidation(Wave *wave, Cache cache)
{
    Races *races = wave->group->races;
    Racer *racer = &races->racers[wave->number];
    if (cache == CACHE_OF_UNIT) {
        racer->visible = racer->known;
    } else if (racer->known->has_acquired && !racer->known->has_invalidated) {
        Clock *known = copy_clock(races, racer->known);
        known->has_invalidated = true;
        racer->known = known;
    }
}
