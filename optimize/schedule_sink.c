/* Sinking: the one move that crosses blocks. Padded kernels load under a condition, use the result, and load
 * under the next condition, so each load is awaited before the next is issued. Moving the uses past the next
 * `if` lets the loads overlap. */
#include "optimize/schedule.h"

/* Each instruction that is carried along keeps a loaded value live. */
enum { MOST_CARRIED = 24, LONGEST_IF = 16, NO_JOIN = 0 };

typedef struct {
    MirFunction *function;
    uint64_t *is_late;   /* a bit for each value that a load gives, or that waits for one */
    uint32_t *needed_by; /* one more than the last block that cannot let go of each value */
} Sinker;

/* The block where lanes that part at `head` meet, if nothing else enters, leaves or loops between. */
static uint32_t find_join(const MirFunction *function, uint32_t head)
{
    for (uint32_t b = head, join = head; b < function->blocks.count && b <= head + LONGEST_IF; b++) {
        const MirBlock *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->logical_predecessors.count && b > head; i++)
            if (block->logical_predecessors.items[i] < head || block->logical_predecessors.items[i] >= b)
                return NO_JOIN;
        if (b == join && b > head)
            return b;
        ARRAY_EACH (i, block->logical_successors) {
            if (block->logical_successors.items[i] <= b)
                return NO_JOIN;
            join = MAX(join, block->logical_successors.items[i]);
        }
    }
    return NO_JOIN;
}

static void mark_late(const Sinker *s, const MirInstruction *instruction)
{
    const Operand *result = instruction->machine.operands;
    bool is_late = instruction_has(&instruction->machine, LOADS);
    MIR_EACH_OPERAND (operand, instruction)
        is_late |= operand->kind == OPERAND_VIRTUAL && bitset_has(s->is_late, operand->index);
    if (is_late && instruction_info(&instruction->machine)->result_count && result->kind == OPERAND_VIRTUAL &&
        mir_bank(s->function, result) == BANK_VGPR)
        bitset_add(s->is_late, result->index);
}

static void mark_needed(const Sinker *s, const MirInstruction *instruction, uint32_t head)
{
    MIR_EACH_OPERAND (operand, instruction)
        if (operand->kind == OPERAND_VIRTUAL)
            s->needed_by[operand->index] = head + 1;
}

/* Lane masks and physical registers may mean something else by the time of the join. */
static bool may_sink(const Sinker *s, const MirInstruction *instruction, uint32_t head)
{
    const Instruction *machine = &instruction->machine;
    const InstructionInfo *info = instruction_info(machine);
    if (!format_is_valu(info->format) || machine->encoding > ENCODING_E64 ||
        info->effects & (CONVERGENT | SIDE_EFFECTS | READS_VCC | READS_M0 | WRITES_EXEC))
        return false;
    for (unsigned i = 0; i < info->operand_count; i++)
        if (machine->operands[i].kind == OPERAND_PHYSICAL || info->operands[i].data == DATA_MASK)
            return false;
    return bitset_has(s->is_late, machine->operands->index) &&
           s->needed_by[machine->operands->index] != head + 1;
}

/* Whether the blocks inside load anything, and change no mode that an instruction depends on. */
static bool is_worth_passing(const Sinker *s, uint32_t head, uint32_t join)
{
    uint32_t effects = 0;
    for (uint32_t b = head + 1; b < join; b++)
        MIR_EACH_INSTRUCTION (instruction, &s->function->blocks.items[b])
            effects |= instruction_info(&instruction->machine)->effects;
    return effects & LOADS && !(effects & SIDE_EFFECTS);
}

static void sink_past(const Sinker *s, uint32_t head, uint32_t join)
{
    MirBlock *blocks = s->function->blocks.items;
    for (uint32_t b = head; b < join; b++) {
        MIR_EACH_INSTRUCTION (instruction, &blocks[b]) {
            mark_late(s, instruction);
            if (b > head)
                mark_needed(s, instruction, head);
        }
    }
    MirInstruction *before = blocks[join].first, *carried[MOST_CARRIED];
    for (; before && before->machine.opcode == M_PHI; before = before->next)
        mark_needed(s, before, head);
    unsigned count = 0;
    for (MirInstruction *at = blocks[head].last; at && !instruction_has(&at->machine, SIDE_EFFECTS);
         at = at->previous) {
        if (!may_sink(s, at, head))
            mark_needed(s, at, head);
        else if (count == MOST_CARRIED)
            return;
        else
            carried[count++] = at;
    }
    while (count--) {
        mir_remove(&blocks[head], carried[count]);
        mir_insert(&blocks[join], before, carried[count]);
    }
}

void schedule_sink(Arena *arena, MirFunction *function)
{
    Sinker s = {function};
    ARRAY_EACH (head, function->blocks) {
        uint32_t join =
            function->blocks.items[head].logical_successors.count > 1 ? find_join(function, head) : NO_JOIN;
        if (join == NO_JOIN || !is_worth_passing(&s, head, join))
            continue;
        if (!s.is_late)
            s = (Sinker){function, bitset_new(arena, function->registers.count),
                         ARENA_ARRAY(arena, uint32_t, function->registers.count)};
        sink_past(&s, head, join);
    }
}
