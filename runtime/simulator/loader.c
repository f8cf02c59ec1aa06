/* Loads a code object at PROGRAM_ADDRESS: copies its sections, gives each symbol an address, builds a global
 * offset table if the object is not linked, and applies the relocations. */
#include "runtime/simulator/constructors.h"

#include <stdlib.h>

/* Undefined symbols lie above the object, far enough apart for large arrays but still within reach. */
#define UNDEFINED_ADDRESS (PROGRAM_ADDRESS + 2 * MAX_IMAGE_SIZE)
enum { UNDEFINED_SPACING = 1 << 24 };

static void place_sections(Program *program)
{
    const ObjectFile *object = program->object;
    ARRAY_EACH (i, object->sections) {
        const ObjectSection *section = &object->sections.items[i];
        Region region = {section->name};
        if (section->loaded) {
            region = (Region){section->name, PROGRAM_ADDRESS + section->address, section->size,
                              .is_code = section->executable, .is_writable = section->writable};
            region.bytes = arena_allocate(program->arena, section->size);
            if (section->bytes)
                memcpy(region.bytes, section->bytes, section->size);
        }
        ARRAY_PUSH(program->arena, program->sections, region);
    }
}

static void place_symbols(Program *program)
{
    const ObjectFile *object = program->object;
    program->symbols = ARENA_ARRAY(program->arena, Region, object->symbols.count);
    for (uint32_t i = 1; i < object->symbols.count; i++) {
        const ObjectSymbol *symbol = &object->symbols.items[i];
        Region *region = &program->symbols[i];
        *region = (Region){symbol->name, UNDEFINED_ADDRESS + (uint64_t)i * UNDEFINED_SPACING};
        /* Outside HSA, a driver gives gfx900's code the halves of the scratch address as symbols. */
        if (string_equal(symbol->name, STRING("SCRATCH_RSRC_DWORD0")))
            region->address = (uint32_t)SCRATCH_ADDRESS;
        if (string_equal(symbol->name, STRING("SCRATCH_RSRC_DWORD1")))
            region->address = SCRATCH_ADDRESS >> 32;
        if (symbol->section == NO_SECTION)
            continue;
        const Region *section = &program->sections.items[symbol->section];
        region->address = PROGRAM_ADDRESS + symbol->address;
        region->size = symbol->size;
        region->bytes = section->bytes + (region->address - section->address);
        region->is_code = section->is_code && symbol->is_function;
    }
}

/* Outside HSA a driver places the LDS variables that a shader's parts share. Not every stage says how much
 * LDS it has of its own, so these go from the top down. Those of no size share the upper half's start. */
static void place_lds(Context *c, Program *program, uint32_t index)
{
    const ObjectSymbol *symbol = &program->object->symbols.items[index];
    Region *region = &program->symbols[index];
    if (region->address < LDS_LIMIT)
        return;
    if (symbol->size > program->linked_lds_start || !bits_is_power_of_two(symbol->address))
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION, "the LDS variable %.*s cannot be placed",
                  STRING_ARGUMENTS(symbol->name));
    program->has_linked_lds = true;
    region->address = LDS_LIMIT / 2;
    if (symbol->size) {
        region->address = (program->linked_lds_start - symbol->size) & ~(symbol->address - 1);
        program->linked_lds_start = (uint32_t)region->address;
    }
}

static int compare_addresses(const void *a, const void *b)
{
    const Region *first = *(Region *const *)a, *second = *(Region *const *)b;
    if (first->address != second->address)
        return first->address < second->address ? -1 : 1;
    if (first->size != second->size) /* the largest comes last, where a search ends */
        return first->size < second->size ? -1 : 1;
    return (first < second) - (first > second);
}

static void index_symbols(Program *program)
{
    const String suffix = STRING(".kd");
    for (uint32_t i = 1; i < program->object->symbols.count; i++) {
        Region *symbol = &program->symbols[i];
        if (symbol->is_code || (!symbol->bytes && symbol->address >= UNDEFINED_ADDRESS))
            ARRAY_PUSH(program->arena, program->by_address, symbol);
        if (!symbol->name.length || names_find(program->by_name, symbol->name))
            continue;
        names_add(program->arena, &program->by_name, symbol->name, symbol);
        if (symbol->name.length <= suffix.length)
            continue;
        String kernel = {symbol->name.bytes, symbol->name.length - suffix.length};
        if (string_equal((String){kernel.bytes + kernel.length, suffix.length}, suffix))
            names_add(program->arena, &program->descriptors, kernel, symbol);
    }
    if (program->by_address.count)
        qsort(program->by_address.items, program->by_address.count, sizeof(Region *), compare_addresses);
}

/* The address of the symbol's entry. The table is made when first needed, with one for every symbol. */
static uint64_t offset_table_entry(Program *program, uint32_t symbol)
{
    const ObjectFile *object = program->object;
    if (program->sections.count == object->sections.count) {
        uint64_t *entries = ARENA_UNCLEARED(program->arena, uint64_t, object->symbols.count);
        ARRAY_EACH (i, object->symbols)
            entries[i] = program->symbols[i].address;
        ARRAY_PUSH(program->arena, program->sections,
                   (Region){STRING(".got"), PROGRAM_ADDRESS + bits_align(object->image_size, 4096) + 4096,
                            object->symbols.count * sizeof *entries, (uint8_t *)entries});
    }
    return ARRAY_LAST(program->sections).address + symbol * sizeof(uint64_t);
}

static void relocate(Context *c, Program *program, const ObjectRelocation *relocation)
{
    if (program->object->symbols.items[relocation->symbol].is_lds)
        place_lds(c, program, relocation->symbol);
    RelocationKind kind = relocation->kind;
    uint64_t place = PROGRAM_ADDRESS + relocation->address,
             value = program->symbols[relocation->symbol].address;
    if (kind == RELOCATION_GOTPCREL32_LO || kind == RELOCATION_GOTPCREL32_HI)
        value = offset_table_entry(program, relocation->symbol);
    value += (uint64_t)relocation->addend;
    size_t size = 4;
    switch (kind) {
    case RELOCATION_REL32:
    case RELOCATION_REL32_LO:
    case RELOCATION_GOTPCREL32_LO: value -= place; break;
    case RELOCATION_REL32_HI:
    case RELOCATION_GOTPCREL32_HI: value = (value - place) >> 32; break;
    case RELOCATION_ABS32:
    case RELOCATION_ABS32_LO: break;
    case RELOCATION_ABS32_HI: value >>= 32; break;
    case RELOCATION_REL64: value -= place, size = 8; break;
    case RELOCATION_ABS64: size = 8; break;
    case RELOCATION_RELATIVE64: value += PROGRAM_ADDRESS, size = 8; break;
    }
    const Region *section = &program->sections.items[relocation->section];
    memcpy(section->bytes + (place - section->address), &value, size);
}

static void identify(Context *c, Program *program, String object)
{
    enum { FLAGS_OFFSET = 48, XNACK_ON_OR_ANY = 0x100, SRAMECC_ON_OR_ANY = 0x400 };
    uint32_t flags;
    memcpy(&flags, object.bytes + FLAGS_OFFSET, sizeof flags);
    program->hardware = hardware_find(flags & 0xff);
    if (!program->hardware)
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION, "the simulator lacks %s",
                  program->target.processor->name);
    program->corrects_errors = flags & SRAMECC_ON_OR_ANY;
    program->replays = flags & XNACK_ON_OR_ANY;
}

Program *program_load(Context *c, Arena *arena, const Target *target, String object)
{
    Program *program = ARENA_NEW(arena, Program);
    *program = (Program){arena, *target, .object = object_read(c, object), .file = object.bytes,
                         .linked_lds_start = LDS_LIMIT};
    const Target *own = &program->object->target;
    if (own->generation != target->generation)
        diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION, "the object is for %s, not %s", own->processor->name,
                  target->processor->name);
    program->target.processor = own->processor;
    program->target.features = own->features;
    identify(c, program, object);
    place_sections(program);
    place_symbols(program);
    constructors_define_bounds(program);
    ARRAY_EACH (i, program->object->relocations)
        relocate(c, program, &program->object->relocations.items[i]);
    constructors_join(program);
    index_symbols(program);
    return program;
}

void program_map(const Program *program, Memory *memory)
{
    ARRAY_EACH (i, program->sections) {
        const Region *section = &program->sections.items[i];
        if (!section->size || section->is_code)
            continue;
        if (section->is_writable)
            memory_add_buffer(memory, section->name, section->address, section->bytes, section->size);
        else
            memory_add_constant(memory, section->name, section->address, section->bytes, section->size);
    }
}

Region *program_find_symbol(const Program *program, String name)
{
    return name.length ? names_find(program->by_name, name) : NULL;
}

Region *program_find_descriptor(const Program *program, String kernel)
{
    return kernel.length ? names_find(program->descriptors, kernel) : NULL;
}

uint64_t program_symbol_address(const Program *program, String name)
{
    const Region *symbol = program_find_symbol(program, name);
    return symbol ? symbol->address : 0;
}

Region *program_find_code(const Program *program, uint64_t address)
{
    uint32_t low = 0, high = program->by_address.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (program->by_address.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    Region *symbol = low ? program->by_address.items[low - 1] : NULL;
    if (symbol && address - symbol->address < (symbol->bytes ? symbol->size : 1))
        return symbol;
    ARRAY_EACH (i, program->sections) {
        Region *section = &program->sections.items[i];
        if (section->is_code && address - section->address < section->size)
            return section;
    }
    return NULL;
}

static void list_reached(Arena *arena, const Program *program, const Region *function, uint32_t section_index,
                         ReachedInstructionArray *reached)
{
    const ObjectSection *section = &program->object->sections.items[section_index];
    if (!section->bytes)
        return;
    uint64_t start = (uint64_t)((const char *)section->bytes - program->file) + function->address -
                     program->sections.items[section_index].address;
    for (size_t size = 0; size < COUNT_OF(function->steps); size++) {
        for (uint64_t word = 0; function->steps[size] && word < function->size / 4; word++) {
            const Step *step = function->steps[size][word];
            if (step)
                ARRAY_PUSH(arena, *reached,
                           (ReachedInstruction){function->name, 4 * word, start + 4 * word,
                                                (unsigned)(step->end - step->address), step->had_lanes});
        }
    }
}

ReachedInstructionArray program_reached_instructions(Arena *arena, const Program *program)
{
    ReachedInstructionArray reached = {0};
    ARRAY_EACH (i, program->object->symbols)
        if (program->symbols[i].is_code)
            list_reached(arena, program, &program->symbols[i], program->object->symbols.items[i].section,
                         &reached);
    return reached;
}
