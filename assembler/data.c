/* The directives that append data. */
#include "assembler/assembler.h"

#include "support/bits.h"

#include <math.h>

void directive_integers(Assembler *a, unsigned size)
{
    do {
        const AsmExpression *expression = asm_expression(a->s);
        int64_t value = 0;
        if (asm_is_number(expression, &value)) {
            value = assembler_sized_integer(a, expression, size);
        } else {
            assembler_add_fixup(a, FIXUP_DATA, 0, size, expression);
            value = 0;
        }
        assembler_append(a, &value, size);
    } while (asm_accept(a->s, ','));
}

int64_t assembler_sized_integer(const Assembler *a, const AsmExpression *expression, unsigned size)
{
    if (size == sizeof(int64_t))
        return asm_evaluate_integer(a->s, expression, INT64_MIN, INT64_MAX);
    int64_t most = (int64_t)bits_low_mask(8 * size);
    return asm_evaluate_integer(a->s, expression, -(most / 2) - 1, most);
}

void directive_floats(Assembler *a, unsigned size)
{
    do {
        const char *at = asm_next(a->s);
        double value = 0;
        if (!asm_accept_float(a->s, &value))
            value = (double)asm_integer(a->s, INT64_MIN, INT64_MAX);
        float single = (float)value;
        if (size == sizeof single ? isinf(single) : isinf(value))
            ASM_FAIL(a->s, at, "this number is too large for its type");
        assembler_append(a, size == sizeof single ? (const void *)&single : &value, size);
    } while (asm_accept(a->s, ','));
}

void directive_strings(Assembler *a, unsigned zeros)
{
    do {
        String string = asm_string(a->s);
        assembler_append(a, string.bytes, string.length + zeros);
    } while (asm_accept(a->s, ','));
}

/* Seven bits a byte, from the lowest. The top bit says that more follow. */
static void append_leb128(Assembler *a, int64_t value, bool is_signed)
{
    for (bool has_more = true; has_more;) {
        uint8_t byte = value & 0x7f;
        value = is_signed ? value >> 7 : (int64_t)((uint64_t)value >> 7);
        has_more = value != (is_signed && byte & 0x40 ? -1 : 0);
        byte |= has_more ? 0x80 : 0;
        assembler_append(a, &byte, 1);
    }
}

/* Its size depends on its value, so that must be known. In a section that is left out, nothing does. */
void directive_leb128(Assembler *a, unsigned is_signed)
{
    do {
        if (a->sections.items[a->s->here.section].is_loaded)
            append_leb128(a, asm_integer(a->s, INT64_MIN, INT64_MAX), is_signed);
        else
            asm_expression(a->s);
    } while (asm_accept(a->s, ','));
}

/* .space bytes, value */
void directive_space(Assembler *a, unsigned unused)
{
    (void)unused;
    int64_t count = asm_integer(a->s, 0, UINT32_MAX);
    int64_t value = asm_accept(a->s, ',') ? asm_integer(a->s, INT8_MIN, UINT8_MAX) : 0;
    assembler_fill(a, (uint64_t)count, 1, (uint64_t)value);
}

/* .fill count, size, value. As in GNU as, a value has at most four bytes, and zeros make up the size. */
void directive_fill(Assembler *a, unsigned unused)
{
    (void)unused;
    int64_t count = asm_integer(a->s, 0, UINT32_MAX);
    int64_t size = asm_accept(a->s, ',') ? asm_integer(a->s, 1, sizeof(uint64_t)) : 1;
    int64_t value = asm_accept(a->s, ',') ? asm_integer(a->s, INT32_MIN, UINT32_MAX) : 0;
    assembler_fill(a, (uint64_t)count, (unsigned)size, (uint32_t)value);
}
