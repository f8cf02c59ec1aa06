/* Watches the accesses to the host's window, and decides when the host acts. */
#include "runtime/model/host/host.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void host_fail(Host *host, HostFailure failure, const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    host->port.fail(host->port.state, failure, message);
}

uint64_t host_decide(Host *host, Scalar value)
{
    if (value.doubt && !host->guess)
        host->guess = "a request to the host depends on a value that the IR leaves open";
    return (uint64_t)value.bits;
}

uint64_t host_read_number(Host *host, uint64_t address, unsigned size)
{
    return host_decide(host, host_read(host, address, size));
}

/* ---- Who wrote a message ---- */

static uint64_t writer_entry(uint64_t address)
{
    return (address - HOST_WINDOW) / sizeof(uint32_t) * sizeof(uint64_t);
}

static uint32_t no_writer(uint64_t seed, uint64_t address)
{
    (void)seed, (void)address;
    return 0;
}

static void note_writer(Host *host, uint64_t address, uint64_t item)
{
    host->writers.arena = host->arena;
    host->writers.invent = no_writer;
    memory_write(&host->writers, writer_entry(address), &item, sizeof item);
}

uint64_t host_writer(Host *host, uint64_t address)
{
    uint64_t item = 0;
    memory_read(&host->writers, writer_entry(address), &item, sizeof item);
    return item;
}

/* ---- Accesses ---- */

static bool is_in_part(uint64_t address, uint64_t part)
{
    return address >> 32 == part >> 32;
}

/* A real host takes its time. This one answers at the second look, so that code must really wait. */
static void note_poll(Host *host)
{
    if (host->has_been_polled)
        hostcall_serve(host);
    else
        host->has_been_polled = true;
}

void host_before_access(Host *host, uint64_t address, uint64_t size)
{
    if (address >= HEAP_BLOCKS && !heap_has_block(host, address, size))
        host_fail(host, HOST_MISUSED, "an access to the heap at %#" PRIx64 ", outside every live block",
                  address);
    if (address < HEAP_BLOCKS && !window_has_part(address, size))
        host_fail(host, HOST_MISUSED, "an access at %#" PRIx64 ", outside the runtime's buffers", address);
    if (address >= HEAP_RECORDS && !host->guess)
        host->guess = "what malloc gives depends on the order and the timing of the waves";
    if (host->doorbell_has_rung && is_in_part(address, PACKET_HEADERS))
        note_poll(host);
}

static bool grid_has_met(Host *host)
{
    uint32_t before = host->grid_meetings;
    host->grid_meetings = (uint32_t)host_read_number(host, GRID_SYNC_INFO + SYNC_BARRIER, 4) >> 16;
    return host->grid_meetings != before;
}

bool host_after_store(Host *host, uint64_t address, uint64_t item)
{
    bool is_record = is_in_part(address, PRINTF_BUFFER);
    if (is_record || (is_in_part(address, PACKET_PAYLOADS) && address % PAYLOAD_SLOT_SIZE == 0))
        note_writer(host, address, item);
    host->has_records |= is_record;
    host->doorbell_has_rung |= address == DOORBELL_SIGNAL + SIGNAL_VALUE;
    return address == GRID_SYNC_INFO + SYNC_BARRIER && grid_has_met(host);
}

uint64_t host_allocate_record(Host *host, uint32_t size)
{
    uint64_t used = host_read_number(host, PRINTF_BUFFER + PRINTF_USED, 4);
    if (PRINTF_RECORDS + used + size > host_read_number(host, PRINTF_BUFFER + PRINTF_ROOM, 4))
        return 0;
    host_write(host, PRINTF_BUFFER + PRINTF_USED, 4, used + size);
    host->has_records = true;
    return PRINTF_BUFFER + PRINTF_RECORDS + used;
}

void host_finish(Host *host)
{
    if (host->doorbell_has_rung)
        hostcall_serve(host);
    if (host->has_records)
        printf_buffer(host);
    if (host->call_count && host->call_count != host->printed.count && !host->guess)
        host->guess = "the program prints in two ways, which are not ordered";
}
