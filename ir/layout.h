/* The shape of control flow that selection relies on, and the order in which blocks are laid out. */
#pragma once

#include "ir/ir.h"

typedef struct IrLoop IrLoop;
struct IrLoop {
    uint32_t header, latch; /* its blocks are exactly header..latch, and header - 1 is its preheader */
    IrLoop *parent;
    uint32_t index; /* below `loop_count` */
};

/* The order is a preorder walk of a tree: the dominator tree, except that a block whose immediate dominator
 * is in a loop that the block is outside of hangs under the header of the outermost such loop. A block's
 * children are in reverse postorder, those inside its loop before those after it. The returning block is the
 * entry's last child. So every edge but a latch's back edge goes forward, and each subtree is contiguous. */
typedef struct {
    uint32_t *parent; /* by block; 0 for the entry */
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
