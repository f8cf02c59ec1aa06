/* The symbolic checker: proves that allocation has changed no value that any instruction reads. This is known
 * as translation validation, and it shares no code with the allocator.
 *
 * Each block is run on *terms*, once before allocation and once after; check_run.c does that. Copies, PHIs,
 * constants and spill code only move terms about. Every other instruction is *real*, and must read equal
 * terms in both runs:
 *
 *     before                  after                   read before       read after
 *     %2 = v_add ...          v1 = v_add ...
 *     %3 = COPY %2
 *     store %3,               store v1,               result 0          result 0
 *           %1                      v0                %1 on entry       v0 on entry
 *
 * Where a term is whatever some place held when the block began, as in the last line, the block cannot settle
 * it. The *claim* that the two are equal then passes to each predecessor, until it meets the writes. */
#include "regalloc/check.h"

#include "mir/assembly.h"
#include "regalloc/checker.h"

static _Noreturn void fail(const Checker *k, const MirInstruction *instruction, uint32_t block,
                           const char *what)
{
    diag_fail(k->context, DIAG_INTERNAL, instruction->origin, "after allocation, %s in bb.%u %s",
              instruction_info(&instruction->machine)->mnemonic, block, what);
}

static void start_run(Checker *k, Run run)
{
    k->run = run;
    k->result_count = 0;
    k->call_times[run] =
        arena_allocate(k->function->arena, k->function->blocks.count * sizeof **k->call_times);
    memset(k->written, 0, sizeof k->written);
}

/* ---- Before allocation ---- */

Checker *regalloc_record(Context *c, const MirFunction *function)
{
    Arena *arena = function->arena;
    Checker *k = ARENA_NEW(arena, Checker);
    *k = (Checker){.context = c, .function = function, .old_frame_size = function->frame_size};
    k->contents = term_table_new(arena);
    k->claimed = term_table_new(arena);
    k->shortcuts = shortcuts_new(arena, function);
    start_run(k, BEFORE);
    for (k->block = 0; k->block < function->blocks.count; k->block++) {
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[k->block]) {
            if (checker_run_move(k, &instruction->machine))
                continue;
            ARRAY_PUSH(arena, k->reals, (Real){instruction, k->block, k->reads[BEFORE].count});
            checker_run_real(k, instruction);
        }
    }
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            if (instruction->machine.opcode == M_PHI)
                checker_feed_phi(k, &instruction->machine);
    return k;
}

/* ---- After allocation ---- */

static bool overlap(const Operand *x, const Operand *y)
{
    if (!checker_follows(x) || !checker_follows(y))
        return false;
    return x->index < y->index + y->width && y->index < x->index + x->width;
}

/* Whether the instruction may start to write that result before it has read that source. */
static bool writes_early(const Target *target, const Instruction *machine, unsigned result, unsigned source)
{
    enum { ACCUMULATOR = 3 };
    const InstructionInfo *info = instruction_info(machine);
    const Operand *operands = machine->operands;
    if (source >= info->operand_count || info->operands[source].data == DATA_MASK)
        return false;
    if (info->effects & EARLY_CLOBBER) {
        bool accumulates_in_place =
            info->effects & MATRIX && source == ACCUMULATOR && operands[source].index == operands[0].index;
        return !accumulates_in_place;
    }
    if (info->format == FORMAT_SMEM)
        return target_has(target, FEATURE_REPLAYS) && operands[0].width > 1;
    return info->operands[result].data == DATA_MASK && target->wave_size == 64;
}

static void check_constraints(const Checker *k, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    const Operand *operands = machine->operands;
    unsigned result_count = instruction_info(machine)->result_count;
    for (unsigned source = result_count; source < machine->operand_count; source++) {
        if (operands[source].flags & OPERAND_TIED &&
            operands[source].index != mir_tied_result(machine, &operands[source])->index)
            fail(k, instruction, k->block, "has a tied input apart from its result");
        for (unsigned result = 0; result < result_count; result++)
            if (writes_early(k->function->target, machine, result, source) &&
                overlap(&operands[result], &operands[source]))
                fail(k, instruction, k->block, "writes a result over a source that it has still to read");
    }
}

static void check_lane_holders(const Checker *k, const MirInstruction *instruction)
{
    for (unsigned word = REG_VGPR0 / 64; word < REG_COUNT / 64; word++)
        if (k->written[word] & k->lane_holders[word])
            fail(k, instruction, k->block, "uses a VGPR that holds both SGPRs and a value of its own");
}

/* The real instructions must come again in the same order, with only moves and spill code between. */
static void run_allocated_code(Checker *k)
{
    start_run(k, AFTER);
    const Real *next = k->reals.items;
    const Real *end = next + k->reals.count;
    for (k->block = 0; k->block < k->function->blocks.count; k->block++) {
        MIR_EACH_INSTRUCTION (instruction, &k->function->blocks.items[k->block]) {
            const Instruction *machine = &instruction->machine;
            if (next != end && instruction == next->instruction && k->block == next->block) {
                if (k->reads[AFTER].count != next->first_read)
                    fail(k, instruction, k->block, "follows an instruction whose operands have changed");
                check_constraints(k, instruction);
                checker_run_real(k, instruction);
                next++;
            } else if (!checker_run_move(k, machine) && !checker_run_spill_code(k, machine)) {
                fail(k, instruction, k->block, "is neither a move nor sound spill code");
            }
            check_lane_holders(k, instruction);
        }
    }
    if (next != end)
        fail(k, next->instruction, next->block, "is missing");
}

/* ---- Claims ---- */

/* The same claim, at the earliest block since whose start neither place can have changed. */
static Claim moved_up(const Checker *k, Claim claim)
{
    BlockRange quiet = {0, k->function->blocks.count};
    checker_avoid_writes(k, BEFORE, claim.want, claim.block, &quiet);
    checker_avoid_writes(k, AFTER, claim.have, claim.block, &quiet);
    claim.block = shortcuts_jump(k->shortcuts, term_bank(claim.want), claim.block, quiet);
    return claim;
}

/* A claim that has been made before is taken as true, which is what ends the way round a loop. */
static void add_claim(Checker *k, Claim claim)
{
    TermCell *cell = term_table_enter(&k->claimed, claim.block + 1, claim.want, claim.have);
    if (cell->time)
        return;
    cell->time = 1;
    ARRAY_PUSH(k->function->arena, k->unproved, claim);
}

/* Compares two terms of one block. False if they differ; what the block cannot settle becomes a claim. */
static bool may_agree(Checker *k, uint32_t block, Term want, Term have)
{
    if (!term_is_place(want))
        return want == UNKNOWN || want == have;
    if (term_kind(have) == TERM_RESULT) /* wrong, unless `want` turns out to be undefined */
        have = UNKNOWN;
    add_claim(k, moved_up(k, (Claim){block, want, have}));
    return true;
}

/* Passes the claim on to the predecessors. Returns false if it fails in one of them. */
static bool follow_claim(Checker *k, Claim claim)
{
    /* What a physical register holds on entry is in no other place. */
    if (claim.block == 0 && term_kind(claim.want) == TERM_PHYSICAL && claim.want != claim.have)
        return false;
    const MirBlock *block = &k->function->blocks.items[claim.block];
    bool is_per_lane = term_bank(claim.want) == BANK_VGPR;
    IndexArray predecessors = is_per_lane ? block->logical_predecessors : block->predecessors;
    ARRAY_EACH (i, predecessors) {
        uint32_t from = predecessors.items[i];
        Term want = checker_contents(k, BEFORE, from, claim.want);
        Term have = checker_contents(k, AFTER, from, claim.have);
        if (!may_agree(k, from, want, have))
            return false;
    }
    return true;
}

static bool prove(Checker *k, uint32_t block, Term want, Term have)
{
    if (!may_agree(k, block, want, have))
        return false;
    while (k->unproved.count)
        if (!follow_claim(k, ARRAY_POP(k->unproved)))
            return false;
    return true;
}

void regalloc_check(Checker *k)
{
    run_allocated_code(k);
    shortcuts_sort(k->shortcuts);
    ARRAY_EACH (i, k->reals) {
        const Real *real = &k->reals.items[i];
        bool is_last = i + 1 == k->reals.count;
        uint32_t end = is_last ? k->reads[BEFORE].count : k->reals.items[i + 1].first_read;
        for (uint32_t read = real->first_read; read < end; read++)
            if (read >= k->reads[AFTER].count ||
                !prove(k, real->block, k->reads[BEFORE].items[read], k->reads[AFTER].items[read]))
                fail(k, real->instruction, real->block, "reads a register that holds another value");
    }
}
