/* Verdicts: on one trial, on a function's invented trials, and on a module. */
#include "runtime/compare.h"

#include "runtime/invent.h"
#include "runtime/native.h"
#include "runtime/outcome.h"

enum {
    INVENTED_STEP_LIMIT = 20000, /* an invented count may keep a loop going for ever */
    ENDLESS_ATTEMPTS = 10,       /* after which, if none has ended, none will */
    SPARE_INSTRUCTIONS = 200000,
    INSTRUCTIONS_A_STEP = 1000,
};

uint64_t compare_step_limit(const Outcome *expected)
{
    return SPARE_INSTRUCTIONS + INSTRUCTIONS_A_STEP * expected->steps;
}

static Comparison interpret(Subject *subject, Trial *trial)
{
    Outcome expected = subject_interpret(subject, trial);
    Comparison comparison = {VERDICT_AGREE, expected.message, expected.location, trial, expected};
    switch (expected.ending) {
    case ENDING_UNDEFINED: comparison.verdict = VERDICT_UNDEFINED, comparison.undefined = 1; break;
    case ENDING_STEP_LIMIT: comparison.verdict = VERDICT_UNDECIDED; break;
    case ENDING_UNSUPPORTED: comparison.verdict = VERDICT_UNSUPPORTED; break;
    default: break;
    }
    return comparison;
}

static void judge(Comparison *comparison, const Outcome *got, const char *who)
{
    const Outcome *expected = &comparison->expected;
    comparison->message = got->message;
    comparison->location = NO_LOCATION;
    if (got->ending == ENDING_LACKS_INSTRUCTION) {
        comparison->verdict = VERDICT_SIMULATOR_LACKS;
    } else if (got->ending == ENDING_UNSUPPORTED) {
        comparison->verdict = VERDICT_UNSUPPORTED;
    } else if (expected->ending == ENDING_TRAP && got->ending != ENDING_TRAP) {
        /* Other lanes may have been on their way to worse. */
        comparison->verdict = got->ending == ENDING_DONE ? VERDICT_FAULT : VERDICT_UNDECIDED;
        comparison->message = "llvm.trap is called, but the code does not trap";
        comparison->location = expected->location;
    } else if (got->ending != expected->ending) {
        comparison->verdict = VERDICT_FAULT;
    } else {
        comparison->message = got->ending == ENDING_DONE
                                  ? outcome_difference(comparison->trial, expected, "the IR", got, who)
                                  : NULL;
        comparison->verdict = comparison->message ? VERDICT_WRONG_VALUE : VERDICT_AGREE;
    }
    if (verdict_is_finding(comparison->verdict) && expected->guess && !got->is_hazard) {
        comparison->verdict = VERDICT_UNDECIDED;
        comparison->message = expected->guess;
        comparison->location = expected->guess_location;
    }
    comparison->agreed = comparison->verdict == VERDICT_AGREE;
}

Comparison compare_trial(Subject *subject, Trial *trial)
{
    Comparison comparison = interpret(subject, trial);
    if (comparison.verdict != VERDICT_AGREE)
        return comparison;
    const Outcome *expected = &comparison.expected;
    if (subject->program) {
        comparison.got = subject_simulate(subject, trial, compare_step_limit(expected));
        /* Without HSA's trap handler, a trap just ends the wave. */
        if (expected->ending == ENDING_TRAP && subject->target.system != SYSTEM_HSA &&
            comparison.got.ending == ENDING_DONE)
            comparison.got.ending = ENDING_TRAP;
        judge(&comparison, &comparison.got, "the code");
    }
    /* Host code runs unchecked, so only where the IR is sure that it is safe. */
    if (comparison.verdict == VERDICT_AGREE && expected->ending == ENDING_DONE && !expected->guess &&
        native_has(subject, trial)) {
        Outcome host = native_run(subject, trial);
        judge(&comparison, &host, "the host build");
        comparison.agreed_natively = comparison.agreed;
    }
    return comparison;
}

/* A trial whose every output is open shows little, so it does not count while others may be found. One whose
 * outputs are all undef or poison has at least checked all that the IR asks. */
Comparison compare_function(Subject *subject, Arena *arena, const IrFunction *function,
                            const CompareOptions *options)
{
    uint64_t step_limit = subject->interpreting.step_limit;
    subject->interpreting.step_limit = MIN(step_limit, INVENTED_STEP_LIMIT);
    Comparison last = {VERDICT_UNDECIDED, "no trial was asked for"};
    unsigned agreed = 0, vacuous = 0, undefined = 0, natively = 0, endless = 0;
    for (unsigned attempt = 0; attempt < MAX(options->attempts, options->trials) && agreed < options->trials;
         attempt++) {
        arena_reset(arena);
        last = compare_trial(subject, trial_invent(subject, arena, function, options->seed, attempt));
        undefined += last.undefined;
        natively += last.agreed_natively;
        endless += last.expected.ending == ENDING_STEP_LIMIT;
        if (verdict_is_finding(last.verdict) || (endless == ENDLESS_ATTEMPTS && attempt + 1 == endless))
            break;
        Doubt blindness = last.agreed && last.expected.ending == ENDING_DONE
                              ? outcome_blindness(last.trial, &last.expected)
                              : DOUBT_NONE;
        agreed += last.agreed && !blindness;
        vacuous += blindness >= DOUBT_UNDEF;
        if (blindness == DOUBT_CHOICE) {
            last.verdict = VERDICT_UNDECIDED;
            last.message = "the IR leaves every output open";
        }
    }
    subject->interpreting.step_limit = step_limit;
    last.agreed = agreed ? agreed : vacuous;
    last.undefined = undefined;
    last.agreed_natively = natively;
    if (last.agreed && !verdict_is_finding(last.verdict)) {
        last.verdict = VERDICT_AGREE;
        last.message = NULL;
    }
    return last;
}

/* Recursion follows the nesting of constants, which the front end limits. */
static bool names_lds(const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (ir_is_constant(value->operands[i]) && names_lds(value->operands[i]))
            return true;
    return value->op == IR_GLOBAL && value->global->space == SPACE_LDS;
}

static bool reaches_lds(Arena *arena, const IrFunction *start)
{
    bool *seen = ARENA_ARRAY(arena, bool, start->module->functions.count);
    ARRAY(const IrFunction *) work = {0};
    ARRAY_PUSH(arena, work, start);
    while (work.count) {
        const IrFunction *function = ARRAY_POP(work);
        ARRAY_EACH (i, function->blocks) {
            IR_EACH_VALUE (value, function->blocks.items[i]) {
                if (names_lds(value))
                    return true;
                if (value->op == IR_CALL && !seen[value->callee->symbol.index]) {
                    seen[value->callee->symbol.index] = true;
                    ARRAY_PUSH(arena, work, value->callee);
                }
            }
        }
    }
    return false;
}

const char *compare_obstacle(const Subject *subject, const IrFunction *function)
{
    if (!function->blocks.count)
        return "it is only declared";
    const uint32_t *group = function->required_group_size;
    if (group[0] * group[1] * group[2] > MAX_GROUP_SIZE || (group[0] && !(group[1] && group[2])))
        return "no launch has the work-group size that it requires";
    if (convention_is_entry(function->convention))
        return NULL;
    if (function->symbol.linkage == LINKAGE_INTERNAL)
        return "it is internal, so it runs only through its callers";
    bool uses_lds = subject->module->globals.count && reaches_lds(&subject->context->scratch, function);
    arena_reset(&subject->context->scratch);
    return uses_lds ? "it uses LDS, so it runs only through its callers" : NULL;
}

Comparison compare_module(Subject *subject, Arena *arena, const CompareOptions *options)
{
    Comparison last = {VERDICT_UNSUPPORTED, "the module has no function that can be run"};
    unsigned agreed = 0, undefined = 0;
    ARRAY_EACH (i, subject->module->functions) {
        const IrFunction *function = subject->module->functions.items[i];
        if (verdict_is_finding(last.verdict) || compare_obstacle(subject, function))
            continue;
        last = compare_function(subject, arena, function, options);
        agreed += last.agreed;
        undefined += last.undefined;
    }
    last.agreed = agreed;
    last.undefined = undefined;
    if (agreed && !verdict_is_finding(last.verdict)) {
        last.verdict = VERDICT_AGREE;
        last.message = NULL;
    }
    return last;
}
