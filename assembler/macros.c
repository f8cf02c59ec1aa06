/* Macros and repetitions. Each makes a new text, in which \name is replaced by an argument, and that is read
 * before the rest of the old one.
 *
 *     .macro twice reg              .rept 3                  .irp n, 0, 4
 *     v_add_f32 \reg, \reg, \reg    s_nop 0                  v_mov_b32 v\n, 0
 *     .endm                         .endr                    .endr */
#include "assembler/statements.h"

enum { DEEPEST_EXPANSION = 20, MOST_PARAMETERS = 64 };

typedef struct {
    String name;
    LocatedText value;
} Parameter;

typedef struct {
    Parameter *parameters;
    unsigned parameter_count;
    LocatedText body;
} Macro;

/* ---- Expanding ---- */

/* Even an empty expansion costs a byte, so that there is a limit to their number too. */
static void spend(Statements *reader, size_t size, String word)
{
    reader->expanded_size += size + 1;
    if (reader->expanded_size > reader->most_expanded_size)
        ASM_REFUSE(&reader->scanner, word.bytes, "macros and repetitions that give more than %zu bytes",
                   reader->most_expanded_size);
}

static Parameter *find_parameter(const Macro *macro, String name)
{
    for (unsigned i = 0; i < macro->parameter_count; i++)
        if (string_equal(macro->parameters[i].name, name))
            return &macro->parameters[i];
    return NULL;
}

/* Appends what the backslash at `at` stands for, and returns where the body goes on. */
static const char *put_escape(Statements *reader, LocatedBuilder *out, const Macro *macro, const char *at)
{
    const char *end = macro->body.text.bytes + macro->body.text.length;
    String rest = {at + 1, (size_t)(end - at - 1)};
    if (string_starts_with(rest, STRING("()"))) /* which only ends a name */
        return at + strlen("\\()");
    if (string_starts_with(rest, STRING("@"))) {
        Text number = {.arena = reader->scanner.arena};
        text_unsigned(&number, reader->call_count);
        located_put(out, text_view(&number), located_place(&macro->body, at));
        return at + strlen("\\@");
    }
    String name = {rest.bytes, 0};
    while (name.length < rest.length && asm_is_word_byte(name.bytes[name.length]))
        name.length++;
    const Parameter *parameter = find_parameter(macro, name);
    if (!parameter) {
        located_copy(out, &macro->body, (String){at, 1});
        return at + 1;
    }
    located_copy(out, &parameter->value, parameter->value.text);
    return name.bytes + name.length;
}

static void put_body(Statements *reader, LocatedBuilder *out, const Macro *macro, String word)
{
    const char *at = macro->body.text.bytes;
    const char *end = at + macro->body.text.length;
    spend(reader, macro->body.text.length, word);
    while (at < end) {
        const char *escape = memchr(at, '\\', (size_t)(end - at));
        located_copy(out, &macro->body, (String){at, (size_t)((escape ? escape : end) - at)});
        if (!escape)
            return;
        size_t before = out->text.length;
        at = put_escape(reader, out, macro, escape);
        spend(reader, out->text.length - before, word);
    }
}

static void start_reading(Statements *reader, LocatedBuilder *expansion, String word)
{
    AsmScanner *s = &reader->scanner;
    asm_expect_end(s);
    if (reader->suspended.count == DEEPEST_EXPANSION)
        ASM_REFUSE(s, word.bytes, "macros and repetitions that are more than %d deep", DEEPEST_EXPANSION);
    ARRAY_PUSH(s->arena, reader->suspended, (Suspended){s->text, s->at, reader->conditions.count});
    asm_start_text(s, located_finish(expansion, asm_place(s, word.bytes)));
}

/* ---- Arguments ---- */

/* Up to a comma that is in no brackets. */
static LocatedText read_argument(AsmScanner *s)
{
    const char *start = asm_next(s);
    const char *end = start;
    size_t depth = 0;
    for (char byte = asm_peek(s); byte != '\n' && (byte != ',' || depth > 0); byte = asm_peek(s)) {
        if (byte == '(' || byte == '[')
            depth++;
        else if ((byte == ')' || byte == ']') && depth > 0)
            depth--;
        end = ++s->at;
    }
    LocatedBuilder argument = {.text.arena = s->arena};
    located_copy(&argument, &s->text, (String){start, (size_t)(end - start)});
    return located_finish(&argument, asm_place(s, end));
}

/* .macro name first, second=default */
static void define_macro(Statements *reader, String word)
{
    AsmScanner *s = &reader->scanner;
    String name = asm_word(s);
    if (!name.length || names_find(reader->macros, name))
        ASM_FAIL(s, name.bytes, "a macro needs a name of its own");
    ARRAY(Parameter) parameters = {0};
    for (asm_accept(s, ','); asm_peek(s) != '\n'; asm_accept(s, ',')) {
        Parameter parameter = {asm_word(s)};
        if (!parameter.name.length)
            ASM_FAIL(s, s->at, "expected the name of a parameter");
        if (parameters.count == MOST_PARAMETERS)
            ASM_REFUSE(s, parameter.name.bytes, "a macro with more than %d parameters", MOST_PARAMETERS);
        if (asm_accept(s, '='))
            parameter.value = read_argument(s);
        ARRAY_PUSH(s->arena, parameters, parameter);
    }
    Macro *macro = ARENA_NEW(s->arena, Macro);
    *macro = (Macro){parameters.items, parameters.count, statements_take_lines(reader, word, ".endm")};
    asm_expect_end(s);
    names_add(s->arena, &reader->macros, name, macro);
}

/* An argument goes to the next parameter, or to the one that it names, as in second=4. */
static Parameter *choose_parameter(AsmScanner *s, const Macro *macro, unsigned place)
{
    const char *start = asm_next(s);
    Parameter *named = find_parameter(macro, asm_word(s));
    if (named && asm_accept(s, '=') && asm_peek(s) != '=')
        return named;
    s->at = start;
    if (place >= macro->parameter_count)
        ASM_FAIL(s, start, "the macro has only %u parameters", macro->parameter_count);
    return &macro->parameters[place];
}

static void call_macro(Statements *reader, const Macro *macro, String word)
{
    AsmScanner *s = &reader->scanner;
    Parameter parameters[MOST_PARAMETERS];
    Macro call = {parameters, macro->parameter_count, macro->body};
    for (unsigned i = 0; i < macro->parameter_count; i++)
        parameters[i] = macro->parameters[i];
    for (unsigned place = 0; asm_peek(s) != '\n'; place++) {
        Parameter *parameter = choose_parameter(s, &call, place);
        LocatedText argument = read_argument(s);
        if (argument.text.length)
            parameter->value = argument;
        asm_accept(s, ',');
    }
    LocatedBuilder expansion = {.text.arena = s->arena};
    put_body(reader, &expansion, &call, word);
    reader->call_count++;
    start_reading(reader, &expansion, word);
}

/* ---- Repetitions ---- */

static void repeat(Statements *reader, String word)
{
    AsmScanner *s = &reader->scanner;
    int64_t count = asm_integer(s, 0, INT64_MAX);
    Macro body = {.body = statements_take_lines(reader, word, ".endr")};
    LocatedBuilder expansion = {.text.arena = s->arena};
    for (int64_t i = 0; i < count; i++)
        put_body(reader, &expansion, &body, word);
    start_reading(reader, &expansion, word);
}

static void repeat_for_each(Statements *reader, String word)
{
    AsmScanner *s = &reader->scanner;
    Parameter parameter = {asm_name(s)};
    ARRAY(LocatedText) values = {0};
    while (asm_accept(s, ',')) {
        LocatedText value = read_argument(s);
        ARRAY_PUSH(s->arena, values, value);
    }
    Macro body = {&parameter, 1, statements_take_lines(reader, word, ".endr")};
    LocatedBuilder expansion = {.text.arena = s->arena};
    ARRAY_EACH (i, values) {
        parameter.value = values.items[i];
        put_body(reader, &expansion, &body, word);
    }
    start_reading(reader, &expansion, word);
}

bool statements_expand(Statements *reader, String word)
{
    const Macro *macro = names_find(reader->macros, word);
    if (macro)
        call_macro(reader, macro, word);
    else if (asm_word_is(word, ".macro"))
        define_macro(reader, word);
    else if (asm_word_is(word, ".rept"))
        repeat(reader, word);
    else if (asm_word_is(word, ".irp"))
        repeat_for_each(reader, word);
    else
        return false;
    return true;
}
