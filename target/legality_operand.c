/* The rules for one operand by itself: which registers, constants and modifiers it may be. */
#include "target/legality_operand.h"

#include "target/constant.h"
#include "target/layout.h"
#include "target/legality.h"

enum { SELECTORS = OPERAND_HIGH | OPERAND_HIGH_FROM_LOW };

/* Such a field has seven bits, as that of a result has. */
static bool is_narrow_soffset(const Target *target, const OperandInfo *info)
{
    return info->slot == SLOT_EXTRA && target_has(target, FEATURE_REGISTER_SOFFSET);
}

/* The few operands that cannot be just any SGPR. */
static const char *check_choice_of_sgpr(const Instruction *instruction, unsigned index)
{
    const InstructionInfo *info = instruction_info(instruction);
    Register reg = (Register)instruction->operands[index].index;
    if (info->operands[index].accepts & ACCEPTS_M0_ONLY && reg != REG_M0)
        return "this operand must be a constant or m0";
    if (index == 0 && info->effects & TRANSCENDENTAL &&
        register_info(reg)->special & (SPECIAL_VCC | SPECIAL_EXEC))
        return "a pseudo-scalar instruction cannot write vcc or exec";
    return NULL;
}

static const char *check_register(const Target *target, const Instruction *instruction, unsigned index)
{
    const InstructionInfo *info = instruction_info(instruction);
    const Operand *operand = &instruction->operands[index];
    unsigned accepts = info->operands[index].accepts;
    Register reg = (Register)operand->index;
    if (operand->index >= REG_COUNT || !register_tuple_exists(reg, operand->width))
        return "an operand names registers that do not exist";
    if (reg == REG_NULL && !(accepts & ACCEPTS_NULL))
        return "null cannot be a descriptor, an address or a VGPR";
    if (operand->width != instruction_operand_width(target, instruction, index))
        return "a register operand has the wrong width";
    if (!register_is_aligned(target, reg, operand->width))
        return "a register tuple is not aligned";
    if (register_is_agpr(reg) && !register_is_present(target, reg, operand->width))
        return "this processor has no AGPRs";
    if (register_is_agpr(reg))
        return accepts & ACCEPTS_AGPR ? NULL : "this operand cannot be an AGPR";
    if (!(accepts & ACCEPTS_VGPR) && accepts & ACCEPTS_AGPR)
        return "this operand must be an AGPR";
    if (reg >= REG_VGPR0)
        return accepts & ACCEPTS_VGPR ? NULL : "a VGPR stands where the hardware needs a scalar";
    bool means_none =
        reg == REG_NULL && info->format == FORMAT_SMEM && info->operands[index].slot == SLOT_EXTRA;
    if (!means_none && !register_is_present(target, reg, operand->width))
        return "this processor does not have one of the registers";
    if (format_is_vmem(info->format) && info->operands[index].slot == SLOT_BASE && register_is_exec(reg))
        return "exec cannot be an address";
    if (reg == REG_NULL)
        return NULL;
    if (!(accepts & ACCEPTS_SGPR))
        return "this operand cannot be an SGPR";
    const RegisterInfo *about = register_info(reg);
    bool is_result = index < info->result_count;
    if (!about->writable && is_result)
        return "it writes a read-only register";
    if (!about->writable &&
        (!(accepts & ACCEPTS_INLINE) || is_narrow_soffset(target, &info->operands[index])))
        return "this operand's field has no room for a read-only register";
    if (is_result && info->format == FORMAT_SMEM && about->special & (SPECIAL_M0 | SPECIAL_EXEC))
        return "a scalar load cannot write m0 or exec";
    if (reg == REG_M0 && format_is_valu(info->format) &&
        (is_result || info->operands[index].data == DATA_MASK))
        return "m0 cannot be a lane mask or the result of a vector instruction";
    return check_choice_of_sgpr(instruction, index);
}

/* A number that lies in the instruction's own bits. */
static const char *check_field(const Instruction *instruction, const Operand *operand,
                               const OperandInfo *info)
{
    if (operand->kind == OPERAND_BLOCK && instruction_has(instruction, BRANCHES))
        return NULL;
    if (operand->kind != OPERAND_IMMEDIATE)
        return "this operand must be a number";
    int64_t least = 0;
    int64_t most = UINT8_MAX;
    if (info->slot == SLOT_IMMEDIATE) {
        least = INT16_MIN;
        most = UINT16_MAX;
    } else if (instruction->opcode == M_s_set_gpr_idx_on) {
        most = 15;
    }
    if (operand->immediate < least || operand->immediate > most)
        return "an immediate does not fit its field";
    return NULL;
}

static const char *check_constant(const Target *target, const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    const OperandInfo *info = &instruction_info(instruction)->operands[index];
    if (info->accepts & ACCEPTS_FIELD)
        return check_field(instruction, operand, info);
    if (is_narrow_soffset(target, info))
        return "on this processor soffset must be a register";
    if (!operand_is_literal(instruction, index))
        return info->accepts & ACCEPTS_INLINE ? NULL : "this operand cannot be a constant";
    if (!(info->accepts & ACCEPTS_LITERAL))
        return "this operand cannot be a literal";
    if (!target_has_long_literals(target) &&
        (layout_of(instruction) == FORMAT_VOP3 || layout_of(instruction) == FORMAT_VOP3P))
        return "on this processor a VOP3 instruction cannot have a literal";
    if (operand->kind != OPERAND_IMMEDIATE)
        return info->data == DATA_B32 ? NULL : "an address can stand only in a 32-bit integer operand";
    if (info->data == DATA_F64 && operand->flags & (OPERAND_NEG | OPERAND_ABS))
        return "a 64-bit literal must hold its own sign";
    if (!(operand->flags & OPERAND_LITERAL) && !target_is_literal(operand->immediate, info->data))
        return "a 32-bit literal cannot give this 64-bit constant";
    return NULL;
}

static unsigned allowed_flags(const Target *target, const Instruction *instruction, unsigned index)
{
    const InstructionInfo *info = instruction_info(instruction);
    const Operand *operand = &instruction->operands[index];
    FlagBit places[MAX_OPERAND_BITS];
    unsigned allowed = 0;
    unsigned count = layout_operand_bits(target, instruction, index, places);
    for (unsigned i = 0; i < count; i++)
        allowed |= places[i].flag;
    if (layout_is_short(layout_of(instruction)) && operand_is_physical_vgpr(operand) &&
        instruction_operand_is_half(info, index) && target_selects_halves(target, info))
        allowed |= OPERAND_HIGH;
    if (instruction->opcode == M_v_cndmask_b16 && !operand_is_physical_vgpr(operand))
        allowed &= ~(unsigned)OPERAND_HIGH;
    if (info->format == FORMAT_VOP3P && info->timing == TIMING_DOT && !target_family(target)->has_dot2_op_sel)
        allowed &= ~(unsigned)SELECTORS;
    if (!operand_is_register(operand) || instruction_unpacks_float8(instruction))
        allowed &= ~(unsigned)OPERAND_SEXT;
    /* With integers, neg_lo says that a factor is signed, and neg_hi means nothing. */
    if (info->effects & MATRIX && info->effects & CLAMPS && target_family(target)->spreads_matrices)
        allowed &= ~(unsigned)OPERAND_ABS;
    /* Dot products and WMMA choose no halves, except that of a 16-bit matrix result. */
    if (info->format == FORMAT_VOP3P && info->effects & WHOLE_SOURCES) {
        allowed &= ~(unsigned)OPERAND_HIGH_FROM_LOW;
        if (!(info->effects & MATRIX && data_is_16_bits(info->operands[index].data)))
            allowed &= ~(unsigned)OPERAND_HIGH;
    }
    return allowed;
}

const char *legality_check_operand(const Target *target, const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    unsigned modifiers = operand->flags & OPERAND_MODIFIERS;
    if (modifiers && modifiers & ~allowed_flags(target, instruction, index))
        return "an operand has a modifier that this encoding lacks";
    switch (operand->kind) {
    case OPERAND_PHYSICAL: return check_register(target, instruction, index);
    case OPERAND_VIRTUAL: return "a register is still virtual";
    case OPERAND_NONE:
        if (instruction_info(instruction)->operands[index].accepts & ACCEPTS_NONE)
            return NULL;
        return "an operand is missing";
    default: return check_constant(target, instruction, index);
    }
}
