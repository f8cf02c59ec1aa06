/* How long results take: estimates for ordering instructions, which no correctness depends on. */
#pragma once

#include "target/instruction.h"

/* In cycles, from an instruction's issue until another can use its result without stalling. */
static inline unsigned target_latency(const Instruction *instruction)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (!format_is_valu(info->format))
        return info->format > FORMAT_DS      ? 320
               : info->format == FORMAT_DS   ? 64
               : info->format == FORMAT_SMEM ? 20
                                             : 2;
    if (info->operands[0].data == DATA_F64 || info->operands[1].data == DATA_F64)
        return 38;
    if (info->effects & TRANSCENDENTAL)
        return 10;
    bool is_long_multiply =
        (instruction->opcode >= M_v_mul_lo_u32 && instruction->opcode <= M_v_mul_hi_i32) ||
        instruction->opcode == M_v_mad_u64_u32 || instruction->opcode == M_v_mad_i64_i32;
    return is_long_multiply ? 8 : 5;
}
