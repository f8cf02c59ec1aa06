/* The memory that ROCm's runtime sets up for a launch, which kernels find through their hidden arguments.
 * The layouts are those of the runtime (rocclr) and the device libraries (ockl).
 *
 * It all lies in one window of addresses, whose pages exist only once they are written. So a launch that uses
 * none of it pays nothing. */
#pragma once

#include "runtime/model/schedule.h"

/* Each part starts far from the others. */
#define HOST_PART(number) (HOST_WINDOW + ((uint64_t)(number) << 32))
#define HOSTCALL_BUFFER HOST_PART(1)
#define PACKET_HEADERS HOST_PART(2)
#define PACKET_PAYLOADS HOST_PART(3)
#define DOORBELL_SIGNAL HOST_PART(4)
#define DOORBELL_MAILBOX HOST_PART(5)
#define GRID_SYNC_INFO HOST_PART(6)
#define MULTIGRID_BARRIER HOST_PART(7)
#define PRINTF_BUFFER HOST_PART(8)

/* All from here on is the heap, which outlasts a launch. */
#define HEAP_RECORDS HOST_PART(9) /* the device library's own */
#define HEAP_TOP HOST_PART(10)    /* the host's: the address of the next block */
#define HEAP_GRANULES                                                                                        \
    HOST_PART(11) /* the host's: for each granule, where its block ends, or 0 if it is free */
#define HEAP_BLOCKS (HOST_WINDOW + HOST_WINDOW_SIZE / 2)

enum {
    BUFFER_HEADERS = 0,
    BUFFER_PAYLOADS = 8,
    BUFFER_DOORBELL = 16,
    BUFFER_FREE_STACK = 24,
    BUFFER_READY_STACK = 32,
    BUFFER_INDEX_MASK = 40,
    BUFFER_SIZE = 48,

    PACKET_COUNT = RESIDENT_WAVES, /* a wave holds one at a time */
    HEADER_NEXT = 0,
    HEADER_LANES = 8,
    HEADER_SERVICE = 16,
    HEADER_CONTROL = 20,
    HEADER_SIZE = 24,
    PAYLOAD_SLOT_SIZE = 64, /* one lane's eight words */
    PAYLOAD_SIZE = MAX_WAVE_SIZE * PAYLOAD_SLOT_SIZE,

    SIGNAL_KIND = 0,
    SIGNAL_VALUE = 8,
    SIGNAL_MAILBOX = 16,
    SIGNAL_EVENT_ID = 24,
    SIGNAL_SIZE = 64,

    SYNC_MULTIGRID_BARRIER = 0,
    SYNC_GRID_ID = 8, /* and then the number of grids */
    SYNC_ALL_ITEMS = 24,
    SYNC_BARRIER = 32, /* its low half counts the groups that have arrived, and its high half the meetings */
    SYNC_GROUP_COUNT = 40,
    SYNC_SIZE = 48,

    PRINTF_USED = 0, /* these two count the bytes of records */
    PRINTF_ROOM = 4,
    PRINTF_RECORDS = 8,
    PRINTF_BUFFER_SIZE = 4 << 20,

    HEAP_RECORDS_SIZE = 128 << 10,
    HEAP_GRANULE = 2 << 20, /* the device library's slabs have this size and alignment */
};

/* What an aligned word of the window holds when that launch starts. */
uint32_t window_first_word(const Launch *launch, uint64_t address);

/* Whether the bytes lie in one of the parts that code may use, the heap's blocks aside. */
bool window_has_part(uint64_t address, uint64_t size);

/* Carries over all that has been written to the heap. Both memories must have the window open. */
void window_copy_heap(Arena *scratch, Memory *to, Memory *from);

static inline uint64_t window_granule_entry(uint64_t block_address)
{
    return HEAP_GRANULES + (block_address - HEAP_BLOCKS) / HEAP_GRANULE * sizeof(uint64_t);
}
