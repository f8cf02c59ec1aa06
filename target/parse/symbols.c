/* The symbols of an assembly text. A *label* names a position, and a *variable* an expression. */
#include "target/parse/expression.h"

static AsmSymbol *new_symbol(AsmScanner *s, String name, const char *at)
{
    AsmSymbol *symbol = ARENA_NEW(s->arena, AsmSymbol);
    *symbol = (AsmSymbol){name, s->symbols.count, asm_place(s, at)};
    ARRAY_PUSH(s->arena, s->symbols, symbol);
    return symbol;
}

AsmSymbol *asm_symbol(AsmScanner *s, String name, const char *at)
{
    AsmSymbol *symbol = names_find(s->symbol_names, name);
    if (!symbol) {
        symbol = new_symbol(s, name, at);
        names_add(s->arena, &s->symbol_names, name, symbol);
    }
    return symbol;
}

AsmSymbol *asm_symbol_here(AsmScanner *s, const char *at)
{
    AsmSymbol *symbol = new_symbol(s, STRING(".L"), at);
    symbol->kind = ASM_LABEL;
    symbol->position = s->here;
    return symbol;
}

typedef struct {
    AsmSymbol *last;
    AsmSymbol *next; /* NULL until something mentions it */
} NumericLabel;

AsmSymbol *asm_numeric_label(AsmScanner *s, String digits, bool is_next)
{
    NumericLabel *label = names_find(s->numeric_labels, digits);
    if (!label) {
        label = ARENA_NEW(s->arena, NumericLabel);
        names_add(s->arena, &s->numeric_labels, digits, label);
    }
    if (label->next && label->next->kind == ASM_LABEL) {
        label->last = label->next;
        label->next = NULL;
    }
    if (!is_next && !label->last)
        ASM_FAIL(s, digits.bytes, "there is no label %.*s before this", STRING_ARGUMENTS(digits));
    if (is_next && !label->next) {
        Text name = {.arena = s->arena};
        text_format(&name, ".L%.*sf", STRING_ARGUMENTS(digits));
        label->next = new_symbol(s, text_view(&name), digits.bytes);
    }
    return is_next ? label->next : label->last;
}

AsmSymbol *asm_define_label(AsmScanner *s, String name, const char *at)
{
    AsmSymbol *symbol = asm_is_digit(*at) ? asm_numeric_label(s, name, true) : asm_symbol(s, name, at);
    if (symbol->kind != ASM_UNDEFINED)
        ASM_FAIL(s, at, "'%.*s' is defined already", STRING_ARGUMENTS(name));
    symbol->kind = ASM_LABEL;
    symbol->position = s->here;
    return symbol;
}

/* A variable that holds a number may be set again, since each mention has taken the number. Any other is
 * evaluated at the end of the text, so it must have one meaning throughout. */
void asm_define_variable(AsmScanner *s, String name, const char *at, const AsmExpression *value)
{
    if (asm_word_is(name, "."))
        ASM_REFUSE(s, at, "setting the position; use .space or .p2align");
    AsmSymbol *symbol = asm_symbol(s, name, at);
    bool holds_number = symbol->kind == ASM_VARIABLE && symbol->expression->op == ASM_NUMBER;
    if (symbol->kind != ASM_UNDEFINED && !holds_number)
        ASM_FAIL(s, at, "'%.*s' is defined already", STRING_ARGUMENTS(name));
    /* Mentions that came before the first definition keep that one. */
    if (symbol->kind == ASM_UNDEFINED)
        symbol->first_expression = value;
    symbol->kind = ASM_VARIABLE;
    symbol->expression = value;
}
