/* The reader of LLVM's text. It parses a module's target, variables and function headers, in one pass over
 * the text. */
#include "frontend/text/assembly.h"
#include "frontend/text/calls.h"
#include "ir/library.h"

/* ---- Variables ---- */

static void parse_variable_suffix(Parser *p, IrGlobal *global)
{
    if (p->lexer.token.kind == TOKEN_METADATA) {
        parse_attachment(p, (MetadataUse){.global = global});
        return;
    }
    const IrAnnotation *row = parser_accept_keyword(p, IR_PLACE_VARIABLE_SUFFIX);
    if (row)
        parse_keyword_value(p, row, &(KeywordValue){0});
    else if (!parser_accept_suffix(p, &global->symbol, &global->align))
        lexer_fail_expected(&p->lexer, "'align', 'section' or metadata");
}

static void parse_variable_suffixes(Parser *p, IrGlobal *global)
{
    Lexer *lexer = &p->lexer;
    while (lexer_accept(lexer, ','))
        parse_variable_suffix(p, global);
    /* Without its comma LLVM ignores an alignment, and so may count on the one that the variable had. */
    if (lexer_at_word(lexer, "align")) {
        KeywordValue align;
        parse_keyword_value(p, parser_accept_keyword(p, IR_PLACE_SUFFIX), &align);
        global->align = MAX(global->align, (uint32_t)align.number);
    }
    parse_function_attributes(p, NULL);
}

/* The value of a variable such as llvm.used, which asks that what it lists is kept. An empty list asks for
 * nothing, even if its name is refused. */
static void parse_reserved_list(Parser *p, const Token *name, const IrType *type)
{
    Lexer *lexer = &p->lexer;
    bool is_empty = type->kind == IR_TYPE_ARRAY && type->count == 0;
    IrField field = is_empty ? IR_DROPPED : parser_find_annotation(p, IR_PLACE_RESERVED, name)->field;
    if (field == IR_FIELD_CONSTRUCTORS || field == IR_FIELD_DESTRUCTORS) {
        IrModule *module = p->module;
        parse_constructors(p, type,
                           field == IR_FIELD_CONSTRUCTORS ? &module->constructors : &module->destructors);
        return;
    }
    bool keeps = field == IR_FIELD_KEPT_SYMBOLS;
    Lexer list = *lexer;
    if (!lexer_accept(lexer, TOKEN_WORD))
        lexer_skip_brackets(lexer);
    for (; keeps && list.token.location < lexer->token.location; lexer_next(&list))
        if (list.token.kind == TOKEN_GLOBAL)
            parser_symbol(p, &list.token)->is_kept = true;
}

/* From the address space to the type. */
static IrGlobal *parse_variable_kind(Parser *p)
{
    IrGlobal *global = ARENA_NEW(&p->c->module, IrGlobal);
    global->space = parse_address_space(p);
    const IrAnnotation *kind = parser_accept_keyword(p, IR_PLACE_KIND);
    if (kind && kind->field == IR_FIELD_EXTERNALLY_INITIALIZED) {
        global->is_externally_initialized = true;
        kind = parser_accept_keyword(p, IR_PLACE_KIND);
    }
    if (!kind || kind->field != IR_FIELD_VARIABLE)
        lexer_fail_expected(&p->lexer, "'global' or 'constant'");
    global->is_constant = kind->argument;
    global->type = parse_type(p);
    return global;
}

/* LLVM's optimiser counts on more than the type's alignment where it knows that this module places the
 * variable. */
static uint32_t default_alignment(const IrGlobal *global)
{
    enum { LARGE = 16 };
    if (!global->initializer)
        return global->type->align;
    uint32_t align = ir_type_preferred_align(global->type);
    return global->type->size > LARGE ? MAX(align, LARGE) : align;
}

static void parse_variable(Parser *p)
{
    Lexer *lexer = &p->lexer;
    Token name = lexer_take(lexer, TOKEN_GLOBAL, "a variable's name");
    lexer_expect(lexer, '=');
    SymbolPrefix prefix = parse_symbol_prefix(p);
    parser_accept_keyword(p, IR_PLACE_ADDRESS);
    if (lexer_accept_word(lexer, "alias")) {
        parse_alias(p, &name, prefix);
        return;
    }
    IrGlobal *global = parse_variable_kind(p);
    bool is_declaration = prefix.linkage == IR_LINKAGE_EXTERNAL || prefix.linkage == IR_LINKAGE_EXTERN_WEAK;
    if (ir_find_annotation(IR_PLACE_RESERVED, name.text)) {
        if (!is_declaration)
            parse_reserved_list(p, &name, global->type);
        parse_variable_suffixes(p, global);
        return;
    }

    Symbol *symbol = parser_define_symbol(p, &name);
    global->symbol = parser_make_symbol(p, prefix, symbol->name, name.location);
    global->symbol.index = p->module->globals.count;
    global->address = parser_address_of(p, symbol, &name, ir_type_pointer(p->module, global->space));
    global->address->global = global;
    ARRAY_PUSH(&p->c->module, p->module->globals, global);
    p->module->has_library_controls |= ir_is_library_control(global);
    IrValue *initializer = is_declaration ? NULL : parse_constant(p, global->type);
    if (prefix.linkage != IR_LINKAGE_COPY) /* the variable itself is in another module */
        global->initializer = initializer;
    global->align = default_alignment(global);
    parse_variable_suffixes(p, global);
}

/* One in a space that holds no variables is beyond the subset too. */
static void parse_declared_variable(Parser *p)
{
    uint32_t count = p->module->globals.count;
    parse_variable(p);
    const IrGlobal *global = count < p->module->globals.count ? ARRAY_LAST(p->module->globals) : NULL;
    if (global && (global->space >= SPACE_PRIVATE))
        diag_fail(p->c, DIAG_UNSUPPORTED, global->symbol.location,
                  "a variable cannot live in address space %u", global->space);
}

static void parse_global(Parser *p)
{
    Lexer ahead = p->lexer;
    lexer_next(&ahead);
    lexer_next(&ahead);
    bool is_reserved = string_starts_with(p->lexer.token.text, STRING("llvm."));
    if (!is_reserved && (lexer_at_word(&ahead, "external") || lexer_at_word(&ahead, "extern_weak")))
        parse_declaration(p, parse_declared_variable);
    else
        parse_variable(p);
}

/* ---- Functions ---- */

static void parse_parameter(Parser *p, IrFunction *function, bool has_body)
{
    Lexer *lexer = &p->lexer;
    Location location = lexer->token.location;
    if (lexer_accept_word(lexer, "...")) {
        function->is_variadic = true;
        return;
    }
    if (function->parameters.count == LIMIT_PARAMETERS)
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "a function may have at most %d parameters",
                  LIMIT_PARAMETERS);
    IrParameter parameter = {.type = parse_type(p)};
    parse_parameter_attributes(p, &parameter);
    Token name = lexer->token;
    bool named = lexer_accept(lexer, TOKEN_LOCAL);
    if (has_body) {
        parameter.value = ir_new_instruction(function, IR_ARGUMENT, parameter.type, location, 0, NULL);
        parameter.value->name = named ? name.text : (String){0};
        ARRAY_PUSH(&p->c->module, p->parameter_names, name);
    }
    ARRAY_PUSH(&p->c->module, function->parameters, parameter);
}

static void parse_parameters(Parser *p, IrFunction *function, bool has_body)
{
    Lexer *lexer = &p->lexer;
    lexer_expect(lexer, '(');
    if (lexer_accept(lexer, ')'))
        return;
    do
        parse_parameter(p, function, has_body);
    while (!function->is_variadic && lexer_accept(lexer, ','));
    if (!lexer_accept(lexer, ')'))
        lexer_fail_expected(lexer, "an attribute, a name, ',' or ')'");
}

static bool declares_intrinsic(const Parser *p)
{
    Lexer ahead = p->lexer;
    while (ahead.token.kind != TOKEN_GLOBAL && ahead.token.kind != TOKEN_END)
        lexer_next(&ahead);
    return string_starts_with(ahead.token.text, STRING("llvm."));
}

/* Each call of an intrinsic is checked on its own, so its declaration adds nothing. One that is never called
 * may have types outside the subset. */
static void skip_intrinsic_signature(Parser *p)
{
    Lexer *lexer = &p->lexer;
    parser_skip_type(p);
    lexer_take(lexer, TOKEN_GLOBAL, "a function's name");
    lexer_expect(lexer, '(');
    for (bool is_first = true; !lexer_accept(lexer, ')'); is_first = false) {
        if (!is_first && !lexer_accept(lexer, ','))
            lexer_fail_expected(lexer, "an attribute, a name, ',' or ')'");
        if (lexer_accept_word(lexer, "..."))
            continue;
        parser_skip_type(p);
        parse_parameter_attributes(p, &(IrParameter){0});
        lexer_accept(lexer, TOKEN_LOCAL);
    }
}

/* All that comes between the parameters and the attachments. With no function, it is only checked. */
static void parse_header_end(Parser *p, IrFunction *function)
{
    parser_accept_keyword(p, IR_PLACE_ADDRESS);
    parse_code_address_space(p);
    parse_function_attributes(p, function);
    if (p->lexer.token.kind == TOKEN_WORD)
        parse_function_suffixes(p, function ? function : &(IrFunction){0});
}

static SymbolPrefix parse_function_prefix(Parser *p, bool has_body)
{
    SymbolPrefix prefix = parse_symbol_prefix(p);
    bool is_plain = prefix.linkage == IR_LINKAGE_UNSTATED || prefix.linkage == IR_LINKAGE_EXTERNAL;
    if (!is_plain && has_body == (prefix.linkage == IR_LINKAGE_EXTERN_WEAK))
        diag_fail(p->c, DIAG_INVALID, prefix.location, "a function %s a body cannot have this linkage",
                  has_body ? "with" : "without");
    return prefix;
}

/* The place of a body that is parsed lazily. */
typedef struct {
    IrUnreadBody base;
    Parser *parser;
    Location start;
    Location end;
    TokenArray parameter_names; /* a parameter without one has another kind of token */
} UnreadText;

static void define_parameters_and_parse_body(Parser *p, TokenArray parameter_names, uint32_t expected_names)
{
    parser_begin_locals(p, expected_names);
    ARRAY_EACH (i, parameter_names) {
        const Token *name = &parameter_names.items[i];
        IrValue *argument = p->function->parameters.items[i].value;
        parser_define_value(p, name->kind == TOKEN_LOCAL ? name : NULL, argument);
    }
    parse_body(p);
    arena_reset(&p->c->scratch);
}

/* Gives false, with nothing read, if the body must be parsed now. */
static bool leave_body_unread(Parser *p)
{
    Location start = p->lexer.token.location;
    const IrSymbol *symbol = &p->function->symbol;
    bool may_gain_calls = string_equal(symbol->name, STRING(IR_PRINTF_ALLOCATOR));
    if (!p->is_lazy || symbol->linkage == LINKAGE_INTERNAL || may_gain_calls ||
        !lexer_skip_closed_body(&p->lexer))
        return false;
    UnreadText *body = ARENA_NEW(&p->c->module, UnreadText);
    *body = (UnreadText){{&text_reader}, p, start, p->lexer.token.location, p->parameter_names};
    p->function->unread = &body->base;
    p->parameter_names = (TokenArray){0};
    return true;
}

static void parse_unread_body(IrFunction *function)
{
    enum { BYTES_A_NAME = 48 }; /* about the length of an instruction's line */
    const UnreadText *body = (const UnreadText *)function->unread;
    Parser *p = body->parser;
    p->function = function;
    function->unread = NULL;
    lexer_seek(&p->lexer, body->start);
    define_parameters_and_parse_body(p, body->parameter_names, (body->end - body->start) / BYTES_A_NAME);
}

static void read_body(Context *c, IrFunction *function)
{
    Parser *p = ((const UnreadText *)function->unread)->parser;
    p->c = c;
    p->lexer.c = c;
    p->is_late = true;
    parse_unread_body(function);
    parser_apply_metadata(p);
}

static void parse_function(Parser *p, bool has_body)
{
    Lexer *lexer = &p->lexer;
    while (!has_body && lexer->token.kind == TOKEN_METADATA)
        parse_attachment(p, (MetadataUse){0});
    SymbolPrefix prefix = parse_function_prefix(p, has_body);
    CallingConvention convention = parse_convention(p);
    IrParameter result = {0};
    parse_result_attributes(p, &result);
    if (!has_body && declares_intrinsic(p)) {
        skip_intrinsic_signature(p);
        parse_header_end(p, NULL);
        return;
    }
    if (prefix.linkage == IR_LINKAGE_COPY) {
        if (convention_is_entry(convention))
            diag_fail(p->c, DIAG_UNSUPPORTED, prefix.location,
                      "a kernel or shader that is available_externally");
        prefix.linkage = IR_LINKAGE_INTERNAL; /* a private copy does the same as the original */
    }
    result.type = parse_type_or_void(p);

    Token name = lexer_take(lexer, TOKEN_GLOBAL, "a function's name");
    Symbol *symbol = parser_define_symbol(p, &name);
    IrFunction *function = parser_function_of(p, symbol);
    p->function = function;
    function->symbol = parser_make_symbol(p, prefix, symbol->name, name.location);
    function->symbol.index = p->module->functions.count;
    function->module = p->module;
    function->arena = &p->c->module;
    function->convention = convention;
    function->result = result;
    function->max_group_size = LIMIT_GROUP_SIZE;
    ARRAY_PUSH(&p->c->module, p->module->functions, function);

    p->parameter_names.count = 0;
    parse_parameters(p, function, has_body);
    parse_header_end(p, function);
    if (!has_body)
        return;
    while (lexer->token.kind == TOKEN_METADATA)
        parse_attachment(p, (MetadataUse){.function = function});
    if (lexer->token.kind != '{')
        lexer_fail_expected(lexer, "a function attribute or '{'");
    if (!leave_body_unread(p))
        define_parameters_and_parse_body(p, p->parameter_names, 0);
}

static void parse_declared_function(Parser *p)
{
    parse_function(p, false);
}

/* ---- The module ---- */

static void parse_source_name(Lexer *lexer)
{
    lexer_expect(lexer, '=');
    lexer_take(lexer, TOKEN_STRING, "a string");
}

/* "^0 = module: (...)" or "^1 = flags: 8". Summaries are for link-time optimisation of the IR. */
static void skip_summary(Lexer *lexer)
{
    lexer_take(lexer, TOKEN_NUMBER, "a summary's number");
    lexer_expect(lexer, '=');
    if (!lexer_accept(lexer, TOKEN_LABEL)) {
        lexer_take(lexer, TOKEN_WORD, "a summary's kind");
        lexer_expect(lexer, ':');
    }
    if (!lexer_accept(lexer, TOKEN_NUMBER))
        lexer_skip_brackets(lexer);
}

bool parser_skip_use_order(Parser *p)
{
    Lexer *lexer = &p->lexer;
    if (lexer_accept_word(lexer, "uselistorder_bb")) {
        lexer_skip_item(lexer); /* the function that the block is in */
        lexer_expect(lexer, ',');
    } else if (!lexer_accept_word(lexer, "uselistorder")) {
        return false;
    }
    lexer_skip_item(lexer);
    lexer_expect(lexer, ',');
    lexer_skip_brackets(lexer);
    return true;
}

static void parse_top_level(Parser *p)
{
    Lexer *lexer = &p->lexer;
    const Token *token = &lexer->token;
    if (token->kind == TOKEN_METADATA)
        parse_metadata_definition(p);
    else if (token->kind == TOKEN_GLOBAL)
        parse_global(p);
    else if (token->kind == TOKEN_LOCAL)
        parse_type_definition(p);
    else if (lexer_accept_word(lexer, "define"))
        parse_function(p, true);
    else if (lexer_accept_word(lexer, "declare"))
        parse_declaration(p, parse_declared_function);
    else if (lexer_accept_word(lexer, "attributes"))
        parse_attribute_group(p);
    else if (lexer_accept_word(lexer, "target"))
        parse_target(p);
    else if (lexer_accept_word(lexer, "source_filename"))
        parse_source_name(lexer);
    else if (lexer_accept_word(lexer, "module"))
        parse_module_assembly(p);
    else if (parser_at_comdat_name(p))
        parse_comdat_definition(p);
    else if (lexer_accept(lexer, '^'))
        skip_summary(lexer);
    else if (!parser_skip_use_order(p))
        lexer_fail_expected(lexer, "LLVM IR: 'define', 'declare', a variable, a type or metadata");
}

static IrModule *read_module(Context *c, String source, ReadMode mode)
{
    Parser *p = ARENA_NEW(&c->module, Parser);
    p->c = c;
    p->module = ir_new_module(c);
    p->is_lazy = mode == READ_LAZILY;
    p->keeps_promises = mode == READ_WITH_PROMISES;
    lexer_start(&p->lexer, c, source);
    while (p->lexer.token.kind != TOKEN_END)
        parse_top_level(p);
    parser_check_target(p);
    parser_check_symbols(p);
    parser_check_comdats(p);
    ARRAY_EACH (i, p->symbol_list) {
        const Symbol *symbol = p->symbol_list.items[i];
        if (symbol->function && symbol->function->unread && (symbol->call_location || symbol->address))
            parse_unread_body(symbol->function);
    }
    parser_apply_attributes(p);
    parser_resolve_aliases(p);
    parser_finish_calls(p);
    parser_index_nodes(p);
    parser_apply_metadata(p);
    return p->module;
}

const Reader text_reader = {.read_module = read_module, .read_body = read_body};
