/* Branch clean-up: removes the jumps, blocks and mask arithmetic that routing lanes turned out not to need.
 * Needs:  hardware instructions. What s_cbranch_execz skips must be right if it runs with no lane active.
 * Leaves: fewer and longer blocks, without logical edges. */
#include "mir/blocks.h"
#include "mir/registers.h"
#include "optimize/passes.h"
#include "optimize/peephole.h"

/* The block that control goes straight on to, if this one is empty or only jumps; otherwise the block itself.
 */
static uint32_t next_hop(const MirFunction *function, uint32_t b)
{
    const MirInstruction *first = function->blocks.items[b].first;
    if (!first)
        return b + 1 < function->blocks.count ? b + 1 : b;
    if (first->machine.opcode == M_s_branch)
        return first->machine.operands[0].index;
    return b;
}

/* Jump threading: sends each branch past blocks that are empty or only jump. Later blocks are settled first,
 * so a chain of forward hops is followed to its end. */
static void thread_jumps(MirFunction *function, uint32_t *goal)
{
    for (uint32_t b = function->blocks.count; b-- > 0;) {
        uint32_t hop = next_hop(function, b);
        goal[b] = hop > b ? goal[hop] : hop;
    }
    mir_retarget(function, goal);
}

static bool can_append(const MirBlock *block, const MirBlock *next)
{
    return !mir_first_terminator(block) || !next->first || next->first->machine.opcode == M_s_branch;
}

static void append(MirBlock *block, const MirBlock *next)
{
    if (!next->first)
        return;
    next->first->previous = block->last;
    if (block->last)
        block->last->next = next->first;
    else
        block->first = next->first;
    block->last = next->last;
}

/* A block that no branch names joins the one before, or is dropped if that does not fall into it. */
static void merge_blocks(MirFunction *function, uint32_t *number)
{
    MirBlock *blocks = function->blocks.items;
    memset(number, 0, function->blocks.count * sizeof *number);
    ARRAY_EACH (b, function->blocks)
        for (const MirInstruction *branch = mir_first_terminator(&blocks[b]); branch; branch = branch->next)
            if (mir_branch_target(branch))
                number[mir_branch_target(branch)->index] = 1;
    uint32_t kept = 0;
    ARRAY_EACH (b, function->blocks) {
        bool is_named = b == 0 || number[b];
        if (is_named || (mir_falls_through(&blocks[kept - 1]) && !can_append(&blocks[kept - 1], &blocks[b])))
            blocks[kept++] = mir_plain_block(&blocks[b]);
        else if (mir_falls_through(&blocks[kept - 1]))
            append(&blocks[kept - 1], &blocks[b]);
        number[b] = kept - 1;
    }
    function->blocks.count = kept;
    mir_retarget(function, number);
}

/* What running an instruction with no lane active costs, beside the price of a branch. Scalar loads could
 * fault, lane reads give junk, and messages and exports can hang the chip. */
enum { PLAIN_COST = 1, STORE_COST = 3, BRANCH_COST = 6, NEVER = BRANCH_COST + 1 };

static unsigned idle_cost(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    if (info->effects & (SIDE_EFFECTS | BRANCHES | CONVERGENT | WRITES_EXEC) || info->format == FORMAT_SMEM)
        return NEVER;
    /* After a load comes a wait, which could be for much earlier loads too. */
    if (info->effects & LOADS)
        return NEVER;
    return info->effects & STORES ? STORE_COST : PLAIN_COST;
}

static bool is_cheaper_to_run(const MirFunction *function, uint32_t from, uint32_t to)
{
    unsigned cost = 0;
    if (to < from || to - from > BRANCH_COST)
        return false;
    for (uint32_t b = from; b < to; b++)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            const Instruction *machine = &instruction->machine;
            cost += idle_cost(machine);
            if (cost > BRANCH_COST ||
                mir_scalar_access(function->target, machine).writes & scalar_set(REG_EXEC_LO, 2))
                return false;
        }
    return true;
}

static bool is_direct_branch(const MirInstruction *instruction)
{
    return instruction && instruction_format(&instruction->machine) == FORMAT_SOPP &&
           instruction_has(&instruction->machine, BRANCHES);
}

/* Returns whether block `b` can do without its last branch, perhaps after changing the one before. */
static bool make_last_branch_needless(MirFunction *function, uint32_t b)
{
    MirInstruction *last = function->blocks.items[b].last;
    uint32_t next_block = b + 1;
    uint32_t to = last->machine.operands[0].index;
    if (to == next_block)
        return true;
    if (last->machine.opcode == M_s_cbranch_execz)
        return is_cheaper_to_run(function, next_block, to);
    if (last->machine.opcode != M_s_branch || !is_direct_branch(last->previous))
        return false;

    /* "if (c) goto next; goto far;" becomes "if (!c) goto far;". */
    Instruction *conditional = &last->previous->machine;
    if (conditional->operands[0].index != next_block || instruction_info(conditional)->negated == M_none)
        return false;
    conditional->opcode = instruction_info(conditional)->negated;
    conditional->operands[0].index = to;
    return true;
}

/* Returns whether it removed a branch. */
static bool simplify_branches(MirFunction *function, uint32_t b)
{
    MirBlock *block = &function->blocks.items[b];
    bool changed = false;
    while (is_direct_branch(block->last) && make_last_branch_needless(function, b)) {
        mir_remove(block, block->last);
        changed = true;
    }
    return changed;
}

void optimize_branches(Context *c, MirFunction *function)
{
    if (!optimize_had_branches(function))
        return;
    uint32_t *scratch = ARENA_UNCLEARED(&c->scratch, uint32_t, function->blocks.count);
    thread_jumps(function, scratch);
    merge_blocks(function, scratch);
    bool changed = false;
    for (uint32_t b = function->blocks.count; b-- > 0;)
        changed |= simplify_branches(function, b);
    if (changed)
        merge_blocks(function, scratch);
    mir_relink(function);
    function->was_merged = function->blocks.count == 1;
}

void optimize_masks(Context *c, MirFunction *function)
{
    bool has_emptied_a_block = optimize_peephole(c, function);
    if (has_emptied_a_block)
        optimize_branches(c, function);
}
