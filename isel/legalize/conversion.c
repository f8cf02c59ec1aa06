/* Conversions to and from floats. Each rounds once: a step on the way is exact or keeps a sticky bit. */
#include "isel/legalize/legalize.h"
#include "isel/select/opcodes.h"

static DagNode *float_to_bfloat(Dag *dag, DagNode *value)
{
    DagNode *is_odd = OP32(AND, OP32(LSHR, value, WORD(16)), WORD(1));
    DagNode *rounded = OP32(ADD, OP32(ADD, value, is_odd), WORD(0x7fff));
    DagNode *quieted = OP32(OR, value, WORD(0x400000));
    return OP32(LSHR, SELECT(TYPE_I32, FCMP(IR_UNORDERED, TYPE_F32, value, value), quieted, rounded),
                WORD(16));
}

/* Towards zero, with the last bit set if anything was lost. Rounding that again gives the right answer. */
static DagNode *double_to_odd_float(Dag *dag, DagNode *value)
{
    DagNode *nearest = CONVERT(FCONVERT, TYPE_F32, TYPE_F64, value),
            *back = CONVERT(FCONVERT, TYPE_F64, TYPE_F32, nearest);
    DagNode *size = OP(FABS, TYPE_F64, back);
    DagNode *went_up = FCMP(IR_GREATER, TYPE_F64, size, OP(FABS, TYPE_F64, value));
    DagNode *truncated = OP32(ADD, nearest, CONVERT(SEXT, TYPE_I32, TYPE_I1, went_up));
    return OP32(OR, truncated,
                CONVERT(ZEXT, TYPE_I32, TYPE_I1, FCMP(IR_LESS | IR_GREATER, TYPE_F64, back, value)));
}

static DagNode *between_floats(Dag *dag, DagType to, DagType from, DagNode *value)
{
    if (to == from)
        return value;
    if (from == TYPE_F32)
        return float_to_bfloat(dag, value);
    DagNode *single = from == TYPE_BF16  ? OP32(SHL, value, WORD(16))
                      : from == TYPE_F64 ? double_to_odd_float(dag, value)
                                         : CONVERT(FCONVERT, TYPE_F32, from, value);
    return CONVERT(FCONVERT, to, TYPE_F32, single);
}

/* The top bits are moved into a narrower integer, whose last bit stands for all that was left behind. */
static DagNode *wide_unsigned_to_float(Dag *dag, DagType to, DagType from, DagNode *value)
{
    DagType half = from / 2;
    DagNode *count = CONVERT(CTLZ, TYPE_I32, half, legalize_half(dag, from, value, 1));
    DagNode *normal = OP(SHL, from, value, count), *low = legalize_half(dag, from, normal, 0);
    DagNode *top = OP(OR, half, legalize_half(dag, from, normal, 1), OP(UMIN, half, low, INT(half, 1)));
    DagNode *real = CONVERT(UITOFP, to, half, top);
    return OP(LDEXP, to, real, OP32(SUB, WORD(half), count));
}

static DagNode *integer_to_float(Dag *dag, const DagNode *node)
{
    DagType to = node->type, from = node->source, held = legalize_container(from);
    DagNode *value = node->operands[0];
    bool is_signed = node->op == DAG_SITOFP;
    if (from == TYPE_I1)
        return SELECT(to, value, REAL(to, is_signed ? -1 : 1), REAL(to, 0));
    if (from != held)
        return DAG_MAKE(node->op, to, held, 0,
                        dag_resize(dag, is_signed ? DAG_SEXT : DAG_ZEXT, held, from, value));
    if (dag_is_word(value, is_signed))
        return DAG_MAKE(node->op, to, TYPE_I32, 0, dag_word(dag, from, value, 0));
    /* A number that a float rounds is far beyond any half, but not beyond a bfloat. */
    if (to == TYPE_F16 || (to == TYPE_BF16 && from == TYPE_I32)) {
        bool is_short = is_signed ? value->facts.sign_bits >= 8 : value->facts.max >> 24 == 0;
        DagType step = to == TYPE_F16 || is_short ? TYPE_F32 : TYPE_F64;
        return CONVERT(FCONVERT, to, step, DAG_MAKE(node->op, step, from, 0, value));
    }
    if (to == TYPE_F64 && from == TYPE_I64) {
        DagNode *high = DAG_MAKE(node->op, to, TYPE_I32, 0, dag_word(dag, from, value, 1));
        return OP(FMA, to, high, REAL(to, 0x1p32),
                  CONVERT(UITOFP, to, TYPE_I32, dag_word(dag, from, value, 0)));
    }
    if (!is_signed)
        return wide_unsigned_to_float(dag, to, from, value);
    DagNode *sign = OP(ASHR, from, value, WORD(from - 1));
    DagNode *size = CONVERT(UITOFP, to, from, legalize_with_sign(dag, from, value, sign));
    return OP(COPYSIGN, to, size, dag_resize(dag, DAG_TRUNC, to, from, sign));
}

static DagNode *float_to_integer(Dag *dag, const DagNode *node)
{
    DagType to = node->type, from = node->source, held = legalize_container(to), half = to / 2;
    DagNode *value = node->operands[0];
    if (dag_bits(from) == 16)
        return DAG_MAKE(node->op, to, TYPE_F32, 0, CONVERT(FCONVERT, TYPE_F32, from, value));
    if (to != held)
        return dag_resize(dag, DAG_TRUNC, to, held, DAG_MAKE(node->op, held, from, 0, value));
    if (node->op == DAG_FPTOSI) {
        DagNode *sign = OP32(ASHR, dag_word(dag, from, value, from == TYPE_F64), WORD(31));
        DagNode *size = CONVERT(FPTOUI, to, from, OP(FABS, from, value));
        return legalize_with_sign(dag, to, size, CONVERT(SEXT, to, TYPE_I32, sign));
    }
    double unit = (double)((Uint128)1 << half);
    DagNode *high = OP(FTRUNC, from, OP(FMUL, from, value, REAL(from, 1 / unit)));
    DagNode *low = CONVERT(FPTOUI, half, from, OP(FMA, from, high, REAL(from, -unit), value));
    return OP(PAIR, to, low, CONVERT(FPTOUI, half, from, high));
}

DagNode *legalize_conversion(Dag *dag, const DagNode *node)
{
    DagNode *value = node->operands[0];
    if (node->op == DAG_FCONVERT && dag_is_constant(value) && dag_bits(node->source) == 16 &&
        node->type == TYPE_F32 && dag->function->float_mode.other.operands == DENORMALS_KEPT)
        return REAL(node->type, dag_real_value(value->immediate & 0xffff, node->source));
    if (select_conversion_opcode(node->op, node->type, node->source))
        return NULL;
    if (node->op == DAG_FCONVERT)
        return between_floats(dag, node->type, node->source, value);
    return dag_is_integer(node->source) ? integer_to_float(dag, node) : float_to_integer(dag, node);
}
