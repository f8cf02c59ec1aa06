/* Branch relaxation: a branch reaches 128 KB, so one that goes further computes its target's address.
 * Needs:  finished code, whose size no later pass changes; SCC dead at the target of a far branch.
 * Leaves: every branch within reach.
 *
 * Distances are measured as if every branch were long, so one sweep settles them all. */
#include "emit/passes.h"
#include "emit/sgpr_reads.h"
#include "mir/blocks.h"
#include "mir/cursor.h"
#include "mir/registers.h"
#include "target/coding.h"

/* In words. The long form is a branch round s_getpc_b64, two adds with literals, and s_setpc_b64.
 * Some processors need a sign extension and three waits too. */
enum { HARDWARE_REACH = INT16_MAX, LONG_BRANCH_WORDS = 7, EXTRA_WORDS = 4 };

_Static_assert(LONG_BRANCH_WORDS >= (int)MAX_INSTRUCTION_WORDS, "nothing is longer than a long branch");

static unsigned long_branch_words(const Target *target)
{
    bool has_extras = target_has(target, FEATURE_UNSIGNED_PC) || target_has(target, FEATURE_SGPR_READ_HAZARD);
    return LONG_BRANCH_WORDS + (has_extras ? EXTRA_WORDS : 0);
}

static uint32_t reach_of(const MirFunction *function)
{
    return function->branch_reach ? MIN(function->branch_reach / 4, HARDWARE_REACH) : HARDWARE_REACH;
}

static bool could_be_large(const MirFunction *function)
{
    uint64_t count = 0;
    if (function->blocks.count == 1 && function->blocks.items[0].successors.count == 0)
        return false;
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            count++;
    return count * long_branch_words(function->target) > reach_of(function);
}

static unsigned most_words(const Target *target, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    if (mir_branch_target(instruction))
        return long_branch_words(target);
    if (machine->encoding == ENCODING_DUAL_X)
        return target_word_count(target, machine, &instruction->next->machine);
    if (machine->encoding == ENCODING_DUAL_Y)
        return 0; /* counted with its first half */
    return target_word_count(target, machine, NULL);
}

/* Where each block starts at the latest, and then where the last one ends. */
static const uint64_t *measure_blocks(Context *c, const MirFunction *function)
{
    uint64_t *starts = ARENA_ARRAY(&c->scratch, uint64_t, function->blocks.count + 1);
    ARRAY_EACH (b, function->blocks) {
        starts[b + 1] = starts[b];
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            starts[b + 1] += most_words(function->target, instruction);
    }
    return starts;
}

/* Whether a terminator of block `b` might not reach its target. A block ends in at most two branches. */
static bool is_far(const MirFunction *function, const uint64_t *starts, uint32_t b,
                   const MirInstruction *branch)
{
    const Operand *target = mir_branch_target(branch);
    if (!target || branch->machine.opcode == M_s_setpc_b64)
        return false;
    if (target->index <= b)
        return starts[b + 1] - starts[target->index] > reach_of(function);
    return starts[target->index] - starts[b + 1] + UINT64_C(2) * long_branch_words(function->target) >
           reach_of(function);
}

static const MirInstruction *first_far_branch(const MirFunction *function, const uint64_t *starts)
{
    ARRAY_EACH (b, function->blocks)
        for (const MirInstruction *at = mir_first_terminator(&function->blocks.items[b]); at; at = at->next)
            if (is_far(function, starts, b, at))
                return at;
    return NULL;
}

/* ---- SCC, which the long form changes ---- */

/* The first instruction of the block that reads or writes SCC, or NULL. */
static const Instruction *first_access_of_scc(const MirFunction *function, uint32_t b)
{
    MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
        ScalarAccess access = mir_scalar_access(function->target, &instruction->machine);
        if ((access.reads | access.writes) & scalar_set(REG_SCC, 1))
            return &instruction->machine;
    }
    return NULL;
}

/* By block: whether SCC is live at its start. */
static const bool *find_live_scc(Context *c, const MirFunction *function)
{
    bool *is_live = ARENA_ARRAY(&c->scratch, bool, function->blocks.count);
    bool *passes_through = ARENA_ARRAY(&c->scratch, bool, function->blocks.count);
    IndexArray work = {0};
    ARRAY_EACH (b, function->blocks) {
        const Instruction *first = first_access_of_scc(function, b);
        passes_through[b] = !first;
        is_live[b] = first && mir_scalar_access(function->target, first).reads & scalar_set(REG_SCC, 1);
        if (is_live[b])
            ARRAY_PUSH(&c->scratch, work, b);
    }
    while (work.count) {
        const IndexArray *predecessors = &function->blocks.items[ARRAY_POP(work)].predecessors;
        ARRAY_EACH (i, *predecessors) {
            uint32_t from = predecessors->items[i];
            if (passes_through[from] && !is_live[from]) {
                is_live[from] = true;
                ARRAY_PUSH(&c->scratch, work, from);
            }
        }
    }
    return is_live;
}

/* Our own code sets SCC in the block that reads it, but inline assembly need not. */
static void check_scc_is_dead(Context *c, const MirFunction *function, const uint64_t *starts)
{
    const bool *is_live = find_live_scc(c, function);
    ARRAY_EACH (b, function->blocks)
        for (const MirInstruction *at = mir_first_terminator(&function->blocks.items[b]); at; at = at->next)
            if (is_far(function, starts, b, at) && is_live[mir_branch_target(at)->index])
                diag_fail(c, DIAG_UNSUPPORTED, at->origin,
                          "a branch beyond 128 KB to code that reads SCC, which such a branch changes");
}

/* ---- The long form ---- */

typedef struct {
    Context *c;
    MirFunction *function;
    Operand pair;       /* holds the target's address */
    IndexArray numbers; /* the new number of each old block, and then of each that a short branch skips to */
} Relaxation;

/* Hazards have been dealt with by now, and the VALU may have read the pair before this function was called.
 */
static void wait_for_pair(const Cursor *at)
{
    if (target_has(at->function->target, FEATURE_SGPR_READ_HAZARD))
        CURSOR_ADD(at, M_s_waitcnt_depctr,
                   operand_immediate(WAIT_FOR_SALU_SGPRS & WAIT_FOR_VALU_SGPRS & WAIT_FOR_VALU_VCC));
}

/* Adds blocks that do what the branch does. */
static void add_long_branch(Relaxation *r, MirInstruction *branch)
{
    MirFunction *function = r->function;
    Operand target = branch->machine.operands[0];
    Operand distance = target;
    Operand low = operand_part(r->pair, 0, 1);
    Operand high = operand_part(r->pair, 1, 1);
    bool is_conditional = branch->machine.opcode != M_s_branch;
    if (is_conditional) {
        branch->machine.opcode = instruction_info(&branch->machine)->negated;
        branch->machine.operands[0].index = r->numbers.count;
        ARRAY_PUSH(&r->c->scratch, r->numbers, function->blocks.count + 1);
        mir_insert(&ARRAY_LAST(function->blocks), NULL, branch);
    }
    mir_new_block(function);
    Cursor at = {function, &ARRAY_LAST(function->blocks), NULL,
                 "The target is beyond the 128 KB that a branch reaches."};
    CURSOR_ADD(&at, M_s_getpc_b64, r->pair)->origin = branch->origin;
    wait_for_pair(&at);
    if (target_has(function->target, FEATURE_UNSIGNED_PC))
        CURSOR_ADD(&at, M_s_sext_i32_i16, high, high);
    distance.part = RELOCATION_REL32_LO;
    CURSOR_ADD(&at, M_s_add_u32, low, low, distance);
    wait_for_pair(&at);
    distance.part = RELOCATION_REL32_HI;
    CURSOR_ADD(&at, M_s_addc_u32, high, high, distance);
    wait_for_pair(&at);
    CURSOR_ADD(&at, M_s_setpc_b64, r->pair, target);
    if (is_conditional)
        mir_new_block(function);
}

void emit_long_branches(Context *c, MirFunction *function)
{
    if (!could_be_large(function))
        return;
    const uint64_t *starts = measure_blocks(c, function);
    const MirBlock *old = function->blocks.items;
    uint32_t count = function->blocks.count;
    const MirInstruction *far = first_far_branch(function, starts);
    if (!far)
        return;
    if (function->assemblies.count)
        check_scc_is_dead(c, function, starts);
    /* The pair must be free in the whole function, so it is chosen before the blocks are taken apart. */
    Relaxation r = {c,
                    function,
                    mir_spare_pair(c, function, far->origin, "a branch beyond 128 KB"),
                    {ARENA_UNCLEARED(&c->scratch, uint32_t, count), count, count}};
    if (planted(c, PLANT_FAR_BRANCH))
        r.pair.index = 4;
    memset(&function->blocks, 0, sizeof function->blocks);
    for (uint32_t b = 0; b < count; b++) {
        r.numbers.items[b] = function->blocks.count;
        ARRAY_PUSH(function->arena, function->blocks, mir_plain_block(&old[b]));
        MirBlock *block = &ARRAY_LAST(function->blocks);
        MirInstruction *branch = mir_first_terminator(block);
        for (MirInstruction *removed = branch; removed; removed = removed->next)
            mir_remove(block, removed);
        while (branch) {
            MirInstruction *next = branch->next;
            if (is_far(function, starts, b, branch))
                add_long_branch(&r, branch);
            else
                mir_insert(&ARRAY_LAST(function->blocks), NULL, branch);
            branch = next;
        }
    }
    mir_retarget(function, r.numbers.items);
    mir_relink(function);
}
