/* Blocks, for the passes that change the shape of finished code. */
#pragma once

#include "mir/edges.h"

/* What a block becomes once blocks are renumbered: a single lane's path is no longer known. */
static inline MirBlock mir_plain_block(const MirBlock *block)
{
    return (MirBlock){block->first, block->last, block->successors, block->predecessors, .name = block->name};
}
