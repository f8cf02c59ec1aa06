/* WMMA: D = A * B + C on 16 by 16 tiles, whatever exec says.
 * Lane n of each row of 16 lanes holds row n of A and column n of B. Each row of lanes uses its own copy, and
 * its register r holds row r * (wave size / 16) + (the row's number) of C and D. */
#include "runtime/simulator/lanes.h"

enum { TILE = 16 };

typedef enum { ELEMENT_FLOAT, ELEMENT_HALF, ELEMENT_BFLOAT, ELEMENT_INTEGER } Element;

typedef struct {
    Element factor, sum;
    unsigned factor_bits;
} Shape;

static Shape shape_of(Opcode opcode)
{
    switch (opcode) {
    case M_v_wmma_f32_16x16x16_f16: return (Shape){ELEMENT_HALF, ELEMENT_FLOAT, 16};
    case M_v_wmma_f32_16x16x16_bf16: return (Shape){ELEMENT_BFLOAT, ELEMENT_FLOAT, 16};
    case M_v_wmma_f16_16x16x16_f16: return (Shape){ELEMENT_HALF, ELEMENT_HALF, 16};
    case M_v_wmma_bf16_16x16x16_bf16: return (Shape){ELEMENT_BFLOAT, ELEMENT_BFLOAT, 16};
    case M_v_wmma_i32_16x16x16_iu8: return (Shape){ELEMENT_INTEGER, ELEMENT_INTEGER, 8};
    case M_v_wmma_i32_16x16x16_iu4: return (Shape){ELEMENT_INTEGER, ELEMENT_INTEGER, 4};
    default: return (Shape){0};
    }
}

static f64 float_value(Element element, u32 bits)
{
    return element == ELEMENT_FLOAT  ? float_from_bits(bits)
           : element == ELEMENT_HALF ? half_from_bits(bits)
                                     : bfloat_from_bits(bits);
}

/* The neg bit makes integers signed. With floats it negates the even elements, and neg_hi the odd ones. */
static void read_factor(const Wave *wave, const Operand *operand, Shape shape, f64 (*values)[TILE])
{
    for (unsigned k = 0; k < TILE; k++) {
        const u32 *lanes = wave_lanes(wave, operand->index + k * shape.factor_bits / 32);
        for (unsigned lane = 0; lane < wave->size; lane++) {
            u32 bits = lanes[lane] >> k * shape.factor_bits % 32 & (u32)bits_low_mask(shape.factor_bits);
            if (shape.factor != ELEMENT_INTEGER)
                values[lane][k] = float_value(shape.factor, bits) *
                                  (operand->flags & (k % 2 ? OPERAND_ABS : OPERAND_NEG) ? -1 : 1);
            else if (operand->flags & OPERAND_NEG)
                values[lane][k] = (f64)bits_sign_extend(bits, shape.factor_bits);
            else
                values[lane][k] = bits;
        }
    }
}

/* 16-bit sums live in the half that the addend's op_sel bit picks, and leave the other half alone. */
static u32 accumulate(const Instruction *instruction, Element element, f64 product, u32 addend, u32 old)
{
    if (element == ELEMENT_INTEGER) {
        i64 sum = (i64)product + (i32)addend;
        return (u32)(instruction->modifiers & MODIFIER_CLAMP ? MIN(MAX(sum, INT32_MIN), INT32_MAX) : sum);
    }
    if (element == ELEMENT_FLOAT)
        return float_to_bits((f32)(product + float_from_bits(addend)));
    unsigned shift = instruction->operands[3].flags & OPERAND_HIGH ? 16 : 0;
    f64 sum = product + float_value(element, addend >> shift);
    u32 bits = element == ELEMENT_HALF ? half_to_bits(sum) : bfloat_to_bits((f32)sum);
    return (old & ~(0xffffu << shift)) | bits << shift;
}

static void multiply(Wave *wave, const Step *step)
{
    const Operand *operands = step->instruction->operands;
    Shape shape = shape_of(step->instruction->opcode);
    f64 a[MAX_WAVE_SIZE][TILE], b[MAX_WAVE_SIZE][TILE];
    read_factor(wave, &operands[1], shape, a);
    read_factor(wave, &operands[2], shape, b);
    unsigned lane_rows = wave->size / TILE;
    for (unsigned reg = 0; reg < TILE / lane_rows; reg++) {
        u32 *result = wave_lanes(wave, operands[0].index + reg);
        Operand addend = operand_is_vgpr(&operands[3]) ? operand_part(operands[3], reg, 1) : operands[3];
        for (unsigned lane = 0; lane < wave->size; lane++) {
            const f64 *row = a[lane - lane % TILE + reg * lane_rows + lane / TILE];
            f64 product = -0.0;
            for (unsigned k = 0; k < TILE; k++)
                product += row[k] * b[lane][k];
            result[lane] = accumulate(step->instruction, shape.sum, product,
                                      (u32)wave_read_lane(wave, &addend, lane), result[lane]);
        }
    }
}

void matrix_prepare(Step *step)
{
    if (shape_of(step->instruction->opcode).factor_bits)
        step->execute = multiply;
}
