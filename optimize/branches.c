/* Branch clean-up: removes the jumps, blocks and mask arithmetic that routing lanes turned out not to need.
 * Needs:  hardware instructions. What s_cbranch_execz skips must be right if it runs with no lane active.
 * Leaves: fewer and longer blocks, without logical edges. */
#include "mir/blocks.h"
#include "mir/registers.h"
#include "optimize/passes.h"
#include "optimize/peephole.h"

/* Sends each branch past blocks that are empty or only jump. */
static void thread_jumps(MirFunction *function, uint32_t *goal)
{
    for (uint32_t b = function->blocks.count; b-- > 0;) {
        const MirInstruction *first = function->blocks.items[b].first;
        uint32_t to = !first                                ? b + 1
                      : first->machine.opcode == M_s_branch ? first->machine.operands[0].index
                                                            : b;
        goal[b] = to <= b ? to : to < function->blocks.count ? goal[to] : b;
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
    *(block->last ? &block->last->next : &block->first) = next->first;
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
            blocks[kept++] = emit_plain_block(&blocks[b]);
        else if (mir_falls_through(&blocks[kept - 1]))
            append(&blocks[kept - 1], &blocks[b]);
        number[b] = kept - 1;
    }
    function->blocks.count = kept;
    mir_retarget(function, number);
}

/* What running an instruction with no lane active costs, beside the price of a branch. Scalar loads could
 * fault, lane reads give junk, and messages and exports can hang the chip. */
enum { BRANCH_COST = 6, NEVER = BRANCH_COST + 1 };

static unsigned idle_cost(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    if (info->effects & (SIDE_EFFECTS | BRANCHES | CONVERGENT | WRITES_EXEC) || info->format == FORMAT_SMEM)
        return NEVER;
    /* After a load comes a wait, which could be for much earlier loads too. */
    return info->effects & LOADS ? NEVER : info->effects & STORES ? 3 : 1;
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
                emit_scalar_access(function->target, machine).writes & scalar_set(REG_EXEC_LO, 2))
                return false;
        }
    return true;
}

/* Returns whether it removed a branch. */
static bool simplify_branches(MirFunction *function, uint32_t b)
{
    MirBlock *block = &function->blocks.items[b];
    const MirInstruction *old_last = block->last;
    for (MirInstruction *last; (last = block->last) && instruction_format(&last->machine) == FORMAT_SOPP &&
                               instruction_has(&last->machine, BRANCHES);) {
        uint32_t to = last->machine.operands[0].index;
        Instruction *before = last->previous ? &last->previous->machine : NULL;
        if (last->machine.opcode == M_s_branch && to != b + 1 && before &&
            instruction_has(before, BRANCHES) && before->operands[0].index == b + 1) {
            before->opcode = instruction_info(before)->negated;
            before->operands[0].index = to;
        } else if (to != b + 1 &&
                   !(last->machine.opcode == M_s_cbranch_execz && is_cheaper_to_run(function, b + 1, to))) {
            break;
        }
        mir_remove(block, last);
    }
    return block->last != old_last;
}

static void simplify_graph(MirFunction *function, uint32_t *scratch)
{
    thread_jumps(function, scratch);
    merge_blocks(function, scratch);
    bool changed = false;
    for (uint32_t b = function->blocks.count; b-- > 0;)
        changed |= simplify_branches(function, b);
    if (changed)
        merge_blocks(function, scratch);
    mir_relink(function);
}

void emit_clean_branches(Context *c, MirFunction *function)
{
    uint32_t *scratch = ARENA_UNCLEARED(&c->scratch, uint32_t, function->blocks.count);
    bool has_branches = function->blocks.count > 1;
    if (has_branches)
        simplify_graph(function, scratch);
    if (emit_peephole(c, function) && has_branches)
        simplify_graph(function, scratch);
    if (has_branches) /* within one block, selection has already shared equal values */
        emit_drop_idle_moves(c, function);
}
