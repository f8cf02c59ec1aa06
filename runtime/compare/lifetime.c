/* Launches the kernels that a runtime starts by itself when it loads and unloads the code. */
#include "runtime/compare/lifetime.h"

#include "runtime/model/host/host.h"
#include "runtime/model/lifetime.h"

void lifetime_end_launch(Subject *subject, Outcome *outcome)
{
    Simulation *simulation = &subject->simulation;
    const Host *host = simulation->host;
    if (!host)
        return;
    ARRAY_EACH (i, host->printed)
        ARRAY_PUSH(simulation->memory->arena, outcome->printed, host->printed.items[i]);
    if (host->has_records) /* the next launch finds the printf buffer empty */
        memory_write(simulation->memory, PRINTF_BUFFER + PRINTF_USED, &(uint32_t){0}, sizeof(uint32_t));
    simulation->host = NULL;
}

static SimulationStatus launch_alone(Subject *subject, const Trial *trial, String kernel, Outcome *outcome)
{
    static const ArgumentPlace no_arguments[1];
    Simulation *simulation = &subject->simulation;
    Launch launch = lifetime_launch(&trial->launch);
    simulation->arguments = no_arguments;
    simulation->argument_count = 0;
    SimulationStatus status = simulator_launch(simulation, kernel, &launch);
    lifetime_end_launch(subject, outcome);
    return status;
}

static bool calls_listed(const IrModule *module, IrKernelKind phase)
{
    IrConstructorArray list = lifetime_list(module, phase);
    ARRAY_EACH (i, list)
        if (list.items[i].function->op != IR_FUNCTION ||
            !lifetime_launches(list.items[i].function->callee, phase))
            return true;
    return false;
}

SimulationStatus lifetime_simulate(Subject *subject, const Trial *trial, IrKernelKind phase, Outcome *outcome)
{
    SimulationStatus status = SIMULATION_DONE;
    if (calls_listed(subject->module, phase))
        status = launch_alone(subject, trial, lifetime_kernel_name(phase), outcome);
    ARRAY_EACH (i, subject->runtime_kernels) {
        const IrFunction *kernel = subject->runtime_kernels.items[i];
        if (status == SIMULATION_DONE && kernel->kernel_kind == phase && kernel != trial->function)
            status = launch_alone(subject, trial, kernel->symbol.name, outcome);
    }
    return status;
}
