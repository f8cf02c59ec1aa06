/* What runs when the code is loaded and unloaded. Every trial is a whole life of the module: its
 * constructors, the function under test, and then its destructors. */
#pragma once

#include "ir/ir.h"
#include "runtime/model/launch.h"

/* The kernel that a compiler writes to call the constructors, or the destructors. */
static inline String lifetime_kernel_name(IrKernelKind phase)
{
    return phase == IR_KERNEL_INIT ? STRING("amdgcn.device.init") : STRING("amdgcn.device.fini");
}

static inline IrConstructorArray lifetime_list(const IrModule *module, IrKernelKind phase)
{
    return phase == IR_KERNEL_INIT ? module->constructors : module->destructors;
}

/* HIP lists an internal kernel as a constructor. It is then only called, as a function is. */
static inline bool lifetime_is_only_listed(const IrFunction *function)
{
    return function->convention == CONVENTION_KERNEL && function->kernel_kind != IR_KERNEL_NORMAL &&
           function->symbol.linkage == LINKAGE_INTERNAL && function->address;
}

/* Whether it is a kernel of the IR's own that the runtime launches in that phase. */
static inline bool lifetime_launches(const IrFunction *function, IrKernelKind phase)
{
    return function->kernel_kind == phase && function->convention == CONVENTION_KERNEL &&
           function->blocks.count && !function->parameters.count && !lifetime_is_only_listed(function) &&
           !string_equal(function->symbol.name, lifetime_kernel_name(phase));
}

/* The first work-item of that launch, alone. Its dispatch packet and hidden arguments stay the launch's. */
static inline Launch lifetime_launch(const Launch *launch)
{
    Launch alone = *launch;
    for (unsigned axis = 0; axis < 3; axis++) {
        alone.group[axis] = 1;
        alone.grid[axis] = launch->first_group[axis] + 1;
    }
    alone.dynamic_lds = 0;
    return alone;
}
