/* For tests of the whole compiler through its public interface. */
#pragma once

#include "driver/minigcn.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COMPILE(source, ...)                                                                                 \
    minigcn_compile(source, strlen(source), "in", (const char *const[]){__VA_ARGS__, NULL})

/* The output of a compilation that must succeed, for the caller to free. Frees the result. */
static inline char *output_of(MinigcnResult *result)
{
    if (minigcn_status(result) != MINIGCN_OK)
        fail_msg("%s", minigcn_messages(result));
    char *output = strdup(minigcn_output(result, NULL));
    minigcn_free(result);
    return output;
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no \"%s\" in:\n%s", part, text);
}

/* Frees the result. */
static inline void assert_refused(MinigcnResult *result, MinigcnStatus status, const char *message)
{
    assert_contains(minigcn_messages(result), message);
    assert_int_equal(minigcn_status(result), status);
    assert_string_equal(minigcn_output(result, NULL), "");
    minigcn_free(result);
}

/* Frees both. */
static inline void assert_same_text(char *first, char *second)
{
    assert_string_equal(first, second);
    free(first);
    free(second);
}

static inline char *read_text(const char *path)
{
    enum { MAX_SIZE = 1 << 20 };
    FILE *file = fopen(path, "rb");
    char *text = calloc(1, MAX_SIZE + 1);
    assert_non_null(file);
    assert_in_range(fread(text, 1, MAX_SIZE, file), 1, MAX_SIZE - 1);
    fclose(file);
    return text;
}
