/* Parsing a function's body: its blocks and their instructions. */
#include "frontend/text/parser.h"

IrValue *parser_build(Parser *p, IrOpcode op, const IrType *type, Location location)
{
    uint32_t count = p->values.count;
    p->values.count = 0;
    return ir_new_instruction(p->function, op, type, location, count, p->values.items);
}

/* Pushes `count` operands that each have their type, and gives the first one's. */
static const IrType *parse_operands(Parser *p, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (i)
            lexer_expect(&p->lexer, ',');
        parse_operand(p, parse_type(p));
    }
    return p->values.items[p->values.count - count]->type;
}

/* Pushes two operands that share one type. */
static const IrType *parse_pair(Parser *p)
{
    const IrType *type = parse_type(p);
    parse_operand(p, type);
    lexer_expect(&p->lexer, ',');
    parse_operand(p, type);
    return type;
}

/* A comma leads to another operand, or to the metadata that ends an instruction. */
static bool more_follows(Parser *p)
{
    return lexer_accept(&p->lexer, ',') && p->lexer.token.kind != TOKEN_METADATA;
}

static uint8_t expect_among(Parser *p, const Word *words, size_t count, const char *what)
{
    int index = lexer_accept_among(&p->lexer, words, count);
    if (index < 0)
        lexer_fail_expected(&p->lexer, what);
    return (uint8_t)index;
}
#define EXPECT_AMONG(p, words, what) expect_among(p, words, COUNT_OF(words), what)

static IrValue *parse_comparison(Parser *p, IrOpcode op, Location location)
{
    uint8_t predicate = op == IR_ICMP ? EXPECT_AMONG(p, ir_integer_predicate_words, "a predicate such as eq")
                                      : EXPECT_AMONG(p, ir_float_predicate_words, "a predicate such as oeq");
    const IrType *compared = parse_pair(p), *type = p->module->i1;
    if (compared->kind == IR_TYPE_VECTOR)
        type = ir_type_vector(p->module, type, compared->count);
    IrValue *value = parser_build(p, op, type, location);
    value->detail = predicate;
    return value;
}

/* ---- Vectors and aggregates ---- */

static const IrType *parse_vector_operands(Parser *p, unsigned count)
{
    Location location = p->lexer.token.location;
    const IrType *type = parse_operands(p, count);
    if (type->kind != IR_TYPE_VECTOR)
        diag_fail(p->c, DIAG_INVALID, location, "expected a vector, found %s", ir_type_text(p->c, type));
    return type;
}

static IrValue *parse_shuffle(Parser *p, Location location)
{
    const IrType *source = parse_vector_operands(p, 3);
    const IrValue *mask = ARRAY_POP(p->values);
    if (mask->type->kind != IR_TYPE_VECTOR || mask->type->element != p->module->i32)
        diag_fail(p->c, DIAG_INVALID, location, "the mask of shufflevector must be a vector of i32");
    uint32_t count = mask->type->count;
    IrValue *value =
        parser_build(p, IR_SHUFFLEVECTOR, ir_type_vector(p->module, source->element, count), location);
    value->indices.count = count;
    value->indices.items = ARENA_ARRAY(&p->c->module, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const IrValue *index = mask->op == IR_AGGREGATE ? mask->operands[i] : mask;
        if (index->op == IR_UNDEF || index->op == IR_POISON)
            value->indices.items[i] = IR_POISON_INDEX;
        else if (index->op == IR_CONSTANT && index->bits / 2 < source->count)
            value->indices.items[i] = (uint32_t)index->bits;
        else if (index->op != IR_ZERO)
            diag_fail(p->c, ir_fault_of_non_literal(index), location,
                      "the mask of shufflevector must hold constants below %u", 2 * source->count);
    }
    return value;
}

static IrValue *parse_member_access(Parser *p, IrOpcode op, Location location)
{
    const IrType *whole = parse_operands(p, op == IR_INSERTVALUE ? 2 : 1), *member = whole;
    uint32_t path[LIMIT_NESTING + 1], depth = 0;
    lexer_expect(&p->lexer, ',');
    do {
        Location place = p->lexer.token.location;
        uint64_t index = lexer_unsigned(&p->lexer, UINT64_MAX, "an index");
        if (!ir_type_is_aggregate(member) || index >= member->count)
            diag_fail(p->c, DIAG_INVALID, place, "%s has no such member", ir_type_text(p->c, member));
        member = ir_type_member(member, index);
        path[depth++] = (uint32_t)index;
    } while (more_follows(p));
    IrValue *value = parser_build(p, op, op == IR_INSERTVALUE ? whole : member, location);
    value->indices.count = depth;
    value->indices.items =
        memcpy(ARENA_UNCLEARED(&p->c->module, uint32_t, depth), path, depth * sizeof *path);
    return value;
}

/* ---- Memory ---- */

static IrValue *parse_address(Parser *p, Location location)
{
    const IrType *indexed = parse_type(p);
    lexer_expect(&p->lexer, ',');
    do
        parse_operand(p, parse_type(p));
    while (more_follows(p));
    IrValue *value = parser_build(p, IR_GETELEMENTPTR, parser_address_type(p, 0), location);
    value->memory.type = indexed;
    return value;
}

static const IrType *parse_alloca_count(Parser *p, const IrType *element, Location location)
{
    const IrValue *count = parse_value(p, parse_type(p));
    if (count->op != IR_CONSTANT || count->type->kind != IR_TYPE_INTEGER)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "a dynamic alloca: its size must be a constant");
    if (count->bits > UINT32_MAX)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "an alloca may have at most %d bytes",
                  LIMIT_VARIABLE_BYTES);
    if (count->bits == 1)
        return element;
    return parser_check_type(p, ir_type_array(p->module, element, (uint32_t)count->bits), location);
}

static IrValue *parse_alloca(Parser *p, Location location)
{
    if (p->function->blocks.count > 1)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "a dynamic alloca: it must be in the entry block");
    if (lexer_at_word(&p->lexer, "inalloca") || lexer_at_word(&p->lexer, "swifterror"))
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "an alloca with '%.*s'",
                  STRING_ARGUMENTS(p->lexer.token.text));
    const IrType *type = parse_type(p);
    uint32_t align = ir_type_preferred_align(type);
    bool has_more = more_follows(p);
    if (has_more && p->lexer.token.kind != TOKEN_WORD) {
        type = parse_alloca_count(p, type, location);
        has_more = more_follows(p);
    }
    if (has_more && lexer_accept_word(&p->lexer, "align")) {
        align = parse_alignment(p);
        has_more = more_follows(p);
    }
    if (has_more && !lexer_at_word(&p->lexer, "addrspace"))
        lexer_fail_expected(&p->lexer, "a count, 'align' or 'addrspace', in that order");
    AddressSpace space = has_more ? parse_address_space(p) : SPACE_FLAT;
    IrValue *value = parser_build(p, IR_ALLOCA, ir_type_pointer(p->module, space), location);
    value->memory.type = type;
    value->memory.align = align;
    return value;
}

static uint8_t parse_scope(Parser *p)
{
    if (!lexer_accept_word(&p->lexer, "syncscope"))
        return SCOPE_SYSTEM;
    lexer_expect(&p->lexer, '(');
    Token token = lexer_take(&p->lexer, TOKEN_STRING, "a scope's name");
    lexer_expect(&p->lexer, ')');
    const IrAnnotation *scope = parser_find_annotation(p, IR_PLACE_SCOPE, &token);
    if (!scope)
        diag_fail(p->c, DIAG_UNSUPPORTED, token.location, "the synchronization scope '%.*s'",
                  STRING_ARGUMENTS(token.text));
    return (uint8_t)scope->argument;
}

static void parse_orderings(Parser *p, IrValue *value)
{
    value->memory.scope = parse_scope(p);
    value->memory.ordering = EXPECT_AMONG(p, ir_ordering_words, "an ordering such as monotonic");
    if (value->op == IR_CMPXCHG)
        value->memory.failure_ordering = EXPECT_AMONG(p, ir_ordering_words, "an ordering for failure");
}

/* Pushes the operands of a memory access, and gives the type that it moves. */
static const IrType *parse_access_operands(Parser *p, IrOpcode op)
{
    if (op == IR_STORE)
        return parse_operands(p, 2);
    if (op != IR_LOAD) {
        parse_operands(p, op == IR_CMPXCHG ? 3 : 2);
        return ARRAY_LAST(p->values)->type;
    }
    const IrType *type = parse_type(p);
    lexer_expect(&p->lexer, ',');
    parse_operands(p, 1);
    return type;
}

static IrValue *parse_access(Parser *p, IrOpcode op, Location location)
{
    Lexer *lexer = &p->lexer;
    bool always_atomic = op == IR_ATOMICRMW || op == IR_CMPXCHG;
    bool atomic = always_atomic || lexer_accept_word(lexer, "atomic");
    uint32_t flags = op == IR_CMPXCHG && lexer_accept_word(lexer, "weak") ? IR_WEAK : 0;
    flags |= lexer_accept_word(lexer, "volatile") ? IR_VOLATILE : 0;
    uint8_t operation = op == IR_ATOMICRMW ? EXPECT_AMONG(p, ir_atomic_words, "an atomic operation") : 0;
    const IrType *moved = parse_access_operands(p, op), *type = op == IR_STORE ? p->module->void_type : moved;
    if (op == IR_CMPXCHG)
        type = parser_check_type(
            p, ir_type_struct(p->module, (const IrType *[]){moved, p->module->i1}, 2, false), location);

    IrValue *value = parser_build(p, op, type, location);
    value->flags = flags;
    value->detail = operation;
    value->memory.type = moved;
    value->memory.align = always_atomic && moved->bits == 128 ? 16 : moved->align;
    value->memory.scope = SCOPE_SYSTEM;
    if (atomic)
        parse_orderings(p, value);
    while (more_follows(p)) {
        lexer_expect_word(lexer, "align");
        value->memory.align = parse_alignment(p);
    }
    return value;
}

/* ---- Control flow ---- */

static ParsedBlock *parse_block_name(Parser *p)
{
    if (p->lexer.token.kind != TOKEN_LOCAL)
        lexer_fail_expected(&p->lexer, "a block's name");
    ParsedBlock *block = parser_use_block(p, &p->lexer.token);
    lexer_next(&p->lexer);
    return block;
}

static void parse_label(Parser *p)
{
    lexer_expect_word(&p->lexer, "label");
    IrBlock *block = &parse_block_name(p)->block;
    ARRAY_PUSH(&p->c->module, p->blocks, block);
}

static IrValue *build_with_blocks(Parser *p, IrOpcode op, const IrType *type, Location location)
{
    IrValue *value = parser_build(p, op, type, location);
    ARRAY_EACH (i, p->blocks)
        value->blocks[i] = p->blocks.items[i];
    p->blocks.count = 0;
    return value;
}

/* LLVM repeats an entry for each edge from one predecessor; only the first is kept. */
static void parse_phi_entry(Parser *p, const IrType *type)
{
    Location location = p->lexer.token.location;
    lexer_expect(&p->lexer, '[');
    parse_operand(p, type);
    lexer_expect(&p->lexer, ',');
    ParsedBlock *from = parse_block_name(p);
    lexer_expect(&p->lexer, ']');
    if (from->phi_mark != p->phi_count) {
        from->phi_mark = p->phi_count;
        from->phi_entry = p->values.count - 1;
        ARRAY_PUSH(&p->c->module, p->blocks, &from->block);
        return;
    }
    const IrValue *repeated = ARRAY_POP(p->values), *earlier = p->values.items[from->phi_entry];
    if (ir_same_value(repeated, earlier))
        return;
    /* Constants that are spelled apart may still be equal, unless both are literals. */
    bool may_be_equal = ir_is_constant(repeated) && ir_is_constant(earlier) &&
                        (repeated->op != IR_CONSTANT || earlier->op != IR_CONSTANT);
    diag_fail(p->c, may_be_equal ? DIAG_UNSUPPORTED : DIAG_INVALID, location,
              "this phi already has another value for '%%%.*s'", STRING_ARGUMENTS(from->block.name));
}

static IrValue *parse_phi(Parser *p, Location location)
{
    const IrType *type = parse_type(p);
    p->phi_count++;
    if (p->lexer.token.kind == '[') {
        do
            parse_phi_entry(p, type);
        while (more_follows(p));
    }
    return build_with_blocks(p, IR_PHI, type, location);
}

static IrValue *parse_branch(Parser *p, Location location)
{
    if (!lexer_at_word(&p->lexer, "label")) {
        parse_operands(p, 1);
        lexer_expect(&p->lexer, ',');
        parse_label(p);
        lexer_expect(&p->lexer, ',');
    }
    parse_label(p);
    return build_with_blocks(p, IR_BR, p->module->void_type, location);
}

static IrValue *parse_switch(Parser *p, Location location)
{
    do {
        parse_operands(p, 1);
        lexer_expect(&p->lexer, ',');
        parse_label(p);
        if (p->values.count == 1)
            lexer_expect(&p->lexer, '[');
    } while (!lexer_accept(&p->lexer, ']'));
    return build_with_blocks(p, IR_SWITCH, p->module->void_type, location);
}

static IrValue *parse_return(Parser *p, Location location)
{
    const IrType *type = parse_type_or_void(p);
    if (type->kind != IR_TYPE_VOID)
        parse_operand(p, type);
    return parser_build(p, IR_RET, p->module->void_type, location);
}

/* ---- Instructions and blocks ---- */

static IrValue *parse_operation(Parser *p, IrOpcode op, Location location)
{
    switch (op) {
    case IR_FNEG:
    case IR_FREEZE: return parser_build(p, op, parse_operands(p, 1), location);
    case IR_ICMP:
    case IR_FCMP: return parse_comparison(p, op, location);
    case IR_SELECT: parse_operands(p, 3); return parser_build(p, op, ARRAY_LAST(p->values)->type, location);
    case IR_EXTRACTELEMENT: return parser_build(p, op, parse_vector_operands(p, 2)->element, location);
    case IR_INSERTELEMENT: return parser_build(p, op, parse_vector_operands(p, 3), location);
    case IR_SHUFFLEVECTOR: return parse_shuffle(p, location);
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE: return parse_member_access(p, op, location);
    case IR_GETELEMENTPTR: return parse_address(p, location);
    case IR_ALLOCA: return parse_alloca(p, location);
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMICRMW:
    case IR_CMPXCHG: return parse_access(p, op, location);
    case IR_FENCE: {
        IrValue *fence = parser_build(p, op, p->module->void_type, location);
        fence->memory.align = 1;
        parse_orderings(p, fence);
        return fence;
    }
    case IR_CALL: return parse_call(p, location);
    case IR_PHI: return parse_phi(p, location);
    case IR_BR: return parse_branch(p, location);
    case IR_SWITCH: return parse_switch(p, location);
    case IR_RET: return parse_return(p, location);
    case IR_UNREACHABLE: return parser_build(p, op, p->module->void_type, location);
    default:
        if (ir_is_binary(op))
            return parser_build(p, op, parse_pair(p), location);
        parse_operands(p, 1);
        lexer_expect_word(&p->lexer, "to");
        return parser_build(p, op, parse_type(p), location);
    }
}

static IrOpcode parse_opcode(Parser *p)
{
    static const Word others[] = {"invoke",   "resume",      "landingpad", "indirectbr",
                                  "callbr",   "va_arg",      "catchpad",   "cleanuppad",
                                  "catchret", "catchswitch", "cleanupret"};
    Lexer *lexer = &p->lexer;
    int op = LEXER_ACCEPT_AMONG(lexer, ir_opcode_words);
    if (op >= 0)
        return (IrOpcode)op;
    if (parser_accept_keyword(p, IR_PLACE_CALL)) {
        lexer_expect_word(lexer, "call");
        return IR_CALL;
    }
    if (lexer_accept_word(lexer, "ptrtoaddr"))
        return IR_PTRTOINT;
    if (lexer->token.kind == TOKEN_WORD && WORD_FIND(lexer->token.text, others) >= 0)
        diag_fail(p->c, DIAG_UNSUPPORTED, lexer->token.location, "the instruction '%.*s'",
                  STRING_ARGUMENTS(lexer->token.text));
    bool ends_block = lexer->token.kind == '}' || lexer->token.kind == TOKEN_LABEL;
    lexer_fail_expected(lexer,
                        ends_block ? "a br, switch, ret or unreachable to end the block" : "an instruction");
}

/* Up to the attachments. Gives NULL for a hint. */
static IrValue *parse_text(Parser *p)
{
    Location location = p->lexer.token.location;
    if (lexer_accept(&p->lexer, TOKEN_LOCAL))
        lexer_expect(&p->lexer, '=');
    IrOpcode op = parse_opcode(p);
    uint32_t flags = parse_flags(p, op);
    IrValue *value = parse_operation(p, op, location);
    if (value && value->op != IR_ATOMICRMW) /* which an old intrinsic becomes, without its fast-math flags */
        value->flags |= flags;
    return value;
}

static void parse_instruction(Parser *p, IrBlock *block)
{
    Lexer *lexer = &p->lexer;
    Token first = lexer->token;
    if (first.kind == TOKEN_HASH && string_starts_with(first.text, STRING("dbg_"))) {
        lexer_next(lexer);
        lexer_skip_brackets(lexer);
        return;
    }
    bool named = first.kind == TOKEN_LOCAL;
    IrValue *value = parse_text(p);
    if (value && value->type->kind != IR_TYPE_VOID)
        value = parser_define_value(p, named ? &first : NULL, value);
    else if (named)
        diag_fail(p->c, DIAG_INVALID, first.location, "this instruction has no result to name");
    if (value)
        ir_insert(block, NULL, value);
    if (value && value->op == IR_CALL)
        ARRAY_PUSH(&p->c->module, p->calls, value);
    while (lexer_accept(lexer, ',') || lexer->token.kind == TOKEN_METADATA)
        parse_attachment(p, (MetadataUse){.instruction = value});
}

bool parser_skip_use_order(Parser *p)
{
    Lexer *lexer = &p->lexer;
    bool of_block = lexer_accept_word(lexer, "uselistorder_bb");
    if (!of_block && !lexer_accept_word(lexer, "uselistorder"))
        return false;
    for (int items = of_block ? 2 : 1; items > 0; items--) {
        lexer_skip_item(lexer);
        lexer_expect(lexer, ',');
    }
    lexer_skip_brackets(lexer);
    return true;
}

void parse_body(Parser *p)
{
    Lexer *lexer = &p->lexer;
    lexer_expect(lexer, '{');
    do {
        Token label = lexer->token;
        IrBlock *block = parser_define_block(p, lexer_accept(lexer, TOKEN_LABEL) ? &label : NULL);
        while (!block->last || block->last->op < IR_BR)
            parse_instruction(p, block);
        while (parser_skip_use_order(p))
            continue;
        if (lexer->token.kind == TOKEN_END || lexer_at_word(lexer, "define"))
            lexer_fail_expected(lexer, "'}' to end the function");
    } while (!lexer_accept(lexer, '}'));
    parser_end_locals(p);
    ir_link_blocks(p->function);
}
