/* The constructors behind the shorthand: constants, and moving between values and their words. */
#include "isel/dag/algebra.h"

DagNode *dag_operation(Dag *dag, DagOp op, DagType type, DagType source, unsigned detail, DagNode **operands,
                       unsigned count)
{
    DagNode shape;
    dag_shape(&shape, op, type, operands, count);
    shape.source = source;
    shape.detail = (uint8_t)detail;
    return dag_add(dag, &shape);
}

/* Two in three requests are for a constant that was asked for a moment ago. */
DagNode *dag_small_constant(Dag *dag, DagType type, uint64_t value)
{
    uint64_t hash = (value * 0x9e3779b1U + type) >> 5;
    DagNode **slot = &dag->recent_constants[hash % COUNT_OF(dag->recent_constants)];
    DagNode *recent = *slot;
    if (recent && recent->immediate == value && recent->type == type && recent->sweep == dag->sweep)
        return recent;
    *slot = dag_add_constant(dag, type, value);
    return *slot;
}

DagNode *dag_wide_constant(Dag *dag, DagType type, Uint128 bits)
{
    unsigned width = dag_bits(type);
    DagNode *low = dag_constant(dag, TYPE_I64, bits);
    DagNode *high = dag_constant(dag, TYPE_I64, (uint64_t)(bits >> 64) & bits_low_mask(width - 64));
    return dag_resize(dag, DAG_ANYEXT, type, TYPE_I128, OP(PAIR, TYPE_I128, low, high));
}

typedef union {
    double real;
    uint64_t bits;
} DoubleBits;

typedef union {
    float real;
    uint32_t bits;
} FloatBits;

/* A half has a sign, 5 bits of exponent and 10 of fraction. A float has a sign, 8 and 23. */
enum {
    HALF_SIGN = 0x8000,
    HALF_MAGNITUDE = 0x7fff,
    HALF_INFINITY = 0x7c00,
    HALF_LEAST_NORMAL = 0x400,
    EXTRA_FRACTION_BITS = 23 - 10,
    /* These two are exponents of a float, at the place where a half has its exponent. */
    FLOAT_INFINITY = 0xff << 10,
    EXTRA_BIAS = (127 - 15) << 10,
};

static uint32_t float_to_half(uint32_t bits)
{
    uint32_t sign = bits >> 16 & HALF_SIGN;
    uint32_t magnitude = (bits & INT32_MAX) >> EXTRA_FRACTION_BITS;
    if (magnitude == 0)
        return sign;
    if (magnitude >= FLOAT_INFINITY)
        return sign | (magnitude & HALF_MAGNITUDE);
    return sign | (magnitude - EXTRA_BIAS);
}

static double half_magnitude(uint32_t magnitude)
{
    if (magnitude < HALF_LEAST_NORMAL)
        return magnitude * 0x1p-24;
    if (magnitude >= HALF_INFINITY)
        magnitude |= FLOAT_INFINITY;
    else
        magnitude += EXTRA_BIAS;
    return (FloatBits){.bits = magnitude << EXTRA_FRACTION_BITS}.real;
}

DagNode *dag_real(Dag *dag, DagType type, double value)
{
    if (type == TYPE_F64)
        return INT(type, (DoubleBits){.real = value}.bits);
    uint32_t bits = (FloatBits){.real = (float)value}.bits;
    if (type == TYPE_F32)
        return INT(type, bits);
    if (type == TYPE_BF16) /* a bfloat is the high half of a float */
        return INT(type, bits >> 16);
    uint32_t half = float_to_half(bits);
    if (type == TYPE_V2F16)
        return INT(type, half | half << 16);
    return INT(type, half);
}

double dag_real_value(uint64_t bits, DagType type)
{
    if (type == TYPE_F64)
        return (DoubleBits){.bits = bits}.real;
    if (type == TYPE_F32)
        return (FloatBits){.bits = (uint32_t)bits}.real;
    if (type == TYPE_BF16)
        return (FloatBits){.bits = (uint32_t)bits << 16}.real;
    double magnitude = half_magnitude(bits & HALF_MAGNITUDE);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

DagNode *dag_undef(Dag *dag, DagType type)
{
    if (!dag_is_tuple(type)) /* like a constant, it is only bits */
        type = (DagType)dag_bits(type);
    return dag_operation(dag, DAG_UNDEF, type, TYPE_NONE, 0, NULL, 0);
}

DagNode *dag_remake(Dag *dag, const DagNode *node, DagType type, DagNode **operands)
{
    DagNode copy = *node;
    copy.operands = operands;
    if (type != TYPE_NONE)
        copy.type = type;
    return dag_add(dag, &copy);
}

DagNode *dag_word(Dag *dag, DagType type, DagNode *value, unsigned index)
{
    unsigned bits = dag_bits(type);
    if (bits <= 32)
        return dag_resize(dag, DAG_ANYEXT, TYPE_I32, type, value);
    if (!dag_is_tuple(type) && bits > 64) {
        DagNode *wide = dag_resize(dag, DAG_ANYEXT, TYPE_I128, type, value);
        value = CONVERT(TRUNC, TYPE_I64, TYPE_I128, OP(LSHR, TYPE_I128, wide, WORD(index / 2 * 64)));
        index %= 2;
    } else if (bits < 64) {
        value = dag_resize(dag, DAG_ANYEXT, TYPE_I64, type, value);
    }
    if (value->op == DAG_PAIR || value->op == DAG_TUPLE)
        return value->operands[index];
    DagNode shape;
    dag_shape(&shape, DAG_PART, TYPE_I32, &value, 1);
    shape.immediate = index;
    return dag_add(dag, &shape);
}

DagNode *dag_from_words(Dag *dag, DagType type, DagNode *const *words)
{
    unsigned count = dag_word_count(type);
    if (dag_is_tuple(type))
        return dag_operation(dag, DAG_TUPLE, type, TYPE_NONE, 0, (DagNode **)words, count);
    if (count == 1)
        return dag_resize(dag, DAG_ANYEXT, type, TYPE_I32, words[0]);
    DagNode *low = OP(PAIR, TYPE_I64, words[0], words[1]);
    if (count == 2)
        return dag_resize(dag, DAG_ANYEXT, type, TYPE_I64, low);
    DagNode *top = count == 4 ? words[3] : WORD(0);
    DagNode *high = OP(PAIR, TYPE_I64, words[2], top);
    return dag_resize(dag, DAG_ANYEXT, type, TYPE_I128, OP(PAIR, TYPE_I128, low, high));
}

DagNode *dag_read_first_lane(Dag *dag, DagType type, DagNode *value, const char *reason)
{
    DagNode shape = {.op = DAG_READ_FIRST_LANE, .type = TYPE_I1, .reason = reason, DAG_OPERANDS(value)};
    if (type == TYPE_I1)
        return dag_add(dag, &shape);
    shape.type = TYPE_I32;
    DagNode **words = ARENA_UNCLEARED(dag->arena, DagNode *, dag_word_count(type));
    for (unsigned i = 0; i < dag_word_count(type); i++) {
        shape.operands[0] = dag_word(dag, type, value, i);
        words[i] = dag_add(dag, &shape);
    }
    return dag_from_words(dag, type, words);
}
