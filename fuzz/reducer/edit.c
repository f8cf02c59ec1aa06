/* The reducer's edits, from those that remove most to those that only tidy. */
#include "fuzz/reducer/edit.h"

#include "ir/limits.h"

static IrValue *constant(Draft *draft, const IrType *type, Uint128 bits)
{
    return type->kind >= IR_TYPE_VECTOR ? ir_new_value(draft->arena, IR_ZERO, type, 0)
                                        : ir_constant(draft->arena, type, bits);
}

static bool replace(Draft *draft, uint32_t place, IrValue *replacement)
{
    replace_uses(draft->owners.items[place], draft->instructions.items[place], replacement);
    ir_remove(draft->instructions.items[place]);
    return true;
}

static bool is_terminator(const IrValue *value)
{
    return value->op >= IR_BR;
}

/* Edits to a whole function are made at its first instruction. */
static IrFunction *function_starting_at(const Draft *draft, uint32_t place)
{
    IrFunction *function = draft->owners.items[place];
    return function->blocks.items[0]->first == draft->instructions.items[place] ? function : NULL;
}

static bool erase(Draft *draft, uint32_t place, uint32_t count, bool effects_only)
{
    bool has_erased = false;
    for (uint32_t i = place; i < MIN(place + count, draft->instructions.count); i++) {
        const IrValue *value = draft->instructions.items[i];
        /* Without its pointers, the rest would be undefined. */
        if (!is_terminator(value) && value->type->kind != IR_TYPE_POINTER &&
            (!effects_only || ir_has_effects(value)))
            has_erased = replace(draft, i, constant(draft, value->type, 0));
    }
    return has_erased;
}

bool edit_erase(Draft *draft, uint32_t place, uint32_t count)
{
    return erase(draft, place, count, false);
}

bool edit_erase_effects(Draft *draft, uint32_t place, uint32_t count)
{
    return erase(draft, place, count, true);
}

/* ---- Functions ---- */

static void set_linkage(IrSymbol *symbol, Linkage linkage)
{
    symbol->linkage = linkage;
    symbol->visibility = VISIBILITY_DEFAULT;
    symbol->is_odr = symbol->is_discardable = false;
    symbol->dso_local = linkage == LINKAGE_INTERNAL;
}

/* Makes it @f, and lets the others go unless it calls them. */
static bool single_out(Draft *draft, uint32_t place, uint32_t variant)
{
    (void)variant;
    IrFunction *chosen = function_starting_at(draft, place);
    if (!chosen)
        return false;
    ARRAY_EACH (i, draft->module->functions) {
        IrFunction *function = draft->module->functions.items[i];
        if (string_equal(function->symbol.name, STRING("f")))
            function->symbol.name = chosen->symbol.name;
        if (function->blocks.count)
            set_linkage(&function->symbol, function == chosen ? LINKAGE_EXTERNAL : LINKAGE_INTERNAL);
    }
    chosen->symbol.name = STRING("f");
    return true;
}

static bool is_unused(const IrFunction *function, const IrValue *argument)
{
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            for (uint32_t j = 0; j < value->operand_count; j++)
                if (value->operands[j] == argument)
                    return false;
    return true;
}

static void drop_parameter(Draft *draft, IrFunction *function, uint32_t index)
{
    for (uint32_t i = index; i + 1 < function->parameters.count; i++)
        function->parameters.items[i] = function->parameters.items[i + 1];
    function->parameters.count--;
    ARRAY_EACH (i, draft->instructions) {
        IrValue *call = draft->instructions.items[i];
        if (call->op == IR_CALL && call->callee == function)
            memmove(call->operands + index, call->operands + index + 1,
                    (--call->operand_count - index) * sizeof call);
    }
}

/* Variant 0 drops all that are unused, and each of the others one, counted from the last. */
static bool drop_parameters(Draft *draft, uint32_t place, uint32_t variant)
{
    IrFunction *function = function_starting_at(draft, place);
    uint32_t count = function ? function->parameters.count : 0;
    for (uint32_t i = count; i-- > 0;)
        if ((variant == 0 || variant == count - i) &&
            is_unused(function, function->parameters.items[i].value))
            drop_parameter(draft, function, i);
    return function && function->parameters.count < count;
}

static void set_result(Draft *draft, IrFunction *function, const IrType *type)
{
    function->result = (IrParameter){type};
    ARRAY_EACH (i, draft->instructions) {
        IrValue *ret = draft->instructions.items[i];
        if (ret->op != IR_RET || draft->owners.items[i] != function)
            continue;
        ret->operand_count = type->kind != IR_TYPE_VOID;
        ret->operands = ARENA_NEW(draft->arena, IrValue *);
        ret->operands[0] = constant(draft, type, 0);
    }
}

/* ---- Properties. Each of these takes one away, and says whether it may. ---- */

typedef bool Simplification(Draft *draft, IrFunction *function);

static bool drop_group_size(Draft *draft, IrFunction *function)
{
    (void)draft;
    function->min_group_size = 0;
    function->max_group_size = LIMIT_GROUP_SIZE;
    memset(function->required_group_size, 0, sizeof function->required_group_size);
    return true;
}

/* A kernel's arguments were the same in all lanes. */
static bool drop_convention(Draft *draft, IrFunction *function)
{
    for (uint32_t i = 0; function->convention == CONVENTION_KERNEL && i < function->parameters.count; i++)
        function->parameters.items[i].attributes = IR_INREG;
    function->convention = CONVENTION_C;
    return drop_group_size(draft, function);
}

static bool drop_inlining(Draft *draft, IrFunction *function)
{
    (void)draft;
    function->always_inline = function->no_inline = false;
    return true;
}

static bool drop_budgets(Draft *draft, IrFunction *function)
{
    (void)draft;
    function->min_waves = function->max_waves = function->vgpr_limit = function->sgpr_limit = 0;
    function->min_agprs = 0;
    function->max_agprs.is_given = false;
    return true;
}

static bool drop_result(Draft *draft, IrFunction *function)
{
    if (is_called(draft->module, function))
        return false;
    set_result(draft, function, draft->module->void_type);
    return true;
}

static bool drop_linkage(Draft *draft, IrFunction *function)
{
    set_linkage(&function->symbol, is_called(draft->module, function) ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL);
    return true;
}

static Simplification *const simplifications[] = {drop_convention, drop_group_size, drop_inlining,
                                                  drop_budgets,    drop_result,     drop_linkage};

static bool simplify_function(Draft *draft, uint32_t place, uint32_t variant)
{
    IrFunction *function = function_starting_at(draft, place);
    return function && simplifications[variant](draft, function);
}

static bool simplify_parameter(Draft *draft, uint32_t place, uint32_t variant)
{
    IrFunction *function = function_starting_at(draft, place);
    if (!function || variant >= function->parameters.count || is_called(draft->module, function))
        return false;
    IrParameter *parameter = &function->parameters.items[variant];
    *parameter = (IrParameter){parameter->type, .value = parameter->value};
    return true;
}

typedef enum {
    DROP_TRIPLE,
    DROP_VERSION,
    DROP_DENORMAL_MODES,
    DROP_OTHER_MODE,
    DROP_IEEE_MODE,
    MODULE_EDITS
} ModuleEdit;

/* Callers and callees must agree on a mode, so it goes from all of them at once. */
static bool simplify_module(Draft *draft, uint32_t place, uint32_t variant)
{
    IrModule *module = draft->module;
    if (place != 0)
        return false;
    if (variant == DROP_TRIPLE)
        module->triple = STRING("");
    if (variant == DROP_VERSION)
        module->code_object_version = 0;
    ARRAY_EACH (i, module->functions) {
        IrFunction *function = module->functions.items[i];
        if (variant == DROP_DENORMAL_MODES)
            function->float_mode.f32 = (DenormalMode){DENORMALS_KEPT, DENORMALS_KEPT};
        if (variant == DROP_DENORMAL_MODES || variant == DROP_OTHER_MODE)
            function->float_mode.other = (DenormalMode){DENORMALS_KEPT, DENORMALS_KEPT};
        if (variant == DROP_IEEE_MODE)
            function->ieee_mode = function->dx10_clamp = IR_UNSTATED;
    }
    return true;
}

/* ---- Blocks ---- */

static bool fold_branch(Draft *draft, uint32_t place, uint32_t variant)
{
    IrValue *branch = draft->instructions.items[place];
    if (!is_terminator(branch) || ir_successor_count(branch->block) <= MAX(variant, 1))
        return false;
    branch->blocks[0] = branch->blocks[variant];
    branch->op = IR_BR;
    branch->operand_count = 0;
    return true;
}

static bool drop_case(Draft *draft, uint32_t place, uint32_t variant)
{
    IrValue *branch = draft->instructions.items[place];
    if (branch->op != IR_SWITCH || variant + 1 >= branch->operand_count)
        return false;
    branch->operands[variant + 1] = branch->operands[--branch->operand_count];
    branch->blocks[variant + 1] = branch->blocks[branch->operand_count];
    return true;
}

static void rename_predecessor(IrBlock *successor, const IrBlock *old, IrBlock *replacement)
{
    for (IrValue *phi = successor->first; phi->op == IR_PHI; phi = phi->next)
        for (uint32_t i = 0; i < phi->operand_count; i++)
            if (phi->blocks[i] == old)
                phi->blocks[i] = replacement;
}

static bool merge_blocks(Draft *draft, uint32_t place, uint32_t variant)
{
    (void)variant;
    IrValue *jump = draft->instructions.items[place];
    if (jump->op != IR_BR || jump->operand_count)
        return false;
    IrBlock *block = jump->block, *next = jump->blocks[0];
    if (next->predecessors.count == 1) {
        for (uint32_t i = 0; i < ir_successor_count(next); i++)
            rename_predecessor(next->last->blocks[i], next, block);
        ir_remove(jump);
        for (IrValue *value = next->first, *after; value; value = after) {
            after = value->next;
            if (value->op == IR_PHI)
                replace_uses(draft->owners.items[place], value, value->operands[0]);
            else
                ir_insert(block, NULL, value);
        }
        return true;
    }
    if (block->first != jump || block->predecessors.count != 1)
        return false;
    IrBlock *before = block->predecessors.items[0];
    for (uint32_t i = 0; i < ir_successor_count(before); i++)
        if (before->last->blocks[i] == next && next->first->op == IR_PHI)
            return false;
    for (uint32_t i = 0; i < ir_successor_count(before); i++)
        if (before->last->blocks[i] == block)
            before->last->blocks[i] = next;
    rename_predecessor(next, block, before);
    return true;
}

/* ---- Values ---- */

/* Returns it at once, in place of whatever would have shown it later. */
static bool return_value(Draft *draft, uint32_t place, uint32_t variant)
{
    IrFunction *function = draft->owners.items[place];
    IrValue *value = draft->instructions.items[place];
    if (value->type->kind == IR_TYPE_VOID || function->convention == CONVENTION_KERNEL ||
        is_called(draft->module, function))
        return false;
    set_result(draft, function, value->type);
    IrBlock *block = variant ? ARRAY_LAST(function->blocks) : value->block;
    IrValue *end = block->last;
    while (!variant && end->previous != value && end->previous->op != IR_PHI)
        end = end->previous;
    IrValue *ret = ir_new_instruction(function, IR_RET, draft->module->void_type, NO_LOCATION, 1, &value);
    ir_insert(block, end, ret)->next = NULL;
    block->last = ret;
    if (convention_is_shader(function->convention))
        function->convention = CONVENTION_GFX; /* which can return any type, from every lane */
    return true;
}

/* Stores or returns one of the values that went into the one that was stored or returned. */
static bool show_operand(Draft *draft, uint32_t place, uint32_t variant)
{
    IrFunction *function = draft->owners.items[place];
    IrValue *shower = draft->instructions.items[place];
    if ((shower->op != IR_STORE && shower->op != IR_RET) || !shower->operand_count ||
        !shower->operands[0]->block || variant >= shower->operands[0]->operand_count)
        return false;
    IrValue *shown = shower->operands[0]->operands[variant];
    if (shower->op == IR_RET && is_called(draft->module, function))
        return false;
    if (shower->op == IR_RET)
        set_result(draft, function, shown->type);
    shower->operands[0] = shown;
    return true;
}

static bool use_operand(Draft *draft, uint32_t place, uint32_t variant)
{
    const IrValue *value = draft->instructions.items[place];
    return variant < value->operand_count && value->operands[variant]->type == value->type &&
           value->operands[variant] != value && replace(draft, place, value->operands[variant]);
}

static bool use_new_parameter(Draft *draft, uint32_t place, uint32_t variant)
{
    IrFunction *function = draft->owners.items[place];
    const IrType *type = draft->instructions.items[place]->type;
    if (type->kind == IR_TYPE_VOID || is_called(draft->module, function) ||
        (variant && function->convention == CONVENTION_KERNEL))
        return false;
    IrValue *argument = ir_new_value(draft->arena, IR_ARGUMENT, type, 0);
    argument->id = function->value_count++;
    ARRAY_PUSH(draft->arena, function->parameters,
               (IrParameter){type, .attributes = variant ? IR_INREG : 0, .value = argument});
    return replace(draft, place, argument);
}

static bool use_constant(Draft *draft, uint32_t place, uint32_t variant)
{
    const IrType *type = draft->instructions.items[place]->type;
    if (variant == 0)
        return edit_erase(draft, place, 1);
    return type->kind == IR_TYPE_INTEGER && replace(draft, place, constant(draft, type, 1));
}

static bool zero_operand(Draft *draft, uint32_t place, uint32_t variant)
{
    IrValue *value = draft->instructions.items[place];
    if (variant >= value->operand_count || value->operands[variant]->type->kind == IR_TYPE_POINTER)
        return false;
    value->operands[variant] = constant(draft, value->operands[variant]->type, 0);
    return true;
}

static bool drop_flags(Draft *draft, uint32_t place, uint32_t variant)
{
    IrValue *value = draft->instructions.items[place];
    if (variant == 0 && value->flags)
        value->flags = 0;
    else if (variant == 1 && (value->op == IR_LOAD || value->op == IR_STORE) && value->memory.ordering)
        value->memory.ordering = ORDER_NOT_ATOMIC;
    else
        return false;
    return true;
}

const EditKind edit_kinds[] = {
    {single_out, 1},         {fold_branch, 6},
    {return_value, 2},       {show_operand, 3},
    {use_operand, 4},        {use_new_parameter, 2},
    {use_constant, 2},       {drop_case, 8},
    {merge_blocks, 1},       {simplify_function, COUNT_OF(simplifications)},
    {simplify_parameter, 8}, {simplify_module, MODULE_EDITS},
    {drop_parameters, 48},   {zero_operand, 6},
    {drop_flags, 2},
};
const size_t edit_kind_count = COUNT_OF(edit_kinds);
