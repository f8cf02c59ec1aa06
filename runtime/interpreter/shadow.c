/* Shadow memory: a hash table of 16-byte lines, each filled when it is first touched.
 *
 * Two accesses are ordered if one work-item makes both, or a barrier lies between them. A load that is not
 * ordered with a store has a doubtful result. When the store comes second the load has been used already, so
 * its instruction is marked as racy and the whole run is repeated.
 *
 * The host's window has no races: the runtime's protocols work in any order of the waves. */
#include "runtime/interpreter/shadow.h"

#include <math.h>
#include <stdlib.h>

enum { LINE_SIZE = FOOTPRINT_BYTES, MIXED_WRITES = UINT8_MAX };

/* The step limit bounds the lines too, or an endless loop through open memory would take gigabytes. */
enum { FREE_LINES = 1 << 17, STEPS_A_LINE = 16 };

/* Who made an access: a work-item's number, or for several that were not ordered, what holds them all. */
enum { BY_WAVE = MAX_GROUP_SIZE /* plus its number */, BY_GROUP = 2 * MAX_GROUP_SIZE, BY_LAUNCH };

typedef struct {
    Byte byte;
    uint32_t written_at, read_at; /* by the machine's clock; 0 for never */
    uint32_t reading_step;
    uint16_t writer, reader;
} Cell;

typedef struct {
    uint64_t address;
    uint32_t zone, owner;
    uint32_t group_slot;                            /* each running group has LDS and scratch of its own */
    uint16_t absent, read_only, untouched, written; /* a bit a byte */
    uint8_t write_kinds[LINE_SIZE];
    uint16_t writers[LINE_SIZE]; /* see Footprint */
    uint8_t usage;
    bool has_policy[2]; /* of loads and of stores */
    uint8_t policy[2];
    double term_count, term_sum;
    Cell cells[LINE_SIZE];
} Line;

struct Shadow {
    Line **lines, *recent;
    uint32_t count, capacity;
    ARRAY(Line *) written; /* those of the global zone that have been stored to */
    ARRAY(Line *) marked;  /* and those with any usage but the plain one */
    uint8_t lds_usage;
};

Shadow *shadow_new(Arena *arena)
{
    Shadow *shadow = ARENA_NEW(arena, Shadow);
    shadow->capacity = 256;
    shadow->lines = ARENA_ARRAY(arena, Line *, shadow->capacity);
    return shadow;
}

/* ---- Lines ---- */

static Line **line_slot(const Shadow *shadow, uint64_t address, uint32_t zone, uint32_t group_slot)
{
    uint32_t mask = shadow->capacity - 1;
    uint32_t slot = (uint32_t)memory_hash((uint64_t)group_slot << 32 | zone, address) & mask;
    for (const Line *line; (line = shadow->lines[slot]); slot = (slot + 1) & mask)
        if (line->address == address && line->zone == zone && line->group_slot == group_slot)
            break;
    return &shadow->lines[slot];
}

static uint32_t group_slot_of(const Machine *m, Place place)
{
    return place.zone == ZONE_GLOBAL ? 0 : m->group_slot;
}

static void enlarge(Arena *arena, Shadow *shadow)
{
    Shadow old = *shadow;
    shadow->capacity *= 4;
    shadow->lines = ARENA_ARRAY(arena, Line *, shadow->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.lines[i])
            *line_slot(shadow, old.lines[i]->address, old.lines[i]->zone, old.lines[i]->group_slot) =
                old.lines[i];
}

/* For a line at the edge of a buffer. */
static void fill_byte_by_byte(Memory *memory, Line *line, uint8_t *bits)
{
    line->read_only = line->untouched = 0;
    for (unsigned i = 0; i < LINE_SIZE; i++) {
        const MemoryBuffer *buffer = memory_find_buffer(memory, line->address + i);
        line->absent |= !memory_read(memory, line->address + i, &bits[i], 1) << i;
        line->read_only |= (buffer && buffer->read_only) << i;
        line->untouched |= !buffer << i;
    }
}

/* Buffers start at multiples of the line's size. */
static void fill_from_memory(Memory *memory, Line *line, uint8_t *bits)
{
    const MemoryBuffer *buffer = memory_find_buffer(memory, line->address);
    line->read_only = buffer && buffer->read_only ? UINT16_MAX : 0;
    line->untouched = buffer || memory_is_hosts(line->address) ? 0 : UINT16_MAX;
    if ((buffer && buffer->address + buffer->size - line->address < LINE_SIZE) ||
        !memory_read(memory, line->address, bits, LINE_SIZE))
        fill_byte_by_byte(memory, line, bits);
}

/* A variable starts as zeros, over which the rest of its initializer is written. */
static void fill_line(Machine *m, Line *line, Place place)
{
    memset(line, 0, offsetof(Line, cells));
    line->address = place.address - place.address % LINE_SIZE;
    line->zone = place.zone;
    line->owner = place.owner;
    line->group_slot = group_slot_of(m, place);
    uint8_t bits[LINE_SIZE] = {0};
    if (place.zone == ZONE_GLOBAL && !(place.global && place.global->initializer))
        fill_from_memory(&m->trial->memory, line, bits);
    /* A function finds in LDS whatever its kernel has put there. */
    Doubt doubt = place.zone == ZONE_LDS && m->trial->lends_lds ? DOUBT_CHOICE : DOUBT_UNDEF;
    Cell fresh = {place.zone == ZONE_GLOBAL ? byte_exact(0) : byte_unknown(0, doubt)};
    for (unsigned i = 0; i < LINE_SIZE; i++) {
        line->cells[i] = fresh;
        line->cells[i].byte.bits = bits[i];
    }
}

static Line *line_at(Machine *m, Place place)
{
    Shadow *shadow = m->shadow;
    Line *recent = shadow->recent;
    if (recent && place.address - recent->address < LINE_SIZE && recent->zone == place.zone &&
        recent->owner == place.owner)
        return recent;
    if (2 * shadow->count >= shadow->capacity)
        enlarge(m->arena, shadow);
    Line **slot =
        line_slot(shadow, place.address - place.address % LINE_SIZE, place.zone, group_slot_of(m, place));
    if (!*slot) {
        *slot = ARENA_UNCLEARED(m->arena, Line, 1);
        if (++shadow->count > FREE_LINES + m->options->step_limit / STEPS_A_LINE)
            machine_stop(m, ENDING_STEP_LIMIT, "still running after it has used %u bytes",
                         shadow->count * LINE_SIZE);
        fill_line(m, *slot, place);
    } else if ((*slot)->owner != place.owner) {
        fill_line(m, *slot, place);
    }
    return shadow->recent = *slot;
}

/* The part of an access that lies in one line. */
typedef struct {
    Line *line;
    unsigned first, count;
    uint16_t mask;
} Piece;

static Piece piece_at(Machine *m, Place place, uint64_t size)
{
    unsigned first = place.address % LINE_SIZE, count = (unsigned)MIN(size, LINE_SIZE - first);
    return (Piece){line_at(m, place), first, count, (uint16_t)(bits_low_mask(count) << first)};
}

static _Noreturn void refuse(Machine *m, const Piece *piece, uint16_t bytes, const char *what)
{
    Text where = {.arena = m->arena};
    memory_describe(&where, &m->trial->memory,
                    piece->line->address + bits_trailing_zeros(bytes & piece->mask));
    machine_stop(m, ENDING_UNDEFINED, "%s, at %s", what, text_terminated(&where));
}

/* ---- Ordering ---- */

static bool in_my_wave(const Machine *m, unsigned who)
{
    return (who < BY_WAVE ? who / m->wave_size : who - BY_WAVE) == m->wave->index;
}

static inline bool in_another_group(const Machine *m, uint32_t time)
{
    return time < m->group_started_at || (time < m->turn_started_at && turns_was_paused(m, time));
}

static bool can_race(Place place)
{
    return place.zone < ZONE_PRIVATE && !memory_is_hosts(place.address);
}

/* Where waves synchronize by atomics and a branch has depended on their order, the run is only one of many
 * already. It then keeps the values that this order gives, since doubting them would leave little to check.
 */
static bool follows_one_order(const Machine *m)
{
    return m->synchronizes && m->outcome->guess;
}

static inline bool is_ordered(const Machine *m, uint32_t time, unsigned who, unsigned me)
{
    if (time == 0 || time < m->grid_met_at)
        return true;
    if (who == BY_LAUNCH || in_another_group(m, time))
        return false;
    return who == me || time < m->barrier_at || (time < m->wave->synchronized_at && in_my_wave(m, who));
}

/* Stands for the current work-item and an earlier access together. */
static inline uint16_t join(const Machine *m, uint32_t time, unsigned who, unsigned me)
{
    if (is_ordered(m, time, who, me))
        return (uint16_t)me;
    if (who == BY_LAUNCH || in_another_group(m, time))
        return BY_LAUNCH;
    return (uint16_t)(in_my_wave(m, who) ? BY_WAVE + m->wave->index : BY_GROUP);
}

/* Whether an earlier access was another wave's, with nothing to order the two. */
static inline bool races_with_wave(const Machine *m, uint32_t time, unsigned who, unsigned me)
{
    return !is_ordered(m, time, who, me) && (in_another_group(m, time) || !in_my_wave(m, who));
}

/* ---- Usage ---- */

static void mark_line(Machine *m, Line *line, Usage usage)
{
    if (line->zone == ZONE_LDS)
        m->shadow->lds_usage |= usage;
    if (line->zone == ZONE_GLOBAL && usage != USED_PLAINLY && !(line->usage & ~USED_PLAINLY))
        ARRAY_PUSH(m->arena, m->shadow->marked, line);
    line->usage |= usage;
}

static void mark_unless_volatile(Machine *m, Line *line)
{
    const Operation *operation = &m->step->operation;
    if (!(operation->flags & IR_VOLATILE) || (operation->code != IR_LOAD && operation->code != IR_STORE))
        mark_line(m, line, USED_PLAINLY);
}

void shadow_mark(Machine *m, Place place, uint64_t size, Usage usage)
{
    for (uint64_t done = 0; done < size;) {
        Piece piece = piece_at(m, place_after(place, done), size - done);
        mark_line(m, piece.line, usage);
        done += piece.count;
    }
}

void shadow_note_policy(Machine *m, Place place, uint64_t size, bool stores, uint8_t policy)
{
    for (uint64_t done = 0; done < size;) {
        Piece piece = piece_at(m, place_after(place, done), size - done);
        Line *line = piece.line;
        line->policy[stores] = line->has_policy[stores] ? line->policy[stores] & policy : policy;
        line->has_policy[stores] = true;
        done += piece.count;
    }
}

Footprint interpreter_footprint(const Outcome *outcome, uint64_t address)
{
    const Line *line = *line_slot(outcome->shadow, address - address % LINE_SIZE, ZONE_GLOBAL, 0);
    return line ? (Footprint){true, line->policy[0], line->policy[1], line->writers} : (Footprint){0};
}

/* ---- Loads ---- */

static uint32_t *racy_in_run(const Machine *m, uint32_t step)
{
    return &m->interpreter->racy_in_run.items[step];
}

void shadow_invent(Machine *m, Place place, const IrType *type)
{
    uint64_t size = type->store_size;
    if (!m->trial->invent || place.zone != ZONE_GLOBAL)
        return;
    for (uint64_t done = 0; done < size;) {
        Piece piece = piece_at(m, place_after(place, done), size - done);
        if (~piece.line->untouched & piece.mask)
            return;
        done += piece.count;
    }
    Scalar *leaves = ARENA_UNCLEARED(m->arena, Scalar, type->scalar_count);
    uint8_t *bits = arena_allocate(m->arena, size);
    FirstLoad load = {m->step->value, type, place.address, m->lane, m->frame->exec};
    m->trial->invent(m->trial->invent_state, &load, leaves);
    interpreter_pack(m->arena, type, leaves, bits);
    memory_write(&m->trial->memory, place.address, bits, size);
    for (uint64_t done = 0; done < size;) {
        Piece piece = piece_at(m, place_after(place, done), size - done);
        for (unsigned i = 0; i < piece.count; i++)
            piece.line->cells[piece.first + i].byte.bits = bits[done++];
    }
}

bool shadow_read(Machine *m, Place place, uint64_t size, Byte *bytes)
{
    const Step *step = m->step;
    unsigned me = machine_item(m);
    bool shared = can_race(place), racy = shared && *racy_in_run(m, step->id) == m->interpreter->run;
    bool leaves_trace = shared && !racy && !step->unused;
    for (uint64_t done = 0; done < size;) {
        Piece piece = piece_at(m, place_after(place, done), size - done);
        if (piece.line->absent & piece.mask)
            refuse(m, &piece, piece.line->absent, "a load outside every buffer");
        piece.line->untouched &= ~piece.mask;
        mark_unless_volatile(m, piece.line);
        if (shared && !leaves_trace) /* a later store would not see this load */
            mark_line(m, piece.line, USED_IN_CONTENTION);
        for (Cell *cell = piece.line->cells + piece.first, *end = cell + piece.count; cell < end; cell++) {
            bytes[done++] = cell->byte;
            if (shared && !is_ordered(m, cell->written_at, cell->writer, me)) {
                racy = true;
                if (races_with_wave(m, cell->written_at, cell->writer, me))
                    mark_line(m, piece.line, USED_IN_CONTENTION);
            }
            if (leaves_trace) {
                cell->reader = join(m, cell->read_at, cell->reader, me);
                cell->read_at = m->clock;
                cell->reading_step = step->id;
            }
        }
    }
    return racy && !follows_one_order(m);
}

void shadow_load(Machine *m, Place place, uint64_t size, Byte *bytes)
{
    if (shadow_read(m, place, size, bytes))
        for (uint64_t i = 0; i < size; i++)
            bytes[i] = byte_unknown(bytes[i].bits, MAX(bytes[i].doubt, DOUBT_CHOICE));
}

uint8_t shadow_peek(Machine *m, Place place)
{
    return line_at(m, place)->cells[place.address % LINE_SIZE].byte.bits;
}

bool shadow_was_written(Machine *m, Place place)
{
    return line_at(m, place)->cells[place.address % LINE_SIZE].written_at;
}

/* ---- Stores ---- */

static bool is_same(const Byte *a, const Byte *b)
{
    return a->bits == b->bits && a->unknown == b->unknown && a->doubt == b->doubt && a->detail == b->detail;
}

/* Whether every access that is still to come will be ordered after the cell's last write. */
static bool is_settled(const Machine *m, const Line *line, const Cell *cell)
{
    const Launch *launch = &m->trial->launch;
    bool alone = line->zone == ZONE_LDS || memcmp(launch->grid, launch->group, sizeof launch->grid) == 0;
    return cell->written_at == 0 || cell->written_at < m->grid_met_at ||
           (alone && cell->written_at < m->barrier_at);
}

/* Gives whether the cell's value now depends on the order in which work-items run. */
static bool note_write(Machine *m, unsigned me, Line *line, unsigned index, const Byte *byte, uint8_t kind)
{
    Cell *cell = &line->cells[index];
    uint8_t *history = &line->write_kinds[index];
    if (!cell->written_at && !cell->read_at) { /* the first access, as most stores are */
        *history = kind;
        cell->writer = (uint16_t)me;
        cell->written_at = m->clock;
        return false;
    }
    bool changes = !is_same(&cell->byte, byte);
    if ((changes || kind != WRITE_PLAIN) && !is_ordered(m, cell->read_at, cell->reader, me) &&
        *racy_in_run(m, cell->reading_step) != m->interpreter->run && !follows_one_order(m)) {
        *racy_in_run(m, cell->reading_step) = m->interpreter->run;
        m->found_race = true;
    }
    if (races_with_wave(m, cell->read_at, cell->reader, me) ||
        races_with_wave(m, cell->written_at, cell->writer, me))
        mark_line(m, line, USED_IN_CONTENTION);

    *history = *history == kind || is_settled(m, line, cell) ? kind : MIXED_WRITES;
    bool commutes = *history == kind && (kind != WRITE_PLAIN || !changes);
    cell->writer = join(m, cell->written_at, cell->writer, me);
    cell->written_at = m->clock;
    return cell->writer != me && !commutes && !follows_one_order(m);
}

void shadow_write(Machine *m, Place place, uint64_t size, const Byte *bytes, uint8_t kind)
{
    unsigned me = machine_item(m);
    bool is_hosts = memory_is_hosts(place.address), is_shared = can_race(place);
    if (place.global && place.global->is_constant)
        machine_stop(m, ENDING_UNDEFINED, "a store to the constant @%.*s",
                     STRING_ARGUMENTS(place.global->symbol.name));
    for (uint64_t done = 0; done < size;) {
        Piece piece = piece_at(m, place_after(place, done), size - done);
        Line *line = piece.line;
        if (line->absent & piece.mask)
            refuse(m, &piece, line->absent, "a store outside every buffer");
        if (line->read_only & piece.mask)
            refuse(m, &piece, line->read_only, "a store to read-only memory");
        line->untouched &= ~piece.mask;
        mark_unless_volatile(m, line);
        if (place.zone == ZONE_GLOBAL && !line->written && !is_hosts)
            ARRAY_PUSH(m->arena, m->shadow->written, line);
        line->written |= piece.mask;
        for (unsigned i = piece.first; i < piece.first + piece.count; i++) {
            const Byte *byte = &bytes[done++];
            m->changes += place.zone < ZONE_PRIVATE && line->cells[i].byte.bits != byte->bits;
            bool contended = is_shared && note_write(m, me, line, i, byte, kind);
            line->writers[i] = !line->writers[i] || line->writers[i] == me + 1 ? me + 1 : SEVERAL_WRITERS;
            line->cells[i].byte = *byte;
            if (contended)
                line->cells[i].byte = byte_unknown(byte->bits, DOUBT_CHOICE);
        }
    }
    if (is_hosts)
        machine_after_host_store(m, place);
}

void shadow_initialize(Machine *m, Place place, uint64_t size, const Byte *bytes)
{
    for (uint64_t i = 0; i < size; i++)
        line_at(m, place_after(place, i))->cells[(place.address + i) % LINE_SIZE].byte = bytes[i];
}

double shadow_add_term(Machine *m, Place place, double sum, double term)
{
    Line *line = line_at(m, place);
    line->term_sum = fmax(line->term_sum, fabs(sum)) + fabs(term);
    return ++line->term_count * line->term_sum;
}

/* ---- What was written ---- */

static int compare_lines(const void *a, const void *b)
{
    uint64_t first = (*(const Line *const *)a)->address, second = (*(const Line *const *)b)->address;
    return (first > second) - (first < second);
}

/* Lists the scalar that starts at that byte of `lines[0]`, or if it is not whole the byte alone. */
static unsigned report_value(Machine *m, Line *const *lines, bool has_next, unsigned first)
{
    Byte bytes[LINE_SIZE];
    bytes[0] = lines[0]->cells[first].byte;
    unsigned size =
        bytes[0].part == 0 && (has_next || first + bytes[0].size <= LINE_SIZE) ? bytes[0].size : 1;
    for (unsigned i = 1; i < size; i++)
        bytes[i] = lines[(first + i) / LINE_SIZE]->cells[(first + i) % LINE_SIZE].byte;
    bool whole = bytes_are_whole(bytes, size);
    size = whole ? size : 1;
    MemoryValue value = {bytes_to_scalar(bytes, size), lines[0]->address + first, size};
    value.value.format = whole ? bytes[0].format : 0;
    ARRAY_PUSH(m->arena, m->outcome->values, value);
    return size;
}

static void report_usage(Machine *m)
{
    Shadow *shadow = m->shadow;
    Outcome *outcome = m->outcome;
    /* A run that stopped early might have gone on to any access. */
    bool is_whole = outcome->ending == ENDING_DONE;
    if (shadow->marked.count > 1)
        qsort((void *)shadow->marked.items, shadow->marked.count, sizeof(Line *), compare_lines);
    ARRAY_EACH (i, shadow->marked) {
        const Line *line = shadow->marked.items[i];
        MemoryRange range = {line->address, LINE_SIZE};
        if (is_whole && line->usage & USED_VOLATILE && !(line->usage & USED_PLAINLY))
            memory_ranges_append(m->arena, &outcome->volatile_only.ranges, range);
        if (line->usage & USED_IN_CONTENTION)
            memory_ranges_append(m->arena, &outcome->contended.ranges, range);
    }
    outcome->volatile_only.has_lds =
        is_whole && shadow->lds_usage & USED_VOLATILE && !(shadow->lds_usage & USED_PLAINLY);
    outcome->contended.has_lds = shadow->lds_usage & USED_IN_CONTENTION;
}

static void report_lds_stores(Machine *m, const Object *variable)
{
    LdsStores stores = {variable->global};
    for (uint32_t offset = 0; offset < MIN(variable->size, LARGEST_LDS); offset++) {
        uint64_t address = variable->address + offset;
        unsigned index = address % LINE_SIZE;
        const Line *line = *line_slot(m->shadow, address - index, ZONE_LDS, m->group_slot);
        if (!line || !(line->written >> index & 1))
            continue;
        const Byte *byte = &line->cells[index].byte;
        ARRAY_PUSH(m->arena, stores.bytes, (LdsByte){offset, byte->bits, byte->doubt ? UINT8_MAX : 0});
    }
    if (stores.bytes.count)
        ARRAY_PUSH(m->arena, m->outcome->lds_stores, stores);
}

void shadow_report(Machine *m)
{
    m->outcome->shadow = m->shadow;
    report_usage(m);
    for (uint32_t i = 0; m->trial->lends_lds && i < m->interpreter->module->globals.count; i++)
        if (machine_object(m, i + 1)->space == SPACE_LDS)
            report_lds_stores(m, machine_object(m, i + 1));
    Line **lines = m->shadow->written.items;
    size_t count = m->shadow->written.count;
    if (count > 1)
        qsort((void *)lines, count, sizeof(Line *), compare_lines);

    unsigned at = 0;
    for (size_t i = 0; i < count; i++, at -= LINE_SIZE) {
        bool has_next = i + 1 < count && lines[i + 1]->address == lines[i]->address + LINE_SIZE;
        while (at < LINE_SIZE)
            at += lines[i]->written >> at & 1 ? report_value(m, lines + i, has_next, at) : 1;
    }
}
