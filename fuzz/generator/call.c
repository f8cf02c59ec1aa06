/* Calls: of earlier functions, of functions that are only declared, and of the function at hand. */
#include "fuzz/generator/callees.h"

/* A function that calls itself is at most this many times on the stack. */
enum { MOST_ACTIVATIONS = 3 };

/* ---- Arguments ---- */

static IrValue *window_argument(Generator *g, const IrType *type)
{
    IrValue *window = find_window(g, type, READ_ONLY);
    if (window)
        return window;
    window = type->space == SPACE_PRIVATE ? emit_alloca(g, window_type(g), WINDOW_ALIGNMENT)
                                          : take_output(g, WINDOW_SIZE, WINDOW_ALIGNMENT);
    emit_store(g, any_constant(g, shaped(g, g->module->i32, WINDOW_SIZE / 4)), window, WINDOW_ALIGNMENT);
    return window->type == type ? window : emit(g, IR_ADDRSPACECAST, type, OPERANDS(window));
}

/* Only a callee that the interpreter can run may need a waterfall. */
static IrValue *any_argument(Generator *g, const IrFunction *callee, const IrParameter *parameter)
{
    if (parameter->type->kind == IR_TYPE_POINTER)
        return window_argument(g, parameter->type);
    bool may_diverge = has(g, WITH_WATERFALLS) && ir_is_defined(callee) && chance(g, 30);
    bool is_uniform = parameter->attributes & IR_INREG && !may_diverge;
    return pick_without(g, parameter->type, LOOSE | OPEN_NAN | (is_uniform ? DIVERGENT | JOINED : 0));
}

/* `output` and `depth` are the arguments for the callee's parameters of those names, if it has them. */
static IrValue *emit_call(Generator *g, const Callee *callee, IrValue *output, IrValue *depth)
{
    IrFunction *function = callee->function;
    if (function->is_variadic)
        function = declare_variadic_call(g, function, callee->variable_arguments);
    IrValue **arguments = ARENA_ARRAY(g->arena, IrValue *, function->parameters.count);
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        if (!parameter->value) /* a variable argument */
            arguments[i] = any_argument(g, function, parameter);
        else if (parameter->value == callee->output)
            arguments[i] = output;
        else if (parameter->value == callee->depth)
            arguments[i] = depth;
        else
            arguments[i] = any_argument(g, function, parameter);
    }
    IrValue *call = emit(g, IR_CALL, function->result.type, function->parameters.count, arguments);
    call->callee = function;
    if (callee->function != g->body->function)
        vary_callee(g, callee, call);
    offer(g, with_traits(g, call, DIVERGENT | OPEN_NAN));
    if (function->parameters.items[0].attributes & IR_SRET)
        offer(g, emit_load(g, shaped(g, g->module->i32, 4), arguments[0], WINDOW_ALIGNMENT));
    return call;
}

/* ---- Calls of other functions ---- */

static bool may_call(const Generator *g, const Callee *callee)
{
    const Body *body = g->body;
    if (callee->is_convergent && !body->may_converge)
        return false;
    /* A kernel has initialized its LDS by now. A callee leaves that to the kernels that reach it. */
    return body->function->convention != CONVENTION_KERNEL || !(callee->shared_lds & ~body->shared_lds);
}

void add_call(Generator *g)
{
    if (!g->callees.count)
        return;
    const Callee *callee = &ANY_ITEM(g, g->callees);
    if (!may_call(g, callee))
        return;
    g->forbidden |= LOOSE;
    IrValue *output = callee->output ? take_output(g, callee->output_size, WINDOW_ALIGNMENT) : NULL;
    IrValue *depth = callee->depth ? build_with(g, "(either i32#1 i32#2 i32 i32)", 0, NULL) : NULL;
    emit_call(g, callee, output, depth);
    g->body->is_convergent |= callee->is_convergent;
    g->body->shared_lds |= callee->shared_lds;
}

/* ---- Recursion ---- */

void begin_recursion(Generator *g, IrValue *depth)
{
    Recursion *recursion = &g->body->recursion;
    recursion->depth = depth;
    recursion->left = BUILD(g, "(umin (and x #3) y)", depth, int32(g, MOST_ACTIVATIONS - 1));
}

/* One call is enough, and more would take exponential time. */
void add_recursive_call(Generator *g)
{
    Body *body = g->body;
    Recursion *recursion = &body->recursion;
    if (!recursion->depth || recursion->call)
        return;
    g->forbidden |= LOOSE;
    recursion->stride = int32(g, 0);
    IrValue *output =
        emit(g, IR_GETELEMENTPTR, body->output->type, OPERANDS(body->output, recursion->stride));
    output->memory.type = g->module->i8;
    Callee self = {body->function, body->output, recursion->depth};
    recursion->call = emit_call(g, &self, output, BUILD(g, "(add x #-1)", recursion->left));
}

/* Moves the call into a block of its own, which runs only while some depth is left. */
static void guard_call(Generator *g, IrValue *call, IrValue *left)
{
    Body *body = g->body;
    IrFunction *function = body->function;
    IrBlock *before = call->block;
    /* The call's own value becomes the phi, so that its users need not change. */
    IrValue *guarded =
        ir_new_instruction(function, IR_CALL, call->type, NO_LOCATION, call->operand_count, call->operands);
    guarded->callee = call->callee;
    IrBlock *after = ir_split_before(function, call),
            *inside = ir_new_block(function, (String){0}, NO_LOCATION);
    ir_insert(inside, NULL, guarded);
    ir_append_branch(function, inside, NULL, after, NULL, NO_LOCATION);
    body->block = before;
    body->before = NULL;
    IrValue *goes_deeper = emit(g, IR_ICMP, g->module->i1, OPERANDS(left, int32(g, 0)));
    goes_deeper->detail = IR_NE;
    ir_append_branch(function, before, goes_deeper, inside, after, NO_LOCATION);
    if (call->type == g->module->void_type) {
        ir_remove(call);
        return;
    }
    call->op = IR_PHI;
    call->operand_count = 2; /* it had the output and the depth, at least */
    call->operands[0] = guarded;
    call->operands[1] = zero_of(g, call->type);
    call->blocks = ARENA_ARRAY(g->arena, IrBlock *, 2);
    call->blocks[0] = inside;
    call->blocks[1] = before;
}

IrFunction *add_forwarder(Generator *g, IrFunction *target, const char *suffix)
{
    Text name = {.arena = g->arena};
    text_format(&name, "%.*s.%s", STRING_ARGUMENTS(target->symbol.name), suffix);
    IrFunction *function = add_function(g, text_view(&name), target->convention);
    function->symbol.linkage = LINKAGE_INTERNAL;
    function->symbol.dso_local = function->no_inline = true;
    function->float_mode = target->float_mode;
    function->result = target->result;
    IrValue **arguments = ARENA_ARRAY(g->arena, IrValue *, target->parameters.count);
    ARRAY_EACH (i, target->parameters) {
        IrParameter parameter = target->parameters.items[i];
        parameter.value = arguments[i] = ir_new_value(g->arena, IR_ARGUMENT, parameter.type, 0);
        parameter.value->id = function->value_count++;
        ARRAY_PUSH(g->arena, function->parameters, parameter);
    }
    IrBlock *block = ir_new_block(function, (String){0}, NO_LOCATION);
    IrValue *call = ir_new_instruction(function, IR_CALL, function->result.type, NO_LOCATION,
                                       function->parameters.count, arguments);
    call->callee = target;
    ir_insert(block, NULL, call);
    uint32_t result_count = call->type != g->module->void_type;
    ir_insert(block, NULL,
              ir_new_instruction(function, IR_RET, g->module->void_type, NO_LOCATION, result_count, &call));
    return function;
}

/* Each activation has a place of its own for results. */
void finish_recursion(Generator *g)
{
    Body *body = g->body;
    Recursion *recursion = &body->recursion;
    if (!recursion->call)
        return;
    recursion->stride->bits = bits_align(body->output_size, WINDOW_ALIGNMENT);
    body->output_size = MOST_ACTIVATIONS * (uint32_t)recursion->stride->bits;
    if (chance(g, 40)) /* which makes the recursion mutual */
        recursion->call->callee = add_forwarder(g, body->function, "again");
    guard_call(g, recursion->call, recursion->left);
}
