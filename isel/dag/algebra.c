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
    DagNode **recent =
        &dag->recent_constants[(value * 0x9e3779b1U + type) >> 5 & (COUNT_OF(dag->recent_constants) - 1)];
    if (*recent && (*recent)->immediate == value && (*recent)->type == type && (*recent)->sweep == dag->sweep)
        return *recent;
    return *recent = dag_add_constant(dag, type, value);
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

enum { HALF_TO_FLOAT_BIAS = (127 - 15) << 10 };

DagNode *dag_real(Dag *dag, DagType type, double value)
{
    if (type == TYPE_F64)
        return INT(type, (DoubleBits){.real = value}.bits);
    uint32_t bits = (FloatBits){.real = (float)value}.bits;
    if (type == TYPE_F32 || type == TYPE_BF16)
        return INT(type, type == TYPE_F32 ? bits : bits >> 16);
    uint32_t size = (bits & 0x7fffffff) >> 13;
    uint32_t half = bits >> 16 & 0x8000;
    if (size)
        half |= size >= 0xff << 10 ? size & 0x7fff : size - HALF_TO_FLOAT_BIAS;
    return INT(type, type == TYPE_V2F16 ? half * 0x10001 : half);
}

double dag_real_value(uint64_t bits, DagType type)
{
    if (type == TYPE_F64)
        return (DoubleBits){.bits = bits}.real;
    if (type == TYPE_F32 || type == TYPE_BF16)
        return (FloatBits){.bits = (uint32_t)(type == TYPE_F32 ? bits : bits << 16)}.real;
    uint32_t size = bits & 0x7fff;
    uint32_t widened = (size >= 0x7c00 ? size | 0xff << 10 : size + HALF_TO_FLOAT_BIAS) << 13;
    double value = size < 0x400 ? size * 0x1p-24 : (FloatBits){.bits = widened}.real;
    return bits & 0x8000 ? -value : value;
}

DagNode *dag_undef(Dag *dag, DagType type)
{
    return dag_operation(dag, DAG_UNDEF, type < TYPE_TUPLE ? (DagType)dag_bits(type) : type, TYPE_NONE, 0,
                         NULL, 0);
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
    if (type < TYPE_TUPLE && bits > 64) {
        DagNode *wide = dag_resize(dag, DAG_ANYEXT, TYPE_I128, type, value);
        value = CONVERT(TRUNC, TYPE_I64, TYPE_I128, OP(LSHR, TYPE_I128, wide, WORD(index / 2 * 64)));
        index %= 2;
    } else if (bits < 64) {
        value = dag_resize(dag, DAG_ANYEXT, TYPE_I64, type, value);
    }
    if (value->op == DAG_PAIR || value->op == DAG_TUPLE)
        return value->operands[index];
    DagNode shape;
    dag_shape(&shape, DAG_PART, TYPE_I32, &value, 1)->immediate = index;
    return dag_add(dag, &shape);
}

DagNode *dag_from_words(Dag *dag, DagType type, DagNode *const *words)
{
    unsigned count = dag_word_count(type);
    if (type > TYPE_TUPLE)
        return dag_operation(dag, DAG_TUPLE, type, TYPE_NONE, 0, (DagNode **)words, count);
    if (count == 1)
        return dag_resize(dag, DAG_ANYEXT, type, TYPE_I32, words[0]);
    DagNode *low = OP(PAIR, TYPE_I64, words[0], words[1]);
    if (count == 2)
        return dag_resize(dag, DAG_ANYEXT, type, TYPE_I64, low);
    DagNode *high = OP(PAIR, TYPE_I64, words[2], count == 4 ? words[3] : WORD(0));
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
