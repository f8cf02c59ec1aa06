/* What the allocator's steps share. They run in this order, and again after any spilling:
 *
 *   leave_ssa.c   PHIs, REG_SEQUENCEs and tied operands become copies (once)
 *   liveness.c    finds where each 32-bit part of each register holds a value
 *   coalesce.c    joins the two sides of a copy into one group, so that the copy vanishes
 *   pairs.c       notes which registers should lie in different banks, for dual issue; assign.c calls it
 *   spill.c       chooses groups to evict where too many are live; spill_code.c moves them
 *   assign.c      gives each group a register
 *
 * Time is counted in positions. An instruction reads at an even one and writes at the next. */
#pragma once

#include "regalloc/regalloc.h"

/* The positions from `start` up to, but not including, `end`. Segments of equal `value` hold the same bits
 * wherever both are live, so they may share a register even if they overlap. */
typedef struct {
    uint32_t start, end, value;
} Segment;

/* In order, and disjoint. */
typedef ARRAY(Segment) Range;

/* A virtual register. A group is led by its widest member, and the others lie somewhere inside that one.
 * The leader's ranges, `bases` and `home` stand for the whole group. */
typedef struct {
    uint32_t first_part; /* its ranges start here */
    uint32_t leader;
    uint8_t offset; /* from the leader's first part */
    uint8_t bank, width;
    uint8_t bases; /* bit n is set if alignment lets it start at a register that is n modulo 4 */
    bool is_lane_mask;
    Register home;
    const Operand *constant; /* the immediate that it always holds, or NULL */
} Variable;

/* Two register operands that would do well to share a register. */
typedef struct {
    const Operand *to, *from;
} Affinity;

typedef ARRAY(Affinity) AffinityArray;

/* Two groups of VGPRs. For their instructions to pair, `x` should not start `distance` registers after `y`,
 * modulo 2 or 4. */
typedef struct {
    uint32_t x, y;
    int16_t distance;
    uint8_t modulus;
} Rivalry;

enum { RANK_COUNT = 5, MAX_TUPLE_WIDTH = 32 };

typedef struct {
    uint32_t clobber_position;
    CallingConvention convention;
} CallSite;

typedef struct {
    Context *context;
    MirFunction *function;
    const Target *target;
    uint64_t reserved[REG_COUNT / 64];
    uint32_t first_temporary; /* virtual registers from here on serve spill code, and are never spilled */
    IndexArray spilled_from;  /* for each of those, the leader of the group that it serves */
    IndexArray lane_vgprs;    /* they hold spilled SGPRs */
    uint32_t lanes_used;

    /* The rest is found anew in each round, and lives in the scratch arena. */
    Arena *arena;
    uint32_t position_count;
    uint32_t *loop_depths; /* of each block */
    Variable *variables;
    Range *ranges;                  /* of each part. The first REG_COUNT parts are the physical registers. */
    IndexArray physicals;           /* those of them that the code names; no other has a range */
    uint64_t named[REG_COUNT / 64]; /* the same, as a set */
    IndexArray groups;              /* the leaders, in the order in which they come to life */
    AffinityArray affinities[RANK_COUNT]; /* the highest rank is served first */
    ARRAY(Rivalry) rivalries;
    ARRAY(CallSite) calls;
    bool writes_lanes; /* of a virtual register, by v_writelane */
} Allocator;

static inline Register regalloc_first_register(Bank bank)
{
    return bank == BANK_VGPR ? REG_VGPR0 : REG_SGPR0;
}

/* One past the last numbered register that the function may use. */
static inline Register regalloc_end_register(const Allocator *a, Bank bank)
{
    return (Register)(regalloc_first_register(bank) + mir_register_goal(a->function, bank));
}

/* Whether virtual registers compete for it. They never live in exec, m0 or the stack pointer. */
static inline bool regalloc_manages(const Allocator *a, unsigned reg)
{
    return (reg <= REG_VCC_HI || reg >= REG_VGPR0) && !bitset_has(a->reserved, reg);
}

/* Where a virtual operand lies within its group. */
static inline unsigned regalloc_column(const Allocator *a, const Operand *operand)
{
    return a->variables[operand->index].offset + operand->part;
}

static inline Variable *regalloc_group(const Allocator *a, const Operand *operand)
{
    return &a->variables[a->variables[operand->index].leader];
}

static inline Range *regalloc_ranges(const Allocator *a, const Variable *group)
{
    return &a->ranges[group->first_part];
}

/* From the group's first position to its last. */
static inline Segment regalloc_life(const Allocator *a, const Variable *group)
{
    Segment life = {UINT32_MAX, 0, 0};
    for (const Range *range = regalloc_ranges(a, group), *end = range + group->width; range < end; range++) {
        if (range->count) {
            life.start = MIN(life.start, range->items[0].start);
            life.end = MAX(life.end, ARRAY_LAST(*range).end);
        }
    }
    return life;
}

/* Whether it is a copy that coalescing has made idle. */
static inline bool regalloc_is_inner_copy(const Allocator *a, const Instruction *instruction)
{
    const Operand *to = instruction->operands, *from = to + 1;
    return instruction->opcode == M_COPY && to->kind == OPERAND_VIRTUAL && from->kind == OPERAND_VIRTUAL &&
           regalloc_group(a, to) == regalloc_group(a, from) &&
           regalloc_column(a, to) == regalloc_column(a, from);
}

/* The first register of a register operand, after assignment. */
static inline unsigned regalloc_home(const Allocator *a, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL ? regalloc_group(a, operand)->home + regalloc_column(a, operand)
                                            : operand->index;
}

/* Whether assignment has left it with nothing to do. */
static inline bool regalloc_is_idle(const Allocator *a, const Instruction *instruction)
{
    return instruction->opcode == M_IMPLICIT_DEF ||
           (instruction->opcode == M_COPY &&
            regalloc_home(a, &instruction->operands[0]) == regalloc_home(a, &instruction->operands[1]));
}

#define REGALLOC_OUT_OF_LANES                                                                                \
    "more scalar values and lane masks are live at once than the VGPRs' lanes can hold"

/* Fails because the function is past a limit. */
_Noreturn void regalloc_refuse(const Allocator *a, const char *why);

void regalloc_leave_ssa(Context *c, MirFunction *function);
void regalloc_find_liveness(Allocator *a);
/* Afterwards each variable names its leader directly, and only the unmet affinities remain. */
void regalloc_coalesce(Allocator *a);
void regalloc_find_pairs(Allocator *a);

typedef struct {
    unsigned peak; /* the most registers that hold a value at once */
    bool fits;     /* false if no assignment can exist */
} Pressure;

Pressure regalloc_measure_pressure(const Allocator *a, Bank bank);
/* Spills until `slack` registers are free everywhere, or as near as it can. Returns whether the code changed.
 */
bool regalloc_spill(Allocator *a, Bank bank, unsigned slack);

/* How many registers spill code may fill ahead of need, or keep for another use. */
static inline unsigned regalloc_stretch_room(const Allocator *a, Bank bank)
{
    return (regalloc_end_register(a, bank) - regalloc_first_register(bank)) / 20U;
}

typedef struct {
    bool is_spilled;
    const MirInstruction *constant; /* a move that can be repeated, in which case no slot is needed */
    uint32_t slot;                  /* counted in registers, from the first slot of this round */
} Eviction;

/* `evictions` has an entry for each variable; those of the leaders count. */
void regalloc_insert_spill_code(Allocator *a, Bank bank, const Eviction *evictions, uint32_t slot_count);
/* A VGPR's inactive lanes may hold another value, or the caller's, and v_writelane could destroy it. So each
 * is given a VGPR that holds nothing else. */
void regalloc_isolate_lane_writes(Allocator *a);

/* Sets the `home` of each group of the bank. False if some group found no room. */
bool regalloc_assign(Allocator *a, Bank bank);

RegallocChart regalloc_draw_chart(const Allocator *a);
