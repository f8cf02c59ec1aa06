/* Branch targets, and the linear edges that they imply. */
#pragma once

#include "mir/mir.h"

/* The operand that names a branch's target, or NULL. A long branch names it in an implicit operand. */
static inline Operand *mir_branch_target(const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    if (!instruction_has(machine, BRANCHES | ENDS_FLOW) || machine->operand_count == 0)
        return NULL;
    Operand *first = &machine->operands[0];
    Operand *last = &machine->operands[machine->operand_count - 1];
    if (first->kind == OPERAND_BLOCK)
        return first;
    if (last->kind == OPERAND_BLOCK)
        return last;
    return NULL;
}

static inline bool mir_falls_through(const MirBlock *block)
{
    return !block->last || !instruction_has(&block->last->machine, ENDS_FLOW);
}

/* Makes whatever names block b name block numbers[b] instead. The edges stay as they were. */
void mir_retarget(MirFunction *function, const uint32_t *numbers);
/* Replaces every block's linear edges, after its branches have changed. */
void mir_relink(MirFunction *function);
