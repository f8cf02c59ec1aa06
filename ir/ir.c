/* Making and editing values and blocks. */
#include "ir/ir.h"

/* The last argument of a buffer or image load is its cache policy, whose top bit stands for volatile. */
static bool intrinsic_has_effects(const IrValue *call)
{
    unsigned properties = ir_intrinsic_properties(call->intrinsic);
    if (properties & IR_INTRINSIC_EFFECTS)
        return true;
    return properties & IR_INTRINSIC_READS && call->operands[call->operand_count - 1]->bits >> 31;
}

bool ir_has_effects(const IrValue *value)
{
    switch (value->op) {
    case IR_LOAD: return (value->flags & IR_VOLATILE) || value->memory.ordering > ORDER_UNORDERED;
    case IR_INTRINSIC: return intrinsic_has_effects(value);
    case IR_STORE:
    case IR_ATOMICRMW:
    case IR_CMPXCHG:
    case IR_FENCE:
    case IR_CALL: return true;
    default: return value->op >= IR_BR;
    }
}

bool ir_call_fits(const IrValue *call)
{
    const IrFunction *callee = call->callee;
    bool fits = call->type == callee->result.type && call->operand_count == callee->parameters.count;
    for (uint32_t i = 0; fits && i < call->operand_count; i++)
        fits = call->operands[i]->type == callee->parameters.items[i].type;
    return fits;
}

bool ir_same_value(const IrValue *a, const IrValue *b)
{
    if (a == b)
        return true;
    if (!ir_is_constant(a) || !ir_is_constant(b) || a->op != b->op || a->type != b->type ||
        a->flags != b->flags || a->operand_count != b->operand_count)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!ir_same_value(a->operands[i], b->operands[i]))
            return false;
    switch (a->op) {
    case IR_CONSTANT: return a->bits == b->bits;
    case IR_BYTES: return string_equal(a->bytes, b->bytes);
    case IR_GLOBAL: return false;
    case IR_GETELEMENTPTR: return a->memory.type == b->memory.type;
    default: return true;
    }
}

/* The operands follow the value in one allocation. */
IrValue *ir_new_value(Arena *arena, IrOpcode op, const IrType *type, uint32_t operand_count)
{
    static const IrValue blank; /* copying it is much faster than the string instruction that clears */
    IrValue *value = arena_allocate_uncleared(arena, sizeof(IrValue) + operand_count * sizeof(IrValue *));
    memcpy(value, &blank, sizeof blank);
    value->op = (uint8_t)op;
    value->type = type;
    value->operand_count = operand_count;
    value->operands = (IrValue **)(value + 1);
    return value;
}

IrValue *ir_constant(Arena *arena, const IrType *type, Uint128 bits)
{
    IrValue *value = ir_new_value(arena, IR_CONSTANT, type, 0);
    value->bits = type->bits < 128 ? bits & (((Uint128)1 << type->bits) - 1) : bits;
    return value;
}

IrValue *ir_poison(Arena *arena, const IrType *type)
{
    return ir_new_value(arena, IR_POISON, type, 0);
}

IrValue *ir_new_instruction(IrFunction *function, IrOpcode op, const IrType *type, Location location,
                            uint32_t operand_count, IrValue *const *operands)
{
    IrValue *value = ir_new_value(function->arena, op, type, operand_count);
    value->id = function->value_count++;
    value->location = location;
    for (uint32_t i = 0; i < operand_count; i++)
        value->operands[i] = operands ? operands[i] : NULL;
    if (op == IR_PHI || op == IR_BR || op == IR_SWITCH)
        value->blocks = ARENA_ARRAY(function->arena, IrBlock *, operand_count + (op == IR_BR));
    return value;
}

IrBlock *ir_new_block(IrFunction *function, String name, Location location)
{
    IrBlock *block = ARENA_NEW(function->arena, IrBlock);
    block->id = function->blocks.count;
    block->name = name;
    block->location = location;
    ARRAY_PUSH(function->arena, function->blocks, block);
    return block;
}

IrValue *ir_insert(IrBlock *block, IrValue *before, IrValue *value)
{
    value->block = block;
    value->next = before;
    value->previous = before ? before->previous : block->last;
    *(value->previous ? &value->previous->next : &block->first) = value;
    *(before ? &before->previous : &block->last) = value;
    return value;
}

/* The value keeps its `block` and `next`, so a walk may remove the value that it stands on. */
void ir_remove(IrValue *value)
{
    *(value->previous ? &value->previous->next : &value->block->first) = value->next;
    *(value->next ? &value->next->previous : &value->block->last) = value->previous;
}

IrValue *ir_append_branch(IrFunction *function, IrBlock *block, IrValue *condition, IrBlock *if_true,
                          IrBlock *if_false, Location location)
{
    IrValue *branch = ir_new_instruction(function, IR_BR, function->module->void_type, location,
                                         condition != NULL, &condition);
    branch->blocks[0] = if_true;
    if (condition)
        branch->blocks[1] = if_false;
    return ir_insert(block, NULL, branch);
}

IrBlock *ir_split_before(IrFunction *function, IrValue *value)
{
    IrBlock *head = value->block;
    IrBlock *tail = ir_new_block(function, (String){0}, value->location);
    tail->first = value;
    tail->last = head->last;
    head->last = value->previous;
    *(value->previous ? &value->previous->next : &head->first) = NULL;
    value->previous = NULL;
    IR_EACH_VALUE (moved, tail)
        moved->block = tail;
    for (uint32_t i = 0; i < ir_successor_count(tail); i++)
        for (IrValue *phi = tail->last->blocks[i]->first; phi && phi->op == IR_PHI; phi = phi->next)
            for (uint32_t j = 0; j < phi->operand_count; j++)
                if (phi->blocks[j] == head)
                    phi->blocks[j] = tail;
    return tail;
}

void ir_link_blocks(IrFunction *function)
{
    ARRAY_EACH (i, function->blocks) {
        function->blocks.items[i]->id = i;
        function->blocks.items[i]->predecessors.count = 0;
    }
    ARRAY_EACH (i, function->blocks) {
        IrBlock *block = function->blocks.items[i];
        for (uint32_t j = 0; j < ir_successor_count(block); j++) {
            IrBlock *successor = block->last->blocks[j];
            if (!successor->predecessors.count || ARRAY_LAST(successor->predecessors) != block)
                ARRAY_PUSH(function->arena, successor->predecessors, block);
        }
    }
}
