/* Contexts, and the raising and rendering of failures. */
#include "support/context.h"

#include "support/bits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Context *context_new(void)
{
    Context *c = calloc(1, sizeof *c);
    if (c)
        c->module.diagnostic = c->function.diagnostic = c->scratch.diagnostic = &c->diagnostic;
    return c;
}

void context_free(Context *c)
{
    if (!c)
        return;
    arena_free(&c->module);
    arena_free(&c->function);
    arena_free(&c->scratch);
    free(c);
}

/* Names and source lines are the user's; none of their bytes may steer a terminal. */
static char printable(char byte)
{
    return (char)((unsigned char)byte < ' ' || byte == 0x7f ? ' ' : byte);
}

__attribute__((format(printf, 3, 0))) static void format_message(char *message, size_t size,
                                                                 const char *format, va_list arguments)
{
    vsnprintf(message, size, format, arguments);
    for (char *byte = message; *byte; byte++)
        *byte = printable(*byte);
}

void diag_fail(Context *c, DiagnosticKind kind, Location location, const char *format, ...)
{
    Diagnostic *diagnostic = &c->diagnostic;
    va_list arguments;
    va_start(arguments, format);
    format_message(diagnostic->message, sizeof diagnostic->message, format, arguments);
    va_end(arguments);
    diagnostic->kind = kind;
    diagnostic->location = location;
    longjmp(diagnostic->unwind, 1);
}

void diag_warn(Context *c, Location location, const char *format, ...)
{
    if (c->warning_count < MAX_WARNINGS) {
        char *message = arena_allocate(&c->module, sizeof c->diagnostic.message);
        va_list arguments;
        va_start(arguments, format);
        format_message(message, sizeof c->diagnostic.message, format, arguments);
        va_end(arguments);
        c->warnings[c->warning_count] = (Warning){location, message};
    }
    c->warning_count++;
}

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* A line ends with LF, CR LF, or a CR alone. `at[1]` must exist. */
static inline bool ends_a_line(const char *at)
{
    return (at[0] == '\n') | ((at[0] == '\r') & (at[1] != '\n'));
}

/* The lines that end before `offset`. The C compiler vectorizes a loop of fixed length. */
static uint32_t count_lines(String source, size_t offset)
{
    enum { STRIDE = 128 };
    uint32_t count = 0;
    size_t done = 0;
    for (; done + STRIDE < offset; done += STRIDE) {
        uint8_t in_stride = 0;
        for (size_t i = 0; i < STRIDE; i++)
            in_stride += ends_a_line(source.bytes + done + i);
        count += in_stride;
    }
    for (; done < offset; done++)
        count +=
            done + 1 < source.length ? ends_a_line(source.bytes + done) : is_line_end(source.bytes[done]);
    return count;
}

SourcePlace diag_place(String source, Location location)
{
    size_t offset = MIN((size_t)location - 1, source.length);
    size_t first = string_starts_with(source, STRING("\xef\xbb\xbf")) && offset >= 3 ? 3 : 0;
    size_t start = offset;
    if (start > first && start < source.length && !ends_a_line(source.bytes + start - 1))
        start--; /* it may be the CR of a CR LF */
    while (start > first && !is_line_end(source.bytes[start - 1]))
        start--;
    size_t end = offset;
    while (end < source.length && !is_line_end(source.bytes[end]))
        end++;
    String text = {source.bytes + start, end - start};
    return (SourcePlace){1 + count_lines(source, offset), (uint32_t)(offset - start + 1), text};
}

enum { EXCERPT_WIDTH = 200 };

/* Copies the part of a long line that is near the column; returns how many characters precede the caret. */
static int copy_excerpt(SourcePlace place, char excerpt[EXCERPT_WIDTH + 1])
{
    size_t caret = place.column - 1;
    size_t first = caret < EXCERPT_WIDTH ? 0 : caret - EXCERPT_WIDTH / 2;
    size_t length = MIN(place.text.length - first, (size_t)EXCERPT_WIDTH);
    int indent = 0;
    for (size_t i = 0; i < length; i++) {
        excerpt[i] = printable(place.text.bytes[first + i]);
        indent += first + i < caret && (excerpt[i] & 0xc0) != 0x80; /* UTF-8 continuations take no room */
    }
    excerpt[length] = '\0';
    return indent;
}

static SourcePlace place_if_any(String source, Location location)
{
    return location == NO_LOCATION ? (SourcePlace){0} : diag_place(source, location);
}

/* `kind` is what goes before the message, as in "error: unsupported: ". */
static size_t render(const char *file_name, SourcePlace place, const char *kind, const char *message,
                     char *buffer, size_t size)
{
    if (!place.line)
        return (size_t)snprintf(buffer, size, "%s: %s%s\n", file_name, kind, message);
    char excerpt[EXCERPT_WIDTH + 1];
    int indent = copy_excerpt(place, excerpt);
    return (size_t)snprintf(buffer, size, "%s:%u:%u: %s%s\n%s\n%*s^\n", file_name, place.line, place.column,
                            kind, message, excerpt, indent, "");
}

static void describe_internal_error(const Context *c, char *buffer, size_t size)
{
    enum { LONGEST_NAME = 128 };
    const char *pass = c->pass_name ? c->pass_name : "none";
    String function = {c->function_name.bytes, MIN(c->function_name.length, LONGEST_NAME)};
    snprintf(buffer, size, "error: internal error in pass '%s', function '%.*s': ", pass,
             STRING_ARGUMENTS(function));
}

size_t diag_render(const Context *c, const char *file_name, String source, char *buffer, size_t size)
{
    const Diagnostic *diagnostic = &c->diagnostic;
    char kind[256] = "error: ";
    if (diagnostic->kind == DIAG_INVALID || diagnostic->kind == DIAG_UNSUPPORTED)
        snprintf(kind, sizeof kind,
                 "error: %s: ", diagnostic->kind == DIAG_INVALID ? "invalid input" : "unsupported");
    else if (diagnostic->kind == DIAG_INTERNAL)
        describe_internal_error(c, kind, sizeof kind);
    for (char *byte = kind; *byte; byte++)
        *byte = printable(*byte);
    return render(file_name, place_if_any(source, diagnostic->location), kind, diagnostic->message, buffer,
                  size);
}

void diag_render_warnings(const Context *c, const char *file_name, String source, Text *out)
{
    for (size_t i = 0; i < MIN(c->warning_count, MAX_WARNINGS); i++) {
        Warning warning = c->warnings[i];
        SourcePlace place = place_if_any(source, warning.location);
        size_t length = render(file_name, place, "warning: ", warning.message, NULL, 0);
        char *end = text_reserve(out, length + 1);
        out->length += render(file_name, place, "warning: ", warning.message, end, length + 1);
    }
    if (c->warning_count > MAX_WARNINGS)
        text_format(out, "%s: note: %zu more warnings are not shown\n", file_name,
                    c->warning_count - MAX_WARNINGS);
}
