/* The checker's symbolic execution: runs one instruction on terms. See check.c for the whole method. */
#include "regalloc/checker.h"

enum { MOST_LANES = 64, WIDEST_TUPLE = 32 };

/* ---- What places hold ---- */

static uint32_t scope_of(Run run, uint32_t block)
{
    return 1 + RUN_COUNT * block + run;
}

static bool call_changes(CallingConvention callee, Term place)
{
    if (term_kind(place) == TERM_LANE)
        return !convention_preserves(callee, (Register)(term_number(place) / MOST_LANES));
    if (term_kind(place) != TERM_PHYSICAL)
        return false;
    Register reg = (Register)term_number(place);
    return checker_follows_register(reg) && !convention_preserves(callee, reg);
}

/* What the shortcuts call a place in one of the runs. */
static uint64_t place_in_run(Run run, Term place)
{
    return RUN_COUNT * place + run;
}

/* To the shortcuts, a call writes one place that is named for its convention. */
static uint64_t calls_in_run(Run run, CallingConvention callee)
{
    return place_in_run(run, term(TERM_UNKNOWN, BANK_SGPR, callee));
}

Term checker_contents(const Checker *k, Run run, uint32_t block, Term place)
{
    if (term_kind(place) == TERM_CONSTANT)
        return place;
    if (!term_is_place(place))
        return UNKNOWN;
    const TermCell *cell = term_table_find(&k->contents, scope_of(run, block), place, 0);
    for (CallingConvention callee = 0; callee < CONVENTION_COUNT; callee++)
        if (k->call_times[run][block][callee] > cell->time && call_changes(callee, place))
            return UNKNOWN;
    return cell->scope ? cell->value : place;
}

void checker_avoid_writes(const Checker *k, Run run, Term place, uint32_t block, BlockRange *quiet)
{
    if (!term_is_place(place))
        return;
    shortcuts_avoid(k->shortcuts, place_in_run(run, place), block, quiet);
    if (!k->has_calls)
        return;
    for (CallingConvention callee = 0; callee < CONVENTION_COUNT; callee++)
        if (call_changes(callee, place))
            shortcuts_avoid(k->shortcuts, calls_in_run(run, callee), block, quiet);
}

static Term get(const Checker *k, Term place)
{
    return checker_contents(k, k->run, k->block, place);
}

static void put(Checker *k, Term place, Term value)
{
    TermCell *cell = term_table_enter(&k->contents, scope_of(k->run, k->block), place, 0);
    if (!cell->time)
        shortcuts_add_write(k->shortcuts, place_in_run(k->run, place), k->block);
    cell->value = value;
    cell->time = ++k->time;
    if (term_kind(place) == TERM_PHYSICAL)
        bitset_add(k->written, term_number(place));
}

/* The term for one subregister of an operand. */
static Term term_of(const Checker *k, const Operand *operand, unsigned sub)
{
    if (operand->kind == OPERAND_IMMEDIATE)
        return term(TERM_CONSTANT, BANK_SGPR, (uint32_t)((uint64_t)operand->immediate >> 32 * sub));
    if (operand->kind == OPERAND_PHYSICAL) {
        Register reg = (Register)(operand->index + sub);
        return term(TERM_PHYSICAL, register_bank(reg), reg);
    }
    uint64_t number = (uint64_t)operand->index * WIDEST_TUPLE + operand->part + sub;
    return term(TERM_VIRTUAL, mir_bank(k->function, operand), number);
}

static Term phi_input_of(const Checker *k, const Operand *result, unsigned sub)
{
    Term place = term_of(k, result, sub);
    return term(TERM_PHI_INPUT, term_bank(place), term_number(place));
}

/* ---- Moves ---- */

/* All of the sources are read before anything is written, since they may overlap the result. */
static void read_sources(const Checker *k, const Instruction *move, Term *terms)
{
    unsigned count = 0;
    for (unsigned i = 1; i < move->operand_count; i++)
        for (unsigned sub = 0; sub < move->operands[i].width; sub++)
            terms[count++] = get(k, term_of(k, &move->operands[i], sub));
}

bool checker_run_move(Checker *k, const Instruction *machine)
{
    const Operand *operands = machine->operands;
    Term terms[WIDEST_TUPLE] = {UNKNOWN};
    switch (machine->opcode) {
    case M_s_mov_b32:
    case M_s_mov_b64:
    case M_v_mov_b32:
    case M_v_accvgpr_write_b32:
        if (!checker_follows(&operands[0]) || operands[1].kind != OPERAND_IMMEDIATE ||
            machine->operand_count > 2)
            return false;
        for (unsigned sub = 0; sub < operands[0].width; sub++)
            terms[sub] = term_of(k, &operands[1], sub);
        break;
    case M_COPY:
        if (!checker_follows(&operands[0]) || !checker_follows(&operands[1]))
            return false;
        read_sources(k, machine, terms);
        break;
    case M_REG_SEQUENCE: read_sources(k, machine, terms); break;
    case M_PHI:
        for (unsigned sub = 0; sub < operands[0].width; sub++)
            terms[sub] = phi_input_of(k, &operands[0], sub);
        break;
    case M_IMPLICIT_DEF: break;
    default: return false;
    }
    for (unsigned sub = 0; sub < operands[0].width; sub++)
        put(k, term_of(k, &operands[0], sub), terms[sub]);
    return true;
}

void checker_feed_phi(Checker *k, const Instruction *phi)
{
    MIR_EACH_PHI_INPUT (input, phi) {
        k->block = mir_phi_predecessor(input);
        for (unsigned sub = 0; sub < input->width; sub++)
            put(k, phi_input_of(k, &phi->operands[0], sub), get(k, term_of(k, input, sub)));
    }
}

/* ---- Spill code. Each of these returns whether the instruction is sound. ---- */

typedef enum { RELOAD, SPILL } Direction;

static void transfer(Checker *k, Direction direction, Term reg, Term slot)
{
    if (direction == SPILL)
        put(k, slot, get(k, reg));
    else
        put(k, reg, get(k, slot));
}

static bool is_frame_base(const Checker *k, const Operand *operand)
{
    Operand base = mir_frame_base(k->function);
    return operand->kind == base.kind && operand->index == base.index;
}

static bool run_lane_access(Checker *k, Direction direction, const Operand *sgpr, const Operand *vgpr,
                            int64_t lane)
{
    Term slot = term(TERM_LANE, BANK_SGPR, vgpr->index * MOST_LANES + (unsigned)lane);
    transfer(k, direction, term_of(k, sgpr, 0), slot);
    bitset_add(k->lane_holders, vgpr->index);
    return lane < k->function->target->wave_size &&
           bitset_has(k->function->whole_wave_vgprs, vgpr->index - REG_VGPR0);
}

static bool run_frame_access(Checker *k, Direction direction, const Instruction *access, const Operand *data,
                             const Operand *address)
{
    const Operand *base = &access->operands[2];
    Term start = term(TERM_CONSTANT, BANK_SGPR, 0);
    if (address->kind != OPERAND_NONE)
        start = get(k, term_of(k, address, 0));
    uint32_t offset = (uint32_t)term_number(start) + (uint32_t)access->offset;
    for (unsigned sub = 0; sub < data->width; sub++)
        transfer(k, direction, term_of(k, data, sub), term(TERM_SLOT, BANK_VGPR, offset + 4 * sub));

    /* The frame's base must be added exactly once. */
    bool adds_base = term_kind(start) == TERM_CONSTANT && is_frame_base(k, base);
    bool includes_base = term_kind(start) == TERM_ADDRESS && base->kind == OPERAND_NONE;
    bool is_among_slots = offset >= k->old_frame_size && offset + 4 * data->width <= k->function->frame_size;
    return (adds_base || includes_base) && offset % 4 == 0 && is_among_slots;
}

static bool run_frame_address(Checker *k, const Operand *operands)
{
    Term offset = get(k, term_of(k, &operands[2], 0));
    put(k, term_of(k, &operands[0], 0), term(TERM_ADDRESS, BANK_VGPR, (uint32_t)term_number(offset)));
    return term_kind(offset) == TERM_CONSTANT && is_frame_base(k, &operands[1]);
}

bool checker_run_spill_code(Checker *k, const Instruction *machine)
{
    const Operand *operands = machine->operands;
    if (machine->opcode == M_v_writelane_b32)
        return run_lane_access(k, SPILL, &operands[1], &operands[0], operands[2].immediate);
    if (machine->opcode == M_v_readlane_b32)
        return run_lane_access(k, RELOAD, &operands[0], &operands[1], operands[2].immediate);
    if (machine->opcode == M_v_add_nc_u32)
        return run_frame_address(k, operands);
    if (instruction_info(machine)->format != FORMAT_SCRATCH)
        return false;
    if (instruction_has(machine, STORES))
        return run_frame_access(k, SPILL, machine, &operands[1], &operands[0]);
    return run_frame_access(k, RELOAD, machine, &operands[0], &operands[1]);
}

/* ---- Real instructions ---- */

static void read_register(Checker *k, const Operand *operand)
{
    for (unsigned sub = 0; sub < operand->width; sub++) {
        Term value = get(k, term_of(k, operand, sub));
        ARRAY_PUSH(k->function->arena, k->reads[k->run], value);
    }
}

/* Results are numbered in order, so each gets the same term in both runs. */
static void write_result(Checker *k, const Operand *operand)
{
    for (unsigned sub = 0; sub < operand->width; sub++)
        put(k, term_of(k, operand, sub), term(TERM_RESULT, BANK_SGPR, k->result_count++));
}

static void run_call(Checker *k, CallingConvention callee)
{
    k->has_calls = true;
    k->call_times[k->run][k->block][callee] = ++k->time;
    shortcuts_add_write(k->shortcuts, calls_in_run(k->run, callee), k->block);
}

void checker_run_real(Checker *k, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    MIR_EACH_OPERAND (operand, instruction)
        if (!(operand->flags & OPERAND_DEF) && checker_follows(operand))
            read_register(k, operand);
    if (instruction_has(machine, READS_VCC)) {
        Operand vcc = operand_physical(REG_VCC_LO, k->function->target->mask_width);
        read_register(k, &vcc);
    }
    if (instruction_has(machine, CALLS))
        run_call(k, (CallingConvention)machine->control);
    MIR_EACH_OPERAND (operand, instruction)
        if (operand->flags & OPERAND_DEF && checker_follows(operand))
            write_result(k, operand);
}
