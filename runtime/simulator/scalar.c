/* The scalar ALU: one row an instruction, as an expression in its sources. */
#include "runtime/simulator/bit_fields.h"
#include "runtime/simulator/wave.h"

/* Bit 4n of the result tells whether any of the bits 4n to 4n+3 is set. */
static uint64_t occupied_quads(uint64_t bits)
{
    return (bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111111111111111;
}

static uint64_t quad_mask(uint64_t bits)
{
    uint64_t result = 0, quads = occupied_quads(bits);
    for (unsigned i = 0; i < 16; i++)
        result |= (quads >> 4 * i & 1) << i;
    return result;
}

static uint64_t replicate_bits(uint32_t bits)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 32; i++)
        result |= (uint64_t)(bits >> i & 1) * 3 << 2 * i;
    return result;
}

static uint64_t magnitude(int64_t value)
{
    return (uint64_t)(value < 0 ? -value : value);
}

/* A row sees its sources as `a` and `b`, cut to its BITS, or sign-extended as `x` and `y`; the old value of
 * its result as `old`; and SCC as `scc`. Its last column, the new SCC, may use the uncut `result`. */
// clang-format off
#define ROW(name, bits, value, condition)                                                                    \
    static void name(Wave *wave, const Step *step)                                                           \
    {                                                                                                        \
        enum { BITS = (bits), SHIFTS = BITS - 1 };                                                           \
        const Operand *operands = step->instruction->operands;                                               \
        uint64_t all = bits_low_mask(BITS), old = wave_read(wave, &operands[0]);                             \
        uint64_t a = wave_read(wave, &operands[1]) & all;                                                    \
        uint64_t b = step->instruction->operand_count > 2 ? wave_read(wave, &operands[2]) & all : 0;         \
        int64_t x = bits_sign_extend(a, BITS), y = bits_sign_extend(b, BITS);                                \
        bool scc = wave->scc;                                                                                \
        uint64_t result = (uint64_t)(value);                                                                 \
        (void)old, (void)x, (void)y, (void)scc;                                                              \
        wave_write(wave, &operands[0], result);                                                              \
        wave->scc = (condition);                                                                             \
    }
#define BOTH(name, value, condition) ROW(name##32, 32, value, condition) ROW(name##64, 64, value, condition)
#define KEPT      scc
#define NOT_ZERO  ((result & all) != 0)
#define CARRY     (result >> 32 != 0)
#define OVERFLOW  ((int64_t)result != (int32_t)result)
#define FIELD     (b >> 16 & 127)

#define SCALAR_ROWS                                                                                          \
    ROW(s_add_u32,              32, a + b,                                  CARRY)                           \
    ROW(s_sub_u32,              32, a - b,                                  CARRY)                           \
    ROW(s_addc_u32,             32, a + b + scc,                            CARRY)                           \
    ROW(s_subb_u32,             32, a - b - scc,                            CARRY)                           \
    ROW(s_add_i32,              32, x + y,                                  OVERFLOW)                        \
    ROW(s_sub_i32,              32, x - y,                                  OVERFLOW)                        \
    ROW(s_addk_i32,             32, (int64_t)(int32_t)old + (int16_t)a,     OVERFLOW)                        \
    ROW(s_add_nc_u64,           64, a + b,                                  KEPT)                            \
    ROW(s_sub_nc_u64,           64, a - b,                                  KEPT)                            \
    ROW(s_mul_u64,              64, a * b,                                  KEPT)                            \
    ROW(s_lshl1_add_u32,        32, (a << 1) + b,                           CARRY)                           \
    ROW(s_lshl2_add_u32,        32, (a << 2) + b,                           CARRY)                           \
    ROW(s_lshl3_add_u32,        32, (a << 3) + b,                           CARRY)                           \
    ROW(s_lshl4_add_u32,        32, (a << 4) + b,                           CARRY)                           \
    ROW(s_abs_i32,              32, magnitude(x),                           NOT_ZERO)                        \
    ROW(s_absdiff_i32,          32, magnitude((int32_t)(a - b)),            NOT_ZERO)                        \
    ROW(s_min_i32,              32, MIN(x, y),                              x < y)                           \
    ROW(s_min_u32,              32, MIN(a, b),                              a < b)                           \
    ROW(s_max_i32,              32, MAX(x, y),                              x >= y)                          \
    ROW(s_max_u32,              32, MAX(a, b),                              a >= b)                          \
    ROW(s_mul_i32,              32, a * b,                                  KEPT)                            \
    ROW(s_mulk_i32,             32, (int64_t)old * (int16_t)a,              KEPT)                            \
    ROW(s_mul_hi_u32,           32, a * b >> 32,                            KEPT)                            \
    ROW(s_mul_hi_i32,           32, x * y >> 32,                            KEPT)                            \
    BOTH(s_mov_b,                   a,                                      KEPT)                            \
    BOTH(s_cmov_b,                  scc ? a : old,                          KEPT)                            \
    BOTH(s_cselect_b,               scc ? a : b,                            KEPT)                            \
    ROW(s_movk_i32,             32, (int16_t)a,                             KEPT)                            \
    ROW(s_cmovk_i32,            32, scc ? (int16_t)a : (int64_t)old,        KEPT)                            \
    ROW(s_sext_i32_i8,          32, bits_sign_extend(a, 8),                 KEPT)                            \
    ROW(s_sext_i32_i16,         32, bits_sign_extend(a, 16),                KEPT)                            \
    BOTH(s_not_b,                   ~a,                                     NOT_ZERO)                        \
    BOTH(s_and_b,                   a & b,                                  NOT_ZERO)                        \
    BOTH(s_or_b,                    a | b,                                  NOT_ZERO)                        \
    BOTH(s_xor_b,                   a ^ b,                                  NOT_ZERO)                        \
    BOTH(s_nand_b,                  ~(a & b),                               NOT_ZERO)                        \
    BOTH(s_nor_b,                   ~(a | b),                               NOT_ZERO)                        \
    BOTH(s_xnor_b,                  ~(a ^ b),                               NOT_ZERO)                        \
    BOTH(s_and_not1_b,              a & ~b,                                 NOT_ZERO)                        \
    BOTH(s_or_not1_b,               a | ~b,                                 NOT_ZERO)                        \
    BOTH(s_lshl_b,                  a << (b & SHIFTS),                      NOT_ZERO)                        \
    BOTH(s_lshr_b,                  a >> (b & SHIFTS),                      NOT_ZERO)                        \
    BOTH(s_ashr_i,                  x >> (b & SHIFTS),                      NOT_ZERO)                        \
    BOTH(s_bfe_u,                   a >> (b & SHIFTS) & bits_low_mask(FIELD),       NOT_ZERO)                \
    BOTH(s_bfe_i,                   signed_field(x >> (b & SHIFTS), FIELD),         NOT_ZERO)                \
    BOTH(s_bfm_b,                   bits_low_mask(a & SHIFTS) << (b & SHIFTS),      KEPT)                    \
    BOTH(s_bitset0_b,               old & ~(UINT64_C(1) << (a & SHIFTS)),   KEPT)                            \
    BOTH(s_bitset1_b,               old | UINT64_C(1) << (a & SHIFTS),      KEPT)                            \
    BOTH(s_brev_b,                  reverse_bits(a, BITS),                  KEPT)                            \
    BOTH(s_ctz_i32_b,               find_lowest_one(a),                     KEPT)                            \
    BOTH(s_clz_i32_u,               find_highest_one(a, BITS),              KEPT)                            \
    ROW(s_cls_i32,              32, find_end_of_sign(x, BITS),              KEPT)                            \
    ROW(s_cls_i32_i64,          64, find_end_of_sign(x, BITS),              KEPT)                            \
    BOTH(s_bcnt0_i32_b,             BITS - bits_count(a),                   NOT_ZERO)                        \
    BOTH(s_bcnt1_i32_b,             bits_count(a),                          NOT_ZERO)                        \
    BOTH(s_wqm_b,                   occupied_quads(a) * 15,                 NOT_ZERO)                        \
    BOTH(s_quadmask_b,              quad_mask(a),                           NOT_ZERO)                        \
    ROW(s_bitreplicate_b64_b32, 32, replicate_bits((uint32_t)a),            KEPT)                            \
    ROW(s_pack_ll_b32_b16,      32, (a & 0xffff) | b << 16,                 KEPT)                            \
    ROW(s_pack_lh_b32_b16,      32, (a & 0xffff) | b >> 16 << 16,           KEPT)                            \
    ROW(s_pack_hl_b32_b16,      32, a >> 16 | b << 16,                      KEPT)                            \
    ROW(s_pack_hh_b32_b16,      32, a >> 16 | b >> 16 << 16,                KEPT)
SCALAR_ROWS
#undef ROW

/* These give exec a new value. The result is the one that the last column names. */
#define ROW(name, bits, value, saved)                                                                        \
    static void name(Wave *wave, const Step *step)                                                           \
    {                                                                                                        \
        Operand exec_register = operand_physical(REG_EXEC_LO, (bits) / 32);                                  \
        uint64_t a = wave_read(wave, &step->instruction->operands[1]);                                       \
        uint64_t exec = wave_read(wave, &exec_register), new_exec = (value) & bits_low_mask(bits);           \
        wave_write(wave, &exec_register, new_exec);                                                          \
        wave_write(wave, &step->instruction->operands[0], saved);                                            \
        wave->scc = new_exec != 0;                                                                           \
    }
#define EXEC_ROWS                                                                                            \
    BOTH(s_and_saveexec_b,      a & exec,    exec)                                                           \
    BOTH(s_or_saveexec_b,       a | exec,    exec)                                                           \
    BOTH(s_xor_saveexec_b,      a ^ exec,    exec)                                                           \
    BOTH(s_nand_saveexec_b,     ~(a & exec), exec)                                                           \
    BOTH(s_nor_saveexec_b,      ~(a | exec), exec)                                                           \
    BOTH(s_xnor_saveexec_b,     ~(a ^ exec), exec)                                                           \
    BOTH(s_and_not0_saveexec_b, ~a & exec,   exec)                                                           \
    BOTH(s_or_not0_saveexec_b,  ~a | exec,   exec)                                                           \
    BOTH(s_and_not1_saveexec_b, a & ~exec,   exec)                                                           \
    BOTH(s_or_not1_saveexec_b,  a | ~exec,   exec)                                                           \
    BOTH(s_and_not0_wrexec_b,   ~a & exec,   new_exec)                                                       \
    BOTH(s_and_not1_wrexec_b,   a & ~exec,   new_exec)
EXEC_ROWS
#undef ROW
// clang-format on

/* ---- Compares ---- */

static void compare(Wave *wave, const Step *step)
{
    const Operand *operands = step->instruction->operands;
    NamedType type = step->comparison.type;
    uint64_t a = wave_read(wave, &operands[0]), b = wave_read(wave, &operands[1]);
    if (step->format == FORMAT_SOPK)
        b = type.letter == 'i' ? (uint64_t)bits_sign_extend(b, 16) : b & 0xffff;
    uint64_t bias = type.letter == 'i' ? UINT64_C(1) << 31 : 0; /* orders signed values as unsigned ones */
    a = (a ^ bias) & bits_low_mask(type.bits);
    b = (b ^ bias) & bits_low_mask(type.bits);
    wave->scc = step->comparison.relations & (a < b ? LESS : a == b ? EQUAL : GREATER);
}

static void compare_bit(Wave *wave, const Step *step)
{
    const Operand *operands = step->instruction->operands;
    uint64_t index = wave_read(wave, &operands[1]) % step->comparison.type.bits;
    wave->scc = step->comparison.relations & (wave_read(wave, &operands[0]) >> index & 1 ? GREATER : EQUAL);
}

/* ---- Indexing by m0 ---- */

/* As in hardware, a source out of range means s0 and a result out of range is dropped. */
static void move_relative(Wave *wave, const Step *step)
{
    Opcode opcode = step->instruction->opcode;
    Operand operands[2] = {step->instruction->operands[0], step->instruction->operands[1]};
    bool indexes_source = opcode == M_s_movrels_b32 || opcode == M_s_movrels_b64;
    Operand *indexed = &operands[indexes_source];
    uint64_t reg = (uint64_t)indexed->index + wave->sgprs[REG_M0];
    bool in_range = reg + indexed->width <= REG_VCC_LO;
    indexed->index = in_range ? (uint32_t)reg : REG_SGPR0;
    if (in_range || indexes_source)
        wave_write(wave, &operands[0], wave_read(wave, &operands[1]));
}

void scalar_prepare(Step *step)
{
    const Instruction *instruction = step->instruction;
    switch (instruction->opcode) {
#define ROW(name, ...)                                                                                       \
    case M_##name: step->execute = name; return;
        SCALAR_ROWS
        EXEC_ROWS
#undef ROW
    case M_s_movrels_b32:
    case M_s_movrels_b64:
    case M_s_movreld_b32:
    case M_s_movreld_b64: step->execute = move_relative; return;
    default: break;
    }
    step->comparison.type = mnemonic_type(instruction);
    if (mnemonic_has(instruction, "cmp") || mnemonic_has(instruction, "cmpk")) {
        step->comparison.relations = mnemonic_relations(instruction);
        step->execute = compare;
    } else if (step->format == FORMAT_SOPC) { /* the bit's relation to zero */
        step->comparison.relations = mnemonic_has(instruction, "bitcmp1") ? GREATER : EQUAL;
        step->execute = compare_bit;
    }
}
