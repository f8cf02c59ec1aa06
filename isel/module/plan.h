/* What is settled for the whole module before any function is selected. */
#pragma once

#include "isel/isel.h"

struct ModulePlan {
    const IrModule *module;
    MirModule *machine;
    uint32_t *inputs;        /* by function: a bit for each Input that it or its callees read */
    uint32_t *lds_addresses; /* by variable */
};

enum { MAX_LDS_SIZE = 65536 };

static inline uint32_t plan_variable_symbol(const ModulePlan *plan, const IrGlobal *variable)
{
    return plan->module->functions.count + variable->symbol.index;
}

/* The Input that an intrinsic reads, or INPUT_COUNT. */
Input plan_input_of(IrIntrinsic intrinsic);
/* Where a kernel's hidden arguments start. */
uint32_t plan_hidden_offset(const Target *target, const Kernel *kernel);

/* The parts of isel_plan_module. `callers` is by function. */
void plan_variables(Context *c, const ModulePlan *plan);
void plan_lds(Context *c, ModulePlan *plan, const IndexArray *callers);
