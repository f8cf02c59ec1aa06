/* The memory that a program runs on. The interpreter and the simulator each work on their own copy, and the
 * copies are compared afterwards. It holds bounded buffers at fixed addresses. If it is open, every other
 * address reads as an invented value and remembers writes, so that code can follow made-up pointers. */
#pragma once

#include "support/array.h"
#include "support/text.h"

/* ---- The address map ---- */

/* A flat address whose high half is an aperture's means LDS or scratch; its low half is the offset there. */
#define SHARED_APERTURE UINT64_C(0x0001000000000000)
#define PRIVATE_APERTURE UINT64_C(0x0002000000000000)
#define PROGRAM_ADDRESS UINT64_C(0x00006a0080000000) /* the code object */
#define HOST_WINDOW UINT64_C(0x00006c0000000000)     /* see host/window.h */
#define HOST_WINDOW_SIZE (UINT64_C(1) << 40)
#define FIRST_BUFFER_ADDRESS UINT64_C(0x00007b0000000000) /* where memory_free_address starts */
#define PRIVATE_WINDOWS UINT64_C(0x0003000000000000)
#define RESULT_WINDOW UINT64_C(0x0080000000000000) /* as large as its address: see interpreter/events.c */
#define IMAGE_WINDOW UINT64_C(0x0100000000000000)  /* as large as its address, and always open */

/* LDS and scratch offsets below these limits are the compiler's to lay out, so the interpreter and the
 * simulator keep them to themselves. Higher ones are the caller's and live in Memory, at the addresses that
 * the two functions give: that is where a made-up LDS or private pointer should point. */
enum { LDS_LIMIT = 1 << 16, SCRATCH_LIMIT = 1 << 20 };
/* A group on gfx950 may have more. The caller's offsets then start where its LDS ends. */
enum { LARGEST_LDS = 160 << 10 };

static inline uint64_t memory_shared_address(uint32_t offset)
{
    return SHARED_APERTURE + offset;
}

static inline bool memory_is_hosts(uint64_t address)
{
    return address - HOST_WINDOW < HOST_WINDOW_SIZE;
}

/* `item` is the work-item's number in its group. */
static inline uint64_t memory_private_address(unsigned item, uint32_t offset)
{
    return PRIVATE_WINDOWS + ((uint64_t)item << 32) + offset;
}

/* Whether a pointer to a function may lead to code outside the object. */
static inline bool memory_may_hold_outside_code(uint64_t address)
{
    bool is_near_program = address - (PROGRAM_ADDRESS - (UINT64_C(2) << 40)) < UINT64_C(6) << 40;
    return address >= 4096 && address % 4 == 0 && address < UINT64_C(1) << 47 && !is_near_program;
}

/* ---- Buffers ---- */

typedef struct {
    String name;
    uint64_t address, size;
    uint8_t *bytes;
    bool read_only;
    uint64_t written_from, written_to; /* offsets that enclose every write; equal if there was none */
} MemoryBuffer;

/* The four bytes that open memory starts with at an address, which is a multiple of four. */
typedef uint32_t InventWord(uint64_t seed, uint64_t address);
InventWord memory_hash_word;

/* Starts as `(Memory){.arena = arena}`, with `invent` and `seed` too if it is to be open. */
typedef struct {
    Arena *arena;
    InventWord *invent;
    uint64_t seed;
    const struct Launch *launch;   /* if set, the host's window is open, with what that launch finds there */
    ARRAY(MemoryBuffer *) buffers; /* by address */
    MemoryBuffer *recent;          /* the buffer that was found last */
    MemoryBuffer *recent_page;     /* likewise, of the pages that no buffer overlaps */
    MemoryBuffer **pages;          /* a hash table of the written parts of open memory */
    uint32_t page_count, page_slots;
} Memory;

/* Far from every buffer, so that an overrun cannot land in a neighbour. Aligned to 256. */
uint64_t memory_free_address(const Memory *memory);
/* Copies `bytes`, or clears the buffer if they are NULL. It must overlap no other. The name is not copied. */
MemoryBuffer *memory_add_buffer(Memory *memory, String name, uint64_t address, const void *bytes,
                                uint64_t size);
/* A read-only buffer that shares `bytes`, which must outlast the memory and its copies. */
MemoryBuffer *memory_add_constant(Memory *memory, String name, uint64_t address, const void *bytes,
                                  uint64_t size);
/* The buffer that holds the address, or NULL. */
MemoryBuffer *memory_find_buffer(Memory *memory, uint64_t address);
/* Read-only buffers are shared with the copy. */
Memory memory_copy(Arena *arena, const Memory *memory);

/* False if a byte is outside every buffer of closed memory, or is written but read-only. */
bool memory_read(Memory *memory, uint64_t address, void *bytes, size_t size);
bool memory_write(Memory *memory, uint64_t address, const void *bytes, size_t size);

/* The bytes themselves, if one buffer holds them all and allows the access; a write counts as made. */
uint8_t *memory_span(Memory *memory, uint64_t address, size_t size, bool writes);

/* As "NAME+OFFSET" by the nearest buffer, if one is near, and otherwise as a number. */
void memory_describe(Text *out, const Memory *memory, uint64_t address);

/* ---- What was written ---- */

typedef struct {
    uint64_t address, size;
} MemoryRange;
typedef ARRAY(MemoryRange) MemoryRanges;

/* The range starts no lower than the last one, which it joins if they touch. */
void memory_ranges_append(Arena *arena, MemoryRanges *ranges, MemoryRange range);
/* The ranges are in order and apart. */
bool memory_ranges_overlap(const MemoryRanges *ranges, uint64_t address, uint64_t size);

/* Ranges, in order and apart, that enclose every write. They may also hold bytes that were not written. */
MemoryRanges memory_written(Arena *arena, const Memory *memory);
/* The bytes that differ, in order, among those that both have and either may have written. */
MemoryRanges memory_differences(Arena *arena, Memory *a, Memory *b);

/* Mixes the bits well; the runtime's one source of junk and of invented values. */
static inline uint64_t memory_hash(uint64_t seed, uint64_t value)
{
    uint64_t bits = (value + seed * UINT64_C(0xd1342543de82ef95) + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 29) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 32;
}
