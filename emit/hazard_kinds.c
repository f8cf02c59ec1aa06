/* Describes instructions and their registers in the words of the hazard tables (target/hazards.h). */
#include "emit/hazard_kinds.h"

#include "mir/registers.h"
#include "target/layout.h"

static bool reads_two_vgprs(const Instruction *machine)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < instruction_info(machine)->operand_count; i++) {
        const Operand *operand = &machine->operands[i];
        count += emit_is_vgpr(operand) && emit_reads_operand(machine, operand);
    }
    return count >= 2;
}

static unsigned valu_kinds(const Instruction *machine, unsigned wanted)
{
    unsigned effects = instruction_info(machine)->effects, kinds = IS_VALU;
    kinds |= machine->opcode != M_v_nop ? IS_REAL_VALU : 0;
    kinds |= effects & TRANSCENDENTAL ? IS_TRANS : 0;
    kinds |= effects & MATRIX ? IS_MATRIX : 0;
    kinds |= instruction_is_permlane16(machine) || machine->opcode == M_v_permlane64_b32 ? IS_PERMLANE : 0;
    kinds |= hazard_writes_exec(machine) ? IS_VALU_EXEC_WRITE : 0;
    kinds |= wanted & IS_TWO_VGPR_READ && reads_two_vgprs(machine) ? IS_TWO_VGPR_READ : 0;
    return kinds;
}

static unsigned common_kinds(const Instruction *machine, unsigned wanted)
{
    enum { VA_VDST_FIELD = 0xf000 };
    const InstructionInfo *info = instruction_info(machine);
    if (format_is_valu(info->format))
        return IS_ANY | valu_kinds(machine, wanted);
    if (format_is_vector_io(info->format))
        return IS_ANY | IS_VALU_DRAIN;
    if (info->format == FORMAT_PSEUDO)
        return machine->opcode == M_SI_RETURN_TO_EPILOG ? IS_DEPARTURE : 0;
    if (info->format == FORMAT_SMEM)
        return IS_ANY;
    bool drains = machine->opcode == M_s_waitcnt_depctr && !(machine->operands[0].immediate & VA_VDST_FIELD);
    return IS_ANY | IS_SALU | (drains ? IS_VALU_DRAIN : 0) |
           (hazard_writes_exec(machine) ? IS_SALU_EXEC_WRITE : 0) |
           (info->effects & CALLS || machine->opcode == M_s_setpc_b64 ? IS_DEPARTURE : 0);
}

static bool overwrites_source(const Instruction *machine)
{
    for (unsigned i = 1; instruction_info(machine)->result_count && i < machine->operand_count; i++)
        if (emit_overlap(&machine->operands[0], &machine->operands[i]))
            return true;
    return instruction_has(machine, READS_RESULT);
}

static unsigned rare_valu_kinds(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    Opcode opcode = machine->opcode;
    bool is_packed = info->format == FORMAT_VOP3P && !(machine->operands[1].flags & OPERAND_HIGH_FROM_LOW);
    bool writes_high = (info->result_count && machine->operands[0].flags & OPERAND_HIGH) ||
                       opcode == M_v_fma_mixhi_f16 || is_packed;
    return (encoding_is_dpp(machine->encoding) ? IS_DPP : 0) |
           (info->effects & TRANSCENDENTAL ? 0 : IS_NOT_TRANS) |
           (opcode == M_v_readlane_b32 || opcode == M_v_readfirstlane_b32 ? IS_LANE_READ : 0) |
           (opcode == M_v_writelane_b32 ? IS_LANE_WRITE : 0) | (info->effects & READS_VCC ? IS_DIV_FMAS : 0) |
           (writes_high ? IS_HIGH_WRITE : 0) | (info->timing == TIMING_DOT ? IS_DOT : 0);
}

static unsigned rare_kinds(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    if (info->format == FORMAT_SMEM)
        return IS_SMEM | IS_NOT_VMEM | (overwrites_source(machine) ? IS_SMEM_OVERWRITE : 0);
    if (format_is_vmem(info->format))
        return IS_VMEM | IS_NOT_SMEM | (info->effects & STORES ? IS_VMEM_STORE : 0) |
               (info->result_count && emit_is_vgpr(machine->operands) ? IS_VMEM_LOAD : 0) |
               (overwrites_source(machine) ? IS_VMEM_OVERWRITE : 0);
    bool sets = machine->opcode == M_s_setreg_b32 || machine->opcode == M_s_setreg_imm32_b32;
    return IS_NOT_SMEM | IS_NOT_VMEM | (format_is_valu(info->format) ? rare_valu_kinds(machine) : 0) |
           (sets ? IS_SETREG : 0) | (machine->opcode == M_s_getreg_b32 ? IS_GETREG : 0) |
           (info->effects & READS_M0 ? IS_M0_READ : 0);
}

unsigned hazard_kinds(const Instruction *machine, unsigned wanted)
{
    unsigned kinds = common_kinds(machine, wanted);
    return wanted & RARE_KINDS && kinds & IS_ANY ? kinds | rare_kinds(machine) : kinds;
}

static unsigned roles_of(const Instruction *machine, unsigned index)
{
    const InstructionInfo *info = instruction_info(machine);
    const Operand *operand = &machine->operands[index];
    bool is_vector = operand->index >= REG_VGPR0;
    unsigned roles = operand->flags & OPERAND_DEF ? (is_vector ? VGPR_RESULT : SGPR_RESULT) : 0;
    if (emit_reads_operand(machine, operand))
        roles |= is_vector ? VGPR_SOURCE : SGPR_SOURCE;
    if (index < info->result_count || index >= info->operand_count)
        return roles;
    roles |= info->operands[index].data == DATA_MASK && operand->index < REG_TTMP0 ? MASK_SOURCE : 0;
    roles |= index < info->result_count + 2U ? FACTOR : 0;
    roles |= index == info->result_count + 1U ? LANE_SELECT : 0;
    roles |= is_vector && operand->width > 2 ? WIDE_SOURCE : 0;
    return roles;
}

unsigned hazard_registers(const Target *target, const Instruction *machine, unsigned roles, RoleUse *uses)
{
    const InstructionInfo *info = instruction_info(machine);
    unsigned count = 0,
             named = info->effects & (CALLS | ENDS_FLOW) ? info->operand_count : machine->operand_count;
    for (unsigned i = 0; i < MIN(named, MAX_ROLE_USES - 3); i++) {
        const Operand *operand = &machine->operands[i];
        if (operand->kind == OPERAND_PHYSICAL && operand->index != REG_NULL && roles_of(machine, i) & roles)
            uses[count++] = (RoleUse){(uint16_t)operand->index, operand->width};
    }
    if (info->effects & READS_VCC && roles & (SGPR_SOURCE | MASK_SOURCE))
        uses[count++] = (RoleUse){REG_VCC_LO, target->mask_width};
    if (info->effects & READS_M0 && roles & SGPR_SOURCE)
        uses[count++] = (RoleUse){REG_M0, 1};
    return count;
}
