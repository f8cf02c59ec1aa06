/* Proves that a mutant does just what the original code does, on every input: translation validation.
 *
 * Both versions are run on symbols, side by side, in one walk from the first instruction to the last. Where
 * paths join, a register becomes a choice between its values on each. At a loop's header, what the loop
 * writes becomes unknown, but the same in both versions. If some register does not stay so, the walk starts
 * again without that assumption (the Houdini algorithm). Whatever is not understood makes the proof fail. */
#include "bench/mutation/proof.h"

#include "support/bits.h"

enum { MAX_WALKS = 5, EARLY_QUESTIONS = 20, WAVE_SIZE = 32, ID_BITS = 10 };

/* ---- Registers ---- */

static bool is_same_value(Value a, Value b)
{
    return a.word == b.word && a.bit == b.bit;
}

bool proof_register_agrees(Proof *p, Term premise, unsigned reg)
{
    Terms *t = &p->terms;
    Value original = p->original.state.values[reg];
    Value faulty = p->faulty.state.values[reg];
    Term claim = term_equal(t, original.word, faulty.word);
    /* Two lane masks are equal if every lane's bit is. */
    if (reg <= REG_EXEC_HI)
        claim = term_or(t, claim, term_equal(t, original.bit, faulty.bit));
    return terms_prove(t, premise, claim);
}

/* Gives the versions the same term where they have the same value, which keeps later questions small. */
static void try_to_share(Proof *p, unsigned reg)
{
    State *original = &p->original.state;
    State *faulty = &p->faulty.state;
    if (!is_same_value(original->values[reg], faulty->values[reg]) &&
        proof_register_agrees(p, faulty->is_reached, reg))
        faulty->values[reg] = original->values[reg];
}

/* ---- Entry ---- */

/* No id is larger than the work-item's number in its group, and those that are not enabled are 0. */
static Term work_item_ids(const Terms *t, const Code *code)
{
    Term largest = code->max_group_size <= WAVE_SIZE ? t->lane : term_number(t, code->max_group_size - 1, 32);
    Term ids = term_number(t, 0, 32);
    for (unsigned axis = 0; axis < code->id_count; axis++) {
        Term id = FORMULA(t, "a b a b < ?", ID_BITS, term_divergent(t, "id", axis, ID_BITS), largest);
        ids = term_with_field(t, ids, axis * ID_BITS, id);
    }
    return ids;
}

static void enter_kernel(const Terms *t, const Code *code, State *state)
{
    /* A wave's work-items fill its lanes from the first. */
    Term size = term_number(t, MIN(code->max_group_size, WAVE_SIZE), 32);
    Term last_lane = FORMULA(t, "a 0 a b < ?", 32, term_uniform(t, "last lane", 0, 32), size);
    Term is_idle = term_resize(t, FORMULA(t, "a b <", 32, last_lane, t->lane), 1);
    state->values[REG_EXEC_LO].bit = term_not(t, is_idle);
    symbolic_write(t, state, REG_VGPR0, work_item_ids(t, code));
    state->values[STATE_MODE].word = term_number(t, code->mode, 32);
    for (WaitCounter counter = 0; counter < WAIT_COUNTER_COUNT; counter++)
        state->values[STATE_COUNTERS + counter].word = term_number(t, 0, 32);
}

static void enter(Proof *p)
{
    p->original = (Version){.state.is_reached = p->terms.yes};
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        p->original.state.values[reg] = symbolic_unknown(&p->terms, "at entry", 0, reg);
    if (p->code->max_group_size)
        enter_kernel(&p->terms, p->code, &p->original.state);
    p->faulty = p->original;
    p->has_lanes = false;
}

/* ---- Loops ---- */

static Loop *loop_at(const Proof *p, uint32_t header)
{
    ARRAY_EACH (i, p->loops)
        if (p->loops.items[i].header == header)
            return &p->loops.items[i];
    return NULL;
}

/* False if a branch enters the loop anywhere but at its header. */
static bool survey_loop(const Proof *p, Loop *loop)
{
    Decoded decoded;
    for (uint32_t place = 0; code_decode(p->code, place, &decoded); place += decoded.word_count) {
        if (place >= loop->header && place <= loop->end) {
            effects_mark_written(&decoded, loop->writes);
            if (place == p->mutant->place)
                effects_mark_written(&p->mutant->after, loop->writes);
        } else if (instruction_is_relative_branch(decoded.halves)) {
            uint32_t target = branch_target(decoded.halves, place);
            if (target > loop->header && target <= loop->end)
                return false;
        }
    }
    return true;
}

static bool find_loops(Proof *p)
{
    Decoded decoded;
    for (uint32_t place = 0; code_decode(p->code, place, &decoded); place += decoded.word_count) {
        if (!instruction_is_relative_branch(decoded.halves) || branch_target(decoded.halves, place) > place)
            continue;
        uint32_t header = branch_target(decoded.halves, place);
        if (!loop_at(p, header))
            ARRAY_PUSH(p->arena, p->loops, (Loop){header});
        loop_at(p, header)->end = place;
    }
    ARRAY_EACH (i, p->loops)
        if (!survey_loop(p, &p->loops.items[i]))
            return false;
    return true;
}

/* Both versions must go to the header together. A register that is not proved to agree then may differ. */
static bool go_to_header(Proof *p, Loop *loop, Term original_goes, Term faulty_goes, bool is_entry)
{
    if (!terms_prove(&p->terms, p->terms.yes, term_equal(&p->terms, original_goes, faulty_goes)))
        return false;
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        if (loop->writes[reg] && !loop->may_differ[reg] && !proof_register_agrees(p, original_goes, reg)) {
            loop->may_differ[reg] = true;
            p->must_restart |= !is_entry;
        }
    }
    return !p->must_restart;
}

static bool enter_loop(Proof *p, Loop *loop)
{
    State *original = &p->original.state;
    State *faulty = &p->faulty.state;
    if (!go_to_header(p, loop, original->is_reached, faulty->is_reached, true))
        return false;
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        if (!loop->writes[reg])
            continue;
        const char *faulty_name = loop->may_differ[reg] ? "in the mutant's loop" : "in loop";
        original->values[reg] = symbolic_unknown(&p->terms, "in loop", loop->header, reg);
        faulty->values[reg] = symbolic_unknown(&p->terms, faulty_name, loop->header, reg);
    }
    p->has_lanes = false;
    return true;
}

/* ---- Branches ---- */

/* The register that decides the branch, or REG_NULL. */
static unsigned tested_register(const Instruction *instruction)
{
    switch (instruction->opcode) {
    case M_s_cbranch_scc0:
    case M_s_cbranch_scc1: return REG_SCC;
    case M_s_cbranch_vccz:
    case M_s_cbranch_vccnz: return REG_VCC_LO;
    case M_s_cbranch_execz:
    case M_s_cbranch_execnz: return REG_EXEC_LO;
    default: return REG_NULL;
    }
}

static Term branch_condition(const Terms *t, const Version *version)
{
    Opcode opcode = version->decoded->halves->opcode;
    unsigned reg = tested_register(version->decoded->halves);
    if (reg == REG_NULL)
        return opcode == M_s_branch ? t->yes : t->no;
    Value value = version->state.values[reg];
    Term is_set = reg == REG_SCC ? term_resize(t, value.word, 1) : symbolic_any_lane(t, value.bit);
    if (opcode == M_s_cbranch_scc0 || opcode == M_s_cbranch_vccz || opcode == M_s_cbranch_execz)
        return term_not(t, is_set);
    return is_set;
}

/* A path that the original lacks may pass by a wait. This one only passes by a scalar operation. */
static bool skips_one_more(const Proof *p, uint32_t old_target, uint32_t target)
{
    Decoded skipped;
    return old_target > p->place && code_decode(p->code, old_target, &skipped) &&
           target == old_target + skipped.word_count && symbolic_is_arithmetic(skipped.halves) &&
           format_is_salu(instruction_format(skipped.halves)) && !loop_at(p, old_target);
}

/* False if the mutant may take a branch to some new place. `condition` is cleared if it never does. */
static bool check_new_target(Proof *p, Term *condition)
{
    const Instruction *original = p->original.decoded->halves;
    const Instruction *faulty = p->faulty.decoded->halves;
    if (original->opcode == M_s_branch && faulty->opcode != M_s_branch)
        return false; /* the next instruction is such a place */
    if (!instruction_is_relative_branch(faulty))
        return true;
    uint32_t target = branch_target(faulty, p->place);
    if (instruction_is_relative_branch(original)) {
        uint32_t old_target = branch_target(original, p->place);
        if (target == old_target || skips_one_more(p, old_target, target))
            return true;
    }
    bool is_never_taken = terms_prove(&p->terms, p->faulty.state.is_reached, term_not(&p->terms, *condition));
    *condition = p->terms.no;
    return is_never_taken && target < p->code->word_count;
}

static void take_branch(Proof *p, Version *version, Term condition)
{
    const Terms *t = &p->terms;
    State *state = &version->state;
    if (condition == t->no)
        return;
    Edge edge = {branch_target(version->decoded->halves, p->place), ARENA_NEW(p->arena, State),
                 state->is_reached};
    *edge.state = *state;
    edge.state->is_reached = term_and(t, edge.whole, condition);
    edge.rest = term_and(t, edge.whole, term_not(t, condition));
    state->is_reached = edge.rest;
    ARRAY_PUSH(p->arena, version->edges, edge);
}

static bool step_branch(Proof *p)
{
    const Terms *t = &p->terms;
    const Instruction *original = p->original.decoded->halves;
    if (tested_register(original) != REG_NULL)
        try_to_share(p, tested_register(original));
    Term original_condition = branch_condition(t, &p->original);
    Term faulty_condition = branch_condition(t, &p->faulty);
    if (!check_new_target(p, &faulty_condition))
        return false;
    if (instruction_is_relative_branch(original) && branch_target(original, p->place) <= p->place) {
        Term original_goes = term_and(t, p->original.state.is_reached, original_condition);
        Term faulty_goes = term_and(t, p->faulty.state.is_reached, faulty_condition);
        if (!go_to_header(p, loop_at(p, branch_target(original, p->place)), original_goes, faulty_goes,
                          false))
            return false;
    }
    take_branch(p, &p->original, original_condition);
    take_branch(p, &p->faulty, faulty_condition);
    return true;
}

/* Merges the branches that lead here, the innermost first. */
static void join(Proof *p, Version *version)
{
    const Terms *t = &p->terms;
    State *state = &version->state;
    for (uint32_t i = version->edges.count; i--;) {
        const Edge *edge = &version->edges.items[i];
        if (edge->target != p->place)
            continue;
        for (unsigned reg = 0; reg < REG_COUNT; reg++) {
            Value *value = &state->values[reg];
            Value other = edge->state->values[reg];
            value->word = term_choose(t, state->is_reached, value->word, other.word);
            value->bit = term_choose(t, state->is_reached, value->bit, other.bit);
        }
        if (state->is_reached == edge->rest)
            state->is_reached = edge->whole;
        else
            state->is_reached = term_or(t, state->is_reached, edge->state->is_reached);
        p->has_lanes = false;
    }
}

/* ---- The walk ---- */

static bool may_end_difference(const Decoded *decoded)
{
    for (unsigned half = 0; half < decoded_half_count(decoded); half++) {
        const char *mnemonic = instruction_info(&decoded->halves[half])->mnemonic;
        if (strstr(mnemonic, "cndmask") || strstr(mnemonic, "cselect") || strstr(mnemonic, "_and_"))
            return true;
    }
    return false;
}

/* A difference most often ends at the fault itself, or in a select or a mask. */
static void share_results(Proof *p)
{
    if (p->place != p->mutant->place && !may_end_difference(p->original.decoded))
        return;
    bool writes[REG_COUNT] = {0};
    effects_mark_written(p->original.decoded, writes);
    effects_mark_written(p->faulty.decoded, writes);
    for (unsigned reg = 0; reg < REG_COUNT && p->terms.questions > p->reserve; reg++)
        if (writes[reg])
            try_to_share(p, reg);
}

static bool step(Proof *p)
{
    const Instruction *original = p->original.decoded->halves;
    join(p, &p->original);
    join(p, &p->faulty);
    Loop *loop = loop_at(p, p->place);
    if ((loop && !enter_loop(p, loop)) || !effects_step(p) || !step_branch(p))
        return false;
    if (instruction_has(original, ENDS_FLOW) && !instruction_is_relative_branch(original)) {
        p->original.state.is_reached = p->terms.no;
        p->faulty.state.is_reached = p->terms.no;
    }
    bool keeps_exec = !instruction_writes(original, REG_EXEC_LO) && !instruction_has(original, CALLS);
    p->has_lanes = original->opcode == M_s_cbranch_execz || (p->has_lanes && keeps_exec);
    share_results(p);
    return true;
}

static bool walk(Proof *p)
{
    enter(p);
    Decoded decoded;
    for (p->place = 0; p->place < p->code->word_count; p->place += decoded.word_count) {
        if (!code_decode(p->code, p->place, &decoded))
            return false;
        p->original.decoded = &decoded;
        p->faulty.decoded = p->place == p->mutant->place ? &p->mutant->after : &decoded;
        if (!step(p))
            return false;
    }
    /* Neither may run off the end. */
    return p->original.state.is_reached == p->terms.no && p->faulty.state.is_reached == p->terms.no;
}

bool mutant_is_equivalent(const Code *code, Arena *arena, const Mutant *mutant)
{
    if (!code_is_gfx11_wave32(code) || !timing_is_kept(code, arena, mutant))
        return false;
    Proof *p = ARENA_NEW(arena, Proof);
    *p = (Proof){terms_new(), arena, code, mutant};
    p->reserve = p->terms.questions - EARLY_QUESTIONS;
    p->must_restart = find_loops(p);
    bool is_proved = false;
    for (unsigned i = 0; i < MAX_WALKS && p->must_restart; i++) {
        p->must_restart = false;
        is_proved = walk(p);
    }
    terms_free(&p->terms);
    return is_proved;
}
