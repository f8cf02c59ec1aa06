/* The hazards of each processor family, and how instructions and operands are classed for them. */
#include "emit/hazard_table.h"

#include "emit/registers.h"
#include "target/layout.h"

enum { RDNA = 1 << 0, RDNA_WAVE64 = 1 << 1, GCN = 1 << 2, CDNA = 1 << 3 };

/* On gfx9 each instruction in between is one wait state. */
#define WAIT_STATES(count) {{IS_ANY, count}}, 0, CURE_WAIT_STATES
/* After a page fault (XNACK) a whole run of loads is tried again, so none may have changed a source. */
#define REPLAY(ended_by)                                                                                     \
    {{0}}, ended_by, CURE_WAIT_STATES,                                                                       \
        "These accesses may be replayed together, so none may overwrite a source."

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

    {GCN,  {IS_VALU, SGPR_RESULT},        {IS_VMEM, SGPR_SOURCE},                       WAIT_STATES(5), "The memory unit would read this SGPR before the VALU has written it."},
    {GCN,  {IS_VALU, SGPR_RESULT},        {IS_LANE_READ | IS_LANE_WRITE, LANE_SELECT},  WAIT_STATES(4), "The lane number would be read before the VALU has written it."},
    {GCN,  {IS_VALU, SGPR_RESULT},        {IS_DIV_FMAS, MASK_SOURCE},                   WAIT_STATES(4), "v_div_fmas would read vcc before the VALU has written it."},
    {GCN,  {IS_ANY, VGPR_RESULT},         {IS_DPP, VGPR_SOURCE | VGPR_RESULT},          WAIT_STATES(2), "DPP reads other lanes, to which results are not forwarded."},
    {GCN,  {IS_VALU_EXEC_WRITE},          {IS_DPP | IS_VMEM},                           WAIT_STATES(5), "The new exec would come too late for this instruction."},
    {GCN,  {IS_VMEM_STORE, WIDE_SOURCE},  {IS_VALU, VGPR_RESULT},                       WAIT_STATES(1), "A wide store is still reading its data."},
    {GCN,  {IS_SETREG},                   {IS_SETREG | IS_GETREG},                      WAIT_STATES(2), "s_setreg has not taken effect yet."},
    {GCN,  {IS_SALU, SGPR_RESULT},        {IS_M0_READ, SGPR_SOURCE},                    WAIT_STATES(1), "The new m0 would come too late for this instruction."},
    {GCN,  {IS_SMEM, SGPR_SOURCE},        {IS_SMEM, SGPR_RESULT},                       REPLAY(IS_NOT_SMEM)},
    {GCN,  {IS_SMEM},                     {IS_SMEM_OVERWRITE},                          REPLAY(IS_NOT_SMEM)},
    {GCN,  {IS_SMEM_OVERWRITE},           {IS_SMEM},                                    REPLAY(IS_NOT_SMEM)},
    {GCN,  {IS_VMEM, VGPR_SOURCE},        {IS_VMEM, VGPR_RESULT},                       REPLAY(IS_NOT_VMEM)},
    {GCN,  {IS_VMEM_LOAD},                {IS_VMEM_OVERWRITE | IS_VMEM_STORE},          REPLAY(IS_NOT_VMEM)},
    {GCN,  {IS_VMEM_OVERWRITE},           {IS_VMEM},                                    REPLAY(IS_NOT_VMEM)},

    {CDNA, {IS_VALU, SGPR_RESULT},        {IS_VALU, SGPR_SOURCE},                       WAIT_STATES(2), "An SGPR that the VALU writes is not forwarded to the VALU."},
    {CDNA, {IS_VALU, VGPR_RESULT},        {IS_LANE_READ, VGPR_SOURCE},                  WAIT_STATES(1), "A result is not forwarded to a read of one lane."},
    {CDNA, {IS_VALU_EXEC_WRITE},          {IS_LANE_READ | IS_LANE_WRITE},               WAIT_STATES(4), "The new exec would come too late for this instruction."},
    {CDNA, {IS_TRANS, VGPR_RESULT},       {IS_NOT_TRANS, VGPR_SOURCE},                  WAIT_STATES(1), "A transcendental result is not forwarded to other instructions."},
    {CDNA, {IS_HIGH_WRITE, VGPR_RESULT},  {IS_VALU, VGPR_SOURCE | VGPR_RESULT},         WAIT_STATES(1), "A result in the high half is not forwarded."},
    {CDNA, {IS_VMEM_STORE, WIDE_SOURCE},  {IS_VALU, VGPR_RESULT},                       WAIT_STATES(2), "A wide store is still reading its data."},
    {CDNA, {IS_DOT, VGPR_RESULT},         {IS_ANY, VGPR_SOURCE | VGPR_RESULT},          WAIT_STATES(3), "A dot product is not forwarded."},
};
/* clang-format on */

uint64_t hazard_rows(const Target *target)
{
    unsigned families = target->generation == GENERATION_GFX9
                            ? GCN | (target_has(target, FEATURE_FORWARDING_HAZARDS) ? CDNA : 0)
                            : RDNA | (target->wave_size == 64 ? RDNA_WAVE64 : 0);
    uint64_t rows = 0;
    for (size_t row = 0; row < COUNT_OF(hazard_table); row++)
        rows |= (uint64_t)((hazard_table[row].family & families) != 0) << row;
    return rows;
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
    if (info->format >= FORMAT_DS)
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

static unsigned gfx9_valu_kinds(const Instruction *machine)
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
           (writes_high ? IS_HIGH_WRITE : 0) | (memcmp(info->mnemonic, "v_dot", 5) == 0 ? IS_DOT : 0);
}

static unsigned gfx9_kinds(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    if (info->format == FORMAT_SMEM)
        return IS_SMEM | IS_NOT_VMEM | (overwrites_source(machine) ? IS_SMEM_OVERWRITE : 0);
    if (info->format > FORMAT_DS && info->format != FORMAT_EXP)
        return IS_VMEM | IS_NOT_SMEM | (info->effects & STORES ? IS_VMEM_STORE : 0) |
               (info->result_count && emit_is_vgpr(machine->operands) ? IS_VMEM_LOAD : 0) |
               (overwrites_source(machine) ? IS_VMEM_OVERWRITE : 0);
    bool sets = machine->opcode == M_s_setreg_b32 || machine->opcode == M_s_setreg_imm32_b32;
    return IS_NOT_SMEM | IS_NOT_VMEM | (format_is_valu(info->format) ? gfx9_valu_kinds(machine) : 0) |
           (sets ? IS_SETREG : 0) | (machine->opcode == M_s_getreg_b32 ? IS_GETREG : 0) |
           (info->effects & READS_M0 ? IS_M0_READ : 0);
}

unsigned hazard_kinds(const Instruction *machine, unsigned wanted)
{
    unsigned kinds = common_kinds(machine, wanted);
    return wanted >= IS_SMEM && kinds & IS_ANY ? kinds | gfx9_kinds(machine) : kinds;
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
