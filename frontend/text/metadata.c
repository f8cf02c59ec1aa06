/* The syntax of metadata. Few nodes matter, so a node is passed over where it is written, and its text is
 * read only when something that is obeyed refers to it. */
#include "frontend/text/parser.h"

#include <stdlib.h>

/* LLVM allows space between the mark and the number. */
static bool accept_node_number(Lexer *lexer, const Token *mark, uint32_t *number)
{
    uint64_t value = mark->number;
    if (!mark->text.length && lexer->token.kind == TOKEN_NUMBER)
        value = lexer_unsigned(lexer, UINT32_MAX, "a metadata node's number");
    else if (value == NO_NUMBER && !lexer_decimal(mark->text, &value))
        return false;
    *number = (uint32_t)value;
    return true;
}

/* Passes a node, or only the opening of a tuple, for which it gives true. */
static bool skip_node_start(Lexer *lexer)
{
    Token mark = lexer_take(lexer, TOKEN_METADATA, "metadata");
    uint32_t number;
    if (accept_node_number(lexer, &mark, &number))
        return false;
    if (!mark.text.length && lexer_accept(lexer, TOKEN_STRING))
        return false;
    if (!mark.text.length && lexer_accept(lexer, '{'))
        return true;
    if (!mark.text.length || lexer->token.kind != '(')
        diag_fail(lexer->c, DIAG_INVALID, mark.location, "expected a metadata node such as !0 or !{}");
    lexer_skip_brackets(lexer);
    return false;
}

/* It is not built, so it may lie outside the subset. */
static void skip_typed_constant(Parser *p)
{
    Lexer *lexer = &p->lexer;
    parser_skip_type(p);
    if (lexer->token.kind == ',' || lexer->token.kind == '}')
        lexer_fail_expected(lexer, "a value");
    if (!lexer_accept(lexer, TOKEN_NUMBER) && !lexer_accept(lexer, TOKEN_GLOBAL))
        lexer_skip_item(lexer);
}

/* The same as skip_node_start, for a member of a tuple. */
static bool skip_member_start(Parser *p)
{
    if (p->lexer.token.kind == TOKEN_METADATA)
        return skip_node_start(&p->lexer);
    if (!lexer_accept_word(&p->lexer, "null"))
        skip_typed_constant(p);
    return false;
}

void parser_skip_node(Parser *p)
{
    Lexer *lexer = &p->lexer;
    lexer_accept_word(lexer, "distinct");
    bool is_first = skip_node_start(lexer);
    size_t open_tuples = is_first ? 1 : 0;
    while (open_tuples) {
        if (lexer_accept(lexer, '}')) {
            open_tuples--;
            is_first = false;
            continue;
        }
        if (!is_first && !lexer_accept(lexer, ','))
            lexer_fail_expected(lexer, "',' or '}'");
        is_first = skip_member_start(p);
        if (is_first)
            open_tuples++;
    }
}

void parse_metadata_definition(Parser *p)
{
    Lexer *lexer = &p->lexer;
    Token mark = lexer_take(lexer, TOKEN_METADATA, "metadata");
    uint32_t number;
    bool is_numbered = accept_node_number(lexer, &mark, &number);
    lexer_expect(lexer, '=');
    if (is_numbered)
        ARRAY_PUSH(&p->c->module, p->nodes, (NumberedNode){number, lexer->token.location});
    else
        parser_note_named_metadata(p, &mark);
    parser_skip_node(p);
}

static int compare_nodes(const void *first, const void *second)
{
    const NumberedNode *a = first;
    const NumberedNode *b = second;
    if (a->number == b->number)
        return 0;
    return a->number < b->number ? -1 : 1;
}

void parser_index_nodes(Parser *p)
{
    NumberedNode *nodes = p->nodes.items;
    bool is_sorted = true;
    for (uint32_t i = 1; i < p->nodes.count; i++)
        is_sorted &= nodes[i - 1].number < nodes[i].number;
    if (is_sorted)
        return;
    qsort(nodes, p->nodes.count, sizeof *nodes, compare_nodes);
    for (uint32_t i = 1; i < p->nodes.count; i++)
        if (nodes[i - 1].number == nodes[i].number)
            diag_fail(p->c, DIAG_INVALID, MAX(nodes[i - 1].text, nodes[i].text), "'!%u' is defined twice",
                      nodes[i].number);
}

/* ---- Reading a node ---- */

void parser_fail_shape(Parser *p, const IrAnnotation *row, Location location)
{
    diag_fail(p->c, DIAG_UNSUPPORTED, location, "this metadata does not have the form that '%s' takes",
              row->name);
}

/* Goes to the token after the mark of a node, following a reference. */
static void enter_node(Parser *p, const IrAnnotation *row, Location node)
{
    Lexer *lexer = &p->lexer;
    lexer_seek(lexer, node);
    Token mark = lexer->token;
    if (!lexer_accept(lexer, TOKEN_METADATA))
        parser_fail_shape(p, row, node);
    NumberedNode wanted;
    if (!accept_node_number(lexer, &mark, &wanted.number))
        return;
    const NumberedNode *found = NULL;
    if (p->nodes.count)
        found = bsearch(&wanted, p->nodes.items, p->nodes.count, sizeof wanted, compare_nodes);
    if (!found)
        diag_fail(p->c, DIAG_INVALID, node, "'!%u' is not defined", wanted.number);
    lexer_seek(lexer, found->text);
    lexer_accept_word(lexer, "distinct");
    lexer_next(lexer);
}

Tuple parser_read_tuple(Parser *p, const IrAnnotation *row, Location node)
{
    Lexer *lexer = &p->lexer;
    Tuple tuple = {row, node};
    enter_node(p, row, node);
    if (!lexer_accept(lexer, '{'))
        parser_fail_shape(p, row, node);
    while (lexer->token.kind != '}') {
        if (tuple.members.count)
            lexer_expect(lexer, ',');
        ARRAY_PUSH(&p->c->scratch, tuple.members, lexer->token.location);
        lexer_skip_item(lexer);
    }
    return tuple;
}

static Location go_to_member(Parser *p, const Tuple *tuple, uint32_t index)
{
    if (index >= tuple->members.count)
        parser_fail_shape(p, tuple->row, tuple->location);
    lexer_seek(&p->lexer, tuple->members.items[index]);
    return tuple->members.items[index];
}

Tuple parser_tuple_member(Parser *p, const Tuple *tuple, uint32_t index)
{
    return parser_read_tuple(p, tuple->row, go_to_member(p, tuple, index));
}

String parser_string_member(Parser *p, const Tuple *tuple, uint32_t index)
{
    Location member = go_to_member(p, tuple, index);
    if (!lexer_accept(&p->lexer, TOKEN_METADATA) || p->lexer.token.kind != TOKEN_STRING)
        parser_fail_shape(p, tuple->row, member);
    return p->lexer.token.text;
}

const IrType *parser_type_of_member(Parser *p, const Tuple *tuple, uint32_t index)
{
    Location member = go_to_member(p, tuple, index);
    if (p->lexer.token.kind == TOKEN_METADATA || lexer_at_word(&p->lexer, "null"))
        parser_fail_shape(p, tuple->row, member);
    return parse_type(p);
}

Uint128 parser_number_member(Parser *p, const Tuple *tuple, uint32_t index, IrTypeKind kind)
{
    const IrType *type = parser_type_of_member(p, tuple, index);
    const IrValue *constant = type->kind == kind ? parse_constant(p, type) : NULL;
    if (!constant || constant->op != IR_CONSTANT)
        parser_fail_shape(p, tuple->row, tuple->members.items[index]);
    return constant->bits;
}

uint32_t parser_integer_member(Parser *p, const Tuple *tuple, uint32_t index, uint32_t limit)
{
    Uint128 number = parser_number_member(p, tuple, index, IR_TYPE_INTEGER);
    if (number > limit)
        diag_fail(p->c, DIAG_UNSUPPORTED, tuple->members.items[index], "a number of '%s' may be at most %u",
                  tuple->row->name, limit);
    return (uint32_t)number;
}
