/* Describes instructions and their registers in the words of the hazard tables (target/hazards.h). */
#include "emit/hazard_kinds.h"

#include "mir/registers.h"
#include "target/layout.h"

/* ---- The kinds that every family asks about ---- */

/* Two of one tuple count as well, as in Mesa. LLVM counts only operands. */
static bool reads_two_vgprs(const Instruction *machine)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < instruction_info(machine)->operand_count; i++) {
        const Operand *operand = &machine->operands[i];
        if (operand_is_physical_vgpr(operand) && mir_reads_operand(machine, operand))
            count += operand->width;
    }
    return count >= 2;
}

static unsigned valu_kinds(const Instruction *machine, unsigned wanted)
{
    unsigned kinds = IS_VALU;
    if (machine->opcode != M_v_nop)
        kinds |= IS_REAL_VALU;
    if (instruction_has(machine, TRANSCENDENTAL))
        kinds |= IS_TRANS;
    if (instruction_has(machine, MATRIX))
        kinds |= IS_MATRIX;
    if (instruction_has_permlane_bits(machine) || machine->opcode == M_v_permlane64_b32)
        kinds |= IS_PERMLANE;
    if (hazard_writes_exec(machine))
        kinds |= IS_VALU_EXEC_WRITE;
    if (wanted & IS_TWO_VGPR_READ && reads_two_vgprs(machine))
        kinds |= IS_TWO_VGPR_READ;
    return kinds;
}

static unsigned salu_kinds(const Instruction *machine)
{
    enum { VA_VDST_FIELD = 0xf000 }; /* how many VALU results may stay outstanding */
    unsigned kinds = IS_SALU;
    if (machine->opcode == M_s_waitcnt_depctr && !(machine->operands[0].immediate & VA_VDST_FIELD))
        kinds |= IS_VALU_DRAIN;
    if (hazard_writes_exec(machine))
        kinds |= IS_SALU_EXEC_WRITE;
    if (instruction_has(machine, CALLS) || machine->opcode == M_s_setpc_b64)
        kinds |= IS_DEPARTURE;
    return kinds;
}

static unsigned common_kinds(const Instruction *machine, unsigned wanted)
{
    Format format = instruction_format(machine);
    if (format_is_valu(format))
        return IS_ANY | valu_kinds(machine, wanted);
    if (format_is_salu(format))
        return IS_ANY | salu_kinds(machine);
    if (format_is_vector_io(format))
        return IS_ANY | IS_VALU_DRAIN;
    if (format == FORMAT_SMEM)
        return IS_ANY;
    /* A pseudo-instruction takes no time. */
    return machine->opcode == M_SI_RETURN_TO_EPILOG ? IS_DEPARTURE : 0;
}

/* ---- The rare kinds ---- */

static bool overwrites_source(const Instruction *machine)
{
    if (instruction_has(machine, READS_RESULT))
        return true;
    if (instruction_info(machine)->result_count == 0)
        return false;
    for (unsigned i = 1; i < machine->operand_count; i++)
        if (mir_overlap(&machine->operands[0], &machine->operands[i]))
            return true;
    return false;
}

static bool writes_high_half(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    if (info->result_count && machine->operands[0].flags & OPERAND_HIGH)
        return true;
    if (machine->encoding == ENCODING_SDWA) /* any byte or half is shifted into place as a high half is */
        return info->format != FORMAT_VOPC &&
               sdwa_control(machine->control).result_part != SDWA_WHOLE_REGISTER;
    if (machine->opcode == M_v_fma_mixhi_f16)
        return true;
    if (info->op_sel) /* a byte is shifted into place even if it is the lowest */
        return machine->control & OP_SEL_RESULT_HALF ||
               (info->op_sel & OP_SEL_RESULT_BYTE) == OP_SEL_RESULT_BYTE;
    if (info->effects & WHOLE_SOURCES)
        return false;
    return info->format == FORMAT_VOP3P && !(machine->operands[1].flags & OPERAND_HIGH_FROM_LOW);
}

static unsigned rare_valu_kinds(const Instruction *machine)
{
    Opcode opcode = machine->opcode;
    unsigned kinds = 0;
    if (encoding_is_dpp(machine->encoding))
        kinds |= IS_DPP;
    if (encoding_is_dual(machine->encoding))
        kinds |= IS_DUAL;
    if (!instruction_has(machine, TRANSCENDENTAL))
        kinds |= IS_NOT_TRANS;
    if (opcode == M_v_readlane_b32 || opcode == M_v_readfirstlane_b32)
        kinds |= IS_LANE_READ;
    if (opcode == M_v_writelane_b32)
        kinds |= IS_LANE_WRITE;
    if (instruction_has(machine, READS_VCC))
        kinds |= IS_DIV_FMAS;
    if (writes_high_half(machine))
        kinds |= IS_HIGH_WRITE;
    if (instruction_info(machine)->timing == TIMING_DOT)
        kinds |= IS_DOT;
    return kinds;
}

static unsigned vmem_kinds(const Instruction *machine)
{
    unsigned kinds = IS_VMEM | IS_NOT_SMEM;
    if (instruction_has(machine, STORES) || instruction_loads_to_lds(machine))
        kinds |= IS_VMEM_STORE;
    if (instruction_has_result(machine))
        kinds |= IS_VMEM_LOAD;
    if (overwrites_source(machine))
        kinds |= IS_VMEM_OVERWRITE;
    if (instruction_has(machine, READS_M0))
        kinds |= IS_M0_READ;
    return kinds;
}

static unsigned smem_kinds(const Instruction *machine)
{
    unsigned kinds = IS_SMEM | IS_NOT_VMEM;
    if (overwrites_source(machine))
        kinds |= IS_SMEM_OVERWRITE;
    return kinds;
}

static bool sets_hardware_register(Opcode opcode)
{
    return opcode == M_s_setreg_b32 || opcode == M_s_setreg_imm32_b32 || opcode == M_s_denorm_mode;
}

static unsigned rare_kinds(const Instruction *machine)
{
    Format format = instruction_format(machine);
    if (format == FORMAT_SMEM)
        return smem_kinds(machine);
    if (format_is_vmem(format))
        return vmem_kinds(machine);
    unsigned kinds = IS_NOT_SMEM | IS_NOT_VMEM;
    if (format_is_valu(format))
        kinds |= rare_valu_kinds(machine);
    else if (sets_hardware_register(machine->opcode))
        kinds |= IS_SETREG;
    else if (machine->opcode == M_s_getreg_b32)
        kinds |= IS_GETREG;
    if (instruction_has(machine, READS_M0))
        kinds |= IS_M0_READ;
    return kinds;
}

unsigned hazard_kinds(const Instruction *machine, unsigned wanted)
{
    unsigned kinds = common_kinds(machine, wanted);
    if (wanted & RARE_KINDS && kinds & IS_ANY)
        kinds |= rare_kinds(machine);
    return kinds;
}

/* ---- Roles ---- */

static unsigned roles_of(const Instruction *machine, unsigned index)
{
    const InstructionInfo *info = instruction_info(machine);
    const Operand *operand = &machine->operands[index];
    bool is_vector = operand->index >= REG_VGPR0;
    unsigned roles = 0;
    if (operand->flags & OPERAND_DEF)
        roles |= is_vector ? VGPR_RESULT : SGPR_RESULT;
    if (mir_reads_operand(machine, operand))
        roles |= is_vector ? VGPR_SOURCE : SGPR_SOURCE;
    if (index < info->result_count || index >= info->operand_count)
        return roles;

    unsigned source = index - info->result_count;
    if (info->operands[index].data == DATA_MASK && operand->index <= REG_VCC_HI)
        roles |= MASK_SOURCE;
    if (source < 2 || instruction_is_swmmac(machine)) /* a sparse factor includes its index */
        roles |= FACTOR;
    if (source == 1)
        roles |= LANE_SELECT;
    if (is_vector && operand->width > 2)
        roles |= WIDE_SOURCE;
    return roles;
}

unsigned hazard_registers(const Target *target, const Instruction *machine, unsigned roles, RoleUse *uses)
{
    enum { ROOM_FOR_UNNAMED = 3 };
    const InstructionInfo *info = instruction_info(machine);
    /* The implicit operands of a call or return are read by the code that it leads to. */
    unsigned named = info->effects & (CALLS | ENDS_FLOW) ? info->operand_count : machine->operand_count;
    unsigned count = 0;
    for (unsigned i = 0; i < MIN(named, MAX_ROLE_USES - ROOM_FOR_UNNAMED); i++) {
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
