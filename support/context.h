/* The state of one compilation on one thread: its arenas, and where a failure goes.
 *
 *     Context *c = context_new();
 *     if (setjmp(c->diagnostic.unwind) == 0)
 *         work(c);
 *     else
 *         report(&c->diagnostic);
 *     context_free(c);
 */
#pragma once

#include "support/text.h"

typedef enum {
    PLANT_NONE,
#define PLANT(name, ...) PLANT_##name,
#include "support/plants.def"
#undef PLANT
    PLANT_COUNT
} Plant;

enum { MAX_WARNINGS = 20 };

typedef struct {
    Arena module;   /* lasts as long as the context */
    Arena function; /* reset when a function has been emitted */
    Arena scratch;  /* reset after each pass */
    Diagnostic diagnostic;
    bool optimize; /* false at -O0 */
    Plant plant;   /* the bug that --plant has switched on */
    /* What is running, for internal errors to name. */
    const char *pass_name;
    String function_name;
    Warning warnings[MAX_WARNINGS];
    size_t warning_count; /* including those past the first MAX_WARNINGS, which are not kept */
} Context;

static inline bool planted(const Context *c, Plant plant)
{
    return c->plant == plant;
}

/* NULL when out of memory. */
Context *context_new(void);
void context_free(Context *c);

__attribute__((format(printf, 4, 5))) _Noreturn void diag_fail(Context *c, DiagnosticKind kind,
                                                               Location location, const char *format, ...);

/* For passes over the whole module: the contexts of other threads are not asked for their warnings. */
__attribute__((format(printf, 3, 4))) void diag_warn(Context *c, Location location, const char *format, ...);

typedef struct {
    uint32_t line;   /* from 1 */
    uint32_t column; /* from 1 */
    String text;     /* the whole line, without its ending */
} SourcePlace;

SourcePlace diag_place(String source, Location location);

/* Writes "FILE:LINE:COL: error: ...", the line and a caret, as snprintf would. Allocates nothing. */
size_t diag_render(const Context *c, const char *file_name, String source, char *buffer, size_t size);
/* Appends the warnings in the same form. */
void diag_render_warnings(const Context *c, const char *file_name, String source, Text *out);
