/* The blocks that the host gives to malloc: its slabs, and what is too large for one. A bump allocator, so an
 * address is never used twice and a stale pointer always shows. Its books are in the window too, and so go
 * wherever the heap's contents go. */
#include "runtime/model/host/host.h"

#include <inttypes.h>

enum { LARGEST_BLOCK = 256 << 20, ENTRY = sizeof(uint64_t) };

static uint64_t block_end(Host *host, uint64_t address)
{
    return host_read_number(host, window_granule_entry(address), ENTRY);
}

static void set_block_end(Host *host, uint64_t start, uint64_t end, uint64_t entry)
{
    for (uint64_t granule = start; granule < end; granule += HEAP_GRANULE)
        host_write(host, window_granule_entry(granule), ENTRY, entry);
}

uint64_t heap_allocate(Host *host, uint64_t size)
{
    if (!size)
        host_fail(host, HOST_MISUSED, "a hostcall asks for a block of no size");
    uint64_t start = host_read_number(host, HEAP_TOP, ENTRY);
    if (size > LARGEST_BLOCK || !memory_is_hosts(start + size))
        return 0;
    set_block_end(host, start, start + size, start + size);
    host_write(host, HEAP_TOP, ENTRY, bits_align(start + size, HEAP_GRANULE));
    return start;
}

void heap_free(Host *host, uint64_t address)
{
    bool is_granule = memory_is_hosts(address) && address >= HEAP_BLOCKS && address % HEAP_GRANULE == 0;
    uint64_t end = is_granule ? block_end(host, address) : 0;
    if (!end || (address > HEAP_BLOCKS && block_end(host, address - 1) == end))
        host_fail(host, HOST_MISUSED, "a hostcall frees %#" PRIx64 ", where no live block starts", address);
    set_block_end(host, address, end, 0);
}

bool heap_has_block(Host *host, uint64_t address, uint64_t size)
{
    uint64_t end = block_end(host, address);
    return address < end && size <= end - address;
}
