/* The hazards of each processor family, and how instructions and operands are classed for them. */
#include "emit/hazard_table.h"

#include "emit/registers.h"
#include "target/layout.h"

enum { RDNA = 1 << 0, RDNA_WAVE64 = 1 << 1 };

/* clang-format off */
const Hazard hazard_table[] = {
    /* family     first                     second                           safe after                     closed by      cure */
    {RDNA,        {IS_TRANS, VGPR_RESULT},  {IS_VALU, VGPR_SOURCE},          {{IS_VALU, 6}, {IS_TRANS, 2}}, IS_VALU_DRAIN, CURE_DRAIN_VALU,
     "A transcendental result is not ready for the next few vector instructions."},
    {RDNA,        {IS_MATRIX, VGPR_RESULT}, {IS_MATRIX, FACTOR},             {{0}},                         IS_VALU,       CURE_VALU_NOP,
     "A WMMA cannot multiply the result of the WMMA just before it."},
    {RDNA,        {IS_VALU_EXEC_WRITE},     {IS_PERMLANE},                   {{0}},                         IS_REAL_VALU,  CURE_VALU_MOVE,
     "v_permlane would see the exec mask from before v_cmpx."},

    {RDNA_WAVE64, {IS_VALU, VGPR_RESULT},   {IS_SALU_EXEC_WRITE},            {{IS_VALU, 3}},                IS_VALU_DRAIN, CURE_NEXT_ROW},
    {RDNA_WAVE64, {0},                      {IS_TWO_VGPR_READ, VGPR_SOURCE}, {{IS_VALU, 8}},                IS_VALU_DRAIN, CURE_DRAIN_VALU,
     "Results from before and after a change of exec cannot be forwarded to one instruction."},
    {RDNA_WAVE64, {IS_VALU, MASK_SOURCE},   {IS_SALU | IS_VALU, SGPR_RESULT}, {{0}},                        0,             CURE_FLUSH_WRITE,
     "This SGPR was read as a lane mask, so a reader could miss its new value."},
};
/* clang-format on */

uint64_t hazard_rows(const Target *target)
{
    unsigned families = RDNA | (target->wave_size == 64 ? RDNA_WAVE64 : 0);
    uint64_t rows = 0;
    for (size_t row = 0; row < COUNT_OF(hazard_table); row++)
        rows |= (uint64_t)((hazard_table[row].family & families) != 0) << row;
    return rows;
}

static bool writes_exec(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    for (unsigned i = 0; i < info->result_count; i++)
        if ((machine->operands[i].index | 1) == REG_EXEC_HI)
            return true;
    return info->effects & WRITES_EXEC;
}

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
    kinds |= writes_exec(machine) ? IS_VALU_EXEC_WRITE : 0;
    kinds |= wanted & IS_TWO_VGPR_READ && reads_two_vgprs(machine) ? IS_TWO_VGPR_READ : 0;
    return kinds;
}

unsigned hazard_kinds(const Instruction *machine, unsigned wanted)
{
    enum { VA_VDST_FIELD = 0xf000 };
    const InstructionInfo *info = instruction_info(machine);
    if (format_is_valu(info->format))
        return IS_ANY | valu_kinds(machine, wanted);
    if (info->format >= FORMAT_DS)
        return IS_ANY | IS_VALU_DRAIN;
    if (info->format == FORMAT_PSEUDO)
        return machine->opcode == M_SI_RETURN_TO_EPILOG ? IS_DEPARTURE : 0;
    if (info->format == FORMAT_SMEM)
        return IS_ANY;
    bool drains = machine->opcode == M_s_waitcnt_depctr && !(machine->operands[0].immediate & VA_VDST_FIELD);
    return IS_ANY | IS_SALU | (drains ? IS_VALU_DRAIN : 0) | (writes_exec(machine) ? IS_SALU_EXEC_WRITE : 0) |
           (info->effects & CALLS || machine->opcode == M_s_setpc_b64 ? IS_DEPARTURE : 0);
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
    return count;
}
