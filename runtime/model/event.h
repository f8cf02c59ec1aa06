/* Events: what a work-item does that the final state of memory does not show. The interpreter lists them, and
 * watch/ holds the machine code to the list. */
#pragma once

#include "runtime/model/scalar.h"

#include "ir/ir.h"

typedef enum {
    EVENT_LOAD, /* these two are volatile */
    EVENT_STORE,
    EVENT_CALL,      /* of a function outside the module */
    EVENT_PURE_CALL, /* of one that writes no memory, which the code may drop, repeat or move */
} EventKind;

typedef struct {
    uint8_t bits, unknown;
    bool is_optional; /* padding, or undef that is stored */
} EventByte;

/* Some bytes of memory. */
typedef struct {
    uint64_t address; /* in LDS and scratch, the offset */
    /* The bits of it that the code must share. The compiler places allocas and most variables. */
    uint64_t known_address_bits;
    AddressSpace space; /* SPACE_GLOBAL, SPACE_LDS or SPACE_PRIVATE */
    uint32_t size;
    EventByte *bytes;
} EventSpan;

typedef struct {
    Scalar *leaves;
    EventSpan pointee; /* of no size unless the callee can be known to see something there */
    EventSpan filled;  /* what the callee writes there, if it is an out parameter */
} EventArgument;

typedef struct {
    uint64_t item;  /* as launch_item gives it */
    uint32_t order; /* among all events */
    EventKind kind;
    const IrValue *instruction;
    EventSpan span;           /* what is accessed; of a call, what it writes through its sret parameter */
    EventArgument *arguments; /* of a call */
    Scalar *results;
} Event;

/* Whether nothing follows the call, as with abort. */
static inline bool event_never_returns(const Event *event)
{
    return event->kind == EVENT_CALL && event->instruction->next->op == IR_UNREACHABLE;
}
