/* Matrix instructions, which compute A * B + C. The accumulator C is a wide tuple, and writing the result
 * over it saves another. So the last instruction that adds to a register treats it as a tied input. */
#pragma once

#include "mir/matrix.h"

/* Zeroed, it has counted nothing. */
typedef struct {
    uint16_t *uses_left; /* by virtual register: how many matrix instructions have yet to add to it */
} Accumulators;

/* Whether it is a matrix instruction whose result could take the place of its accumulator. */
static inline bool accumulator_is_reusable(const MirFunction *function, const Instruction *instruction)
{
    const Operand *accumulator = mir_virtual_accumulator(instruction);
    return accumulator && mir_bank(function, accumulator) == BANK_VGPR &&
           accumulator->width == instruction->operands[0].width;
}

/* Is shown every instruction once. Returns whether it has a reusable accumulator. */
static inline bool accumulator_count_use(Accumulators *all, Arena *arena, const MirFunction *function,
                                         const Instruction *instruction)
{
    if (!accumulator_is_reusable(function, instruction))
        return false;
    if (!all->uses_left)
        all->uses_left = ARENA_ARRAY(arena, uint16_t, function->registers.count);
    all->uses_left[instruction->operands[MIR_ACCUMULATOR].index]++;
    return true;
}

/* Is then shown their sources, in order. True for an accumulator that nothing later adds to. */
static inline bool accumulator_take_last_use(const Accumulators *all, const MirFunction *function,
                                             const Instruction *instruction, const Operand *source)
{
    if (!accumulator_is_reusable(function, instruction) || source != &instruction->operands[MIR_ACCUMULATOR])
        return false;
    all->uses_left[source->index]--;
    return all->uses_left[source->index] == 0;
}

/* Whether leaving SSA has tied the instruction's accumulator to its result. */
static inline bool accumulator_is_tied(const Instruction *instruction)
{
    const Operand *accumulator = mir_virtual_accumulator(instruction);
    return accumulator && accumulator->index == instruction->operands[0].index;
}
