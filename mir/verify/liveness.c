/* Checks the liveness of physical registers, from allocation to the last pass.
 *
 * A forward dataflow analysis over the wave's edges finds two sets at each point:
 *   held      the registers that hold a value on some path. A call empties those that it may change.
 *   spoiled   the registers that a late pass has borrowed on some path, and that nothing has written since.
 * A read must find its register held and not spoiled. "Some path" is all that `held` can ask, because the
 * wave skips the definitions in a block that no lane is in. */
#include "mir/verify/verifier.h"

enum { SET_WORDS = REG_COUNT / 64 };

typedef struct {
    uint64_t held[SET_WORDS];
    uint64_t spoiled[SET_WORDS];
} Registers;

static void hold(Registers *registers, Operand operand)
{
    for (unsigned reg = operand.index; reg < operand.index + operand.width; reg++) {
        bitset_add(registers->held, reg);
        if (operand.flags & OPERAND_BORROWED)
            bitset_add(registers->spoiled, reg);
        else
            bitset_remove(registers->spoiled, reg);
    }
}

static void forget_across_call(Registers *registers, CallingConvention callee)
{
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        if (!convention_preserves(callee, (Register)reg))
            bitset_remove(registers->held, reg);
}

/* The transfer function. An instruction that writes a borrowed register borrows SCC along with it. */
static void apply(Registers *registers, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    if (instruction_has(machine, CALLS))
        forget_across_call(registers, (CallingConvention)machine->control);
    unsigned borrowed = 0;
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind == OPERAND_PHYSICAL && operand->flags & OPERAND_DEF) {
            hold(registers, *operand);
            borrowed |= operand->flags & OPERAND_BORROWED;
        }
    }
    if (instruction_has(machine, WRITES_SCC))
        hold(registers, operand_with(operand_physical(REG_SCC, 1), borrowed));
}

/* A callee reads the registers that it must give back in order to save them. So it does with the inactive
 * lanes of any VGPR that v_writelane or whole-wave mode changes. */
static Registers on_entry(const MirFunction *function)
{
    Registers registers = {0};
    ARRAY_EACH (i, function->live_ins)
        hold(&registers, function->live_ins.items[i]);
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        if (convention_preserves(mir_symbol(function)->convention, (Register)reg) ||
            (reg >= REG_VGPR0 && !register_is_agpr(reg) &&
             bitset_has(function->whole_wave_vgprs, reg - REG_VGPR0)))
            bitset_add(registers.held, reg);
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            if (instruction->machine.opcode == M_v_writelane_b32)
                hold(&registers, instruction->machine.operands[0]);
    return registers;
}

/* Returns whether `into` grew. */
static bool join(Registers *into, const Registers *from)
{
    uint64_t grown = 0;
    for (unsigned word = 0; word < SET_WORDS; word++) {
        grown |= (from->held[word] & ~into->held[word]) | (from->spoiled[word] & ~into->spoiled[word]);
        into->held[word] |= from->held[word];
        into->spoiled[word] |= from->spoiled[word];
    }
    return grown != 0;
}

typedef enum { UNREACHED, CHANGED, SETTLED } Progress;

typedef struct {
    Registers entering;
    Progress progress;
} BlockState;

static const BlockState *solve(Context *c, const MirFunction *function)
{
    BlockState *states = ARENA_ARRAY(&c->scratch, BlockState, function->blocks.count);
    states[0] = (BlockState){on_entry(function), CHANGED};
    for (bool again = true; again;) {
        again = false;
        ARRAY_EACH (b, function->blocks) {
            if (states[b].progress != CHANGED)
                continue;
            states[b].progress = SETTLED;
            const MirBlock *block = &function->blocks.items[b];
            Registers registers = states[b].entering;
            MIR_EACH_INSTRUCTION (instruction, block)
                apply(&registers, instruction);
            ARRAY_EACH (i, block->successors) {
                uint32_t next = block->successors.items[i];
                if (join(&states[next].entering, &registers) || states[next].progress == UNREACHED) {
                    states[next].progress = CHANGED;
                    if (next <= b)
                        again = true;
                }
            }
        }
    }
    return states;
}

static bool may_be_undefined(const MirFunction *function, unsigned reg)
{
    if (function->undefined)
        return bitset_has(function->undefined, reg);
    return function->untracked;
}

static void check_read(const Verifier *v, const Registers *registers, Operand operand)
{
    if (operand.flags & (OPERAND_UNDEF | OPERAND_BORROWED) ||
        verify_is_always_set(v->function, (Register)operand.index))
        return;
    for (unsigned reg = operand.index; reg < operand.index + operand.width; reg++) {
        if (bitset_has(registers->spoiled, reg))
            verify_fail(v, "%s is live here, but a late pass has used it for something else",
                        verify_name(v, &operand));
        if (!bitset_has(registers->held, reg) && !may_be_undefined(v->function, reg))
            verify_fail(v,
                        "%s is undefined here: it is not among the liveins and nothing before has written "
                        "it, or a call has changed it",
                        verify_name(v, &operand));
    }
}

static void check_reads(const Verifier *v, const Registers *registers)
{
    const Instruction *machine = &v->instruction->machine;
    unsigned borrowed = 0;
    MIR_EACH_OPERAND (operand, v->instruction) {
        if (operand->kind == OPERAND_PHYSICAL && !(operand->flags & OPERAND_DEF))
            check_read(v, registers, *operand);
        borrowed |= operand->flags & OPERAND_BORROWED;
    }
    if (instruction_has(machine, READS_SCC))
        check_read(v, registers, operand_with(operand_physical(REG_SCC, 1), borrowed));
    if (instruction_has(machine, READS_VCC))
        check_read(v, registers, operand_physical(REG_VCC_LO, v->function->target->mask_width));
}

void verify_liveness(Verifier *v)
{
    const MirFunction *function = v->function;
    const BlockState *states = solve(v->context, function);
    for (v->block = 0; v->block < function->blocks.count; v->block++) {
        if (states[v->block].progress == UNREACHED)
            continue;
        Registers registers = states[v->block].entering;
        const MirBlock *block = &function->blocks.items[v->block];
        for (v->instruction = block->first; v->instruction; v->instruction = v->instruction->next) {
            check_reads(v, &registers);
            apply(&registers, v->instruction);
        }
    }
}
