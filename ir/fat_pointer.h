/* Buffer fat pointers: a buffer's descriptor together with a place in that buffer.
 *
 *     address space   bits   from the lowest
 *     7               160    offset (32), descriptor (128)
 *     9               192    offset (32), index (32), descriptor (128)
 *
 * getelementptr moves the offset alone, and an access is checked against the descriptor's bounds.
 *
 * The type is wide, as an integer of that many bits is (ir/wide.h). So what only moves or compares one needs
 * nothing new, and lower/pointers/ rewrites the rest. */
#pragma once

#include "ir/ir.h"

enum { FAT_OFFSET_BITS = 32, FAT_DESCRIPTOR_BITS = 128, FAT_DESCRIPTOR_WORDS = 4 };

static inline bool ir_space_is_fat(AddressSpace space)
{
    return space == SPACE_BUFFER_FAT || space == SPACE_BUFFER_STRIDED;
}

/* Whether it is a fat pointer or a vector of them. */
static inline bool ir_type_is_fat(const IrType *type)
{
    return type->is_wide && ir_type_scalar(type)->kind == IR_TYPE_POINTER;
}

/* The width of the part of a pointer that address arithmetic changes. */
static inline uint32_t ir_index_bits(const IrType *pointer)
{
    return ir_space_is_fat(pointer->space) ? FAT_OFFSET_BITS : pointer->bits;
}
