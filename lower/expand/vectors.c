/* Expanded intrinsics on vectors. Most are shuffles, which cost nothing in the DAG. */
#include "lower/expand/expand.h"

/* ---- Shuffles ---- */

/* Its indices are still to be set. */
static IrValue *shuffle(Editor *e, const IrType *type, IrValue *first, IrValue *second)
{
    IrValue *value = EDIT(SHUFFLEVECTOR, type, first, second);
    value->indices.items = ARENA_UNCLEARED(e->function->arena, uint32_t, type->count);
    value->indices.count = type->count;
    return value;
}

/* Where an element of the result comes from. */
typedef struct {
    uint32_t argument;
    uint32_t index;
} Source;

/* The two vectors are joined, and the result starts at element `first` of that. */
static Source spliced(uint32_t length, uint32_t first, uint32_t index)
{
    return (Source){(first + index) / length, (first + index) % length};
}

static Source source_of(const IrValue *call, uint32_t index)
{
    uint32_t length = call->type->count;
    uint32_t count = call->operand_count;
    const IrValue *last = call->operands[count - 1];
    uint32_t offset = last->op == IR_CONSTANT ? (uint32_t)last->bits : 0;
    switch (call->intrinsic) {
    case IR_vector_reverse: return (Source){0, length - 1 - index};
    case IR_vector_extract: return (Source){0, offset + index};
    case IR_vector_insert:
        return index - offset < call->operands[1]->type->count ? (Source){1, index - offset}
                                                               : (Source){0, index};
    case IR_vector_splice: return spliced(length, (int32_t)offset < 0 ? length + offset : offset, index);
    case IR_vector_splice_left: return spliced(length, offset, index);
    case IR_vector_splice_right: return spliced(length, length - offset, index);
    case IR_vector_interleave2:
    case IR_vector_interleave3:
    case IR_vector_interleave4:
    case IR_vector_interleave5:
    case IR_vector_interleave6:
    case IR_vector_interleave7:
    case IR_vector_interleave8: return (Source){index % count, index / count};
    default: return (Source){UINT32_MAX};
    }
}

/* A shuffle takes two vectors of one length. So each argument's elements are first put in their places, and
 * then merged with those of the arguments before it. */
IrValue *expand_permutation(Editor *e)
{
    const IrType *type = e->original->type;
    IrValue *result = ir_poison(e->function->arena, type);
    uint32_t filled = 0;
    for (uint32_t k = 0; k < e->original->operand_count && ARGUMENT(k)->type->kind == IR_TYPE_VECTOR; k++) {
        IrValue *placed = shuffle(e, type, ARGUMENT(k), ARGUMENT(k));
        result = shuffle(e, type, result, placed);
        for (uint32_t i = 0; i < type->count; i++) {
            Source source = source_of(e->original, i);
            placed->indices.items[i] = source.argument == k ? source.index : IR_POISON_INDEX;
            result->indices.items[i] = source.argument == k ? type->count + i : i;
            filled += source.argument == k;
        }
    }
    if (filled != type->count)
        diag_fail(e->module->context, DIAG_INTERNAL, e->original->location, "an element has no source");
    return result;
}

IrValue *expand_deinterleave(Editor *e)
{
    const IrType *type = e->original->type;
    IrValue **parts = ARENA_UNCLEARED(e->function->arena, IrValue *, type->count);
    for (uint32_t k = 0; k < type->count; k++) {
        parts[k] = shuffle(e, type->fields[k], ARGUMENT(0), ARGUMENT(0));
        ARRAY_EACH (i, parts[k]->indices)
            parts[k]->indices.items[i] = i * type->count + k;
    }
    return formula_struct(e, parts);
}

/* ---- The numbers of the elements ---- */

static IrValue *steps(Editor *e, const IrType *type)
{
    IrValue *vector = ir_new_value(e->function->arena, IR_AGGREGATE, type, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        vector->operands[i] = NUMBER(type->element, i);
    return vector;
}

IrValue *expand_steps(Editor *e)
{
    return steps(e, e->original->type);
}

/* Element i is base + i < end, where the sum does not wrap. */
IrValue *expand_lane_mask(Editor *e)
{
    enum { BASE, END };
    const IrType *words = formula_integers(e, e->original->type, 32);
    IrValue *room = EDIT_INTRINSIC(usub_sat, ARGUMENT(END)->type, ARGUMENT(END), ARGUMENT(BASE));
    room =
        formula_width(room) > 32 ? formula_saturate(e, room, 32, false) : formula_resize(e, room, 32, false);
    IrValue *first = formula_insert(e, ir_poison(e->function->arena, words), 0, room);
    IrValue *all = shuffle(e, words, first, first);
    memset(all->indices.items, 0, words->count * sizeof(uint32_t));
    return HOLDS(ULT, steps(e, words), all);
}

/* ---- Searching by a mask ---- */

IrValue *expand_first_set(Editor *e)
{
    IrValue *is_set = HOLDS(NE, ARGUMENT(0), LIKE(ARGUMENT(0), 0));
    IrValue *first = LIKE(e->original, is_set->type->count);
    for (uint32_t i = is_set->type->count; i-- > 0;)
        first = formula_select(e, formula_extract(e, is_set, i), LIKE(first, i), first);
    return first;
}

IrValue *expand_last_active(Editor *e)
{
    IrValue *last = ARGUMENT(2);
    for (uint32_t i = 0; i < ARGUMENT(0)->type->count; i++) {
        IrValue *is_active = formula_extract(e, ARGUMENT(1), i);
        last = formula_select(e, is_active, formula_extract(e, ARGUMENT(0), i), last);
    }
    return last;
}

/* An insertion at a variable place is as long as the vector, so there is only one, in a loop. */
IrValue *expand_compress(Editor *e)
{
    const IrType *type = e->original->type;
    FormulaLoop loop = formula_open_loop(e, "compress");
    IrValue *result = formula_carry(e, loop, ARGUMENT(2));
    IrValue *place = formula_carry(e, loop, LIKE(loop.trip, 0));
    IrValue *is_kept = EDIT(EXTRACTELEMENT, e->module->i1, ARGUMENT(1), loop.trip);
    IrValue *element = EDIT(EXTRACTELEMENT, type->element, ARGUMENT(0), loop.trip);
    result->operands[1] =
        formula_select(e, is_kept, EDIT(INSERTELEMENT, type, result, element, place), result);
    place->operands[1] = BINARY(ADD, place, formula_resize(e, is_kept, 32, false));
    formula_close_loop(e, loop, type->count);
    return result->operands[1];
}
