/* What the entry points for libFuzzer and AFL++ share. Each of the C files here is one program. */
#pragma once

#include "driver/minigcn.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The library may refuse any input, but none may make it report a bug of its own. */
static inline void compile_or_refuse(const uint8_t *bytes, size_t size, const char *const *flags)
{
    MinigcnResult *result = minigcn_compile((const char *)bytes, size, "input", flags);
    if (minigcn_status(result) == MINIGCN_INTERNAL_ERROR || minigcn_status(result) == MINIGCN_BAD_OPTION) {
        fputs(minigcn_messages(result), stderr);
        abort();
    }
    minigcn_free(result);
}
