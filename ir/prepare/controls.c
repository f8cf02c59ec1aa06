/* Folds the *controls* of ROCm's device library: constants such as @__oclc_ISA_version, on which it branches
 * to code for one processor or another. Unoptimised IR still has those branches, and the code behind them may
 * use instructions that the chosen processor lacks. So this must run at every level.
 *
 *     %isa = load i32, ptr addrspace(4) @__oclc_ISA_version
 *     %old = icmp slt i32 %isa, 11000                          ==>   br label %gfx11
 *     br i1 %old, label %gfx9, label %gfx11
 */
#include "ir/prepare/prepare.h"

#include "ir/library.h"

/* Each round can decide a phi, as `a && b` makes, and so a further branch. */
enum { MAX_ROUNDS = 4 };

/* NULL unless the instruction loads a whole control. */
static IrValue *loaded_control(const IrValue *value)
{
    if (value->op != IR_LOAD || ir_has_effects(value) || value->operands[0]->op != IR_GLOBAL)
        return NULL;
    const IrGlobal *global = value->operands[0]->global;
    if (!ir_is_library_control(global) || !global->is_constant || global->is_externally_initialized ||
        ir_is_replaceable(&global->symbol))
        return NULL;
    IrValue *initializer = global->initializer;
    return initializer && initializer->op == IR_CONSTANT && initializer->type == value->type ? initializer
                                                                                             : NULL;
}

static IrValue *fold(IrFunction *function, const IrValue *value)
{
    if (value->op == IR_LOAD)
        return loaded_control(value);
    if (value->op == IR_FREEZE && value->operands[0]->op == IR_CONSTANT)
        return value->operands[0];
    return ir_fold(function, value);
}

/* Gives whether it has folded anything. */
static bool fold_round(Context *c, IrFunction *function)
{
    bool has_folded = false;
    IrDominators tree = ir_find_dominators(&c->scratch, function);
    for (uint32_t i = 0; i < tree.count; i++) {
        IR_EACH_VALUE (value, function->blocks.items[tree.order[i]]) {
            ir_resolve_operands(value);
            IrValue *folded = fold(function, value);
            if (folded)
                ir_replace(value, folded);
            has_folded |= folded != NULL;
        }
    }
    ir_resolve_function(function);
    ir_prune_blocks(c, function);
    return has_folded;
}

static bool loads_control(const IrFunction *function)
{
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (loaded_control(value))
                return true;
    return false;
}

void ir_fold_controls(Preparation *p)
{
    if (!p->function->module->has_library_controls || !loads_control(p->function))
        return;
    for (unsigned round = 0; round < MAX_ROUNDS; round++)
        if (!fold_round(p->context, p->function))
            break;
}
