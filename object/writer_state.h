/* What the object writer's two halves share: writer_sizes.c measures the sections, and writer.c fills them.
 */
#pragma once

#include "object/elf_file.h"
#include "object/sections.h"
#include "object/writer.h"

/* The sections that hold no symbols of the module. */
enum {
    NOTE,
    DYNAMIC_SYMBOLS,
    HASH,
    DYNAMIC_NAMES,
    DYNAMIC_RELOCATIONS,
    DYNAMIC,
    OFFSET_TABLE,
    REGISTERS,
    SYMBOLS,
    NAMES,
    SECTION_COUNT,
};

enum { READ = SHF_ALLOC, WRITE = SHF_ALLOC | SHF_WRITE, RUN = SHF_ALLOC | SHF_EXECINSTR, DYNAMIC_TAGS = 9 };

/* A section that holds symbols. */
typedef struct {
    SectionKind kind;
    ElfSection contents;
    ElfSection relocations;
    bool needs_symbol; /* relocations count from its start */
    uint32_t symbol;
} ProgramSection;

/* A symbol of the module or a descriptor, and where it ends up. */
typedef struct {
    Symbol symbol;
    ProgramSection *section;
    uint64_t offset;         /* in its section */
    uint32_t number;         /* in the symbol table; 0 if it is not there */
    uint32_t dynamic_number; /* and in the loader's */
    uint32_t slot;           /* one more than its place in the offset table, or 0 */
    bool used;
} Entry;

typedef ARRAY(Entry *) EntryArray;

typedef struct {
    Context *c;
    const Target *target;
    bool linked;
    const Assembled *assembled; /* NULL for the compiler's own symbols */
    bool has_addends;           /* outside HSA, a relocatable object keeps each addend in its place */
    Entry *entries;             /* the descriptors follow the module's own symbols */
    uint32_t own_count;
    uint32_t count;
    ElfSection sections[SECTION_COUNT];
    SectionPlan plan;
    ProgramSection *program; /* one for each of the plan's */
} Writer;

static inline uint64_t address_of(const Entry *entry)
{
    return entry->section->contents.header.sh_addr + entry->offset;
}

/* Whether a linked object shows it to the loader, and whether the loader may bind it to another's definition.
 */
static inline bool is_exported(const Symbol *symbol)
{
    return symbol->linkage != LINKAGE_INTERNAL && symbol->visibility != VISIBILITY_HIDDEN;
}

static inline bool is_preemptible(const Symbol *symbol)
{
    return !symbol->defined || (is_exported(symbol) && symbol->visibility == VISIBILITY_DEFAULT);
}

static inline bool uses_offset_table(RelocationKind kind)
{
    return kind == RELOCATION_GOTPCREL32_LO || kind == RELOCATION_GOTPCREL32_HI;
}

/* Whether a relocation names the symbol's section in its place. Without addends in the table the assembler
 * does so for every local symbol, and the addend in the place is part of the code's bytes. */
static inline bool goes_by_section(const Writer *w, const Symbol *wanted, RelocationKind kind)
{
    return symbol_is_reached_locally(wanted, kind) ||
           (!w->has_addends && wanted->linkage == LINKAGE_INTERNAL && wanted->defined);
}

static inline uint32_t dynamic_symbol_count(const Writer *w)
{
    return (uint32_t)(w->sections[DYNAMIC_SYMBOLS].header.sh_size / sizeof(Elf64_Sym));
}

/* writer_names.c. The first needs every other symbol placed. */
void writer_define_names(Writer *w);
void writer_sort_constructors(EntryArray entries);

/* Gives every symbol its place and number, and every section its size. */
void writer_size_sections(Writer *w, const SymbolArray *symbols, ModuleNotes notes);
