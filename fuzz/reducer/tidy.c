/* Clears away what an edit has made useless. It shares nothing with the compiler's passes, which may be at
 * fault. */
#include "fuzz/reducer/edit.h"

void replace_uses(IrFunction *function, const IrValue *old, IrValue *replacement)
{
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            for (uint32_t j = 0; j < value->operand_count; j++)
                if (value->operands[j] == old)
                    value->operands[j] = replacement;
}

/* Recursion follows the nesting of constants, which the front end limits. */
static bool mentions(const IrValue *value, const IrSymbol *symbol)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (ir_is_constant(value->operands[i]) && mentions(value->operands[i], symbol))
            return true;
    if (value->op == IR_CALL || value->op == IR_FUNCTION) /* a call may have a declaration of its own */
        return string_equal(value->callee->symbol.name, symbol->name);
    return value->op == IR_GLOBAL && &value->global->symbol == symbol;
}

static bool is_listed(IrConstructorArray list, const IrSymbol *symbol)
{
    ARRAY_EACH (i, list)
        if (mentions(list.items[i].function, symbol))
            return true;
    return false;
}

static bool is_alias_of(const IrSymbol *alias, const IrSymbol *symbol)
{
    return alias->aliasee && mentions(alias->aliasee, symbol);
}

static bool is_mentioned(const IrModule *module, const IrSymbol *symbol)
{
    ARRAY_EACH (i, module->functions)
        ARRAY_EACH (j, module->functions.items[i]->blocks)
            IR_EACH_VALUE (value, module->functions.items[i]->blocks.items[j])
                if (mentions(value, symbol))
                    return true;
    ARRAY_EACH (i, module->globals)
        if (module->globals.items[i]->initializer && mentions(module->globals.items[i]->initializer, symbol))
            return true;
    ARRAY_EACH (i, module->globals)
        if (is_alias_of(&module->globals.items[i]->symbol, symbol))
            return true;
    ARRAY_EACH (i, module->functions)
        if (is_alias_of(&module->functions.items[i]->symbol, symbol))
            return true;
    return is_listed(module->constructors, symbol) || is_listed(module->destructors, symbol);
}

bool is_called(const IrModule *module, const IrFunction *function)
{
    return is_mentioned(module, &function->symbol);
}

static void drop_unreachable_blocks(IrFunction *function)
{
    bool *is_reached = ARENA_ARRAY(function->arena, bool, function->blocks.count);
    IrBlockArray work = {0};
    ARRAY_EACH (i, function->blocks)
        function->blocks.items[i]->id = i;
    is_reached[0] = true;
    ARRAY_PUSH(function->arena, work, function->blocks.items[0]);
    while (work.count) {
        const IrBlock *block = ARRAY_POP(work);
        for (uint32_t i = 0; i < ir_successor_count(block); i++) {
            IrBlock *next = block->last->blocks[i];
            if (!is_reached[next->id])
                ARRAY_PUSH(function->arena, work, next);
            is_reached[next->id] = true;
        }
    }
    uint32_t count = 0;
    ARRAY_EACH (i, function->blocks)
        if (is_reached[i])
            function->blocks.items[count++] = function->blocks.items[i];
    function->blocks.count = count;
    ir_link_blocks(function);
}

static void drop_lost_entries(IrValue *phi)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        ARRAY_EACH (j, phi->block->predecessors) {
            if (phi->block->predecessors.items[j] == phi->blocks[i]) {
                phi->operands[count] = phi->operands[i];
                phi->blocks[count++] = phi->blocks[i];
                break;
            }
        }
    }
    phi->operand_count = count;
}

static void drop_dead_values(IrFunction *function)
{
    bool *is_live = ARENA_ARRAY(function->arena, bool, function->value_count);
    IrValueArray work = {0};
    ARRAY_EACH (i, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[i]) {
            if (value->op == IR_PHI)
                drop_lost_entries(value);
            is_live[value->id] = ir_has_effects(value);
            if (is_live[value->id])
                ARRAY_PUSH(function->arena, work, value);
        }
    }
    while (work.count) {
        const IrValue *value = ARRAY_POP(work);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            IrValue *operand = value->operands[i];
            if (operand->block && !is_live[operand->id]) {
                is_live[operand->id] = true;
                ARRAY_PUSH(function->arena, work, operand);
            }
        }
    }
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (!is_live[value->id])
                ir_remove(value);
}

/* Those that an edit has left with nothing to do. */
static void drop_idle_constructors(IrConstructorArray *list)
{
    uint32_t kept = 0;
    ARRAY_EACH (i, *list) {
        const IrValue *entry = list->items[i].function;
        bool is_idle = entry->op == IR_FUNCTION && entry->callee->blocks.count &&
                       entry->callee->blocks.items[0]->first->op == IR_RET;
        if (!is_idle)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

#define REMOVE_SYMBOL(array, place)                                                                          \
    for (uint32_t moved = ((array).count--, place); moved < (array).count; moved++)                          \
    ((array).items[moved] = (array).items[moved + 1])->symbol.index = moved

void tidy_module(IrModule *module)
{
    ARRAY_EACH (i, module->functions) {
        if (module->functions.items[i]->blocks.count) {
            drop_unreachable_blocks(module->functions.items[i]);
            drop_dead_values(module->functions.items[i]);
        }
    }
    drop_idle_constructors(&module->constructors);
    drop_idle_constructors(&module->destructors);
    for (uint32_t i = module->functions.count; i-- > 0;) {
        const IrFunction *function = module->functions.items[i];
        if ((function->symbol.linkage == LINKAGE_INTERNAL || !function->blocks.count) &&
            !is_called(module, function))
            REMOVE_SYMBOL(module->functions, i);
    }
    for (uint32_t i = module->globals.count; i-- > 0;)
        if (!is_mentioned(module, &module->globals.items[i]->symbol))
            REMOVE_SYMBOL(module->globals, i);
}
