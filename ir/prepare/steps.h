/* The steps of ir_prepare_module. Each needs a function as ir_prune_blocks leaves it, and leaves it so. */
#pragma once

#include "ir/edit.h"

/* Inlines the calls of alwaysinline functions that are `finished` (by index), while `budget` values last. */
void ir_inline_calls(Context *c, IrFunction *function, const bool *finished, uint32_t *budget);

/* Turns the allocas that are only loaded and stored into SSA values. */
void ir_promote_allocas(Context *c, IrFunction *function);
/* The second half of that. Each of `variables` is an alloca that is accessed directly, as its own type. */
void ir_build_ssa(Context *c, IrFunction *function, const IrDominators *tree, IrValueArray variables);

/* Makes flat accesses specific where the origin of the pointer is known. */
void ir_infer_spaces(Context *c, IrFunction *function);

/* What an instruction with these operands is known to give, or NULL. */
IrValue *ir_fold(IrFunction *function, const IrValue *value);
void ir_fold_function(Context *c, IrFunction *function);
void ir_merge_blocks(Context *c, IrFunction *function);
void ir_drop_dead_code(Context *c, IrFunction *function);

/* Moves a loop's test from its top to its bottom where the first trip is certain. */
void ir_rotate_loops(Context *c, IrFunction *function);
