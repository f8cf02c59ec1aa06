/* Text output: growth and numbers. */
#include "support/text.h"

#include "support/bits.h"

#include <stdarg.h>
#include <stdio.h>

void text_enlarge(Text *text, size_t more)
{
    size_t capacity = bits_align(MAX(2 * text->capacity, text->length + more + 1), 256);
    text->bytes = arena_grow(text->arena, text->bytes, text->capacity, capacity);
    text->capacity = capacity;
}

/* clang-format off */
#define ONE(n) {#n, sizeof #n - 1},
#define TEN(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3) ONE(n##4) ONE(n##5) ONE(n##6) ONE(n##7) ONE(n##8) ONE(n##9)
#define HUNDRED(n) TEN(n##0) TEN(n##1) TEN(n##2) TEN(n##3) TEN(n##4) TEN(n##5) TEN(n##6) TEN(n##7) TEN(n##8) TEN(n##9)
const SmallNumber text_small_numbers[] = {
    TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) HUNDRED(1) HUNDRED(2)};
/* clang-format on */

void text_unsigned(Text *text, uint64_t value)
{
    if (value < 256) {
        text_commit(text, text_write_small(text_reserve(text, 4), value));
        return;
    }
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        length++;
    char *digits = text_reserve(text, length);
    text->length += length;
    for (; length; value /= 10)
        digits[--length] = (char)('0' + value % 10);
}

void text_signed(Text *text, int64_t value)
{
    if (value < 0)
        text_char(text, '-');
    text_unsigned(text, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void text_hex(Text *text, uint64_t value)
{
    text_put(text, "0x");
    size_t length = (bits_length(value | 1) + 3) / 4;
    char *digits = text_reserve(text, length);
    text->length += length;
    for (; length; value >>= 4)
        digits[--length] = "0123456789abcdef"[value & 15];
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = text_reserve(text, length + 1);
    va_start(arguments, format);
    vsnprintf(end, length + 1, format, arguments);
    va_end(arguments);
    text->length += length;
}

const char *text_terminated(Text *text)
{
    *text_reserve(text, 1) = '\0';
    return text->bytes;
}
