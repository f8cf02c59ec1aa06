/* Replacing values, and putting blocks and phis in order after branches have changed. */
#include "ir/edit.h"

void ir_replace(IrValue *value, IrValue *replacement)
{
    ir_remove(value);
    value->op = IR_REPLACED;
    value->previous = replacement;
}

void ir_resolve_function(IrFunction *function)
{
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            ir_resolve_operands(value);
}

IrValue *ir_build(IrFunction *function, IrValue *before, IrOpcode op, const IrType *type,
                  uint32_t operand_count, IrValue *const *operands)
{
    IrValue *value = ir_new_instruction(function, op, type, before->location, operand_count, operands);
    return ir_insert(before->block, before, value);
}

IrValue *ir_with_index(IrFunction *function, IrValue *access, uint32_t index)
{
    access->indices.items = ARENA_NEW(function->arena, uint32_t);
    access->indices.items[access->indices.count++] = index;
    return access;
}

IrValue *ir_copy_instruction(IrFunction *function, const IrValue *value)
{
    IrValue *copy = ir_new_instruction(function, value->op, value->type, value->location,
                                       value->operand_count, value->operands);
    copy->detail = value->detail;
    copy->intrinsic = value->intrinsic;
    copy->flags = value->flags;
    copy->name = value->name;
    if (ir_named_block_count(value))
        memcpy(copy->blocks, value->blocks, ir_named_block_count(value) * sizeof(IrBlock *));
    else
        copy->bits = value->bits; /* the whole union */
    return copy;
}

IrValue *ir_add_phi(IrFunction *function, IrBlock *block, const IrType *type)
{
    IrValue *phi = ir_build(function, block->first, IR_PHI, type, block->predecessors.count, NULL);
    ARRAY_EACH (i, block->predecessors)
        phi->blocks[i] = block->predecessors.items[i];
    return phi;
}

IrValue *ir_gather_returns(IrFunction *function, IrBlock *block, const IrType *type)
{
    IrValue *phi = NULL;
    if (type->kind != IR_TYPE_VOID)
        phi = ir_add_phi(function, block, type);
    ARRAY_EACH (i, block->predecessors) {
        IrValue *last = block->predecessors.items[i]->last;
        if (phi && last->op == IR_RET)
            phi->operands[i] = last->operands[0];
        else if (phi)
            phi->operands[i] = ir_poison(function->arena, type);
        ir_remove(last);
        ir_append_branch(function, last->block, NULL, block, NULL, last->location);
    }
    return phi;
}

/* ---- Pruning ---- */

void ir_make_jump(IrBlock *block, IrBlock *target)
{
    block->last->op = IR_BR;
    block->last->operand_count = 0;
    block->last->blocks[0] = target;
}

static IrBlock *target_for_constant(const IrValue *terminator, Uint128 tested)
{
    if (terminator->op == IR_BR)
        return tested ? terminator->blocks[0] : terminator->blocks[1];
    for (uint32_t i = 1; i < terminator->operand_count; i++)
        if (terminator->operands[i]->op == IR_CONSTANT && terminator->operands[i]->bits == tested)
            return terminator->blocks[i];
    return terminator->blocks[0];
}

/* A target that starts with `unreachable` is never taken. NULL if several others remain. */
static IrBlock *only_possible_target(const IrValue *terminator)
{
    IrBlock *only = NULL;
    for (uint32_t i = 0; i < ir_successor_count(terminator->block); i++) {
        IrBlock *target = terminator->blocks[i];
        if (target->first && target->first->op == IR_UNREACHABLE)
            continue;
        if (only && only != target)
            return NULL;
        only = target;
    }
    return only ? only : terminator->blocks[0];
}

IrBlock *ir_certain_target(const IrValue *terminator)
{
    if (!terminator->operand_count)
        return terminator->blocks[0];
    const IrValue *tested = ir_resolve(terminator->operands[0]);
    if (tested->op == IR_UNDEF || tested->op == IR_POISON)
        return terminator->blocks[0];
    if (tested->op == IR_CONSTANT)
        return target_for_constant(terminator, tested->bits);
    return only_possible_target(terminator);
}

/* Returns whether it has made a conditional branch or a switch into a jump. */
static bool fold_branch(IrBlock *block)
{
    if (!ir_successor_count(block) || !block->last->operand_count)
        return false;
    IrBlock *target = ir_certain_target(block->last);
    if (!target)
        return false;
    ir_make_jump(block, target);
    return true;
}

/* A breadth-first search, which folds each branch before it follows it. The result is by block. */
static const bool *find_reachable_blocks(Arena *arena, const IrFunction *function)
{
    bool *reached = ARENA_ARRAY(arena, bool, function->blocks.count);
    IrBlock **queue = ARENA_UNCLEARED(arena, IrBlock *, function->blocks.count);
    uint32_t length = 1;
    queue[0] = function->blocks.items[0];
    reached[0] = true;
    for (uint32_t i = 0; i < length; i++) {
        IrBlock *block = queue[i];
        fold_branch(block);
        for (uint32_t j = 0; j < ir_successor_count(block); j++) {
            IrBlock *successor = block->last->blocks[j];
            if (!reached[successor->id])
                queue[length++] = successor;
            reached[successor->id] = true;
        }
    }
    return reached;
}

/* The dropped blocks get the ids after the others, because phis still name them. */
static void drop_unreachable_blocks(Context *c, IrFunction *function)
{
    const bool *reached = find_reachable_blocks(&c->scratch, function);
    IrBlockArray *blocks = &function->blocks;
    uint32_t kept = 0;
    uint32_t spare_id = blocks->count;
    ARRAY_EACH (i, *blocks) {
        if (reached[i])
            blocks->items[kept++] = blocks->items[i];
        else
            blocks->items[i]->id = --spare_id;
    }
    blocks->count = kept;
    ir_link_blocks(function);
}

/* Gives the phi one entry for each predecessor, in their order. `incoming` has room for every block. */
static void repair_phi(IrFunction *function, IrValue *phi, IrValue **incoming)
{
    const IrBlockArray *predecessors = &phi->block->predecessors;
    for (uint32_t i = 0; i < phi->operand_count; i++)
        incoming[phi->blocks[i]->id] = phi->operands[i];
    if (phi->operand_count < predecessors->count) {
        phi->operands = ARENA_UNCLEARED(function->arena, IrValue *, predecessors->count);
        phi->blocks = ARENA_UNCLEARED(function->arena, IrBlock *, predecessors->count);
    }
    phi->operand_count = predecessors->count;
    ARRAY_EACH (i, *predecessors) {
        IrBlock *predecessor = predecessors->items[i];
        phi->blocks[i] = predecessor;
        phi->operands[i] = ir_resolve(incoming[ir_name_in_phis(predecessor)->id]);
    }
}

/* The one value that the phi can have, or NULL. */
static IrValue *only_value(const IrValue *phi)
{
    IrValue *only = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (phi->operands[i] == phi)
            continue;
        if (only && !ir_same_value(only, phi->operands[i]))
            return NULL;
        only = phi->operands[i];
    }
    return only;
}

static void repair_phis(IrFunction *function, IrValue **incoming)
{
    bool has_replaced = false;
    ARRAY_EACH (i, function->blocks) {
        for (IrValue *phi = function->blocks.items[i]->first; phi->op == IR_PHI; phi = phi->next) {
            repair_phi(function, phi, incoming);
            IrValue *only = only_value(phi);
            if (only) {
                ir_replace(phi, only);
                has_replaced = true;
            }
        }
    }
    if (has_replaced)
        ir_resolve_function(function);
}

/* A folded branch can make a phi constant, and so the next branch. Each link of such a chain costs a round,
 * so past this many the constant is hidden and the branch stays. */
enum { MOST_ROUNDS = 8 };

static void hide_constant_condition(IrFunction *function, IrBlock *block)
{
    if (ir_successor_count(block) < 2)
        return;
    IrValue *tested = block->last->operands[0];
    if (ir_is_constant(tested))
        block->last->operands[0] = IR_BUILD(function, block->last, IR_FREEZE, tested->type, tested);
}

void ir_prune_blocks(Context *c, IrFunction *function)
{
    IrValue **incoming = ARENA_UNCLEARED(&c->scratch, IrValue *, function->blocks.count);
    bool needs_round = function->blocks.count > 1;
    for (unsigned round = 1; needs_round; round++) {
        drop_unreachable_blocks(c, function);
        repair_phis(function, incoming);
        needs_round = false;
        ARRAY_EACH (i, function->blocks) {
            IrBlock *block = function->blocks.items[i];
            block->stands_for = NULL;
            if (round == MOST_ROUNDS)
                hide_constant_condition(function, block);
            if (fold_branch(block))
                needs_round = true;
        }
    }
}

/* ---- Funnels: a new block that takes over some of the edges into another ---- */

/* Moves the entries of the funnel's predecessors to a phi there, and adds one entry for the funnel. */
static void split_phi(IrFunction *function, IrValue *phi, IrBlock *funnel)
{
    const IrBlockArray *moved = &funnel->predecessors;
    IrValue *from_funnel =
        NULL; /* with one predecessor the funnel needs no phi, and just passes its value on */
    if (moved->count > 1)
        from_funnel = ir_add_phi(function, funnel, phi->type);
    uint32_t kept = 0;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        bool is_moved = taken < moved->count && phi->blocks[i] == moved->items[taken];
        if (!is_moved) {
            phi->operands[kept] = phi->operands[i];
            phi->blocks[kept] = phi->blocks[i];
            kept++;
            continue;
        }
        if (moved->count > 1)
            from_funnel->operands[taken] = phi->operands[i];
        else
            from_funnel = phi->operands[i];
        taken++;
    }
    phi->operands[kept] = from_funnel;
    phi->blocks[kept] = funnel;
    phi->operand_count = kept + 1;
}

IrBlock *ir_funnel_edges(IrFunction *function, const IrDominators *tree, IrBlock *target, bool back_edges)
{
    IrBlock *funnel = NULL;
    uint32_t kept = 0;
    ARRAY_EACH (i, target->predecessors) {
        IrBlock *from = target->predecessors.items[i];
        if (from->id >= tree->count || ir_dominates(tree, target->id, from->id) != back_edges) {
            target->predecessors.items[kept++] = from;
            continue;
        }
        if (!funnel) {
            funnel = ir_new_block(function, (String){0}, target->location);
            ir_append_branch(function, funnel, NULL, target, NULL, target->location);
        }
        ARRAY_PUSH(function->arena, funnel->predecessors, from);
        for (uint32_t j = 0; j < ir_successor_count(from); j++)
            if (from->last->blocks[j] == target)
                from->last->blocks[j] = funnel;
    }
    if (!funnel)
        return NULL;
    target->predecessors.items[kept] = funnel;
    target->predecessors.count = kept + 1;
    for (IrValue *phi = target->first; phi->op == IR_PHI; phi = phi->next)
        split_phi(function, phi, funnel);
    return funnel;
}
