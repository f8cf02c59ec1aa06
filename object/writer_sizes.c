/* The first step of writing an object: each symbol, relocation and name claims its room in a section. */
#include "object/kernel_header.h"
#include "object/writer_state.h"
#include "support/bits.h"

/* clang-format off */
static const struct {
    char name[16];
    uint8_t type;
    uint8_t flags;
    uint8_t align;
    uint8_t entry_size;
    uint8_t link;
} shapes[SECTION_COUNT] = {
    [NOTE]                = {".note",     SHT_NOTE,     READ,  4},
    [DYNAMIC_SYMBOLS]     = {".dynsym",   SHT_DYNSYM,   READ,  8, sizeof(Elf64_Sym),  DYNAMIC_NAMES},
    [HASH]                = {".hash",     SHT_HASH,     READ,  4, sizeof(Elf64_Word), DYNAMIC_SYMBOLS},
    [DYNAMIC_NAMES]       = {".dynstr",   SHT_STRTAB,   READ,  1},
    [DYNAMIC_RELOCATIONS] = {".rela.dyn", SHT_RELA,     READ,  8, sizeof(Elf64_Rela), DYNAMIC_SYMBOLS},
    [DYNAMIC]             = {".dynamic",  SHT_DYNAMIC,  WRITE, 8, sizeof(Elf64_Dyn),  DYNAMIC_NAMES},
    [OFFSET_TABLE]        = {".got",      SHT_PROGBITS, WRITE, 8},
    [REGISTERS]           = {SHADER_REGISTER_SECTION, SHT_PROGBITS, 0, 1},
    [SYMBOLS]             = {".symtab",   SHT_SYMTAB,   0,     8, sizeof(Elf64_Sym),  NAMES},
    [NAMES]               = {".strtab",   SHT_STRTAB,   0,     1},
};
/* clang-format on */

static void start_program_section(Writer *w, ProgramSection *section, Section planned)
{
    static const uint8_t flags[SECTION_KIND_COUNT] = {[SECTION_CONSTANTS] = READ,
                                                      [SECTION_CODE] = RUN,
                                                      [SECTION_POINTERS] = WRITE,
                                                      [SECTION_DATA] = WRITE,
                                                      [SECTION_ZEROS] = WRITE};
    const char *prefix = w->has_addends ? ".rela" : ".rel";
    Text names = {.arena = &w->c->scratch};
    text_put(&names, prefix);
    text_string(&names, planned.name);
    const char *name = text_terminated(&names);
    section->kind = planned.kind;
    section->contents = (ElfSection){name + strlen(prefix),
                                     {.sh_type = section_type(planned).number,
                                      .sh_flags = flags[planned.kind],
                                      .sh_addralign = planned.kind == SECTION_CODE ? 4 : 1}};
    section->relocations =
        (ElfSection){name,
                     {.sh_type = w->has_addends ? SHT_RELA : SHT_REL,
                      .sh_flags = SHF_INFO_LINK,
                      .sh_addralign = 8,
                      .sh_entsize = w->has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel)},
                     &w->sections[SYMBOLS],
                     &section->contents};
}

static void start_sections(Writer *w)
{
    for (unsigned i = 0; i < SECTION_COUNT; i++)
        w->sections[i] = (ElfSection){shapes[i].name,
                                      {.sh_type = shapes[i].type,
                                       .sh_flags = shapes[i].flags,
                                       .sh_addralign = shapes[i].align,
                                       .sh_entsize = shapes[i].entry_size},
                                      shapes[i].link ? &w->sections[shapes[i].link] : NULL};
    w->program = ARENA_ARRAY(&w->c->scratch, ProgramSection, w->plan.sections.count);
    ARRAY_EACH (i, w->plan.sections)
        start_program_section(w, &w->program[i], w->plan.sections.items[i]);
    w->program[SECTION_CODE].contents.required = true;
}

static uint64_t claim(ElfSection *section, uint64_t size, uint64_t align)
{
    uint64_t offset = bits_align(section->header.sh_size, align);
    section->header.sh_size = offset + size;
    section->header.sh_addralign = MAX(section->header.sh_addralign, align);
    section->required = true;
    return offset;
}

static void claim_entry(ElfSection *table)
{
    table->header.sh_size += table->header.sh_entsize;
}

static void add_header(Writer *w, Symbol *kernel)
{
    uint8_t *bytes = arena_allocate_uncleared(&w->c->scratch, KERNEL_HEADER_SIZE + kernel->size);
    kernel_header_build(w->target, kernel, bytes);
    if (kernel->size)
        memcpy(bytes + KERNEL_HEADER_SIZE, kernel->bytes, kernel->size);
    kernel->bytes = bytes;
    kernel->size += KERNEL_HEADER_SIZE;
    Relocation *moved = ARENA_UNCLEARED(&w->c->scratch, Relocation, kernel->relocations.count);
    ARRAY_EACH (i, kernel->relocations) {
        moved[i] = kernel->relocations.items[i];
        moved[i].offset += KERNEL_HEADER_SIZE;
    }
    kernel->relocations.items = moved;
}

static void place_contents(Entry *entry)
{
    entry->offset = claim(&entry->section->contents, entry->symbol.size, symbol_alignment(&entry->symbol));
}

static void place_symbols(Writer *w, const SymbolArray *symbols)
{
    w->own_count = w->count = symbols->count;
    ARRAY_EACH (i, *symbols)
        w->count += symbol_has_descriptor(w->target, &symbols->items[i]);
    w->entries = ARENA_ARRAY(&w->c->scratch, Entry, w->count);
    Entry *descriptor = w->entries + w->own_count;
    ProgramSection *constants = &w->program[SECTION_CONSTANTS];
    ARRAY_EACH (i, *symbols) {
        Symbol *symbol = &w->entries[i].symbol;
        *symbol = symbols->items[i];
        w->entries[i].section = &w->program[w->plan.of_symbol[i]];
        if (symbol_has_header(w->target, symbol))
            add_header(w, symbol);
        if (!symbol_has_descriptor(w->target, symbol))
            continue;
        uint8_t *bytes = arena_allocate_uncleared(&w->c->scratch, DESCRIPTOR_SIZE);
        descriptor_build(w->target, symbol, bytes);
        *descriptor++ = (Entry){descriptor_symbol(&w->c->scratch, symbol, bytes), constants,
                                claim(&constants->contents, DESCRIPTOR_SIZE, DESCRIPTOR_SIZE)};
        /* The descriptor holds its distance from this very code, so no other may take the kernel's place. */
        symbol->visibility =
            symbol->visibility == VISIBILITY_DEFAULT ? VISIBILITY_PROTECTED : symbol->visibility;
        if (!w->linked)
            claim_entry(&constants->relocations);
    }
    EntryArray constructors = {0};
    for (Entry *entry = w->entries; entry < w->entries + w->own_count; entry++) {
        uint32_t type = entry->section->contents.header.sh_type;
        if (w->linked && (type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY))
            ARRAY_PUSH(&w->c->scratch, constructors, entry);
        else if (entry->symbol.defined)
            place_contents(entry);
    }
    writer_sort_constructors(constructors);
    ARRAY_EACH (i, constructors)
        place_contents(constructors.items[i]);
    writer_define_names(w);
}

static void size_relocation(Writer *w, const Entry *owner, const Relocation *relocation)
{
    Entry *wanted = &w->entries[relocation->symbol];
    bool by_table = uses_offset_table(relocation->kind);
    bool by_loader = by_table || relocation->kind == RELOCATION_ABS64;
    wanted->used = true;
    if (!w->linked) {
        claim_entry(&owner->section->relocations);
        wanted->section->needs_symbol |= goes_by_section(w, &wanted->symbol, relocation->kind);
        return;
    }
    if (!wanted->symbol.defined && !(by_loader && is_exported(&wanted->symbol)))
        diag_fail(w->c, DIAG_UNSUPPORTED, wanted->symbol.location,
                  "cannot link: '%.*s' is not defined in this module; use -filetype=obj and a linker",
                  STRING_ARGUMENTS(wanted->symbol.name));
    if (relocation->kind >= RELOCATION_ABS32_LO && relocation->kind <= RELOCATION_ABS32)
        diag_fail(w->c, DIAG_UNSUPPORTED, owner->symbol.location,
                  "cannot link: '%.*s' holds the absolute address of '%.*s'",
                  STRING_ARGUMENTS(owner->symbol.name), STRING_ARGUMENTS(wanted->symbol.name));
    if (by_loader && !(by_table && wanted->slot))
        claim_entry(&w->sections[DYNAMIC_RELOCATIONS]);
    if (by_table && !wanted->slot)
        wanted->slot = (uint32_t)(claim(&w->sections[OFFSET_TABLE], 8, 8) / 8 + 1);
}

static uint32_t claim_symbol(Writer *w, unsigned table, String name)
{
    claim(&w->sections[shapes[table].link], name.length + 1, 1);
    return (uint32_t)(claim(&w->sections[table], sizeof(Elf64_Sym), 8) / sizeof(Elf64_Sym));
}

/* A declaration needs no entry unless it is used or weak. */
static bool is_listed(const Writer *w, const Entry *entry)
{
    const Symbol *symbol = &entry->symbol;
    if (w->assembled)
        return symbol->name.length > 0;
    return symbol->defined || symbol->kind == SYMBOL_LDS || entry->used || symbol->linkage == LINKAGE_WEAK;
}

/* ELF wants the local symbols first. Linking makes the hidden ones local. */
static void number_symbols(Writer *w)
{
    claim_symbol(w, SYMBOLS, STRING(""));
    if (w->linked)
        w->sections[DYNAMIC_SYMBOLS].header.sh_info = claim_symbol(w, DYNAMIC_SYMBOLS, STRING("")) + 1;
    ARRAY_EACH (i, w->plan.sections)
        if (w->program[i].needs_symbol)
            w->program[i].symbol = claim_symbol(w, SYMBOLS, STRING(""));
    for (unsigned global = 0; global < 2; global++) {
        Elf64_Shdr *table = &w->sections[SYMBOLS].header;
        table->sh_info = (uint32_t)(table->sh_size / sizeof(Elf64_Sym));
        for (Entry *entry = w->entries; entry < w->entries + w->count; entry++) {
            Symbol *symbol = &entry->symbol;
            if (w->linked && !is_exported(symbol))
                symbol->linkage = LINKAGE_INTERNAL;
            if (!is_listed(w, entry) || (symbol->linkage != LINKAGE_INTERNAL) != global)
                continue;
            entry->number = claim_symbol(w, SYMBOLS, symbol->name);
            if (w->linked && global)
                entry->dynamic_number = claim_symbol(w, DYNAMIC_SYMBOLS, symbol->name);
        }
    }
}

void writer_size_sections(Writer *w, const SymbolArray *symbols, ModuleNotes notes)
{
    w->plan = w->assembled ? w->assembled->plan : sections_plan(w->c, symbols, w->linked);
    start_sections(w);
    place_symbols(w, symbols);
    ARRAY_EACH (i, *symbols)
        ARRAY_EACH (j, symbols->items[i].relocations)
            size_relocation(w, &w->entries[i], &symbols->items[i].relocations.items[j]);
    number_symbols(w);
    CodePadding ending = code_ending(w->target);
    ARRAY_EACH (i, w->plan.sections)
        if (w->program[i].kind == SECTION_CODE && !w->assembled)
            claim(&w->program[i].contents, ending.count * sizeof ending.word, ending.alignment);
    if (notes.metadata.length)
        w->sections[NOTE].header.sh_size = sizeof(Elf64_Nhdr) + 8 + bits_align(notes.metadata.length, 4);
    w->sections[REGISTERS].header.sh_size = notes.registers.length;
    if (w->linked) {
        claim(&w->sections[HASH], (2 + 2 * (uint64_t)dynamic_symbol_count(w)) * sizeof(Elf64_Word), 4);
        claim(&w->sections[DYNAMIC], DYNAMIC_TAGS * sizeof(Elf64_Dyn), 8);
    }
}
