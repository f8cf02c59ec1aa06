/* Fills in the placeholders of inline assembly. */
#include "mir/assembly.h"

typedef struct {
    const MirFunction *function;
    const LocatedText *text;
    const Filler *filler;
    const char *at;
    const char *end;
    bool is_in_other_dialect; /* between $| and $) */
} Template;

static bool take(Template *t, const char *terminated)
{
    String text = string_from(terminated);
    if (!string_starts_with((String){t->at, (size_t)(t->end - t->at)}, text))
        return false;
    t->at += text.length;
    return true;
}

static Placeholder read_placeholder(Template *t, Location location)
{
    Context *c = t->function->module->context;
    Placeholder placeholder = {.location = location};
    bool has_braces = take(t, "{");
    const char *digits = t->at;
    for (; t->at < t->end && digit_value(*t->at) < 10 && placeholder.index <= UINT16_MAX; t->at++)
        placeholder.index = placeholder.index * 10 + digit_value(*t->at);
    bool has_digits = t->at > digits;
    if (has_braces && take(t, ":") && t->at < t->end)
        placeholder.modifier = *t->at++;
    if (!has_digits || (has_braces && !take(t, "}")))
        diag_fail(c, DIAG_UNSUPPORTED, location,
                  "expected an operand, such as $0 or ${0:c}; a plain $ is written $$");
    if (placeholder.index >= t->filler->operand_count)
        diag_fail(c, DIAG_UNSUPPORTED, location, "there is no operand %u", placeholder.index);
    return placeholder;
}

/* After the dollar sign. */
static void write_escape(Template *t, Text *out, Location location)
{
    if (take(t, "$")) {
        text_put(out, t->filler->keeps_dollars ? "$$" : "$");
    } else if (take(t, "{:uid}")) {
        text_unsigned(out, t->function->assemblies.count);
    } else if (take(t, "{:comment}")) {
        text_char(out, ';');
    } else if (take(t, "{:private}")) {
        text_put(out, ".L");
    } else if (take(t, "|")) {
        t->is_in_other_dialect = true;
    } else if (take(t, "(") || take(t, ")")) {
        t->is_in_other_dialect = false;
    } else {
        t->filler->write(out, read_placeholder(t, location), t->filler->state);
    }
}

LocatedText mir_fill_assembly(const MirFunction *function, const LocatedText *text, const Filler *filler)
{
    Template t = {function, text, filler, text->text.bytes, text->text.bytes + text->text.length};
    LocatedBuilder filled = {.text.arena = function->arena};
    Text piece = {.arena = function->arena};
    while (t.at < t.end) {
        Location location = located_place(text, t.at);
        piece.length = 0;
        if (take(&t, "$"))
            write_escape(&t, &piece, location);
        else
            text_char(&piece, *t.at++);
        if (!t.is_in_other_dialect)
            located_put(&filled, text_view(&piece), location);
    }
    return located_finish(&filled, located_place(text, t.end));
}
