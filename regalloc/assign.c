/* Assignment: gives each group the first registers that are free wherever it is live.
 *
 * Each register has a bit for each position, so groups may be placed in any order and may use each other's
 * holes. Those tied to a physical register by a copy go first, then the widest. The goal is the occupancy
 * that the peak pressure allows, and an attempt that misses it is repeated with the homeless first. */
#include "regalloc/allocator.h"

enum { NO_HOME = REG_NULL };

/* A mask that lives longer than this many positions would keep vcc from several others. */
enum { SHORT_LIFE = 64 };

/* The group would like to start `distance` registers after the other group, or after register 0. */
typedef struct {
    const Variable *other;
    int distance;
    uint32_t next;   /* the same group's next hint, or 0 */
    uint8_t modulus; /* if not 0, it would rather not start there, nor any multiple of this away */
} Hint;

/* Counted from the first of the bank. */
typedef uint64_t RegisterSet[(REG_COUNT - REG_VGPR0) / 64];

typedef struct {
    Allocator *a;
    Bank bank;
    CallingConvention convention;
    Register first, end;
    Register goal; /* using this register would cost occupancy */
    bool minds_banks;
    IndexArray groups;
    ARRAY(Hint) hints;
    uint32_t *first_hints; /* of each variable */
    /* For each register from `first`, a bit set of positions. The sets' nth words make up row n. */
    uint64_t *busy;
    RegisterSet *full; /* of each row: the registers known to be busy all through it */
    RegisterSet saved; /* those that a callable function would have to save */
    uint32_t row_length, row_count;
} Assigner;

/* Of the 64 registers from 64 * word on, those that a callable convention preserves. */
static uint64_t preserved(CallingConvention convention, unsigned word)
{
    if (word < REG_VGPR0 / 64)
        return word < COUNT_OF(conventions->saved_sgprs) ? conventions[convention].saved_sgprs[word] : 0;
    uint64_t set = 0; /* VGPRs go by eights */
    for (unsigned i = 0; i < 64; i += 8)
        set |= convention_preserves(convention, (Register)(64 * word + i)) ? UINT64_C(0xff) << i : 0;
    return set;
}

/* ---- The table of busy positions ---- */

static uint64_t bits_from(uint32_t position)
{
    return UINT64_MAX << position % 64;
}

static uint64_t bits_through(uint32_t position)
{
    return UINT64_MAX >> (63 - position % 64);
}

static inline uint64_t *busy_positions(const Assigner *s, unsigned reg)
{
    return &s->busy[(size_t)(reg - s->first) * s->row_count];
}

/* The last position of the segment and of those that directly follow it, which it steps over. */
static inline uint32_t take_run(const Segment **segment, const Segment *end)
{
    while (*segment + 1 < end && (*segment)[1].start == (*segment)->end)
        ++*segment;
    return (*segment)->end - 1;
}

static inline bool overlaps(const uint64_t *busy, const Range *range)
{
    for (const Segment *segment = range->items, *end = segment + range->count; segment < end; segment++) {
        uint32_t start = segment->start, last = take_run(&segment, end);
        size_t row = start / 64;
        uint64_t found = busy[row] & bits_from(start);
        for (; row < last / 64; found = busy[++row])
            if (found)
                return true;
        if (found & bits_through(last))
            return true;
    }
    return false;
}

static inline void occupy(const Assigner *s, unsigned reg, const Range *range)
{
    uint64_t *busy = busy_positions(s, reg);
    for (const Segment *segment = range->items, *end = segment + range->count; segment < end; segment++) {
        uint32_t start = segment->start, last = take_run(&segment, end);
        if (start / 64 == last / 64) {
            busy[last / 64] |= bits_from(start) & bits_through(last);
            continue;
        }
        busy[start / 64] |= bits_from(start);
        for (size_t row = start / 64 + (busy[start / 64] != UINT64_MAX); row < last / 64; row++) {
            busy[row] = UINT64_MAX;
            bitset_add(s->full[row], reg - s->first);
        }
        busy[last / 64] |= bits_through(last);
    }
}

/* Leaves only what is reserved, what the code names itself, and what calls change. */
static void clear_table(Assigner *s)
{
    const Allocator *a = s->a;
    unsigned end = s->first + s->row_length;
    memset(s->busy, 0, sizeof *s->busy * s->row_length * s->row_count);
    memset(s->full, 0, sizeof *s->full * s->row_count);
    Range always = {&(Segment){0, a->position_count}, 1};
    for (unsigned word = s->first / 64; word * 64 < end; word++)
        for (uint64_t left = a->reserved[word]; left; left &= left - 1)
            occupy(s, 64 * word + bits_trailing_zeros(left), &always);
    ARRAY_EACH (i, a->physicals)
        if (register_bank((Register)a->physicals.items[i]) == s->bank)
            occupy(s, a->physicals.items[i], &a->ranges[a->physicals.items[i]]);
    ARRAY_EACH (i, a->calls) {
        CallSite call = a->calls.items[i];
        for (unsigned word = 0; 64 * word < s->row_length; word++) {
            uint64_t changed = ~preserved(call.convention, s->first / 64 + word);
            for (changed &= bits_low_mask(s->row_length - 64 * word); changed; changed &= changed - 1)
                bitset_add(busy_positions(s, s->first + 64 * word + bits_trailing_zeros(changed)),
                           call.clobber_position);
        }
    }
}

static bool fits(const Assigner *s, const Variable *group, unsigned base)
{
    const Range *ranges = regalloc_ranges(s->a, group);
    if (!(group->bases >> base % 4 & 1))
        return false;
    for (unsigned column = 0; column < group->width; column++)
        if (overlaps(busy_positions(s, base + column), &ranges[column]))
            return false;
    return true;
}

static inline void place(Assigner *s, Variable *group, unsigned base)
{
    group->home = (Register)base;
    for (unsigned column = 0; column < group->width; column++)
        occupy(s, base + column, &regalloc_ranges(s->a, group)[column]);
}

/* ---- Preferences ---- */

static inline void add_hint(Assigner *s, uint32_t group, const Variable *other, int distance, uint8_t modulus)
{
    ARRAY_PUSH(s->a->arena, s->hints, (Hint){other, distance, s->first_hints[group], modulus});
    s->first_hints[group] = s->hints.count - 1;
}

static inline void add_attraction(Assigner *s, const Operand *own, const Operand *other)
{
    const Allocator *a = s->a;
    if (own->kind != OPERAND_VIRTUAL || a->variables[own->index].bank != s->bank)
        return;
    bool is_virtual = other->kind == OPERAND_VIRTUAL;
    int distance =
        (int)(is_virtual ? regalloc_column(a, other) : other->index) - (int)regalloc_column(a, own);
    add_hint(s, a->variables[own->index].leader, is_virtual ? regalloc_group(a, other) : NULL, distance, 0);
}

static void collect_hints(Assigner *s)
{
    const Allocator *a = s->a;
    s->first_hints = ARENA_ARRAY(a->arena, uint32_t, a->function->registers.count);
    ARRAY_PUSH(a->arena, s->hints, (Hint){0});
    for (uint32_t i = 0; i < a->rivalries.count && s->bank == BANK_VGPR; i++) {
        Rivalry rivalry = a->rivalries.items[i];
        add_hint(s, rivalry.x, &a->variables[rivalry.y], rivalry.distance, rivalry.modulus);
        add_hint(s, rivalry.y, &a->variables[rivalry.x], -rivalry.distance, rivalry.modulus);
    }
    for (unsigned rank = 0; rank < RANK_COUNT; rank++) { /* the best go last, and so end up first */
        for (uint32_t i = a->affinities[rank].count; i--;) {
            add_attraction(s, a->affinities[rank].items[i].to, a->affinities[rank].items[i].from);
            add_attraction(s, a->affinities[rank].items[i].from, a->affinities[rank].items[i].to);
        }
    }
}

/* Follows either the hints to physical registers or those to groups already placed. */
static bool follow_hints(Assigner *s, Variable *group, bool physical)
{
    unsigned tries = 8; /* a PHI may bring thousands */
    for (uint32_t i = s->first_hints[group->leader]; i && tries; i = s->hints.items[i].next) {
        const Hint *hint = &s->hints.items[i];
        if (hint->modulus)
            break;
        if (physical != !hint->other || (hint->other && hint->other->home == NO_HOME))
            continue;
        int base = hint->distance + (physical ? 0 : hint->other->home), end = s->goal;
        /* The code names that register anyway, so it is allowed even if it lies beyond the limit. */
        if (physical && base >= s->first && base + group->width <= (int)(s->first + s->row_length) &&
            bitset_has(s->a->named, (size_t)base) && bitset_has(s->a->named, (size_t)base + group->width - 1))
            end = base + group->width;
        if (base >= s->first && base + group->width <= end && fits(s, group, (unsigned)base)) {
            place(s, group, (unsigned)base);
            return true;
        }
        tries--;
    }
    return false;
}

/* Compares, selects and carries have short encodings only with vcc. */
static void offer_vcc(Assigner *s, Variable *group)
{
    if (!group->is_lane_mask || group->width != s->a->target->mask_width)
        return;
    Segment life = regalloc_life(s->a, group);
    if (life.end - life.start <= SHORT_LIFE && fits(s, group, REG_VCC_LO))
        place(s, group, REG_VCC_LO);
}

/* The lowest place below the goal, or NO_HOME. */
static unsigned first_fit(const Assigner *s, const Variable *group, unsigned bases, bool avoid_saving)
{
    /* One word of one column turns down nearly every register that is taken, and is often all there is. */
    const Range *ranges = regalloc_ranges(s->a, group);
    unsigned column = 0;
    while (!ranges[column].count)
        column++;
    uint32_t start = ranges[column].items[0].start, last = ranges[column].items[0].end - 1;
    bool is_in_one_row = last / 64 == start / 64,
         is_all = is_in_one_row && group->width == 1 && ranges->count == 1;
    uint64_t probe = bits_from(start) & (is_in_one_row ? bits_through(last) : UINT64_MAX);
    const uint64_t *row = busy_positions(s, s->first + column) + start / 64, *full = s->full[start / 64];
    for (int word = 0, room = s->goal - s->first - group->width + 1; room > 0;
         word++, room -= 64, row += 64 * (size_t)s->row_count) {
        uint64_t left =
            bases * UINT64_C(0x1111111111111111) & ~(full[word] >> column) & bits_low_mask((unsigned)room);
        for (unsigned part = 0; avoid_saving && part < group->width; part++)
            left &= ~(s->saved[word] >> part);
        for (; left; left &= left - 1) {
            unsigned i = bits_trailing_zeros(left), base = s->first + 64U * (unsigned)word + i;
            if (!(row[i * (size_t)s->row_count] & probe) && (is_all || fits(s, group, base)))
                return base;
        }
    }
    return NO_HOME;
}

/* The bases that break the fewest pairs, given the groups already placed. */
static unsigned best_bases(const Assigner *s, const Variable *group)
{
    unsigned broken[4] = {0}, fewest = UINT32_MAX, bases = 0;
    for (uint32_t i = s->first_hints[group->leader]; i; i = s->hints.items[i].next) {
        const Hint *hint = &s->hints.items[i];
        if (!hint->modulus || hint->other->home == NO_HOME)
            continue;
        unsigned base = (unsigned)(hint->other->home + hint->distance) % 4;
        broken[base] += hint->modulus == 2 ? 2 : 1; /* an exchange of sources may yet mend the latter */
        broken[base ^ 2] += hint->modulus == 2 ? 2 : 0;
    }
    for (unsigned base = 0; base < 4; base++)
        fewest = MIN(fewest, group->bases >> base & 1 ? broken[base] : UINT32_MAX);
    for (unsigned base = 0; base < 4; base++)
        bases |= (unsigned)(broken[base] == fewest) << base;
    return bases & group->bases;
}

static bool find_home(Assigner *s, Variable *group)
{
    if (group->home != NO_HOME || (s->first_hints[group->leader] && follow_hints(s, group, false)))
        return true;
    bool is_callable = !convention_is_entry(s->convention);
    unsigned bases = s->minds_banks && s->first_hints[group->leader] ? best_bases(s, group) : group->bases;
    unsigned base = first_fit(s, group, bases, is_callable);
    if (base == NO_HOME && is_callable && bases != group->bases)
        base = first_fit(s, group, group->bases, true);
    if (base == NO_HOME)
        base = first_fit(s, group, group->bases, false);
    if (base != NO_HOME)
        place(s, group, base);
    return base != NO_HOME;
}

/* ---- Orders ---- */

/* A counting sort, so groups of equal width stay in the order in which they start. */
static void sort_widest_first(Assigner *s)
{
    const Allocator *a = s->a;
    uint32_t places[MAX_TUPLE_WIDTH + 2] = {0};
    ARRAY_EACH (i, a->groups)
        places[a->variables[a->groups.items[i]].width] += a->variables[a->groups.items[i]].bank == s->bank;
    for (unsigned width = MAX_TUPLE_WIDTH; width; width--)
        places[width] += places[width + 1];
    s->groups = (IndexArray){ARENA_UNCLEARED(a->arena, uint32_t, places[1]), places[1]};
    for (uint32_t i = a->groups.count; i--;)
        if (a->variables[a->groups.items[i]].bank == s->bank)
            s->groups.items[--places[a->variables[a->groups.items[i]].width]] = a->groups.items[i];
}

/* Groups that find no room go to the front, for the next attempt. */
static bool attempt(Assigner *s)
{
    enum { MOST_MISSES = 16 };
    Variable *variables = s->a->variables;
    uint32_t *groups = s->groups.items;
    clear_table(s);
    ARRAY_EACH (i, s->groups) {
        variables[groups[i]].home = NO_HOME;
        if (s->first_hints[groups[i]])
            follow_hints(s, &variables[groups[i]], true);
    }
    for (uint32_t i = 0; i < s->groups.count && s->bank == BANK_SGPR; i++)
        if (variables[groups[i]].home == NO_HOME)
            offer_vcc(s, &variables[groups[i]]);
    unsigned misses = 0;
    for (uint32_t i = 0; i < s->groups.count && misses < MOST_MISSES; i++) {
        uint32_t group = groups[i];
        if (!find_home(s, &variables[group])) {
            memmove(groups + 1, groups, i * sizeof *groups);
            groups[0] = group;
            misses++;
        }
    }
    return !misses;
}

static void prepare(Assigner *s)
{
    Allocator *a = s->a;
    s->row_count = (a->position_count + 63) / 64;
    s->busy = ARENA_UNCLEARED(a->arena, uint64_t,
                              (size_t)(s->bank == BANK_VGPR ? REG_COUNT - REG_VGPR0 : REG_VCC_HI + 1) *
                                  s->row_count);
    s->full = ARENA_UNCLEARED(a->arena, RegisterSet, s->row_count);
    for (unsigned word = 0; word < COUNT_OF(s->saved) && !convention_is_entry(s->convention); word++)
        s->saved[word] = preserved(s->convention, s->first / 64 + word);
    if (s->bank == BANK_VGPR)
        regalloc_find_pairs(a);
    collect_hints(s);
}

static void set_goal(Assigner *s, unsigned peak)
{
    const Target *target = s->a->target;
    unsigned waves = target_occupancy(target, peak + s->a->lane_vgprs.count);
    s->goal = s->bank == BANK_SGPR
                  ? s->end
                  : (Register)MIN(s->end, s->first + target_vgprs_for_occupancy(target, waves));
    unsigned end = s->bank == BANK_VGPR ? s->goal : REG_VCC_HI + 1;
    for (unsigned word = REG_VGPR0 / 64; word < REG_COUNT / 64 && s->bank == BANK_VGPR; word++)
        if (s->a->named[word] | s->a->reserved[word])
            end = MAX(end, 64 * word + bits_length(s->a->named[word] | s->a->reserved[word]));
    s->row_length = end - s->first;
}

bool regalloc_assign(Allocator *a, Bank bank)
{
    enum { ATTEMPTS = 12, LARGE = 1024 }; /* at each occupancy; in positions */
    Assigner s = {.a = a,
                  .bank = bank,
                  .convention = mir_symbol(a->function)->convention,
                  .first = regalloc_first_register(bank),
                  .end = regalloc_end_register(a, bank)};
    sort_widest_first(&s);
    if (!s.groups.count)
        return true;
    /* Most functions need so few registers that the pressure need not be measured. In the rest, measuring
     * costs less than an attempt that cannot succeed. */
    set_goal(&s, 0);
    s.minds_banks = bank == BANK_VGPR;
    bool is_large = bank == BANK_VGPR && a->position_count > LARGE;
    Pressure pressure = is_large ? regalloc_measure_pressure(a, bank) : (Pressure){0};
    if (pressure.peak > s.row_length && !pressure.fits)
        return false;
    prepare(&s);
    if (pressure.peak <= s.row_length && attempt(&s))
        return true;
    if (!is_large)
        pressure = regalloc_measure_pressure(a, bank);
    for (unsigned peak = pressure.peak; pressure.fits; peak = s.goal - s.first + 1U) {
        set_goal(&s, peak);
        sort_widest_first(&s);
        for (unsigned tries = 0; tries < ATTEMPTS; tries++) {
            s.minds_banks = bank == BANK_VGPR && tries == 0;
            if (attempt(&s))
                return true;
        }
        if (s.goal == s.end)
            break;
    }
    return false;
}
