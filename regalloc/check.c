/* The symbolic checker: proves that allocation has changed no value that any instruction reads.
 *
 * Each block is run on terms, once before allocation and once after. Copies, PHIs, constants and spill code
 * only move terms about; every other instruction is "real", and must read equal terms in both runs. Where a
 * term is whatever some place held when the block began, the claim that the two are equal passes to each
 * predecessor, until it meets the writes. */
#include "regalloc/check.h"

#include "regalloc/shortcuts.h"

typedef enum {
    TERM_UNKNOWN,
    TERM_CONSTANT,
    TERM_ADDRESS, /* the frame's base plus a constant */
    TERM_RESULT,  /* of a real instruction in this block */
    /* The rest are places. As a term, a place stands for what it held when the block began. */
    TERM_PHYSICAL,
    TERM_VIRTUAL,
    TERM_PHI_INPUT, /* written at the end of each predecessor */
    TERM_LANE,
    TERM_SLOT,
} TermKind;

/* A kind, the bank whose edges a place follows, and a number. */
typedef uint64_t Term;
enum { UNKNOWN = 0, LANE_COUNT = 64 };

static Term term(TermKind kind, Bank bank, uint64_t number)
{
    return (uint64_t)kind << 56 | (uint64_t)bank << 48 | number;
}

static TermKind kind_of(Term t)
{
    return (TermKind)(t >> 56);
}

static Term physical(unsigned reg)
{
    return term(TERM_PHYSICAL, register_bank((Register)reg), reg);
}

typedef enum { BEFORE, AFTER, CLAIMED } Run;

/* One table holds what each place holds in each block of each run, and the claims already made. */
typedef struct {
    Term first, second;
    uint32_t scope; /* 0 in an empty cell */
    uint32_t time;
    Term value;
} Cell;

/* That when the block begins, `have` after allocation equals `want` before it. */
typedef struct {
    uint32_t block;
    Term want, have;
} Claim;

typedef struct {
    const MirInstruction *instruction;
    uint32_t block, first_read;
} Real;

struct Checker {
    Context *context;
    const MirFunction *function;
    uint32_t old_frame_size;
    Cell *cells;
    size_t cell_count, cell_mask;
    uint32_t (*call_times[2])[CONVENTION_COUNT]; /* of each block's last call, in each run */
    ARRAY(Real) reals;
    ARRAY(Term) reads[2];
    ARRAY(Claim) claims;
    Shortcuts *shortcuts;
    bool has_calls;
    uint64_t written[REG_COUNT / 64], lane_holders[REG_COUNT / 64];
    /* Where the run has got to. */
    Run run;
    uint32_t block, time, result_count;
};

static _Noreturn void fail(const Checker *k, const MirInstruction *instruction, uint32_t block,
                           const char *what)
{
    diag_fail(k->context, DIAG_INTERNAL, instruction->origin, "after allocation, %s in bb.%u %s",
              instruction_info(&instruction->machine)->mnemonic, block, what);
}

/* ---- The table ---- */

static Cell *probe(const Checker *k, uint32_t scope, Term first, Term second)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = ((first * golden + second) * golden + scope) * golden;
    for (size_t at = hash >> 32;; at++) {
        Cell *cell = &k->cells[at & k->cell_mask];
        if (!cell->scope || (cell->scope == scope && cell->first == first && cell->second == second))
            return cell;
    }
}

static uint32_t scope_of(Run run, uint32_t block)
{
    return 3 * block + run + 1;
}

/* A new cell's time is 0. */
static Cell *enter(Checker *k, uint32_t scope, Term first, Term second)
{
    if (2 * k->cell_count > k->cell_mask) {
        const Cell *old = k->cells, *end = old + k->cell_mask + 1;
        k->cell_mask = 2 * k->cell_mask + 1;
        k->cells = ARENA_ARRAY(k->function->arena, Cell, k->cell_mask + 1);
        for (; old < end; old++)
            if (old->scope)
                *probe(k, old->scope, old->first, old->second) = *old;
    }
    Cell *cell = probe(k, scope, first, second);
    if (!cell->scope) {
        *cell = (Cell){first, second, scope};
        k->cell_count++;
    }
    return cell;
}

static bool call_changes(CallingConvention callee, Term place)
{
    TermKind kind = kind_of(place);
    Register reg = (Register)(kind == TERM_LANE ? (uint32_t)place / LANE_COUNT : place);
    bool is_exposed = kind == TERM_LANE || (kind == TERM_PHYSICAL && (reg <= REG_VCC_HI || reg >= REG_VGPR0));
    return is_exposed && !convention_preserves(callee, reg);
}

/* What the shortcuts call a place in one of the runs. To them a call writes a place named for its convention.
 */
static uint64_t place_in_run(Run run, Term place)
{
    return 2 * place + run;
}

static Term calls_of(CallingConvention callee)
{
    return term(TERM_UNKNOWN, BANK_SGPR, callee);
}

/* What the place holds so far in the block, or at its end once it has been run. */
static Term held(const Checker *k, Run run, uint32_t block, Term place)
{
    TermKind kind = kind_of(place);
    if (kind < TERM_PHYSICAL)
        return kind == TERM_CONSTANT ? place : UNKNOWN;
    const Cell *cell = probe(k, scope_of(run, block), place, 0);
    for (CallingConvention callee = 0; callee < CONVENTION_COUNT; callee++)
        if (k->call_times[run][block][callee] > cell->time && call_changes(callee, place))
            return UNKNOWN;
    return cell->scope ? cell->value : place;
}

static void put(Checker *k, Term place, Term value)
{
    Cell *cell = enter(k, scope_of(k->run, k->block), place, 0);
    if (!cell->time)
        shortcuts_add_write(k->shortcuts, place_in_run(k->run, place), k->block);
    cell->value = value;
    cell->time = ++k->time;
    if (kind_of(place) == TERM_PHYSICAL)
        bitset_add(k->written, (Register)place);
}

/* ---- Running a block ---- */

static Term part_of(const Checker *k, const Operand *operand, unsigned part)
{
    if (operand->kind == OPERAND_IMMEDIATE)
        return term(TERM_CONSTANT, BANK_SGPR, (uint32_t)((uint64_t)operand->immediate >> 32 * part));
    if (operand->kind == OPERAND_PHYSICAL)
        return physical(operand->index + part);
    return term(TERM_VIRTUAL, mir_bank(k->function, operand),
                (uint64_t)operand->index * 32 + operand->part + part);
}

static Term get(const Checker *k, Term place)
{
    return held(k, k->run, k->block, place);
}

static Term phi_input(const Checker *k, const Operand *result, unsigned part)
{
    return part_of(k, result, part) + term(TERM_PHI_INPUT - TERM_VIRTUAL, 0, 0);
}

/* Registers such as exec and SCC change and are read without being named, so moves of them count as real. */
static bool is_plain(const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL ||
           (operand->kind == OPERAND_PHYSICAL &&
            (operand->index <= REG_VCC_HI || operand->index >= REG_VGPR0));
}

/* Runs the instruction if it only moves terms. */
static bool run_move(Checker *k, const Instruction *move)
{
    const Operand *to = move->operands;
    Term terms[32] = {UNKNOWN};
    unsigned count = 0;
    switch (move->opcode) {
    case M_s_mov_b32:
    case M_s_mov_b64:
    case M_v_mov_b32:
        if (!is_plain(to) || to[1].kind != OPERAND_IMMEDIATE || move->operand_count > 2)
            return false;
        for (; count < to->width; count++)
            terms[count] = part_of(k, &to[1], count);
        break;
    case M_COPY:
    case M_REG_SEQUENCE:
        if (move->opcode == M_COPY && !(is_plain(to) && is_plain(to + 1)))
            return false;
        for (const Operand *from = to + 1; from < to + move->operand_count; from++)
            for (unsigned part = 0; part < from->width; part++)
                terms[count++] = get(k, part_of(k, from, part));
        break;
    case M_PHI:
        for (; count < to->width; count++)
            terms[count] = phi_input(k, to, count);
        break;
    case M_IMPLICIT_DEF: break;
    default: return false;
    }
    for (unsigned part = 0; part < to->width; part++)
        put(k, part_of(k, to, part), terms[part]);
    return true;
}

static bool is_frame_base(const Checker *k, const Operand *operand)
{
    Operand base = mir_frame_base(k->function);
    return operand->kind == base.kind && operand->index == base.index;
}

static bool run_lane_access(Checker *k, const Operand *operands, bool stores)
{
    unsigned holder = operands[!stores].index;
    Term sgpr = part_of(k, &operands[stores], 0);
    Term lane = term(TERM_LANE, BANK_SGPR, holder * LANE_COUNT + (unsigned)operands[2].immediate);
    put(k, stores ? lane : sgpr, get(k, stores ? sgpr : lane));
    bitset_add(k->lane_holders, holder);
    return operands[2].immediate < k->function->target->wave_size &&
           bitset_has(k->function->whole_wave_vgprs, holder - REG_VGPR0);
}

static bool run_frame_access(Checker *k, const Instruction *access, bool stores)
{
    const Operand *data = &access->operands[stores], *address = &access->operands[!stores];
    Term far = address->kind == OPERAND_NONE ? term(TERM_CONSTANT, 0, 0) : get(k, part_of(k, address, 0));
    uint32_t offset = (uint32_t)far + (uint32_t)access->offset;
    for (unsigned part = 0; part < data->width; part++) {
        Term vgpr = part_of(k, data, part), slot = term(TERM_SLOT, BANK_VGPR, offset + 4 * part);
        put(k, stores ? slot : vgpr, get(k, stores ? vgpr : slot));
    }
    bool is_in_frame = kind_of(far) == TERM_CONSTANT
                           ? is_frame_base(k, &access->operands[2])
                           : kind_of(far) == TERM_ADDRESS && access->operands[2].kind == OPERAND_NONE;
    return is_in_frame && offset % 4 == 0 && offset >= k->old_frame_size &&
           offset + 4 * data->width <= k->function->frame_size;
}

/* Runs the instruction if it is a sound part of a spill or reload. */
static bool run_spill_code(Checker *k, const Instruction *machine)
{
    const Operand *operands = machine->operands;
    if (machine->opcode == M_v_writelane_b32 || machine->opcode == M_v_readlane_b32)
        return run_lane_access(k, operands, machine->opcode == M_v_writelane_b32);
    if (instruction_info(machine)->format == FORMAT_SCRATCH)
        return run_frame_access(k, machine, instruction_has(machine, STORES));
    if (machine->opcode != M_v_add_nc_u32)
        return false;
    Term offset = get(k, part_of(k, &operands[2], 0));
    put(k, part_of(k, operands, 0), term(TERM_ADDRESS, BANK_VGPR, (uint32_t)offset));
    return kind_of(offset) == TERM_CONSTANT && is_frame_base(k, &operands[1]);
}

static void read_register(Checker *k, const Operand *operand)
{
    for (unsigned part = 0; part < operand->width; part++) {
        Term value = get(k, part_of(k, operand, part));
        ARRAY_PUSH(k->function->arena, k->reads[k->run], value);
    }
}

static void run_real(Checker *k, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    MIR_EACH_OPERAND (operand, instruction)
        if (!(operand->flags & OPERAND_DEF) && is_plain(operand))
            read_register(k, operand);
    if (instruction_has(machine, READS_VCC))
        read_register(k, (Operand[]){operand_physical(REG_VCC_LO, k->function->target->mask_width)});
    if (instruction_has(machine, CALLS)) {
        k->has_calls = true;
        k->call_times[k->run][k->block][machine->control] = ++k->time;
        shortcuts_add_write(k->shortcuts, place_in_run(k->run, calls_of((CallingConvention)machine->control)),
                            k->block);
    }
    MIR_EACH_OPERAND (operand, instruction)
        for (unsigned part = 0; operand->flags & OPERAND_DEF && is_plain(operand) && part < operand->width;
             part++)
            put(k, part_of(k, operand, part), term(TERM_RESULT, BANK_SGPR, k->result_count++));
}

static void start_run(Checker *k, Run run)
{
    k->run = run;
    k->result_count = 0;
    k->call_times[run] =
        arena_allocate(k->function->arena, k->function->blocks.count * sizeof **k->call_times);
}

static void feed_phi(Checker *k, const Instruction *phi)
{
    for (const Operand *input = phi->operands + 1; input < phi->operands + phi->operand_count; input += 2) {
        k->block = input[1].index;
        for (unsigned part = 0; part < input->width; part++)
            put(k, phi_input(k, phi->operands, part), get(k, part_of(k, input, part)));
    }
}

Checker *regalloc_record(Context *c, const MirFunction *function)
{
    enum { FIRST_CELL_COUNT = 1024 };
    Checker *k = ARENA_NEW(function->arena, Checker);
    *k = (Checker){c, function, function->frame_size, ARENA_ARRAY(function->arena, Cell, FIRST_CELL_COUNT),
                   .cell_mask = FIRST_CELL_COUNT - 1};
    k->shortcuts = shortcuts_new(function->arena, function);
    start_run(k, BEFORE);
    for (k->block = 0; k->block < function->blocks.count; k->block++) {
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[k->block]) {
            if (run_move(k, &instruction->machine))
                continue;
            ARRAY_PUSH(function->arena, k->reals, (Real){instruction, k->block, k->reads[BEFORE].count});
            run_real(k, instruction);
        }
    }
    ARRAY_EACH (b, function->blocks)
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            if (instruction->machine.opcode == M_PHI)
                feed_phi(k, &instruction->machine);
    return k;
}

/* ---- Judging ---- */

static Bank bank_of(Term place)
{
    return (Bank)(place >> 48 & BANK_VGPR);
}

static void avoid_writes(const Checker *k, Run run, Term place, uint32_t block, BlockRange *quiet)
{
    if (kind_of(place) < TERM_PHYSICAL)
        return;
    shortcuts_avoid(k->shortcuts, place_in_run(run, place), block, quiet);
    for (CallingConvention callee = 0; callee < CONVENTION_COUNT && k->has_calls; callee++)
        if (call_changes(callee, place))
            shortcuts_avoid(k->shortcuts, place_in_run(run, calls_of(callee)), block, quiet);
}

/* The same claim, at the earliest block since whose start neither place can have changed. */
static Claim moved_up(const Checker *k, Claim claim)
{
    BlockRange quiet = {0, k->function->blocks.count};
    avoid_writes(k, BEFORE, claim.want, claim.block, &quiet);
    avoid_writes(k, AFTER, claim.have, claim.block, &quiet);
    claim.block = shortcuts_jump(k->shortcuts, bank_of(claim.want), claim.block, quiet);
    return claim;
}

/* Compares two terms of one block. False if they differ; what the block cannot settle becomes a claim. */
static bool may_agree(Checker *k, uint32_t block, Term want, Term have)
{
    if (kind_of(want) < TERM_PHYSICAL)
        return want == UNKNOWN || want == have;
    if (kind_of(have) == TERM_RESULT) /* wrong, unless `want` turns out to be undefined */
        have = UNKNOWN;
    Claim claim = moved_up(k, (Claim){block, want, have});
    Cell *cell = enter(k, scope_of(CLAIMED, claim.block), want, have);
    if (!cell->time++)
        ARRAY_PUSH(k->function->arena, k->claims, claim);
    return true;
}

static bool prove(Checker *k, uint32_t block, Term want, Term have)
{
    bool holds = may_agree(k, block, want, have);
    while (holds && k->claims.count) {
        Claim claim = ARRAY_POP(k->claims);
        const MirBlock *at = &k->function->blocks.items[claim.block];
        const IndexArray *edges =
            bank_of(claim.want) == BANK_VGPR ? &at->logical_predecessors : &at->predecessors;
        holds = claim.block || kind_of(claim.want) != TERM_PHYSICAL || claim.want == claim.have;
        for (const uint32_t *from = edges->items; holds && from != edges->items + edges->count; from++)
            holds =
                may_agree(k, *from, held(k, BEFORE, *from, claim.want), held(k, AFTER, *from, claim.have));
    }
    return holds;
}

static bool overlap(const Operand *x, const Operand *y)
{
    return is_plain(x) && is_plain(y) && x->index < y->index + y->width && y->index < x->index + x->width;
}

static void check_constraints(const Checker *k, const MirInstruction *instruction)
{
    const InstructionInfo *info = instruction_info(&instruction->machine);
    const Operand *operands = instruction->machine.operands;
    const Target *target = k->function->target;
    for (unsigned i = info->result_count; i < instruction->machine.operand_count; i++) {
        bool is_in_place = operands[i].index == operands[0].index;
        if (operands[i].flags & OPERAND_TIED && !is_in_place)
            fail(k, instruction, k->block, "has a tied input apart from its result");
        bool is_data = i < info->operand_count && info->operands[i].data != DATA_MASK;
        for (unsigned result = 0; result < info->result_count && is_data; result++) {
            bool is_early = info->effects & EARLY_CLOBBER ? !(info->effects & MATRIX && i == 3 && is_in_place)
                            : info->format == FORMAT_SMEM
                                ? target_has(target, FEATURE_REPLAYS) && operands[0].width > 1
                                : info->operands[result].data == DATA_MASK && target->wave_size == 64;
            if (is_early && overlap(&operands[result], &operands[i]))
                fail(k, instruction, k->block, "writes a result over a source that it has still to read");
        }
    }
}

static void run_allocated_code(Checker *k)
{
    start_run(k, AFTER);
    memset(k->written, 0, sizeof k->written);
    const Real *next = k->reals.items, *end = next + k->reals.count;
    for (k->block = 0; k->block < k->function->blocks.count; k->block++) {
        MIR_EACH_INSTRUCTION (instruction, &k->function->blocks.items[k->block]) {
            if (next != end && instruction == next->instruction && k->block == next->block) {
                if (k->reads[AFTER].count != next++->first_read)
                    fail(k, instruction, k->block, "follows an instruction whose operands have changed");
                check_constraints(k, instruction);
                run_real(k, instruction);
            } else if (!run_move(k, &instruction->machine) && !run_spill_code(k, &instruction->machine)) {
                fail(k, instruction, k->block, "is neither a move nor sound spill code");
            }
            for (unsigned word = REG_VGPR0 / 64; word < REG_COUNT / 64; word++)
                if (k->written[word] & k->lane_holders[word])
                    fail(k, instruction, k->block,
                         "uses a VGPR that holds both SGPRs and a value of its own");
        }
    }
    if (next != end)
        fail(k, next->instruction, next->block, "is missing");
}

void regalloc_check(Checker *k)
{
    run_allocated_code(k);
    shortcuts_sort(k->shortcuts);
    ARRAY_EACH (i, k->reals) {
        const Real *real = &k->reals.items[i];
        uint32_t end = i + 1 < k->reals.count ? real[1].first_read : k->reads[BEFORE].count;
        for (uint32_t read = real->first_read; read < end; read++)
            if (read >= k->reads[AFTER].count ||
                !prove(k, real->block, k->reads[BEFORE].items[read], k->reads[AFTER].items[read]))
                fail(k, real->instruction, real->block, "reads a register that holds another value");
    }
}
