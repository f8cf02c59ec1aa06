/* Reads one operand with its source modifiers, and gives a constant the bits that its place asks for. */
#include "support/bits.h"
#include "target/constant.h"
#include "target/legality.h"
#include "target/parse/line.h"

#include <math.h>

/* ---- Reading ---- */

/* As in [v4, v9, v[2:3]]. The operand itself is the first. */
static void read_address_list(Line *line, WrittenOperand *written)
{
    AsmScanner *s = line->s;
    do {
        const char *at = asm_next(s);
        AsmRegister address;
        if (!asm_accept_register(s, &address) || register_is_agpr(address.operand.index) ||
            address.names_half)
            ASM_FAIL(s, at, "expected a VGPR");
        if (line->address_count == MAX_WRITTEN_ADDRESSES)
            ASM_FAIL(s, at, "too many addresses");
        line->addresses[line->address_count++] = address.operand;
    } while (asm_accept(s, ','));
    asm_expect(s, ']');
    written->kind = WRITTEN_REGISTER;
    written->reg.operand = line->addresses[0];
}

static void read_number(AsmScanner *s, WrittenOperand *written, bool is_between_bars)
{
    if (asm_accept_float(s, &written->real)) {
        written->kind = WRITTEN_FLOAT;
        return;
    }
    written->late = is_between_bars ? asm_primary_expression(s) : asm_expression(s);
    written->kind = asm_is_number(written->late, &written->integer) ? WRITTEN_INTEGER : WRITTEN_LATE;
}

static void read_value(AsmScanner *s, WrittenOperand *written, bool is_between_bars)
{
    if (asm_accept_register(s, &written->reg)) {
        written->kind = WRITTEN_REGISTER;
    } else if (asm_accept_opening(s, "lit", '(')) {
        written->flags |= OPERAND_LITERAL;
        read_number(s, written, false);
        asm_expect(s, ')');
    } else {
        read_number(s, written, is_between_bars);
    }
}

/* Before a number, a minus sign is part of it. */
static bool accept_negation(AsmScanner *s)
{
    const char *start = asm_next(s);
    if (!asm_accept(s, '-'))
        return false;
    const char *after = s->at;
    AsmRegister unused;
    bool negates = asm_peek(s) == '|' || asm_accept_opening(s, "abs", '(') || asm_accept_register(s, &unused);
    s->at = negates ? after : start;
    return negates;
}

static void read_modified(AsmScanner *s, WrittenOperand *written)
{
    unsigned open = 0;
    if (asm_accept_opening(s, "sext", '(')) {
        written->flags |= OPERAND_SEXT;
        open++;
    } else if (asm_accept_opening(s, "neg", '(')) {
        written->flags |= OPERAND_NEG;
        open++;
    } else if (accept_negation(s)) {
        written->flags |= OPERAND_NEG;
    }
    if (asm_accept_opening(s, "abs", '(')) {
        written->flags |= OPERAND_ABS;
        open++;
    }
    bool has_bars = asm_accept(s, '|');
    read_value(s, written, has_bars);
    if (has_bars) {
        written->flags |= OPERAND_ABS;
        asm_expect(s, '|');
    }
    for (; open; open--)
        asm_expect(s, ')');
}

void asm_read_operand(Line *line, WrittenOperand *written)
{
    AsmScanner *s = line->s;
    *written = (WrittenOperand){.at = asm_next(s)};
    bool is_image_address = line->info->format == FORMAT_MIMG && line->operand_count == 1;
    if (asm_accept_word(s, "off"))
        written->kind = WRITTEN_OFF;
    else if (format_is_salu(line->info->format) &&
             asm_accept_named_immediate(s, line->instruction->opcode, &written->integer))
        written->kind = WRITTEN_INTEGER;
    else if (is_image_address && asm_accept(s, '['))
        read_address_list(line, written);
    else
        read_modified(s, written);
    if (written->flags & OPERAND_SEXT)
        line->forms |= FORM_SDWA;
}

/* ---- Constants ---- */

typedef struct {
    int fraction_bits;
    int exponent_bits;
} FloatShape;

/* Rounds to nearest even. False if the number is too large, or so small that it loses bits to that. */
static bool narrow_float(double value, FloatShape shape, int64_t *bits)
{
    if (isinf(value))
        return false;
    int least_exponent = 2 - (1 << (shape.exponent_bits - 1));
    int exponent = value == 0 ? least_exponent : MAX(ilogb(value), least_exponent);
    double scaled = ldexp(fabs(value), shape.fraction_bits - exponent);
    int64_t significand = (int64_t)scaled;
    double rest = scaled - (double)significand;
    if (rest > 0.5 || (rest == 0.5 && significand % 2))
        significand++;
    /* The significand's leading one adds to the exponent, as a carry from rounding does. */
    int64_t magnitude = ((int64_t)(exponent - least_exponent) << shape.fraction_bits) + significand;
    int64_t field = magnitude >> shape.fraction_bits;
    int64_t sign = signbit(value) ? 1 : 0;
    *bits = sign << (shape.fraction_bits + shape.exponent_bits) | magnitude;
    return field < (1 << shape.exponent_bits) - 1 && (field > 0 || rest == 0);
}

static int64_t float_bits(const Line *line, const WrittenOperand *written, DataKind data)
{
    int64_t bits = 0;
    if (data_is_64_bits(data)) {
        memcpy(&bits, &written->real, sizeof bits);
        if (!target_is_inline(bits, data) && (data != DATA_F64 || !target_is_literal(bits, data)))
            ASM_FAIL(line->s, written->at,
                     "a literal has 32 bits, which cannot give this 64-bit float exactly");
        return bits;
    }
    if (data == DATA_B16)
        ASM_FAIL(line->s, written->at, "this operand is a 16-bit integer; write its bits, not a float");
    FloatShape shape = {23, 8};
    if (data == DATA_F16 || data == DATA_PACKED_F16)
        shape = (FloatShape){10, 5};
    if (!narrow_float(written->real, shape, &bits))
        ASM_FAIL(line->s, written->at, "this number is out of the range of the operand's type");
    if (data == DATA_BF16 || data == DATA_PACKED_BF16) /* llvm-mc cuts these, and so 1/(2 pi) is inline */
        return bits >> 16;
    return bits;
}

static bool fits(int64_t value, unsigned size)
{
    return value >= -((int64_t)1 << (size - 1)) && value < (int64_t)1 << size;
}

/* An integer is an inline constant if its bits are one's, and otherwise the word of a literal. */
static void place_integer(const Line *line, const WrittenOperand *written, unsigned index)
{
    Operand *operand = &line->instruction->operands[index];
    DataKind data = instruction_operand_data(line->instruction, index);
    int64_t value = written->integer;
    bool is_forced = written->flags & OPERAND_LITERAL;
    operand->immediate = value;
    /* A long branch has the same size whichever way it goes. */
    if (data == DATA_B32 && line->info->operands[index].accepts & ACCEPTS_LITERAL && written->late &&
        asm_is_distance(written->late))
        operand->flags |= OPERAND_LITERAL;
    if (data_is_64_bits(data) && !is_forced && target_is_inline(value, data))
        return;
    unsigned size = data_is_16_bits(data) && !(is_forced && value >= 0) ? 16 : 32;
    if (!fits(value, size))
        ASM_FAIL(line->s, written->at, "this number does not fit in %u bits", size);
    if (data == DATA_B64 && value < 0)
        ASM_FAIL(line->s, written->at,
                 "this operand's literal is extended with zeros, so it cannot give a negative number");
    if (size == 16)
        operand->immediate = (uint16_t)value;
    else if (data_is_64_bits(data))
        operand_set_literal(line->instruction, index, (uint32_t)value);
}

void asm_place_constant(const Line *line, const WrittenOperand *written, unsigned index)
{
    Operand *operand = &line->instruction->operands[index];
    operand->kind = OPERAND_IMMEDIATE;
    if (line->info->operands[index].accepts & ACCEPTS_FIELD) {
        if (written->kind != WRITTEN_INTEGER || written->flags)
            ASM_FAIL(line->s, written->at, "expected an integer");
        bool is_unsigned = line->info->format == FORMAT_SOPK &&
                           instruction_has(line->instruction, WRITES_SCC) &&
                           !(line->info->operands[index].accepts & ACCEPTS_SIGNED);
        if (is_unsigned && written->integer < 0)
            ASM_FAIL(line->s, written->at, "this operand is unsigned");
        operand->immediate = written->integer;
    } else if (written->kind == WRITTEN_FLOAT) {
        operand->immediate = float_bits(line, written, instruction_operand_data(line->instruction, index));
    } else {
        place_integer(line, written, index);
    }
}
