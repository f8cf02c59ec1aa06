/* Changing branch targets, and recomputing linear edges. */
#include "mir/edges.h"

void mir_retarget(MirFunction *function, const uint32_t *numbers)
{
    ARRAY_EACH (b, function->blocks) {
        const MirBlock *block = &function->blocks.items[b];
        MirInstruction *at = mir_first_terminator(block);
        /* The adds in front of a long branch name its target too. */
        if (at && at->machine.opcode == M_s_setpc_b64 && mir_branch_target(at))
            at = block->first;
        for (; at; at = at->next)
            MIR_EACH_OPERAND (operand, at)
                if (operand->kind == OPERAND_BLOCK)
                    operand->index = numbers[operand->index];
    }
}

void mir_relink(MirFunction *function)
{
    MirBlock *blocks = function->blocks.items;
    ARRAY_EACH (b, function->blocks) {
        blocks[b].successors.count = 0;
        blocks[b].predecessors.count = 0;
    }
    ARRAY_EACH (b, function->blocks) {
        for (const MirInstruction *branch = mir_first_terminator(&blocks[b]); branch; branch = branch->next) {
            const Operand *target = mir_branch_target(branch);
            if (target)
                mir_add_edge(function, b, target->index);
        }
        if (mir_falls_through(&blocks[b]) && b + 1 < function->blocks.count)
            mir_add_edge(function, b, b + 1);
    }
}
