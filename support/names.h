/* Tables from names to pointers, for module-level names. They live in an arena; a NULL table is empty. */
#pragma once

#include "support/text.h"

typedef struct NameTable NameTable;

/* NULL if the name is absent. */
void *names_find(const NameTable *table, String name);
/* The name must be absent, and its bytes must last as long as the table. */
void names_add(Arena *arena, NameTable **table, String name, void *value);
