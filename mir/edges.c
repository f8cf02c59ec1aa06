/* Recomputing linear edges. */
#include "mir/edges.h"

void mir_relink(MirFunction *function)
{
    MirBlock *blocks = function->blocks.items;
    ARRAY_EACH (b, function->blocks)
        blocks[b].successors.count = blocks[b].predecessors.count = 0;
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
