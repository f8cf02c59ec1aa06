/* Finding a word in a table of them. Most comparisons need only the first eight bytes, as one integer. */
#include "frontend/text/lexer.h"

static inline bool is_spelled(const char *word, String text, uint64_t head)
{
    return lexer_head((String){word, sizeof head}) == head &&
           (text.length < sizeof head ||
            (text.length < sizeof(Word) && !word[text.length] && memcmp(word, text.bytes, text.length) == 0));
}

bool word_is(const Word word, const Token *token)
{
    return (token->kind == TOKEN_WORD || token->kind == TOKEN_LABEL) &&
           is_spelled(word, token->text, token->head);
}

__attribute__((noinline)) static int search_words(String text, uint64_t head, const Word *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_spelled(words[i], text, head))
            return (int)i;
    return -1;
}

int word_find(String text, const Word *words, size_t count)
{
    return text.length && text.bytes[text.length - 1] ? search_words(text, lexer_head(text), words, count)
                                                      : -1;
}

int lexer_find(const Lexer *lexer, const Word *words, size_t count)
{
    const Token *token = &lexer->token;
    uint8_t *guess = &lexer->guesses[lexer_hash(token->head, LEXER_GUESS_BITS)];
    if (*guess < count && is_spelled(words[*guess], token->text, token->head))
        return *guess;
    int index = search_words(token->text, token->head, words, count);
    if (index >= 0)
        *guess = (uint8_t)index;
    return index;
}
