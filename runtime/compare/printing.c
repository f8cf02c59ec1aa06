/* Each work-item must make the same calls of printf, in the same order. Work-items are not ordered among
 * themselves. A call is compared by its format and values, not by its text, which rounds away small errors
 * and shows those that the IR allows. */
#include "runtime/compare/printing.h"

#include "runtime/cases/notation.h"

#include <stdlib.h>

enum { LONGEST_QUOTE = 200 };

typedef struct {
    const Printed **next, **end;
} Calls;

static int compare_calls(const void *a, const void *b)
{
    const Printed *first = *(const Printed *const *)a, *second = *(const Printed *const *)b;
    if (first->item != second->item)
        return first->item < second->item ? -1 : 1;
    return (first > second) - (first < second);
}

static Calls sort_by_item(Arena *arena, const PrintedArray *printed)
{
    const Printed **calls = ARENA_UNCLEARED(arena, const Printed *, printed->count);
    ARRAY_EACH (i, *printed)
        calls[i] = &printed->items[i];
    qsort((void *)calls, printed->count, sizeof(Printed *), compare_calls);
    return (Calls){calls, calls + printed->count};
}

static uint64_t next_item(const Calls *calls)
{
    return calls->next < calls->end ? (*calls->next)->item : UINT64_MAX;
}

/* NULL if that work-item makes no more. */
static const Printed *take_call(Calls *calls, uint64_t item)
{
    return next_item(calls) == item ? *calls->next++ : NULL;
}

/* The index of the first value that differs, or else their count. */
static uint32_t first_wrong_value(const Printed *expected, const Printed *got)
{
    ARRAY_EACH (i, expected->values) {
        const PrintedValue *wanted = &expected->values.items[i], *value = &got->values.items[i];
        if (wanted->width != value->width || !string_equal(wanted->string, value->string) ||
            !scalar_admits(&wanted->value, value->value.bits, wanted->width))
            return i;
    }
    return expected->values.count;
}

static bool have_one_form(const Printed *a, const Printed *b)
{
    return a && b && a->is_error == b->is_error && string_equal(a->format, b->format) &&
           a->values.count == b->values.count;
}

/* The text is a kernel's, so it may hold anything. */
static void put_call(Text *out, const Printed *call)
{
    if (!call) {
        text_put(out, "nothing more");
        return;
    }
    text_char(out, '"');
    for (size_t i = 0; i < MIN(call->text.length, LONGEST_QUOTE); i++) {
        uint8_t byte = (uint8_t)call->text.bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            text_format(out, "\\%02X", byte);
        else
            text_char(out, (char)byte);
    }
    text_put(out, call->text.length > LONGEST_QUOTE ? "\"..." : "\"");
    text_put(out, call->is_error ? " to standard error" : "");
}

static void put_values(Text *out, const PrintedValue *wanted, const PrintedValue *value)
{
    if (!wanted->width || !value->width)
        return;
    text_put(out, " (");
    notation_explain_scalar(out, &value->value, (ScalarKind){value->width, value->value.format});
    text_put(out, ", not ");
    notation_explain_scalar(out, &wanted->value, (ScalarKind){wanted->width, wanted->value.format});
    text_char(out, ')');
}

const char *printing_difference(Arena *arena, const Outcome *expected, const char *expected_name,
                                const Outcome *got, const char *got_name)
{
    if (!expected->printed.count && !got->printed.count)
        return NULL;
    Calls wanted_calls = sort_by_item(arena, &expected->printed), calls = sort_by_item(arena, &got->printed);
    for (uint64_t item; (item = MIN(next_item(&wanted_calls), next_item(&calls))) != UINT64_MAX;) {
        const Printed *wanted = take_call(&wanted_calls, item), *call = take_call(&calls, item);
        if (!(wanted && call) && expected->ending != ENDING_DONE)
            continue;
        bool has_form = have_one_form(wanted, call);
        uint32_t wrong = has_form ? first_wrong_value(wanted, call) : 0;
        if (has_form && wrong == wanted->values.count)
            continue;
        Text message = {.arena = arena};
        text_format(&message, "work-item %u of group %llu: %s prints ", (unsigned)(item % MAX_GROUP_SIZE),
                    (unsigned long long)(item / MAX_GROUP_SIZE), got_name);
        put_call(&message, call);
        text_format(&message, ", but %s prints ", expected_name);
        put_call(&message, wanted);
        if (has_form)
            put_values(&message, &wanted->values.items[wrong], &call->values.items[wrong]);
        return text_terminated(&message);
    }
    return NULL;
}
