/* Variable arguments, laid out as LLVM's ExpandVariadics does for AMDGPU.
 *
 * The caller stores the arguments that follow the fixed ones in a buffer on its stack, each at the next
 * multiple of 4 bytes, and passes a flat pointer to that. A va_list is such a pointer:
 *
 *     call void (i32, ...) @f(i32 2, i8 %a, double %b)    =>    %buffer = alloca [12 x i8]
 *                                                               store %a at 0, and %b at 4
 *                                                               call void @f(i32 2, ptr %buffer)
 *
 * Leaves: no variadic call or definition, no va_arg, and none of the va_ intrinsics. */
#include "ir/calls.h"
#include "ir/limits.h"
#include "lower/calls.h"

enum { SLOT_ALIGNMENT = 4 };

static const IrType *flat_pointer(const IrFunction *function)
{
    return ir_type_pointer(function->module, SPACE_FLAT);
}

static IrValue *add_bytes(IrFunction *function, IrValue *before, IrValue *pointer, uint64_t count)
{
    IrValue *offset = ir_constant(function->arena, function->module->i32, count);
    IrValue *sum = IR_BUILD(function, before, IR_GETELEMENTPTR, pointer->type, pointer, offset);
    sum->memory.type = function->module->i8;
    return sum;
}

static IrValue *describe_access(IrValue *access, const IrType *type)
{
    access->memory.type = type;
    access->memory.align = SLOT_ALIGNMENT;
    access->memory.scope = SCOPE_SYSTEM;
    return access;
}

static IrValue *load(IrFunction *function, IrValue *before, const IrType *type, IrValue *pointer)
{
    return describe_access(IR_BUILD(function, before, IR_LOAD, type, pointer), type);
}

static void store(IrFunction *function, IrValue *before, IrValue *data, IrValue *pointer)
{
    describe_access(IR_BUILD(function, before, IR_STORE, function->module->void_type, data, pointer),
                    data->type);
}

/* ---- The caller ---- */

/* A byval argument is in the buffer itself, not its pointer. */
static uint64_t slot_size(const IrParameter *parameter)
{
    bool is_copied = parameter->attributes & IR_BYVAL;
    return bits_align(is_copied ? parameter->pointee->size : parameter->type->size, SLOT_ALIGNMENT);
}

static void fill_slot(IrFunction *function, IrValue *call, uint32_t index, IrValue *slot)
{
    const IrModule *module = function->module;
    const IrParameter *parameter = &call->callee->parameters.items[index];
    if (!(parameter->attributes & IR_BYVAL)) {
        store(function, call, call->operands[index], slot);
        return;
    }
    IrValue *copy = IR_BUILD(function, call, IR_INTRINSIC, module->void_type, slot, call->operands[index],
                             ir_constant(function->arena, module->i32, parameter->pointee->size),
                             ir_constant(function->arena, module->i1, false));
    copy->intrinsic = IR_memcpy;
    copy->memory.align = MIN(parameter->align ? parameter->align : parameter->pointee->align, SLOT_ALIGNMENT);
}

/* Gives the flat pointer to pass. */
static IrValue *fill_buffer(Context *c, IrFunction *function, IrValue *call)
{
    IrModule *module = function->module;
    const IrFunction *callee = call->callee;
    const IrType *private_pointer = ir_type_pointer(module, SPACE_PRIVATE);
    IrValue *buffer =
        ir_build(function, function->blocks.items[0]->first, IR_ALLOCA, private_pointer, 0, NULL);
    buffer->location = call->location;
    uint64_t size = 0;
    for (uint32_t i = callee->fixed_count; i < callee->parameters.count; i++) {
        fill_slot(function, call, i, add_bytes(function, call, buffer, size));
        size += slot_size(&callee->parameters.items[i]);
    }
    if (size > LIMIT_VARIABLE_BYTES)
        diag_fail(c, DIAG_UNSUPPORTED, call->location, "variable arguments may take at most %d bytes",
                  LIMIT_VARIABLE_BYTES);
    buffer->memory.type = ir_type_array(module, module->i8, (uint32_t)MAX(size, 1));
    buffer->memory.align = SLOT_ALIGNMENT;
    return IR_BUILD(function, call, IR_ADDRSPACECAST, flat_pointer(function), buffer);
}

static void lower_call(Context *c, IrFunction *function, IrValue *call)
{
    IrValue *list = fill_buffer(c, function, call);
    IrValue *pointer = call->callee->is_indirect ? ir_called_pointer(call) : NULL;
    IrFunction *callee = call->callee; /* which is this call's alone */
    callee->is_variadic = false;
    callee->parameters.count = call->operand_count = callee->fixed_count;
    ARRAY_PUSH(function->arena, callee->parameters, (IrParameter){list->type});
    ir_append_operand(function->arena, call, list);
    if (pointer) {
        ir_append_operand(function->arena, call, pointer);
        return;
    }
    /* A definition that has been lowered already can be called as any other, and so be inlined. */
    call->callee = function->module->functions.items[callee->symbol.index];
    if (call->callee->is_variadic || !ir_call_fits(call))
        call->callee = callee;
}

/* ---- The callee ---- */

static IrValue *add_list_parameter(IrFunction *function)
{
    /* A parameter's number is its id, so the instructions' ids move up. */
    ARRAY_EACH (b, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[b])
            value->id++;
    IrValue *list =
        ir_new_instruction(function, IR_ARGUMENT, flat_pointer(function), function->symbol.location, 0, NULL);
    list->id = function->parameters.count;
    list->name = STRING("varargs");
    ARRAY_PUSH(function->arena, function->parameters, (IrParameter){list->type, .value = list});
    function->is_variadic = false;
    return list;
}

static void lower_next_argument(IrFunction *function, IrValue *next)
{
    IrValue *list = next->operands[0];
    IrValue *slot = load(function, next, flat_pointer(function), list);
    store(function, next, add_bytes(function, next, slot, slot_size(&(IrParameter){next->type})), list);
    ir_replace(next, load(function, next, next->type, slot));
}

static void lower_instruction(Context *c, IrFunction *function, IrValue *value, IrValue *own_list)
{
    if (value->op == IR_CALL && value->callee->is_variadic)
        lower_call(c, function, value);
    if (value->op == IR_VA_ARG)
        lower_next_argument(function, value);
    if (value->op != IR_INTRINSIC)
        return;
    if (value->intrinsic == IR_va_start)
        store(function, value, own_list, value->operands[0]);
    else if (value->intrinsic == IR_va_copy)
        store(function, value, load(function, value, flat_pointer(function), value->operands[1]),
              value->operands[0]);
    else if (value->intrinsic != IR_va_end)
        return;
    ir_remove(value);
}

void lower_variable_arguments(Preparation *p)
{
    IrFunction *function = p->function;
    if (!function->is_variadic && !function->handles_variable_arguments)
        return;
    IrValue *own_list = function->is_variadic ? add_list_parameter(function) : NULL;
    ARRAY_EACH (b, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[b])
            lower_instruction(p->context, function, value, own_list);
    ir_resolve_function(function);
}
