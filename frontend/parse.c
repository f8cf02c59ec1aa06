/* Parsing a module: its target, variables and function headers, in one pass over the text. */
#include "frontend/parse.h"

#include "frontend/parser.h"

typedef struct {
    IrSymbol symbol;
    bool is_declaration;
    bool defined_elsewhere; /* available_externally: the definition here is only a copy */
} Prefix;

static Prefix parse_symbol_prefix(Parser *p)
{
    static const Word weak[] = {"weak", "weak_odr", "linkonce", "linkonce_odr", "common"};
    static const Word internal[] = {"internal", "private"};
    static const Word ignored[] = {"dso_preemptable", "dllimport",          "dllexport",
                                   "unnamed_addr",    "local_unnamed_addr", "appending"};
    Lexer *lexer = &p->lexer;
    Prefix prefix = {0};
    for (;;) {
        int visibility = LEXER_ACCEPT_AMONG(lexer, ir_visibility_words);
        if (visibility >= 0) {
            prefix.symbol.visibility = (Visibility)visibility;
        } else if (LEXER_ACCEPT_AMONG(lexer, internal) >= 0) {
            prefix.symbol.linkage = LINKAGE_INTERNAL;
        } else if (LEXER_ACCEPT_AMONG(lexer, weak) >= 0) {
            prefix.symbol.linkage = LINKAGE_WEAK;
        } else if (lexer_accept_word(lexer, "extern_weak")) {
            prefix.symbol.linkage = LINKAGE_WEAK;
            prefix.is_declaration = true;
        } else if (lexer_accept_word(lexer, "external")) {
            prefix.is_declaration = true;
        } else if (lexer_accept_word(lexer, "available_externally")) {
            prefix.defined_elsewhere = true;
        } else if (lexer_accept_word(lexer, "dso_local")) {
            prefix.symbol.dso_local = true;
        } else if (LEXER_ACCEPT_AMONG(lexer, ignored) < 0) {
            return prefix;
        }
    }
}

static IrSymbol name_symbol(Prefix prefix, const Symbol *symbol, Location location, uint32_t index)
{
    IrSymbol named = prefix.symbol;
    named.name = symbol->name;
    named.location = location;
    named.index = index;
    named.dso_local |= named.linkage == LINKAGE_INTERNAL || named.visibility != VISIBILITY_DEFAULT;
    return named;
}

/* ---- Variables ---- */

static void parse_variable_properties(Parser *p, IrGlobal *global)
{
    /* clang-format off */
    static const Word ignored[] = {
        "section", "partition", "comdat", "code_model", "no_sanitize_address", "no_sanitize_hwaddress",
        "sanitize_memtag",
    };
    /* clang-format on */
    Lexer *lexer = &p->lexer;
    while (lexer_accept(lexer, ',')) {
        if (lexer->token.kind == TOKEN_METADATA)
            parse_attachment(p, NULL, NULL);
        else if (lexer_accept_word(lexer, "align"))
            global->align = parse_alignment(p);
        else if (LEXER_ACCEPT_AMONG(lexer, ignored) < 0)
            lexer_fail_expected(lexer, "'align', 'section' or metadata");
        else if (!lexer_accept(lexer, TOKEN_STRING) && lexer->token.kind == '(')
            lexer_skip_brackets(lexer);
    }
    parse_function_attributes(p, NULL, false);
}

/* llvm.used and llvm.compiler.used ask that what they list is kept, even if nothing else refers to it. */
static void parse_used_list(Parser *p)
{
    Lexer *lexer = &p->lexer;
    Lexer list = *lexer;
    if (!lexer_accept_word(lexer, "zeroinitializer"))
        lexer_skip_brackets(lexer);
    for (; list.token.location < lexer->token.location; lexer_next(&list))
        if (list.token.kind == TOKEN_GLOBAL)
            parser_symbol(p, &list.token)->is_kept = true;
    parse_variable_properties(p, &(IrGlobal){0});
}

static void parse_variable(Parser *p)
{
    static const Word others[] = {"alias", "ifunc", "thread_local"};
    Lexer *lexer = &p->lexer;
    Token name = lexer_take(lexer, TOKEN_GLOBAL, "a variable's name");
    lexer_expect(lexer, '=');
    Prefix prefix = parse_symbol_prefix(p);
    Token word = lexer->token;
    if (LEXER_ACCEPT_AMONG(lexer, others) >= 0)
        diag_fail(p->c, DIAG_UNSUPPORTED, word.location, "'%.*s' symbols", STRING_ARGUMENTS(word.text));

    IrGlobal *global = ARENA_NEW(&p->c->module, IrGlobal);
    global->space = parse_address_space(p);
    lexer_accept_word(lexer, "externally_initialized");
    global->is_constant = lexer_accept_word(lexer, "constant");
    if (!global->is_constant && !lexer_accept_word(lexer, "global"))
        lexer_fail_expected(lexer, "'global' or 'constant'");
    global->type = parse_type(p);
    global->align = global->type->align;
    if (string_equal(name.text, STRING("llvm.used")) ||
        string_equal(name.text, STRING("llvm.compiler.used"))) {
        parse_used_list(p);
        return;
    }

    Symbol *symbol = parser_define_symbol(p, &name);
    global->symbol = name_symbol(prefix, symbol, name.location, p->module->globals.count);
    global->address = parser_use_global(p, &name, ir_type_pointer(p->module, global->space));
    global->address->global = global;
    ARRAY_PUSH(&p->c->module, p->module->globals, global);
    IrValue *initializer = prefix.is_declaration ? NULL : parse_constant(p, global->type);
    global->initializer = prefix.defined_elsewhere ? NULL : initializer;
    parse_variable_properties(p, global);
}

/* ---- Functions ---- */

static void parse_parameter(Parser *p, IrFunction *function, bool has_body)
{
    Lexer *lexer = &p->lexer;
    Location location = lexer->token.location;
    if (lexer_at_word(lexer, "..."))
        diag_fail(p->c, DIAG_UNSUPPORTED, location, "a function with variable arguments");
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
    while (lexer_accept(lexer, ','));
    if (!lexer_accept(lexer, ')'))
        lexer_fail_expected(lexer, "an attribute, a name, ',' or ')'");
}

/* Each call of an intrinsic is checked on its own, so a declaration adds nothing. */
static bool skip_intrinsic_declaration(Parser *p)
{
    Lexer ahead = p->lexer;
    while (ahead.token.kind != TOKEN_GLOBAL && ahead.token.kind != TOKEN_END)
        lexer_next(&ahead);
    if (!string_starts_with(ahead.token.text, STRING("llvm.")))
        return false;
    p->lexer = ahead;
    lexer_next(&p->lexer);
    lexer_skip_brackets(&p->lexer);
    parse_function_attributes(p, NULL, false);
    return true;
}

static void read_body(Parser *p, TokenArray parameter_names, uint32_t expected_count)
{
    parser_begin_locals(p, expected_count);
    ARRAY_EACH (i, parameter_names)
        parser_define_value(p,
                            parameter_names.items[i].kind == TOKEN_LOCAL ? &parameter_names.items[i] : NULL,
                            p->function->parameters.items[i].value);
    parse_body(p);
    arena_reset(&p->c->scratch);
}

static bool put_off_body(Parser *p)
{
    Location start = p->lexer.token.location;
    if (!p->is_lazy || p->function->symbol.linkage == LINKAGE_INTERNAL || p->lexer.token.kind != '{' ||
        !lexer_skip_closed_body(&p->lexer))
        return false;
    p->function->unread = ARENA_NEW(&p->c->module, IrUnreadBody);
    *p->function->unread = (IrUnreadBody){p, start, p->lexer.token.location, p->parameter_names};
    p->parameter_names = (TokenArray){0};
    return true;
}

static void read_put_off_body(IrFunction *function)
{
    enum { BYTES_A_NAME = 48 };
    const IrUnreadBody *body = function->unread;
    Parser *p = body->parser;
    p->function = function;
    function->unread = NULL;
    lexer_seek(&p->lexer, body->start);
    read_body(p, body->parameter_names, (body->end - body->start) / BYTES_A_NAME);
}

void frontend_read_body(Context *c, IrFunction *function)
{
    Parser *p = function->unread->parser;
    p->c = p->lexer.c = p->module->context = c;
    function->arena = &c->function;
    read_put_off_body(function);
    parser_apply_metadata(p);
}

static void parse_function(Parser *p, bool has_body)
{
    Lexer *lexer = &p->lexer;
    if (!has_body && skip_intrinsic_declaration(p))
        return;
    while (lexer->token.kind == TOKEN_METADATA)
        parse_attachment(p, NULL, NULL);
    Prefix prefix = parse_symbol_prefix(p);
    if (prefix.defined_elsewhere) /* a private copy does the same as the original */
        prefix.symbol.linkage = LINKAGE_INTERNAL;
    CallingConvention convention = parse_convention(p);
    IrParameter result = {0};
    parse_parameter_attributes(p, &result);
    result.type = parse_type_or_void(p);

    Token name = lexer_take(lexer, TOKEN_GLOBAL, "a function's name");
    Symbol *symbol = parser_define_symbol(p, &name);
    IrFunction *function = p->function = parser_function_of(p, symbol);
    function->symbol = name_symbol(prefix, symbol, name.location, p->module->functions.count);
    function->module = p->module;
    function->arena = &p->c->module;
    function->convention = convention;
    function->result = result;
    function->max_group_size = LIMIT_GROUP_SIZE;
    ARRAY_PUSH(&p->c->module, p->module->functions, function);

    p->parameter_names.count = 0;
    parse_parameters(p, function, has_body);
    parse_function_attributes(p, function, has_body);
    if (!has_body)
        return;
    while (lexer->token.kind == TOKEN_METADATA)
        parse_attachment(p, function, NULL);
    if (!put_off_body(p))
        read_body(p, p->parameter_names, 0);
}

/* ---- The module ---- */

static Token parse_assigned_string(Lexer *lexer)
{
    lexer_expect(lexer, '=');
    return lexer_take(lexer, TOKEN_STRING, "a string");
}

/* Another target's IR is refused here, before some construct of that target gives a less helpful message. */
static void parse_target(Parser *p)
{
    if (lexer_accept_word(&p->lexer, "datalayout")) {
        parse_assigned_string(&p->lexer);
        return;
    }
    if (!lexer_accept_word(&p->lexer, "triple"))
        lexer_fail_expected(&p->lexer, "'triple' or 'datalayout'");
    Token triple = parse_assigned_string(&p->lexer);
    if (triple.text.length && !string_starts_with(triple.text, STRING("amdgcn")))
        diag_fail(p->c, DIAG_UNSUPPORTED, triple.location,
                  "this IR is for the target '%.*s', not for an AMD GPU; make it with clang "
                  "--target=amdgcn-amd-amdhsa, or with --cuda-device-only for HIP",
                  STRING_ARGUMENTS(triple.text));
    p->module->triple = triple.text;
    p->module->triple_location = triple.location;
}

static void parse_top_level(Parser *p)
{
    Lexer *lexer = &p->lexer;
    const Token *token = &lexer->token;
    if (token->kind == TOKEN_METADATA)
        parse_metadata_definition(p);
    else if (token->kind == TOKEN_GLOBAL)
        parse_variable(p);
    else if (token->kind == TOKEN_LOCAL)
        parse_type_definition(p);
    else if (lexer_accept_word(lexer, "define"))
        parse_function(p, true);
    else if (lexer_accept_word(lexer, "declare"))
        parse_function(p, false);
    else if (lexer_accept_word(lexer, "attributes"))
        parse_attribute_group(p);
    else if (lexer_accept_word(lexer, "target"))
        parse_target(p);
    else if (lexer_accept_word(lexer, "source_filename"))
        parse_assigned_string(lexer);
    else if (lexer_at_word(lexer, "module"))
        diag_fail(p->c, DIAG_UNSUPPORTED, token->location, "module-level inline assembly");
    else if (token->kind == '^' || (token->kind == TOKEN_WORD && token->text.bytes[0] == '$') ||
             lexer_at_word(lexer, "uselistorder") || lexer_at_word(lexer, "uselistorder_bb"))
        lexer_skip_line(lexer); /* summaries, comdats and the order of uses */
    else
        lexer_fail_expected(lexer, "LLVM IR: 'define', 'declare', a variable, a type or metadata");
}

static IrModule *parse_module(Context *c, String source, bool is_lazy)
{
    Parser *p = ARENA_NEW(&c->module, Parser);
    p->c = c;
    p->module = ir_new_module(c);
    p->is_lazy = is_lazy;
    lexer_start(&p->lexer, c, source);
    while (p->lexer.token.kind != TOKEN_END)
        parse_top_level(p);
    parser_check_symbols(p);
    ARRAY_EACH (i, p->calls)
        if (p->calls.items[i]->callee->unread)
            read_put_off_body(p->calls.items[i]->callee);
    parser_apply_attributes(p);
    parser_finish_calls(p);
    parser_apply_module_flags(p);
    parser_apply_metadata(p);
    return p->module;
}

IrModule *frontend_parse(Context *c, String source)
{
    return parse_module(c, source, false);
}

IrModule *frontend_parse_lazily(Context *c, String source)
{
    return parse_module(c, source, true);
}

IrModule *frontend_parse_with_promises(Context *c, String source)
{
    return parse_module(c, source, false);
}
