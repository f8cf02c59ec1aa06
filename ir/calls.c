/* Making the callees of indirect and variadic calls, and the addresses of functions. */
#include "ir/calls.h"

#include "ir/limits.h"

IrFunction *ir_any_callee(IrModule *module)
{
    if (module->any_callee)
        return module->any_callee;
    Arena *arena = &module->context->module;
    IrFunction *function = ARENA_NEW(arena, IrFunction);
    /* LLVM reserves the prefix, so no other symbol has this name. */
    function->symbol = (IrSymbol){.name = STRING("llvm.any.callee"), .index = module->functions.count};
    function->module = module;
    function->arena = arena;
    function->result.type = module->void_type;
    function->max_group_size = LIMIT_GROUP_SIZE;
    function->is_indirect = true;
    ARRAY_PUSH(arena, module->functions, function);
    module->any_callee = function;
    return function;
}

IrFunction *ir_declare_as_called(Arena *arena, const IrValue *call)
{
    const IrFunction *callee = call->callee;
    IrFunction *declaration = ARENA_NEW(arena, IrFunction);
    *declaration = (IrFunction){callee->symbol, callee->module, arena, callee->convention, {call->type}};
    declaration->is_indirect = callee->is_indirect;
    for (uint32_t i = 0; i < ir_argument_count(call); i++)
        ARRAY_PUSH(arena, declaration->parameters, (IrParameter){call->operands[i]->type});
    return declaration;
}

void ir_append_operand(Arena *arena, IrValue *call, IrValue *operand)
{
    IrValue **operands = ARENA_UNCLEARED(arena, IrValue *, call->operand_count + 1);
    for (uint32_t i = 0; i < call->operand_count; i++)
        operands[i] = call->operands[i];
    operands[call->operand_count++] = operand;
    call->operands = operands;
}

IrValue *ir_take_address(IrFunction *function)
{
    IrModule *module = function->module;
    if (!function->address) {
        const IrType *pointer = ir_type_pointer(module, SPACE_FLAT);
        function->address = ir_new_value(&module->context->module, IR_FUNCTION, pointer, 0);
        function->address->callee = function;
    }
    return function->address;
}

IrAliasee ir_aliasee(const IrSymbol *alias)
{
    const IrValue *value = alias->aliasee;
    if (value->op == IR_ADDRSPACECAST)
        value = value->operands[0];
    if (value->op == IR_GETELEMENTPTR)
        return (IrAliasee){value->operands[0], (uint64_t)value->operands[1]->bits};
    return (IrAliasee){value, 0};
}
