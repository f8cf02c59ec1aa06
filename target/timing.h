/* How long instructions take. These are estimates for choosing an order; no correctness depends on them. */
#pragma once

#include "target/instruction.h"

typedef struct Timing {
    /* In cycles, from an instruction's issue until another can use its result without stalling. */
    uint16_t latency;
} Timing;

static inline unsigned target_result_latency(const Target *target, const Instruction *instruction)
{
    return target_family(target)->timing[instruction_info(instruction)->timing].latency;
}
