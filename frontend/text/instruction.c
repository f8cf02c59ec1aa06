/* Parsing a function's body by recursive descent: each rule of the grammar is a function that takes its
 * tokens from the lexer and gives what they mean.
 *
 *     body        = "{" block... "}"
 *     block       = [label ":"] instruction...     The last instruction is a terminator.
 *     instruction = ["%name" "="] opcode [flags] operands ["," attachment]...
 *
 * The opcode decides how the operands are written. Each one is pushed on the stack `p->values` as it is
 * read, and parser_build then makes an instruction of all that the stack holds:
 *
 *     %sum = add nsw i32 %x, 1    becomes    {.op = IR_ADD, .flags = IR_NSW, .operands = {%x, 1}}
 *
 * A name may be used before its definition, as in a loop; local.c sees to that. The longer rules are in
 * member.c (vectors and aggregates), memory.c and call.c.
 *
 * Needs:  the lexer at the opening brace, and the function's parameters defined.
 * Leaves: blocks that each end in a terminator and know their predecessors. Whether the operands have fitting
 *         types is for ir/verify.c to say. */
#include "frontend/text/calls.h"

/* ---- Operands ---- */

IrValue *parser_build(Parser *p, IrOpcode op, const IrType *type, Location location)
{
    uint32_t count = p->values.count;
    p->values.count = 0;
    return ir_new_instruction(p->function, op, type, location, count, p->values.items);
}

/* i32 %x */
const IrType *parse_typed_operand(Parser *p)
{
    const IrType *type = parse_type(p);
    parse_operand(p, type);
    return type;
}

/* , i32 %x */
const IrType *parse_next_operand(Parser *p)
{
    lexer_expect(&p->lexer, ',');
    return parse_typed_operand(p);
}

/* i32 %x, %y
 * The two operands share the type, which is returned. */
static const IrType *parse_operand_pair(Parser *p)
{
    const IrType *type = parse_typed_operand(p);
    lexer_expect(&p->lexer, ',');
    parse_operand(p, type);
    return type;
}

/* ---- Arithmetic ---- */

/* fneg float %x */
static IrValue *parse_unary(Parser *p, IrOpcode op, Location location)
{
    const IrType *type = parse_typed_operand(p);
    return parser_build(p, op, type, location);
}

/* add i32 %x, %y */
static IrValue *parse_binary(Parser *p, IrOpcode op, Location location)
{
    const IrType *type = parse_operand_pair(p);
    return parser_build(p, op, type, location);
}

/* zext i32 %x to i64 */
static IrValue *parse_cast(Parser *p, IrOpcode op, Location location)
{
    parse_typed_operand(p);
    lexer_expect_word(&p->lexer, "to");
    const IrType *type = parse_type(p);
    return parser_build(p, op, type, location);
}

/* icmp ult i32 %x, %y */
static IrValue *parse_comparison(Parser *p, IrOpcode op, Location location)
{
    uint8_t predicate;
    if (op == IR_ICMP)
        predicate = LEXER_EXPECT_AMONG(&p->lexer, ir_integer_predicate_words, "a predicate such as eq");
    else
        predicate = LEXER_EXPECT_AMONG(&p->lexer, ir_float_predicate_words, "a predicate such as oeq");
    const IrType *compared = parse_operand_pair(p);

    /* Vectors are compared element by element, so they give a vector of answers. */
    const IrType *type = p->module->i1;
    if (compared->kind == IR_TYPE_VECTOR)
        type = ir_type_vector(p->module, p->module->i1, compared->count);
    IrValue *comparison = parser_build(p, op, type, location);
    comparison->detail = predicate;
    return comparison;
}

/* select i1 %condition, i32 %if_true, i32 %if_false */
static IrValue *parse_select(Parser *p, Location location)
{
    parse_typed_operand(p);
    parse_next_operand(p);
    const IrType *type = parse_next_operand(p);
    return parser_build(p, IR_SELECT, type, location);
}

/* ---- Control flow ----
 * These instructions name blocks as well as values. The blocks are gathered on a second stack, `p->blocks`.
 */

static IrValue *build_with_blocks(Parser *p, IrOpcode op, const IrType *type, Location location)
{
    IrValue *instruction = parser_build(p, op, type, location);
    ARRAY_EACH (i, p->blocks)
        instruction->blocks[i] = p->blocks.items[i];
    p->blocks.count = 0;
    return instruction;
}

/* %loop */
static ParsedBlock *parse_block_name(Parser *p)
{
    if (p->lexer.token.kind != TOKEN_LOCAL)
        lexer_fail_expected(&p->lexer, "a block's name");
    ParsedBlock *block = parser_use_block(p, &p->lexer.token);
    lexer_next(&p->lexer);
    return block;
}

/* label %loop */
static void parse_successor(Parser *p)
{
    lexer_expect_word(&p->lexer, "label");
    ParsedBlock *successor = parse_block_name(p);
    ARRAY_PUSH(&p->c->module, p->blocks, &successor->block);
}

/* br label %next
 * br i1 %condition, label %if_true, label %if_false */
static IrValue *parse_branch(Parser *p, Location location)
{
    bool is_conditional = !lexer_at_word(&p->lexer, "label");
    if (is_conditional) {
        parse_typed_operand(p);
        lexer_expect(&p->lexer, ',');
        parse_successor(p);
        lexer_expect(&p->lexer, ',');
    }
    parse_successor(p);
    return build_with_blocks(p, IR_BR, p->module->void_type, location);
}

/* i32 1, label %one */
static void parse_operand_and_successor(Parser *p)
{
    parse_typed_operand(p);
    lexer_expect(&p->lexer, ',');
    parse_successor(p);
}

/* switch i32 %x, label %default [ i32 1, label %one  i32 2, label %two ] */
static IrValue *parse_switch(Parser *p, Location location)
{
    parse_operand_and_successor(p);
    lexer_expect(&p->lexer, '[');
    while (!lexer_accept(&p->lexer, ']'))
        parse_operand_and_successor(p);
    return build_with_blocks(p, IR_SWITCH, p->module->void_type, location);
}

/* ret void
 * ret i32 %x */
static IrValue *parse_return(Parser *p, Location location)
{
    const IrType *type = parse_type_or_void(p);
    if (type->kind != IR_TYPE_VOID)
        parse_operand(p, type);
    return parser_build(p, IR_RET, p->module->void_type, location);
}

/* A switch can have several edges to one block, and LLVM then gives that block's phis an entry for each edge.
 * They must all agree, so only the first is kept. */
static void drop_repeated_phi_entry(Parser *p, const ParsedBlock *predecessor, Location location)
{
    const IrValue *repeated = ARRAY_POP(p->values);
    const IrValue *first = p->values.items[predecessor->phi_entry];
    if (ir_same_value(repeated, first))
        return;

    /* Constant expressions are not folded, so two that look different may yet be equal. */
    bool both_constants = ir_is_constant(repeated) && ir_is_constant(first);
    bool both_literals = repeated->op == IR_CONSTANT && first->op == IR_CONSTANT;
    DiagnosticKind kind = both_constants && !both_literals ? DIAG_UNSUPPORTED : DIAG_INVALID;
    diag_fail(p->c, kind, location, "this phi already has another value for '%%%.*s'",
              STRING_ARGUMENTS(predecessor->block.name));
}

/* [ %x, %predecessor ] */
static void parse_phi_entry(Parser *p, const IrType *type)
{
    Location location = p->lexer.token.location;
    lexer_expect(&p->lexer, '[');
    parse_operand(p, type);
    lexer_expect(&p->lexer, ',');
    ParsedBlock *predecessor = parse_block_name(p);
    lexer_expect(&p->lexer, ']');

    if (predecessor->last_phi == p->current_phi) {
        drop_repeated_phi_entry(p, predecessor, location);
        return;
    }
    predecessor->last_phi = p->current_phi;
    predecessor->phi_entry = p->values.count - 1;
    ARRAY_PUSH(&p->c->module, p->blocks, &predecessor->block);
}

/* phi i32 [ 0, %entry ], [ %next, %loop ]
 * A phi has no entries if nothing branches to its block. */
static IrValue *parse_phi(Parser *p, Location location)
{
    const IrType *type = parse_type(p);
    p->current_phi++;
    if (p->lexer.token.kind == '[') {
        parse_phi_entry(p, type);
        while (parser_list_continues(p))
            parse_phi_entry(p, type);
    }
    return build_with_blocks(p, IR_PHI, type, location);
}

/* ---- Instructions ---- */

static _Noreturn void fail_opcode(Parser *p)
{
    static const Word of_exceptions[] = {"invoke",     "resume",   "landingpad",  "catchpad",
                                         "cleanuppad", "catchret", "catchswitch", "cleanupret"};
    static const Word unsupported[] = {"indirectbr", "callbr"};
    const Token *token = &p->lexer.token;
    if (token->kind == TOKEN_WORD && WORD_FIND(token->text, of_exceptions) >= 0)
        diag_fail(p->c, DIAG_UNSUPPORTED, token->location,
                  "the instruction '%.*s': a GPU has no exceptions; compile with -fno-exceptions",
                  STRING_ARGUMENTS(token->text));
    if (token->kind == TOKEN_WORD && WORD_FIND(token->text, unsupported) >= 0)
        diag_fail(p->c, DIAG_UNSUPPORTED, token->location, "the instruction '%.*s'",
                  STRING_ARGUMENTS(token->text));
    if (token->kind == '}' || token->kind == TOKEN_LABEL)
        lexer_fail_expected(&p->lexer, "a br, switch, ret or unreachable to end the block");
    lexer_fail_expected(&p->lexer, "an instruction");
}

static IrOpcode parse_opcode(Parser *p)
{
    int op = LEXER_ACCEPT_AMONG(&p->lexer, ir_opcode_words);
    if (op >= 0)
        return (IrOpcode)op;
    if (parser_accept_keyword(p, IR_PLACE_CALL)) { /* such as "tail" */
        lexer_expect_word(&p->lexer, "call");
        return IR_CALL;
    }
    if (lexer_accept_word(&p->lexer, "ptrtoaddr"))
        return IR_PTRTOINT;
    fail_opcode(p);
}

/* Reads what follows the opcode and its flags. Gives NULL for a call that is only a hint, and is dropped. */
static IrValue *parse_operation(Parser *p, IrOpcode op, Location location)
{
    if (ir_is_binary(op))
        return parse_binary(p, op, location);
    if (ir_is_cast(op))
        return parse_cast(p, op, location);
    switch (op) {
    case IR_FNEG:
    case IR_FREEZE: return parse_unary(p, op, location);
    case IR_ICMP:
    case IR_FCMP: return parse_comparison(p, op, location);
    case IR_SELECT: return parse_select(p, location);
    case IR_EXTRACTELEMENT: return parse_extract_element(p, location);
    case IR_INSERTELEMENT: return parse_insert_element(p, location);
    case IR_SHUFFLEVECTOR: return parse_shuffle(p, location);
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE: return parse_member_access(p, op, location);
    case IR_GETELEMENTPTR: return parse_address(p, location);
    case IR_ALLOCA: return parse_alloca(p, location);
    case IR_LOAD: return parse_load(p, location);
    case IR_STORE: return parse_store(p, location);
    case IR_ATOMICRMW: return parse_atomic_update(p, location);
    case IR_CMPXCHG: return parse_compare_exchange(p, location);
    case IR_FENCE: return parse_fence(p, location);
    case IR_CALL: return parse_call(p, location);
    case IR_VA_ARG: return parse_next_argument(p, location);
    case IR_PHI: return parse_phi(p, location);
    case IR_BR: return parse_branch(p, location);
    case IR_SWITCH: return parse_switch(p, location);
    case IR_RET: return parse_return(p, location);
    case IR_UNREACHABLE: return parser_build(p, op, p->module->void_type, location);
    default: diag_fail(p->c, DIAG_INTERNAL, location, "the parser has no rule for '%s'", ir_opcode_words[op]);
    }
}

/* Appends the instruction to the block. `name` is NULL if its result is unnamed, or if it has none.
 * Gives the value that now stands for it, which is an older one if its name has been used already. */
static IrValue *append_instruction(Parser *p, IrBlock *block, const Token *name, IrValue *instruction)
{
    if (instruction->type->kind != IR_TYPE_VOID)
        instruction = parser_define_value(p, name, instruction);
    ir_insert(block, NULL, instruction);

    /* The callee may come later in the file, so calls are finished at its end. */
    if (instruction->op == IR_CALL)
        ARRAY_PUSH(&p->c->module, p->calls, instruction);
    return instruction;
}

/* %sum = add nsw i32 %x, 1, !dbg !7 */
static void parse_instruction(Parser *p, IrBlock *block)
{
    Lexer *lexer = &p->lexer;
    Token first = lexer->token;
    const Token *name = NULL;
    if (lexer_accept(lexer, TOKEN_LOCAL)) {
        name = &first;
        lexer_expect(lexer, '=');
    }
    IrOpcode op = parse_opcode(p);
    uint32_t flags = parse_flags(p, op);
    IrValue *instruction = parse_operation(p, op, first.location);

    bool has_result = instruction && instruction->type->kind != IR_TYPE_VOID;
    if (name && !has_result)
        diag_fail(p->c, DIAG_INVALID, first.location, "this instruction has no result to name");
    if (instruction) {
        /* A call of an old atomic intrinsic becomes an atomicrmw, which cannot have the call's flags. */
        if (instruction->op != IR_ATOMICRMW)
            instruction->flags |= flags;
        instruction = append_instruction(p, block, name, instruction);
    }

    /* A rule that ends in a list has taken the comma before the first attachment already. */
    while (lexer_accept(lexer, ',') || lexer->token.kind == TOKEN_METADATA)
        parse_attachment(p, (MetadataUse){.instruction = instruction});
}

/* ---- Blocks ---- */

/* #dbg_value(...) tells a debugger about a variable, and changes no code. */
static bool skip_debug_record(Lexer *lexer)
{
    if (lexer->token.kind != TOKEN_HASH || !string_starts_with(lexer->token.text, STRING("dbg_")))
        return false;
    lexer_next(lexer);
    lexer_skip_brackets(lexer);
    return true;
}

static bool is_terminated(const IrBlock *block)
{
    return block->last && ir_is_terminator(block->last->op);
}

static void parse_block(Parser *p)
{
    Token label = p->lexer.token;
    bool has_label = lexer_accept(&p->lexer, TOKEN_LABEL);
    IrBlock *block = parser_define_block(p, has_label ? &label : NULL);
    while (!is_terminated(block)) {
        if (!skip_debug_record(&p->lexer))
            parse_instruction(p, block);
    }
    while (parser_skip_use_order(p))
        continue;
}

void parse_body(Parser *p)
{
    Lexer *lexer = &p->lexer;
    lexer_expect(lexer, '{');
    do {
        parse_block(p);
        if (lexer->token.kind == TOKEN_END || lexer_at_word(lexer, "define"))
            lexer_fail_expected(lexer, "'}' to end the function");
    } while (!lexer_accept(lexer, '}'));
    parser_end_locals(p);
    ir_link_blocks(p->function);
    if (p->token_uses.count)
        parser_check_tokens(p);
}
