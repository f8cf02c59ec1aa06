/* Dead-code elimination: drops the instructions whose results nothing needs. They are those that a later node
 * folded in, and those that compute a live-out value which no later block came to read.
 *
 * It is mark and sweep. Going backwards meets an instruction after its readers, except for those that read it
 * around a loop. So one that seems dead is only a suspect, and is revived if such a reader turns up. */
#include "isel/select/selector.h"
#include "target/opcodes.h"

/* While this runs, a dead instruction's `reason` is this. */
static const char dead[] = "";

/* An instruction that nothing after it needs. A PHI at the top of its loop still may. */
typedef struct {
    MirInstruction *instruction;
    MirBlock *block;
    const char *reason; /* its own */
} Suspect;

typedef struct {
    Arena *arena;
    bool *is_read;                /* by virtual register */
    MirInstruction **definitions; /* the same, but only the suspects */
    ARRAY(Suspect) suspects;
    ARRAY(MirInstruction *) revived; /* those whose sources have yet to be marked */
    ARRAY(MirInstruction *) carries; /* all that have a second result */
    ARRAY(MirInstruction *) atomics; /* all whose result replaces their data */
} Sweep;

/* Whether it does more than write a virtual register. */
static inline bool must_stay(const MirBlock *block, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    if (block->is_routing || machine->operand_count == 0 || !instruction_info(machine)->result_count)
        return true;
    if (machine->operands[0].kind != OPERAND_VIRTUAL || instruction_has(machine, STORES | SIDE_EFFECTS))
        return true;
    return instruction->memory.ordering != ORDER_NOT_ATOMIC || instruction->memory.flags & MIR_VOLATILE;
}

static inline bool has_read_result(const Sweep *sweep, const Instruction *machine)
{
    unsigned count = instruction_info(machine)->result_count;
    for (unsigned i = 0; i < count; i++) {
        const Operand *result = &machine->operands[i];
        if (result->kind == OPERAND_VIRTUAL && sweep->is_read[result->index])
            return true;
    }
    return false;
}

static void revive(Sweep *sweep, MirInstruction *instruction)
{
    if (instruction->reason == dead) {
        instruction->reason = NULL;
        ARRAY_PUSH(sweep->arena, sweep->revived, instruction);
    }
}

static inline void read_sources(Sweep *sweep, const MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind == OPERAND_VIRTUAL && !(operand->flags & OPERAND_DEF)) {
            sweep->is_read[operand->index] = true;
            if (sweep->definitions[operand->index])
                revive(sweep, sweep->definitions[operand->index]);
        }
    }
}

/* Takes the instruction for dead, unless a reader turns up. */
static void add_suspect(Sweep *sweep, MirBlock *block, MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    for (unsigned i = 0; i < instruction_info(machine)->result_count; i++)
        sweep->definitions[machine->operands[i].index] = instruction;
    ARRAY_PUSH(sweep->arena, sweep->suspects, (Suspect){instruction, block, instruction->reason});
    instruction->reason = dead;
}

/* Inline assembly says so by an operand. */
static inline bool reads_scc(const MirInstruction *instruction)
{
    if (instruction->machine.opcode != M_INLINEASM)
        return instruction_has(&instruction->machine, READS_SCC);
    MIR_EACH_OPERAND (operand, instruction)
        if (operand->kind == OPERAND_PHYSICAL && operand->index == REG_SCC && !(operand->flags & OPERAND_DEF))
            return true;
    return false;
}

/* A scalar compare has no result to be found by, so it stays only if its SCC is read. */
static void sweep_block(Sweep *sweep, MirBlock *block)
{
    bool scc_is_read = false;
    for (MirInstruction *instruction = block->last; instruction; instruction = instruction->previous) {
        const InstructionInfo *info = instruction_info(&instruction->machine);
        bool is_compare = info->format == FORMAT_SOPC;
        bool is_needed = has_read_result(sweep, &instruction->machine) ||
                         (scc_is_read && info->effects & WRITES_SCC) ||
                         (!is_compare && must_stay(block, instruction));
        if (info->result_count == 2)
            ARRAY_PUSH(sweep->arena, sweep->carries, instruction);
        if (info->operands[0].slot == SLOT_ECHO)
            ARRAY_PUSH(sweep->arena, sweep->atomics, instruction);
        if (is_needed || is_compare)
            read_sources(sweep, instruction);
        if (!is_needed)
            add_suspect(sweep, block, instruction);
        else if (info->effects & (READS_SCC | WRITES_SCC))
            scc_is_read = reads_scc(instruction);
    }
}

static void follow_revived(Sweep *sweep)
{
    while (sweep->revived.count) {
        MirInstruction *instruction = ARRAY_POP(sweep->revived);
        read_sources(sweep, instruction);
        if (instruction_has(&instruction->machine, READS_SCC)) {
            do
                instruction = instruction->previous;
            while (!instruction_has(&instruction->machine, WRITES_SCC));
            revive(sweep, instruction);
        }
    }
}

/* A carry that nothing reads needs no register, if the processor has one that discards what is written. */
static void discard_unread_carries(const Sweep *sweep, const Target *target)
{
    if (!target_has(target, FEATURE_NULL_REGISTER))
        return;
    ARRAY_EACH (i, sweep->carries) {
        Operand *carry = &sweep->carries.items[i]->machine.operands[1];
        if (!sweep->is_read[carry->index])
            *carry = operand_with(operand_physical(REG_NULL, target->mask_width), OPERAND_DEF);
    }
}

/* A buffer atomic must stay, but it is quicker if it need not bring the old value back. */
static void discard_unread_old_values(const Sweep *sweep, const Target *target)
{
    ARRAY_EACH (i, sweep->atomics) {
        Instruction *atomic = &sweep->atomics.items[i]->machine;
        if (!has_read_result(sweep, atomic) && !target_always_returns(target, atomic->opcode))
            atomic->operands[0] = (Operand){.kind = OPERAND_NONE};
    }
}

void select_remove_dead_code(Context *c, MirFunction *function)
{
    Sweep sweep = {
        .arena = &c->scratch,
        .is_read = ARENA_ARRAY(&c->scratch, bool, function->registers.count),
        .definitions = ARENA_ARRAY(&c->scratch, MirInstruction *, function->registers.count),
    };
    for (uint32_t b = function->blocks.count; b--;) {
        sweep_block(&sweep, &function->blocks.items[b]);
        follow_revived(&sweep);
    }
    ARRAY_EACH (i, sweep.suspects) {
        const Suspect *suspect = &sweep.suspects.items[i];
        if (suspect->instruction->reason == dead)
            mir_remove(suspect->block, suspect->instruction);
        suspect->instruction->reason = suspect->reason;
    }
    discard_unread_carries(&sweep, function->target);
    discard_unread_old_values(&sweep, function->target);
}

/* ---- The same question for one block, and only so that its DAG can be shown as it will turn out ---- */

static bool will_stay(const MirBlock *block, const MirInstruction *instruction, const uint64_t *needed)
{
    return must_stay(block, instruction) || bitset_has(needed, instruction->machine.operands[0].index);
}

static void mark_needed(const MirBlock *block, uint64_t *needed)
{
    for (const MirInstruction *instruction = block->last; instruction; instruction = instruction->previous) {
        if (!will_stay(block, instruction, needed))
            continue;
        MIR_EACH_OPERAND (operand, instruction)
            if (operand->kind == OPERAND_VIRTUAL)
                bitset_add(needed, operand->index);
    }
}

void select_forget_folded(const MirFunction *function, uint32_t body, const Dag *dag)
{
    uint64_t *needed = bitset_new(dag->arena, function->registers.count);
    ARRAY_EACH (i, dag->nodes) {
        const DagNode *node = dag->nodes.items[i];
        if (node->op == DAG_COPY_TO_LIVE_OUT && node->live_out->operand.kind == OPERAND_VIRTUAL)
            bitset_add(needed, node->live_out->operand.index);
    }
    for (uint32_t b = function->blocks.count; b-- > body;)
        mark_needed(&function->blocks.items[b], needed);
    ARRAY_EACH (i, dag->nodes) {
        DagNode *node = dag->nodes.items[i];
        if (node->selected && !will_stay(&function->blocks.items[body], node->selected, needed))
            node->selected = NULL;
    }
}
