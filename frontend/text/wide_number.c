/* Parsing the literals of wide integers. As in LLVM, one that has too many digits is truncated. */
#include "frontend/text/wide_number.h"

#include "ir/wide.h"

typedef struct {
    uint32_t *words;
    uint32_t count;
} Number;

static void multiply_add(Number number, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    for (uint32_t i = 0; i < number.count; i++) {
        carry += (uint64_t)number.words[i] * factor;
        number.words[i] = (uint32_t)carry;
        carry >>= 32;
    }
}

/* Takes seven digits at a time. A digit that is 32 places up for each word cannot reach the number, since
 * either base is even, so the time does not grow with the text. */
static bool read_digits(String text, int base, Number number)
{
    enum { GROUP = 7 };
    size_t reach = 32 * (size_t)number.count;
    for (size_t at = 0; at < text.length; at += GROUP) {
        String group = {text.bytes + at, MIN(GROUP, text.length - at)};
        Uint128 value;
        if (!number_from_digits(group, base, &value))
            return false;
        uint32_t factor = 1;
        for (size_t i = 0; i < group.length; i++)
            factor *= (uint32_t)base;
        if (text.length - at <= reach + GROUP)
            multiply_add(number, factor, (uint32_t)value);
    }
    return text.length > 0;
}

static void negate(Number number)
{
    for (uint32_t i = 0; i < number.count; i++)
        number.words[i] = ~number.words[i];
    multiply_add(number, 1, 1);
}

/* The highest bit that is set is the sign, unless the digits have been truncated. */
static bool read_signed_hexadecimal(String digits, Number number)
{
    while (digits.length > 1 && digits.bytes[0] == '0')
        digits = string_after(digits, 1);
    if (!read_digits(digits, 16, number))
        return false;
    if (digits.bytes[0] == '0')
        return true;
    size_t length = 4 * (digits.length - 1) + bits_length((uint64_t)lexer_hex_digit(digits.bytes[0]));
    for (size_t bit = length; bit < 32 * (size_t)number.count; bit++)
        number.words[bit / 32] |= UINT32_C(1) << bit % 32;
    return true;
}

static bool read_integer(String text, Number number)
{
    if (string_starts_with(text, STRING("u0x")))
        return read_digits(string_after(text, 3), 16, number);
    if (string_starts_with(text, STRING("s0x")))
        return read_signed_hexadecimal(string_after(text, 3), number);
    bool is_negative = string_starts_with(text, STRING("-"));
    bool has_sign = is_negative || string_starts_with(text, STRING("+"));
    if (!read_digits(string_after(text, has_sign), 10, number))
        return false;
    if (is_negative)
        negate(number);
    return true;
}

IrValue *parse_wide_number(Parser *p, const IrType *type)
{
    Arena *arena = &p->c->module;
    Number number = {ARENA_ARRAY(arena, uint32_t, type->scalar_count), (uint32_t)type->scalar_count};
    if (!read_integer(p->lexer.token.text, number))
        lexer_fail_expected(&p->lexer, "a decimal integer");
    lexer_next(&p->lexer);
    return ir_constant_from_words(arena, type, number.words);
}
