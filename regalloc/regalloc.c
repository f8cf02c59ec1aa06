/* Register allocation: runs the steps of allocator.h until both banks fit, then writes the registers in.
 * Needs:  FORM_SSA.
 * Leaves: FORM_PHYSICAL, without IMPLICIT_DEFs or copies of a register to itself. */
#include "regalloc/regalloc.h"

#include "regalloc/allocator.h"
#include "regalloc/check.h"

_Noreturn void regalloc_refuse(const Allocator *a, const char *why)
{
    diag_fail(a->context, DIAG_UNSUPPORTED, mir_first_location(a->function), "in '%.*s', %s",
              STRING_ARGUMENTS(mir_symbol(a->function)->name), why);
}

static void reserve_registers(Allocator *a)
{
    /* mir_spare_pair needs one that nothing names. No convention passes or preserves this one. */
    enum { SPARE_PAIR = 62 };
    bitset_add(a->reserved, SPARE_PAIR);
    bitset_add(a->reserved, SPARE_PAIR + 1);
    bool is_entry = convention_is_entry(mir_symbol(a->function)->convention);
    if (!is_entry || a->function->has_calls) {
        bitset_add(a->reserved, REG_STACK_POINTER);
        bitset_add(a->reserved, REG_FRAME_POINTER);
    }
    if (!is_entry) {
        bitset_add(a->reserved, REG_RETURN_ADDRESS);
        bitset_add(a->reserved, REG_RETURN_ADDRESS + 1);
    }
}

/* A budget is only a wish. Returns false if the bank has none, or it has reached the limit. */
static bool raise_budget(MirFunction *function, Bank bank)
{
    enum { STEP = 4 };
    uint32_t before = mir_register_goal(function, bank);
    uint32_t *budget = bank == BANK_VGPR ? &function->vgpr_budget : &function->sgpr_budget;
    *budget = before + STEP;
    return mir_register_goal(function, bank) > before;
}

/* Assigns the bank, or else spills some of it and returns false. Spill code needs registers too, and tuples
 * leave gaps, so each failure triples the slack. After a few, all that can be spilled has been. */
static bool fit_bank(Allocator *a, Bank bank, unsigned *slack)
{
    if (regalloc_assign(a, bank))
        return true;
    for (bool is_last = false; !is_last;) {
        is_last = *slack >= REG_COUNT;
        *slack = MIN(3 * *slack + 4, REG_COUNT);
        if (regalloc_spill(a, bank, *slack))
            return false;
    }
    if (raise_budget(a->function, bank))
        return false;
    if (bank == BANK_VGPR && 2 * a->lane_vgprs.count > a->function->vgpr_limit)
        regalloc_refuse(a, REGALLOC_OUT_OF_LANES);
    regalloc_refuse(a, bank == BANK_VGPR ? "an instruction needs more VGPRs than the function may use"
                                         : "an instruction needs more SGPRs than the function may use");
}

/* A move of a constant need not wait for the copy's source, and reads no bank that its partner may want. */
static void copy_constant(const Allocator *a, Instruction *copy)
{
    Operand *to = copy->operands, *from = to + 1;
    if (from->kind != OPERAND_VIRTUAL || a->variables[from->index].width > 1 ||
        mir_bank(a->function, to) != BANK_VGPR)
        return;
    const Operand *constant = a->variables[from->index].constant;
    if (constant) {
        copy->opcode = M_v_mov_b32;
        *from = *constant;
    }
}

/* IMPLICIT_DEFs are about to go, and the verifier must still know what may be read without a value. */
static const uint64_t *find_undefined_registers(const Allocator *a)
{
    uint64_t *undefined = bitset_new(a->function->arena, REG_COUNT);
    ARRAY_EACH (b, a->function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &a->function->blocks.items[b]) {
            const Operand *result = instruction->machine.operands;
            for (unsigned part = 0; instruction->machine.opcode == M_IMPLICIT_DEF && part < result->width;
                 part++)
                bitset_add(undefined, regalloc_home(a, result) + part);
        }
    }
    return undefined;
}

static void rewrite(const Allocator *a)
{
    ARRAY_EACH (b, a->function->blocks) {
        MirBlock *block = &a->function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block) {
            if (regalloc_is_idle(a, &instruction->machine)) {
                mir_remove(block, instruction);
                continue;
            }
            if (instruction->machine.opcode == M_COPY)
                copy_constant(a, &instruction->machine);
            if (instruction->machine.opcode == M_COPY && !instruction->reason)
                instruction->reason = "The two sides could not share a register: they differ in bank, are "
                                      "live together, or are fixed by a convention.";
            MIR_EACH_OPERAND (operand, instruction) {
                if (operand->kind == OPERAND_VIRTUAL) {
                    operand->index = regalloc_home(a, operand);
                    operand->kind = OPERAND_PHYSICAL;
                    operand->part = 0;
                }
            }
        }
    }
    a->function->registers.count = 0;
    a->function->form = FORM_PHYSICAL;
}

static void analyse(Allocator *a)
{
    arena_reset(a->arena);
    regalloc_find_liveness(a);
    regalloc_coalesce(a);
}

static Allocator allocate(Context *c, MirFunction *function)
{
    regalloc_leave_ssa(c, function);
    Allocator a = {.context = c,
                   .function = function,
                   .target = function->target,
                   .first_temporary = function->registers.count,
                   .arena = &c->scratch};
    reserve_registers(&a);
    analyse(&a);
    if (a.writes_lanes &&
        (function->blocks.count > 1 || !convention_is_entry(mir_symbol(function)->convention))) {
        regalloc_isolate_lane_writes(&a);
        analyse(&a);
    }
    /* SGPRs go first, because spilling them takes VGPRs. */
    unsigned slack[] = {[BANK_SGPR] = 0, [BANK_VGPR] = 0};
    while (!fit_bank(&a, BANK_SGPR, &slack[BANK_SGPR]) || !fit_bank(&a, BANK_VGPR, &slack[BANK_VGPR]))
        analyse(&a);
    return a;
}

void regalloc_allocate(Context *c, MirFunction *function)
{
    Allocator a = allocate(c, function);
    rewrite(&a);
}

void regalloc_allocate_checked(Context *c, MirFunction *function)
{
    Checker *checker = regalloc_record(c, function);
    Allocator a = allocate(c, function);
    if (!function->untracked)
        function->undefined = find_undefined_registers(&a);
    rewrite(&a);
    regalloc_check(checker);
}

RegallocChart regalloc_allocate_charted(Context *c, MirFunction *function)
{
    Checker *checker = regalloc_record(c, function);
    Allocator a = allocate(c, function);
    RegallocChart chart = regalloc_draw_chart(&a);
    rewrite(&a);
    regalloc_check(checker);
    return chart;
}
