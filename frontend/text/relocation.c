/* A constant that the linker fills in is the value of a symbol. The symbol becomes a variable's declaration:
 *
 *     reloc.constant(metadata !{!"offset"})    =>    reloc.constant(ptr addrspace(1) @offset)
 *
 * The name is usually in a node at the end of the file, so the operand is filled in later. */
#include "frontend/text/relocation.h"

IrValue *parse_relocated_constant(Parser *p, const IrType *type, Location location)
{
    static const IrAnnotation row = {"llvm.amdgcn.reloc.constant", IR_PLACE_ATTACHMENT,
                                     .field = IR_FIELD_RELOCATION};
    Lexer ahead = p->lexer;
    if (!lexer_accept(&ahead, '(') || !lexer_accept_word(&ahead, "metadata"))
        return NULL;
    p->lexer = ahead;
    Location node = p->lexer.token.location;
    parser_skip_node(p);
    lexer_expect(&p->lexer, ')');
    parse_call_attributes(p, NULL);

    parser_push(p, ir_constant(&p->c->module, ir_type_pointer(p->module, SPACE_GLOBAL), 0));
    IrValue *call = parser_build(p, IR_INTRINSIC, type, location);
    call->intrinsic = IR_amdgcn_reloc_constant;
    ARRAY_PUSH(&p->c->module, p->metadata_uses, (MetadataUse){&row, node, call});
    return call;
}

static void declare_variable(Parser *p, const Token *name)
{
    Symbol *symbol = parser_define_symbol(p, name);
    IrGlobal *global = ARENA_NEW(&p->c->module, IrGlobal);
    *global = (IrGlobal){.type = p->module->i32, .space = SPACE_GLOBAL, .align = 1};
    SymbolPrefix prefix = {name->location, IR_LINKAGE_EXTERNAL};
    global->symbol = parser_make_symbol(p, prefix, symbol->name, name->location);
    global->symbol.index = p->module->globals.count;
    global->address = parser_address_of(p, symbol, name, ir_type_pointer(p->module, SPACE_GLOBAL));
    global->address->global = global;
    ARRAY_PUSH(&p->c->module, p->module->globals, global);
}

void parser_name_relocation(Parser *p, const Tuple *tuple, IrValue *call)
{
    String text = parser_string_member(p, tuple, 0);
    Token name = {.kind = TOKEN_GLOBAL, .text = text, .location = call->location, .quoted = true};
    if (p->is_late || !text.length || string_starts_with(text, STRING("llvm.")))
        diag_fail(p->c, DIAG_INVALID, call->location, "'%.*s' cannot be a symbol here",
                  STRING_ARGUMENTS(text));
    const Symbol *symbol = parser_symbol(p, &name);
    if (!symbol->defined)
        declare_variable(p, &name);
    IrValue *address = symbol->address;
    if (!address || address->op != IR_GLOBAL || address->type != call->operands[0]->type)
        diag_fail(p->c, DIAG_UNSUPPORTED, call->location,
                  "'@%.*s' names a relocated constant, so it can only be a variable in global memory",
                  STRING_ARGUMENTS(text));
    call->operands[0] = address;
}
