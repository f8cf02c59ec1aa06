/* Issue hints, which change only speed. s_delay_alu lets other waves run while a result is on its way, where
 * the ALU would otherwise stall. s_clause keeps other waves from coming between a run of loads.
 * Needs: the final order, with waits and hazard cures. */
#include "mir/cursor.h"
#include "mir/registers.h"
#include "optimize/passes.h"

/* ---- Clauses ---- */

enum { LONGEST_CLAUSE = 32 };

/* Loads of one non-zero type can share a clause. */
static unsigned clause_type(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    bool can_join = (info->effects & (LOADS | STORES)) == LOADS && info->format != FORMAT_DS &&
                    info->format != FORMAT_MIMG;
    return can_join ? info->format : 0;
}

/* Returns the last load of the run. */
static MirInstruction *add_clause(Cursor *at)
{
    MirInstruction *last = at->before;
    unsigned type = clause_type(&last->machine), length = 1;
    for (; length < LONGEST_CLAUSE && last->next && clause_type(&last->next->machine) == type; length++)
        last = last->next;
    at->reason = "These loads go to memory together.";
    if (length > 1)
        CURSOR_ADD(at, M_s_clause, operand_immediate(length - 1));
    return last;
}

/* ---- Delays ---- */

/* One s_delay_alu can also speak for a second instruction, up to five further on. */
enum { VALU_DEPTH = 4, SALU_CYCLE_1 = 9, SKIP_SHIFT = 4, SECOND_SHIFT = 7, FURTHEST_SKIP = 5 };

typedef struct {
    uint32_t valu_count, valu_done; /* results are numbered from 1; those up to `valu_done` have arrived */
    uint32_t number[REG_COUNT];     /* of the VALU result in each register */
    Operand *open;                  /* the immediate of an s_delay_alu with room for a second */
    unsigned skip;
} Delays;

static inline uint32_t newest_source(const Delays *d, const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    uint32_t newest = info->effects & READS_VCC ? d->number[REG_VCC_LO] : 0;
    for (unsigned i = info->effects & READS_RESULT ? 0 : info->result_count; i < info->operand_count; i++) {
        const Operand *source = &machine->operands[i];
        if (source->kind == OPERAND_PHYSICAL)
            newest = MAX(newest, MAX(d->number[source->index], d->number[source->index + source->width - 1]));
    }
    return newest;
}

static bool reads_previous_scalar(const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine,
                      *previous = instruction->previous ? &instruction->previous->machine : NULL;
    if (!previous || !format_is_scalar_arithmetic(instruction_format(previous)) ||
        !instruction_info(previous)->result_count)
        return false;
    const Operand *result = previous->operands;
    for (unsigned i = instruction_info(machine)->result_count; i < instruction_info(machine)->operand_count;
         i++)
        if (machine->operands[i].kind == OPERAND_PHYSICAL &&
            machine->operands[i].index - result->index < result->width)
            return true;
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
    MirInstruction *first = at->before,
                   *last = first->machine.encoding == ENCODING_DUAL_X ? first->next : first;
    uint32_t newest =
        MAX(newest_source(d, &first->machine), last == first ? 0 : newest_source(d, &last->machine));
    if (newest > d->valu_done && d->valu_count - newest < VALU_DEPTH) {
        add_delay(d, at, d->valu_count - newest + 1);
        d->valu_done = newest;
    } else if (reads_previous_scalar(first)) {
        add_delay(d, at, SALU_CYCLE_1);
    }
    /* Transcendental results have a unit of their own, and the cure for their hazard waits for it. */
    uint32_t number = instruction_has(&first->machine, TRANSCENDENTAL) ? 0 : ++d->valu_count;
    note_results(d, &first->machine, number);
    if (last != first)
        note_results(d, &last->machine, number);
    return last;
}

void emit_issue_hints(Context *c, MirFunction *function)
{
    if (!target_has_opcode(function->target, M_s_delay_alu))
        return;
    Delays *d = ARENA_NEW(&c->scratch, Delays);
    ARRAY_EACH (b, function->blocks) {
        Cursor at = {function, &function->blocks.items[b]};
        d->open = NULL;
        MIR_EACH_INSTRUCTION (instruction, at.block) {
            const Instruction *machine = &instruction->machine;
            Format format = instruction_info(machine)->format;
            at.before = instruction;
            if (format_is_valu(format)) {
                instruction = delay_valu(d, &at);
            } else if (format_is_vector_io(format) || machine->opcode == M_s_waitcnt_depctr ||
                       instruction_has(machine, CALLS)) {
                d->valu_done = d->valu_count;
                d->open = NULL;
            }
            if (clause_type(machine)) {
                instruction = add_clause(&at);
                d->open = NULL;
            }
            d->skip++;
        }
    }
}
