/* The intrinsics that came with CDNA 4, other than its matrix products and conversions. */
#include "runtime/interpreter/cdna_rules.h"

#include "runtime/interpreter/shadow.h"
#include "runtime/interpreter/terms.h"
#include "runtime/model/small_float.h"

enum { LANES = 64, ROW = 16, MOST_WORDS = 3 };

/* ---- Across lanes ---- */

static unsigned transposed_width(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IR_amdgcn_ds_read_tr4_b64: return 4;
    case IR_amdgcn_ds_read_tr6_b96: return 6;
    case IR_amdgcn_ds_read_tr8_b64: return 8;
    default: return 16;
    }
}

/* With 6-bit elements the lanes that read one matrix are every other four of 32, and not 16 in a row. */
static unsigned reading_lane(unsigned width, unsigned matrix, unsigned number)
{
    if (width != 6)
        return matrix * ROW + number;
    return matrix / 2 * 32 + number / 4 * 8 + matrix % 2 * 4 + number % 4;
}

/* What 16 lanes read, laid end to end, is a matrix of 16 columns. Each of 16 lanes gets one column. */
void run_transposing_read(Machine *m, const Step *step)
{
    const IrType *type = step->value->type;
    unsigned width = transposed_width(step->value->intrinsic), size = width == 6 ? 12 : 8;
    unsigned count = 8 * size / width, leaf_width = ir_type_scalar(type)->bits;
    m->lane = bits_trailing_zeros(m->frame->exec);
    if (type->store_size != size || leaf_width < 16)
        machine_stop(m, ENDING_UNSUPPORTED, "the interpreter lacks a transposing read of this type");
    if (m->frame->exec != UINT64_MAX)
        machine_stop(m, ENDING_UNDEFINED, "a transposing read runs with inactive lanes");

    Scalar read[LANES][2 * MOST_WORDS];
    for (m->lane = 0; m->lane < LANES; m->lane++) {
        Byte bytes[4 * MOST_WORDS];
        const Scalar *pointer = machine_operand(m, step->operands, m->lane);
        shadow_load(m, place_of(m, pointer, SPACE_LDS, size, width == 6 ? 4 : 8), size, bytes);
        bytes_to_value(type, bytes, read[m->lane]);
    }
    m->lane = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        Scalar *out = machine_place(m, &step->result, lane);
        memset(out, 0, step->result.leaves * sizeof *out);
        for (unsigned row = 0; row < count; row++) {
            unsigned element = row * ROW + lane % ROW;
            const Scalar *leaves = read[reading_lane(width, lane / ROW, element / count)];
            leaves_set_field(out, leaf_width, row * width, width,
                             leaves_field(leaves, leaf_width, element % count * width, width));
        }
    }
}

/* The odd rows of the first operand change places with the even rows of the second. */
void run_row_swap(Machine *m, const Step *step)
{
    unsigned row = step->value->intrinsic == IR_amdgcn_permlane16_swap ? 16 : 32;
    meetings_add(m);
    EACH_BIT (lane, m->frame->exec) {
        Scalar *out = machine_place(m, &step->result, lane);
        unsigned given = lane & row ? 0 : 1, kept = 1 - given, partner = lane ^ row;
        out[kept] = *machine_operand(m, &step->operands[kept], lane);
        out[given] = scalar_unknown(0, DOUBT_CHOICE);
        if (m->frame->exec >> partner & 1)
            out[given] = *machine_operand(m, &step->operands[kept], partner);
    }
}

/* ---- Within a lane ---- */

/* The bits of the three operands, with the first one's highest, number a bit of the table. */
void rule_truth_table(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    unsigned width = step->operation.type->bits;
    Uint128 bits = 0, unknown = 0;
    Doubt doubt = DOUBT_NONE;
    for (unsigned bit = 0; bit < width; bit++) {
        unsigned row = 0;
        for (unsigned i = 0; i < 3; i++)
            row = row << 1 | (unsigned)(in[i]->bits >> bit & 1);
        bits |= (in[3]->bits >> row & 1) << bit;
    }
    for (unsigned i = 0; i < 3; i++) {
        unknown |= scalar_unknown_bits(in[i], width);
        doubt = MAX(doubt, in[i]->doubt);
    }
    *out = scalar_partly_known(bits, unknown, doubt, width);
}

void rule_next_random(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)step;
    *out = scalar_derived(small_float_next_random((uint32_t)in[0]->bits), in[0]->doubt);
}

/* Shifts two words right, and saturates each to a byte. */
void rule_shift_and_pack(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    int least = step->value->intrinsic == IR_amdgcn_ashr_pk_i8_i32 ? INT8_MIN : 0;
    unsigned bits = 0;
    for (unsigned i = 0; i < 2; i++) {
        Int128 shifted = wide_signed(in[i]->bits, 32) >> in[2]->bits % 32;
        bits |= (unsigned)(uint8_t)MAX(least, MIN(shifted, least + UINT8_MAX)) << 8 * i;
    }
    *out = scalar_derived(bits, MAX(MAX(in[0]->doubt, in[1]->doubt), in[2]->doubt));
}
