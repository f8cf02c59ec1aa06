/* Tells the run's Coverage what each instruction is about to do. */
#include "runtime/interpreter/machine.h"

#include <math.h>

static Probe *probe_of(const Machine *m, const Step *step)
{
    return coverage_probe(m->options->coverage, m->frame->routine->function, step->value);
}

static void record_phis(Machine *m, const Step *step, unsigned lane)
{
    for (; step->operation.code == IR_PHI; step++) {
        Probe *probe = probe_of(m, step);
        probe->run = m->options->coverage->run;
        if (step->value->blocks[probe->incoming]->id == m->frame->waiting[lane].from)
            continue;
        for (probe->incoming = 0; step->value->blocks[probe->incoming]->id != m->frame->waiting[lane].from;)
            probe->incoming++;
    }
}

void probes_before_step(Machine *m, const Step *step)
{
    unsigned lane = bits_trailing_zeros(m->frame->exec);
    if (step->operation.code == IR_PHI) {
        record_phis(m, step, lane);
        return;
    }
    Probe *probe = probe_of(m, step);
    probe->run = m->options->coverage->run;
    for (unsigned i = 0; i < MIN(step->operation.operand_count, COUNT_OF(probe->operands)); i++)
        if (step->operands[i].leaves)
            probe->operands[i] = machine_operand(m, &step->operands[i], lane)->bits;

    FunctionCoverage *functions = m->options->coverage->functions;
    const IrFunction *function = m->frame->routine->function;
    if (step->operation.code == IR_CALL) {
        functions[step->value->callee->symbol.index].call = step->value;
        functions[step->value->callee->symbol.index].caller = function;
    } else if (step->operation.code == IR_RET) {
        functions[function->symbol.index].exit = step->value;
    }
}

void probes_take_edge(Machine *m, const Step *step, uint32_t successor)
{
    const Probe *probe = probe_of(m, step);
    if (probe->goal_count)
        probe->goals[successor].is_touched = true;
}

static void touch_boundary(Machine *m, const Step *step, const Probe *probe, GoalKind goal)
{
    const IrType *type = step->operation.source;
    EACH_BIT (lane, m->frame->exec) {
        Uint128 first = machine_operand(m, &step->operands[0], lane)->bits;
        Uint128 second = machine_operand(m, &step->operands[1], lane)->bits;
        if (goal == GOAL_UNORDERED)
            probe->goals[goal].is_touched |=
                isnan(float_value(type->kind, first)) || isnan(float_value(type->kind, second));
        else
            probe->goals[goal].is_touched |= first == coverage_boundary(type, goal, second);
    }
}

/* A doubtful decision meets no goal, since the code may go either way. */
void probes_after_step(Machine *m, const Step *step)
{
    const Probe *probe = probe_of(m, step);
    if (!probe->goal_count)
        return;
    const Operand *decision = step->operation.code == IR_SELECT ? step->operands : &step->result;
    EACH_BIT (lane, m->frame->exec) {
        const Scalar *truth = machine_operand(m, decision, lane);
        probe->goals[truth->bits ? GOAL_TRUE : GOAL_FALSE].is_touched |= !truth->doubt;
    }
    for (GoalKind goal = GOAL_JUST_BELOW; m->options->seeks_boundaries && goal < probe->goal_count; goal++)
        if (!probe->goals[goal].is_met && !probe->goals[goal].is_touched)
            touch_boundary(m, step, probe, goal);
}
