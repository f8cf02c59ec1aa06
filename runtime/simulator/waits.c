/* The wait counters. A memory instruction takes effect at once, but counts as in flight until a wait proves
 * that hardware would have finished it. Depending on it before then is a fault. */
#include "runtime/simulator/access.h"

#include "runtime/model/resource.h"
#include "runtime/simulator/interpolation.h"

/* ---- Registers in flight ---- */

/* A load holds its results, and an export its sources. */
static bool is_held(Counter counter, const Use *use)
{
    return use->writes || counter == COUNTER_EXP;
}

static void hold_registers(Wave *wave, Counter counter, const Step *step, int change)
{
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        if (!is_held(counter, use))
            continue;
        wave->in_flight_total += (unsigned)change;
        for (unsigned reg = use->first; reg < use->first + use->count; reg++)
            wave->in_flight[reg] = (uint8_t)(wave->in_flight[reg] + change);
    }
}

static void retire(Wave *wave, Counter counter, unsigned count)
{
    Queue *queue = &wave->queues[counter];
    for (; queue->issued - queue->retired > count; queue->retired++)
        hold_registers(wave, counter, queue->steps[queue->retired % QUEUE_LENGTH], -1);
}

void waits_wait(Wave *wave, Counter counter, unsigned count)
{
    /* On gfx9 a flat access may overtake others or be overtaken, so only a count of zero proves anything. */
    const Queue *queue = &wave->queues[counter];
    if (count && wave->hardware->has_unordered_flat)
        for (uint64_t ticket = queue->retired; ticket < queue->issued; ticket++)
            if (queue->steps[ticket % QUEUE_LENGTH]->format == FORMAT_FLAT)
                return;
    retire(wave, counter, count);
}

void waits_issue(Wave *wave, const Step *step)
{
    for (unsigned left = step->counters; left; left &= left - 1) {
        Counter counter = bits_trailing_zeros(left);
        Queue *queue = &wave->queues[counter];
        retire(wave, counter, wave->hardware->counters[counter].capacity - 1u);
        queue->steps[queue->issued++ % QUEUE_LENGTH] = step;
        hold_registers(wave, counter, step, 1);
    }
}

static bool loads_to_lds(const Step *step)
{
    return step->access && step->access->goes_to_lds;
}

Counter waits_counter_for(const Wave *wave, Segment segment)
{
    if (segment == SEGMENT_LDS && !loads_to_lds(wave->step))
        return COUNTER_LGKM;
    if (wave->step->format == FORMAT_SMEM)
        return COUNTER_SCALAR;
    if (wave->step->counters & 1 << COUNTER_SAMPLE)
        return COUNTER_SAMPLE;
    return wave->step->counters & 1 << COUNTER_VS ? COUNTER_VS : COUNTER_VM;
}

bool waits_has_unfinished(const Wave *wave)
{
    static const Counter counters[] = {COUNTER_VM, COUNTER_VS, COUNTER_SAMPLE, COUNTER_SCALAR};
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        const Queue *queue = &wave->queues[counters[i]];
        uint64_t end = queue->issued - (wave->step->counters >> counters[i] & 1);
        for (uint64_t ticket = queue->retired; ticket < end; ticket++)
            if (queue->steps[ticket % QUEUE_LENGTH]->access)
                return true;
    }
    return false;
}

void waits_enter_function(Wave *wave)
{
    static const Use arguments[] = {{REG_SGPR0, 30, BOTH_HALVES, .writes = true},
                                    {REG_VGPR0, 32, BOTH_HALVES, .writes = true}};
    static const Step loads = {.uses = {(Use *)arguments, COUNT_OF(arguments)},
                               .counters = 1 << COUNTER_VM | 1 << COUNTER_SCALAR};
    static const Step split_loads = {.uses = {(Use *)arguments + 1, 1},
                                     .counters = 1 << COUNTER_LGKM | 1 << COUNTER_SAMPLE};
    waits_issue(wave, &loads);
    if (wave->hardware->counts_samples_apart)
        waits_issue(wave, &split_loads);
}

/* The newest instruction in the queue that holds the register, or NULL. */
static const Step *find_holder(const Wave *wave, Counter counter, unsigned reg)
{
    const Queue *queue = &wave->queues[counter];
    for (uint64_t ticket = queue->issued; ticket > queue->retired; ticket--) {
        const Step *step = queue->steps[(ticket - 1) % QUEUE_LENGTH];
        ARRAY_EACH (i, step->uses) {
            const Use *use = &step->uses.items[i];
            if (is_held(counter, use) && reg - use->first < use->count)
                return step;
        }
    }
    return NULL;
}

static bool may_be_point_sample(const Step *step)
{
    const unsigned simple = VARIANT_SAMPLED | VARIANT_LEVEL | VARIANT_LEVEL_ZERO | VARIANT_UNNORMALIZED;
    return access_is_sample(step) && !(step->access->variant & ~simple);
}

/* Before gfx12 vector loads write their results in order, except that samples take another path. */
static bool lands_after(const Hardware *hardware, const Step *later, const Step *earlier)
{
    if (hardware->has_unordered_results || (hardware->has_fast_point_samples && may_be_point_sample(later)))
        return false;
    return later->counters == 1 << COUNTER_VM && earlier->counters & later->counters &&
           access_is_sample(later) == access_is_sample(earlier);
}

static _Noreturn void fail_in_flight(Wave *wave, const char *verb, unsigned reg, Counter counter,
                                     const Step *holder)
{
    wave_hazard(wave, "%s %s with no wait on %s for %s", verb, wave_name_register(wave, (Register)reg),
                wave->hardware->counters[counter].name,
                holder->function ? wave_name_step(wave, holder) : "the caller's loads");
}

static bool writes_late(Counter counter, const Step *holder)
{
    return counter != COUNTER_EXP || interpolation_is_direct_load(holder);
}

static void check_register(Wave *wave, const Step *step, const Use *use, unsigned reg)
{
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const Step *holder = find_holder(wave, counter, reg);
        if (holder && (use->writes ? counter != COUNTER_VM || !lands_after(wave->hardware, step, holder)
                                   : writes_late(counter, holder)))
            fail_in_flight(wave, use->writes ? "overwrites" : "reads", reg, counter, holder);
    }
}

void waits_check(Wave *wave, const Step *step)
{
    ARRAY_EACH (i, step->uses) {
        const Use *use = &step->uses.items[i];
        for (unsigned reg = use->first; reg < use->first + use->count; reg++)
            if (wave->in_flight[reg])
                check_register(wave, step, use, reg);
    }
}

void waits_check_settled(Wave *wave)
{
    for (unsigned reg = 0; wave->in_flight_total && reg < REG_COUNT; reg++) {
        for (Counter counter = 0; wave->in_flight[reg] && counter < COUNTER_COUNT; counter++) {
            const Step *holder = find_holder(wave, counter, reg);
            if (holder && holder->function && writes_late(counter, holder))
                fail_in_flight(wave, "hands back", reg, counter, holder);
        }
    }
}

/* ---- Stores that others may not see yet ---- */

static bool overlaps(const Store *store, uint64_t address, unsigned size)
{
    return address - store->address < store->size || store->address - address < size;
}

void waits_note_stores(Wave *wave, const uint64_t *addresses, uint64_t lanes, unsigned size)
{
    const Step *step = wave->step;
    bool is_lds = addresses[bits_trailing_zeros(lanes)] >> 32 == SHARED_APERTURE >> 32;
    Counter counter = waits_counter_for(wave, is_lds ? SEGMENT_LDS : SEGMENT_GLOBAL);
    uint64_t ticket = wave->queues[counter].issued;
    Store *last = wave->store_count ? &wave->stores[(wave->store_count - 1) % REMEMBERED_STORES] : NULL;
    if (last && (last->counter != counter || last->ticket != ticket))
        last = NULL;
    EACH_BIT (lane, lanes) {
        uint64_t address = addresses[lane];
        if (last && address - last->address <= last->size) {
            last->size = MAX(last->size, (uint32_t)(address - last->address) + size);
        } else {
            last = &wave->stores[wave->store_count++ % REMEMBERED_STORES];
            *last = (Store){address, ticket, step, size, (uint8_t)counter, (uint8_t)wave->number};
        }
    }
}

void waits_reach_barrier(Wave *wave)
{
    for (uint64_t i = 0; i < MIN(wave->store_count, REMEMBERED_STORES); i++) {
        Store store = wave->stores[i];
        if ((!wave->hardware->orders_group_accesses || store.counter != COUNTER_VM ||
             loads_to_lds(store.step)) &&
            store.ticket > wave->queues[store.counter].retired)
            ARRAY_PUSH(wave->group->arena, wave->group->arriving, store);
    }
}

void waits_release_barrier(Group *group)
{
    StoreArray spare = group->unreleased;
    group->unreleased = group->arriving;
    group->arriving = spare;
    group->arriving.count = 0;
}

const Store *waits_find_unreleased(const Wave *wave, uint64_t address, unsigned size)
{
    ARRAY_EACH (i, wave->group->unreleased) {
        const Store *store = &wave->group->unreleased.items[i];
        if (store->wave != wave->number && overlaps(store, address, size))
            return store;
    }
    return NULL;
}

/* A barrier waits for no memory. That matters only once another wave uses the bytes in question. */
void waits_check_released(Wave *wave, unsigned lane, uint64_t address, unsigned size)
{
    const Store *store = waits_find_unreleased(wave, address, size);
    if (store)
        wave_fault(wave,
                   "lane %u uses memory that wave %u stored with no wait on %s before the barrier, at %s",
                   lane, store->wave, wave->hardware->counters[store->counter].name,
                   wave_name_step(wave, store->step));
}

/* What a vector load brings to LDS is not in order with the wave's other accesses to it. */
void waits_check_arrived(Wave *wave, uint64_t address, unsigned size)
{
    for (uint64_t i = 0; !loads_to_lds(wave->step) && i < MIN(wave->store_count, REMEMBERED_STORES); i++) {
        const Store *store = &wave->stores[i];
        if (loads_to_lds(store->step) && store->ticket > wave->queues[COUNTER_VM].retired &&
            overlaps(store, address, size))
            wave_hazard(wave, "uses LDS with no wait on vmcnt for %s", wave_name_step(wave, store->step));
    }
}

/* Only the first byte is checked, because compilers widen scalar loads over bytes that they do not use. */
void waits_check_scalar_load(Wave *wave, uint64_t address)
{
    const MemoryBuffer *buffer = memory_find_buffer(wave->group->simulation->memory, address);
    if (buffer && !buffer->written_to)
        return;
    for (uint64_t i = 0; i < MIN(wave->store_count, REMEMBERED_STORES); i++)
        if (overlaps(&wave->stores[i], address, 1))
            wave_fault(wave, "the scalar cache need not see what this wave stored at %s",
                       wave_name_step(wave, wave->stores[i].step));
}
