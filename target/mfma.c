/* What is particular to MFMAs: their shapes, and their controls in bits and in text. */
#include "target/mfma.h"

#include "target/layout.h"

#define SHAPE(name, m, n, k, blocks, a, b, d, ...)                                                           \
    [M_##name] = {m, n, k, blocks, MATRIX_##a, MATRIX_##b, MATRIX_##d, __VA_ARGS__},
#define DENSE(...) SHAPE(__VA_ARGS__, false)
#define SPARSE(...) SHAPE(__VA_ARGS__, .is_sparse = true)
#define SCALED(...) SHAPE(__VA_ARGS__, .is_scaled = true)

static const MfmaShape shapes[M_COUNT] = {
#include "target/mfma.def"
};

const MfmaShape *mfma_shape(Opcode opcode)
{
    return &shapes[opcode];
}

static unsigned small_float_bits(unsigned format)
{
    if (format == MFMA_FP4)
        return 4;
    return format == MFMA_FP6 || format == MFMA_BF6 ? 6 : 8;
}

unsigned mfma_passes(const Target *target, const Instruction *instruction)
{
    unsigned passes = target_opcode_encoding(target, instruction->opcode)->passes;
    MfmaControl control = mfma_control(instruction->control);
    bool has_bytes = small_float_bits(control.cbsz) == 8 || small_float_bits(control.blgp) == 8;
    if (shapes[instruction->opcode].a == MATRIX_F8F6F4 && has_bytes)
        return 2 * passes;
    return passes;
}

/* ---- Operands ---- */

unsigned mfma_operand_width(const Instruction *instruction, unsigned index)
{
    unsigned width = instruction_info(instruction)->operands[index].width;
    if (width)
        return width;
    /* A lane has 32 small floats, so it takes a register for each bit of one. */
    MfmaControl control = mfma_control(instruction->control);
    return small_float_bits(index == MFMA_A ? control.cbsz : control.blgp);
}

static bool has_known_control(const MfmaShape *shape, uint32_t bits)
{
    MfmaControl control = mfma_control(bits);
    if (!shape->is_scaled)
        control.scale_bytes[0] = control.scale_bytes[1] = 0;
    if (shape->is_sparse)
        control.blgp = 0;
    if (shape->a == MATRIX_F8F6F4 &&
        (control.abid || control.cbsz >= MFMA_FORMAT_COUNT || control.blgp >= MFMA_FORMAT_COUNT))
        return false;
    return mfma_pack_control(control) == bits;
}

const char *mfma_why_illegal(const Instruction *instruction)
{
    const MfmaShape *shape = &shapes[instruction->opcode];
    const Operand *result = &instruction->operands[MFMA_D];
    const Operand *addend = &instruction->operands[MFMA_C];
    if (!has_known_control(shape, instruction->control))
        return "its cbsz, abid or blgp is not one that this matrix instruction has";
    if (shape->is_sparse || addend->kind != OPERAND_PHYSICAL)
        return NULL;
    if (operand_is_physical_agpr(result) != operand_is_physical_agpr(addend))
        return "the result and the addend must both be VGPRs or both be AGPRs";
    bool overlaps =
        addend->index < result->index + result->width && result->index < addend->index + addend->width;
    if (instruction_has(instruction, EARLY_CLOBBER) && overlaps && addend->index != result->index)
        return "the addend must be the result's own registers, or apart from them";
    return NULL;
}

/* ---- Text ---- */

static void print_unless_zero(Text *out, const char *name, unsigned value)
{
    if (value)
        text_format(out, " %s:%u", name, value);
}

void mfma_print_modifiers(Text *out, const Target *target, const Instruction *instruction)
{
    MfmaControl control = mfma_control(instruction->control);
    const unsigned *bytes = control.scale_bytes;
    if ((bytes[0] | bytes[1]) & 1)
        text_format(out, " op_sel:[%u,%u,0]", bytes[0] & 1, bytes[1] & 1);
    if (shapes[instruction->opcode].is_scaled)
        text_format(out, " op_sel_hi:[%u,%u,0]", bytes[0] >> 1, bytes[1] >> 1);
    print_unless_zero(out, "cbsz", control.cbsz);
    print_unless_zero(out, "abid", control.abid);
    if (control.blgp && mfma_negates(target, instruction->opcode))
        text_format(out, " neg:[%u,%u,%u]", control.blgp & 1, control.blgp >> 1 & 1, control.blgp >> 2);
    else
        print_unless_zero(out, "blgp", control.blgp);
}

/* ---- Bits ---- */

static const Field cbsz_and_abid = {8, 7};
static const Field blgp = {61, 3, 7};

uint64_t mfma_encode_control(uint32_t control)
{
    return field_put(cbsz_and_abid, control) | field_put(blgp, control);
}

uint32_t mfma_decode_control(uint64_t bits)
{
    return field_get(cbsz_and_abid, bits) | field_get(blgp, bits);
}

static const struct {
    Opcode scaled;
    Opcode unscaled;
} twins[] = {{M_v_mfma_scale_f32_16x16x128_f8f6f4, M_v_mfma_f32_16x16x128_f8f6f4},
             {M_v_mfma_scale_f32_32x32x64_f8f6f4, M_v_mfma_f32_32x32x64_f8f6f4}};

/* The lowest bit of abid tells the MFMA that it has a prefix. */
enum { HAS_PREFIX = 1 << 11 };

/* Of the number of a scale's byte: op_sel has the low bit, and op_sel_hi the high. */
static Field byte_bit(unsigned scale, unsigned bit)
{
    return (Field){(uint8_t)((bit ? PACKED_HIGH_BITS : OP_SEL_BITS) + scale), 1, (uint8_t)bit};
}

void mfma_encode_scaled(const Target *target, const Instruction *instruction, uint32_t *words)
{
    const Layout *layout = layout_get(target, FORMAT_VOP3P);
    uint64_t prefix =
        layout->pattern | field_put(layout->code, layout_code(target, instruction->opcode, FORMAT_VOP3P));
    for (unsigned i = 0; i < 2; i++) {
        unsigned number = instruction->operands[MFMA_SCALE_A + i].index;
        unsigned byte = mfma_control(instruction->control).scale_bytes[i];
        prefix |= field_put(layout->slots[SLOT_SOURCE + i], number);
        prefix |= field_put(byte_bit(i, 0), byte) | field_put(byte_bit(i, 1), byte);
    }

    Instruction unscaled = *instruction;
    unscaled.opcode = (uint16_t)twins[instruction->opcode == twins[1].scaled].unscaled;
    target_encode(target, &unscaled, NULL, words);
    words[2] = words[0] | HAS_PREFIX;
    words[3] = words[1];
    words[0] = (uint32_t)prefix;
    words[1] = (uint32_t)(prefix >> 32);
}

bool mfma_decode_scaled(const Decoder *decoder, const Target *target, const uint32_t *words, Decoded *decoded)
{
    const uint32_t unscaled[] = {words[2] & ~(uint32_t)HAS_PREFIX, words[3]};
    Instruction *instruction = &decoded->halves[0];
    if (!target_decode(decoder, unscaled, 2, decoded) || shapes[instruction->opcode].a != MATRIX_F8F6F4)
        return false;
    instruction->opcode = (uint16_t)twins[instruction->opcode == twins[1].unscaled].scaled;

    uint64_t prefix = words[0] | (uint64_t)words[1] << 32;
    MfmaControl control = mfma_control(instruction->control);
    for (unsigned i = 0; i < 2; i++) {
        unsigned number = field_get(layout_get(target, FORMAT_VOP3P)->slots[SLOT_SOURCE + i], prefix);
        instruction->operands[instruction->operand_count++] = operand_physical(number, 1);
        control.scale_bytes[i] = field_get(byte_bit(i, 0), prefix) | field_get(byte_bit(i, 1), prefix);
    }
    instruction->control = mfma_pack_control(control);
    return true;
}
