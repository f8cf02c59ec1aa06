/* Statements that take vectors and aggregates apart and put them together. */
#include "fuzz/generator/generator.h"

static bool is_vector(const IrType *type, const void *unused)
{
    (void)unused;
    return length_of(type);
}

static bool is_aggregate(const IrType *type, const void *unused)
{
    (void)unused;
    return ir_type_is_aggregate(type);
}

static uint32_t any_length(Generator *g)
{
    uint32_t length = ANY_ITEM(g, g->lengths);
    return length ? length : ARRAY_LAST(g->lengths);
}

static IrValue *any_index(Generator *g, uint32_t count)
{
    if (chance(g, 60))
        return int32(g, below(g, count));
    const IrType *type = has(g, WITH_LONG) && chance(g, 25) ? g->module->i64 : g->module->i32;
    IrValue *index = pick_without(g, type, LOOSE);
    if (bits_is_power_of_two(count))
        return BUILD(g, "(and x y)", index, splat(g, type, count - 1));
    return BUILD(g, "(umin (and x #63) y)", index, splat(g, type, count - 1));
}

static IrValue *any_shuffle(Generator *g, IrValue *first)
{
    uint32_t length = any_length(g), count = first->type->count;
    bool has_second = chance(g, 60);
    IrValue *second = has_second ? pick(g, first->type) : ir_poison(g->arena, first->type);
    IrValue *shuffle =
        emit(g, IR_SHUFFLEVECTOR, shaped(g, first->type->element, length), OPERANDS(first, second));
    if (!has_second)
        facts_of(g, shuffle)->traits = (uint8_t)traits_of(g, first);
    uint32_t range = has_second ? 2 * count : count, start = below(g, range), step = below(g, 4);
    with_indices(g, shuffle, length);
    for (uint32_t i = 0; i < length; i++)
        shuffle->indices.items[i] = step < 2 ? (start + i * step) % range : below(g, range);
    if (has(g, WITH_UNDEFINED) && chance(g, 30))
        with_traits(g, shuffle, LOOSE)->indices.items[below(g, length)] = IR_POISON_INDEX;
    return shuffle;
}

static IrValue *any_reduction(Generator *g, IrValue *vector)
{
    static const IrIntrinsic of_integers[] = {
        IR_vector_reduce_add,  IR_vector_reduce_mul,  IR_vector_reduce_and,
        IR_vector_reduce_or,   IR_vector_reduce_xor,  IR_vector_reduce_smin,
        IR_vector_reduce_smax, IR_vector_reduce_umin, IR_vector_reduce_umax};
    static const IrIntrinsic of_floats[] = {IR_vector_reduce_fadd,     IR_vector_reduce_fmul,
                                            IR_vector_reduce_fmin,     IR_vector_reduce_fmax,
                                            IR_vector_reduce_fminimum, IR_vector_reduce_fmaximum};
    const IrType *element = vector->type->element;
    if (!ir_type_is_float(element))
        return emit_intrinsic(g, of_integers[below(g, COUNT_OF(of_integers))], element, OPERANDS(vector));
    IrIntrinsic intrinsic = of_floats[below(g, COUNT_OF(of_floats))];
    IrValue *operands[] = {pick(g, element), vector};
    bool has_start = intrinsic == IR_vector_reduce_fadd || intrinsic == IR_vector_reduce_fmul;
    IrValue *result = emit_intrinsic(g, intrinsic, element, 1 + has_start, operands + !has_start);
    return with_traits(g, result, has(g, WITH_FLUSH) ? OPEN_NAN | LOOSE : OPEN_NAN);
}

void add_vector_step(Generator *g)
{
    IrValue *vector = find(g, is_vector, NULL);
    if (!vector) {
        const IrType *element = any_scalar_type(g);
        vector = pick_variable(g, shaped(g, element, any_length(g)));
    }
    const IrType *type = vector->type;
    unsigned kind = below(g, has(g, WITH_INTRINSICS) ? 7 : 6);
    if (kind >= 4) {
        offer(g, kind < 6 ? any_shuffle(g, vector) : any_reduction(g, vector));
        return;
    }
    IrValue *index = any_index(g, type->count);
    if (kind < 2) {
        offer(g, emit(g, IR_EXTRACTELEMENT, type->element, OPERANDS(vector, index)));
        return;
    }
    IrValue *element = pick(g, type->element);
    offer(g, emit(g, IR_INSERTELEMENT, type, OPERANDS(vector, element, index)));
}

void add_aggregate_step(Generator *g)
{
    IrValue *aggregate = find(g, is_aggregate, NULL);
    if (!aggregate) {
        if (has(g, WITH_AGGREGATES))
            offer(g, pick_variable(g, any_type(g)));
        return;
    }
    uint32_t path[4], depth = 0;
    const IrType *member = aggregate->type;
    do {
        path[depth] = below(g, member->count);
        member = ir_type_member(member, path[depth++]);
    } while (ir_type_is_aggregate(member) && depth < COUNT_OF(path) && chance(g, 70));
    IrValue *operands[] = {aggregate, has(g, WITH_AGGREGATES) && chance(g, 40) ? pick(g, member) : NULL};
    IrValue *step = operands[1] ? emit(g, IR_INSERTVALUE, aggregate->type, 2, operands)
                                : emit(g, IR_EXTRACTVALUE, member, 1, operands);
    memcpy(with_indices(g, step, depth)->indices.items, path, depth * sizeof *path);
    offer(g, step);
    facts_of(g, aggregate)->is_used &= operands[1] != NULL; /* its other members still want a use */
}

static uint32_t widest_integer(const Generator *g)
{
    if (has(g, WITH_HUGE))
        return 600;
    return has(g, WITH_WIDE) ? 128 : 64;
}

/* The same bits as another type. */
void add_reinterpretation(Generator *g)
{
    const IrType *from = promising_type(g), *element = any_scalar_type(g);
    if (ir_type_is_aggregate(from))
        return;
    const IrType *to = NULL;
    if (from->bits == element->bits)
        to = element;
    else if (from->bits % element->bits == 0 && g->lengths.count > 1 &&
             from->bits / element->bits <= (has(g, WITH_ANY_VECTORS) ? 32 : 8))
        to = shaped(g, element, from->bits / element->bits);
    else if (from->bits <= widest_integer(g) && (has(g, WITH_ODD) || from->bits % 32 == 0))
        to = ir_type_integer(g->module, from->bits);
    if (!to || to == from)
        return;
    IrValue *value = pick_variable(g, from);
    IrValue *cast = emit(g, IR_BITCAST, to, OPERANDS(value));
    offer(g, with_traits(g, cast, traits_of(g, value) & OPEN_NAN ? LOOSE : 0));
}
