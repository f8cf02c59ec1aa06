/* What is settled for the whole module before any function is selected. */
#pragma once

#include "ir/ir.h"
#include "lower/module/lds.h"
#include "mir/mir.h"

/* What a function and its callees take from the kernel. */
typedef struct {
    uint16_t inputs;           /* a bit for each Input that they read */
    uint8_t services;          /* the RuntimeServices whose hidden arguments they are seen to load */
    bool reaches_unknown_code; /* which may read anything */
} Needs;

typedef struct ModulePlan ModulePlan;
struct ModulePlan {
    const IrModule *module;
    MirModule *machine;
    Needs *needs; /* by function */
    LdsPlan lds;
};

static inline uint32_t plan_variable_symbol(const ModulePlan *plan, const IrGlobal *variable)
{
    return plan->module->functions.count + variable->symbol.index;
}

/* Whether a call of it may run code that is not in the module. */
static inline bool plan_is_unknown(const IrFunction *function)
{
    return !ir_is_defined(function) || ir_is_replaceable(&function->symbol);
}

/* Whether its convention gives it the kernel's inputs. */
static inline bool plan_has_inputs(const IrFunction *function)
{
    return function->convention == CONVENTION_KERNEL || conventions[function->convention].passes_inputs;
}

/* The Input that an intrinsic reads, or INPUT_COUNT. */
Input plan_input_of(IrIntrinsic intrinsic);
/* A bit for each Input that the function is given. */
unsigned plan_inputs(const ModulePlan *plan, const IrFunction *function);
/* A bit for each Input whose SGPRs take the function's inreg arguments instead. */
unsigned plan_freed_inputs(const ModulePlan *plan, const IrFunction *function);

/* The parts of isel_plan_module. `callers` is by function. */
void plan_variables(Context *c, const ModulePlan *plan);
void plan_lds(Context *c, ModulePlan *plan, const IndexArray *callers);
Kernel *plan_kernel(Context *c, const ModulePlan *plan, const IrFunction *function);

/* Fills in the machine module's symbols: function i is symbol i, and the variables follow. */
const ModulePlan *isel_plan_module(Context *c, IrModule *module, MirModule *machine);
/* Adds a body that was unread then, and so makes no calls and names no variables. */
void isel_plan_late_body(Context *c, const ModulePlan *plan, IrFunction *function);
