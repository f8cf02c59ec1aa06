/* Dual issue: finds neighbouring instructions that could issue together, and lists the operands that must
 * then lie in different banks. A VGPR's bank is its number modulo 2 or 4, as the target says. These
 * are guesses: optimize/pairing.c forms the pairs. */
#include "regalloc/allocator.h"

#include "target/legality.h"

/* Zeroed, it cannot be half of a pair. */
typedef struct {
    bool can_follow, can_lead;
    bool has_literal;
    uint8_t sgpr_count;
    uint32_t literal;
} Half;

static bool may_be_half(const Target *target, const Instruction *machine)
{
    return target_can_dual(target, machine->opcode, ENCODING_DUAL_Y) || machine->opcode == M_v_fma_f32 ||
           machine->opcode == M_COPY;
}

static Half describe_half(const MirFunction *function, const Instruction *machine)
{
    const Operand *operands = machine->operands;
    const InstructionInfo *info = instruction_info(machine);
    if (machine->opcode == M_COPY) {
        bool moves = operands->width == 1 && mir_bank(function, operands) != mir_bank(function, operands + 1);
        return (Half){moves, moves, .sgpr_count = 1};
    }
    if (!may_be_half(function->target, machine) || machine->modifiers || machine->encoding > ENCODING_E64)
        return (Half){0};
    Half half = {true, machine->opcode == M_v_fma_f32 ||
                           target_can_dual(function->target, machine->opcode, ENCODING_DUAL_X)};
    unsigned vgprs = 0; /* a bit for each source */
    for (unsigned i = 1; i < info->operand_count; i++) {
        if (operands[i].flags & (OPERAND_NEG | OPERAND_ABS) || operands[i].kind > OPERAND_IMMEDIATE)
            return (Half){0};
        if (operands[i].kind == OPERAND_IMMEDIATE) {
            if (i == 3 || !target_is_inline(operands[i].immediate, DATA_B32)) {
                half.has_literal = true;
                half.literal = (uint32_t)operands[i].immediate;
            }
        } else if (mir_bank(function, &operands[i]) == BANK_VGPR) {
            vgprs |= 1U << i;
        } else {
            half.sgpr_count++;
        }
    }
    /* The second source must be a VGPR, if need be after an exchange. */
    bool is_ordered = machine->opcode == M_v_cndmask_b32 || machine->opcode == M_v_lshlrev_b32;
    return info->operand_count == 2 || vgprs & (is_ordered ? 4 : 6) ? half : (Half){0};
}

/* For two that can follow. */
static bool fit_together(Half x, Half y)
{
    return (x.can_lead || y.can_lead) && !(x.has_literal && y.has_literal && x.literal != y.literal) &&
           x.sgpr_count + y.sgpr_count + (x.has_literal || y.has_literal) <= 2;
}

enum { NO_VGPR = UINT32_MAX };

/* Where a VGPR operand lies. */
typedef struct {
    uint32_t group, column;
} Seat;

typedef struct {
    Allocator *a;
    const Instruction *waiting; /* the last instruction that has no partner yet, or NULL */
    Half half;
    Seat result;
    unsigned distance; /* from it */
} Pairer;

static inline Seat seat_of(const Allocator *a, const Operand *operand)
{
    if (operand->kind != OPERAND_VIRTUAL || a->variables[operand->index].bank != BANK_VGPR)
        return (Seat){NO_VGPR};
    return (Seat){a->variables[operand->index].leader, regalloc_column(a, operand)};
}

static inline bool are_one_register(Seat x, Seat y)
{
    return x.group == y.group && x.column == y.column && x.group != NO_VGPR;
}

static inline void add_rivals(Allocator *a, Seat x, Seat y, uint8_t modulus)
{
    if (x.group != NO_VGPR && y.group != NO_VGPR && x.group != y.group)
        ARRAY_PUSH(a->arena, a->rivalries,
                   (Rivalry){x.group, y.group, (int16_t)((int)y.column - (int)x.column), modulus});
}

/* A lone VGPR goes second, except in a move. */
static inline void find_ports(const Allocator *a, const Instruction *machine, Seat ports[2])
{
    ports[0] = seat_of(a, &machine->operands[1]);
    ports[1] = (Seat){NO_VGPR};
    if (instruction_info(machine)->operand_count > 2) {
        Seat second = seat_of(a, &machine->operands[2]);
        ports[1] = second.group == NO_VGPR ? ports[0] : second;
        ports[0] = second.group == NO_VGPR ? second : ports[0];
    }
}

static void add_pair(const Pairer *p, const Instruction *partner)
{
    Seat x[2], y[2];
    find_ports(p->a, p->waiting, x);
    find_ports(p->a, partner, y);
    bool crossed = are_one_register(x[0], y[0]) || are_one_register(x[1], y[1]);
    add_rivals(p->a, p->result, seat_of(p->a, partner->operands), 2);
    uint8_t banks = (uint8_t)target_dual_source_banks(p->a->target);
    add_rivals(p->a, x[0], y[crossed], banks);
    add_rivals(p->a, x[1], y[!crossed], banks);
}

static bool reads_result(const Pairer *p, const MirInstruction *reader)
{
    MIR_EACH_OPERAND (operand, reader)
        if (operand->kind == OPERAND_VIRTUAL && p->a->variables[operand->index].leader == p->result.group &&
            regalloc_column(p->a, operand) == p->result.column && !(operand->flags & OPERAND_DEF))
            return true;
    return false;
}

static void consider(Pairer *p, const MirInstruction *instruction)
{
    enum { REACH = 8 };
    const Instruction *machine = &instruction->machine;
    Half half = describe_half(p->a->function, machine);
    if (p->waiting && (++p->distance > REACH || reads_result(p, instruction)))
        p->waiting = NULL;
    if (!half.can_follow)
        return;
    if (p->waiting && fit_together(p->half, half)) {
        add_pair(p, machine);
        p->waiting = NULL;
    } else {
        *p = (Pairer){p->a, machine, half, seat_of(p->a, machine->operands)};
    }
}

void regalloc_find_pairs(Allocator *a)
{
    memset(&a->rivalries, 0, sizeof a->rivalries);
    if (!a->context->optimize || !target_has(a->target, FEATURE_DUAL_ISSUE) || a->target->wave_size != 32)
        return;
    ARRAY_EACH (b, a->function->blocks) {
        Pairer p = {a};
        MIR_EACH_INSTRUCTION (instruction, &a->function->blocks.items[b])
            if ((p.waiting || may_be_half(a->target, &instruction->machine)) &&
                !regalloc_is_inner_copy(a, &instruction->machine))
                consider(&p, instruction);
    }
}
