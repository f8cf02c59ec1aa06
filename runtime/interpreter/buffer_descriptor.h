/* What a buffer descriptor means to the IR's intrinsics. The simulator reads descriptors with code of its
 * own, so that a mistake in either shows. Swizzling and ADD_TID_ENABLE are not modelled. */
#pragma once

#include "runtime/model/scalar.h"
#include "target/target.h"

typedef enum {
    BOUNDS_INDEX_AND_STRIDE, /* the values of gfx11's OOB_SELECT, in order */
    BOUNDS_INDEX,
    BOUNDS_ANY_RECORDS,
    BOUNDS_BYTES,
} BoundsRule;

typedef enum {
    NUMBER_INVALID,
    NUMBER_UNORM,
    NUMBER_SNORM,
    NUMBER_USCALED,
    NUMBER_SSCALED,
    NUMBER_UINT,
    NUMBER_SINT,
    NUMBER_FLOAT,
} NumberFormat;

enum { CHANNEL_COUNT = 4, MAX_RECORD_BYTES = 16 };

typedef struct {
    uint64_t base;
    uint32_t stride, records;
    BoundsRule bounds;
    NumberFormat number;
    uint8_t widths[CHANNEL_COUNT];  /* of the channels in memory, in bits, lowest first */
    uint8_t selects[CHANNEL_COUNT]; /* DST_SEL_X to DST_SEL_W */
} BufferView;

/* On gfx9 the rule for bounds depends on whether the access has an index. */
BufferView buffer_view(Uint128 descriptor, Generation generation, bool has_index);
/* A typed access brings its own format, and selects the channels that the format has, in order. */
void buffer_view_retype(BufferView *view, unsigned format, Generation generation);

/* A descriptor of 32-bit floats. */
Uint128 buffer_view_encode(uint64_t base, uint32_t stride, uint32_t records, bool is_gfx9);

/* Whether `size` bytes at `offset` in that record are in range. */
bool buffer_view_holds(const BufferView *view, uint32_t index, uint64_t offset, uint32_t size);
/* The same for a scalar load, which has one rule whatever the descriptor selects. */
bool buffer_view_holds_scalar(const BufferView *view, uint64_t offset, uint32_t size);

/* The bytes in one formatted element; 0 if the format is invalid. */
unsigned buffer_view_element_size(const BufferView *view);

/* An element as memory holds it, to and from the channels that a shader sees, of `width` bits: 16 or 32. */
Uint128 buffer_view_decode_element(const BufferView *view, Uint128 element, unsigned width);
Uint128 buffer_view_encode_element(const BufferView *view, Uint128 channels, unsigned width);
