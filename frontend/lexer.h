/* The lexer: one token of look-ahead over LLVM's text. Keywords are plain words that the parser compares. */
#pragma once

#include "ir/spelling.h"

/* Punctuation is its own character. */
typedef enum {
    TOKEN_END = 256,
    TOKEN_WORD,
    TOKEN_TYPE, /* void, ptr, a float or an integer type */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_LABEL,
    TOKEN_LOCAL,
    TOKEN_GLOBAL,
    TOKEN_METADATA, /* its text is empty before a brace or a string */
    TOKEN_HASH,     /* an attribute group or a debug record */
} TokenKind;

typedef struct {
    int kind;
    Location location;
    String text;      /* without sigil, quotes or colon, and with escapes decoded */
    bool quoted;      /* %"1" is a name, but %1 is a number */
    bool starts_line; /* only spaces come before it */
    IrTypeKind type;  /* TOKEN_TYPE */
} Token;

typedef struct {
    Context *c;
    const char *start, *at, *end;
    Token token;
} Lexer;

/* Refuses a file that is not text, and reads the first token. */
void lexer_start(Lexer *lexer, Context *c, String source);
void lexer_next(Lexer *lexer);
/* Goes to a token that was seen before. */
void lexer_seek(Lexer *lexer, Location location);
/* At an opening bracket: goes to the token after its partner, without making tokens of what is between. */
void lexer_skip_brackets(Lexer *lexer);
void lexer_skip_line(Lexer *lexer);
_Noreturn void lexer_fail_expected(const Lexer *lexer, const char *what);

/* The place of the text in the table, or -1. */
int word_find(String text, const Word *words, size_t count);
#define WORD_FIND(text, words) word_find(text, words, COUNT_OF(words))

/* False unless the text is all digits and fits. */
bool lexer_decimal(String text, uint64_t *value);
/* Takes a number that is at most `limit`; a larger one is unsupported. */
uint64_t lexer_unsigned(Lexer *lexer, uint64_t limit, const char *what);

static inline int lexer_hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

static inline bool lexer_accept(Lexer *lexer, int kind)
{
    if (lexer->token.kind != kind)
        return false;
    lexer_next(lexer);
    return true;
}

static inline void lexer_expect(Lexer *lexer, char punctuation)
{
    if (!lexer_accept(lexer, punctuation))
        lexer_fail_expected(lexer, (char[]){'\'', punctuation, '\'', 0});
}

/* Takes a token of the given kind. */
static inline Token lexer_take(Lexer *lexer, int kind, const char *what)
{
    Token token = lexer->token;
    if (!lexer_accept(lexer, kind))
        lexer_fail_expected(lexer, what);
    return token;
}

static inline bool lexer_at_word(const Lexer *lexer, const char *word)
{
    return lexer->token.kind == TOKEN_WORD && string_equal(string_from(word), lexer->token.text);
}

static inline bool lexer_accept_word(Lexer *lexer, const char *word)
{
    return lexer_at_word(lexer, word) && lexer_accept(lexer, TOKEN_WORD);
}

static inline void lexer_expect_word(Lexer *lexer, const char *word)
{
    if (!lexer_accept_word(lexer, word))
        lexer_fail_expected(lexer, word);
}

/* Takes a word of the table and gives its place, or gives -1. */
static inline int lexer_accept_among(Lexer *lexer, const Word *words, size_t count)
{
    int index = lexer->token.kind == TOKEN_WORD ? word_find(lexer->token.text, words, count) : -1;
    if (index >= 0)
        lexer_next(lexer);
    return index;
}
#define LEXER_ACCEPT_AMONG(lexer, words) lexer_accept_among(lexer, words, COUNT_OF(words))
