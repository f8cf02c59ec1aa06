/* Arithmetic on long numbers: see bignum.h. */
#include "runtime/interpreter/bignum.h"

#include <stdlib.h>

/* Far more numbers than any rule needs for one element. */
enum { POOL_NUMBERS = 64 };

/* How many operations on words count as one step of the run. */
enum { WORDS_A_STEP = 1024 };

Calculator calculator_new(Machine *m, unsigned width)
{
    unsigned size = 2 * ((MAX(width, 128) + 31) / 32) + 1;
    return (Calculator){m, size, machine_scratch(m, (size_t)POOL_NUMBERS * size * sizeof(uint32_t))};
}

static uint32_t *new_zero(Calculator *c)
{
    if (c->used == POOL_NUMBERS)
        abort(); /* a rule has forgotten to clear the calculator */
    uint32_t *words = c->pool + (size_t)c->used++ * c->size;
    return memset(words, 0, c->size * sizeof *words);
}

static bool is_negative(const Calculator *c, Big a)
{
    return a[c->size - 1] >> 31;
}

/* Any word, even one beyond either end. */
static uint32_t word_at(const Calculator *c, Big a, int64_t index)
{
    if (index < 0)
        return 0;
    if (index < c->size)
        return a[index];
    return is_negative(c, a) ? UINT32_MAX : 0;
}

static uint32_t bit_at(Big a, unsigned index)
{
    return a[index / 32] >> index % 32 & 1;
}

Big big_from(Calculator *c, int64_t value)
{
    uint32_t *result = new_zero(c);
    for (unsigned i = 0; i < c->size; i++, value >>= 32)
        result[i] = (uint32_t)value;
    return result;
}

Big big_power_of_two(Calculator *c, unsigned exponent)
{
    uint32_t *result = new_zero(c);
    result[exponent / 32] = UINT32_C(1) << exponent % 32;
    return result;
}

/* ---- Questions ---- */

int big_sign(const Calculator *c, Big a)
{
    if (is_negative(c, a))
        return -1;
    return big_length(c, a) > 0;
}

int big_compare(const Calculator *c, Big a, Big b)
{
    if (is_negative(c, a) != is_negative(c, b))
        return is_negative(c, a) ? -1 : 1;
    for (unsigned i = c->size; i-- > 0;)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

unsigned big_length(const Calculator *c, Big a)
{
    for (unsigned i = c->size; i-- > 0;)
        if (a[i])
            return 32 * i + bits_length(a[i]);
    return 0;
}

unsigned big_population(const Calculator *c, Big a)
{
    unsigned count = 0;
    for (unsigned i = 0; i < c->size; i++)
        count += bits_count(a[i]);
    return count;
}

unsigned big_trailing_zeros(Big a)
{
    unsigned i = 0;
    while (!a[i])
        i++;
    return 32 * i + bits_trailing_zeros(a[i]);
}

/* ---- Widths ---- */

Big big_wrap(Calculator *c, Big a, unsigned width, bool is_signed)
{
    uint32_t *result = new_zero(c);
    uint32_t fill = is_signed && bit_at(a, width - 1) ? UINT32_MAX : 0;
    for (unsigned i = 0; i < c->size; i++) {
        uint32_t kept = 32 * i < width ? (uint32_t)bits_low_mask(MIN(width - 32 * i, 32)) : 0;
        result[i] = (a[i] & kept) | (fill & ~kept);
    }
    return result;
}

bool big_fits(Calculator *c, Big a, unsigned width, bool is_signed)
{
    return big_compare(c, a, big_wrap(c, a, width, is_signed)) == 0;
}

Big big_clamp(Calculator *c, Big a, unsigned width, bool is_signed)
{
    if (big_fits(c, a, width, is_signed))
        return a;
    Big end = big_power_of_two(c, width - is_signed);
    if (!is_negative(c, a))
        return big_subtract(c, end, big_from(c, 1));
    return is_signed ? big_negate(c, end) : big_from(c, 0);
}

/* ---- Arithmetic ---- */

/* sum = a + b, or a - b, which is a + ~b + 1. */
static uint32_t *add_into(const Calculator *c, uint32_t *sum, Big a, Big b, bool subtracts)
{
    uint64_t carry = subtracts;
    for (unsigned i = 0; i < c->size; i++) {
        carry += (uint64_t)a[i] + (subtracts ? ~b[i] : b[i]);
        sum[i] = (uint32_t)carry;
        carry >>= 32;
    }
    return sum;
}

Big big_add(Calculator *c, Big a, Big b)
{
    return add_into(c, new_zero(c), a, b, false);
}

Big big_subtract(Calculator *c, Big a, Big b)
{
    return add_into(c, new_zero(c), a, b, true);
}

Big big_negate(Calculator *c, Big a)
{
    uint32_t *result = new_zero(c);
    return add_into(c, result, result, a, true);
}

Big big_abs(Calculator *c, Big a)
{
    return is_negative(c, a) ? big_negate(c, a) : a;
}

Big big_multiply(Calculator *c, Big a, Big b)
{
    machine_count_steps(c->machine, (uint64_t)c->size * c->size / WORDS_A_STEP);
    uint32_t *product = new_zero(c);
    for (unsigned i = 0; i < c->size; i++) {
        uint64_t carry = 0;
        for (unsigned j = 0; a[i] && i + j < c->size; j++) {
            carry += (uint64_t)a[i] * b[j] + product[i + j];
            product[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
    }
    return product;
}

/* One bit at a time. */
Big big_divide(Calculator *c, Big a, Big b, Big *remainder)
{
    Big dividend = big_abs(c, a);
    Big divisor = big_abs(c, b);
    uint32_t *quotient = new_zero(c);
    uint32_t *rest = new_zero(c);
    unsigned length = big_length(c, dividend);
    machine_count_steps(c->machine, (uint64_t)length * c->size / WORDS_A_STEP);
    for (unsigned i = length; i-- > 0;) {
        add_into(c, rest, rest, rest, false);
        rest[0] |= bit_at(dividend, i);
        if (big_compare(c, rest, divisor) >= 0) {
            add_into(c, rest, rest, divisor, true);
            quotient[i / 32] |= UINT32_C(1) << i % 32;
        }
    }
    *remainder = is_negative(c, a) ? big_negate(c, rest) : rest;
    return is_negative(c, a) != is_negative(c, b) ? big_negate(c, quotient) : quotient;
}

/* ---- Bits ---- */

Big big_logic(Calculator *c, IrOpcode op, Big a, Big b)
{
    uint32_t *result = new_zero(c);
    for (unsigned i = 0; i < c->size; i++) {
        if (op == IR_AND)
            result[i] = a[i] & b[i];
        else
            result[i] = op == IR_OR ? a[i] | b[i] : a[i] ^ b[i];
    }
    return result;
}

Big big_not(Calculator *c, Big a)
{
    return big_logic(c, IR_XOR, a, big_from(c, -1));
}

Big big_shift(Calculator *c, Big a, int exponent)
{
    uint32_t *result = new_zero(c);
    for (unsigned i = 0; i < c->size; i++) {
        int64_t first_bit = 32 * (int64_t)i - exponent;
        int64_t first_word = first_bit >> 5;
        uint64_t pair = (uint64_t)word_at(c, a, first_word + 1) << 32 | word_at(c, a, first_word);
        result[i] = (uint32_t)(pair >> (first_bit & 31));
    }
    return result;
}

Big big_reverse(Calculator *c, Big a, unsigned width, unsigned unit)
{
    uint32_t *result = new_zero(c);
    for (unsigned from = 0; from < width; from++) {
        unsigned to = width - unit - (from - from % unit) + from % unit;
        result[to / 32] |= bit_at(a, from) << to % 32;
    }
    return result;
}

/* ---- To and from leaves ---- */

BigScalar big_read(Calculator *c, const IrType *type, const Scalar *leaves, uint32_t index)
{
    const IrType *element = ir_type_scalar(type);
    if (type->kind == IR_TYPE_VECTOR)
        leaves += index * element->scalar_count;
    uint32_t *bits = new_zero(c);
    uint32_t *unknown = new_zero(c);
    Doubt doubt = DOUBT_NONE;
    for (unsigned i = 0; 32 * i < element->bits; i++) {
        unsigned leaf = element->is_wide ? i : 0;
        unsigned shift = element->is_wide ? 0 : 32 * i;
        bits[i] = (uint32_t)(leaves[leaf].bits >> shift);
        unknown[i] = (uint32_t)(scalar_unknown_bits(&leaves[leaf], leaf_type(element, leaf)->bits) >> shift);
        doubt = MAX(doubt, leaves[leaf].doubt);
    }
    return (BigScalar){bits, unknown, doubt, element->bits};
}

static Uint128 leaf_bits(Big words, unsigned width)
{
    Uint128 bits = 0;
    for (unsigned i = 0; 32 * i < width; i++)
        bits |= (Uint128)words[i] << 32 * i;
    return bits & wide_mask(width);
}

void big_write(const IrType *type, Scalar *leaves, uint32_t index, BigScalar value)
{
    const IrType *element = ir_type_scalar(type);
    leaves += index * element->scalar_count;
    for (unsigned i = 0; i < element->scalar_count; i++) {
        unsigned width = leaf_type(element, i)->bits;
        Uint128 bits = leaf_bits(value.bits + i, width);
        if (value.unknown && value.doubt != DOUBT_POISON)
            leaves[i] = scalar_partly_known(bits, leaf_bits(value.unknown + i, width), value.doubt, width);
        else
            leaves[i] = scalar_derived(bits, value.doubt);
    }
}
