/* Which bits an inline constant or a literal gives an operand. That depends on the operand's size and type.
 */
#include "target/constant.h"

#include "support/array.h"
#include "support/bits.h"
#include "target/legality.h"

enum { NUMBER_MINUS_ONE = NUMBER_ZERO + MAX_INLINE + 1 };

/* clang-format off */
static const struct {
    char text[12];
    uint16_t half;
    uint16_t brain;
    uint32_t single;
    uint64_t wide;
} floats[] = {
    {"0.5",        0x3800, 0x3f00, 0x3f000000, 0x3fe0000000000000},
    {"-0.5",       0xb800, 0xbf00, 0xbf000000, 0xbfe0000000000000},
    {"1.0",        0x3c00, 0x3f80, 0x3f800000, 0x3ff0000000000000},
    {"-1.0",       0xbc00, 0xbf80, 0xbf800000, 0xbff0000000000000},
    {"2.0",        0x4000, 0x4000, 0x40000000, 0x4000000000000000},
    {"-2.0",       0xc000, 0xc000, 0xc0000000, 0xc000000000000000},
    {"4.0",        0x4400, 0x4080, 0x40800000, 0x4010000000000000},
    {"-4.0",       0xc400, 0xc080, 0xc0800000, 0xc010000000000000},
    {"0.15915494", 0x3118, 0x3e22, 0x3e22f983, 0x3fc45f306dc9c882}, /* 1 / (2 pi) */
};
/* clang-format on */

enum { LAST_FLOAT = COUNT_OF(floats) - 1 };

static unsigned data_bits(DataKind data)
{
    if (data_is_16_bits(data))
        return 16;
    return data_is_64_bits(data) ? 64 : 32;
}

/* A packed float gets the constant in its low half. An integer operand of 16 bits sees a float's bits, so
 * those constants are of no use to it. */
static inline uint64_t float_bits_for(unsigned index, DataKind data)
{
    if (data == DATA_F16 || data == DATA_PACKED_F16)
        return floats[index].half;
    if (data == DATA_BF16 || data == DATA_PACKED_BF16)
        return floats[index].brain;
    return data_is_64_bits(data) ? floats[index].wide : floats[index].single;
}

static unsigned float_number(uint64_t word, DataKind data)
{
    if (word == float_bits_for(LAST_FLOAT, data))
        return NUMBER_FIRST_FLOAT + LAST_FLOAT;
    /* The others are four powers of two, one step of the exponent apart, each followed by its negative. */
    uint64_t least = float_bits_for(0, data);
    uint64_t sign = float_bits_for(1, data) - least;
    uint64_t step = float_bits_for(2, data) - least;
    uint64_t above = (word & ~sign) - least;
    if (above > 3 * step || above & (step - 1))
        return NUMBER_LITERAL;
    unsigned positive = NUMBER_FIRST_FLOAT + 2 * (unsigned)(above >> bits_trailing_zeros(step));
    return word & sign ? positive + 1 : positive;
}

unsigned constant_number(int64_t bits, DataKind data)
{
    if (bits >= 0 && bits <= MAX_INLINE) /* the commonest, and the same at every size */
        return NUMBER_ZERO + (unsigned)bits;
    unsigned size = data_bits(data);
    int64_t value = bits_sign_extend((uint64_t)bits, size);
    if (value >= 0 && value <= MAX_INLINE)
        return NUMBER_ZERO + (unsigned)value;
    if (value < 0 && value >= MIN_INLINE)
        return NUMBER_MINUS_ONE + (unsigned)(-1 - value);
    return float_number((uint64_t)bits & bits_low_mask(size), data);
}

bool constant_from_number(unsigned number, DataKind data, int64_t *bits)
{
    if (number >= NUMBER_ZERO && number < NUMBER_MINUS_ONE)
        *bits = number - NUMBER_ZERO;
    else if (number >= NUMBER_MINUS_ONE && number < NUMBER_MINUS_ONE - MIN_INLINE)
        *bits = NUMBER_MINUS_ONE - 1 - (int64_t)number;
    else if (number - NUMBER_FIRST_FLOAT < COUNT_OF(floats))
        *bits = (int64_t)float_bits_for(number - NUMBER_FIRST_FLOAT, data);
    else
        return false;
    return true;
}

void constant_print_inline(Text *out, unsigned number, DataKind data)
{
    int64_t value = 0;
    if (number == NUMBER_FIRST_FLOAT + LAST_FLOAT && data_is_64_bits(data))
        text_put(out, "0.15915494309189532");
    else if (number >= NUMBER_FIRST_FLOAT)
        text_put(out, floats[number - NUMBER_FIRST_FLOAT].text);
    else if (constant_from_number(number, data, &value))
        text_signed(out, value);
}

bool target_is_inline(int64_t bits, DataKind data)
{
    return constant_number(bits, data) != NUMBER_LITERAL;
}

bool target_is_literal(int64_t bits, DataKind data)
{
    switch (data) {
    case DATA_F64: return (uint32_t)bits == 0;
    case DATA_B64: return bits >= 0 && bits <= UINT32_MAX;
    /* The manuals and LLVM do not agree on whether the sign is extended, so it must not matter. */
    case DATA_I64: return bits >= 0 && bits <= INT32_MAX;
    default: return true;
    }
}

uint32_t operand_literal(const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    DataKind data = instruction_operand_data(instruction, index);
    if (operand->kind != OPERAND_IMMEDIATE)
        return 0;
    if (data_is_16_bits(data) && !(operand->flags & OPERAND_LITERAL))
        return (uint16_t)operand->immediate;
    if (data == DATA_F64) /* the literal is the high word */
        return (uint32_t)((uint64_t)operand->immediate >> 32);
    return (uint32_t)operand->immediate;
}

void operand_set_literal(Instruction *instruction, unsigned index, uint32_t word)
{
    Operand *operand = &instruction->operands[index];
    DataKind data = instruction_operand_data(instruction, index);
    operand->kind = OPERAND_IMMEDIATE;
    if (data == DATA_F64)
        operand->immediate = (int64_t)((uint64_t)word << 32);
    else if (data == DATA_I64)
        operand->immediate = (int32_t)word;
    else
        operand->immediate = word;
    if (!operand_is_literal(instruction, index) || operand_literal(instruction, index) != word ||
        !target_is_literal(operand->immediate, data))
        operand->flags |= OPERAND_LITERAL;
}
