/* Wait insertion. The hardware does not stall for a load: the program must wait before it touches the result.
 * Needs:  hardware instructions, and the SOFT_WAITCNTs with which the memory model asks for waits.
 * Leaves: before each instruction the weakest wait that is right on every path; no SOFT_WAITCNT.
 *
 * The hardware counts outstanding operations (target/counters.h). Most finish in order, so a wait for "at
 * most N outstanding" lets the N newest go on:
 *
 *     global_load_b32 v1, ...           global_load_b32 v1, ...
 *     global_load_b32 v2, ...    =>     global_load_b32 v2, ...
 *     v_add_f32 v3, v1, v1              s_waitcnt vmcnt(1)
 *                                       v_add_f32 v3, v1, v1
 *
 * This is a forward dataflow analysis. A scoreboard (scoreboard.h) follows the pending registers through a
 * block, and what is still pending at its end is merged into each successor. A loop can so bring news to a
 * block that has been walked, which is then walked again. Registers are only added and distances only shrink,
 * so this reaches a *fixed point*, where nothing changes. Until then waits are only planned, because a later
 * walk may need other ones.
 *
 *     loop:  v_add_f32 v3, v3, v1       The first walk finds nothing pending here. The second knows of the
 *            global_load_b32 v1, ...    load of the trip before, and plans a wait for it.
 *            s_cbranch_scc1 loop
 *
 * Where paths join, the one with the fewest newer operations decides the count. If an operation may finish
 * out of order, as a scalar load may, only a wait for 0 is safe. */
#include "emit/waits.h"

#include "emit/passes.h"
#include "emit/scoreboard.h"

typedef struct {
    MirInstruction *before;
    const char *reason;
    Wait wait;
} PlannedWait;

typedef struct {
    PendingList entering;
    bool is_current; /* it has been walked since `entering` last changed */
    /* The waits of its latest walk, as a range of the plan. */
    uint32_t first_wait;
    uint32_t end_wait;
} BlockState;

typedef struct {
    Context *c;
    MirFunction *function;
    const Target *target;
    Scoreboard *scoreboard;
    BlockState *states; /* by block */
    ARRAY(PlannedWait) plan;
} Planner;

/* ---- What an instruction must wait for ---- */

static inline void require_registers(Planner *p, unsigned first, unsigned width, unsigned counters,
                                     Wait *wait)
{
    for (unsigned reg = first; reg < first + width; reg++)
        if (p->scoreboard->suspects[reg] & counters)
            scoreboard_require(p->scoreboard, reg, counters, wait);
}

/* A vector load may overwrite the result of an earlier one without a wait, since the two arrive in order.
 * That holds for a load into half a register too, which reads the other half only when its data arrives.
 * Returns the set of counters that this spares the instruction. */
static unsigned counters_in_order_with(const Planner *p, const Instruction *machine)
{
    Format format = instruction_format(machine);
    if (format != FORMAT_GLOBAL && format != FORMAT_SCRATCH && format != FORMAT_MUBUF)
        return 0;
    unsigned counters = target_counting(p->target, OPERATION_VECTOR_LOAD).counters;
    if (scoreboard_is_pending(p->scoreboard, KEY_SLOW, counters))
        return 0;
    return counters;
}

static void require_operands(Planner *p, const Instruction *machine, Wait *wait)
{
    const InstructionInfo *info = instruction_info(machine);
    unsigned in_order = counters_in_order_with(p, machine);
    /* A call's implicit operands are its arguments, and the callee waits for those itself. */
    uint32_t count = info->effects & CALLS ? info->operand_count : machine->operand_count;
    for (const Operand *operand = machine->operands; operand != machine->operands + count; operand++) {
        if (operand->kind != OPERAND_PHYSICAL)
            continue;
        if (operand->width == 1 && !p->scoreboard->suspects[operand->index])
            continue;
        /* Any access waits for a pending write. A write also waits for a pending read. */
        unsigned counters = WAIT_FOR_RESULTS;
        if (operand->flags & OPERAND_DEF || p->scoreboard->suspects[KEY_DIRECT_LOAD])
            counters |= WAIT_FOR_SOURCES;
        if (operand->flags & (OPERAND_DEF | OPERAND_TIED))
            counters &= ~in_order;
        require_registers(p, operand->index, operand->width, counters, wait);
    }
    if (info->effects & READS_VCC)
        require_registers(p, REG_VCC_LO, p->target->mask_width, WAIT_FOR_RESULTS, wait);
    /* SCC is awaited at once. Later passes use it, and allow no wait between s_getpc_b64 and its sums. */
    if (p->scoreboard->suspects[REG_SCC])
        require_registers(p, REG_SCC, 1, WAIT_FOR_RESULTS, wait);
    if (info->effects & WRITES_EXEC)
        require_registers(p, REG_EXEC_LO, 1, WAIT_FOR_SOURCES, wait);
}

/* Scalar loads and vector stores go through different caches, and nothing keeps them in order. */
static bool could_overtake_scalar_load(const Planner *p, const Instruction *machine)
{
    if (!instruction_has(machine, STORES))
        return false;
    Format format = instruction_format(machine);
    if (format == FORMAT_DS || format == FORMAT_SCRATCH) /* No scalar load reaches these. */
        return false;
    unsigned counters = target_counting(p->target, OPERATION_SCALAR_LOAD).counters;
    return scoreboard_is_pending(p->scoreboard, KEY_SCALAR_READ, counters);
}

static inline void plan_wait(Planner *p, MirInstruction *before, Wait wait, const char *reason)
{
    if (wait_is_empty(wait))
        return;
    scoreboard_apply(p->scoreboard, wait);
    ARRAY_PUSH(&p->c->scratch, p->plan, (PlannedWait){before, reason, wait});
}

static void plan_for_operands(Planner *p, MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    /* A dual issue is two vector instructions encoded as one, so its first half waits for both. */
    if (machine->encoding == ENCODING_DUAL_Y)
        return;
    Wait wait = wait_for_nothing();
    require_operands(p, machine, &wait);
    if (machine->encoding == ENCODING_DUAL_X)
        require_operands(p, &instruction->next->machine, &wait);

    const char *reason = "The next instruction touches a register that memory still owns.";
    if (could_overtake_scalar_load(p, machine)) {
        unsigned counters = target_counting(p->target, OPERATION_SCALAR_LOAD).counters;
        wait = wait_for_both(wait, wait_for_zero(counters));
        reason = "A store could overtake an earlier scalar load of the same memory.";
    }
    Format format = instruction_format(machine);
    if (format == FORMAT_DS || format == FORMAT_FLAT) /* it may use what a load is still bringing to LDS */
        require_registers(p, KEY_LDS_WRITE, 1, WAIT_FOR_RESULTS, &wait);
    plan_wait(p, instruction, wait, reason);
}

static bool leaves_function(const MirBlock *block, const MirInstruction *instruction)
{
    return instruction == block->last &&
           (mir_is_return(block) || instruction->machine.opcode == M_SI_RETURN_TO_EPILOG);
}

/* The source may have waits of its own. */
static void note_written_wait(Planner *p, const Instruction *machine)
{
    const WaitInstruction *row = target_find_wait(p->target, machine->opcode);
    if (row)
        scoreboard_apply(p->scoreboard, wait_of_immediate(row, (unsigned)machine->operands[0].immediate));
}

static void plan_before(Planner *p, const MirBlock *block, MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    unsigned busy = p->scoreboard->busy;
    if (machine->opcode == M_SOFT_WAITCNT) {
        unsigned asked = (unsigned)machine->operands[0].immediate;
        Wait wait = wait_for_zero(asked & busy);
        if (asked & target_counting(p->target, OPERATION_LDS).counters) /* loads write LDS too */
            require_registers(p, KEY_LDS_WRITE, 1, WAIT_FOR_RESULTS, &wait);
        plan_wait(p, instruction, wait, instruction->reason);
        return;
    }
    if (instruction_format(machine) == FORMAT_SOPP)
        note_written_wait(p, machine);
    if (!(busy & WAIT_FOR_REGISTERS))
        return;
    if (leaves_function(block, instruction))
        plan_wait(p, instruction, wait_for_zero(busy & WAIT_FOR_REGISTERS),
                  "The code that is returned to does not know what is outstanding.");
    else
        plan_for_operands(p, instruction);
}

/* ---- What an instruction starts ---- */

static void mark_tuple(Planner *p, const Operand *tuple, Counter counter)
{
    for (unsigned part = 0; part < tuple->width; part++)
        scoreboard_mark(p->scoreboard, tuple->index + part, counter);
}

static void mark_results(Planner *p, const Instruction *machine, Counter counter)
{
    if (instruction_format(machine) == FORMAT_DS && planted(p->c, PLANT_MISSING_WAIT))
        return;
    if (instruction_has(machine, WRITES_SCC))
        scoreboard_mark(p->scoreboard, REG_SCC, counter);
    for (uint32_t i = 0; i < machine->operand_count; i++) {
        const Operand *operand = &machine->operands[i];
        if (operand->flags & OPERAND_DEF && operand->kind == OPERAND_PHYSICAL && operand->index != REG_NULL)
            mark_tuple(p, operand, counter);
    }
}

/* An export hands a shader's output to the graphics pipeline. It reads its VGPRs, and exec, some time after
 * it has issued. */
static void mark_sources(Planner *p, const Instruction *machine, Counter counter)
{
    scoreboard_mark(p->scoreboard, REG_EXEC_LO, counter);
    for (uint32_t i = 0; i < machine->operand_count; i++)
        if (operand_is_physical_vgpr(&machine->operands[i]))
            mark_tuple(p, &machine->operands[i], counter);
}

static void start_operation(Planner *p, const MirInstruction *instruction, CountedOperation operation)
{
    Counting counting = instruction_counting(p->target, &instruction->machine, operation);
    for (unsigned left = counting.counters; left; left &= left - 1) {
        Counter counter = bits_trailing_zeros(left);
        scoreboard_issue(p->scoreboard, counter);
        if (counting.completion & OUT_OF_ORDER)
            scoreboard_mark(p->scoreboard, KEY_OUT_OF_ORDER, counter);
        if (counting.completion & SLOW)
            scoreboard_mark(p->scoreboard, KEY_SLOW, counter);
        if (operation == OPERATION_SCALAR_LOAD && !(instruction->memory.flags & MIR_INVARIANT))
            scoreboard_mark(p->scoreboard, KEY_SCALAR_READ, counter);
        if (instruction_loads_to_lds(&instruction->machine))
            scoreboard_mark(p->scoreboard, KEY_LDS_WRITE, counter);
        if (operation == OPERATION_DIRECT_LOAD)
            scoreboard_mark(p->scoreboard, KEY_DIRECT_LOAD, counter);

        if (counter_is_in(counter, WAIT_FOR_RESULTS) || operation == OPERATION_DIRECT_LOAD)
            mark_results(p, &instruction->machine, counter);
        else if (counter_is_in(counter, WAIT_FOR_SOURCES))
            mark_sources(p, &instruction->machine, counter);
    }
}

/* A function waits for every register when it is entered and before it returns. So on the far side of a call,
 * only stores with a counter of their own may still be outstanding. */
static void cross_call(Planner *p)
{
    scoreboard_apply(p->scoreboard, wait_for_zero(WAIT_FOR_REGISTERS));
    unsigned stores = target_counting(p->target, OPERATION_VECTOR_STORE).counters;
    for (unsigned left = stores & ~(unsigned)WAIT_FOR_REGISTERS; left; left &= left - 1)
        scoreboard_issue(p->scoreboard, bits_trailing_zeros(left));
}

/* ---- The fixed point ---- */

static void walk_block(Planner *p, const MirBlock *block, BlockState *state)
{
    scoreboard_enter_block(p->scoreboard, &state->entering);
    state->first_wait = p->plan.count;
    MIR_EACH_INSTRUCTION (instruction, block) {
        plan_before(p, block, instruction);
        CountedOperation operation = counted_operation(&instruction->machine);
        if (operation != OPERATION_NONE)
            start_operation(p, instruction, operation);
        else if (instruction_has(&instruction->machine, CALLS))
            cross_call(p);
    }
    state->end_wait = p->plan.count;
    state->is_current = true;
}

/* Walks, in order, each block that has news. Returns whether that brought news to one already passed. */
static bool walk_function(Planner *p)
{
    bool again = false;
    ARRAY_EACH (b, p->function->blocks) {
        const MirBlock *block = &p->function->blocks.items[b];
        if (p->states[b].is_current)
            continue;
        walk_block(p, block, &p->states[b]);
        if (!p->scoreboard->busy)
            continue;
        ARRAY_EACH (i, block->successors) {
            uint32_t successor = block->successors.items[i];
            if (!scoreboard_merge_into(p->scoreboard, &p->states[successor].entering))
                continue;
            p->states[successor].is_current = false;
            if (successor <= b)
                again = true;
        }
    }
    return again;
}

/* ---- Writing the waits ---- */

void emit_add_wait(const Cursor *at, Wait wait)
{
    const CounterTable *table = target_family(at->function->target)->counters;
    for (unsigned i = 0; i < table->wait_count; i++) {
        Opcode opcode = table->waits[i].opcode;
        unsigned bits = 0;
        if (!wait_take_share(&table->waits[i], &wait, &bits))
            continue;
        /* A wait in SOPK's format must name a register too. */
        if (instruction_table[opcode].format == FORMAT_SOPK)
            CURSOR_ADD(at, opcode, operand_physical(REG_NULL, 1), operand_immediate(bits));
        else
            CURSOR_ADD(at, opcode, operand_immediate(bits));
    }
}

/* Whether only a SOFT_WAITCNT, which is about to go, lies between two waits. */
static bool are_adjacent(const PlannedWait *first, const PlannedWait *second)
{
    return first->before->machine.opcode == M_SOFT_WAITCNT && first->before->next == second->before;
}

static void write_block(const Planner *p, MirBlock *block, const BlockState *state)
{
    for (uint32_t i = state->first_wait; i < state->end_wait; i++) {
        PlannedWait *planned = &p->plan.items[i];
        PlannedWait *next = planned + 1;
        if (i + 1 < state->end_wait && are_adjacent(planned, next))
            next->wait = wait_for_both(planned->wait, next->wait);
        else
            emit_add_wait(&(Cursor){p->function, block, planned->before, planned->reason}, planned->wait);
    }
    MIR_EACH_INSTRUCTION (instruction, block)
        if (instruction->machine.opcode == M_SOFT_WAITCNT)
            mir_remove(block, instruction);
}

void emit_waits(Context *c, MirFunction *function)
{
    Planner p = {c, function, function->target};
    p.scoreboard = scoreboard_new(&c->scratch, function->target);
    p.states = ARENA_ARRAY(&c->scratch, BlockState, function->blocks.count);

    bool is_called = !convention_is_entry(mir_symbol(function)->convention);
    if (is_called) {
        cross_call(&p);
        scoreboard_merge_into(p.scoreboard, &p.states[0].entering);
    }
    while (walk_function(&p))
        continue;

    ARRAY_EACH (b, function->blocks)
        write_block(&p, &function->blocks.items[b], &p.states[b]);
    if (is_called) {
        MirBlock *entry = &function->blocks.items[0];
        Cursor at = {function, entry, entry->first, "The caller may have left loads outstanding."};
        emit_add_wait(&at, wait_for_zero(WAIT_FOR_REGISTERS));
    }
}
