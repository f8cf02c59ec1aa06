/* minigcn as a library: LLVM IR text in, AMD GPU code or a diagnostic out.
 * It keeps no global state, prints nothing and never exits. Calls may run at once on different threads. */
#ifndef MINIGCN_H
#define MINIGCN_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define MINIGCN_VERSION "0.2.0"

typedef enum {
    MINIGCN_OK,
    MINIGCN_INVALID,     /* the input breaks the language's rules */
    MINIGCN_UNSUPPORTED, /* the input is valid, but beyond the subset or past a limit */
    MINIGCN_BAD_OPTION,
    MINIGCN_INTERNAL_ERROR,
    MINIGCN_OUT_OF_MEMORY,
} MinigcnStatus;

typedef struct MinigcnResult MinigcnResult;

/* `options` is a NULL-terminated list of the program's flags, such as "-mcpu=gfx1100" and "-filetype=obj", or
 * NULL. `name` is what diagnostics call the source. The result is NULL only when memory has run out, and the
 * functions below accept that. */
MinigcnResult *minigcn_compile(const char *source, size_t size, const char *name, const char *const *options);

MinigcnStatus minigcn_status(const MinigcnResult *result);
/* The assembly or object; empty after a failure. A zero byte follows it, which `size` does not count.
 * Like all that comes from a result, it lasts until the result is freed. */
const char *minigcn_output(const MinigcnResult *result, size_t *size);
/* What the program would print on standard error: the diagnostic, and any dumps that were asked for. Never
 * NULL. */
const char *minigcn_messages(const MinigcnResult *result);
/* The contents of a file that --explain or --dot asked for, and the path that the program would write it to.
 * NULL when `index` is past the last. */
const char *minigcn_file(const MinigcnResult *result, size_t index, const char **path, size_t *size);
void minigcn_free(MinigcnResult *result);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
