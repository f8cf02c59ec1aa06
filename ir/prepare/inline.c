/* Inlining: a call of an alwaysinline function becomes a copy of its body. */
#include "ir/limits.h"
#include "ir/prepare/prepare.h"

/* A byval argument is a pointer to a copy that the callee may change. */
static IrValue *pass_argument(IrFunction *function, IrValue *call, uint32_t index)
{
    const IrModule *module = function->module;
    const IrParameter *parameter = &call->callee->parameters.items[index];
    if (!(parameter->attributes & IR_BYVAL))
        return call->operands[index];
    IrValue *slot = ir_build(function, function->blocks.items[0]->first, IR_ALLOCA, parameter->type, 0, NULL);
    slot->memory.type = parameter->pointee;
    slot->memory.align = MAX(parameter->align, parameter->pointee->align);
    IrValue *copy = IR_BUILD(function, call, IR_INTRINSIC, module->void_type, slot, call->operands[index],
                             ir_constant(function->arena, module->i32, parameter->pointee->size),
                             ir_constant(function->arena, module->i1, false));
    copy->intrinsic = IR_memcpy;
    copy->memory.align = MAX(parameter->align, 1);
    return slot;
}

/* Gives the copies of the callee's blocks, by id. `copies` is by value, and has the arguments already. */
static IrBlock **copy_body(IrFunction *function, const IrFunction *callee, IrValue **copies)
{
    uint32_t first = function->blocks.count;
    ARRAY_EACH (i, callee->blocks) {
        const IrBlock *original = callee->blocks.items[i];
        IrBlock *block = ir_new_block(function, original->name, original->location);
        IR_EACH_VALUE (value, original)
            copies[value->id] = ir_insert(block, NULL, ir_copy_instruction(function, value));
    }
    IrBlock **blocks = function->blocks.items + first;
    ARRAY_EACH (i, callee->blocks) {
        IR_EACH_VALUE (copy, blocks[i]) {
            for (uint32_t j = 0; j < copy->operand_count; j++)
                if (!ir_is_constant(copy->operands[j]))
                    copy->operands[j] = copies[copy->operands[j]->id];
            for (uint32_t j = 0; j < ir_named_block_count(copy); j++)
                copy->blocks[j] = blocks[copy->blocks[j]->id];
        }
    }
    return blocks;
}

static void move_allocas_to_entry(IrFunction *function, const IrBlock *block)
{
    IrBlock *entry = function->blocks.items[0];
    IrValue *value = block->first;
    while (value) {
        IrValue *next = value->next;
        if (value->op == IR_ALLOCA) {
            ir_remove(value);
            ir_insert(entry, entry->first, value);
        }
        value = next;
    }
}

static void inline_call(Context *c, IrFunction *function, IrValue *call)
{
    const IrFunction *callee = call->callee;
    IrValue **copies = ARENA_UNCLEARED(&c->scratch, IrValue *, callee->value_count);
    ARRAY_EACH (i, callee->parameters)
        copies[i] = pass_argument(function, call, i);
    function->reads_return_address |= callee->reads_return_address;
    IrBlock *head = call->block;
    IrBlock *tail = ir_split_before(function, call);
    IrBlock **blocks = copy_body(function, callee, copies);
    ir_append_branch(function, head, NULL, blocks[0], NULL, call->location);
    move_allocas_to_entry(function, blocks[0]);

    ARRAY_EACH (i, callee->blocks)
        if (blocks[i]->last->op == IR_RET)
            ARRAY_PUSH(function->arena, tail->predecessors, blocks[i]);
    ir_replace(call, ir_gather_returns(function, tail, call->type));
}

/* Whether code that is right in the callee's mode is right in the caller's. */
static bool suits_mode(DenormalMode caller, DenormalMode callee)
{
    return (callee.operands == caller.operands || callee.operands == DENORMALS_DYNAMIC) &&
           (callee.results == caller.results || callee.results == DENORMALS_DYNAMIC);
}

static bool can_inline(const IrFunction *caller, const IrFunction *callee)
{
    if (ir_is_replaceable(&callee->symbol))
        return false; /* the linker may choose another body */
    if (callee->address_high_bits != caller->address_high_bits)
        return false; /* its 32-bit pointers lead elsewhere */
    if (callee->has_dynamic_stack)
        return false; /* its return gives that stack back */
    ARRAY_EACH (i, callee->parameters) {
        const IrParameter *parameter = &callee->parameters.items[i];
        if ((parameter->attributes & IR_BYVAL) && parameter->type->space != SPACE_PRIVATE &&
            parameter->type->space != SPACE_FLAT)
            return false; /* selection refuses it */
    }
    return suits_mode(caller->float_mode.f32, callee->float_mode.f32) &&
           suits_mode(caller->float_mode.other, callee->float_mode.other);
}

static bool should_inline(const Inliner *inliner, const IrFunction *caller, const IrFunction *callee)
{
    return callee->always_inline && inliner->is_prepared[callee->symbol.index] &&
           callee->value_count <= inliner->budget && can_inline(caller, callee);
}

/* The block is read backwards, so that splitting it moves each instruction only once. */
static void inline_in_block(Preparation *p, const IrBlock *block)
{
    IrValue *value = block->last;
    while (value) {
        IrValue *previous = value->previous;
        if (value->op == IR_CALL && should_inline(p->inliner, p->function, value->callee)) {
            p->inliner->budget -= value->callee->value_count;
            inline_call(p->context, p->function, value);
        }
        value = previous;
    }
}

void ir_inline_calls(Preparation *p)
{
    if (!p->inliner)
        return;
    IrFunction *function = p->function;
    uint32_t original_count = function->blocks.count;
    for (uint32_t i = 0; i < original_count; i++)
        inline_in_block(p, function->blocks.items[i]);
    if (function->blocks.count > original_count) {
        ir_resolve_function(function);
        ir_prune_blocks(p->context, function);
    }
}

Inliner *ir_new_inliner(Context *c, const IrModule *module)
{
    Inliner *inliner = ARENA_NEW(&c->module, Inliner);
    inliner->is_prepared = ARENA_ARRAY(&c->module, bool, module->functions.count);
    inliner->budget = LIMIT_INLINED_VALUES;
    return inliner;
}
