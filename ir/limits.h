/* The limits on input. Each is far above real use; past one, the input is refused as unsupported.
 * docs/subset.md states them for users. */
#pragma once

enum {
    LIMIT_SOURCE_BYTES = 1 << 30,
    LIMIT_INTEGER_BITS = 1 << 16,  /* a product of two is still a value of LIMIT_VALUE_SCALARS words */
    LIMIT_NESTING = 64,            /* of types and of constants, so that recursion over them is safe */
    LIMIT_TYPE_PARTS = 1 << 16,    /* the types that spell one type when no struct has a name */
    LIMIT_TYPE_BYTES_LOG2 = 40,    /* keeps every size and offset far from overflow */
    LIMIT_VALUE_SCALARS = 4096,    /* in a vector, or in an aggregate that is held in a value */
    LIMIT_VALUE_MEMBERS = 1 << 14, /* of such an aggregate at all levels, empty ones included */
    LIMIT_VARIABLE_BYTES = 1 << 28,
    LIMIT_ALIGNMENT = 1 << 30,
    LIMIT_PARAMETERS = 4096,
    LIMIT_GROUP_SIZE = 1024,
    LIMIT_INLINED_VALUES = 1 << 20, /* in a module; past it calls stay calls, and nothing is refused */
};
