/* Arenas: memory that is handed out in order and given back all at once.
 * Allocation never returns NULL: it unwinds through the arena's diagnostic. */
#pragma once

#include "support/diagnostic.h"

#include <stddef.h>
#include <string.h>

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    char *next;
    char *end;
    ArenaChunk *used;
    ArenaChunk *spare;
    size_t held;  /* bytes taken from malloc */
    size_t limit; /* the most that `held` may reach; 0 for no limit */
    Diagnostic *diagnostic;
} Arena;

enum { ARENA_ALIGNMENT = 16, ARENA_STRIDE = 1 << 16 };

/* Makes room for `size` bytes. */
void arena_refill(Arena *arena, size_t size);
/* For memory that is about to be written. One call for a stride of pages costs less than a fault for each. */
void arena_fetch_pages(const char *start, size_t size);
/* Forgets every allocation and keeps the chunks for reuse. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
/* Returns `new_size` bytes that start with the block's `old_size` bytes. The rest is not cleared. */
void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size);

/* AddressSanitizer sees only whole chunks unless it is told what is in use. */
#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define ARENA_OPEN(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#define ARENA_CLOSE(start, size) ASAN_POISON_MEMORY_REGION(start, size)
enum { ARENA_GUARD = ARENA_ALIGNMENT };
#else
#define ARENA_OPEN(start, size) ((void)0)
#define ARENA_CLOSE(start, size) ((void)0)
enum { ARENA_GUARD = 0 };
#endif

static inline void *arena_allocate_uncleared(Arena *arena, size_t size)
{
    size_t padded = (size + ARENA_GUARD + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (padded >= (size_t)((uintptr_t)arena->end - (uintptr_t)arena->next))
        arena_refill(arena, padded);
    char *block = arena->next;
    arena->next += padded;
    ARENA_OPEN(block, size);
    return block;
}

static inline void *arena_allocate(Arena *arena, size_t size)
{
    return memset(arena_allocate_uncleared(arena, size), 0, size);
}

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
#define ARENA_UNCLEARED(arena, Type, count)                                                                  \
    ((Type *)arena_allocate_uncleared(arena, sizeof(Type) * (size_t)(count)))
