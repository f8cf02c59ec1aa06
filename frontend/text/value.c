/* Parsing operands: names, literals, aggregates and constant expressions. */
#include "frontend/text/parser.h"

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
    case IR_FPTRUNC:
    case IR_FPEXT:
    case IR_FCMP:
    case IR_SELECT:
    case IR_PHI:
    case IR_CALL: return IR_FAST_MATH;
    default: return op >= IR_FADD && op <= IR_FNEG ? IR_FAST_MATH : 0;
    }
}

uint32_t parse_flags(Parser *p, IrOpcode op)
{
    uint32_t flags = 0, allowed = p->lexer.token.kind == TOKEN_WORD ? allowed_flags(op) : 0;
    while (allowed && p->lexer.token.kind == TOKEN_WORD) {
        int bit = LEXER_FIND(&p->lexer, ir_flag_words);
        if (bit >= 0 && (allowed >> bit & 1))
            flags |= 1U << bit;
        else if (allowed == IR_FAST_MATH && lexer_at_word(&p->lexer, "fast"))
            flags |= IR_FAST_MATH;
        else if (op == IR_GETELEMENTPTR && lexer_at_word(&p->lexer, "nusw"))
            flags |= IR_NSW;
        else
            break;
        lexer_next(&p->lexer);
    }
    return flags & IR_INBOUNDS ? flags | IR_NSW : flags;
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
    *phrase = (Phrase){.text = number->text, .type = type, .head = number->head};
    phrase->constant = ir_constant(&p->c->module, type, parse_number(p, type));
    return phrase->constant;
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

static IrValue *parse_aggregate(Parser *p, const IrType *type)
{
    Lexer *lexer = &p->lexer;
    Token opening = lexer->token;
    const char *brackets = type->kind == IR_TYPE_VECTOR ? "<>" : type->kind == IR_TYPE_ARRAY ? "[]" : "{}";
    if (type->kind < IR_TYPE_VECTOR || (type->packed && !lexer_accept(lexer, '<')) ||
        !lexer_accept(lexer, brackets[0]))
        fail_constant(p, &opening, type);
    uint32_t first = p->values.count, count = 0;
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
    uint32_t flags = parse_flags(p, op), first = p->values.count;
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
    } else {
        require_type(p, location, indexed ? parser_address_type(p, first) : p->values.items[first]->type,
                     type);
    }
    lexer_expect(lexer, ')');
    if (op == IR_BITCAST && ARRAY_LAST(p->values)->type == type) /* between typed pointers */
        return ARRAY_POP(p->values);
    IrValue *value = build_constant(p, op, type, location, first);
    value->flags = flags;
    value->memory.type = indexed;
    return value;
}

static IrValue *parse_word_constant(Parser *p, const IrType *type)
{
    enum { POISON, UNDEF, ZERO, TRUE, FALSE, NULL_POINTER, SPLAT, BYTES };
    static const Word words[] = {"poison", "undef", "zeroinitializer", "true", "false", "null", "splat", "c"};
    static const Word others[] = {"blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth"};
    Lexer *lexer = &p->lexer;
    Token token = lexer->token;
    int word = LEXER_ACCEPT_AMONG(lexer, words);
    if (word == POISON || word == UNDEF)
        return ir_new_value(&p->c->module, word == POISON ? IR_POISON : IR_UNDEF, type, 0);
    if (word == ZERO && type->kind >= IR_TYPE_VECTOR)
        return ir_new_value(&p->c->module, IR_ZERO, type, 0);
    if (word == ZERO || ((word == TRUE || word == FALSE) && type == p->module->i1) ||
        (word == NULL_POINTER && type->kind == IR_TYPE_POINTER))
        return ir_constant(&p->c->module, type, word == TRUE);
    if (word == SPLAT && type->kind == IR_TYPE_VECTOR)
        return parse_splat(p, type);
    if (word == BYTES)
        return parse_bytes(p, type);
    if (word >= 0)
        fail_constant(p, &token, type);

    int op = lexer_accept_word(lexer, "ptrtoaddr") ? IR_PTRTOINT : LEXER_ACCEPT_AMONG(lexer, ir_opcode_words);
    if (op == IR_GETELEMENTPTR || (op >= 0 && (ir_is_binary((IrOpcode)op) || ir_is_cast((IrOpcode)op))))
        return parse_expression(p, (IrOpcode)op, type, token.location);
    if ((op >= IR_FNEG && op <= IR_INSERTVALUE) || LEXER_ACCEPT_AMONG(lexer, others) >= 0)
        diag_fail(p->c, DIAG_UNSUPPORTED, token.location, "the constant expression '%.*s'",
                  STRING_ARGUMENTS(token.text));
    lexer_seek(lexer, token.location);
    lexer_fail_expected(lexer, "a value");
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

IrValue *parse_value(Parser *p, const IrType *type)
{
    if (p->lexer.token.kind != TOKEN_LOCAL)
        return parse_constant(p, type);
    IrValue *value = parser_use_value(p, &p->lexer.token, type);
    lexer_next(&p->lexer);
    return value;
}

void parse_operand(Parser *p, const IrType *type)
{
    parser_push(p, parse_value(p, type));
}
