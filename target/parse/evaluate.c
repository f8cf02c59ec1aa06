/* Works out the value of an expression. Arithmetic has 64 bits and wraps. */
#include "support/bits.h"
#include "target/parse/expression.h"

#define FAIL(s, expression, ...)                                                                             \
    diag_fail((s)->context, asm_fault_kind(s), (expression)->location, __VA_ARGS__)

static int64_t divide(const AsmScanner *s, const AsmExpression *at, int64_t left, int64_t right)
{
    if (right == 0)
        FAIL(s, at, "this divides by zero");
    if (at->op == ASM_ALIGN)
        return (int64_t)(((uint64_t)left + (uint64_t)right - 1) / (uint64_t)right * (uint64_t)right);
    if (right == -1) /* which overflows in C for the least number */
        return at->op == ASM_DIVIDE ? (int64_t)(0 - (uint64_t)left) : 0;
    return at->op == ASM_DIVIDE ? left / right : left % right;
}

/* A comparison that holds gives all ones, but && and || give 1. */
static int64_t all_ones_if(bool condition)
{
    return condition ? -1 : 0;
}

int64_t asm_apply(const AsmScanner *s, const AsmExpression *at, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left;
    uint64_t b = (uint64_t)right;
    if ((at->op == ASM_SHIFT_LEFT || at->op == ASM_SHIFT_RIGHT) && b >= 64)
        FAIL(s, at, "a shift must be by 0 to 63 places");
    switch (at->op) {
    case ASM_ADD: return (int64_t)(a + b);
    case ASM_SUBTRACT: return (int64_t)(a - b);
    case ASM_MULTIPLY: return (int64_t)(a * b);
    case ASM_DIVIDE:
    case ASM_REMAINDER:
    case ASM_ALIGN: return divide(s, at, left, right);
    case ASM_SHIFT_LEFT: return (int64_t)(a << b);
    case ASM_SHIFT_RIGHT: return (int64_t)(a >> b);
    case ASM_AND: return left & right;
    case ASM_OR: return left | right;
    case ASM_OR_NOT: return left | ~right;
    case ASM_XOR: return left ^ right;
    case ASM_BOTH: return left && right;
    case ASM_EITHER: return left || right;
    case ASM_EQUAL: return all_ones_if(left == right);
    case ASM_UNEQUAL: return all_ones_if(left != right);
    case ASM_LESS: return all_ones_if(left < right);
    case ASM_AT_MOST: return all_ones_if(left <= right);
    case ASM_GREATER: return all_ones_if(left > right);
    case ASM_AT_LEAST: return all_ones_if(left >= right);
    case ASM_MAX: return MAX(left, right);
    case ASM_NUMBER:
    case ASM_SYMBOL: break;
    }
    diag_fail(s->context, DIAG_INTERNAL, at->location, "an expression has no operator");
}

void asm_cancel_labels(AsmValue *value)
{
    const AsmSymbol *plus = value->plus;
    const AsmSymbol *minus = value->minus;
    if (!plus || !minus || value->has_relocation || plus->kind != ASM_LABEL || minus->kind != ASM_LABEL ||
        plus->position.section != minus->position.section)
        return;
    uint64_t distance = plus->position.offset - minus->position.offset;
    *value = (AsmValue){.number = (int64_t)((uint64_t)value->number + distance)};
}

AsmValue asm_evaluate_symbol(AsmScanner *s, AsmSymbol *symbol)
{
    if (symbol->kind != ASM_VARIABLE)
        return (AsmValue){.plus = symbol};
    if (symbol->is_evaluating)
        FAIL(s, symbol->first_expression, "'%.*s' is defined in terms of itself",
             STRING_ARGUMENTS(symbol->name));
    symbol->is_evaluating = true;
    AsmValue value = asm_evaluate(s, symbol->first_expression);
    symbol->is_evaluating = false;
    return value;
}

static void need_number(const AsmScanner *s, const AsmExpression *at, AsmValue value)
{
    const AsmSymbol *symbol = value.minus && value.minus->kind == ASM_UNDEFINED ? value.minus : value.plus;
    if (symbol && symbol->kind == ASM_UNDEFINED)
        FAIL(s, at, "'%.*s' is never defined", STRING_ARGUMENTS(symbol->name));
    if (value.plus || value.minus)
        FAIL(s, at, "this needs a number, and an address is not known until the code is loaded");
}

/* A relocation can add one address and subtract one. */
static AsmValue add_addresses(const AsmScanner *s, const AsmExpression *at, AsmValue left, AsmValue right)
{
    if (at->op == ASM_SUBTRACT) {
        if (right.has_relocation)
            FAIL(s, at, "a relocation cannot be subtracted");
        right = (AsmValue){.number = right.number, .plus = right.minus, .minus = right.plus};
    }
    if ((left.plus && right.plus) || (left.minus && right.minus))
        FAIL(s, at, "two addresses cannot be added");
    AsmValue sum = right.plus ? right : left;
    sum.minus = left.minus ? left.minus : right.minus;
    sum.number = asm_apply(s, at, left.number, right.number);
    asm_cancel_labels(&sum);
    return sum;
}

static AsmValue evaluate_binary(AsmScanner *s, const AsmExpression *at)
{
    AsmValue left = asm_evaluate(s, at->left);
    AsmValue right = asm_evaluate(s, at->right);
    if (at->op == ASM_ADD || at->op == ASM_SUBTRACT)
        return add_addresses(s, at, left, right);
    need_number(s, at->left, left);
    need_number(s, at->right, right);
    return (AsmValue){.number = asm_apply(s, at, left.number, right.number)};
}

/* A subtree may have several parents, so each keeps its value. The trees are the scanner's own. */
AsmValue asm_evaluate(AsmScanner *s, const AsmExpression *expression)
{
    if (expression->op == ASM_NUMBER || expression->value.has_relocation || expression->is_evaluated)
        return expression->value;
    AsmExpression *own = (AsmExpression *)expression;
    asm_descend(s, own->location);
    own->value = own->op == ASM_SYMBOL ? asm_evaluate_symbol(s, own->value.plus) : evaluate_binary(s, own);
    own->is_evaluated = true;
    s->depth--;
    return own->value;
}

int64_t asm_evaluate_integer(AsmScanner *s, const AsmExpression *expression, int64_t least, int64_t most)
{
    AsmValue value = asm_evaluate(s, expression);
    need_number(s, expression, value);
    if (value.number < least || value.number > most)
        FAIL(s, expression, "expected a number from %lld to %lld, not %lld", (long long)least,
             (long long)most, (long long)value.number);
    return value.number;
}
