/* Chooses each symbol's section. The assembler gives some names a kind whatever a directive says, so an
 * object has to do the same. */
#include "object/sections.h"

#include "object/elf.h"
#include "support/names.h"

const char section_names[SECTION_KIND_COUNT][16] = {".rodata", ".text", ".data.rel.ro", ".data", ".bss"};

/* With their relocations, they must stay below ELF's reserved section numbers. */
enum { MAX_SECTIONS = 30000 };

/* Whether the name is `family`, alone or before a dot. */
static bool is_of_family(String name, const char *family)
{
    String start = string_from(family);
    return string_starts_with(name, start) &&
           (name.length == start.length || name.bytes[start.length] == '.');
}

SectionType section_type(Section section)
{
    if (section.kind == SECTION_ZEROS)
        return (SectionType){SHT_NOBITS, "@nobits"};
    if (is_of_family(section.name, ".init_array"))
        return (SectionType){SHT_INIT_ARRAY, "@init_array"};
    if (is_of_family(section.name, ".fini_array"))
        return (SectionType){SHT_FINI_ARRAY, "@fini_array"};
    return (SectionType){SHT_PROGBITS, "@progbits"};
}

bool section_is_reserved(String name)
{
    static const char *const families[] = {
        ".AMDGPU",   ".comment",      ".data1",         ".dynamic", ".dynstr", ".dynsym",
        ".eh_frame", ".eh_frame_hdr", ".fini",          ".gnu",     ".got",    ".group",
        ".hash",     ".init",         ".preinit_array", ".rel",     ".rela",   ".relro_padding",
        ".rodata1",  ".shstrtab",     ".strtab",        ".symtab",  ".tbss",   ".tdata"};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (is_of_family(name, families[i]))
            return true;
    return string_starts_with(name, STRING(".note")) || string_starts_with(name, STRING(".debug"));
}

/* The assembler reads no escapes in a section's name. */
static bool can_be_quoted(String name)
{
    for (size_t i = 0; i < name.length; i++)
        if ((uint8_t)name.bytes[i] < ' ' || name.bytes[i] == '"' || name.bytes[i] == '\\')
            return false;
    return true;
}

static SectionKind usual_kind(const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION)
        return SECTION_CODE;
    if (symbol->kind == SYMBOL_CONSTANT)
        return symbol->relocations.count ? SECTION_POINTERS : SECTION_CONSTANTS;
    return symbol->bytes || symbol->relocations.count ? SECTION_DATA : SECTION_ZEROS;
}

bool section_kind_of_name(String name, SectionKind *found)
{
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        if (is_of_family(name, section_names[kind])) {
            *found = kind;
            return true;
        }
    }
    return false;
}

static bool can_hold(SectionKind kind, const Symbol *symbol)
{
    if (kind == SECTION_CODE || symbol->kind == SYMBOL_FUNCTION)
        return kind == usual_kind(symbol);
    if (kind == SECTION_CONSTANTS)
        return usual_kind(symbol) == SECTION_CONSTANTS;
    if (kind == SECTION_POINTERS)
        return symbol->kind == SYMBOL_CONSTANT;
    return kind == SECTION_DATA || (!symbol->bytes && !symbol->relocations.count);
}

typedef struct {
    Context *c;
    bool linked;
    SectionPlan plan;
    NameTable *by_name; /* the `of_symbol` of the first symbol in each */
} Planner;

static _Noreturn void refuse(const Planner *p, const Symbol *symbol, const char *reason)
{
    diag_fail(p->c, DIAG_UNSUPPORTED, symbol->location, "'%.*s' cannot lie in the section '%.*s', %s",
              STRING_ARGUMENTS(symbol->name), STRING_ARGUMENTS(symbol->section), reason);
}

/* `place` is where the result will be kept. */
static uint32_t find_or_add(Planner *p, const Symbol *symbol, SectionKind kind, uint32_t *place)
{
    const uint32_t *known = names_find(p->by_name, symbol->section);
    if (known)
        return *known;
    if (section_is_reserved(symbol->section))
        refuse(p, symbol, "which objects have for another purpose");
    if (!can_be_quoted(symbol->section))
        refuse(p, symbol, "whose name assembly cannot hold");
    if (p->plan.sections.count == MAX_SECTIONS)
        refuse(p, symbol, "because the object has too many sections");
    names_add(&p->c->scratch, &p->by_name, symbol->section, place);
    ARRAY_PUSH(&p->c->scratch, p->plan.sections, (Section){symbol->section, kind});
    return p->plan.sections.count - 1;
}

static void place_in_named_section(Planner *p, const Symbol *symbol, uint32_t *place)
{
    SectionKind implied = SECTION_DATA;
    if (section_kind_of_name(symbol->section, &implied)) {
        if (!can_hold(implied, symbol))
            refuse(p, symbol, "whose name stands for another kind of contents");
        bool is_usual = p->linked || string_equal(symbol->section, string_from(section_names[implied]));
        *place = is_usual ? implied : find_or_add(p, symbol, implied, place);
        return;
    }
    SectionKind kind = usual_kind(symbol);
    bool lists_constructors = section_type((Section){symbol->section, SECTION_DATA}).number != SHT_PROGBITS;
    if (lists_constructors && kind == SECTION_CODE)
        refuse(p, symbol, "whose name stands for another kind of contents");
    if (lists_constructors || (kind != SECTION_CODE && kind != SECTION_CONSTANTS))
        kind = SECTION_DATA;
    Symbol joined = *symbol;
    if (lists_constructors && p->linked) /* a linker joins those of all priorities */
        joined.section.length = strlen(".init_array");
    *place = find_or_add(p, &joined, kind, place);
    Section *section = &p->plan.sections.items[*place];
    if ((section->kind == SECTION_CODE) != (kind == SECTION_CODE))
        refuse(p, symbol, "which would hold both code and data");
    if (kind == SECTION_DATA) /* one variable makes all of it writable */
        section->kind = SECTION_DATA;
}

SectionPlan sections_plan(Context *c, const SymbolArray *symbols, bool linked)
{
    Planner p = {c, linked, {.of_symbol = ARENA_ARRAY(&c->scratch, uint32_t, symbols->count)}};
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        ARRAY_PUSH(&c->scratch, p.plan.sections, (Section){string_from(section_names[kind]), kind});
    ARRAY_EACH (i, *symbols) {
        const Symbol *symbol = &symbols->items[i];
        if (symbol->is_alias && (symbol->defined || !symbols->items[symbol->aliasee].defined))
            diag_fail(c, DIAG_INVALID, symbol->location,
                      "the alias '%.*s' must stand for a definition, and have no contents of its own",
                      STRING_ARGUMENTS(symbol->name));
        if (symbol->defined && symbol->section.length)
            place_in_named_section(&p, symbol, &p.plan.of_symbol[i]);
        else
            p.plan.of_symbol[i] = usual_kind(symbol);
    }
    /* To the assembler, a section's name is a symbol too. */
    for (uint32_t i = 0; p.by_name && i < symbols->count; i++)
        if (names_find(p.by_name, symbols->items[i].name))
            diag_fail(c, DIAG_UNSUPPORTED, symbols->items[i].location,
                      "'%.*s' is also the name of a section; rename one",
                      STRING_ARGUMENTS(symbols->items[i].name));
    return p.plan;
}
