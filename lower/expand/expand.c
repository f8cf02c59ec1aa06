/* Expansion of the intrinsics that can be said in plain IR. It comes early, so that the other passes need not
 * know them, and so that an alloca whose address went only to one of them can still leave memory.
 *
 *     %q = call ptr @llvm.launder.invariant.group(ptr %p)     =>     %v = load i32, ptr %p
 *     %v = load i32, ptr %q */
#include "lower/expand/expand.h"

static Rewrite *const expansions[IR_INTRINSIC_COUNT] = {
#define EXPAND(function) function
#define INTRINSIC(id, name, properties, signature, lowering) [IR_##id] = (lowering),
#include "ir/intrinsics/expanded.def"
#undef INTRINSIC
};

static bool has_expansion(const IrValue *value)
{
    return value->op == IR_INTRINSIC && expansions[value->intrinsic];
}

static bool is_query(const IrValue *value)
{
    return value->op == IR_INTRINSIC &&
           (value->intrinsic == IR_is_constant || value->intrinsic == IR_objectsize);
}

static IrValue *expand(Editor *e)
{
    return expansions[e->original->intrinsic](e);
}

/* The code that a query rules out may be impossible to compile, such as an immediate that is no constant. So
 * its answer is folded even at -O0. */
void lower_expand_intrinsics(Preparation *p)
{
    if (!p->function->has_expanded_intrinsics)
        return;
    if (formula_rewrite_all(p->function, is_query, expand)) {
        p->original_value_count = 0; /* which tells folding that there is work */
        ir_fold_function(p);
    }
    formula_rewrite_all(p->function, has_expansion, expand);
    ir_prune_blocks(p->context, p->function);
}
