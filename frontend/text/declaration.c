/* Declarations that are beyond the subset. Front ends declare much that they never use, so such a declaration
 * is skipped, and its refusal waits until something names its symbol. */
#include "frontend/text/calls.h"

struct Refusal {
    Location location;
    const char *message;
};

/* Gives false if it is refused. Any other failure goes on its way, and so does nesting too deep. */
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
    if (diagnostic->kind != DIAG_UNSUPPORTED || p->depth > LIMIT_NESTING)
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

void parser_skip_to_top_level(Parser *p)
{
    Lexer *lexer = &p->lexer;
    while (!at_top_level(lexer)) {
        if (lexer->token.kind == '(')
            lexer_skip_brackets(lexer);
        else
            lexer_next(lexer);
    }
}

const Refusal *parser_try(Parser *p, void (*parse)(Parser *p))
{
    Location start = p->lexer.token.location;
    if (try_to_parse(p, parse))
        return NULL;
    Diagnostic *diagnostic = &p->c->diagnostic;
    Text message = {.arena = &p->c->module};
    text_put(&message, diagnostic->message);
    Refusal *refusal = ARENA_NEW(&p->c->module, Refusal);
    *refusal = (Refusal){diagnostic->location, text_terminated(&message)};
    diagnostic->kind = DIAG_NONE;

    p->values.count = 0;
    p->fields.count = 0;
    p->depth = 0;
    parser_refuse_unfinished_types(p, refusal);
    lexer_seek(&p->lexer, start);
    return refusal;
}

void parser_refuse(Parser *p, const Refusal *refusal)
{
    diag_fail(p->c, DIAG_UNSUPPORTED, refusal->location, "%s", refusal->message);
}

void parse_declaration(Parser *p, void (*parse)(Parser *p))
{
    uint32_t function_count = p->module->functions.count;
    uint32_t variable_count = p->module->globals.count;
    uint32_t metadata_use_count = p->metadata_uses.count;
    uint32_t group_use_count = p->group_uses.count;
    const Refusal *refusal = parser_try(p, parse);
    if (!refusal)
        return;
    p->module->functions.count = function_count;
    p->module->globals.count = variable_count;
    p->metadata_uses.count = metadata_use_count;
    p->group_uses.count = group_use_count;

    while (p->lexer.token.kind != TOKEN_GLOBAL && p->lexer.token.kind != TOKEN_END)
        lexer_next(&p->lexer);
    Token name = lexer_take(&p->lexer, TOKEN_GLOBAL, "a name");
    parser_skip_to_top_level(p);
    Symbol *symbol = parser_symbol(p, &name);
    /* A definition that clashes with another is at fault whether it is used or not. */
    if (symbol->defined && symbol->definition != name.location)
        parser_refuse(p, refusal);
    if (symbol->callee == CALLEE_FUNCTION) /* each call of an intrinsic is judged on its own */
        symbol->refusal = refusal;
    symbol->defined = symbol->callee == CALLEE_FUNCTION;
}

static bool is_used(const Symbol *symbol)
{
    return symbol->call_location || symbol->is_named_as_value;
}

bool parser_is_used(const Parser *p, const IrFunction *function)
{
    const Symbol *symbol = names_find(p->symbols, function->symbol.name);
    return !symbol || is_used(symbol); /* the callee of indirect calls has no name in the text */
}

void parser_refuse_if_used(Parser *p, const Symbol *symbol)
{
    if (is_used(symbol))
        parser_refuse(p, symbol->refusal);
}
