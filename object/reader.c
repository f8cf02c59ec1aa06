/* Reads an ELF code object. Headers are copied out, since the file need not be aligned, and the work done is
 * bounded by the file's size whatever they say. */
#include "object/reader.h"

#include "object/document.h"
#include "object/elf.h"
#include "support/bits.h"

#include <stdlib.h>

typedef struct {
    Context *c;
    String file;
    ObjectFile *object;
    Elf64_Shdr *headers;
    IndexArray loaded;            /* the sections that take room, in order of address */
    uint32_t symbol_table;        /* the section that the object's symbols come from */
    const ObjectSymbol **by_name; /* made when a relocation uses another table */
    ARRAY(String) notes;          /* of metadata */
    uint64_t name_budget;         /* names may overlap, and so be far longer in all than the file */
} Reader;

static void require(const Reader *reader, bool holds, const char *otherwise)
{
    if (!holds)
        diag_fail(reader->c, DIAG_INVALID, NO_LOCATION, "the object is damaged: %s", otherwise);
}

static bool lies_within(uint64_t offset, uint64_t size, uint64_t whole)
{
    return offset <= whole && size <= whole - offset;
}

bool object_is_elf(String file)
{
    return string_starts_with(file, STRING(ELFMAG));
}

/* Outside HSA, xnack and sramecc have one bit each, which is clear only if the setting is off. */
static void read_old_settings(uint32_t flags, Target *target)
{
    static const struct {
        uint16_t old_bit;
        uint16_t any;
        uint16_t off;
    } settings[] = {{0x100, 0x100, 0x200}, {0x200, 0x400, 0x800}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (target->elf_flags & settings[i].any && !(flags & settings[i].old_bit))
            target->elf_flags ^= settings[i].any | settings[i].off;
}

static Elf64_Ehdr read_header(const Reader *reader)
{
    Elf64_Ehdr header;
    if (!object_is_elf(reader->file))
        diag_fail(reader->c, DIAG_INVALID, NO_LOCATION, "this is not an ELF object");
    require(reader, reader->file.length >= sizeof header, "it ends within its header");
    memcpy(&header, reader->file.bytes, sizeof header);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB ||
        header.e_machine != EM_AMDGPU)
        diag_fail(reader->c, DIAG_UNSUPPORTED, NO_LOCATION, "this ELF object is not for an AMD GPU");
    require(reader, header.e_type == ET_REL || header.e_type == ET_DYN,
            "it is neither relocatable nor shared");
    Target *target = &reader->object->target;
    if (!target_from_elf_flags(header.e_flags, target))
        diag_fail(reader->c, DIAG_UNSUPPORTED, NO_LOCATION,
                  "the object's processor (ELF flags 0x%x) is not supported", header.e_flags);
    target->system = SYSTEM_NONE;
    for (unsigned system = 0; system < COUNT_OF(elf_systems); system++)
        if (header.e_ident[EI_OSABI] == elf_systems[system])
            target->system = (OperatingSystem)system;
    if (target->system == SYSTEM_HSA) {
        target->code_object_version = (uint8_t)(header.e_ident[EI_ABIVERSION] + ELF_FIRST_CODE_OBJECT);
        target->elf_flags = header.e_flags & 0xfff;
    } else {
        read_old_settings(header.e_flags, target);
    }
    reader->object->linked = header.e_type == ET_DYN;
    return header;
}

/* ---- Sections ---- */

static String read_name(Reader *reader, uint32_t table, uint64_t offset)
{
    require(reader, table < reader->object->sections.count && reader->headers[table].sh_type == SHT_STRTAB,
            "a table of names is missing");
    const ObjectSection *names = &reader->object->sections.items[table];
    const uint8_t *end = offset < names->size ? memchr(names->bytes + offset, 0, names->size - offset) : NULL;
    require(reader, end, "a name lies outside its table");
    String name = {(const char *)names->bytes + offset, (size_t)(end - names->bytes) - offset};
    require(reader, name.length <= reader->name_budget, "its names overlap beyond reason");
    reader->name_budget -= name.length;
    return name;
}

static void place_section(Reader *reader, uint32_t index)
{
    ObjectFile *object = reader->object;
    ObjectSection *section = &object->sections.items[index];
    require(reader, bits_is_power_of_two(section->align) && section->align <= MAX_IMAGE_SIZE,
            "a section has an impossible alignment");
    section->address =
        object->linked ? reader->headers[index].sh_addr : bits_align(object->image_size, section->align);
    if (!lies_within(section->address, section->size, MAX_IMAGE_SIZE))
        diag_fail(reader->c, DIAG_UNSUPPORTED, NO_LOCATION, "the object would span more than 4 GB of memory");
    if (!section->size)
        return;
    require(reader, section->address >= object->image_size, "its sections overlap or are out of order");
    object->image_size = section->address + section->size;
    ARRAY_PUSH(&reader->c->module, reader->loaded, index);
}

static bool is_for_program(uint32_t type)
{
    return type == SHT_PROGBITS || type == SHT_NOBITS || type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY;
}

static void read_sections(Reader *reader, const Elf64_Ehdr *file_header)
{
    Arena *arena = &reader->c->module;
    size_t count = file_header->e_shnum;
    size_t unclaimed = reader->file.length;
    require(reader, count && file_header->e_shentsize == sizeof(Elf64_Shdr), "it has no section headers");
    require(reader, lies_within(file_header->e_shoff, count * sizeof(Elf64_Shdr), reader->file.length),
            "its section headers lie past its end");
    reader->headers = ARENA_UNCLEARED(arena, Elf64_Shdr, count);
    memcpy(reader->headers, reader->file.bytes + file_header->e_shoff, count * sizeof(Elf64_Shdr));
    for (uint32_t i = 0; i < count; i++) {
        const Elf64_Shdr *header = &reader->headers[i];
        bool exists = header->sh_type != SHT_NULL;
        ObjectSection section = {.size = exists ? header->sh_size : 0,
                                 .align = MAX(header->sh_addralign, 1),
                                 .loaded = exists && header->sh_flags & SHF_ALLOC,
                                 .writable = header->sh_flags & SHF_WRITE,
                                 .executable = header->sh_flags & SHF_EXECINSTR};
        section.holds_program = section.loaded && is_for_program(header->sh_type);
        if (exists && header->sh_type != SHT_NOBITS) {
            require(reader, lies_within(header->sh_offset, section.size, reader->file.length),
                    "a section lies past its end");
            require(reader, section.size <= unclaimed, "its sections overlap");
            unclaimed -= section.size;
            section.bytes = (const uint8_t *)reader->file.bytes + header->sh_offset;
        }
        require(reader, section.bytes || !section.executable, "a section of code has no bytes");
        ARRAY_PUSH(arena, reader->object->sections, section);
        if (section.loaded)
            place_section(reader, i);
    }
    for (uint32_t i = 1; i < count; i++)
        reader->object->sections.items[i].name =
            read_name(reader, file_header->e_shstrndx, reader->headers[i].sh_name);
}

static void read_notes(Reader *reader, const ObjectSection *section)
{
    Elf64_Nhdr note;
    for (uint64_t at = 0; at + sizeof note <= section->size;) {
        memcpy(&note, section->bytes + at, sizeof note);
        uint64_t owner = at + sizeof note;
        uint64_t contents = owner + bits_align(note.n_namesz, 4);
        require(reader, lies_within(contents, note.n_descsz, section->size), "a note runs past its section");
        const char *bytes = (const char *)section->bytes;
        if (note.n_type == ELF_NOTE_METADATA &&
            string_equal((String){bytes + owner, note.n_namesz}, STRING("AMDGPU\0")))
            ARRAY_PUSH(&reader->c->module, reader->notes, (String){bytes + contents, note.n_descsz});
        at = contents + bits_align(note.n_descsz, 4);
    }
}

/* A linker keeps the note of each object that it joins. */
static String merge_notes(const Reader *reader)
{
    static const char *const joined[] = {"amdhsa.kernels", "amdhsa.printf", NULL};
    if (reader->notes.count <= 1)
        return reader->notes.count ? reader->notes.items[0] : (String){0};
    Arena *arena = &reader->c->module;
    Document *all = document_read(arena, (String){0});
    ARRAY_EACH (i, reader->notes) {
        const Document *note = document_read(arena, reader->notes.items[i]);
        require(reader, note, "its notes of metadata cannot be merged");
        document_merge(all, note, joined);
    }
    Text merged = {.arena = arena};
    document_write(&merged, all);
    return text_view(&merged);
}

/* ---- Symbols ---- */

static Linkage linkage_of(unsigned binding)
{
    if (binding == STB_LOCAL)
        return LINKAGE_INTERNAL;
    return binding == STB_WEAK ? LINKAGE_WEAK : LINKAGE_EXTERNAL;
}

static Visibility visibility_of(unsigned visibility)
{
    if (visibility == STV_DEFAULT)
        return VISIBILITY_DEFAULT;
    return visibility == STV_PROTECTED ? VISIBILITY_PROTECTED : VISIBILITY_HIDDEN;
}

static ObjectSymbol read_symbol(Reader *reader, uint32_t table, uint64_t index)
{
    const ObjectFile *object = reader->object;
    Elf64_Sym entry;
    require(reader, index < object->sections.items[table].size / sizeof entry, "a symbol is missing");
    memcpy(&entry, object->sections.items[table].bytes + index * sizeof entry, sizeof entry);
    unsigned type = ELF64_ST_TYPE(entry.st_info);
    unsigned binding = ELF64_ST_BIND(entry.st_info);
    unsigned visibility = ELF64_ST_VISIBILITY(entry.st_other);
    ObjectSymbol symbol = {.name = read_name(reader, reader->headers[table].sh_link, entry.st_name),
                           .section = NO_SECTION,
                           .address = entry.st_value,
                           .size = entry.st_size,
                           .is_function = type == STT_FUNC || type == ELF_SYMBOL_KERNEL,
                           .has_header = type == ELF_SYMBOL_KERNEL,
                           .is_variable = type == STT_OBJECT,
                           .is_lds = entry.st_shndx == ELF_SECTION_LDS,
                           .is_undefined = entry.st_shndx == SHN_UNDEF,
                           .linkage = linkage_of(binding),
                           .visibility = visibility_of(visibility)};
    if (symbol.is_undefined || entry.st_shndx >= SHN_LORESERVE)
        return symbol;
    require(reader, entry.st_shndx < object->sections.count, "a symbol's section is missing");
    const ObjectSection *section = &object->sections.items[entry.st_shndx];
    if (type == STT_SECTION)
        symbol.name = section->name;
    if (!section->loaded)
        return symbol;
    symbol.section = entry.st_shndx;
    symbol.address += object->linked ? 0 : section->address;
    uint64_t offset = symbol.address - section->address;
    require(reader, lies_within(offset, symbol.is_variable ? 0 : symbol.size, section->size),
            "a symbol lies outside its section");
    /* An assembler gives an alias into a variable the size of the whole variable. */
    symbol.size = MIN(symbol.size, section->size - offset);
    return symbol;
}

static int compare_addresses(const void *first, const void *second)
{
    const ObjectSymbol *a = *(const ObjectSymbol *const *)first;
    const ObjectSymbol *b = *(const ObjectSymbol *const *)second;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return a < b ? -1 : 1;
}

static void mark_repeated_functions(Reader *reader)
{
    ARRAY(ObjectSymbol *) functions = {0};
    ARRAY_EACH (i, reader->object->symbols) {
        ObjectSymbol *symbol = &reader->object->symbols.items[i];
        if (symbol->is_function && symbol->section != NO_SECTION && symbol->size)
            ARRAY_PUSH(&reader->c->module, functions, symbol);
    }
    if (functions.count)
        qsort((void *)functions.items, functions.count, sizeof(ObjectSymbol *), compare_addresses);
    for (uint32_t i = 1; i < functions.count; i++)
        functions.items[i]->repeats_function = functions.items[i]->address == functions.items[i - 1]->address;
}

/* A shader that only passes its inputs on has no code, and so shares its address with the next function. */
static int compare_definitions(const void *left, const void *right)
{
    const ObjectSymbol *a = *(const ObjectSymbol *const *)left;
    const ObjectSymbol *b = *(const ObjectSymbol *const *)right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (!a->size != !b->size)
        return a->size ? 1 : -1;
    if (a->repeats_function != b->repeats_function)
        return a->repeats_function ? 1 : -1;
    return a < b ? -1 : 1;
}

static bool is_defined_function(const ObjectSymbol *symbol)
{
    return symbol->is_function && symbol->section != NO_SECTION;
}

/* Mesa's list has the functions in the order in which they were written. Within a section their addresses
 * show that order. Between sections only the symbol table does. */
static void rank_functions(Reader *reader)
{
    ObjectFile *object = reader->object;
    ARRAY(ObjectSymbol *) sorted = {0};
    ARRAY_EACH (i, object->symbols)
        if (is_defined_function(&object->symbols.items[i]))
            ARRAY_PUSH(&reader->c->module, sorted, &object->symbols.items[i]);
    if (sorted.count)
        qsort((void *)sorted.items, sorted.count, sizeof(ObjectSymbol *), compare_definitions);
    uint32_t *next = ARENA_ARRAY(&reader->c->module, uint32_t, object->sections.count);
    for (uint32_t i = sorted.count; i-- > 0;)
        next[sorted.items[i]->section] = i;
    uint32_t rank = 0;
    ARRAY_EACH (i, object->symbols) {
        if (!is_defined_function(&object->symbols.items[i]))
            continue;
        uint32_t at = next[object->symbols.items[i].section]++;
        bool is_alias = at && sorted.items[at]->repeats_function;
        sorted.items[at]->rank = is_alias ? sorted.items[at - 1]->rank : rank++;
    }
}

/* A stripped object has only its dynamic symbols. */
static void read_symbols(Reader *reader)
{
    ObjectFile *object = reader->object;
    for (uint32_t i = 1; i < object->sections.count; i++)
        if (reader->headers[i].sh_type == SHT_SYMTAB ||
            (reader->headers[i].sh_type == SHT_DYNSYM && !reader->symbol_table))
            reader->symbol_table = i;
    ARRAY_PUSH(&reader->c->module, object->symbols, (ObjectSymbol){.section = NO_SECTION});
    uint64_t size = reader->symbol_table ? object->sections.items[reader->symbol_table].size : 0;
    for (uint64_t i = 1; i < size / sizeof(Elf64_Sym); i++) {
        ObjectSymbol symbol = read_symbol(reader, reader->symbol_table, i);
        ARRAY_PUSH(&reader->c->module, object->symbols, symbol);
    }
    mark_repeated_functions(reader);
    rank_functions(reader);
}

/* A local symbol may have the name of a global one. */
static int compare_names(const void *first, const void *second)
{
    const ObjectSymbol *a = *(const ObjectSymbol *const *)first;
    const ObjectSymbol *b = *(const ObjectSymbol *const *)second;
    if (a->name.length != b->name.length)
        return a->name.length < b->name.length ? -1 : 1;
    int order = a->name.length ? memcmp(a->name.bytes, b->name.bytes, a->name.length) : 0;
    return order ? order : (a->linkage == LINKAGE_INTERNAL) - (b->linkage == LINKAGE_INTERNAL);
}

/* The object's own number for an entry of any symbol table. */
static uint32_t find_symbol(Reader *reader, uint32_t table, uint64_t index)
{
    const ObjectFile *object = reader->object;
    if (!index || table == reader->symbol_table) {
        require(reader, index < object->symbols.count, "a relocation's symbol is missing");
        return (uint32_t)index;
    }
    require(reader, table < object->sections.count && reader->headers[table].sh_type == SHT_DYNSYM,
            "a relocation has no symbol table");
    if (!reader->by_name) {
        reader->by_name = ARENA_UNCLEARED(&reader->c->module, const ObjectSymbol *, object->symbols.count);
        ARRAY_EACH (i, object->symbols)
            reader->by_name[i] = &object->symbols.items[i];
        qsort(reader->by_name, object->symbols.count, sizeof(void *), compare_names);
    }
    ObjectSymbol wanted = read_symbol(reader, table, index);
    const ObjectSymbol *key = &wanted;
    const ObjectSymbol **found =
        bsearch(&key, reader->by_name, object->symbols.count, sizeof(void *), compare_names);
    require(reader, found, "its two symbol tables differ");
    return (uint32_t)(*found - object->symbols.items);
}

/* ---- Relocations ---- */

/* The last section that starts at or before the address. */
static uint32_t section_at(const Reader *reader, uint64_t address)
{
    uint32_t low = 0;
    uint32_t high = reader->loaded.count;
    require(reader, high, "a relocation has no section");
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(reader->object->sections.items[reader->loaded.items[middle]].address <= address ? &low : &high) =
            middle;
    }
    return reader->loaded.items[low];
}

static void read_relocation(Reader *reader, const Elf64_Shdr *header, Elf64_Rela entry)
{
    ObjectFile *object = reader->object;
    ObjectRelocation relocation = {.section =
                                       object->linked ? section_at(reader, entry.r_offset) : header->sh_info,
                                   .symbol = find_symbol(reader, header->sh_link, ELF64_R_SYM(entry.r_info)),
                                   .addend = entry.r_addend};
    unsigned kind = 0;
    unsigned type = (unsigned)ELF64_R_TYPE(entry.r_info);
    while (kind < ELF_RELOCATION_KINDS && elf_relocations[kind].type != type)
        kind++;
    if (kind == ELF_RELOCATION_KINDS)
        diag_fail(reader->c, DIAG_UNSUPPORTED, NO_LOCATION, "the object has a relocation of type %u", type);
    const ObjectSection *section = &object->sections.items[relocation.section];
    relocation.kind = (RelocationKind)kind;
    relocation.address = entry.r_offset + (object->linked ? 0 : section->address);
    uint64_t offset = relocation.address - section->address;
    uint64_t held = 0;
    unsigned size = elf_relocations[kind].size;
    require(reader, section->bytes && lies_within(offset, size, section->size),
            "a relocation lies outside its section");
    if (header->sh_type == SHT_REL) {
        memcpy(&held, section->bytes + offset, size);
        relocation.addend = bits_sign_extend(held, 8 * size);
    }
    ARRAY_PUSH(&reader->c->module, object->relocations, relocation);
}

static void read_relocations(Reader *reader, uint32_t index)
{
    const ObjectFile *object = reader->object;
    const Elf64_Shdr *header = &reader->headers[index];
    const ObjectSection *table = &object->sections.items[index];
    require(reader, header->sh_info < object->sections.count, "a relocation has no section");
    /* Those of debug information, and those that a linker has applied and kept, do not matter. */
    if (!object->sections.items[object->linked ? index : header->sh_info].loaded)
        return;
    size_t size = header->sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
    for (uint64_t at = 0; at + size <= table->size; at += size) {
        Elf64_Rela entry = {0};
        memcpy(&entry, table->bytes + at, size);
        if (ELF64_R_TYPE(entry.r_info))
            read_relocation(reader, header, entry);
    }
}

static int compare_places(const void *first, const void *second)
{
    const ObjectRelocation *a = first;
    const ObjectRelocation *b = second;
    return (a->address > b->address) - (a->address < b->address);
}

/* ---- The whole ---- */

const ObjectFile *object_read(Context *c, String file)
{
    ObjectFile *object = ARENA_NEW(&c->module, ObjectFile);
    Reader reader = {c, file, object, .name_budget = 256 * (uint64_t)file.length};
    Elf64_Ehdr header = read_header(&reader);
    read_sections(&reader, &header);
    read_symbols(&reader);
    ARRAY_EACH (i, object->sections) {
        if (reader.headers[i].sh_type == SHT_NOTE)
            read_notes(&reader, &object->sections.items[i]);
        else if (reader.headers[i].sh_type == SHT_REL || reader.headers[i].sh_type == SHT_RELA)
            read_relocations(&reader, i);
    }
    object->metadata = merge_notes(&reader);
    if (object->relocations.count)
        qsort(object->relocations.items, object->relocations.count, sizeof(ObjectRelocation), compare_places);
    return object;
}

const ObjectSymbol *object_find_symbol(const ObjectFile *object, String name)
{
    ARRAY_EACH (i, object->symbols)
        if (object->symbols.items[i].section != NO_SECTION &&
            string_equal(object->symbols.items[i].name, name))
            return &object->symbols.items[i];
    return NULL;
}

const uint8_t *object_symbol_bytes(const ObjectFile *object, const ObjectSymbol *symbol)
{
    const ObjectSection *section = &object->sections.items[symbol->section];
    return section->bytes ? section->bytes + (symbol->address - section->address) : NULL;
}

String object_described_kernel(const ObjectFile *object, const ObjectSymbol *symbol)
{
    bool may_be = symbol->section != NO_SECTION && symbol->size == DESCRIPTOR_SIZE &&
                  object_symbol_bytes(object, symbol);
    return may_be ? descriptor_kernel_name(symbol->name) : (String){0};
}

const uint8_t *object_find_descriptor(const ObjectFile *object, String kernel)
{
    for (uint32_t i = 0; kernel.length && i < object->symbols.count; i++)
        if (string_equal(object_described_kernel(object, &object->symbols.items[i]), kernel))
            return object_symbol_bytes(object, &object->symbols.items[i]);
    return NULL;
}

bool object_read_kernel_header(const ObjectFile *object, const ObjectSymbol *symbol,
                               uint8_t descriptor[DESCRIPTOR_SIZE])
{
    if (!symbol->has_header || symbol->section == NO_SECTION || symbol->size < KERNEL_HEADER_SIZE)
        return false;
    const uint8_t *bytes = object_symbol_bytes(object, symbol);
    return bytes && kernel_header_read(bytes, descriptor);
}
