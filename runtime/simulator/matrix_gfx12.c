/* gfx12's WMMA and SWMMAC: D = A * B + C with 16 rows and 16 columns, whatever exec says.
 *
 * Each operand is 16 *lines*: the rows of A, and the columns of B, C and D. In wave32, lane n holds the first
 * half of line n, packed from its first register on, and lane n + 16 the second. In wave64 the later elements
 * of each of those lanes move to the lane 32 above, unless they all fit one register. The manual numbers the
 * 16-bit elements of A and B in another order, but in the same for both, so the products are the same.
 *
 * SWMMAC's A is sparse. It holds two of every four elements of a row, and each has an index of two bits that
 * says which. The indices are spread over the lanes like A. Its C is the old D. */
#include "runtime/simulator/lanes.h"

#include "runtime/model/small_float.h"

#include <stdlib.h>

enum { LINES = 16, DEEPEST = 64 };

typedef struct {
    unsigned bits;
    SmallFloat format; /* SMALL_NONE for an integer, and for a float of 32 bits */
    bool is_integer;
} Element;

typedef struct MatrixPlan {
    Element a, b, sum;
    unsigned depth; /* the length of B's columns */
    bool is_sparse;
} MatrixPlan;

/* ---- Layout ---- */

/* Of the element's lane, and its place among that lane's elements. */
typedef struct {
    unsigned lane, place, lane_length;
} Position;

static Position position_of(const Wave *wave, unsigned line, unsigned index, unsigned length, unsigned bits)
{
    unsigned half = length / 2;
    Position at = {line + index / half * LINES, index % half, half};
    if (wave->size == 64 && half * bits > 32) {
        at.lane_length = half / 2;
        at.lane += at.place / at.lane_length * 32;
        at.place %= at.lane_length;
    }
    return at;
}

/* A constant stands for every element. */
static u32 read_bits(const Wave *wave, const Operand *operand, Position at, unsigned bits)
{
    u32 mask = (u32)bits_low_mask(bits);
    if (!operand_is_vgpr(operand))
        return (u32)wave_read(wave, operand) & mask;
    unsigned bit = at.place * bits;
    return wave_lanes(wave, operand->index + bit / 32)[at.lane] >> bit % 32 & mask;
}

static f64 value_of(Element element, u32 bits, bool is_signed)
{
    if (element.is_integer)
        return is_signed ? (f64)bits_sign_extend(bits, element.bits) : bits;
    return element.format ? small_float_value(element.format, bits) : float_from_bits(bits);
}

/* ---- Multiplying ---- */

/* The neg bit makes integers signed. With floats it negates the even elements, and neg_hi the odd ones. */
static void read_line(const Wave *wave, const Operand *operand, Element element, unsigned line,
                      unsigned length, f64 *values)
{
    for (unsigned k = 0; k < length; k++) {
        u32 bits = read_bits(wave, operand, position_of(wave, line, k, length, element.bits), element.bits);
        values[k] = value_of(element, bits, operand->flags & OPERAND_NEG);
        if (!element.is_integer && operand->flags & (k % 2 ? OPERAND_ABS : OPERAND_NEG))
            values[k] = -values[k];
    }
}

/* The element of B's columns that meets element k of A's row. `control` picks one of a register's sets. */
static unsigned partner_of(const Wave *wave, const Step *step, unsigned row, unsigned k)
{
    const MatrixPlan *plan = step->matrix;
    if (!plan->is_sparse)
        return k;
    Position at = position_of(wave, row, k, plan->depth / 2, plan->a.bits);
    at.place = (at.place + step->instruction->control * at.lane_length) % 16;
    return k / 2 * 4 + read_bits(wave, &step->instruction->operands[3], at, 2);
}

/* On a float addend neg_hi takes the absolute value. */
static u32 accumulate(const Wave *wave, const Step *step, Position at, f64 product)
{
    const Instruction *instruction = step->instruction;
    Element element = step->matrix->sum;
    const Operand *operand = &instruction->operands[step->matrix->is_sparse ? 0 : 3];
    f64 addend = value_of(element, read_bits(wave, operand, at, element.bits), true);
    if (element.is_integer) {
        i64 sum = (i64)(product + addend);
        return (u32)(instruction->modifiers & MODIFIER_CLAMP ? MIN(MAX(sum, INT32_MIN), INT32_MAX) : sum);
    }
    if (operand->flags & OPERAND_ABS)
        addend = fabs(addend);
    f64 sum = operand->flags & OPERAND_NEG ? product - addend : product + addend;
    return element.format ? small_float_round(element.format, sum, false) : float_to_bits((f32)sum);
}

static void multiply(Wave *wave, const Step *step)
{
    const MatrixPlan *plan = step->matrix;
    const Operand *operands = step->instruction->operands;
    unsigned row_length = plan->is_sparse ? plan->depth / 2 : plan->depth;
    f64 a[DEEPEST], b[LINES][DEEPEST];
    u32 results[LINES / 2][MAX_WAVE_SIZE] = {0};
    for (unsigned column = 0; column < LINES; column++)
        read_line(wave, &operands[2], plan->b, column, plan->depth, b[column]);
    for (unsigned row = 0; row < LINES; row++) {
        f64 products[LINES];
        for (unsigned column = 0; column < LINES; column++)
            products[column] = -0.0;
        read_line(wave, &operands[1], plan->a, row, row_length, a);
        for (unsigned k = 0; k < row_length; k++) {
            unsigned partner = partner_of(wave, step, row, k);
            for (unsigned column = 0; column < LINES; column++)
                products[column] += a[k] * b[column][partner];
        }
        for (unsigned column = 0; column < LINES; column++) {
            Position at = position_of(wave, column, row, LINES, plan->sum.bits);
            unsigned bit = at.place * plan->sum.bits;
            results[bit / 32][at.lane] |= accumulate(wave, step, at, products[column]) << bit % 32;
        }
    }
    for (unsigned i = 0; i < operands[0].width; i++)
        memcpy(wave_lanes(wave, operands[0].index + i), results[i], wave->size * sizeof(u32));
}

/* ---- Reading the mnemonic, such as v_wmma_f32_16x16x16_fp8_bf8 ---- */

static const char *next_word(const char *word)
{
    const char *underscore = strchr(word, '_');
    return underscore ? underscore + 1 : "";
}

static Element element_named(const char *word)
{
    SmallFloat format = small_float_named(word, false);
    if (format)
        return (Element){small_float_width(format), format};
    if (word[0] == 'i' && word[1] == 'u')
        return (Element){(unsigned)(word[2] - '0'), .is_integer = true};
    return (Element){32, .is_integer = word[0] == 'i'};
}

void matrix_gfx12_prepare(Wave *wave, Step *step)
{
    const Instruction *instruction = step->instruction;
    bool is_sparse = mnemonic_has(instruction, "swmmac");
    if (!is_sparse && !mnemonic_has(instruction, "wmma"))
        return;
    const char *sum = next_word(next_word(instruction_info(instruction)->mnemonic));
    const char *shape = next_word(sum);
    const char *a = next_word(shape);
    const char *b = small_float_named(next_word(a), false) ? next_word(a) : a;
    MatrixPlan *plan = ARENA_NEW(wave->group->simulation->program->arena, MatrixPlan);
    *plan = (MatrixPlan){element_named(a), element_named(b), element_named(sum),
                         (unsigned)strtoul(shape + strlen("16x16x"), NULL, 10), is_sparse};
    step->matrix = plan;
    step->execute = multiply;
}
