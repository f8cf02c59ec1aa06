/* Format strings, as C and OpenCL define them. They come from kernels, so none reaches the C library: each
 * conversion is parsed here, and one with checked parts is made in its place. */
#pragma once

#include "runtime/model/host/printed.h"

enum { FIELD_ABSENT = -1, FIELD_FROM_ARGUMENT = -2, MAX_FIELD = 1 << 16 };

typedef struct {
    unsigned flags;       /* a bit for each of "-+ #0" */
    int width, precision; /* each is a FIELD_ value, or a number; more than MAX_FIELD counts as one more */
    unsigned elements;    /* of an OpenCL vector; otherwise 1 */
    unsigned bits;        /* of an integer, by its length modifier */
    char letter;
} Conversion;

enum { FLAG_LEFT = 1 };

/* Copies text to `out` up to the next conversion, and takes that. False at the end of the format, or at a
 * conversion that C does not define, where printing stops. */
bool format_next(String *rest, Text *out, Conversion *conversion);

bool format_is_float(const Conversion *conversion);

/* Both fields are absent, or at most MAX_FIELD. A number is a double, or an integer of 64 bits. */
void format_value(Text *out, const Conversion *conversion, const PrintedValue *value);
