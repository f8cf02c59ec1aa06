/* The vocabulary of memory accesses, which IR and machine code share. */
#pragma once

typedef enum {
    SPACE_FLAT = 0,
    SPACE_GLOBAL = 1,
    SPACE_LDS = 3,
    SPACE_CONSTANT = 4,
    SPACE_PRIVATE = 5,
    SPACE_CONSTANT_32 = 6,    /* the low half of a constant address */
    SPACE_BUFFER_FAT = 7,     /* a descriptor and an offset; see ir/fat_pointer.h */
    SPACE_BUFFER = 8,         /* a 128-bit descriptor, only for the buffer intrinsics */
    SPACE_BUFFER_STRIDED = 9, /* a descriptor, an index and an offset */
} AddressSpace;

typedef enum {
    ORDER_NOT_ATOMIC,
    ORDER_UNORDERED,
    ORDER_MONOTONIC,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQUIRE_RELEASE,
    ORDER_SEQUENTIAL,
} Ordering;

/* The "one-as" scopes are read as their plain forms, which order more. */
typedef enum { SCOPE_SINGLE_THREAD, SCOPE_WAVEFRONT, SCOPE_WORKGROUP, SCOPE_AGENT, SCOPE_SYSTEM } Scope;
