/* How long instructions take. These are estimates for choosing an order; no correctness depends on them. */
#pragma once

#include "target/mfma.h"

typedef struct Timing {
    /* In cycles, from an instruction's issue until another can use its result without stalling. */
    uint16_t latency;
    uint16_t per_pass; /* what each pass of an MFMA adds */
} Timing;

static inline unsigned target_result_latency(const Target *target, const Instruction *instruction)
{
    const Timing *timing = &target_family(target)->timing[instruction_info(instruction)->timing];
    if (timing->per_pass)
        return timing->latency + timing->per_pass * mfma_passes(target, instruction);
    return timing->latency;
}
