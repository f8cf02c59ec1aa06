/* The pieces that formulas are written with, and the walk that puts them in a function. */
#include "lower/formula.h"

#include "ir/wide.h"

/* ---- Rewriting a function ---- */

static void rewrite_one(IrFunction *function, IrValue *original, Rewrite *rewrite)
{
    Editor e = edit_begin_in_place(function, original);
    IrValue *result = rewrite(&e);
    if (e.rest)
        edit_branch(&e, NULL, e.rest, NULL);
    if (!result)
        ir_remove(original);
    else if (result != original)
        ir_replace(original, result);
}

/* Goes backwards, so that each cut moves only what lies between it and the one before. What a rewrite adds is
 * not offered again. */
bool formula_rewrite_all(IrFunction *function, bool (*wants)(const IrValue *value), Rewrite *rewrite)
{
    uint32_t original_count = function->blocks.count;
    bool found = false;
    for (uint32_t b = original_count; b-- > 0;) {
        IrValue *value = function->blocks.items[b]->last;
        while (value) {
            IrValue *previous = value->previous;
            if (wants(value)) {
                rewrite_one(function, value, rewrite);
                found = true;
            }
            value = previous;
        }
    }
    if (found)
        ir_resolve_function(function);
    if (function->blocks.count > original_count)
        ir_link_blocks(function);
    return found;
}

/* ---- Types and constants ---- */

const IrType *formula_shaped(Editor *e, const IrType *shape, const IrType *element)
{
    return shape->kind == IR_TYPE_VECTOR ? ir_type_vector(e->module, element, shape->count) : element;
}

const IrType *formula_integers(Editor *e, const IrType *shape, uint32_t bits)
{
    return formula_shaped(e, shape, ir_type_integer(e->module, bits));
}

static IrValue *splat(Editor *e, const IrType *type, IrValue *element)
{
    if (type->kind != IR_TYPE_VECTOR)
        return element;
    IrValue *vector = ir_new_value(e->function->arena, IR_AGGREGATE, type, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        vector->operands[i] = element;
    return vector;
}

IrValue *formula_number(Editor *e, const IrType *type, uint64_t number)
{
    return splat(e, type, NUMBER(ir_type_scalar(type), number));
}

IrValue *formula_mask(Editor *e, const IrType *type, uint32_t first, uint32_t end)
{
    const IrType *element = ir_type_scalar(type);
    uint32_t *words = ARENA_ARRAY(e->function->arena, uint32_t, (element->bits + 31) / 32);
    for (uint32_t bit = first; bit < end; bit++)
        words[bit / 32] |= UINT32_C(1) << bit % 32;
    return splat(e, type, ir_constant_from_words(e->function->arena, element, words));
}

IrValue *formula_lowest(Editor *e, const IrType *type, bool is_signed)
{
    uint32_t bits = ir_type_scalar(type)->bits;
    return formula_mask(e, type, bits - is_signed, bits);
}

IrValue *formula_highest(Editor *e, const IrType *type, bool is_signed)
{
    return formula_mask(e, type, 0, ir_type_scalar(type)->bits - is_signed);
}

/* ---- Operations ---- */

IrValue *formula_binary(Editor *e, IrOpcode op, IrValue *a, IrValue *b)
{
    return edit_add(e, op, a->type, 0, VALUES(a, b));
}

IrValue *formula_compare(Editor *e, IrIntegerPredicate predicate, IrValue *a, IrValue *b)
{
    return edit_add(e, IR_ICMP, formula_integers(e, a->type, 1), predicate, VALUES(a, b));
}

IrValue *formula_select(Editor *e, IrValue *condition, IrValue *a, IrValue *b)
{
    return EDIT(SELECT, a->type, condition, a, b);
}

IrValue *formula_resize(Editor *e, IrValue *value, uint32_t bits, bool is_signed)
{
    if (bits == formula_width(value))
        return value;
    IrOpcode extension = is_signed ? IR_SEXT : IR_ZEXT;
    IrOpcode op = bits < formula_width(value) ? IR_TRUNC : extension;
    return edit_add(e, op, formula_integers(e, value->type, bits), 0, VALUES(value));
}

/* Only the highest word has to be looked at. */
IrValue *formula_is_negative(Editor *e, IrValue *value)
{
    if (value->type->is_wide)
        value = formula_resize(e, BY_NUMBER(LSHR, value, formula_width(value) - 32), 32, false);
    return HOLDS(SLT, value, LIKE(value, 0));
}

IrValue *formula_negate_if(Editor *e, IrValue *condition, IrValue *value)
{
    return formula_select(e, condition, BINARY(SUB, LIKE(value, 0), value), value);
}

IrValue *formula_saturate(Editor *e, IrValue *value, uint32_t bits, bool is_signed)
{
    IrValue *highest = formula_mask(e, value->type, 0, bits - is_signed);
    value =
        formula_select(e, formula_compare(e, is_signed ? IR_SGT : IR_UGT, value, highest), highest, value);
    if (is_signed) {
        IrValue *lowest = formula_mask(e, value->type, bits - 1, formula_width(value));
        value = formula_select(e, HOLDS(SLT, value, lowest), lowest, value);
    }
    return formula_resize(e, value, bits, is_signed);
}

IrValue *formula_extract(Editor *e, IrValue *vector, uint32_t index)
{
    return EDIT(EXTRACTELEMENT, vector->type->element, vector, NUMBER(e->module->i32, index));
}

IrValue *formula_insert(Editor *e, IrValue *vector, uint32_t index, IrValue *element)
{
    return EDIT(INSERTELEMENT, vector->type, vector, element, NUMBER(e->module->i32, index));
}

IrValue *formula_struct(Editor *e, IrValue *const *members)
{
    const IrType *type = e->original->type;
    IrValue *whole = ir_poison(e->function->arena, type);
    for (uint32_t i = 0; i < type->count; i++)
        whole = ir_with_index(e->function, EDIT(INSERTVALUE, type, whole, members[i]), i);
    return whole;
}

/* ---- Loops ---- */

FormulaLoop formula_open_loop(Editor *e, const char *name)
{
    edit_cut(e);
    IrBlock *before = e->block;
    return (FormulaLoop){edit_open_loop(e, name, NUMBER(e->module->i32, 0)), before};
}

IrValue *formula_carry(Editor *e, FormulaLoop loop, IrValue *initial)
{
    return edit_phi(e, initial, loop.before, initial, e->block);
}

void formula_close_loop(Editor *e, FormulaLoop loop, uint32_t trips)
{
    IrValue *next = BY_NUMBER(ADD, loop.trip, 1);
    edit_close_loop(e, loop.trip, next, HOLDS(EQ, next, LIKE(next, trips)));
}
