/* Drops the instructions whose results nothing needs: those that a later node folded in, and values that were
 * exported from a block for nothing. */
#include "isel/select/selector.h"

/* While this runs, a dead instruction's `reason` is this. */
static const char dead[] = "";

typedef struct {
    MirInstruction *definition;
    const char *reason; /* the definition's own */
    bool is_read;
} Value;

typedef struct {
    Arena *arena;
    Value *values; /* by virtual register */
    ARRAY(MirInstruction *) work;
} Sweep;

static bool must_stay(const MirBlock *block, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    return block->is_routing || machine->operand_count == 0 || machine->operands[0].kind != OPERAND_VIRTUAL ||
           !instruction_info(machine)->result_count || instruction_has(machine, STORES | SIDE_EFFECTS) ||
           instruction->memory.ordering != ORDER_NOT_ATOMIC || instruction->memory.flags & MIR_VOLATILE;
}

static void revive(Sweep *sweep, MirInstruction *instruction)
{
    if (instruction && instruction->reason == dead) {
        instruction->reason = sweep->values[instruction->machine.operands[0].index].reason;
        ARRAY_PUSH(sweep->arena, sweep->work, instruction);
    }
}

static void revive_sources(Sweep *sweep, MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind == OPERAND_VIRTUAL && !(operand->flags & OPERAND_DEF)) {
            sweep->values[operand->index].is_read = true;
            revive(sweep, sweep->values[operand->index].definition);
        }
    }
    if (instruction_has(&instruction->machine, READS_SCC)) {
        do
            instruction = instruction->previous;
        while (!instruction_has(&instruction->machine, WRITES_SCC));
        revive(sweep, instruction);
    }
}

/* A scalar compare has no result to be found by, so it stays only if the next instruction that minds SCC
 * reads it. */
static void remove_unmarked(const Sweep *sweep, const Target *target, MirBlock *block)
{
    bool scc_is_read = false;
    for (MirInstruction *instruction = block->last; instruction; instruction = instruction->previous) {
        Instruction *machine = &instruction->machine;
        const InstructionInfo *info = instruction_info(machine);
        if (instruction->reason == dead || (info->format == FORMAT_SOPC && !scc_is_read)) {
            mir_remove(block, instruction);
            continue;
        }
        scc_is_read = info->effects & READS_SCC || (scc_is_read && !(info->effects & WRITES_SCC));
        if (info->result_count == 2 && !sweep->values[machine->operands[1].index].is_read &&
            target_has(target, FEATURE_NULL_REGISTER))
            machine->operands[1] = operand_with(operand_physical(REG_NULL, target->mask_width), OPERAND_DEF);
    }
}

void select_remove_dead_code(Context *c, MirFunction *function)
{
    Sweep sweep = {&c->scratch, ARENA_ARRAY(&c->scratch, Value, function->registers.count)};
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block) {
            if (must_stay(block, instruction)) {
                ARRAY_PUSH(sweep.arena, sweep.work, instruction);
                continue;
            }
            for (unsigned i = 0; i < instruction_info(&instruction->machine)->result_count; i++)
                sweep.values[instruction->machine.operands[i].index] =
                    (Value){instruction, instruction->reason};
            instruction->reason = dead;
        }
    }
    while (sweep.work.count)
        revive_sources(&sweep, ARRAY_POP(sweep.work));
    ARRAY_EACH (b, function->blocks)
        remove_unmarked(&sweep, function->target, &function->blocks.items[b]);
}

/* The same question for one block, and only so that its DAG can be shown as it will turn out. */
void select_forget_folded(const MirFunction *function, uint32_t body, const Dag *dag)
{
    uint64_t *needed = bitset_new(dag->arena, function->registers.count);
    ARRAY_EACH (i, dag->nodes)
        if (dag->nodes.items[i]->op == DAG_COPY_TO_HOME &&
            dag->nodes.items[i]->home->operand.kind == OPERAND_VIRTUAL)
            bitset_add(needed, dag->nodes.items[i]->home->operand.index);
    for (const MirBlock *block = &ARRAY_LAST(function->blocks) + 1; block-- > function->blocks.items + body;)
        for (const MirInstruction *last = block->last; last; last = last->previous)
            if (must_stay(block, last) || bitset_has(needed, last->machine.operands[0].index))
                MIR_EACH_OPERAND (operand, last)
                    if (operand->kind == OPERAND_VIRTUAL)
                        bitset_add(needed, operand->index);
    ARRAY_EACH (i, dag->nodes) {
        const MirInstruction *selected = dag->nodes.items[i]->selected;
        if (selected && !must_stay(&function->blocks.items[body], selected) &&
            !bitset_has(needed, selected->machine.operands[0].index))
            dag->nodes.items[i]->selected = NULL;
    }
}
