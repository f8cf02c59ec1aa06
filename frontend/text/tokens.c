/* What the parser asks of tokens once they are made: to pass them, to read their numbers, and to report one
 * that was not expected. */
#include "frontend/text/lexer.h"

#include <inttypes.h>

void lexer_skip_item(Lexer *lexer)
{
    for (size_t depth = 0;; lexer_next(lexer)) {
        switch (lexer->token.kind) {
        case TOKEN_END: lexer_fail_expected(lexer, "a closing bracket");
        case '(':
        case '{':
        case '[':
        case '<': depth++; break;
        case ')':
        case '}':
        case ']':
        case '>':
            if (depth-- == 0)
                return;
            break;
        case ',':
            if (depth == 0)
                return;
            break;
        default: break;
        }
    }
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

void lexer_fail_punctuation(const Lexer *lexer, char punctuation)
{
    lexer_fail_expected(lexer, (char[]){'\'', punctuation, '\'', 0});
}

bool lexer_decimal(String text, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] < '0' || text.bytes[i] > '9' || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, (unsigned)(text.bytes[i] - '0'), &sum))
            return false;
    *value = sum;
    return text.length > 0;
}

/* In decimal, or in hexadecimal after u0x. */
static bool read_unsigned(String text, uint64_t *value)
{
    if (!string_starts_with(text, STRING("u0x")))
        return lexer_decimal(text, value);
    *value = 0;
    for (size_t i = 3; i < text.length; i++) {
        if (*value >> 60)
            return false;
        *value = *value << 4 | (uint64_t)lexer_hex_digit(text.bytes[i]);
    }
    return text.length > 3;
}

uint64_t lexer_unsigned(Lexer *lexer, uint64_t limit, const char *what)
{
    uint64_t value = lexer->token.number;
    if (lexer->token.kind != TOKEN_NUMBER ||
        (value == NO_NUMBER && !read_unsigned(lexer->token.text, &value)))
        lexer_fail_expected(lexer, what);
    if (value > limit)
        diag_fail(lexer->c, DIAG_UNSUPPORTED, lexer->token.location,
                  "%s of %" PRIu64 " is past the limit of %" PRIu64, what, value, limit);
    lexer_next(lexer);
    return value;
}
