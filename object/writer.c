/* Writes an object in three steps: size every section, lay out the file, then fill the sections in. Linking
 * is the same work with addresses, and with most relocations applied instead of listed. */
#include "object/writer.h"

#include "object/kernel_header.h"
#include "object/writer_state.h"
#include "support/bits.h"

static uint64_t append(ElfSection *section, const void *bytes, size_t size)
{
    if (size)
        memcpy(section->bytes + section->filled, bytes, size);
    section->filled += size;
    return section->filled - size;
}

static unsigned symbol_type(const Writer *w, const Entry *entry)
{
    const Symbol *symbol = &entry->symbol;
    if (w->assembled)
        return w->assembled->types[entry - w->entries];
    if (symbol_has_header(w->target, symbol))
        return ELF_SYMBOL_KERNEL;
    if (!symbol->defined && symbol->kind != SYMBOL_LDS)
        return STT_NOTYPE;
    return symbol->kind == SYMBOL_FUNCTION ? STT_FUNC : STT_OBJECT;
}

static void fill_symbol(Writer *w, unsigned table, uint32_t number, const Entry *entry)
{
    const Symbol *symbol = &entry->symbol;
    ElfSection *names = &w->sections[table == SYMBOLS ? NAMES : DYNAMIC_NAMES];
    names->filled++; /* past the zero that ends the last name */
    Elf64_Sym filled = {.st_name = (uint32_t)append(names, symbol->name.bytes, symbol->name.length),
                        .st_info =
                            (uint8_t)ELF64_ST_INFO(elf_bindings[symbol->linkage], symbol_type(w, entry)),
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
    uint32_t *table = (uint32_t *)w->sections[HASH].bytes;
    uint32_t count = dynamic_symbol_count(w);
    uint32_t hash = 0;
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
    uint64_t place = address_of(owner) + relocation.offset;
    uint64_t value = (uint64_t)relocation.addend;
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
    if (!symbol->defined || symbol->is_alias)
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

String object_write_assembled(Context *c, const Target *target, const SymbolArray *symbols,
                              const Assembled *assembled, ModuleNotes notes, bool linked)
{
    Writer w = {c, target, linked, assembled, .has_addends = linked || target->system == SYSTEM_HSA};
    writer_size_sections(&w, symbols, notes);
    String file = lay_out(&w);
    fill(&w, notes.metadata, notes.registers);
    return file;
}

String object_write(Context *c, const Target *target, const SymbolArray *symbols, ModuleNotes notes,
                    bool linked)
{
    return object_write_assembled(c, target, symbols, NULL, notes, linked);
}
