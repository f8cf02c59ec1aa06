/* The checker's hash table. It uses open addressing, and is kept at most half full. */
#include "regalloc/terms.h"

TermTable term_table_new(Arena *arena)
{
    enum { FIRST_CAPACITY = 1024 };
    return (TermTable){arena, ARENA_ARRAY(arena, TermCell, FIRST_CAPACITY), .capacity = FIRST_CAPACITY};
}

TermCell *term_table_find(const TermTable *table, uint32_t scope, Term first, Term second)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = ((first * golden_ratio + second) * golden_ratio + scope) * golden_ratio;
    for (size_t at = hash >> 32;; at++) {
        TermCell *cell = &table->cells[at & (table->capacity - 1)];
        if (!cell->scope || (cell->scope == scope && cell->first == first && cell->second == second))
            return cell;
    }
}

static void grow(TermTable *table)
{
    TermTable old = *table;
    table->capacity *= 2;
    table->cells = ARENA_ARRAY(table->arena, TermCell, table->capacity);
    for (const TermCell *cell = old.cells; cell < old.cells + old.capacity; cell++)
        if (cell->scope)
            *term_table_find(table, cell->scope, cell->first, cell->second) = *cell;
}

TermCell *term_table_enter(TermTable *table, uint32_t scope, Term first, Term second)
{
    if (2 * table->count >= table->capacity)
        grow(table);
    TermCell *cell = term_table_find(table, scope, first, second);
    if (!cell->scope) {
        *cell = (TermCell){first, second, scope};
        table->count++;
    }
    return cell;
}
