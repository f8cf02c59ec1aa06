/* Random numbers, and the palette of types from which one program draws. The palette is small so that values
 * meet others of their type. */
#include "fuzz/generator/generator.h"
#include "fuzz/generator/generic.h"
#include "runtime/model/memory.h"

uint32_t below(Generator *g, uint32_t bound)
{
    String *bytes = &g->genome.bytes;
    if (bound <= 1)
        return 0;
    if (!bytes->length)
        return (uint32_t)(memory_hash(g->genome.seed, g->draws++) % bound);
    uint32_t number = 0;
    for (uint32_t left = bound - 1; left && bytes->length; left >>= 8, bytes->length--)
        number = number << 8 | (uint8_t)*bytes->bytes++;
    return number % bound;
}

bool chance(Generator *g, unsigned percent)
{
    return below(g, 100) < percent;
}

static void add_integer(Generator *g, uint32_t bits)
{
    const IrType *type = ir_type_integer(g->module, bits);
    ARRAY_PUSH(g->arena, g->scalars, type);
}

void choose_palette(Generator *g)
{
    static const struct {
        Ingredient ingredient;
        IrTypeKind kind;
    } floats[] = {{WITH_FLOAT, IR_TYPE_FLOAT},
                  {WITH_DOUBLE, IR_TYPE_DOUBLE},
                  {WITH_HALF, IR_TYPE_HALF},
                  {WITH_BFLOAT, IR_TYPE_BFLOAT}};
    add_integer(g, 32);
    if (has(g, WITH_NARROW)) {
        add_integer(g, 16);
        add_integer(g, ONE_OF(g, uint32_t, 8, 8, 16));
    }
    if (has(g, WITH_LONG))
        add_integer(g, 64);
    if (has(g, WITH_WIDE))
        add_integer(g, has(g, WITH_ODD) ? 65 + below(g, 64) : ONE_OF(g, uint32_t, 128, 128, 128, 96));
    if (has(g, WITH_HUGE))
        add_integer(g, any_wide_width(g));
    if (has(g, WITH_ODD)) {
        add_integer(g, 1 + below(g, 64));
        add_integer(g, ONE_OF(g, uint32_t, 1, 1, 2, 4, 24, 31, 33, 48));
    }
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        if (has(g, floats[i].ingredient))
            ARRAY_PUSH(g->arena, g->scalars, ir_type_float(g->module, floats[i].kind));

    ARRAY_PUSH(g->arena, g->lengths, 0);
    if (has(g, WITH_VECTORS)) {
        ARRAY_PUSH(g->arena, g->lengths, 0);
        ARRAY_PUSH(g->arena, g->lengths, 2);
        ARRAY_PUSH(g->arena, g->lengths, 2 + below(g, 3));
    }
    if (has(g, WITH_ANY_VECTORS))
        ARRAY_PUSH(g->arena, g->lengths,
                   ONE_OF(g, uint32_t, 1, 1, 3, 5, 5, 6, 7, 8, 8, 8, 9, 12, 16, 17, 33));
}

const IrType *shaped(Generator *g, const IrType *scalar, uint32_t length)
{
    return length ? ir_type_vector(g->module, scalar, length) : scalar;
}

const IrType *any_scalar_type(Generator *g)
{
    return ANY_ITEM(g, g->scalars);
}

/* A scalar or a vector. */
static const IrType *any_plain_type(Generator *g)
{
    const IrType *scalar = chance(g, 8) ? g->module->i1 : any_scalar_type(g);
    return shaped(g, scalar, ANY_ITEM(g, g->lengths));
}

static const IrType *any_aggregate_type(Generator *g, unsigned depth)
{
    const IrType *fields[4];
    uint32_t count = 1 + below(g, COUNT_OF(fields) - depth);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = depth < 2 && chance(g, 12) ? any_aggregate_type(g, depth + 1) : any_plain_type(g);
    if (chance(g, 30))
        return ir_type_array(g->module, fields[0], count);
    return ir_type_struct(g->module, fields, count, chance(g, 15));
}

const IrType *any_type(Generator *g)
{
    return has(g, WITH_AGGREGATES) && chance(g, 30) ? any_aggregate_type(g, 0) : any_plain_type(g);
}
