/* Parsing aliases: further names for a function, or for a place in a variable.
 *
 * An alias becomes a declaration whose symbol has an `aliasee`, and the object defines it by that. The
 * module's own uses go straight to the aliasee, unless the linker may replace one of the two. */
#include "frontend/text/calls.h"

struct Alias {
    Symbol *symbol;
    IrSymbol meaning;
    IrValue *written;    /* the aliasee as the text has it */
    const IrType *type;  /* of the variable that it names; NULL for a function */
    IrAliasee resolved;  /* `base` is NULL until then */
    bool is_in_progress; /* it is being resolved */
};

/* An expression has no type before it, though its operands show what that is. */
static const IrType *expression_type(Parser *p)
{
    Lexer *lexer = &p->lexer;
    Lexer start = *lexer;
    bool is_cast = !lexer_at_word(lexer, "getelementptr");
    while (lexer->token.kind == TOKEN_WORD) {
        bool has_range = lexer_at_word(lexer, "inrange");
        lexer_next(lexer);
        if (has_range)
            lexer_skip_brackets(lexer);
    }
    lexer_expect(lexer, '(');
    if (!is_cast) {
        parser_skip_type(p);
        lexer_expect(lexer, ',');
    }
    while (is_cast && lexer->token.kind != TOKEN_END && !lexer_accept_word(lexer, "to")) {
        if (lexer->token.kind == '(')
            lexer_skip_brackets(lexer);
        else
            lexer_next(lexer);
    }
    const IrType *type = parse_type(p);
    *lexer = start;
    return type;
}

/* NULL for a function's type. */
static const IrType *parse_named_type(Parser *p)
{
    Location start = p->lexer.token.location;
    p->at_callee_type = true;
    p->function_type = (FunctionType){0};
    const IrType *type = parse_type_or_void(p);
    p->at_callee_type = false;
    if (p->function_type.is_given)
        return NULL;
    if (type->kind == IR_TYPE_VOID)
        diag_fail(p->c, DIAG_INVALID, start, "only a function's result can be void");
    return type;
}

void parse_alias(Parser *p, const Token *name, SymbolPrefix prefix)
{
    Lexer *lexer = &p->lexer;
    if (prefix.linkage == IR_LINKAGE_EXTERN_WEAK || prefix.linkage == IR_LINKAGE_COPY)
        diag_fail(p->c, DIAG_INVALID, prefix.location, "an alias cannot have this linkage");
    Alias *alias = ARENA_NEW(&p->c->module, Alias);
    alias->symbol = parser_define_symbol(p, name);
    alias->symbol->alias = alias;
    alias->meaning = parser_make_symbol(p, prefix, alias->symbol->name, name->location);
    alias->type = parse_named_type(p);
    lexer_expect(lexer, ',');
    const IrType *pointer = lexer->token.kind == TOKEN_WORD ? expression_type(p) : parse_type(p);
    if (pointer->kind != IR_TYPE_POINTER)
        diag_fail(p->c, DIAG_INVALID, name->location, "an alias stands for a pointer");
    alias->written = parse_constant(p, pointer);
    if (lexer_accept(lexer, ',')) {
        parser_accept_keyword(p, IR_PLACE_SUFFIX); /* which refuses a partition */
        lexer_fail_expected(lexer, "the end of the alias");
    }
    ARRAY_PUSH(&p->c->module, p->aliases, alias);
}

/* ---- What each stands for ---- */

static _Noreturn void fail_alias(Parser *p, const Alias *alias, DiagnosticKind kind, const char *fault)
{
    diag_fail(p->c, kind, alias->meaning.location, "the alias '@%.*s' %s",
              STRING_ARGUMENTS(alias->meaning.name), fault);
}

static uint64_t constant_offset(Parser *p, const Alias *alias, const IrValue *address)
{
    const IrType *type = address->memory.type;
    uint64_t offset = 0;
    for (uint32_t i = 1; i < address->operand_count; i++) {
        const IrValue *index = address->operands[i];
        if (index->op != IR_CONSTANT || index->type->bits > 64)
            fail_alias(p, alias, DIAG_UNSUPPORTED, "has an index that is no literal of up to 64 bits");
        uint64_t number = (uint64_t)bits_sign_extend((uint64_t)index->bits, index->type->bits);
        if (i == 1) { /* the first index counts whole objects */
            offset += number * type->size;
            continue;
        }
        if (!ir_type_has_members(type) || (type->kind == IR_TYPE_STRUCT && number >= type->count))
            fail_alias(p, alias, DIAG_INVALID, "has an index that its type has no member for");
        offset += ir_type_member_offset(type, number);
        type = ir_type_member(type, number);
    }
    return offset;
}

static bool is_definition(const IrValue *base)
{
    return base->op == IR_FUNCTION ? ir_is_defined(base->callee) : base->global->initializer != NULL;
}

/* This recurses along a chain of aliases, which counts as the nesting of one constant. */
static IrAliasee resolve(Parser *p, Alias *alias)
{
    if (alias->resolved.base)
        return alias->resolved;
    if (alias->is_in_progress)
        fail_alias(p, alias, DIAG_INVALID, "stands for itself");
    alias->is_in_progress = true;
    uint64_t offset = 0;
    const IrValue *value = alias->written;
    while (value->op == IR_ADDRSPACECAST || value->op == IR_GETELEMENTPTR) {
        if (value->op == IR_GETELEMENTPTR)
            offset += constant_offset(p, alias, value);
        value = value->operands[0];
    }
    if (value->op != IR_GLOBAL && value->op != IR_FUNCTION)
        fail_alias(p, alias, DIAG_UNSUPPORTED, "is not a symbol's address plus a constant");

    IrAliasee found = {value};
    Alias *next = ((const Symbol *)names_find(p->symbols, value->name))->alias;
    if (next && ir_is_replaceable(&next->meaning))
        fail_alias(p, alias, DIAG_INVALID, "stands for another that the linker may replace");
    if (next) {
        parser_descend(p);
        found = resolve(p, next);
        p->depth--;
    } else if (!is_definition(value)) {
        fail_alias(p, alias, DIAG_INVALID, "must stand for a definition");
    }
    found.offset += offset;
    if (found.base->op == IR_FUNCTION && found.offset)
        fail_alias(p, alias, DIAG_UNSUPPORTED, "points into the middle of a function");
    alias->resolved = found;
    return found;
}

static IrValue *new_expression(Parser *p, const Alias *alias, IrOpcode op, const IrType *type,
                               IrValue *pointer)
{
    IrValue *value = ir_new_value(&p->c->module, op, type, op == IR_GETELEMENTPTR ? 2 : 1);
    value->operands[0] = pointer;
    value->location = alias->meaning.location;
    return value;
}

/* In the form that ir_aliasee reads. It is shallow, however long the chain was. */
static IrValue *plain_aliasee(Parser *p, const Alias *alias)
{
    IrValue *value = (IrValue *)alias->resolved.base;
    if (alias->resolved.offset) {
        value = new_expression(p, alias, IR_GETELEMENTPTR, value->type, value);
        value->memory.type = p->module->i8;
        value->operands[1] = ir_constant(&p->c->module, p->module->i64, alias->resolved.offset);
    }
    if (value->type != alias->written->type)
        value = new_expression(p, alias, IR_ADDRSPACECAST, alias->written->type, value);
    return value;
}

/* ---- Their declarations. Each function gives the declaration's address. ---- */

static IrValue *declare_function(Parser *p, const Alias *alias)
{
    const IrFunction *original = alias->resolved.base->callee;
    IrFunction *function = parser_function_of(p, alias->symbol);
    *function = *original;
    function->symbol = alias->meaning;
    function->symbol.index = p->module->functions.count;
    function->blocks = (IrBlockArray){0};
    function->unread = NULL;
    function->address = NULL;
    function->is_kept = false;
    function->parameters.items = NULL;
    function->parameters.count = function->parameters.capacity = 0;
    ARRAY_EACH (i, original->parameters) {
        ARRAY_PUSH(&p->c->module, function->parameters, original->parameters.items[i]);
        ARRAY_LAST(function->parameters).value = NULL;
    }
    ARRAY_PUSH(&p->c->module, p->module->functions, function);
    return ir_take_address(function);
}

static IrValue *declare_variable(Parser *p, const Alias *alias)
{
    IrGlobal *global = ARENA_NEW(&p->c->module, IrGlobal);
    global->symbol = alias->meaning;
    global->symbol.index = p->module->globals.count;
    global->type = alias->type ? alias->type : p->module->i8;
    global->space = alias->written->type->space;
    global->align = 1;
    global->address = ir_new_value(&p->c->module, IR_GLOBAL, alias->written->type, 0);
    global->address->global = global;
    ARRAY_PUSH(&p->c->module, p->module->globals, global);
    return global->address;
}

static void define(Parser *p, Alias *alias)
{
    const IrValue *base = alias->resolved.base;
    IrValue *aliasee = plain_aliasee(p, alias);
    alias->meaning.aliasee = aliasee;
    IrValue *used = aliasee;
    /* An object has no symbols for LDS. */
    if (base->type->space != SPACE_LDS) {
        bool is_code = base->op == IR_FUNCTION && aliasee == base;
        IrValue *own = is_code ? declare_function(p, alias) : declare_variable(p, alias);
        const IrSymbol *original = base->op == IR_FUNCTION ? &base->callee->symbol : &base->global->symbol;
        if (ir_is_replaceable(&alias->meaning) || ir_is_replaceable(original))
            used = own;
    }
    IrValue *address = alias->symbol->address;
    if (address && address->type != used->type)
        diag_fail(p->c, DIAG_INVALID, address->location, "'@%.*s' has the type %s, not %s",
                  STRING_ARGUMENTS(alias->meaning.name), ir_type_text(p->c, used->type),
                  ir_type_text(p->c, address->type));
    if (address)
        *address = *used;
    else
        alias->symbol->address = used;
}

void parser_resolve_aliases(Parser *p)
{
    ARRAY_EACH (i, p->aliases)
        resolve(p, p->aliases.items[i]);
    ARRAY_EACH (i, p->aliases)
        define(p, p->aliases.items[i]);
}
