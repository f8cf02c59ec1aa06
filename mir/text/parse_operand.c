/* Reads the tokens of a line, and the operands that they make. */
#include "mir/text/parser.h"

/* ---- Tokens ---- */

char parser_peek(Parser *p)
{
    for (bool in_comment = false; p->at < p->end; p->at++) {
        bool has_two = p->at + 1 < p->end;
        if (has_two && memcmp(p->at, in_comment ? "*/" : "/*", 2) == 0) {
            in_comment = !in_comment;
            p->at++;
        } else if (!in_comment && *p->at != ' ' && *p->at != '\t') {
            if (*p->at == ';') /* the rest of the line is a comment */
                return 0;
            if (*p->at == 0) /* which must not look like the line's end */
                return '?';
            return *p->at;
        }
    }
    return 0;
}

bool parser_accept(Parser *p, const char *text)
{
    String token = string_from(text);
    if (!parser_peek(p) || !string_starts_with((String){p->at, (size_t)(p->end - p->at)}, token))
        return false;
    const char *after = p->at + token.length;
    if (after < p->end && syntax_is_word_byte(after[-1]) && syntax_is_word_byte(*after))
        return false;
    p->at = after;
    return true;
}

void parser_expect(Parser *p, const char *text)
{
    if (!parser_accept(p, text))
        FAIL(p, p->at, "expected '%s'", text);
}

static String read_word(Parser *p, bool with_dots)
{
    const char *start = p->at;
    while (p->at < p->end && (syntax_is_word_byte(*p->at) || (with_dots && (*p->at == '.' || *p->at == '$'))))
        p->at++;
    return (String){start, (size_t)(p->at - start)};
}

String parser_word(Parser *p)
{
    parser_peek(p);
    return read_word(p, false);
}

static String read_name(Parser *p)
{
    if (p->at == p->end || *p->at != '"')
        return read_word(p, true);
    Text name = {.arena = p->function->arena};
    for (const char *start = p->at++;; p->at++) {
        if (p->at == p->end)
            FAIL(p, start, "this name has no closing quote");
        if (*p->at == '"')
            break;
        bool escaped = *p->at == '\\' && p->end - p->at > 2 &&
                       (syntax_hex_digit(p->at[1]) | syntax_hex_digit(p->at[2])) >= 0;
        if (escaped) {
            text_char(&name, (char)(syntax_hex_digit(p->at[1]) * 16 + syntax_hex_digit(p->at[2])));
            p->at += 2;
        } else {
            text_char(&name, *p->at);
        }
    }
    p->at++;
    return text_view(&name);
}

static int64_t read_number(Parser *p, int64_t least, int64_t most)
{
    int64_t number;
    String word = parser_word(p);
    if (!syntax_read_number(word, &number) || number < least || number > most)
        FAIL(p, word.bytes, "expected a number from %lld to %lld", (long long)least, (long long)most);
    return number;
}

void parser_skip_parentheses(Parser *p)
{
    while (parser_peek(p) && *p->at != ')')
        p->at++;
    parser_expect(p, ")");
}

/* ---- Operands ---- */

String parser_label(Parser *p, String *name)
{
    String number = read_word(p, false);
    if (p->at < p->end && *p->at == '.') {
        p->at++;
        *name = read_name(p);
    }
    return number;
}

uint32_t parser_block(Parser *p)
{
    String name, number = parser_label(p, &name);
    const uint32_t *block = names_find(p->labels, number);
    if (!block)
        FAIL(p, number.bytes, "this function has no block bb.%.*s", STRING_ARGUMENTS(number));
    return *block;
}

/* As in sub2_sub3. */
static void read_parts(Parser *p, Operand *operand)
{
    String word = read_word(p, false);
    int64_t first = 0;
    Text expected = {.arena = p->arena};
    if (word.length > 3)
        syntax_read_number((String){word.bytes + 3, 1U + (word.length > 4 && syntax_is_digit(word.bytes[4]))},
                           &first);
    operand->part = (uint8_t)first;
    for (operand->width = 0; expected.length < word.length && operand->width < 32; operand->width++)
        text_format(&expected, operand->width ? "_sub%u" : "sub%u", operand->part + operand->width);
    if (!word.length || !string_equal(word, text_view(&expected)))
        FAIL(p, word.bytes, "expected a subregister such as sub0 or sub2_sub3");
}

RegisterClass *parser_class_of(Parser *p, uint32_t index)
{
    if (index & NAMED)
        return &p->named.items[index - NAMED];
    while (p->numbered.count <= index)
        ARRAY_PUSH(p->arena, p->numbered, NO_CLASS);
    return &p->numbered.items[index];
}

static uint32_t read_virtual_number(Parser *p)
{
    static const char *const lacking[] = {"stack", "fixed-stack", "const", "jump-table",
                                          "ir",    "ir-block",    NULL};
    if (p->at < p->end && syntax_is_digit(*p->at))
        return (uint32_t)read_number(p, 0, (int64_t)p->register_limit);
    String name = read_word(p, false);
    if (!name.length)
        FAIL(p, p->at, "expected a register's number or name");
    if (syntax_find(lacking, name) >= 0 && p->at < p->end && *p->at == '.')
        REFUSE(p, name.bytes, "LLVM's %%%.*s operands have no counterpart here", STRING_ARGUMENTS(name));
    uint32_t *index = names_find(p->register_names, name);
    if (!index) {
        names_add(p->arena, &p->register_names, name, index = ARENA_NEW(p->arena, uint32_t));
        *index = NAMED | p->named.count;
        ARRAY_PUSH(p->arena, p->named, NO_CLASS);
    }
    return *index;
}

/* A whole register's width stays 0 until every class is known. */
static void read_virtual(Parser *p, Operand *operand)
{
    operand->kind = OPERAND_VIRTUAL;
    operand->index = read_virtual_number(p);
    RegisterClass *known = parser_class_of(p, operand->index), class;
    if (parser_accept(p, "."))
        read_parts(p, operand);
    if (p->end - p->at < 2 || p->at[0] != ':' || p->at[1] == ':')
        return;
    p->at++;
    String name = read_word(p, false);
    if (!register_class_named(name, &class))
        FAIL(p, name.bytes, "'%.*s' is not a register class that minigcn has", STRING_ARGUMENTS(name));
    if (*known != NO_CLASS && *known != class)
        FAIL(p, name.bytes, "this register already has the class %s", register_classes[*known].name);
    *known = class;
}

void parser_physical(Parser *p, Operand *operand)
{
    String name = read_word(p, false);
    Register reg;
    unsigned width;
    if (syntax_find((const char *const[]){"noreg", "mode", NULL}, name) >= 0)
        return;
    if (!register_parse_mir(name, &reg, &width))
        FAIL(p, name.bytes - 1, "there is no register $%.*s", STRING_ARGUMENTS(name));
    *operand = operand_with(operand_physical(reg, width), operand->flags);
}

static void read_target_flags(Parser *p, Operand *operand)
{
    do {
        String word = parser_word(p);
        int flag = syntax_find(syntax_operand_flags, word),
            relocation = syntax_find(syntax_relocations, word);
        if (relocation >= 0)
            operand->part = (uint8_t)relocation;
        else if (flag >= 0 && TARGET_FLAGS >> flag & 1)
            operand->flags |= (uint16_t)(1 << flag);
        else
            FAIL(p, word.bytes, "unknown target flag");
    } while (parser_accept(p, ","));
    parser_expect(p, ")");
}

static void read_prefixes(Parser *p, Written *written)
{
    static const char *const idle[] = {"renamable", "early-clobber", "internal", NULL};
    for (;;) {
        String word = parser_word(p);
        int flag = syntax_find(syntax_operand_flags, word);
        bool defines = string_equal(word, STRING("implicit-def"));
        if (defines || string_equal(word, STRING("implicit"))) {
            written->is_implicit = true;
            written->operand.flags |= defines ? OPERAND_DEF : 0;
        } else if (flag >= 0 && REGISTER_STATES >> flag & 1) {
            written->operand.flags |= (uint16_t)(1 << flag);
        } else if (string_equal(word, STRING("target-flags")) && parser_accept(p, "(")) {
            read_target_flags(p, &written->operand);
        } else if (syntax_find(idle, word) < 0) {
            p->at = word.bytes;
            return;
        }
    }
}

/* What follows a symbol: + 4, - 4 or nothing. */
static int64_t read_addend(Parser *p)
{
    if (parser_accept(p, "+"))
        return read_number(p, 0, INT32_MAX);
    if (parser_peek(p) != '-')
        return 0;
    p->at++;
    return -read_number(p, 0, -(int64_t)INT32_MIN);
}

void parser_operand(Parser *p)
{
    Written written = {0};
    Operand *operand = &written.operand;
    read_prefixes(p, &written);
    written.at = p->at;
    if (parser_accept(p, "csr_amdgpu") || parser_accept(p, "csr_amdgpu_si_gfx")) {
        p->callee = p->at[-1] == 'x' ? CONVENTION_GFX : CONVENTION_C;
        return;
    }
    if (parser_accept(p, "%bb.")) {
        operand->kind = OPERAND_BLOCK;
        operand->index = parser_block(p);
    } else if (parser_accept(p, "%subreg.")) {
        written.is_subregister = true;
        read_parts(p, operand);
    } else if (parser_accept(p, "%")) {
        operand->part = 0;
        read_virtual(p, operand);
    } else if (parser_accept(p, "$")) {
        parser_physical(p, operand);
    } else if (parser_accept(p, "@")) {
        operand->kind = OPERAND_SYMBOL;
        operand->index = mir_symbol_named(p->reader, read_name(p));
        p->addend = read_addend(p);
    } else if (syntax_read_number(parser_word(p), &operand->immediate)) {
        operand->kind = OPERAND_IMMEDIATE;
    } else {
        FAIL(p, written.at, "expected an operand: a register, a 64-bit integer, a block or a symbol");
    }
    while (parser_accept(p, "(")) { /* a tie, or one of GlobalISel's types */
        if (parser_accept(p, "tied-def") && written.is_implicit)
            operand->flags |= OPERAND_TIED;
        parser_skip_parentheses(p);
    }
    /* LLVM says of every flat access that it reads flat_scratch, on any processor. */
    bool is_idle =
        operand->kind == OPERAND_NONE ||
        (operand->kind == OPERAND_PHYSICAL && operand->index == REG_FLAT_SCRATCH_LO && operand->width == 2);
    if (!written.is_implicit || !is_idle)
        ARRAY_PUSH(p->arena, p->written, written);
}

MirMemory parser_memory(Parser *p)
{
    MirMemory memory = {0};
    int scope = SCOPE_SYSTEM;
    while (parser_peek(p)) {
        String word = read_word(p, true);
        int flag = syntax_find(syntax_memory_flags, word);
        int ordering = syntax_find(syntax_orderings, word);
        if (flag >= 0) {
            memory.flags |= (uint8_t)(1 << flag);
        } else if (ordering >= 0) {
            memory.ordering = (uint8_t)MAX(memory.ordering, ordering);
        } else if (string_equal(word, STRING("object"))) {
            memory.object = (uint8_t)read_number(p, 0, UINT8_MAX);
        } else if (string_equal(word, STRING("syncscope")) && parser_accept(p, "(")) {
            scope = syntax_find(syntax_scopes, read_name(p));
            if (scope < 0) /* the widest is right for any other */
                scope = SCOPE_SYSTEM;
        } else if (!word.length && *p->at == '"') {
            read_name(p);
        } else if (!word.length) {
            p->at++;
        }
    }
    memory.scope = (uint8_t)(memory.ordering ? scope : 0);
    return memory;
}
