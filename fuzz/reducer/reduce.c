/* The reducer's search: tries each edit at each place, and keeps it if the program gets smaller and still has
 * its symptom. Every attempt starts from the text, so a failed one leaves nothing to undo. */
#include "frontend/parse.h"
#include "fuzz/finding.h"
#include "fuzz/process.h"
#include "fuzz/reducer/edit.h"
#include "ir/passes.h"
#include "runtime/cases/cases.h"
#include "support/names.h"

#include <ctype.h>

/* An edit changes the invented inputs, so it gets more of them. A hang costs the whole time limit. */
enum { REDUCING_TRIALS = 6, MOST_HANGS = 12 };

typedef struct {
    Context *c;
    const Setup *setup;
    Finding *finding;
    const char *symptom;
    String case_lines; /* that the program came with */
    uint64_t size;
    uint32_t instruction_count;
    unsigned hangs;
    Context *work;
    Draft draft;      /* in `work`: the best program so far, until an edit spoils it */
    NameTable *tried; /* by the hash of the text: different edits often give one program */
} Reducer;

/* The printer then numbers them afresh, without gaps. */
static void forget_number(String *name)
{
    if (name->length && isdigit((unsigned char)name->bytes[0]))
        *name = (String){0};
}

static Draft parse_draft(Context *c, String source)
{
    Draft draft = {frontend_parse(c, source), &c->module};
    ARRAY_EACH (i, draft.module->functions) {
        IrFunction *function = draft.module->functions.items[i];
        for (uint32_t j = 0; function->blocks.count && j < function->parameters.count; j++)
            forget_number(&function->parameters.items[j].value->name);
        ARRAY_EACH (j, function->blocks) {
            forget_number(&function->blocks.items[j]->name);
            IR_EACH_VALUE (value, function->blocks.items[j]) {
                forget_number(&value->name);
                ARRAY_PUSH(draft.arena, draft.instructions, value);
                ARRAY_PUSH(draft.arena, draft.owners, function);
            }
        }
    }
    return draft;
}

/* Instructions count most. A module with no @f counts more, since CASE lines speak of that function. */
static uint64_t size_of(const Draft *draft, String text)
{
    bool has_f = false;
    ARRAY_EACH (i, draft->module->functions)
        has_f |= string_equal(draft->module->functions.items[i]->symbol.name, STRING("f"));
    return ((uint64_t)draft->instructions.count << 32) + ((uint64_t)!has_f << 31) + text.length;
}

static bool is_finished(const Reducer *r)
{
    return process_interrupted || r->hangs >= MOST_HANGS;
}

static bool is_new(Reducer *r, String text)
{
    uint64_t *hash = ARENA_NEW(&r->c->module, uint64_t);
    for (size_t i = 0; i < text.length; i++)
        *hash = memory_hash(*hash, (uint8_t)text.bytes[i]);
    String key = {(const char *)hash, sizeof *hash};
    if (names_find(r->tried, key))
        return false;
    names_add(&r->c->module, &r->tried, key, hash);
    return true;
}

static bool has_symptom(Reducer *r, const Candidate *candidate, Result *result)
{
    *result = process_check(r->c, r->setup, candidate, NULL);
    r->hangs += result->kind == RESULT_HANG;
    return strcmp(finding_symptom(&r->c->scratch, result), r->symptom) == 0;
}

static bool adopt_if_better(Reducer *r, Context *work, IrModule *module)
{
    Text text = {.arena = &work->module};
    text_string(&text, r->case_lines);
    ir_print_module(&text, module);
    Candidate candidate = r->finding->candidate;
    candidate.source = text_view(&text);
    candidate.trials = MAX(candidate.trials, REDUCING_TRIALS);
    Draft draft = parse_draft(work, candidate.source);
    if (size_of(&draft, candidate.source) >= r->size || !is_new(r, candidate.source))
        return false;
    ir_verify(work, draft.module);
    Result result;
    if (!has_symptom(r, &candidate, &result))
        return false;
    candidate.source.bytes =
        memcpy(ARENA_UNCLEARED(&r->c->module, char, text.length), text.bytes, text.length);
    r->finding->candidate = candidate;
    r->finding->result = result;
    r->size = size_of(&draft, candidate.source);
    r->instruction_count = draft.instructions.count;
    return true;
}

typedef enum { DOES_NOT_APPLY, REJECTED, ADOPTED } Attempt;

static Attempt attempt_on_draft(Reducer *r, Edit *edit, uint32_t place, uint32_t variant)
{
    if (setjmp(r->work->diagnostic.unwind))
        return REJECTED;
    if (!r->draft.module)
        r->draft = parse_draft(r->work, r->finding->candidate.source);
    if (place >= r->draft.instructions.count || !edit(&r->draft, place, variant))
        return DOES_NOT_APPLY;
    tidy_module(r->draft.module);
    return adopt_if_better(r, r->work, r->draft.module) ? ADOPTED : REJECTED;
}

static bool attempt(Reducer *r, Edit *edit, uint32_t place, uint32_t variant)
{
    Attempt outcome = is_finished(r) ? DOES_NOT_APPLY : attempt_on_draft(r, edit, place, variant);
    if (outcome != DOES_NOT_APPLY) {
        arena_reset(&r->work->module);
        arena_reset(&r->work->function);
        arena_reset(&r->work->scratch);
        r->draft.module = NULL;
    }
    return outcome == ADOPTED;
}

static void erase_ranges(Reducer *r, Edit *edit)
{
    for (uint32_t count = r->instruction_count; count > 1; count /= 2)
        for (uint32_t end = r->instruction_count; end > 0; end -= MIN(end, count))
            attempt(r, edit, end - MIN(end, count), count);
}

static bool change_nothing(Draft *draft, uint32_t place, uint32_t variant)
{
    (void)draft, (void)place, (void)variant;
    return true;
}

/* Going backwards, an edit that succeeds takes what only it needed along with it. */
static void sweep(Reducer *r, EditKind kind)
{
    for (uint32_t place = r->instruction_count; place-- > 0;) {
        place = MIN(place, r->instruction_count - 1);
        for (uint32_t variant = 0; variant < kind.variants; variant++)
            if (attempt(r, kind.edit, place, variant) && kind.variants < 8)
                break;
    }
}

/* The flags that remain in the finding's command are then a clue to the cause. */
static void drop_flags(Reducer *r)
{
    for (unsigned flag = 0; flag < VARIED_FLAGS && !r->setup->command && !is_finished(r); flag++) {
        Candidate candidate = r->finding->candidate;
        candidate.dropped_flags |= 1U << flag;
        Result result;
        if (has_symptom(r, &candidate, &result)) {
            r->finding->candidate = candidate;
            r->finding->result = result;
        }
    }
}

static String case_lines_of(Arena *arena, String source)
{
    Text lines = {.arena = arena};
    size_t offset = 0;
    for (String line; (line = case_find(source, &offset)).bytes;)
        text_format(&lines, "; CASE:%.*s\n", STRING_ARGUMENTS(line));
    return text_view(&lines);
}

void finding_reduce(Context *c, const Setup *setup, Finding *finding)
{
    Reducer r = {c,
                 setup,
                 finding,
                 finding_symptom(&c->module, &finding->result),
                 case_lines_of(&c->module, finding->candidate.source),
                 UINT64_MAX};
    r.instruction_count = finding_instruction_count(c, finding);
    if (!(r.work = context_new()))
        return;
    attempt(&r, change_nothing, 0, 0);
    for (uint64_t before = 0; before != r.size && !is_finished(&r);) {
        before = r.size;
        erase_ranges(&r, edit_erase_effects);
        erase_ranges(&r, edit_erase);
        for (size_t i = 0; i < edit_kind_count; i++)
            sweep(&r, edit_kinds[i]);
    }
    drop_flags(&r);
    context_free(r.work);
}
