/* Strings that point into other memory, and a buffer that text or bytes are appended to. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>

/* Not terminated, and may hold any byte. */
typedef struct {
    const char *bytes;
    size_t length;
} String;

#define STRING(literal) ((String){"" literal, sizeof(literal) - 1})
/* The two arguments that "%.*s" takes. */
#define STRING_ARGUMENTS(string) (int)(string).length, ((string).bytes ? (string).bytes : "")

static inline String string_from(const char *terminated)
{
    return (String){terminated, strlen(terminated)};
}

static inline bool string_equal(String a, String b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool string_starts_with(String string, String prefix)
{
    return string.length >= prefix.length && string_equal((String){string.bytes, prefix.length}, prefix);
}

/* Returns what comes before the first separator, or all if there is none, and leaves what follows it. */
static inline String string_take_field(String *rest, char separator)
{
    const char *end = rest->length ? memchr(rest->bytes, separator, rest->length) : NULL;
    String field = *rest;
    if (!end) {
        *rest = STRING("");
        return field;
    }
    field.length = (size_t)(end - field.bytes);
    *rest = (String){end + 1, rest->length - field.length - 1};
    return field;
}

/* Starts as `(Text){.arena = arena}`. */
typedef struct {
    Arena *arena;
    char *bytes;
    size_t length;
    size_t capacity;
} Text;

void text_enlarge(Text *text, size_t more);

/* Gives room for `more` bytes at the end; the caller adds what it wrote to `length`, or commits it. */
static inline char *text_reserve(Text *text, size_t more)
{
    if (more >= text->capacity - text->length)
        text_enlarge(text, more);
    return text->bytes + text->length;
}

static inline void text_commit(Text *text, const char *end)
{
    text->length = (size_t)(end - text->bytes);
}

typedef struct {
    char digits[7];
    uint8_t length;
} SmallNumber;

extern const SmallNumber text_small_numbers[];

/* Writes a number below 256 where there is room for four bytes, and returns its end. */
static inline char *text_write_small(char *at, size_t number)
{
    memcpy(at, text_small_numbers[number].digits, 4);
    return at + text_small_numbers[number].length;
}

static inline void text_bytes(Text *text, const void *bytes, size_t length)
{
    if (length)
        memcpy(text_reserve(text, length), bytes, length);
    text->length += length;
}

static inline void text_char(Text *text, char character)
{
    *text_reserve(text, 1) = character;
    text->length++;
}

static inline void text_string(Text *text, String string)
{
    text_bytes(text, string.bytes, string.length);
}

static inline void text_put(Text *text, const char *terminated)
{
    text_bytes(text, terminated, strlen(terminated));
}

static inline String text_view(const Text *text)
{
    return (String){text->bytes, text->length};
}

void text_unsigned(Text *text, uint64_t value);
void text_signed(Text *text, int64_t value);
/* With a leading 0x. */
void text_hex(Text *text, uint64_t value);
/* printf is slow: keep it off paths that run for each instruction of a normal compile. */
__attribute__((format(printf, 2, 3))) void text_format(Text *text, const char *format, ...);
/* Ends the text with a zero byte that `length` does not count. */
const char *text_terminated(Text *text);
