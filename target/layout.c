/* What follows from the layouts: which encodings an instruction has, and where its operands' flags lie. */
#include "target/layout.h"

#include "support/array.h"
#include "target/mfma.h"

unsigned layout_code(const Target *target, Opcode opcode, unsigned layout)
{
    enum { VOP2_IN_VOP3 = 256 };
    const OpcodeEncoding *encoding = target_opcode_encoding(target, opcode);
    if (layout_is_dual(layout))
        return encoding->dual_number;
    /* VOP3's numbers have a range for each short format. That of the compares starts at 0. */
    if (layout == FORMAT_VOP3 && encoding->layout == FORMAT_VOP2)
        return VOP2_IN_VOP3 + encoding->number;
    if (layout == FORMAT_VOP3 && encoding->layout == FORMAT_VOP1)
        return target_family(target)->vop1_in_vop3 + encoding->number;
    return encoding->number;
}

/* ---- The flags of operands ---- */

/* Each of these is the bit of the first source. */
enum { ABS_BITS = 8, NEG_BITS = 61, DPP16_NEG_BITS = 20, SDWA_SEXT_BITS = 19 };
enum { RESULT_OP_SEL_BIT = 14 };

typedef struct {
    FlagBit *items;
    unsigned count;
} FlagBits;

static void add_bit(FlagBits *bits, OperandFlag flag, unsigned position)
{
    bits->items[bits->count++] = (FlagBit){flag, (uint8_t)position};
}

static void add_long_source_bits(FlagBits *bits, const InstructionInfo *info, unsigned index, bool is_half)
{
    static const uint8_t op_sel_hi_bits[] = {PACKED_HIGH_BITS, PACKED_HIGH_BITS + 1, PACKED_THIRD_HIGH_BIT};
    unsigned source = index - info->result_count;
    bool is_packed = info->format == FORMAT_VOP3P;
    if (info->operands[index].accepts & ACCEPTS_MODIFIERS) {
        add_bit(bits, OPERAND_NEG, NEG_BITS + source);
        /* A second result, or the fields of another layout, take the bits of abs. */
        if (info->result_count < 2 && !info->layout)
            add_bit(bits, OPERAND_ABS, ABS_BITS + source);
    }
    if (is_half || (is_packed && !info->op_sel))
        add_bit(bits, OPERAND_HIGH, OP_SEL_BITS + source);
    if (is_packed)
        add_bit(bits, OPERAND_HIGH_FROM_LOW, op_sel_hi_bits[source]);
}

/* A short instruction has room for flags only in its DPP16 or SDWA word. */
static void add_short_source_bits(FlagBits *bits, const Instruction *instruction, unsigned index)
{
    const InstructionInfo *info = instruction_info(instruction);
    unsigned source = index - info->result_count;
    bool takes_modifiers = info->operands[index].accepts & ACCEPTS_MODIFIERS;
    if (instruction->encoding == ENCODING_DPP16 && takes_modifiers) {
        unsigned position = SECOND_WORD + DPP16_NEG_BITS + 2 * source;
        add_bit(bits, OPERAND_NEG, position);
        add_bit(bits, OPERAND_ABS, position + 1);
    } else if (instruction->encoding == ENCODING_SDWA && source < 2) {
        unsigned position = SECOND_WORD + SDWA_SEXT_BITS + 8 * source;
        if (takes_modifiers) {
            add_bit(bits, OPERAND_NEG, position + 1);
            add_bit(bits, OPERAND_ABS, position + 2);
        } else {
            add_bit(bits, OPERAND_SEXT, position);
        }
    }
}

unsigned layout_operand_bits(const Target *target, const Instruction *instruction, unsigned index,
                             FlagBit bits[MAX_OPERAND_BITS])
{
    const InstructionInfo *info = instruction_info(instruction);
    unsigned layout = layout_of(instruction);
    bool is_half = instruction_operand_is_half(info, index) && target_selects_halves(target, info) &&
                   info->operands[index].accepts & ACCEPTS_VGPR;
    bool is_long = layout == FORMAT_VOP3 || layout == FORMAT_VOP3P || layout == LAYOUT_INTERPOLATION;
    FlagBits found = {bits};
    if (opcode_is_mfma(instruction->opcode))
        return 0;
    if (index >= info->result_count) {
        if (is_long)
            add_long_source_bits(&found, info, index, is_half);
        else
            add_short_source_bits(&found, instruction, index);
    } else if (is_long && is_half) {
        add_bit(&found, OPERAND_HIGH, RESULT_OP_SEL_BIT);
        /* The result of v_fmac_f16 is its third source too. */
        if (info->effects & READS_RESULT)
            add_bit(&found, OPERAND_HIGH, OP_SEL_BITS + 2);
    }
    return found.count;
}

unsigned layout_agpr_bit(const Target *target, const Instruction *instruction, unsigned index)
{
    static const uint8_t mfma_bits[] = {[MFMA_D] = 15, [MFMA_A] = 59, [MFMA_B] = 60, [MFMA_C] = 15};
    if (opcode_is_mfma(instruction->opcode))
        return mfma_bits[index];
    return layout_get(target, instruction_format(instruction))->agpr_bit;
}

/* ---- Controls that borrow the bits of modifiers ---- */

/* v_bitop3's truth table lies in neg, abs and omod. */
static const Field truth_table[] = {{NEG_BITS, 3}, {ABS_BITS, 3, 3}, {59, 2, 6}};

uint64_t layout_put_vop3_control(const Instruction *instruction)
{
    if (instruction_info(instruction)->op_sel)
        return (uint64_t)instruction->control << OP_SEL_BITS;
    uint64_t bits = 0;
    for (size_t i = 0; instruction_is_bitop3(instruction) && i < COUNT_OF(truth_table); i++)
        bits |= field_put(truth_table[i], instruction->control);
    return bits;
}

uint32_t layout_get_vop3_control(const Instruction *instruction, uint64_t bits)
{
    uint32_t control = bits >> OP_SEL_BITS & instruction_info(instruction)->op_sel;
    for (size_t i = 0; instruction_is_bitop3(instruction) && i < COUNT_OF(truth_table); i++)
        control |= field_get(truth_table[i], bits);
    return control;
}

/* A source's byte has its two bits the other way round. */
uint32_t layout_control_for_byte(const InstructionInfo *info, unsigned byte)
{
    if (info->op_sel == OP_SEL_RESULT_BYTE)
        return byte << 2;
    return byte >> 1 | (byte & 1) << 1;
}

/* ---- The addresses of images ---- */

Operand layout_listed_address(const Target *target, const Instruction *instruction, unsigned place)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (place && instruction->encoding == ENCODING_NSA)
        return instruction->operands[info->operand_count + place - 1];
    unsigned index = 0;
    while (info->operands[index].slot != SLOT_ADDRESS)
        index++;
    return operand_part(instruction->operands[index], place, layout_nsa_width(target, instruction, place));
}

Field layout_address_field(const Layout *layout, unsigned place)
{
    if (place == NSA_ADDRESSES_IN_WORD)
        return layout->fifth_address;
    return (Field){(uint8_t)(THIRD_WORD + 8 * place), 8};
}

/* ---- Which encodings exist ---- */

static bool has_e64(const InstructionInfo *info)
{
    return format_has_short_form(info->format) && !(info->effects & NO_E64);
}

static bool may_have_dpp(const InstructionInfo *info)
{
    return info->operand_count > 0 && !(info->effects & NO_DPP);
}

static bool has_encoding(const Target *target, Opcode opcode, Encoding encoding)
{
    const struct Family *family = target_family(target);
    const InstructionInfo *info = &instruction_table[opcode];
    bool has_short = target_has_short_form(target, opcode);
    switch (encoding) {
    case ENCODING_NATIVE: return has_short || !format_has_short_form(info->format);
    case ENCODING_E64: return has_e64(info);
    case ENCODING_DPP16:
        return may_have_dpp(info) && has_short && (family->has_long_dpp || info->format != FORMAT_VOPC);
    case ENCODING_DPP8:
        return may_have_dpp(info) && has_short && family->has_dpp8 &&
               (family->has_long_dpp || info->format != FORMAT_VOPC);
    case ENCODING_E64_DPP16:
    case ENCODING_E64_DPP8:
        if (!may_have_dpp(info) || !family->has_long_dpp)
            return false;
        return has_e64(info) || info->format == FORMAT_VOP3 || info->effects & MIXED ||
               opcode == M_v_dot2_f32_f16;
    case ENCODING_DUAL_X:
    case ENCODING_DUAL_Y: return target->wave_size == 32 && target_can_dual(target, opcode, encoding);
    case ENCODING_NSA: return family->has_nsa && info->format == FORMAT_MIMG;
    case ENCODING_SDWA:
        return family->has_sdwa && has_short && has_e64(info) && !(info->effects & READS_RESULT);
    }
    return false;
}

const char *layout_why_no_encoding(const Target *target, const Instruction *instruction)
{
    if (!target_has_opcode(target, instruction->opcode))
        return "this processor does not have the instruction";
    if (!has_encoding(target, instruction->opcode, instruction->encoding))
        return "the instruction does not have this encoding";
    return NULL;
}

/* ---- Named values ---- */

const NamedRange *layout_find_range(const NamedRange *ranges, unsigned number)
{
    for (const NamedRange *range = ranges; range->name[0]; range++)
        if (number >= range->first && number <= range->last)
            return range;
    return NULL;
}

const ImageShape *image_shape(const Instruction *instruction)
{
    /* clang-format off */
    static const ImageShape shapes[IMAGE_SHAPE_COUNT] = {
        /* name     coordinates slopes array  multisampled */
        {"1D",            1,    1,     false, false},
        {"2D",            2,    2,     false, false},
        {"3D",            3,    3,     false, false},
        {"CUBE",          3,    2,     true,  false},
        {"1D_ARRAY",      2,    1,     true,  false},
        {"2D_ARRAY",      3,    2,     true,  false},
        {"2D_MSAA",       3,    2,     false, true},
        {"2D_MSAA_ARRAY", 4,    2,     true,  true},
    };
    /* clang-format on */
    return &shapes[(instruction->control >> IMAGE_SHAPE_SHIFT) % IMAGE_SHAPE_COUNT];
}
