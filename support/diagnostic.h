/* Failures: what went wrong, where, and the way back to the library's entry point. */
#pragma once

#include <setjmp.h>
#include <stdint.h>

/* One more than a byte offset into the source text, so that zero can mean "nowhere". */
typedef uint32_t Location;
enum { NO_LOCATION = 0 };

typedef enum {
    DIAG_NONE,
    DIAG_INVALID,     /* the input breaks the language's rules */
    DIAG_UNSUPPORTED, /* the input is valid but beyond the subset, or past a limit */
    DIAG_INTERNAL,    /* a bug of ours */
    DIAG_OUT_OF_MEMORY,
} DiagnosticKind;

/* Something that the user should know of, though the compile goes on. */
typedef struct {
    Location location;
    const char *message;
} Warning;

/* An entry point calls setjmp on `unwind`. The text is inline because there may be no memory left. */
typedef struct {
    jmp_buf unwind;
    DiagnosticKind kind;
    Location location;
    char message[1024];
} Diagnostic;
