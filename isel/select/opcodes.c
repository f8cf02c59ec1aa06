/* Regular selection: one row for each operation and type. */
#include "isel/select/opcodes.h"

typedef enum { OTHER, I1, I32, I64, F16, F32, F64, V2I16, V2F16, COLUMN_COUNT } Column;

/* clang-format off */
#define FLOATS(node, name) \
    [node][F16] = {M_none, M_v_##name##_f16}, [node][F32] = {M_none, M_v_##name##_f32}, [node][F64] = {M_none, M_v_##name##_f64}
#define NARROW_FLOATS(node, name) [node][F16] = {M_none, M_v_##name##_f16}, [node][F32] = {M_none, M_v_##name##_f32}

static const Pattern patterns[DAG_OP_COUNT][COLUMN_COUNT] = {
    /* node          type       scalar             vector               shape */
    [DAG_AND]        [I1]    = {M_s_and_b32},
    [DAG_OR]         [I1]    = {M_s_or_b32},
    [DAG_XOR]        [I1]    = {M_s_xor_b32},

    [DAG_ADD]        [I32]   = {M_s_add_i32,       M_v_add_nc_u32},
    [DAG_SUB]        [I32]   = {M_s_sub_i32,       M_v_sub_nc_u32},
    [DAG_MUL]        [I32]   = {M_s_mul_i32,       M_v_mul_lo_u32},
    [DAG_MULHU]      [I32]   = {M_s_mul_hi_u32,    M_v_mul_hi_u32},
    [DAG_MULHS]      [I32]   = {M_s_mul_hi_i32,    M_v_mul_hi_i32},
    [DAG_AND]        [I32]   = {M_s_and_b32,       M_v_and_b32},
    [DAG_OR]         [I32]   = {M_s_or_b32,        M_v_or_b32},
    [DAG_XOR]        [I32]   = {M_s_xor_b32,       M_v_xor_b32},
    [DAG_SHL]        [I32]   = {M_s_lshl_b32,      M_v_lshlrev_b32,     VECTOR_REVERSED},
    [DAG_LSHR]       [I32]   = {M_s_lshr_b32,      M_v_lshrrev_b32,     VECTOR_REVERSED},
    [DAG_ASHR]       [I32]   = {M_s_ashr_i32,      M_v_ashrrev_i32,     VECTOR_REVERSED},
    [DAG_SMIN]       [I32]   = {M_s_min_i32,       M_v_min_i32},
    [DAG_SMAX]       [I32]   = {M_s_max_i32,       M_v_max_i32},
    [DAG_UMIN]       [I32]   = {M_s_min_u32,       M_v_min_u32},
    [DAG_UMAX]       [I32]   = {M_s_max_u32,       M_v_max_u32},
    [DAG_UADD_SAT]   [I32]   = {M_none,            M_v_add_nc_u32,      VECTOR_CLAMPED},
    [DAG_USUB_SAT]   [I32]   = {M_none,            M_v_sub_nc_u32,      VECTOR_CLAMPED},
    [DAG_SADD_SAT]   [I32]   = {M_none,            M_v_add_nc_i32,      VECTOR_CLAMPED},
    [DAG_SSUB_SAT]   [I32]   = {M_none,            M_v_sub_nc_i32,      VECTOR_CLAMPED},
    [DAG_FSHR]       [I32]   = {M_none,            M_v_alignbit_b32},
    [DAG_CTPOP]      [I32]   = {M_s_bcnt1_i32_b32, M_v_bcnt_u32_b32,    VECTOR_PLUS_ZERO},
    [DAG_FIND_HIGH]  [I32]   = {M_s_clz_i32_u32,   M_v_clz_i32_u32},
    [DAG_FIND_LOW]   [I32]   = {M_s_ctz_i32_b32,   M_v_ctz_i32_b32},
    [DAG_BITREVERSE] [I32]   = {M_s_brev_b32,      M_v_bfrev_b32},

    [DAG_SHL]        [I64]   = {M_s_lshl_b64,      M_v_lshlrev_b64,     VECTOR_REVERSED},
    [DAG_LSHR]       [I64]   = {M_s_lshr_b64,      M_v_lshrrev_b64,     VECTOR_REVERSED},
    [DAG_ASHR]       [I64]   = {M_s_ashr_i64,      M_v_ashrrev_i64,     VECTOR_REVERSED},
    [DAG_MAD_U64]    [I64]   = {M_none,            M_v_mad_u64_u32},
    [DAG_MAD_I64]    [I64]   = {M_none,            M_v_mad_i64_i32},

    [DAG_ADD]        [V2I16] = {M_none,            M_v_pk_add_u16},
    [DAG_SUB]        [V2I16] = {M_none,            M_v_pk_sub_i16},
    [DAG_MUL]        [V2I16] = {M_none,            M_v_pk_mul_lo_u16},
    [DAG_SHL]        [V2I16] = {M_none,            M_v_pk_lshlrev_b16,  VECTOR_REVERSED},
    [DAG_LSHR]       [V2I16] = {M_none,            M_v_pk_lshrrev_b16,  VECTOR_REVERSED},
    [DAG_ASHR]       [V2I16] = {M_none,            M_v_pk_ashrrev_i16,  VECTOR_REVERSED},
    [DAG_SMIN]       [V2I16] = {M_none,            M_v_pk_min_i16},
    [DAG_SMAX]       [V2I16] = {M_none,            M_v_pk_max_i16},
    [DAG_UMIN]       [V2I16] = {M_none,            M_v_pk_min_u16},
    [DAG_UMAX]       [V2I16] = {M_none,            M_v_pk_max_u16},
    [DAG_UADD_SAT]   [V2I16] = {M_none,            M_v_pk_add_u16,      VECTOR_CLAMPED},
    [DAG_USUB_SAT]   [V2I16] = {M_none,            M_v_pk_sub_u16,      VECTOR_CLAMPED},
    [DAG_SADD_SAT]   [V2I16] = {M_none,            M_v_pk_add_i16,      VECTOR_CLAMPED},
    [DAG_SSUB_SAT]   [V2I16] = {M_none,            M_v_pk_sub_i16,      VECTOR_CLAMPED},

    [DAG_FADD]       [V2F16] = {M_none,            M_v_pk_add_f16},
    [DAG_FMUL]       [V2F16] = {M_none,            M_v_pk_mul_f16},
    [DAG_FMA]        [V2F16] = {M_none,            M_v_pk_fma_f16},
    [DAG_HW_MIN]     [V2F16] = {M_none,            M_v_pk_min_f16},
    [DAG_HW_MAX]     [V2F16] = {M_none,            M_v_pk_max_f16},

    FLOATS(DAG_FADD, add),
    FLOATS(DAG_FMUL, mul),
    FLOATS(DAG_FMA, fma),
    FLOATS(DAG_FLOOR, floor),
    FLOATS(DAG_CEIL, ceil),
    FLOATS(DAG_FTRUNC, trunc),
    FLOATS(DAG_RINT, rndne),
    FLOATS(DAG_LDEXP, ldexp),
    FLOATS(DAG_MANTISSA, frexp_mant),
    FLOATS(DAG_HW_MIN, min),
    FLOATS(DAG_HW_MAX, max),
    FLOATS(DAG_HW_RCP, rcp),
    FLOATS(DAG_HW_RSQ, rsq),
    FLOATS(DAG_HW_SQRT, sqrt),
    FLOATS(DAG_HW_FRACT, fract),
    FLOATS(DAG_HW_DIV_FIXUP, div_fixup),
    NARROW_FLOATS(DAG_HW_MED3, med3),
    NARROW_FLOATS(DAG_HW_EXP2, exp),
    NARROW_FLOATS(DAG_HW_LOG2, log),
    NARROW_FLOATS(DAG_HW_SIN, sin),
    NARROW_FLOATS(DAG_HW_COS, cos),
};

static const struct {
    uint8_t op;
    DagType to, from;
    uint16_t opcode;
} conversions[] = {
    {DAG_FCONVERT, TYPE_F32, TYPE_F16, M_v_cvt_f32_f16},
    {DAG_FCONVERT, TYPE_F16, TYPE_F32, M_v_cvt_f16_f32},
    {DAG_FCONVERT, TYPE_F64, TYPE_F32, M_v_cvt_f64_f32},
    {DAG_FCONVERT, TYPE_F32, TYPE_F64, M_v_cvt_f32_f64},
    {DAG_SITOFP,   TYPE_F32, TYPE_I32, M_v_cvt_f32_i32},
    {DAG_UITOFP,   TYPE_F32, TYPE_I32, M_v_cvt_f32_u32},
    {DAG_SITOFP,   TYPE_F64, TYPE_I32, M_v_cvt_f64_i32},
    {DAG_UITOFP,   TYPE_F64, TYPE_I32, M_v_cvt_f64_u32},
    {DAG_FPTOSI,   TYPE_I32, TYPE_F32, M_v_cvt_i32_f32},
    {DAG_FPTOUI,   TYPE_I32, TYPE_F32, M_v_cvt_u32_f32},
    {DAG_FPTOSI,   TYPE_I32, TYPE_F64, M_v_cvt_i32_f64},
    {DAG_FPTOUI,   TYPE_I32, TYPE_F64, M_v_cvt_u32_f64},
    {DAG_EXPONENT, TYPE_I32, TYPE_F32, M_v_frexp_exp_i32_f32},
    {DAG_EXPONENT, TYPE_I32, TYPE_F64, M_v_frexp_exp_i32_f64},
};
/* clang-format on */

Pattern select_pattern(DagOp op, DagType type)
{
    static const uint8_t columns[UINT8_MAX + 1] = {
        [TYPE_I1] = I1,   [TYPE_I32] = I32, [TYPE_I64] = I64,     [TYPE_F16] = F16,
        [TYPE_F32] = F32, [TYPE_F64] = F64, [TYPE_V2I16] = V2I16, [TYPE_V2F16] = V2F16};
    return patterns[op][columns[type]];
}

Opcode select_conversion_opcode(DagOp op, DagType to, DagType from)
{
    for (size_t i = 0; i < COUNT_OF(conversions); i++)
        if (conversions[i].op == op && conversions[i].to == to && conversions[i].from == from)
            return conversions[i].opcode;
    return M_none;
}

/* The vector compares of a type lie in the order of these bits, each followed by its v_cmpx twin. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, TWINS = 2 };

Opcode select_compare_opcode(const DagNode *compare)
{
    static const uint16_t scalar[] = {M_s_cmp_eq_u32, M_s_cmp_lg_u32, M_s_cmp_gt_u32, M_s_cmp_ge_u32,
                                      M_s_cmp_lt_u32, M_s_cmp_le_u32, M_s_cmp_gt_i32, M_s_cmp_ge_i32,
                                      M_s_cmp_lt_i32, M_s_cmp_le_i32};
    static const uint8_t outcomes[] = {EQUAL,   LESS | GREATER,  GREATER, GREATER | EQUAL, LESS, LESS | EQUAL,
                                       GREATER, GREATER | EQUAL, LESS,    LESS | EQUAL};
    DagType type = compare->source;
    unsigned detail = compare->detail;
    if (compare->op == DAG_CLASS)
        return type == TYPE_F16   ? M_v_cmp_class_f16
               : type == TYPE_F32 ? M_v_cmp_class_f32
                                  : M_v_cmp_class_f64;
    if (compare->op == DAG_FCMP) {
        unsigned bits = (detail & IR_LESS ? LESS : 0) | (detail & IR_EQUAL ? EQUAL : 0) |
                        (detail & IR_GREATER ? GREATER : 0) | (detail & IR_UNORDERED ? UNORDERED : 0);
        return (type == TYPE_F16   ? M_v_cmp_f_f16
                : type == TYPE_F32 ? M_v_cmp_f_f32
                                   : M_v_cmp_f_f64) +
               TWINS * bits;
    }
    if (!compare->in_vector_bank)
        return type == TYPE_I32 ? scalar[detail] : detail == IR_EQ ? M_s_cmp_eq_u64 : M_s_cmp_lg_u64;
    Opcode never = detail >= IR_SGT   ? (type == TYPE_I32 ? M_v_cmp_f_i32 : M_v_cmp_f_i64)
                   : type == TYPE_I32 ? M_v_cmp_f_u32
                                      : M_v_cmp_f_u64;
    return never + TWINS * outcomes[detail];
}
