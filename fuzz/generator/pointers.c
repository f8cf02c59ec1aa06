/* Calls through pointers and aliases, and constructors, which the runtime calls through a list of pointers.
 */
#include "fuzz/generator/callees.h"

#include "ir/calls.h"

/* ---- Aliases ---- */

static IrSymbol alias_symbol(Generator *g, uint32_t index, IrValue *aliasee)
{
    Text name = {.arena = g->arena};
    text_format(&name, "alias%u", g->module->functions.count + g->module->globals.count);
    IrSymbol symbol = {text_view(&name), .index = index, .aliasee = aliasee};
    symbol.linkage = ONE_OF(g, Linkage, LINKAGE_EXTERNAL, LINKAGE_INTERNAL, LINKAGE_WEAK);
    symbol.dso_local = chance(g, 50) || symbol.linkage == LINKAGE_INTERNAL;
    return symbol;
}

IrValue *maybe_alias(Generator *g, IrValue *address)
{
    if (!has(g, WITH_ALIASES) || chance(g, 40))
        return address;
    IrGlobal *alias = ARENA_NEW(g->arena, IrGlobal);
    *alias =
        (IrGlobal){alias_symbol(g, g->module->globals.count, address), g->module->i8, address->type->space};
    alias->address = ir_new_value(g->arena, IR_GLOBAL, address->type, 0);
    alias->address->global = alias;
    ARRAY_PUSH(g->arena, g->module->globals, alias);
    return alias->address;
}

static IrFunction *function_alias(Generator *g, IrFunction *function)
{
    IrFunction *alias = ARENA_NEW(g->arena, IrFunction);
    *alias = *function;
    alias->symbol = alias_symbol(g, g->module->functions.count, ir_take_address(function));
    alias->address = NULL;
    ARRAY_PUSH(g->arena, g->module->functions, alias);
    return alias;
}

/* ---- Pointers ---- */

/* Another function of the same type. It changes an argument, so that calling the wrong one of the two shows.
 */
static IrFunction *add_twin(Generator *g, const Callee *callee)
{
    Text suffix = {.arena = g->arena};
    text_format(&suffix, "twin%u", g->module->functions.count);
    IrFunction *twin = add_forwarder(g, callee->function, text_terminated(&suffix));
    IrValue *call = twin->blocks.items[0]->first;
    for (uint32_t i = call->operand_count; i-- > 0;) {
        const IrType *type = call->operands[i]->type;
        if (type->kind != IR_TYPE_INTEGER)
            continue;
        IrValue *operands[] = {call->operands[i], splat(g, type, 1)};
        call->operands[i] =
            ir_insert(call->block, call, ir_new_instruction(twin, IR_XOR, type, NO_LOCATION, 2, operands));
        break;
    }
    return twin;
}

static IrValue *cast_constant(Generator *g, IrValue *pointer, AddressSpace space)
{
    if (pointer->type->space == space)
        return pointer;
    IrValue *cast = ir_new_value(g->arena, IR_ADDRSPACECAST, ir_type_pointer(g->module, space), 1);
    cast->operands[0] = pointer;
    return cast;
}

/* As from a table of virtual functions, which clang keeps as global pointers. */
static IrValue *load_from_table(Generator *g, IrValue *condition, IrValue *if_true, IrValue *if_false)
{
    AddressSpace space = ONE_OF(g, AddressSpace, SPACE_FLAT, SPACE_GLOBAL);
    const IrType *entry = ir_type_pointer(g->module, space);
    const IrType *type = ir_type_array(g->module, entry, 2);
    IrGlobal *table = add_global(g, ONE_OF(g, AddressSpace, SPACE_CONSTANT, SPACE_GLOBAL), g->module->i32);
    table->type = type;
    table->initializer = ir_new_value(g->arena, IR_AGGREGATE, type, 2);
    table->initializer->operands[0] = cast_constant(g, if_false, space);
    table->initializer->operands[1] = cast_constant(g, if_true, space);
    IrValue *index = emit(g, IR_ZEXT, g->module->i32, OPERANDS(condition));
    IrValue *pointer = emit_load(g, entry, emit_element(g, entry, table->address, index), 8);
    return space == SPACE_FLAT || chance(g, 50) ? pointer
                                                : emit(g, IR_ADDRSPACECAST, if_true->type, OPERANDS(pointer));
}

static IrValue *pass_through_stack(Generator *g, IrValue *pointer)
{
    IrValue *slot = emit_alloca(g, pointer->type, 8);
    emit_store(g, pointer, slot, 8);
    return emit_load(g, pointer->type, slot, 8);
}

/* A waterfall calls each function with some of the lanes, which a callee that looks at its wave would see. */
static IrValue *choose_pointer(Generator *g, const Callee *callee)
{
    IrValue *own = ir_take_address(callee->function);
    IrValue *other = callee->function->is_variadic ? own : ir_take_address(add_twin(g, callee));
    bool may_diverge = !callee->is_convergent && ir_is_defined(callee->function) && chance(g, 70);
    IrValue *condition = pick_without(g, g->module->i1, LOOSE | (may_diverge ? 0 : DIVERGENT | JOINED));
    if (chance(g, 40))
        return load_from_table(g, condition, own, other);
    IrValue *pointer = emit(g, IR_SELECT, own->type, OPERANDS(condition, own, other));
    return chance(g, 25) ? pass_through_stack(g, pointer) : pointer;
}

/* Gives the call a copy of its callee to change. */
static IrFunction *own_callee(Generator *g, IrValue *call)
{
    IrFunction *copy = ARENA_NEW(g->arena, IrFunction);
    *copy = *call->callee;
    call->callee = copy;
    return copy;
}

void vary_callee(Generator *g, const Callee *callee, IrValue *call)
{
    if (has(g, WITH_INDIRECT) && chance(g, 75)) {
        IrValue *before = g->body->before;
        g->body->before = call;
        ir_append_operand(g->arena, call, choose_pointer(g, callee));
        g->body->before = before;
        own_callee(g, call)->is_indirect = true;
    } else if (has(g, WITH_ALIASES) && ir_is_defined(callee->function) && chance(g, 75)) {
        IrSymbol alias = function_alias(g, callee->function)->symbol;
        own_callee(g, call)->symbol = alias;
    }
}

/* ---- Constructors ---- */

/* Each one changes the variable in its own way, so the order shows. */
static IrValue *add_constructor(Generator *g, IrValue *variable)
{
    Text name = {.arena = g->arena};
    text_format(&name, "constructor%u", g->module->functions.count);
    g->body = ARENA_NEW(g->arena, Body);
    IrFunction *function = g->body->function = add_function(g, text_view(&name), CONVENTION_C);
    function->symbol.linkage = LINKAGE_INTERNAL;
    function->symbol.dso_local = true;
    g->body->block = ir_new_block(function, (String){0}, NO_LOCATION);
    IrValue *old = emit_load(g, g->module->i32, variable, 4);
    IrValue *tripled = emit(g, IR_MUL, old->type, OPERANDS(old, int32(g, 3)));
    emit_store(g, emit(g, IR_ADD, old->type, OPERANDS(tripled, int32(g, function->symbol.index))), variable,
               4);
    emit(g, IR_RET, g->module->void_type, 0, NULL);
    return ir_take_address(function);
}

/* The list is printed as it is, so its priorities need be in no order. */
static void add_list(Generator *g, IrConstructorArray *list, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        uint32_t priority = ONE_OF(g, uint32_t, IR_USUAL_PRIORITY, IR_USUAL_PRIORITY, 9, 101, 2000);
        IrValue *function = add_constructor(g, g->constructed->address);
        ARRAY_PUSH(g->arena, *list, (IrConstructor){function, priority});
    }
}

void add_constructors(Generator *g)
{
    g->constructed = add_global(g, SPACE_GLOBAL, g->module->i32);
    add_list(g, &g->module->constructors, 1 + below(g, 3));
    add_list(g, &g->module->destructors, below(g, 3));
}

void add_constructed_value(Generator *g)
{
    offer(g, emit_load(g, g->module->i32, g->constructed->address, 4));
}
