/* Register allocation: chooses a physical register for each virtual one, and writes it into the code.
 * Needs:  FORM_SSA.
 * Leaves: FORM_PHYSICAL, without IMPLICIT_DEFs or copies of a register to itself.
 *
 * The plan is that of Chaitin's allocator, with live ranges in place of his interference graph. allocator.h
 * defines the terms.
 *
 *     leave SSA -> liveness -> coalesce -> assign -> rewrite
 *                     ^                      |
 *                     +-------- spill <------+  if some bundle found no room
 *
 * Spill code makes new, short live ranges, so after a spill everything is analyzed and assigned afresh. Each
 * such round spills more than the pressure alone asks for, and by a wider margin than the last.
 *
 * A bundle keeps one register, or stays spilled, for all of its life: live ranges are never split. */
#include "regalloc/regalloc.h"

#include "regalloc/agprs.h"
#include "regalloc/allocator.h"
#include "regalloc/constraints.h"
#include "regalloc/hints.h"
#include "regalloc/whole_wave.h"

/* ---- Choosing registers ---- */

static void analyze(Allocator *a)
{
    arena_reset(a->arena);
    regalloc_find_liveness(a);
    regalloc_coalesce(a);
    regalloc_collect_hints(a);
}

/* Spill code needs registers too, and tuples leave gaps, so a bank that is exactly full cannot be assigned.
 * The *slack* is how many registers spilling keeps free for that. It grows fast, so that rounds are few. */
static unsigned more_slack(unsigned slack)
{
    enum { GROWTH = 3, STEP = 4 };
    return MIN(GROWTH * slack + STEP, REG_COUNT);
}

/* Returns false if all that can be spilled has been. */
static bool spill_more(Allocator *a, Bank bank, unsigned *slack)
{
    while (*slack < REG_COUNT) {
        *slack = more_slack(*slack);
        if (regalloc_spill(a, bank, *slack))
            return true;
    }
    return regalloc_spill(a, bank, *slack);
}

/* Assigns the bank. If that fails, it makes room for the next round and returns false. When nothing is left
 * to spill, the function goes over its budget, and at its limit the compilation fails. */
static bool assign_or_make_room(Allocator *a, Bank bank, unsigned *slack)
{
    if (regalloc_assign(a, bank))
        return true;
    if (a->function->agpr_limit && regalloc_find_room_in_agprs(a, bank))
        return false;
    if (!spill_more(a, bank, slack))
        regalloc_raise_budget_or_fail(a, bank);
    return false;
}

Allocator regalloc_choose_registers(Context *c, MirFunction *function)
{
    regalloc_leave_ssa(c, function);
    Allocator a = {.context = c,
                   .function = function,
                   .target = function->target,
                   .first_temporary = function->registers.count,
                   .arena = &c->scratch};
    regalloc_reserve_registers(&a);
    analyze(&a);
    if (function->switches_lanes && regalloc_assign_whole_wave(&a))
        analyze(&a);
    if (regalloc_isolate_lane_writes(&a))
        analyze(&a);
    if (target_has(a.target, FEATURE_ACCUMULATORS)) {
        if (regalloc_prefer_agprs(&a))
            analyze(&a);
        regalloc_provide_agprs(&a);
    }

    /* VGPRs go last, because spilling from the other banks takes some of them. */
    unsigned slack[EXACT_BANK_COUNT] = {0};
    for (;;) {
        if (assign_or_make_room(&a, BANK_SGPR, &slack[BANK_SGPR]) &&
            (!function->agpr_limit || assign_or_make_room(&a, BANK_AGPR, &slack[BANK_AGPR])) &&
            assign_or_make_room(&a, BANK_VGPR, &slack[BANK_VGPR]))
            return a;
        analyze(&a);
    }
}

/* ---- Rewriting the code ---- */

/* The constant that a copy puts in one VGPR, or NULL. */
static const Operand *constant_copied(const Allocator *a, const Instruction *copy)
{
    const Operand *to = &copy->operands[0];
    const Operand *from = &copy->operands[1];
    if (from->kind != OPERAND_VIRTUAL || mir_class(a->function, from->index)->width > 1)
        return NULL;
    if (mir_exact_bank(a->function, to) != BANK_VGPR)
        return NULL;
    return a->registers[from->index].constant;
}

/* A move of a constant is better than a copy of it, because it need not wait for the source. */
static void rewrite_copy(const Allocator *a, MirInstruction *copy)
{
    const Operand *constant = constant_copied(a, &copy->machine);
    if (constant) {
        copy->machine.opcode = M_v_mov_b32;
        copy->machine.operands[1] = *constant;
    } else if (!copy->reason) {
        copy->reason = "The two sides could not share a register: they differ in bank, are live together, or "
                       "are fixed by a convention.";
    }
}

static void rewrite_operands(const Allocator *a, MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind == OPERAND_VIRTUAL) {
            operand->index = regalloc_assigned(a, operand);
            operand->kind = OPERAND_PHYSICAL;
            operand->part = 0;
        }
    }
}

void regalloc_rewrite(const Allocator *a)
{
    ARRAY_EACH (b, a->function->blocks) {
        MirBlock *block = &a->function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block) {
            if (regalloc_is_redundant(a, &instruction->machine)) {
                mir_remove(block, instruction);
                continue;
            }
            if (instruction->machine.opcode == M_COPY)
                rewrite_copy(a, instruction);
            rewrite_operands(a, instruction);
        }
    }
    a->function->registers.count = 0;
    a->function->form = FORM_PHYSICAL;
}

void regalloc_allocate(Context *c, MirFunction *function)
{
    Allocator a = regalloc_choose_registers(c, function);
    regalloc_rewrite(&a);
}
