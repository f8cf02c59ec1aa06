/* Leaving SSA: turns each demand that two values lie in the same register into a copy.
 * Needs:  FORM_SSA.
 * Leaves: FORM_VIRTUAL, in which a tied operand names its instruction's result and every tuple operand is
 *         aligned within its register.
 *
 * A PHI is removed by Sreedhar's first method: each predecessor copies its input to a new register, the
 * *carrier*, and the PHI becomes a copy from that.
 *
 *     bb.1:  %1 = ...                      bb.1:  %1 = ...;  %9 = COPY %1
 *     bb.2:  %2 = ...                =>    bb.2:  %2 = ...;  %9 = COPY %2
 *     bb.3:  %3 = PHI %1, %2               bb.3:  %3 = COPY %9
 *
 * The carrier lets a predecessor hand over the next value while the PHI's old result is still needed, as at
 * the end of a loop. The copies cost nothing if %1, %2, %9 and %3 all get one register, which coalescing
 * arranges unless they interfere or differ in bank.
 *
 * The other demands are simpler. A *tied* input is one that the instruction overwrites with its result, and
 * some tuples must be *aligned*, which is to start at a multiple of 2 or 4.
 *
 *     %3 = REG_SEQUENCE %1, %2       =>    %3.sub0 = COPY %1;  %3.sub1 = COPY %2
 *     %2 = op tied %1                =>    %2 = COPY %1;  %2 = op tied %2
 *     op %1.sub1_sub2, misaligned    =>    %9 = COPY %1.sub1_sub2;  op %9
 *
 * Coalescing removes most of these copies again. Those that are plainly needless are not made at all. */
#include "mir/assembly.h"
#include "regalloc/accumulators.h"
#include "regalloc/allocator.h"
#include "regalloc/constraints.h"

/* How the SSA code uses one virtual register. */
typedef struct {
    Operand *movable_def; /* its only def, if that could just as well write another register; else NULL */
    uint32_t def_block;
    bool is_defined; /* by something other than IMPLICIT_DEF */
    bool is_read;
    bool is_read_again;
    bool is_read_by_copy; /* by an instruction that is a copy, or will need one */
} Usage;

/* An instruction that needs copies. */
typedef struct {
    uint32_t block;
    MirInstruction *instruction;
} Site;

typedef struct {
    Arena *arena;
    MirFunction *function;
    uint32_t ssa_register_count; /* later registers are this pass's own, and have no Usage */
    Usage *usages;
    Accumulators accumulators;
} Lowering;

/* ---- Surveying the code ---- */

static void note_def(Usage *usage, Operand *def, Opcode opcode, uint32_t block, bool involves_copy)
{
    bool is_movable = !usage->is_defined && !involves_copy;
    usage->movable_def = is_movable ? def : NULL;
    usage->def_block = block;
    if (opcode != M_IMPLICIT_DEF)
        usage->is_defined = true;
}

static void note_read(Usage *usage, bool involves_copy)
{
    usage->is_read_again = usage->is_read;
    usage->is_read = true;
    if (involves_copy)
        usage->is_read_by_copy = true;
}

/* Whether the source must be in the result's register. A buffer atomic gives the old value in place of its
 * data. */
static inline bool is_tied(const Instruction *machine, const Operand *source)
{
    if (source->flags & OPERAND_TIED)
        return true;
    return source == &machine->operands[1] && instruction_info(machine)->operands[0].slot == SLOT_ECHO &&
           instruction_has_result(machine);
}

/* Notes how the instruction uses its registers, and returns whether it needs copies. */
static bool survey(Lowering *l, const Instruction *machine, uint32_t block)
{
    bool is_pseudo = instruction_info(machine)->format == FORMAT_PSEUDO;
    bool needs_copies = machine->opcode == M_PHI || machine->opcode == M_REG_SEQUENCE;
    if (accumulator_count_use(&l->accumulators, l->arena, l->function, machine))
        needs_copies = true;
    bool involves_copy = is_pseudo || needs_copies;

    /* This goes backwards so as to meet the results last, when all is known of the sources. */
    Usage *usages = l->usages;
    for (Operand *operand = machine->operands + machine->operand_count; operand != machine->operands;) {
        operand--;
        if (operand->kind != OPERAND_VIRTUAL)
            continue;
        if (operand->flags & OPERAND_DEF) {
            note_def(&usages[operand->index], operand, machine->opcode, block, involves_copy);
            continue;
        }
        if (is_tied(machine, operand) || (!regalloc_is_aligned(l->function, operand) && !is_pseudo)) {
            needs_copies = true;
            involves_copy = true;
        }
        note_read(&usages[operand->index], involves_copy);
    }
    return needs_copies;
}

/* ---- Making copies ---- */

static Operand without_flags(Operand operand)
{
    operand.flags = 0;
    return operand;
}

static bool is_undefined(const Lowering *l, Operand operand)
{
    return operand.kind == OPERAND_VIRTUAL && operand.index < l->ssa_register_count &&
           !l->usages[operand.index].is_defined;
}

/* A copy on behalf of the site's instruction, in no block yet. An undefined source is not copied, so that it
 * need not stay live. */
static MirInstruction *new_copy(const Lowering *l, Site site, Operand to, Operand from, const char *reason)
{
    MirInstruction *copy;
    if (is_undefined(l, from))
        copy = MIR_NEW(l->function, M_IMPLICIT_DEF, without_flags(to));
    else
        copy = MIR_NEW(l->function, M_COPY, without_flags(to), without_flags(from));
    copy->origin = site.instruction->origin;
    copy->reason = reason;
    return copy;
}

static void copy_before(const Lowering *l, Site site, Operand to, Operand from, const char *reason)
{
    MirBlock *block = &l->function->blocks.items[site.block];
    mir_insert(block, site.instruction, new_copy(l, site, to, from, reason));
}

/* If `from` is computed in this block only to be copied to `to`, its def can write `to` directly. Returns
 * whether it has been changed to do so. */
static bool redirect_def(const Lowering *l, uint32_t block, Operand to, const Operand *from)
{
    if (from->kind != OPERAND_VIRTUAL)
        return false;
    const Usage *usage = &l->usages[from->index];
    Operand *def = usage->movable_def;
    if (!def || usage->is_read_again || usage->def_block != block || def->width != from->width)
        return false;
    if (mir_exact_bank(l->function, from) != mir_exact_bank(l->function, &to) ||
        !regalloc_is_aligned(l->function, &to))
        return false;
    *def = operand_with(without_flags(to), def->flags);
    return true;
}

/* ---- The three kinds of site ---- */

/* Whether it would be wrong, or worse, for the predecessors to write the PHI's result itself. */
static bool needs_carrier(const Lowering *l, Site site)
{
    const Instruction *phi = &site.instruction->machine;
    const Operand *result = &phi->operands[0];
    /* At the end of a loop the old result may still be needed, by another PHI or by a lane that leaves. */
    MIR_EACH_PHI_INPUT (input, phi)
        if (mir_phi_predecessor(input) >= site.block)
            return true;
    /* All lanes share an SGPR, so the same goes for it on any edge. */
    if (mir_bank(l->function, result) == BANK_SGPR)
        return true;
    /* A register with one def is the better source for a copy: coalescing knows that the two stay equal. */
    return l->usages[result->index].is_read_by_copy;
}

static void lower_phi(const Lowering *l, Site site)
{
    static const char reason[] = "A PHI's input and result could not share a register.";
    const Instruction *phi = &site.instruction->machine;
    Operand result = phi->operands[0];
    bool has_carrier = needs_carrier(l, site);
    Operand destination = result;
    if (has_carrier)
        destination = mir_new_register(l->function, mir_exact_bank(l->function, &result), result.width);

    MIR_EACH_PHI_INPUT (input, phi) {
        if (redirect_def(l, mir_phi_predecessor(input), destination, input))
            continue;
        MirBlock *predecessor = &l->function->blocks.items[mir_phi_predecessor(input)];
        MirInstruction *copy = new_copy(l, site, destination, *input, reason);
        mir_insert(predecessor, mir_first_terminator(predecessor), copy);
    }
    if (has_carrier)
        copy_before(l, site, result, destination, reason);
    mir_remove(&l->function->blocks.items[site.block], site.instruction);
}

static void lower_reg_sequence(const Lowering *l, Site site)
{
    const Instruction *sequence = &site.instruction->machine;
    unsigned subregister = 0;
    for (unsigned i = 1; i < sequence->operand_count; i++) {
        const Operand *source = &sequence->operands[i];
        Operand to = operand_part(sequence->operands[0], subregister, source->width);
        if (!redirect_def(l, site.block, to, source))
            copy_before(l, site, to, *source, "The parts of a tuple must lie in consecutive registers.");
        subregister += source->width;
    }
    mir_remove(&l->function->blocks.items[site.block], site.instruction);
}

/* Copies a source to `to`, and makes the instruction read it there. */
static void move_source(const Lowering *l, Site site, Operand *source, Operand to, const char *reason)
{
    copy_before(l, site, to, *source, reason);
    *source = operand_with(without_flags(to), source->flags);
}

/* A buffer's compare-and-swap takes two values, and gives its result in place of the first. */
static void tie_to_wider_source(const Lowering *l, Site site, Operand *source)
{
    static const char reason[] = "This atomic gives the old value in place of its data.";
    Operand *result = site.instruction->machine.operands;
    Operand both = mir_new_register(l->function, mir_exact_bank(l->function, source), source->width);
    Operand first = operand_part(both, 0, result->width);
    move_source(l, site, source, both, reason);
    MirBlock *block = &l->function->blocks.items[site.block];
    mir_insert(block, site.instruction->next, new_copy(l, site, *result, first, reason));
    *result = operand_with(first, result->flags);
}

static void lower_sources(const Lowering *l, Site site)
{
    const Instruction *machine = &site.instruction->machine;
    MIR_EACH_OPERAND (source, site.instruction) {
        if (source->kind != OPERAND_VIRTUAL || source->flags & OPERAND_DEF)
            continue;
        if (is_tied(machine, source) && source->width > mir_tied_result(machine, source)->width) {
            tie_to_wider_source(l, site, source);
        } else if (is_tied(machine, source) ||
                   accumulator_take_last_use(&l->accumulators, l->function, machine, source)) {
            move_source(l, site, source, *mir_tied_result(machine, source),
                        "The next instruction overwrites this input, which is needed again.");
        } else if (!regalloc_is_aligned(l->function, source)) {
            Operand aligned =
                mir_new_register(l->function, mir_exact_bank(l->function, source), source->width);
            move_source(l, site, source, aligned, "A tuple must start at an aligned register.");
        }
    }
}

void regalloc_leave_ssa(Context *c, MirFunction *function)
{
    Lowering l = {
        .arena = &c->scratch, .function = function, .ssa_register_count = function->registers.count};
    l.usages = ARENA_ARRAY(l.arena, Usage, function->registers.count);
    ARRAY(Site) sites = {0};
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            if (survey(&l, &instruction->machine, b))
                ARRAY_PUSH(l.arena, sites, (Site){b, instruction});

    ARRAY_EACH (i, sites) {
        Site site = sites.items[i];
        if (site.instruction->machine.opcode == M_PHI)
            lower_phi(&l, site);
        else if (site.instruction->machine.opcode == M_REG_SEQUENCE)
            lower_reg_sequence(&l, site);
        else
            lower_sources(&l, site);
    }
    function->form = FORM_VIRTUAL;
}
