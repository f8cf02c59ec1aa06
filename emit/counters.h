/* The counters of outstanding memory operations, which the memory model and the wait pass share. */
#pragma once

#include "target/instruction.h"

/* SOFT_WAITCNT's operand has a bit for each counter that must reach zero. */
typedef enum { COUNTER_VM, COUNTER_LGKM, COUNTER_EXP, COUNTER_VS, COUNTER_COUNT } Counter;

enum {
    WAIT_VM = 1 << COUNTER_VM,
    WAIT_LGKM = 1 << COUNTER_LGKM,
    WAIT_EXP = 1 << COUNTER_EXP,
    WAIT_VS = 1 << COUNTER_VS,
};

/* A bit for each counter that the instruction raises. */
static inline unsigned counters_raised(const Target *target, const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (info->format < FORMAT_DS)
        return info->format == FORMAT_SMEM || instruction->opcode == M_s_sendmsg ||
                       instruction->opcode == M_s_sendmsg_rtn_b32 ||
                       instruction->opcode == M_s_sendmsg_rtn_b64
                   ? WAIT_LGKM
                   : 0;
    if (info->format == FORMAT_DS || info->format == FORMAT_EXP)
        return info->format == FORMAT_DS ? WAIT_LGKM : WAIT_EXP;
    bool returns = info->result_count && instruction->operands[0].kind != OPERAND_NONE;
    if (!returns && !(info->effects & STORES) && instruction->opcode != M_buffer_wbl2)
        return 0; /* a cache invalidation */
    unsigned vector = returns || target->generation == GENERATION_GFX9 ? WAIT_VM : WAIT_VS;
    return info->format == FORMAT_FLAT ? vector | WAIT_LGKM : vector;
}
