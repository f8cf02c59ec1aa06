/* The parts of the host's window, and their contents before a launch. */
#include "runtime/model/host/window.h"

enum {
    USER_SIGNAL = 1,
    DOORBELL_EVENT = 1,

    /* What __ockl_dm_init_v1 sets in the heap's records. */
    RECORDABLE_SLABS = 4096, /* a count for each size of block, each in a cache line of its own */
    BLOCK_SIZE_COUNT = 16,
    CACHE_LINE = 128,
    FIRST_RECORDABLE_SLABS = 256,
    NEXT_INITIAL_SLAB = 108544,
    INITIAL_SLABS_END = 108552,
    INITIAL_SLABS_START = 108560,
    INITIAL_SLABS_SIZE = 4 * HEAP_GRANULE,
};

static const MemoryRange parts[] = {
    {HOSTCALL_BUFFER, BUFFER_SIZE},
    {PACKET_HEADERS, (uint64_t)PACKET_COUNT *HEADER_SIZE},
    {PACKET_PAYLOADS, (uint64_t)PACKET_COUNT *PAYLOAD_SIZE},
    {DOORBELL_SIGNAL, SIGNAL_SIZE},
    {DOORBELL_MAILBOX, sizeof(uint64_t)},
    {GRID_SYNC_INFO, SYNC_SIZE},
    {MULTIGRID_BARRIER, sizeof(uint64_t)},
    {PRINTF_BUFFER, PRINTF_BUFFER_SIZE},
    {HEAP_RECORDS, HEAP_RECORDS_SIZE},
};

bool window_has_part(uint64_t address, uint64_t size)
{
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (address - parts[i].address < parts[i].size)
            return size <= parts[i].size - (address - parts[i].address);
    return false;
}

/* Packets are named by a tag above their index, and 0 ends a stack. So packet 0 starts with a tag of 1. */
static uint64_t next_free_packet(uint64_t index)
{
    if (index == 0)
        return 0;
    return index == 1 ? PACKET_COUNT : index - 1;
}

static uint64_t running_groups(const Launch *launch)
{
    uint64_t count = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        count *= launch_group_count(launch, axis) - launch->first_group[axis];
    return count;
}

static uint64_t first_array_element(uint64_t address)
{
    uint64_t in_headers = address - PACKET_HEADERS, in_counts = address - HEAP_RECORDS - RECORDABLE_SLABS;
    if (in_headers < (uint64_t)PACKET_COUNT * HEADER_SIZE && in_headers % HEADER_SIZE == HEADER_NEXT)
        return next_free_packet(in_headers / HEADER_SIZE);
    if (in_counts < (uint64_t)BLOCK_SIZE_COUNT * CACHE_LINE && in_counts % CACHE_LINE == 0)
        return FIRST_RECORDABLE_SLABS;
    if (address >= HEAP_GRANULES && address < window_granule_entry(HEAP_BLOCKS + INITIAL_SLABS_SIZE))
        return HEAP_BLOCKS + INITIAL_SLABS_SIZE;
    return address >= HEAP_BLOCKS ? memory_hash(0, address) : 0;
}

/* Every launch is a cooperative one, on a single device. */
static uint64_t first_pair_of_words(const Launch *launch, uint64_t address)
{
    switch (address) {
    case HOSTCALL_BUFFER + BUFFER_HEADERS: return PACKET_HEADERS;
    case HOSTCALL_BUFFER + BUFFER_PAYLOADS: return PACKET_PAYLOADS;
    case HOSTCALL_BUFFER + BUFFER_DOORBELL: return DOORBELL_SIGNAL;
    case HOSTCALL_BUFFER + BUFFER_FREE_STACK:
    case HOSTCALL_BUFFER + BUFFER_INDEX_MASK: return PACKET_COUNT - 1;
    case DOORBELL_SIGNAL + SIGNAL_KIND: return USER_SIGNAL;
    case DOORBELL_SIGNAL + SIGNAL_VALUE: return 1;
    case DOORBELL_SIGNAL + SIGNAL_MAILBOX: return DOORBELL_MAILBOX;
    case DOORBELL_SIGNAL + SIGNAL_EVENT_ID: return DOORBELL_EVENT;
    case GRID_SYNC_INFO + SYNC_MULTIGRID_BARRIER: return MULTIGRID_BARRIER;
    case GRID_SYNC_INFO + SYNC_GRID_ID: return UINT64_C(1) << 32;
    case GRID_SYNC_INFO + SYNC_ALL_ITEMS:
        return (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    case GRID_SYNC_INFO + SYNC_GROUP_COUNT: return (uint32_t)running_groups(launch);
    case PRINTF_BUFFER: return (uint64_t)(PRINTF_BUFFER_SIZE - PRINTF_RECORDS) << 8 * PRINTF_ROOM;
    case HEAP_RECORDS + NEXT_INITIAL_SLAB:
    case HEAP_RECORDS + INITIAL_SLABS_START: return HEAP_BLOCKS;
    case HEAP_RECORDS + INITIAL_SLABS_END:
    case HEAP_TOP: return HEAP_BLOCKS + INITIAL_SLABS_SIZE;
    default: return first_array_element(address);
    }
}

uint32_t window_first_word(const Launch *launch, uint64_t address)
{
    return (uint32_t)(first_pair_of_words(launch, address - address % 8) >> address % 8 * 8);
}

void window_copy_heap(Arena *scratch, Memory *to, Memory *from)
{
    MemoryRanges written = memory_written(scratch, from);
    ARRAY_EACH (i, written) {
        MemoryRange range = written.items[i];
        if (range.address < HEAP_RECORDS || !memory_is_hosts(range.address))
            continue;
        void *bytes = arena_allocate_uncleared(scratch, range.size);
        memory_read(from, range.address, bytes, range.size);
        memory_write(to, range.address, bytes, range.size);
    }
}
