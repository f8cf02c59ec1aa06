/* The dominator tree. Block A dominates B if every path from the entry to B passes through A. */
#pragma once

#include "ir/ir.h"

/* Blocks are given by their ids. */
typedef struct {
    uint32_t count;      /* of the reachable blocks */
    uint32_t *order;     /* those in reverse postorder, a branch's first target before its second */
    uint32_t *preorder;  /* and in a walk of the tree */
    uint32_t *parent;    /* by block: its immediate dominator; 0 for the entry */
    uint32_t *place;     /* by block: where it is in `preorder` */
    uint32_t *tree_size; /* by block: how many blocks it dominates; 0 if it is unreachable */
    bool is_reducible;   /* every cycle is entered through one block only */
} IrDominators;

/* Needs linked blocks. */
IrDominators ir_find_dominators(Arena *arena, const IrFunction *function);

/* For a reachable `b`. A block dominates itself. */
static inline bool ir_dominates(const IrDominators *tree, uint32_t a, uint32_t b)
{
    /* If b comes before a, the difference wraps round and is too large. */
    return tree->place[b] - tree->place[a] < tree->tree_size[a];
}
