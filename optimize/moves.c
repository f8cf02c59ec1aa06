/* Drops each move whose destination already holds the value, such as a second saving of the same exec, or a
 * PHI's constant that an outer PHI has just put there.
 *
 * This is local value numbering: equal numbers mean equal values. It runs along straight runs of blocks. What
 * is known of a VGPR holds for the active lanes, so it lasts only while no lane is switched on. */
#include "mir/registers.h"
#include "optimize/passes.h"
#include "optimize/peephole.h"

/* A constant is its bits above 1 << 32, and any other value the time at which it was first seen. */
typedef struct {
    uint64_t value;
    uint32_t time;
} Content;

typedef struct {
    uint32_t now;
    uint32_t valid_from[2]; /* for each bank: older contents are forgotten */
    Content contents[REG_COUNT];
} Knowledge;

static void forget_vgprs(Knowledge *k)
{
    k->now++;
    k->valid_from[BANK_VGPR] = k->now;
}

static void forget_everything(Knowledge *k)
{
    forget_vgprs(k);
    k->valid_from[BANK_SGPR] = k->now;
}

static uint64_t value_of(Knowledge *k, const Operand *operand, unsigned part)
{
    if (operand->kind == OPERAND_IMMEDIATE)
        return UINT64_C(1) << 32 | (uint32_t)((uint64_t)operand->immediate >> 32 * part);
    Content *content = &k->contents[operand->index + part];
    if (content->time < k->valid_from[register_bank((Register)operand->index)]) {
        k->now++;
        *content = (Content){k->now, k->now};
    }
    return content->value;
}

static bool is_tracked(const Operand *operand)
{
    return operand->kind == OPERAND_PHYSICAL && operand->index != REG_NULL &&
           (operand->index <= REG_EXEC_HI || operand->index >= REG_VGPR0);
}

static bool is_plain_move(const Instruction *machine)
{
    return (machine->opcode == M_v_mov_b32 || machine->opcode == M_s_mov_b32 ||
            machine->opcode == M_s_mov_b64) &&
           encoding_is_plain(machine->encoding) && is_tracked(&machine->operands[0]) &&
           !(machine->operands[1].flags & OPERAND_LITERAL) &&
           (is_tracked(&machine->operands[1]) || machine->operands[1].kind == OPERAND_IMMEDIATE);
}

/* Returns whether the move changes anything. */
static bool note_move(Knowledge *k, const Operand *to, const Operand *from)
{
    bool changes = false;
    for (unsigned part = 0; part < to->width; part++) {
        uint64_t value = value_of(k, from, part);
        changes |= value != value_of(k, to, part);
        k->contents[to->index + part] = (Content){value, k->now};
    }
    if (changes && register_is_exec(to->index))
        forget_vgprs(k);
    return changes;
}

static bool only_switches_lanes_off(const Instruction *machine)
{
    switch (machine->opcode) {
    case M_s_and_saveexec_b32:
    case M_s_and_saveexec_b64: return true;
    case M_s_and_b32:
    case M_s_and_b64:
    case M_s_and_not1_b32:
    case M_s_and_not1_b64: return mir_overlap(&machine->operands[0], &machine->operands[1]);
    default:
        return instruction_info(machine)->format == FORMAT_VOPC; /* a compare gives 0 for inactive lanes */
    }
}

static void note_results(Knowledge *k, const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    bool writes_exec = info->effects & WRITES_EXEC;
    if (writes_exec) {
        k->contents[REG_EXEC_LO].time = 0;
        k->contents[REG_EXEC_HI].time = 0;
    }
    for (const Operand *result = machine->operands; result < machine->operands + info->result_count;
         result++) {
        writes_exec |= register_is_exec(result->index);
        for (unsigned part = 0; part < result->width; part++)
            k->contents[result->index + part].time = 0;
    }
    /* Calls and indexed moves write registers that they do not name. */
    if (info->effects & CALLS || (info->effects & READS_M0 && !format_is_vector_io(info->format)))
        forget_everything(k);
    else if (writes_exec && !only_switches_lanes_off(machine))
        forget_vgprs(k);
}

void optimize_moves(Context *c, MirFunction *function)
{
    if (!optimize_had_branches(function)) /* within one block, selection has already shared equal values */
        return;
    function->was_merged = false; /* no later pass asks */
    Knowledge *k = ARENA_NEW(&c->scratch, Knowledge);
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        if (block->predecessors.count != 1 || block->predecessors.items[0] + 1 != b)
            forget_everything(k);
        MIR_EACH_INSTRUCTION (instruction, block) {
            const Instruction *machine = &instruction->machine;
            if (!is_plain_move(machine))
                note_results(k, machine);
            else if (!note_move(k, &machine->operands[0], &machine->operands[1]))
                mir_remove(block, instruction);
        }
    }
}
