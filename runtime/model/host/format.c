/* Parses and applies printf's conversions: %[flags][width][.precision][vN][length]letter. */
#include "runtime/model/host/format.h"

#include <stdio.h>

static const char flag_letters[] = "-+ #0";

/* ---- Parsing ---- */

static void skip(String *rest, size_t count)
{
    rest->bytes += count;
    rest->length -= count;
}

static bool take(String *rest, const char *word)
{
    bool is_there = string_starts_with(*rest, string_from(word));
    if (is_there)
        skip(rest, strlen(word));
    return is_there;
}

/* Where the next character is among the letters, or NULL. */
static const char *next_among(String rest, const char *letters)
{
    return rest.length && rest.bytes[0] ? strchr(letters, rest.bytes[0]) : NULL;
}

static int take_number(String *rest)
{
    int number = 0;
    for (; next_among(*rest, "0123456789"); skip(rest, 1))
        number = MIN(10 * number + (rest->bytes[0] - '0'), MAX_FIELD + 1);
    return number;
}

static int take_field(String *rest)
{
    return take(rest, "*") ? FIELD_FROM_ARGUMENT : take_number(rest);
}

static unsigned take_length(String *rest)
{
    static const struct {
        const char *modifier;
        unsigned bits;
    } lengths[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64}, {"l", 64},
                   {"j", 64}, {"z", 64},  {"t", 64}, {"L", 64}};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (take(rest, lengths[i].modifier))
            return lengths[i].bits;
    return 32;
}

static bool take_conversion(String *rest, Conversion *conversion)
{
    *conversion = (Conversion){0};
    for (const char *flag; (flag = next_among(*rest, flag_letters)); skip(rest, 1))
        conversion->flags |= 1u << (flag - flag_letters);
    conversion->width = take_field(rest);
    conversion->precision = take(rest, ".") ? take_field(rest) : FIELD_ABSENT;
    conversion->elements = take(rest, "v") ? (unsigned)take_number(rest) : 1;
    conversion->bits = take_length(rest);
    if (!conversion->elements || conversion->elements > 16 || !next_among(*rest, "diouxXfFeEgGaAcspn"))
        return false;
    conversion->letter = rest->bytes[0];
    skip(rest, 1);
    return true;
}

bool format_next(String *rest, Text *out, Conversion *conversion)
{
    while (rest->length) {
        text_string(out, string_take_field(rest, '%'));
        if (!take(rest, "%"))
            return take_conversion(rest, conversion);
        text_char(out, '%');
    }
    return false;
}

bool format_is_float(const Conversion *conversion)
{
    return strchr("fFeEgGaA", conversion->letter) != NULL;
}

/* ---- Printing ---- */

static void put_padded(Text *out, const Conversion *conversion, String string)
{
    if (conversion->flags & FLAG_LEFT)
        text_string(out, string);
    for (size_t i = string.length; i < (size_t)conversion->width; i++)
        text_char(out, ' ');
    if (!(conversion->flags & FLAG_LEFT))
        text_string(out, string);
}

/* As glibc prints it. */
static void put_pointer(Text *out, const Conversion *conversion, uint64_t address)
{
    char digits[sizeof "0x0123456789abcdef"] = "(nil)";
    if (address)
        (void)snprintf(digits, sizeof digits, "%#llx", (unsigned long long)address);
    put_padded(out, conversion, string_from(digits));
}

static void put_number(Text *out, const Conversion *conversion, const PrintedValue *printed)
{
    enum { LONGEST_NUMBER = 400 }; /* before its precision: a double has up to 309 digits */
    char checked[sizeof "%-+ #0*.*lld"] = "%", *end = checked + 1;
    for (unsigned i = 0; flag_letters[i]; i++)
        if (conversion->flags >> i & 1)
            *end++ = flag_letters[i];
    (void)sprintf(end, "*.*%s%c", format_is_float(conversion) ? "" : "ll", conversion->letter);

    int width = conversion->width, precision = conversion->precision, length;
    size_t room = (size_t)(width + MAX(precision, 0)) + LONGEST_NUMBER;
    char *at = text_reserve(out, room);
    const Scalar *value = &printed->value;
    if (format_is_float(conversion))
        length = snprintf(at, room, checked, width, precision, float_value(IR_TYPE_DOUBLE, value->bits));
    else
        length = snprintf(at, room, checked, width, precision, (unsigned long long)value->bits);
    out->length += (size_t)MAX(length, 0);
}

void format_value(Text *out, const Conversion *conversion, const PrintedValue *value)
{
    String string = value->string;
    char character = (char)value->value.bits;
    switch (conversion->letter) {
    case 'n': break; /* ROCm skips it */
    case 'c': put_padded(out, conversion, (String){&character, 1}); break;
    case 'p': put_pointer(out, conversion, (uint64_t)value->value.bits); break;
    case 's':
        if (conversion->precision != FIELD_ABSENT)
            string.length = MIN(string.length, (size_t)conversion->precision);
        put_padded(out, conversion, string);
        break;
    default: put_number(out, conversion, value); break;
    }
}
