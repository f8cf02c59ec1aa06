/* Small clean-ups that must cross blocks, which the DAG cannot do: constant folding for what decides a
 * branch, the merging of chains of blocks, and dead-code elimination by mark and sweep. */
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

static bool compare(Context *c, IrIntegerPredicate predicate, const IrValue *a, const IrValue *b)
{
    switch (predicate) {
    case IR_EQ: return a->bits == b->bits;
    case IR_NE: return a->bits != b->bits;
    case IR_UGT: return a->bits > b->bits;
    case IR_UGE: return a->bits >= b->bits;
    case IR_ULT: return a->bits < b->bits;
    case IR_ULE: return a->bits <= b->bits;
    case IR_SGT: return signed_value(a) > signed_value(b);
    case IR_SGE: return signed_value(a) >= signed_value(b);
    case IR_SLT: return signed_value(a) < signed_value(b);
    case IR_SLE: return signed_value(a) <= signed_value(b);
    }
    diag_fail(c, DIAG_INTERNAL, NO_LOCATION, "icmp has no predicate %u", predicate);
}

static IrValue *fold_integers(IrFunction *function, const IrValue *value, const IrValue *a, const IrValue *b)
{
    Arena *arena = function->arena;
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
    case IR_ICMP: return ir_constant(arena, type, compare(function->module->context, value->detail, a, b));
    default: return NULL;
    }
}

static bool compares_with_zero(const IrValue *value)
{
    if (value->op != IR_ICMP || value->detail != IR_NE)
        return false;
    return value->operands[1]->op == IR_CONSTANT && value->operands[1]->bits == 0;
}

IrValue *ir_fold(IrFunction *function, const IrValue *value)
{
    if (!value->operand_count)
        return NULL;
    IrValue *first = value->operands[0];
    IrValue *last = value->operands[value->operand_count - 1];
    if (value->op == IR_SELECT && first->op == IR_CONSTANT)
        return first->bits ? value->operands[1] : value->operands[2];
    /* A front end keeps a bool in a byte, so it widens one only to narrow it again. */
    bool narrows = value->op == IR_TRUNC || compares_with_zero(value);
    if (narrows && first->op == IR_ZEXT && first->operands[0]->type == value->type)
        return first->operands[0];
    if (is_small_integer(first) && is_small_integer(last) && !value->type->is_wide)
        return fold_integers(function, value, first, last);
    return NULL;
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

/* A block that an earlier one has absorbed is empty. */
static bool heads_chain(const IrBlock *block)
{
    if (block->predecessors.count != 1)
        return true;
    return block->first && !jumps_to_own_block(block->predecessors.items[0]);
}

static void absorb_next_block(IrBlock *block)
{
    IrBlock *next = block->last->blocks[0];
    ir_remove(block->last);
    while (next->first) {
        IrValue *moved = next->first;
        ir_remove(moved);
        ir_insert(block, NULL, moved);
    }
    /* This is right for a successor with one predecessor. Pruning puts the others in order. */
    for (uint32_t i = 0; i < ir_successor_count(block); i++)
        block->last->blocks[i]->predecessors.items[0] = block;
    block->stands_for = next;
}

/* Each DAG covers one block, so longer blocks make better code. */
void ir_merge_blocks(Preparation *p)
{
    IrFunction *function = p->function;
    bool changed = false;
    ARRAY_EACH (i, function->blocks) {
        IrBlock *block = function->blocks.items[i];
        if (!heads_chain(block))
            continue;
        while (jumps_to_own_block(block)) {
            absorb_next_block(block);
            changed = true;
        }
    }
    if (changed)
        ir_prune_blocks(p->context, function);
}

void ir_prune_function(Preparation *p)
{
    ir_prune_blocks(p->context, p->function);
}

/* ---- Dead code ---- */

/* Marking starts from the instructions with effects, so cycles of dead phis go too. A walk backwards meets
 * most values after their users. The rest are *suspects*, which a user that is met later can still revive. */
typedef enum { UNMET, NEEDED, SUSPECT } Standing;

typedef struct {
    uint8_t *standings;      /* by value */
    const IrValue **revived; /* a stack of former suspects whose operands are still to be marked */
    uint32_t revived_count;
} Marker;

static inline void need_operands(Marker *marker, const IrValue *user)
{
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *operand = user->operands[i];
        if (!operand->block) /* a constant or an argument */
            continue;
        if (marker->standings[operand->id] == SUSPECT)
            marker->revived[marker->revived_count++] = operand;
        marker->standings[operand->id] = NEEDED;
    }
}

void ir_drop_dead_code(Preparation *p)
{
    Arena *arena = &p->context->scratch;
    IrFunction *function = p->function;
    Marker marker = {0};
    marker.standings = ARENA_ARRAY(arena, uint8_t, function->value_count);
    marker.revived = ARENA_UNCLEARED(arena, const IrValue *, function->value_count);
    IrValueArray suspects = {0};
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        for (IrValue *value = function->blocks.items[i]->last; value; value = value->previous) {
            if (marker.standings[value->id] == NEEDED || ir_has_effects(value)) {
                need_operands(&marker, value);
            } else {
                marker.standings[value->id] = SUSPECT;
                ARRAY_PUSH(arena, suspects, value);
            }
        }
    }
    while (marker.revived_count) {
        marker.revived_count--;
        need_operands(&marker, marker.revived[marker.revived_count]);
    }
    ARRAY_EACH (i, suspects)
        if (marker.standings[suspects.items[i]->id] == SUSPECT)
            ir_remove(suspects.items[i]);
}
