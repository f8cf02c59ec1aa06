/* Everything in an assembly file but the instructions. */
#include "object/directives.h"

#include "object/elf.h"
#include "object/kernel_header.h"
#include "object/message_pack.h"
#include "object/sections.h"
#include "support/bits.h"

/* ---- Names ---- */

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool starts_any(String name, const char *prefixes)
{
    for (; *prefixes; prefixes += strlen(prefixes) + 1)
        if (*prefixes == name.bytes[0] && string_starts_with(name, string_from(prefixes)))
            return true;
    return false;
}

/* In an operand the assembler reads some words as registers or modifiers. Quotes do no harm, so this takes in
 * more names than it must. */
static bool may_be_keyword(String name)
{
    size_t letters = 0;
    while (letters < name.length && !is_digit(name.bytes[letters]))
        letters++;
    if (letters == 1 && strchr("asvm", name.bytes[0]))
        return true;
    return starts_any(name, "src_\0shared_\0private_\0flat_scr\0xnack_\0pops_\0lds_dir\0") ||
           (name.length <= 8 &&
            starts_any(name, "abs\0acc\0exec\0lit\0neg\0null\0off\0pc\0scc\0sext\0tba\0tma\0ttmp\0vcc\0"));
}

static bool needs_quotes(String name)
{
    for (size_t i = 0; i < name.length; i++) {
        char byte = name.bytes[i];
        if ((unsigned)((byte | 0x20) - 'a') >= 26 && byte != '_' &&
            !(i && (is_digit(byte) || byte == '.' || byte == '$')))
            return true;
    }
    return !name.length;
}

/* The assembler has no escape for a line break in a name, but takes a real one. */
static void put_name(Text *out, String name, bool quoted)
{
    if (!quoted) {
        text_string(out, name);
        return;
    }
    text_char(out, '"');
    for (size_t i = 0; i < name.length; i++) {
        if (name.bytes[i] == '"' || name.bytes[i] == '\\')
            text_char(out, '\\');
        text_char(out, name.bytes[i]);
    }
    text_char(out, '"');
}

static void put_local_label(Text *out, uint32_t symbol)
{
    text_put(out, ".Lown");
    text_unsigned(out, symbol);
}

void directive_reference(Text *out, const SymbolArray *symbols, uint32_t index, RelocationKind kind,
                         int64_t addend)
{
    String name = symbols->items[index].name;
    if (symbol_is_reached_locally(&symbols->items[index], kind))
        put_local_label(out, index);
    else
        put_name(out, name, needs_quotes(name) || may_be_keyword(name));
    text_put(out, elf_relocations[kind].suffix);
    if (addend > 0)
        text_char(out, '+');
    if (addend)
        text_signed(out, addend);
}

/* Quotes do not hide the assembler's own names: its labels, sections, variables and conditionals. */
bool directive_can_name(const Symbol *symbol)
{
    String name = symbol->name;
    if (!name.length || name.bytes[0] != '.')
        return true;
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        if (string_equal(name, string_from(section_names[kind])))
            return false;
    return name.length > 1 && (symbol->linkage == LINKAGE_INTERNAL || name.bytes[1] != 'L') &&
           !string_equal(name, STRING(".note")) &&
           !starts_any(name,
                       ".LBB\0.Lpc\0.Lown\0.amdgcn.\0.option.\0.kernel.\0.AMDGPU.\0.if\0.else\0.endif\0");
}

/* ---- One symbol ---- */

static void put_line(Text *out, const char *before, String name, const char *after)
{
    text_put(out, before);
    put_name(out, name, needs_quotes(name));
    text_put(out, after);
}

static void put_number_line(Text *out, const char *before, uint64_t number)
{
    text_put(out, before);
    text_unsigned(out, number);
    text_char(out, '\n');
}

static void put_linkage(Text *out, const Symbol *symbol)
{
    if (symbol->visibility != VISIBILITY_DEFAULT)
        put_line(out, symbol->visibility == VISIBILITY_HIDDEN ? "\t.hidden\t" : "\t.protected\t",
                 symbol->name, "\n");
    if (symbol->linkage == LINKAGE_WEAK || (symbol->linkage == LINKAGE_EXTERNAL && symbol->defined))
        put_line(out, symbol->linkage == LINKAGE_WEAK ? "\t.weak\t" : "\t.globl\t", symbol->name, "\n");
}

static void open_symbol(Text *out, const Symbol *symbol)
{
    text_char(out, '\n');
    put_linkage(out, symbol);
    put_number_line(out, "\t.p2align\t", bits_trailing_zeros(symbol_alignment(symbol)));
    put_line(out, "\t.type\t", symbol->name, symbol->kind == SYMBOL_FUNCTION ? ",@function\n" : ",@object\n");
    put_line(out, "", symbol->name, ":\n");
}

static void close_symbol(Text *out, const Symbol *symbol)
{
    put_line(out, "\t.size\t", symbol->name, ", .-");
    put_line(out, "", symbol->name, "\n");
}

static void put_bytes(Text *out, const uint8_t *bytes, uint64_t at, uint64_t end)
{
    enum { LINE_BYTES = 32, FEWEST_ZEROS = 16 };
    while (at < end) {
        uint64_t zeros = bytes ? 0 : end - at;
        while (at + zeros < end && !bytes[at + zeros])
            zeros++;
        if (at + zeros == end || zeros >= FEWEST_ZEROS) {
            zeros -= at + zeros == end ? 0 : zeros % 4;
            put_number_line(out, "\t.zero\t", zeros);
            at += zeros;
            continue;
        }
        unsigned size = end - at < 4 ? 1 : 4;
        text_put(out, size == 1 ? "\t.byte\t" : "\t.long\t");
        for (unsigned done = 0; done < LINE_BYTES && at + size <= end; done += size, at += size) {
            uint32_t value = 0;
            memcpy(&value, bytes + at, size);
            text_put(out, done ? ", " : "");
            text_hex(out, value);
        }
        text_char(out, '\n');
    }
}

static void put_contents(Text *out, const Symbol *symbol, const SymbolArray *symbols)
{
    uint64_t at = 0;
    ARRAY_EACH (i, symbol->relocations) {
        const Relocation *relocation = &symbol->relocations.items[i];
        unsigned size = elf_relocations[relocation->kind].size;
        put_bytes(out, symbol->bytes, at, relocation->offset);
        text_put(out, size == 8 ? "\t.quad\t" : "\t.long\t");
        /* LLVM's assembler has no suffix for a whole distance of 32 bits. */
        bool is_difference = relocation->kind == RELOCATION_REL32;
        RelocationKind kind = is_difference ? RELOCATION_ABS64 : relocation->kind;
        directive_reference(out, symbols, relocation->symbol, kind, relocation->addend);
        text_put(out, is_difference ? "-.\n" : "\n");
        at = relocation->offset + size;
    }
    put_bytes(out, symbol->bytes, at, symbol->size);
}

static void put_descriptor(Text *out, const Target *target, const SymbolArray *symbols, uint32_t index)
{
    const Symbol *kernel = &symbols->items[index];
    String name = kernel->name;
    uint8_t bytes[DESCRIPTOR_SIZE];
    descriptor_build(target, kernel, bytes);
    if (!memchr(name.bytes, '"', name.length) && !memchr(name.bytes, '\\', name.length)) {
        put_line(out, "\t.p2align\t6\n\t.amdhsa_kernel ", name, "\n");
        descriptor_print(out, target, bytes, &kernel->resources);
        text_put(out, "\t.end_amdhsa_kernel\n");
        return;
    }
    /* .amdhsa_kernel does not read escapes, and would describe a kernel of another name. */
    Symbol descriptor = descriptor_symbol(out->arena, kernel, bytes);
    Relocation entry = descriptor_entry(index);
    descriptor.relocations.items = &entry;
    descriptor.relocations.count = 1;
    if (kernel->visibility == VISIBILITY_DEFAULT)
        put_line(out, "\t.protected\t", name, "\n");
    open_symbol(out, &descriptor);
    put_contents(out, &descriptor, symbols);
    close_symbol(out, &descriptor);
}

/* For metadata that YAML cannot hold, such as a text that is not UTF-8. */
static void put_note_as_bytes(Text *out, String metadata)
{
    text_format(out, "\n\t.section\t.note,\"a\",@note\n\t.p2align\t2\n\t.long\t%zu, %zu, %u\n",
                sizeof "AMDGPU", metadata.length, ELF_NOTE_METADATA);
    text_put(out, "\t.asciz\t\"AMDGPU\"\n\t.p2align\t2\n");
    put_bytes(out, (const uint8_t *)metadata.bytes, 0, metadata.length);
    text_put(out, "\t.p2align\t2\n");
}

static void put_metadata(Text *out, const Target *target, String metadata)
{
    if (!metadata.length)
        return;
    size_t start = out->length;
    bool is_pal = target->system == SYSTEM_PAL;
    text_put(out, is_pal ? "\n\t.amdgpu_pal_metadata\n" : "\n\t.amdgpu_metadata\n");
    if (pack_print_yaml(out, metadata)) {
        text_put(out, is_pal ? "\t.end_amdgpu_pal_metadata\n" : "\t.end_amdgpu_metadata\n");
        return;
    }
    out->length = start;
    put_note_as_bytes(out, metadata);
}

/* ---- The module ---- */

static void enter_section(AssemblyFile *file, Section section)
{
    static const char *const flags[SECTION_KIND_COUNT] = {[SECTION_CONSTANTS] = "a",
                                                          [SECTION_CODE] = "ax",
                                                          [SECTION_POINTERS] = "aw",
                                                          [SECTION_DATA] = "aw",
                                                          [SECTION_ZEROS] = "aw"};
    if (string_equal(file->section, section.name))
        return;
    file->section = section.name;
    text_put(&file->text, "\n\t.section\t");
    put_name(&file->text, section.name,
             !string_equal(section.name, string_from(section_names[section.kind])));
    text_format(&file->text, ",\"%s\",%s\n", flags[section.kind], section_type(section).spelling);
}

static void put_code_ending(Text *out, const Target *target)
{
    CodePadding ending = code_ending(target);
    if (!ending.count)
        return;
    text_put(out, "\n\t.p2alignl\t");
    text_unsigned(out, bits_trailing_zeros(ending.alignment));
    text_put(out, ", ");
    text_hex(out, ending.word);
    text_put(out, "\n\t.fill\t");
    text_unsigned(out, ending.count);
    text_put(out, ", 4, ");
    text_hex(out, ending.word);
    text_char(out, '\n');
}

static void put_declaration(Text *out, const Symbol *symbol)
{
    put_linkage(out, symbol);
    if (symbol->kind == SYMBOL_LDS) {
        put_line(out, "\t.amdgpu_lds\t", symbol->name, ", ");
        text_unsigned(out, symbol->size);
        put_number_line(out, ", ", symbol->align);
    }
}

static void put_alias(Text *out, const SymbolArray *symbols, const Symbol *alias)
{
    const Symbol *original = &symbols->items[alias->aliasee];
    Symbol defined = *alias;
    defined.defined = true;
    text_char(out, '\n');
    put_linkage(out, &defined);
    put_line(out, "\t.set\t", alias->name, ", ");
    directive_reference(out, symbols, alias->aliasee, RELOCATION_ABS64, alias->aliasee_offset);
    text_char(out, '\n');
    if (original->kind != SYMBOL_FUNCTION) { /* which gives its own size */
        put_line(out, "\t.size\t", alias->name, ", ");
        put_number_line(out, "", alias->size);
    }
}

static void put_data(AssemblyFile *file, const SymbolArray *symbols, const SectionPlan *plan)
{
    Text *out = &file->text;
    ARRAY_EACH (i, *symbols) {
        if (symbol_has_descriptor(file->target, &symbols->items[i])) {
            enter_section(file, plan->sections.items[SECTION_CONSTANTS]);
            put_descriptor(out, file->target, symbols, i);
        }
    }
    ARRAY_EACH (i, *symbols) {
        const Symbol *symbol = &symbols->items[i];
        if (symbol->is_alias) {
            put_alias(out, symbols, symbol);
        } else if (!symbol->defined) {
            put_declaration(out, symbol);
        } else if (symbol->kind != SYMBOL_FUNCTION) {
            enter_section(file, plan->sections.items[plan->of_symbol[i]]);
            open_symbol(out, symbol);
            put_contents(out, symbol, symbols);
            close_symbol(out, symbol);
        }
    }
}

AssemblyFile directives_begin(Context *c, const Target *target, String triple, size_t room)
{
    Text out = {.arena = &c->module};
    text_reserve(&out, room);
    if (target->system == SYSTEM_HSA || target->system == SYSTEM_PAL) {
        text_put(&out, "\t.amdgcn_target \"");
        metadata_print_target(&out, target, triple);
        text_put(&out, "\"\n");
    }
    if (target->system == SYSTEM_HSA)
        put_number_line(&out, "\t.amdhsa_code_object_version ", target->code_object_version);
    text_put(&out, "\t.text\n");
    return (AssemblyFile){out, c, target, STRING(".text")};
}

static bool is_next_function(AssemblyFile *file, const SymbolArray *symbols, uint32_t index)
{
    const Symbol *items = symbols->items;
    while (file->next <= index && (items[file->next].kind != SYMBOL_FUNCTION || !items[file->next].defined))
        file->next++;
    return file->next == index;
}

static void open_function(AssemblyFile *file, const Symbol *function)
{
    enter_section(file,
                  (Section){function->section.length ? function->section : STRING(".text"), SECTION_CODE});
    open_symbol(&file->text, function);
    if (function->is_bound_locally) {
        put_local_label(&file->text, file->next);
        text_put(&file->text, ":\n");
    }
    if (symbol_has_header(file->target, function)) {
        uint8_t header[KERNEL_HEADER_SIZE];
        kernel_header_build(file->target, function, header);
        put_line(&file->text, "\t.amdgpu_hsa_kernel\t", function->name, "\n\t; amd_kernel_code_t\n");
        put_bytes(&file->text, header, 0, sizeof header);
    }
}

bool directives_open_function(AssemblyFile *file, const SymbolArray *symbols, uint32_t index)
{
    /* A header counts the registers of the kernel's callees, so it has to wait for them. */
    if (!is_next_function(file, symbols, index) || symbol_has_header(file->target, &symbols->items[index]))
        return false;
    open_function(file, &symbols->items[index]);
    return true;
}

void directives_close_function(AssemblyFile *file, const SymbolArray *symbols)
{
    close_symbol(&file->text, &symbols->items[file->next++]);
}

String directives_finish(AssemblyFile *file, const SymbolArray *symbols, ModuleNotes notes)
{
    Text *out = &file->text;
    SectionPlan plan = sections_plan(file->context, symbols, false);
    ARRAY_EACH (i, *symbols) {
        if (is_next_function(file, symbols, i)) {
            open_function(file, &symbols->items[i]);
            text_string(out, symbols->items[i].assembly);
            directives_close_function(file, symbols);
        }
    }
    ARRAY_EACH (i, plan.sections) {
        if (plan.sections.items[i].kind == SECTION_CODE) {
            enter_section(file, plan.sections.items[i]);
            put_code_ending(out, file->target);
        }
    }
    put_data(file, symbols, &plan);
    put_metadata(out, file->target, notes.metadata);
    if (notes.registers.length) {
        text_put(out, "\n\t.section\t" SHADER_REGISTER_SECTION ",\"\",@progbits\n");
        put_bytes(out, (const uint8_t *)notes.registers.bytes, 0, notes.registers.length);
    }
    return text_view(out);
}
