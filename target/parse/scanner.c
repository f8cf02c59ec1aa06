/* The tokens of assembly. A statement is a line, and a comment starts with ';' or "//", or is C's. */
#include "target/parse/scanner.h"

#include <stdlib.h>

void asm_start_text(AsmScanner *s, LocatedText text)
{
    s->text = text;
    s->at = text.text.bytes;
    s->end = text.text.bytes + text.text.length;
}

static bool is_at(const AsmScanner *s, const char *at, String text)
{
    return string_starts_with((String){at, (size_t)(s->end - at)}, text);
}

static const char *line_end(const AsmScanner *s)
{
    const char *feed = memchr(s->at, '\n', (size_t)(s->end - s->at));
    return feed ? feed : s->end;
}

static void skip_block_comment(AsmScanner *s)
{
    const char *at = s->at + strlen("/*");
    for (; !is_at(s, at, STRING("*/")); at++)
        if (at == s->end)
            ASM_FAIL(s, s->at, "this comment has no end");
    s->at = at + strlen("*/");
}

char asm_peek(AsmScanner *s)
{
    while (s->at < s->end) {
        char byte = *s->at;
        if (byte == ' ' || byte == '\t' || byte == '\r')
            s->at++;
        else if (byte == ';' || (byte == '/' && is_at(s, s->at, STRING("//"))))
            s->at = line_end(s);
        else if (byte == '/' && is_at(s, s->at, STRING("/*")))
            skip_block_comment(s);
        else
            return byte;
    }
    return '\n';
}

const char *asm_next(AsmScanner *s)
{
    asm_peek(s);
    return s->at;
}

bool asm_accept(AsmScanner *s, char byte)
{
    if (asm_peek(s) != byte)
        return false;
    s->at++;
    return true;
}

void asm_expect(AsmScanner *s, char byte)
{
    if (!asm_accept(s, byte))
        ASM_FAIL(s, s->at, "expected '%c'", byte);
}

void asm_expect_end(AsmScanner *s)
{
    if (asm_peek(s) != '\n')
        ASM_FAIL(s, s->at, "expected the end of the line");
}

void asm_skip_line(AsmScanner *s)
{
    s->at = line_end(s);
    if (s->at < s->end)
        s->at++;
}

/* ---- Words ---- */

String asm_peek_word(AsmScanner *s)
{
    const char *end = asm_next(s);
    while (end < s->end && asm_is_word_byte(*end))
        end++;
    return (String){s->at, (size_t)(end - s->at)};
}

String asm_word(AsmScanner *s)
{
    String word = asm_peek_word(s);
    s->at += word.length;
    return word;
}

bool asm_accept_word(AsmScanner *s, const char *word)
{
    if (asm_peek(s) != word[0] || !asm_word_is(asm_peek_word(s), word))
        return false;
    s->at += strlen(word);
    return true;
}

bool asm_accept_opening(AsmScanner *s, const char *word, char byte)
{
    const char *start = asm_next(s);
    if (asm_accept_word(s, word) && asm_accept(s, byte))
        return true;
    s->at = start;
    return false;
}

/* ---- Strings ---- */

static char read_escaped_number(AsmScanner *s, unsigned base, size_t most_digits)
{
    const char *start = s->at;
    unsigned value = 0;
    for (; s->at < s->end && (size_t)(s->at - start) < most_digits && digit_value(*s->at) < base; s->at++)
        value = value * base + digit_value(*s->at);
    if (s->at == start)
        ASM_FAIL(s, start, "this is not an escape that a string can have");
    return (char)value;
}

/* After the backslash. */
static char read_escape(AsmScanner *s)
{
    static const char escapes[][2] = {{'n', '\n'}, {'t', '\t'}, {'r', '\r'}, {'b', '\b'},
                                      {'f', '\f'}, {'"', '"'},  {'\\', '\\'}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (*s->at == escapes[i][0]) {
            s->at++;
            return escapes[i][1];
        }
    }
    if (*s->at != 'x')
        return read_escaped_number(s, 8, 3);
    s->at++;
    return read_escaped_number(s, 16, SIZE_MAX);
}

String asm_string(AsmScanner *s)
{
    const char *start = asm_next(s);
    asm_expect(s, '"');
    Text text = {.arena = s->arena};
    while (s->at < s->end) {
        char byte = *s->at++;
        if (byte == '"')
            return (String){text_terminated(&text), text.length};
        if (byte == '\\' && s->at < s->end)
            byte = read_escape(s);
        text_char(&text, byte);
    }
    ASM_FAIL(s, start, "this string has no closing quote");
}

String asm_name(AsmScanner *s)
{
    const char *start = asm_next(s);
    String name = asm_peek(s) == '"' ? asm_string(s) : asm_word(s);
    if (!name.length || memchr(name.bytes, 0, name.length))
        ASM_FAIL(s, start, "expected a name");
    return name;
}

/* ---- Numbers ---- */

static String take_digits(const AsmScanner *s, const char **at)
{
    const char *start = *at;
    while (*at < s->end && asm_is_digit(**at))
        (*at)++;
    return (String){start, (size_t)(*at - start)};
}

static bool take_byte(const AsmScanner *s, const char **at, char byte)
{
    if (*at == s->end || **at != byte)
        return false;
    (*at)++;
    return true;
}

/* After the e. Beyond the limit every float is zero or infinite anyway. */
static bool take_exponent(const AsmScanner *s, const char **at, int64_t *exponent)
{
    bool is_negative = take_byte(s, at, '-');
    if (!is_negative)
        take_byte(s, at, '+');
    String digits = take_digits(s, at);
    for (size_t i = 0; i < digits.length && *exponent < INT32_MAX; i++)
        *exponent = *exponent * 10 + digit_value(digits.bytes[i]);
    if (is_negative)
        *exponent = -*exponent;
    return digits.length > 0;
}

bool asm_accept_float(AsmScanner *s, double *value)
{
    const char *at = asm_next(s);
    bool is_negative = take_byte(s, &at, '-');
    String whole = take_digits(s, &at);
    bool has_point = take_byte(s, &at, '.');
    String fraction = take_digits(s, &at);
    int64_t exponent = 0;
    bool has_exponent = take_byte(s, &at, 'e') || take_byte(s, &at, 'E');
    if (has_exponent && !take_exponent(s, &at, &exponent))
        return false;
    if (whole.length + fraction.length == 0 || !(has_point || has_exponent) ||
        (at < s->end && asm_is_word_byte(*at)))
        return false;

    /* strtod takes its decimal point from the locale, so it is given none. */
    Text plain = {.arena = s->arena};
    text_put(&plain, is_negative ? "-" : "");
    text_string(&plain, whole);
    text_string(&plain, fraction);
    text_char(&plain, 'e');
    text_signed(&plain, exponent - (int64_t)fraction.length);
    *value = strtod(text_terminated(&plain), NULL);
    s->at = at;
    return true;
}

uint64_t asm_unsigned(AsmScanner *s)
{
    String word = asm_word(s);
    unsigned base = 10;
    size_t first = 0;
    if (word.length > 2 && word.bytes[0] == '0' && !asm_is_digit(word.bytes[1])) {
        char letter = (char)(word.bytes[1] | ' ');
        base = letter == 'b' ? 2 : 16;
        first = letter == 'b' || letter == 'x' ? 2 : word.length;
    } else if (word.length > 1 && word.bytes[0] == '0') {
        base = 8;
    }
    if (first == word.length)
        ASM_FAIL(s, word.bytes, "expected an integer");
    uint64_t value = 0;
    for (size_t i = first; i < word.length; i++) {
        unsigned digit = digit_value(word.bytes[i]);
        if (digit >= base)
            ASM_FAIL(s, word.bytes, "expected an integer");
        if (value > (UINT64_MAX - digit) / base)
            ASM_FAIL(s, word.bytes, "this number does not fit in 64 bits");
        value = value * base + digit;
    }
    return value;
}
