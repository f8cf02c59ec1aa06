/* Parsing operands: names, literals, aggregates and constant expressions. */
#include "frontend/text/wide_number.h"

static uint32_t allowed_flags(IrOpcode op)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_TRUNC: return IR_NUW | IR_NSW;
    case IR_UDIV:
    case IR_SDIV:
    case IR_LSHR:
    case IR_ASHR: return IR_EXACT;
    case IR_OR: return IR_DISJOINT;
    case IR_ZEXT:
    case IR_UITOFP: return IR_NNEG;
    case IR_ICMP: return IR_SAMESIGN;
    case IR_GETELEMENTPTR: return IR_INBOUNDS | IR_NUW;
    case IR_FNEG:
    case IR_FPTRUNC:
    case IR_FPEXT:
    case IR_FCMP:
    case IR_SELECT:
    case IR_PHI:
    case IR_CALL: return IR_FAST_MATH;
    default: return ir_is_float_binary(op) ? IR_FAST_MATH : 0;
    }
}

/* The flags that the current word stands for, or 0 if it is not one of those that are allowed. */
static uint32_t flags_of_word(const Lexer *lexer, uint32_t allowed)
{
    int bit = LEXER_FIND(lexer, ir_flag_words);
    if (bit >= 0)
        return allowed & 1U << bit;
    if (allowed == IR_FAST_MATH && lexer_at_word(lexer, "fast"))
        return IR_FAST_MATH;
    if ((allowed & IR_INBOUNDS) && lexer_at_word(lexer, "nusw"))
        return IR_NSW;
    return 0;
}

uint32_t parse_flags(Parser *p, IrOpcode op)
{
    if (p->lexer.token.kind != TOKEN_WORD)
        return 0;
    uint32_t allowed = allowed_flags(op);
    if (!allowed)
        return 0;
    uint32_t flags = 0;
    while (p->lexer.token.kind == TOKEN_WORD) {
        uint32_t more = flags_of_word(&p->lexer, allowed);
        if (!more)
            break;
        flags |= more;
        lexer_next(&p->lexer);
    }
    if (flags & IR_INBOUNDS)
        flags |= IR_NSW;
    return flags;
}

/* The head of a number ends before any plus sign, so it stands for the whole text only if it reaches the
 * text's last byte. */
static bool is_same_number(const Phrase *phrase, const IrType *type, const Token *number)
{
    if (phrase->head != number->head || phrase->type != type || phrase->text.length != number->text.length)
        return false;
    bool head_is_whole = bits_length(number->head) > 8 * (number->text.length - 1);
    return head_is_whole || string_equal(phrase->text, number->text);
}

/* A few numbers make up most uses, and sharing them saves a third of the module's memory. */
static IrValue *parse_shared_number(Parser *p, const IrType *type)
{
    const Token *number = &p->lexer.token;
    Phrase *phrase = &p->numbers[lexer_hash(number->head + type->bits, NUMBER_CACHE_BITS)];
    if (is_same_number(phrase, type, number)) {
        lexer_next(&p->lexer);
        return phrase->constant;
    }
    Phrase fresh = {.text = number->text, .type = type, .head = number->head};
    if (type->kind == IR_TYPE_INTEGER && type->is_wide)
        fresh.constant = parse_wide_number(p, type);
    else
        fresh.constant = ir_constant(&p->c->module, type, parse_number(p, type));
    *phrase = fresh;
    return fresh.constant;
}

static void require_type(Parser *p, Location location, const IrType *found, const IrType *wanted)
{
    if (found != wanted)
        diag_fail(p->c, DIAG_INVALID, location, "this constant has the type %s, but %s is needed",
                  ir_type_text(p->c, found), ir_type_text(p->c, wanted));
}

static _Noreturn void fail_constant(Parser *p, const Token *token, const IrType *type)
{
    diag_fail(p->c, DIAG_INVALID, token->location, "a constant of the type %s cannot start with '%.*s'",
              ir_type_text(p->c, type), STRING_ARGUMENTS(token->text));
}

static IrValue *parse_constant_of(Parser *p, const IrType *wanted)
{
    Location location = p->lexer.token.location;
    require_type(p, location, parse_type(p), wanted);
    return parse_constant(p, wanted);
}

/* Takes its operands off the stack, from `first` up. */
static IrValue *build_constant(Parser *p, IrOpcode op, const IrType *type, Location location, uint32_t first)
{
    IrValue *value = ir_new_value(&p->c->module, op, type, p->values.count - first);
    for (uint32_t i = 0; i < value->operand_count; i++)
        value->operands[i] = p->values.items[first + i];
    value->location = location;
    p->values.count = first;
    return value;
}

static const char *brackets_of(const IrType *type)
{
    if (type->kind == IR_TYPE_VECTOR)
        return "<>";
    return type->kind == IR_TYPE_ARRAY ? "[]" : "{}";
}

static IrValue *parse_aggregate(Parser *p, const IrType *type)
{
    Lexer *lexer = &p->lexer;
    Token opening = lexer->token;
    const char *brackets = brackets_of(type);
    if (!ir_type_has_members(type))
        fail_constant(p, &opening, type);
    if (type->packed && !lexer_accept(lexer, '<'))
        fail_constant(p, &opening, type);
    if (!lexer_accept(lexer, brackets[0]))
        fail_constant(p, &opening, type);
    uint32_t first = p->values.count;
    uint32_t count = 0;
    for (; count < type->count && lexer->token.kind != brackets[1]; count++) {
        if (count)
            lexer_expect(lexer, ',');
        parser_push(p, parse_constant_of(p, ir_type_member(type, count)));
    }
    if (count < type->count || lexer->token.kind == ',')
        diag_fail(p->c, DIAG_INVALID, lexer->token.location, "a constant of the type %s has %u members",
                  ir_type_text(p->c, type), type->count);
    lexer_expect(lexer, brackets[1]);
    if (type->packed)
        lexer_expect(lexer, '>');
    return build_constant(p, count ? IR_AGGREGATE : IR_ZERO, type, opening.location, first);
}

static IrValue *parse_splat(Parser *p, const IrType *type)
{
    lexer_expect(&p->lexer, '(');
    IrValue *element = parse_constant_of(p, type->element);
    lexer_expect(&p->lexer, ')');
    IrValue *value = ir_new_value(&p->c->module, IR_AGGREGATE, type, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        value->operands[i] = element;
    return value;
}

static IrValue *parse_bytes(Parser *p, const IrType *type)
{
    Token string = lexer_take(&p->lexer, TOKEN_STRING, "a string");
    require_type(p, string.location, ir_type_array(p->module, p->module->i8, (uint32_t)string.text.length),
                 type);
    IrValue *value = ir_new_value(&p->c->module, IR_BYTES, type, 0);
    value->bytes = string.text;
    return value;
}

const IrType *parser_address_type(Parser *p, uint32_t first)
{
    const IrType *base = p->values.items[first]->type;
    for (uint32_t i = first + 1; i < p->values.count && base->kind == IR_TYPE_POINTER; i++)
        if (p->values.items[i]->type->kind == IR_TYPE_VECTOR)
            return ir_type_vector(p->module, base, p->values.items[i]->type->count);
    return base;
}

static IrValue *parse_expression(Parser *p, IrOpcode op, const IrType *type, Location location)
{
    Lexer *lexer = &p->lexer;
    uint32_t flags = parse_flags(p, op);
    uint32_t first = p->values.count;
    const IrType *indexed = NULL;
    if (op == IR_GETELEMENTPTR && lexer_accept_word(lexer, "inrange"))
        lexer_skip_brackets(lexer);
    lexer_expect(lexer, '(');
    if (op == IR_GETELEMENTPTR) {
        indexed = parse_type(p);
        lexer_expect(lexer, ',');
    }
    do {
        lexer_accept_word(lexer, "inrange");
        parser_push(p, parse_constant(p, parse_type(p)));
    } while (!ir_is_cast(op) && lexer_accept(lexer, ','));
    if (ir_is_cast(op)) {
        lexer_expect_word(lexer, "to");
        require_type(p, location, parse_type(p), type);
    } else if (op == IR_GETELEMENTPTR) {
        require_type(p, location, parser_address_type(p, first), type);
    } else {
        require_type(p, location, p->values.items[first]->type, type);
    }
    lexer_expect(lexer, ')');
    if (op == IR_BITCAST && ARRAY_LAST(p->values)->type == type) /* between typed pointers */
        return ARRAY_POP(p->values);
    IrValue *value = build_constant(p, op, type, location, first);
    value->flags = flags;
    value->memory.type = indexed;
    return value;
}

/* A constant that starts with an opcode. */
static IrValue *parse_opcode_constant(Parser *p, const IrType *type)
{
    static const Word unsupported[] = {"blockaddress", "no_cfi", "ptrauth"};
    Lexer *lexer = &p->lexer;
    Token token = lexer->token;
    if (lexer_accept_word(lexer, "ptrtoaddr"))
        return parse_expression(p, IR_PTRTOINT, type, token.location);
    /* AMDGPU has no procedure linkage table, so the only equivalent of a function is itself. */
    if (lexer_accept_word(lexer, "dso_local_equivalent")) {
        Token name = lexer_take(lexer, TOKEN_GLOBAL, "a function's name");
        return parser_use_global(p, &name, type);
    }
    int found = LEXER_FIND(lexer, ir_opcode_words);
    IrOpcode op = found >= 0 ? (IrOpcode)found : IR_CONSTANT;
    if (op == IR_GETELEMENTPTR || ir_is_binary(op) || ir_is_cast(op)) {
        lexer_next(lexer);
        return parse_expression(p, op, type, token.location);
    }
    if (ir_is_computation(op) || LEXER_FIND(lexer, unsupported) >= 0)
        diag_fail(p->c, DIAG_UNSUPPORTED, token.location, "the constant expression '%.*s'",
                  STRING_ARGUMENTS(token.text));
    lexer_fail_expected(lexer, "a value");
}

static IrValue *parse_word_constant(Parser *p, const IrType *type)
{
    enum { POISON, UNDEF, ZERO, TRUE, FALSE, NULL_POINTER, SPLAT, BYTES };
    static const Word words[] = {"poison", "undef", "zeroinitializer", "true", "false", "null", "splat", "c"};
    Arena *arena = &p->c->module;
    Token token = p->lexer.token;
    int word = LEXER_ACCEPT_AMONG(&p->lexer, words);
    switch (word) {
    case POISON: return ir_poison(arena, type);
    case UNDEF: return ir_new_value(arena, IR_UNDEF, type, 0);
    case ZERO:
        if (ir_type_has_members(type))
            return ir_new_value(arena, IR_ZERO, type, 0);
        return ir_constant(arena, type, 0);
    case TRUE:
    case FALSE:
        if (type != p->module->i1)
            fail_constant(p, &token, type);
        return ir_constant(arena, type, word == TRUE);
    case NULL_POINTER:
        if (type->kind != IR_TYPE_POINTER)
            fail_constant(p, &token, type);
        return ir_constant(arena, type, 0);
    case SPLAT:
        if (type->kind != IR_TYPE_VECTOR)
            fail_constant(p, &token, type);
        return parse_splat(p, type);
    case BYTES: return parse_bytes(p, type);
    default: return parse_opcode_constant(p, type);
    }
}

IrValue *parse_constant(Parser *p, const IrType *type)
{
    Lexer *lexer = &p->lexer;
    int kind = lexer->token.kind;
    if (kind == TOKEN_NUMBER)
        return parse_shared_number(p, type);
    if (kind == TOKEN_GLOBAL) {
        IrValue *address = parser_use_global(p, &lexer->token, type);
        lexer_next(lexer);
        return address;
    }
    if (kind != TOKEN_WORD && kind != '<' && kind != '[' && kind != '{')
        lexer_fail_expected(lexer, kind == TOKEN_LOCAL ? "a constant" : "a value");
    parser_descend(p);
    IrValue *value = kind == TOKEN_WORD ? parse_word_constant(p, type) : parse_aggregate(p, type);
    p->depth--;
    return value;
}
