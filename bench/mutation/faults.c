/* Makes single-instruction faults. Each is a legal instruction, so that none is caught for its encoding. */
#include "bench/mutation/mutation.h"

#include "runtime/model/memory.h"
#include "support/bits.h"
#include "target/legality.h"

enum { MAX_TRIES = 4000, NEARBY_WORDS = 32 };

typedef struct {
    const Code *code;
    Mutant *mutant;
    uint64_t state;
} Mutator;

static uint32_t below(Mutator *m, uint32_t count)
{
    m->state = memory_hash(1, m->state);
    return (uint32_t)(m->state % count);
}

/* A register that a nearby instruction uses, as a wrong allocation would give. It seldom holds mere junk. */
static bool change_register(Mutator *m, Operand *operand)
{
    uint32_t place = m->mutant->place, skip = below(m, NEARBY_WORDS);
    Decoded nearby;
    for (uint32_t at = 0; code_decode(m->code, at, &nearby) && at + skip < place + NEARBY_WORDS / 2;)
        at += nearby.word_count;
    if (!nearby.halves->operand_count)
        return false;
    const Operand *other = &nearby.halves->operands[below(m, nearby.halves->operand_count)];
    if (other->kind != OPERAND_PHYSICAL || register_bank(other->index) != register_bank(operand->index))
        return false;
    operand->index = other->index;
    return register_tuple_exists(operand->index, operand->width) &&
           register_is_aligned(m->code->target, operand->index, operand->width);
}

/* Off by one, or wrong in one bit. */
static int64_t change_number(Mutator *m, int64_t number, unsigned width)
{
    if (below(m, 2))
        return below(m, 2) ? number + 1 : number - 1;
    return number ^ INT64_C(1) << below(m, width);
}

static bool change_operand(Mutator *m, Instruction *instruction)
{
    bool has_offset = instruction_has(instruction, LOADS | STORES);
    if (!instruction->operand_count)
        return false;
    uint32_t index = below(m, instruction->operand_count + has_offset);
    if (index == instruction->operand_count) {
        instruction->offset ^= 1 << below(m, 8);
        return true;
    }
    Operand *operand = &instruction->operands[index];
    if (operand->kind == OPERAND_PHYSICAL)
        return change_register(m, operand);
    bool is_field = instruction_info(instruction)->operands[index].accepts & ACCEPTS_FIELD;
    operand->immediate = change_number(m, operand->immediate, is_field ? 16 : 32);
    return operand->kind == OPERAND_IMMEDIATE;
}

/* Any other opcode of the same format that takes the same number of operands and that the simulator knows. */
static bool change_opcode(Mutator *m, Instruction *instruction)
{
    Opcode opcode = below(m, M_COUNT);
    const InstructionInfo *old = instruction_info(instruction), *new = &instruction_table[opcode];
    if (new->format != old->format || new->operand_count != old->operand_count ||
        new->result_count != old->result_count || new->effects & LISTED_ONLY ||
        !target_has_opcode(m->code->target, opcode))
        return false;
    instruction->opcode = opcode;
    return true;
}

static bool is_legal(const Target *target, const Decoded *decoded)
{
    const Instruction *halves = decoded->halves;
    if (halves[1].opcode != M_none)
        return !target_why_illegal_pair(target, &halves[0], &halves[1]) &&
               !target_pair_loses_interlock(target, &halves[0], &halves[1]);
    return !target_why_illegal(target, halves);
}

static void fill_with_nops(const Target *target, uint32_t *words, unsigned from, unsigned to)
{
    Operand once = operand_immediate(0);
    uint32_t nop[MAX_INSTRUCTION_WORDS];
    target_encode(target, &(Instruction){M_s_nop, .operand_count = 1, .operands = &once}, NULL, nop);
    for (unsigned i = from; i < to; i++)
        words[i] = nop[0];
}

static bool try_fault(Mutator *m)
{
    const Target *target = m->code->target;
    Mutant *mutant = m->mutant;
    Decoded *after = &mutant->after;
    unsigned room = mutant->before.word_count, used = 0;
    if (mutant->kind != FAULT_DROPPED) {
        code_decode(m->code, mutant->place, after);
        Instruction *second = after->halves[1].opcode == M_none ? NULL : &after->halves[1];
        Instruction *changed = second && below(m, 2) ? second : after->halves;
        if (!(mutant->kind == FAULT_OPERAND ? change_operand : change_opcode)(m, changed) ||
            !is_legal(target, after))
            return false;
        used = target_encode(target, after->halves, second, mutant->words);
    }
    fill_with_nops(target, mutant->words, used, room);
    return used <= room &&
           memcmp(mutant->words, m->code->words + mutant->place, room * sizeof(uint32_t)) != 0 &&
           target_decode(m->code->decoder, mutant->words, room, after);
}

bool mutant_make(const Code *code, uint64_t seed, Mutant *mutant)
{
    Mutator m = {code, mutant, seed};
    if (!code_decode(code, mutant->place, &mutant->before))
        return false;
    for (unsigned i = 0; i < MAX_TRIES; i++)
        if (try_fault(&m))
            return true;
    return false;
}
