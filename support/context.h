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

typedef struct {
    uint32_t line, column; /* from 1 */
    String text;           /* the whole line, without its ending */
} SourcePlace;

SourcePlace diag_place(String source, Location location);

/* Writes "FILE:LINE:COL: error: ...", the line and a caret, as snprintf would. Allocates nothing. */
size_t diag_render(const Context *c, const char *file_name, String source, char *buffer, size_t size);
