/* llvm.read_register and llvm.write_register. Reading exec is a ballot, and the rest is inline assembly:
 *
 *     read_register.i32(metadata !{!"exec_hi"})     =>    trunc (lshr (ballot.i64 true), 32)
 *     write_register.i32(metadata !{!"m0"}, %x)     =>    asm sideeffect "s_mov_b32 m0, $0", "s"(%x)
 *
 * The name is usually in a node at the end of the file, so what depends on it is filled in later. */
#include "frontend/text/unsupported.h"

#include "ir/assembly.h"

typedef struct {
    const char *name;
    unsigned bits;
} NamedRegister;

static const NamedRegister registers[] = {
    {"exec", 64},         {"exec_lo", 32},         {"exec_hi", 32},         {"m0", 32},
    {"flat_scratch", 64}, {"flat_scratch_lo", 32}, {"flat_scratch_hi", 32},
};

static IrValue *append(Parser *p, IrValue *value)
{
    return ir_insert(ARRAY_LAST(p->function->blocks), NULL, value);
}

static IrValue *build_exec_read(Parser *p, const IrType *type, Location location)
{
    const IrModule *module = p->module;
    if (type != module->i32 && type != module->i64)
        diag_fail(p->c, DIAG_INVALID, location, "llvm.read_register returns i32 or i64");
    parser_push(p, ir_constant(&p->c->module, module->i1, true));
    IrValue *exec = append(p, parser_build(p, IR_INTRINSIC, module->i64, location));
    exec->intrinsic = IR_amdgcn_ballot;
    parser_push(p, exec);
    parser_push(p, ir_constant(&p->c->module, module->i64, 0));
    IrValue *read = parser_build(p, IR_LSHR, module->i64, location);
    if (type == module->i64)
        return read;
    parser_push(p, append(p, read));
    return parser_build(p, IR_TRUNC, type, location);
}

static IrValue *parse_write(Parser *p, const IrType *result, Location location)
{
    lexer_expect(&p->lexer, ',');
    IrParameter parameter = {.type = parse_type(p)};
    parse_parameter_attributes(p, &parameter);
    parse_operand(p, parameter.type);
    if (result->kind != IR_TYPE_VOID ||
        (parameter.type != p->module->i32 && parameter.type != p->module->i64))
        diag_fail(p->c, DIAG_INVALID, location, "llvm.write_register takes i32 or i64, and returns void");
    IrValue *write = parser_build(p, IR_INTRINSIC, result, location);
    write->intrinsic = IR_asm_with_memory;
    return write;
}

IrValue *parse_register_access(Parser *p, const Symbol *callee, const IrType *type, Location location)
{
    static const IrAnnotation row = {"a register's name", IR_PLACE_ATTACHMENT, .field = IR_FIELD_REGISTER};
    Lexer *lexer = &p->lexer;
    lexer_expect(lexer, '(');
    if (!lexer_accept_word(lexer, "metadata"))
        lexer_fail_expected(lexer, "metadata that names a register");
    Location node = lexer->token.location;
    parser_skip_node(p);
    bool writes = string_starts_with(callee->name, STRING("llvm.write"));
    IrValue *access = writes ? parse_write(p, type, location) : build_exec_read(p, type, location);
    lexer_expect(lexer, ')');
    parse_call_attributes(p, NULL);
    ARRAY_PUSH(&p->c->module, p->metadata_uses, (MetadataUse){&row, node, access});
    return access;
}

/* Any error in it points to the call. */
static LocatedText text_at(Parser *p, const char *text, Location location)
{
    LocatedBuilder builder = {.text.arena = &p->c->module};
    located_put(&builder, string_from(text), location);
    return located_finish(&builder, location);
}

/* A write clobbers memory, since flat_scratch and m0 take part in addresses. */
static void make_move(Parser *p, IrValue *access, const NamedRegister *named, bool writes)
{
    Text text = {.arena = &p->c->module}, constraints = text;
    if (writes) {
        text_format(&text, "s_mov_b%u %s, $0", named->bits, named->name);
        text_format(&constraints, "s,~{%s},~{memory}", named->name);
    } else {
        text_format(&text, "s_mov_b%u $0, %s", named->bits, named->name);
        text_put(&constraints, "=s");
        access->op = IR_INTRINSIC;
        access->operand_count = 0;
    }
    LocatedText located_text = text_at(p, text_terminated(&text), access->location);
    LocatedText located_constraints = text_at(p, text_terminated(&constraints), access->location);
    ir_set_assembly(access, ir_new_assembly(p->c, &p->c->module, located_text, located_constraints, true));
}

static const NamedRegister *find_register(Parser *p, String name, Location location)
{
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if (string_equal(name, string_from(registers[i].name)))
            return &registers[i];
    diag_fail(p->c, DIAG_INVALID, location,
              "the register '%.*s'; only m0, exec, flat_scratch and their halves can be named",
              STRING_ARGUMENTS(name));
}

void parser_name_register(Parser *p, const Tuple *tuple, IrValue *access)
{
    String name = parser_string_member(p, tuple, 0);
    const NamedRegister *named = find_register(p, name, access->location);
    bool writes = access->type->kind == IR_TYPE_VOID;
    if ((writes ? access->operands[0] : access)->type->bits != named->bits)
        diag_fail(p->c, DIAG_INVALID, access->location, "the register '%s' has %u bits", named->name,
                  named->bits);
    if (!string_starts_with(name, STRING("exec")))
        make_move(p, access, named, writes);
    else if (writes)
        diag_fail(p->c, DIAG_UNSUPPORTED, access->location,
                  "writing '%s', by which the compiler routes lanes; use a branch, llvm.amdgcn.init.exec or "
                  "whole-wave mode",
                  named->name);
    else if (string_equal(name, STRING("exec_hi")))
        access->operands[0]->operands[1] = ir_constant(&p->c->module, p->module->i64, 32);
}
