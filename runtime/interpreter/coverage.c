/* Makes the probes and goals of each function, and keeps count of what the runs have met. */
#include "runtime/interpreter/coverage.h"

#include <math.h>

Coverage coverage_new(Arena *arena, const IrModule *module)
{
    return (Coverage){arena, ARENA_ARRAY(arena, FunctionCoverage, module->functions.count)};
}

static uint32_t count_goals(const IrValue *value)
{
    switch (value->op) {
    case IR_BR: return value->operand_count ? 2 : 0;
    case IR_SWITCH: return value->operand_count;
    case IR_SELECT: return GOAL_TRUE + 1;
    case IR_ICMP: return value->detail == IR_EQ || value->detail == IR_NE ? GOAL_TRUE + 1 : GOAL_UNORDERED;
    case IR_FCMP: return GOAL_COUNT;
    default: return 0;
    }
}

static void open_goals(Coverage *coverage, const IrFunction *function)
{
    FunctionCoverage *own = &coverage->functions[function->symbol.index];
    if (!own->probes) {
        own->probes = ARENA_ARRAY(coverage->arena, Probe, function->value_count);
        own->blocks_run = ARENA_ARRAY(coverage->arena, bool, function->blocks.count);
    }
    ARRAY_EACH (i, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[i]) {
            Probe *probe = &own->probes[value->id];
            probe->goal_count = count_goals(value);
            if (!probe->goal_count)
                continue;
            if (!probe->goals)
                probe->goals = ARENA_UNCLEARED(coverage->arena, Goal, probe->goal_count);
            memset(probe->goals, 0, probe->goal_count * sizeof(Goal));
        }
    }
}

void coverage_begin_function(Coverage *coverage, const Reach *reach)
{
    ARRAY_EACH (i, reach->functions)
        open_goals(coverage, reach->functions.items[i]);
}

static void settle_goals(const Probe *probe, bool counts)
{
    for (Goal *goal = probe->goals; goal && goal < probe->goals + probe->goal_count; goal++) {
        goal->is_met |= goal->is_touched && counts;
        goal->is_touched = false;
    }
}

void coverage_end_run(Coverage *coverage, const Reach *reach, bool counts)
{
    ARRAY_EACH (i, reach->functions) {
        const IrFunction *function = reach->functions.items[i];
        FunctionCoverage *own = &coverage->functions[function->symbol.index];
        ARRAY_EACH (j, function->blocks) {
            const IrBlock *block = function->blocks.items[j];
            if (own->probes[block->first->id].run != coverage->run)
                continue;
            own->blocks_run[j] |= counts;
            IR_EACH_VALUE (value, block)
                settle_goals(&own->probes[value->id], counts);
        }
    }
}

uint32_t coverage_blocks_run(const Coverage *coverage, const IrFunction *function)
{
    const bool *blocks_run = coverage->functions[function->symbol.index].blocks_run;
    uint32_t count = 0;
    for (uint32_t i = 0; blocks_run && i < function->blocks.count; i++)
        count += blocks_run[i];
    return count;
}

bool coverage_is_whole(const Coverage *coverage, const Reach *reach)
{
    ARRAY_EACH (i, reach->functions)
        if (coverage_blocks_run(coverage, reach->functions.items[i]) <
            reach->functions.items[i]->blocks.count)
            return false;
    return true;
}

Uint128 coverage_boundary(const IrType *type, GoalKind goal, Uint128 second)
{
    if (goal == GOAL_UNORDERED)
        return float_round(type->kind, NAN);
    if (goal == GOAL_EQUAL)
        return second;
    bool rises = goal == GOAL_JUST_ABOVE;
    if (!ir_type_is_float(type))
        return (rises ? second + 1 : second - 1) & wide_mask(type->bits);
    /* A float's bits are a sign and a size. */
    Uint128 sign = (Uint128)1 << (type->bits - 1);
    if (!(second & ~sign))
        return rises ? 1 : sign | 1;
    bool grows = rises == !(second & sign);
    return (grows ? second + 1 : second - 1) & wide_mask(type->bits);
}
