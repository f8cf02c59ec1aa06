/* Name tables: uthash, with its memory taken from an arena. */
#include "support/names.h"

/* An arena unwinds rather than return NULL, so uthash never reaches its own exit. */
#define uthash_malloc(size) arena_allocate_uncleared(arena, size)
#define uthash_free(block, size) ((void)(block))
#define uthash_fatal(message) __builtin_unreachable()
#include <uthash.h>

struct NameTable {
    void *value;
    UT_hash_handle hh;
};

void *names_find(const NameTable *table, String name)
{
    const NameTable *entry;
    HASH_FIND(hh, table, name.bytes, name.length, entry);
    return entry ? entry->value : NULL;
}

void names_add(Arena *arena, NameTable **table, String name, void *value)
{
    NameTable *entry = ARENA_NEW(arena, NameTable);
    entry->value = value;
    HASH_ADD_KEYPTR(hh, *table, name.bytes, name.length, entry);
}
