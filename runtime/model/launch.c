/* Builds the HSA dispatch packet and queue, and the hidden arguments. */
#include "runtime/model/launch.h"

#include "object/symbol.h"
#include "runtime/model/host/window.h"

enum {
    PACKET_SIZE = 64,
    PACKET_HEADER = 0,
    PACKET_DIMENSIONS = 2,
    PACKET_GROUP_SIZE = 4,
    PACKET_GRID_SIZE = 12,
    PACKET_LDS_SIZE = 28,
    PACKET_ARGUMENTS = 40,
    PACKET_TYPE_DISPATCH = 2,

    QUEUE_SIZE = 256,
    QUEUE_SHARED_APERTURE = 64,
    QUEUE_PRIVATE_APERTURE = 68,

    HIDDEN_BLOCK_COUNT = 0,
    HIDDEN_GROUP_SIZE = 12,
    HIDDEN_REMAINDER = 18,
    HIDDEN_DIMENSIONS = 64,
    HIDDEN_PRINTF_BUFFER = 72,
    HIDDEN_HOSTCALL_BUFFER = 80,
    HIDDEN_GRID_SYNC = 88,
    HIDDEN_HEAP = 96,
    HIDDEN_DYNAMIC_LDS_SIZE = 120,
    HIDDEN_QUEUE = 200,

    VERSION_4_HOST_BUFFER = 24,
    VERSION_4_GRID_SYNC = 48,
};

static void put(uint8_t *bytes, size_t offset, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++)
        bytes[offset + i] = (uint8_t)(value >> 8 * i);
}

static uint8_t *add_constant(Memory *memory, String name, uint64_t address, uint64_t size)
{
    MemoryBuffer *buffer = memory_add_buffer(memory, name, address, NULL, size);
    buffer->read_only = true;
    return buffer->bytes;
}

static void put_hidden_arguments(uint8_t *hidden, const Launch *launch)
{
    for (size_t axis = 0; axis < 3; axis++) {
        put(hidden, HIDDEN_BLOCK_COUNT + 4 * axis, 4, launch->grid[axis] / launch->group[axis]);
        put(hidden, HIDDEN_GROUP_SIZE + 2 * axis, 2, launch->group[axis]);
        put(hidden, HIDDEN_REMAINDER + 2 * axis, 2, launch->grid[axis] % launch->group[axis]);
    }
    put(hidden, HIDDEN_DIMENSIONS, 2, launch_dimensions(launch));
    put(hidden, HIDDEN_PRINTF_BUFFER, 8, PRINTF_BUFFER);
    put(hidden, HIDDEN_HOSTCALL_BUFFER, 8, HOSTCALL_BUFFER);
    put(hidden, HIDDEN_GRID_SYNC, 8, GRID_SYNC_INFO);
    put(hidden, HIDDEN_HEAP, 8, HEAP_RECORDS);
    put(hidden, HIDDEN_DYNAMIC_LDS_SIZE, 4, launch->dynamic_lds);
    put(hidden, HIDDEN_QUEUE, 8, QUEUE_ADDRESS);
}

static void put_version_4_hidden_arguments(uint8_t *hidden, const Launch *launch)
{
    put(hidden, VERSION_4_HOST_BUFFER, 8, launch->has_printf_formats ? PRINTF_BUFFER : HOSTCALL_BUFFER);
    put(hidden, VERSION_4_GRID_SYNC, 8, GRID_SYNC_INFO);
}

void launch_map(Memory *memory, const Launch *launch)
{
    uint64_t hidden_offset = launch_hidden_arguments_address(launch) - ARGUMENTS_ADDRESS;
    uint8_t *packet = add_constant(memory, STRING("dispatch packet"), DISPATCH_ADDRESS, PACKET_SIZE);
    uint8_t *queue = add_constant(memory, STRING("queue"), QUEUE_ADDRESS, QUEUE_SIZE);
    uint8_t *arguments = add_constant(memory, STRING("kernel arguments"), ARGUMENTS_ADDRESS,
                                      hidden_offset + HIDDEN_ARGUMENTS_SIZE);
    if (launch->arguments_size)
        memcpy(arguments, launch->arguments, launch->arguments_size);

    for (size_t axis = 0; axis < 3; axis++) {
        put(packet, PACKET_GROUP_SIZE + 2 * axis, 2, launch->group[axis]);
        put(packet, PACKET_GRID_SIZE + 4 * axis, 4, launch->grid[axis]);
    }
    put(packet, PACKET_HEADER, 2, PACKET_TYPE_DISPATCH);
    put(packet, PACKET_DIMENSIONS, 2, launch_dimensions(launch));
    put(packet, PACKET_LDS_SIZE, 4, launch->dynamic_lds);
    put(packet, PACKET_ARGUMENTS, 8, ARGUMENTS_ADDRESS);
    put(queue, QUEUE_SHARED_APERTURE, 4, SHARED_APERTURE >> 32);
    put(queue, QUEUE_PRIVATE_APERTURE, 4, PRIVATE_APERTURE >> 32);
    if (launch->is_version_4)
        put_version_4_hidden_arguments(arguments + hidden_offset, launch);
    else
        put_hidden_arguments(arguments + hidden_offset, launch);
    memory->launch = launch;
}
