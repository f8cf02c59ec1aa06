/* Text that is a language of its own inside the source, such as inline assembly. Escapes and substitutions
 * shift its bytes, so it remembers where each one came from, and an error can point into the string. */
#pragma once

#include "support/array.h"
#include "support/text.h"

typedef struct {
    String text;
    const Location *locations; /* of each byte, and then of the end. NULL if it lies in the source as it is */
    Location start;            /* of the first byte in that case, or NO_LOCATION */
} LocatedText;

/* `at` points into the text, or at its end. */
static inline Location located_place(const LocatedText *text, const char *at)
{
    size_t offset = (size_t)(at - text->text.bytes);
    if (text->locations)
        return text->locations[offset];
    return text->start == NO_LOCATION ? NO_LOCATION : text->start + (Location)offset;
}

/* Starts as `{.text.arena = arena}`. */
typedef struct {
    Text text;
    ARRAY(Location) locations;
} LocatedBuilder;

/* Appends bytes that all stand for what is at one location. */
void located_put(LocatedBuilder *builder, String bytes, Location location);
/* Appends a part of another text. */
void located_copy(LocatedBuilder *builder, const LocatedText *from, String part);
LocatedText located_finish(LocatedBuilder *builder, Location end);

/* From and to what stands between the quotes of a string in IR or MIR, where \0A is a line feed. */
LocatedText located_unescape(Arena *arena, String escaped, Location start);
void located_print_escaped(Text *out, const LocatedText *text);

enum { NO_DIGIT = 16 };

/* In any base up to 16. */
static inline unsigned digit_value(char byte)
{
    if (byte >= '0' && byte <= '9')
        return (unsigned)(byte - '0');
    char lower = (char)(byte | ' ');
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : NO_DIGIT;
}
