/* Which key of a MIR document holds which field, for the printer and the parser alike.
 * A field that is zero is left out, so a key added later must mean by zero what its absence meant before. */
#pragma once

#include "mir/text/body.h"

enum { FORMAT_VERSION = 1 };
enum { KEY_IS_TEXT = sizeof(String) }; /* the size of a field that is no number */

typedef struct {
    const char *name;
    uint16_t offset;
    uint8_t size; /* in bytes */
    uint32_t most;
    const char *const *words; /* the spelling of each value, if it is not a number */
    uint16_t if_true;         /* not 0 in a key that is only read, since others now say more */
} Key;

/* Each table ends with a row that has no name, and each list of words with NULL. */
extern const Key mir_symbol_keys[], mir_kernel_keys[], mir_argument_keys[], mir_function_keys[];
extern const char *const mir_booleans[], *const mir_forms[], *const mir_inputs[], *const mir_services[];
