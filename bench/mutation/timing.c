/* Waits and hazards. An argument about values takes each result to be ready when it is used. The original
 * code sees to that, and this file shows that a fault does not undo it. */
#include "bench/mutation/mutation.h"

#include "support/array.h"
#include "support/bits.h"

/* So many VALU instructions after a transcendental or a matrix instruction, its result is safe to use. */
enum { HAZARD_WINDOW = 6, DEPCTR_VALU_RESULTS = 0xf000 };

unsigned timing_wait_limit(const Instruction *instruction, WaitCounter counter)
{
    static const struct {
        Opcode own_wait;
        uint8_t shift, mask; /* of its field in s_waitcnt */
    } counters[WAIT_COUNTER_COUNT] = {
        [WAIT_VM] = {M_s_waitcnt_vmcnt, 10, 63},
        [WAIT_LGKM] = {M_s_waitcnt_lgkmcnt, 4, 63},
        [WAIT_EXP] = {M_s_waitcnt_expcnt, 0, 7},
        [WAIT_VS] = {M_s_waitcnt_vscnt},
    };
    if (instruction->opcode == counters[counter].own_wait)
        return (unsigned)MIN((uint16_t)instruction->operands[1].immediate, NO_WAIT);
    if (instruction->opcode != M_s_waitcnt)
        return NO_WAIT;
    unsigned limit = instruction->operands->immediate >> counters[counter].shift & counters[counter].mask;
    return limit == counters[counter].mask ? NO_WAIT : limit;
}

bool timing_may_count(const Instruction *instruction, WaitCounter counter)
{
    Format format = instruction_format(instruction);
    switch (counter) {
    case WAIT_VM: return format_is_vmem(format) && instruction_has(instruction, LOADS);
    case WAIT_VS:
        return format_is_vmem(format) &&
               !(instruction_has(instruction, LOADS) && !instruction_has(instruction, STORES));
    case WAIT_LGKM:
        return format == FORMAT_SMEM || format == FORMAT_DS || format == FORMAT_FLAT ||
               strstr(instruction_info(instruction)->mnemonic, "sendmsg");
    default: return format == FORMAT_EXP;
    }
}

static bool is_hazardous(const Instruction *instruction)
{
    return instruction_has(instruction, TRANSCENDENTAL | MATRIX);
}

/* Whether the producer's result is ready after `later`. Its age counts the instructions since then that
 * finish after it. */
static bool makes_ready(const Instruction *producer, const Instruction *later, uint8_t *age)
{
    Format format = instruction_format(producer);
    if (is_hazardous(producer)) {
        if (format_is_valu(instruction_format(later)))
            ++*age;
        return *age >= HAZARD_WINDOW ||
               (later->opcode == M_s_waitcnt_depctr && !(later->operands->immediate & DEPCTR_VALU_RESULTS));
    }
    bool is_in_order = format == FORMAT_GLOBAL || format == FORMAT_DS;
    if (is_in_order && instruction_format(later) == format && instruction_has_result(later))
        *age = (uint8_t)MIN(*age + 1, NO_WAIT - 1);
    for (WaitCounter counter = 0; counter < WAIT_VS; counter++)
        if (timing_may_count(producer, counter) && timing_wait_limit(later, counter) > *age)
            return false;
    return true;
}

typedef struct {
    uint32_t place;
    uint8_t age;
} Visit;

/* Whether some path leads from `start`, just after the producer, to `goal` without making its result ready.
 */
static bool may_be_pending(const Code *code, Arena *arena, const Instruction *producer, uint32_t start,
                           uint32_t goal)
{
    uint64_t *ages_seen = ARENA_ARRAY(arena, uint64_t, code->word_count);
    ARRAY(Visit) work = {0};
    ARRAY_PUSH(arena, work, (Visit){start});
    while (work.count) {
        Visit visit = ARRAY_POP(work);
        Decoded decoded;
        if (visit.place == goal || !code_decode(code, visit.place, &decoded))
            return true;
        if (ages_seen[visit.place] >> visit.age & 1)
            continue;
        ages_seen[visit.place] |= UINT64_C(1) << visit.age;
        const Instruction *later = decoded.halves;
        if (makes_ready(producer, later, &visit.age))
            continue;
        if (instruction_is_relative_branch(later))
            ARRAY_PUSH(arena, work, (Visit){branch_target(later, visit.place), visit.age});
        if (!instruction_has(later, ENDS_FLOW))
            ARRAY_PUSH(arena, work, (Visit){visit.place + decoded.word_count, visit.age});
    }
    return false;
}

static bool names(const Decoded *decoded, unsigned reg)
{
    if (reg == REG_VCC_LO && instruction_has(decoded->halves, READS_VCC))
        return true;
    for (unsigned half = 0; half < decoded_half_count(decoded); half++)
        for (unsigned i = 0; i < decoded->halves[half].operand_count; i++)
            if (operand_covers(&decoded->halves[half].operands[i], reg))
                return true;
    return false;
}

static bool is_disturbed(const Mutant *mutant, const Instruction *producer)
{
    bool shortens_window = format_is_valu(instruction_format(mutant->before.halves)) &&
                           !format_is_valu(instruction_format(mutant->after.halves));
    if (is_hazardous(producer) && shortens_window)
        return true;
    const Operand *result = producer->operands;
    for (unsigned reg = result->index; reg < result->index + result->width; reg++) {
        bool was_named = names(&mutant->before, reg);
        if (names(&mutant->after, reg) ? !was_named || is_hazardous(producer) : was_named)
            return true;
    }
    return false;
}

bool timing_is_kept(const Code *code, Arena *arena, const Mutant *mutant)
{
    const Instruction *before = mutant->before.halves;
    const Instruction *after = mutant->after.halves;
    if (before->opcode == M_s_waitcnt_depctr || before->opcode == M_v_nop)
        return false;
    if ((is_hazardous(before) || is_hazardous(after)) &&
        (before->opcode != after->opcode || before->operands->index != after->operands->index))
        return false;
    Decoded decoded;
    for (uint32_t place = 0; code_decode(code, place, &decoded); place += decoded.word_count) {
        const Instruction *producer = decoded.halves;
        bool is_late = is_hazardous(producer) || timing_may_count(producer, WAIT_VM) ||
                       timing_may_count(producer, WAIT_LGKM);
        if (is_late && instruction_has_result(producer) && is_disturbed(mutant, producer) &&
            may_be_pending(code, arena, producer, place + decoded.word_count, mutant->place))
            return false;
    }
    return true;
}
