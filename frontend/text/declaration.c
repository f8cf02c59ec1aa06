/* Declarations that are beyond the subset. Front ends declare much that they never use, so such a declaration
 * is skipped, and its refusal waits until something names its symbol. */
#include "frontend/text/calls.h"

struct Refusal {
    Location location;
    const char *message;
};

/* Gives false if it is refused. Any other failure goes on its way. */
static bool try_to_parse(Parser *p, void (*parse)(Parser *p))
{
    Diagnostic *diagnostic = &p->c->diagnostic;
    jmp_buf outer;
    memcpy(outer, diagnostic->unwind, sizeof outer);
    if (setjmp(diagnostic->unwind) == 0) {
        parse(p);
        memcpy(diagnostic->unwind, outer, sizeof outer);
        return true;
    }
    memcpy(diagnostic->unwind, outer, sizeof outer);
    if (diagnostic->kind != DIAG_UNSUPPORTED)
        longjmp(diagnostic->unwind, 1);
    return false;
}

static bool at_top_level(const Lexer *lexer)
{
    static const Word openers[] = {"define",          "declare", "attributes",
                                   "source_filename", "module",  "uselistorder"};
    if (lexer->token.kind == TOKEN_END || lexer->token.kind == '^' || LEXER_FIND(lexer, openers) >= 0)
        return true;
    Lexer ahead = *lexer;
    lexer_next(&ahead);
    if (lexer_at_word(lexer, "target")) /* which also begins a type */
        return ahead.token.kind != '(';
    if (lexer->token.kind == TOKEN_WORD) /* a comdat's name may be a string after the sigil */
        return lexer->token.text.bytes[0] == '$';
    return ahead.token.kind == '=' && lexer->token.kind != TOKEN_STRING;
}

/* Gives its name. */
static Token skip_declaration(Lexer *lexer)
{
    while (lexer->token.kind != TOKEN_GLOBAL && lexer->token.kind != TOKEN_END)
        lexer_next(lexer);
    Token name = lexer_take(lexer, TOKEN_GLOBAL, "a name");
    while (!at_top_level(lexer)) {
        if (lexer->token.kind == '(')
            lexer_skip_brackets(lexer);
        else
            lexer_next(lexer);
    }
    return name;
}

void parse_declaration(Parser *p, void (*parse)(Parser *p))
{
    Location start = p->lexer.token.location;
    uint32_t function_count = p->module->functions.count;
    uint32_t variable_count = p->module->globals.count;
    uint32_t metadata_use_count = p->metadata_uses.count;
    if (try_to_parse(p, parse))
        return;

    Diagnostic *diagnostic = &p->c->diagnostic;
    Text message = {.arena = &p->c->module};
    text_put(&message, diagnostic->message);
    Refusal *refusal = ARENA_NEW(&p->c->module, Refusal);
    *refusal = (Refusal){diagnostic->location, text_terminated(&message)};
    diagnostic->kind = DIAG_NONE;

    p->module->functions.count = function_count;
    p->module->globals.count = variable_count;
    p->metadata_uses.count = metadata_use_count;
    p->values.count = 0;
    p->fields.count = 0;
    p->depth = 0;
    parser_forget_unfinished_types(p);
    lexer_seek(&p->lexer, start);
    Token name = skip_declaration(&p->lexer);
    Symbol *symbol = parser_symbol(p, &name);
    /* A definition that clashes with another is at fault whether it is used or not. */
    if (symbol->defined && symbol->definition != name.location)
        diag_fail(p->c, DIAG_UNSUPPORTED, refusal->location, "%s", refusal->message);
    if (symbol->callee == CALLEE_FUNCTION) /* each call of an intrinsic is judged on its own */
        symbol->refusal = refusal;
    symbol->defined = symbol->callee == CALLEE_FUNCTION;
}

void parser_refuse_if_used(Parser *p, const Symbol *symbol)
{
    if (symbol->call_location || symbol->is_named_as_value)
        diag_fail(p->c, DIAG_UNSUPPORTED, symbol->refusal->location, "%s", symbol->refusal->message);
}
