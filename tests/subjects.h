/* Loads IR for a test, and checks its CASE lines. */
#pragma once

#include "runtime/cases/cases.h"
#include "runtime/compare/load.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct {
    Loaded loaded;
    Subject *subject;
    Arena arena;
    String source, line;
} Fixture;

/* With no options the module is only interpreted. */
static inline void fixture_open(Fixture *f, const char *name, const char *source, const char *const *options)
{
    *f = (Fixture){.source = string_from(source)};
    load_subject(&f->loaded, &(LoadRequest){f->source, name, options, .interprets_only = !options});
    if (!(f->subject = f->loaded.subject))
        fail_msg("%s", f->loaded.message);
    f->arena.diagnostic = &f->loaded.context->diagnostic;
}

static inline void fixture_close(Fixture *f)
{
    arena_free(&f->arena);
    load_free(&f->loaded);
}

/* Gives NULL if the line holds, and otherwise what is wrong with it or with what it states. */
__attribute__((noinline, unused)) static const char *fixture_check(Fixture *f, String line)
{
    f->line = line;
    if (setjmp(f->loaded.context->diagnostic.unwind) != 0)
        return f->loaded.context->diagnostic.message;
    Case stated = case_read(f->subject, &f->arena, f->line, f->line);
    return case_check(f->subject, &stated).message;
}

/* Gives how many lines there were. */
static inline unsigned fixture_check_all(Fixture *f, const char *name)
{
    unsigned count = 0;
    size_t offset = 0;
    for (String line; (line = case_find(f->source, &offset)).bytes; count++) {
        const char *problem = fixture_check(f, line);
        if (problem)
            fail_msg("%s: CASE:%.*s: %s", name, STRING_ARGUMENTS(line), problem);
    }
    return count;
}

static inline void assert_mentions(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("expected \"%s\" in \"%s\"", part, text ? text : "(nothing)");
}
