/* The order in which LLVM writes an instruction's operands and numbers. Stored files depend on it. */
#include "mir/text/syntax.h"

#include "target/cache_policy.h"
#include "target/layout.h"
#include "target/mfma.h"

static void add(Shape *shape, ItemKind kind, unsigned index, unsigned bits)
{
    shape->items[shape->count++] = (Item){(uint8_t)kind, (uint8_t)index, (uint8_t)bits};
}

static void add_modifier(Shape *shape, unsigned mask)
{
    if (mask == HINT_MODIFIERS) /* LLVM's number has a scope above these, if there is one */
        add(shape, ITEM_CACHE_POLICY, 0, 0);
    else
        add(shape, ITEM_MODIFIERS, bits_trailing_zeros(mask), bits_count(mask));
}

static void add_slot(Shape *shape, const InstructionInfo *info, Slot slot)
{
    for (unsigned i = info->result_count; i < info->operand_count; i++)
        if (info->operands[i].slot == slot)
            add(shape, ITEM_OPERAND, i, 0);
}

static bool implies_vcc(const Instruction *instruction)
{
    return layout_is_short(layout_of(instruction)) && instruction->encoding != ENCODING_SDWA;
}

static void add_dpp(Shape *shape, const Instruction *instruction)
{
    if (encoding_is_dpp16(instruction->encoding)) {
        add(shape, ITEM_CONTROL, 0, 16);
        add(shape, ITEM_CONTROL, 20, 4);
        add(shape, ITEM_CONTROL, 16, 4);
    } else if (encoding_is_dpp(instruction->encoding)) {
        add(shape, ITEM_CONTROL, 0, 24);
    } else if (!instruction_has_permlane_bits(instruction)) {
        if (instruction->encoding == ENCODING_SDWA) {
            add_modifier(shape, MODIFIER_CLAMP | MODIFIER_MUL2 | MODIFIER_MUL4);
            add(shape, ITEM_CONTROL, 0, 19);
        }
        return;
    }
    add_modifier(shape, MODIFIER_BOUND_CTRL);
    add_modifier(shape, MODIFIER_FETCH_INACTIVE);
}

static void add_valu(Shape *shape, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    bool is_short = layout_is_short(layout_of(instruction));
    bool is_dpp = encoding_is_dpp(instruction->encoding);
    bool has_flags = info->format == FORMAT_VOP3P;
    for (unsigned i = info->result_count; i < info->operand_count; i++)
        has_flags |= (!is_short || is_dpp) && info->operands[i].accepts & ACCEPTS_MODIFIERS;
    if (is_dpp && info->result_count && info->format != FORMAT_VOPC)
        add(shape, ITEM_TIED, 0, 0);
    for (unsigned i = info->result_count; i < info->operand_count; i++) {
        bool is_mask = info->operands[i].data == DATA_MASK;
        if (has_flags && !is_mask && !(info->format == FORMAT_VOPC && info->operands[i].data == DATA_B32))
            add(shape, ITEM_FLAGS, i, 0);
        add(shape, is_mask && implies_vcc(instruction) ? ITEM_VCC : ITEM_OPERAND, i, 0);
    }
    if (info->effects & READS_RESULT && !is_dpp && info->result_count == 1) {
        if (has_flags)
            add(shape, ITEM_ZERO, 0, 0);
        add(shape, ITEM_TIED, 0, 0);
    }
    DataKind result = info->result_count ? info->operands[0].data : DATA_MASK;
    bool scales = result == DATA_F16 || result == DATA_F32 || result == DATA_F64 || result == DATA_PACKED_F16;
    bool chooses = info->operand_count && info->operands[info->operand_count - 1].data == DATA_MASK;
    bool classifies = info->format == FORMAT_VOPC && info->operands[info->operand_count - 1].data == DATA_B32;
    if (!is_short && (scales || info->effects & CLAMPS || (has_flags && !chooses && !classifies)))
        add_modifier(shape, MODIFIER_CLAMP);
    if (!is_short && info->format != FORMAT_VOP3P && (scales || (has_flags && info->format == FORMAT_VOP1)))
        add_modifier(shape, MODIFIER_MUL2 | MODIFIER_MUL4);
    if (info->layout == LAYOUT_INTERPOLATION)
        add(shape, ITEM_CONTROL, 0, 3);
    if (layout_interpolates_from_lds(info->layout)) {
        add(shape, ITEM_CONTROL, 0, 8);
        add_modifier(shape, MODIFIER_HIGH_ATTRIBUTE);
    }
    if (info->op_sel || instruction_is_bitop3(instruction))
        add(shape, ITEM_CONTROL, 0, 8);
    add_dpp(shape, instruction);
}

static void add_mfma(Shape *shape, const InstructionInfo *info)
{
    for (unsigned i = info->result_count; i < info->operand_count; i++)
        add(shape, ITEM_OPERAND, i, 0);
    add(shape, ITEM_CONTROL, 0, 3); /* cbsz, abid, blgp and the bytes of the scales */
    add(shape, ITEM_CONTROL, 3, 4);
    if (info->effects & READS_RESULT)
        add(shape, ITEM_TIED, 0, 0);
    else
        add(shape, ITEM_CONTROL, 7, 3);
    if (info->operand_count > MFMA_SCALE_A)
        add(shape, ITEM_CONTROL, 10, 4);
}

static void add_addressing(Shape *shape, const InstructionInfo *info, unsigned suffixes)
{
    bool base = !format_is_flat(info->format) || suffixes & (SUFFIX_SADDR | SUFFIX_SVS);
    bool address = !(suffixes & (SUFFIX_OFFSET | SUFFIX_ST)) &&
                   !(info->format == FORMAT_SCRATCH && suffixes & SUFFIX_SADDR);
    bool data_first =
        info->format == FORMAT_SCRATCH || info->format == FORMAT_MUBUF || info->format == FORMAT_MIMG;
    bool base_first = info->format == FORMAT_GLOBAL && !(info->effects & STORES);
    add_slot(shape, info, SLOT_RESULT); /* a buffer's or image's data is in the result's field */
    if (data_first)
        add_slot(shape, info, SLOT_SOURCE);
    if (base && base_first)
        add_slot(shape, info, SLOT_BASE);
    if (address)
        add_slot(shape, info, SLOT_ADDRESS);
    if (!data_first)
        add_slot(shape, info, SLOT_SOURCE);
    if (base && !base_first)
        add_slot(shape, info, SLOT_BASE);
    if (info->format != FORMAT_SMEM || suffixes & SUFFIX_SGPR)
        add_slot(shape, info, SLOT_EXTRA);
}

static void add_memory(Shape *shape, const InstructionInfo *info, unsigned suffixes)
{
    static const uint16_t image_modifiers[] = {MODIFIER_UNORM,
                                               MODIFIER_GLC | MODIFIER_SLC | MODIFIER_DLC,
                                               0,
                                               MODIFIER_A16,
                                               MODIFIER_TFE,
                                               MODIFIER_LWE,
                                               MODIFIER_D16};
    add_addressing(shape, info, suffixes);
    if (info->format == FORMAT_MIMG) {
        add(shape, ITEM_CONTROL, 0, 4);
        add(shape, ITEM_CONTROL, 4, 3);
        for (unsigned i = 0; i < COUNT_OF(image_modifiers); i++) {
            if (image_modifiers[i])
                add_modifier(shape, image_modifiers[i]);
            else
                add(shape, ITEM_ZERO, 0, 0);
        }
        return;
    }
    add(shape, ITEM_OFFSET, 0, info->effects & TWO_OFFSETS ? 8 : 32);
    if (info->effects & TWO_OFFSETS)
        add(shape, ITEM_OFFSET, 8, 8);
    if (info->layout && !layout_has_lds_bit(info->layout))
        add(shape, ITEM_CONTROL, 0, info->layout == LAYOUT_TYPED_BUFFER ? 7 : 13);
    add_modifier(shape,
                 info->format == FORMAT_DS ? MODIFIER_GDS : MODIFIER_GLC | MODIFIER_SLC | MODIFIER_DLC);
    if (info->format == FORMAT_MUBUF)
        add(shape, ITEM_ZERO, 0, 0); /* swz */
    if (info->effects & READS_RESULT)
        add(shape, ITEM_TIED, 0, 0);
}

static bool has_memory_operands(const InstructionInfo *info)
{
    if (info->format == FORMAT_DS)
        return true;
    if (info->format == FORMAT_SMEM)
        return info->operand_count > info->result_count;
    return format_is_vmem(info->format) && info->operand_count;
}

static void add_results(Shape *shape, const Instruction *instruction, unsigned suffixes)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (syntax_result_is_optional(info) && !(suffixes & SUFFIX_RTN))
        return;
    for (unsigned i = 0; i < info->result_count; i++) {
        if (info->operands[i].data == DATA_MASK && implies_vcc(instruction)) {
            add(shape, ITEM_VCC, i, 0);
        } else {
            add(shape, ITEM_OPERAND, i, 0);
            shape->result_count++;
        }
    }
}

static void add_plain_sources(Shape *shape, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (info->format == FORMAT_EXP)
        add(shape, ITEM_CONTROL, 0, 6);
    if (info->effects & READS_RESULT)
        add(shape, ITEM_TIED, 0, 0);
    for (unsigned i = info->result_count; i < info->operand_count; i++)
        add(shape, ITEM_OPERAND, i, 0);
    if (info->format == FORMAT_EXP)
        add_modifier(shape, MODIFIER_VALID_MASK);
    if (info->effects & SCOPED)
        add_modifier(shape, MODIFIER_GLC | MODIFIER_SLC | MODIFIER_DLC);
    if (instruction->opcode == M_s_endpgm)
        add(shape, ITEM_ZERO, 0, 0);
}

Shape syntax_shape(const Instruction *instruction, unsigned suffixes)
{
    const InstructionInfo *info = instruction_info(instruction);
    Shape shape = {0};
    add_results(&shape, instruction, suffixes);
    if (opcode_is_mfma(instruction->opcode))
        add_mfma(&shape, info);
    else if (format_is_valu(info->format))
        add_valu(&shape, instruction);
    else if (has_memory_operands(info))
        add_memory(&shape, info, suffixes);
    else
        add_plain_sources(&shape, instruction);
    return shape;
}

/* LLVM's source modifiers are neg, abs and op_sel in the order of our flags, and then one more bit: op_sel_hi
 * in a packed instruction, and elsewhere, on the first source, the result's op_sel. */
enum { PLAIN_FLAGS = OPERAND_NEG | OPERAND_ABS | OPERAND_HIGH, LAST_BIT = 8 };

unsigned syntax_flags_in_numbers(const Instruction *instruction, const Shape *shape, unsigned index)
{
    bool is_packed = instruction_info(instruction)->format == FORMAT_VOP3P;
    for (unsigned i = 0; i < shape->count; i++) {
        if (shape->items[i].kind == ITEM_FLAGS && shape->items[i].index == index)
            return PLAIN_FLAGS | (is_packed ? OPERAND_HIGH_FROM_LOW : 0);
        if (shape->items[i].kind == ITEM_FLAGS && shape->items[i].index == 1 && index == 0 && !is_packed)
            return OPERAND_HIGH;
    }
    return 0;
}

int64_t syntax_get_number(const Instruction *instruction, Item item)
{
    const Operand *operands = instruction->operands;
    uint32_t mask = (uint32_t)bits_low_mask(item.bits);
    switch (item.kind) {
    case ITEM_MODIFIERS: return instruction->modifiers >> item.index & mask;
    case ITEM_CACHE_POLICY: return cache_policy_number(instruction->modifiers);
    case ITEM_OFFSET: return (int32_t)((uint32_t)instruction->offset >> item.index & mask);
    case ITEM_CONTROL: return instruction->control >> item.index & mask;
    case ITEM_FLAGS: {
        bool last = instruction_info(instruction)->format == FORMAT_VOP3P
                        ? !(operands[item.index].flags & OPERAND_HIGH_FROM_LOW)
                        : item.index == 1 && operands[0].flags & OPERAND_HIGH;
        return (operands[item.index].flags & PLAIN_FLAGS) / OPERAND_NEG | (last ? LAST_BIT : 0);
    }
    default: return 0;
    }
}

bool syntax_set_number(Instruction *instruction, Item item, int64_t number)
{
    Operand *operands = instruction->operands;
    uint32_t bits = (uint32_t)number << item.index;
    if (item.kind == ITEM_MODIFIERS) {
        instruction->modifiers |= bits;
    } else if (item.kind == ITEM_CACHE_POLICY) {
        instruction->modifiers |= cache_policy_modifiers(bits);
    } else if (item.kind == ITEM_OFFSET) {
        instruction->offset |= (int32_t)bits;
    } else if (item.kind == ITEM_CONTROL) {
        instruction->control |= bits;
    } else if (item.kind == ITEM_FLAGS) {
        operands[item.index].flags |= (uint16_t)((number & (LAST_BIT - 1)) * OPERAND_NEG);
        if (instruction_info(instruction)->format == FORMAT_VOP3P)
            operands[item.index].flags |= number & LAST_BIT ? 0 : OPERAND_HIGH_FROM_LOW;
        else if (item.index == 1 && number & LAST_BIT)
            operands[0].flags |= OPERAND_HIGH;
    }
    return syntax_get_number(instruction, item) == number;
}

unsigned syntax_implied_operands(const Target *target, const Instruction *instruction,
                                 Operand implied[MAX_IMPLIED_OPERANDS])
{
    static const struct {
        uint32_t effect;
        uint16_t reg;
        uint16_t flags;
    } rows[MAX_IMPLIED_OPERANDS] = {{WRITES_EXEC, REG_EXEC_LO, OPERAND_DEF},
                                    {WRITES_SCC, REG_SCC, OPERAND_DEF},
                                    {READS_SCC, REG_SCC},
                                    {READS_VCC, REG_VCC_LO},
                                    {READS_M0, REG_M0},
                                    {READS_EXEC, REG_EXEC_LO}};
    unsigned count = 0;
    for (unsigned i = 0; i < MAX_IMPLIED_OPERANDS; i++) {
        unsigned width = 1;
        if (rows[i].reg == REG_EXEC_LO)
            width = 2;
        if (rows[i].reg == REG_VCC_LO)
            width = target->mask_width;
        if (instruction_has(instruction, rows[i].effect))
            implied[count++] = operand_with(operand_physical(rows[i].reg, width), rows[i].flags);
    }
    return count;
}
