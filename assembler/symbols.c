/* The directives that describe symbols to a linker or a loader. */
#include "assembler/assembler.h"

#include "object/elf.h"
#include "support/bits.h"

Attributes *assembler_attributes(Assembler *a, const AsmSymbol *symbol)
{
    while (a->attributes.count <= symbol->index)
        ARRAY_PUSH(a->arena, a->attributes, (Attributes){0});
    return &a->attributes.items[symbol->index];
}

static AsmSymbol *read_symbol(Assembler *a)
{
    const char *at = asm_next(a->s);
    return asm_symbol(a->s, asm_name(a->s), at);
}

void directive_linkage(Assembler *a, unsigned linkage)
{
    do {
        Attributes *attributes = assembler_attributes(a, read_symbol(a));
        attributes->has_linkage = true;
        attributes->linkage = linkage;
    } while (asm_accept(a->s, ','));
}

void directive_visibility(Assembler *a, unsigned visibility)
{
    do
        assembler_attributes(a, read_symbol(a))->visibility = visibility;
    while (asm_accept(a->s, ','));
}

/* .type name, @function */
void directive_type(Assembler *a, unsigned unused)
{
    (void)unused;
    AsmScanner *s = a->s;
    Attributes *attributes = assembler_attributes(a, read_symbol(a));
    asm_accept(s, ',');
    if (!asm_accept(s, '@'))
        asm_accept(s, '%');
    if (asm_accept_word(s, "function"))
        attributes->type = STT_FUNC;
    else if (asm_accept_word(s, "object"))
        attributes->type = STT_OBJECT;
    else if (!asm_accept_word(s, "notype"))
        ASM_FAIL(s, s->at, "expected @function, @object or @notype");
}

void directive_kernel_with_header(Assembler *a, unsigned unused)
{
    (void)unused;
    assembler_attributes(a, read_symbol(a))->type = ELF_SYMBOL_KERNEL;
}

void directive_size(Assembler *a, unsigned unused)
{
    (void)unused;
    const AsmSymbol *symbol = read_symbol(a);
    asm_expect(a->s, ',');
    const AsmExpression *size = asm_expression(a->s);
    assembler_attributes(a, symbol)->size = size;
}

/* name, size */
static AsmSymbol *read_variable(Assembler *a)
{
    AsmScanner *s = a->s;
    const char *at = asm_next(s);
    AsmSymbol *symbol = read_symbol(a);
    asm_expect(s, ',');
    const AsmExpression *size = asm_number(s, asm_integer(s, 0, UINT32_MAX), at);
    Attributes *attributes = assembler_attributes(a, symbol);
    if (symbol->kind != ASM_UNDEFINED || attributes->lds_align)
        ASM_FAIL(s, at, "'%.*s' is defined already", STRING_ARGUMENTS(symbol->name));
    attributes->type = STT_OBJECT;
    attributes->size = size;
    return symbol;
}

/* .comm name, size, power of the alignment. Every module may define a common symbol, and they share one. A
 * weak symbol in .bss does the same. */
void directive_common(Assembler *a, unsigned linkage)
{
    AsmScanner *s = a->s;
    AsmSymbol *symbol = read_variable(a);
    int64_t power = asm_accept(s, ',') ? asm_integer(s, 0, GREATEST_ALIGNMENT_POWER) : 0;
    Attributes *attributes = assembler_attributes(a, symbol);
    if (!attributes->has_linkage)
        attributes->linkage = linkage;
    attributes->has_linkage = true;

    uint32_t previous = a->previous_section;
    assembler_enter_section(a, STRING(".bss"));
    assembler_align(a, UINT64_C(1) << power);
    symbol->kind = ASM_LABEL;
    symbol->position = s->here;
    assembler_fill(a, (uint64_t)asm_evaluate_integer(s, attributes->size, 0, UINT32_MAX), 1, 0);
    directive_previous(a, 0);
    a->previous_section = previous;
}

/* .amdgpu_lds name, size, alignment */
void directive_lds(Assembler *a, unsigned unused)
{
    (void)unused;
    const AsmSymbol *symbol = read_variable(a);
    const char *at = a->s->at;
    int64_t alignment = asm_accept(a->s, ',') ? asm_integer(a->s, 1, INT32_MAX) : 4;
    if (!bits_is_power_of_two((uint64_t)alignment))
        ASM_FAIL(a->s, at, "an alignment must be a power of two");
    assembler_attributes(a, symbol)->lds_align = (uint32_t)alignment;
}
