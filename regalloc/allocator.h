/* The register allocator's terms, and the state that its steps share. regalloc.c runs the steps.
 *
 * Selection names as many *virtual registers* as it likes. Allocation gives each one a physical register of
 * its *bank*, which is the SGPRs or the VGPRs. A virtual register may be a *tuple* of several consecutive
 * registers; a *subregister index* counts those from 0.
 *
 * A register is *live* where it holds a value that may still be read. Time is counted in *positions*, in
 * layout order: an instruction reads at an even position and writes at the next. The positions at which a
 * register is live are its *live range*.
 *
 *     positions   instruction           live range of the result
 *     2, 3        %1 = v_mov 5          [3, 7)
 *     4, 5        %2 = v_mul %1, %1     [5, 7)
 *     6, 7        %3 = v_add %1, %2     [7, ...)
 *
 * Two ranges *interfere* if they hold different values at one position, as %1 and %2 do, and then they need
 * different registers. %3 can take the register of either. The number of registers that are live at a
 * position is the *pressure* there. Where it is more than the bank has, some values are *spilled*: they wait
 * outside the bank, and are reloaded where they are needed. */
#pragma once

#include "regalloc/regalloc.h"

/* ---- Live ranges ---- */

/* The positions from `start` up to, but not including, `end`. */
typedef struct {
    uint32_t start;
    uint32_t end;
    uint32_t value; /* two segments with the same number here hold the same bits wherever both are live */
} Segment;

/* The segments of one 32-bit register. They are in order and do not overlap, and may have holes between. */
typedef ARRAY(Segment) LiveRange;

/* ---- Virtual registers and bundles ---- */

enum { UNASSIGNED = REG_NULL, MAX_TUPLE_WIDTH = 32 };

/* Where alignment lets a tuple start: bit n is set if its first register may be n modulo 4. */
typedef uint8_t StartSet;

typedef struct Hint Hint;                 /* see hints.c */
typedef struct BankConflict BankConflict; /* see pairs.c; its banks are groups within the VGPRs */

/* A *bundle* is a set of virtual registers that are assigned, or spilled, as one. At first each virtual
 * register is a bundle of its own, and coalescing then merges them. The widest member is the *leader*, and
 * the others lie somewhere inside it. */
typedef struct {
    LiveRange *ranges; /* by subregister index */
    uint8_t bank;      /* its exact one */
    uint8_t width;
    StartSet starts;
    bool is_lane_mask; /* it has a bit for each lane, as the result of a vector compare does */
    bool avoids_vcc;   /* an instruction that writes it cannot write vcc */
    Register assigned; /* its first physical register, or UNASSIGNED */
    const Hint *hints;
    const BankConflict *bank_conflicts;
} Bundle;

typedef struct {
    uint32_t leader;         /* of its bundle */
    uint8_t subregister;     /* where it starts within the leader */
    uint32_t first_unit;     /* the index of its first live range in the Allocator's `ranges` */
    const Operand *constant; /* the immediate that it always holds, or NULL */
} VirtualRegister;

/* Two register operands that would do well to share a register, such as the two sides of a copy. */
typedef struct {
    const Operand *to;
    const Operand *from;
} Affinity;

typedef ARRAY(Affinity) AffinityArray;

/* Affinities are listed by priority. A copy's is 1 plus its loop depth, and 0 is for mere preferences. */
enum { PRIORITY_COUNT = 5 };

/* ---- The allocator ---- */

typedef struct {
    uint32_t clobber_position; /* where the callee changes what its convention does not preserve */
    CallingConvention convention;
} CallSite;

typedef struct Pressure Pressure; /* see pressure.h */

typedef struct {
    Context *context;
    MirFunction *function;
    const Target *target;
    uint64_t reserved[REG_COUNT / 64]; /* a bit set of the physical registers that are never assigned */

    /* What spilling has done so far. */
    uint32_t first_temporary; /* virtual registers from here on serve spill code, and are never spilled */
    IndexArray spilled_from;  /* for each of those, the leader of the bundle that it serves */
    IndexArray lane_vgprs;    /* the VGPRs whose lanes hold spilled SGPRs */
    uint32_t lanes_used;
    uint32_t agpr_rounds; /* how often it has tried to spill to AGPRs */

    /* The rest is found anew after each spill, and lives in this arena. */
    Arena *arena;
    uint32_t position_count;
    uint32_t *loop_depths; /* by block: how many loops are around it */
    /* By *register unit*, which is 32 bits of a physical or a virtual register. The first REG_COUNT units are
     * the physical registers, and only those that the code names have a range. */
    LiveRange *ranges;
    IndexArray named;                   /* those physical registers, as a list */
    uint64_t named_set[REG_COUNT / 64]; /* and as a bit set */
    VirtualRegister *registers;
    Bundle *bundles;    /* by leader */
    IndexArray leaders; /* of the bundles, in the order in which the code first mentions them */
    AffinityArray affinities[PRIORITY_COUNT];
    ARRAY(CallSite) calls;
    Pressure *pressure[EXACT_BANK_COUNT]; /* NULL until it is measured */
    bool writes_lanes;                    /* some v_writelane has a virtual result */
} Allocator;

/* ---- The steps, each in the file of its name ---- */

void regalloc_leave_ssa(Context *c, MirFunction *function);
/* Makes a bundle of each virtual register, and finds the live ranges, the affinities and the calls. */
void regalloc_find_liveness(Allocator *a);
/* Merges bundles. Only the affinities that it could not meet remain. */
void regalloc_coalesce(Allocator *a);
/* Sets `assigned` in each bundle of the bank. Returns false if some bundle found no room. */
bool regalloc_assign(Allocator *a, Bank bank);
/* Spills until `slack` registers are free at every position, or as near to that as it can. Returns false if
 * it found nothing to spill. */
bool regalloc_spill(Allocator *a, Bank bank, unsigned slack);

/* The two halves of regalloc_allocate: running the steps, and writing their result into the code. */
Allocator regalloc_choose_registers(Context *c, MirFunction *function);
void regalloc_rewrite(const Allocator *a);

/* ---- Questions that the steps ask ---- */

static inline Register regalloc_first_register(Bank bank)
{
    static const Register firsts[] = {
        [BANK_SGPR] = REG_SGPR0, [BANK_VGPR] = REG_VGPR0, [BANK_AGPR] = REG_AGPR0};
    return firsts[bank];
}

/* One past the last numbered register that the function may use. */
static inline Register regalloc_end_register(const Allocator *a, Bank bank)
{
    return (Register)(regalloc_first_register(bank) + mir_register_goal(a->function, bank));
}

/* Whether virtual registers compete for this one. They never live in exec, m0 or the stack pointer. */
static inline bool regalloc_is_allocatable(const Allocator *a, unsigned reg)
{
    return (reg <= REG_VCC_HI || reg >= REG_VGPR0) && !bitset_has(a->reserved, reg);
}

/* The bundle of a virtual operand. */
static inline Bundle *regalloc_bundle(const Allocator *a, const Operand *operand)
{
    return &a->bundles[a->registers[operand->index].leader];
}

/* The subregister index at which a virtual operand starts within its bundle. */
static inline unsigned regalloc_subregister(const Allocator *a, const Operand *operand)
{
    return a->registers[operand->index].subregister + operand->part;
}

/* The first physical register of a register operand, after assignment. */
static inline unsigned regalloc_assigned(const Allocator *a, const Operand *operand)
{
    if (operand->kind != OPERAND_VIRTUAL)
        return operand->index;
    return regalloc_bundle(a, operand)->assigned + regalloc_subregister(a, operand);
}

/* Whether it is a copy whose two sides coalescing has put in the same place. */
static inline bool regalloc_is_coalesced_copy(const Allocator *a, const Instruction *instruction)
{
    if (instruction->opcode != M_COPY)
        return false;
    const Operand *to = &instruction->operands[0];
    const Operand *from = &instruction->operands[1];
    if (to->kind != OPERAND_VIRTUAL || from->kind != OPERAND_VIRTUAL)
        return false;
    return regalloc_bundle(a, to) == regalloc_bundle(a, from) &&
           regalloc_subregister(a, to) == regalloc_subregister(a, from);
}

/* Whether assignment has left the instruction with nothing to do. */
static inline bool regalloc_is_redundant(const Allocator *a, const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    if (instruction->opcode == M_COPY)
        return regalloc_assigned(a, &operands[0]) == regalloc_assigned(a, &operands[1]);
    return instruction->opcode == M_IMPLICIT_DEF;
}
