/* Wait states after MFMAs. How many depends on the MFMA's length and on what the later instruction does with
 * whole tuples, so these hazards are no rows of the hazard table (target/mfma_delays.h has their numbers).
 * Needs:  hardware instructions, with the workarounds of all other hazards.
 * Leaves: no instruction that touches an MFMA's registers too soon, on any path.
 *
 *     v_mfma_f32_16x16x16_f16 a[0:3], ...         v_mfma_f32_16x16x16_f16 a[0:3], ...
 *     v_accvgpr_read_b32 v0, a0            =>     s_nop 6
 *                                                 v_accvgpr_read_b32 v0, a0
 *
 * As in hazards.c, this is a forward dataflow analysis. What flows is the list of MFMAs still running. */
#include "emit/mfma_hazards.h"

#include "emit/hazard_kinds.h"
#include "mir/cursor.h"
#include "mir/registers.h"
#include "target/mfma_delays.h"

typedef struct {
    const Instruction *mfma;
    const MfmaDelays *delays;
    unsigned age; /* the wait states since it issued */
} Running;

typedef ARRAY(Running) RunningList;

typedef struct {
    Context *c;
    MirFunction *function;
    RunningList running;
    RunningList *entering; /* by block */
    bool *is_current;      /* by block: it has been walked since `entering` last changed */
    bool again;            /* a block that the walk has passed is no longer current */
} Watch;

/* ---- The wait states between an MFMA and a later instruction ---- */

static unsigned longest_delay(const MfmaDelays *delays)
{
    return MAX(delays->sent, delays->touched);
}

static const Operand *addend_of(const Instruction *mfma)
{
    return &mfma->operands[mfma_shape(mfma->opcode)->is_sparse ? MFMA_D : MFMA_C];
}

static unsigned delay_for_mfma(const Watch *w, const Running *first, const Instruction *second)
{
    const Operand *result = &first->mfma->operands[MFMA_D];
    const Operand *addend = addend_of(second);
    for (unsigned i = MFMA_A; i < instruction_info(second)->operand_count; i++)
        if (&second->operands[i] != addend && mir_overlap(result, &second->operands[i]))
            return first->delays->touched;
    if (!mir_overlap(result, addend))
        return 0;
    bool is_chained = addend->index == result->index && addend->width == result->width &&
                      mfma_delays(w->function->target, second) == first->delays;
    return is_chained ? first->delays->chained : first->delays->added;
}

/* These need no register in common. */
static unsigned delay_after_doubles(const Instruction *second)
{
    /* They use the same multipliers. */
    if (second->opcode == M_v_fma_f64 || second->opcode == M_v_fmac_f64)
        return 2;
    /* gfx90a would forget to stall the access for a VALU result from just before the MFMA. */
    return format_is_vector_io(instruction_format(second)) ? 1 : 0;
}

static unsigned delay_for_other(const Running *first, const Instruction *second)
{
    const MfmaDelays *delays = first->delays;
    bool is_access = format_is_vector_io(instruction_format(second));
    unsigned delay = delays->unit == UNIT_DGEMM ? delay_after_doubles(second) : 0;
    for (uint32_t i = 0; i < second->operand_count; i++) {
        const Operand *operand = &second->operands[i];
        if (!operand_is_physical_vgpr(operand))
            continue;
        if (mir_overlap(operand, &first->mfma->operands[MFMA_D]))
            delay =
                MAX(delay, is_access && mir_reads_operand(second, operand) ? delays->sent : delays->touched);
        else if (operand->flags & OPERAND_DEF && mir_overlap(operand, addend_of(first->mfma)))
            delay = MAX(delay, delays->addend_free);
    }
    return delay;
}

static unsigned delay_for(const Watch *w, const Running *first, const Instruction *second, unsigned kinds)
{
    if (kinds & IS_DEPARTURE) /* anything may come next */
        return longest_delay(first->delays);
    if (opcode_is_mfma(second->opcode))
        return delay_for_mfma(w, first, second);
    return delay_for_other(first, second);
}

/* ---- The walk ---- */

static void pass_time(Watch *w, unsigned wait_states)
{
    uint32_t kept = 0;
    ARRAY_EACH (i, w->running) {
        Running running = w->running.items[i];
        running.age += wait_states;
        if (running.age < longest_delay(running.delays))
            w->running.items[kept++] = running;
    }
    w->running.count = kept;
}

static void add_wait_states(Watch *w, MirBlock *block, MirInstruction *before, unsigned count)
{
    Cursor at = {w->function, block, before, "A matrix instruction is still at work on these registers."};
    for (unsigned left = count; left;) {
        unsigned share = MIN(left, MAX_NOP_WAIT_STATES);
        CURSOR_ADD(&at, M_s_nop, operand_immediate(share - 1));
        left -= share;
    }
    pass_time(w, count);
}

static void guard(Watch *w, MirBlock *block, MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    unsigned kinds = hazard_kinds(machine, 0);
    unsigned missing = 0;
    ARRAY_EACH (i, w->running) {
        const Running *first = &w->running.items[i];
        unsigned delay = delay_for(w, first, machine, kinds);
        if (delay > first->age)
            missing = MAX(missing, delay - first->age);
    }
    if (missing)
        add_wait_states(w, block, instruction, missing);
    if (kinds & IS_ANY)
        pass_time(w, hazard_wait_states(machine));
}

/* Where paths join, the shortest decides an MFMA's age. Returns whether `into` changed. */
static bool merge(Watch *w, RunningList *into, Running running)
{
    ARRAY_EACH (i, *into) {
        Running *old = &into->items[i];
        if (old->mfma != running.mfma)
            continue;
        bool is_younger = running.age < old->age;
        old->age = MIN(old->age, running.age);
        return is_younger;
    }
    ARRAY_PUSH(&w->c->scratch, *into, running);
    return true;
}

static void hand_over(Watch *w, uint32_t from, uint32_t to)
{
    ARRAY_EACH (i, w->running) {
        if (merge(w, &w->entering[to], w->running.items[i])) {
            w->is_current[to] = false;
            w->again |= to <= from;
        }
    }
}

static void start(Watch *w, const MirInstruction *mfma)
{
    const MfmaDelays *delays = mfma_delays(w->function->target, &mfma->machine);
    if (!delays)
        diag_fail(w->c, DIAG_INTERNAL, mfma->origin, "the delays of this matrix instruction are not known");
    merge(w, &w->running, (Running){&mfma->machine, delays});
}

static void walk_block(Watch *w, uint32_t b)
{
    MirBlock *block = &w->function->blocks.items[b];
    w->is_current[b] = true;
    w->running.count = 0;
    ARRAY_EACH (i, w->entering[b])
        ARRAY_PUSH(&w->c->scratch, w->running, w->entering[b].items[i]);

    MIR_EACH_INSTRUCTION (instruction, block) {
        const Instruction *machine = &instruction->machine;
        if (w->running.count)
            guard(w, block, instruction);
        if (opcode_is_mfma(machine->opcode))
            start(w, instruction);
        /* A branch that is taken skips the block's other branches, and the time that they would take. */
        if (instruction_has(machine, BRANCHES) && machine->operands[0].kind == OPERAND_BLOCK)
            hand_over(w, b, machine->operands[0].index);
    }
    ARRAY_EACH (i, block->successors)
        hand_over(w, b, block->successors.items[i]);
}

void emit_mfma_hazards(Context *c, MirFunction *function)
{
    Watch w = {c, function};
    w.entering = ARENA_ARRAY(&c->scratch, RunningList, function->blocks.count);
    w.is_current = ARENA_ARRAY(&c->scratch, bool, function->blocks.count);
    do {
        w.again = false;
        ARRAY_EACH (b, function->blocks)
            if (!w.is_current[b])
                walk_block(&w, b);
    } while (w.again);
}
