/* The tree of an assembly expression. What can be worked out as it is read is folded to a number at once. The
 * rest waits for the end of the text, since a symbol may be defined after its use. */
#pragma once

#include "target/parse/scanner.h"

typedef enum {
    ASM_NUMBER,
    ASM_SYMBOL,

    ASM_ADD,
    ASM_SUBTRACT,
    ASM_MULTIPLY,
    ASM_DIVIDE,
    ASM_REMAINDER,
    ASM_SHIFT_LEFT,
    ASM_SHIFT_RIGHT,
    ASM_AND,
    ASM_OR,
    ASM_OR_NOT,
    ASM_XOR,
    ASM_BOTH,
    ASM_EITHER,
    ASM_EQUAL,
    ASM_UNEQUAL,
    ASM_LESS,
    ASM_AT_MOST,
    ASM_GREATER,
    ASM_AT_LEAST,
    ASM_MAX,
    ASM_ALIGN,
} AsmOperator;

struct AsmExpression {
    AsmOperator op;
    Location location;
    AsmValue value; /* of a number or a symbol, and of any other once it is evaluated */
    bool is_evaluated;
    bool is_distance; /* a number that comes from labels */
    const AsmExpression *left;
    const AsmExpression *right;
};

/* Both reading and evaluating recurse, the second through symbols too. */
enum { ASM_DEEPEST_EXPRESSION = 500 };

static inline void asm_descend(AsmScanner *s, Location location)
{
    s->depth++;
    if (s->depth > ASM_DEEPEST_EXPRESSION)
        diag_fail(s->context, DIAG_UNSUPPORTED, location, "an expression that is more than %d levels deep",
                  ASM_DEEPEST_EXPRESSION);
}

/* Applies the binary operator of `at` to two numbers. */
int64_t asm_apply(const AsmScanner *s, const AsmExpression *at, int64_t left, int64_t right);
/* Turns the difference of two labels in one section into a number. */
void asm_cancel_labels(AsmValue *value);
