/* Preparation: the passes that bring IR from any front end into a plain shape. Optimised IR goes through
 * almost untouched. They are rows of driver/passes.c, which says what each does and gives their order.
 *
 * Needs:  a verified module.
 * Leaves: every alloca in the private space and in the entry block; no unreachable blocks; no blocks in an
 *         internal function that nothing reaches. Blocks are linked. */
#pragma once

#include "ir/edit.h"

typedef ARRAY(IrFunction *) IrFunctionArray;

/* What inlining must remember from one function to the next. */
typedef struct {
    bool *is_prepared; /* by function; only these may be inlined, so recursion comes to an end */
    uint32_t budget;   /* how many more values inlining may add to the module */
} Inliner;

/* One function on its way through these passes. */
typedef struct {
    Context *context;
    IrFunction *function;
    Inliner *inliner; /* NULL if the function is known to make no calls */
    uint32_t original_value_count;
    bool has_allocas; /* as ir_make_allocas_private found it */
} Preparation;

/* ---- The module ---- */

/* The functions with bodies that can be reached from outside the module, each after all that it calls, except
 * within a cycle of calls. */
IrFunctionArray ir_order_callees_first(Context *c, const IrModule *module);
Inliner *ir_new_inliner(Context *c, const IrModule *module);
void ir_drop_unreached_functions(Context *c, IrModule *module);

/* ---- One function. Each pass after the first needs it pruned, and leaves it so. ---- */

static inline Preparation ir_start_preparation(Context *c, IrFunction *function, Inliner *inliner)
{
    return (Preparation){c, function, inliner, function->value_count};
}

void ir_prune_function(Preparation *p);
void ir_fold_controls(Preparation *p);
void ir_inline_calls(Preparation *p);
void ir_make_allocas_private(Preparation *p);
void ir_promote_allocas(Preparation *p);
void ir_fold_function(Preparation *p);
void ir_merge_blocks(Preparation *p);
void ir_rotate_loops(Preparation *p);
void ir_infer_spaces(Preparation *p);
void ir_drop_dead_code(Preparation *p);

/* ---- What those passes share ---- */

/* Replaces each of `variables` with values and phis. Each is an alloca that is only loaded and stored,
 * directly and as its own type. */
void ir_build_ssa(Context *c, IrFunction *function, const IrDominators *tree, IrValueArray variables);
/* What an instruction with these operands is known to give, or NULL. */
IrValue *ir_fold(IrFunction *function, const IrValue *value);
