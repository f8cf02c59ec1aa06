/* Where a module's symbols go. Assembly and objects both follow this, so that they give the same bytes:
 * each section holds its symbols in the order of their numbers, and the descriptors open .rodata. */
#pragma once

#include "object/symbol.h"
#include "target/family.h"

typedef enum {
    SECTION_CONSTANTS,
    SECTION_CODE,
    SECTION_POINTERS, /* constants that a loader relocates */
    SECTION_DATA,
    SECTION_ZEROS,
    SECTION_KIND_COUNT,
} SectionKind;

extern const char section_names[SECTION_KIND_COUNT][16];

typedef struct {
    String name;
    SectionKind kind;
} Section;

typedef struct {
    ARRAY(Section) sections; /* the usual ones by their SectionKind, and then those that symbols name */
    uint32_t *of_symbol;     /* for each defined symbol, its place in `sections` */
} SectionPlan;

/* In the scratch arena. In a linked object .text.hot is part of .text and so on, as a linker would have it.
 * Fails if a symbol names a section that cannot hold it. */
SectionPlan sections_plan(Context *c, const SymbolArray *symbols, bool linked);

typedef struct {
    uint32_t number;      /* in ELF */
    const char *spelling; /* in assembly */
} SectionType;

SectionType section_type(Section section);
/* What a name such as .text.hot implies. False, with `found` left alone, if it implies nothing. */
bool section_kind_of_name(String name, SectionKind *found);
/* Whether objects keep the name for a section of another purpose. */
bool section_is_reserved(String name);

enum { ENTRY_ALIGNMENT = 256 };

static inline uint32_t symbol_alignment(const Symbol *symbol)
{
    uint32_t least = 1;
    if (symbol->kind == SYMBOL_FUNCTION)
        least = convention_is_entry(symbol->convention) ? ENTRY_ALIGNMENT : 4;
    return symbol->align > least ? symbol->align : least;
}

/* What follows the last function. Without HSA or PAL that is left to the driver, which may append an
 * epilogue. */
static inline CodePadding code_ending(const Target *target)
{
    if (target->system != SYSTEM_HSA && target->system != SYSTEM_PAL)
        return (CodePadding){WORD_NOP, .alignment = 4, .count = 0};
    return target_family(target)->code_padding;
}
