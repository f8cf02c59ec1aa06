/* The interference table. Each register has a bit for each position, so bundles may be placed in any order
 * and may use each other's holes. One operation on a word tests or marks 64 positions. */
#include "regalloc/interference.h"

#include "regalloc/constraints.h"

/* ---- Sets of positions ---- */

/* The bits of a position's word from that position on, and those up to and including it. */
static uint64_t bits_from(uint32_t position)
{
    return UINT64_MAX << position % 64;
}

static uint64_t bits_through(uint32_t position)
{
    return UINT64_MAX >> (63 - position % 64);
}

static inline uint64_t *taken_positions(const InterferenceTable *table, unsigned reg)
{
    return &table->taken[(size_t)(reg - table->first) * table->word_count];
}

/* Positions without a hole between them, `last` included. */
typedef struct {
    uint32_t first;
    uint32_t last;
} Run;

/* Steps over the segment and over those that directly follow it. */
static inline Run take_run(const Segment **next, const Segment *end)
{
    const Segment *segment = *next;
    uint32_t first = segment->start;
    while (segment + 1 < end && segment[1].start == segment->end)
        segment++;
    *next = segment + 1;
    return (Run){first, segment->end - 1};
}

static inline bool is_taken_in_run(const uint64_t *taken, Run run)
{
    size_t word = run.first / 64;
    uint64_t found = taken[word] & bits_from(run.first);
    while (word < run.last / 64) {
        if (found)
            return true;
        word++;
        found = taken[word];
    }
    return found & bits_through(run.last);
}

static inline bool is_taken_in_range(const uint64_t *taken, const LiveRange *range)
{
    const Segment *next = range->items;
    const Segment *end = next + range->count;
    while (next < end)
        if (is_taken_in_run(taken, take_run(&next, end)))
            return true;
    return false;
}

static inline void mark_run(const InterferenceTable *table, uint64_t *taken, unsigned reg, Run run)
{
    size_t word = run.first / 64;
    size_t last_word = run.last / 64;
    if (word == last_word) {
        taken[word] |= bits_from(run.first) & bits_through(run.last);
        return;
    }
    taken[word] |= bits_from(run.first);
    if (taken[word] != UINT64_MAX)
        word++;
    for (; word < last_word; word++) {
        taken[word] = UINT64_MAX;
        bitset_add(table->full[word], reg - table->first);
    }
    taken[last_word] |= bits_through(run.last);
}

static inline void mark_range(const InterferenceTable *table, unsigned reg, const LiveRange *range)
{
    uint64_t *taken = taken_positions(table, reg);
    const Segment *next = range->items;
    const Segment *end = next + range->count;
    while (next < end)
        mark_run(table, taken, reg, take_run(&next, end));
}

/* ---- Making and resetting the table ---- */

/* Of the 64 registers from 64 * word on, those that a callable convention preserves. */
static uint64_t preserved_registers(CallingConvention convention, unsigned word)
{
    enum { VGPR_GROUP = 8 }; /* conventions treat this many neighbours alike */
    if (word < COUNT_OF(conventions->saved_sgprs))
        return conventions[convention].saved_sgprs[word];
    if (word < REG_VGPR0 / 64)
        return 0;
    uint64_t set = 0;
    for (unsigned i = 0; i < 64; i += VGPR_GROUP)
        if (convention_preserves(convention, (Register)(64 * word + i)))
            set |= bits_low_mask(VGPR_GROUP) << i;
    return set;
}

InterferenceTable interference_new(const Allocator *a, Bank bank)
{
    InterferenceTable table = {.a = a, .bank = bank, .first = regalloc_first_register(bank)};
    size_t most_registers = bank == BANK_SGPR ? REG_VCC_HI + 1 : VECTOR_BANK_SIZE;
    table.word_count = (a->position_count + 63) / 64;
    table.taken = ARENA_UNCLEARED(a->arena, uint64_t, most_registers * table.word_count);
    table.full = ARENA_UNCLEARED(a->arena, RegisterSet, table.word_count);
    if (mir_is_callable(a->function))
        for (unsigned word = 0; word < COUNT_OF(table.saved); word++)
            table.saved[word] =
                preserved_registers(mir_symbol(a->function)->convention, table.first / 64 + word);
    return table;
}

void interference_set_goal(InterferenceTable *table, Register goal)
{
    table->goal = goal;
    if (table->bank == BANK_SGPR) {
        table->register_count = REG_VCC_HI + 1;
        return;
    }
    unsigned end = goal;
    for (unsigned word = table->first / 64; word < (table->first + VECTOR_BANK_SIZE) / 64U; word++) {
        uint64_t fixed = table->a->named_set[word] | table->a->reserved[word];
        if (fixed)
            end = MAX(end, 64 * word + bits_length(fixed));
    }
    table->register_count = end - table->first;
}

static void mark_reserved(const InterferenceTable *table)
{
    Segment whole_function = {0, table->a->position_count};
    LiveRange always = {&whole_function, .count = 1};
    unsigned end = table->first + table->register_count;
    for (unsigned word = table->first / 64; word * 64 < end; word++)
        for (uint64_t left = table->a->reserved[word]; left; left &= left - 1)
            mark_range(table, 64 * word + bits_trailing_zeros(left), &always);
}

static void mark_clobbered(const InterferenceTable *table, CallSite call)
{
    for (unsigned word = 0; 64 * word < table->register_count; word++) {
        uint64_t in_table = bits_low_mask(table->register_count - 64 * word);
        uint64_t clobbered = in_table & ~preserved_registers(call.convention, table->first / 64 + word);
        for (uint64_t left = clobbered; left; left &= left - 1) {
            unsigned reg = table->first + 64 * word + bits_trailing_zeros(left);
            bitset_add(taken_positions(table, reg), call.clobber_position);
        }
    }
}

void interference_reset(InterferenceTable *table)
{
    const Allocator *a = table->a;
    memset(table->taken, 0, sizeof *table->taken * table->register_count * table->word_count);
    memset(table->full, 0, sizeof *table->full * table->word_count);
    mark_reserved(table);
    ARRAY_EACH (i, a->named) {
        Register reg = (Register)a->named.items[i];
        if (register_exact_bank(reg) == table->bank)
            mark_range(table, reg, &a->ranges[reg]);
    }
    ARRAY_EACH (i, a->calls)
        mark_clobbered(table, a->calls.items[i]);
}

/* ---- Bundles ---- */

bool interference_fits(const InterferenceTable *table, const Bundle *bundle, Register reg)
{
    if (!regalloc_may_start_at(bundle->starts, reg))
        return false;
    for (unsigned sub = 0; sub < bundle->width; sub++)
        if (is_taken_in_range(taken_positions(table, reg + sub), &bundle->ranges[sub]))
            return false;
    return true;
}

void interference_add(InterferenceTable *table, const Bundle *bundle)
{
    for (unsigned sub = 0; sub < bundle->width; sub++)
        mark_range(table, bundle->assigned + sub, &bundle->ranges[sub]);
}

/* One word of a bundle's positions. Testing it turns down nearly every register that is taken. */
typedef struct {
    unsigned subregister;
    uint32_t word;
    uint64_t positions;
    bool is_whole_bundle; /* it is live nowhere else, so the test is final */
} Probe;

static inline Probe make_probe(const Bundle *bundle)
{
    unsigned sub = 0;
    while (!bundle->ranges[sub].count)
        sub++;
    const LiveRange *range = &bundle->ranges[sub];
    Run run = {range->items[0].start, range->items[0].end - 1};
    Probe probe = {sub, run.first / 64, bits_from(run.first)};
    if (run.last / 64 == probe.word) {
        probe.positions &= bits_through(run.last);
        probe.is_whole_bundle = bundle->width == 1 && range->count == 1;
    }
    return probe;
}

Register interference_first_fit(const InterferenceTable *table, const Bundle *bundle, StartSet starts,
                                RegisterChoice choice)
{
    const uint64_t every_fourth_bit = UINT64_C(0x1111111111111111);
    Probe probe = make_probe(bundle);
    const uint64_t *probed_words = taken_positions(table, table->first + probe.subregister) + probe.word;
    int start_count = table->goal - table->first - bundle->width + 1;

    /* Each trip looks at 64 starts, and first rules out at a stroke those that plainly cannot do. */
    for (unsigned batch = 0; 64 * (int)batch < start_count; batch++) {
        uint64_t candidates = starts * every_fourth_bit & bits_low_mask((unsigned)start_count - 64 * batch);
        candidates &= ~(table->full[probe.word][batch] >> probe.subregister);
        if (choice == NOT_CALLEE_SAVED)
            for (unsigned sub = 0; sub < bundle->width; sub++)
                candidates &= ~(table->saved[batch] >> sub);

        const uint64_t *words = probed_words + (size_t)64 * batch * table->word_count;
        for (; candidates; candidates &= candidates - 1) {
            size_t i = bits_trailing_zeros(candidates);
            if (words[i * table->word_count] & probe.positions)
                continue;
            Register reg = (Register)(table->first + 64 * batch + i);
            if (probe.is_whole_bundle || interference_fits(table, bundle, reg))
                return reg;
        }
    }
    return UNASSIGNED;
}
