/* A buffer descriptor, as the hardware reads its four words. The interpreter has its own reading of them, so
 * that a mistake in either shows. Swizzling and ADD_TID are not modelled. */
#pragma once

#include "runtime/simulator/wave.h"

/* The values of OOB_SELECT. */
typedef enum { BOUNDS_OF_RECORD, BOUNDS_OF_INDEX, BOUNDS_IF_EMPTY, BOUNDS_OF_OFFSET } Bounds;

/* The values of gfx9's NUM_FORMAT. */
typedef enum {
    NUMBER_UNORM,
    NUMBER_SNORM,
    NUMBER_USCALED,
    NUMBER_SSCALED,
    NUMBER_UINT,
    NUMBER_SINT,
    NUMBER_FLOAT = 7,
} NumberFormat;

enum { LARGEST_ELEMENT = 16 };

typedef struct {
    uint64_t base;
    uint32_t stride, record_count;
    Bounds bounds;
    uint8_t selects[4];
    const uint8_t
        *widths; /* of an element's four components, from the lowest; zeros if the format is invalid */
    NumberFormat number_format;
} Buffer;

/* On gfx9 the bounds depend on whether the instruction has an index. */
Buffer buffer_decode(const Hardware *hardware, const uint32_t words[4], bool has_index);
/* For a typed instruction, which has a format of its own and takes the components as they lie. */
void buffer_override_format(Buffer *buffer, const Hardware *hardware, unsigned format);

/* Out of range, a load gives zeros and a store vanishes. */
bool buffer_holds(const Buffer *buffer, uint32_t index, uint64_t offset, unsigned size);
/* The scalar unit knows no index and no OOB_SELECT, only the size in bytes. */
bool buffer_holds_scalar(const Buffer *buffer, uint32_t offset, unsigned size);

static inline uint64_t buffer_address(const Buffer *buffer, uint32_t index, uint64_t offset)
{
    return buffer->base + (uint64_t)index * buffer->stride + offset;
}

static inline unsigned buffer_element_bytes(const Buffer *buffer)
{
    return (buffer->widths[0] + buffer->widths[1] + buffer->widths[2] + buffer->widths[3]) / 8u;
}

/* An element to and from four values, of 16 bits each if `is_narrow` and otherwise of 32. */
void buffer_read_element(const Buffer *buffer, bool is_narrow, const uint8_t *element, uint32_t values[4]);
void buffer_write_element(const Buffer *buffer, bool is_narrow, const uint32_t values[4], uint8_t *element);
