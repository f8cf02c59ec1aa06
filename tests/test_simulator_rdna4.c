/* The simulator on RDNA 4 and RDNA 3.5: values worked out from the manuals, and code that runs as written but
 * stops when its wait or its cure is taken out. */
#include "tests/assembled.h"

/* ---- Values ---- */

/* It starts with its inputs in v1 to v3 and s1 to s3, the lane's number in v4, zeros in v8 to v31, and in
 * s[8:11] a descriptor of 4096 bytes, whose word n holds 100 + n. Lane 5 must end with the result in v0. */
typedef struct {
    const char *code;
    uint32_t inputs[3], result;
} Value;

#define S0 "; s_waitcnt_depctr 0; v_mov_b32 v0, s0"
#define SCC "; s_cselect_b32 s0, 1, 0" S0
#define IDLE "; s_wait_idle;"
#define ONE 0x3f800000
#define TWO 0x40000000
#define QUIET 0x7fc00001
#define SIGNALLING 0x7f800001

/* Puts s1 in A's register, s2 in B's and s3 in the indices, each in one lane. */
#define PUT(a, a_lane, b, b_lane)                                                                            \
    "v_writelane_b32 " #a ", s1, " #a_lane "; v_writelane_b32 " #b ", s2, " #b_lane                          \
    "; v_writelane_b32 v12, s3, " #a_lane ";"
#define TAKE(d, lane) "; v_readlane_b32 s0, " #d ", " #lane S0

// clang-format off
static const Value scalar_floats[] = {
    {"s_add_f32 s0, s1, s2" S0,                     {ONE, TWO},               0x40400000},
    {"s_sub_f16 s0, s1, s2" S0,                     {0xffff3c00, 0xffff4000}, 0xbc00},
    {"s_mul_f16 s0, s1, 2.0" S0,                    {0x3e00},                 0x4200},
    {"s_fmac_f32 s3, s1, s2; v_mov_b32 v0, s3",     {0x3f800001, 0x3f7ffffe, 0xbf800000}, 0xa8800000},
    {"s_fmamk_f32 s0, s1, 0x40400000, s2" S0,       {TWO, ONE},               0x40e00000},
    {"s_fmaak_f32 s0, s1, s2, 0x40400000" S0,       {TWO, ONE},               0x40a00000},
    {"s_denorm_mode 12; s_add_f32 s0, s1, s1" S0,   {0x400000},               0},
    {"s_round_mode 1; s_add_f32 s0, s1, s2" S0,     {ONE, 0x30000000},        ONE + 1},
    {"s_rndne_f32 s0, s1" S0,                       {0x40200000},             TWO},
    {"s_cvt_u32_f32 s0, s1" S0,                     {0xbf800000},             0},
    {"s_cvt_f32_i32 s0, s1" S0,                     {0xffffffff},             0xbf800000},
    {"s_cvt_hi_f32_f16 s0, s1" S0,                  {0x40003c00},             TWO},
    {"s_cvt_pk_rtz_f16_f32 s0, s1, s2" S0,          {0x3f803fff, 0x7f000000}, 0x7bff3c01},
    {"s_cmp_nlt_f32 s1, s2" SCC,                    {QUIET, ONE},             1},
    {"s_cmp_lg_f32 s1, s2" SCC,                     {QUIET, ONE},             0},
    {"s_cmp_lt_f16 s1, s2" SCC,                     {0xbc00, 0xffff3c00},     1},
    {"s_cmp_eq_u32 0, 0; s_mul_f32 s0, s1, 0" SCC,  {ONE},                    1},
    {"s_mov_b32 exec_lo, 0; s_add_f32 s0, s1, s1; s_mov_b32 exec_lo, -1" S0, {ONE}, TWO},
};

static const Value gfx12_values[] = {
    {"s_add_nc_u64 s[0:1], s[2:3], 1; v_mov_b32 v0, s1",      {0, 0xffffffff, 4}, 5},
    {"s_sub_nc_u64 s[0:1], s[2:3], 1; v_mov_b32 v0, s1",      {0, 0, 4},          3},
    {"s_mul_u64 s[0:1], s[2:3], s[2:3]; v_mov_b32 v0, s1",    {0, 0x30000, 1},    0x60009},
    {"s_load_u8 s0, s[8:9], 0x74" IDLE S0,          {0},                      129},
    {"s_load_i8 s0, s[8:9], 0x74" IDLE S0,          {0},                      0xffffff81},
    {"s_load_u8 s0, s[8:9], 0x321" IDLE S0,         {0},                      1},
    {"s_buffer_load_u16 s0, s[8:11], 0x320" IDLE S0, {0},                     300},
    {"s_mov_b32 s10, 5; s_buffer_load_u8 s0, s[8:11], 4" IDLE S0, {0},        101},
    {"s_load_b96 s[0:2], s[8:9], 4" IDLE "v_mov_b32 v0, s2", {0},             103},
    {"s_mov_b32 exec_lo, 0; v_s_rcp_f32 s0, -s1; s_mov_b32 exec_lo, -1" S0, {TWO}, 0xbf000000},
    {"v_s_sqrt_f16 s0, s1" S0,                      {0xffff4400},             0x4000},

    {"v_max_num_f32 v0, v1, v2",                    {SIGNALLING, ONE},        ONE},
    {"v_max_num_f32 v0, v1, v1",                    {SIGNALLING},             QUIET},
    {"v_maximum_f32 v0, v1, v2",                    {ONE, SIGNALLING},        QUIET},
    {"v_minimum_f32 v0, v1, v2",                    {0, 0x80000000},          0x80000000},
    {"s_minimum_f32 s0, s1, s2" S0,                 {ONE, QUIET},             QUIET},
    {"v_pk_maximum_f16 v0, v1, v2",                 {0x7e003c00, 0x3c004000}, 0x7e004000},
    {"v_minimummaximum_f32 v0, v1, v2, v3",         {0x40400000, TWO, ONE},   TWO},
    {"v_maximumminimum_f32 v0, v1, v2, v3",         {0x40400000, TWO, ONE},   ONE},
    {"s_setreg_imm32_b32 hwreg(1, 8, 1), 0; v_add_f32 v0, v1, v2 clamp", {QUIET, ONE}, 0},
    {"v_dot4_f32_fp8_bf8 v0, v1, v2, v3",           {0xb8000040, 0x3c000042, ONE}, 0x40c00000}, /* 2 * 3 - 1 + 1 */
    {"v_cvt_f32_fp8 v0, v1 byte_sel:1",             {0x48403830},             ONE},
    {"v_cvt_f32_bf8 v0, v1 byte_sel:2",             {0x44403c38},             TWO},
    {"v_cvt_pk_f32_fp8 v[0:1], v1 op_sel:[1,0]",  {0x48403830},             TWO},
    {"v_mov_b32 v0, -1; v_cvt_pk_fp8_f32 v0, v1, v2 op_sel:[0,0,1]", {ONE, 0x43e00000},    0x7e38ffff},
    {"v_mov_b32 v0, -1; v_cvt_sr_bf8_f32 v0, v1, v2 byte_sel:1", {ONE, 0},    0xffff3cff},

    {"v_xor_b32 v5, 3, v4; v_permlanex16_var_b32 v0, v4, v5", {0},            22},
    {"s_mov_b32 exec_lo, 0x20; ds_bpermute_fi_b32 v0, v1, v4" IDLE, {12},     3},
    {"global_atomic_cond_sub_u32 v1, v2, s[8:9]; global_load_b32 v0, v1, s[8:9]" IDLE, {0, 30}, 10},
    {"global_atomic_sub_clamp_u32 v5, v1, v2, s[8:9] th:TH_ATOMIC_RETURN; global_load_b32 v0, v1, s[8:9]" IDLE, {0, 30}, 0},
};

/* Each product has A[13][k] and B[k][2], and gives D[13][2]; k is 14, or 30 if A is sparse. The places are
 * from AMD's matrix instruction calculator. In a transposing load, lane n gives the address of word 8n. */
static const Value wave32_values[] = {
    {PUT(v11, 29, v19, 18) "v_wmma_f32_16x16x16_f16 v[24:31], v[8:11], v[16:19], 1.0" TAKE(v29, 18), {0x4000, 0x4200}, 0x40e00000},
    {PUT(v11, 29, v19, 18) "v_wmma_f32_16x16x16_f16 v[24:31], v[8:11], v[16:19], 1.0 neg_lo:[1,0,1]" TAKE(v29, 18), {0x4000, 0x4200}, 0xc0e00000},
    {PUT(v11, 29, v19, 18) "v_wmma_f16_16x16x16_f16 v[24:27], v[8:11], v[16:19], 1.0" TAKE(v26, 18), {0x4000, 0x4200}, 0x47003c00},
    {PUT(v8, 29, v16, 18) "v_wmma_i32_16x16x16_iu4 v[24:31], v8, v16, 0 neg_lo:[1,0,0]" TAKE(v29, 18), {0xe000000, 0xe000000}, (uint32_t)-28},
    {PUT(v9, 29, v17, 18) "v_wmma_f32_16x16x16_fp8_bf8 v[24:31], v[8:9], v[16:17], 0" TAKE(v29, 18), {0x400000, 0x420000}, 0x40c00000},
    {PUT(v11, 29, v23, 18) "v_swmmac_f32_16x16x32_f16 v[24:31], v[8:11], v[16:23], v12 index_key:1" TAKE(v29, 18), {0x4000, 0x4200, 0xe0000000}, 0x40c00000},
    {PUT(v8, 29, v17, 18) "v_swmmac_i32_16x16x32_iu4 v[24:31], v8, v[16:17], v12 index_key:1" TAKE(v29, 18), {0x2000000, 0x3000000, 0xe0000000}, 6},
    {"v_lshlrev_b32 v1, 5, v4; global_load_tr_b128 v[8:11], v1, s[8:9]" IDLE TAKE(v11, 10), {0}, 221 << 16 | 213},
    {"v_lshlrev_b32 v1, 5, v4; global_load_tr_b64 v[8:9], v1, s[8:9]" IDLE TAKE(v9, 4), {0}, 0x9d958d85},
};

static const Value wave64_values[] = {
    {PUT(v9, 61, v17, 50) "v_wmma_f32_16x16x16_f16 v[24:27], v[8:9], v[16:17], 1.0" TAKE(v25, 50), {0x4000, 0x4200}, 0x40e00000},
    {PUT(v9, 61, v17, 50) "v_wmma_f16_16x16x16_f16 v[24:25], v[8:9], v[16:17], 1.0" TAKE(v24, 50), {0x4000, 0x4200}, 0x47003c00},
    {PUT(v8, 29, v16, 18) "v_wmma_i32_16x16x16_iu4 v[24:27], v8, v16, 0" TAKE(v25, 50), {0xe000000, 0xe000000}, 196},
    {PUT(v8, 61, v16, 50) "v_wmma_f32_16x16x16_fp8_bf8 v[24:27], v8, v16, 0" TAKE(v25, 50), {0x400000, 0x420000}, 0x40c00000},
    {PUT(v9, 61, v19, 50) "v_swmmac_f32_16x16x32_f16 v[24:27], v[8:9], v[16:19], v12 index_key:1" TAKE(v25, 50), {0x4000, 0x4200, 0xe000}, 0x40c00000},
    {PUT(v8, 29, v16, 50) "v_swmmac_i32_16x16x32_iu4 v[24:27], v8, v16, v12 index_key:1" TAKE(v25, 50), {0x2000000, 0x3000000, 0xe0000000}, 6},
    {"v_lshlrev_b32 v1, 5, v4; global_load_tr_b128 v[8:9], v1, s[8:9]" IDLE TAKE(v9, 42), {0}, 221 << 16 | 213},
    {"v_lshlrev_b32 v1, 5, v4; global_load_tr_b64 v8, v1, s[8:9]" IDLE TAKE(v8, 36), {0}, 0x9d958d85},
    {"ds_bpermute_b32 v0, v1, v4" IDLE, {4 * 35}, 35},
};
// clang-format on

static Bench *bench_for(void **state, const char *processor, unsigned wave_size)
{
    Bench *bench = bench_in_wave64(*state, processor);
    bench->wave_size = wave_size;
    return bench;
}

static void check_value(Bench *bench, const char *name, const Value *test)
{
    MemoryBuffer *data = bench_start(bench, 1024);
    WaveEntry entry = {string_from(name), CONVENTION_COMPUTE_SHADER, bits_low_mask(bench->wave_size)};
    Wave *wave = simulator_new_wave(&bench->simulation, &entry);
    const uint32_t descriptor[] = {(uint32_t)data->address, (uint32_t)(data->address >> 32),
                                   (uint32_t)data->size, 0x30016fac};
    for (unsigned i = 0; i < COUNT_OF(descriptor); i++)
        wave_set_sgpr(wave, 8 + i, descriptor[i]);
    for (unsigned lane = 0; lane < bench->wave_size; lane++) {
        wave_set_vgpr(wave, 4, lane, lane);
        for (unsigned i = 8; i < 32; i++)
            wave_set_vgpr(wave, i, lane, 0);
        for (unsigned i = 0; i < COUNT_OF(test->inputs); i++) {
            wave_set_sgpr(wave, 1 + i, test->inputs[i]);
            wave_set_vgpr(wave, 1 + i, lane, test->inputs[i]);
        }
    }
    bench_expect(bench, test->code, simulator_run_wave(wave), NULL);
    if (wave_vgpr(wave, 0, 5) != test->result)
        fail_msg("%s gives 0x%x, not 0x%x", test->code, wave_vgpr(wave, 0, 5), test->result);
}

static void check_values(Bench *bench, const Value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bench_add_function(bench, bench_name(bench, "case", i), values[i].code);
    bench_load(bench);
    for (size_t i = 0; i < count; i++)
        check_value(bench, bench_name(bench, "case", i), &values[i]);
}

static void scalar_floats_compute(void **state)
{
    check_values(bench_for(state, "gfx1151", 32), scalar_floats, COUNT_OF(scalar_floats));
    check_values(bench_for(state, "gfx1201", 32), scalar_floats, COUNT_OF(scalar_floats));
}

static void gfx12_instructions_compute(void **state)
{
    check_values(bench_for(state, "gfx1200", 32), gfx12_values, COUNT_OF(gfx12_values));
}

static void matrices_lie_where_the_manual_says(void **state)
{
    check_values(bench_for(state, "gfx1201", 32), wave32_values, COUNT_OF(wave32_values));
    check_values(bench_for(state, "gfx1201", 64), wave64_values, COUNT_OF(wave64_values));
}

/* ---- Faults ---- */

/* A function has a buffer in s[0:1], and four times the lane's number in v0. A kernel has two waves, of one
 * group or of two. Each also has its first work-item's number in s2, in v1 the offset of the word of the
 * other wave's lane, and 0 in v2. */
typedef enum { FUNCTION, PIXEL_SHADER, TWO_WAVES, TWO_GROUPS } Setting;

typedef struct {
    const char *before, *right, *wrong, *after;
    const char *message; /* NULL if the processor needs no cure */
    Setting setting;
} Fault;

#define LOAD_V2 "global_load_b32 v2, v0, s[0:1];"
#define SAMPLE(variant) "image_sample" variant ", s[8:15], s[16:19] dmask:1 dim:1d;"
#define SALU "s_wait_alu depctr_sa_sdst(0)"
#define VALU "s_wait_alu depctr_va_sdst(0)"
#define VCC "s_wait_alu depctr_va_vcc(0)"
#define SPARSE "v_swmmac_f16_16x16x32_f16 v[4:7], v[8:11], v[8:15], "
#define SIGNAL "s_barrier_signal -1;"
#define AWAIT "s_barrier_wait -1;"
#define STORE_MINE "global_store_b32 v0, v0, s[0:1]; s_wait_storecnt 0;"
#define LOAD_THEIRS "global_load_b32 v3, v1, s[0:1] "
#define IN_FIRST "s_cmp_eq_u32 s2, 0; s_cbranch_scc0 1f;"
#define IN_SECOND "s_endpgm; 1:;"
#define COUNT "global_atomic_add_u32 v4, v2, v2, s[0:1] offset:256 th:TH_ATOMIC_RETURN scope:SCOPE_DEV" IDLE
#define PUBLISH IN_FIRST STORE_MINE COUNT IN_SECOND COUNT
#define EXPORT "exp mrt0 v0, off, off, off;"
#define DUAL "v_dual_mov_b32 v4, v2 :: v_dual_mov_b32 v5, v1"

// clang-format off
static const Fault gfx12_faults[] = {
    {LOAD_V2, "s_wait_loadcnt 0", "s_wait_storecnt_dscnt 0", "v_mov_b32 v3, v2", "reads v2 with no wait on loadcnt"},
    {LOAD_V2 "global_load_b32 v3, v0, s[0:1];", "s_wait_loadcnt_dscnt 0x13f", "s_wait_loadcnt_dscnt 0x200", "v_mov_b32 v4, v2" IDLE, "reads v2"},
    {LOAD_V2, "s_waitcnt lgkmcnt(1)", "", "v_mov_b32 v3, v2", "reads v2 with no wait on loadcnt"},
    {LOAD_V2, "s_wait_loadcnt 0", "", LOAD_V2 IDLE, "overwrites v2"},
    {"s_load_b32 s2, s[0:1];", "s_wait_kmcnt 0", "s_wait_dscnt 0", "s_mov_b32 s3, s2", "no wait on kmcnt"},
    {"s_load_b32 s2, s[0:1]; s_load_b32 s3, s[0:1];", "s_wait_kmcnt 0", "s_wait_kmcnt 1", "s_mov_b32 s4, s2", "no wait on kmcnt"},
    {"ds_swizzle_b32 v2, v0;", "s_wait_dscnt 0", "s_wait_kmcnt 0", "v_mov_b32 v3, v2", "no wait on dscnt"},
    {SAMPLE(" v2, v0"), "s_wait_samplecnt 0", "s_wait_loadcnt 0", "v_mov_b32 v3, v2", "no wait on samplecnt"},
    {"s_add_u32 s0, s0, 1;" SALU ";", "s_load_u8 s2, s[0:1], 1", "s_load_u16 s2, s[0:1], 1", IDLE, "low bit, which hardware drops"},
    {"s_getpc_b64 s[2:3];" SALU ";", "s_sext_i32_i16 s3, s3", "", SALU "; s_lshr_b32 s3, s3, 16; s_cbranch_scc0 1f; s_code_end; 1:", "padding"},
    {"global_atomic_or_b32 v0, v0, s[0:1] scope:", "SCOPE_DEV", "SCOPE_SYS", "", "across PCIe"},
    {"", "", "s_mov_b32 ttmp9, 7", "", "callee-saved ttmp9"},
    {"", "", "global_load_tr_b64 v[2:3], v0, s[0:1]", "", "inactive lanes"},

    {"s_mov_b32 s4, 1;", SALU, VALU, "s_mov_b32 s5, s4", "with sa_sdst 0"}, /* the caller may have read s4 */
    {"s_mov_b32 s4, 1;", SALU, "", "s_setpc_b64 s[30:31]", "leaves the function with an SGPR unsettled"},
    {"v_mov_b32 v3, s6; s_mov_b32 s7, 1;", SALU, "", "v_mov_b32 v3, s7", "s7 has been rewritten", TWO_WAVES},
    {"v_mov_b32 v3, s6;", "s_mov_b32 s8, 1", "s_mov_b32 s6, 1", "v_add_nc_u32 v3, s6, s8", "s6 has been rewritten", TWO_WAVES},
    {"v_mov_b32 v3, s6; s_mov_b32 s6, 1;", "s_load_b32 s8, s[0:1]", LOAD_V2, "v_mov_b32 v3, s6", "with sa_sdst 0", TWO_WAVES},
    {"v_mov_b32 v3, s6; v_readfirstlane_b32 s6, v0;", VALU, VCC, "v_mov_b32 v3, s6", "with va_sdst 0", TWO_WAVES},
    {"v_mov_b32 v3, s6; v_readfirstlane_b32 s6, v0;", "s_mov_b32 s8, s9", "s_mov_b32 s8, 0", "v_mov_b32 v3, s6", "with va_sdst 0", TWO_WAVES},
    {"v_cndmask_b32 v3, v0, v0, vcc_lo; v_cmp_eq_u32 vcc_lo, v0, v0;", VCC, VALU, "v_cndmask_b32 v3, v0, v0, vcc_lo", "with va_vcc 0", TWO_WAVES},
    {"v_cmpx_eq_u32 v0, v0;", "v_mov_b32 v0, v0", "v_nop", "v_permlane16_var_b32 v2, v0, v0", "no VALU instruction since"},
    {SPARSE "v0;", SPARSE "v0", SPARSE "v4", "", "is the result of", TWO_WAVES},
    {"", "", "v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v4", ""},
    {"v_rcp_f32 v2, v0;", "", "", "v_add_f32 v3, v2, v2; v_mad_co_u64_u32 v[2:3], null, v2, v2, 0"},

    {"ds_store_b32 v0, v0;", "s_wait_dscnt 0;" SIGNAL, SIGNAL "s_wait_dscnt 0", AWAIT "ds_load_b32 v3, v1", "no wait on dscnt before the barrier", TWO_WAVES},
    {"", "ds_store_b32 v0, v0" IDLE SIGNAL, SIGNAL "ds_store_b32 v0, v0" IDLE, AWAIT "ds_load_b32 v3, v1", "race: wave 0 reads LDS", TWO_WAVES},
    {"ds_store_b32 v0, v0" IDLE SIGNAL, AWAIT "ds_load_b32 v3, v1", "ds_load_b32 v3, v1;" AWAIT, "", "race: wave 1 writes LDS", TWO_WAVES},
    {"", SIGNAL, "", AWAIT, "has not signalled", TWO_WAVES},
    {"s_barrier_signal_isfirst -1;", "s_wait_kmcnt 0", "", "s_cselect_b32 s3, 0, 32; s_cmp_eq_u32 s2, s3; s_cbranch_scc1 1f; s_code_end; 1:;" AWAIT, "padding", TWO_WAVES},
    {STORE_MINE SIGNAL AWAIT, "global_inv scope:SCOPE_SE", "global_inv", LOAD_THEIRS, "has not invalidated", TWO_WAVES},
    {STORE_MINE SIGNAL AWAIT LOAD_THEIRS, "scope:SCOPE_SE", "th:TH_LOAD_NT", "", "has not invalidated", TWO_WAVES},
    {PUBLISH, "global_inv scope:SCOPE_DEV", "global_inv scope:SCOPE_SE", LOAD_THEIRS, "has not invalidated", TWO_GROUPS},
    {PUBLISH LOAD_THEIRS, "scope:SCOPE_DEV", "scope:SCOPE_SE", "", "has not invalidated", TWO_GROUPS},
};

static const Fault gfx115_faults[] = {
    {"v_mov_b32 v2, v0 row_shr:1;", "s_waitcnt_depctr depctr_va_vdst(0)", "", DUAL, "a dual issue reads v2"},
    {"v_mov_b32 v2, v0 row_shr:1; s_nop 15;", "s_nop 9", "s_nop 8", DUAL, "within 26 wait states"},
    {"v_mov_b32 v2, v0 row_shr:1;", "v_mov_b32 v2, v2", "v_mov_b32 v3, v2", DUAL, "a dual issue reads v2"},
    {"v_rcp_f32 v2, v0;", "", "", "v_add_f32 v3, v2, v2; v_mad_u64_u32 v[2:3], null, v2, v2, 0"},
    {SAMPLE(" v2, v0"), SAMPLE("_c v2, v[0:1]"), SAMPLE("_l v2, v[0:1]"), IDLE, "overwrites v2"},
    {"", "s_setprio 2", "s_setprio 1", EXPORT EXPORT "s_setprio 0; s_nop 0; s_nop 0", "needs s_setprio 2", PIXEL_SHADER},
    {"s_setprio 2;" EXPORT, "s_setprio 0", "", "s_nop 0; s_nop 0", "needs s_setprio 0", PIXEL_SHADER},
    {"s_setprio 2;" EXPORT "s_setprio 0; s_nop 0;", "s_nop 0", "", "", "needs two s_nop", PIXEL_SHADER},
    {"s_setprio 2;" EXPORT "s_setprio 0;", "s_waitcnt_expcnt null, 0", "", "s_nop 0; s_nop 0; s_setprio 2", "needs a wait on expcnt", PIXEL_SHADER},
};
// clang-format on

static void add_fault(Bench *bench, const char *name, const Fault *test, const char *middle)
{
    static const char kernel_start[] =
        "s_load_b64 s[0:1], s[0:1]; v_lshl_add_u32 v0, ttmp9, 5, v0; v_mov_b32 v2, 0;"
        "v_readfirstlane_b32 s2, v0; v_lshlrev_b32 v0, 2, v0; v_xor_b32 v1, 128, v0";
    bool is_kernel = test->setting >= TWO_WAVES;
    Text code = {.arena = &bench->c->module};
    text_format(&code, "%s" IDLE "%s%s;%s;%s", is_kernel ? kernel_start : "", test->before, middle,
                test->after,
                test->setting == FUNCTION ? "s_waitcnt_depctr 0; s_setpc_b64 s[30:31]" : "s_endpgm");
    bench_add_function(bench, name, text_terminated(&code));
    if (is_kernel)
        text_format(&bench->source,
                    ".rodata\n.p2align 6\n.amdhsa_kernel %s\n.amdhsa_next_free_vgpr 16\n"
                    ".amdhsa_next_free_sgpr 16\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
                    ".amdhsa_group_segment_fixed_size 256\n.amdhsa_wavefront_size32 1\n.end_amdhsa_kernel\n",
                    name);
}

static bool never_races(void *state, Segment segment, uint64_t address, unsigned size)
{
    (void)state, (void)segment, (void)address, (void)size;
    return false;
}

static SimulationStatus run_fault(Bench *bench, const char *name, const Fault *test)
{
    Setting setting = test->setting;
    uint64_t address = bench_start(bench, 256)->address;
    bench->simulation.is_pedantic = true;
    bench->simulation.has_remote_memory = true;
    bench->simulation.may_race = never_races;
    if (setting >= TWO_WAVES) {
        uint32_t group_size = setting == TWO_GROUPS ? 32 : 64;
        Launch launch = {{64, 1, 1}, {group_size, 1, 1}, 0, (const uint8_t *)&address, sizeof address};
        launch_map(&bench->memory, &launch);
        return simulator_launch(&bench->simulation, string_from(name), &launch);
    }
    WaveEntry entry = {string_from(name), .exec = 0xffff};
    if (setting == PIXEL_SHADER)
        entry.convention = CONVENTION_PIXEL_SHADER;
    Wave *wave = simulator_new_wave(&bench->simulation, &entry);
    wave_set_sgpr(wave, 0, (uint32_t)address);
    wave_set_sgpr(wave, 1, (uint32_t)(address >> 32));
    for (unsigned lane = 0; lane < bench->wave_size; lane++)
        wave_set_vgpr(wave, 0, lane, 4 * lane);
    if (strstr(test->before, "image_sample")) /* its texel may be anywhere */
        bench->memory.invent = memory_hash_word;
    return simulator_run_wave(wave);
}

static void check_faults(Bench *bench, const Fault *faults, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_fault(bench, bench_name(bench, "right", i), &faults[i], faults[i].right);
        add_fault(bench, bench_name(bench, "wrong", i), &faults[i], faults[i].wrong);
    }
    bench_load(bench);
    for (size_t i = 0; i < count; i++) {
        const char *right = bench_name(bench, "right", i), *wrong = bench_name(bench, "wrong", i);
        bench_expect(bench, right, run_fault(bench, right, &faults[i]), NULL);
        bench_expect(bench, wrong, run_fault(bench, wrong, &faults[i]), faults[i].message);
    }
}

static void spoiled_gfx12_code_stops(void **state)
{
    check_faults(bench_for(state, "gfx1201", 32), gfx12_faults, COUNT_OF(gfx12_faults));
}

static void spoiled_gfx115_code_stops(void **state)
{
    check_faults(bench_for(state, "gfx1150", 32), gfx115_faults, COUNT_OF(gfx115_faults));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(scalar_floats_compute),
        BENCH_TEST(gfx12_instructions_compute),
        BENCH_TEST(matrices_lie_where_the_manual_says),
        BENCH_TEST(spoiled_gfx12_code_stops),
        BENCH_TEST(spoiled_gfx115_code_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
