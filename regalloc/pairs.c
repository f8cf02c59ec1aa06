/* Dual issue: finds neighbouring instructions that could issue together, and the registers that would part
 * them. These are guesses, since the pairs are formed only after allocation.
 *
 * In this file a *bank* is one of the memories that hold the VGPRs: a VGPR's number modulo 2 or 4. Each can
 * be used once a cycle. So the two halves of a pair must write to different banks, and their first sources
 * must come from different banks, as must their second. Anything else is a *bank conflict*. */
#include "regalloc/pairs.h"

#include "regalloc/constraints.h"
#include "target/legality.h"

enum {
    RESULT_BANKS = 2,
    MOST_SCALARS = 2,     /* the SGPRs and the literal that a pair may read */
    FARTHEST_PARTNER = 8, /* in instructions */
};

/* A bundle conflicts with `other` if it starts `distance` registers after it, modulo `bank_count`. */
struct BankConflict {
    const Bundle *other;
    int distance;
    unsigned bank_count;
    const BankConflict *next;
};

/* ---- Which instructions can pair ---- */

/* An instruction as half of a pair. Zeroed, it cannot be one. */
typedef struct {
    bool can_be_second;
    bool can_be_first;
    bool has_literal;
    uint8_t sgpr_count;
    uint32_t literal;
} Half;

/* An fma may become a v_fmac, and a copy a v_mov. */
static bool has_pairable_opcode(const Target *target, const Instruction *machine)
{
    return target_can_dual(target, machine->opcode, ENCODING_DUAL_Y) || machine->opcode == M_v_fma_f32 ||
           machine->opcode == M_COPY;
}

/* A copy within the VGPRs may yet vanish, but one from an SGPR is sure to stay. */
static Half describe_copy(const MirFunction *function, const Operand *to, const Operand *from)
{
    bool is_move = to->width == 1 && mir_bank(function, to) != mir_bank(function, from);
    return (Half){.can_be_second = is_move, .can_be_first = is_move, .sgpr_count = 1};
}

static Half describe_half(const MirFunction *function, const Instruction *machine)
{
    enum { FIRST_SOURCE = 1, SECOND_SOURCE = 2, ADDEND = 3 };
    const Operand *operands = machine->operands;
    const InstructionInfo *info = instruction_info(machine);
    if (machine->opcode == M_COPY)
        return describe_copy(function, &operands[0], &operands[1]);
    if (!has_pairable_opcode(function->target, machine) || machine->modifiers ||
        !encoding_is_plain(machine->encoding))
        return (Half){0};

    Half half = {.can_be_second = true};
    half.can_be_first =
        machine->opcode == M_v_fma_f32 || target_can_dual(function->target, machine->opcode, ENCODING_DUAL_X);
    /* The second source must be a VGPR, if need be after an exchange with the first. */
    bool can_exchange = machine->opcode != M_v_cndmask_b32 && machine->opcode != M_v_lshlrev_b32;
    bool second_is_legal = info->operand_count == 2; /* a move has none */
    for (unsigned i = FIRST_SOURCE; i < info->operand_count; i++) {
        const Operand *source = &operands[i];
        if (source->flags & (OPERAND_NEG | OPERAND_ABS))
            return (Half){0};
        if (source->kind == OPERAND_IMMEDIATE) {
            if (i == ADDEND || !target_is_inline(source->immediate, DATA_B32)) {
                half.has_literal = true;
                half.literal = (uint32_t)source->immediate;
            }
        } else if (!operand_is_register(source)) {
            return (Half){0};
        } else if (mir_bank(function, source) == BANK_SGPR) {
            half.sgpr_count++;
        } else if (i == SECOND_SOURCE || (i == FIRST_SOURCE && can_exchange)) {
            second_is_legal = true;
        }
    }
    return second_is_legal ? half : (Half){0};
}

/* For two that can each be the second half. A pair has room for one literal, which both may read. */
static bool fit_together(Half x, Half y)
{
    if (!x.can_be_first && !y.can_be_first)
        return false;
    if (x.has_literal && y.has_literal && x.literal != y.literal)
        return false;
    unsigned scalars = x.sgpr_count + y.sgpr_count;
    if (x.has_literal || y.has_literal)
        scalars++;
    return scalars <= MOST_SCALARS;
}

/* ---- The conflicts of one pair ---- */

/* Where an operand lies. `bundle` is NULL unless it is a virtual VGPR. */
typedef struct {
    Bundle *bundle;
    unsigned subregister;
} Vgpr;

static inline Vgpr vgpr_of(const Allocator *a, const Operand *operand)
{
    if (operand->kind != OPERAND_VIRTUAL || regalloc_bundle(a, operand)->bank != BANK_VGPR)
        return (Vgpr){0};
    return (Vgpr){regalloc_bundle(a, operand), regalloc_subregister(a, operand)};
}

static inline bool are_same_vgpr(Vgpr x, Vgpr y)
{
    return x.bundle && x.bundle == y.bundle && x.subregister == y.subregister;
}

static inline void add_conflict(Arena *arena, Vgpr own, Vgpr other, unsigned bank_count)
{
    BankConflict *conflict = ARENA_UNCLEARED(arena, BankConflict, 1);
    int distance = (int)other.subregister - (int)own.subregister;
    *conflict = (BankConflict){other.bundle, distance, bank_count, own.bundle->bank_conflicts};
    own.bundle->bank_conflicts = conflict;
}

static inline void keep_apart(Arena *arena, Vgpr x, Vgpr y, unsigned bank_count)
{
    if (!x.bundle || !y.bundle || x.bundle == y.bundle)
        return;
    add_conflict(arena, x, y, bank_count);
    add_conflict(arena, y, x, bank_count);
}

typedef struct {
    Vgpr first;
    Vgpr second;
} Sources;

/* As the pair will read them: a lone VGPR goes second, except in a move. */
static inline Sources sources_of(const Allocator *a, const Instruction *machine)
{
    Vgpr first = vgpr_of(a, &machine->operands[1]);
    if (instruction_info(machine)->operand_count <= 2)
        return (Sources){.first = first};
    Vgpr second = vgpr_of(a, &machine->operands[2]);
    if (!second.bundle)
        return (Sources){.second = first};
    return (Sources){first, second};
}

static void add_pair(const Allocator *a, const Instruction *earlier, const Instruction *later)
{
    Sources x = sources_of(a, earlier);
    Sources y = sources_of(a, later);
    /* A register conflicts with itself, so one of the two will have to exchange its sources. */
    if (are_same_vgpr(x.first, y.first) || are_same_vgpr(x.second, y.second))
        y = (Sources){y.second, y.first};
    unsigned source_banks = target_dual_source_banks(a->target);
    keep_apart(a->arena, vgpr_of(a, &earlier->operands[0]), vgpr_of(a, &later->operands[0]), RESULT_BANKS);
    keep_apart(a->arena, x.first, y.first, source_banks);
    keep_apart(a->arena, x.second, y.second, source_banks);
}

/* ---- Finding the pairs ---- */

/* The last instruction that has no partner yet. */
typedef struct {
    const Instruction *machine; /* NULL if there is none */
    Half half;
    Vgpr result;
    unsigned distance; /* how many instructions have come since */
} Unpaired;

static bool reads(const Allocator *a, const MirInstruction *reader, Vgpr vgpr)
{
    MIR_EACH_OPERAND (operand, reader)
        if (operand->kind == OPERAND_VIRTUAL && regalloc_bundle(a, operand) == vgpr.bundle &&
            regalloc_subregister(a, operand) == vgpr.subregister && !(operand->flags & OPERAND_DEF))
            return true;
    return false;
}

static void consider(const Allocator *a, Unpaired *unpaired, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    if (unpaired->machine) {
        unpaired->distance++;
        if (unpaired->distance > FARTHEST_PARTNER || reads(a, instruction, unpaired->result))
            unpaired->machine = NULL;
    }
    Half half = describe_half(a->function, machine);
    if (!half.can_be_second)
        return;
    if (unpaired->machine && fit_together(unpaired->half, half)) {
        add_pair(a, unpaired->machine, machine);
        unpaired->machine = NULL;
    } else {
        *unpaired = (Unpaired){machine, half, vgpr_of(a, &machine->operands[0])};
    }
}

void regalloc_find_bank_conflicts(Allocator *a)
{
    if (!a->context->optimize || !target_has(a->target, FEATURE_DUAL_ISSUE) || a->target->wave_size != 32)
        return;
    ARRAY_EACH (b, a->function->blocks) {
        Unpaired unpaired = {0};
        MIR_EACH_INSTRUCTION (instruction, &a->function->blocks.items[b]) {
            bool matters = unpaired.machine || has_pairable_opcode(a->target, &instruction->machine);
            if (matters && !regalloc_is_coalesced_copy(a, &instruction->machine))
                consider(a, &unpaired, instruction);
        }
    }
}

/* ---- Choosing a start ---- */

StartSet regalloc_starts_with_fewest_conflicts(const Bundle *bundle)
{
    /* With four banks the conflict is between sources, and an exchange may yet mend it. */
    enum { COST_WITH_TWO_BANKS = 2, COST_WITH_FOUR_BANKS = 1 };
    unsigned costs[4] = {0}; /* by start, modulo 4 */
    for (const BankConflict *conflict = bundle->bank_conflicts; conflict; conflict = conflict->next) {
        if (conflict->other->assigned == UNASSIGNED)
            continue;
        unsigned start = (unsigned)(conflict->other->assigned + conflict->distance);
        if (conflict->bank_count == 2) {
            costs[start % 4] += COST_WITH_TWO_BANKS;
            costs[(start + 2) % 4] += COST_WITH_TWO_BANKS;
        } else {
            costs[start % 4] += COST_WITH_FOUR_BANKS;
        }
    }
    unsigned least_cost = UINT32_MAX;
    StartSet best = 0;
    for (unsigned start = 0; start < 4; start++) {
        if (!regalloc_may_start_at(bundle->starts, start) || costs[start] > least_cost)
            continue;
        if (costs[start] < least_cost)
            best = 0;
        least_cost = costs[start];
        best |= (StartSet)(1U << start);
    }
    return best;
}
