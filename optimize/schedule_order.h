/* Ordering one block, for registers or for latency. */
#pragma once

#include "optimize/schedule_graph.h"
#include "support/heap.h"

/* Of a value, when ordering for registers. */
typedef struct {
    uint32_t watchers;    /* a list of the ready nodes that would cost less if more of it were live */
    SubregisterMask told; /* what was live when they were last ranked */
} Watch;

typedef struct {
    Arena *arena;
    const MirFunction *function;
    Graph graph;
    Pressure budget; /* what ordering for latency aims at */
    Pressure live;   /* above the nodes placed so far. When a block is done, that is at its top. */
    Pressure peak;   /* among them */

    /* The rest is private. */
    const BlockOrder *block;
    Node **old_order;
    Node **new_order;      /* it is filled from its end */
    uint32_t unplaced;     /* how many nodes are left */
    uint32_t region_start; /* nodes of a lower rank lie above a fixed one, and must wait their turn */
    uint32_t cycle;        /* counted back from the block's end */
    Heap pending;
    Heap ready;
    Watch *watches;       /* by value */
    ARRAY(Link) watchers; /* these lists hold ranks, and count their entries from 1 */
} Scheduler;

static inline bool pressure_exceeds(Pressure pressure, Pressure limit)
{
    return pressure.registers[BANK_VGPR] > limit.registers[BANK_VGPR] ||
           pressure.registers[BANK_SGPR] > limit.registers[BANK_SGPR];
}

static inline Pressure pressure_max(Pressure x, Pressure y)
{
    return (Pressure){{[BANK_SGPR] = MAX(x.registers[BANK_SGPR], y.registers[BANK_SGPR]),
                       [BANK_VGPR] = MAX(x.registers[BANK_VGPR], y.registers[BANK_VGPR])}};
}

static inline Pressure pressure_plus(Pressure pressure, int32_t sgprs, int32_t vgprs)
{
    pressure.registers[BANK_SGPR] += sgprs;
    pressure.registers[BANK_VGPR] += vgprs;
    return pressure;
}

/* One number to compare pressures by. An SGPR too many costs less than a VGPR. */
static inline int32_t pressure_cost(Pressure pressure)
{
    enum { VGPR_COST = 2 };
    return VGPR_COST * pressure.registers[BANK_VGPR] + pressure.registers[BANK_SGPR];
}

Scheduler schedule_start(Arena *arena, const MirFunction *function);
/* Returns the peak pressure of the block's present order. */
Pressure schedule_measure(Scheduler *s, uint32_t block);

/* Each of these finds a new order, which takes effect only at schedule_adopt_order. */

/* Returns its peak. */
Pressure schedule_order_for_registers(Scheduler *s, uint32_t block);
/* Gives up, and returns false, as soon as the pressure exceeds the limit. */
bool schedule_order_for_latency(Scheduler *s, uint32_t block, Pressure limit);
void schedule_adopt_order(const Scheduler *s);
