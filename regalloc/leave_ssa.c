/* Leaving SSA: every constraint between registers becomes a copy, which coalescing then tries to remove.
 * Copies that are plainly needless are not made at all.
 * Needs:  FORM_SSA.
 * Leaves: FORM_VIRTUAL, in which a tied operand names its instruction's result and every tuple operand is
 *         aligned within its register. */
#include "regalloc/allocator.h"

typedef struct {
    MirBlock *block;
    MirInstruction *instruction;
} Site;

typedef enum { READ = 1 << 0, READ_AGAIN = 1 << 1, READ_BY_COPY = 1 << 2 } Reads;

/* What is known of a register that came in. */
typedef struct {
    Operand *result;        /* its def, if that is its only one and could name any register instead */
    uint32_t block;         /* of that */
    uint16_t accumulations; /* how many matrix instructions have yet to add to it */
    bool is_defined;        /* by something other than IMPLICIT_DEF */
    uint8_t reads;          /* Reads */
} Usage;

typedef struct {
    MirFunction *function;
    Usage *usages;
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
        from.kind == OPERAND_VIRTUAL && from.index < l->register_count && !l->usages[from.index].is_defined;
    MirInstruction *copy = is_undefined ? MIR_NEW(l->function, M_IMPLICIT_DEF, bare(to))
                                        : MIR_NEW(l->function, M_COPY, bare(to), bare(from));
    copy->origin = origin;
    copy->reason = reason;
    mir_insert(block, before, copy);
}

static inline bool is_aligned(const MirFunction *function, const Operand *operand)
{
    return operand->width == 1 || !operand->part ||
           operand->part %
                   register_alignment(function->target, mir_bank(function, operand), operand->width) ==
               0;
}

/* If the source is made in that block for this copy alone, has it made in the destination instead. */
static bool make_in_place(const Lowering *l, const MirBlock *block, Operand to, const Operand *from)
{
    if (from->kind != OPERAND_VIRTUAL)
        return false;
    const Usage *usage = &l->usages[from->index];
    if (!usage->result || usage->reads & READ_AGAIN || &l->function->blocks.items[usage->block] != block ||
        usage->result->width != from->width || mir_bank(l->function, from) != mir_bank(l->function, &to) ||
        !is_aligned(l->function, &to))
        return false;
    *usage->result = operand_with(bare(to), usage->result->flags);
    return true;
}

/* The predecessors write a fresh register rather than the result. So the PHIs of a loop cannot disturb each
 * other, and a lane that takes another edge out of the predecessor loses nothing. Without a back edge a lane
 * never needs the old result again, but a register of one def is still the better source for copies. */
static void lower_phi(const Lowering *l, Site site)
{
    static const char reason[] = "A PHI's input and result could not share a register.";
    MirInstruction *phi = site.instruction;
    const Operand *operands = phi->machine.operands;
    Bank bank = mir_bank(l->function, operands);
    bool needs_carrier = bank == BANK_SGPR || l->usages[operands->index].reads & READ_BY_COPY;
    for (unsigned i = 1; i < phi->machine.operand_count; i += 2)
        needs_carrier |= &l->function->blocks.items[operands[i + 1].index] >= site.block;
    Operand carrier = needs_carrier ? mir_new_register(l->function, bank, operands->width) : operands[0];
    for (unsigned i = 1; i < phi->machine.operand_count; i += 2) {
        MirBlock *from = &l->function->blocks.items[operands[i + 1].index];
        if (!make_in_place(l, from, carrier, &operands[i]))
            insert_copy(l, from, mir_first_terminator(from), carrier, operands[i], phi->origin, reason);
    }
    if (needs_carrier)
        insert_copy(l, site.block, phi, operands[0], carrier, phi->origin, reason);
    mir_remove(site.block, phi);
}

static void lower_sequence(const Lowering *l, Site site)
{
    MirInstruction *sequence = site.instruction;
    const Operand *operands = sequence->machine.operands;
    for (unsigned i = 1, part = 0; i < sequence->machine.operand_count; part += operands[i++].width) {
        Operand to = operand_part(operands[0], part, operands[i].width);
        if (!make_in_place(l, site.block, to, &operands[i]))
            insert_copy(l, site.block, sequence, to, operands[i], sequence->origin,
                        "The parts of a tuple must lie in consecutive registers.");
    }
    mir_remove(site.block, sequence);
}

static bool has_accumulator(const MirFunction *function, const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    return instruction_has(instruction, MATRIX) && operands[3].kind == OPERAND_VIRTUAL &&
           mir_bank(function, &operands[3]) == BANK_VGPR && operands[3].width == operands[0].width;
}

/* A matrix instruction may overwrite its accumulator, which saves a tuple unless a later one needs it too. */
static bool is_tied(const Lowering *l, const Instruction *instruction, const Operand *operand)
{
    return operand->flags & OPERAND_TIED ||
           (operand == &instruction->operands[3] && has_accumulator(l->function, instruction) &&
            l->usages[operand->index].accumulations-- == 1);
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
        } else if (!is_aligned(l->function, operand)) {
            moved = mir_new_register(l->function, mir_bank(l->function, operand), operand->width);
            reason = "A tuple must start at an aligned register.";
        } else {
            continue;
        }
        insert_copy(l, site.block, instruction, moved, *operand, instruction->origin, reason);
        *operand = operand_with(moved, operand->flags);
    }
}

/* Notes how the instruction uses its registers, and returns whether it has to be lowered. */
static bool survey(const Lowering *l, const MirInstruction *instruction, uint32_t block)
{
    const Instruction *machine = &instruction->machine;
    const InstructionInfo *info = instruction_info(machine);
    bool is_pseudo = info->format == FORMAT_PSEUDO, defines = machine->opcode != M_IMPLICIT_DEF;
    bool needs_copies = machine->opcode == M_PHI || machine->opcode == M_REG_SEQUENCE;
    if (info->effects & MATRIX && has_accumulator(l->function, machine)) {
        l->usages[machine->operands[3].index].accumulations++;
        needs_copies = true;
    }
    Usage *usages = l->usages;
    uint8_t read = is_pseudo || needs_copies ? READ | READ_BY_COPY : READ;
    for (Operand *operand = machine->operands + machine->operand_count; operand != machine->operands;) {
        if ((--operand)->kind != OPERAND_VIRTUAL)
            continue;
        Usage *usage = &usages[operand->index];
        if (operand->flags & OPERAND_DEF) {
            usage->result = usage->is_defined || read & READ_BY_COPY ? NULL : operand;
            usage->block = block;
            usage->is_defined |= defines;
            continue;
        }
        if (operand->flags & OPERAND_TIED || (!is_aligned(l->function, operand) && !is_pseudo)) {
            needs_copies = true;
            read |= READ_BY_COPY;
        }
        usage->reads |= read | (usage->reads & READ) * READ_AGAIN;
    }
    return needs_copies;
}

void regalloc_leave_ssa(Context *c, MirFunction *function)
{
    Lowering l = {function, ARENA_ARRAY(&c->scratch, Usage, function->registers.count),
                  function->registers.count};
    ARRAY(Site) sites = {0};
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            if (survey(&l, instruction, b))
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
