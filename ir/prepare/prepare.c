/* Preparing a module for selection: the order of the steps, and of the functions.
 * Optimised IR passes through almost untouched; the steps are for IR straight from a front end. */
#include "ir/limits.h"
#include "ir/passes.h"
#include "ir/prepare/steps.h"

typedef ARRAY(IrFunction *) FunctionArray;

typedef struct {
    Context *c;
    IrModule *module;
    bool *seen, *finished;  /* by function */
    FunctionArray *callees; /* by function: those still to be visited */
    uint32_t inline_budget;
} Preparation;

/* tinygrad leaves its allocas in the flat space. Gives whether there are any allocas. */
static bool make_allocas_private(IrFunction *function)
{
    bool found = false;
    IR_EACH_VALUE (value, function->blocks.items[0]) {
        found |= value->op == IR_ALLOCA;
        if (value->op != IR_ALLOCA || value->type->space == SPACE_PRIVATE)
            continue;
        IrValue *slot =
            ir_build(function, value, IR_ALLOCA, ir_type_pointer(function->module, SPACE_PRIVATE), 0, NULL);
        slot->memory = value->memory;
        value->op = IR_ADDRSPACECAST;
        value->operand_count = 1;
        value->operands = ARENA_UNCLEARED(function->arena, IrValue *, 1);
        value->operands[0] = slot;
    }
    return found;
}

static void list_callees(Preparation *p, const IrFunction *function)
{
    FunctionArray *callees = &p->callees[function->symbol.index];
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (value->op == IR_CALL)
                ARRAY_PUSH(&p->c->module, *callees, p->module->functions.items[value->callee->symbol.index]);
}

static void clean_up(Context *c, IrFunction *function, bool has_grown)
{
    bool has_allocas = make_allocas_private(function);
    if (c->optimize) {
        if (has_allocas)
            ir_promote_allocas(c, function);
        if (has_allocas || has_grown)
            ir_fold_function(c, function);
        ir_merge_blocks(c, function);
        ir_rotate_loops(c, function);
        ir_infer_spaces(c, function);
    }
    ir_drop_dead_code(c, function);
    arena_reset(&c->scratch);
}

void ir_prepare_function(Context *c, IrFunction *function)
{
    uint32_t original_count = function->value_count;
    ir_prune_blocks(c, function);
    clean_up(c, function, function->value_count != original_count);
}

static void prepare_caller(Preparation *p, IrFunction *function)
{
    uint32_t original_count = function->value_count;
    ir_prune_blocks(p->c, function);
    ir_inline_calls(p->c, function, p->finished, &p->inline_budget);
    clean_up(p->c, function, function->value_count != original_count);
    list_callees(p, function);
}

static bool is_root(const IrFunction *function)
{
    return function->symbol.linkage != LINKAGE_INTERNAL || function->is_kept ||
           convention_is_entry(function->convention);
}

/* Callees come first, so that what is inlined has been cleaned once and for all. */
static void prepare_reachable(Preparation *p, IrFunction *root, FunctionArray *stack)
{
    ARRAY_PUSH(&p->c->module, *stack, root);
    while (stack->count) {
        IrFunction *function = ARRAY_LAST(*stack);
        uint32_t index = function->symbol.index;
        FunctionArray *callees = &p->callees[index];
        if (!p->seen[index])
            list_callees(p, function);
        p->seen[index] = true;
        if (callees->count) {
            IrFunction *callee = ARRAY_POP(*callees);
            if (!p->seen[callee->symbol.index] && callee->blocks.count)
                ARRAY_PUSH(&p->c->module, *stack, callee);
        } else {
            p->c->function_name = function->symbol.name;
            if (callees->items)
                prepare_caller(p, function);
            else
                ir_prepare_function(p->c, function);
            p->finished[index] = true;
            stack->count--;
        }
    }
}

static void drop_unreached_functions(Preparation *p, FunctionArray *stack)
{
    bool *reached = ARENA_ARRAY(&p->c->scratch, bool, p->module->functions.count);
    ARRAY_EACH (i, p->module->functions)
        if (is_root(p->module->functions.items[i]))
            ARRAY_PUSH(&p->c->module, *stack, p->module->functions.items[i]);
    while (stack->count) {
        uint32_t index = ARRAY_POP(*stack)->symbol.index;
        reached[index] = true;
        while (p->callees[index].count)
            ARRAY_PUSH(&p->c->module, *stack, ARRAY_POP(p->callees[index]));
    }
    ARRAY_EACH (i, p->module->functions)
        if (!reached[i])
            p->module->functions.items[i]->blocks.count = 0;
}

void ir_prepare_module(Context *c, IrModule *module)
{
    uint32_t count = module->functions.count;
    Preparation p = {c, module, .inline_budget = LIMIT_INLINED_VALUES};
    p.seen = ARENA_ARRAY(&c->module, bool, count);
    p.finished = ARENA_ARRAY(&c->module, bool, count);
    p.callees = ARENA_ARRAY(&c->module, FunctionArray, count);
    FunctionArray stack = {0};
    ARRAY_EACH (i, module->functions) {
        IrFunction *function = module->functions.items[i];
        if (!p.seen[i] && is_root(function) && function->blocks.count)
            prepare_reachable(&p, function, &stack);
    }
    drop_unreached_functions(&p, &stack);
}
