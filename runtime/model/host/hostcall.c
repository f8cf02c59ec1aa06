/* Hostcalls. A wave pops a packet from the buffer's free stack, fills a slot for each lane, pushes the packet
 * on the ready stack and rings the doorbell. The host answers in the slots, and clears the packet's ready
 * bit, for which the wave has been waiting. */
#include "runtime/model/host/host.h"

#include <inttypes.h>

enum { SERVICE_PRINTF = 2, SERVICE_DEVICE_MEMORY = 3, CONTROL_READY = 1, WORD = sizeof(uint64_t) };

/* The first word of a slot describes its piece of a message. The others are that piece. */
enum { PIECE_BEGINS = 1, PIECE_ENDS = 2, PIECE_LENGTH_SHIFT = 5, PIECE_LENGTH_MASK = 7, PIECE_ID_SHIFT = 8 };

enum { MAX_MESSAGE_WORDS = 1 << 17 };

/* ---- Services ---- */

static uint64_t open_message(Host *host)
{
    if (!host->free_messages.count) {
        ARRAY_PUSH(host->arena, host->free_messages, host->messages.count);
        ARRAY_PUSH(host->arena, host->messages, (HostMessage){0});
    }
    uint32_t id = ARRAY_POP(host->free_messages);
    host->messages.items[id].is_open = true;
    host->messages.items[id].words.count = 0;
    return id;
}

static void serve_printf(Host *host, uint64_t slot)
{
    uint64_t piece = host_read_number(host, slot, WORD), id = piece >> PIECE_ID_SHIFT;
    if (piece & PIECE_BEGINS) {
        id = open_message(host);
        uint64_t flags = piece & bits_low_mask(PIECE_ID_SHIFT) & ~(uint64_t)PIECE_BEGINS;
        host_write(host, slot, WORD, id << PIECE_ID_SHIFT | flags);
    }
    if (id >= host->messages.count || !host->messages.items[id].is_open)
        host_fail(host, HOST_MISUSED, "a hostcall continues message %" PRIu64 ", which is not open", id);

    HostMessage *message = &host->messages.items[id];
    uint64_t length = piece >> PIECE_LENGTH_SHIFT & PIECE_LENGTH_MASK;
    if (message->words.count + length > MAX_MESSAGE_WORDS)
        host_fail(host, HOST_REFUSES, "a printf sends more than %d bytes", MAX_MESSAGE_WORDS * WORD);
    for (uint64_t i = 1; i <= length; i++)
        ARRAY_PUSH(host->arena, message->words, host_read(host, slot + i * WORD, WORD));
    if (!(piece & PIECE_ENDS))
        return;
    Scalar result = printf_message(host, host_writer(host, slot), message->words.items, message->words.count);
    host->port.write(host->port.state, slot, WORD, result);
    message->is_open = false;
    ARRAY_PUSH(host->arena, host->free_messages, (uint32_t)id);
}

/* The slot has an address to free, or else a size to allocate. */
static void serve_device_memory(Host *host, uint64_t slot)
{
    uint64_t address = host_read_number(host, slot, WORD);
    if (address)
        heap_free(host, address);
    else
        host_write(host, slot, WORD, heap_allocate(host, host_read_number(host, slot + WORD, WORD)));
}

/* ---- Packets ---- */

/* Service 1 calls a function of the host's program, and service 4 is the address sanitizer's. */
static void serve_packet(Host *host, uint64_t header, uint64_t payload)
{
    uint64_t service = host_read_number(host, header + HEADER_SERVICE, 4);
    if (service != SERVICE_PRINTF && service != SERVICE_DEVICE_MEMORY)
        host_fail(host, HOST_REFUSES,
                  "a hostcall asks for service %" PRIu64 "; there are only printf (2) and device memory (3)",
                  service);
    uint64_t lanes = host_read_number(host, header + HEADER_LANES, WORD);
    EACH_BIT (lane, lanes) {
        uint64_t slot = payload + (uint64_t)lane * PAYLOAD_SLOT_SIZE;
        if (service == SERVICE_PRINTF)
            serve_printf(host, slot);
        else
            serve_device_memory(host, slot);
    }
    uint64_t control = host_read_number(host, header + HEADER_CONTROL, 4);
    host_write(host, header + HEADER_CONTROL, 4, control & ~(uint64_t)CONTROL_READY);
}

void hostcall_serve(Host *host)
{
    host->doorbell_has_rung = host->has_been_polled = false;
    uint64_t packet = host_read_number(host, HOSTCALL_BUFFER + BUFFER_READY_STACK, WORD);
    host_write(host, HOSTCALL_BUFFER + BUFFER_READY_STACK, WORD, 0);
    for (unsigned served = 0; packet; served++) {
        if (served == PACKET_COUNT)
            host_fail(host, HOST_MISUSED, "the hostcall buffer's ready packets form a cycle");
        uint64_t index = packet % PACKET_COUNT, header = PACKET_HEADERS + index * HEADER_SIZE;
        packet = host_read_number(host, header + HEADER_NEXT, WORD);
        serve_packet(host, header, PACKET_PAYLOADS + index * PAYLOAD_SIZE);
    }
}
