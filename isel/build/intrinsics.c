/* Intrinsics that compute within one lane. */
#include "isel/build/builder.h"

/* Those that are one node, of the same type and operands. */
static const uint8_t plain_nodes[IR_INTRINSIC_COUNT] = {
    [IR_fabs] = DAG_FABS,
    [IR_copysign] = DAG_COPYSIGN,
    [IR_canonicalize] = DAG_CANONICALIZE,
    [IR_fma] = DAG_FMA,
    [IR_fmuladd] = DAG_FMA,
    [IR_minnum] = DAG_FMINNUM,
    [IR_maxnum] = DAG_FMAXNUM,
    [IR_minimum] = DAG_FMINIMUM,
    [IR_maximum] = DAG_FMAXIMUM,
    [IR_minimumnum] = DAG_FMINNUM,
    [IR_maximumnum] = DAG_FMAXNUM,
    [IR_floor] = DAG_FLOOR,
    [IR_ceil] = DAG_CEIL,
    [IR_trunc] = DAG_FTRUNC,
    [IR_rint] = DAG_RINT,
    [IR_nearbyint] = DAG_RINT,
    [IR_round] = DAG_ROUND,
    [IR_roundeven] = DAG_RINT,
    [IR_sqrt] = DAG_SQRT,
    [IR_sin] = DAG_SIN,
    [IR_cos] = DAG_COS,
    [IR_exp] = DAG_EXP,
    [IR_exp2] = DAG_EXP2,
    [IR_exp10] = DAG_EXP10,
    [IR_log] = DAG_LOG,
    [IR_log2] = DAG_LOG2,
    [IR_log10] = DAG_LOG10,
    [IR_pow] = DAG_POW,
    [IR_smin] = DAG_SMIN,
    [IR_smax] = DAG_SMAX,
    [IR_umin] = DAG_UMIN,
    [IR_umax] = DAG_UMAX,
    [IR_bswap] = DAG_BSWAP,
    [IR_bitreverse] = DAG_BITREVERSE,
    [IR_sadd_sat] = DAG_SADD_SAT,
    [IR_uadd_sat] = DAG_UADD_SAT,
    [IR_ssub_sat] = DAG_SSUB_SAT,
    [IR_usub_sat] = DAG_USUB_SAT,
    [IR_vector_reduce_add] = DAG_ADD,
    [IR_vector_reduce_mul] = DAG_MUL,
    [IR_vector_reduce_and] = DAG_AND,
    [IR_vector_reduce_or] = DAG_OR,
    [IR_vector_reduce_xor] = DAG_XOR,
    [IR_vector_reduce_smin] = DAG_SMIN,
    [IR_vector_reduce_smax] = DAG_SMAX,
    [IR_vector_reduce_umin] = DAG_UMIN,
    [IR_vector_reduce_umax] = DAG_UMAX,
    [IR_vector_reduce_fadd] = DAG_FADD,
    [IR_vector_reduce_fmul] = DAG_FMUL,
    [IR_vector_reduce_fmin] = DAG_FMINNUM,
    [IR_vector_reduce_fmax] = DAG_FMAXNUM,
    [IR_vector_reduce_fminimum] = DAG_FMINIMUM,
    [IR_vector_reduce_fmaximum] = DAG_FMAXIMUM,
    [IR_amdgcn_rcp] = DAG_HW_RCP,
    [IR_amdgcn_rsq] = DAG_HW_RSQ,
    [IR_amdgcn_sqrt] = DAG_HW_SQRT,
    [IR_amdgcn_sin] = DAG_HW_SIN,
    [IR_amdgcn_cos] = DAG_HW_COS,
    [IR_amdgcn_log] = DAG_HW_LOG2,
    [IR_amdgcn_exp2] = DAG_HW_EXP2,
    [IR_amdgcn_fract] = DAG_HW_FRACT,
    [IR_amdgcn_frexp_mant] = DAG_MANTISSA,
    [IR_amdgcn_fmed3] = DAG_HW_MED3,
    [IR_amdgcn_div_fixup] = DAG_HW_DIV_FIXUP,
};

static DagNode *plain_node(Dag *dag, const IrValue *call, DagType type, DagNode **operands, unsigned count)
{
    return dag_add(dag, &(DagNode){.op = plain_nodes[call->intrinsic],
                                   .type = type,
                                   .flags = call->flags,
                                   .operands = operands,
                                   .count = (uint16_t)count});
}

/* ---- Integers ---- */

static DagNode *extreme(Dag *dag, DagType type, bool is_signed, bool highest)
{
    Uint128 sign = is_signed ? (Uint128)1 << (type - 1) : 0;
    return dag_constant(dag, type, highest ? ~sign : sign);
}

static DagNode *count_bits(Dag *dag, const IrValue *call, DagType type, DagNode **operands)
{
    DagOp op = call->intrinsic == IR_ctpop ? DAG_CTPOP : call->intrinsic == IR_ctlz ? DAG_CTLZ : DAG_CTTZ;
    if (op != DAG_CTPOP && type == TYPE_I32 && dag_is_value(operands[1], 1)) /* zero is poison */
        return APPLY(op == DAG_CTLZ ? DAG_FIND_HIGH : DAG_FIND_LOW, type, operands[0]);
    return dag_resize(dag, DAG_ZEXT, type, TYPE_I32, DAG_MAKE(op, TYPE_I32, type, 0, operands[0]));
}

static DagNode *funnel_shift(Dag *dag, bool left, DagType type, DagNode **operands)
{
    DagNode *high = operands[0], *low = operands[1];
    DagNode *count = dag_resize(dag, DAG_ZEXT, TYPE_I32, type, OP(UREM, type, operands[2], INT(type, type)));
    if (type == TYPE_I1 || dag_is_value(count, 0))
        return left ? high : low;
    if (!left)
        return OP(FSHR, type, high, low, count);
    if (dag_is_constant(count))
        return OP(FSHR, type, high, low, WORD(type - count->immediate));
    /* In two steps, because a count of zero would need a shift by the whole width. */
    return OP(FSHR, type, OP(LSHR, type, high, WORD(1)), OP(FSHR, type, high, low, WORD(1)),
              OP32(SUB, WORD(type - 1), count));
}

static DagNode *saturating_shift(Dag *dag, bool is_signed, DagType type, DagNode **operands)
{
    DagNode *value = operands[0], *count = dag_resize(dag, DAG_ZEXT, TYPE_I32, type, operands[1]);
    DagNode *shifted = OP(SHL, type, value, count), *limit = extreme(dag, type, is_signed, true);
    if (is_signed)
        limit = OP(XOR, type, limit, OP(ASHR, type, value, WORD(type - 1)));
    return SELECT(type,
                  ICMP(IR_EQ, type, APPLY(is_signed ? DAG_ASHR : DAG_LSHR, type, shifted, count), value),
                  shifted, limit);
}

static DagNode *three_way_compare(Dag *dag, bool is_signed, DagType type, DagType source, DagNode **operands)
{
    DagNode *greater =
        CONVERT(ZEXT, type, TYPE_I1, ICMP(is_signed ? IR_SGT : IR_UGT, source, operands[0], operands[1]));
    return SELECT(type, ICMP(is_signed ? IR_SLT : IR_ULT, source, operands[0], operands[1]), INT(type, -1),
                  greater);
}

static DagNode *product_overflows(Dag *dag, bool is_signed, DagType type, DagNode *a, DagNode *b)
{
    DagType wide = type <= 32 ? TYPE_I32 : type <= 64 ? TYPE_I64 : TYPE_I128;
    DagOp extension = is_signed ? DAG_SEXT : DAG_ZEXT;
    a = dag_resize(dag, extension, wide, type, a);
    b = dag_resize(dag, extension, wide, type, b);
    DagNode *low = OP(MUL, wide, a, b), *high = APPLY(is_signed ? DAG_MULHS : DAG_MULHU, wide, a, b);
    DagNode *kept = dag_resize(dag, extension, wide, type, dag_resize(dag, DAG_TRUNC, type, wide, low));
    DagNode *fill = is_signed ? OP(ASHR, wide, low, WORD(wide - 1)) : INT(wide, 0);
    return OP(OR, TYPE_I1, ICMP(IR_NE, wide, low, kept), ICMP(IR_NE, wide, high, fill));
}

/* Gives the result, and the flag in `overflow`. */
static DagNode *with_overflow(Dag *dag, IrIntrinsic intrinsic, DagType type, DagNode *a, DagNode *b,
                              DagNode **overflow)
{
    if (intrinsic == IR_smul_with_overflow || intrinsic == IR_umul_with_overflow) {
        *overflow = product_overflows(dag, intrinsic == IR_smul_with_overflow, type, a, b);
        return OP(MUL, type, a, b);
    }
    bool adds = intrinsic == IR_sadd_with_overflow || intrinsic == IR_uadd_with_overflow;
    DagNode *result = APPLY(adds ? DAG_ADD : DAG_SUB, type, a, b);
    if (intrinsic == IR_uadd_with_overflow || intrinsic == IR_usub_with_overflow)
        *overflow = adds ? ICMP(IR_ULT, type, result, a) : ICMP(IR_ULT, type, a, b);
    else /* the result moved one way from a, and b says the other */
        *overflow = OP(XOR, TYPE_I1, ICMP(IR_SLT, type, result, a),
                       ICMP(adds ? IR_SLT : IR_SGT, type, b, INT(type, 0)));
    return result;
}

/* The offset and the width count modulo the type's width. */
static DagNode *bit_field(Dag *dag, bool is_signed, DagType type, DagNode **operands)
{
    if (type == TYPE_I32 && !(dag_is_constant(operands[1]) && dag_is_constant(operands[2])))
        return MACHINE(is_signed ? M_v_bfe_i32 : M_v_bfe_u32, type, operands[0], operands[1], operands[2]);
    DagOp right = is_signed ? DAG_ASHR : DAG_LSHR;
    DagNode *width = OP32(AND, operands[2], WORD(type - 1)), *rest = OP32(SUB, WORD(0), width);
    DagNode *field =
        APPLY(right, type, OP(SHL, type, APPLY(right, type, operands[0], operands[1]), rest), rest);
    return SELECT(type, ICMP(IR_EQ, TYPE_I32, width, WORD(0)), INT(type, 0), field);
}

static DagNode *multiply_24(Dag *dag, bool is_signed, DagType type, DagNode **operands)
{
    DagNode *low = MACHINE(is_signed ? M_v_mul_i32_i24 : M_v_mul_u32_u24, TYPE_I32, operands[0], operands[1]);
    if (type == TYPE_I32)
        return low;
    return OP(
        PAIR, type, low,
        MACHINE(is_signed ? M_v_mul_hi_i32_i24 : M_v_mul_hi_u32_u24, TYPE_I32, operands[0], operands[1]));
}

/* ---- Floats ---- */

/* The hardware's conversions to 32 bits saturate, and give 0 for a NaN. */
static DagNode *saturating_conversion(Dag *dag, bool is_signed, DagType type, DagType source, DagNode *value)
{
    DagOp convert = is_signed ? DAG_FPTOSI : DAG_FPTOUI;
    DagNode *lowest = extreme(dag, type, is_signed, false), *highest = extreme(dag, type, is_signed, true);
    if (type <= TYPE_I32) {
        DagOp extension = is_signed ? DAG_SEXT : DAG_ZEXT;
        DagNode *word = DAG_MAKE(convert, TYPE_I32, source, 0, value);
        if (is_signed && type < TYPE_I32)
            word = OP32(SMAX, word, dag_resize(dag, extension, TYPE_I32, type, lowest));
        if (type < TYPE_I32)
            word = APPLY(is_signed ? DAG_SMIN : DAG_UMIN, TYPE_I32, word,
                         dag_resize(dag, extension, TYPE_I32, type, highest));
        return dag_resize(dag, DAG_TRUNC, type, TYPE_I32, word);
    }
    if (dag_bits(source) == 16) {
        value = CONVERT(FCONVERT, TYPE_F32, source, value);
        source = TYPE_F32;
    }
    double bound = (double)((Uint128)1 << (type - 1)) * (is_signed ? 1 : 2);
    DagNode *result = DAG_MAKE(convert, type, source, 0, value);
    result = SELECT(type, FCMP(IR_GREATER | IR_EQUAL, source, value, REAL(source, bound)), highest, result);
    result = SELECT(type, FCMP(IR_LESS, source, value, REAL(source, is_signed ? -bound : 0)), lowest, result);
    return SELECT(type, FCMP(IR_UNORDERED, source, value, value), INT(type, 0), result);
}

static DagNode *exponent_word(Dag *dag, DagType type, DagNode *exponent)
{
    if (type > TYPE_I32)
        exponent = OP(SMIN, type, OP(SMAX, type, exponent, INT(type, INT32_MIN)), INT(type, INT32_MAX));
    return dag_resize(dag, DAG_SEXT, TYPE_I32, type, exponent);
}

static DagNode *integer_power(Dag *dag, DagType type, DagNode *base, DagNode *exponent)
{
    if (!dag_is_constant(exponent)) {
        DagType wide = type == TYPE_F64 ? type : TYPE_F32;
        DagNode *power =
            OP(POW, wide, CONVERT(FCONVERT, wide, type, base), CONVERT(SITOFP, wide, TYPE_I32, exponent));
        /* A great exponent is even as a float, so the sign comes from the integer. */
        DagNode *sign = SELECT(type, CONVERT(TRUNC, TYPE_I1, TYPE_I32, exponent), base, REAL(type, 0));
        return OP(COPYSIGN, type, CONVERT(FCONVERT, type, wide, power), sign);
    }
    int64_t count = bits_sign_extend(exponent->immediate, 32);
    DagNode *result = NULL;
    for (uint64_t rest = (uint64_t)(count < 0 ? -count : count); rest;
         rest /= 2, base = OP(FMUL, type, base, base))
        if (rest & 1)
            result = result ? OP(FMUL, type, result, base) : base;
    return !result ? REAL(type, 1) : count < 0 ? OP(FDIV, type, REAL(type, 1), result) : result;
}

static DagNode *dot_product(Dag *dag, Opcode opcode, DagType type, uint32_t signs, DagNode *a, DagNode *b,
                            DagNode **rest)
{
    return dag_add(dag, &(DagNode){.op = DAG_MACHINE,
                                   .opcode = opcode,
                                   .type = type,
                                   .flags = signs,
                                   .machine.modifiers = rest[1]->immediate ? MODIFIER_CLAMP : 0,
                                   DAG_OPERANDS(a, b, rest[0])});
}

DagNode *build_elementwise_intrinsic(Builder *b, const IrValue *call, DagType type, DagNode **operands)
{
    Dag *dag = b->dag;
    IrIntrinsic intrinsic = call->intrinsic;
    DagType source = build_type(call->operands[0]->type),
            last = build_type(call->operands[call->operand_count - 1]->type);
    DagNode *a = operands[0];
    switch (intrinsic) {
    case IR_fmuladd:
        if (type == TYPE_BF16) /* fusing is optional, and would be slow */
            return OP(FADD, type, OP(FMUL, type, a, operands[1]), operands[2]);
        return plain_node(dag, call, type, operands, 3);
    case IR_is_fpclass:
    case IR_amdgcn_class: return CONVERT(CLASS, type, source, a, operands[1]);
    case IR_lrint:
    case IR_llrint: return CONVERT(FPTOSI, type, source, OP(RINT, source, a));
    case IR_lround:
    case IR_llround: return CONVERT(FPTOSI, type, source, OP(ROUND, source, a));
    case IR_ldexp: return OP(LDEXP, type, a, exponent_word(dag, last, operands[1]));
    case IR_powi: return integer_power(dag, type, a, exponent_word(dag, last, operands[1]));
    case IR_amdgcn_frexp_exp:
        return dag_resize(dag, DAG_SEXT, type, TYPE_I32, CONVERT(EXPONENT, TYPE_I32, source, a));
    case IR_fptosi_sat:
    case IR_fptoui_sat: return saturating_conversion(dag, intrinsic == IR_fptosi_sat, type, source, a);
    case IR_abs: return OP(SMAX, type, a, OP(SUB, type, INT(type, 0), a));
    case IR_ctlz:
    case IR_cttz:
    case IR_ctpop: return count_bits(dag, call, type, operands);
    case IR_fshl:
    case IR_fshr: return funnel_shift(dag, intrinsic == IR_fshl, type, operands);
    case IR_scmp:
    case IR_ucmp: return three_way_compare(dag, intrinsic == IR_scmp, type, source, operands);
    case IR_sshl_sat:
    case IR_ushl_sat: return saturating_shift(dag, intrinsic == IR_sshl_sat, type, operands);
    case IR_ptrmask: return OP(AND, type, a, operands[1]);
    case IR_expect: return a;
    case IR_amdgcn_ubfe:
    case IR_amdgcn_sbfe: return bit_field(dag, intrinsic == IR_amdgcn_sbfe, type, operands);
    case IR_amdgcn_mul_i24:
    case IR_amdgcn_mul_u24: return multiply_24(dag, intrinsic == IR_amdgcn_mul_i24, type, operands);
    case IR_amdgcn_mulhi_i24:
    case IR_amdgcn_mulhi_u24:
        return dag_word(dag, TYPE_I64, multiply_24(dag, intrinsic == IR_amdgcn_mulhi_i24, TYPE_I64, operands),
                        1);
    case IR_amdgcn_perm: return MACHINE(M_v_perm_b32, type, a, operands[1], operands[2]);
    case IR_amdgcn_div_fmas:
        return MACHINE(type == TYPE_F32 ? M_v_div_fmas_f32 : M_v_div_fmas_f64, type, a, operands[1],
                       operands[2], operands[3]);
    case IR_amdgcn_udot4: return dot_product(dag, M_v_dot4_u32_u8, type, 0, a, operands[1], operands + 2);
    case IR_amdgcn_sdot4:
        if (!target_has_opcode(dag->target, M_v_dot4_i32_iu8))
            return dot_product(dag, M_v_dot4_i32_i8, type, 0, a, operands[1], operands + 2);
        return dot_product(dag, M_v_dot4_i32_iu8, type, DAG_SIGNED_A | DAG_SIGNED_B, a, operands[1],
                           operands + 2);
    case IR_amdgcn_sudot4:
        return dot_product(dag, M_v_dot4_i32_iu8, type,
                           (a->immediate ? DAG_SIGNED_A : 0) | (operands[2]->immediate ? DAG_SIGNED_B : 0),
                           operands[1], operands[3], operands + 4);
    default: return plain_node(dag, call, type, operands, call->operand_count);
    }
}

/* ---- Those that are not one result for each element ---- */

/* In order, as the float ones must be. */
static DagNode *reduce(Builder *b, const IrValue *call)
{
    const IrValue *vector = call->operands[call->operand_count - 1];
    DagNode **elements = build_elements(b, vector), *result = build_operand(b, call, 0);
    for (uint32_t i = call->operand_count == 1; i < vector->type->count; i++)
        result = plain_node(b->dag, call, build_type(call->type), (DagNode *[]){result, elements[i]}, 2);
    return result;
}

/* The result is a struct of two scalars or vectors. */
static DagNode **build_pairs(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    size_t count = call->type->scalar_count / 2;
    DagType type = build_type(call->type->fields[0]);
    DagNode **elements = build_nodes(b, 2 * count), **first = build_elements(b, call->operands[0]);
    DagNode **second = build_elements(b, call->operands[call->operand_count > 1]);
    for (size_t i = 0; i < count; i++) {
        if (call->intrinsic == IR_frexp) {
            elements[i] = OP(MANTISSA, type, first[i]);
            elements[count + i] = dag_resize(dag, DAG_SEXT, build_type(call->type->fields[1]), TYPE_I32,
                                             CONVERT(EXPONENT, TYPE_I32, type, first[i]));
        } else if (call->intrinsic == IR_amdgcn_div_scale) {
            elements[0] = MACHINE(type == TYPE_F32 ? M_v_div_scale_f32 : M_v_div_scale_f64, type,
                                  call->operands[2]->bits ? first[0] : second[0], second[0], first[0]);
            elements[1] = OP(FLAG, TYPE_I1, elements[0]);
        } else {
            elements[i] =
                with_overflow(dag, call->intrinsic, type, first[i], second[i], &elements[count + i]);
        }
    }
    return elements;
}

static DagNode *operand_word(Builder *b, const IrValue *call, unsigned index)
{
    return build_to_parts(b, call->operands[index]->type, build_elements(b, call->operands[index]))[0];
}

DagNode **build_intrinsic(Builder *b, const IrValue *call)
{
    Dag *dag = b->dag;
    IrIntrinsic intrinsic = call->intrinsic;
    if (intrinsic >= IR_amdgcn_make_buffer_rsrc)
        return build_resource_intrinsic(b, call);
    if (intrinsic >= IR_trap && intrinsic < IR_amdgcn_rcp)
        return build_wave_intrinsic(b, call);
    if (ir_is_memory_intrinsic(call))
        return build_memory_operation(b, call);
    if (intrinsic >= IR_vector_reduce_add && intrinsic <= IR_vector_reduce_fmaximum)
        return build_single(b, reduce(b, call));
    if (call->type->kind == IR_TYPE_STRUCT)
        return build_pairs(b, call);
    if (intrinsic == IR_amdgcn_cvt_pkrtz) {
        DagNode *word =
            MACHINE(M_v_cvt_pk_rtz_f16_f32, TYPE_V2F16, build_operand(b, call, 0), build_operand(b, call, 1));
        return build_from_parts(b, call->type, &word);
    }
    if (intrinsic == IR_amdgcn_fdot2)
        return build_single(b,
                            dot_product(dag, M_v_dot2_f32_f16, TYPE_F32, 0, operand_word(b, call, 0),
                                        operand_word(b, call, 1),
                                        (DagNode *[]){build_operand(b, call, 2), build_operand(b, call, 3)}));
    return build_operation(b, call);
}
