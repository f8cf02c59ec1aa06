/* The lexer. It reads each byte once and copies nothing but strings that hold escapes. */
#include "frontend/lexer.h"

#include "ir/limits.h"

#include <inttypes.h>

/* Letters, digits, "$-._" and every byte beyond ASCII. */
static bool is_name_byte(char c)
{
    static const uint64_t set[4] = {0x03ff601000000000, 0x07fffffe87fffffe, UINT64_MAX, UINT64_MAX};
    return bitset_has(set, (unsigned char)c);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static Location location_of(const Lexer *lexer, const char *at)
{
    return (Location)(at - lexer->start + 1);
}

static const char *end_of_name(const char *at, const char *end)
{
    while (at < end && is_name_byte(*at))
        at++;
    return at;
}

static const char *end_of_line(const char *at, const char *end)
{
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

static const char *closing_quote(const Lexer *lexer, const char *opening)
{
    const char *closing = memchr(opening + 1, '"', (size_t)(lexer->end - opening - 1));
    if (!closing)
        diag_fail(lexer->c, DIAG_INVALID, location_of(lexer, opening), "this string has no closing quote");
    return closing;
}

static String decode_escapes(Arena *arena, String raw)
{
    char *bytes = ARENA_UNCLEARED(arena, char, raw.length);
    size_t length = 0;
    for (size_t i = 0; i < raw.length; i++) {
        const char *at = raw.bytes + i;
        char byte = *at;
        if (byte == '\\' && i + 1 < raw.length && at[1] == '\\') {
            i++;
        } else if (byte == '\\' && i + 2 < raw.length && lexer_hex_digit(at[1]) >= 0 &&
                   lexer_hex_digit(at[2]) >= 0) {
            byte = (char)(lexer_hex_digit(at[1]) * 16 + lexer_hex_digit(at[2]));
            i += 2;
        }
        bytes[length++] = byte;
    }
    return (String){bytes, length};
}

static void read_quoted(Lexer *lexer, const char *opening)
{
    const char *closing = closing_quote(lexer, opening);
    String text = {opening + 1, (size_t)(closing - opening - 1)};
    lexer->token.text =
        memchr(text.bytes, '\\', text.length) ? decode_escapes(&lexer->c->module, text) : text;
    lexer->token.quoted = true;
    lexer->at = closing + 1;
}

static void read_name(Lexer *lexer, const char *at)
{
    lexer->at = end_of_name(at, lexer->end);
    lexer->token.text = (String){at, (size_t)(lexer->at - at)};
}

static bool take_byte(Lexer *lexer, char byte)
{
    bool found = lexer->at < lexer->end && *lexer->at == byte;
    lexer->at += found;
    return found;
}

static void read_symbol(Lexer *lexer, TokenKind kind, const char *at)
{
    lexer->token.kind = kind;
    if (at < lexer->end && *at == '"')
        read_quoted(lexer, at);
    else
        read_name(lexer, at);
    if (!lexer->token.text.length)
        diag_fail(lexer->c, DIAG_INVALID, lexer->token.location, "expected a name after '%c'", at[-1]);
}

static bool is_type_word(String word, IrTypeKind *kind)
{
    switch (word.bytes[0]) {
    case 'i': *kind = IR_TYPE_INTEGER; return word.length > 1 && is_digit(word.bytes[1]);
    case 'p': *kind = IR_TYPE_POINTER; return string_equal(STRING("ptr"), word);
    case 'f': *kind = IR_TYPE_FLOAT; return string_equal(STRING("float"), word);
    case 'h': *kind = IR_TYPE_HALF; return string_equal(STRING("half"), word);
    case 'd': *kind = IR_TYPE_DOUBLE; return string_equal(STRING("double"), word);
    case 'b': *kind = IR_TYPE_BFLOAT; return string_equal(STRING("bfloat"), word);
    case 'v': *kind = IR_TYPE_VOID; return string_equal(STRING("void"), word);
    default: return false;
    }
}

/* A label, a number, a type or a word. */
static void read_bare(Lexer *lexer, const char *at)
{
    Token *token = &lexer->token;
    const char *stop = end_of_name(at + 1, lexer->end);
    bool is_number = is_digit(*at) || *at == '-' || *at == '+';
    if (is_number && stop < lexer->end && *stop == '+')
        stop = end_of_name(stop + 1, lexer->end); /* an exponent's sign */
    token->text = (String){at, (size_t)(stop - at)};
    lexer->at = stop;
    if (take_byte(lexer, ':'))
        token->kind = TOKEN_LABEL;
    else if (is_number)
        token->kind = TOKEN_NUMBER;
    else
        token->kind = is_type_word(token->text, &token->type) ? TOKEN_TYPE : TOKEN_WORD;
}

static const char *end_of_block_comment(const Lexer *lexer, const char *opening)
{
    for (const char *at = opening + 2; at + 1 < lexer->end; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    diag_fail(lexer->c, DIAG_INVALID, location_of(lexer, opening), "this comment has no end");
}

static const char *skip_space(Lexer *lexer)
{
    const char *at = lexer->at, *end = lexer->end;
    lexer->token.starts_line = false;
    while (at < end) {
        if (*at == ' ') {
            at++;
        } else if (*at > ';') {
            break;
        } else if (*at >= '\t' && *at <= '\r') {
            lexer->token.starts_line |= *at != '\t';
            at++;
        } else if (*at == ';') {
            at = end_of_line(at, end);
        } else if (*at == '/' && at + 1 < end && at[1] == '*') {
            at = end_of_block_comment(lexer, at);
        } else {
            break;
        }
    }
    return at;
}

void lexer_next(Lexer *lexer)
{
    Token *token = &lexer->token;
    const char *at = skip_space(lexer);
    token->location = location_of(lexer, at);
    token->quoted = false;
    if (at == lexer->end) {
        token->kind = TOKEN_END;
        token->text = (String){at, 0};
        lexer->at = at;
    } else if (is_name_byte(*at) || *at == '+') {
        read_bare(lexer, at);
    } else if (*at == '%' || *at == '@') {
        read_symbol(lexer, *at == '%' ? TOKEN_LOCAL : TOKEN_GLOBAL, at + 1);
    } else if (*at == '!' || *at == '#') {
        token->kind = *at == '!' ? TOKEN_METADATA : TOKEN_HASH;
        read_name(lexer, at + 1);
    } else if (*at == '"') {
        read_quoted(lexer, at);
        token->kind = take_byte(lexer, ':') ? TOKEN_LABEL : TOKEN_STRING;
    } else {
        token->kind = (unsigned char)*at;
        token->text = (String){at, 1};
        lexer->at = at + 1;
    }
}

void lexer_seek(Lexer *lexer, Location location)
{
    lexer->at = lexer->start + location - 1;
    lexer_next(lexer);
}

void lexer_skip_brackets(Lexer *lexer)
{
    if (lexer->token.kind != '(' && lexer->token.kind != '{' && lexer->token.kind != '[')
        lexer_fail_expected(lexer, "an opening bracket");
    size_t depth = 1;
    for (const char *at = lexer->at; at < lexer->end; at++) {
        switch (*at) {
        case '"': at = closing_quote(lexer, at); break;
        case ';': at = end_of_line(at, lexer->end) - 1; break;
        case '(':
        case '{':
        case '[': depth++; break;
        case ')':
        case '}':
        case ']':
            if (--depth == 0) {
                lexer_seek(lexer, location_of(lexer, at + 1));
                return;
            }
            break;
        default: break;
        }
    }
    diag_fail(lexer->c, DIAG_INVALID, lexer->token.location, "this bracket is never closed");
}

void lexer_skip_line(Lexer *lexer)
{
    do
        lexer_next(lexer);
    while (!lexer->token.starts_line && lexer->token.kind != TOKEN_END);
}

static void refuse_other_formats(Context *c, String source)
{
    if (source.length > LIMIT_SOURCE_BYTES)
        diag_fail(c, DIAG_UNSUPPORTED, 1, "the input is larger than %d bytes", LIMIT_SOURCE_BYTES);
    if (string_starts_with(source, STRING("BC\xc0\xde")) ||
        string_starts_with(source, STRING("\xde\xc0\x17\x0b")))
        diag_fail(c, DIAG_UNSUPPORTED, 1, "this is LLVM bitcode; turn it into text with llvm-dis");
    if (string_starts_with(source, STRING("\177ELF")))
        diag_fail(c, DIAG_UNSUPPORTED, 1, "this is an ELF object, not LLVM IR; use clang -S -emit-llvm");
    if (string_starts_with(source, STRING("\xff\xfe")) || string_starts_with(source, STRING("\xfe\xff")) ||
        (source.length >= 2 && !source.bytes[0] != !source.bytes[1]))
        diag_fail(c, DIAG_UNSUPPORTED, 1, "this file is in UTF-16 or UTF-32; save it as UTF-8");
}

void lexer_start(Lexer *lexer, Context *c, String source)
{
    refuse_other_formats(c, source);
    const char *start = source.length ? source.bytes : "";
    *lexer = (Lexer){.c = c, .start = start, .end = start + source.length};
    lexer_seek(lexer, string_starts_with(source, STRING("\xef\xbb\xbf")) ? 4 : 1);
}

void lexer_fail_expected(const Lexer *lexer, const char *what)
{
    const Token *token = &lexer->token;
    if (token->kind == TOKEN_END)
        diag_fail(lexer->c, DIAG_INVALID, token->location, "expected %s, but the file ends here", what);
    if (token->kind < ' ' || token->kind == 0x7f)
        diag_fail(lexer->c, DIAG_INVALID, token->location, "expected %s, found the control character 0x%02x",
                  what, (unsigned)token->kind);
    const char *first = lexer->start + token->location - 1;
    int length = (int)MIN(lexer->at - first, 60);
    const char *hint = "";
    for (int i = 0; i < length && !token->quoted; i++)
        if (first[i] & 0x80)
            hint = ", which holds a character beyond ASCII (a no-break space or a curly quote?)";
    diag_fail(lexer->c, DIAG_INVALID, token->location, "expected %s, found '%.*s'%s", what, length, first,
              hint);
}

int word_find(String text, const Word *words, size_t count)
{
    if (!text.length || text.length >= sizeof(Word) || !text.bytes[text.length - 1])
        return -1;
    size_t last = text.length - 1;
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i];
        if (word[last] != text.bytes[last] || word[last + 1])
            continue;
        size_t same = 0;
        while (same < last && word[same] == text.bytes[same])
            same++;
        if (same == last)
            return (int)i;
    }
    return -1;
}

bool lexer_decimal(String text, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.length; i++)
        if (!is_digit(text.bytes[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, (unsigned)(text.bytes[i] - '0'), &sum))
            return false;
    *value = sum;
    return text.length > 0;
}

uint64_t lexer_unsigned(Lexer *lexer, uint64_t limit, const char *what)
{
    uint64_t value;
    if (lexer->token.kind != TOKEN_NUMBER || !lexer_decimal(lexer->token.text, &value))
        lexer_fail_expected(lexer, what);
    if (value > limit)
        diag_fail(lexer->c, DIAG_UNSUPPORTED, lexer->token.location,
                  "%s of %" PRIu64 " is past the limit of %" PRIu64, what, value, limit);
    lexer_next(lexer);
    return value;
}
