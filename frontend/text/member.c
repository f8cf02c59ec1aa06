/* Parsing the instructions that take a vector or an aggregate apart, or put one together. */
#include "frontend/text/parser.h"

/* ---- Vectors ---- */

/* Pushes `count` operands, and gives the type of the first, which must be a vector. */
static const IrType *parse_vector_operands(Parser *p, unsigned count)
{
    Location location = p->lexer.token.location;
    const IrType *type = parse_typed_operand(p);
    for (unsigned i = 1; i < count; i++)
        parse_next_operand(p);
    if (type->kind != IR_TYPE_VECTOR)
        diag_fail(p->c, DIAG_INVALID, location, "expected a vector, found %s", ir_type_text(p->c, type));
    return type;
}

/* extractelement <4 x float> %vector, i32 %index */
IrValue *parse_extract_element(Parser *p, Location location)
{
    const IrType *vector = parse_vector_operands(p, 2);
    return parser_build(p, IR_EXTRACTELEMENT, vector->element, location);
}

/* insertelement <4 x float> %vector, float %element, i32 %index */
IrValue *parse_insert_element(Parser *p, Location location)
{
    const IrType *vector = parse_vector_operands(p, 3);
    return parser_build(p, IR_INSERTELEMENT, vector, location);
}

/* A mask's index counts through the elements of both sources. A mask that is one word, such as poison, stands
 * for each of its elements. */
static uint32_t mask_index(Parser *p, const IrValue *mask, uint32_t place, const IrType *source,
                           Location location)
{
    const IrValue *index = mask->op == IR_AGGREGATE ? mask->operands[place] : mask;
    uint32_t limit = 2 * source->count;
    if (index->op == IR_UNDEF || index->op == IR_POISON)
        return IR_POISON_INDEX;
    if (index->op == IR_ZERO)
        return 0;
    if (index->op == IR_CONSTANT && index->bits < limit)
        return (uint32_t)index->bits;
    diag_fail(p->c, ir_fault_of_non_literal(index), location,
              "the mask of shufflevector must hold constants below %u", limit);
}

/* shufflevector <2 x float> %a, <2 x float> %b, <3 x i32> <i32 0, i32 3, i32 poison> */
IrValue *parse_shuffle(Parser *p, Location location)
{
    const IrType *source = parse_vector_operands(p, 3);
    const IrValue *mask = ARRAY_POP(p->values);
    if (mask->type->kind != IR_TYPE_VECTOR || mask->type->element != p->module->i32)
        diag_fail(p->c, DIAG_INVALID, location, "the mask of shufflevector must be a vector of i32");
    uint32_t count = mask->type->count;
    const IrType *type = ir_type_vector(p->module, source->element, count);
    IrValue *shuffle = parser_build(p, IR_SHUFFLEVECTOR, type, location);
    shuffle->indices.count = count;
    shuffle->indices.items = ARENA_UNCLEARED(&p->c->module, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        shuffle->indices.items[i] = mask_index(p, mask, i, source, location);
    return shuffle;
}

/* ---- Arrays and structs ---- */

static uint32_t parse_member_index(Parser *p, const IrType *aggregate)
{
    Location location = p->lexer.token.location;
    uint64_t index = lexer_unsigned(&p->lexer, UINT64_MAX, "an index");
    if (!ir_type_is_aggregate(aggregate) || index >= aggregate->count)
        diag_fail(p->c, DIAG_INVALID, location, "%s has no such member", ir_type_text(p->c, aggregate));
    return (uint32_t)index;
}

/* extractvalue { i32, [2 x float] } %whole, 1, 0
 * insertvalue { i32, [2 x float] } %whole, float %member, 1, 0 */
IrValue *parse_member_access(Parser *p, IrOpcode op, Location location)
{
    const IrType *whole = parse_typed_operand(p);
    if (op == IR_INSERTVALUE)
        parse_next_operand(p);
    lexer_expect(&p->lexer, ',');

    /* Each index goes one level into the type, so the limit on nesting bounds their number. */
    uint32_t path[LIMIT_NESTING + 1];
    uint32_t depth = 0;
    const IrType *member = whole;
    do {
        uint32_t index = parse_member_index(p, member);
        member = ir_type_member(member, index);
        path[depth++] = index;
    } while (parser_list_continues(p));

    IrValue *access = parser_build(p, op, op == IR_INSERTVALUE ? whole : member, location);
    access->indices.count = depth;
    access->indices.items = ARENA_UNCLEARED(&p->c->module, uint32_t, depth);
    memcpy(access->indices.items, path, depth * sizeof *path);
    return access;
}
