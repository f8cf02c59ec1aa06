/* Compiles a program and compares the code with the IR. */
#include "fuzz/check.h"

#include "driver/minigcn.h"
#include "frontend/parse.h"
#include "fuzz/command.h"
#include "ir/passes.h"
#include "runtime/cases/cases.h"

#include <stdio.h>
#include <stdlib.h>

const char *const result_names[RESULT_COUNT] = {
    [RESULT_WRONG_VALUE] = "wrong value",
    [RESULT_FAULT] = "fault",
    [RESULT_INTERNAL_ERROR] = "internal error",
    [RESULT_CRASH] = "crash",
    [RESULT_HANG] = "hang",
    [RESULT_AGREED] = "agreed",
    [RESULT_REFUSED] = "refused by the compiler",
    [RESULT_SIMULATOR_LACKS] = "beyond the simulator",
    [RESULT_UNDEFINED] = "undefined",
    [RESULT_UNDECIDED] = "not comparable",
};

static void conclude(Result *result, ResultKind kind, const char *message)
{
    result->kind = kind;
    snprintf(result->message, sizeof result->message, "%.*s", (int)strcspn(message, "\r\n"), message);
}

static void enter_stage(Result *result, const char *stage)
{
    snprintf(result->stage, sizeof result->stage, "%s", stage);
}

static String or_empty(const char *text)
{
    return string_from(text ? text : "");
}

/* ---- Compiling ---- */

/* NULL for the hardware's reach. The others give 32 to 512 bytes, so that near and far branches mix. */
static const char *branch_flag(const Setup *setup, uint64_t hash)
{
    static const char *const reaches[] = {"-amdgpu-s-branch-bits=4", "-amdgpu-s-branch-bits=5",
                                          "-amdgpu-s-branch-bits=6", "-amdgpu-s-branch-bits=8"};
    if (setup->without >> WITH_FAR_BRANCHES & 1 || hash % 100 >= ingredients[WITH_FAR_BRANCHES].percent)
        return NULL;
    return reaches[hash / 100 % COUNT_OF(reaches)];
}

void check_flags(const Setup *setup, const Candidate *candidate, const char *flags[MAX_FLAGS])
{
    static const char *const vgprs[16] = {"-max-vgprs=48", "-max-vgprs=48", "-max-vgprs=64"};
    static const char *const sgprs[16] = {"-max-sgprs=48", "-max-sgprs=48", "-max-sgprs=64"};
    uint64_t hash = memory_hash(candidate->seed, 0x0f1a65);
    const char *level = !setup->optimization && hash % 4 == 0 ? "-O0" : NULL;
    const char *varied[VARIED_FLAGS] = {level, vgprs[hash >> 8 & 15], sgprs[hash >> 16 & 15],
                                        branch_flag(setup, hash >> 24)};
    const char *given[][2] = {{"-mcpu", setup->cpu},
                              {"-mattr", setup->attributes},
                              {"--plant", setup->plant},
                              {"-disable-pass", setup->disabled_passes}};
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        if (given[i][1]) {
            *flags++ = given[i][0];
            *flags++ = given[i][1];
        }
    }
    if (setup->optimization)
        *flags++ = setup->optimization;
    for (size_t i = 0; !setup->command && i < COUNT_OF(varied); i++)
        if (varied[i] && !(candidate->dropped_flags >> i & 1))
            *flags++ = varied[i];
    *flags = NULL;
}

/* False, with the reason in `result`, if there is no object. */
static bool compile(const Setup *setup, const Candidate *candidate, Text *object, Result *result)
{
    const char *flags[MAX_FLAGS + 2] = {"-filetype=obj", "-verify-machineinstrs"};
    check_flags(setup, candidate, flags + 2);
    MinigcnResult *compiled =
        minigcn_compile(candidate->source.bytes, candidate->source.length, "in.ll", flags);
    MinigcnStatus status = minigcn_status(compiled);
    const char *message = minigcn_messages(compiled), *reason = strstr(message, "error: ");
    size_t size;
    const char *bytes = minigcn_output(compiled, &size);
    text_bytes(object, bytes, size);
    conclude(result, status == MINIGCN_UNSUPPORTED ? RESULT_REFUSED : RESULT_INTERNAL_ERROR,
             reason ? reason + strlen("error: ") : message);
    minigcn_free(compiled);
    return status == MINIGCN_OK;
}

/* ---- Comparing ---- */

typedef struct {
    Context *c;
    const Candidate *candidate;
    Subject *subject;
} Check;

/* A line may no longer fit a program that is being reduced. */
static Trial *trial_of_line(const Check *check, const String *line)
{
    if (setjmp(check->c->diagnostic.unwind))
        return NULL;
    return case_read(check->subject, &check->c->function, check->candidate->source, *line).trial;
}

static Comparison compare(const Check *check)
{
    const Candidate *candidate = check->candidate;
    size_t offset = 0;
    for (String line; (line = case_find(candidate->source, &offset)).bytes;) {
        Diagnostic outer = check->c->diagnostic;
        Trial *trial = trial_of_line(check, &line);
        check->c->diagnostic = outer;
        Comparison comparison = trial ? compare_trial(check->subject, trial) : (Comparison){VERDICT_AGREE};
        if (verdict_is_finding(comparison.verdict))
            return comparison;
    }
    CompareOptions options = {candidate->seed, candidate->trials, candidate->trials + 2};
    return compare_module(check->subject, &check->c->function, &options);
}

/* Switches off each lane that the finding does not need, so that its CASE line is short. */
static Comparison with_fewest_lanes(Subject *subject, Comparison found)
{
    Trial *trial = found.trial;
    EACH_BIT (lane, trial->function->convention == CONVENTION_KERNEL ? 0 : trial->exec) {
        uint64_t exec = trial->exec;
        trial->exec &= ~(UINT64_C(1) << lane);
        Comparison fewer = trial->exec ? compare_trial(subject, trial) : (Comparison){VERDICT_AGREE};
        if (fewer.verdict == found.verdict)
            found = fewer;
        else
            trial->exec = exec;
    }
    return found;
}

static void run_check(Context *c, const Setup *setup, const Candidate *candidate, Result *result,
                      Text *case_line)
{
    static const ResultKind kinds[] = {
        [VERDICT_AGREE] = RESULT_AGREED,
        [VERDICT_WRONG_VALUE] = RESULT_WRONG_VALUE,
        [VERDICT_FAULT] = RESULT_FAULT,
        [VERDICT_UNDEFINED] = RESULT_UNDEFINED,
        [VERDICT_UNDECIDED] = RESULT_UNDECIDED,
        [VERDICT_UNSUPPORTED] = RESULT_UNDECIDED,
        [VERDICT_SIMULATOR_LACKS] = RESULT_SIMULATOR_LACKS,
    };
    enter_stage(result, "the compiler");
    Text object = {.arena = &c->module};
    if (!(setup->command ? command_compile(setup, candidate->source, &object, result)
                         : compile(setup, candidate, &object, result)))
        return;

    enter_stage(result, "the runtime");
    const IrModule *module = frontend_parse_with_promises(c, candidate->source);
    ir_verify(c, module);
    Target target = subject_target(c, module, or_empty(setup->cpu), or_empty(setup->attributes));
    Check check = {c, candidate, subject_new(c, module, &target, text_view(&object))};
    check.subject->simulation.is_pedantic = !setup->command;
    Comparison comparison = compare(&check);
    if (case_line && verdict_is_finding(comparison.verdict)) {
        comparison = with_fewest_lanes(check.subject, comparison);
        case_write(case_line, check.subject, comparison.trial, &comparison.expected);
    }
    conclude(result, kinds[comparison.verdict], comparison.message ? comparison.message : "");
}

static Context *new_context(void)
{
    Context *c = context_new();
    if (!c)
        abort();
    return c;
}

void check_candidate(const Setup *setup, const Candidate *candidate, Result *result, Text *case_line)
{
    Context *c = new_context();
    if (setjmp(c->diagnostic.unwind) == 0)
        run_check(c, setup, candidate, result, case_line);
    else
        conclude(result,
                 c->diagnostic.kind == DIAG_UNSUPPORTED ? RESULT_SIMULATOR_LACKS : RESULT_INTERNAL_ERROR,
                 c->diagnostic.message);
    context_free(c);
}

/* ---- Generated programs ---- */

String check_generate(Context *c, const Setup *setup, Genome genome)
{
    Target target = target_choose(c, or_empty(setup->cpu), or_empty(setup->attributes));
    Text text = {.arena = &c->module};
    genome.without |= setup->without;
    ir_print_module(&text, fuzz_generate(c, &target, genome));
    return text_view(&text);
}

void check_genome(const Setup *setup, Genome genome, Result *result)
{
    Context *c = new_context();
    enter_stage(result, "the generator");
    if (setjmp(c->diagnostic.unwind) == 0)
        check_candidate(setup, &(Candidate){check_generate(c, setup, genome), genome.seed, USUAL_TRIALS},
                        result, NULL);
    else
        conclude(result, RESULT_INTERNAL_ERROR, c->diagnostic.message);
    context_free(c);
}
