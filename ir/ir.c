/* Making and editing values and blocks. */
#include "ir/wide.h"

/* The last argument of a buffer or image load is its cache policy, whose top bit stands for volatile. */
static bool is_volatile_read(const IrValue *call)
{
    const IrValue *policy = call->operands[call->operand_count - 1];
    return policy->op == IR_CONSTANT && policy->bits >> 31;
}

static bool intrinsic_has_effects(const IrValue *call)
{
    unsigned properties = ir_intrinsic_properties(call->intrinsic);
    if (properties & IR_INTRINSIC_EFFECTS)
        return true;
    return (properties & IR_INTRINSIC_READS) && is_volatile_read(call);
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
    case IR_VA_ARG:
    case IR_CALL: return true;
    default: return ir_is_terminator(value->op);
    }
}

bool ir_call_fits(const IrValue *call)
{
    const IrFunction *callee = call->callee;
    if (call->type != callee->result.type ||
        call->operand_count != callee->parameters.count + callee->is_indirect)
        return false;
    ARRAY_EACH (i, callee->parameters)
        if (call->operands[i]->type != callee->parameters.items[i].type)
            return false;
    return true;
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
    case IR_WIDE_CONSTANT: return memcmp(a->words, b->words, a->type->scalar_count * sizeof *a->words) == 0;
    case IR_BYTES: return string_equal(a->bytes, b->bytes);
    case IR_GLOBAL: return a->global && a->global == b->global;
    case IR_FUNCTION: return a->callee == b->callee;
    case IR_GETELEMENTPTR: return a->memory.type == b->memory.type;
    default: return true;
    }
}

/* LLVM folds a constant expression to a literal where it can. minigcn does not, so such input may be valid.
 */
DiagnosticKind ir_fault_of_non_literal(const IrValue *value)
{
    bool is_constant_expression = ir_is_constant(value) && ir_is_operation(value->op);
    return is_constant_expression ? DIAG_UNSUPPORTED : DIAG_INVALID;
}

const IrPromise *ir_promise_of(const IrModule *module, const IrValue *value)
{
    if (!value->promise)
        return NULL;
    return module->promises.items[value->promise - 1];
}

/* The operands follow the value in one allocation. */
static inline IrValue *allocate_value(Arena *arena, IrOpcode op, const IrType *type, uint32_t operand_count)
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

IrValue *ir_new_value(Arena *arena, IrOpcode op, const IrType *type, uint32_t operand_count)
{
    return allocate_value(arena, op, type, operand_count);
}

IrValue *ir_constant(Arena *arena, const IrType *type, Uint128 bits)
{
    IrValue *value = ir_new_value(arena, IR_CONSTANT, type, 0);
    value->bits = type->bits < 128 ? bits & (((Uint128)1 << type->bits) - 1) : bits;
    return value;
}

IrValue *ir_constant_from_words(Arena *arena, const IrType *type, uint32_t *words)
{
    uint32_t count = (type->bits + 31) / 32;
    words[count - 1] &= UINT32_MAX >> (32 * count - type->bits);
    while (count > 0 && words[count - 1] == 0)
        count--;
    if (count > sizeof(Uint128) / sizeof *words) {
        IrValue *value = ir_new_value(arena, IR_WIDE_CONSTANT, type, 0);
        value->words = words;
        return value;
    }
    Uint128 bits = 0;
    while (count-- > 0)
        bits = bits << 32 | words[count];
    return ir_constant(arena, type, bits);
}

IrValue *ir_poison(Arena *arena, const IrType *type)
{
    return ir_new_value(arena, IR_POISON, type, 0);
}

IrValue *ir_new_instruction(IrFunction *function, IrOpcode op, const IrType *type, Location location,
                            uint32_t operand_count, IrValue *const *operands)
{
    IrValue *value = allocate_value(function->arena, op, type, operand_count);
    value->id = function->value_count++;
    value->location = location;
    for (uint32_t i = 0; i < operand_count; i++)
        value->operands[i] = operands ? operands[i] : NULL;
    if (op == IR_PHI || op == IR_SWITCH)
        value->blocks = ARENA_ARRAY(function->arena, IrBlock *, operand_count);
    else if (op == IR_BR) /* a condition adds a second successor */
        value->blocks = ARENA_ARRAY(function->arena, IrBlock *, 1 + operand_count);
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

/* Makes two instructions neighbours in the block's list. NULL stands for the list's start or end. */
static void link_neighbours(IrBlock *block, IrValue *earlier, IrValue *later)
{
    if (earlier)
        earlier->next = later;
    else
        block->first = later;
    if (later)
        later->previous = earlier;
    else
        block->last = earlier;
}

IrValue *ir_insert(IrBlock *block, IrValue *before, IrValue *value)
{
    IrValue *previous = before ? before->previous : block->last;
    value->block = block;
    link_neighbours(block, previous, value);
    link_neighbours(block, value, before);
    return value;
}

void ir_remove(IrValue *value)
{
    link_neighbours(value->block, value->previous, value->next);
}

IrValue *ir_append_branch(IrFunction *function, IrBlock *block, IrValue *condition, IrBlock *if_true,
                          IrBlock *if_false, Location location)
{
    uint32_t operand_count = condition ? 1 : 0;
    IrValue *branch =
        ir_new_instruction(function, IR_BR, function->module->void_type, location, operand_count, &condition);
    branch->blocks[0] = if_true;
    if (condition)
        branch->blocks[1] = if_false;
    return ir_insert(block, NULL, branch);
}

static void rename_predecessor(IrBlock *block, const IrBlock *old_name, IrBlock *new_name)
{
    for (IrValue *phi = block->first; phi && phi->op == IR_PHI; phi = phi->next)
        for (uint32_t i = 0; i < phi->operand_count; i++)
            if (phi->blocks[i] == old_name)
                phi->blocks[i] = new_name;
}

IrBlock *ir_split_before(IrFunction *function, IrValue *value)
{
    IrBlock *head = value->block;
    IrBlock *tail = ir_new_block(function, (String){0}, value->location);
    tail->last = head->last;
    link_neighbours(head, value->previous, NULL);
    link_neighbours(tail, NULL, value);
    IR_EACH_VALUE (moved, tail)
        moved->block = tail;
    for (uint32_t i = 0; i < ir_successor_count(tail); i++)
        rename_predecessor(tail->last->blocks[i], head, tail);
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
