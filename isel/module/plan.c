/* The module's plan: its symbols, its call graph, and the inputs that each function needs.
 * Inputs are found from the code and never from attributes, which optimised IR gets wrong. */
#include "isel/module/plan.h"

#include "isel/expand/expand.h"

enum { ALL_INPUTS = (1 << INPUT_COUNT) - 1, MAX_KERNEL_ARGUMENTS_SIZE = 1 << 19 };

Input plan_input_of(IrIntrinsic intrinsic)
{
    switch (intrinsic) {
    case IR_amdgcn_dispatch_ptr: return INPUT_DISPATCH_POINTER;
    case IR_amdgcn_queue_ptr: return INPUT_QUEUE_POINTER;
    case IR_amdgcn_kernarg_segment_ptr: /* the hidden arguments can be reached through it */
    case IR_amdgcn_implicitarg_ptr: return INPUT_ARGUMENT_POINTER;
    case IR_amdgcn_dispatch_id: return INPUT_DISPATCH_ID;
    case IR_amdgcn_workgroup_id_x: return INPUT_GROUP_X;
    case IR_amdgcn_workgroup_id_y: return INPUT_GROUP_Y;
    case IR_amdgcn_workgroup_id_z: return INPUT_GROUP_Z;
    case IR_amdgcn_workitem_id_x: return INPUT_ITEM_X;
    case IR_amdgcn_workitem_id_y: return INPUT_ITEM_Y;
    case IR_amdgcn_workitem_id_z: return INPUT_ITEM_Z;
    default: return INPUT_COUNT;
    }
}

uint32_t plan_hidden_offset(const Target *target, const Kernel *kernel)
{
    return (uint32_t)bits_align(kernel->arguments_size, target->system == SYSTEM_HSA ? 8 : 4);
}

static void add_call(Context *c, const ModulePlan *plan, IndexArray *callers, uint32_t caller,
                     const IrValue *call)
{
    uint32_t callee = call->callee->symbol.index;
    if (callers[callee].count && ARRAY_LAST(callers[callee]) == caller)
        return;
    ARRAY_PUSH(&c->scratch, callers[callee], caller);
    ARRAY_PUSH(&c->module, plan->machine->symbols.items[caller].callees, callee);
}

/* Finds its calls and inputs, and expands what needs a loop. */
static void scan_function(Context *c, const ModulePlan *plan, IndexArray *callers, IrFunction *function)
{
    uint32_t index = function->symbol.index;
    bool expands = false;
    ARRAY_EACH (b, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            if (value->op == IR_CALL)
                add_call(c, plan, callers, index, value);
            else if (value->op == IR_INTRINSIC)
                plan->inputs[index] |= 1U << plan_input_of(value->intrinsic) & ALL_INPUTS;
            expands |= expand_may_apply(value);
        }
    }
    if (expands)
        expand_function(c, &plan->machine->target, function);
}

static bool has_inputs(const IrFunction *function)
{
    return function->convention == CONVENTION_KERNEL || conventions[function->convention].passes_inputs;
}

static void pass_inputs_to_callers(Context *c, ModulePlan *plan, const IndexArray *callers)
{
    IndexArray work = {0};
    ARRAY_EACH (i, plan->module->functions) {
        const IrFunction *function = plan->module->functions.items[i];
        if (!ir_is_defined(function)) /* nothing is known of another module's function */
            plan->inputs[i] = ALL_INPUTS;
        if (!has_inputs(function))
            plan->inputs[i] = 0;
        ARRAY_PUSH(&c->scratch, work, i);
    }
    while (work.count) {
        uint32_t callee = ARRAY_POP(work);
        ARRAY_EACH (i, callers[callee]) {
            uint32_t caller = callers[callee].items[i];
            if (plan->inputs[callee] & ~plan->inputs[caller] &&
                has_inputs(plan->module->functions.items[caller])) {
                plan->inputs[caller] |= plan->inputs[callee];
                ARRAY_PUSH(&c->scratch, work, caller);
            }
        }
    }
}

static KernelArgument describe_argument(const IrParameter *parameter)
{
    const IrType *type = parameter->type;
    KernelArgument argument = {.name = parameter->value->name, .kind = ARGUMENT_BY_VALUE};
    if (type->kind == IR_TYPE_POINTER && !(parameter->attributes & IR_BYREF)) {
        argument.kind = type->space == SPACE_LDS ? ARGUMENT_DYNAMIC_SHARED_POINTER : ARGUMENT_GLOBAL_BUFFER;
        argument.space = (uint8_t)type->space;
        argument.pointee_align = MAX(parameter->align, 1);
    }
    return argument;
}

static Kernel *plan_kernel(Context *c, const Target *target, const IrFunction *function, uint32_t inputs)
{
    Kernel *kernel = ARENA_NEW(&c->module, Kernel);
    uint64_t start = target->system == SYSTEM_NONE ? 36 : 0, size = 0; /* such drivers put the grid first */
    kernel->arguments_align = 4;
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        bool is_inline = parameter->attributes & IR_BYREF;
        const IrType *type = is_inline ? parameter->pointee : parameter->type;
        uint32_t align = is_inline && parameter->align ? parameter->align : type->align;
        size = bits_align(size, align);
        if (size + type->size > MAX_KERNEL_ARGUMENTS_SIZE)
            diag_fail(c, DIAG_UNSUPPORTED, function->symbol.location,
                      "a kernel's arguments may take at most %u bytes", MAX_KERNEL_ARGUMENTS_SIZE);
        KernelArgument argument = describe_argument(parameter);
        argument.offset = (uint32_t)(start + size);
        argument.size = (uint32_t)type->size;
        ARRAY_PUSH(&c->module, kernel->arguments, argument);
        kernel->arguments_align = MAX(kernel->arguments_align, align);
        size += type->size;
    }
    kernel->arguments_size = (uint32_t)(start + size);
    kernel->has_hidden_arguments = inputs >> INPUT_ARGUMENT_POINTER & 1;
    kernel->inputs =
        inputs | 1 << INPUT_GROUP_X | 1 << INPUT_ITEM_X | (size ? 1 << INPUT_ARGUMENT_POINTER : 0);
    if (inputs >> INPUT_ITEM_Z & 1) /* the descriptor has a count of them, not a bit each */
        kernel->inputs |= 1 << INPUT_ITEM_Y;
    kernel->uniform_group_size = function->uniform_group_size;
    kernel->max_group_size = function->max_group_size;
    memcpy(kernel->required_group_size, function->required_group_size, sizeof kernel->required_group_size);
    return kernel;
}

static void plan_entry(Context *c, const ModulePlan *plan, const IrFunction *function)
{
    uint32_t index = function->symbol.index;
    if (!has_inputs(function))
        plan->inputs[index] = 0;
    if (function->convention == CONVENTION_KERNEL && function->blocks.count)
        plan->machine->symbols.items[index].kernel =
            plan_kernel(c, &plan->machine->target, function, plan->inputs[index]);
}

void isel_plan_late_body(Context *c, const ModulePlan *plan, IrFunction *function)
{
    scan_function(c, plan, NULL, function);
    plan_entry(c, plan, function);
}

static Symbol function_symbol(const IrFunction *function)
{
    static const ModeBit mode_bits[] = {
        [IR_UNSTATED] = MODE_BIT_USUAL, [IR_OFF] = MODE_BIT_OFF, [IR_ON] = MODE_BIT_ON};
    return (Symbol){.name = function->symbol.name,
                    .kind = SYMBOL_FUNCTION,
                    .linkage = function->symbol.linkage,
                    .visibility = function->symbol.visibility,
                    .defined = ir_is_defined(function),
                    .convention = function->convention,
                    .float_mode = function->float_mode,
                    .ieee_mode = mode_bits[function->ieee_mode],
                    .dx10_clamp = mode_bits[function->dx10_clamp]};
}

const ModulePlan *isel_plan_module(Context *c, IrModule *module, MirModule *machine)
{
    uint32_t count = module->functions.count;
    ModulePlan *plan = ARENA_NEW(&c->module, ModulePlan);
    *plan = (ModulePlan){
        .module = module, .machine = machine, .inputs = ARENA_ARRAY(&c->module, uint32_t, count)};
    machine->symbols.count = machine->symbols.capacity = count + module->globals.count;
    machine->symbols.items = ARENA_ARRAY(&c->module, Symbol, machine->symbols.count);

    IndexArray *callers = ARENA_ARRAY(&c->scratch, IndexArray, count);
    ARRAY_EACH (i, module->functions) {
        machine->symbols.items[i] = function_symbol(module->functions.items[i]);
        scan_function(c, plan, callers, module->functions.items[i]);
    }
    pass_inputs_to_callers(c, plan, callers);
    ARRAY_EACH (i, module->functions)
        plan_entry(c, plan, module->functions.items[i]);
    plan_lds(c, plan, callers);
    plan_variables(c, plan);
    return plan;
}
