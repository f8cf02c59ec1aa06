/* The meanings that are easy to get wrong, each against a value worked out from the manual or by the host. */
#include "isel/build/intrinsics.h"
#include "tests/assembled.h"

#include "runtime/simulator/wave.h"

#include <float.h>

/* It starts with its inputs in v1 to v3 and s1 to s3, the lane's number in v4, 0xaaaabbbb in v0 and a
 * descriptor of four words in s[8:11]. The last lane is off. Lane 5 must end with the result in v0. */
typedef struct {
    const char *code;
    uint32_t inputs[3], result;
} Case;

#define S0 "; v_mov_b32 v0, s0"
#define SCC "; s_cselect_b32 s0, 1, 0" S0
#define WAIT "; s_waitcnt 0;"
#define STRIDE(stride, records) "s_or_b32 s9, s9, " #stride " << 16; s_mov_b32 s10, " #records ";"
#define STORED_AS(format)                                                                                    \
    "s_mov_b32 s11, 0x30000fac | " #format " << 12; buffer_store_format_xyz v[1:3], off, s[8:11], 0;"
#define ONE 0x3f800000
#define TWO 0x40000000

// clang-format off
static const Case gfx11_cases[] = {
    {"s_add_u32 s0, s1, s2" SCC,                   {0xffffffff, 1},          1},
    {"s_add_i32 s0, s1, s2" SCC,                   {0xffffffff, 1},          0},
    {"s_add_i32 s0, s1, s2" SCC,                   {0x7fffffff, 1},          1},
    {"s_sub_u32 s0, 0, 1; s_subb_u32 s0, s1, s2" SCC, {5, 5},                1},
    {"s_cmp_eq_u32 0, 0; s_mul_i32 s0, s1, 0" SCC, {5},                      1},
    {"s_bfe_i32 s0, s1, 0x40004" S0,               {0x90},                   0xfffffff9},
    {"s_bfe_u32 s0, s1, 0x200000" S0,              {0x80000001},             0x80000001},
    {"s_mov_b64 s[0:1], 0xffffffef; v_mov_b32 v0, s1", {7},                  0},
    {"s_cmpk_lt_i32 s1, 0xffff" SCC,               {0},                      0},
    {"s_cmpk_lt_u32 s1, 0xffff" SCC,               {0x10000},                0},
    {"s_clz_i32_u32 s0, s1" S0,                    {0},                      0xffffffff},
    {"s_cls_i32 s0, s1" S0,                        {0xffff0000},             16},
    {"s_wqm_b32 s0, s1" S0,                        {0x1020},                 0xf0f0},
    {"s_mov_b32 m0, 2; s_movrels_b32 s0, s1" S0,   {1, 2, 3},                3},

    {"v_bfe_u32 v0, v1, 0, 32",                    {0xffffffff},             0},
    {"v_bfe_i32 v0, v1, 28, 8",                    {0x80000000},             0xfffffff8},
    {"v_lshlrev_b32 v0, v1, v2",                   {33, 3},                  6},
    {"v_perm_b32 v0, v1, v2, v3",                  {0x11223344, 0x8055, 0x0d0c0807}, 0xff00ff11},
    {"v_mul_hi_i32_i24 v0, v1, v2",                {0x800000, 0x7f400000},   0xffffe000},
    {"v_sub_nc_u32 v0, v1, v2 clamp",              {1, 2},                   0},
    {"v_add_nc_i32 v0, v1, v2 clamp",              {0x7fffffff, 2},          0x7fffffff},
    {"v_mbcnt_lo_u32_b32 v0, v1, 10",              {0xf6},                   13},
    {"v_qsad_pk_u16_u8 v[6:7], v[1:2], v3, 0; v_mov_b32 v0, v7", {0x04030201, 0x08070605, 0x01010101}, 0x12000e},
    {"v_mov_b32 v11, 9; v_mqsad_u32_u8 v[12:15], v[1:2], v3, v[8:11]; v_mov_b32 v0, v15", {0x04030201, 0x08070605, 0x100}, 13},
    {"v_dot4_i32_iu8 v0, v1, v2, v3 neg_lo:[1,0,0]", {0xff02, 0xff03, 1000}, 751},
    {"v_readlane_b32 s0, v4, s1" S0,               {69},                     5},
    {"v_cmp_eq_u32 s[6:7], v4, v4; s_cmp_eq_u32 s6, exec_lo" SCC, {0},       1},
    {"v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0; v_sub_nc_u32 v0, v1, v0", {0xb}, 0xaaaabbb0},

    {"v_add_nc_u16 v0.l, v1.h, v2.l",              {0x50000, 0xffff},        0xaaaa0004},
    {"v_add_f16 v0.h, v1.l, -v2.h",                {0x4000, 0x3c000000},     0x3c00bbbb},
    {"v_add_nc_i16 v0.l, v1.l, v2.l clamp",        {0x8000, 0xffff},         0xaaaa8000},
    {"v_pk_sub_u16 v0, v1, v2 clamp",              {0x50001, 0x20002},       0x30000},
    {"v_pk_add_f16 v0, v1, 1.0",                   {0x3c003c00},             0x3c004000},
    {"v_pk_mul_f16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,0] neg_hi:[0,1]", {0x42003c00, 0x4000}, 0xc0004600},
    {"v_fma_mix_f32 v0, v1, v2, 1.0 op_sel:[1,0,0] op_sel_hi:[1,0,0]", {0x40000000, TWO}, 0x40a00000},
    {"v_fma_mixhi_f16 v0, v1, v2, 0",              {ONE, TWO},               0x4000bbbb},
    {"v_fma_f16 v0.l, v1.l, v2.l, v3.l",           {0x3e00, 0x3c03, 0x0001}, 0xaaaa3e05}, /* just above a tie */
    {"v_cvt_pk_rtz_f16_f32 v0, v1, v2",            {0x3f803fff, 0x7f000000}, 0x7bff3c01},
    {"v_cvt_f16_f32 v0.l, v1",                     {0x477ff000},             0xaaaa7c00},
    {"v_cvt_f16_f32 v0.l, v1",                     {0x33c00000},             0xaaaa0002},

    {"v_cvt_i32_f32 v0, v1",                       {0x7fc00000},             0},
    {"v_cvt_u32_f32 v0, v1",                       {0x4f800000},             0xffffffff},
    {"v_min_f32 v0, v1, v2",                       {0, 0x80000000},          0x80000000},
    {"v_max_f32 v0, v1, v2",                       {0x7f800001, ONE},        ONE}, /* a shader: IEEE is off */
    {"s_setreg_imm32_b32 hwreg(1, 9, 1), 1; v_max_f32 v0, v1, v2", {0x7f800001, ONE}, 0x7fc00001},
    {"v_add_f32 v0, v1, v2 clamp",                 {0x7fc00000, ONE},        0},
    {"v_add_f32 v0, v1, v1",                       {1},                      2},
    {"s_denorm_mode 12; v_add_f32 v0, v1, v1",     {0x80400000},             0x80000000},
    {"v_fract_f32 v0, v1",                         {0x80800000},             0x3f7fffff},
    {"v_rcp_f32 v0, v1",                           {0x00400000},             0x7f800000},
    {"v_rcp_f32 v0, v1",                           {TWO},                    0x3f000000},
    {"v_cos_f32 v0, v1",                           {0x3f000000},             0xbf800000},
    {"v_cmp_class_f32 vcc, v1, 16; v_cndmask_b32_e64 v0, 0, 1, vcc", {0x80000001}, 1},
    {"v_cmp_nlt_f32 vcc, v1, v2; v_cndmask_b32_e64 v0, 0, -v2, vcc", {0x7fc00000, ONE}, 0xbf800000},

    {"v_mov_b32 v0, v4 row_shr:2",                 {0},                      3},
    {"v_mov_b32 v0, v4 row_shr:6",                 {0},                      0xaaaabbbb},
    {"v_mov_b32 v0, v4 row_shr:6 bound_ctrl:1",    {0},                      0},
    {"v_mov_b32 v0, v4 row_mirror bank_mask:0xd",  {0},                      0xaaaabbbb},
    {"v_add_nc_u32 v0, v4, v1 quad_perm:[3,2,1,0]", {10},                    16},
    {"v_mov_b32 v0, v4 dpp8:[0,0,0,0,0,7,0,0]",    {0},                      7},
    {"v_permlanex16_b32 v0, v4, s1, s2",           {0x00300000},             19},
    {"ds_bpermute_b32 v0, v1, v4 offset:4" WAIT,   {4 * 34},                 3},
    {"v_xor_b32 v1, 7, v4; v_lshlrev_b32 v1, 2, v1; ds_permute_b32 v0, v1, v4" WAIT, {0}, 2},
    {"ds_swizzle_b32 v0, v4 offset:swizzle(SWAP,8)" WAIT, {0},               13},
    {"s_mov_b32 m0, 1; v_movrels_b32 v0, v2",      {1, 2, 3},                3},

    {"global_load_d16_hi_i8 v0, v1, s[8:9]" WAIT,  {4},                      0x65bbbb},
    {"global_atomic_add_u32 v0, v1, v2, s[8:9] glc" WAIT, {0, 2},            110},
    {"global_atomic_cmpswap_b32 v1, v[2:3], s[8:9]; global_load_b32 v0, v1, s[8:9]" WAIT, {0, 7, 100}, 7},
    {"ds_store_2addr_b32 v1, v2, v3 offset1:2; ds_load_b32 v0, v1 offset:8" WAIT, {LDS_LIMIT, 1, 2}, 2},
    {"scratch_store_b32 off, v4, off offset:8; s_mov_b64 s[0:1], src_private_base; v_mov_b32 v2, s1;"
     "flat_load_b32 v0, v[1:2] offset:4" WAIT,     {4},                      5},
    {"buffer_load_b64 v[0:1], v1, s[8:11], s2 offen" WAIT "v_add_nc_u32 v0, v0, v1", {4, 8}, 103},
    {"buffer_load_format_xyzw v[0:3], off, s[8:11], 0" WAIT "v_mov_b32 v0, v3", {0}, ONE},
    {"s_buffer_load_b32 s0, s[8:11], s1" WAIT S0,  {16},                     0},
    {STRIDE(8, 2) "s_buffer_load_b32 s0, s[8:11], s1" WAIT S0, {12},         103},
    {"buffer_load_b32 v0, v1, s[8:11], 0 offen offset:8" WAIT, {0xfffffffc}, 101},
    {"buffer_load_b32 v0, v1, s[8:11], s2 offen" WAIT, {0xfffffffc, 8},      0},
    {STRIDE(8, 2) "s_mov_b32 s11, 0; buffer_load_b32 v0, v[1:2], s[8:11], 0 idxen offen" WAIT, {1, 4}, 103},
    {STRIDE(8, 2) "s_mov_b32 s11, 0; buffer_load_b32 v0, v[1:2], s[8:11], 0 idxen offen" WAIT, {0, 8}, 0},
    {STRIDE(8, 2) "s_mov_b32 s11, 1 << 28; buffer_load_b32 v0, v[1:2], s[8:11], 0 idxen offen" WAIT, {0, 8}, 102},
    {STRIDE(4, 2) "s_mov_b32 s11, 1 << 28; buffer_load_b32 v0, v1, s[8:11], 0 idxen" WAIT, {2}, 0},
    {STORED_AS(42) "buffer_load_b32 v0, off, s[8:11], 0" WAIT,  {ONE, 0xbf800000, 0x3f000000}, 0x8000ff}, /* 8_8_8_8_UNORM */
    {STORED_AS(24) "buffer_load_b32 v0, off, s[8:11], 0" WAIT,  {TWO, 0xc0000000},             0x80017fff}, /* 16_16_SNORM */
    {STORED_AS(30) "buffer_load_b32 v0, off, s[8:11], 0" WAIT,  {ONE, 0xbf800000, TWO},        0x800003c0}, /* 10_11_11_FLOAT */
    {STORED_AS(41) "buffer_load_format_xy v[5:6], off, s[8:11], 0" WAIT "v_mov_b32 v0, v6", {0, 0xfffff000}, 0xfffffe00}, /* 2_10_10_10_SINT */
    {"v_subrev_nc_u32 v0, v1, v4 row_shl:1",       {2},                      4},
    {"v_lshlrev_b32 v0, v4, v1 row_shl:1",         {1},                      64},
    {"v_cvt_f32_u32 v5, v4; v_subrev_f32 v0, v5, v1 row_shl:1", {0x41000000}, TWO},
    {"s_denorm_mode 1; v_mul_f32 v0, v1, v2",      {0x400000, TWO},          0x800000},
    {"s_denorm_mode 1; v_mul_f32 v0, v1, v2",      {0x800000, 0x3f000000},   0},
    {"s_denorm_mode 2; v_mul_f32 v0, v1, v2",      {0x400000, TWO},          0},
    {"s_denorm_mode 2; v_mul_f32 v0, v1, v2",      {0x800000, 0x3f000000},   0x400000},
    {"s_denorm_mode 7; v_mul_f16 v0.l, v1.l, v2.l", {0x400, 0x3800},         0xaaaa0000},
    {"s_denorm_mode 11; v_mul_f16 v0.l, v1.l, v2.l", {0x400, 0x3800},        0xaaaa0200},
    {"image_store v3, v[1:2], s[8:15] dmask:4 dim:2d; v_swap_b32 v1, v2;"
     "image_load v[5:6], [v2, v1], s[8:15] dmask:5 dim:2d" WAIT "v_mov_b32 v0, v6", {1, 2, 77}, 77},
    {"image_store v2, v1, s[8:15] dmask:1 dim:1d; image_atomic_smin v3, v1, s[8:15] dmask:1 dim:1d;"
     "image_load v0, v1, s[8:15] dmask:1 dim:1d" WAIT, {1, 2, 0xfffffffd},   0xfffffffd},
    {"ds_store_2addr_b32 v1, v2, v3 offset1:1; ds_load_2addr_b32 v[1:2], v1 offset0:1" WAIT
     "v_sub_nc_u32 v0, v1, v2",                    {LDS_LIMIT, 1, 8},        7},
    {"s_getpc_b64 s[0:1]; s_add_u32 s0, s0, table@gotpcrel32@lo+4; s_addc_u32 s1, s1, table@gotpcrel32@hi+12;"
     "s_load_b64 s[0:1], s[0:1]" WAIT "s_load_b64 s[0:1], s[0:1]" WAIT "s_load_b32 s0, s[0:1]" WAIT S0, {0}, 42},
};

#define SDWA(result, unused, first) " dst_sel:" #result " dst_unused:UNUSED_" #unused " src0_sel:" #first

static const Case gfx9_cases[] = {
    {"v_add_u16 v0, v1, v2",                       {0x50005, 0xffff},        4},
    {"v_cvt_f16_f32 v0, v1",                       {ONE},                    0x3c00},
    {"v_fma_f16 v0, v1, v1, v2",                   {0x4000, 0x3c00},         0xaaaa4500},
    {"v_mad_u16 v0, v1, v2, 1 op_sel:[1,0,0,1]",   {0x30000, 5},             0x10bbbb},
    {"v_mad_legacy_u16 v0, v1, v2, 1",             {3, 5},                   16},
    {"v_mov_b32_sdwa v0, sext(v1)" SDWA(DWORD, PAD, BYTE_2),   {0x800000},   0xffffff80},
    {"v_mov_b32_sdwa v0, s1" SDWA(BYTE_1, PRESERVE, WORD_1),   {0x12340000}, 0xaaaa34bb},
    {"v_mov_b32_sdwa v0, v1" SDWA(BYTE_1, SEXT, DWORD),        {0x181},      0xffff8100},
    {"v_mul_f16_sdwa v0, -v1, v2" SDWA(WORD_1, PAD, WORD_1),   {0x40000000, 0x4200}, 0xc6000000},
    {"v_cmp_eq_u32_sdwa s[6:7], v1, v2 src0_sel:BYTE_3; s_nop 1; v_cndmask_b32 v0, 0, 1, s[6:7]", {0x7000000, 7}, 1},
    {"v_subrev_u16 v0, v1, v4 row_shl:1",          {2},                      4},
    {"v_lshlrev_b32 v0, v1, v4 row_shl:1",         {1},                      12},
    {STRIDE(8, 2) "buffer_load_dword v0, v[2:3], s[8:11], 0 idxen offen" WAIT, {0, 0, 8}, 102},
    {STRIDE(8, 2) "buffer_load_dword v0, v1, s[8:11], 0 offen" WAIT, {4},    0},
    {"s_mov_b32 s11, 0xfac | 2 << 12 | 1 << 15; buffer_load_format_x v0, off, s[8:11], 0" WAIT, {0}, 0x42c80000}, /* 8, USCALED */
    {"v_mov_b32 v0, v4 wave_shl:1",                {0},                      6},
    {"v_mov_b32 v5, v4 row_bcast:15; s_nop 0; v_readlane_b32 s0, v5, 37; s_nop 1" S0, {0}, 31},
    {"ds_bpermute_b32 v0, v1, v4" WAIT,            {4 * 35},                 35},
    {"ds_write_b32 v1, v2; ds_cmpst_b32 v1, v2, v3; ds_read_b32 v0, v1" WAIT, {8, 1, 2}, 2},
    {"s_set_gpr_idx_on s1, gpr_idx(SRC0); v_mov_b32 v0, v2; s_set_gpr_idx_off", {1, 2, 3}, 3},
    {"buffer_load_dword v0, v1, s[8:11], 0 offen" WAIT, {16},                0},
    {"buffer_load_format_xyzw v[12:15], v1, s[8:11], 0 offen" WAIT "v_add_u32 v0, v12, v15", {4}, ONE + 101},
};

static const Case gfx900_cases[] = {
    {"v_mad_f32 v0, v1, v1, -v2",                  {0x3f800001, 0x3f800002}, 0}, /* the product is rounded */
    {"v_madak_f32 v0, v1, v2, 0x1",                {0, 0},                   0},
    {"global_load_short_d16 v0, v1, s[8:9]" WAIT,  {4},                      0xaaaa0065},
};

static const Case gfx942_cases[] = {
    {"global_load_short_d16 v0, v1, s[8:9]" WAIT,  {4},                      0x65},
    {"v_pk_add_f32 v[6:7], v[2:3], 1.0 op_sel_hi:[1,0] neg_hi:[1,0]; v_mov_b32 v0, v7", {0, 0, TWO}, 0xbf800000},
    {"v_pk_mov_b32 v[6:7], v[0:1], v[2:3] op_sel:[1,0]; v_sub_u32 v0, v6, v7", {9, 2, 3}, 7},
    {"v_lshl_add_u64 v[6:7], v[2:3], 4, v[2:3]; v_mov_b32 v0, v7", {0, 0x10000000, 1}, 18},
    {"v_accvgpr_write_b32 a1, v4; v_accvgpr_mov_b32 a2, a1; v_accvgpr_read_b32 v0, a2", {0}, 5},
    {"ds_write_b32 v1, v2; ds_pk_add_rtn_f16 v0, v1, v3" WAIT, {8, 0, 0x3c004000}, 0x45004900},
    {"v_cvt_f32_fp8_sdwa v0, v1 src0_sel:BYTE_2",  {0x7f0000},               0x43700000}, /* 240 */
    {"v_cvt_pk_bf8_f32 v0, v1, -v2 op_sel:[0,0,1]", {ONE, 0x7f000000},       0x8040bbbb}, /* NaN and 1 */
    {"s_setreg_imm32_b32 hwreg(1, 23, 1), 1; v_cvt_pk_fp8_f32 v0, -v1, 0", {0x7f000000}, 0xaaaa00ff},
    {"v_mov_b32 v6, v4; v_add_u32 v7, 16, v4; s_nop 1; v_mov_b64_dpp v[6:7], v[6:7] row_newbcast:3; v_add_u32 v0, v6, v7", {0}, 22},
    /* Eight products of 1 + 2^-10 and 1, with the bits beyond those dropped. */
    {"v_mov_b32 v6, v1; v_mov_b32 v7, v1; s_nop 1;"
     "v_mfma_f32_16x16x8_xf32 a[0:3], v[6:7], v[2:3], 0; s_nop 7; v_accvgpr_read_b32 v0, a0", {0x3f803fff, ONE, ONE}, 0x41002000},
};

/* Sixteen products of the least half and 2^14 give 2^-6, unless the half is flushed. */
#define DENORMAL_PRODUCT "v_mov_b32 v6, v1; v_mov_b32 v7, v1; s_nop 1; v_mfma_f32_16x16x16f16 a[0:3], v[6:7], v[2:3], 0; s_nop 10; v_accvgpr_read_b32 v0, a0"

static const Case gfx90a_cases[] = {
    {DENORMAL_PRODUCT,                             {0x10001, 0x74007400, 0x74007400}, 0},
    {"global_atomic_add_f32 v1, v2, s[8:9]" WAIT "global_load_dword v0, v1, s[8:9]" WAIT, {4, 1}, 0},
};

static const Case gfx950_cases[] = {
    {DENORMAL_PRODUCT,                             {0x10001, 0x74007400, 0x74007400}, 0x3c800000},
    {"global_atomic_add_f32 v1, v2, s[8:9]" WAIT "global_load_dword v0, v1, s[8:9]" WAIT, {4, 1}, 101 + 63},
    {"v_cvt_f32_fp8 v0, v1",                       {0x7e},                   0x43e00000}, /* 448 */
    {"v_cvt_pk_f16_f32 v0, v1, -v2",               {ONE, TWO},               0xc0003c00},
    {"v_cvt_pk_bf16_f32 v0, v1, v2",               {0x3f808000, 0x3f818000}, 0x3f823f80},
    {"v_cvt_f32_bf16_sdwa v0, v1 src0_sel:WORD_1", {0x40490000},             0x40490000},
    {"v_pk_maximum3_f16 v0, v1, v2, v3",           {0x7e008000, 0x3c000000, 0x3c00bc00}, 0x7e000000},
    {"v_dot2c_f32_bf16 v3, v1, v2; s_nop 2; v_mov_b32 v0, v3", {0x40404000, 0xbf8040a0, ONE}, 0x41000000},
    {"v_ashr_pk_i8_i32 v0, v1, v2, 4 op_sel:[0,0,0,1]", {0xffff0000, 0x120}, 0x1280bbbb},
};
// clang-format on

static Wave *new_shader(Bench *bench, const char *name, uint64_t exec)
{
    WaveEntry entry = {string_from(name), CONVENTION_COMPUTE_SHADER, exec};
    return simulator_new_wave(&bench->simulation, &entry);
}

static void run(Bench *bench, Wave *wave)
{
    if (simulator_run_wave(wave) != SIMULATION_DONE)
        fail_msg("%s", bench->simulation.message);
}

/* Lane masks are written as wave64 has them. */
static void add_case(Bench *bench, const char *name, const char *code, unsigned wave_size)
{
    Text text = {.arena = &bench->c->module};
    for (; *code; code++) {
        bool is_vcc = !strncmp(code, "vcc", 3), is_pair = !strncmp(code, "s[6:7]", 6);
        if (wave_size == 32 && (is_vcc || is_pair)) {
            text_put(&text, is_vcc ? "vcc_lo" : "s6");
            code += is_vcc ? 2 : 5;
        } else {
            text_char(&text, *code);
        }
    }
    bench_add_function(bench, name, text_terminated(&text));
}

static void check_case(Bench *bench, const Case *test, const char *name, unsigned wave_size)
{
    MemoryBuffer *data = bench_start(bench, 4);
    bench->memory.invent = memory_hash_word;
    Wave *wave = new_shader(bench, name, bits_low_mask(wave_size - 1));
    uint32_t raw_floats = bench_is(bench, "gfx1100") ? 0x30016fac : 0x27fac;
    const uint32_t descriptor[] = {(uint32_t)data->address, (uint32_t)(data->address >> 32),
                                   (uint32_t)data->size, raw_floats};
    for (unsigned i = 0; i < 4; i++)
        wave_set_sgpr(wave, 8 + i, descriptor[i]);
    for (unsigned lane = 0; lane < wave_size; lane++) {
        wave_set_vgpr(wave, 0, lane, 0xaaaabbbb);
        wave_set_vgpr(wave, 4, lane, lane);
        for (unsigned i = 0; i < 3; i++) {
            wave_set_sgpr(wave, 1 + i, test->inputs[i]);
            wave_set_vgpr(wave, 1 + i, lane, test->inputs[i]);
        }
    }
    run(bench, wave);
    if (wave_vgpr(wave, 0, 5) != test->result || wave_vgpr(wave, 0, wave_size - 1) != 0xaaaabbbb)
        fail_msg("%s gives 0x%x, not 0x%x", test->code, wave_vgpr(wave, 0, 5), test->result);
}

static void check_cases(Bench *bench, const Case *cases, size_t count)
{
    unsigned wave_size = bench->wave_size;
    char(*names)[32] = arena_allocate(&bench->c->module, count * sizeof *names);
    text_put(&bench->source, ".data\n.globl table\ntable: .quad answer\nanswer: .long 42\n");
    for (size_t i = 0; i < count; i++) {
        if (wave_size == 64 && strstr(cases[i].code, "dual"))
            continue;
        (void)snprintf(names[i], sizeof names[i], "case%zu", i);
        add_case(bench, names[i], cases[i].code, wave_size);
    }
    bench_load(bench);
    for (size_t i = 0; i < count; i++)
        if (names[i][0])
            check_case(bench, &cases[i], names[i], wave_size);
}

static void instructions_compute_in_wave32(void **state)
{
    check_cases(*state, gfx11_cases, COUNT_OF(gfx11_cases));
}

static void instructions_compute_in_wave64(void **state)
{
    check_cases(bench_in_wave64(*state, "gfx1100"), gfx11_cases, COUNT_OF(gfx11_cases));
}

static void instructions_compute_on_gfx900(void **state)
{
    check_cases(bench_in_wave64(*state, "gfx900"), gfx9_cases, COUNT_OF(gfx9_cases));
    check_cases(bench_in_wave64(*state, "gfx900"), gfx900_cases, COUNT_OF(gfx900_cases));
}

static void instructions_compute_on_gfx942(void **state)
{
    check_cases(bench_in_wave64(*state, "gfx942"), gfx9_cases, COUNT_OF(gfx9_cases));
    check_cases(bench_in_wave64(*state, "gfx942"), gfx942_cases, COUNT_OF(gfx942_cases));
}

static void instructions_compute_on_gfx90a_and_gfx950(void **state)
{
    check_cases(bench_in_wave64(*state, "gfx90a"), gfx90a_cases, COUNT_OF(gfx90a_cases));
    check_cases(bench_in_wave64(*state, "gfx950"), gfx950_cases, COUNT_OF(gfx950_cases));
}

/* ---- Estimates and division ---- */

/* Any exponent, and a fraction that is random or at one of its ends. */
static uint64_t edgy_bits(uint64_t seed, unsigned size)
{
    uint64_t bits = memory_hash(1, seed), choice = memory_hash(2, seed);
    uint64_t fraction = bits_low_mask(size == 32 ? 23 : 52), few = choice >> 8 & 3;
    return choice % 4 == 0 ? (bits & ~fraction) | few : choice % 4 == 1 ? (bits | fraction) - few : bits;
}

/* Runs on v[0:1] and v[2:3], and asks `is_right` about v[0:1] afterwards. */
static void check_many(Bench *bench, const char *code, unsigned size,
                       bool (*is_right)(uint64_t, uint64_t, uint64_t))
{
    bench_add_function(bench, "f", code);
    bench_load(bench);
    for (uint64_t seed = 0; seed < 10000; seed++) {
        bench_start(bench, 1);
        bench->simulation.seed = seed;
        Wave *wave = new_shader(bench, "f", UINT32_MAX);
        uint64_t inputs[32][2];
        for (unsigned i = 0; i < 64; i++) {
            uint64_t bits = inputs[i / 2][i % 2] = edgy_bits(seed * 64 + i, size) & bits_low_mask(size);
            wave_set_vgpr(wave, i % 2 * 2, i / 2, (uint32_t)bits);
            wave_set_vgpr(wave, i % 2 * 2 + 1, i / 2, (uint32_t)(bits >> 32));
        }
        run(bench, wave);
        for (unsigned lane = 0; lane < 32; lane++) {
            uint64_t result = wave_vgpr(wave, 0, lane) | (uint64_t)wave_vgpr(wave, 1, lane) << 32;
            if (!is_right(inputs[lane][0], inputs[lane][1], result))
                fail_msg("%jx and %jx give %jx", (uintmax_t)inputs[lane][0], (uintmax_t)inputs[lane][1],
                         (uintmax_t)result);
        }
    }
}

static bool is_float_quotient(uint64_t a, uint64_t b, uint64_t result)
{
    float quotient = float_from_bits((uint32_t)a) / float_from_bits((uint32_t)b);
    return isnan(quotient) ? isnan(float_from_bits((uint32_t)result)) : float_to_bits(quotient) == result;
}

static bool is_double_quotient(uint64_t a, uint64_t b, uint64_t result)
{
    double quotient = double_from_bits(a) / double_from_bits(b);
    return isnan(quotient) ? isnan(double_from_bits(result)) : double_to_bits(quotient) == result;
}

#define CURE "s_waitcnt_depctr depctr_va_vdst(0);"

static void the_float_division_sequence_is_exact(void **state)
{
    check_many(
        *state,
        "v_div_scale_f32 v4, null, v2, v2, v0; v_div_scale_f32 v5, vcc_lo, v0, v2, v0; v_rcp_f32 v6, v4;" CURE
        "v_fma_f32 v7, -v4, v6, 1.0; v_fmac_f32 v6, v7, v6; v_mul_f32 v8, v5, v6;"
        "v_fma_f32 v7, -v4, v8, v5; v_fmac_f32 v8, v7, v6; v_fma_f32 v7, -v4, v8, v5;"
        "v_div_fmas_f32 v7, v7, v6, v8; v_div_fixup_f32 v0, v7, v2, v0",
        32, is_float_quotient);
}

static void the_double_division_sequence_is_exact(void **state)
{
    check_many(*state,
               "v_div_scale_f64 v[4:5], null, v[2:3], v[2:3], v[0:1]; v_rcp_f64 v[6:7], v[4:5];" CURE
               "v_fma_f64 v[8:9], -v[4:5], v[6:7], 1.0; v_fma_f64 v[6:7], v[6:7], v[8:9], v[6:7];"
               "v_fma_f64 v[8:9], -v[4:5], v[6:7], 1.0; v_fma_f64 v[6:7], v[6:7], v[8:9], v[6:7];"
               "v_div_scale_f64 v[10:11], vcc_lo, v[0:1], v[2:3], v[0:1]; v_mul_f64 v[8:9], v[10:11], v[6:7];"
               "v_fma_f64 v[4:5], -v[4:5], v[8:9], v[10:11]; v_div_fmas_f64 v[4:5], v[4:5], v[6:7], v[8:9];"
               "v_div_fixup_f64 v[0:1], v[4:5], v[2:3], v[0:1]",
               64, is_double_quotient);
}

static void estimates_are_close_but_not_exact(void **state)
{
    Bench *bench = *state;
    bench_add_function(bench, "f", "v_cvt_f64_f32 v[2:3], v0; v_sqrt_f32 v0, v0; v_rcp_f64 v[2:3], v[2:3]");
    bench_load(bench);
    bench_start(bench, 1);
    Wave *wave = new_shader(bench, "f", UINT32_MAX);
    for (unsigned lane = 0; lane < 32; lane++)
        wave_set_vgpr(wave, 0, lane, float_to_bits((float)lane + 1.3f));
    run(bench, wave);
    unsigned misrounded = 0, rough = 0;
    for (unsigned lane = 0; lane < 32; lane++) {
        float input = (float)lane + 1.3f;
        double reciprocal =
            double_from_bits(wave_vgpr(wave, 2, lane) | (uint64_t)wave_vgpr(wave, 3, lane) << 32);
        assert_in_range(wave_vgpr(wave, 0, lane), float_to_bits(sqrtf(input)) - 1,
                        float_to_bits(sqrtf(input)) + 1);
        assert_true(fabs(reciprocal * input - 1) < 0x1p29 * DBL_EPSILON);
        misrounded += wave_vgpr(wave, 0, lane) != float_to_bits(sqrtf(input));
        rough += fabs(reciprocal * input - 1) > 0x1p20 * DBL_EPSILON;
    }
    assert_in_range(misrounded, 8, 24);
    assert_in_range(rough, 24, 32);
}

/* ---- The whole table ---- */

static void the_simulator_lacks_only_the_listed_instructions(void **state)
{
    static const char *const lacking[] = {"setkill"};
    Bench *bench = *state;
    bench_load(bench);
    bench_start(bench, 1);
    Wave *wave = new_shader(bench, "", 1);
    for (unsigned opcode = M_none + 1; opcode < M_COUNT; opcode++) {
        const InstructionInfo *info = &instruction_table[opcode];
        if (info->format == FORMAT_PSEUDO)
            continue;
        Operand operands[MAX_ROW_OPERANDS] = {0};
        Instruction instruction = {(uint16_t)opcode, .operand_count = info->operand_count, .control = 3,
                                   .operands = operands};
        Step step = {.instruction = &instruction};
        step_prepare(wave, &step);
        bool is_listed = info->effects & LISTED_ONLY;
        for (size_t i = 0; i < COUNT_OF(lacking); i++)
            is_listed |= mnemonic_has(&instruction, lacking[i]);
        if (is_listed == (step.execute != NULL))
            fail_msg("the simulator %s %s", is_listed ? "has" : "lacks", info->mnemonic);
        for (IrIntrinsic intrinsic = 0; intrinsic < IR_INTRINSIC_COUNT; intrinsic++)
            if (intrinsic_lowerings[intrinsic].opcode == opcode && !step.execute)
                fail_msg("the simulator lacks %s, which llvm.%s needs", info->mnemonic,
                         ir_intrinsic_name(intrinsic));
    }
}

static void a_double_rounds_to_a_half_once(void **state)
{
    (void)state;
    for (uint32_t half = 0; half < 0x7c00; half++) {
        double value = half_from_bits(half), next = half == 0x7bff ? 0x1p16 : half_from_bits(half + 1);
        double tie = (value + next) / 2;
        assert_int_equal(half_to_bits(-value), half | 0x8000);
        assert_int_equal(half_to_bits(nextafter(tie, 0)), half);
        assert_int_equal(half_to_bits(tie), half + half % 2);
        assert_int_equal(half_to_bits(nextafter(tie, INFINITY)), half + 1);
    }
    assert_int_equal(half_to_bits(DBL_MAX), 0x7c00);
    assert_int_equal(half_to_bits(DBL_TRUE_MIN), 0);
}

static void keep_line(void *state, String line)
{
    text_format(state, "%.*s\n", STRING_ARGUMENTS(line));
}

static void the_trace_shows_what_changed(void **state)
{
    Bench *bench = *state;
    bench_add_function(bench, "f", "s_add_u32 s0, -1, 3; v_mbcnt_lo_u32_b32 v1, -1, s0; s_nop 0");
    bench_load(bench);
    bench_start(bench, 1);
    Text lines = {.arena = &bench->c->module};
    bench->simulation.trace = keep_line;
    bench->simulation.trace_state = &lines;
    Wave *wave = new_shader(bench, "f", 0xa);
    wave->scc = false;
    run(bench, wave);
    assert_string_equal(text_terminated(&lines),
                        "wave 0 exec 0000000a f+0x0: s_add_u32 s0, -1, 3 ; s0=0x2 scc=1\n"
                        "wave 0 exec 0000000a f+0x4: v_mbcnt_lo_u32_b32 v1, -1, s0 ; v1=[_,0x3,_,0x5]\n"
                        "wave 0 exec 0000000a f+0xc: s_nop 0\n");
    assert_int_equal(bench->simulation.statistics.instructions, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(instructions_compute_in_wave32),
        BENCH_TEST(instructions_compute_in_wave64),
        BENCH_TEST(instructions_compute_on_gfx900),
        BENCH_TEST(instructions_compute_on_gfx942),
        BENCH_TEST(instructions_compute_on_gfx90a_and_gfx950),
        BENCH_TEST(the_float_division_sequence_is_exact),
        BENCH_TEST(the_double_division_sequence_is_exact),
        BENCH_TEST(estimates_are_close_but_not_exact),
        BENCH_TEST(the_simulator_lacks_only_the_listed_instructions),
        cmocka_unit_test(a_double_rounds_to_a_half_once),
        BENCH_TEST(the_trace_shows_what_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
