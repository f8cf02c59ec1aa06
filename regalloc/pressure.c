/* Measuring register pressure. Each segment adds 1 at its start and takes it away at its end, so a running
 * sum gives the pressure at every position. */
#include "regalloc/pressure.h"

static unsigned count_allocatable(const Allocator *a, Bank bank)
{
    Register first = regalloc_first_register(bank);
    Register end = regalloc_end_register(a, bank);
    unsigned count = end - first;
    for (unsigned word = first / 64; word * 64 < end; word++)
        count -= bits_count(a->reserved[word] & bits_low_mask(end - word * 64));
    return count;
}

static void add_range(int32_t *changes, LiveRange range)
{
    ARRAY_EACH (i, range) {
        changes[range.items[i].start]++;
        changes[range.items[i].end]--;
    }
}

static void add_values(const Allocator *a, Bank bank, int32_t *changes)
{
    ARRAY_EACH (i, a->named) {
        Register reg = (Register)a->named.items[i];
        if (register_exact_bank(reg) == bank && reg < regalloc_end_register(a, bank))
            add_range(changes, a->ranges[reg]);
    }
    ARRAY_EACH (i, a->leaders) {
        const Bundle *bundle = &a->bundles[a->leaders.items[i]];
        if (bundle->bank != bank)
            continue;
        for (unsigned sub = 0; sub < bundle->width; sub++)
            add_range(changes, bundle->ranges[sub]);
    }
}

static int32_t count_clobbered(const Allocator *a, Bank bank, CallingConvention callee)
{
    int32_t count = 0;
    for (Register reg = regalloc_first_register(bank); reg < regalloc_end_register(a, bank); reg++)
        if (regalloc_is_allocatable(a, reg) && !convention_preserves(callee, reg))
            count++;
    return count;
}

static void add_calls(const Allocator *a, Bank bank, int32_t *changes)
{
    int32_t clobbered[CONVENTION_COUNT] = {0}; /* counted when first needed */
    ARRAY_EACH (i, a->calls) {
        CallSite call = a->calls.items[i];
        if (!clobbered[call.convention])
            clobbered[call.convention] = count_clobbered(a, bank, call.convention);
        changes[call.clobber_position] += clobbered[call.convention];
        changes[call.clobber_position + 1] -= clobbered[call.convention];
    }
}

static unsigned find_peak(const Allocator *a, const int32_t *changes)
{
    int32_t live = 0;
    int32_t peak = 0;
    for (uint32_t position = 0; position < a->position_count; position++) {
        live += changes[position];
        peak = MAX(peak, live);
    }
    return (unsigned)peak;
}

Pressure *regalloc_pressure(Allocator *a, Bank bank)
{
    if (a->pressure[bank])
        return a->pressure[bank];
    Pressure *pressure = ARENA_NEW(a->arena, Pressure);
    pressure->capacity = count_allocatable(a, bank);
    pressure->changes = ARENA_ARRAY(a->arena, int32_t, a->position_count + 1);
    add_values(a, bank, pressure->changes);
    pressure->peak = find_peak(a, pressure->changes);

    unsigned peak_with_calls = pressure->peak;
    if (a->calls.count) {
        add_calls(a, bank, pressure->changes);
        peak_with_calls = find_peak(a, pressure->changes);
    }
    pressure->fits = peak_with_calls <= pressure->capacity;
    a->pressure[bank] = pressure;
    return pressure;
}

bool regalloc_plainly_needs_more(Allocator *a, Bank bank, unsigned count)
{
    enum { LONG_FUNCTION = 1024 }; /* in positions */
    if (bank != BANK_VGPR || a->position_count <= LONG_FUNCTION)
        return false;
    return regalloc_pressure(a, bank)->peak > count;
}
