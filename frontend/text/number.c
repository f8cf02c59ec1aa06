/* Parsing integer and floating-point literals into their bits. */
#include "frontend/text/decimal.h"
#include "frontend/text/parser.h"

/* Digits past 128 bits wrap, as LLVM truncates a literal to its type. */
bool number_from_digits(String text, int base, Uint128 *value)
{
    Uint128 sum = 0;
    for (size_t i = 0; i < text.length; i++) {
        int digit = lexer_hex_digit(text.bytes[i]);
        if (digit < 0 || digit >= base)
            return false;
        sum = sum * (unsigned)base + (unsigned)digit;
    }
    *value = sum;
    return text.length > 0;
}

static bool take_sign(String *text)
{
    bool negative = string_starts_with(*text, STRING("-"));
    if (negative || string_starts_with(*text, STRING("+")))
        *text = string_after(*text, 1);
    return negative;
}

/* The highest bit that is set is the sign, unless the digits have wrapped. */
static bool read_signed_hexadecimal(String digits, Uint128 *value)
{
    while (digits.length > 1 && digits.bytes[0] == '0')
        digits = string_after(digits, 1);
    if (!number_from_digits(digits, 16, value))
        return false;
    if (*value == 0 || digits.length > 32)
        return true;
    for (int bit = 127; !(*value >> bit & 1); bit--)
        *value |= (Uint128)1 << bit;
    return true;
}

static bool read_integer(String text, Uint128 *value)
{
    if (string_starts_with(text, STRING("u0x")))
        return number_from_digits(string_after(text, 3), 16, value);
    if (string_starts_with(text, STRING("s0x")))
        return read_signed_hexadecimal(string_after(text, 3), value);
    bool negative = take_sign(&text);
    if (!number_from_digits(text, 10, value))
        return false;
    *value = negative ? -*value : *value;
    return true;
}

static bool read_exponent(String text, int64_t *exponent)
{
    bool negative = take_sign(&text);
    uint64_t size = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] < '0' || text.bytes[i] > '9')
            return false;
        size = MIN(size * 10 + (uint64_t)(text.bytes[i] - '0'), UINT32_MAX); /* past any file's digits */
    }
    *exponent = negative ? -(int64_t)size : (int64_t)size;
    return text.length > 0;
}

static bool read_decimal_double(Arena *arena, String text, uint64_t *bits)
{
    Text digits = {.arena = arena};
    bool negative = take_sign(&text);
    size_t i = 0;
    size_t point = 0;
    for (; i < text.length && (text.bytes[i] | 0x20) != 'e'; i++) {
        if (text.bytes[i] >= '0' && text.bytes[i] <= '9')
            text_char(&digits, text.bytes[i]);
        else if (text.bytes[i] == '.' && !point && i > 0)
            point = i + 1;
        else
            return false;
    }
    int64_t exponent = 0;
    if (!point || (i < text.length && !read_exponent(string_after(text, i + 1), &exponent)))
        return false;
    *bits = (uint64_t)negative << 63 | decimal_to_double(text_view(&digits), exponent - (int64_t)(i - point));
    return true;
}

/* The digits after a prefix, if their value has at most `width` bits. */
static bool read_float_bits(String text, String prefix, unsigned width, Uint128 *bits)
{
    return string_starts_with(text, prefix) &&
           number_from_digits(string_after(text, prefix.length), 16, bits) && !(*bits >> width);
}

static unsigned fraction_bits_of(const IrType *type)
{
    if (type->kind == IR_TYPE_FLOAT)
        return 23;
    return type->kind == IR_TYPE_HALF ? 10 : 7;
}

/* Fails if the narrower type cannot hold the double exactly. */
static bool narrow_double(uint64_t wide, const IrType *type, Uint128 *bits)
{
    unsigned fraction_bits = fraction_bits_of(type);
    int all_ones = (1 << (type->bits - 1 - fraction_bits)) - 1;
    int wide_exponent = (int)(wide >> 52 & 0x7ff);
    int exponent = wide_exponent - 1023 + all_ones / 2;
    uint64_t fraction = wide & bits_low_mask(52);
    unsigned dropped = 52 - fraction_bits;
    if (wide_exponent == 0x7ff) {
        exponent = all_ones;
    } else if (exponent >= all_ones) {
        return false;
    } else if (exponent <= 0) {
        fraction |= (uint64_t)(wide_exponent != 0) << 52;
        dropped = MIN(dropped + (unsigned)(1 - exponent), 63);
        exponent = 0;
    }
    *bits = wide >> 63 << (type->bits - 1) | (uint64_t)exponent << fraction_bits | fraction >> dropped;
    return (fraction & bits_low_mask(dropped)) == 0;
}

static Uint128 read_float(Parser *p, const IrType *type)
{
    const Token *token = &p->lexer.token;
    String text = token->text;
    Uint128 bits;
    if (type->bits == 16 &&
        read_float_bits(text, type->kind == IR_TYPE_HALF ? STRING("0xH") : STRING("0xR"), 16, &bits))
        return bits;
    uint64_t wide;
    if (read_float_bits(text, STRING("0x"), 64, &bits))
        wide = (uint64_t)bits;
    else if (!read_decimal_double(&p->c->scratch, text, &wide))
        lexer_fail_expected(&p->lexer, "a floating-point constant such as 1.0, 2.5e-3 or 0x3FF0000000000000");
    if (type->kind == IR_TYPE_DOUBLE)
        return wide;
    if (!narrow_double(wide, type, &bits))
        diag_fail(
            p->c, DIAG_INVALID, token->location,
            "%s cannot hold %.*s exactly; write the rounded value, or its bits as a double in hexadecimal",
            ir_type_text(p->c, type), STRING_ARGUMENTS(text));
    return bits;
}

Uint128 parse_number(Parser *p, const IrType *type)
{
    Uint128 bits;
    if (type->kind == IR_TYPE_INTEGER && p->lexer.token.number != NO_NUMBER)
        bits = p->lexer.token.number;
    else if (ir_type_is_float(type))
        bits = read_float(p, type);
    else if (type->kind != IR_TYPE_INTEGER)
        diag_fail(p->c, DIAG_INVALID, p->lexer.token.location, "a number cannot have the type %s",
                  ir_type_text(p->c, type));
    else if (!read_integer(p->lexer.token.text, &bits))
        lexer_fail_expected(&p->lexer, "a decimal integer");
    lexer_next(&p->lexer);
    return type->bits < 128 ? bits & (((Uint128)1 << type->bits) - 1) : bits;
}
