/* Issue hints, which change only speed. s_delay_alu lets other waves run while a result is on its way, where
 * the ALU would otherwise stall. s_clause keeps other waves from coming between a run of loads.
 * Needs: the final order, with waits and hazard workarounds. */
#include "mir/cursor.h"
#include "mir/registers.h"
#include "optimize/passes.h"

/* ---- Clauses ---- */

enum { LONGEST_CLAUSE = 32 };

/* Loads of one format can share a clause. FORMAT_NONE for what cannot join one. */
static Format clause_type(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    bool can_join = (info->effects & (LOADS | STORES)) == LOADS && info->format != FORMAT_DS &&
                    info->format != FORMAT_MIMG;
    return can_join ? info->format : FORMAT_NONE;
}

/* Returns the last load of the run. */
static MirInstruction *add_clause(Cursor *at)
{
    MirInstruction *last = at->before;
    Format type = clause_type(&last->machine);
    unsigned length = 1;
    while (length < LONGEST_CLAUSE && last->next && clause_type(&last->next->machine) == type) {
        last = last->next;
        length++;
    }
    at->reason = "These loads go to memory together.";
    if (length > 1)
        CURSOR_ADD(at, M_s_clause, operand_immediate(length - 1));
    return last;
}

/* ---- Delays ---- */

/* s_delay_alu names what the next instruction waits for: 1 to VALU_DEPTH for a recent VALU result, counting
 * backwards, TRANS_DEP_1 and up for a transcendental one, or SALU_CYCLE_1. It can also speak for a second
 * instruction, up to five further on. */
enum {
    VALU_DEPTH = 4,
    TRANS_DEP_1 = 5,
    SALU_CYCLE_1 = 9,
    SKIP_SHIFT = 4,
    SECOND_SHIFT = 7,
    FURTHEST_SKIP = 5
};

/* A transcendental result has arrived after so many other transcendental or vector instructions. */
enum { TRANS_DEPTH = 2, TRANS_LATENCY = 6 };

typedef struct {
    Operand result;
    uint32_t arrival; /* as a number of `issued` */
} Transcendental;

typedef struct {
    uint32_t valu_count;                /* results are numbered from 1 */
    uint32_t valu_done;                 /* those up to this have arrived */
    uint32_t number[REG_COUNT];         /* of the VALU result in each register */
    uint32_t issued;                    /* vector instructions of both kinds */
    Transcendental recent[TRANS_DEPTH]; /* the newest first */
    Operand *open;                      /* the immediate of an s_delay_alu with room for a second */
    unsigned skip;                      /* how many instructions have followed that one */
} Delays;

static inline uint32_t newest_source(const Delays *d, const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    uint32_t newest = info->effects & READS_VCC ? d->number[REG_VCC_LO] : 0;
    unsigned first_read = info->effects & READS_RESULT ? 0 : info->result_count;
    for (unsigned i = first_read; i < info->operand_count; i++) {
        const Operand *source = &machine->operands[i];
        if (source->kind != OPERAND_PHYSICAL)
            continue;
        newest = MAX(newest, d->number[source->index]);
        newest = MAX(newest, d->number[source->index + source->width - 1]);
    }
    return newest;
}

static bool reads_register(const Instruction *machine, const Operand *reg)
{
    for (const Operand *operand = machine->operands;
         operand < machine->operands + instruction_info(machine)->operand_count; operand++)
        if (mir_overlap(operand, reg) && mir_reads_operand(machine, operand))
            return true;
    return false;
}

/* How far back the newest transcendental result is that either half still awaits; TRANS_DEPTH if none. */
static unsigned awaited_transcendental(const Delays *d, const Instruction *first, const Instruction *last)
{
    for (unsigned age = 0; age < TRANS_DEPTH && d->issued < d->recent[age].arrival; age++)
        if (reads_register(first, &d->recent[age].result) || reads_register(last, &d->recent[age].result))
            return age;
    return TRANS_DEPTH;
}

static void forget_transcendentals(Delays *d, unsigned newest)
{
    for (unsigned age = newest; age < TRANS_DEPTH; age++)
        d->recent[age].arrival = 0;
}

static bool reads_previous_scalar(const MirInstruction *instruction)
{
    if (!instruction->previous)
        return false;
    const Instruction *previous = &instruction->previous->machine;
    if (!format_is_scalar_arithmetic(instruction_format(previous)) || !instruction_has_result(previous))
        return false;
    const Operand *result = &previous->operands[0];
    const InstructionInfo *info = instruction_info(&instruction->machine);
    for (unsigned i = info->result_count; i < info->operand_count; i++) {
        const Operand *source = &instruction->machine.operands[i];
        if (source->kind == OPERAND_PHYSICAL && source->index - result->index < result->width)
            return true;
    }
    return false;
}

static void add_delay(Delays *d, Cursor *at, unsigned dependence)
{
    if (d->open && d->skip <= FURTHEST_SKIP) {
        d->open->immediate |= d->skip << SKIP_SHIFT | dependence << SECOND_SHIFT;
        d->open = NULL;
        return;
    }
    at->reason = "A source is still being computed, so another wave may as well run.";
    d->open = CURSOR_ADD(at, M_s_delay_alu, operand_immediate(dependence))->machine.operands;
    d->skip = 0;
}

static void note_results(Delays *d, const Instruction *machine, uint32_t number)
{
    for (unsigned i = 0; i < instruction_info(machine)->result_count; i++)
        if (machine->operands[i].index != REG_NULL)
            for (unsigned part = 0; part < machine->operands[i].width; part++)
                d->number[machine->operands[i].index + part] = number;
}

/* Returns the instruction, or its second half. */
static MirInstruction *delay_valu(Delays *d, Cursor *at)
{
    MirInstruction *first = at->before;
    MirInstruction *last = first;
    uint32_t newest = newest_source(d, &first->machine);
    if (first->machine.encoding == ENCODING_DUAL_X) {
        last = first->next;
        uint32_t of_second_half = newest_source(d, &last->machine);
        newest = MAX(newest, of_second_half);
    }
    unsigned age = awaited_transcendental(d, &first->machine, &last->machine);
    if (age < TRANS_DEPTH) {
        add_delay(d, at, TRANS_DEP_1 + age);
        forget_transcendentals(d, age);
    } else if (newest > d->valu_done && d->valu_count - newest < VALU_DEPTH) {
        add_delay(d, at, d->valu_count - newest + 1);
        d->valu_done = newest;
    } else if (reads_previous_scalar(first)) {
        add_delay(d, at, SALU_CYCLE_1);
    }
    /* Transcendental results have a unit of their own, and are counted apart. */
    uint32_t number = 0;
    d->issued++;
    if (instruction_has(&first->machine, TRANSCENDENTAL)) {
        d->recent[1] = d->recent[0];
        d->recent[0] = (Transcendental){first->machine.operands[0], d->issued + TRANS_LATENCY};
    } else {
        number = ++d->valu_count;
    }
    note_results(d, &first->machine, number);
    if (last != first)
        note_results(d, &last->machine, number);
    return last;
}

static bool drains_valu(const Instruction *machine)
{
    enum { VA_VDST_FIELD = 0xf000 };
    if (machine->opcode == M_s_waitcnt_depctr)
        return !(machine->operands[0].immediate & VA_VDST_FIELD);
    return format_is_vector_io(instruction_format(machine)) || instruction_has(machine, CALLS);
}

void optimize_issue_hints(Context *c, MirFunction *function)
{
    bool has_delays = target_has_opcode(function->target, M_s_delay_alu);
    bool has_clauses = target_has_opcode(function->target, M_s_clause);
    if (!has_delays && !has_clauses)
        return;
    Delays *d = ARENA_NEW(&c->scratch, Delays);
    ARRAY_EACH (b, function->blocks) {
        Cursor at = {function, &function->blocks.items[b]};
        d->open = NULL;
        forget_transcendentals(d, 0);
        MIR_EACH_INSTRUCTION (instruction, at.block) {
            const Instruction *machine = &instruction->machine;
            Format format = instruction_info(machine)->format;
            at.before = instruction;
            if (has_delays && format_is_valu(format)) {
                instruction = delay_valu(d, &at);
            } else if (drains_valu(machine)) {
                forget_transcendentals(d, 0);
                d->valu_done = d->valu_count;
                d->open = NULL;
            }
            if (has_clauses && clause_type(machine) != FORMAT_NONE) {
                instruction = add_clause(&at);
                d->open = NULL;
            }
            d->skip++;
        }
    }
}
