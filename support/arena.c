/* Arenas: the slow paths, which deal with chunks. */
#include "support/arena.h"

#include "support/bits.h"

#include <stdlib.h>
#include <sys/mman.h>

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    size_t start;  /* the bytes before `start` are not used */
    size_t opened; /* and those from here on have never been */
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

/* Chunks double with the arena, so a small compile touches few pages and a large one seldom calls malloc. */
enum { PAGE = 1 << 12, SMALLEST_CHUNK = 1 << 16, HUGE_PAGE = 1 << 21, LARGE_CHUNK = 1 << 23 };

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
        if (chunk->size - chunk->start > size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}

/* Page faults are a fifth of a large compile, and one huge page saves 511 of them. It must be aligned.
 * A smaller arena would lose by it: a virtual machine often has to fetch a huge page from its host. */
static void prefer_huge_pages(ArenaChunk *chunk, size_t needed)
{
#ifdef MADV_HUGEPAGE
    size_t gap = -(uintptr_t)chunk->bytes % HUGE_PAGE;
    if (chunk->size < LARGE_CHUNK)
        return;
    madvise(chunk->bytes + gap, (chunk->size - gap) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    chunk->start = chunk->size - gap > needed ? gap : 0;
#endif
}

static ArenaChunk *new_chunk(Arena *arena, size_t needed)
{
    size_t usual = MIN(arena->held, (size_t)LARGE_CHUNK);
    if (arena->limit)
        usual = MIN(usual, (arena->limit - arena->held) / 4);
    usual = MAX(usual, (size_t)SMALLEST_CHUNK);
    size_t size = needed < usual ? usual : needed + ARENA_ALIGNMENT;
    if (arena->limit && size > arena->limit - arena->held)
        fail_out_of_memory(arena->diagnostic);
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        fail_out_of_memory(arena->diagnostic);
    chunk->size = size;
    chunk->start = 0;
    prefer_huge_pages(chunk, needed);
    chunk->opened = arena->held && size < LARGE_CHUNK ? 0 : size;
    arena->held += size;
    ARENA_CLOSE(chunk->bytes, size);
    return chunk;
}

void arena_fetch_pages(const char *start, size_t size)
{
#ifdef MADV_POPULATE_WRITE
    size_t lead = (uintptr_t)start % PAGE;
    madvise((char *)start - lead, lead + size, MADV_POPULATE_WRITE);
#endif
}

/* Opens the current chunk a stride beyond the next block. The block's own pages are not fetched: it may be
 * room that is never used. */
static void open_further(Arena *arena, size_t size)
{
    ArenaChunk *chunk = arena->used;
    size_t from = (size_t)(arena->next - chunk->bytes) + size;
    chunk->opened = MIN(from + ARENA_STRIDE, chunk->size);
    arena->end = chunk->bytes + chunk->opened;
    arena_fetch_pages(chunk->bytes + from, chunk->opened - from);
}

static void make_current(Arena *arena, ArenaChunk *chunk)
{
    arena->used = chunk;
    arena->next = chunk->bytes + chunk->start;
    arena->end = chunk->bytes + chunk->opened;
}

void arena_refill(Arena *arena, size_t size)
{
    ArenaChunk *chunk = arena->used;
    if (!chunk || size >= (size_t)(chunk->bytes + chunk->size - arena->next)) {
        chunk = take_spare_chunk(arena, size);
        if (!chunk)
            chunk = new_chunk(arena, size);
        chunk->next = arena->used;
        make_current(arena, chunk);
    }
    if (size >= (size_t)(arena->end - arena->next))
        open_further(arena, size);
}

/* The first chunk stays current, since most passes need no other. */
void arena_reset(Arena *arena)
{
    for (ArenaChunk *chunk = arena->used; chunk; chunk = arena->used) {
        ARENA_CLOSE(chunk->bytes, chunk->size);
        if (!chunk->next) {
            make_current(arena, chunk);
            return;
        }
        arena->used = chunk->next;
        chunk->next = arena->spare;
        arena->spare = chunk;
    }
}

static void free_chunks(ArenaChunk *chunk)
{
    for (ArenaChunk *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
}

void arena_free(Arena *arena)
{
    free_chunks(arena->used);
    free_chunks(arena->spare);
    *arena = (Arena){.limit = arena->limit, .diagnostic = arena->diagnostic};
}

void *arena_grow(Arena *arena, void *block, size_t old_size, size_t new_size)
{
    char *bytes = block;
    if (bytes && bytes + old_size == arena->next)
        arena->next = bytes; /* the newest block grows where it is, if its chunk has room */
    void *larger = arena_allocate_uncleared(arena, new_size);
    return bytes && larger != bytes ? memcpy(larger, bytes, old_size) : larger;
}
