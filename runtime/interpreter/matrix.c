/* The dot instructions, and WMMA's 16 by 16 tiles. */
#include "runtime/interpreter/matrix_gfx12.h"
#include "runtime/interpreter/terms.h"

enum { TILE = 16 };

/* The factors are cut into fields of that many bits. In the mixed kind each follows a flag for its sign. */
static const struct {
    uint8_t width;
    bool is_signed, is_mixed;
} dots[IR_INTRINSIC_COUNT] = {
    [IR_amdgcn_udot2] = {16},      [IR_amdgcn_sdot2] = {16, true},       [IR_amdgcn_udot4] = {8},
    [IR_amdgcn_sdot4] = {8, true}, [IR_amdgcn_sudot4] = {8, true, true}, [IR_amdgcn_udot8] = {4},
    [IR_amdgcn_sdot8] = {4, true}, [IR_amdgcn_sudot8] = {4, true, true},
};

/* Fields of 16 bits come as a vector, and narrower ones in one word. */
static Term dot_term(const Scalar *factor, unsigned index, unsigned width, bool is_signed)
{
    if (width == 16)
        return integer_term(factor + index, 0, width, is_signed);
    return integer_term(factor, index, width, is_signed);
}

void rule_integer_dot(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    unsigned width = dots[step->value->intrinsic].width;
    bool is_signed = dots[step->value->intrinsic].is_signed;
    bool mixed = dots[step->value->intrinsic].is_mixed;
    const Scalar *const *last =
        in + step->operation.operand_count - 2; /* the addend, then whether to clamp */
    Term a[8], b[8];
    for (unsigned k = 0; k < 32 / width; k++) {
        a[k] = dot_term(in[mixed], k, width, mixed ? in[0]->bits : is_signed);
        b[k] = dot_term(last[-1], k, width, mixed ? in[2]->bits : is_signed);
    }
    Sum sum = sum_products(integer_term(last[0], 0, 32, is_signed), a, b, 32 / width);
    *out = settle_integer(sum, is_signed, last[1]->bits);
}

void rule_float_dot(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    IrTypeKind format = step->operation.type->kind;
    Term a[2], b[2];
    for (unsigned k = 0; k < 2; k++) {
        a[k] = float_term(m, &in[0][k], step->operation.source->kind);
        b[k] = float_term(m, &in[1][k], step->operation.source->kind);
    }
    Sum sum = sum_products(float_term(m, in[2], format), a, b, 2);
    bool clamps = step->operation.operand_count > 3 && in[3]->bits;
    if (clamps && isnan(sum.value)) /* the mode decides what becomes of it */
        sum.doubt = MAX(sum.doubt, DOUBT_CHOICE);
    if (clamps)
        sum.value = fmin(fmax(sum.value, 0), 1);
    *out = settle_float(m, sum, format, 2);
}

/* ---- WMMA ---- */

typedef struct {
    IrTypeKind factor, sum;
    unsigned integer_bits;
} Tile;

static const Tile tiles[IR_INTRINSIC_COUNT] = {
    [IR_amdgcn_wmma_f32_16x16x16_f16] = {IR_TYPE_HALF, IR_TYPE_FLOAT},
    [IR_amdgcn_wmma_f32_16x16x16_bf16] = {IR_TYPE_BFLOAT, IR_TYPE_FLOAT},
    [IR_amdgcn_wmma_f16_16x16x16_f16] = {IR_TYPE_HALF, IR_TYPE_HALF},
    [IR_amdgcn_wmma_bf16_16x16x16_bf16] = {IR_TYPE_BFLOAT, IR_TYPE_BFLOAT},
    [IR_amdgcn_wmma_i32_16x16x16_iu8] = {IR_TYPE_INTEGER, IR_TYPE_INTEGER, 8},
    [IR_amdgcn_wmma_i32_16x16x16_iu4] = {IR_TYPE_INTEGER, IR_TYPE_INTEGER, 4},
};

/* An integer factor follows the flag that says whether it is signed. */
static void read_factor(const Machine *m, const Tile *tile, const Operand *operand, Term *terms)
{
    for (unsigned lane = 0; lane < m->wave_size; lane++)
        for (unsigned k = 0; k < TILE; k++)
            *terms++ = tile->integer_bits
                           ? integer_term(machine_operand(m, operand + 1, lane), k, tile->integer_bits,
                                          operand->constant->bits)
                           : float_term(m, machine_operand(m, operand, lane) + k, tile->factor);
}

/* Lane n of every 16 holds row n of A and column n of B, and its share of column n of C and of the result:
 * every second row in wave32, every fourth in wave64. 16-bit sums use one half of each register. */
static void multiply_repeated(Machine *m, const Step *step)
{
    const Tile *tile = &tiles[step->value->intrinsic];
    unsigned stride = tile->integer_bits ? 2 : 1, groups = m->wave_size / TILE;
    bool narrow = tile->sum == IR_TYPE_HALF || tile->sum == IR_TYPE_BFLOAT;
    if (step->result.leaves != (TILE / groups) << narrow)
        machine_stop(m, ENDING_UNSUPPORTED, "this form of WMMA is for another wave size");
    m->lane = bits_trailing_zeros(m->frame->exec);
    if (m->frame->exec != bits_low_mask(m->wave_size))
        machine_stop(m, ENDING_UNDEFINED, "WMMA runs with inactive lanes");

    const Operand *addend = &step->operands[(size_t)2 * stride];
    bool option = (narrow || tile->integer_bits) && addend[1].constant->bits; /* the high half, or clamping */
    Term(*a)[TILE] = machine_scratch(m, sizeof *a * 2 * m->wave_size), (*b)[TILE] = a + m->wave_size;
    read_factor(m, tile, &step->operands[0], *a);
    read_factor(m, tile, &step->operands[stride], *b);
    for (unsigned lane = 0; lane < m->wave_size; lane++) {
        Scalar *out = machine_place(m, &step->result, lane);
        for (unsigned share = 0; share < TILE / groups; share++) {
            unsigned leaf = narrow ? 2 * share + option : share, row = share * groups + lane / TILE;
            const Scalar *c = machine_operand(m, addend, lane) + leaf;
            Sum sum =
                sum_products(tile->integer_bits ? integer_term(c, 0, 32, true) : float_term(m, c, tile->sum),
                             a[lane / TILE * TILE + row], b[lane], TILE);
            out[leaf] = tile->integer_bits ? settle_integer(sum, true, option)
                                           : settle_float(m, sum, tile->sum, TILE);
            if (narrow)
                out[leaf ^ 1] = scalar_unknown(0, DOUBT_UNDEF);
        }
    }
}

/* Only the types tell gfx11's layout, in which a lane has a whole row of A, from gfx12's. */
void run_matrix(Machine *m, const Step *step)
{
    unsigned integer_bits = tiles[step->value->intrinsic].integer_bits;
    const IrType *factor = step->value->operands[integer_bits ? 1 : 0]->type;
    if (factor->bits == TILE * (integer_bits ? integer_bits : 16))
        multiply_repeated(m, step);
    else
        run_matrix_gfx12(m, step);
}
