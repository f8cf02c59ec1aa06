/* Finds what a call calls. A function's address is the one that it has in the code object, so a pointer to it
 * can be stored, loaded and compared with the machine code's. A pointer that leads out of the object is taken
 * for an outside function, named by that address. */
#include "runtime/interpreter/calls.h"

#include "ir/calls.h"
#include "ir/library.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- Addresses ---- */

static int compare_entries(const void *left, const void *right)
{
    const FunctionEntry *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

void callees_list(Interpreter *interpreter, const uint64_t *addresses)
{
    const IrModule *module = interpreter->module;
    ARRAY_EACH (i, module->functions) {
        const IrFunction *function = module->functions.items[i];
        if (!function->address || function->symbol.aliasee)
            continue;
        interpreter->functions[i].address = addresses[i];
        ARRAY_PUSH(&interpreter->context->module, interpreter->entries,
                   (FunctionEntry){addresses[i], function});
    }
    if (interpreter->entries.count)
        qsort(interpreter->entries.items, interpreter->entries.count, sizeof(FunctionEntry), compare_entries);
}

static const IrFunction *without_alias(const IrFunction *function)
{
    return function->symbol.aliasee ? ir_aliasee(&function->symbol).base->callee : function;
}

Scalar function_pointer(const Machine *m, const IrFunction *function)
{
    uint64_t address = m->interpreter->functions[without_alias(function)->symbol.index].address;
    return address >= HIDDEN_VARIABLES ? scalar_unknown(address, DOUBT_CHOICE) : scalar_exact(address);
}

/* NULL for an address outside the object. */
static const IrFunction *function_at(Machine *m, uint64_t address)
{
    const Interpreter *interpreter = m->interpreter;
    const FunctionEntry *entry = NULL;
    if (interpreter->entries.count)
        entry = bsearch(&(FunctionEntry){address}, interpreter->entries.items, interpreter->entries.count,
                        sizeof(FunctionEntry), compare_entries);
    if (!entry && !memory_may_hold_outside_code(address))
        machine_stop(m, ENDING_UNDEFINED, "a call to address %#" PRIx64 ", where no function is", address);
    return entry ? entry->function : NULL;
}

/* ---- The callee ---- */

static bool is_passed_alike(const IrParameter *given, const IrParameter *wanted)
{
    enum { PLACEMENT = IR_INREG | IR_BYVAL, EXTENSIONS = IR_ZEROEXT | IR_SIGNEXT };
    if ((given->attributes ^ wanted->attributes) & PLACEMENT ||
        wanted->attributes & ~given->attributes & EXTENSIONS)
        return false;
    bool is_copied = wanted->attributes & IR_BYVAL;
    return !is_copied || (given->pointee->size == wanted->pointee->size && given->align == wanted->align);
}

/* HIP's headers declare some of the device library's functions with i64 where it has a pointer. LLVM calls
 * that undefined, but passes both alike, and programs built at -O0 depend on it. */
static bool is_word_or_pointer(const IrType *type)
{
    return (type->kind == IR_TYPE_INTEGER || type->kind == IR_TYPE_POINTER) && type->bits == 64;
}

static bool are_interchangeable(const IrType *a, const IrType *b)
{
    return a == b || (a->kind != b->kind && is_word_or_pointer(a) && is_word_or_pointer(b));
}

/* What a direct call leaves unsaid is taken from its callee, but a call through a pointer must say it all. */
static bool has_signature_of(const IrFunction *called, const IrFunction *function)
{
    uint32_t count = called->is_variadic ? called->fixed_count : called->parameters.count;
    if (called->is_variadic != function->is_variadic || count != function->parameters.count ||
        !are_interchangeable(called->result.type, function->result.type))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const IrParameter *given = &called->parameters.items[i], *wanted = &function->parameters.items[i];
        if (!are_interchangeable(given->type, wanted->type) ||
            (called->is_indirect && !is_passed_alike(given, wanted)))
            return false;
    }
    return called->convention == function->convention;
}

bool is_plain_outside_call(const IrValue *call)
{
    const IrFunction *callee = call->callee;
    if (ir_is_opencl_printf(call))
        return true;
    const IrFunction *function = callee->module->functions.items[callee->symbol.index];
    return !function->blocks.count && !callee->is_indirect && !callee->is_variadic && !callee->symbol.aliasee;
}

static uint64_t called_address(Machine *m, const Step *step, unsigned lane)
{
    m->lane = lane;
    const Operand *pointer = &step->operands[step->operation.operand_count - 1];
    return (uint64_t)machine_decide(m, machine_operand(m, pointer, lane), "a callee");
}

static ChosenCallee choose_by_pointer(Machine *m, const Step *step)
{
    Frame *frame = m->frame;
    if (!frame->unserved)
        frame->unserved = frame->exec;
    ChosenCallee callee = {.address = called_address(m, step, bits_trailing_zeros(frame->unserved))};
    callee.function = function_at(m, callee.address);
    EACH_BIT (lane, frame->unserved)
        if (called_address(m, step, lane) == callee.address)
            callee.lanes |= UINT64_C(1) << lane;
    frame->unserved &= ~callee.lanes;
    if (frame->unserved)
        frame->next = step;
    return callee;
}

ChosenCallee choose_callee(Machine *m, const Step *step)
{
    const IrFunction *called = step->value->callee;
    if (called->blocks.count)
        return (ChosenCallee){called, .lanes = m->frame->exec};
    ChosenCallee callee = {.lanes = m->frame->exec};
    if (called->is_indirect)
        callee = choose_by_pointer(m, step);
    else
        callee.function = without_alias(m->interpreter->module->functions.items[called->symbol.index]);
    m->lane = bits_trailing_zeros(callee.lanes);
    if (callee.function && (called->is_indirect || callee.function->blocks.count) &&
        !has_signature_of(called, callee.function))
        machine_stop(m, ENDING_UNDEFINED, "@%.*s is called with other types than it has",
                     STRING_ARGUMENTS(callee.function->symbol.name));
    return callee;
}

/* ---- Outside functions ---- */

/* The direct call that the machine code appears to make, with a declaration of its own. */
static IrValue *restate_call(Machine *m, const IrValue *original, ChosenCallee callee)
{
    IrFunction *declaration = ARENA_NEW(m->arena, IrFunction);
    *declaration = *original->callee;
    declaration->is_indirect = false;
    if (callee.function) {
        declaration->symbol.name = callee.function->symbol.name;
        declaration->is_pure = callee.function->is_pure;
    } else {
        Text name = {.arena = m->arena};
        text_format(&name, "%#" PRIx64, callee.address);
        declaration->symbol.name = text_view(&name);
    }
    IrValue *call = ARENA_NEW(m->arena, IrValue);
    *call = *original;
    call->callee = declaration;
    call->operand_count = declaration->parameters.count;
    return call;
}

/* The callee gets a pointer in place of the variable arguments, and sees all that it points to. */
static void pass_buffer(Machine *m, Step *outside, IrValue *call, const Scalar *pointer)
{
    static const IrType flat = {IR_TYPE_POINTER, .bits = 64,      .align = 8,
                                .size = 8,       .store_size = 8, .scalar_count = 1};
    IrFunction *declaration = call->callee;
    uint32_t fixed = declaration->fixed_count;
    IrType *buffer = ARENA_NEW(m->arena, IrType);
    buffer->size = machine_object(m, pointer->object)->size;
    IrParameter *parameters = ARENA_UNCLEARED(m->arena, IrParameter, fixed + 1);
    Operand *operands = ARENA_UNCLEARED(m->arena, Operand, fixed + 1);
    for (uint32_t i = 0; i < fixed; i++) {
        parameters[i] = declaration->parameters.items[i];
        operands[i] = outside->operands[i];
    }
    parameters[fixed] = (IrParameter){&flat, buffer, IR_BYREF};
    operands[fixed] = (Operand){pointer, .leaves = 1};
    declaration->is_no_builtin = true; /* a printf that is reached through a pointer is not OpenCL's */
    declaration->parameters.items = parameters;
    declaration->parameters.count = outside->operation.operand_count = fixed + 1;
    outside->operands = operands;
}

void call_outside(Machine *m, const Step *step, ChosenCallee callee)
{
    Step *outside = ARENA_NEW(m->arena, Step);
    *outside = *step;
    outside->rule = rule_external;
    const IrFunction *called = step->value->callee;
    bool is_plain = called->blocks.count;
    if (!is_plain && (m->options->call_external || !m->trial->memory.invent) &&
        (called->is_variadic || !callee.function))
        machine_stop(m, ENDING_UNSUPPORTED,
                     "a call of outside code, through a pointer or with variable arguments");
    Scalar buffer;
    if (!is_plain) {
        IrValue *call = restate_call(m, step->value, callee);
        outside->value = call;
        outside->operation.operand_count = call->operand_count;
        if (called->is_variadic) {
            buffer = pack_variable_arguments(m, step, m->frame, callee.lanes);
            pass_buffer(m, outside, call, &buffer);
        }
    }
    uint64_t exec = m->frame->exec;
    m->frame->exec = callee.lanes;
    m->step = outside;
    machine_apply(m, outside);
    Scalar *results = machine_place(m, &step->result, 0);
    promises_hold(m, step->promise, step->value->type, results);
    promises_hold(m, called->result.promise, step->value->type, results);
    m->frame->exec = exec;
    m->step = step;
    if (called->is_variadic)
        frame_free_last(m, m->frame);
}
