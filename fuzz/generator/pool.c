/* Emitting instructions, and finding operands for them among the values so far. */
#include "fuzz/generator/generator.h"

/* ---- Emitting ---- */

Facts *facts_of(Generator *g, const IrValue *value)
{
    while (g->body->facts.count <= value->id)
        ARRAY_PUSH(g->arena, g->body->facts, (Facts){0});
    return &g->body->facts.items[value->id];
}

unsigned traits_of(Generator *g, const IrValue *value)
{
    if (value->op == IR_UNDEF || value->op == IR_POISON)
        return LOOSE;
    return ir_is_constant(value) ? 0 : facts_of(g, value)->traits;
}

IrValue *with_traits(Generator *g, IrValue *value, unsigned traits)
{
    if (!ir_is_constant(value))
        facts_of(g, value)->traits |= traits;
    return value;
}

IrValue *emit(Generator *g, IrOpcode op, const IrType *type, uint32_t count, IrValue *const *operands)
{
    IrValue *value = ir_new_instruction(g->body->function, op, type, NO_LOCATION, count, operands);
    unsigned traits = 0;
    for (uint32_t i = 0; operands && i < count; i++)
        traits |= traits_of(g, operands[i]);
    /* A loose result may hide what went into it, so its operands still want another use. */
    for (uint32_t i = 0; operands && i < count; i++)
        if (!ir_is_constant(operands[i]) && !(traits & LOOSE))
            facts_of(g, operands[i])->is_used = true;
    if (ir_type_scalar(type)->kind == IR_TYPE_INTEGER)
        traits &= ~OPEN_NAN;
    if (type->kind != IR_TYPE_POINTER)
        traits &= ~(READ_ONLY | MAY_CHANGE);
    return with_traits(g, ir_insert(g->body->block, g->body->before, value), traits);
}

IrValue *emit_intrinsic(Generator *g, IrIntrinsic intrinsic, const IrType *type, uint32_t count,
                        IrValue *const *operands)
{
    IrValue *call = emit(g, IR_INTRINSIC, type, count, operands);
    unsigned properties = ir_intrinsic_properties(intrinsic);
    call->intrinsic = (uint16_t)intrinsic;
    g->body->is_convergent |= (properties & IR_INTRINSIC_CONVERGENT) != 0;
    if (properties & IR_INTRINSIC_UNIFORM)
        facts_of(g, call)->traits &= ~(DIVERGENT | JOINED);
    /* What it gives inside a loop depends on the trip, and so after the loop on the lane. */
    if (properties & IR_INTRINSIC_CONVERGENT && g->body->graph.loop_count)
        with_traits(g, call, JOINED);
    return with_traits(g, call, properties & IR_INTRINSIC_DIVERGENT ? DIVERGENT : 0);
}

IrValue *with_indices(Generator *g, IrValue *value, uint32_t count)
{
    value->indices.items = ARENA_ARRAY(g->arena, uint32_t, count);
    value->indices.count = count;
    return value;
}

IrValue *emit_member(Generator *g, IrValue *aggregate, uint32_t index)
{
    const IrType *type = ir_type_member(aggregate->type, index);
    if (length_of(aggregate->type))
        return emit(g, IR_EXTRACTELEMENT, type, OPERANDS(aggregate, int32(g, index)));
    IrValue *member = with_indices(g, emit(g, IR_EXTRACTVALUE, type, OPERANDS(aggregate)), 1);
    member->indices.items[0] = index;
    return member;
}

/* ---- Conversions ---- */

static const IrType *integers_like(Generator *g, const IrType *type)
{
    return shaped(g, ir_type_integer(g->module, ir_type_scalar(type)->bits), length_of(type));
}

IrValue *resize(Generator *g, IrValue *value, const IrType *type)
{
    if (value->type == type)
        return value;
    bool widens = type->bits > value->type->bits;
    if (!ir_type_is_float(ir_type_scalar(type)))
        return emit(g, !widens ? IR_TRUNC : chance(g, 50) ? IR_ZEXT : IR_SEXT, type, OPERANDS(value));
    if (type->bits == value->type->bits)
        value = resize(g, value, shaped(g, ir_type_float(g->module, IR_TYPE_FLOAT), length_of(type)));
    return with_traits(g, emit(g, widens ? IR_FPEXT : IR_FPTRUNC, type, OPERANDS(value)), OPEN_NAN);
}

IrValue *bits_of(Generator *g, IrValue *value)
{
    if (!ir_type_is_float(ir_type_scalar(value->type)))
        return value;
    if (traits_of(g, value) & OPEN_NAN)
        value = BUILD(g, "(select (fcmp/one x #0) x #0)", value);
    return emit(g, IR_BITCAST, integers_like(g, value->type), OPERANDS(value));
}

/* Both have one shape. */
static IrValue *convert_elements(Generator *g, IrValue *value, const IrType *type)
{
    const IrType *to = ir_type_scalar(type), *from = ir_type_scalar(value->type);
    if (to == from)
        return value;
    if (to->bits == 1 && chance(g, 85))
        return BUILD(g, ir_type_is_float(from) ? "(fcmp x _)" : "(icmp x _)", value);
    if (!ir_type_is_float(to))
        return resize(g, bits_of(g, value), type);
    bool may_round = !(g->forbidden & OPEN_NAN) && !has(g, WITH_FLUSH);
    if (ir_type_is_float(from) && may_round)
        return resize(g, value, type);
    value = bits_of(g, value);
    if (chance(g, 50) || from->bits < 8)
        return emit(g, chance(g, 60) ? IR_SITOFP : IR_UITOFP, type, OPERANDS(value));
    return emit(g, IR_BITCAST, type, OPERANDS(resize(g, value, integers_like(g, type))));
}

static IrValue *convert(Generator *g, IrValue *value, const IrType *type);

/* Puts the value, and a few others, into a constant. */
static IrValue *assemble(Generator *g, IrValue *value, const IrType *type)
{
    bool is_whole = type->count <= 4 && chance(g, 70);
    IrValue *whole = is_whole ? ir_poison(g->arena, type) : any_constant(g, type);
    unsigned traits = 0;
    for (uint32_t i = 0; i < (is_whole ? type->count : MIN(type->count, 2)); i++) {
        uint32_t index = is_whole ? i : below(g, type->count);
        const IrType *member_type = ir_type_member(type, index);
        IrValue *member = i ? pick(g, member_type) : convert(g, value, member_type);
        if (length_of(type)) {
            whole = emit(g, IR_INSERTELEMENT, type, OPERANDS(whole, member, int32(g, index)));
        } else {
            whole = with_indices(g, emit(g, IR_INSERTVALUE, type, OPERANDS(whole, member)), 1);
            whole->indices.items[0] = index;
        }
        traits |= traits_of(g, member);
        facts_of(g, whole)->traits = (uint8_t)traits; /* the poison will all be replaced */
    }
    return whole;
}

static IrValue *convert(Generator *g, IrValue *value, const IrType *type)
{
    while (value->type != type && ir_type_is_aggregate(value->type))
        value = emit_member(g, value, below(g, value->type->count));
    if (value->type == type)
        return value;
    if (ir_type_is_aggregate(type))
        return assemble(g, value, type);
    if (length_of(type) == length_of(value->type))
        return convert_elements(g, value, type);
    if (type->bits == value->type->bits && !(traits_of(g, value) & OPEN_NAN))
        return emit(g, IR_BITCAST, type, OPERANDS(value));
    if (length_of(value->type))
        value = emit_member(g, value, below(g, value->type->count));
    return length_of(type) ? assemble(g, value, type) : convert_elements(g, value, type);
}

/* ---- The pool ---- */

void offer(Generator *g, IrValue *value)
{
    if (!ir_is_constant(value) && value->type->kind != IR_TYPE_VOID)
        ARRAY_PUSH(g->arena, g->body->pool, value);
}

IrValue *find(Generator *g, TypeTest *test, const void *argument)
{
    enum { ENOUGH = 24 };
    const Body *body = g->body;
    uint64_t dominators = body->graph.nodes[body->block->id].dominators;
    IrValue *all[ENOUGH], *unused[ENOUGH];
    uint32_t count = 0, unused_count = 0;
    for (uint32_t i = body->pool.count; i-- > 0 && count < ENOUGH;) {
        IrValue *value = body->pool.items[i];
        const Facts *facts = facts_of(g, value);
        if (facts->traits & g->forbidden || (value->block && !(dominators >> value->block->id & 1)) ||
            !test(value->type, argument))
            continue;
        all[count++] = value;
        if (!facts->is_used)
            unused[unused_count++] = value;
    }
    if (unused_count && chance(g, 60))
        return unused[below(g, unused_count)];
    return count ? all[below(g, count)] : NULL;
}

static bool is_type(const IrType *type, const void *wanted)
{
    return type == wanted;
}

static bool is_data(const IrType *type, const void *unused)
{
    (void)unused;
    return type->kind != IR_TYPE_POINTER;
}

const IrType *promising_type(Generator *g)
{
    IrValue *value = chance(g, 65) ? find(g, is_data, NULL) : NULL;
    return value ? value->type : any_type(g);
}

IrValue *pick_variable(Generator *g, const IrType *type)
{
    IrValue *value = chance(g, 90) ? find(g, is_type, type) : NULL;
    if (value)
        return value;
    IrValue *source = find(g, is_data, NULL);
    if (!source)
        return any_constant(g, type);
    value = convert(g, source, type);
    if (value != source)
        offer(g, value);
    return value;
}

IrValue *pick(Generator *g, const IrType *type)
{
    if (has(g, WITH_UNDEFINED) && !(g->forbidden & LOOSE) && chance(g, 15))
        return ir_new_value(g->arena, ONE_OF(g, IrOpcode, IR_UNDEF, IR_POISON), type, 0);
    return chance(g, g->constant_percent) ? any_constant(g, type) : pick_variable(g, type);
}

IrValue *pick_without(Generator *g, const IrType *type, unsigned traits)
{
    unsigned forbidden = g->forbidden;
    g->forbidden |= traits;
    IrValue *value = pick(g, type);
    g->forbidden = forbidden;
    return value;
}
