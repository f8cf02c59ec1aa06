/* Leaving SSA: every constraint between registers becomes a copy, which coalescing then tries to remove.
 * Needs:  FORM_SSA.
 * Leaves: FORM_VIRTUAL, in which a tied operand names its instruction's result and every tuple operand is
 *         aligned within its register. */
#include "regalloc/allocator.h"

typedef struct {
    MirBlock *block;
    MirInstruction *instruction;
} Site;

typedef struct {
    MirFunction *function;
    bool *is_defined;        /* by something other than IMPLICIT_DEF; covers the registers that came in */
    uint32_t *accumulations; /* how many matrix instructions have yet to add to each */
    uint32_t register_count;
} Lowering;

static Operand bare(Operand operand)
{
    operand.flags = 0;
    return operand;
}

/* An undefined source is not copied, so that it need not stay live. */
static void insert_copy(const Lowering *l, MirBlock *block, MirInstruction *before, Operand to, Operand from,
                        Location origin, const char *reason)
{
    bool is_undefined =
        from.kind == OPERAND_VIRTUAL && from.index < l->register_count && !l->is_defined[from.index];
    MirInstruction *copy = is_undefined ? MIR_NEW(l->function, M_IMPLICIT_DEF, bare(to))
                                        : MIR_NEW(l->function, M_COPY, bare(to), bare(from));
    copy->origin = origin;
    copy->reason = reason;
    mir_insert(block, before, copy);
}

/* The predecessors write a fresh register rather than the result. So the PHIs of a block cannot disturb each
 * other, and a lane that takes another edge out of the predecessor loses nothing. */
static void lower_phi(const Lowering *l, Site site)
{
    static const char reason[] = "A PHI's input and result could not share a register.";
    MirInstruction *phi = site.instruction;
    const Operand *operands = phi->machine.operands;
    Operand carrier = mir_new_register(l->function, mir_bank(l->function, &operands[0]), operands[0].width);
    for (unsigned i = 1; i < phi->machine.operand_count; i += 2) {
        MirBlock *from = &l->function->blocks.items[operands[i + 1].index];
        insert_copy(l, from, mir_first_terminator(from), carrier, operands[i], phi->origin, reason);
    }
    insert_copy(l, site.block, phi, operands[0], carrier, phi->origin, reason);
    mir_remove(site.block, phi);
}

static void lower_sequence(const Lowering *l, Site site)
{
    MirInstruction *sequence = site.instruction;
    const Operand *operands = sequence->machine.operands;
    for (unsigned i = 1, part = 0; i < sequence->machine.operand_count; part += operands[i++].width)
        insert_copy(l, site.block, sequence, operand_part(operands[0], part, operands[i].width), operands[i],
                    sequence->origin, "The parts of a tuple must lie in consecutive registers.");
    mir_remove(site.block, sequence);
}

static bool is_accumulator(const MirFunction *function, const Instruction *instruction,
                           const Operand *operand)
{
    return operand == &instruction->operands[3] && instruction_has(instruction, MATRIX) &&
           mir_bank(function, operand) == BANK_VGPR && operand->width == instruction->operands[0].width;
}

/* A matrix instruction may overwrite its accumulator, which saves a tuple unless a later one needs it too. */
static bool is_tied(const Lowering *l, const Instruction *instruction, const Operand *operand)
{
    return operand->flags & OPERAND_TIED ||
           (is_accumulator(l->function, instruction, operand) && l->accumulations[operand->index]-- == 1);
}

static bool is_misaligned(const MirFunction *function, const Instruction *instruction, const Operand *operand)
{
    return operand->part && operand->width > 1 && instruction_info(instruction)->format != FORMAT_PSEUDO &&
           operand->part % register_alignment(function->target, mir_bank(function, operand), operand->width);
}

static void lower_operands(const Lowering *l, Site site)
{
    MirInstruction *instruction = site.instruction;
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL || operand->flags & OPERAND_DEF)
            continue;
        Operand moved;
        const char *reason;
        if (is_tied(l, &instruction->machine, operand)) {
            moved = bare(instruction->machine.operands[0]);
            reason = "The next instruction overwrites this input, which is needed again.";
        } else if (is_misaligned(l->function, &instruction->machine, operand)) {
            moved = mir_new_register(l->function, mir_bank(l->function, operand), operand->width);
            reason = "A tuple must start at an aligned register.";
        } else {
            continue;
        }
        insert_copy(l, site.block, instruction, moved, *operand, instruction->origin, reason);
        *operand = operand_with(moved, operand->flags);
    }
}

/* Notes the instruction's results, and returns whether it has to be lowered. */
static bool survey(const Lowering *l, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    bool needs_copies = machine->opcode == M_PHI || machine->opcode == M_REG_SEQUENCE;
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL)
            continue;
        if (operand->flags & OPERAND_DEF) {
            l->is_defined[operand->index] |= machine->opcode != M_IMPLICIT_DEF;
        } else if (is_accumulator(l->function, machine, operand)) {
            l->accumulations[operand->index]++;
            needs_copies = true;
        } else {
            needs_copies |= operand->flags & OPERAND_TIED || is_misaligned(l->function, machine, operand);
        }
    }
    return needs_copies;
}

void regalloc_leave_ssa(Context *c, MirFunction *function)
{
    uint32_t count = function->registers.count;
    Lowering l = {function, ARENA_ARRAY(&c->scratch, bool, count), ARENA_ARRAY(&c->scratch, uint32_t, count),
                  count};
    ARRAY(Site) sites = {0};
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            if (survey(&l, instruction))
                ARRAY_PUSH(&c->scratch, sites, (Site){&function->blocks.items[b], instruction});

    ARRAY_EACH (i, sites) {
        switch (sites.items[i].instruction->machine.opcode) {
        case M_PHI: lower_phi(&l, sites.items[i]); break;
        case M_REG_SEQUENCE: lower_sequence(&l, sites.items[i]); break;
        default: lower_operands(&l, sites.items[i]); break;
        }
    }
    function->form = FORM_VIRTUAL;
}
