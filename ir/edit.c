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
    IrValue *phi = type->kind == IR_TYPE_VOID ? NULL : ir_add_phi(function, block, type);
    ARRAY_EACH (i, block->predecessors) {
        IrValue *last = block->predecessors.items[i]->last;
        if (phi)
            phi->operands[i] = last->op == IR_RET ? last->operands[0] : ir_poison(function->arena, type);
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

IrBlock *ir_certain_target(const IrValue *terminator)
{
    IrBlock *const *targets = terminator->blocks;
    const IrValue *tested = terminator->operand_count ? ir_resolve(terminator->operands[0]) : NULL;
    if (!tested || tested->op == IR_UNDEF || tested->op == IR_POISON)
        return targets[0];
    if (tested->op == IR_CONSTANT) {
        for (uint32_t i = 1; i < terminator->operand_count; i++)
            if (terminator->operands[i]->bits == tested->bits)
                return targets[i];
        return targets[terminator->op == IR_BR && !tested->bits];
    }
    IrBlock *only = NULL;
    for (uint32_t i = 0; i < ir_successor_count(terminator->block); i++) {
        if (targets[i]->first && targets[i]->first->op == IR_UNREACHABLE)
            continue;
        if (only && only != targets[i])
            return NULL;
        only = targets[i];
    }
    return only ? only : targets[0];
}

static bool fold_branch(IrBlock *block)
{
    IrBlock *target =
        ir_successor_count(block) && block->last->operand_count ? ir_certain_target(block->last) : NULL;
    if (target)
        ir_make_jump(block, target);
    return target;
}

/* The dropped blocks get the ids after the others, because phis still name them. */
static void drop_unreachable_blocks(Context *c, IrFunction *function)
{
    IrBlockArray *blocks = &function->blocks;
    bool *reached = ARENA_ARRAY(&c->scratch, bool, blocks->count);
    IrBlock **found = ARENA_UNCLEARED(&c->scratch, IrBlock *, blocks->count);
    uint32_t found_count = 1, kept = 0;
    found[0] = blocks->items[0];
    reached[0] = true;
    for (uint32_t i = 0; i < found_count; i++) {
        fold_branch(found[i]);
        for (uint32_t j = 0; j < ir_successor_count(found[i]); j++) {
            IrBlock *successor = found[i]->last->blocks[j];
            if (!reached[successor->id])
                found[found_count++] = successor;
            reached[successor->id] = true;
        }
    }
    ARRAY_EACH (i, *blocks) {
        if (reached[i])
            blocks->items[kept++] = blocks->items[i];
        else
            blocks->items[i]->id = found_count++;
    }
    blocks->count = kept;
    ir_link_blocks(function);
}

/* Gives the one value that the phi can have, or NULL. `incoming` has room for every block. */
static IrValue *repair_phi(IrFunction *function, IrValue *phi, IrValue **incoming)
{
    const IrBlockArray *predecessors = &phi->block->predecessors;
    for (uint32_t i = 0; i < phi->operand_count; i++)
        incoming[phi->blocks[i]->id] = phi->operands[i];
    if (phi->operand_count < predecessors->count) {
        phi->operands = ARENA_UNCLEARED(function->arena, IrValue *, predecessors->count);
        phi->blocks = ARENA_UNCLEARED(function->arena, IrBlock *, predecessors->count);
    }
    phi->operand_count = predecessors->count;
    IrValue *only = NULL;
    bool varies = false;
    ARRAY_EACH (i, *predecessors) {
        phi->blocks[i] = predecessors->items[i];
        IrValue *operand = phi->operands[i] = ir_resolve(incoming[ir_name_in_phis(phi->blocks[i])->id]);
        if (operand != phi && !varies) {
            varies = only && !ir_same_value(only, operand);
            only = operand;
        }
    }
    return varies ? NULL : only;
}

static bool repair_phis(IrFunction *function, IrValue **incoming)
{
    bool replaced = false;
    ARRAY_EACH (i, function->blocks) {
        for (IrValue *phi = function->blocks.items[i]->first; phi->op == IR_PHI; phi = phi->next) {
            IrValue *only = repair_phi(function, phi, incoming);
            if (only)
                ir_replace(phi, only);
            replaced |= only != NULL;
        }
    }
    return replaced;
}

/* A folded branch can make a phi constant, and so the next branch. Each link of such a chain costs a round,
 * so past this many the constant is hidden and the branch stays. */
enum { MOST_ROUNDS = 8 };

void ir_prune_blocks(Context *c, IrFunction *function)
{
    IrValue **incoming = ARENA_UNCLEARED(&c->scratch, IrValue *, function->blocks.count);
    for (unsigned round = 1, again = function->blocks.count > 1; again; round++) {
        drop_unreachable_blocks(c, function);
        if (repair_phis(function, incoming))
            ir_resolve_function(function);
        again = false;
        ARRAY_EACH (i, function->blocks) {
            IrBlock *block = function->blocks.items[i];
            IrValue **tested = block->last->operands;
            if (round == MOST_ROUNDS && ir_successor_count(block) > 1 && ir_is_constant(*tested))
                *tested = IR_BUILD(function, block->last, IR_FREEZE, (*tested)->type, *tested);
            block->stands_for = NULL;
            again |= fold_branch(block);
        }
    }
}

/* ---- Funnels ---- */

/* Moves the entries of the funnel's predecessors to a phi there, and adds one entry for the funnel. */
static void split_phi(IrFunction *function, IrValue *phi, IrBlock *funnel)
{
    const IrBlockArray *moved = &funnel->predecessors;
    IrValue *merged = moved->count > 1 ? ir_add_phi(function, funnel, phi->type) : NULL, *operand = NULL;
    uint32_t kept = 0, taken = 0;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (taken < moved->count && phi->blocks[i] == moved->items[taken]) {
            *(merged ? &merged->operands[taken] : &operand) = phi->operands[i];
            taken++;
        } else {
            phi->operands[kept] = phi->operands[i];
            phi->blocks[kept++] = phi->blocks[i];
        }
    }
    phi->operands[kept] = merged ? merged : operand;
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
