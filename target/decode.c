/* Bits to one instruction. What comes out is legal and encodes to the same bits: anything else, such as a
 * reserved bit that is set, counts as no instruction. */
#include "support/bits.h"
#include "target/coding.h"
#include "target/constant.h"
#include "target/layout.h"
#include "target/legality.h"
#include "target/mfma.h"

struct Decoder {
    Target target;
    const Layout *layouts;
    uint16_t *opcodes[LAYOUT_COUNT]; /* indexed by the opcode field */
};

/* Some formats are opcodes of others, so the longest pattern that matches wins. */
static unsigned find_layout(const Layout *all, uint32_t word)
{
    unsigned found = FORMAT_NONE;
    for (unsigned layout = 0; layout < LAYOUT_COUNT; layout++)
        if ((word & all[layout].mask) == all[layout].pattern && all[layout].mask > all[found].mask)
            found = layout;
    return found;
}

static void enter_row(Decoder *decoder, Opcode opcode, unsigned layout)
{
    decoder->opcodes[layout][layout_code(&decoder->target, opcode, layout)] = (uint16_t)opcode;
}

const Decoder *target_new_decoder(Arena *arena, const Target *target)
{
    Decoder *decoder = ARENA_NEW(arena, Decoder);
    decoder->target = *target;
    decoder->layouts = target_family(target)->layouts;
    for (unsigned layout = 0; layout < LAYOUT_COUNT; layout++) {
        unsigned width = decoder->layouts[layout].code.width + decoder->layouts[layout].code_high.width;
        decoder->opcodes[layout] = ARENA_ARRAY(arena, uint16_t, (size_t)1 << width);
    }
    decoder->opcodes[LAYOUT_SAMPLE] = decoder->opcodes[FORMAT_MIMG]; /* the two share one range of numbers */
    for (Opcode opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        const InstructionInfo *info = &instruction_table[opcode];
        unsigned layout = target_opcode_encoding(target, opcode)->layout;
        if (layout == FORMAT_NONE)
            continue;
        /* A layout of its own may have the pattern of a format, so that only the opcode tells them apart. */
        if (layout >= FORMAT_COUNT)
            layout = find_layout(decoder->layouts, decoder->layouts[layout].pattern);
        enter_row(decoder, opcode, layout);
        if (format_has_short_form(layout) && !(info->effects & NO_E64))
            enter_row(decoder, opcode, FORMAT_VOP3);
        if (target_can_dual(target, opcode, ENCODING_DUAL_X))
            enter_row(decoder, opcode, LAYOUT_DUAL_X);
        if (target_can_dual(target, opcode, ENCODING_DUAL_Y))
            enter_row(decoder, opcode, LAYOUT_DUAL_Y);
    }
    return decoder;
}

typedef struct {
    const Decoder *decoder;
    const Layout *layouts;
    uint64_t bits;
    uint32_t third_word;
    uint32_t extra;       /* the word after the layout's own */
    const uint32_t *rest; /* and all from that one on */
} Words;

static uint32_t get_field(const Words *words, Field field)
{
    return field_get(field, field.position < THIRD_WORD ? words->bits : words->third_word);
}

unsigned target_unknown_word_count(const Target *target, uint32_t word)
{
    const Layout *all = target_family(target)->layouts;
    return MAX(all[find_layout(all, word)].word_count, 1);
}

static Encoding find_encoding(const Words *words, unsigned layout, Format format)
{
    if (layout_is_dual(layout))
        return layout == LAYOUT_DUAL_X ? ENCODING_DUAL_X : ENCODING_DUAL_Y;
    if (layout >= FORMAT_COUNT)
        return ENCODING_NATIVE;
    if (format == FORMAT_MIMG && field_get(words->layouts[layout].nsa_words, words->bits))
        return ENCODING_NSA;
    if (!format_is_valu(format))
        return ENCODING_NATIVE;
    /* A few numbers in the first source's field say that another word follows. */
    unsigned first = field_get(words->layouts[layout].slots[SLOT_SOURCE], words->bits);
    if (first == NUMBER_SDWA)
        return ENCODING_SDWA;
    if (first == NUMBER_DPP16)
        return layout_is_short(layout) ? ENCODING_DPP16 : ENCODING_E64_DPP16;
    if (first == NUMBER_DPP8 || first == NUMBER_DPP8_FETCH_INACTIVE)
        return layout_is_short(layout) ? ENCODING_DPP8 : ENCODING_E64_DPP8;
    return layout == format ? ENCODING_NATIVE : ENCODING_E64;
}

static uint32_t modifier_if(uint64_t bits, unsigned position, Modifier modifier)
{
    return bits >> position & 1 ? modifier : 0;
}

static void decode_dpp(const Words *words, const Layout *layout, Instruction *instruction)
{
    enum { DPP16_CONTROLS = 0xff0000 | DPP16_PATTERN_MASK };
    instruction->control = words->extra >> 8;
    if (encoding_is_dpp16(instruction->encoding)) {
        instruction->control &= DPP16_CONTROLS;
        instruction->modifiers |=
            modifier_if(words->extra, DPP16_FETCH_INACTIVE_BIT, MODIFIER_FETCH_INACTIVE);
        instruction->modifiers |= modifier_if(words->extra, DPP16_BOUND_CTRL_BIT, MODIFIER_BOUND_CTRL);
    } else if (field_get(layout->slots[SLOT_SOURCE], words->bits) == NUMBER_DPP8_FETCH_INACTIVE) {
        instruction->modifiers |= MODIFIER_FETCH_INACTIVE;
    }
}

static void decode_sdwa(const Words *words, Instruction *instruction)
{
    uint32_t word = words->extra;
    if (instruction_format(instruction) == FORMAT_VOPC)
        word &= ~0xff00U; /* a compare has its result there */
    instruction->control = word >> 8 & SDWA_CONTROLS;
    instruction->modifiers = word >> SDWA_CLAMP_BIT & SDWA_MODIFIERS;
}

/* All but the opcode and the operands. */
static void decode_controls(const Words *words, Instruction *instruction)
{
    const Layout *layout = layout_in_family(&words->decoder->target, instruction);
    uint64_t bits = words->bits;
    instruction->offset = (int32_t)get_field(words, layout->offset);
    if (layout->signed_offset)
        instruction->offset = (int32_t)bits_sign_extend((uint32_t)instruction->offset, layout->offset.width);
    instruction->control = field_get(layout->control[0], bits) | field_get(layout->control[1], bits);
    for (unsigned i = 0; i < MAX_MODIFIER_BITS; i++)
        instruction->modifiers |= modifier_if(bits, layout->modifiers[i].position, layout->modifiers[i].flag);
    if (target_has(&words->decoder->target, FEATURE_ACCUMULATORS)) /* tfe's bit has become agpr_bit */
        instruction->modifiers &= ~(uint32_t)MODIFIER_TFE;
    if (instruction_has_permlane_bits(instruction) && layout_of(instruction) == FORMAT_VOP3) {
        instruction->modifiers |= modifier_if(bits, PERMLANE_FETCH_INACTIVE_BIT, MODIFIER_FETCH_INACTIVE);
        instruction->modifiers |= modifier_if(bits, PERMLANE_BOUND_CTRL_BIT, MODIFIER_BOUND_CTRL);
    }

    if (encoding_is_dpp(instruction->encoding)) {
        decode_dpp(words, layout, instruction);
    } else if (instruction->encoding == ENCODING_SDWA) {
        decode_sdwa(words, instruction);
    } else if (opcode_is_mfma(instruction->opcode)) {
        instruction->control = mfma_decode_control(bits);
        instruction->modifiers = 0; /* clamp's bit says where the result is */
    } else if (layout_of(instruction) == FORMAT_VOP3 || instruction_is_swmmac(instruction)) {
        instruction->control = layout_get_vop3_control(instruction, bits);
        if (instruction_is_bitop3(instruction))
            instruction->modifiers &= MODIFIER_CLAMP;
    } else if (layout->is_array.width) {
        /* Only the descriptor knows the dimension, so this is a guess: 2D, or an array of those. */
        unsigned shape = field_get(layout->is_array, bits) ? IMAGE_SHAPE_2D_ARRAY : IMAGE_SHAPE_2D;
        instruction->control |= shape << IMAGE_SHAPE_SHIFT;
    }
}

/* Whether the bits say that an optional operand is missing. */
static bool is_off(const Words *words, const Instruction *instruction, unsigned index, unsigned number)
{
    const InstructionInfo *info = instruction_info(instruction);
    const Layout *layout = &words->layouts[info->format];
    if (!(info->operands[index].accepts & ACCEPTS_NONE))
        return false;
    switch (info->operands[index].slot) {
    case SLOT_BASE: return number == layout->absent || (layout->offset_only && number == layout->offset_only);
    case SLOT_SOURCE: return !(words->bits >> index & 1);
    case SLOT_ADDRESS:
        if (info->format != FORMAT_SCRATCH)
            return !(instruction->modifiers & (MODIFIER_OFFEN | MODIFIER_IDXEN));
        if (target_has(&words->decoder->target,
                       FEATURE_SCRATCH_SET_UP)) /* it has a VGPR or a base, not both */
            return field_get(layout->slots[SLOT_BASE], words->bits) != layout->absent;
        return !(words->bits >> layout->address_bit & 1);
    default: return !(instruction->modifiers & MODIFIER_GLC);
    }
}

static unsigned read_sdwa_source(const Words *words, unsigned source, Field field)
{
    unsigned number = source == 0 ? words->extra & 0xff : field_get(field, words->bits);
    bool is_scalar = words->extra >> (SDWA_SCALAR_BIT + 8 * source) & 1;
    return is_scalar ? number : REG_VGPR0 + number;
}

/* The operand's number as a nine-bit source field would hold it. */
static unsigned read_number(const Words *words, const Instruction *instruction, unsigned index, Field field)
{
    const InstructionInfo *info = instruction_info(instruction);
    const OperandInfo *operand = &info->operands[index];
    if (operand->slot == SLOT_LITERAL)
        return NUMBER_LITERAL;
    unsigned source = index - info->result_count;
    if (instruction->encoding == ENCODING_SDWA && source < 2)
        return read_sdwa_source(words, source, field);
    if (instruction->encoding == ENCODING_SDWA && info->format == FORMAT_VOPC &&
        words->extra >> SDWA_HAS_RESULT_BIT & 1)
        return words->extra >> 8 & 0x7f;
    if (operand->slot == SLOT_ECHO)
        field = words->layouts[info->format].slots[SLOT_RESULT];
    if (!field.width)
        return register_number(&words->decoder->target, REG_VCC_LO);
    if (source == 0 && encoding_is_dpp(instruction->encoding))
        return REG_VGPR0 + (words->extra & 0xff);
    unsigned number = get_field(words, field);
    if (index == 0 && instruction->encoding == ENCODING_DUAL_Y)
        number |= ~field_get(words->layouts[LAYOUT_DUAL_X].slots[SLOT_RESULT], words->bits) & 1;
    return field.width < 9 && operand->accepts & (ACCEPTS_VGPR | ACCEPTS_AGPR) ? REG_VGPR0 + number : number;
}

static uint16_t read_flags(const Words *words, const Instruction *instruction, unsigned index)
{
    FlagBit places[MAX_OPERAND_BITS];
    uint16_t flags = index < instruction_info(instruction)->result_count ? OPERAND_DEF : 0;
    unsigned count = layout_operand_bits(&words->decoder->target, instruction, index, places);
    for (unsigned i = 0; i < count; i++) {
        bool is_set = words->bits >> places[i].position & 1;
        bool is_inverted = places[i].flag == OPERAND_HIGH_FROM_LOW;
        if (is_set != is_inverted)
            flags |= places[i].flag;
    }
    return flags;
}

static bool is_agpr(const Words *words, const Instruction *instruction, unsigned index)
{
    const Target *target = &words->decoder->target;
    unsigned accepts = instruction_info(instruction)->operands[index].accepts;
    if (!(accepts & ACCEPTS_AGPR) || !target_has(target, FEATURE_ACCUMULATORS))
        return false;
    return !(accepts & ACCEPTS_VGPR) || words->bits >> layout_agpr_bit(target, instruction, index) & 1;
}

static bool decode_operand(const Words *words, Instruction *instruction, unsigned index, Field field)
{
    const InstructionInfo *info = instruction_info(instruction);
    Operand *operand = &instruction->operands[index];
    unsigned number = read_number(words, instruction, index, field);
    *operand = (Operand){.flags = read_flags(words, instruction, index)};
    if (is_off(words, instruction, index, number)) {
        operand->index = info->format == FORMAT_EXP ? number & 0xff : 0; /* llc leaves a number there */
        return true;
    }
    Field has_soffset = words->layouts[info->format].has_soffset;
    if (info->operands[index].slot == SLOT_EXTRA && has_soffset.width &&
        !field_get(has_soffset, words->bits)) {
        *operand = operand_physical(REG_NULL, 1);
        return true;
    }
    operand->kind = OPERAND_IMMEDIATE;
    if (info->operands[index].accepts & ACCEPTS_FIELD) {
        operand->immediate = number;
        if (info->operands[index].accepts & ACCEPTS_SIGNED)
            operand->immediate = (int16_t)number;
        return true;
    }
    if (number == NUMBER_LITERAL) {
        operand_set_literal(instruction, index, words->extra);
        return true;
    }
    if (constant_from_number(number, instruction_operand_data(instruction, index), &operand->immediate))
        return true;
    if (target_family(&words->decoder->target)->has_true16 && number >= REG_VGPR0 + HIGH_HALF_OF_SHORT_VGPR &&
        instruction_operand_is_half(info, index) && layout_is_short(layout_of(instruction))) {
        number -= HIGH_HALF_OF_SHORT_VGPR;
        operand->flags |= OPERAND_HIGH;
    }
    Register reg = 0;
    bool exists = register_from_number(&words->decoder->target, number, &reg);
    if (reg >= REG_VGPR0 && is_agpr(words, instruction, index))
        reg += REG_AGPR0 - REG_VGPR0;
    *operand = operand_with(operand_physical(reg, 0), operand->flags);
    return exists;
}

static unsigned read_further_address(const Words *words, const Instruction *instruction, unsigned place)
{
    const Target *target = &words->decoder->target;
    if (target_always_lists_addresses(target))
        return get_field(words, layout_address_field(layout_in_family(target, instruction), place));
    /* Each address after the first has a byte of the words that follow. */
    uint32_t word = words->rest[(place - 1) / NSA_ADDRESSES_IN_WORD];
    return word >> 8 * ((place - 1) % NSA_ADDRESSES_IN_WORD) & 0xff;
}

static void decode_further_addresses(const Words *words, Instruction *instruction)
{
    const Target *target = &words->decoder->target;
    for (unsigned i = 1; i < layout_nsa_count(target, instruction); i++) {
        unsigned vgpr = read_further_address(words, instruction, i);
        instruction->operands[instruction->operand_count++] =
            operand_physical(REG_VGPR0 + vgpr, layout_nsa_width(target, instruction, i));
    }
}

static Opcode find_opcode(const Words *words, unsigned layout)
{
    unsigned code = field_get(words->layouts[layout].code, words->bits) |
                    field_get(words->layouts[layout].code_high, words->bits);
    return words->decoder->opcodes[layout][code];
}

static bool decode_half(const Words *words, unsigned layout, Instruction *instruction, Operand *operands)
{
    Opcode opcode = find_opcode(words, layout);
    if (opcode == M_none)
        return false;
    const InstructionInfo *info = &instruction_table[opcode];
    *instruction = (Instruction){.opcode = (uint16_t)opcode,
                                 .encoding = (uint8_t)find_encoding(words, layout, info->format),
                                 .operand_count = info->operand_count,
                                 .operands = operands};
    if (layout_why_no_encoding(&words->decoder->target, instruction))
        return false;
    decode_controls(words, instruction);
    const Target *target = &words->decoder->target;
    const Layout *fields = layout_in_family(target, instruction);
    if (info->format == FORMAT_MIMG && target_always_lists_addresses(target) &&
        layout_nsa_count(target, instruction) > 1)
        instruction->encoding = ENCODING_NSA;
    unsigned sources = 0;
    for (unsigned i = 0; i < info->operand_count; i++) {
        Field field = layout_next_field(fields, &info->operands[i], &sources);
        if (instruction->modifiers & MODIFIER_COMPRESSED)
            field = fields->slots[SLOT_SOURCE + i / 2];
        if (!decode_operand(words, instruction, i, field))
            return false;
    }
    /* A width can depend on the other operands, so these come last. */
    for (unsigned i = 0; i < info->operand_count; i++)
        if (operands[i].kind == OPERAND_PHYSICAL)
            operands[i].width = (uint8_t)instruction_operand_width(target, instruction, i);
    if (instruction->encoding == ENCODING_NSA)
        decode_further_addresses(words, instruction);
    return true;
}

/* llc gives gfx90a's buffer_wbl2 the scope bits of gfx942's, which its own assembly for it leaves out. */
static uint32_t without_idle_scope(const Decoder *decoder, uint32_t word)
{
    enum { SCOPE_BITS = 0xc000 };
    Opcode opcode = decoder->opcodes[FORMAT_MUBUF][field_get(decoder->layouts[FORMAT_MUBUF].code, word)];
    if (opcode == M_buffer_wbl2 && !target_has(&decoder->target, FEATURE_CACHE_SCOPES))
        return word & ~(uint32_t)SCOPE_BITS;
    return word;
}

bool target_decode(const Decoder *decoder, const uint32_t *words, size_t available, Decoded *decoded)
{
    if (!available)
        return false;
    uint32_t given[MAX_INSTRUCTION_WORDS] = {0};
    memcpy(given, words, MIN(available, MAX_INSTRUCTION_WORDS) * sizeof *words);
    unsigned layout = find_layout(decoder->layouts, given[0]);
    if (layout == FORMAT_MUBUF)
        given[0] = without_idle_scope(decoder, given[0]);
    Words in = {.decoder = decoder,
                .layouts = decoder->layouts,
                .bits = given[0] | (uint64_t)given[1] << 32,
                .third_word = given[2],
                .extra = given[decoder->layouts[layout].word_count],
                .rest = given + decoder->layouts[layout].word_count};

    const Target *target = &decoder->target;
    Instruction *first = &decoded->halves[0];
    Instruction *second = NULL;
    decoded->halves[1] = (Instruction){0};
    bool is_decoded = mfma_shape(find_opcode(&in, layout))->is_scaled
                          ? mfma_decode_scaled(decoder, target, given, decoded)
                          : decode_half(&in, layout, first, decoded->operands);
    if (!is_decoded)
        return false;
    if (layout == LAYOUT_DUAL_X) {
        second = &decoded->halves[1];
        if (!decode_half(&in, LAYOUT_DUAL_Y, second, decoded->operands + first->operand_count) ||
            target_why_illegal_pair(target, first, second))
            return false;
    } else if (target_why_illegal(target, first)) {
        return false;
    }

    uint32_t again[MAX_INSTRUCTION_WORDS];
    decoded->word_count = target_encode(target, first, second, again);
    return decoded->word_count <= available && !memcmp(given, again, decoded->word_count * sizeof *words);
}
