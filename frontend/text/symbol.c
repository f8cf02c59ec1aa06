/* Module-level names: variables, functions and intrinsics. */
#include "frontend/text/calls.h"

/* A symbol is known by the name that it will have in the object, so two spellings of that are one symbol. */
static String object_name(Parser *p, const Token *name)
{
    uint64_t number;
    if (!name->quoted && lexer_decimal(name->text, &number)) {
        Text text = {.arena = &p->c->module};
        text_put(&text, "__unnamed_");
        text_unsigned(&text, number + 1);
        return text_view(&text);
    }
    if (name->quoted && memchr(name->text.bytes, 0, name->text.length))
        diag_fail(p->c, DIAG_INVALID, name->location, "a name cannot hold a zero byte");
    if (name->text.length > 1 && name->text.bytes[0] == 1) /* LLVM's mark for "do not mangle" */
        return (String){name->text.bytes + 1, name->text.length - 1};
    return name->text;
}

static Symbol *find_symbol(Parser *p, const Token *name)
{
    String key = object_name(p, name);
    Symbol *symbol = names_find(p->symbols, key);
    if (symbol)
        return symbol;
    Arena *arena = &p->c->module;
    symbol = ARENA_NEW(arena, Symbol);
    symbol->name = key;
    symbol->callee = string_starts_with(key, STRING("llvm.")) ? CALLEE_UNKNOWN : CALLEE_FUNCTION;
    names_add(arena, &p->symbols, key, symbol);
    ARRAY_PUSH(arena, p->symbol_list, symbol);
    return symbol;
}

/* A few intrinsics make up most calls, and they are found without hashing a whole name. */
Symbol *parser_symbol(Parser *p, const Token *name)
{
    String text = name->text;
    if (text.length < sizeof name->head || text.bytes[0] <= '9' || name->quoted)
        return find_symbol(p, name);
    uint64_t tail = lexer_head((String){text.bytes + text.length - sizeof tail, sizeof tail});
    Symbol **recent = &p->recent_symbols[lexer_hash(name->head + tail, SYMBOL_CACHE_BITS)];
    if (!*recent || !string_equal((*recent)->name, text))
        *recent = find_symbol(p, name);
    return *recent;
}

Symbol *parser_define_symbol(Parser *p, const Token *name)
{
    Symbol *symbol = parser_symbol(p, name);
    bool is_renamed = !string_equal(symbol->name, name->text);
    if (symbol->defined && is_renamed != symbol->is_renamed)
        diag_fail(p->c, DIAG_UNSUPPORTED, name->location,
                  "two symbols that would both be '%.*s' in the object", STRING_ARGUMENTS(symbol->name));
    if (symbol->defined)
        diag_fail(p->c, DIAG_INVALID, name->location, "'@%.*s' is defined twice",
                  STRING_ARGUMENTS(name->text));
    if (symbol->callee != CALLEE_FUNCTION)
        diag_fail(p->c, DIAG_UNSUPPORTED, name->location, "a definition of the reserved name '@%.*s'",
                  STRING_ARGUMENTS(name->text));
    symbol->defined = true;
    symbol->definition = name->location;
    symbol->is_renamed = is_renamed;
    return symbol;
}

IrValue *parser_use_global(Parser *p, const Token *name, const IrType *type)
{
    Symbol *symbol = parser_symbol(p, name);
    if (symbol->callee != CALLEE_FUNCTION)
        diag_fail(p->c, DIAG_INVALID, name->location, "an intrinsic has no address");
    symbol->is_named_as_value = true;
    return parser_address_of(p, symbol, name, type);
}

/* It is taken for a variable's until all symbols are known. */
IrValue *parser_address_of(Parser *p, Symbol *symbol, const Token *name, const IrType *type)
{
    if (!symbol->address) {
        symbol->address = ir_new_value(&p->c->module, IR_GLOBAL, type, 0);
        symbol->address->location = name->location;
        symbol->address->name = symbol->name;
    }
    if (symbol->address->type != type)
        diag_fail(p->c, DIAG_INVALID, name->location, "'@%.*s' has the type %s here, but %s earlier",
                  STRING_ARGUMENTS(name->text), ir_type_text(p->c, type),
                  ir_type_text(p->c, symbol->address->type));
    return symbol->address;
}

IrFunction *parser_function_of(Parser *p, Symbol *symbol)
{
    if (!symbol->function) {
        symbol->function = ARENA_NEW(&p->c->module, IrFunction);
        symbol->function->symbol.name = symbol->name;
    }
    return symbol->function;
}

static void finish_function(Parser *p, const Symbol *symbol)
{
    IrValue *address = symbol->address;
    symbol->function->is_kept = symbol->is_kept;
    if (!address)
        return;
    if (address->type != ir_type_pointer(p->module, SPACE_FLAT))
        diag_fail(p->c, DIAG_INVALID, address->location, "'@%.*s' is a function, so its type is ptr, not %s",
                  STRING_ARGUMENTS(symbol->name), ir_type_text(p->c, address->type));
    address->op = IR_FUNCTION;
    address->callee = symbol->function;
    symbol->function->address = address;
}

void parser_check_symbols(Parser *p)
{
    ARRAY_EACH (i, p->symbol_list) {
        const Symbol *symbol = p->symbol_list.items[i];
        if (!symbol->defined && (symbol->address || symbol->function))
            diag_fail(p->c, DIAG_INVALID, symbol->address ? symbol->address->location : symbol->call_location,
                      "'@%.*s' is neither defined nor declared", STRING_ARGUMENTS(symbol->name));
        if (symbol->refusal)
            parser_refuse_if_used(p, symbol);
        else if (symbol->function && symbol->function->module)
            finish_function(p, symbol);
        else if (symbol->address && symbol->address->global)
            symbol->address->global->is_kept = symbol->is_kept;
    }
}
