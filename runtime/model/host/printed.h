/* What a run prints. */
#pragma once

#include "runtime/model/scalar.h"
#include "support/array.h"
#include "support/text.h"

typedef struct {
    Scalar value;
    unsigned width; /* 0 for a string */
    String string;
} PrintedValue;

/* One call of printf. The format and the values are kept beside the text, because the IR may allow a value
 * to vary, and the text with it. */
typedef struct {
    uint64_t item; /* as launch_item gives it */
    bool is_error; /* it goes to standard error */
    String format, text;
    ARRAY(PrintedValue) values;
} Printed;

typedef ARRAY(Printed) PrintedArray;
