/* Dual issue: finds neighbouring instructions that could issue together, and lists the operands that must
 * then lie in different banks. A VGPR's bank is its number modulo 4; results and addends have only two. These
 * are guesses: emit/pairing.c forms the pairs. */
#include "regalloc/allocator.h"

#include "target/legality.h"

/* Zeroed, it cannot be half of a pair. */
typedef struct {
    bool can_follow, can_lead;
    bool has_literal;
    uint8_t sgpr_count;
    uint32_t literal;
} Half;

static bool may_be_half(const Instruction *machine)
{
    return instruction_info(machine)->dual || machine->opcode == M_v_fma_f32 || machine->opcode == M_COPY;
}

static Half describe_half(const MirFunction *function, const Instruction *machine)
{
    const Operand *operands = machine->operands;
    const InstructionInfo *info = instruction_info(machine);
    if (machine->opcode == M_COPY) {
        bool moves = operands->width == 1 && mir_bank(function, operands) != mir_bank(function, operands + 1);
        return (Half){moves, moves, .sgpr_count = 1};
    }
    if (!may_be_half(machine) || machine->modifiers || machine->encoding > ENCODING_E64)
        return (Half){0};
    Half half = {true, !info->dual || instruction_can_dual(info, ENCODING_DUAL_X)};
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

static bool fit_together(Half x, Half y)
{
    return x.can_follow && y.can_follow && (x.can_lead || y.can_lead) &&
           !(x.has_literal && y.has_literal && x.literal != y.literal) &&
           x.sgpr_count + y.sgpr_count + (x.has_literal || y.has_literal) <= 2;
}

typedef struct {
    Allocator *a;
    const Instruction *waiting; /* the last instruction that has no partner yet, or NULL */
    Half half;
    unsigned distance; /* from it */
} Pairer;

static bool is_vgpr(const Allocator *a, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL && a->variables[operand->index].bank == BANK_VGPR;
}

static bool are_one_register(const Allocator *a, const Operand *x, const Operand *y)
{
    return is_vgpr(a, x) && is_vgpr(a, y) && regalloc_group(a, x) == regalloc_group(a, y) &&
           regalloc_column(a, x) == regalloc_column(a, y);
}

static void add_rivals(Allocator *a, const Operand *x, const Operand *y, uint8_t modulus)
{
    if (is_vgpr(a, x) && is_vgpr(a, y) && regalloc_group(a, x) != regalloc_group(a, y))
        ARRAY_PUSH(a->arena, a->rivalries, (Rivalry){x, y, modulus});
}

static const Operand *source(const Instruction *machine, unsigned port)
{
    static const Operand none = {.kind = OPERAND_NONE};
    return port + 1 < instruction_info(machine)->operand_count ? &machine->operands[port + 1] : &none;
}

static void add_pair(Allocator *a, const Instruction *x, const Instruction *y)
{
    add_rivals(a, x->operands, y->operands, 2);
    const Operand *ports[2][2] = {{source(x, 0), source(x, 1)}, {source(y, 0), source(y, 1)}};
    for (unsigned half = 0; half < 2; half++) /* a lone VGPR goes second, except in a move */
        if (!is_vgpr(a, ports[half][1]) && ports[half][1]->kind != OPERAND_NONE)
            ports[half][1] = ports[half][0], ports[half][0] = source(half ? y : x, 1);
    bool crossed =
        are_one_register(a, ports[0][0], ports[1][0]) || are_one_register(a, ports[0][1], ports[1][1]);
    add_rivals(a, ports[0][0], ports[1][crossed], 4);
    add_rivals(a, ports[0][1], ports[1][!crossed], 4);
}

static bool reads_result(const Allocator *a, const MirInstruction *reader, const Instruction *writer)
{
    MIR_EACH_OPERAND (operand, reader)
        if (!(operand->flags & OPERAND_DEF) && are_one_register(a, operand, writer->operands))
            return true;
    return false;
}

static void consider(Pairer *p, const MirInstruction *instruction)
{
    enum { REACH = 8 };
    const Instruction *machine = &instruction->machine;
    if (p->waiting && (++p->distance > REACH || reads_result(p->a, instruction, p->waiting)))
        p->waiting = NULL;
    Half half = describe_half(p->a->function, machine);
    if (p->waiting && fit_together(p->half, half)) {
        add_pair(p->a, p->waiting, machine);
        p->waiting = NULL;
    } else if (half.can_follow) {
        *p = (Pairer){p->a, machine, half};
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
            if ((p.waiting || may_be_half(&instruction->machine)) &&
                !regalloc_is_inner_copy(a, &instruction->machine))
                consider(&p, instruction);
    }
}
