/* Conversions to and from floats. Each rounds once: a step on the way is exact or keeps a sticky bit. */
#include "isel/legalize/legalize.h"
#include "isel/select/opcodes.h"

/* A bfloat is the high half of a float. Adding just under half of its last place rounds to nearest, and one
 * more if it is odd sends ties to even. A NaN must not be rounded, lest it become an infinity. */
static DagNode *float_to_bfloat(Dag *dag, DagNode *value)
{
    const uint32_t quiet_bit = 0x400000;
    /* The instruction converts two, and selection gives it a second where it can. */
    if (target_has_opcode(dag->target, M_v_cvt_pk_bf16_f32) && !dag->function->changes_mode &&
        dag_keeps_denormals(dag_denormal_mode(dag->function, TYPE_F32)))
        return MACHINE(M_v_cvt_pk_bf16_f32, TYPE_I32, value, WORD(0));
    DagNode *is_odd = OP32(AND, OP32(LSHR, value, WORD(16)), WORD(1));
    DagNode *rounded = OP32(ADD, OP32(ADD, value, is_odd), WORD(0x7fff));
    DagNode *quieted = OP32(OR, value, WORD(quiet_bit));
    DagNode *is_nan = FCMP(IR_UNORDERED, TYPE_F32, value, value);
    return OP32(LSHR, SELECT(TYPE_I32, is_nan, quieted, rounded), WORD(16));
}

/* Towards zero, with the last bit set if anything was lost. Rounding that again gives the right answer. */
static DagNode *double_to_odd_float(Dag *dag, DagNode *value)
{
    DagNode *nearest = CONVERT(FCONVERT, TYPE_F32, TYPE_F64, value);
    DagNode *back = CONVERT(FCONVERT, TYPE_F64, TYPE_F32, nearest);
    DagNode *size = OP(FABS, TYPE_F64, back);
    DagNode *went_up = FCMP(IR_GREATER, TYPE_F64, size, OP(FABS, TYPE_F64, value));
    DagNode *truncated = OP32(ADD, nearest, CONVERT(SEXT, TYPE_I32, TYPE_I1, went_up));
    DagNode *is_inexact = FCMP(IR_LESS | IR_GREATER, TYPE_F64, back, value);
    return OP32(OR, truncated, CONVERT(ZEXT, TYPE_I32, TYPE_I1, is_inexact));
}

/* What has no instruction goes by way of a float. */
static DagNode *between_floats(Dag *dag, const DagNode *node)
{
    DagType to = node->type;
    DagType from = node->source;
    DagNode *value = node->operands[0];
    if (to == from)
        return value;
    if (from == TYPE_F32 && to == TYPE_BF16)
        return float_to_bfloat(dag, value);
    if (from == TYPE_BF16)
        return CONVERT(FCONVERT, to, TYPE_F32, OP32(SHL, value, WORD(16)));
    if (from == TYPE_F64 && to != TYPE_F32)
        return CONVERT(FCONVERT, to, TYPE_F32, double_to_odd_float(dag, value));
    if (from == TYPE_F16 && to != TYPE_F32)
        return CONVERT(FCONVERT, to, TYPE_F32, CONVERT(FCONVERT, TYPE_F32, from, value));
    legalize_fail(dag, node);
}

/* How far a wide integer can be shifted left without loss, up to half its width. */
static DagNode *spare_bits(Dag *dag, DagType from, DagNode *value, bool is_signed)
{
    DagType half = from / 2;
    if (is_signed) { /* copies of the sign become zeros, and one of them must stay */
        DagNode *sign = legalize_sign_of(dag, from, value);
        value = OP(SHL, from, OP(XOR, from, value, sign), WORD(1));
    }
    return CONVERT(CTLZ, TYPE_I32, half, legalize_half(dag, from, value, 1));
}

/* The top bits are moved into a narrower integer, whose last bit stands for all that was left behind. It
 * keeps its sign, since rounding may have a direction. */
static DagNode *wide_integer_to_float(Dag *dag, DagOp op, DagType to, DagType from, DagNode *value)
{
    DagType half = from / 2;
    DagNode *count = spare_bits(dag, from, value, op == DAG_SITOFP);
    DagNode *normal = OP(SHL, from, value, count);
    DagNode *low = legalize_half(dag, from, normal, 0);
    DagNode *high = legalize_half(dag, from, normal, 1);
    DagNode *sticky_bit = OP(UMIN, half, low, INT(half, 1));
    DagNode *top = OP(OR, half, high, sticky_bit);
    DagNode *real = DAG_MAKE(op, to, half, 0, top);
    return OP(LDEXP, to, real, OP32(SUB, WORD(half), count));
}

/* A 16-bit float goes by way of a wider one, which must not round if that could change the result. A number
 * that a float rounds is far beyond any half, but not beyond a bfloat. */
static DagNode *by_wider_float(Dag *dag, const DagNode *node)
{
    DagNode *value = node->operands[0];
    bool fits_float = node->op == DAG_SITOFP ? value->known.sign_bits >= 8 : value->known.max >> 24 == 0;
    DagType step = node->type == TYPE_F16 || fits_float ? TYPE_F32 : TYPE_F64;
    return CONVERT(FCONVERT, node->type, step, DAG_MAKE(node->op, step, node->source, 0, value));
}

/* A double holds each word exactly, so only the sum rounds. */
static DagNode *long_to_double(Dag *dag, DagOp op, DagNode *value)
{
    DagNode *high = DAG_MAKE(op, TYPE_F64, TYPE_I32, 0, dag_word(dag, TYPE_I64, value, 1));
    DagNode *unit = REAL(TYPE_F64, 0x1p32);
    DagNode *low = CONVERT(UITOFP, TYPE_F64, TYPE_I32, dag_word(dag, TYPE_I64, value, 0));
    return OP(FMA, TYPE_F64, high, unit, low);
}

static DagNode *integer_to_float(Dag *dag, const DagNode *node)
{
    DagType to = node->type;
    DagType from = node->source;
    DagType container = legalize_container(from);
    DagNode *value = node->operands[0];
    bool is_signed = node->op == DAG_SITOFP;
    if (from == TYPE_I1)
        return SELECT(to, value, REAL(to, is_signed ? -1 : 1), REAL(to, 0));
    if (from != container) {
        DagNode *extended = dag_resize(dag, is_signed ? DAG_SEXT : DAG_ZEXT, container, from, value);
        return DAG_MAKE(node->op, to, container, 0, extended);
    }
    if (dag_is_word(value, is_signed))
        return DAG_MAKE(node->op, to, TYPE_I32, 0, dag_word(dag, from, value, 0));
    if (to == TYPE_F16 || (to == TYPE_BF16 && from == TYPE_I32))
        return by_wider_float(dag, node);
    if (from == TYPE_I32) /* all that follows is built on these conversions */
        legalize_fail(dag, node);
    if (to == TYPE_F64 && from == TYPE_I64)
        return long_to_double(dag, node->op, value);
    return wide_integer_to_float(dag, node->op, to, from, value);
}

static DagNode *float_to_wide_signed(Dag *dag, DagType to, DagType from, DagNode *value)
{
    DagNode *top_word = dag_word(dag, from, value, dag_word_count(from) - 1);
    DagNode *sign = legalize_sign_of(dag, TYPE_I32, top_word);
    DagNode *magnitude = CONVERT(FPTOUI, to, from, OP(FABS, from, value));
    return legalize_with_sign(dag, to, magnitude, CONVERT(SEXT, to, TYPE_I32, sign));
}

/* The halves are the quotient and the remainder of a division by a power of two, which is exact in floats. */
static DagNode *float_to_wide_unsigned(Dag *dag, DagType to, DagType from, DagNode *value)
{
    DagType half = to / 2;
    double unit = (double)((Uint128)1 << half);
    DagNode *high = OP(FTRUNC, from, OP(FMUL, from, value, REAL(from, 1 / unit)));
    DagNode *low = CONVERT(FPTOUI, half, from, OP(FMA, from, high, REAL(from, -unit), value));
    return OP(PAIR, to, low, CONVERT(FPTOUI, half, from, high));
}

static DagNode *float_to_integer(Dag *dag, const DagNode *node)
{
    DagType to = node->type;
    DagType from = node->source;
    DagType container = legalize_container(to);
    DagNode *value = node->operands[0];
    if (dag_bits(from) == 16)
        return DAG_MAKE(node->op, to, TYPE_F32, 0, CONVERT(FCONVERT, TYPE_F32, from, value));
    if (to != container)
        return dag_resize(dag, DAG_TRUNC, to, container, DAG_MAKE(node->op, container, from, 0, value));
    if (to == TYPE_I32) /* all that follows is built on these conversions */
        legalize_fail(dag, node);
    if (node->op == DAG_FPTOSI)
        return float_to_wide_signed(dag, to, from, value);
    return float_to_wide_unsigned(dag, to, from, value);
}

/* Operations on 16-bit floats are often done as floats, and their constants should not cost a conversion. */
static bool widens_constant(const Dag *dag, const DagNode *node)
{
    bool widens = node->op == DAG_FCONVERT && node->type == TYPE_F32 && dag_bits(node->source) == 16;
    return widens && dag_is_constant(node->operands[0]) &&
           dag_denormal_mode(dag->function, TYPE_F16).operands == DENORMALS_KEPT;
}

DagNode *legalize_conversion(Dag *dag, const DagNode *node)
{
    if (widens_constant(dag, node))
        return REAL(node->type, dag_real_value(node->operands[0]->immediate & 0xffff, node->source));
    if (select_conversion_pattern(node->op, node->type, node->source).vector != M_none)
        return NULL;
    switch (node->op) {
    case DAG_FCONVERT: return between_floats(dag, node);
    case DAG_SITOFP:
    case DAG_UITOFP: return integer_to_float(dag, node);
    case DAG_FPTOSI:
    case DAG_FPTOUI: return float_to_integer(dag, node);
    default: legalize_fail(dag, node);
    }
}
