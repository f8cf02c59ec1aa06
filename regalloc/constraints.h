/* What the hardware, the calling conventions and particular instructions ask of the allocator. The steps ask
 * these questions, and so need know none of the special cases. */
#pragma once

#include "regalloc/allocator.h"

/* ---- Reserved registers, and limits ---- */

/* Sets aside the registers that have a fixed job, such as the stack pointer. */
void regalloc_reserve_registers(Allocator *a);
/* These set a VGPR aside, in all of its lanes, for the whole function. The last chooses one. */
bool regalloc_can_reserve(const Allocator *a, Register vgpr);
void regalloc_reserve(Allocator *a, Register vgpr);
Register regalloc_reserve_vgpr(Allocator *a);
/* A VGPR's inactive lanes may hold another value, or the caller's, and v_writelane could destroy it. So each
 * v_writelane is made to work in a VGPR that holds nothing else. Returns whether the code changed. */
bool regalloc_isolate_lane_writes(Allocator *a);
/* The last resort when nothing is left to spill. The IR's budget is only a wish, but the limit is final. */
void regalloc_raise_budget_or_fail(const Allocator *a, Bank bank);

/* ---- Alignment ---- */

enum { ANY_START = 0xf, EVEN_START = 0x5, FOURTH_START = 0x1 };

static inline StartSet regalloc_aligned_starts(const Target *target, Bank bank, unsigned width)
{
    static const StartSet by_alignment[] = {[1] = ANY_START, [2] = EVEN_START, [4] = FOURTH_START};
    if (width == 1)
        return ANY_START;
    return by_alignment[register_alignment(target, bank, width)];
}

static inline bool regalloc_may_start_at(StartSet starts, unsigned reg)
{
    return starts >> reg % 4 & 1;
}

/* Where a tuple may start if `inner` is to start at its subregister `sub`: the set, rotated by `sub`. */
static inline StartSet regalloc_starts_around(StartSet inner, unsigned sub)
{
    unsigned twice = (unsigned)inner << 4 | inner;
    return twice >> sub % 4 & ANY_START;
}

/* Whether a virtual operand is aligned, given that its whole register is. */
static inline bool regalloc_is_aligned(const MirFunction *function, const Operand *operand)
{
    if (operand->width == 1 || operand->part == 0)
        return true;
    unsigned alignment = register_alignment(function->target, mir_bank(function, operand), operand->width);
    return operand->part % alignment == 0;
}

/* ---- Early clobbers ---- */

/* Some instructions start to write a result before they have read every source, so the two must not share a
 * register. The first is a quick test for the whole instruction; the second decides for one source. */
static inline bool regalloc_may_read_late(const Allocator *a, const Instruction *instruction)
{
    return instruction_has(instruction, EARLY_CLOBBER) || a->target->wave_size == 64;
}

bool regalloc_is_read_late(const Allocator *a, const Instruction *instruction, const Operand *source);

/* ---- Operands that compete for registers ---- */

static inline bool regalloc_is_tracked(const Allocator *a, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL ||
           (operand->kind == OPERAND_PHYSICAL && regalloc_is_allocatable(a, operand->index));
}

static inline bool regalloc_may_share(const Allocator *a, const Operand *x, const Operand *y)
{
    return regalloc_is_tracked(a, x) && regalloc_is_tracked(a, y) &&
           mir_exact_bank(a->function, x) == mir_exact_bank(a->function, y);
}

/* Notes what later steps will want to know about the instruction's results. */
static inline void regalloc_note_special_results(Allocator *a, const Instruction *instruction)
{
    enum { FMA_ADDEND = 3 };
    const Operand *operands = instruction->operands;
    switch (instruction->opcode) {
    case M_v_fma_f32: /* one that overwrites its addend has a short form, v_fmac */
    case M_v_fma_f16:
        if (regalloc_may_share(a, &operands[0], &operands[FMA_ADDEND]))
            ARRAY_PUSH(a->arena, a->affinities[0], (Affinity){&operands[0], &operands[FMA_ADDEND]});
        return;
    case M_v_s_exp_f32:
    case M_v_s_log_f32:
    case M_v_s_rcp_f32:
    case M_v_s_rsq_f32:
    case M_v_s_sqrt_f32:
        if (operands[0].kind == OPERAND_VIRTUAL)
            a->bundles[operands[0].index].avoids_vcc = true;
        return;
    case M_v_writelane_b32:
        if (operands[0].kind == OPERAND_VIRTUAL)
            a->writes_lanes = true;
        return;
    case M_v_mov_b32:
    case M_s_mov_b32: /* liveness takes this back if the register has another write */
        if (operands[0].kind == OPERAND_VIRTUAL && operands[1].kind == OPERAND_IMMEDIATE &&
            instruction->operand_count == 2)
            a->registers[operands[0].index].constant = &operands[1];
        return;
    default: break;
    }
    const InstructionInfo *info = instruction_info(instruction);
    if (!info->result_count)
        return;
    unsigned last = info->result_count - 1U;
    if (info->operands[last].data == DATA_MASK && operands[last].kind == OPERAND_VIRTUAL)
        a->bundles[operands[last].index].is_lane_mask = true;
}
