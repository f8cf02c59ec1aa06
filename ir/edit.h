/* Edits that the passes over IR share. Values have no use lists, and searching a phi for each edge would be
 * quadratic, so both kinds of repair are put off and then done in one sweep. */
#pragma once

#include "ir/dominators.h"

/* The opcode of a removed instruction whose users have yet to learn of its replacement, `previous`. */
enum { IR_REPLACED = IR_OPCODE_COUNT };

/* What has replaced the value, or the value itself. */
static inline IrValue *ir_resolve(IrValue *value)
{
    while (value->op == IR_REPLACED) {
        if (value->previous->op == IR_REPLACED)
            value->previous = value->previous->previous; /* this keeps long chains cheap */
        value = value->previous;
    }
    return value;
}

static inline void ir_resolve_operands(IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        value->operands[i] = ir_resolve(value->operands[i]);
}

/* Removes the instruction. Its users change at the next ir_resolve_function. */
void ir_replace(IrValue *value, IrValue *replacement);
void ir_resolve_function(IrFunction *function);

/* A new instruction in front of `before`, with its location. */
IrValue *ir_build(IrFunction *function, IrValue *before, IrOpcode op, const IrType *type,
                  uint32_t operand_count, IrValue *const *operands);
#define IR_BUILD(function, before, op, type, ...)                                                            \
    ir_build(function, before, op, type, sizeof((IrValue *[]){__VA_ARGS__}) / sizeof(IrValue *),             \
             (IrValue *[]){__VA_ARGS__})

/* Gives an extractvalue or insertvalue its one index, and returns it. */
IrValue *ir_with_index(IrFunction *function, IrValue *access, uint32_t index);

/* How many `blocks` an instruction has. */
static inline uint32_t ir_named_block_count(const IrValue *value)
{
    switch (value->op) {
    case IR_BR: return value->operand_count + 1;
    case IR_PHI:
    case IR_SWITCH: return value->operand_count;
    default: return 0;
    }
}

/* The same instruction with a fresh id, in no block yet. */
IrValue *ir_copy_instruction(IrFunction *function, const IrValue *value);

/* A phi at the top of the block, with an entry for each predecessor and no operands set. */
IrValue *ir_add_phi(IrFunction *function, IrBlock *block, const IrType *type);

/* Turns the `ret` or `unreachable` that ends each of the block's predecessors into a jump to it. Gives the
 * phi of what they returned, or NULL if `type` is void. */
IrValue *ir_gather_returns(IrFunction *function, IrBlock *block, const IrType *type);

/* Makes the block's terminator a jump. */
void ir_make_jump(IrBlock *block, IrBlock *target);
/* The only target that a br or switch can take, or NULL. */
IrBlock *ir_certain_target(const IrValue *terminator);

/* The block by which the phis of its successors know it, while an edit is under way. */
static inline IrBlock *ir_name_in_phis(IrBlock *block)
{
    return block->stands_for ? block->stands_for : block;
}

/* Ends any edit of branches. Folds those with a certain target, drops unreachable blocks, links the rest, and
 * replaces each phi that has only one value. Entry i of every phi is then that of predecessor i. */
void ir_prune_blocks(Context *c, IrFunction *function);

/* Sends the back edges into `target`, or else all its other edges, through a new block that jumps to it; NULL
 * if there are none. A back edge comes from a block that the target dominates. Needs the phis in the order
 * that ir_prune_blocks leaves, and keeps it. The new block is not in the tree. */
IrBlock *ir_funnel_edges(IrFunction *function, const IrDominators *tree, IrBlock *target, bool back_edges);

/* ---- The steps of ir_lay_out. Each needs a pruned function and leaves one. ---- */

void ir_lower_switches(Context *c, IrFunction *function);
void ir_make_reducible(Context *c, IrFunction *function, const IrDominators *tree);
