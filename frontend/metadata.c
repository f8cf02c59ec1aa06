/* Metadata. Almost all of it is skipped; the few tuples that matter are read when the file has ended. */
#include "frontend/parser.h"

/* Skips !0, !"text", !{...} or !DIThing(...). Gives where a tuple's brace is. */
static Location skip_node(Lexer *lexer)
{
    lexer_accept_word(lexer, "distinct");
    bool unnamed = lexer_take(lexer, TOKEN_METADATA, "metadata").text.length == 0;
    Location brace = unnamed && lexer->token.kind == '{' ? lexer->token.location : NO_LOCATION;
    if (unnamed ? !lexer_accept(lexer, TOKEN_STRING) : lexer->token.kind == '(')
        lexer_skip_brackets(lexer);
    return brace;
}

void parse_attachment(Parser *p, IrFunction *function, IrValue *instruction)
{
    Token kind = lexer_take(&p->lexer, TOKEN_METADATA, "a metadata attachment such as !dbg");
    if ((function && token_is(&kind, "reqd_work_group_size")) || (instruction && token_is(&kind, "fpmath")))
        ARRAY_PUSH(&p->c->module, p->metadata_uses,
                   (MetadataUse){p->lexer.token.location, function, instruction});
    for (size_t i = 0; instruction && kind.text.length > sizeof kind.head && i < COUNT_OF(ir_attachments);
         i++)
        if (lexer_head((String){ir_attachments[i].name, sizeof kind.head}) == kind.head &&
            string_equal(kind.text, string_from(ir_attachments[i].name)))
            instruction->flags |= ir_attachments[i].flag;
    skip_node(&p->lexer);
}

void parse_metadata_definition(Parser *p)
{
    String name = lexer_take(&p->lexer, TOKEN_METADATA, "metadata").text;
    lexer_expect(&p->lexer, '=');
    Location brace = skip_node(&p->lexer);
    if (string_equal(STRING("llvm.module.flags"), name)) {
        p->module_flags = brace;
    } else if (brace && !names_find(p->metadata, name)) {
        Location *place = ARENA_NEW(&p->c->module, Location);
        *place = brace;
        names_add(&p->c->module, &p->metadata, name, place);
    }
}

/* From a tuple, or a reference to one, to its first member. */
static void enter_tuple(Parser *p, Location node)
{
    Lexer *lexer = &p->lexer;
    lexer_seek(lexer, node);
    Token reference = lexer_take(lexer, TOKEN_METADATA, "metadata");
    if (reference.text.length) {
        const Location *brace = names_find(p->metadata, reference.text);
        if (!brace)
            diag_fail(p->c, DIAG_INVALID, reference.location, "no metadata tuple is named '!%.*s'",
                      STRING_ARGUMENTS(reference.text));
        lexer_seek(lexer, *brace);
    }
    lexer_expect(lexer, '{');
}

static uint32_t parse_integer_member(Parser *p, uint32_t limit, const char *what)
{
    lexer_take(&p->lexer, TOKEN_TYPE, "an integer type");
    uint32_t value = (uint32_t)lexer_unsigned(&p->lexer, limit, what);
    lexer_accept(&p->lexer, ',');
    return value;
}

static bool allows_relaxed_result(Parser *p)
{
    enum { BITS_OF_2_5 = 0x40200000 };
    lexer_take(&p->lexer, TOKEN_TYPE, "float");
    Uint128 ulps = parse_number(p, ir_type_float(p->module, IR_TYPE_FLOAT));
    return ulps >= BITS_OF_2_5 && ulps <= INT32_MAX;
}

static void read_module_flag(Parser *p)
{
    Lexer *lexer = &p->lexer;
    parse_integer_member(p, UINT32_MAX, "a module flag's behaviour");
    lexer_take(lexer, TOKEN_METADATA, "a module flag's name");
    String name = lexer_take(lexer, TOKEN_STRING, "a module flag's name").text;
    if (!string_equal(name, STRING("amdhsa_code_object_version")) &&
        !string_equal(name, STRING("amdgpu_code_object_version")))
        return;
    lexer_expect(lexer, ',');
    uint32_t version = parse_integer_member(p, 600, "a code object version") / 100;
    /* Code for an older version runs as it is, unless it reads the hidden arguments, which have moved. */
    if (version >= 5)
        p->module->code_object_version = version;
    else
        p->old_version = version;
}

void parser_apply_metadata(Parser *p)
{
    if (p->old_version && p->implicit_argument_use)
        diag_fail(p->c, DIAG_UNSUPPORTED, p->implicit_argument_use,
                  "the hidden arguments of code object version %u; compile with -mcode-object-version=5",
                  p->old_version);
    ARRAY_EACH (i, p->metadata_uses) {
        const MetadataUse *use = &p->metadata_uses.items[i];
        enter_tuple(p, use->node);
        if (use->instruction)
            use->instruction->flags |= IR_INEXACT | (allows_relaxed_result(p) ? IR_RELAXED : 0);
        else
            for (int axis = 0; axis < 3; axis++)
                use->function->required_group_size[axis] =
                    parse_integer_member(p, LIMIT_GROUP_SIZE, "a work-group size");
    }
    p->metadata_uses.count = 0;
}

void parser_apply_module_flags(Parser *p)
{
    Lexer *lexer = &p->lexer;
    if (!p->module_flags)
        return;
    lexer_seek(lexer, p->module_flags + 1);
    while (lexer->token.kind == TOKEN_METADATA) {
        Location flag = lexer->token.location;
        skip_node(lexer);
        lexer_accept(lexer, ',');
        Lexer resume = *lexer;
        enter_tuple(p, flag);
        read_module_flag(p);
        *lexer = resume;
    }
}
