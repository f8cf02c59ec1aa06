/* Errata: instructions that a processor gets wrong, whatever surrounds them. Each is rewritten to one that
 * gives the same result.
 * Needs:  hardware instructions, with their waits. */
#include "emit/errata.h"

#include "emit/waits.h"
#include "mir/registers.h"

/* ---- Packed floats ---- */

/* While any wave of the compute unit runs an MFMA, op_sel:[0,1] can read the second source as zero. */
static void avoid_crossed_halves(Instruction *machine)
{
    Opcode opcode = machine->opcode;
    if (opcode != M_v_pk_add_f32 && opcode != M_v_pk_mul_f32 && opcode != M_v_pk_fma_f32)
        return;
    Operand first = machine->operands[1];
    Operand second = machine->operands[2];
    if (!(first.flags & OPERAND_HIGH) && second.flags & OPERAND_HIGH) {
        machine->operands[1] = second;
        machine->operands[2] = first;
    }
}

/* ---- 64-bit shifts ---- */

/* VGPRs are handed out in blocks, and a shift reads its count wrongly from the last that the wave has. */
static bool counts_from_last_vgpr(const Instruction *machine, const RegisterUse *use)
{
    enum { BLOCK = 8 };
    Opcode opcode = machine->opcode;
    if (opcode != M_v_lshlrev_b64 && opcode != M_v_lshrrev_b64 && opcode != M_v_ashrrev_i64)
        return false;
    const Operand *count = &machine->operands[1];
    if (!operand_is_physical_vgpr(count))
        return false;
    unsigned next = count->index + 1;
    return next % BLOCK == 0 && (register_is_agpr(next) || !bitset_has(use->named, next));
}

/* Exchanges the pair at `first` with the next. Some of them may hold nothing. */
static void swap_pairs(const Cursor *at, unsigned first)
{
    for (unsigned reg = first; reg < first + 2; reg++)
        CURSOR_ADD(at, M_v_swap_b32, operand_with(operand_physical(reg, 1), OPERAND_UNDEF),
                   operand_with(operand_physical(reg + 2, 1), OPERAND_UNDEF));
}

/* The result's first register can hold the count, unless the shift is in place. Then the block's last two
 * pairs trade places for the time of the shift. Its other operands are aligned pairs, so they move whole or
 * not at all. */
static void move_count_down(MirFunction *function, MirBlock *block, MirInstruction *shift)
{
    const char *reason = "A 64-bit shift must not take its count from the wave's last VGPR.";
    Cursor before = {function, block, shift, reason};
    Cursor after = {function, block, shift->next, reason};
    Operand *operands = shift->machine.operands;
    if (!mir_overlap(&operands[0], &operands[2])) {
        Operand low = operand_physical(operands[0].index, 1);
        CURSOR_ADD(&before, M_v_mov_b32, low, operands[1]);
        operands[1] = low;
        return;
    }
    unsigned first = operands[1].index - 3;
    emit_add_wait(&before, wait_for_zero(WAIT_FOR_REGISTERS));
    swap_pairs(&before, first);
    MIR_EACH_OPERAND (operand, shift)
        if (operand_is_physical_vgpr(operand) && operand->index - first < 4)
            operand->index ^= 2;
    swap_pairs(&after, first);
}

void emit_avoid_errata(MirFunction *function)
{
    bool has_shift_erratum = target_has(function->target, FEATURE_SHIFT_ERRATUM);
    bool has_packed_erratum = target_has(function->target, FEATURE_PACKED_FLOAT_ERRATUM);
    RegisterUse use = {0};
    if (has_shift_erratum)
        use = mir_register_use(function);
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block) {
            if (has_packed_erratum)
                avoid_crossed_halves(&instruction->machine);
            if (has_shift_erratum && counts_from_last_vgpr(&instruction->machine, &use))
                move_count_down(function, block, instruction);
        }
    }
}
