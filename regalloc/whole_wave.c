/* Registers for the blocks that run with inactive lanes switched on (lower/whole_wave.c).
 *
 * The allocator follows a VGPR along the logical edges, one lane at a time. So where a VGPR looks free, its
 * inactive lanes may hold a value of the lanes that wait elsewhere, or one of the caller's. And its copies
 * and spill code move only the active lanes. Neither will do for these blocks. Each VGPR that they name is
 * therefore assigned beforehand, from a *pool* of registers that hold nothing else in the whole function.
 * They are never spilled, and a function that is called saves them in all lanes (emit/saves.c).
 *
 * The method is linear scan. A value's interval covers every position from its first mention to its last, and
 * the whole of each loop that it enters or leaves, so it holds along the wave's path for every lane. */
#include "regalloc/whole_wave.h"

#include "regalloc/constraints.h"

#include <stdlib.h>

enum { NO_LOOP = UINT32_MAX, NO_HINT = UINT32_MAX };

typedef struct {
    uint32_t number; /* of the virtual register */
    uint32_t first_block;
    uint32_t last_block;
    uint32_t start;
    uint32_t end;         /* one past its last position */
    uint32_t copied_from; /* the virtual register that its first write copies, or NO_HINT */
    Register assigned;
} Interval;

typedef struct {
    uint32_t start; /* positions */
    uint32_t end;
    uint32_t loop;  /* the header of the innermost loop around it */
    uint32_t latch; /* of a header: its loop's last block */
    uint32_t outer; /* of a header: that of the loop around its own */
} BlockPlace;

typedef struct {
    Allocator *a;
    Interval **intervals; /* by virtual register; NULL for an ordinary one */
    ARRAY(Interval *) order;
    BlockPlace *blocks;
    uint32_t busy_until[REG_COUNT]; /* by physical register; 0 unless it is in the pool */
} Pool;

/* ---- Intervals ---- */

/* A VGPR that inline assembly names is not the pool's, so its inactive lanes may hold other values. */
static void check_assembly(const Pool *p, const MirInstruction *statement)
{
    MIR_EACH_OPERAND (operand, statement)
        if (operand_is_physical_vgpr(operand) || mir_exact_bank(p->a->function, operand) == BANK_AGPR)
            diag_fail(
                p->a->context, DIAG_UNSUPPORTED, statement->origin,
                "inline assembly that names a VGPR or uses AGPRs, in whole-wave mode; use the constraint v");
}

static void find_members(Pool *p, const MirBlock *block)
{
    MIR_EACH_INSTRUCTION (instruction, block) {
        if (instruction->machine.opcode == M_INLINEASM)
            check_assembly(p, instruction);
        MIR_EACH_OPERAND (operand, instruction) {
            if (operand->kind != OPERAND_VIRTUAL || mir_bank(p->a->function, operand) != BANK_VGPR ||
                p->intervals[operand->index])
                continue;
            Interval *interval = ARENA_NEW(p->a->arena, Interval);
            *interval = (Interval){operand->index, .copied_from = NO_HINT, .assigned = UNASSIGNED};
            p->intervals[operand->index] = interval;
            ARRAY_PUSH(p->a->arena, p->order, interval);
        }
    }
}

/* Some instructions write a result before they have read every source, so only a copy may use the register of
 * a source that ends there. */
static void note_mentions(const Pool *p, const MirInstruction *instruction, uint32_t block, uint32_t position)
{
    bool is_copy = instruction->machine.opcode == M_COPY;
    const Operand *operands = instruction->machine.operands;
    MIR_EACH_OPERAND (operand, instruction) {
        Interval *interval = operand->kind == OPERAND_VIRTUAL ? p->intervals[operand->index] : NULL;
        if (!interval)
            continue;
        bool is_written = operand->flags & OPERAND_DEF;
        if (!interval->end) {
            interval->first_block = block;
            interval->start = is_copy && is_written ? position + 1 : position;
            if (is_copy && is_written && operands[1].kind == OPERAND_VIRTUAL)
                interval->copied_from = operands[1].index;
        }
        interval->last_block = block;
        interval->end = MAX(interval->end, is_copy && !is_written ? position + 1 : position + 2);
    }
}

static void sweep(Pool *p)
{
    const MirFunction *function = p->a->function;
    uint32_t position = 0;
    uint32_t loop = NO_LOOP;
    ARRAY_EACH (b, function->blocks) {
        const MirBlock *block = &function->blocks.items[b];
        BlockPlace *place = &p->blocks[b];
        while (loop != NO_LOOP && p->blocks[loop].latch < b)
            loop = p->blocks[loop].outer;
        place->outer = loop;
        ARRAY_EACH (i, block->predecessors) {
            if (block->predecessors.items[i] >= b) {
                place->latch = MAX(place->latch, block->predecessors.items[i]);
                loop = b;
            }
        }
        place->loop = loop;
        place->start = position;
        MIR_EACH_INSTRUCTION (instruction, block) {
            note_mentions(p, instruction, b, position);
            position += 2;
        }
        place->end = position;
    }
}

static void widen_to_loops(const Pool *p, Interval *interval)
{
    const BlockPlace *blocks = p->blocks;
    uint32_t left = blocks[interval->first_block].loop;
    for (; left != NO_LOOP && blocks[left].latch < interval->last_block; left = blocks[left].outer)
        interval->start = blocks[left].start;
    uint32_t entered = blocks[interval->last_block].loop;
    for (; entered != NO_LOOP && entered > interval->first_block; entered = blocks[entered].outer)
        interval->end = blocks[blocks[entered].latch].end;
}

static int compare_starts(const void *first, const void *second)
{
    const Interval *a = *(Interval *const *)first;
    const Interval *b = *(Interval *const *)second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->number < b->number ? -1 : a->number > b->number;
}

/* ---- The scan ---- */

static bool fits(const Pool *p, const Interval *interval, unsigned first)
{
    unsigned width = mir_class(p->a->function, interval->number)->width;
    unsigned alignment = register_alignment(p->a->target, BANK_VGPR, width);
    if (first + width > REG_VGPR0 + p->a->function->vgpr_limit || (first - REG_VGPR0) % alignment)
        return false;
    for (unsigned reg = first; reg < first + width; reg++) {
        bool is_in_pool = p->busy_until[reg] != 0;
        if (is_in_pool ? p->busy_until[reg] > interval->start : !regalloc_can_reserve(p->a, (Register)reg))
            return false;
    }
    return true;
}

static unsigned choose_register(const Pool *p, const Interval *interval)
{
    const Interval *source = interval->copied_from == NO_HINT ? NULL : p->intervals[interval->copied_from];
    if (source && source->assigned != UNASSIGNED && fits(p, interval, source->assigned))
        return source->assigned;
    for (unsigned first = REG_VGPR0; first < REG_AGPR0; first++)
        if (fits(p, interval, first))
            return first;
    diag_fail(p->a->context, DIAG_UNSUPPORTED, mir_first_location(p->a->function),
              "in '%.*s', more values of whole-wave mode are live at once than there are VGPRs for them",
              STRING_ARGUMENTS(mir_symbol(p->a->function)->name));
}

static void assign(Pool *p, Interval *interval)
{
    unsigned first = choose_register(p, interval);
    interval->assigned = (Register)first;
    for (unsigned reg = first; reg < first + mir_class(p->a->function, interval->number)->width; reg++) {
        p->busy_until[reg] = interval->end;
        regalloc_reserve(p->a, (Register)reg);
    }
}

static void rewrite(const Pool *p, const MirBlock *block)
{
    MIR_EACH_INSTRUCTION (instruction, block) {
        MIR_EACH_OPERAND (operand, instruction) {
            if (operand->kind == OPERAND_VIRTUAL && p->intervals[operand->index]) {
                operand->index = p->intervals[operand->index]->assigned + operand->part;
                operand->kind = OPERAND_PHYSICAL;
                operand->part = 0;
            }
        }
    }
}

bool regalloc_assign_whole_wave(Allocator *a)
{
    const MirFunction *function = a->function;
    Pool *p = ARENA_NEW(a->arena, Pool);
    p->a = a;
    p->intervals = ARENA_ARRAY(a->arena, Interval *, function->registers.count);
    ARRAY_EACH (b, function->blocks)
        if (function->blocks.items[b].is_whole_wave)
            find_members(p, &function->blocks.items[b]);
    if (!p->order.count)
        return false;

    p->blocks = ARENA_ARRAY(a->arena, BlockPlace, function->blocks.count);
    sweep(p);
    ARRAY_EACH (i, p->order)
        widen_to_loops(p, p->order.items[i]);
    qsort(p->order.items, p->order.count, sizeof *p->order.items, compare_starts);
    ARRAY_EACH (i, p->order)
        assign(p, p->order.items[i]);
    ARRAY_EACH (b, function->blocks)
        rewrite(p, &function->blocks.items[b]);
    return true;
}
