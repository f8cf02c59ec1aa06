/* The lexer. It copies nothing but strings that hold escapes, and reads short words and numbers as one 64-bit
 * integer. */
#include "frontend/text/lexer.h"

#include "ir/limits.h"

/* Keeps a rare path from slowing the common one that calls it. */
#define APART __attribute__((noinline)) static

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_space(char c)
{
    return c == ' ' || c == 0 || (c >= '\t' && c <= '\r');
}

static Location location_of(const Lexer *lexer, const char *at)
{
    return (Location)(at - lexer->start + 1);
}

SCAN_INLINE Flags line_ends(Bytes b)
{
    return (Flags)((b == '\n') | (b == '\r'));
}

static const char *end_of_line(const Lexer *lexer, const char *at)
{
    return scan_until(at, lexer->end, line_ends);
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
    if (memchr(text.bytes, '\\', text.length))
        text = decode_escapes(&lexer->c->module, text);
    lexer->token =
        (Token){lexer->token.kind, lexer->token.location, text, lexer_head(text), NO_NUMBER, .quoted = true};
    lexer->at = closing + 1;
}

static inline bool take_byte(Lexer *lexer, char byte)
{
    if (lexer->at == lexer->end || *lexer->at != byte)
        return false;
    lexer->at++;
    return true;
}

static inline size_t take_name(Lexer *lexer, const char *at, ScannedName name)
{
    lexer->token.text = (String){at, name.length};
    lexer->token.head = name.head;
    lexer->token.quoted = false;
    lexer->at = at + name.length;
    return name.length;
}

APART void read_string(Lexer *lexer, const char *at)
{
    read_quoted(lexer, at);
    lexer->token.kind = take_byte(lexer, ':') ? TOKEN_LABEL : TOKEN_STRING;
}

APART void read_quoted_symbol(Lexer *lexer, const char *at)
{
    if (take_byte(lexer, '"'))
        read_quoted(lexer, at);
    if (lexer->token.quoted && !lexer->token.text.length)
        diag_fail(lexer->c, DIAG_UNSUPPORTED, lexer->token.location, "an empty name");
    if (!lexer->token.text.length)
        diag_fail(lexer->c, DIAG_INVALID, lexer->token.location, "expected a name after '%c'", at[-1]);
}

/* ---- Tokens that have no space after them ----
 * A token is first scanned as far as a name could go. In LLVM some end sooner: "4x" is 4 and x, "%0to" is %0
 * and to, and "i32-1" is i32 and -1. */

static size_t skip_digits(String text, size_t from)
{
    while (from < text.length && is_digit(text.bytes[from]))
        from++;
    return from;
}

static size_t skip_hex_digits(String text, size_t from)
{
    while (from < text.length && lexer_hex_digit(text.bytes[from]) >= 0)
        from++;
    return from;
}

static bool is_sign(char c)
{
    return c == '+' || c == '-';
}

static size_t number_length(String text)
{
    if (text.length > 2 && string_starts_with(text, STRING("0x"))) {
        size_t first = text.bytes[2] >= 'H' && text.bytes[2] <= 'R' ? 3 : 2; /* after the type's letter */
        return skip_hex_digits(text, first);
    }
    size_t length = skip_digits(text, 1);
    if (length == text.length || text.bytes[length] != '.')
        return length;
    length = skip_digits(text, length + 1);
    if (length + 1 >= text.length || (text.bytes[length] | 0x20) != 'e')
        return length;
    size_t exponent = length + 1;
    if (is_sign(text.bytes[exponent]))
        exponent++;
    size_t end = skip_digits(text, exponent);
    return end > exponent ? end : length;
}

static void shorten_token(Lexer *lexer, size_t length)
{
    String text = {lexer->token.text.bytes, length};
    take_name(lexer, text.bytes, (ScannedName){length, lexer_head(text)});
}

APART void end_at_last_digit(Lexer *lexer, size_t first_digit)
{
    Token *token = &lexer->token;
    shorten_token(lexer, skip_digits(token->text, first_digit));
    token->number =
        scan_digits((ScannedName){token->text.length - first_digit, token->head >> 8 * first_digit});
}

/* A metadata name is never quoted, but it may hold escapes. */
APART void read_escaped_name(Lexer *lexer, const char *start)
{
    while (take_byte(lexer, '\\'))
        lexer->at += scan_name(lexer->at, lexer->end).length;
    lexer->token.text = decode_escapes(&lexer->c->module, (String){start, (size_t)(lexer->at - start)});
    lexer->token.head = lexer_head(lexer->token.text);
}

/* ---- Tokens ---- */

/* What follows a sigil. */
APART void read_symbol(Lexer *lexer, TokenKind kind, const char *at)
{
    ScannedName name = scan_name(at, lexer->end);
    lexer->token.kind = kind;
    lexer->token.number = scan_digits(name);
    take_name(lexer, at, name);
    if (!name.length && (kind == TOKEN_LOCAL || kind == TOKEN_GLOBAL))
        read_quoted_symbol(lexer, at);
    else if (lexer->token.number == NO_NUMBER && is_digit((char)name.head))
        end_at_last_digit(lexer, 0);
}

APART void read_metadata_name(Lexer *lexer, const char *at)
{
    read_symbol(lexer, TOKEN_METADATA, at);
    if (lexer->at < lexer->end && *lexer->at == '\\')
        read_escaped_name(lexer, at);
}

/* Or a label that starts as one does. */
APART void read_number(Lexer *lexer, const char *at)
{
    Token *token = &lexer->token;
    ScannedName number = scan_number(at, lexer->end);
    token->number = scan_digits(number);
    take_name(lexer, at, number);
    token->kind = take_byte(lexer, ':') ? TOKEN_LABEL : TOKEN_NUMBER;
    if (token->number != NO_NUMBER || token->kind == TOKEN_LABEL)
        return;
    size_t length = number_length(token->text);
    if (length < number.length)
        shorten_token(lexer, length);
}

/* A keyword, a hexadecimal integer, or a float's type that a minus sign follows. */
APART void read_unusual_word(Lexer *lexer)
{
    static const Word types[] = {[IR_TYPE_HALF] = "half",
                                 [IR_TYPE_BFLOAT] = "bfloat",
                                 [IR_TYPE_FLOAT] = "float",
                                 [IR_TYPE_DOUBLE] = "double"};
    Token *token = &lexer->token;
    String text = token->text;
    if (string_starts_with(text, STRING("u0x")) || string_starts_with(text, STRING("s0x"))) {
        token->kind = TOKEN_NUMBER;
        shorten_token(lexer, skip_hex_digits(text, 3));
        return;
    }
    const char *minus = memchr(text.bytes, '-', text.length);
    int type = minus ? WORD_FIND(((String){text.bytes, (size_t)(minus - text.bytes)}), types) : -1;
    if (type >= 0) {
        token->kind = TOKEN_TYPE;
        token->type = (uint8_t)type;
        shorten_token(lexer, (size_t)(minus - text.bytes));
    }
}

/* Letters have the bit 0x40, which digits and signs lack. */
static inline bool starts_with_letters(uint64_t head)
{
    const uint64_t each_byte = UINT64_MAX / 0xff;
    return !(head & each_byte * 0x20 & ~(head >> 1));
}

/* The usual spelling of an address space joins the token. The parser reads any other. */
static inline uint32_t take_address_space(Lexer *lexer)
{
    static const char usual[] = " addrspace(";
    const char *digit = lexer->at + MIN(lexer->end - lexer->at, (ptrdiff_t)sizeof usual - 1);
    if (lexer->end - digit < 2 || memcmp(lexer->at, usual, sizeof usual - 1) != 0 || digit[1] != ')' ||
        (*digit != '1' && (*digit < '3' || *digit > '5')))
        return NO_NUMBER;
    lexer->at = digit + 2;
    return (uint32_t)(*digit - '0');
}

/* A label, a type, a word, or else a stray byte. */
APART void read_word(Lexer *lexer, const char *at)
{
    Token *token = &lexer->token;
    size_t length = take_name(lexer, at, scan_name(at, lexer->end));
    token->number = NO_NUMBER;
    token->kind = TOKEN_TYPE;
    if (!length) {
        token->kind = (unsigned char)*at;
        token->text.length = 1;
        lexer->at++;
    } else if (take_byte(lexer, ':')) {
        token->kind = TOKEN_LABEL;
    } else if (*at == 'i' && is_digit((char)(token->head >> 8))) {
        token->type = IR_TYPE_INTEGER;
        token->number = scan_digits((ScannedName){length - 1, token->head >> 8});
        if (token->number == NO_NUMBER)
            end_at_last_digit(lexer, 1);
    } else if (token_is(token, "ptr")) {
        token->type = IR_TYPE_POINTER;
        token->number = take_address_space(lexer);
    } else if (token_is(token, "float")) {
        token->type = IR_TYPE_FLOAT;
    } else if (token_is(token, "double")) {
        token->type = IR_TYPE_DOUBLE;
    } else if (token_is(token, "half")) {
        token->type = IR_TYPE_HALF;
    } else if (token_is(token, "bfloat")) {
        token->type = IR_TYPE_BFLOAT;
    } else if (token_is(token, "void")) {
        token->type = IR_TYPE_VOID;
    } else {
        token->kind = TOKEN_WORD;
        if (!starts_with_letters(token->head))
            read_unusual_word(lexer);
    }
}

static const char *end_of_block_comment(const Lexer *lexer, const char *opening)
{
    for (const char *at = opening + 2; at + 1 < lexer->end; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    diag_fail(lexer->c, DIAG_INVALID, location_of(lexer, opening), "this comment has no end");
}

static inline void read_punctuation(Lexer *lexer, const char *at)
{
    lexer->token.kind = (unsigned char)*at;
    lexer->token.text = (String){at, 1};
    lexer->at = at + 1;
}

/* Passes all the comments and space that follow, so that the lexer_next at its end never comes back here. */
APART void skip_comment(Lexer *lexer, const char *at)
{
    while (at < lexer->end) {
        if (*at == ';')
            at = end_of_line(lexer, at);
        else if (*at == '/' && at + 1 < lexer->end && at[1] == '*')
            at = end_of_block_comment(lexer, at);
        else if (is_space(*at))
            at++;
        else
            break;
    }
    lexer->at = at;
    lexer->token.location = location_of(lexer, at);
    if (at < lexer->end && *at == '/')
        read_punctuation(lexer, at);
    else
        lexer_next(lexer);
}

/* All that lexer_next leaves: punctuation, numbers, strings, comments and rarer names. */
static void read_other_token(Lexer *lexer, const char *at)
{
    if (is_digit(*at) || is_sign(*at)) {
        read_number(lexer, at);
        return;
    }
    /* clang-format off */
    switch (*at) {
    case '(': case ')': case '<': case '>': case '[': case ']': case '*': read_punctuation(lexer, at); break;
    case ';': case '/': skip_comment(lexer, at); break;
    case '@': read_symbol(lexer, TOKEN_GLOBAL, at + 1); break;
    case '!': read_metadata_name(lexer, at + 1); break;
    case '#': read_symbol(lexer, TOKEN_HASH, at + 1); break;
    case '"': read_string(lexer, at); break;
    default: read_word(lexer, at); break;
    }
    /* clang-format on */
}

/* The commonest tokens are tried first. */
void lexer_next(Lexer *lexer)
{
    for (const char *at = lexer->at; at != lexer->end; at++) {
        if (*at == ' ')
            continue;
        lexer->token.location = location_of(lexer, at);
        if (*at >= 'a')
            read_word(lexer, at);
        else if (*at == '%')
            read_symbol(lexer, TOKEN_LOCAL, at + 1);
        else if (*at == ',' || *at == '=')
            read_punctuation(lexer, at);
        else if (is_space(*at))
            continue;
        else
            read_other_token(lexer, at);
        return;
    }
    lexer->token = (Token){TOKEN_END, location_of(lexer, lexer->end), {lexer->end, 0}};
    lexer->at = lexer->end;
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
        case ';': at = end_of_line(lexer, at) - 1; break;
        case '/':
            if (at + 1 < lexer->end && at[1] == '*')
                at = end_of_block_comment(lexer, at) - 1;
            break;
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

SCAN_INLINE Flags body_marks(Bytes b)
{
    return (Flags)((b == '{') | (b == '}') | (b == '"') | (b == ';') | (b == '/') | (b == '@') | (b == '('));
}

static bool is_in_name(char byte)
{
    return (byte | 0x20) >= 'a' ? (byte | 0x20) <= 'z' || byte == '_'
                                : (byte >= '0' && byte <= '9') || byte == '.' || byte == '-' || byte == '$';
}

/* Whether the bracket may open the arguments of a call through a pointer, which may reach any function. */
static bool may_follow_pointer(const char *bracket)
{
    static const Word pointers[] = {"null", "undef", "poison", "zeroinitializer"};
    const char *end = bracket;
    while ((unsigned char)end[-1] <= ' ')
        end--;
    const char *start = end;
    while (is_in_name(start[-1]))
        start--;
    if (start[-1] == '%' || start[-1] == '"' || start[-1] == ')')
        return true;
    return start[-1] != '@' && WORD_FIND(((String){start, (size_t)(end - start)}), pointers) >= 0;
}

bool lexer_skip_closed_body(Lexer *lexer)
{
    size_t depth = 1;
    for (const char *at = lexer->at;; at++) {
        at = scan_until(at, lexer->end, body_marks);
        if (at == lexer->end)
            return false;
        String rest = {at, (size_t)(lexer->end - at)};
        if (*at == '/' || (*at == '@' && !string_starts_with(rest, STRING("@llvm."))))
            return false;
        if (*at == '@' && string_starts_with(rest, STRING("@llvm.amdgcn.reloc"))) /* it names a symbol */
            return false;
        if (*at == '(') {
            bool holds_number = rest.length > 1 && at[1] >= '0' && at[1] <= '9'; /* as in addrspace(1) */
            if (!holds_number && may_follow_pointer(at))
                return false;
        } else if (*at == '"') {
            at = memchr(at + 1, '"', rest.length - 1);
            if (!at)
                return false;
        } else if (*at == ';') {
            at = end_of_line(lexer, at) - 1;
        } else if (*at == '{') {
            depth++;
        } else if (*at == '}' && --depth == 0) {
            /* A brace within a line may be a stray one, which only the parser can blame in its place. */
            if (at[-1] != '\n' && at[-1] != '\r')
                return false;
            lexer_seek(lexer, location_of(lexer, at + 1));
            return true;
        }
    }
}

String lexer_text_between(const char *start, const char *end)
{
    bool is_closed =
        end > start && ((unsigned char)end[-1] <= ' ' || end[-1] == '>' || end[-1] == '(' || end[-1] == ')');
    return (String){start, is_closed ? (size_t)(end - start) : 0};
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
    lexer->guesses = ARENA_ARRAY(&c->module, uint8_t, 1 << LEXER_GUESS_BITS);
    lexer_seek(lexer, string_starts_with(source, STRING("\xef\xbb\xbf")) ? 4 : 1);
}
