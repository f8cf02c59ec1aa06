/* The assembler's sections: choosing one, and appending to it. */
#include "assembler/assembler.h"

#include "object/elf.h"
#include "support/bits.h"

enum { MOST_SECTIONS = 30000, MOST_BYTES = 1 << 28 };

static AsmSection *present_section(const Assembler *a)
{
    return &a->sections.items[a->s->here.section];
}

/* ---- Appending ---- */

static void count_bytes(Assembler *a, uint64_t size)
{
    if (size > MOST_BYTES - a->total_size)
        ASM_REFUSE(a->s, a->s->at, "more than %d MiB of code and data", MOST_BYTES >> 20);
    a->total_size += size;
}

/* Returns the room, or NULL in a section of zeros, which takes none in the file. */
static char *extend(Assembler *a, uint64_t size, bool is_zero)
{
    AsmSection *section = present_section(a);
    char *room = NULL;
    if (section->kind != SECTION_ZEROS) {
        count_bytes(a, size);
        room = text_reserve(&section->bytes, size);
        section->bytes.length += size;
    } else if (!is_zero) {
        ASM_FAIL(a->s, a->s->at, "the section '%.*s' can hold only zeros", STRING_ARGUMENTS(section->name));
    } else if (size > UINT32_MAX - section->size) {
        ASM_REFUSE(a->s, a->s->at, "a section of more than 4 GB");
    }
    section->size += size;
    a->s->here.offset = section->size;
    return room;
}

void assembler_append(Assembler *a, const void *bytes, size_t size)
{
    size_t zeros = 0;
    while (zeros < size && !((const char *)bytes)[zeros])
        zeros++;
    char *room = extend(a, size, zeros == size);
    if (room && size)
        memcpy(room, bytes, size);
}

void assembler_fill(Assembler *a, uint64_t count, unsigned size, uint64_t value)
{
    char *room = extend(a, count * size, value == 0);
    if (room && (value == 0 || size == 1))
        memset(room, (int)(value & UINT8_MAX), count * size);
    else
        for (uint64_t i = 0; room && i < count; i++)
            memcpy(room + i * size, &value, size);
}

void assembler_add_fixup(Assembler *a, FixupKind kind, unsigned later, unsigned size,
                         const AsmExpression *expression)
{
    AsmPosition position = {a->s->here.section, a->s->here.offset + later};
    extend(a, 0, false);
    ARRAY_PUSH(a->arena, a->fixups, (Fixup){kind, position, size, expression});
}

/* ---- Alignment ---- */

/* Returns how many bytes are missing. */
static uint64_t ask_alignment(Assembler *a, uint64_t alignment)
{
    AsmSection *section = present_section(a);
    if (alignment > section->align) {
        count_bytes(a, alignment - section->align); /* it may take that much padding in the file */
        section->align = (uint32_t)alignment;
    }
    return bits_align(section->size, alignment) - section->size;
}

/* Code is padded with s_nop, so that it can be run through. */
static void pad(Assembler *a, uint64_t size)
{
    bool is_code = present_section(a)->kind == SECTION_CODE;
    uint64_t words = is_code ? size / sizeof(uint32_t) : 0;
    assembler_fill(a, size - words * sizeof(uint32_t), 1, 0);
    if (words)
        assembler_fill(a, words, sizeof(uint32_t), WORD_NOP);
}

void assembler_align(Assembler *a, uint64_t alignment)
{
    pad(a, ask_alignment(a, alignment));
}

/* .p2align power, value, most bytes to add */
void directive_align(Assembler *a, unsigned how)
{
    AsmScanner *s = a->s;
    const char *at = asm_next(s);
    unsigned size = how & ~(unsigned)ALIGN_BY_POWER;
    uint64_t alignment = 0;
    if (how & ALIGN_BY_POWER)
        alignment = UINT64_C(1) << asm_integer(s, 0, GREATEST_ALIGNMENT_POWER);
    else
        alignment = (uint64_t)asm_integer(s, 1, 1 << GREATEST_ALIGNMENT_POWER);
    if (!bits_is_power_of_two(alignment))
        ASM_FAIL(s, at, "an alignment must be a power of two");
    bool has_value = asm_accept(s, ',') && asm_peek(s) != ',';
    int64_t value =
        has_value ? asm_integer(s, -(INT64_C(1) << (8 * size - 1)), (int64_t)bits_low_mask(8 * size)) : 0;
    uint64_t most = asm_accept(s, ',') ? (uint64_t)asm_integer(s, 1, INT64_MAX) : UINT64_MAX;

    uint64_t missing = ask_alignment(a, alignment);
    if (missing > most)
        return;
    if (missing % size)
        ASM_FAIL(s, at, "%llu bytes are missing, which is no whole number of values",
                 (unsigned long long)missing);
    if (has_value)
        assembler_fill(a, missing / size, size, (uint64_t)value);
    else
        pad(a, missing);
}

/* ---- Choosing one ---- */

/* Its name implies what it holds, until flags say so. */
static uint32_t add_section(Assembler *a, String name)
{
    if (a->sections.count == MOST_SECTIONS)
        ASM_REFUSE(a->s, a->s->at, "more than %d sections", MOST_SECTIONS);
    AsmSection section = {name, SECTION_DATA, .bytes.arena = a->arena, .align = 1,
                          .location = asm_place(a->s, a->s->at)};
    section.is_loaded = section_kind_of_name(name, &section.kind) ||
                        section_type((Section){name, SECTION_DATA}).number != SHT_PROGBITS;
    ARRAY_PUSH(a->arena, a->sections, section);
    uint32_t *number = ARENA_NEW(a->arena, uint32_t);
    *number = a->sections.count - 1;
    names_add(a->arena, &a->section_numbers, name, number);
    return *number;
}

static void go_to(Assembler *a, uint32_t number)
{
    a->previous_section = a->s->here.section;
    a->s->here = (AsmPosition){number, a->sections.items[number].size};
}

void assembler_enter_section(Assembler *a, String name)
{
    const uint32_t *known = names_find(a->section_numbers, name);
    go_to(a, known ? *known : add_section(a, name));
}

static String read_section_name(AsmScanner *s)
{
    if (asm_peek(s) == '"')
        return asm_name(s);
    const char *start = s->at;
    while (s->at < s->end && (asm_is_word_byte(*s->at) || *s->at == '-'))
        s->at++;
    if (s->at == start)
        ASM_FAIL(s, start, "expected the name of a section");
    return (String){start, (size_t)(s->at - start)};
}

/* "aw", or #alloc, #write */
static String read_flags(AsmScanner *s)
{
    if (asm_peek(s) != '#')
        return asm_string(s);
    Text flags = {.arena = s->arena};
    do {
        asm_expect(s, '#');
        if (asm_accept_word(s, "alloc"))
            text_char(&flags, 'a');
        else if (asm_accept_word(s, "write"))
            text_char(&flags, 'w');
        else if (asm_accept_word(s, "execinstr"))
            text_char(&flags, 'x');
        else
            ASM_FAIL(s, s->at, "expected alloc, write or execinstr");
    } while (asm_accept(s, ','));
    return (String){text_terminated(&flags), flags.length};
}

static SectionKind kind_of_flags(String flags, String type)
{
    if (asm_word_is(type, "nobits"))
        return SECTION_ZEROS;
    if (strchr(flags.bytes, 'x'))
        return SECTION_CODE;
    return strchr(flags.bytes, 'w') ? SECTION_DATA : SECTION_CONSTANTS;
}

/* .section name, "flags", @type, ... What follows the type only lets a linker drop copies, by merging
 * constants or by groups, and is passed over. */
void directive_section(Assembler *a, unsigned unused)
{
    (void)unused;
    AsmScanner *s = a->s;
    uint32_t old_count = a->sections.count;
    assembler_enter_section(a, read_section_name(s));
    if (!asm_accept(s, ','))
        return;
    const char *at = asm_next(s);
    String flags = read_flags(s);
    if (strspn(flags.bytes, "awxMSGRe") != flags.length)
        ASM_REFUSE(s, at, "a section with flags other than a, w, x, M, S, G, R and e");
    String type = {0};
    if (asm_accept(s, ',') && (asm_accept(s, '@') || asm_accept(s, '%')))
        type = asm_word(s);
    while (asm_accept(s, ','))
        asm_name(s);

    AsmSection *section = present_section(a);
    if (a->sections.count > old_count && !section->is_loaded && !asm_word_is(type, "note")) {
        section->is_loaded = strchr(flags.bytes, 'a');
        section->kind = kind_of_flags(flags, type);
    }
}

void directive_usual_section(Assembler *a, unsigned kind)
{
    assembler_enter_section(a, string_from(section_names[kind]));
}

void directive_push_section(Assembler *a, unsigned unused)
{
    ARRAY_PUSH(a->arena, a->pushed_sections, a->s->here.section);
    directive_section(a, unused);
}

void directive_pop_section(Assembler *a, unsigned unused)
{
    (void)unused;
    if (!a->pushed_sections.count)
        ASM_FAIL(a->s, a->s->at, "no section has been pushed");
    go_to(a, ARRAY_POP(a->pushed_sections));
}

void directive_previous(Assembler *a, unsigned unused)
{
    (void)unused;
    go_to(a, a->previous_section);
}
