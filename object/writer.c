/* Writes an object in three steps: size every section, lay out the file, then fill the sections in. Linking
 * is the same work with addresses, and with most relocations applied instead of listed. */
#include "object/writer.h"

#include "object/elf_file.h"
#include "object/kernel_header.h"
#include "object/sections.h"
#include "support/bits.h"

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

/* clang-format off */
static const struct {
    char name[16];
    uint8_t type, flags, align, entry_size, link;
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

/* A section that holds symbols. */
typedef struct {
    SectionKind kind;
    ElfSection contents, relocations;
    bool needs_symbol; /* relocations count from its start */
    uint32_t symbol;
} ProgramSection;

/* A symbol of the module or a descriptor, and where it ends up. */
typedef struct {
    Symbol symbol;
    ProgramSection *section;
    uint64_t offset;                 /* in its section */
    uint32_t number, dynamic_number; /* in the two symbol tables; 0 if it is not there */
    uint32_t slot;                   /* one more than its place in the offset table, or 0 */
    bool used;
} Entry;

typedef struct {
    Context *c;
    const Target *target;
    bool linked, has_addends; /* outside HSA, a relocatable object keeps each addend in its place */
    Entry *entries;           /* the descriptors follow the module's own symbols */
    uint32_t own_count, count;
    ElfSection sections[SECTION_COUNT];
    SectionPlan plan;
    ProgramSection *program; /* one for each of the plan's */
} Writer;

static uint64_t address_of(const Entry *entry)
{
    return entry->section->contents.header.sh_addr + entry->offset;
}

/* Whether a linked object shows it to the loader, and whether the loader may bind it to another's definition.
 */
static bool is_exported(const Symbol *symbol)
{
    return symbol->linkage != LINKAGE_INTERNAL && symbol->visibility != VISIBILITY_HIDDEN;
}

static bool is_preemptible(const Symbol *symbol)
{
    return !symbol->defined || (is_exported(symbol) && symbol->visibility == VISIBILITY_DEFAULT);
}

static bool uses_offset_table(RelocationKind kind)
{
    return kind == RELOCATION_GOTPCREL32_LO || kind == RELOCATION_GOTPCREL32_HI;
}

/* Whether a relocation names the symbol's section in its place. Without addends in the table the assembler
 * does so for every local symbol, and the addend in the place is part of the code's bytes. */
static bool goes_by_section(const Writer *w, const Symbol *wanted, RelocationKind kind)
{
    return symbol_is_reached_locally(wanted, kind) ||
           (!w->has_addends && wanted->linkage == LINKAGE_INTERNAL && wanted->defined);
}

/* ---- Sizes ---- */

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
    for (Entry *entry = w->entries; entry < w->entries + w->own_count; entry++)
        if (entry->symbol.defined)
            entry->offset =
                claim(&entry->section->contents, entry->symbol.size, symbol_alignment(&entry->symbol));
}

static void size_relocation(Writer *w, const Entry *owner, const Relocation *relocation)
{
    Entry *wanted = &w->entries[relocation->symbol];
    bool by_table = uses_offset_table(relocation->kind),
         by_loader = by_table || relocation->kind == RELOCATION_ABS64;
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
static bool is_listed(const Entry *entry)
{
    const Symbol *symbol = &entry->symbol;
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
            if (!is_listed(entry) || (symbol->linkage != LINKAGE_INTERNAL) != global)
                continue;
            entry->number = claim_symbol(w, SYMBOLS, symbol->name);
            if (w->linked && global)
                entry->dynamic_number = claim_symbol(w, DYNAMIC_SYMBOLS, symbol->name);
        }
    }
}

static uint32_t dynamic_symbol_count(const Writer *w)
{
    return (uint32_t)(w->sections[DYNAMIC_SYMBOLS].header.sh_size / sizeof(Elf64_Sym));
}

/* ---- Contents ---- */

static uint64_t append(ElfSection *section, const void *bytes, size_t size)
{
    if (size)
        memcpy(section->bytes + section->filled, bytes, size);
    section->filled += size;
    return section->filled - size;
}

static unsigned symbol_type(const Writer *w, const Symbol *symbol)
{
    if (symbol_has_header(w->target, symbol))
        return ELF_SYMBOL_KERNEL;
    if (!symbol->defined && symbol->kind != SYMBOL_LDS)
        return STT_NOTYPE;
    return symbol->kind == SYMBOL_FUNCTION ? STT_FUNC : STT_OBJECT;
}

static void fill_symbol(Writer *w, unsigned table, uint32_t number, const Entry *entry)
{
    const Symbol *symbol = &entry->symbol;
    ElfSection *names = &w->sections[shapes[table].link];
    names->filled++; /* past the zero that ends the last name */
    Elf64_Sym filled = {.st_name = (uint32_t)append(names, symbol->name.bytes, symbol->name.length),
                        .st_info =
                            (uint8_t)ELF64_ST_INFO(elf_bindings[symbol->linkage], symbol_type(w, symbol)),
                        .st_other = elf_visibilities[symbol->visibility]};
    if (symbol->defined) {
        filled.st_shndx = entry->section->contents.number;
        filled.st_value = address_of(entry);
        filled.st_size = symbol->size;
    } else if (symbol->kind == SYMBOL_LDS) {
        filled.st_shndx = ELF_SECTION_LDS;
        filled.st_value = symbol->align;
        filled.st_size = symbol->size;
    }
    ((Elf64_Sym *)w->sections[table].bytes)[number] = filled;
}

/* The System V table: two counts, a bucket for each symbol, and the chains. */
static void enter_in_hash_table(Writer *w, const Entry *entry)
{
    uint32_t *table = (uint32_t *)w->sections[HASH].bytes, count = dynamic_symbol_count(w), hash = 0;
    for (size_t i = 0; i < entry->symbol.name.length; i++) {
        hash = (hash << 4) + (uint8_t)entry->symbol.name.bytes[i];
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    uint32_t *bucket = &table[2 + hash % count];
    table[2 + count + entry->dynamic_number] = *bucket;
    *bucket = entry->dynamic_number;
}

static void leave_for_loader(Writer *w, uint64_t place, const Entry *wanted, int64_t addend)
{
    Elf64_Rela entry = {place, ELF64_R_INFO(wanted->dynamic_number, elf_relocations[RELOCATION_ABS64].type),
                        addend};
    if (!is_preemptible(&wanted->symbol))
        entry = (Elf64_Rela){place, elf_relocations[RELOCATION_RELATIVE64].type,
                             (int64_t)(address_of(wanted) + (uint64_t)addend)};
    append(&w->sections[DYNAMIC_RELOCATIONS], &entry, sizeof entry);
}

static uint64_t slot_address(const Writer *w, const Entry *entry)
{
    return w->sections[OFFSET_TABLE].header.sh_addr + (entry->slot - 1) * sizeof(uint64_t);
}

static void relocate(Writer *w, const Entry *owner, Relocation relocation)
{
    const Entry *wanted = &w->entries[relocation.symbol];
    RelocationKind kind = relocation.kind;
    uint64_t place = address_of(owner) + relocation.offset, value = (uint64_t)relocation.addend;
    if (!w->linked) {
        uint32_t number = wanted->number;
        if (goes_by_section(w, &wanted->symbol, kind)) {
            number = wanted->section->symbol;
            value += wanted->offset;
        }
        ElfSection *table = &owner->section->relocations;
        Elf64_Rela entry = {place, ELF64_R_INFO(number, elf_relocations[kind].type), (int64_t)value};
        append(table, &entry, table->header.sh_entsize);
        if (w->has_addends)
            value = 0;
    } else if (kind == RELOCATION_ABS64) {
        leave_for_loader(w, place, wanted, relocation.addend);
        value = 0;
    } else {
        value += (uses_offset_table(kind) ? slot_address(w, wanted) : address_of(wanted)) - place;
        value >>= kind == RELOCATION_REL32_HI || kind == RELOCATION_GOTPCREL32_HI ? 32 : 0;
    }
    memcpy(owner->section->contents.bytes + owner->offset + relocation.offset, &value,
           elf_relocations[kind].size);
}

static void pad_code(ElfSection *code, uint64_t end, uint32_t word)
{
    while (code->filled < end)
        append(code, &word, sizeof word);
}

static void fill_entry(Writer *w, Entry *entry)
{
    const Symbol *symbol = &entry->symbol;
    if (entry->number)
        fill_symbol(w, SYMBOLS, entry->number, entry);
    if (entry->dynamic_number) {
        fill_symbol(w, DYNAMIC_SYMBOLS, entry->dynamic_number, entry);
        enter_in_hash_table(w, entry);
    }
    if (entry->slot)
        leave_for_loader(w, slot_address(w, entry), entry, 0);
    if (!symbol->defined)
        return;
    if (symbol->kind == SYMBOL_FUNCTION) {
        pad_code(&entry->section->contents, entry->offset, WORD_NOP);
        append(&entry->section->contents, symbol->bytes, symbol->size);
    } else if (symbol->bytes) {
        memcpy(entry->section->contents.bytes + entry->offset, symbol->bytes, symbol->size);
    }
    ARRAY_EACH (i, symbol->relocations)
        relocate(w, entry, symbol->relocations.items[i]);
}

static void fill_dynamic(Writer *w)
{
    const Elf64_Shdr *relocations = &w->sections[DYNAMIC_RELOCATIONS].header;
    const Elf64_Dyn tags[DYNAMIC_TAGS] = {
        {DT_SYMTAB, {w->sections[DYNAMIC_SYMBOLS].header.sh_addr}},
        {DT_SYMENT, {sizeof(Elf64_Sym)}},
        {DT_STRTAB, {w->sections[DYNAMIC_NAMES].header.sh_addr}},
        {DT_STRSZ, {w->sections[DYNAMIC_NAMES].header.sh_size}},
        {DT_HASH, {w->sections[HASH].header.sh_addr}},
        {relocations->sh_size ? DT_RELA : DT_NULL, {relocations->sh_addr}}, /* DT_NULL ends the list */
        {DT_RELASZ, {relocations->sh_size}},
        {DT_RELAENT, {sizeof(Elf64_Rela)}},
    };
    const uint32_t counts[] = {dynamic_symbol_count(w), dynamic_symbol_count(w)};
    append(&w->sections[DYNAMIC], tags, sizeof tags);
    append(&w->sections[HASH], counts, sizeof counts);
}

static void fill(Writer *w, String metadata, String registers)
{
    if (metadata.length) {
        append(&w->sections[NOTE],
               &(Elf64_Nhdr){sizeof "AMDGPU", (uint32_t)metadata.length, ELF_NOTE_METADATA},
               sizeof(Elf64_Nhdr));
        append(&w->sections[NOTE], "AMDGPU\0", 8);
        append(&w->sections[NOTE], metadata.bytes, metadata.length);
    }
    append(&w->sections[REGISTERS], registers.bytes, registers.length);
    ARRAY_EACH (i, w->plan.sections)
        if (w->program[i].symbol)
            ((Elf64_Sym *)w->sections[SYMBOLS].bytes)[w->program[i].symbol] =
                (Elf64_Sym){.st_info = STT_SECTION, .st_shndx = w->program[i].contents.number};
    for (Entry *entry = w->entries; entry < w->entries + w->count; entry++)
        fill_entry(w, entry);
    for (uint32_t i = 0, descriptor = w->own_count; i < w->own_count; i++)
        if (symbol_has_descriptor(w->target, &w->entries[i].symbol))
            relocate(w, &w->entries[descriptor++], descriptor_entry(i));
    ARRAY_EACH (i, w->plan.sections)
        if (w->program[i].kind == SECTION_CODE)
            pad_code(&w->program[i].contents, w->program[i].contents.header.sh_size,
                     code_ending(w->target).word);
    if (w->linked)
        fill_dynamic(w);
}

/* Sections of like permissions lie together, so that a linked object needs few segments. */
static String lay_out(Writer *w)
{
    Arena *arena = &w->c->scratch;
    ARRAY(ElfSection *) order = {0};
    for (unsigned i = NOTE; i < DYNAMIC; i++)
        ARRAY_PUSH(arena, order, &w->sections[i]);
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        ARRAY_EACH (i, w->plan.sections)
            if (w->program[i].kind == kind)
                ARRAY_PUSH(arena, order, &w->program[i].contents);
        if (kind == SECTION_POINTERS) {
            ARRAY_PUSH(arena, order, &w->sections[DYNAMIC]);
            ARRAY_PUSH(arena, order, &w->sections[OFFSET_TABLE]);
        }
    }
    ARRAY_PUSH(arena, order, &w->sections[REGISTERS]);
    ARRAY_EACH (i, w->plan.sections)
        ARRAY_PUSH(arena, order, &w->program[i].relocations);
    ARRAY_PUSH(arena, order, &w->sections[SYMBOLS]);
    ARRAY_PUSH(arena, order, &w->sections[NAMES]);
    return elf_lay_out(w->c, w->target, w->linked, order.items, order.count);
}

String object_write(Context *c, const Target *target, const SymbolArray *symbols, ModuleNotes notes,
                    bool linked)
{
    Writer w = {c, target, linked, .has_addends = linked || target->system == SYSTEM_HSA};
    w.plan = sections_plan(c, symbols, linked);
    start_sections(&w);
    place_symbols(&w, symbols);
    ARRAY_EACH (i, *symbols)
        ARRAY_EACH (j, symbols->items[i].relocations)
            size_relocation(&w, &w.entries[i], &symbols->items[i].relocations.items[j]);
    number_symbols(&w);
    CodePadding ending = code_ending(target);
    ARRAY_EACH (i, w.plan.sections)
        if (w.program[i].kind == SECTION_CODE)
            claim(&w.program[i].contents, ending.count * sizeof ending.word, ending.alignment);
    String metadata = notes.metadata, registers = notes.registers;
    w.sections[NOTE].header.sh_size =
        metadata.length ? sizeof(Elf64_Nhdr) + 8 + bits_align(metadata.length, 4) : 0;
    w.sections[REGISTERS].header.sh_size = registers.length;
    if (linked) {
        claim(&w.sections[HASH], (2 + 2 * (uint64_t)dynamic_symbol_count(&w)) * sizeof(Elf64_Word), 4);
        claim(&w.sections[DYNAMIC], DYNAMIC_TAGS * sizeof(Elf64_Dyn), 8);
    }
    String file = lay_out(&w);
    fill(&w, metadata, registers);
    return file;
}
