/* Sinking: the scheduler's one move that crosses blocks.
 * Needs:  FORM_SSA.
 * Leaves: FORM_SSA.
 *
 * Padded kernels load under a condition, use the result, and load under the next condition, so each load is
 * awaited before the next is issued. Moving the uses past the next `if` lets the loads overlap:
 *
 *     head:   a = load;  x = a + 1               head:   a = load
 *             if (c) b = load             =>             if (c) b = load
 *     join:   ...                                join:   x = a + 1;  ... */
#include "optimize/schedule.h"

enum {
    MOST_SUNK = 24,  /* each instruction that sinks keeps a loaded value live for longer */
    LONGEST_IF = 16, /* in blocks */
    NO_JOIN = 0,
};

typedef struct {
    MirFunction *function;
    uint64_t *awaits_load; /* a bit set of the VGPRs that a load gives, or that are computed from one */
    uint32_t *pinned_in;   /* by virtual register: one more than the last head that it must not sink out of */
} Sinker;

/* ---- Finding an `if` ---- */

static bool is_entered_only_from(const MirBlock *block, uint32_t first, uint32_t end)
{
    ARRAY_EACH (i, block->logical_predecessors) {
        uint32_t from = block->logical_predecessors.items[i];
        if (from < first || from >= end)
            return false;
    }
    return true;
}

/* The block where lanes that part at `head` meet, if nothing else enters, leaves or loops between. */
static uint32_t find_join(const MirFunction *function, uint32_t head)
{
    if (function->blocks.items[head].logical_successors.count < 2)
        return NO_JOIN;
    uint32_t farthest_target = head;
    for (uint32_t b = head; b < function->blocks.count && b <= head + LONGEST_IF; b++) {
        const MirBlock *block = &function->blocks.items[b];
        if (b > head && !is_entered_only_from(block, head, b))
            return NO_JOIN;
        if (b > head && b == farthest_target)
            return b;
        ARRAY_EACH (i, block->logical_successors) {
            if (block->logical_successors.items[i] <= b)
                return NO_JOIN;
            farthest_target = MAX(farthest_target, block->logical_successors.items[i]);
        }
    }
    return NO_JOIN;
}

/* Whether the blocks inside load anything, and change no mode that an instruction depends on. */
static bool is_worth_passing(const MirFunction *function, uint32_t head, uint32_t join)
{
    uint32_t effects = 0;
    for (uint32_t b = head + 1; b < join; b++)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            effects |= instruction_info(&instruction->machine)->effects;
    return effects & LOADS && !(effects & SIDE_EFFECTS);
}

/* ---- Sinking past it ---- */

static void note_awaited_result(const Sinker *s, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    const Operand *result = machine->operands;
    if (!instruction_info(machine)->result_count || result->kind != OPERAND_VIRTUAL ||
        mir_bank(s->function, result) != BANK_VGPR)
        return;
    if (instruction_has(machine, LOADS))
        bitset_add(s->awaits_load, result->index);
    MIR_EACH_OPERAND (operand, instruction)
        if (operand->kind == OPERAND_VIRTUAL && bitset_has(s->awaits_load, operand->index))
            bitset_add(s->awaits_load, result->index);
}

/* The instruction comes before the join's own code, so what it reads must not sink there. */
static void pin_operands(const Sinker *s, const MirInstruction *instruction, uint32_t head)
{
    MIR_EACH_OPERAND (operand, instruction)
        if (operand->kind == OPERAND_VIRTUAL)
            s->pinned_in[operand->index] = head + 1;
}

static bool should_sink(const Sinker *s, const Instruction *machine, uint32_t head)
{
    const InstructionInfo *info = instruction_info(machine);
    if (!format_is_valu(info->format) || !encoding_is_plain(machine->encoding) ||
        info->effects & (CONVERGENT | SIDE_EFFECTS | READS_VCC | READS_M0 | WRITES_EXEC))
        return false;
    /* Lane masks and physical registers may mean something else by the time of the join. */
    for (unsigned i = 0; i < info->operand_count; i++)
        if (machine->operands[i].kind == OPERAND_PHYSICAL || info->operands[i].data == DATA_MASK)
            return false;
    uint32_t result = machine->operands[0].index;
    return bitset_has(s->awaits_load, result) && s->pinned_in[result] != head + 1;
}

static void sink_past(const Sinker *s, uint32_t head, uint32_t join)
{
    MirBlock *blocks = s->function->blocks.items;
    for (uint32_t b = head; b < join; b++) {
        MIR_EACH_INSTRUCTION (instruction, &blocks[b]) {
            note_awaited_result(s, instruction);
            if (b > head)
                pin_operands(s, instruction, head);
        }
    }
    MirInstruction *after_phis = blocks[join].first;
    while (after_phis && after_phis->machine.opcode == M_PHI) {
        pin_operands(s, after_phis, head);
        after_phis = after_phis->next;
    }

    MirInstruction *sinking[MOST_SUNK]; /* the latest first */
    unsigned count = 0;
    for (MirInstruction *at = blocks[head].last; at; at = at->previous) {
        if (instruction_has(&at->machine, SIDE_EFFECTS))
            break;
        if (!should_sink(s, &at->machine, head)) {
            pin_operands(s, at, head);
            continue;
        }
        if (count == MOST_SUNK)
            return;
        sinking[count++] = at;
    }
    for (unsigned i = count; i--;) {
        mir_remove(&blocks[head], sinking[i]);
        mir_insert(&blocks[join], after_phis, sinking[i]);
    }
}

void optimize_sink_uses(Context *c, MirFunction *function)
{
    if (function->switches_lanes) /* a join may then run in other lanes than its head */
        return;
    Sinker s = {.function = function};
    ARRAY_EACH (head, function->blocks) {
        uint32_t join = find_join(function, head);
        if (join == NO_JOIN || !is_worth_passing(function, head, join))
            continue;
        if (!s.awaits_load) { /* most functions never get here */
            s.awaits_load = bitset_new(&c->scratch, function->registers.count);
            s.pinned_in = ARENA_ARRAY(&c->scratch, uint32_t, function->registers.count);
        }
        sink_past(&s, head, join);
    }
}
