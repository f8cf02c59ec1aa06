/* What can be observed of one instruction. Both versions of the code must make the same accesses, reach the
 * same barriers and calls, and give other lanes the same values. By induction they then load the same values,
 * so one unknown stands for a result in both. */
#include "bench/mutation/proof.h"

#include "runtime/simulator/wave.h"

enum { DENORMAL_MODE_SHIFT = 4 };

static bool is_access(const Instruction *instruction)
{
    return instruction_has(instruction, LOADS | STORES);
}

static bool is_load(const Instruction *instruction)
{
    return instruction_has(instruction, LOADS) && !instruction_has(instruction, STORES);
}

static bool sets_mode(const Instruction *instruction)
{
    return mnemonic_has(instruction, "mode") || mnemonic_has(instruction, "setreg");
}

/* STATE_GL0 or STATE_GL1, or 0 if it is no invalidation. */
static unsigned invalidated_cache(const Instruction *instruction)
{
    switch (instruction->opcode) {
    case M_buffer_gl0_inv: return STATE_GL0;
    case M_buffer_gl1_inv: return STATE_GL1;
    default: return 0;
    }
}

void effects_mark_written(const Decoded *decoded, bool writes[REG_COUNT])
{
    for (unsigned half = 0; half < decoded_half_count(decoded); half++) {
        const Instruction *instruction = &decoded->halves[half];
        for (unsigned reg = 0; reg < REG_COUNT; reg++)
            writes[reg] |= instruction_writes(instruction, reg) || instruction_has(instruction, CALLS);
        for (WaitCounter counter = 0; counter < WAIT_COUNTER_COUNT; counter++)
            writes[STATE_COUNTERS + counter] |= timing_may_count(instruction, counter);
        writes[STATE_MODE] |= sets_mode(instruction);
        if (invalidated_cache(instruction))
            writes[invalidated_cache(instruction)] = true;
    }
}

/* ---- Waits ---- */

/* A wait may be weakened where the counter is low enough already. */
static bool step_counters(Proof *p)
{
    Terms *t = &p->terms;
    State *state = &p->original.state;
    const Instruction *instruction = p->original.decoded->halves;
    for (WaitCounter counter = 0; counter < WAIT_COUNTER_COUNT; counter++) {
        Value *count = &state->values[STATE_COUNTERS + counter];
        unsigned limit = timing_wait_limit(instruction, counter);
        Term limit_term = term_number(t, limit, 32);
        if (timing_wait_limit(p->faulty.decoded->halves, counter) > limit) {
            /* The count is the same in all lanes, so it is enough to look at an active one. */
            Term premise = term_and(t, state->is_reached, p->has_lanes ? symbolic_exec(state) : t->yes);
            Term is_high = term_resize(t, FORMULA(t, "b a <", 32, count->word, limit_term), 1);
            if (!terms_prove(t, premise, term_not(t, is_high)))
                return false;
        }
        if (limit != NO_WAIT)
            count->word = FORMULA(t, "a b a b < ?", 32, count->word, limit_term);
        if (timing_may_count(instruction, counter))
            count->word = FORMULA(t, "a 1 + a a 63 < ?", 32, count->word);
        p->faulty.state.values[STATE_COUNTERS + counter] = *count;
    }
    return true;
}

/* ---- Instructions that only the wave itself can observe ---- */

static bool is_private(const Decoded *decoded)
{
    const Instruction *instruction = decoded->halves;
    return symbolic_is_arithmetic(instruction) || instruction_only_takes_time(instruction) ||
           instruction->opcode == M_s_denorm_mode || invalidated_cache(instruction) ||
           instruction_is_relative_branch(instruction);
}

static void run_private(Proof *p, Version *version)
{
    const Terms *t = &p->terms;
    const Instruction *instruction = version->decoded->halves;
    Value *values = version->state.values;
    if (symbolic_is_arithmetic(instruction))
        symbolic_execute(t, &version->state, version->decoded, p->place);
    if (instruction->opcode == M_s_denorm_mode)
        values[STATE_MODE].word =
            term_with_field(t, values[STATE_MODE].word, DENORMAL_MODE_SHIFT,
                            term_number(t, (uint64_t)instruction->operands->immediate, 4));
    /* An invalidation that only the mutant makes does no harm, and is not relied on. */
    if (invalidated_cache(instruction) && instruction->opcode == p->original.decoded->halves->opcode)
        values[invalidated_cache(instruction)].word = term_number(t, p->place, 32);
}

/* ---- Calls and returns ---- */

static bool both_arrive(Proof *p)
{
    Term same = term_equal(&p->terms, p->original.state.is_reached, p->faulty.state.is_reached);
    return terms_prove(&p->terms, p->terms.yes, same);
}

static bool step_return(Proof *p)
{
    Terms *t = &p->terms;
    State *state = &p->original.state;
    if (p->original.decoded->halves->operands->index != FIRST_SAVED_SGPR)
        return false; /* a far branch, which may lead anywhere */
    /* A caller may know which registers the original leaves alone. */
    bool writes[REG_COUNT] = {0};
    Decoded decoded;
    for (uint32_t place = 0; code_decode(p->code, place, &decoded); place += decoded.word_count)
        effects_mark_written(&decoded, writes);
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        Term premise = state->is_reached;
        if (writes[reg] && code_may_clobber(p->code, reg))
            premise = reg < REG_VGPR0 ? t->no : term_and(t, premise, term_not(t, symbolic_exec(state)));
        if (!proof_register_agrees(p, premise, reg))
            return false;
    }
    return true;
}

static bool step_call(Proof *p)
{
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        if (!proof_register_agrees(p, p->original.state.is_reached, reg))
            return false;
        p->original.state.values[reg] = symbolic_unknown(&p->terms, "after call", p->place, reg);
        p->faulty.state.values[reg] = p->original.state.values[reg];
    }
    return true;
}

/* ---- Accesses, and instructions that cross lanes ---- */

/* 8 or 16 if it loads or stores only so many bits of a lane, and otherwise 0. */
static unsigned narrow_bits(const Instruction *instruction)
{
    bool is_plain = mnemonic_has(instruction, "load") || mnemonic_has(instruction, "store");
    unsigned bits = mnemonic_type(instruction).bits;
    return is_plain && instruction_format(instruction) != FORMAT_SMEM && bits < 32 ? bits : 0;
}

/* Whether it loads the first bytes of what the other loads. */
static bool loads_prefix(const Instruction *load, const Instruction *other)
{
    return is_load(load) && is_load(other) && instruction_format(load) == instruction_format(other) &&
           !instruction_has(other, TWO_OFFSETS) && !mnemonic_has(other, "addtid") && !load->modifiers &&
           narrow_bits(load) && narrow_bits(load) <= mnemonic_type(other).bits;
}

/* Whether they differ at most in their sources, or in how much they load. */
static bool are_alike(const Instruction *a, const Instruction *b)
{
    if ((a->opcode != b->opcode && !loads_prefix(b, a)) || a->operand_count != b->operand_count ||
        a->encoding != b->encoding || a->modifiers != b->modifiers || a->offset != b->offset ||
        a->control != b->control)
        return false;
    for (unsigned i = 0; i < a->operand_count; i++) {
        const Operand *first = &a->operands[i];
        const Operand *second = &b->operands[i];
        bool is_result = i < instruction_info(a)->result_count;
        if (first->kind != second->kind || (first->flags ^ second->flags) & OPERAND_MODIFIERS)
            return false;
        if (first->kind == OPERAND_PHYSICAL &&
            (is_result ? first->index != second->index : first->width != second->width))
            return false;
    }
    return true;
}

static Term observed_word(Proof *p, const Version *version, unsigned index, unsigned part)
{
    const Instruction *instruction = version->decoded->halves;
    Term word = symbolic_read(&p->terms, &version->state, &instruction->operands[index], part, p->place);
    bool is_data = instruction_info(instruction)->operands[index].slot == SLOT_SOURCE;
    if (is_data && instruction_has(instruction, STORES) && narrow_bits(instruction))
        return term_field(&p->terms, word, mnemonic_has(instruction, "hi") ? 16 : 0,
                          narrow_bits(instruction));
    return word;
}

static Term same_state(Proof *p, unsigned reg)
{
    return term_equal(&p->terms, p->original.state.values[reg].word, p->faulty.state.values[reg].word);
}

static Term same_inputs(Proof *p)
{
    const Terms *t = &p->terms;
    const Instruction *instruction = p->original.decoded->halves;
    const InstructionInfo *info = instruction_info(instruction);
    /* Any other instruction may keep some of its result's old bits. */
    bool replaces_result = is_access(instruction) && mnemonic_type(instruction).bits;
    Term same = t->yes;
    for (unsigned i = replaces_result ? info->result_count : 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        unsigned parts = operand->kind == OPERAND_PHYSICAL ? operand->width : 1;
        for (unsigned part = 0; part < parts; part++) {
            Term original = observed_word(p, &p->original, i, part);
            Term faulty = observed_word(p, &p->faulty, i, part);
            same = term_and(t, same, term_equal(t, original, faulty));
        }
    }
    same = term_and(t, same, same_state(p, REG_M0));
    if (!is_load(instruction) && !mnemonic_has(instruction, "store") && info->format != FORMAT_SOPP)
        same = term_and(t, same, same_state(p, STATE_MODE));
    if (is_load(instruction) && format_is_vmem(info->format))
        same = term_and(t, same, term_and(t, same_state(p, STATE_GL0), same_state(p, STATE_GL1)));
    return same;
}

/* Where a narrow load puts its bits. */
static Term place_loaded(const Terms *t, const Instruction *load, Term old, Term loaded)
{
    unsigned width = mnemonic_has(load, "d16") ? 16 : 32;
    Term bits = term_resize(t, loaded, narrow_bits(load));
    bits =
        mnemonic_type(load).letter == 'i' ? term_resize_signed(t, bits, width) : term_resize(t, bits, width);
    return term_with_field(t, old, mnemonic_has(load, "hi") ? 16 : 0, bits);
}

static void write_unknown_results(Proof *p, Version *version)
{
    const Terms *t = &p->terms;
    const Instruction *instruction = version->decoded->halves;
    State *state = &version->state;
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        if (!instruction_writes(instruction, reg) && !(reg == STATE_MODE && sets_mode(instruction)))
            continue;
        Value result = symbolic_unknown(t, "result", p->place, reg);
        if (narrow_bits(instruction))
            result.word = place_loaded(t, instruction, state->values[reg].word, result.word);
        if (reg < REG_VGPR0 || instruction_has(instruction, IGNORES_EXEC))
            state->values[reg] = result;
        else
            symbolic_write(t, state, reg, result.word);
    }
}

/* Whether it happens, in this lane. */
static Term happens(Proof *p, const Version *version)
{
    if (instruction_format(version->decoded->halves) == FORMAT_SMEM)
        return version->state.is_reached;
    return term_and(&p->terms, version->state.is_reached, symbolic_exec(&version->state));
}

static bool accesses_agree(Proof *p)
{
    Terms *t = &p->terms;
    const Instruction *instruction = p->original.decoded->halves;
    Term original = happens(p, &p->original);
    Term faulty = happens(p, &p->faulty);
    /* The mutant may leave out a plain load. A volatile or atomic one has cache bits, except in LDS. */
    bool is_optional =
        is_load(instruction) && !instruction->modifiers && instruction_format(instruction) != FORMAT_DS;
    return (is_optional || terms_prove(t, original, faulty)) && terms_prove(t, faulty, original) &&
           terms_prove(t, faulty, same_inputs(p));
}

/* Any other instruction may read any lane. Of the scalar ones, only those that say so look at exec. */
static bool others_agree(Proof *p)
{
    const Instruction *instruction = p->original.decoded->halves;
    Term is_reached = p->original.state.is_reached;
    bool reads_exec = !format_is_salu(instruction_format(instruction)) ||
                      instruction_has(instruction, READS_EXEC | WRITES_EXEC);
    return both_arrive(p) && (!reads_exec || proof_register_agrees(p, is_reached, REG_EXEC_LO)) &&
           terms_prove(&p->terms, is_reached, same_inputs(p));
}

/* These use registers that they do not name, or have hazards that timing.c does not know. */
static bool is_beyond_proof(const Instruction *instruction)
{
    const char *mnemonic = instruction_info(instruction)->mnemonic;
    return strstr(mnemonic, "movrel") || strstr(mnemonic, "v_swap") || strstr(mnemonic, "permlane") ||
           strstr(mnemonic, "mqsad") || instruction_has(instruction, LISTED_ONLY);
}

bool effects_step(Proof *p)
{
    const Instruction *original = p->original.decoded->halves;
    const Instruction *faulty = p->faulty.decoded->halves;
    if (is_beyond_proof(original) || is_beyond_proof(faulty) || !step_counters(p))
        return false;
    if (is_private(p->original.decoded) && is_private(p->faulty.decoded)) {
        run_private(p, &p->original);
        run_private(p, &p->faulty);
        return true;
    }
    if (!are_alike(original, faulty) || !(is_access(original) ? accesses_agree(p) : others_agree(p)))
        return false;
    if (instruction_has(original, CALLS))
        return step_call(p);
    if (original->opcode == M_s_setpc_b64)
        return step_return(p);
    write_unknown_results(p, &p->original);
    write_unknown_results(p, &p->faulty);
    return true;
}
