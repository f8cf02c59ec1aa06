/* Branches, for the passes that change the shape of finished code. */
#pragma once

#include "mir/edges.h"

/* The conditional branch that is taken exactly when this one is not. */
static inline Opcode emit_opposite_branch(Opcode opcode)
{
    _Static_assert(M_s_cbranch_execnz - M_s_cbranch_scc0 == 5, "the three pairs of opposites lie together");
    return (Opcode)(M_s_cbranch_scc0 + ((opcode - M_s_cbranch_scc0) ^ 1));
}

/* What a block becomes once blocks are renumbered: a single lane's path is no longer known. */
static inline MirBlock emit_plain_block(const MirBlock *block)
{
    return (MirBlock){block->first, block->last, block->successors, block->predecessors, .name = block->name};
}
