/* One instruction to bits. It must be legal (legality.h); then the bits are llvm-mc's for its text. */
#include "support/bits.h"
#include "target/coding.h"
#include "target/constant.h"
#include "target/layout.h"
#include "target/mfma.h"

typedef struct {
    uint64_t bits;
    uint32_t third_word;
    uint32_t extra; /* a literal, or DPP or SDWA controls; an instruction has at most one of them */
    bool has_extra;
} Encoded;

static uint64_t bit_if(bool condition, unsigned position)
{
    return (uint64_t)condition << position;
}

/* Returns the field's share of the first two words. One in the third goes straight there. */
static inline uint64_t put_field(Encoded *encoded, Field field, uint64_t value)
{
    if (field.position < THIRD_WORD)
        return field_put(field, value);
    encoded->third_word |= (uint32_t)field_put(field, value);
    return 0;
}

static unsigned absent_number(const Target *target, const Instruction *instruction, unsigned index)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (info->operands[index].slot == SLOT_BASE)
        return layout_get(target, info->format)->absent;
    /* The hardware ignores an export's unused source, so it keeps whatever number was decoded there. */
    if (info->format == FORMAT_EXP)
        return instruction->operands[index].index;
    return 0;
}

static unsigned physical_number(const Target *target, const Instruction *instruction, const Operand *operand)
{
    if (operand->index == REG_NULL && instruction_format(instruction) == FORMAT_SMEM)
        return layout_get(target, FORMAT_SMEM)->absent;
    unsigned number = register_number(target, (Register)operand->index);
    if (operand->flags & OPERAND_HIGH && layout_is_short(layout_of(instruction)))
        number += HIGH_HALF_OF_SHORT_VGPR;
    return number;
}

/* What the operand's field holds. A literal goes to the extra word. */
static unsigned operand_number(const Target *target, const Instruction *instruction, unsigned index,
                               Encoded *encoded)
{
    const Operand *operand = &instruction->operands[index];
    unsigned accepts = instruction_info(instruction)->operands[index].accepts;
    if (operand->kind == OPERAND_NONE)
        return absent_number(target, instruction, index);
    if (operand_is_physical_agpr(operand) && accepts & ACCEPTS_VGPR)
        encoded->bits |= bit_if(true, layout_agpr_bit(target, instruction, index));
    if (operand->kind == OPERAND_PHYSICAL)
        return physical_number(target, instruction, operand);
    if (accepts & ACCEPTS_FIELD)
        return (uint16_t)operand->immediate;
    unsigned number = operand_constant_number(instruction, index);
    if (number == NUMBER_LITERAL) {
        encoded->extra = operand_literal(instruction, index);
        encoded->has_extra = true;
    }
    return number;
}

/* Moves the first source to the DPP word, and returns the number that takes its place. */
static unsigned encode_dpp(const Instruction *instruction, unsigned number, Encoded *encoded)
{
    bool fetch_inactive = instruction->modifiers & MODIFIER_FETCH_INACTIVE;
    encoded->has_extra = true;
    encoded->extra = (number & 0xff) | instruction->control << 8;
    if (!encoding_is_dpp16(instruction->encoding))
        return fetch_inactive ? NUMBER_DPP8_FETCH_INACTIVE : NUMBER_DPP8;
    encoded->extra |= bit_if(fetch_inactive, DPP16_FETCH_INACTIVE_BIT);
    encoded->extra |= bit_if(instruction->modifiers & MODIFIER_BOUND_CTRL, DPP16_BOUND_CTRL_BIT);
    return NUMBER_DPP16;
}

/* Puts what the SDWA word says of an operand there, and returns the number for the operand's own field. */
static unsigned encode_sdwa(const Instruction *instruction, unsigned index, unsigned number, Encoded *encoded)
{
    const InstructionInfo *info = instruction_info(instruction);
    unsigned source = index - info->result_count;
    encoded->has_extra = true;
    if (index < info->result_count && info->format == FORMAT_VOPC && number != REG_VCC_LO)
        encoded->extra |= number << 8 | 1U << SDWA_HAS_RESULT_BIT;
    if (source < 2 && number < REG_VGPR0)
        encoded->extra |= 1U << (SDWA_SCALAR_BIT + 8 * source);
    if (source != 0)
        return number;
    encoded->extra |= (number & 0xff) | instruction->control << 8;
    encoded->extra |= (instruction->modifiers & SDWA_MODIFIERS) << SDWA_CLAMP_BIT;
    return NUMBER_SDWA;
}

static uint64_t operand_flag_bits(const Target *target, const Instruction *instruction, unsigned index)
{
    FlagBit places[MAX_OPERAND_BITS];
    unsigned count = layout_operand_bits(target, instruction, index, places);
    /* The bit of this one flag is set when the flag is not. */
    unsigned flags = instruction->operands[index].flags ^ OPERAND_HIGH_FROM_LOW;
    uint64_t bits = 0;
    for (unsigned i = 0; i < count; i++)
        bits |= bit_if(flags & places[i].flag, places[i].position);
    return bits;
}

static void encode_operands(const Target *target, const Instruction *instruction, const Layout *layout,
                            Encoded *encoded)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool is_dpp = encoding_is_dpp(instruction->encoding);
    bool is_sdwa = instruction->encoding == ENCODING_SDWA;
    bool is_ordinary = !is_dpp && !is_sdwa && info->format != FORMAT_VOP3P;
    uint64_t bits = 0;
    unsigned sources = 0;
    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        bool has_flags = operand->flags & OPERAND_MODIFIERS;
        unsigned number = operand->index;
        if (operand->kind != OPERAND_PHYSICAL || !register_is_plain(number) || has_flags)
            number = operand_number(target, instruction, i, encoded);
        if (has_flags || !is_ordinary) {
            if (is_dpp && i == info->result_count)
                number = encode_dpp(instruction, number, encoded);
            else if (is_sdwa)
                number = encode_sdwa(instruction, i, number, encoded);
            bits |= operand_flag_bits(target, instruction, i);
        }
        bits |= put_field(encoded, layout_next_field(layout, &info->operands[i], &sources), number);
    }
    encoded->bits |= bits;
}

/* In ENCODING_NSA, each address after the first has a byte of the words that follow. */
static unsigned nsa_word_count(const Target *target, const Instruction *instruction)
{
    unsigned others = layout_nsa_count(target, instruction) - 1;
    return (others + NSA_ADDRESSES_IN_WORD - 1) / NSA_ADDRESSES_IN_WORD;
}

static unsigned encode_further_addresses(const Target *target, const Instruction *instruction,
                                         uint32_t *words)
{
    const Operand *others = instruction->operands + instruction_info(instruction)->operand_count;
    unsigned word_count = nsa_word_count(target, instruction);
    memset(words, 0, word_count * sizeof *words);
    for (unsigned i = 0; i + 1 < layout_nsa_count(target, instruction); i++)
        words[i / NSA_ADDRESSES_IN_WORD] |= (others[i].index & 0xff) << 8 * (i % NSA_ADDRESSES_IN_WORD);
    return word_count;
}

static uint64_t encode_listed_addresses(const Target *target, const Instruction *instruction,
                                        Encoded *encoded)
{
    const Layout *layout = layout_in_family(target, instruction);
    uint64_t bits = 0;
    for (unsigned place = 1; place < layout_nsa_count(target, instruction); place++)
        bits |= put_field(encoded, layout_address_field(layout, place),
                          layout_listed_address(target, instruction, place).index);
    return bits;
}

static uint64_t encode_image(const Target *target, const Instruction *instruction, const Layout *layout)
{
    uint64_t bits = field_put(layout->is_array, image_shape(instruction)->is_array);
    if (instruction->encoding == ENCODING_NSA)
        bits |= field_put(layout->nsa_words, nsa_word_count(target, instruction));
    return bits;
}

static uint64_t encode_scratch(const Target *target, const Instruction *instruction, const Layout *layout)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (instruction->operands[info->result_count].kind != OPERAND_NONE)
        return bit_if(!target_has(target, FEATURE_SCRATCH_SET_UP), layout->address_bit);
    if (instruction->operands[info->operand_count - 1].kind == OPERAND_NONE)
        return field_put(layout->slots[SLOT_BASE], layout->offset_only);
    return 0;
}

/* The bits that are particular to one format. */
static uint64_t encode_format(const Target *target, const Instruction *instruction, unsigned index,
                              Encoded *encoded)
{
    const InstructionInfo *info = instruction_info(instruction);
    const Layout *layout = layout_get(target, index);
    const Operand *operands = instruction->operands;
    uint64_t bits = 0;
    switch (index) {
    case FORMAT_VOP3:
        if (instruction_has_permlane_bits(instruction))
            return bit_if(instruction->modifiers & MODIFIER_FETCH_INACTIVE, PERMLANE_FETCH_INACTIVE_BIT) |
                   bit_if(instruction->modifiers & MODIFIER_BOUND_CTRL, PERMLANE_BOUND_CTRL_BIT);
        if (info->effects & WRITES_EXEC) /* v_cmpx has no result operand, but the field names exec */
            return field_put(layout->slots[SLOT_RESULT], register_number(target, REG_EXEC_LO));
        return instruction->control ? layout_put_vop3_control(instruction) : 0;
    case FORMAT_VOP3P:
        if (opcode_is_mfma(instruction->opcode))
            return mfma_encode_control(instruction->control);
        bits = instruction_is_swmmac(instruction) ? layout_put_vop3_control(instruction) : 0;
        /* op_sel_hi is set for the sources that are missing. */
        if (info->operand_count < 4)
            bits |= bit_if(true, PACKED_THIRD_HIGH_BIT);
        if (info->operand_count < 3)
            bits |= bit_if(true, PACKED_HIGH_BITS) | bit_if(true, PACKED_HIGH_BITS + 1);
        return bits;
    case FORMAT_SMEM:
        if (info->operand_count == info->result_count) /* it has no address */
            return 0;
        return field_put(layout->has_offset, true) |
               field_put(layout->has_soffset, operands[2].index != REG_NULL);
    case FORMAT_FLAT: return field_put(layout->slots[SLOT_BASE], layout->absent);
    case FORMAT_SCRATCH: return encode_scratch(target, instruction, layout);
    case FORMAT_GLOBAL: /* a cache operation has no base either */
        return info->operand_count ? 0 : field_put(layout->slots[SLOT_BASE], layout->absent);
    case FORMAT_MUBUF: return field_put(layout->unused_format, 1);
    case FORMAT_MIMG:
        if (target_always_lists_addresses(target))
            return encode_listed_addresses(target, instruction, encoded);
        return encode_image(target, instruction, layout);
    case FORMAT_EXP:
        for (unsigned i = 0; i < info->operand_count; i++)
            bits |= bit_if(operands[i].kind != OPERAND_NONE, i);
        if (instruction->modifiers & MODIFIER_COMPRESSED) { /* its two registers take the first two fields */
            const Field *fields = &layout->slots[SLOT_SOURCE];
            bits |= field_put(fields[1], field_get(fields[2], encoded->bits));
            encoded->bits &= bits_low_mask(fields[1].position);
        }
        return bits;
    default: return 0;
    }
}

/* Returns the layout's count of words. */
static unsigned encode_half(const Target *target, const Instruction *instruction, Encoded *encoded)
{
    unsigned index = layout_of(instruction);
    const Layout *layout = layout_in_family(target, instruction);
    uint64_t code = layout_code(target, instruction->opcode, index);
    uint64_t bits = layout->pattern | field_put(layout->code, code);
    if (layout->code_high.width)
        bits |= field_put(layout->code_high, code);
    if (instruction->offset)
        bits |= put_field(encoded, layout->offset, (uint32_t)instruction->offset);
    if (instruction->control)
        bits |= field_put(layout->control[0], instruction->control) |
                field_put(layout->control[1], instruction->control);
    uint32_t modifiers = instruction_modifiers(instruction);
    for (unsigned i = 0; modifiers && i < MAX_MODIFIER_BITS; i++)
        bits |= bit_if(modifiers & layout->modifiers[i].flag, layout->modifiers[i].position);
    encode_operands(target, instruction, layout, encoded);
    bits |= encode_format(target, instruction, index, encoded);
    encoded->bits |= bits;
    return layout->word_count;
}

unsigned target_encode(const Target *target, const Instruction *instruction, const Instruction *second,
                       uint32_t words[MAX_INSTRUCTION_WORDS])
{
    if (instruction_is_scaled_mfma(instruction)) {
        mfma_encode_scaled(target, instruction, words);
        return SCALED_MFMA_WORDS;
    }
    Encoded encoded = {0};
    unsigned count = encode_half(target, instruction, &encoded);
    if (second)
        encode_half(target, second, &encoded);
    words[0] = (uint32_t)encoded.bits;
    words[1] = (uint32_t)(encoded.bits >> 32);
    words[2] = encoded.third_word;
    if (instruction->encoding == ENCODING_NSA && !target_always_lists_addresses(target))
        return count + encode_further_addresses(target, instruction, words + count);
    if (!encoded.has_extra)
        return count;
    words[count] |= encoded.extra;
    return count + 1;
}

static bool has_literal(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    for (unsigned i = info->result_count; i < info->operand_count; i++)
        if (operand_is_literal(instruction, i))
            return true;
    return false;
}

unsigned target_word_count(const Target *target, const Instruction *instruction, const Instruction *second)
{
    if (instruction_info(instruction)->format == FORMAT_PSEUDO)
        return 0;
    if (instruction_is_scaled_mfma(instruction))
        return SCALED_MFMA_WORDS;
    bool has_extra = encoding_is_dpp(instruction->encoding) || instruction->encoding == ENCODING_SDWA ||
                     has_literal(instruction) || (second && has_literal(second));
    unsigned count = layout_get(target, layout_of(instruction))->word_count;
    if (instruction->encoding == ENCODING_NSA && !target_always_lists_addresses(target))
        return count + nsa_word_count(target, instruction);
    return has_extra ? count + 1 : count;
}
