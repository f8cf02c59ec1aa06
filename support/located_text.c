/* Building text that remembers where its bytes came from. */
#include "support/located_text.h"

void located_put(LocatedBuilder *builder, String bytes, Location location)
{
    text_string(&builder->text, bytes);
    for (size_t i = 0; i < bytes.length; i++)
        ARRAY_PUSH(builder->text.arena, builder->locations, location);
}

void located_copy(LocatedBuilder *builder, const LocatedText *from, String part)
{
    text_string(&builder->text, part);
    for (size_t i = 0; i < part.length; i++)
        ARRAY_PUSH(builder->text.arena, builder->locations, located_place(from, part.bytes + i));
}

LocatedText located_finish(LocatedBuilder *builder, Location end)
{
    ARRAY_PUSH(builder->text.arena, builder->locations, end);
    text_terminated(&builder->text); /* so that even an empty text has an address */
    return (LocatedText){text_view(&builder->text), builder->locations.items};
}

LocatedText located_unescape(Arena *arena, String escaped, Location start)
{
    const LocatedText source = {escaped, .start = start};
    LocatedBuilder builder = {.text.arena = arena};
    const char *end = escaped.bytes + escaped.length;
    for (const char *at = escaped.bytes; at < end; at++) {
        Location location = located_place(&source, at);
        char byte = *at;
        if (byte == '\\' && end - at > 1 && at[1] == '\\') {
            at++;
        } else if (byte == '\\' && end - at > 2 && digit_value(at[1]) < 16 && digit_value(at[2]) < 16) {
            byte = (char)(digit_value(at[1]) * 16 + digit_value(at[2]));
            at += 2;
        }
        located_put(&builder, (String){&byte, 1}, location);
    }
    return located_finish(&builder, located_place(&source, end));
}

void located_print_escaped(Text *out, const LocatedText *text)
{
    for (size_t i = 0; i < text->text.length; i++) {
        unsigned char byte = (unsigned char)text->text.bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            text_format(out, "\\%02X", byte);
        else
            text_char(out, (char)byte);
    }
}
