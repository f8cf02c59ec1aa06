/* Verdicts: on one trial, on a function's invented trials, and on a module. */
#include "runtime/compare/compare.h"

#include "runtime/compare/invent.h"
#include "runtime/compare/lent_lds.h"
#include "runtime/compare/outcome.h"
#include "runtime/compare/watch/watch.h"
#include "runtime/host/native.h"
#include "runtime/model/lifetime.h"

enum {
    INVENTED_STEP_LIMIT = 20000, /* an invented count may keep a loop going for ever */
    ENDLESS_ATTEMPTS = 10,       /* after which, if none has ended, none will */
    /* Costs, as Outcome has them. Once an input has agreed, another may cost only a few times as much. */
    LEAST_COST_LIMIT = 100000,
    COST_LIMIT_FACTOR = 4,
    COST_AN_EXTRA_ATTEMPT = 10000, /* on average */
    THEMES_AN_INSTRUCTION = 12,
    THEMES_A_STEERED_PLAN = 4,
    COST_A_LONG_STEP = 16,
};

/* ---- One trial ---- */

static Comparison interpret(Subject *subject, Trial *trial)
{
    Outcome expected = subject_interpret(subject, trial);
    Comparison comparison = {VERDICT_AGREE, expected.message, expected.location, trial, expected};
    switch (expected.ending) {
    case ENDING_UNDEFINED: comparison.verdict = VERDICT_UNDEFINED; break;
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
    bool stops_early = expected->ending == ENDING_TRAP || expected->ending == ENDING_CALLS_OUT;
    if (got->wrong_event) {
        comparison->verdict = VERDICT_WRONG_VALUE;
        comparison->message = got->wrong_event;
        comparison->location = got->location;
    } else if (got->ending == ENDING_LACKS_INSTRUCTION) {
        comparison->verdict = VERDICT_SIMULATOR_LACKS;
    } else if (stops_early && got->ending != expected->ending && !got->is_hazard) {
        /* Other lanes may have been on their way to worse. */
        comparison->verdict = got->ending == ENDING_DONE ? VERDICT_FAULT : VERDICT_UNDECIDED;
        comparison->message = expected->ending == ENDING_TRAP
                                  ? "llvm.trap is called, but the code does not trap"
                                  : "the code does not make this call, which never returns";
        comparison->location = expected->location;
    } else if (got->ending == ENDING_UNSUPPORTED) {
        comparison->verdict = VERDICT_UNSUPPORTED;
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

static void judge_lent_lds(Subject *subject, Comparison *comparison)
{
    const Outcome *expected = &comparison->expected, *got = &comparison->got;
    if (got->ending == ENDING_TRAP && expected->ending != ENDING_TRAP) {
        comparison->verdict = VERDICT_UNSUPPORTED;
        comparison->message = "the code traps, as it does where no kernel of the module gives it its LDS";
    } else if (comparison->verdict == VERDICT_AGREE && expected->ending == ENDING_DONE) {
        comparison->message = lent_lds_difference(subject, expected, got);
        comparison->verdict = comparison->message ? VERDICT_WRONG_VALUE : VERDICT_AGREE;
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
        comparison.got = watch_simulate(subject, trial, expected);
        /* Without HSA's trap handler, a trap just ends the wave. */
        if (expected->ending == ENDING_TRAP && subject->target.system != SYSTEM_HSA &&
            comparison.got.ending == ENDING_DONE)
            comparison.got.ending = ENDING_TRAP;
        judge(&comparison, &comparison.got, "the code");
        if (trial->lends_lds)
            judge_lent_lds(subject, &comparison);
        if (comparison.verdict == VERDICT_FAULT && comparison.got.ending == ENDING_STEP_LIMIT &&
            subject->doubts_hangs)
            comparison.verdict = VERDICT_UNSUPPORTED;
        const char *absence =
            comparison.got.ending == ENDING_UNSUPPORTED ? compare_absence(subject, trial->function) : NULL;
        if (absence) {
            comparison.verdict = VERDICT_FAULT;
            comparison.message = absence;
        }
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

/* ---- A function's invented trials ---- */

typedef struct {
    Subject *subject;
    Arena *arena;
    const Reach *reach;
    const CompareOptions *options;
    Comparison last;
    Comparison gap; /* the first trial that was left unrun; only its verdict, message and location last */
    unsigned agreed, natively;
    unsigned vacuous; /* all outputs were undef or poison, so all that the IR asks has been checked */
    Dropped dropped;
    uint64_t greatest_cost; /* of those that agreed */
    ARRAY(Plan) steered;    /* the plans that were aimed at a block or an outcome, and agreed */
} Search;

CompareOptions compare_thorough_options(uint64_t seed, unsigned trials)
{
    return (CompareOptions){
        .seed = seed,
        .trials = trials,
        .attempts = MAX(4 * trials, INVENTED_KINDS),
        .steered_attempts = 64 * trials,
        .boundary_attempts = 4 * trials,
        .themed_attempts = 64 * trials,
        .long_run_steps = 1000000,
    };
}

static void note_gap(Search *s)
{
    if (s->dropped.unrun++)
        return;
    Text message = {.arena = &s->subject->context->module};
    text_put(&message, s->last.message);
    s->gap = (Comparison){s->last.verdict, text_terminated(&message), s->last.location};
}

/* Gives whether the last trial was compared. One whose every output is open shows little, so it does not
 * count as agreeing while others may be found. */
static bool count_trial(Search *s)
{
    Comparison *last = &s->last;
    bool is_done = last->agreed && last->expected.ending == ENDING_DONE;
    Doubt blindness = is_done ? outcome_blindness(last->trial, &last->expected) : DOUBT_NONE;
    if (blindness == DOUBT_CHOICE) {
        last->verdict = VERDICT_UNDECIDED;
        last->message = "the IR leaves every output open";
    }
    s->natively += last->agreed_natively;
    if (last->verdict == VERDICT_AGREE && blindness)
        s->vacuous++;
    else if (last->verdict == VERDICT_AGREE)
        s->agreed++;
    else if (last->verdict == VERDICT_UNDEFINED)
        s->dropped.undefined++;
    else if (last->expected.ending == ENDING_STEP_LIMIT)
        s->dropped.endless++;
    else if (last->verdict == VERDICT_UNDECIDED)
        s->dropped.open++;
    else if (!verdict_is_finding(last->verdict))
        note_gap(s);
    return last->verdict == VERDICT_AGREE;
}

/* False after a finding, or code that does not end: the other inputs would take as long. */
static bool try_plan(Search *s, const Plan *plan)
{
    Subject *subject = s->subject;
    arena_reset(s->arena);
    /* A copy, since making more plans may move the pins. */
    Pin *pins = ARENA_UNCLEARED(s->arena, Pin, plan->pin_count);
    for (uint32_t i = 0; i < plan->pin_count; i++)
        pins[i] = subject->steering.pins.items[plan->first_pin + i];
    subject->coverage.run++;
    Inputs inputs = {plan->attempt, pins, plan->pin_count, plan->outlier, plan->is_tame};
    s->last =
        compare_trial(subject, trial_invent_as(subject, s->arena, s->reach->root, s->options->seed, &inputs));
    bool counts = count_trial(s);
    if (counts)
        s->greatest_cost = MAX(s->greatest_cost, s->last.expected.cost);
    if (subject->interpreting.coverage) {
        coverage_end_run(&subject->coverage, s->reach, counts);
        steer_plan(&subject->steering, &subject->coverage, s->reach, plan, counts,
                   s->options->steered_attempts);
    }
    return !verdict_is_finding(s->last.verdict) && s->last.got.ending != ENDING_STEP_LIMIT;
}

static bool try_short_plan(Search *s, const Plan *plan)
{
    if (s->agreed && s->options->steered_attempts)
        s->subject->interpreting.cost_limit = MAX(LEAST_COST_LIMIT, COST_LIMIT_FACTOR * s->greatest_cost);
    return try_plan(s, plan);
}

/* Whether many runs have been dropped. An endless one costs several times what the others do. */
static bool is_wasteful(const Search *s)
{
    return 16 * s->dropped.endless + 2 * s->dropped.undefined > s->agreed;
}

/* The phases of the search. Each gives false if the search is over. */

static bool try_unsteered(Search *s)
{
    unsigned attempts = MAX(s->options->attempts, s->options->trials);
    for (unsigned attempt = 0; attempt < attempts && s->agreed < s->options->trials; attempt++) {
        if (attempt == ENDLESS_ATTEMPTS && s->dropped.endless == attempt)
            break;
        if (!try_short_plan(s, &(Plan){attempt}))
            return false;
    }
    return true;
}

static bool try_themed(Search *s)
{
    uint64_t attempts = MIN(s->options->themed_attempts, THEMES_AN_INSTRUCTION * s->reach->instruction_count);
    uint64_t cost = 0, max_cost = (uint64_t)s->options->themed_attempts * COST_AN_EXTRA_ATTEMPT;
    for (unsigned i = 0; s->agreed && i < attempts && cost < max_cost; i++) {
        /* Every fourth repeats the one before, with one of the numbers that it loaded singled out. */
        Plan plan = {FIRST_THEMED_ATTEMPT + i};
        uint32_t loaded = s->last.trial->invented_numbers;
        if (i % 4 == 3 && loaded > 1)
            plan = (Plan){plan.attempt - 1, .outlier = 1 + memory_hash(s->options->seed, i) % loaded};
        plan.is_tame = is_wasteful(s);
        if (!try_short_plan(s, &plan))
            return false;
        cost += s->last.expected.cost;
    }
    return true;
}

static bool try_steered(Search *s)
{
    const CompareOptions *options = s->options;
    uint64_t cost = 0, max_cost = (uint64_t)options->steered_attempts * COST_AN_EXTRA_ATTEMPT;
    unsigned boundaries = 0;
    for (unsigned i = 0; i < options->steered_attempts && cost < max_cost; i++) {
        Plan plan;
        Urgency urgency, least = boundaries < options->boundary_attempts ? URGENCY_BOUNDARY : URGENCY_OUTCOME;
        if (!steer_next(&s->subject->steering, least, &plan, &urgency))
            break;
        if (!try_short_plan(s, &plan))
            return false;
        boundaries += urgency == URGENCY_BOUNDARY;
        cost += s->last.expected.cost;
        if (urgency != URGENCY_BOUNDARY && s->last.agreed && options->themed_attempts)
            ARRAY_PUSH(&s->subject->context->module, s->steered, plan);
    }
    return true;
}

/* Code that only steering reaches has run on few inputs. So its pins are tried again, among other numbers. */
static bool try_steered_with_themes(Search *s)
{
    unsigned most = s->options->themed_attempts;
    unsigned attempts = MIN(most / 4, THEMES_A_STEERED_PLAN * s->steered.count);
    uint64_t cost = 0;
    for (unsigned i = 0; i < attempts && cost < (uint64_t)most / 4 * COST_AN_EXTRA_ATTEMPT; i++) {
        Plan plan = s->steered.items[i % s->steered.count];
        plan.attempt = FIRST_THEMED_ATTEMPT + most + i;
        plan.outlier = 0;
        plan.is_tame = is_wasteful(s);
        if (!try_short_plan(s, &plan))
            return false;
        cost += s->last.expected.cost;
    }
    return true;
}

/* For a loop that is long whatever the inputs are. These runs share one budget. */
static void try_long_runs(Search *s, uint64_t step_limit)
{
    InterpreterOptions *limits = &s->subject->interpreting;
    limits->step_limit = step_limit;
    limits->cost_limit = step_limit * COST_A_LONG_STEP;
    for (unsigned i = 0; i < s->options->trials; i++) {
        if (!try_plan(s, &(Plan){invent_tame_attempt(i)}))
            return;
        uint64_t cost = s->last.expected.cost;
        if (s->last.expected.ending == ENDING_STEP_LIMIT || 2 * cost > limits->cost_limit)
            return;
        limits->cost_limit -= cost;
    }
}

static Comparison conclude(const Search *s)
{
    Comparison result = s->last;
    unsigned agreed = s->agreed ? s->agreed : s->vacuous;
    if (!verdict_is_finding(result.verdict) && s->dropped.unrun) {
        result = s->gap;
    } else if (!verdict_is_finding(result.verdict) && agreed) {
        result.verdict = VERDICT_AGREE;
        result.message = NULL;
    }
    result.agreed = agreed;
    result.agreed_natively = s->natively;
    result.dropped = s->dropped;
    result.dropped.open += s->agreed ? s->vacuous : 0;
    return result;
}

Comparison compare_function(Subject *subject, Arena *arena, const IrFunction *function,
                            const CompareOptions *options)
{
    InterpreterOptions usual = subject->interpreting;
    Search s = {subject,
                arena,
                subject_reach(subject, function),
                options,
                {VERDICT_UNDECIDED, "no trial was asked for"}};
    subject->interpreting.step_limit = MIN(usual.step_limit, INVENTED_STEP_LIMIT);
    steer_reset(&subject->steering);
    if (options->steered_attempts) {
        coverage_begin_function(&subject->coverage, s.reach);
        subject->interpreting.coverage = &subject->coverage;
        subject->interpreting.seeks_boundaries = options->boundary_attempts;
    }
    uint64_t long_run_steps = MIN(usual.step_limit, options->long_run_steps);
    if (try_unsteered(&s) && try_themed(&s) && try_steered(&s) && try_steered_with_themes(&s) &&
        s.dropped.endless && long_run_steps > INVENTED_STEP_LIMIT &&
        (!s.agreed || !coverage_is_whole(&subject->coverage, s.reach)))
        try_long_runs(&s, long_run_steps);
    subject->interpreting = usual;
    return conclude(&s);
}

/* ---- A module ---- */

const char *compare_absence(const Subject *subject, const IrFunction *function)
{
    const IrSymbol *symbol = &function->symbol;
    const ObjectFile *object = subject->object_file;
    /* Compilers number unnamed functions in different orders, and a linker may drop a hidden symbol. */
    if (!object || symbol->linkage == LINKAGE_INTERNAL || symbol->is_discardable ||
        string_starts_with(symbol->name, STRING("__unnamed_")) ||
        (object->linked && symbol->visibility == VISIBILITY_HIDDEN))
        return NULL;
    return object_find_symbol(object, symbol->name) ? NULL : "the object does not define it";
}

static const char *obstacle_besides_lds(const Subject *subject, const IrFunction *function)
{
    if (!function->blocks.count)
        return "it is only declared";
    const uint32_t *group = function->required_group_size;
    if (group[0] * group[1] * group[2] > MAX_GROUP_SIZE || (group[0] && !(group[1] && group[2])))
        return "no launch has the work-group size that it requires";
    if (convention_is_entry(function->convention) && !lifetime_is_only_listed(function))
        return NULL;
    if (function->is_variadic && subject_reach(subject, function)->uses.intrinsics[IR_va_start])
        return "it has variable arguments, so it runs only through its callers";
    /* Once its address is taken, any code may call it as the convention says. */
    bool may_escape = function->address && !lifetime_is_only_listed(function);
    if (function->symbol.linkage == LINKAGE_INTERNAL && !may_escape)
        return "it is internal, so it runs only through its callers";
    return NULL;
}

const char *compare_obstacle(const Subject *subject, const IrFunction *function)
{
    const char *obstacle = obstacle_besides_lds(subject, function);
    if (obstacle || (convention_is_entry(function->convention) && !lifetime_is_only_listed(function)))
        return obstacle;
    return subject_reach(subject, function)->uses.lds ? "it uses LDS, so it runs only through its callers"
                                                      : NULL;
}

bool compare_can_lend_lds(const Subject *subject, const IrFunction *function)
{
    return !obstacle_besides_lds(subject, function) && lent_lds_serves(subject, function);
}

Comparison compare_module(Subject *subject, Arena *arena, const CompareOptions *options)
{
    Comparison last = {VERDICT_UNSUPPORTED, "the module has no function that can be run"};
    unsigned agreed = 0;
    ARRAY_EACH (i, subject->module->functions) {
        const IrFunction *function = subject->module->functions.items[i];
        if (verdict_is_finding(last.verdict) || compare_obstacle(subject, function))
            continue;
        last = compare_function(subject, arena, function, options);
        agreed += last.agreed;
    }
    last.agreed = agreed;
    if (agreed && !verdict_is_finding(last.verdict)) {
        last.verdict = VERDICT_AGREE;
        last.message = NULL;
    }
    return last;
}
