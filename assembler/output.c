/* The end of assembling: fills in the fixups, and hands the sections and symbols to the object writer.
 *
 * The writer places symbols that have contents. So each section goes to it as one such symbol, without a
 * name, and each label as an alias of a place in that. */
#include "assembler/assembler.h"

#include "object/elf.h"
#include "object/writer.h"
#include "support/bits.h"

enum { NO_NUMBER = 0 };

typedef struct {
    Assembler *a;
    bool linked;
    SymbolArray symbols;
    SectionPlan plan;
    NameTable *planned; /* the places in the plan of the sections that are not the usual ones */
    IndexArray places;  /* for each of `symbols`: its place in the plan, if it has contents */
    ARRAY(uint8_t) types;
    /* These hold one more than the index among `symbols`. */
    uint32_t *of_section;
    uint32_t *of_symbol;
} Output;

#define FAIL(o, location, ...) diag_fail((o)->a->c, DIAG_INVALID, location, __VA_ARGS__)

static uint32_t add_symbol(Output *o, Symbol symbol, uint8_t type, uint32_t place)
{
    ARRAY_PUSH(o->a->arena, o->symbols, symbol);
    ARRAY_PUSH(o->a->arena, o->types, type);
    ARRAY_PUSH(o->a->arena, o->places, place);
    return o->symbols.count;
}

/* ---- Sections ---- */

/* A linker makes .text.hot part of .text, and joins the lists of constructors of all priorities. */
static uint32_t plan_section(Output *o, const AsmSection *section)
{
    String name = section->name;
    SectionKind implied = SECTION_DATA;
    if (section_kind_of_name(name, &implied) && (o->linked || asm_word_is(name, section_names[implied])))
        return implied;
    if (o->linked && section_type((Section){name, SECTION_DATA}).number != SHT_PROGBITS)
        name.length = strlen(".init_array");
    uint32_t *place = names_find(o->planned, name);
    if (!place) {
        place = ARENA_NEW(o->a->arena, uint32_t);
        *place = o->plan.sections.count;
        names_add(o->a->arena, &o->planned, name, place);
        ARRAY_PUSH(o->a->arena, o->plan.sections, (Section){name, section->kind});
    }
    return *place;
}

static uint32_t add_contents(Output *o, AsmSection *section)
{
    if (section_is_reserved(section->name))
        diag_fail(o->a->c, DIAG_UNSUPPORTED, section->location,
                  "the section '%.*s', which has another purpose", STRING_ARGUMENTS(section->name));
    bool is_code = section->kind == SECTION_CODE;
    for (; is_code && section->size % sizeof(uint32_t); section->size++)
        text_char(&section->bytes, 0);
    Symbol contents = {.kind = is_code ? SYMBOL_FUNCTION : SYMBOL_VARIABLE,
                       .linkage = LINKAGE_INTERNAL,
                       .defined = true,
                       .section = section->name,
                       .location = section->location,
                       .size = section->size,
                       .align = section->align,
                       .bytes = section->bytes.length ? (const uint8_t *)section->bytes.bytes : NULL};
    return add_symbol(o, contents, STT_NOTYPE, plan_section(o, section));
}

/* ---- Symbols ---- */

static bool is_temporary(const AsmSymbol *symbol)
{
    return string_starts_with(symbol->name, STRING(".L"));
}

static bool is_in_object(const Output *o, AsmValue value)
{
    return value.plus && value.plus->kind == ASM_LABEL && !value.minus && !value.has_relocation &&
           o->of_section[value.plus->position.section];
}

static Symbol describe_undefined(const Output *o, const AsmSymbol *symbol, Attributes attributes,
                                 Symbol described)
{
    if (is_temporary(symbol) || (attributes.has_linkage && attributes.linkage == LINKAGE_INTERNAL))
        FAIL(o, symbol->location, "'%.*s' is never defined", STRING_ARGUMENTS(symbol->name));
    described.linkage = attributes.has_linkage ? attributes.linkage : LINKAGE_EXTERNAL;
    if (attributes.lds_align) {
        described.kind = SYMBOL_LDS;
        described.align = attributes.lds_align;
    }
    return described;
}

/* Returns its index among the object's symbols, where it is added if need be. */
static uint32_t object_symbol(Output *o, AsmSymbol *symbol)
{
    if (o->of_symbol[symbol->index] != NO_NUMBER)
        return o->of_symbol[symbol->index] - 1;
    Assembler *a = o->a;
    Attributes attributes = *assembler_attributes(a, symbol);
    AsmValue value = asm_evaluate_symbol(a->s, symbol);
    if (symbol->kind != ASM_UNDEFINED && !is_in_object(o, value))
        diag_fail(a->c, DIAG_UNSUPPORTED, symbol->location,
                  "'%.*s' would be a symbol of the object, but is no place in a section that is loaded",
                  STRING_ARGUMENTS(symbol->name));
    /* Another name for a symbol is like it in whatever is not said. */
    const Attributes *original = assembler_attributes(a, value.plus);
    uint8_t type = attributes.type ? attributes.type : original->type;
    const AsmExpression *size = attributes.size ? attributes.size : original->size;

    Symbol described = {symbol->name, SYMBOL_VARIABLE, .visibility = attributes.visibility,
                        .location = symbol->location};
    if (size)
        described.size = (uint64_t)asm_evaluate_integer(a->s, size, 0, UINT32_MAX);
    if (symbol->kind == ASM_UNDEFINED) {
        described = describe_undefined(o, symbol, attributes, described);
    } else {
        described.linkage = attributes.has_linkage ? attributes.linkage : LINKAGE_INTERNAL;
        described.is_alias = true;
        described.aliasee = o->of_section[value.plus->position.section] - 1;
        described.aliasee_offset = (int64_t)(value.plus->position.offset + (uint64_t)value.number);
    }
    o->of_symbol[symbol->index] = add_symbol(o, described, type, 0);
    return o->symbols.count - 1;
}

/* A variable that holds a number is the assembler's own, as a temporary label is. */
static bool is_listed(Output *o, AsmSymbol *symbol)
{
    const Attributes *attributes = assembler_attributes(o->a, symbol);
    if (attributes->has_linkage || attributes->lds_align)
        return true;
    return !is_temporary(symbol) && is_in_object(o, asm_evaluate_symbol(o->a->s, symbol));
}

/* ---- Fixups ---- */

static int64_t branch_distance(const Output *o, const Fixup *fixup, AsmValue value)
{
    Location location = asm_expression_location(fixup->expression);
    const AsmSymbol *label = value.plus;
    if (!label || label->kind != ASM_LABEL || value.minus || value.has_relocation)
        return assembler_sized_integer(o->a, fixup->expression, fixup->size);
    if (label->position.section != fixup->position.section)
        FAIL(o, location, "a branch cannot reach another section");
    uint64_t next_instruction = fixup->position.offset + sizeof(uint32_t);
    int64_t bytes = (int64_t)(label->position.offset + (uint64_t)value.number - next_instruction);
    if (bytes % 4 || bytes / 4 != (int16_t)(bytes / 4))
        FAIL(o, location, "a branch goes by whole words, up to 32767, and this target is %lld bytes away",
             (long long)bytes);
    return bytes / 4;
}

static RelocationKind relocation_kind(const Output *o, const Fixup *fixup, AsmValue value)
{
    Location location = asm_expression_location(fixup->expression);
    bool is_long = fixup->size == sizeof(uint64_t);
    if (value.has_relocation)
        return value.relocation;
    if (value.minus)
        return is_long ? RELOCATION_REL64 : RELOCATION_REL32;
    if (fixup->kind == FIXUP_DATA)
        return is_long ? RELOCATION_ABS64 : RELOCATION_ABS32;
    /* Mesa fills these two in. Any other bare name is more likely to be a mistyped register. */
    if (!string_starts_with(value.plus->name, STRING("SCRATCH_RSRC_DWORD")))
        FAIL(o, location, "'%.*s' is no register or number; an address needs a suffix such as @rel32@lo",
             STRING_ARGUMENTS(value.plus->name));
    return RELOCATION_ABS32_LO;
}

static void add_relocation(Output *o, const Fixup *fixup, AsmValue value)
{
    Location location = asm_expression_location(fixup->expression);
    RelocationKind kind = relocation_kind(o, fixup, value);
    if (elf_relocations[kind].size != fixup->size)
        FAIL(o, location, "this address needs %u bytes, and has %u", elf_relocations[kind].size, fixup->size);
    if (value.minus) { /* a relative relocation counts from its own place */
        AsmPosition from = value.minus->position;
        if (value.minus->kind != ASM_LABEL || from.section != fixup->position.section || value.has_relocation)
            FAIL(o, location, "only a label of the same section can be subtracted from an address");
        value.number = (int64_t)((uint64_t)value.number + fixup->position.offset - from.offset);
    }
    Relocation relocation = {(uint32_t)fixup->position.offset, object_symbol(o, value.plus), kind,
                             value.number};
    Symbol *contents = &o->symbols.items[o->of_section[fixup->position.section] - 1];
    ARRAY_PUSH(o->a->arena, contents->relocations, relocation);
}

static void resolve(Output *o, const Fixup *fixup)
{
    const AsmSection *section = &o->a->sections.items[fixup->position.section];
    if (!section->is_loaded && !asm_word_is(section->name, SHADER_REGISTER_SECTION))
        return;
    AsmValue value = asm_evaluate(o->a->s, fixup->expression);
    int64_t number = 0;
    if (fixup->kind == FIXUP_BRANCH)
        number = branch_distance(o, fixup, value);
    else if (value.plus && section->is_loaded)
        add_relocation(o, fixup, value);
    else
        number = assembler_sized_integer(o->a, fixup->expression, fixup->size);
    memcpy(section->bytes.bytes + fixup->position.offset, &number, fixup->size);
}

/* ---- Notes ---- */

static const AsmSection *find_section(const Assembler *a, const char *name)
{
    const uint32_t *number = names_find(a->section_numbers, string_from(name));
    return number && a->sections.items[*number].bytes.length ? &a->sections.items[*number] : NULL;
}

/* Metadata that YAML cannot hold is written as the bytes of its note. */
static String metadata_in_note(const Assembler *a, const AsmSection *note)
{
    static const char owner[8] = "AMDGPU";
    Elf64_Nhdr header = {0};
    size_t start = sizeof header + sizeof owner;
    if (note->size >= start)
        memcpy(&header, note->bytes.bytes, sizeof header);
    if (header.n_type != ELF_NOTE_METADATA ||
        memcmp(note->bytes.bytes + sizeof header, owner, sizeof owner) != 0 ||
        start + bits_align(header.n_descsz, 4) != note->size || a->metadata.length)
        diag_fail(a->c, DIAG_UNSUPPORTED, note->location, "a note other than the one of the metadata");
    return (String){note->bytes.bytes + start, header.n_descsz};
}

static ModuleNotes find_notes(const Assembler *a)
{
    ModuleNotes notes = {a->metadata};
    const AsmSection *note = find_section(a, ".note");
    const AsmSection *registers = find_section(a, SHADER_REGISTER_SECTION);
    if (note)
        notes.metadata = metadata_in_note(a, note);
    if (registers)
        notes.registers = text_view(&registers->bytes);
    return notes;
}

String assembler_write_object(Assembler *a, bool linked)
{
    Output o = {a, linked};
    o.of_section = ARENA_ARRAY(a->arena, uint32_t, a->sections.count);
    o.of_symbol = ARENA_ARRAY(a->arena, uint32_t, a->s->symbols.count);
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        ARRAY_PUSH(a->arena, o.plan.sections, (Section){string_from(section_names[kind]), kind});
    ARRAY_EACH (i, a->sections)
        if (a->sections.items[i].is_loaded)
            o.of_section[i] = add_contents(&o, &a->sections.items[i]);
    ARRAY_EACH (i, a->s->symbols)
        if (is_listed(&o, a->s->symbols.items[i]))
            object_symbol(&o, a->s->symbols.items[i]);
    ARRAY_EACH (i, a->fixups)
        resolve(&o, &a->fixups.items[i]);
    o.plan.of_symbol = o.places.items;
    Assembled assembled = {o.plan, o.types.items};
    return object_write_assembled(a->c, &a->target, &o.symbols, &assembled, find_notes(a), linked);
}
