/* Small clean-ups that must cross blocks, which the DAG cannot: constants that decide branches, chains of
 * jumps, and dead code. */
#include "ir/prepare/prepare.h"

/* ---- Folding ---- */

static bool is_small_integer(const IrValue *value)
{
    return value->op == IR_CONSTANT && value->type->kind == IR_TYPE_INTEGER && value->type->bits <= 64;
}

static int64_t signed_value(const IrValue *constant)
{
    return bits_sign_extend((uint64_t)constant->bits, constant->type->bits);
}

static bool compare(IrIntegerPredicate predicate, const IrValue *a, const IrValue *b)
{
    static const uint8_t relations[] = {IR_GREATER, IR_GREATER | IR_EQUAL, IR_LESS, IR_LESS | IR_EQUAL};
    if (predicate <= IR_NE)
        return (a->bits == b->bits) == (predicate == IR_EQ);
    bool less = predicate >= IR_SGT ? signed_value(a) < signed_value(b) : a->bits < b->bits;
    return relations[(predicate - IR_UGT) % 4] & (less                 ? IR_LESS
                                                  : a->bits == b->bits ? IR_EQUAL
                                                                       : IR_GREATER);
}

static IrValue *fold_integers(Arena *arena, const IrValue *value, const IrValue *a, const IrValue *b)
{
    const IrType *type = value->type;
    switch (value->op) {
    case IR_ADD: return ir_constant(arena, type, a->bits + b->bits);
    case IR_SUB: return ir_constant(arena, type, a->bits - b->bits);
    case IR_MUL: return ir_constant(arena, type, a->bits * b->bits);
    case IR_AND: return ir_constant(arena, type, a->bits & b->bits);
    case IR_OR: return ir_constant(arena, type, a->bits | b->bits);
    case IR_XOR: return ir_constant(arena, type, a->bits ^ b->bits);
    case IR_SHL: return ir_constant(arena, type, a->bits << (b->bits & 63));
    case IR_LSHR: return ir_constant(arena, type, a->bits >> (b->bits & 63));
    case IR_TRUNC:
    case IR_ZEXT: return ir_constant(arena, type, a->bits);
    case IR_SEXT: return ir_constant(arena, type, (Uint128)signed_value(a));
    case IR_ICMP: return ir_constant(arena, type, compare(value->detail, a, b));
    default: return NULL;
    }
}

IrValue *ir_fold(IrFunction *function, const IrValue *value)
{
    if (!value->operand_count)
        return NULL;
    IrValue *first = value->operands[0], *last = value->operands[value->operand_count - 1];
    if (value->op == IR_SELECT && first->op == IR_CONSTANT)
        return value->operands[first->bits ? 1 : 2];
    /* A front end keeps a bool in a byte. */
    bool narrows = value->op == IR_TRUNC ||
                   (value->op == IR_ICMP && value->detail == IR_NE && last->op == IR_CONSTANT && !last->bits);
    if (narrows && first->op == IR_ZEXT && first->operands[0]->type == value->type)
        return first->operands[0];
    return is_small_integer(first) && is_small_integer(last)
               ? fold_integers(function->arena, value, first, last)
               : NULL;
}

void ir_fold_function(Preparation *p)
{
    Context *c = p->context;
    IrFunction *function = p->function;
    /* A front end folds what it can see, so only inlining or promotion leaves anything to do. */
    if (!p->has_allocas && function->value_count == p->original_value_count)
        return;
    IrDominators tree = ir_find_dominators(&c->scratch, function);
    for (uint32_t i = 0; i < tree.count; i++) {
        IR_EACH_VALUE (value, function->blocks.items[tree.order[i]]) {
            ir_resolve_operands(value);
            IrValue *folded = ir_fold(function, value);
            if (folded)
                ir_replace(value, folded);
        }
    }
    ir_resolve_function(function);
    ir_prune_blocks(c, function);
}

/* ---- Blocks ---- */

static bool jumps_to_own_block(const IrBlock *block)
{
    return ir_successor_count(block) == 1 && block->last->blocks[0]->predecessors.count == 1;
}

/* Each DAG covers one block, so longer blocks make better code. */
void ir_merge_blocks(Preparation *p)
{
    Context *c = p->context;
    IrFunction *function = p->function;
    bool changed = false;
    ARRAY_EACH (i, function->blocks) {
        IrBlock *block = function->blocks.items[i];
        bool heads_chain = block->predecessors.count != 1 ||
                           (block->first && !jumps_to_own_block(block->predecessors.items[0]));
        while (heads_chain && jumps_to_own_block(block)) {
            IrBlock *next = block->last->blocks[0];
            ir_remove(block->last);
            while (next->first) {
                IrValue *moved = next->first;
                ir_remove(moved);
                ir_insert(block, NULL, moved);
            }
            for (uint32_t j = 0; j < ir_successor_count(block); j++)
                block->last->blocks[j]->predecessors.items[0] = block;
            block->stands_for = next;
            changed = true;
        }
    }
    if (changed)
        ir_prune_blocks(c, function);
}

/* ---- Dead code ---- */

typedef enum { UNMET, NEEDED, SUSPECT } Standing;

static inline void need_operands(uint8_t *standings, const IrValue *user, const IrValue ***revived)
{
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *operand = user->operands[i];
        uint8_t *standing = &standings[operand->block ? operand->id + 1 : 0];
        if (*standing == SUSPECT)
            *(*revived)++ = operand;
        *standing = NEEDED;
    }
}

/* Marks from the effects, so that cycles of dead phis go too. Going backwards meets most values after their
 * users, and the rest are suspects until one revives them. */
void ir_drop_dead_code(Preparation *p)
{
    Context *c = p->context;
    IrFunction *function = p->function;
    uint8_t *standings = ARENA_ARRAY(&c->scratch, uint8_t, function->value_count + 1);
    const IrValue **bottom = ARENA_UNCLEARED(&c->scratch, const IrValue *, function->value_count),
                  **revived = bottom;
    IrValueArray suspects = {0};
    for (uint32_t i = function->blocks.count; i--;) {
        for (IrValue *value = function->blocks.items[i]->last; value; value = value->previous) {
            if (standings[value->id + 1] == NEEDED || ir_has_effects(value)) {
                need_operands(standings, value, &revived);
            } else {
                standings[value->id + 1] = SUSPECT;
                ARRAY_PUSH(&c->scratch, suspects, value);
            }
        }
    }
    while (revived != bottom)
        need_operands(standings, *--revived, &revived);
    ARRAY_EACH (i, suspects)
        if (standings[suspects.items[i]->id + 1] == SUSPECT)
            ir_remove(suspects.items[i]);
}

void ir_prune_function(Preparation *p)
{
    ir_prune_blocks(p->context, p->function);
}
