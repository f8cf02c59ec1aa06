/* llvm.read_register. The one register that means something to a program is exec, and that is a ballot:
 *
 *     read_register.i32(metadata !{!"exec_hi"})    =>    trunc (lshr (ballot.i64 true), 32)
 *
 * The name is usually in a node at the end of the file, so the shift's count is filled in later. */
#include "frontend/text/unsupported.h"

static IrValue *append(Parser *p, IrValue *value)
{
    return ir_insert(ARRAY_LAST(p->function->blocks), NULL, value);
}

IrValue *parse_register_read(Parser *p, const IrType *type, Location location)
{
    static const IrAnnotation row = {"llvm.read_register", IR_PLACE_ATTACHMENT, .field = IR_FIELD_REGISTER};
    Lexer *lexer = &p->lexer;
    const IrModule *module = p->module;
    lexer_expect(lexer, '(');
    if (!lexer_accept_word(lexer, "metadata"))
        lexer_fail_expected(lexer, "metadata that names a register");
    Location node = lexer->token.location;
    parser_skip_node(p);
    lexer_expect(lexer, ')');
    parse_call_attributes(p, NULL);
    if (type != module->i32 && type != module->i64)
        diag_fail(p->c, DIAG_INVALID, location, "llvm.read_register returns i32 or i64");

    parser_push(p, ir_constant(&p->c->module, module->i1, true));
    IrValue *exec = append(p, parser_build(p, IR_INTRINSIC, module->i64, location));
    exec->intrinsic = IR_amdgcn_ballot;
    parser_push(p, exec);
    parser_push(p, ir_constant(&p->c->module, module->i64, 0));
    IrValue *read = parser_build(p, IR_LSHR, module->i64, location);
    if (type == module->i32) {
        parser_push(p, append(p, read));
        read = parser_build(p, IR_TRUNC, type, location);
    }
    ARRAY_PUSH(&p->c->module, p->metadata_uses, (MetadataUse){&row, node, read});
    return read;
}

void parser_name_register(Parser *p, const Tuple *tuple, IrValue *read)
{
    String name = parser_string_member(p, tuple, 0);
    bool is_whole = string_equal(name, STRING("exec"));
    bool is_high = string_equal(name, STRING("exec_hi"));
    if (!is_whole && !is_high && !string_equal(name, STRING("exec_lo")))
        diag_fail(p->c, DIAG_UNSUPPORTED, read->location,
                  "reading the register '%.*s'; only exec, exec_lo and exec_hi can be read",
                  STRING_ARGUMENTS(name));
    if (is_whole != (read->type == p->module->i64))
        diag_fail(p->c, DIAG_INVALID, read->location, "the register '%.*s' has %u bits",
                  STRING_ARGUMENTS(name), is_whole ? 64 : 32);
    if (is_high)
        read->operands[0]->operands[1] = ir_constant(&p->c->module, p->module->i64, 32);
}
