/* Scheduling: reorders each block to hide latency, within the registers that keep the best occupancy.
 * Needs:  FORM_SSA.
 * Leaves: FORM_SSA, with every dependence of schedule_graph.c kept.
 *
 * A load should be issued long before its result is used, but that keeps more values live:
 *
 *     load a;  use a;  load b;  use b      =>      load a;  load b;  use a;  use b
 *
 * This file decides how many registers may be spent so, which is the *budget*, and schedule_order.c finds the
 * orders. Each block is first ordered for latency within the budget of full occupancy. One that does not fit
 * is *crowded*. The crowded blocks are ordered for registers, the worst of them sets a new budget, and they
 * are then ordered for latency within that. */
#include "optimize/schedule.h"

#include "optimize/schedule_order.h"

/* Tuples leave gaps, so allocation takes a few more registers than are ever live. */
enum { VGPR_MARGIN = 6, SGPR_MARGIN = 16 };

/* ---- Budgets ---- */

/* The pressure that can be had without losing a wave, or making a callable function save registers. */
static Pressure budget_for(const MirFunction *function, unsigned vgprs_needed)
{
    enum { UNSAVED_SGPRS = 56, UNSAVED_VGPRS = 64, SHARED_SGPRS = 80, VGPRS_OF_FEW_WAVES = 168 };
    const Target *target = function->target;
    unsigned most_vgprs = mir_register_goal(function, BANK_VGPR);
    unsigned most_sgprs = mir_register_goal(function, BANK_SGPR);
    /* A function that must overflow into AGPRs anyway may as well take a few more. */
    unsigned agprs = vgprs_needed > most_vgprs
                         ? MIN(function->agpr_limit, vgprs_needed + vgprs_needed / 8 - most_vgprs)
                         : 0;
    /* So few waves cannot hide each other's loads, and one less is a fair price for room to issue them. */
    if (vgprs_needed > VGPRS_OF_FEW_WAVES)
        vgprs_needed += vgprs_needed / 8;
    unsigned waves = target_occupancy(target, MIN(vgprs_needed, most_vgprs));
    unsigned vgprs = target_vgprs_for_occupancy(target, waves);
    unsigned sgprs = target_has(target, FEATURE_SHARED_SGPRS) ? SHARED_SGPRS : REG_VCC_LO;
    if (mir_is_callable(function)) {
        sgprs = UNSAVED_SGPRS;
        vgprs = MIN(vgprs, UNSAVED_VGPRS);
    }
    return (Pressure){{[BANK_SGPR] = (int32_t)MIN(sgprs, most_sgprs) - SGPR_MARGIN,
                       [BANK_VGPR] = (int32_t)(MIN(vgprs, most_vgprs) + agprs) - VGPR_MARGIN}};
}

/* Work that has been begun must be finished, so an order may overshoot its budget by this much. */
static Pressure tolerated(Pressure budget)
{
    return pressure_plus(budget, SGPR_MARGIN / 2, VGPR_MARGIN / 2);
}

/* Adopts the new order, unless it goes past the limit. */
static bool try_hiding_latency(Scheduler *s, uint32_t block, Pressure limit)
{
    if (!schedule_order_for_latency(s, block, limit))
        return false;
    schedule_adopt_order(s);
    return true;
}

/* ---- Crowded blocks ---- */

/* Orders the block for registers if that helps. Returns the peak of the order that it keeps. */
static Pressure lower_pressure(Scheduler *s, uint32_t block)
{
    Pressure old_peak = schedule_measure(s, block);
    /* What is live at the block's two ends is live in any order. */
    Pressure at_ends = pressure_max(s->live, s->graph.blocks[block].live_out);
    if (!pressure_exceeds(old_peak, pressure_max(s->budget, at_ends)))
        return old_peak;
    Pressure new_peak = schedule_order_for_registers(s, block);
    if (pressure_cost(pressure_max(new_peak, s->budget)) >= pressure_cost(pressure_max(old_peak, s->budget)))
        return old_peak;
    schedule_adopt_order(s);
    return new_peak;
}

/* After each overshoot it aims lower in the bank that was at fault. If all fail, the block stays as it is. */
static void hide_latency_within(Scheduler *s, uint32_t block, Pressure budget, Pressure limit)
{
    enum { ATTEMPTS = 3, FIRST_CUT = 6 };
    s->budget = budget;
    int32_t cut = FIRST_CUT;
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (try_hiding_latency(s, block, limit))
            return;
        for (unsigned bank = 0; bank < BANK_COUNT; bank++)
            if (s->peak.registers[bank] > limit.registers[bank])
                s->budget.registers[bank] -= cut;
        cut *= 2;
    }
}

static void order_crowded_blocks(Scheduler *s, IndexArray crowded)
{
    int32_t vgprs_needed = 0;
    ARRAY_EACH (b, s->function->blocks)
        vgprs_needed = MAX(vgprs_needed, s->graph.blocks[b].live_out.registers[BANK_VGPR]);
    Pressure *peaks = ARENA_UNCLEARED(s->arena, Pressure, crowded.count);
    ARRAY_EACH (i, crowded) {
        peaks[i] = lower_pressure(s, crowded.items[i]);
        vgprs_needed = MAX(vgprs_needed, peaks[i].registers[BANK_VGPR]);
    }
    Pressure budget = budget_for(s->function, (unsigned)vgprs_needed);
    ARRAY_EACH (i, crowded)
        hide_latency_within(s, crowded.items[i], budget, pressure_max(peaks[i], tolerated(budget)));
}

/* ---- The function ---- */

/* A pass after allocation moves instructions a short way, and that is enough for a short block. */
static bool is_worth_ordering(const MirBlock *block)
{
    enum { SHORT_WITH_LOADS = 8, SHORT = 32 };
    if (block->is_routing)
        return false;
    unsigned length = 0;
    unsigned short_length = SHORT;
    MIR_EACH_INSTRUCTION (instruction, block) {
        if (instruction_has(&instruction->machine, LOADS))
            short_length = SHORT_WITH_LOADS;
        length++;
        if (length > short_length)
            return true;
    }
    return false;
}

/* Puts the block's instructions in the order of their nodes. */
static void relink(const BlockOrder *order, MirBlock *block)
{
    MirInstruction *previous = NULL;
    MirInstruction **link = &block->first;
    for (uint32_t i = 0; i < order->count; i++) {
        const Node *node = order->nodes[i];
        *link = node->first;
        node->first->previous = previous;
        previous = node->last;
        link = &previous->next;
    }
    *link = NULL;
    block->last = previous;
}

void optimize_schedule(Context *c, MirFunction *function)
{
    IndexArray chosen = {0};
    ARRAY_EACH (b, function->blocks)
        if (is_worth_ordering(&function->blocks.items[b]))
            ARRAY_PUSH(&c->scratch, chosen, b);
    if (!chosen.count)
        return;

    Scheduler s = schedule_start(&c->scratch, function);
    s.budget = budget_for(function, 1);
    Pressure limit = tolerated(s.budget);
    IndexArray crowded = {0};
    ARRAY_EACH (i, chosen) {
        uint32_t block = chosen.items[i];
        if (pressure_exceeds(s.graph.blocks[block].live_out, limit) || !try_hiding_latency(&s, block, limit))
            ARRAY_PUSH(&c->scratch, crowded, block);
    }
    if (crowded.count)
        order_crowded_blocks(&s, crowded);
    ARRAY_EACH (b, function->blocks)
        relink(&s.graph.blocks[b], &function->blocks.items[b]);
}
