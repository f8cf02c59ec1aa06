/* Arenas: the slow paths, which deal with chunks. */
#include "support/arena.h"

#include <stdlib.h>

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

/* Chunks double with the arena, so a small compile touches few pages and a large one seldom calls malloc. */
enum { SMALLEST_CHUNK = 1 << 16, LARGEST_CHUNK = 1 << 22 };

static _Noreturn void fail_out_of_memory(Diagnostic *diagnostic)
{
    static const char message[] = "out of memory";
    diagnostic->kind = DIAG_OUT_OF_MEMORY;
    diagnostic->location = NO_LOCATION;
    memcpy(diagnostic->message, message, sizeof message);
    longjmp(diagnostic->unwind, 1);
}

static ArenaChunk *take_spare_chunk(Arena *arena, size_t size)
{
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->next) {
        ArenaChunk *chunk = *link;
        if (chunk->size > size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}

static ArenaChunk *new_chunk(Arena *arena, size_t size)
{
    size_t usual = arena->held < SMALLEST_CHUNK ? SMALLEST_CHUNK : arena->held;
    if (usual > LARGEST_CHUNK)
        usual = LARGEST_CHUNK;
    size = size < usual ? usual : size + ARENA_ALIGNMENT;
    if (arena->limit && size > arena->limit - arena->held)
        fail_out_of_memory(arena->diagnostic);
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        fail_out_of_memory(arena->diagnostic);
    chunk->size = size;
    arena->held += size;
    ARENA_CLOSE(chunk->bytes, size);
    return chunk;
}

void arena_refill(Arena *arena, size_t size)
{
    ArenaChunk *chunk = take_spare_chunk(arena, size);
    if (!chunk)
        chunk = new_chunk(arena, size);
    chunk->next = arena->used;
    arena->used = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
}

void arena_reset(Arena *arena)
{
    while (arena->used) {
        ArenaChunk *chunk = arena->used;
        arena->used = chunk->next;
        chunk->next = arena->spare;
        arena->spare = chunk;
        ARENA_CLOSE(chunk->bytes, chunk->size);
    }
    arena->next = arena->end = NULL;
}

void arena_free(Arena *arena)
{
    arena_reset(arena);
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        free(chunk);
    }
    arena->held = 0;
}

void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size)
{
    char *bytes = block;
    if (bytes && bytes + old_size == arena->next && new_size < (size_t)(arena->end - bytes)) {
        arena->next = bytes; /* the newest block grows where it is */
        return arena_allocate_uncleared(arena, new_size);
    }
    void *larger = arena_allocate_uncleared(arena, new_size);
    return bytes ? memcpy(larger, bytes, old_size) : larger;
}
