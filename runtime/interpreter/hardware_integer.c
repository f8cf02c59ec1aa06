/* Integer intrinsics that only this hardware has, as its manual defines them: those for video, which work on
 * the bytes of a word, packing, and the scalar unit's operations on lane masks. */
#include "runtime/interpreter/wave_rules.h"

static Doubt worst_doubt(const Step *step, const Scalar *const *in)
{
    Doubt doubt = DOUBT_NONE;
    for (unsigned i = 0; i < step->operation.operand_count; i++)
        for (uint32_t leaf = 0; leaf < step->operands[i].leaves; leaf++)
            doubt = MAX(doubt, in[i][leaf].doubt);
    return doubt;
}

static unsigned field(Uint128 bits, unsigned index, unsigned width)
{
    return (unsigned)(bits >> index * width & wide_mask(width));
}

/* ---- Sums of absolute differences. The masked kind leaves out the fields that are 0 in the reference. ----
 */

static uint32_t distance(Uint128 word, Uint128 reference, unsigned width, bool is_masked)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < 32 / width; i++) {
        unsigned seen = field(word, i, width);
        unsigned wanted = field(reference, i, width);
        if (wanted || !is_masked)
            sum += seen > wanted ? seen - wanted : wanted - seen;
    }
    return sum;
}

void rule_distance(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    unsigned code = step->operation.code;
    unsigned width = code == CALL(amdgcn_sad_u16) ? 16 : 8;
    uint32_t sum = distance(in[0]->bits, in[1]->bits, width, code == CALL(amdgcn_msad_u8));
    if (code == CALL(amdgcn_sad_hi_u8))
        sum <<= 16;
    *out = scalar_derived((uint32_t)(sum + in[2]->bits), worst_doubt(step, in));
}

/* Four of them, each from one byte further into the first operand. The sums have 16 bits or 32. */
void rule_four_distances(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    unsigned code = step->operation.code;
    Doubt doubt = worst_doubt(step, in);
    Uint128 packed = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint32_t sum = distance(in[0]->bits >> 8 * i, in[1]->bits, 8, code != CALL(amdgcn_qsad_pk_u16_u8));
        if (code == CALL(amdgcn_mqsad_u32_u8))
            out[i] = scalar_derived((uint32_t)(sum + in[2][i].bits), doubt);
        else
            packed |= (Uint128)(uint16_t)(sum + field(in[2]->bits, i, 16)) << 16 * i;
    }
    if (code != CALL(amdgcn_mqsad_u32_u8))
        *out = scalar_derived(packed, doubt);
}

/* The low bit of each of the third operand's bytes says whether a half is rounded up. */
void rule_byte_average(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    uint32_t averages = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned sum = field(in[0]->bits, i, 8) + field(in[1]->bits, i, 8) + field(in[2]->bits, i, 8) % 2;
        averages |= sum >> 1 << 8 * i;
    }
    *out = scalar_derived(averages, worst_doubt(step, in));
}

/* ---- Words ---- */

void rule_pack_saturated(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m;
    for (unsigned i = 0; i < 2; i++) {
        Int128 value = MIN(in[i]->bits, UINT16_MAX);
        if (step->operation.code == CALL(amdgcn_cvt_pk_i16))
            value = MAX(INT16_MIN, MIN(wide_signed(in[i]->bits, 32), INT16_MAX));
        out[i] = scalar_derived((uint16_t)value, in[i]->doubt);
    }
}

/* How far from the top the first bit lies that differs from the sign; -1 if none does. */
void rule_end_of_sign(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)step;
    unsigned place = 1;
    while (place < 32 && field(in[0]->bits, 31 - place, 1) == field(in[0]->bits, 31, 1))
        place++;
    *out = scalar_derived(place < 32 ? place : UINT32_MAX, in[0]->doubt);
}

/* ---- Lane masks. The operand must be uniform, so it is read from the first active lane. ---- */

static const Scalar *uniform_operand(const Machine *m, const Step *step)
{
    return machine_operand(m, step->operands, bits_trailing_zeros(m->frame->exec));
}

static bool mask_result_bit(unsigned code, Uint128 mask, unsigned bit)
{
    if (code == CALL(amdgcn_s_bitreplicate))
        return field(mask, bit / 2, 1);
    if (code == CALL(amdgcn_s_wqm))
        return field(mask, bit / 4, 4);
    return bit < 16 && field(mask, bit, 4); /* a bit for each quad */
}

void run_mask_operation(Machine *m, const Step *step)
{
    meetings_add(m);
    const Scalar *mask = uniform_operand(m, step);
    Uint128 bits = 0;
    for (unsigned bit = 0; bit < step->operation.type->bits; bit++)
        bits |= (Uint128)mask_result_bit(step->operation.code, mask->bits, bit) << bit;
    EACH_BIT (lane, m->frame->exec)
        *machine_place(m, &step->result, lane) = scalar_derived(bits, mask->doubt);
}

void run_inverse_ballot(Machine *m, const Step *step)
{
    meetings_add(m);
    const Scalar *mask = uniform_operand(m, step);
    Uint128 unknown = mask->doubt ? scalar_unknown_bits(mask, step->operation.source->bits) : 0;
    EACH_BIT (lane, m->frame->exec) {
        bool is_known = !field(unknown, lane, 1) && mask->doubt != DOUBT_POISON;
        *machine_place(m, &step->result, lane) =
            scalar_derived(field(mask->bits, lane, 1), is_known ? DOUBT_NONE : mask->doubt);
    }
}
