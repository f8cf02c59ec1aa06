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
    IrModule *module;
    MirModule *machine; /* function i is its symbol i, and the variables follow */
    /* By function. */
    Needs *needs;
    IndexArray *callers;
    bool *may_need_lowering; /* it holds an instruction for which lower_may_apply is true */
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

/* A bit for each Input that the function is given. */
unsigned plan_inputs(const ModulePlan *plan, const IrFunction *function);
/* A bit for each Input whose SGPRs take the function's inreg arguments instead. */
unsigned plan_freed_inputs(const ModulePlan *plan, const IrFunction *function);

/* An empty plan, which the passes fill in. */
ModulePlan *plan_new(Context *c, IrModule *module, MirModule *machine);

/* The passes, in their order. driver/passes.c says what each does. A body that is read late goes through only
 * those that take a function; it makes no calls and names no variables, so the others have no need of it. */
void plan_symbols(Context *c, ModulePlan *plan);
void plan_find_needs(Context *c, ModulePlan *plan, IrFunction *function);
void plan_guard_helper_lanes(Context *c, ModulePlan *plan, IrFunction *function);
void plan_expand_atomics(Context *c, ModulePlan *plan, IrFunction *function);
void plan_expand_transfers(Context *c, ModulePlan *plan, IrFunction *function);
void plan_expand_remainders(Context *c, ModulePlan *plan, IrFunction *function);
void plan_place_lds(Context *c, ModulePlan *plan);
void plan_pass_needs_to_callers(Context *c, ModulePlan *plan);
void plan_entry_point(Context *c, ModulePlan *plan, IrFunction *function);
void plan_data(Context *c, ModulePlan *plan);

/* Their larger parts, which have files of their own. `callers` is by function. */
void plan_lds(Context *c, ModulePlan *plan, const IndexArray *callers);
Kernel *plan_kernel(Context *c, const ModulePlan *plan, const IrFunction *function);
void plan_variables(Context *c, const ModulePlan *plan);
