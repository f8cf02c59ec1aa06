/* Runs the module's constructors or destructors, each as a launch of its own with one work-item. */
#include "runtime/interpreter/calls.h"

#include "ir/calls.h"
#include "runtime/model/lifetime.h"

void constructors_list(Interpreter *interpreter)
{
    const IrModule *module = interpreter->module;
    ARRAY_EACH (i, module->functions)
        if (lifetime_launches(module->functions.items[i], IR_KERNEL_INIT) ||
            lifetime_launches(module->functions.items[i], IR_KERNEL_FINI))
            ARRAY_PUSH(&interpreter->context->module, interpreter->runtime_kernels,
                       module->functions.items[i]);
}

/* The trial stands for this launch meanwhile. interpreter_run puts it back if the run stops. */
static void run_alone(Machine *m, const IrFunction *function)
{
    Trial *trial = m->trial;
    const IrFunction *tested = trial->function;
    Launch launch = trial->launch;
    uint64_t exec = trial->exec;
    uint32_t event_count = m->outcome->events.count;
    if (!function->blocks.count)
        machine_stop(m, ENDING_UNSUPPORTED, "the constructor or destructor @%.*s is external",
                     STRING_ARGUMENTS(function->symbol.name));
    if (function->parameters.count || function->result.type->kind != IR_TYPE_VOID || function->is_variadic)
        machine_stop(m, ENDING_UNDEFINED,
                     "the constructor or destructor @%.*s takes arguments or gives a result",
                     STRING_ARGUMENTS(function->symbol.name));
    trial->function = function;
    trial->launch = lifetime_launch(&launch);
    trial->exec = 1;
    m->groups.count = 0;
    m->grid_met_at = ++m->clock; /* one launch ends before the next begins */
    turns_run_launch(m);
    m->grid_met_at = ++m->clock;
    m->groups.count = 0;
    trial->function = tested;
    trial->launch = launch;
    trial->exec = exec;
    if (m->outcome->events.count > event_count && !(exec & 1))
        machine_stop(m, ENDING_UNSUPPORTED, "a constructor's events need the first lane, which is off");
}

static void run_listed(Machine *m, const IrValue *entry, IrKernelKind phase)
{
    while (entry->op == IR_ADDRSPACECAST)
        entry = entry->operands[0];
    if (entry->op != IR_FUNCTION)
        machine_stop(m, ENDING_UNDEFINED, "a constructor or destructor is no function");
    const IrFunction *function = entry->callee;
    if (function->symbol.aliasee)
        function = ir_aliasee(&function->symbol).base->callee;
    if (!lifetime_launches(function, phase))
        run_alone(m, function);
}

void constructors_run(Machine *m, IrKernelKind phase)
{
    IrConstructorArray list = lifetime_list(m->interpreter->module, phase);
    ARRAY_EACH (i, list)
        run_listed(m, list.items[phase == IR_KERNEL_INIT ? i : list.count - 1 - i].function, phase);
    ARRAY_EACH (i, m->interpreter->runtime_kernels) {
        const IrFunction *kernel = m->interpreter->runtime_kernels.items[i];
        if (kernel->kernel_kind == phase && kernel != m->trial->function)
            run_alone(m, kernel);
    }
}
