/* The shape of control flow that selection relies on, and the order in which blocks are laid out.
 * After layout a block's id is its place in that order. */
#pragma once

#include "ir/ir.h"

/* A loop is entered only through its first block, the *header*, and only from the block before that, the
 * *preheader*. Its last block, the *latch*, has the only edge back to the header. A loop that has just one
 * way in is called *reducible*. */
typedef struct IrLoop IrLoop;
struct IrLoop {
    uint32_t header;
    uint32_t latch;
    IrLoop *parent; /* the loop around it, or NULL */
    uint32_t index; /* below `loop_count` */
};

typedef struct {
    uint32_t *parent; /* by block: its parent in the layout tree, which layout.c defines; 0 for the entry */
    IrLoop **loop;    /* by block: the innermost loop that holds it, or NULL */
    uint32_t loop_count;
} IrLayout;

static inline bool ir_loop_holds(const IrLoop *loop, uint32_t block)
{
    return block >= loop->header && block <= loop->latch;
}

/* Needs:  a verified function.
 * Leaves: no unreachable blocks, switches or `unreachable`; no branch with a constant condition or with equal
 *         targets; no phi with one entry; at most one `ret`, in the last block; only reducible loops, each
 *         with one latch that is no other loop's latch and one preheader that ends in a jump; blocks in
 *         layout order and linked.
 * May run again after an edit. The result lives in the function's arena. */
IrLayout ir_lay_out(Context *c, IrFunction *function);
