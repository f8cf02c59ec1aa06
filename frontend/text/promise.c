/* Keeping the promises that IR makes of its values, for frontend_parse_with_promises. */
#include "frontend/text/parser.h"

const IrPromise *parser_add_promise(Parser *p, const IrPromise *earlier, const IrAnnotation *row,
                                    const KeywordValue *value)
{
    Arena *arena = &p->c->module;
    IrPromise *promise = ARENA_NEW(arena, IrPromise);
    if (earlier)
        *promise = *earlier;
    switch (row->field) {
    case IR_FIELD_DEFINED: promise->is_defined = true; break;
    case IR_FIELD_NONNULL: promise->is_nonnull = true; break;
    case IR_FIELD_EXCLUDED_CLASSES: promise->excluded_classes = (uint16_t)value->number; break;
    case IR_FIELD_ALIGNMENT: promise->align = (uint32_t)MIN(value->number, LIMIT_ALIGNMENT); break;
    case IR_FIELD_DEREFERENCEABLE: promise->dereferenceable = value->number; break;
    case IR_FIELD_RANGE:
        if (!value->type || !value->type->is_wide) /* a range holds only 128 bits */
            ARRAY_PUSH(arena, promise->ranges, value->range);
        break;
    default: parser_fail_row(p, row);
    }
    return promise;
}

void parser_set_promise(Parser *p, IrValue *instruction, const IrPromise *promise)
{
    ARRAY_PUSH(&p->c->module, p->module->promises, promise);
    instruction->promise = p->module->promises.count;
}

IrValue *parser_promise_operand(Parser *p, IrValue *operand, const IrPromise *promise, Location location)
{
    if (ir_type_is_aggregate(operand->type)) /* which no bitcast can take */
        return operand;
    IrValue *copy = ir_new_instruction(p->function, IR_BITCAST, operand->type, location, 1, &operand);
    parser_set_promise(p, copy, promise);
    return ir_insert(ARRAY_LAST(p->function->blocks), NULL, copy);
}

void parser_assume(Parser *p, IrValue *condition, Location location)
{
    IrPromise *is_true = ARENA_NEW(&p->c->module, IrPromise);
    is_true->is_defined = true;
    ARRAY_PUSH(&p->c->module, is_true->ranges, (IrRange){.low = 1, .high = 0});
    parser_promise_operand(p, condition, is_true, location);
}
