/* What the files of the assembler share.
 *
 * It reads the text once, and appends bytes to the present section as it goes. An instruction's size never
 * depends on a symbol that is defined later, so a label's place is final at once. Whatever needs such a
 * symbol leaves a *fixup*. At the end each fixup is filled in, or becomes a relocation for the linker. */
#pragma once

#include "assembler/statements.h"
#include "object/descriptor.h"
#include "object/sections.h"

typedef struct {
    String name;
    SectionKind kind;
    bool is_loaded; /* if not, it is for other tools, as debug information is, and the object leaves it out */
    Text bytes;     /* empty in SECTION_ZEROS */
    uint64_t size;
    uint32_t align;
    Location location; /* where it is first named */
} AsmSection;

enum { GREATEST_ALIGNMENT_POWER = 24 };

typedef enum { FIXUP_DATA, FIXUP_LITERAL, FIXUP_BRANCH } FixupKind;

typedef struct {
    FixupKind kind;
    AsmPosition position;
    unsigned size; /* in bytes */
    const AsmExpression *expression;
} Fixup;

/* What directives have said of a symbol. */
typedef struct {
    bool has_linkage;
    Linkage linkage;
    Visibility visibility;
    uint8_t type; /* ELF's */
    const AsmExpression *size;
    uint32_t lds_align; /* not 0 if it is a variable in LDS */
} Attributes;

typedef struct Descriptor Descriptor; /* see kernels.c */

typedef struct {
    Context *c;
    Arena *arena;
    Target target;
    bool fixes_version;
    Statements reader;
    AsmScanner *s; /* the reader's. Its `here` is the present section and that section's size */

    ARRAY(AsmSection) sections;
    NameTable *section_numbers;
    uint32_t previous_section;
    IndexArray pushed_sections;
    uint64_t total_size; /* of all that takes room in the object */

    ARRAY(Attributes) attributes; /* by the symbol's index; it may be shorter than the list of symbols */
    ARRAY(Fixup) fixups;
    ARRAY(Descriptor *) descriptors;
    String metadata; /* MessagePack */
} Assembler;

/* Reads the rest of a directive's line. `argument` comes from its row in the table. */
typedef void Directive(Assembler *a, unsigned argument);

/* ---- sections.c ---- */

void assembler_enter_section(Assembler *a, String name);
void assembler_append(Assembler *a, const void *bytes, size_t size);
/* Appends `count` values of `size` bytes. */
void assembler_fill(Assembler *a, uint64_t count, unsigned size, uint64_t value);
void assembler_align(Assembler *a, uint64_t alignment);
/* For the `size` bytes that are appended next, or that many bytes `later`. */
void assembler_add_fixup(Assembler *a, FixupKind kind, unsigned later, unsigned size,
                         const AsmExpression *expression);
Directive directive_section, directive_usual_section, directive_push_section, directive_pop_section,
    directive_previous;
enum { ALIGN_BY_BYTES = 0, ALIGN_BY_POWER = 1 << 4 }; /* plus the size of the filling value */
Directive directive_align;

/* ---- data.c ---- */

/* Evaluates a number that must fit in `size` bytes, with a sign or without. */
int64_t assembler_sized_integer(const Assembler *a, const AsmExpression *expression, unsigned size);
Directive directive_integers, directive_floats, directive_strings, directive_leb128, directive_space,
    directive_fill;

/* ---- symbols.c ---- */

/* The pointer lasts until the next call. */
Attributes *assembler_attributes(Assembler *a, const AsmSymbol *symbol);
Directive directive_linkage, directive_visibility, directive_type, directive_size, directive_common,
    directive_lds, directive_kernel_with_header;

/* ---- kernels.c, metadata.c ---- */

Directive directive_kernel, directive_metadata;
/* Keeps .amdgcn.next_free_vgpr and .amdgcn.next_free_sgpr up to date. */
void assembler_count_registers(Assembler *a, const Instruction *instruction);
void assembler_define_builtin_symbols(Assembler *a);
void assembler_finish_descriptors(Assembler *a);

/* ---- output.c ---- */

String assembler_write_object(Assembler *a, bool linked);
