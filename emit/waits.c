/* Wait counts: the hardware does not stall for a load, so s_waitcnt must come before its result is touched.
 * Needs:  hardware instructions and SOFT_WAITCNTs.
 * Leaves: before each instruction the weakest wait that is right on every path; no SOFT_WAITCNT.
 *
 * A counter's operations finish in order, so "at most N outstanding" proves that all but the N newest are
 * done. What flows between blocks is therefore a short list: each pending register, with the number of
 * operations issued since. Lists only grow and distances only shrink, which gives a fixed point; no wait is
 * added or dropped until it is reached. */
#include "emit/counters.h"
#include "emit/cursor.h"
#include "emit/passes.h"
#include "emit/registers.h"

/* Facts that stay pending just as a register does. They take numbers that no writable register has. */
enum {
    KEY_NEWEST = REG_UNUSED, /* the counter's latest operation */
    KEY_UNORDERED,           /* one that can overtake others, so that only a wait for 0 proves anything */
    KEY_SLOW_PATH,   /* an image or flat load, which can write its result after a later plain load has */
    KEY_SCALAR_READ, /* a scalar load of memory that a vector store could change before it is read */
};

enum { NO_WAIT = 0xff, HORIZON = 64 };

typedef struct {
    uint8_t count[COUNTER_COUNT];
} Wait;

static const Wait no_wait = {{NO_WAIT, NO_WAIT, NO_WAIT, NO_WAIT}};

/* A count of all ones means no wait. */
static const uint8_t field_masks[GENERATION_COUNT][COUNTER_COUNT] = {
    [GENERATION_GFX9] = {63, 15, 7, 63},
    [GENERATION_GFX11] = {63, 63, 7, 63},
};

typedef struct {
    uint16_t key;
    uint8_t counter, distance;
} Pending;

typedef struct {
    MirInstruction *before;
    const char *reason;
    Wait wait;
} PlannedWait;

typedef struct {
    ARRAY(Pending) pending; /* on entry */
    uint32_t first_wait, end_wait;
    bool settled;
} BlockState;

/* Operations are numbered as they issue. One is pending while its number is above `retired`. */
typedef struct {
    const Context *context;
    Arena *arena;
    const Target *target;
    uint32_t issued[COUNTER_COUNT], retired[COUNTER_COUNT], block_start[COUNTER_COUNT];
    unsigned busy; /* a bit for each counter with something pending */
    uint32_t number[REG_COUNT][COUNTER_COUNT];
    uint8_t suspects[REG_COUNT]; /* a bit for each counter on which it may still be pending */
    uint8_t merged[REG_COUNT];
    ARRAY(Pending) touched; /* all that has been pending in this block; without distances */
    ARRAY(PlannedWait) plan;
} Board;

/* ---- The scoreboard ---- */

static bool is_pending(const Board *board, unsigned key, Counter counter)
{
    return board->number[key][counter] > board->retired[counter];
}

static uint8_t distance_of(const Board *board, unsigned key, Counter counter)
{
    uint32_t furthest = field_masks[board->target->generation][counter] - 1U;
    return (uint8_t)MIN(board->issued[counter] - board->number[key][counter], furthest);
}

static inline void make_pending(Board *board, unsigned key, Counter counter, unsigned distance)
{
    if (board->number[key][counter] <= board->block_start[counter])
        ARRAY_PUSH(board->arena, board->touched, (Pending){(uint16_t)key, (uint8_t)counter});
    board->number[key][counter] = board->issued[counter] - distance;
    board->suspects[key] |= (uint8_t)(1 << counter);
    board->busy |= 1U << counter;
}

static void enter_block(Board *board, const BlockState *state)
{
    board->touched.count = board->busy = 0;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        board->block_start[counter] = board->retired[counter] = board->issued[counter];
        board->issued[counter] += HORIZON;
    }
    ARRAY_EACH (i, state->pending) {
        Pending entry = state->pending.items[i];
        make_pending(board, entry.key, entry.counter, entry.distance);
    }
}

/* Adds what is pending now to a successor's list. Returns whether that changed it. */
static bool merge_into(Board *board, BlockState *state)
{
    bool changed = false;
    ARRAY_EACH (i, state->pending) {
        Pending *entry = &state->pending.items[i];
        if (!is_pending(board, entry->key, entry->counter))
            continue;
        board->merged[entry->key] |= (uint8_t)(1 << entry->counter);
        uint8_t distance = distance_of(board, entry->key, entry->counter);
        changed |= distance < entry->distance;
        entry->distance = MIN(entry->distance, distance);
    }
    ARRAY_EACH (i, board->touched) {
        Pending entry = board->touched.items[i];
        if (board->merged[entry.key] >> entry.counter & 1) {
            board->merged[entry.key] ^= (uint8_t)(1 << entry.counter);
        } else if (is_pending(board, entry.key, entry.counter)) {
            entry.distance = distance_of(board, entry.key, entry.counter);
            ARRAY_PUSH(board->arena, state->pending, entry);
            changed = true;
        }
    }
    return changed;
}

static void apply_wait(Board *board, Wait wait)
{
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        unsigned count = wait.count[counter];
        if (count == NO_WAIT || (count && is_pending(board, KEY_UNORDERED, counter)))
            continue;
        board->retired[counter] = MAX(board->retired[counter], board->issued[counter] - count);
        if (count == 0)
            board->busy &= ~(1U << counter);
    }
}

static Wait drain(unsigned counters)
{
    Wait wait;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        wait.count[counter] = counters >> counter & 1 ? 0 : NO_WAIT;
    return wait;
}

/* ---- What one instruction needs, and what it starts ---- */

static void need_register(Board *board, Wait *wait, unsigned reg, unsigned counters)
{
    for (; counters; counters &= counters - 1) {
        Counter counter = (Counter)bits_trailing_zeros(counters);
        if (is_pending(board, reg, counter)) {
            uint8_t count = is_pending(board, KEY_UNORDERED, counter) ? 0 : distance_of(board, reg, counter);
            wait->count[counter] = MIN(wait->count[counter], count);
        }
        board->suspects[reg] ^= (uint8_t)(1 << counter);
    }
}

static inline void need(Board *board, Wait *wait, unsigned first, unsigned width, unsigned counters)
{
    for (unsigned reg = first; reg < first + width; reg++)
        if (board->suspects[reg] & counters)
            need_register(board, wait, reg, board->suspects[reg] & counters);
}

static void need_operands(Board *board, Wait *wait, const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    bool loads_in_order = info->format >= FORMAT_GLOBAL && info->format <= FORMAT_MUBUF &&
                          !is_pending(board, KEY_SLOW_PATH, COUNTER_VM);
    /* A callee waits for its own arguments. */
    uint32_t count = info->effects & CALLS ? info->operand_count : machine->operand_count;
    for (const Operand *operand = machine->operands; operand != machine->operands + count; operand++) {
        if (operand->kind != OPERAND_PHYSICAL || (operand->width == 1 && !board->suspects[operand->index]))
            continue;
        unsigned counters =
            operand->flags & OPERAND_DEF ? WAIT_VM | WAIT_LGKM | WAIT_EXP : WAIT_VM | WAIT_LGKM;
        /* A load into half a register keeps the other half as it is when the data arrives. */
        if (loads_in_order && operand->flags & (OPERAND_DEF | OPERAND_TIED))
            counters &= ~(unsigned)WAIT_VM;
        need(board, wait, operand->index, operand->width, counters);
    }
    if (info->effects & READS_VCC)
        need(board, wait, REG_VCC_LO, board->target->mask_width, WAIT_LGKM);
    if (info->effects & WRITES_EXEC)
        need(board, wait, REG_EXEC_LO, 1, WAIT_EXP);
}

static bool could_overtake_scalar_load(const Board *board, const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    return info->effects & STORES && info->format != FORMAT_DS && info->format != FORMAT_SCRATCH &&
           is_pending(board, KEY_SCALAR_READ, COUNTER_LGKM);
}

static void issue(Board *board, const MirInstruction *instruction, Counter counter)
{
    const Instruction *machine = &instruction->machine;
    Format format = instruction_info(machine)->format;
    board->issued[counter]++;
    make_pending(board, KEY_NEWEST, counter, 0);
    bool flat_races = format == FORMAT_FLAT && board->target->generation == GENERATION_GFX9;
    if (format < FORMAT_DS || format == FORMAT_EXP || flat_races)
        make_pending(board, KEY_UNORDERED, counter, 0);
    if (format == FORMAT_MIMG || format == FORMAT_FLAT)
        make_pending(board, KEY_SLOW_PATH, counter, 0);
    if (format == FORMAT_SMEM && !(instruction->memory.flags & MIR_INVARIANT))
        make_pending(board, KEY_SCALAR_READ, counter, 0);
    /* An export reads its sources, and exec, some time after it has issued. */
    if (counter == COUNTER_EXP)
        make_pending(board, REG_EXEC_LO, counter, 0);
    if (counter == COUNTER_VS || (format == FORMAT_DS && planted(board->context, PLANT_MISSING_WAIT)))
        return;
    for (uint32_t i = 0; i < machine->operand_count; i++) {
        const Operand *operand = &machine->operands[i];
        if (operand->kind == OPERAND_PHYSICAL && operand->index != REG_NULL &&
            (counter == COUNTER_EXP ? operand->index >= REG_VGPR0 : operand->flags & OPERAND_DEF))
            for (unsigned part = 0; part < operand->width; part++)
                make_pending(board, operand->index + part, counter, 0);
    }
}

/* On both sides of a call every counter is zero, except that stores may still be on their way. */
static void cross_call(Board *board)
{
    apply_wait(board, drain(WAIT_VM | WAIT_LGKM | WAIT_EXP));
    if (board->target->generation == GENERATION_GFX9)
        return;
    board->issued[COUNTER_VS]++;
    make_pending(board, KEY_NEWEST, COUNTER_VS, 0);
}

static inline void plan_wait(Board *board, MirInstruction *before, Wait wait, const char *reason)
{
    if (memcmp(&wait, &no_wait, sizeof wait) == 0)
        return;
    apply_wait(board, wait);
    ARRAY_PUSH(board->arena, board->plan, (PlannedWait){before, reason, wait});
}

static void plan_block(Board *board, const MirBlock *block)
{
    MIR_EACH_INSTRUCTION (instruction, block) {
        const Instruction *machine = &instruction->machine;
        if (machine->opcode == M_SOFT_WAITCNT) {
            unsigned counters = (unsigned)machine->operands[0].immediate & board->busy;
            plan_wait(board, instruction, drain(counters), instruction->reason);
        } else if (instruction == block->last &&
                   (emit_is_return(block) || machine->opcode == M_SI_RETURN_TO_EPILOG)) {
            plan_wait(board, instruction, drain(board->busy & ~(unsigned)WAIT_VS),
                      "The code that is returned to does not know what is outstanding.");
        } else if (board->busy & ~(unsigned)WAIT_VS && machine->encoding != ENCODING_DUAL_Y) {
            Wait wait = no_wait;
            need_operands(board, &wait, machine);
            if (machine->encoding == ENCODING_DUAL_X)
                need_operands(board, &wait, &instruction->next->machine);
            const char *reason = "The next instruction touches a register that memory still owns.";
            if (could_overtake_scalar_load(board, machine)) {
                wait.count[COUNTER_LGKM] = 0;
                reason = "A store could overtake an earlier scalar load of the same memory.";
            }
            plan_wait(board, instruction, wait, reason);
        }
        for (unsigned raised = counters_raised(board->target, machine); raised; raised &= raised - 1)
            issue(board, instruction, (Counter)bits_trailing_zeros(raised));
        if (instruction_has(machine, CALLS))
            cross_call(board);
    }
}

/* ---- Writing the waits ---- */

static void add_wait(const Cursor *at, Wait wait)
{
    Generation generation = at->function->target->generation;
    const uint8_t *masks = field_masks[generation];
    unsigned vm = wait.count[COUNTER_VM] & masks[COUNTER_VM];
    unsigned lgkm = wait.count[COUNTER_LGKM] & masks[COUNTER_LGKM];
    unsigned exp = wait.count[COUNTER_EXP] & masks[COUNTER_EXP];
    unsigned bits = generation == GENERATION_GFX9 ? (vm & 15) | exp << 4 | lgkm << 8 | vm >> 4 << 14
                                                  : exp | lgkm << 4 | vm << 10;
    if ((wait.count[COUNTER_VM] & wait.count[COUNTER_LGKM] & wait.count[COUNTER_EXP]) != NO_WAIT)
        CURSOR_ADD(at, M_s_waitcnt, operand_immediate(bits));
    if (wait.count[COUNTER_VS] != NO_WAIT)
        CURSOR_ADD(at, M_s_waitcnt_vscnt, operand_physical(REG_NULL, 1),
                   operand_immediate(wait.count[COUNTER_VS]));
}

/* A wait that directly follows a SOFT_WAITCNT joins it. */
static void write_block(const Board *board, MirFunction *function, MirBlock *block, const BlockState *state)
{
    for (uint32_t i = state->first_wait; i < state->end_wait; i++) {
        PlannedWait *planned = &board->plan.items[i];
        bool joins = i + 1 < state->end_wait && planned->before->machine.opcode == M_SOFT_WAITCNT &&
                     planned->before->next == planned[1].before;
        for (Counter counter = 0; joins && counter < COUNTER_COUNT; counter++)
            planned[1].wait.count[counter] =
                MIN(planned[1].wait.count[counter], planned->wait.count[counter]);
        if (!joins)
            add_wait(&(Cursor){function, block, planned->before, planned->reason}, planned->wait);
    }
    MIR_EACH_INSTRUCTION (instruction, block)
        if (instruction->machine.opcode == M_SOFT_WAITCNT)
            mir_remove(block, instruction);
}

void emit_waits(Context *c, MirFunction *function)
{
    Board *board = ARENA_NEW(&c->scratch, Board);
    board->context = c;
    board->arena = &c->scratch;
    board->target = function->target;
    BlockState *states = ARENA_ARRAY(&c->scratch, BlockState, function->blocks.count);
    bool is_called = !convention_is_entry(mir_symbol(function)->convention);
    if (is_called) {
        cross_call(board);
        merge_into(board, &states[0]);
    }
    for (bool again = true; again;) {
        again = false;
        ARRAY_EACH (b, function->blocks) {
            const MirBlock *block = &function->blocks.items[b];
            if (states[b].settled)
                continue;
            states[b].settled = true;
            enter_block(board, &states[b]);
            states[b].first_wait = board->plan.count;
            plan_block(board, block);
            states[b].end_wait = board->plan.count;
            ARRAY_EACH (i, block->successors) {
                uint32_t successor = block->successors.items[i];
                if (board->busy && merge_into(board, &states[successor])) {
                    states[successor].settled = false;
                    again |= successor <= b;
                }
            }
        }
    }
    ARRAY_EACH (b, function->blocks)
        write_block(board, function, &function->blocks.items[b], &states[b]);
    if (is_called) {
        MirBlock *entry = function->blocks.items;
        add_wait(&(Cursor){function, entry, entry->first, "The caller may have left loads outstanding."},
                 drain(WAIT_VM | WAIT_LGKM | WAIT_EXP));
    }
}
