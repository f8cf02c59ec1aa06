/* Parsing inline assembly. Its text is only kept here, and is read when its operands have registers. */
#include "frontend/text/assembly.h"

#include "ir/assembly.h"

static LocatedText parse_located_string(Parser *p, Arena *arena)
{
    const char *start = lexer_token_start(&p->lexer) + 1;
    const char *end = p->lexer.at - 1;
    Token token = lexer_take(&p->lexer, TOKEN_STRING, "a string");
    return located_unescape(arena, (String){start, (size_t)(end - start)}, token.location + 1);
}

static void parse_arguments(Parser *p)
{
    lexer_expect(&p->lexer, '(');
    if (lexer_accept(&p->lexer, ')'))
        return;
    do {
        IrParameter parameter = {.type = parse_type(p)};
        parse_parameter_attributes(p, &parameter);
        parse_operand(p, parameter.type);
    } while (lexer_accept(&p->lexer, ','));
    lexer_expect(&p->lexer, ')');
}

IrValue *parse_assembly_call(Parser *p, const IrType *type, Location location)
{
    Lexer *lexer = &p->lexer;
    Arena *arena = p->function->arena;
    lexer_expect_word(lexer, "asm");
    bool has_side_effects = lexer_accept_word(lexer, "sideeffect");
    lexer_accept_word(lexer, "alignstack"); /* the stack is always aligned */
    if (lexer_at_word(lexer, "inteldialect") || lexer_at_word(lexer, "unwind"))
        diag_fail(p->c, DIAG_UNSUPPORTED, lexer->token.location, "inline assembly that is '%.*s'",
                  STRING_ARGUMENTS(lexer->token.text));
    LocatedText text = parse_located_string(p, arena);
    lexer_expect(lexer, ',');
    LocatedText constraints = parse_located_string(p, arena);
    const IrAssembly *assembly = ir_new_assembly(p->c, arena, text, constraints, has_side_effects);
    parse_arguments(p);
    parse_call_attributes(p, NULL);
    if (lexer->token.kind == '[')
        diag_fail(p->c, DIAG_UNSUPPORTED, lexer->token.location, "operand bundles");
    IrValue *call = parser_build(p, IR_INTRINSIC, type, location);
    ir_set_assembly(call, assembly);
    return call;
}

void parse_module_assembly(Parser *p)
{
    lexer_expect_word(&p->lexer, "asm");
    LocatedText text = parse_located_string(p, &p->c->module);
    bool is_in_comment = false;
    for (size_t i = 0; i < text.text.length; i++) {
        String rest = {text.text.bytes + i, text.text.length - i};
        char byte = rest.bytes[0];
        if (byte == '\n')
            is_in_comment = false;
        else if (byte == ';' || byte == '#' || string_starts_with(rest, STRING("//")))
            is_in_comment = true;
        else if (!is_in_comment && byte != ' ' && byte != '\t' && byte != '\r')
            diag_fail(p->c, DIAG_UNSUPPORTED, located_place(&text, rest.bytes),
                      "module-level inline assembly; put it in a .s file of its own");
    }
}
