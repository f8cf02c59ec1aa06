/* Where an address leads: to the group's LDS, the lane's scratch or Memory. Anywhere else is a fault. */
#include "runtime/simulator/wave.h"

#include "runtime/model/host/host.h"

#include <inttypes.h>

uint8_t *storage_scratch(Wave *wave, unsigned lane, uint32_t offset, unsigned size)
{
    if (offset + size > wave->scratch_ready || !wave->scratch) {
        size_t old = wave->scratch_ready, ready = bits_align(MAX(offset + size + 1, 2 * old), 64);
        uint8_t *scratch = arena_allocate_uncleared(wave->group->arena, ready * wave->size);
        fill_with_junk(scratch, ready * wave->size, ~wave->junk_seed);
        for (size_t i = 0; old && i < wave->size; i++)
            memcpy(scratch + i * ready, wave->scratch + i * old, old);
        wave->scratch = scratch;
        wave->scratch_ready = (uint32_t)ready;
    }
    return wave->scratch + (size_t)lane * wave->scratch_ready + offset;
}

/* A shader's LDS is made when it is first used. */
static uint8_t *lds_bytes(Wave *wave)
{
    Group *group = wave->group;
    if (!group->lds) {
        group->lds = arena_allocate_uncleared(group->arena, group->lds_size);
        fill_with_junk(group->lds, group->lds_size, wave->junk_seed - 1);
    }
    return group->lds;
}

uint8_t *wave_segment_bytes(Wave *wave, Segment segment, unsigned lane, uint32_t offset, uint32_t size)
{
    uint64_t end = (uint64_t)offset + size;
    if (segment == SEGMENT_LDS && size && end <= wave->group->lds_size)
        return lds_bytes(wave) + offset;
    if (segment == SEGMENT_SCRATCH && offset >= wave->scratch_start && end <= wave->scratch_limit)
        return storage_scratch(wave, lane, offset, size);
    return NULL;
}

void storage_report(Wave *wave, const Transfer *transfer, AccessKind kind, const void *bytes)
{
    const Group *group = wave->group;
    const Simulation *simulation = group->simulation;
    Segment segment = transfer_segment(transfer);
    Counter counter = waits_counter_for(wave, segment);
    MemoryAccess access = {
        .kind = kind,
        .segment = segment,
        .address = segment == SEGMENT_GLOBAL ? transfer->address : (uint32_t)transfer->address,
        .size = transfer->size,
        .bytes = bytes,
        .lane = transfer->lane,
        .wave = wave->number,
        .group = {group->id[0], group->id[1], group->id[2]},
        .format = wave->step->format,
        .cache_bits = wave->step->instruction->modifiers & (MODIFIER_GLC | MODIFIER_SLC | MODIFIER_DLC |
                                                            MODIFIER_SCOPE_SE | MODIFIER_SCOPE_DEVICE),
        .follows_unfinished = step_scope(wave->step) == SEEN_BY_SYSTEM && waits_has_unfinished(wave),
        .instruction_address = wave->step->address,
        .counter = (uint8_t)counter,
        .ticket = wave->queues[counter].issued,
    };
    for (unsigned i = 0; i < COUNTER_COUNT; i++)
        access.retired[i] = wave->queues[i].retired;
    if (simulation->observe)
        simulation->observe(simulation->observer_state, &access);
    if (group->races && segment != SEGMENT_SCRATCH)
        races_check_access(wave, &access);
}

static _Noreturn void fail(Wave *wave, const Transfer *transfer, bool writes, const char *place)
{
    Text who = {.arena = wave->group->arena};
    if (transfer->lane != NO_LANE)
        text_format(&who, "lane %u ", transfer->lane);
    wave_fault(wave, "%s%s %u byte%s at %s", text_terminated(&who), writes ? "writes" : "reads",
               transfer->size, transfer->size == 1 ? "" : "s", place);
}

static _Noreturn void fail_in_segment(Wave *wave, const Transfer *transfer, bool writes, const char *segment,
                                      uint32_t start, uint32_t end)
{
    Text place = {.arena = wave->group->arena};
    text_format(&place, "%s offset %" PRIu32 ", outside the %" PRIu32 " bytes that it has", segment,
                (uint32_t)transfer->address, end - start);
    if (start)
        text_format(&place, " from %" PRIu32, start);
    fail(wave, transfer, writes, text_terminated(&place));
}

static _Noreturn void fail_in_memory(Wave *wave, const Transfer *transfer, bool writes, uint64_t address)
{
    Memory *memory = wave->group->simulation->memory;
    const MemoryBuffer *buffer = memory_find_buffer(memory, address);
    Text place = {.arena = wave->group->arena};
    memory_describe(&place, memory, address);
    text_put(&place, !buffer                       ? ", outside every buffer"
                     : writes && buffer->read_only ? ", which is read-only"
                                                   : ", past the buffer's end");
    fail(wave, transfer, writes, text_terminated(&place));
}

/* How much of a transfer lies in the `room` that is left. A compiler may widen a load to its alignment, which
 * cannot reach another page; anything else must fit whole. */
static unsigned usable_size(const Transfer *transfer, bool writes, uint64_t room)
{
    if (transfer->size <= room)
        return transfer->size;
    bool widened = !writes && !transfer->is_atomic && bits_is_power_of_two(transfer->size) &&
                   transfer->address % transfer->size == 0;
    return widened ? (unsigned)room : 0;
}

typedef struct {
    uint8_t *bytes; /* NULL if it is for Memory to find */
    uint64_t address;
    unsigned size;
    bool is_private;
} Place;

static inline Place locate(Wave *wave, const Transfer *transfer, bool writes)
{
    Group *group = wave->group;
    uint32_t offset = (uint32_t)transfer->address;
    uint64_t aperture = transfer->is_flat ? transfer->address - offset : 0;
    Place place = {NULL, transfer->address, transfer->size, aperture == PRIVATE_APERTURE};
    if (aperture == SHARED_APERTURE && offset < MAX(group->lds_size, LDS_LIMIT)) {
        place.size = offset < group->lds_size ? usable_size(transfer, writes, group->lds_size - offset) : 0;
        if (!place.size)
            fail_in_segment(wave, transfer, writes, "LDS", 0, group->lds_size);
        place.bytes = lds_bytes(wave) + offset;
    } else if (place.is_private && offset < SCRATCH_LIMIT) {
        bool inside = offset >= wave->scratch_start && offset < wave->scratch_limit;
        place.size = inside ? usable_size(transfer, writes, wave->scratch_limit - offset) : 0;
        if (!place.size)
            fail_in_segment(wave, transfer, writes, "scratch", wave->scratch_start, wave->scratch_limit);
        place.bytes = storage_scratch(wave, transfer->lane, offset, place.size);
    } else if (place.is_private) {
        place.address = memory_private_address(wave->number * wave->size + transfer->lane, offset);
    } else if (memory_is_hosts(place.address)) {
        /* Of a load that may have been widened, only the first byte must be there. */
        host_before_access(wave_host(wave), place.address, usable_size(transfer, writes, 1) ? 1 : place.size);
    }
    if (wave->has_loaded_to_lds && aperture == SHARED_APERTURE)
        waits_check_arrived(wave, place.address, place.size);
    if (group->unreleased.count && !place.is_private && !transfer->is_atomic)
        waits_check_released(wave, transfer->lane, place.address, place.size);
    return place;
}

void storage_read(Wave *wave, const Transfer *transfer, void *bytes)
{
    Memory *memory = wave->group->simulation->memory;
    Place place = locate(wave, transfer, false);
    if (!place.bytes && !memory_read(memory, place.address, bytes, place.size)) {
        const MemoryBuffer *buffer = memory_find_buffer(memory, place.address);
        place.size =
            buffer ? usable_size(transfer, false, buffer->address + buffer->size - place.address) : 0;
        if (!place.size)
            fail_in_memory(wave, transfer, false, place.address);
        place.bytes = buffer->bytes + (place.address - buffer->address);
    }
    if (place.bytes)
        memcpy(bytes, place.bytes, place.size);
    for (unsigned i = place.size; i < transfer->size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)memory_hash(wave->junk_seed, i);
    if (wave->group->is_watched && !transfer->is_atomic) /* an atomic is reported once, when it writes */
        storage_report(wave, transfer, ACCESS_LOAD, bytes);
}

/* An atomic that fails, or that finds a lock taken, writes what was there. */
static bool changes_memory(Wave *wave, const Transfer *transfer, const Place *place, const void *bytes)
{
    uint64_t old;
    if (!transfer->is_atomic || place->size > sizeof old)
        return true;
    return !memory_read(wave->group->simulation->memory, place->address, &old, place->size) ||
           memcmp(&old, bytes, place->size) != 0;
}

static void tell_host(Wave *wave, const Transfer *transfer)
{
    const Group *group = wave->group;
    unsigned number = wave->number * wave->size + transfer->lane;
    uint64_t item = group->launch ? launch_item(group->launch, group->id, number) : number;
    host_after_store(wave_host(wave), transfer->address, item);
}

void storage_write(Wave *wave, const Transfer *transfer, const void *bytes)
{
    Place place = locate(wave, transfer, true);
    /* llc lets helpers store to LDS. */
    if (wave->helpers && !place.is_private &&
        (transfer_segment(transfer) == SEGMENT_GLOBAL || wave->group->simulation->is_pedantic))
        shader_check_live(wave, UINT64_C(1) << transfer->lane, "writes to memory");
    if (!place.bytes)
        wave->group->changes += changes_memory(wave, transfer, &place, bytes);
    if (place.bytes)
        memcpy(place.bytes, bytes, place.size);
    else if (!memory_write(wave->group->simulation->memory, place.address, bytes, place.size))
        fail_in_memory(wave, transfer, true, place.address);
    if (memory_is_hosts(place.address))
        tell_host(wave, transfer);
    if (!place.is_private)
        waits_note_stores(wave, &place.address, 1, place.size);
    if (wave->group->is_watched)
        storage_report(wave, transfer, transfer->is_atomic ? ACCESS_ATOMIC : ACCESS_STORE, bytes);
}

uint8_t *storage_span(Wave *wave, const Transfer *transfer, bool writes, size_t *stride)
{
    Group *group = wave->group;
    uint64_t offset = (uint32_t)transfer->address, end = offset + transfer->size;
    uint64_t aperture = transfer->is_flat ? transfer->address - offset : 0;
    *stride = 0;
    if (aperture == PRIVATE_APERTURE) {
        if (offset < wave->scratch_start || end > wave->scratch_limit)
            return NULL;
        uint8_t *bytes = storage_scratch(wave, 0, (uint32_t)offset, transfer->size);
        *stride = wave->scratch_ready;
        return bytes;
    }
    if (wave->has_loaded_to_lds && aperture == SHARED_APERTURE)
        return NULL;
    if (writes && wave->helpers & wave_exec(wave))
        return NULL;
    if (group->unreleased.count && waits_find_unreleased(wave, transfer->address, transfer->size))
        return NULL;
    if (aperture == SHARED_APERTURE && offset < MAX(group->lds_size, LDS_LIMIT))
        return end <= group->lds_size ? lds_bytes(wave) + offset : NULL;
    group->changes += writes;
    return memory_span(group->simulation->memory, transfer->address, transfer->size, writes);
}
