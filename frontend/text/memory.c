/* Parsing the instructions that deal with memory: addresses, allocas, loads, stores, atomics and fences. */
#include "frontend/text/parser.h"

/* getelementptr [8 x i32], ptr %base, i32 0, i32 %index */
IrValue *parse_address(Parser *p, Location location)
{
    const IrType *indexed = parse_type(p);
    parse_next_operand(p);
    while (parser_list_continues(p))
        parse_typed_operand(p);
    IrValue *address = parser_build(p, IR_GETELEMENTPTR, parser_address_type(p, 0), location);
    address->memory.type = indexed;
    return address;
}

/* ---- Allocas ---- */

/* Gives the type of that many elements together. */
static const IrType *repeat_type(Parser *p, const IrType *element, const IrValue *count, Location location)
{
    if (count->bits > UINT32_MAX)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "an alloca may have at most %d bytes",
                  LIMIT_VARIABLE_BYTES);
    if (count->bits == 1)
        return element;
    return parser_check_type(p, ir_type_array(p->module, element, (uint32_t)count->bits), location);
}

/* alloca float, i32 16, align 4, addrspace(5)
 * Each part after the type is optional. */
IrValue *parse_alloca(Parser *p, Location location)
{
    if (lexer_at_word(&p->lexer, "inalloca") || lexer_at_word(&p->lexer, "swifterror"))
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "an alloca with '%.*s'",
                  STRING_ARGUMENTS(p->lexer.token.text));
    const IrType *type = parse_type(p);
    uint32_t align = ir_type_preferred_align(type);
    AddressSpace space = SPACE_FLAT;
    IrValue *count = NULL;

    bool has_more = parser_list_continues(p);
    if (has_more && p->lexer.token.kind != TOKEN_WORD) {
        count = parse_value(p, parse_type(p));
        has_more = parser_list_continues(p);
    }
    if (has_more && lexer_accept_word(&p->lexer, "align")) {
        align = parse_alignment(p);
        has_more = parser_list_continues(p);
    }
    if (has_more) {
        if (!lexer_at_word(&p->lexer, "addrspace"))
            lexer_fail_expected(&p->lexer, "a count, 'align' or 'addrspace', in that order");
        space = parse_address_space(p);
    }

    bool has_fixed_count = !count || (count->op == IR_CONSTANT && count->type->kind == IR_TYPE_INTEGER);
    bool is_static = has_fixed_count && p->function->blocks.count == 1;
    if (count && has_fixed_count)
        type = repeat_type(p, type, count, location);
    if (!is_static) {
        parser_push(p, has_fixed_count ? ir_constant(&p->c->module, p->module->i32, 1) : count);
        p->function->has_dynamic_stack = true;
    }
    IrOpcode op = is_static ? IR_ALLOCA : IR_DYNAMIC_ALLOCA;
    IrValue *variable = parser_build(p, op, ir_type_pointer(p->module, space), location);
    variable->memory.type = type;
    variable->memory.align = align;
    return variable;
}

/* ---- What accesses have in common ---- */

static uint32_t accept_volatile(Parser *p)
{
    return lexer_accept_word(&p->lexer, "volatile") ? IR_VOLATILE : 0;
}

/* syncscope("agent") */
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

/* syncscope("agent") acquire */
static void parse_ordering(Parser *p, IrValue *access)
{
    access->memory.scope = parse_scope(p);
    access->memory.ordering =
        LEXER_EXPECT_AMONG(&p->lexer, ir_ordering_words, "an ordering such as monotonic");
}

/* atomicrmw and cmpxchg are aligned to their size by default. Only at 128 bits is that more than the type's
 * own alignment. */
static uint32_t default_alignment(IrOpcode op, const IrType *moved)
{
    bool is_update = op == IR_ATOMICRMW || op == IR_CMPXCHG;
    return is_update && moved->bits == 128 ? 16 : moved->align;
}

/* `type` is that of the result, and `moved` that of the data in memory. */
static IrValue *build_access(Parser *p, IrOpcode op, const IrType *type, const IrType *moved,
                             Location location)
{
    IrValue *access = parser_build(p, op, type, location);
    access->memory.type = moved;
    access->memory.align = default_alignment(op, moved);
    access->memory.scope = SCOPE_SYSTEM;
    return access;
}

/* , align 4 */
static void parse_access_alignment(Parser *p, IrValue *access)
{
    while (parser_list_continues(p)) {
        lexer_expect_word(&p->lexer, "align");
        access->memory.align = parse_alignment(p);
    }
}

/* ---- Accesses ---- */

/* load atomic volatile i32, ptr %address acquire, align 4 */
IrValue *parse_load(Parser *p, Location location)
{
    bool is_atomic = lexer_accept_word(&p->lexer, "atomic");
    uint32_t flags = accept_volatile(p);
    const IrType *moved = parse_type(p);
    parse_next_operand(p);
    IrValue *load = build_access(p, IR_LOAD, moved, moved, location);
    load->flags = flags;
    if (is_atomic)
        parse_ordering(p, load);
    parse_access_alignment(p, load);
    return load;
}

/* store atomic volatile i32 %x, ptr %address release, align 4 */
IrValue *parse_store(Parser *p, Location location)
{
    bool is_atomic = lexer_accept_word(&p->lexer, "atomic");
    uint32_t flags = accept_volatile(p);
    const IrType *moved = parse_typed_operand(p);
    parse_next_operand(p);
    IrValue *store = build_access(p, IR_STORE, p->module->void_type, moved, location);
    store->flags = flags;
    if (is_atomic)
        parse_ordering(p, store);
    parse_access_alignment(p, store);
    return store;
}

/* atomicrmw volatile add ptr %address, i32 %x monotonic, align 4 */
IrValue *parse_atomic_update(Parser *p, Location location)
{
    uint32_t flags = accept_volatile(p);
    uint8_t operation = LEXER_EXPECT_AMONG(&p->lexer, ir_atomic_words, "an atomic operation");
    parse_typed_operand(p);
    const IrType *moved = parse_next_operand(p);
    IrValue *update = build_access(p, IR_ATOMICRMW, moved, moved, location);
    update->flags = flags;
    update->detail = operation;
    parse_ordering(p, update);
    parse_access_alignment(p, update);
    return update;
}

/* cmpxchg weak volatile ptr %address, i32 %expected, i32 %new acq_rel monotonic, align 4
 * It gives the old value, and whether that was the expected one. */
IrValue *parse_compare_exchange(Parser *p, Location location)
{
    uint32_t flags = lexer_accept_word(&p->lexer, "weak") ? IR_WEAK : 0;
    flags |= accept_volatile(p);
    parse_typed_operand(p);
    parse_next_operand(p);
    const IrType *moved = parse_next_operand(p);
    const IrType *fields[] = {moved, p->module->i1};
    const IrType *type = ir_type_struct(p->module, fields, COUNT_OF(fields), false);
    parser_check_type(p, type, location);
    IrValue *exchange = build_access(p, IR_CMPXCHG, type, moved, location);
    exchange->flags = flags;
    parse_ordering(p, exchange);
    exchange->memory.failure_ordering =
        LEXER_EXPECT_AMONG(&p->lexer, ir_ordering_words, "an ordering for failure");
    parse_access_alignment(p, exchange);
    return exchange;
}

/* fence syncscope("workgroup") release */
IrValue *parse_fence(Parser *p, Location location)
{
    IrValue *fence = parser_build(p, IR_FENCE, p->module->void_type, location);
    fence->memory.align = 1;
    parse_ordering(p, fence);
    return fence;
}
