/* One instruction to bits. It must be legal (legality.h); then the bits are llvm-mc's for its text. */
#include "target/coding.h"
#include "target/constant.h"
#include "target/layout.h"

typedef struct {
    uint64_t bits;
    uint32_t extra; /* a literal, DPP controls or NSA addresses; an instruction has at most one of them */
    bool has_extra;
} Encoded;

static unsigned operand_number(const Target *target, const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    const InstructionInfo *info = instruction_info(instruction);
    const OperandInfo *kind = &info->operands[index];
    if (operand->kind == OPERAND_NONE)
        return kind->slot == SLOT_BASE      ? layout_get(target, info->format)->absent
               : info->format == FORMAT_EXP ? operand->index
                                            : 0;
    if (operand->kind == OPERAND_PHYSICAL) {
        if (operand->index == REG_NULL && info->format == FORMAT_SMEM)
            return layout_get(target, FORMAT_SMEM)->absent;
        bool in_number = operand->flags & OPERAND_HIGH && layout_is_short(layout_of(instruction));
        return register_number(target, (Register)operand->index) + (in_number ? HIGH_HALF_OF_SHORT_VGPR : 0);
    }
    if (kind->accepts & ACCEPTS_FIELD)
        return (uint16_t)operand->immediate + (kind->accepts & ACCEPTS_AGPR ? REG_VGPR0 : 0U);
    return constant_number(operand->immediate, instruction_operand_data(instruction, index));
}

/* Moves the first source to the DPP word, and returns the number that takes its place. */
static unsigned encode_dpp(const Instruction *instruction, unsigned number, Encoded *encoded)
{
    bool fetch_inactive = instruction->modifiers & MODIFIER_FETCH_INACTIVE;
    encoded->has_extra = true;
    encoded->extra = (number & 0xff) | instruction->control << 8;
    if (!encoding_is_dpp16(instruction->encoding))
        return fetch_inactive ? NUMBER_DPP8_FETCH_INACTIVE : NUMBER_DPP8;
    encoded->extra |= (uint32_t)fetch_inactive << DPP16_FETCH_INACTIVE_BIT |
                      (uint32_t) !!(instruction->modifiers & MODIFIER_BOUND_CTRL) << DPP16_BOUND_CTRL_BIT;
    return NUMBER_DPP16;
}

/* Puts what the SDWA word says of an operand there, and returns the number for the operand's own field. */
static unsigned encode_sdwa(const Instruction *instruction, unsigned index, unsigned number, Encoded *encoded)
{
    const InstructionInfo *info = instruction_info(instruction);
    unsigned source = index - info->result_count;
    encoded->has_extra = true;
    if (index == 0 && info->format == FORMAT_VOPC && number != REG_VCC_LO)
        encoded->extra |= number << 8 | 1U << SDWA_HAS_RESULT_BIT;
    if (source < 2 && number < REG_VGPR0)
        encoded->extra |= 1U << (SDWA_SCALAR_BIT + 8 * source);
    if (source == 0)
        encoded->extra |=
            (number & 0xff) | instruction->control << 8 | (instruction->modifiers & 7) << SDWA_CLAMP_BIT;
    return source == 0 ? NUMBER_SDWA : number;
}

static uint64_t operand_flag_bits(const Target *target, const Instruction *instruction, unsigned index)
{
    FlagBit places[MAX_OPERAND_BITS];
    unsigned flags = instruction->operands[index].flags ^ OPERAND_HIGH_FROM_LOW;
    uint64_t bits = 0;
    for (unsigned i = layout_operand_bits(target, instruction, index, places); i--;)
        bits |= (uint64_t) !!(flags & places[i].flag) << places[i].position;
    return bits;
}

static void encode_operands(const Target *target, const Instruction *instruction, Encoded *encoded)
{
    const InstructionInfo *info = instruction_info(instruction);
    unsigned layout = layout_of(instruction), sources = 0;
    for (unsigned i = 0; i < info->operand_count; i++) {
        unsigned number = NUMBER_LITERAL;
        if (operand_is_literal(instruction, i)) {
            encoded->extra = operand_literal(instruction, i);
            encoded->has_extra = true;
        } else {
            number = operand_number(target, instruction, i);
        }
        if (i == info->result_count && encoding_is_dpp(instruction->encoding))
            number = encode_dpp(instruction, number, encoded);
        else if (instruction->encoding == ENCODING_SDWA)
            number = encode_sdwa(instruction, i, number, encoded);
        encoded->bits |=
            field_put(layout_next_field(layout_get(target, layout), &info->operands[i], &sources), number);
        if (instruction->operands[i].flags & ~OPERAND_DEF || layout == FORMAT_VOP3P)
            encoded->bits |= operand_flag_bits(target, instruction, i);
    }
}

/* What is particular to one format. */
static void encode_format(const Target *target, const Instruction *instruction, Encoded *encoded)
{
    const InstructionInfo *info = instruction_info(instruction);
    unsigned layout = layout_of(instruction);
    const Layout *places = layout_get(target, layout);
    const Field *slots = places->slots;
    if (layout == FORMAT_VOP3 && info->effects & WRITES_EXEC)
        encoded->bits |= field_put(slots[SLOT_RESULT], register_number(target, REG_EXEC_LO));
    if (instruction_is_permlane16(instruction))
        encoded->bits |=
            (uint64_t) !!(instruction->modifiers & MODIFIER_FETCH_INACTIVE) << PERMLANE_FETCH_INACTIVE_BIT |
            (uint64_t) !!(instruction->modifiers & MODIFIER_BOUND_CTRL) << PERMLANE_BOUND_CTRL_BIT;
    /* op_sel_hi is set for the sources that are missing. */
    if (layout == FORMAT_VOP3P && info->operand_count < 4)
        encoded->bits |=
            1U << PACKED_THIRD_HIGH_BIT | (info->operand_count == 2 ? UINT64_C(3) << PACKED_HIGH_BITS : 0);
    if (layout == FORMAT_SMEM && target->generation == GENERATION_GFX9 && info->operand_count)
        encoded->bits |= 1U << SMEM_HAS_OFFSET_BIT | (unsigned)(instruction->operands[2].index != REG_NULL)
                                                         << SMEM_HAS_SOFFSET_BIT;
    if (layout == FORMAT_MIMG && target->generation == GENERATION_GFX9)
        encoded->bits |= (unsigned)image_is_array(instruction) << MIMG_ARRAY_BIT;
    if (layout == FORMAT_FLAT)
        encoded->bits |= field_put(slots[SLOT_BASE], places->absent);
    if (layout == FORMAT_SCRATCH && instruction->operands[info->result_count].kind != OPERAND_NONE &&
        !target_has(target, FEATURE_SCRATCH_SET_UP))
        encoded->bits |= UINT64_C(1) << places->address_bit;
    for (unsigned i = 0; layout == FORMAT_EXP && i < info->operand_count; i++)
        encoded->bits |= (uint64_t)(instruction->operands[i].kind != OPERAND_NONE) << i;
    if (instruction->encoding == ENCODING_NSA) {
        encoded->bits |= 1U << MIMG_NSA_BIT;
        encoded->has_extra = true;
        for (unsigned i = 0; i + 1 < layout_nsa_count(instruction); i++)
            encoded->extra |= (instruction->operands[info->operand_count + i].index & 0xff) << 8 * i;
    }
}

static void encode_half(const Target *target, const Instruction *instruction, Encoded *encoded)
{
    unsigned index = layout_of(instruction);
    const Layout *layout = layout_get(target, index);
    encoded->bits |= layout->pattern |
                     field_put(layout->code, layout_code(target, instruction_info(instruction), index)) |
                     field_put(layout->offset, (uint32_t)instruction->offset) |
                     field_put(layout->control[0], instruction->control) |
                     field_put(layout->control[1], instruction->control);
    uint32_t modifiers = instruction_modifiers(instruction);
    for (unsigned i = 0; modifiers && i < MAX_MODIFIER_BITS; i++)
        encoded->bits |= (uint64_t) !!(modifiers & layout->modifiers[i].flag)
                         << layout->modifiers[i].position;
    encode_operands(target, instruction, encoded);
    encode_format(target, instruction, encoded);
}

unsigned target_encode(const Target *target, const Instruction *instruction, const Instruction *second,
                       uint32_t words[MAX_INSTRUCTION_WORDS])
{
    Encoded encoded = {0};
    encode_half(target, instruction, &encoded);
    if (second)
        encode_half(target, second, &encoded);
    unsigned count = layout_get(target, layout_of(instruction))->word_count;
    words[0] = (uint32_t)encoded.bits;
    words[1] = (uint32_t)(encoded.bits >> 32);
    words[2] = 0;
    words[count] |= encoded.extra;
    return count + encoded.has_extra;
}

static bool has_literal(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    for (unsigned i = info->result_count; i < info->operand_count; i++)
        if (operand_is_literal(instruction, i))
            return true;
    return false;
}

unsigned target_word_count(const Instruction *instruction, const Instruction *second)
{
    if (instruction_info(instruction)->format == FORMAT_PSEUDO)
        return 0;
    bool has_extra = encoding_is_dpp(instruction->encoding) || instruction->encoding >= ENCODING_NSA ||
                     has_literal(instruction) || (second && has_literal(second));
    /* A format is equally long in every generation. */
    return layouts[GENERATION_GFX11][layout_of(instruction)].word_count + (unsigned)has_extra;
}
