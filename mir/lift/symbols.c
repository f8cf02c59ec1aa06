/* Recovers a module's symbols from an object. Bytes that no symbol covers get a name of their own, unless
 * they are only the padding that the next symbol's alignment gives back. */
#include "mir/lift/lifter.h"
#include "object/elf.h"
#include "object/sections.h"
#include "support/bits.h"
#include "support/names.h"

#include <stdlib.h>

typedef struct {
    Lifter *lifter;
    NameTable *names;
} Cutter;

/* Local symbols of linked objects may share a name. */
static String unique_name(Cutter *cutter, String name, uint64_t address)
{
    Arena *arena = &cutter->lifter->c->module;
    while (!name.length || names_find(cutter->names, name)) {
        Text longer = {.arena = arena};
        text_string(&longer, name.length ? name : STRING("unnamed"));
        text_format(&longer, "_%llx", (unsigned long long)address);
        name = text_view(&longer);
        address = cutter->lifter->module->symbols.count; /* unique, should many share the address */
    }
    names_add(arena, &cutter->names, name, cutter);
    return name;
}

static bool is_padding(const ObjectSection *section, uint64_t from, uint64_t to)
{
    if (!section->bytes)
        return true;
    uint64_t step = section->executable ? 4 : 1;
    for (uint64_t at = from; at < to; at += step) {
        uint32_t word = 0;
        memcpy(&word, section->bytes + (at - section->address), MIN(to - at, step));
        bool is_filler = section->executable ? word == WORD_NOP || word == WORD_CODE_END : word == 0;
        if (!is_filler)
            return false;
    }
    return true;
}

/* The most that its place allows. */
static uint32_t alignment_at(const ObjectSection *section, uint64_t address)
{
    return 1U << bits_trailing_zeros((address - section->address) | section->align | 1U << 30);
}

/* Empty for the usual sections. */
static String own_section_name(const ObjectSection *section)
{
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++)
        if (string_equal(section->name, string_from(section_names[kind])))
            return (String){0};
    return section->name;
}

static SymbolKind kind_in(const ObjectSection *section)
{
    if (section->executable)
        return SYMBOL_FUNCTION;
    if (!section->writable || string_starts_with(section->name, STRING(".data.rel.ro")))
        return SYMBOL_CONSTANT;
    return SYMBOL_VARIABLE;
}

static void add_piece(Cutter *cutter, Piece piece, uint64_t size, bool padded)
{
    Lifter *lifter = cutter->lifter;
    const ObjectSection *section = &lifter->object->sections.items[piece.section];
    const ObjectSymbol *original = piece.original;
    Symbol symbol = {unique_name(cutter, original ? original->name : STRING(""), piece.address),
                     kind_in(section),
                     original ? original->linkage : LINKAGE_INTERNAL,
                     original ? original->visibility : VISIBILITY_DEFAULT,
                     .defined = true,
                     .section = own_section_name(section),
                     .size = size,
                     .align = padded || !section->executable ? alignment_at(section, piece.address) : 0,
                     .bytes = section->bytes ? section->bytes + (piece.address - section->address) : NULL};
    piece.symbol = lifter->module->symbols.count;
    ARRAY_PUSH(&lifter->c->module, lifter->module->symbols, symbol);
    ARRAY_PUSH(&lifter->c->module, lifter->pieces, piece);
    if (original)
        lifter->symbols[original - lifter->object->symbols.items] = piece.symbol + 1;
}

/* Where code that has no stated size ends, if the next symbol starts at `limit`. */
static uint64_t trim_padding(const ObjectSection *section, uint64_t start, uint64_t limit)
{
    uint64_t least = start;
    if (limit < section->address + section->size)
        least = limit - MIN(limit - start, alignment_at(section, limit) - 1U);
    while (section->executable && limit - least >= 4 && is_padding(section, limit - 4, limit))
        limit -= 4;
    return limit;
}

/* Covers the bytes from `end` to `next`, and says whether padding is left. */
static bool fill_gap(Cutter *cutter, uint32_t index, uint64_t end, uint64_t next)
{
    const ObjectSection *section = &cutter->lifter->object->sections.items[index];
    bool is_last = next == section->address + section->size;
    if (!section->executable && !is_last && next - end < alignment_at(section, next) &&
        is_padding(section, end, next))
        return next > end;
    uint64_t trimmed = trim_padding(section, end, next);
    if (trimmed > end)
        add_piece(cutter, (Piece){end, index}, trimmed - end, false);
    return trimmed < next;
}

static bool is_label(const ObjectSymbol *symbol)
{
    return !symbol->is_function && !symbol->is_variable;
}

/* Of those at one address, a label comes after the function that holds it, but an empty function before. */
static bool comes_before(const Piece *a, const Piece *b)
{
    if (a->section != b->section)
        return a->section < b->section;
    if (a->address != b->address)
        return a->address < b->address;
    if (is_label(a->original) != is_label(b->original))
        return is_label(b->original);
    if ((a->original->size == 0) != (b->original->size == 0))
        return a->original->size == 0;
    if (a->original->size != b->original->size) /* the smaller one is an alias */
        return a->original->size > b->original->size;
    return a->original < b->original;
}

static int compare_pieces(const void *first, const void *second)
{
    if (comes_before(first, second))
        return -1;
    return comes_before(second, first) ? 1 : 0;
}

/* For a symbol that starts within the last piece. */
static void add_alias(Cutter *cutter, const Piece *named)
{
    Lifter *lifter = cutter->lifter;
    const ObjectSymbol *original = named->original;
    if (is_label(original) || !lifter->pieces.count)
        return;
    const Piece *last = &ARRAY_LAST(lifter->pieces);
    const Symbol *aliasee = &lifter->module->symbols.items[last->symbol];
    if (last->section != named->section || named->address - last->address >= aliasee->size)
        return;
    Symbol alias = {unique_name(cutter, original->name, named->address),
                    aliasee->kind,
                    original->linkage,
                    original->visibility,
                    .is_alias = true,
                    .aliasee = last->symbol,
                    .aliasee_offset = (int64_t)(named->address - last->address),
                    .size = original->is_function ? 0 : original->size};
    ARRAY_PUSH(&lifter->c->module, lifter->module->symbols, alias);
    lifter->symbols[original - lifter->object->symbols.items] = lifter->module->symbols.count;
}

static void cut_section(Cutter *cutter, uint32_t index, const Piece *named, uint32_t count)
{
    const ObjectFile *object = cutter->lifter->object;
    const ObjectSection *section = &object->sections.items[index];
    uint64_t end = section->address, section_end = end + section->size;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t start = named[i].address, size = named[i].original->size;
        if (start < end)
            add_alias(cutter, &named[i]);
        if (start < end || (section->executable && (start - section->address) % 4))
            continue;
        bool padded = fill_gap(cutter, index, end, start);
        if (!size)
            size = trim_padding(section, start, i + 1 < count ? named[i + 1].address : section_end) - start;
        if (!object_described_kernel(object, named[i].original).length)
            add_piece(cutter, named[i], size, padded);
        end = start + size;
    }
    fill_gap(cutter, index, end, section_end);
}

/* The rest are made again by whoever links the result, or are debug information. */
static bool holds_contents(const ObjectSection *section)
{
    static const char *const generated[] = {".got", ".eh_frame", ".eh_frame_hdr", ".relro_padding"};
    for (size_t i = 0; i < COUNT_OF(generated); i++)
        if (string_equal(section->name, string_from(generated[i])))
            return false;
    return section->holds_program;
}

static void cut_sections(Cutter *cutter)
{
    Lifter *lifter = cutter->lifter;
    const ObjectFile *object = lifter->object;
    Piece *named = ARENA_UNCLEARED(&lifter->c->module, Piece, object->symbols.count);
    uint32_t count = 0;
    ARRAY_EACH (i, object->symbols) {
        const ObjectSymbol *symbol = &object->symbols.items[i];
        if (symbol->section != NO_SECTION &&
            !string_equal(symbol->name, object->sections.items[symbol->section].name))
            named[count++] = (Piece){symbol->address, symbol->section, .original = symbol};
    }
    qsort(named, count, sizeof *named, compare_pieces);
    for (uint32_t section = 0, first = 0, end = 0; section < object->sections.count; section++, first = end) {
        while (end < count && named[end].section == section)
            end++;
        if (holds_contents(&object->sections.items[section]))
            cut_section(cutter, section, named + first, end - first);
    }
}

/* ---- References ---- */

uint32_t lift_first_relocation(const Lifter *lifter, uint64_t address)
{
    uint32_t low = 0, high = lifter->object->relocations.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (lifter->object->relocations.items[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NO_SECTION stands for any. */
static bool is_in_section(const Piece *piece, uint32_t section)
{
    return section == NO_SECTION || piece->section == section;
}

static bool starts_by(const Piece *piece, uint32_t section, uint64_t address)
{
    if (!is_in_section(piece, section))
        return piece->section < section;
    return (int64_t)piece->address <= (int64_t)address;
}

/* From the last piece of the section that starts at or before the address, or else its first. */
static Relocation find_in_section(const Lifter *lifter, uint32_t section, uint64_t address)
{
    const Piece *pieces = lifter->pieces.items;
    uint32_t low = 0;
    uint32_t high = lifter->pieces.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (starts_by(&pieces[middle], section, address))
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0 && is_in_section(&pieces[low - 1], section))
        low--;
    if (low == lifter->pieces.count || !is_in_section(&pieces[low], section))
        return (Relocation){.symbol = UINT32_MAX};
    /* What finds a weak function by its place, and not by its name, cannot be sent to another definition. */
    Symbol *found = &lifter->module->symbols.items[pieces[low].symbol];
    found->is_bound_locally |= found->kind == SYMBOL_FUNCTION && found->linkage == LINKAGE_WEAK;
    return (Relocation){.symbol = pieces[low].symbol, .addend = (int64_t)(address - pieces[low].address)};
}

Relocation lift_address(const Lifter *lifter, uint64_t address)
{
    return find_in_section(lifter, NO_SECTION, address);
}

Relocation lift_relocation(Lifter *lifter, const ObjectRelocation *relocation, uint32_t past_getpc)
{
    const ObjectSymbol *symbol = &lifter->object->symbols.items[relocation->symbol];
    Relocation lifted = {.symbol = lifter->symbols[relocation->symbol] - 1, .addend = relocation->addend};
    if (relocation->kind == RELOCATION_RELATIVE64) {
        lifted = lift_address(lifter, (uint64_t)relocation->addend);
    } else if (lifted.symbol == UINT32_MAX && symbol->section != NO_SECTION) {
        /* Such an addend also holds the literal's distance from s_getpc_b64, which says nothing of the
         * target. */
        bool is_half = relocation->kind == RELOCATION_REL32_LO || relocation->kind == RELOCATION_REL32_HI;
        uint64_t bias = is_half ? past_getpc : 0;
        lifted =
            find_in_section(lifter, symbol->section, symbol->address + (uint64_t)relocation->addend - bias);
        lifted.addend = (int64_t)((uint64_t)lifted.addend + bias);
    }
    lifted.kind = relocation->kind == RELOCATION_RELATIVE64 ? RELOCATION_ABS64 : relocation->kind;
    return lifted;
}

static void lift_pointers(Lifter *lifter, const Piece *piece)
{
    const ObjectFile *object = lifter->object;
    Symbol *symbol = &lifter->module->symbols.items[piece->symbol];
    uint64_t free_from = piece->address, end = piece->address + symbol->size;
    for (uint32_t i = lift_first_relocation(lifter, piece->address);
         i < object->relocations.count && object->relocations.items[i].address < end; i++) {
        const ObjectRelocation *found = &object->relocations.items[i];
        Relocation relocation = lift_relocation(lifter, found, 0);
        relocation.offset = found->address - piece->address;
        uint64_t next = found->address + elf_relocations[relocation.kind].size;
        bool can_be_said = lifter->tolerant || relocation.kind == RELOCATION_ABS64 ||
                           relocation.kind == RELOCATION_REL64 || relocation.kind == RELOCATION_REL32;
        if (!can_be_said || relocation.symbol == UINT32_MAX || found->address < free_from || next > end)
            diag_fail(lifter->c, DIAG_UNSUPPORTED, NO_LOCATION,
                      "'%.*s' has a relocation that is no plain pointer", STRING_ARGUMENTS(symbol->name));
        ARRAY_PUSH(&lifter->c->module, symbol->relocations, relocation);
        free_from = next;
    }
}

static void declare_undefined(Cutter *cutter)
{
    Lifter *lifter = cutter->lifter;
    ARRAY_EACH (i, lifter->object->symbols) {
        const ObjectSymbol *symbol = &lifter->object->symbols.items[i];
        if (!symbol->name.length || !(symbol->is_undefined || symbol->is_lds))
            continue;
        Symbol declared = {unique_name(cutter, symbol->name, i), SYMBOL_VARIABLE,
                           symbol->linkage == LINKAGE_WEAK ? LINKAGE_WEAK : LINKAGE_EXTERNAL,
                           symbol->visibility};
        if (symbol->is_lds) {
            declared.kind = SYMBOL_LDS;
            declared.size = symbol->size;
            declared.align = 1U << bits_trailing_zeros(symbol->address | 1U << 30);
        }
        ARRAY_PUSH(&lifter->c->module, lifter->module->symbols, declared);
        lifter->symbols[i] = lifter->module->symbols.count;
    }
}

/* A descriptor is made again from its kernel, so it is no piece. What points at one names it. */
static void declare_used_descriptors(Lifter *lifter)
{
    ARRAY_EACH (i, lifter->object->relocations) {
        uint32_t index = lifter->object->relocations.items[i].symbol;
        const ObjectSymbol *symbol = &lifter->object->symbols.items[index];
        if (lifter->symbols[index] || !object_described_kernel(lifter->object, symbol).length)
            continue;
        ARRAY_PUSH(&lifter->c->module, lifter->module->symbols, (Symbol){symbol->name, SYMBOL_CONSTANT});
        lifter->symbols[index] = lifter->module->symbols.count;
    }
}

Lifter lift_symbols(Context *c, String file, String attributes, bool tolerant)
{
    const ObjectFile *object = object_read(c, file);
    Lifter lifter = {c, object, ARENA_NEW(&c->module, MirModule), .tolerant = tolerant,
                     .symbols = ARENA_ARRAY(&c->module, uint32_t, object->symbols.count)};
    Target *target = &lifter.module->target;
    lifter.module->context = c;
    *target = target_choose(c, string_from(object->target.processor->name), attributes);
    target->system = object->target.system;
    target->elf_flags = object->target.elf_flags;
    target->code_object_version = MIN(MAX(object->target.code_object_version, 4), 6);
    lifter.module->triple = string_from(target_usual_triple(target));

    Cutter cutter = {&lifter};
    cut_sections(&cutter);
    declare_undefined(&cutter);
    declare_used_descriptors(&lifter);
    ARRAY_EACH (i, lifter.pieces)
        if (lifter.module->symbols.items[lifter.pieces.items[i].symbol].kind != SYMBOL_FUNCTION)
            lift_pointers(&lifter, &lifter.pieces.items[i]);
    lift_entry_points(&lifter);
    lifter.decoder = target_new_decoder(&c->module, target);
    return lifter;
}
