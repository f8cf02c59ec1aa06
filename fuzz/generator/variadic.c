/* Functions with variable arguments. Each is always called with the same types, and reads them all at its
 * start, by va_arg or with a pointer as clang does. */
#include "fuzz/generator/callees.h"

enum { SLOT_ALIGNMENT = 4 };

TypeArray choose_variable_arguments(Generator *g)
{
    IrFunction *function = g->body->function;
    TypeArray types = {0};
    if (!has(g, WITH_VARIADIC) || function->convention != CONVENTION_C || g->body->recursion.depth ||
        chance(g, 20))
        return types;
    function->is_variadic = true;
    for (unsigned count = below(g, 7); count > 0; count--) {
        const IrType *type = any_type(g);
        ARRAY_PUSH(g->arena, types, type);
    }
    return types;
}

IrFunction *declare_variadic_call(Generator *g, const IrFunction *function, TypeArray types)
{
    IrFunction *callee = ARENA_NEW(g->arena, IrFunction);
    *callee = *function;
    callee->fixed_count = function->parameters.count;
    callee->parameters.capacity = callee->parameters.count; /* so that it grows into an array of its own */
    callee->parameters.items = ARENA_ARRAY(g->arena, IrParameter, callee->fixed_count);
    memcpy(callee->parameters.items, function->parameters.items, callee->fixed_count * sizeof(IrParameter));
    ARRAY_EACH (i, types)
        ARRAY_PUSH(g->arena, callee->parameters, (IrParameter){types.items[i]});
    return callee;
}

static IrValue *new_list(Generator *g, bool is_flat)
{
    const IrType *flat = ir_type_pointer(g->module, SPACE_FLAT);
    IrValue *list = emit_alloca(g, flat, 8);
    return is_flat ? emit(g, IR_ADDRSPACECAST, flat, OPERANDS(list)) : list;
}

static IrValue *next_argument(Generator *g, IrValue *list, const IrType *type)
{
    if (has(g, WITH_VA_ARG) && chance(g, 60))
        return emit(g, IR_VA_ARG, type, OPERANDS(list));
    IrValue *slot = emit_load(g, ir_type_pointer(g->module, SPACE_FLAT), list, 8);
    emit_store(g, emit_offset(g, slot, int32(g, (uint32_t)bits_align(type->size, SLOT_ALIGNMENT))), list, 8);
    return emit_load(g, type, slot, SLOT_ALIGNMENT);
}

void read_variable_arguments(Generator *g, TypeArray types)
{
    if (!g->body->function->is_variadic)
        return;
    const IrType *none = g->module->void_type;
    bool is_flat = chance(g, 60);
    IrValue *list = new_list(g, is_flat);
    emit_intrinsic(g, IR_va_start, none, OPERANDS(list));
    ARRAY_EACH (i, types) {
        if (chance(g, 15)) {
            IrValue *copy = new_list(g, is_flat);
            emit_intrinsic(g, IR_va_copy, none, OPERANDS(copy, list));
            emit_intrinsic(g, IR_va_end, none, OPERANDS(list));
            list = copy;
        }
        offer(g, with_traits(g, next_argument(g, list, types.items[i]), DIVERGENT));
    }
    emit_intrinsic(g, IR_va_end, none, OPERANDS(list));
}
