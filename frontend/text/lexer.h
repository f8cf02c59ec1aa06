/* The lexer: one token of look-ahead over LLVM's text. Keywords are plain words that the parser compares. */
#pragma once

#include "frontend/text/scan.h"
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
    String text;   /* without sigil, quotes or colon, and with escapes decoded */
    uint64_t head; /* lexer_head of the text, so that most comparisons take one instruction */
    uint32_t
        number; /* the text's value, if it is a few bare digits; an integer type's width; a pointer's space */
    uint8_t type; /* TOKEN_TYPE: an IrTypeKind */
    bool quoted;  /* %"1" is a name, but %1 is a number */
} Token;

enum { LEXER_GUESS_BITS = 10 };

typedef struct {
    Context *c;
    const char *start;
    const char *at;
    const char *end;
    Token token;
    uint8_t *guesses; /* by a hash of a word: its place in the table where it was last found */
} Lexer;

/* The first eight bytes, padded with zeros. For a literal it is a constant. */
SCAN_INLINE uint64_t lexer_head(String text)
{
    uint64_t head = 0;
    if (text.length >= sizeof head) {
        memcpy(&head, text.bytes, sizeof head);
        return head;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof head; i++)
        head |= i < text.length ? (uint64_t)(unsigned char)text.bytes[i] << 8 * i : 0;
    return head;
}

static inline uint64_t lexer_hash(uint64_t key, unsigned bits)
{
    return (key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

/* Refuses a file that is not text, and reads the first token. */
void lexer_start(Lexer *lexer, Context *c, String source);
void lexer_next(Lexer *lexer);
/* Goes to a token that was seen before. */
void lexer_seek(Lexer *lexer, Location location);
/* At an opening bracket: goes to the token after its partner, without making tokens of what is between. */
void lexer_skip_brackets(Lexer *lexer);
/* The same at the brace of a function's body, if that plainly names no symbols but intrinsics and its
 * closing brace starts a line. Otherwise it stays where it is, and gives false. */
bool lexer_skip_closed_body(Lexer *lexer);
/* Goes to the comma or the closing bracket that ends an item of a list. */
void lexer_skip_item(Lexer *lexer);
/* A part of the source that ends at a token, for lexer_accept_text. It is empty if the token before could
 * go on there. */
String lexer_text_between(const char *start, const char *end);
_Noreturn void lexer_fail_expected(const Lexer *lexer, const char *what);

/* The place of the text in the table, or -1. */
int word_find(String text, const Word *words, size_t count);
#define WORD_FIND(text, words) word_find(text, words, COUNT_OF(words))
/* Whether the token is that word, or a label that is spelled so. */
bool word_is(const Word word, const Token *token);
/* The place of the current token, which must be a word. */
int lexer_find(const Lexer *lexer, const Word *words, size_t count);
#define LEXER_FIND(lexer, words) lexer_find(lexer, words, COUNT_OF(words))

/* False unless the text is all digits and fits. */
bool lexer_decimal(String text, uint64_t *value);
/* Takes a number that is at most `limit`; a larger one is unsupported. */
uint64_t lexer_unsigned(Lexer *lexer, uint64_t limit, const char *what);

/* Without a branch on digit or letter, which the digits of a float would defeat. */
static inline int lexer_hex_digit(char c)
{
    bool is_hex = ((unsigned)(c - '0') < 10) | ((unsigned)((c | 0x20) - 'a') < 6);
    return is_hex ? (c & 0xf) + 9 * (c >> 6) : -1;
}

static inline bool lexer_accept(Lexer *lexer, int kind)
{
    if (lexer->token.kind != kind)
        return false;
    lexer_next(lexer);
    return true;
}

static inline const char *lexer_token_start(const Lexer *lexer)
{
    return lexer->start + lexer->token.location - 1;
}

/* If the source has this earlier text of its own at `at`, which is between tokens, goes to the token after
 * it. */
static inline bool lexer_accept_text(Lexer *lexer, const char *at, String text)
{
    if (!text.length || !scan_repeats(at, lexer->end, text))
        return false;
    lexer->at = at + text.length;
    lexer_next(lexer);
    return true;
}

_Noreturn void lexer_fail_punctuation(const Lexer *lexer, char punctuation);

static inline void lexer_expect(Lexer *lexer, char punctuation)
{
    if (!lexer_accept(lexer, punctuation))
        lexer_fail_punctuation(lexer, punctuation);
}

/* Takes a token of the given kind. */
static inline Token lexer_take(Lexer *lexer, int kind, const char *what)
{
    Token token = lexer->token;
    if (!lexer_accept(lexer, kind))
        lexer_fail_expected(lexer, what);
    return token;
}

/* `word` is a literal. */
SCAN_INLINE bool token_is(const Token *token, const char *word)
{
    String text = {word, __builtin_strlen(word)};
    return token->head == lexer_head(text) &&
           (text.length < sizeof token->head || string_equal(text, token->text));
}

SCAN_INLINE bool lexer_at_word(const Lexer *lexer, const char *word)
{
    return lexer->token.kind == TOKEN_WORD && token_is(&lexer->token, word);
}

SCAN_INLINE bool lexer_accept_word(Lexer *lexer, const char *word)
{
    return lexer_at_word(lexer, word) && lexer_accept(lexer, TOKEN_WORD);
}

SCAN_INLINE void lexer_expect_word(Lexer *lexer, const char *word)
{
    if (!lexer_accept_word(lexer, word))
        lexer_fail_expected(lexer, word);
}

/* Takes a word of the table and gives its place, or gives -1. */
static inline int lexer_accept_among(Lexer *lexer, const Word *words, size_t count)
{
    int index = lexer->token.kind == TOKEN_WORD ? lexer_find(lexer, words, count) : -1;
    if (index >= 0)
        lexer_next(lexer);
    return index;
}
#define LEXER_ACCEPT_AMONG(lexer, words) lexer_accept_among(lexer, words, COUNT_OF(words))

/* The same, but one of the words must be there. */
static inline uint8_t lexer_expect_among(Lexer *lexer, const Word *words, size_t count, const char *what)
{
    int index = lexer_accept_among(lexer, words, count);
    if (index < 0)
        lexer_fail_expected(lexer, what);
    return (uint8_t)index;
}
#define LEXER_EXPECT_AMONG(lexer, words, what) lexer_expect_among(lexer, words, COUNT_OF(words), what)
