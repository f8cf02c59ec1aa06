/* Parsing types. A typed pointer is read as an opaque one, and a named type as its body. */
#include "frontend/text/calls.h"

struct NamedType {
    Location body;
    const IrType *type; /* NULL until it is needed */
    const Refusal *refusal;
    bool in_progress;
};

void parser_descend(Parser *p)
{
    if (++p->depth > LIMIT_NESTING)
        diag_fail(p->c, DIAG_UNSUPPORTED, p->lexer.token.location,
                  "types and constants may nest at most %d deep", LIMIT_NESTING);
}

const IrType *parser_check_type(Parser *p, const IrType *type, Location location)
{
    if (type->depth > LIMIT_NESTING)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "types may nest at most %d deep", LIMIT_NESTING);
    if (type->part_count > LIMIT_TYPE_PARTS)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "a type may have at most %d parts", LIMIT_TYPE_PARTS);
    if (type->size >> LIMIT_TYPE_BYTES_LOG2)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "a type must be smaller than 2^%d bytes",
                  LIMIT_TYPE_BYTES_LOG2);
    return type;
}

bool parser_has_address_space(uint64_t space)
{
    enum { GLOBAL_DATA_SHARE = 2 };
    return space <= SPACE_BUFFER_STRIDED && space != GLOBAL_DATA_SHARE;
}

/* The data layout names the spaces of allocas, of globals and of the program. */
static unsigned parse_space_number(Parser *p)
{
    static const Word letters[] = {[SPACE_FLAT] = "P", [SPACE_GLOBAL] = "G", [SPACE_PRIVATE] = "A"};
    Lexer *lexer = &p->lexer;
    int space = lexer->token.kind == TOKEN_STRING ? WORD_FIND(lexer->token.text, letters) : -1;
    if (space < 0)
        return (unsigned)lexer_unsigned(lexer, UINT32_MAX, "an address space");
    lexer_next(lexer);
    return (unsigned)space;
}

AddressSpace parse_address_space(Parser *p)
{
    Lexer *lexer = &p->lexer;
    Location location = lexer->token.location;
    if (!lexer_accept_word(lexer, "addrspace"))
        return SPACE_FLAT;
    lexer_expect(lexer, '(');
    unsigned space = parse_space_number(p);
    lexer_expect(lexer, ')');
    if (!parser_has_address_space(space))
        diag_fail(p->c, DIAG_UNSUPPORTED, location,
                  "address space %u%s; the supported ones are 0, 1 and 3 to 9", space,
                  space == 2 ? ", the global data share (GDS)" : "");
    return (AddressSpace)space;
}

void parse_code_address_space(Parser *p)
{
    Location location = p->lexer.token.location;
    if (parse_address_space(p) != SPACE_FLAT)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "a function outside address space 0");
}

/* %"0" is a name and %0 a number, so the key of a number keeps its sigil, which lies before it in the source.
 */
static String type_key(const Token *name)
{
    bool is_number = !name->quoted && name->text.bytes[0] >= '0' && name->text.bytes[0] <= '9';
    return is_number ? (String){name->text.bytes - 1, name->text.length + 1} : name->text;
}

static NamedType *note_named_type(Parser *p, String name, Location body)
{
    NamedType *named = names_find(p->types, name);
    if (!named) {
        named = ARENA_NEW(&p->c->module, NamedType);
        named->body = body;
        names_add(&p->c->module, &p->types, name, named);
    }
    return named;
}

/* A type may be used before its definition. The search goes on from where it last stopped. */
static NamedType *search_for_type(Parser *p, const Token *wanted)
{
    Lexer search = p->lexer;
    lexer_seek(&search, MAX(p->type_search, wanted->location));
    while (search.token.kind != TOKEN_END) {
        Token name = search.token;
        lexer_next(&search);
        if (name.kind != TOKEN_LOCAL || !lexer_accept(&search, '=') || !lexer_accept_word(&search, "type"))
            continue;
        NamedType *named = note_named_type(p, type_key(&name), search.token.location);
        p->type_search = search.token.location;
        if (string_equal(type_key(&name), type_key(wanted)))
            return named;
    }
    diag_fail(p->c, DIAG_INVALID, wanted->location, "expected a type, but no type is named '%%%.*s'",
              STRING_ARGUMENTS(wanted->text));
}

static void parse_named_body(Parser *p, NamedType *named)
{
    named->in_progress = true;
    ARRAY_PUSH(&p->c->module, p->unfinished_types, named);
    named->type =
        lexer_accept_word(&p->lexer, "opaque") ? ir_type_struct(p->module, NULL, 0, false) : parse_type(p);
    named->in_progress = false;
    p->unfinished_types.count--;
}

void parser_refuse_unfinished_types(Parser *p, const Refusal *refusal)
{
    while (p->unfinished_types.count)
        ARRAY_POP(p->unfinished_types)->refusal = refusal;
}

static const IrType *resolve_named_type(Parser *p, const Token *name)
{
    NamedType *named = names_find(p->types, type_key(name));
    if (!named)
        named = search_for_type(p, name);
    if (named->type)
        return named->type;
    if (named->refusal)
        parser_refuse(p, named->refusal);
    if (named->in_progress)
        diag_fail(p->c, DIAG_INVALID, name->location, "the type '%%%.*s' contains itself",
                  STRING_ARGUMENTS(name->text));
    Lexer resume = p->lexer;
    lexer_seek(&p->lexer, named->body);
    parse_named_body(p, named);
    p->lexer = resume;
    return named->type;
}

static void define_type(Parser *p)
{
    Token name = lexer_take(&p->lexer, TOKEN_LOCAL, "a type's name");
    lexer_expect(&p->lexer, '=');
    if (!lexer_accept_word(&p->lexer, "type"))
        lexer_fail_expected(&p->lexer, "'type' (an instruction belongs inside a function)");
    NamedType *named = note_named_type(p, type_key(&name), p->lexer.token.location);
    if (named->body != p->lexer.token.location)
        diag_fail(p->c, DIAG_INVALID, name.location, "the type '%%%.*s' is defined twice",
                  STRING_ARGUMENTS(name.text));
    parse_named_body(p, named);
}

/* One that is beyond the subset is refused where it is used. */
void parse_type_definition(Parser *p)
{
    if (!parser_try(p, define_type))
        return;
    lexer_next(&p->lexer);
    parser_skip_to_top_level(p);
}

/* For a width that is out of range, or has too many digits for its token to hold. */
static uint32_t unusual_width(Parser *p)
{
    const Token *token = &p->lexer.token;
    uint64_t bits;
    if (!lexer_decimal(string_after(token->text, 1), &bits) || bits == 0)
        lexer_fail_expected(&p->lexer, "a type");
    if (bits > LIMIT_INTEGER_BITS)
        diag_fail(p->c, DIAG_UNSUPPORTED, token->location, "%.*s is too wide; the widest integer is i%d",
                  STRING_ARGUMENTS(token->text), LIMIT_INTEGER_BITS);
    return (uint32_t)bits;
}

static inline const IrType *parse_simple_type(Parser *p)
{
    IrTypeKind kind = p->lexer.token.type;
    uint32_t number = p->lexer.token.number;
    if (kind == IR_TYPE_INTEGER && (number == 0 || number > LIMIT_INTEGER_BITS))
        number = unusual_width(p);
    lexer_next(&p->lexer);
    if (kind == IR_TYPE_INTEGER)
        return ir_type_integer(p->module, number);
    if (kind == IR_TYPE_POINTER)
        return ir_type_pointer(p->module,
                               number == NO_NUMBER ? parse_address_space(p) : (AddressSpace)number);
    return kind == IR_TYPE_VOID ? p->module->void_type : ir_type_float(p->module, kind);
}

static const IrType *parse_struct_type(Parser *p, bool packed)
{
    uint32_t first = p->fields.count;
    if (!lexer_accept(&p->lexer, '}')) {
        do {
            const IrType *field = parse_type(p);
            ARRAY_PUSH(&p->c->module, p->fields, field);
        } while (lexer_accept(&p->lexer, ','));
        lexer_expect(&p->lexer, '}');
    }
    if (packed)
        lexer_expect(&p->lexer, '>');
    uint32_t count = p->fields.count - first;
    p->fields.count = first;
    return ir_type_struct(p->module, count ? p->fields.items + first : NULL, count, packed);
}

static const IrType *parse_vector_type(Parser *p, Location location)
{
    if (lexer_at_word(&p->lexer, "vscale"))
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "scalable vectors");
    uint32_t count = (uint32_t)lexer_unsigned(&p->lexer, LIMIT_VALUE_SCALARS, "a vector length");
    lexer_expect_word(&p->lexer, "x");
    const IrType *element = parse_type(p);
    lexer_expect(&p->lexer, '>');
    if (count == 0 || ir_type_has_members(element))
        diag_fail(p->c, DIAG_INVALID, location, "a vector holds one or more integers, floats or pointers");
    return ir_type_vector(p->module, element, count);
}

static const IrType *parse_array_type(Parser *p)
{
    uint32_t count = (uint32_t)lexer_unsigned(&p->lexer, UINT32_MAX, "an array length");
    lexer_expect_word(&p->lexer, "x");
    const IrType *element = parse_type(p);
    lexer_expect(&p->lexer, ']');
    return ir_type_array(p->module, element, count);
}

static bool at_pointer_suffix(const Parser *p)
{
    return p->lexer.token.kind == '*' || lexer_at_word(&p->lexer, "addrspace");
}

static const Word other_types[] = {"fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx",
                                   "token", "target",   "metadata",  "label"};

static const IrType *parse_compound_type(Parser *p)
{
    Lexer *lexer = &p->lexer;
    Token token = lexer->token;
    if (lexer_accept(lexer, TOKEN_LOCAL)) /* a struct may point to itself */
        return at_pointer_suffix(p) ? p->module->i8 : resolve_named_type(p, &token);
    if (lexer_accept(lexer, '{'))
        return parse_struct_type(p, false);
    if (lexer_accept(lexer, '['))
        return parse_array_type(p);
    if (lexer_accept(lexer, '<'))
        return lexer_accept(lexer, '{') ? parse_struct_type(p, true) : parse_vector_type(p, token.location);
    if (LEXER_ACCEPT_AMONG(lexer, other_types) >= 0)
        diag_fail(p->c, DIAG_UNSUPPORTED, token.location, "the type '%.*s'", STRING_ARGUMENTS(token.text));
    lexer_fail_expected(lexer, "a type");
}

static bool at_opening_bracket(const Lexer *lexer)
{
    int kind = lexer->token.kind;
    return kind == '<' || kind == '{' || kind == '[' || kind == '(';
}

/* Passes a pair of brackets in a type that is not built. Every word in them must still be one of a type. */
static void skip_type_brackets(Lexer *lexer)
{
    static const Word joining_words[] = {"x", "vscale", "addrspace", "..."};
    if (!at_opening_bracket(lexer))
        lexer_fail_expected(lexer, "an opening bracket");
    size_t depth = 0;
    do {
        int kind = lexer->token.kind;
        bool is_stray =
            kind == TOKEN_WORD && LEXER_FIND(lexer, joining_words) < 0 && LEXER_FIND(lexer, other_types) < 0;
        if (is_stray || kind == TOKEN_END)
            lexer_fail_expected(lexer, "a type or a closing bracket");
        if (at_opening_bracket(lexer))
            depth++;
        else if (kind == '>' || kind == '}' || kind == ']' || kind == ')')
            depth--;
        lexer_next(lexer);
    } while (depth);
}

/* `lexer` is at its opening bracket, which is known to be closed. */
static FunctionType count_parameter_types(Lexer lexer)
{
    FunctionType type = {.is_given = true};
    lexer_next(&lexer);
    while (!lexer_accept(&lexer, ')') && lexer.token.kind != TOKEN_END) {
        type.fixed_count += lexer.token.kind == ',';
        type.is_variadic |= lexer_at_word(&lexer, "...");
        if (at_opening_bracket(&lexer))
            skip_type_brackets(&lexer);
        else
            lexer_next(&lexer);
    }
    return type;
}

/* A function type stands before a callee or a pointer suffix, and nowhere else. */
static void skip_parameter_types(Parser *p)
{
    Lexer start = p->lexer;
    skip_type_brackets(&p->lexer);
    if (at_pointer_suffix(p))
        return;
    if (!p->at_callee_type)
        diag_fail(p->c, DIAG_UNSUPPORTED, start.token.location, "a function type outside a call");
    p->function_type = count_parameter_types(start);
}

/* A function type is read as its result: a call's arguments state their own types. */
static const IrType *parse_suffixes(Parser *p, const IrType *type)
{
    for (;;) {
        if (at_pointer_suffix(p)) {
            type = ir_type_pointer(p->module, parse_address_space(p));
            lexer_expect(&p->lexer, '*');
        } else if (p->lexer.token.kind == '(') {
            skip_parameter_types(p);
        } else {
            return type;
        }
    }
}

static Phrase *phrase_slot(Parser *p)
{
    const char *at = lexer_token_start(&p->lexer);
    uint64_t head = p->lexer.end - at >= (ptrdiff_t)sizeof head ? lexer_head((String){at, sizeof head}) : 0;
    return &p->vector_types[lexer_hash(head, PHRASE_BITS)];
}

/* Vector types are five tokens each and repeat all the time, so their text is remembered. */
__attribute__((noinline)) static const IrType *parse_nested_type(Parser *p)
{
    Phrase *phrase = p->lexer.token.kind == '<' ? phrase_slot(p) : NULL;
    const char *at = lexer_token_start(&p->lexer);
    if (phrase && lexer_accept_text(&p->lexer, at, phrase->text))
        return phrase->type;
    Location location = p->lexer.token.location;
    parser_descend(p);
    const IrType *type = parser_check_type(p, parse_compound_type(p), location);
    p->depth--;
    if (phrase && type->kind == IR_TYPE_VECTOR)
        *phrase = (Phrase){lexer_text_between(at, lexer_token_start(&p->lexer)), type};
    return type;
}

static inline const IrType *parse_any_type(Parser *p)
{
    const IrType *type = p->lexer.token.kind == TOKEN_TYPE ? parse_simple_type(p) : parse_nested_type(p);
    if (p->lexer.token.kind == TOKEN_LOCAL) /* the usual case: a value's name follows */
        return type;
    return parse_suffixes(p, type);
}

const IrType *parse_type_or_void(Parser *p)
{
    return parse_any_type(p);
}

const IrType *parse_type(Parser *p)
{
    Location location = p->lexer.token.location;
    const IrType *type = parse_any_type(p);
    if (type->kind == IR_TYPE_VOID)
        diag_fail(p->c, DIAG_INVALID, location, "only a function's result can be void");
    return type;
}

void parser_skip_type(Parser *p)
{
    Lexer *lexer = &p->lexer;
    if (at_opening_bracket(lexer)) {
        skip_type_brackets(lexer);
    } else if (!lexer_accept(lexer, TOKEN_TYPE) && !lexer_accept(lexer, TOKEN_LOCAL) &&
               LEXER_ACCEPT_AMONG(lexer, other_types) < 0) {
        lexer_fail_expected(lexer, "a type");
    }
    for (;;) {
        if (lexer_accept_word(lexer, "addrspace") || lexer->token.kind == '(')
            skip_type_brackets(lexer);
        else if (!lexer_accept(lexer, '*'))
            return;
    }
}
