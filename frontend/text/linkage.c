/* Parsing the words around a variable or function that concern its symbol: linkage, visibility, section and
 * comdat. Each must stand where LLVM wants it, so that a misplaced one is an error. */
#include "frontend/text/parser.h"

SymbolPrefix parse_symbol_prefix(Parser *p)
{
    SymbolPrefix prefix = {.location = p->lexer.token.location};
    const IrAnnotation *linkage = parser_accept_keyword(p, IR_PLACE_LINKAGE);
    const IrAnnotation *preemption = parser_accept_keyword(p, IR_PLACE_PREEMPTION);
    const IrAnnotation *visibility = parser_accept_keyword(p, IR_PLACE_VISIBILITY);
    parser_accept_keyword(p, IR_PLACE_STORAGE);
    if (linkage)
        prefix.linkage = (IrLinkage)linkage->argument;
    if (visibility)
        prefix.visibility = (Visibility)visibility->argument;
    prefix.dso_local = preemption && preemption->argument;
    return prefix;
}

IrSymbol parser_make_symbol(Parser *p, SymbolPrefix prefix, String name, Location location)
{
    /* clang-format off */
    static const IrSymbol meanings[] = {
        [IR_LINKAGE_UNSTATED]     = {.linkage = LINKAGE_EXTERNAL},
        [IR_LINKAGE_EXTERNAL]     = {.linkage = LINKAGE_EXTERNAL},
        [IR_LINKAGE_COPY]         = {.linkage = LINKAGE_EXTERNAL},
        [IR_LINKAGE_INTERNAL]     = {.linkage = LINKAGE_INTERNAL},
        [IR_LINKAGE_EXTERN_WEAK]  = {.linkage = LINKAGE_WEAK},
        [IR_LINKAGE_WEAK]         = {.linkage = LINKAGE_WEAK},
        [IR_LINKAGE_WEAK_ODR]     = {.linkage = LINKAGE_WEAK, .is_odr = true},
        [IR_LINKAGE_LINKONCE]     = {.linkage = LINKAGE_WEAK, .is_discardable = true},
        [IR_LINKAGE_LINKONCE_ODR] = {.linkage = LINKAGE_WEAK, .is_odr = true, .is_discardable = true},
    };
    /* clang-format on */
    if (prefix.linkage == IR_LINKAGE_APPENDING)
        diag_fail(p->c, DIAG_UNSUPPORTED, prefix.location, "appending linkage, which no object file has");
    IrSymbol symbol = meanings[prefix.linkage];
    symbol.name = name;
    symbol.location = location;
    symbol.visibility = prefix.visibility;
    /* A weak reference may be null, which lies in no object. */
    bool is_in_this_object =
        symbol.visibility != VISIBILITY_DEFAULT && prefix.linkage != IR_LINKAGE_EXTERN_WEAK;
    symbol.dso_local = prefix.dso_local || symbol.linkage == LINKAGE_INTERNAL || is_in_this_object;
    return symbol;
}

/* ---- Comdats ---- */

bool parser_at_comdat_name(const Parser *p)
{
    return p->lexer.token.kind == TOKEN_WORD && p->lexer.token.text.bytes[0] == '$';
}

static Comdat *find_comdat(Parser *p, String name, Location location)
{
    if (name.length > 1 && name.bytes[0] == 1) /* a symbol's name has lost this mark already */
        name = string_after(name, 1);
    Comdat *comdat = names_find(p->comdats, name);
    if (comdat)
        return comdat;
    comdat = ARENA_NEW(&p->c->module, Comdat);
    *comdat = (Comdat){name, location};
    names_add(&p->c->module, &p->comdats, name, comdat);
    ARRAY_PUSH(&p->c->module, p->comdat_list, comdat);
    return comdat;
}

static Comdat *parse_comdat_name(Parser *p)
{
    if (!parser_at_comdat_name(p))
        lexer_fail_expected(&p->lexer, "a comdat's name");
    Token word = lexer_take(&p->lexer, TOKEN_WORD, "a comdat's name");
    String name = string_after(word.text, 1);
    if (!name.length)
        name = lexer_take(&p->lexer, TOKEN_STRING, "a comdat's name").text;
    return find_comdat(p, name, word.location);
}

/* With no name in brackets, it has that of its symbol. */
static void parse_comdat_use(Parser *p, const IrSymbol *symbol)
{
    if (lexer_accept(&p->lexer, '(')) {
        parse_comdat_name(p);
        lexer_expect(&p->lexer, ')');
    } else if (symbol->name.length) {
        find_comdat(p, symbol->name, symbol->location);
    }
}

void parser_check_comdats(Parser *p)
{
    ARRAY_EACH (i, p->comdat_list) {
        const Comdat *comdat = p->comdat_list.items[i];
        if (!comdat->defined)
            diag_fail(p->c, DIAG_INVALID, comdat->location, "the comdat '$%.*s' is not defined",
                      STRING_ARGUMENTS(comdat->name));
    }
}

void parse_comdat_definition(Parser *p)
{
    static const Word in_elf[] = {"any", "nodeduplicate"};
    static const Word others[] = {"exactmatch", "largest", "samesize"};
    Lexer *lexer = &p->lexer;
    parse_comdat_name(p)->defined = true;
    lexer_expect(lexer, '=');
    lexer_expect_word(lexer, "comdat");
    Token kind = lexer->token;
    if (LEXER_ACCEPT_AMONG(lexer, others) >= 0)
        diag_fail(p->c, DIAG_UNSUPPORTED, kind.location, "the comdat kind '%.*s', which ELF does not have",
                  STRING_ARGUMENTS(kind.text));
    if (LEXER_ACCEPT_AMONG(lexer, in_elf) < 0)
        lexer_fail_expected(lexer, "a comdat kind such as any");
}

/* ---- Suffixes ---- */

const IrAnnotation *parser_accept_suffix(Parser *p, IrSymbol *symbol, uint32_t *align)
{
    const IrAnnotation *row = parser_accept_keyword(p, IR_PLACE_SUFFIX);
    if (!row)
        return NULL;
    if (row->syntax == IR_SYNTAX_COMDAT) {
        parse_comdat_use(p, symbol);
        return row;
    }
    KeywordValue value;
    parse_keyword_value(p, row, &value);
    if (row->field == IR_FIELD_ALIGNMENT)
        *align = (uint32_t)value.number;
    /* "llvm.metadata" is no section. It marks data that only passes read, and a copy of that does no harm. */
    if (row->field == IR_FIELD_SECTION && !string_equal(value.text, STRING("llvm.metadata")))
        symbol->section = value.text;
    return row;
}

void parse_function_suffixes(Parser *p, IrFunction *function)
{
    const IrAnnotation *previous = NULL;
    for (;;) {
        Location location = p->lexer.token.location;
        const IrAnnotation *row = parser_accept_suffix(p, &function->symbol, &function->align);
        if (!row)
            return;
        if (previous && row <= previous)
            diag_fail(p->c, DIAG_INVALID, location, "'%s' cannot come after '%s'", row->name, previous->name);
        previous = row;
    }
}
