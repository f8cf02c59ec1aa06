/* A kernel launch, and what a driver puts in memory for it: the dispatch packet, the queue and the arguments.
 * The interpreter and the simulator read the same bytes. */
#pragma once

#include "runtime/model/memory.h"

/* Where Mesa's implicit buffer pointer leads. The buffer starts with the address of scratch memory. */
#define IMPLICIT_BUFFER_ADDRESS (PROGRAM_ADDRESS - 4096)
#include "support/bits.h"

#define DISPATCH_ADDRESS UINT64_C(0x0000790000001000)
#define QUEUE_ADDRESS UINT64_C(0x0000790100002000)
#define ARGUMENTS_ADDRESS UINT64_C(0x0000790200003000)
#define DISPATCH_ID UINT64_C(0x0000000500000007)

enum { MAX_GROUP_SIZE = 1024, MAX_WAVE_SIZE = 64, MAX_GROUP_WAVES = MAX_GROUP_SIZE / 32 };

/* Declares `bit`, and sets it to the number of each set bit in turn: mostly, to each lane of a mask. */
#define EACH_BIT(bit, mask)                                                                                  \
    for (uint64_t bit##s_left = (mask); bit##s_left; bit##s_left = 0)                                        \
        for (unsigned bit; bit##s_left && ((bit) = bits_trailing_zeros(bit##s_left), true);                  \
             bit##s_left &= bit##s_left - 1)

typedef struct Launch {
    uint32_t grid[3];  /* in work-items, each at least 1; the last group in a direction may be partial */
    uint32_t group[3]; /* each at least 1, and their product at most MAX_GROUP_SIZE */
    uint32_t dynamic_lds;
    const uint8_t *arguments; /* the explicit ones, with the 36 bytes before them under a triple with no OS */
    uint32_t arguments_size;
    uint32_t first_group[3]; /* a group with a lower id on any axis is not run */
    bool is_version_4;       /* of the code object */
    bool has_printf_formats; /* in version 4 the printf buffer then takes the hostcall buffer's place */
    uint32_t dimensions;     /* the least that the launch has, even if the last ones are of size 1 */
} Launch;

/* Adds the three read-only buffers and opens the host's window. The packet's fields that depend on the
 * compiler (the kernel object and the fixed segment sizes) are zero. The launch must outlast the memory. */
void launch_map(Memory *memory, const Launch *launch);

static inline uint64_t launch_hidden_arguments_address(const Launch *launch)
{
    return ARGUMENTS_ADDRESS + (launch->arguments_size + UINT64_C(7)) / 8 * 8;
}

static inline unsigned launch_dimensions(const Launch *launch)
{
    unsigned count = 3;
    while (count > MAX(launch->dimensions, 1) && launch->grid[count - 1] == 1)
        count--;
    return count;
}

/* Counts a partial group too. */
static inline uint32_t launch_group_count(const Launch *launch, unsigned axis)
{
    return (launch->grid[axis] - 1) / launch->group[axis] + 1;
}

/* Names a work-item of the launch, from its group's id and its own number in the group. */
static inline uint64_t launch_item(const Launch *launch, const uint32_t group[3], unsigned number)
{
    uint64_t place = 0;
    for (unsigned axis = 3; axis--;)
        place = place * (launch_group_count(launch, axis) - launch->first_group[axis]) + group[axis] -
                launch->first_group[axis];
    return place * MAX_GROUP_SIZE + number;
}

/* The size of the group with that id. Its work-items fill waves in order, x fastest. */
static inline uint32_t launch_group_size(const Launch *launch, unsigned axis, uint32_t id)
{
    uint32_t left = launch->grid[axis] - id * launch->group[axis];
    return left < launch->group[axis] ? left : launch->group[axis];
}
