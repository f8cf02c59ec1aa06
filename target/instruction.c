/* The widths of operands whose shape depends on the rest of the instruction. */
#include "target/instruction.h"

#include "support/bits.h"
#include "target/layout.h"
#include "target/mfma.h"

/* How many registers hold that many 16-bit values. */
static unsigned registers_for_halves(unsigned count)
{
    return (count + 1) / 2;
}

static unsigned image_data_width(const Instruction *instruction)
{
    unsigned width = MAX(bits_count(image_dmask(instruction)), 1);
    if (instruction_info(instruction)->image & IMAGE_GATHER)
        width = 4;
    if (instruction->modifiers & MODIFIER_D16)
        width = registers_for_halves(width);
    if (instruction->modifiers & MODIFIER_TFE || instruction_has_lwe_status(instruction))
        width++; /* the status word */
    return width;
}

unsigned instruction_image_address_count(const Target *target, const Instruction *instruction)
{
    const ImageShape *shape = image_shape(instruction);
    unsigned parts = instruction_info(instruction)->image;
    bool has_half_addresses = instruction->modifiers & MODIFIER_A16;
    unsigned count = bits_count(parts & (IMAGE_OFFSET | IMAGE_BIAS | IMAGE_COMPARE));

    if (parts & IMAGE_GRADIENTS) {
        unsigned slopes = shape->slopes;
        if (parts & IMAGE_HALF_GRADIENTS || (has_half_addresses && !target_has_half_gradients(target)))
            slopes = registers_for_halves(slopes);
        count += 2 * slopes; /* across the screen, and down it */
    }

    unsigned coordinates = shape->coordinates;
    if (parts & IMAGE_LEVEL_ONLY)
        coordinates = 1;
    else if (parts & IMAGE_LEVEL)
        coordinates++;
    if (has_half_addresses)
        coordinates = registers_for_halves(coordinates);
    return count + coordinates;
}

static unsigned image_operand_width(const Target *target, const Instruction *instruction, Slot slot)
{
    if (slot != SLOT_ADDRESS)
        return image_data_width(instruction);
    if (instruction->encoding == ENCODING_NSA)
        return 1;
    return target_image_address_width(target, instruction_image_address_count(target, instruction));
}

unsigned instruction_operand_width(const Target *target, const Instruction *instruction, unsigned index)
{
    enum { MATRIX_RESULT = 0, MATRIX_ADDEND = 3 };
    const InstructionInfo *info = instruction_info(instruction);
    const OperandInfo *operand = &info->operands[index];
    if (operand->data == DATA_MASK)
        return target->mask_width;
    if (opcode_is_mfma(instruction->opcode))
        return mfma_operand_width(instruction, index);
    /* Twice the lanes hold a matrix in half the registers. */
    bool is_transposed =
        info->format == FORMAT_GLOBAL && info->effects & CONVERGENT && index == MATRIX_RESULT;
    if (is_transposed || (info->effects & MATRIX && target_family(target)->spreads_matrices))
        return MAX(operand->width / target->mask_width, 1);
    if (info->effects & MATRIX && (index == MATRIX_RESULT || index == MATRIX_ADDEND))
        return operand->width / target->mask_width;
    if (info->format == FORMAT_MUBUF && operand->slot == SLOT_RESULT && instruction->modifiers & MODIFIER_TFE)
        return operand->width + 1U; /* the status word */
    if (operand->width)
        return operand->width;

    if (info->format == FORMAT_GLOBAL) {
        /* Beside a scalar base, the VGPR holds only an offset. */
        bool has_base = instruction->operands[info->operand_count - 1].kind != OPERAND_NONE;
        return has_base ? 1 : 2;
    }
    if (info->format == FORMAT_MUBUF)
        return bits_count(instruction->modifiers & (MODIFIER_OFFEN | MODIFIER_IDXEN));
    if (info->format == FORMAT_MIMG)
        return image_operand_width(target, instruction, operand->slot);
    return 0;
}
