/* Table-driven selection: the regular part of choosing instructions, as rows.
 *
 * Most operations have an instruction for each register bank: s_add_i32 adds two SGPRs once for the wave, and
 * v_add_nc_u32 adds in every lane. A row has the two side by side, and the node's bank picks one.
 *
 * Legalization reads the same rows to tell what needs no expansion. A node that has neither a row nor an
 * expansion stops the compile with "cannot select". */
#include "isel/select/opcodes.h"

#include "target/opcodes.h"

/* ---- Arithmetic ---- */

/* The types that have instructions. No row has OTHER. */
typedef enum { OTHER, I1, I32, I64, F16, F32, F64, V2I16, V2F16, COLUMN_COUNT } Column;

/* clang-format off */
/* These make the rows of an operation for each float type, or for all but double. */
#define FLOATS(node, name) \
    [node][F16] = {M_none, M_v_##name##_f16}, [node][F32] = {M_none, M_v_##name##_f32}, [node][F64] = {M_none, M_v_##name##_f64}
#define NARROW_FLOATS(node, name) [node][F16] = {M_none, M_v_##name##_f16}, [node][F32] = {M_none, M_v_##name##_f32}
/* The same, where some processors have scalar instructions too. */
#define SCALAR_FLOATS(node, name) \
    [node][F16] = {M_s_##name##_f16, M_v_##name##_f16}, [node][F32] = {M_s_##name##_f32, M_v_##name##_f32}, [node][F64] = {M_none, M_v_##name##_f64}
/* v_s_rcp_f32 and its like run in the vector unit, but from an SGPR to an SGPR. */
#define TRANSCENDENTALS(node, name) [node][F16] = {M_none, M_v_##name##_f16}, [node][F32] = {M_v_s_##name##_f32, M_v_##name##_f32}

/* An i1 is a lane mask or a scalar, and both live in SGPRs. So its rows need no vector instruction. */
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
    [DAG_MUL]        [I64]   = {M_s_mul_u64},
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
    [DAG_FMINIMUM]   [V2F16] = {M_none,            M_v_pk_minimum_f16},
    [DAG_FMAXIMUM]   [V2F16] = {M_none,            M_v_pk_maximum_f16},

    [DAG_FMA]        [F16]   = {M_s_fmac_f16,      M_v_fma_f16},
    [DAG_FMA]        [F32]   = {M_s_fmac_f32,      M_v_fma_f32},
    [DAG_FMA]        [F64]   = {M_none,            M_v_fma_f64},
    [DAG_HW_RCP]     [F64]   = {M_none,            M_v_rcp_f64},
    [DAG_HW_RSQ]     [F64]   = {M_none,            M_v_rsq_f64},
    [DAG_HW_SQRT]    [F64]   = {M_none,            M_v_sqrt_f64},

    SCALAR_FLOATS(DAG_FADD, add),
    SCALAR_FLOATS(DAG_FMUL, mul),
    SCALAR_FLOATS(DAG_FLOOR, floor),
    SCALAR_FLOATS(DAG_CEIL, ceil),
    SCALAR_FLOATS(DAG_FTRUNC, trunc),
    SCALAR_FLOATS(DAG_RINT, rndne),
    SCALAR_FLOATS(DAG_HW_MIN, min),
    SCALAR_FLOATS(DAG_HW_MAX, max),
    SCALAR_FLOATS(DAG_FMINIMUM, minimum),
    SCALAR_FLOATS(DAG_FMAXIMUM, maximum),
    TRANSCENDENTALS(DAG_HW_RCP, rcp),
    TRANSCENDENTALS(DAG_HW_RSQ, rsq),
    TRANSCENDENTALS(DAG_HW_SQRT, sqrt),
    TRANSCENDENTALS(DAG_HW_EXP2, exp),
    TRANSCENDENTALS(DAG_HW_LOG2, log),
    FLOATS(DAG_LDEXP, ldexp),
    FLOATS(DAG_MANTISSA, frexp_mant),
    FLOATS(DAG_HW_FRACT, fract),
    FLOATS(DAG_HW_DIV_FIXUP, div_fixup),
    NARROW_FLOATS(DAG_HW_MED3, med3),
    NARROW_FLOATS(DAG_HW_SIN, sin),
    NARROW_FLOATS(DAG_HW_COS, cos),
};
/* clang-format on */

Pattern select_pattern(DagOp op, DagType type)
{
    static const uint8_t columns[UINT8_MAX + 1] = {
        [TYPE_I1] = I1,   [TYPE_I32] = I32, [TYPE_I64] = I64,     [TYPE_F16] = F16,
        [TYPE_F32] = F32, [TYPE_F64] = F64, [TYPE_V2I16] = V2I16, [TYPE_V2F16] = V2F16};
    return patterns[op][columns[type]];
}

/* ---- Conversions ---- */

typedef struct {
    uint8_t op;
    DagType to;
    DagType from;
    Pattern pattern;
} Conversion;

/* clang-format off */
static const Conversion conversions[] = {
    {DAG_FCONVERT, TYPE_F32, TYPE_F16, {M_s_cvt_f32_f16, M_v_cvt_f32_f16}},
    {DAG_FCONVERT, TYPE_F16, TYPE_F32, {M_s_cvt_f16_f32, M_v_cvt_f16_f32}},
    {DAG_FCONVERT, TYPE_F64, TYPE_F32, {M_none,          M_v_cvt_f64_f32}},
    {DAG_FCONVERT, TYPE_F32, TYPE_F64, {M_none,          M_v_cvt_f32_f64}},
    {DAG_SITOFP,   TYPE_F32, TYPE_I32, {M_s_cvt_f32_i32, M_v_cvt_f32_i32}},
    {DAG_UITOFP,   TYPE_F32, TYPE_I32, {M_s_cvt_f32_u32, M_v_cvt_f32_u32}},
    {DAG_SITOFP,   TYPE_F64, TYPE_I32, {M_none,          M_v_cvt_f64_i32}},
    {DAG_UITOFP,   TYPE_F64, TYPE_I32, {M_none,          M_v_cvt_f64_u32}},
    {DAG_FPTOSI,   TYPE_I32, TYPE_F32, {M_s_cvt_i32_f32, M_v_cvt_i32_f32}},
    {DAG_FPTOUI,   TYPE_I32, TYPE_F32, {M_s_cvt_u32_f32, M_v_cvt_u32_f32}},
    {DAG_FPTOSI,   TYPE_I32, TYPE_F64, {M_none,          M_v_cvt_i32_f64}},
    {DAG_FPTOUI,   TYPE_I32, TYPE_F64, {M_none,          M_v_cvt_u32_f64}},
    {DAG_EXPONENT, TYPE_I32, TYPE_F32, {M_none,          M_v_frexp_exp_i32_f32}},
    {DAG_EXPONENT, TYPE_I32, TYPE_F64, {M_none,          M_v_frexp_exp_i32_f64}},
};
/* clang-format on */

Pattern select_conversion_pattern(DagOp op, DagType to, DagType from)
{
    for (size_t i = 0; i < COUNT_OF(conversions); i++) {
        const Conversion *row = &conversions[i];
        if (row->op == op && row->to == to && row->from == from)
            return row->pattern;
    }
    return (Pattern){M_none, M_none};
}

/* ---- Two operations in one instruction ---- */

typedef struct {
    uint8_t outer;
    uint8_t inner;
    DagType type;
    uint16_t opcode;
} Nesting;

/* clang-format off */
static const Nesting nestings[] = {
    {DAG_ADD,    DAG_SHL,    TYPE_I32, M_v_lshl_add_u32},
    {DAG_ADD,    DAG_ADD,    TYPE_I32, M_v_add3_u32},
    {DAG_ADD,    DAG_XOR,    TYPE_I32, M_v_xad_u32},
    {DAG_SHL,    DAG_ADD,    TYPE_I32, M_v_add_lshl_u32},
    {DAG_OR,     DAG_SHL,    TYPE_I32, M_v_lshl_or_b32},
    {DAG_OR,     DAG_AND,    TYPE_I32, M_v_and_or_b32},
    {DAG_OR,     DAG_OR,     TYPE_I32, M_v_or3_b32},
    {DAG_XOR,    DAG_XOR,    TYPE_I32, M_v_xor3_b32},
    {DAG_SMIN,   DAG_SMIN,   TYPE_I32, M_v_min3_i32},
    {DAG_SMAX,   DAG_SMAX,   TYPE_I32, M_v_max3_i32},
    {DAG_UMIN,   DAG_UMIN,   TYPE_I32, M_v_min3_u32},
    {DAG_UMAX,   DAG_UMAX,   TYPE_I32, M_v_max3_u32},
    {DAG_SMIN,   DAG_SMAX,   TYPE_I32, M_v_maxmin_i32},
    {DAG_SMAX,   DAG_SMIN,   TYPE_I32, M_v_minmax_i32},
    {DAG_UMIN,   DAG_UMAX,   TYPE_I32, M_v_maxmin_u32},
    {DAG_UMAX,   DAG_UMIN,   TYPE_I32, M_v_minmax_u32},
    {DAG_HW_MIN, DAG_HW_MIN, TYPE_F32, M_v_min3_f32},
    {DAG_HW_MAX, DAG_HW_MAX, TYPE_F32, M_v_max3_f32},
    {DAG_HW_MIN, DAG_HW_MAX, TYPE_F32, M_v_maxmin_f32},
    {DAG_HW_MAX, DAG_HW_MIN, TYPE_F32, M_v_minmax_f32},

    {DAG_FMINIMUM, DAG_FMINIMUM, TYPE_F32, M_v_minimum3_f32},
    {DAG_FMAXIMUM, DAG_FMAXIMUM, TYPE_F32, M_v_maximum3_f32},
    {DAG_FMINIMUM, DAG_FMAXIMUM, TYPE_F32, M_v_maximumminimum_f32},
    {DAG_FMAXIMUM, DAG_FMINIMUM, TYPE_F32, M_v_minimummaximum_f32},
};
/* clang-format on */

Opcode select_nested_opcode(DagOp outer, DagOp inner, DagType type)
{
    for (size_t i = 0; i < COUNT_OF(nestings); i++) {
        const Nesting *row = &nestings[i];
        if (row->outer == outer && row->inner == inner && row->type == type)
            return row->opcode;
    }
    return M_none;
}

/* ---- Compares. Their rows are in target/opcodes.c, so this only puts the question in its terms. ---- */

static unsigned outcomes_of(unsigned relations)
{
    unsigned outcomes = 0;
    if (relations & IR_LESS)
        outcomes |= OUTCOME_LESS;
    if (relations & IR_EQUAL)
        outcomes |= OUTCOME_EQUAL;
    if (relations & IR_GREATER)
        outcomes |= OUTCOME_GREATER;
    if (relations & IR_UNORDERED)
        outcomes |= OUTCOME_UNORDERED;
    return outcomes;
}

static Opcode compare_opcode(const DagNode *compare, bool in_vector_bank)
{
    bool is_signed = compare->op == DAG_ICMP && dag_predicates[compare->detail].is_signed;
    CompareType type;
    switch (compare->source) {
    case TYPE_I32: type = is_signed ? COMPARE_I32 : COMPARE_U32; break;
    case TYPE_I64: type = is_signed ? COMPARE_I64 : COMPARE_U64; break;
    case TYPE_F16: type = COMPARE_F16; break;
    case TYPE_F32: type = COMPARE_F32; break;
    case TYPE_F64: type = COMPARE_F64; break;
    default: return M_none;
    }
    unsigned outcomes;
    switch (compare->op) {
    case DAG_CLASS: return opcode_class_test(type);
    case DAG_FCMP: outcomes = outcomes_of(compare->detail); break;
    case DAG_ICMP: outcomes = outcomes_of(dag_predicates[compare->detail].relations); break;
    default: return M_none;
    }
    return in_vector_bank ? opcode_vector_compare(type, outcomes) : opcode_scalar_compare(type, outcomes);
}

Opcode select_compare_opcode(const DagNode *compare)
{
    return compare_opcode(compare, compare->in_vector_bank);
}

/* ---- Any of those ---- */

Opcode select_scalar_opcode(const DagNode *node)
{
    if (node->op == DAG_FCMP)
        return compare_opcode(node, false);
    if (dag_group(node->op) == DAG_GROUP_CONVERSION)
        return select_conversion_pattern(node->op, node->type, node->source).scalar;
    return select_pattern(node->op, node->type).scalar;
}
