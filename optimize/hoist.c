/* Loop-invariant code motion: moves what is the same on every trip of an innermost loop to its preheader, the
 * block before it. The IR's optimiser has done that for the IR; this is for what selection adds, such as
 * constants in registers and the reciprocal of a divisor.
 *
 * Needs:  SSA form, without dead code.
 * Leaves: the same.
 *
 * Each value that is moved holds a register all through the loop, so a loop has a small budget. */
#include "optimize/passes.h"

enum {
    SGPR_BUDGET = 16,
    VGPR_BUDGET = 6,
    CROWDED_LOOP = 24, /* a loop with this many PHIs has no VGPRs to spare */
};

/* A virtual register. */
typedef struct {
    uint32_t block; /* that defines it */
    uint32_t uses;
    bool is_hoisted;
    bool is_overwritten; /* a user puts its own result there, so a constant would have to be copied anyway */
} Value;

/* A loop of the logical graph. Its blocks are those from the header to the latch, which branches back. */
typedef struct {
    uint32_t preheader;
    uint32_t header;
    uint32_t latch;
} Loop;

typedef struct {
    MirFunction *function;
    Value *values; /* by virtual register; NULL until a loop is found */
    Loop loop;
    int budget[2]; /* by Bank: the registers that the loop may still spend */
} Hoisting;

static void survey_instruction(Hoisting *h, uint32_t block, const MirInstruction *instruction)
{
    bool is_pseudo = instruction_format(&instruction->machine) == FORMAT_PSEUDO;
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL)
            continue;
        Value *value = &h->values[operand->index];
        if (operand->flags & OPERAND_DEF) {
            value->block = block;
            continue;
        }
        value->uses++;
        if (is_pseudo || operand->flags & OPERAND_TIED)
            value->is_overwritten = true;
    }
}

static void survey(Context *c, Hoisting *h)
{
    h->values = ARENA_ARRAY(&c->scratch, Value, h->function->registers.count);
    ARRAY_EACH (b, h->function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &h->function->blocks.items[b])
            survey_instruction(h, b, instruction);
}

/* ---- What can move ---- */

static bool feeds_scc_reader(const MirInstruction *instruction)
{
    return instruction_has(&instruction->machine, WRITES_SCC) && instruction->next &&
           instruction_has(&instruction->next->machine, READS_SCC);
}

/* Whether it only computes one result from the sources that it names. */
static bool is_pure(const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    const InstructionInfo *info = instruction_info(machine);
    bool computes =
        format_is_valu(info->format) || info->format == FORMAT_SOP1 || info->format == FORMAT_SOP2;
    if (!computes && machine->opcode != M_COPY)
        return false;
    if (info->result_count != 1 || machine->operand_count != info->operand_count)
        return false;
    return !(info->effects & (READS_SCC | READS_VCC | READS_M0 | SIDE_EFFECTS | MATRIX)) &&
           !feeds_scc_reader(instruction);
}

/* A compare writes 0 for the inactive lanes, and a convergent instruction reads other lanes. */
static bool depends_on_exec(const Instruction *machine)
{
    return instruction_has(machine, CONVERGENT) || instruction_format(machine) == FORMAT_VOPC;
}

/* `same_exec` says that exec is always the same here as in the preheader. */
static bool should_hoist(const Hoisting *h, const MirInstruction *instruction, bool same_exec)
{
    const Instruction *machine = &instruction->machine;
    if (!is_pure(instruction) || (!same_exec && depends_on_exec(machine)))
        return false;
    const Operand *result = &machine->operands[0];
    if (result->kind != OPERAND_VIRTUAL)
        return false;
    for (unsigned i = 1; i < machine->operand_count; i++) {
        const Operand *source = &machine->operands[i];
        if (source->kind == OPERAND_PHYSICAL)
            return false;
        if (source->kind == OPERAND_VIRTUAL && h->values[source->index].block >= h->loop.header)
            return false;
    }
    bool has_one_source = machine->operand_count <= 2;
    if (has_one_source && h->values[result->index].is_overwritten)
        return false;
    return h->budget[mir_bank(h->function, result)] >= result->width;
}

/* ---- Moving ---- */

/* A hoisted source whose last user leaves the loop gives its register back. */
static void charge_budget(Hoisting *h, const MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL || !h->values[operand->index].is_hoisted)
            continue;
        Value *source = &h->values[operand->index];
        source->uses--;
        if (source->uses == 0)
            h->budget[mir_bank(h->function, operand)] += operand->width;
    }
    const Operand *result = &instruction->machine.operands[0];
    h->budget[mir_bank(h->function, result)] -= result->width;
}

static void hoist(Hoisting *h, MirBlock *block, MirInstruction *instruction)
{
    charge_budget(h, instruction);
    Value *result = &h->values[instruction->machine.operands[0].index];
    result->block = h->loop.preheader;
    result->is_hoisted = true;
    MirBlock *preheader = &h->function->blocks.items[h->loop.preheader];
    mir_remove(block, instruction);
    mir_insert(preheader, mir_first_terminator(preheader), instruction);
}

static bool sets_float_mode(const Instruction *machine)
{
    return machine->opcode == M_s_setreg_imm32_b32 || machine->opcode == M_s_denorm_mode;
}

/* What follows a switch of the float mode stays. The block switches back before it ends. */
static void hoist_block(Hoisting *h, MirBlock *block, bool same_exec)
{
    MirInstruction *instruction = block->first;
    while (instruction && !sets_float_mode(&instruction->machine)) {
        MirInstruction *next = instruction->next;
        if (should_hoist(h, instruction, same_exec))
            hoist(h, block, instruction);
        instruction = next;
    }
}

/* ---- Loops ---- */

/* Whether all lanes take the logical edge together. Then the block, or the routing block after it, ends in a
 * branch on SCC that leads straight to the target, or to the routing blocks in front of it. */
static bool is_scalar_branch(const MirFunction *function, uint32_t from, uint32_t target)
{
    const MirBlock *blocks = function->blocks.items;
    const MirBlock *end = &blocks[from];
    if (!mir_first_terminator(end) && blocks[from + 1].is_routing)
        end = &blocks[from + 1];
    const MirInstruction *branch = mir_first_terminator(end);
    if (!branch || !instruction_has(&branch->machine, READS_SCC))
        return false;
    ARRAY_EACH (i, end->successors) {
        uint32_t reached = end->successors.items[i];
        while (reached < target && blocks[reached].is_routing)
            reached++;
        if (reached == target)
            return true;
    }
    return false;
}

/* If they do, the header runs with the preheader's exec on every trip. */
static bool lanes_leave_together(const MirFunction *function, Loop loop)
{
    for (uint32_t b = loop.header; b <= loop.latch; b++) {
        IndexArray targets = function->blocks.items[b].logical_successors;
        ARRAY_EACH (i, targets)
            if (targets.items[i] > loop.latch && !is_scalar_branch(function, b, targets.items[i]))
                return false;
    }
    return true;
}

static unsigned count_phis(const MirBlock *block)
{
    unsigned count = 0;
    for (const MirInstruction *phi = block->first; phi && phi->machine.opcode == M_PHI; phi = phi->next)
        count++;
    return count;
}

static void hoist_loop(Hoisting *h)
{
    MirBlock *blocks = h->function->blocks.items;
    MirBlock *header = &blocks[h->loop.header];
    h->budget[BANK_SGPR] = SGPR_BUDGET;
    h->budget[BANK_VGPR] = count_phis(header) < CROWDED_LOOP ? VGPR_BUDGET : 0;
    hoist_block(h, header, lanes_leave_together(h->function, h->loop));
    for (uint32_t b = h->loop.header + 1; b <= h->loop.latch; b++)
        if (!blocks[b].is_routing)
            hoist_block(h, &blocks[b], false);
}

static bool is_header(const MirFunction *function, uint32_t block)
{
    IndexArray predecessors = function->blocks.items[block].logical_predecessors;
    ARRAY_EACH (i, predecessors)
        if (predecessors.items[i] >= block)
            return true;
    return false;
}

/* Finds the loop that starts at a header. False unless it has one preheader, one latch and no inner loop. */
static bool find_innermost_loop(const MirFunction *function, uint32_t header, Loop *loop)
{
    IndexArray predecessors = function->blocks.items[header].logical_predecessors;
    if (predecessors.count != 2)
        return false;
    loop->preheader = MIN(predecessors.items[0], predecessors.items[1]);
    loop->header = header;
    loop->latch = MAX(predecessors.items[0], predecessors.items[1]);
    if (loop->preheader >= header || function->blocks.items[loop->preheader].logical_successors.count != 1)
        return false;
    for (uint32_t b = header + 1; b <= loop->latch; b++)
        if (is_header(function, b))
            return false;
    return true;
}

void optimize_hoist(Context *c, MirFunction *function)
{
    /* A call would make each value that is moved take a callee-saved register. And where lanes are
     * killed or switched on, the branches do not tell which lanes run an instruction. */
    if (function->has_calls || function->switches_lanes)
        return;
    /* A trip may start in another float mode than the one before it. */
    if (mir_symbol(function)->changes_mode)
        return;
    Hoisting h = {.function = function};
    ARRAY_EACH (b, function->blocks) {
        if (!is_header(function, b) || !find_innermost_loop(function, b, &h.loop))
            continue;
        if (!h.values)
            survey(c, &h);
        hoist_loop(&h);
    }
}
