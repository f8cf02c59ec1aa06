/* Reads an expression, by precedence climbing. The levels are those of GNU as, not C's: a shift binds as
 * tightly as a product, and the bitwise operators more tightly than a sum. */
#include "target/parse/expression.h"

static AsmExpression *new_expression(AsmScanner *s, AsmOperator op, const char *at)
{
    AsmExpression *expression = ARENA_NEW(s->arena, AsmExpression);
    expression->op = op;
    expression->location = asm_place(s, at);
    return expression;
}

const AsmExpression *asm_number(AsmScanner *s, int64_t number, const char *at)
{
    AsmExpression *expression = new_expression(s, ASM_NUMBER, at);
    expression->value.number = number;
    return expression;
}

const AsmExpression *asm_relocated(AsmScanner *s, AsmValue value, const char *at)
{
    AsmExpression *expression = new_expression(s, ASM_SYMBOL, at);
    expression->value = value;
    return expression;
}

static bool is_plain_symbol(const AsmExpression *expression)
{
    return expression->op == ASM_SYMBOL && !expression->value.has_relocation;
}

static const AsmExpression *combine(AsmScanner *s, AsmOperator op, const AsmExpression *left,
                                    const AsmExpression *right, const char *at)
{
    AsmExpression *both = new_expression(s, op, at);
    both->left = left;
    both->right = right;
    if (left->op == ASM_NUMBER && right->op == ASM_NUMBER) {
        both->value.number = asm_apply(s, both, left->value.number, right->value.number);
        both->op = ASM_NUMBER;
        both->is_distance = left->is_distance || right->is_distance;
    } else if (op == ASM_SUBTRACT && is_plain_symbol(left) && is_plain_symbol(right)) {
        both->value = (AsmValue){.plus = left->value.plus, .minus = right->value.plus};
        asm_cancel_labels(&both->value);
        both->is_distance = !both->value.plus;
        if (both->is_distance)
            both->op = ASM_NUMBER;
    }
    return both;
}

/* ---- Symbols ---- */

static void read_relocation(AsmScanner *s, AsmValue *value)
{
    static const struct {
        char suffix[20];
        RelocationKind kind;
    } suffixes[] = {
        {"@rel32@lo", RELOCATION_REL32_LO},
        {"@rel32@hi", RELOCATION_REL32_HI},
        {"@gotpcrel32@lo", RELOCATION_GOTPCREL32_LO},
        {"@gotpcrel32@hi", RELOCATION_GOTPCREL32_HI},
        {"@abs32@lo", RELOCATION_ABS32_LO},
        {"@abs32@hi", RELOCATION_ABS32_HI},
        {"@abs64", RELOCATION_ABS64},
        {"@rel64", RELOCATION_REL64},
    };
    const char *start = s->at;
    while (s->at < s->end && (*s->at == '@' || asm_is_word_byte(*s->at)))
        s->at++;
    String suffix = {start, (size_t)(s->at - start)};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (asm_word_is(suffix, suffixes[i].suffix)) {
            value->has_relocation = true;
            value->relocation = suffixes[i].kind;
            return;
        }
    }
    ASM_REFUSE(s, start, "the relocation '%.*s'", STRING_ARGUMENTS(suffix));
}

static const AsmExpression *refer_to(AsmScanner *s, AsmSymbol *symbol, const char *at)
{
    bool has_suffix = s->at < s->end && *s->at == '@';
    if (symbol->kind == ASM_VARIABLE && !has_suffix) {
        if (symbol->expression->op == ASM_NUMBER)
            return asm_number(s, symbol->expression->value.number, at);
        if (symbol->expression != symbol->first_expression)
            return symbol->expression;
    }
    AsmExpression *reference = new_expression(s, ASM_SYMBOL, at);
    reference->value.plus = symbol;
    if (has_suffix)
        read_relocation(s, &reference->value);
    return reference;
}

/* 12, 0x1f, or 1b and 1f, which are labels. */
static const AsmExpression *read_digits(AsmScanner *s)
{
    String word = asm_peek_word(s);
    size_t count = 0;
    while (count < word.length && asm_is_digit(word.bytes[count]))
        count++;
    char last = word.bytes[word.length - 1];
    if (count + 1 != word.length || (last != 'b' && last != 'f'))
        return asm_number(s, (int64_t)asm_unsigned(s), word.bytes);
    asm_word(s);
    return refer_to(s, asm_numeric_label(s, (String){word.bytes, count}, last == 'f'), word.bytes);
}

/* ---- Functions, with which llc sums registers up the call graph ---- */

static const AsmExpression *read_argument(AsmScanner *s)
{
    asm_expect(s, ',');
    return asm_expression(s);
}

/* max(a, b, c) and or(a, b, c). The tree is balanced, so that a long list does not make it deep. */
static const AsmExpression *read_reduction(AsmScanner *s, AsmOperator op, const char *at)
{
    ARRAY(const AsmExpression *) queue = {0};
    do {
        const AsmExpression *argument = asm_expression(s);
        ARRAY_PUSH(s->arena, queue, argument);
    } while (asm_accept(s, ','));
    for (uint32_t i = 0; i + 1 < queue.count; i += 2) {
        const AsmExpression *pair = combine(s, op, queue.items[i], queue.items[i + 1], at);
        ARRAY_PUSH(s->arena, queue, pair);
    }
    return ARRAY_LAST(queue);
}

/* 1 if it is not zero, and otherwise 0. */
static const AsmExpression *truth_of(AsmScanner *s, const AsmExpression *value, const char *at)
{
    return combine(s, ASM_EITHER, value, value, at);
}

/* totalnumvgprs(accumulators, vgprs). If there are accumulators, they start at a multiple of four. */
static const AsmExpression *read_total_vgprs(AsmScanner *s, const char *at)
{
    const AsmExpression *accumulators = asm_expression(s);
    const AsmExpression *vgprs = read_argument(s);
    if (!target_has(s->target, FEATURE_ACCUMULATORS))
        return combine(s, ASM_MAX, accumulators, vgprs, at);
    const AsmExpression *aligned = combine(s, ASM_ALIGN, vgprs, asm_number(s, 4, at), at);
    const AsmExpression *sum = combine(s, ASM_ADD, aligned, accumulators, at);
    return combine(s, ASM_MAX, vgprs, combine(s, ASM_MULTIPLY, truth_of(s, accumulators, at), sum, at), at);
}

/* extrasgprs(vcc, flat_scratch, xnack). Each pair lies above the last, and so counts those below it too. */
static const AsmExpression *read_extra_sgprs(AsmScanner *s, const char *at)
{
    const AsmExpression *vcc = truth_of(s, asm_expression(s), at);
    const AsmExpression *flat_scratch = truth_of(s, read_argument(s), at);
    const AsmExpression *xnack = truth_of(s, read_argument(s), at);
    const AsmExpression *count = combine(s, ASM_MULTIPLY, vcc, asm_number(s, 2, at), at);
    if (!target_has(s->target, FEATURE_SHARED_SGPRS))
        return count;
    if (!target_has(s->target, FEATURE_SCRATCH_SET_UP)) /* the hardware always sets it */
        flat_scratch = asm_number(s, 1, at);
    count = combine(s, ASM_MAX, count, combine(s, ASM_MULTIPLY, xnack, asm_number(s, 4, at), at), at);
    return combine(s, ASM_MAX, count, combine(s, ASM_MULTIPLY, flat_scratch, asm_number(s, 6, at), at), at);
}

/* After the opening parenthesis. */
static const AsmExpression *read_call(AsmScanner *s, String name, const char *at)
{
    if (asm_word_is(name, "max"))
        return read_reduction(s, ASM_MAX, at);
    if (asm_word_is(name, "or"))
        return read_reduction(s, ASM_OR, at);
    if (asm_word_is(name, "totalnumvgprs"))
        return read_total_vgprs(s, at);
    if (asm_word_is(name, "extrasgprs"))
        return read_extra_sgprs(s, at);
    if (!asm_word_is(name, "alignto"))
        ASM_FAIL(s, at, "there is no function '%.*s' that can stand here", STRING_ARGUMENTS(name));
    const AsmExpression *value = asm_expression(s);
    return combine(s, ASM_ALIGN, value, read_argument(s), at);
}

/* ---- Operators ---- */

static const AsmExpression *read_named(AsmScanner *s)
{
    const char *at = s->at;
    String name = asm_name(s);
    if (*at == '.' && name.length == 1)
        return refer_to(s, asm_symbol_here(s, at), at);
    if (s->at == s->end || *s->at != '(')
        return refer_to(s, asm_symbol(s, name, at), at);
    s->at++;
    const AsmExpression *result = read_call(s, name, at);
    asm_expect(s, ')');
    return result;
}

static const AsmExpression *read_primary(AsmScanner *s)
{
    char byte = asm_peek(s);
    const char *at = s->at;
    if (asm_is_digit(byte))
        return read_digits(s);
    if (asm_is_word_byte(byte) || byte == '"')
        return read_named(s);
    if (asm_accept(s, '(')) {
        const AsmExpression *inner = asm_expression(s);
        asm_expect(s, ')');
        return inner;
    }
    if (s->end - at > 2 && byte == '\'' && at[2] == '\'') {
        s->at += 3;
        return asm_number(s, at[1], at);
    }
    if (byte != '+' && byte != '-' && byte != '~' && byte != '!')
        ASM_FAIL(s, at, "expected an expression");
    s->at++;
    const AsmExpression *operand = asm_primary_expression(s);
    switch (byte) {
    case '-': return combine(s, ASM_SUBTRACT, asm_number(s, 0, at), operand, at);
    case '~': return combine(s, ASM_XOR, asm_number(s, -1, at), operand, at);
    case '!': return combine(s, ASM_XOR, asm_number(s, 1, at), truth_of(s, operand, at), at);
    default: return operand;
    }
}

const AsmExpression *asm_primary_expression(AsmScanner *s)
{
    asm_descend(s, asm_place(s, asm_next(s)));
    const AsmExpression *primary = read_primary(s);
    s->depth--;
    return primary;
}

typedef struct {
    char text[3];
    uint8_t level; /* a higher one binds more tightly */
    AsmOperator op;
} Operator;

static const Operator *peek_operator(AsmScanner *s)
{
    /* clang-format off */
    static const Operator operators[] = { /* the longer ones first */
        {"||", 1, ASM_EITHER},     {"&&", 2, ASM_BOTH},        {"==", 3, ASM_EQUAL},    {"!=", 3, ASM_UNEQUAL},
        {"<>", 3, ASM_UNEQUAL},    {"<=", 3, ASM_AT_MOST},     {">=", 3, ASM_AT_LEAST},
        {"<<", 6, ASM_SHIFT_LEFT}, {">>", 6, ASM_SHIFT_RIGHT},
        {"<", 3, ASM_LESS},        {">", 3, ASM_GREATER},      {"+", 4, ASM_ADD},       {"-", 4, ASM_SUBTRACT},
        {"|", 5, ASM_OR},          {"!", 5, ASM_OR_NOT},       {"&", 5, ASM_AND},       {"^", 5, ASM_XOR},
        {"*", 6, ASM_MULTIPLY},    {"/", 6, ASM_DIVIDE},       {"%", 6, ASM_REMAINDER},
    };
    /* clang-format on */
    char byte = asm_peek(s);
    String rest = {s->at, (size_t)(s->end - s->at)};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (operators[i].text[0] == byte && string_starts_with(rest, string_from(operators[i].text)))
            return &operators[i];
    return NULL;
}

static const AsmExpression *read_level(AsmScanner *s, unsigned level)
{
    const AsmExpression *left = asm_primary_expression(s);
    for (const Operator *next = peek_operator(s); next && next->level >= level; next = peek_operator(s)) {
        const char *at = s->at;
        s->at += strlen(next->text);
        left = combine(s, next->op, left, read_level(s, next->level + 1U), at);
    }
    return left;
}

const AsmExpression *asm_expression(AsmScanner *s)
{
    return read_level(s, 0);
}

bool asm_is_number(const AsmExpression *expression, int64_t *number)
{
    *number = expression->value.number;
    return expression->op == ASM_NUMBER;
}

bool asm_is_distance(const AsmExpression *expression)
{
    return expression->is_distance;
}

Location asm_expression_location(const AsmExpression *expression)
{
    return expression->location;
}

int64_t asm_integer(AsmScanner *s, int64_t least, int64_t most)
{
    const char *at = asm_next(s);
    int64_t number = 0;
    if (!asm_is_number(asm_expression(s), &number))
        ASM_FAIL(s, at, "expected a number; a symbol must be set before it can stand here");
    if (number < least || number > most)
        ASM_FAIL(s, at, "expected a number from %lld to %lld", (long long)least, (long long)most);
    return number;
}
