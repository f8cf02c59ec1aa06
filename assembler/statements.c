/* The statements of assembly, with assignments and conditions obeyed. */
#include "assembler/statements.h"

Statements statements_start(Context *c, Arena *arena, const Target *target, LocatedText text)
{
    enum { MOST_EXPANDED_SIZE = 4 << 20 };
    Statements reader = {{c, arena, target}, .most_expanded_size = MOST_EXPANDED_SIZE};
    asm_start_text(&reader.scanner, text);
    return reader;
}

/* ---- Skipping lines ---- */

static bool repeats(String word)
{
    return asm_word_is(word, ".rept") || asm_word_is(word, ".irp");
}

LocatedText statements_take_lines(Statements *reader, String opener, const char *closer)
{
    AsmScanner *s = &reader->scanner;
    asm_expect_end(s);
    asm_skip_line(s);
    const char *start = s->at;
    for (uint32_t depth = 0; s->at < s->end; asm_skip_line(s)) {
        const char *line = s->at;
        while (s->at < s->end && (*s->at == ' ' || *s->at == '\t'))
            s->at++;
        if (s->at == s->end || *s->at != '.')
            continue;
        String word = asm_word(s);
        if (string_equal(word, opener) || (repeats(word) && repeats(opener)))
            depth++;
        if (!asm_word_is(word, closer))
            continue;
        if (depth > 0) {
            depth--;
            continue;
        }
        LocatedText lines = {{start, (size_t)(line - start)}, .start = asm_place(s, start)};
        if (s->text.locations)
            lines.locations = s->text.locations + (start - s->text.text.bytes);
        return lines;
    }
    ASM_FAIL(s, opener.bytes, "this has no %s", closer);
}

/* ---- Conditions ---- */

static bool opens_condition(String word)
{
    return string_starts_with(word, STRING(".if"));
}

static bool continues_condition(String word)
{
    return asm_word_is(word, ".else") || asm_word_is(word, ".elseif") || asm_word_is(word, ".endif");
}

/* Stops in front of the .else, .elseif or .endif that ends this part. */
static void skip_part(AsmScanner *s)
{
    uint32_t depth = 0;
    for (asm_skip_line(s); s->at < s->end; asm_skip_line(s)) {
        String word = asm_peek_word(s);
        if (depth == 0 && continues_condition(word))
            return;
        if (opens_condition(word))
            depth++;
        else if (asm_word_is(word, ".endif"))
            depth--;
    }
}

static bool read_test(AsmScanner *s, String word)
{
    if (asm_word_is(word, ".ifdef") || asm_word_is(word, ".ifndef")) {
        const AsmSymbol *symbol = names_find(s->symbol_names, asm_name(s));
        return (symbol && symbol->kind != ASM_UNDEFINED) == asm_word_is(word, ".ifdef");
    }
    bool wants_zero = asm_word_is(word, ".ifeq");
    if (!wants_zero && !asm_word_is(word, ".if") && !asm_word_is(word, ".elseif") &&
        !asm_word_is(word, ".ifne"))
        ASM_REFUSE(s, word.bytes, "the directive '%.*s'", STRING_ARGUMENTS(word));
    return (asm_integer(s, INT64_MIN, INT64_MAX) == 0) == wants_zero;
}

static uint32_t outer_condition_count(const Statements *reader)
{
    return reader->suspended.count ? ARRAY_LAST(reader->suspended).condition_count : 0;
}

static void obey_condition(Statements *reader, String word)
{
    AsmScanner *s = &reader->scanner;
    if (opens_condition(word))
        ARRAY_PUSH(s->arena, reader->conditions, (Condition){asm_place(s, word.bytes)});
    else if (reader->conditions.count == outer_condition_count(reader))
        ASM_FAIL(s, word.bytes, "no .if is open here");
    if (asm_word_is(word, ".endif")) {
        reader->conditions.count--;
        asm_expect_end(s);
        return;
    }
    Condition *condition = &ARRAY_LAST(reader->conditions);
    if (condition->has_else)
        ASM_FAIL(s, word.bytes, "this comes after the .else");
    condition->has_else = asm_word_is(word, ".else");
    if (condition->is_taken || !(condition->has_else || read_test(s, word))) {
        skip_part(s);
        return;
    }
    condition->is_taken = true;
    asm_expect_end(s);
}

/* ---- Statements ---- */

static void assign(AsmScanner *s, String name, const char *at)
{
    asm_define_variable(s, name, at, asm_expression(s));
    asm_expect_end(s);
}

/* Returns false if it is the caller's. */
static bool obey_directive(Statements *reader, String word)
{
    AsmScanner *s = &reader->scanner;
    if (asm_word_is(word, ".set") || asm_word_is(word, ".equ")) {
        const char *at = asm_next(s);
        String name = asm_name(s);
        asm_expect(s, ',');
        assign(s, name, at);
    } else if (opens_condition(word) || continues_condition(word)) {
        obey_condition(reader, word);
    } else if (asm_word_is(word, ".error")) {
        String message = asm_string(s);
        ASM_FAIL(s, word.bytes, "%.*s", STRING_ARGUMENTS(message));
    } else {
        return false;
    }
    return true;
}

/* Goes to where something is written. False at the end of the whole text. */
static bool find_statement(Statements *reader)
{
    AsmScanner *s = &reader->scanner;
    for (;;) {
        char byte = asm_peek(s);
        if (byte != '\n' && byte != '#') /* which starts a comment only here */
            return true;
        asm_skip_line(s);
        if (s->at < s->end)
            continue;
        if (reader->conditions.count > outer_condition_count(reader))
            diag_fail(s->context, asm_fault_kind(s), ARRAY_LAST(reader->conditions).location,
                      "this has no .endif");
        if (!reader->suspended.count)
            return false;
        Suspended outer = ARRAY_POP(reader->suspended);
        asm_start_text(s, outer.text);
        s->at = outer.at;
    }
}

Statement statements_next(Statements *reader)
{
    AsmScanner *s = &reader->scanner;
    while (find_statement(reader)) {
        const char *at = s->at;
        if (!asm_is_word_byte(*at) && *at != '"')
            ASM_FAIL(s, at, "expected an instruction, a directive or a label");
        String word = asm_name(s);
        if (asm_accept(s, ':'))
            return (Statement){STATEMENT_LABEL, .label = asm_define_label(s, word, at)};
        if (asm_accept(s, '=')) {
            assign(s, word, at);
            continue;
        }
        if (*at == '"')
            ASM_FAIL(s, s->at, "expected ':' after a label");
        if ((*at == '.' && obey_directive(reader, word)) || statements_expand(reader, word))
            continue;
        if (*at == '.')
            return (Statement){STATEMENT_DIRECTIVE, word};
        s->at = at;
        return (Statement){STATEMENT_INSTRUCTION};
    }
    return (Statement){STATEMENT_END};
}
