/* Drops the instructions whose results nothing needs: those that a later node folded in, and values that were
 * exported from a block for nothing. */
#include "isel/select/selector.h"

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
    ARRAY(MirInstruction *) revived, carries;
} Sweep;

static inline bool must_stay(const MirBlock *block, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    return block->is_routing || machine->operand_count == 0 || machine->operands[0].kind != OPERAND_VIRTUAL ||
           !instruction_info(machine)->result_count || instruction_has(machine, STORES | SIDE_EFFECTS) ||
           instruction->memory.ordering != ORDER_NOT_ATOMIC || instruction->memory.flags & MIR_VOLATILE;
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

/* A scalar compare has no result to be found by, so it stays only if its SCC is read. */
static void sweep_block(Sweep *sweep, MirBlock *block)
{
    bool scc_is_read = false;
    for (MirInstruction *instruction = block->last; instruction; instruction = instruction->previous) {
        const InstructionInfo *info = instruction_info(&instruction->machine);
        const Operand *results = instruction->machine.operands;
        bool is_compare = info->format == FORMAT_SOPC;
        bool is_needed =
            (info->result_count && results[0].kind == OPERAND_VIRTUAL && sweep->is_read[results[0].index]) ||
            (scc_is_read && info->effects & WRITES_SCC) || (!is_compare && must_stay(block, instruction)) ||
            (info->result_count == 2 && sweep->is_read[results[1].index]);
        if (info->result_count == 2)
            ARRAY_PUSH(sweep->arena, sweep->carries, instruction);
        if (is_needed || is_compare)
            read_sources(sweep, instruction);
        if (is_needed) {
            scc_is_read = info->effects & READS_SCC || (scc_is_read && !(info->effects & WRITES_SCC));
            continue;
        }
        for (unsigned i = 0; i < info->result_count; i++)
            sweep->definitions[results[i].index] = instruction;
        ARRAY_PUSH(sweep->arena, sweep->suspects, (Suspect){instruction, block, instruction->reason});
        instruction->reason = dead;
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

/* Going backwards meets an instruction after its readers, but for those that read it around a loop. */
void select_remove_dead_code(Context *c, MirFunction *function)
{
    Sweep sweep = {&c->scratch, ARENA_ARRAY(&c->scratch, bool, function->registers.count),
                   ARENA_ARRAY(&c->scratch, MirInstruction *, function->registers.count)};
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
    const Target *target = function->target;
    ARRAY_EACH (i, sweep.carries) {
        Operand *carry = &sweep.carries.items[i]->machine.operands[1];
        if (!sweep.is_read[carry->index] && target_has(target, FEATURE_NULL_REGISTER))
            *carry = operand_with(operand_physical(REG_NULL, target->mask_width), OPERAND_DEF);
    }
}

/* The same question for one block, and only so that its DAG can be shown as it will turn out. */
void select_forget_folded(const MirFunction *function, uint32_t body, const Dag *dag)
{
    uint64_t *needed = bitset_new(dag->arena, function->registers.count);
    ARRAY_EACH (i, dag->nodes)
        if (dag->nodes.items[i]->op == DAG_COPY_TO_LIVE_OUT &&
            dag->nodes.items[i]->live_out->operand.kind == OPERAND_VIRTUAL)
            bitset_add(needed, dag->nodes.items[i]->live_out->operand.index);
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
