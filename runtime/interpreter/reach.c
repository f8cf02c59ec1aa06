/* A breadth-first search of the call graph, which notes what each function uses on the way. */
#include "runtime/interpreter/reach.h"

#include "ir/calls.h"
#include "ir/intrinsic.h"

static void note_promise(Reach *reach, const IrPromise *promise)
{
    reach->uses.dereferenceable |= promise && promise->dereferenceable;
}

static void add_function(Reach *reach, Arena *arena, const IrFunction *function)
{
    if (!function->blocks.count || reach->visited_in[function->symbol.index] == reach->visit)
        return;
    reach->visited_in[function->symbol.index] = reach->visit;
    reach->uses.graphics_convention |=
        function->convention == CONVENTION_GFX || convention_is_shader(function->convention);
    reach->uses.declined_inputs |= function->declined_inputs;
    ARRAY_EACH (i, function->parameters) {
        note_promise(reach, function->parameters.items[i].promise);
        reach->uses.dereferenceable |= function->parameters.items[i].pointee != NULL;
    }
    ARRAY_PUSH(arena, reach->functions, function);
}

static void note_lds(Reach *reach, const IrGlobal *global)
{
    reach->uses.lds = true;
    reach->uses.dynamic_lds |= global->type->size == 0;
    if (global->absolute_address.is_given)
        reach->uses.absolute_lds_end =
            MAX(reach->uses.absolute_lds_end, global->absolute_address.value + (uint32_t)global->type->size);
}

/* Recursion follows the nesting of constants, which the front end limits. */
static void note_constant(Reach *reach, Arena *arena, const IrValue *constant)
{
    const IrType *type = constant->type;
    if (constant->op == IR_GLOBAL && constant->global->space == SPACE_LDS)
        note_lds(reach, constant->global);
    else if (constant->op == IR_CONSTANT && ir_type_is_float(type))
        ARRAY_PUSH(arena, reach->floats, float_value(type->kind, constant->bits));
    else if (constant->op == IR_CONSTANT && type->kind == IR_TYPE_INTEGER && type->bits > 1)
        ARRAY_PUSH(arena, reach->integers, (Uint128)wide_signed(constant->bits, MIN(type->bits, 128)));
    for (uint32_t i = 0; i < constant->operand_count; i++)
        note_constant(reach, arena, constant->operands[i]);
}

static bool is_group_fence(const IrValue *value, Ordering half)
{
    return value && value->op == IR_FENCE && value->memory.scope >= SCOPE_WORKGROUP &&
           (value->memory.ordering == half || value->memory.ordering > ORDER_RELEASE);
}

static void note_barrier(Reach *reach, const IrValue *call)
{
    bool is_whole = call->intrinsic == IR_amdgcn_s_barrier;
    bool signals = is_whole || call->intrinsic == IR_amdgcn_s_barrier_signal ||
                   call->intrinsic == IR_amdgcn_s_barrier_signal_isfirst;
    bool waits = is_whole || call->intrinsic == IR_amdgcn_s_barrier_wait;
    reach->uses.barrier |= signals;
    reach->uses.bare_barrier |= (signals && !is_group_fence(call->previous, ORDER_RELEASE)) ||
                                (waits && !is_group_fence(call->next, ORDER_ACQUIRE));
}

static void note_intrinsic(Reach *reach, const IrValue *call)
{
    reach->uses.intrinsics[call->intrinsic] = true;
    reach->uses.buffers |= ir_intrinsic_accesses_buffer(call->intrinsic);
    reach->uses.implicit_derivatives |= reach_takes_derivatives(call) || call->intrinsic == IR_amdgcn_wqm;
    if ((call->intrinsic == IR_amdgcn_init_exec || call->intrinsic == IR_amdgcn_init_exec_from_input) &&
        call->block == reach->root->blocks.items[0])
        reach->uses.initial_exec = call;
    if (ir_intrinsic_accesses_image(call->intrinsic))
        reach->uses.image_call = call;
    note_barrier(reach, call);
}

static bool have_same_types(const IrFunction *a, const IrFunction *b)
{
    if (a->result.type != b->result.type || a->is_variadic != b->is_variadic)
        return false;
    if (a->is_variadic)
        return true;
    bool are_same = a->parameters.count == b->parameters.count;
    for (uint32_t i = 0; are_same && i < a->parameters.count; i++)
        are_same = a->parameters.items[i].type == b->parameters.items[i].type;
    return are_same;
}

/* A call through a pointer may reach any function of its types whose address is taken. */
static void add_pointer_targets(Reach *reach, Arena *arena, const IrFunction *called)
{
    reach->uses.indirect_call = true;
    ARRAY_EACH (i, reach->called_types)
        if (have_same_types(reach->called_types.items[i], called))
            return;
    ARRAY_PUSH(arena, reach->called_types, called);
    ARRAY_EACH (i, called->module->functions) {
        const IrFunction *function = called->module->functions.items[i];
        if (function->address && !convention_is_entry(function->convention) &&
            have_same_types(function, called))
            add_function(reach, arena, function);
    }
}

static void add_callees(Reach *reach, Arena *arena, const IrFunction *called)
{
    const IrFunction *function = called->module->functions.items[called->symbol.index];
    if (called->is_indirect)
        add_pointer_targets(reach, arena, called);
    else if (function->symbol.aliasee)
        add_function(reach, arena, ir_aliasee(&function->symbol).base->callee);
    else
        add_function(reach, arena, function);
}

static void note_block(Reach *reach, Arena *arena, const IrBlock *block)
{
    IR_EACH_VALUE (value, block) {
        reach->instruction_count++;
        reach->uses.alloca |= value->op == IR_ALLOCA;
        reach->uses.local_atomics |= value->flags & (IR_NO_REMOTE | IR_NO_FINE_GRAINED);
        if (value->op != IR_INTRINSIC) /* those point to the launch's buffers */
            note_promise(reach, ir_promise_of(reach->root->module, value));
        if (value->op == IR_CALL) {
            reach->uses.replaceable_callee |= ir_is_replaceable(&value->callee->symbol);
            note_promise(reach, value->callee->result.promise);
            add_callees(reach, arena, value->callee);
        }
        if (value->op == IR_INTRINSIC)
            note_intrinsic(reach, value);
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (ir_is_constant(value->operands[i]))
                note_constant(reach, arena, value->operands[i]);
    }
}

static void add_constructors(Reach *reach, Arena *arena, IrConstructorArray list)
{
    ARRAY_EACH (i, list)
        if (list.items[i].function->op == IR_FUNCTION)
            add_callees(reach, arena, list.items[i].function->callee);
}

void reach_find(Reach *reach, Arena *arena, const IrFunction *root)
{
    if (!reach->visited_in)
        reach->visited_in = ARENA_ARRAY(arena, uint32_t, root->module->functions.count);
    reach->root = root;
    reach->visit++;
    reach->instruction_count = 0;
    reach->called_types.count = 0;
    reach->functions.count = reach->integers.count = reach->floats.count = 0;
    memset(&reach->uses, 0, sizeof reach->uses);
    add_function(reach, arena, root);
    add_constructors(reach, arena, root->module->constructors);
    add_constructors(reach, arena, root->module->destructors);
    ARRAY_EACH (i, reach->functions) {
        const IrFunction *function = reach->functions.items[i];
        ARRAY_EACH (j, function->blocks)
            note_block(reach, arena, function->blocks.items[j]);
    }
}
