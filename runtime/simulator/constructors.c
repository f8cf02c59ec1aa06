/* Does a linker's part for the constructors of an object that is not linked: joins the sections .init_array
 * and .init_array.N in order of priority, and defines the two symbols that bound them. Likewise for
 * destructors. */
#include "runtime/simulator/constructors.h"

#include <stdlib.h>

/* Above the offset table, and still within reach of a relative address. */
#define LISTS_ADDRESS (PROGRAM_ADDRESS + MAX_IMAGE_SIZE + MAX_IMAGE_SIZE / 2)

static const struct {
    const char *section, *start, *end;
} lists[] = {
    {".init_array", "__init_array_start", "__init_array_end"},
    {".fini_array", "__fini_array_start", "__fini_array_end"},
};

typedef struct {
    const Region *section;
    unsigned long priority;
} Member;

typedef ARRAY(Member) MemberArray;

static int compare_members(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return a->section < b->section ? -1 : 1;
}

static MemberArray members_of(const Program *program, const char *list)
{
    enum { NO_PRIORITY = 65536 };
    MemberArray members = {0};
    String name = string_from(list);
    ARRAY_EACH (i, program->object->sections) {
        const Region *section = &program->sections.items[i];
        if (!section->size || !string_starts_with(section->name, name))
            continue;
        Member member = {section, section->name.length > name.length ? 0 : NO_PRIORITY};
        for (size_t at = name.length + 1; at < section->name.length; at++)
            member.priority =
                MIN(member.priority * 10 + (uint8_t)(section->name.bytes[at] - '0'), NO_PRIORITY);
        ARRAY_PUSH(program->arena, members, member);
    }
    if (members.count)
        qsort(members.items, members.count, sizeof(Member), compare_members);
    return members;
}

/* The list's place, with nothing in it yet. */
static Region place_list(const Program *program, size_t list)
{
    Region joined = {string_from(lists[list].section), LISTS_ADDRESS + list * (MAX_IMAGE_SIZE / 4)};
    MemberArray members = members_of(program, lists[list].section);
    ARRAY_EACH (i, members)
        joined.size += members.items[i].section->size;
    return joined;
}

void constructors_define_bounds(Program *program)
{
    for (uint32_t i = 1; !program->object->linked && i < program->object->symbols.count; i++) {
        Region *symbol = &program->symbols[i];
        for (size_t list = 0; program->object->symbols.items[i].is_undefined && list < COUNT_OF(lists);
             list++) {
            bool is_end = string_equal(symbol->name, string_from(lists[list].end));
            if (!is_end && !string_equal(symbol->name, string_from(lists[list].start)))
                continue;
            Region joined = place_list(program, list);
            symbol->address = joined.address + (is_end ? joined.size : 0);
        }
    }
}

void constructors_join(Program *program)
{
    for (size_t list = 0; !program->object->linked && list < COUNT_OF(lists); list++) {
        Region joined = place_list(program, list);
        if (!joined.size)
            continue;
        uint8_t *next = joined.bytes = arena_allocate_uncleared(program->arena, joined.size);
        MemberArray members = members_of(program, lists[list].section);
        ARRAY_EACH (i, members) {
            memcpy(next, members.items[i].section->bytes, members.items[i].section->size);
            next += members.items[i].section->size;
        }
        ARRAY_PUSH(program->arena, program->sections, joined);
    }
}
