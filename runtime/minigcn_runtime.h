/* Runs what minigcn compiles on its wave simulator, on any CPU. A compiled function is handed out as an
 * ordinary C function pointer. A module may be used by one thread at a time; different modules are
 * independent. */
#ifndef MINIGCN_RUNTIME_H
#define MINIGCN_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct MinigcnModule MinigcnModule;
typedef void (*MinigcnFunction)(void);

/* Compiles LLVM IR, with the arguments of minigcn_compile. The result is NULL only when memory has run out,
 * and the functions below accept that. If compiling fails, minigcn_error says why and nothing else works. */
MinigcnModule *minigcn_load(const char *source, size_t size, const char *name, const char *const *options);
void minigcn_unload(MinigcnModule *module);

/* Why the module's latest operation failed, or NULL if it did not. A call through a MinigcnFunction is an
 * operation too. The text lasts until the next one. */
const char *minigcn_error(const MinigcnModule *module);

typedef enum { MINIGCN_STANDARD_OUTPUT, MINIGCN_STANDARD_ERROR } MinigcnStream;

/* What the code printed to that stream in the latest operation, even if it then trapped. The library itself
 * prints nothing. The text ends with a zero byte, which `size` does not count, and lasts until the next
 * operation. `size` may be NULL. */
const char *minigcn_printed(const MinigcnModule *module, MinigcnStream stream, size_t *size);

/* Lets the code read and write these bytes, at their own addresses, until they are withdrawn. Any other
 * access is a fault. Shared ranges may not overlap. */
bool minigcn_share(MinigcnModule *module, void *start, size_t size);
bool minigcn_withdraw(MinigcnModule *module, const void *start);

/* Cast the result to the function's own type, which may use integers of 1, 8, 16, 32 and 64 bits, float,
 * double and 64-bit pointers. A call runs one lane; after a fault it gives zero and leaves memory as it was.
 * The pointer lasts as long as the module. */
MinigcnFunction minigcn_function(MinigcnModule *module, const char *name);

/* Runs a kernel. `grid` counts work-items. `arguments[i]` points to the bytes of argument i; for a pointer to
 * LDS, to a uint32_t with the size to give it. `dynamic_lds` is the size of the external LDS arrays. */
bool minigcn_launch(MinigcnModule *module, const char *kernel, const uint32_t grid[3],
                    const uint32_t group[3], uint32_t dynamic_lds, const void *const *arguments);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
