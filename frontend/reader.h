/* What the front end asks of each input format. frontend/parse.h is the side that its callers see. */
#pragma once

#include "ir/ir.h"

/* frontend/parse.h describes each of these. */
typedef enum { READ_WHOLE, READ_LAZILY, READ_WITH_PROMISES } ReadMode;

typedef struct {
    /* Under READ_LAZILY it may leave a function's body unread, and then sets the function's `unread`. */
    IrModule *(*read_module)(Context *c, String input, ReadMode mode);
    /* Reads such a body into the function's arena, and clears `unread`. */
    void (*read_body)(Context *c, IrFunction *function);
} Reader;

/* A reader makes this the first member of its own record of where the body is. */
struct IrUnreadBody {
    const Reader *reader;
};

extern const Reader text_reader;
