/* The symbols that have no contents of their own, and name a place among others': aliases, and the bounds
 * that a linker gives the lists of constructors and destructors. */
#include "object/writer_state.h"

#include <stdlib.h>

static void define_at(Entry *entry, ProgramSection *section, uint64_t offset)
{
    entry->section = section;
    entry->offset = offset;
    entry->symbol.defined = true;
    entry->symbol.is_alias = true;
}

static void define_alias(Writer *w, Entry *alias)
{
    const Entry *original = &w->entries[alias->symbol.aliasee];
    define_at(alias, original->section, original->offset + (uint64_t)alias->symbol.aliasee_offset);
    if (w->assembled)
        return;
    alias->symbol.kind = original->symbol.kind;
    if (original->symbol.kind == SYMBOL_FUNCTION)
        alias->symbol.size = original->symbol.size;
}

/* With no such list, both bounds lie at the start of the code. */
static void define_bound(Writer *w, Entry *entry, const char *list, bool is_end)
{
    define_at(entry, &w->program[SECTION_CODE], 0);
    entry->symbol.visibility = VISIBILITY_HIDDEN;
    ARRAY_EACH (i, w->plan.sections)
        if (string_equal(w->plan.sections.items[i].name, string_from(list)))
            define_at(entry, &w->program[i], is_end ? w->program[i].contents.header.sh_size : 0);
}

void writer_define_names(Writer *w)
{
    static const struct {
        const char *name, *list;
        bool is_end;
    } bounds[] = {
        {"__init_array_start", ".init_array", false},
        {"__init_array_end", ".init_array", true},
        {"__fini_array_start", ".fini_array", false},
        {"__fini_array_end", ".fini_array", true},
    };
    for (Entry *entry = w->entries; entry < w->entries + w->own_count; entry++) {
        if (entry->symbol.is_alias)
            define_alias(w, entry);
        for (size_t i = 0; w->linked && !entry->symbol.defined && i < COUNT_OF(bounds); i++)
            if (string_equal(entry->symbol.name, string_from(bounds[i].name)))
                define_bound(w, entry, bounds[i].list, bounds[i].is_end);
    }
}

/* ---- The order within those lists ---- */

/* The number in a name such as .init_array.101. Sections without one come last. */
static uint32_t priority_of(const Entry *entry)
{
    enum { LAST = 65536 };
    String name = entry->symbol.section;
    size_t first = strlen(".init_array.");
    uint32_t priority = name.length > first ? 0 : LAST;
    for (size_t i = first; i < name.length; i++) {
        unsigned digit = (unsigned)(name.bytes[i] - '0');
        priority = digit < 10 ? MIN(priority * 10 + digit, LAST) : LAST;
    }
    return priority;
}

static int compare_priorities(const void *left, const void *right)
{
    const Entry *a = *(const Entry *const *)left;
    const Entry *b = *(const Entry *const *)right;
    if (priority_of(a) != priority_of(b))
        return priority_of(a) < priority_of(b) ? -1 : 1;
    return a < b ? -1 : 1;
}

void writer_sort_constructors(EntryArray entries)
{
    if (entries.count)
        qsort((void *)entries.items, entries.count, sizeof(Entry *), compare_priorities);
}
