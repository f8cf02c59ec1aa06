/* The simulator bites: each case runs cleanly as written, and stops with the right words when one piece of it
 * is spoiled. */
#include "tests/assembled.h"

typedef struct {
    const char *before, *right, *wrong, *after;
    const char *message;
    SimulationStatus status; /* 0 stands for a fault */
} Case;

#define WAIT_VM "s_waitcnt vmcnt(0)"
#define WAIT_LGKM "s_waitcnt lgkmcnt(0)"
#define LOAD_V2 "global_load_b32 v2, v0, s[0:1];"
#define CURE "s_waitcnt_depctr depctr_va_vdst(0)"
#define MOVE "v_mov_b32 v5, 0;"
#define WMMA "v_wmma_f32_16x16x16_f16 "
#define CALL(name)                                                                                           \
    "s_getpc_b64 s[2:3]; s_add_u32 s2, s2, " name "@rel32@lo+4; s_addc_u32 s3, s3, " name "@rel32@hi+12;"

/* Both kinds start with the address of 64 words in s[0:1], and four times the work-item's number in v0. */
// clang-format off
static const Case function_cases[] = {
    {LOAD_V2, WAIT_VM, "", "v_mov_b32 v3, v2", "v_mov_b32_e32 v3, v2: reads v2 with no wait on vmcnt for wrong0+0x4: global_load_b32"},
    {LOAD_V2, WAIT_VM, WAIT_LGKM, "v_mov_b32 v2, 0", "overwrites v2"},
    {LOAD_V2 "global_load_b32 v3, v0, s[0:1]; s_waitcnt vmcnt(1);", "v_mov_b32 v4, v2", "v_mov_b32 v4, v3", WAIT_VM, "reads v3"},
    {LOAD_V2 "global_store_b32 v0, v0, s[0:1];", WAIT_VM, "s_waitcnt vmcnt(1)", "v_mov_b32 v3, v2", "reads v2"},
    {LOAD_V2, LOAD_V2, "ds_swizzle_b32 v2, v0", "s_waitcnt 0", "overwrites v2"},
    {"global_load_d16_b16 v2, v0, s[0:1];", WAIT_VM, "", "v_mov_b16 v2.h, 0", "overwrites v2"},
    {"s_load_b32 s2, s[0:1]; s_load_b32 s3, s[0:1];", WAIT_LGKM, "s_waitcnt lgkmcnt(1)", "s_mov_b32 s4, s2", "reads s2 with no wait on lgkmcnt"},
    {"v_mov_b32 v2, s0; v_mov_b32 v3, s1; flat_load_b32 v2, v[2:3];", "s_waitcnt 0", WAIT_VM, "v_mov_b32 v3, v2", "no wait on lgkmcnt"},
    {"exp mrt0 v0, off, off, off; v_mov_b32 v2, v0;", "s_waitcnt expcnt(0)", "", "v_mov_b32 v0, 0", "no wait on expcnt"},
    {LOAD_V2, WAIT_VM, "", "", "hands back v2"},
    {"global_store_b32 v0, v0, s[0:1];", "s_load_b32 s2, s[0:1], 128", "s_load_b32 s2, s[0:1], 8", WAIT_LGKM, "the scalar cache"},

    {"v_rcp_f32 v2, v0;", CURE, "s_nop 7", "v_add_f32 v3, v2, v2", "hazard: reads v2 too soon after"},
    {"v_sqrt_f32 v2, v0;" MOVE MOVE MOVE MOVE MOVE, MOVE, "", "v_fmac_f32 v2, v0, v0", "hazard: reads v2"},
    {"v_exp_f32 v2, v0; v_exp_f32 v3, v0;", "v_exp_f32 v4, v0", MOVE, "v_readfirstlane_b32 s2, v2", "hazard: reads v2"},
    {"v_rcp_f16 v2.l, v0.l;", "v_add_f16 v3.l, v2.h, v2.h", "v_add_f16 v3.l, v2.l, v2.h", "", "hazard: reads v2"},
    {"v_cmpx_eq_u32 v0, v0;", "v_mov_b32 v0, v0", "v_nop", "v_permlane16_b32 v2, v0, 0, 0", "hazard: no VALU instruction since"},
    {"", "v_mad_u64_u32 v[2:3], null, v0, v0, 0", "v_mad_u64_u32 v[0:1], null, v0, v0, 0", "", "hazard: the result overlaps"},
    {"", "v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v5", "v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v6", "", "read source 0 from VGPRs of one parity"},
    {"", "v_dual_add_f32 v2, s0, v0 :: v_dual_fmamk_f32 v3, v0, 0x7, v2", "v_dual_add_f32 v2, s0, v0 :: v_dual_fmaak_f32 v3, v0, v2, 0x7", "", "read source 1 from VGPRs of one parity"},
    {"v_mov_b32 v2, 3; s_add_i32 s2, s32, 1;", "scratch_store_b8 v2, v0, s32", "scratch_store_b8 v2, v0, s2", "", "carry out of their low two bits"},

    {"", "global_load_b32 v2, v0, s[0:1] offset:192", "global_load_b32 v2, v0, s[0:1] offset:196", WAIT_VM, "lane 15 reads 4 bytes at data+256, outside every buffer"},
    {"", "global_store_b32 v0, v0, s[0:1]", "global_store_b32 v0, v0, s[0:1] offset:-4", "", "lane 0 writes 4 bytes at data-4"},
    {"", "global_store_b64 v0, v[0:1], s[0:1] offset:188", "global_store_b64 v0, v[0:1], s[0:1] offset:192", "", "past the buffer's end"},
    {CALL("table") "v_mov_b32 v2, 0;", "global_load_b32 v2, v2, s[2:3]", "global_store_b32 v2, v2, s[2:3]", WAIT_VM, "read-only"},
    {"", "global_atomic_add_u32 v0, v0, s[0:1]", "global_atomic_add_u32 v0, v0, s[0:1] offset:2", "", "misaligned"},
    {"", "global_atomic_swap_b32 v0, v0, s[0:1]", "global_atomic_or_b32 v0, v0, s[0:1]", "", "across PCIe"},
    {"s_add_u32 s0, s0, 2;", "s_load_b32 s2, s[0:1], 1", "s_load_b32 s2, s[0:1], 2", WAIT_LGKM, "low two bits, which hardware drops"},
    {"s_mov_b32 s3, 3;", "s_load_b32 s2, s[0:1], s3 offset:4", "s_load_b32 s2, s[0:1], s3 offset:5", WAIT_LGKM, "low two bits, which hardware drops"},
    {"s_add_u32 s0, s0, 2; s_mov_b64 s[2:3], 16;", "s_buffer_load_b32 s4, s[0:3], s2", "s_buffer_load_b32 s4, s[0:3], 2", WAIT_LGKM, "low two bits, which hardware drops"},
    {"s_add_u32 s0, s0, 8; s_mov_b32 s3, 4;", "s_load_b32 s2, s[0:1], s3 offset:-4", "s_load_b32 s2, s[0:1], s3 offset:-8", WAIT_LGKM, "less than zero"},
    {"", "scratch_store_b32 off, v0, s32", "scratch_store_b32 off, v0, s32 offset:-4", "", "writes 4 bytes at scratch offset"},

    {"", "s_mov_b32 s40, 0", "s_mov_b32 s48, 0", "", "callee-saved s48"},
    {"s_add_i32 s32, s32, 16;", "s_add_i32 s32, s32, -16", "", "", "callee-saved s32"},
    {"s_and_saveexec_b32 s2, 1;", "s_mov_b32 exec_lo, s2", "", "", "callee-saved exec_lo"},
    {"", "v_mov_b32 v39, 0", "v_mov_b32 v40, 0", "", "without restoring lane 0 of the callee-saved v40"},
    {"", "v_writelane_b32 v3, s0, 15", "v_writelane_b32 v3, s0, 16", "", "the inactive lane 16 of v3"},
    {"s_denorm_mode 0;", "s_denorm_mode 15", "", "", "MODE"},
    {"s_getreg_b32 s2, hwreg(1, 4, 2); s_setreg_imm32_b32 hwreg(1, 4, 2), 1;", "s_setreg_b32 hwreg(1, 4, 2), s2", "s_setreg_b32 hwreg(1, 6, 2), s2", "", "MODE"},
    {"", "v_add_f32 v2, v0, v0", "v_add_f32 v2, v0, v0 mul:2", "", "ignores an output modifier"},
    {"", "", "s_mov_b32 s30, 64", "", "where there is no instruction"},
    {"", "s_branch 0", "s_branch 1", "", "control runs out of"},

    {"", "", "s_branch -1", "", "still running after", SIMULATION_STEP_LIMIT},
    {"", "s_trap 3", "s_trap 2", "", "traps", SIMULATION_TRAP},
    {"", "", CALL("elsewhere") "s_setpc_b64 s[2:3]", "", "calls elsewhere", SIMULATION_EXTERNAL},
    {"", "", "s_sethalt 1", "", "s_sethalt 1: the wave halts", SIMULATION_UNSUPPORTED},
    {"", "", ".long 0xffffffff", "", "cannot decode", SIMULATION_FAULT},
};

#define SELECT "v_cndmask_b32 v2, v0, v0, s[2:3];"
#define EXEC "s_mov_b64 exec, exec;"

static const Case wave64_cases[] = {
    {SELECT "s_mov_b32 s3, 1;", "s_waitcnt_depctr depctr_sa_sdst(0)", CURE, "v_mov_b32 v3, s3", "s3 was a lane mask"},
    {SELECT MOVE "v_cmp_eq_u32 s[2:3], v0, v0;", "s_waitcnt_depctr depctr_va_sdst(0)", "s_waitcnt_depctr depctr_va_vcc(0)", SELECT, "with va_sdst 0"},
    {"v_add_co_ci_u32 v2, vcc, v0, v0, vcc; v_cmp_eq_u32 vcc, v0, v0;", "s_waitcnt_depctr depctr_va_vcc(0)", "", "v_cndmask_b32 v2, v0, v0, vcc", "with va_vcc 0"},
    {"v_mov_b32 v2, 0;" EXEC "v_mov_b32 v3, 0;", CURE, "", "v_or_b32 v4, v2, v3", "exec changed between"},
    {"v_mov_b32 v2, 0;" MOVE EXEC MOVE, MOVE, "", "v_mov_b32 v3, 0; v_or_b32 v4, v2, v3", "exec changed between"},
    {"v_mov_b32 v2, 0; s_or_saveexec_b64 s[2:3], 0; v_mov_b32 v3, 0;" MOVE MOVE MOVE MOVE, MOVE, "", "v_or_b32 v4, v2, v3", "exec changed between"},
    {"", "v_cmp_eq_u32 s[2:3], s3, v0", "v_cmp_eq_u32 s[2:3], s2, v0", "", "overlaps a scalar source"},
};

#define LOAD9 "global_load_dword v2, v0, s[0:1];"
#define STORE9 "global_store_dword v0, v0, s[0:1];"

static const Case gfx9_cases[] = {
    {STORE9 LOAD9, WAIT_VM, "s_waitcnt vmcnt(1)", "v_mov_b32 v3, v2", "reads v2"},
    {LOAD9 STORE9, "s_waitcnt vmcnt(1)", "s_waitcnt vmcnt(17)", "v_mov_b32 v3, v2", "reads v2"},
    {LOAD9 "v_mov_b32 v4, s0; v_mov_b32 v5, s1; flat_store_dword v[4:5], v0;", WAIT_VM, "s_waitcnt vmcnt(1)", "v_mov_b32 v3, v2", "reads v2"},
    {"v_mov_b32 v1, s0; s_nop 0; v_readfirstlane_b32 s0, v1;", "s_nop 4", "s_nop 3", STORE9, "needs 5 wait states, and has 4"},
    {"v_readfirstlane_b32 s2, v0;" MOVE, "s_nop 2", "s_nop 1", "v_readlane_b32 s3, v0, s2", "needs 4 wait states"},
    {"v_cmp_eq_u32 vcc, v0, v0;", "s_nop 3", "s_nop 2", "v_div_fmas_f32 v2, v0, v0, v0", "needs 4 wait states"},
    {"v_mov_b32 v2, v0;", "s_nop 1", MOVE, "v_mov_b32 v3, v2 row_shr:1", "needs 2 wait states"},
    {"global_store_dwordx4 v0, v[4:7], s[0:1];", "s_nop 1", "", MOVE, "and has 0"},
    {"v_mov_b32 v2, s0; v_mov_b32 v3, s1; flat_atomic_cmpswap_x2 v[2:3], v[4:7];", "s_nop 1", "", "v_mov_b32 v7, 0", "and has 0"},
    {"s_setreg_imm32_b32 hwreg(1, 4, 2), 3;", "s_nop 1", "s_nop 0", "s_getreg_b32 s2, hwreg(1)", "needs 2 wait states"},
    {"s_mov_b32 m0, 0;", "s_nop 0", "", "s_movrels_b32 s2, s0", "needs 1 wait state,"},
    {"s_load_dword s2, s[0:1];", "s_nop 0", "", "s_load_dword s0, s[0:1];" WAIT_LGKM, "its clause overwrites a source"},
};

static const Case gfx900_cases[] = {
    {"", "buffer_store_dword v0, off, s[4:7], s32", "s_add_u32 s4, s4, 256; buffer_store_dword v0, off, s[4:7], s32", "", "lacks the wave's offset"},
    {"", "s_movk_i32 s2, 256", "s_movk_i32 s2, 4", "buffer_store_dword v0, off, s[4:7], s2", "not scaled"},
    {"", "", "s_mov_b32 flat_scratch_lo, 0", "scratch_store_dword off, v0, s32", "flat_scratch does not hold"},
    {"s_mov_b64 s[2:3], 0; buffer_store_dwordx4 v[4:7], off, s[0:3], ", "s2", "0", MOVE, "needs 1 wait state,"},
    {STORE9, WAIT_VM, "", "s_barrier", "before a barrier"},
};

static const Case gfx942_cases[] = {
    {"v_cmp_eq_u32 vcc, v0, v0;", "s_nop 1", "s_nop 0", "v_cndmask_b32 v2, v0, v0, vcc", "needs 2 wait states"},
    {"v_mov_b32 v2, v0;", "s_nop 0", "", "v_readfirstlane_b32 s2, v2", "needs 1 wait state,"},
    {"s_mov_b64 s[2:3], 0; buffer_store_dwordx4 v[4:7], off, s[0:3], s2;", "s_nop 0", "", MOVE, "needs 1 wait state,"},
    {"global_atomic_or v0, v0, s[0:1]", "", " sc1", "", "across PCIe"},
    {"v_rcp_f32 v2, v0;", "v_rcp_f32 v3, v2", "v_mov_b32 v3, v2", "", "needs 1 wait state,"},
    {"v_mov_b32_sdwa v2, v0 dst_sel:WORD_1;", "s_nop 0", "", "v_mov_b32 v3, v2", "needs 1 wait state,"},
    {"v_dot4_u32_u8 v2, v0, v0, 0;", "v_dot4_u32_u8 v2, v0, v0, v2; s_nop 2", "s_nop 1", "v_mov_b32 v3, v2", "needs 3 wait states"},
};

#define SGEMM_2 "v_mfma_f32_4x4x1f32 a[0:3], v0, v0, "
#define SGEMM_8 "v_mfma_f32_16x16x4f32 a[0:3], v0, v0, "
#define XDL "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[0:1], "
#define DGEMM_SMALL "v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[0:1], "
#define DGEMM "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[0:1], "
#define READ_A0 "v_accvgpr_read_b32 v2, a0"

static const Case cdna_cases[] = {
    {"v_mov_b32 v0, 0;", "s_nop 1", "s_nop 0", XDL "0", "needs 2 wait states"},
    {"v_accvgpr_write_b32 a7, 0;", "s_nop 1", "s_nop 0", XDL "a[0:15]", "needs 2 wait states"},
    {"v_cmp_eq_u32 exec, v0, v0;", "s_nop 3", "s_nop 2", XDL "0", "needs 4 wait states"},
    {DGEMM_SMALL "0;", "s_nop 3", "s_nop 2", DGEMM_SMALL "v[4:5]", "needs 4 wait states"},
    {DGEMM_SMALL "0;", "s_nop 5", "s_nop 4", "v_mov_b32 v2, v5", "needs 6 wait states"},
    {DGEMM_SMALL "0;", "s_nop 8", "s_nop 7", "global_store_dword v0, v5, s[0:1]", "needs 9 wait states"},
    {DGEMM "0;", "s_nop 1", "s_nop 0", "v_fma_f64 v[2:3], v[0:1], v[0:1], 0", "needs 2 wait states"},
    {DGEMM "0;", "s_nop 10", "s_nop 9", "v_mov_b32 v15, 0", "needs 11 wait states"},
    {"v_dot4_u32_u8 v2, v0, v0, 0;", "s_nop 2", "s_nop 1", "v_dot4_u32_u8 v3, v2, v0, 0", "needs 3 wait states"},
    {"v_dot4_u32_u8 v2, v0, v0, 0;", "s_nop 2", "s_nop 1", "v_mov_b32 v2, 0", "needs 3 wait states"},
    {"global_load_dword a0, v0, s[0:1];", WAIT_VM, "", READ_A0, "reads a0 with no wait on vmcnt"},
    {"", "v_accvgpr_write_b32 a31, 0", "v_accvgpr_write_b32 a32, 0", "", "the callee-saved a32"},
    {"", "v_lshlrev_b64 v[2:3], v254, 1", "v_lshlrev_b64 v[2:3], v255, 1", "", "in the wave's last VGPR"},
};

static const Case gfx90a_cases[] = {
    {XDL "0;", "s_nop 15; s_nop 2", "s_nop 15; s_nop 1", READ_A0, "needs 19 wait states"},
    {XDL "a[16:31];", "s_nop 14", "s_nop 13", "v_accvgpr_write_b32 a20, 0", "needs 15 wait states"},
    {XDL "0;", XDL "a[0:15]", "s_nop 14;" SGEMM_2 "a[0:3]", "", "needs 16 wait states"},
    {SGEMM_2 "0;", "s_nop 4", "s_nop 3", "v_mfma_f32_4x4x1f32 a[4:7], a1, v0, 0", "needs 5 wait states"},
    {"v_mov_b32 v2, 0;" DGEMM "0;", "s_nop 0", "", "global_store_dword v0, v2, s[0:1]", "needs 2 wait states"},
};

static const Case cdna3_cases[] = {
    {XDL "0;", "s_nop 10", "s_nop 9", READ_A0, "needs 11 wait states"},
    {SGEMM_8 "0;", "s_nop 9", "s_nop 8", READ_A0, "needs 10 wait states"},
    {SGEMM_2 "0;", "s_nop 1", "s_nop 0", SGEMM_2 "a[0:3]", "needs 2 wait states"},
    {XDL "0;", "s_nop 8", "s_nop 7", SGEMM_8 "a[0:3]", "needs 9 wait states"},
    {XDL "a[16:31];", "s_nop 6", "s_nop 5", "global_load_dword a16, v0, s[0:1];" WAIT_VM, "needs 7 wait states"},
    {"v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[0:1], 0;", "s_nop 6", "s_nop 5", "v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[0:3], v4", "needs 7 wait states"},
    {"v_cvt_pk_fp8_f32 v2, v0, v0", "", " op_sel:[0,0,1]", "v_mov_b32 v3, v2", "needs 1 wait state,"},
};

static const Case gfx950_cases[] = {
    {XDL "0;", "s_nop 11", "s_nop 10", READ_A0, "needs 12 wait states"},
    {DGEMM "0;", "s_nop 15; s_nop 2", "s_nop 15; s_nop 1", "v_mov_b32 v2, v8", "needs 19 wait states"},
    {"v_mfma_f32_32x32x64_f8f6f4 a[0:15], v[0:7], v[0:7], 0; s_nop 15;", "s_nop 3", "s_nop 2", READ_A0, "needs 20 wait states"},
    {"v_mfma_f32_32x32x64_f8f6f4 a[0:15], v[0:3], v[0:3], 0 cbsz:4 blgp:4;", "s_nop 11", "s_nop 10", READ_A0, "needs 12 wait states"},
    {"v_mov_b32 v2, 0;", "s_nop 1", "s_nop 0", "v_permlane32_swap_b32 v3, v2", "needs 2 wait states"},
    {"v_pk_add_f32 v[2:3], v[4:5], v[6:7]", " op_sel:[1,0]", " op_sel:[0,1]", "", "its sources must change places"},
    {"s_mov_b64 exec, -1;", "v_mov_b32 v0, 8", "v_mov_b32 v0, 4", "ds_read_b64_tr_b16 v[2:3], v0; s_mov_b64 exec, 0xffff;" WAIT_LGKM, "lane 0 has a misaligned address"},
    {"", "s_mov_b64 exec, 0", "", "ds_read_b64_tr_b8 v[2:3], v0; s_mov_b64 exec, 0xffff;" WAIT_LGKM, "needs all lanes or none"},
    {"s_mov_b32 m0, 0; s_nop 0; global_load_lds_dwordx4 v0, s[0:1];", WAIT_VM, "", "ds_read_b32 v2, v0;" WAIT_LGKM, "uses LDS with no wait on vmcnt"},
};

/* Two waves, with 256 bytes of LDS, 16 of scratch and 24 VGPRs. */
static const Case kernel_cases[] = {
    {"", "v_mov_b32 v23, 0", "v_mov_b32 v24, 0", "", "uses v24, but the object asks for only 24 VGPRs"},
    {"", "s_load_b32 s2, s[4:5], 4", "s_load_b32 s2, s[4:5], 8", "", "the descriptor asks for only 8 bytes"},
    {"", "ds_store_b32 v0, v0", "ds_store_b32 v0, v0 offset:4", "", "lane 31 writes 4 bytes at LDS offset 256"},
    {"", "scratch_store_b32 off, v0, off offset:12", "scratch_store_b32 off, v0, off offset:16", "", "scratch offset 16, outside the 16 bytes"},
    {"ds_store_b32 v0, v0; v_xor_b32 v1, 128, v0;", WAIT_LGKM, "", "s_barrier; ds_load_b32 v2, v1", "wave 1 stored with no wait on lgkmcnt before the barrier"},
    {"global_store_b32 v0, v0, s[0:1]; v_xor_b32 v1, 128, v0;", "s_waitcnt_vscnt null, 0", "s_waitcnt 0", "s_barrier; global_load_b32 v2, v1, s[0:1]", "no wait on vscnt before the barrier"},
    {"ds_store_b32 v0, v0; v_xor_b32 v1, 128, v0; s_barrier;", "ds_load_b32 v2, v0", "ds_load_b32 v2, v1", "", "before the barrier"},
    {WMMA "v[0:7], v[8:15], v[8:15], v[0:7];", "v_nop", "s_nop 0", WMMA "v[16:23], v[0:7], v[8:15], v[16:23]", "hazard: a factor is the result of"},
    {"", "s_nop 0", "", "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "needs s_nop"},
    {"s_nop 0; s_sendmsg sendmsg(MSG_DEALLOC_VGPRS);", "", MOVE, "", "uses a VGPR after"},
    {"", "", "s_sendmsg sendmsg(MSG_STALL_WAVE_GEN)", "", "knows no message but"},
    {"scratch_store_b32 off, v0, off;", "s_waitcnt_vscnt null, 0", "", "s_nop 0; s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "frees scratch"},
};
// clang-format on

static void add_kernel(Bench *bench, const char *name, const char *code, unsigned user_sgprs)
{
    bench_add_function(bench, name, code);
    text_format(
        &bench->source,
        ".rodata\n.p2align 6\n.amdhsa_kernel %s\n.amdhsa_next_free_vgpr 24\n.amdhsa_next_free_sgpr 16\n"
        ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_user_sgpr_count %u\n"
        ".amdhsa_group_segment_fixed_size 256\n.amdhsa_private_segment_fixed_size 16\n"
        ".amdhsa_kernarg_size 8\n"
        ".amdhsa_enable_private_segment 1\n.amdhsa_wavefront_size32 1\n.end_amdhsa_kernel\n",
        name, user_sgprs);
}

static void add_case(Bench *bench, const char *name, const Case *test, const char *middle, bool is_kernel)
{
    Text code = {.arena = &bench->c->module};
    text_format(
        &code, "%s;%s%s;%s;%s",
        is_kernel ? "s_mov_b64 s[4:5], s[0:1]; s_load_b64 s[0:1], s[0:1]; v_lshlrev_b32 v0, 2, v0;" WAIT_LGKM
                  : "s_waitcnt 0",
        test->before, middle, test->after, is_kernel ? "s_endpgm" : "s_setpc_b64 s[30:31]");
    if (is_kernel)
        add_kernel(bench, name, text_terminated(&code), 15);
    else
        bench_add_function(bench, name, text_terminated(&code));
}

static SimulationStatus run(Bench *bench, const char *name, bool is_kernel)
{
    uint64_t address = bench_start(bench, 64)->address;
    bench->simulation.is_pedantic = true;
    bench->simulation.has_remote_memory = true;
    if (is_kernel) {
        Launch launch = {{64, 1, 1}, {64, 1, 1}, 0, (const uint8_t *)&address, sizeof address};
        launch_map(&bench->memory, &launch);
        return simulator_launch(&bench->simulation, string_from(name), &launch);
    }
    bool has_mfma = bench_is(bench, "gfx90a") || bench_is(bench, "gfx942") || bench_is(bench, "gfx950");
    WaveEntry entry = {string_from(name), .exec = 0xffff, .writes_other_lanes = has_mfma,
                       .has_lds = bench_is(bench, "gfx950")};
    Wave *wave = simulator_new_wave(&bench->simulation, &entry);
    for (unsigned i = 0; i < 4; i++) /* keeps gfx900's scratch descriptor */
        wave_set_sgpr(wave, 4 + i, wave_sgpr(wave, i));
    wave_set_sgpr(wave, 0, (uint32_t)address);
    wave_set_sgpr(wave, 1, (uint32_t)(address >> 32));
    for (unsigned lane = 0; lane < 32; lane++)
        wave_set_vgpr(wave, 0, lane, 4 * lane);
    return simulator_run_wave(wave);
}

static void expect_stop(Bench *bench, const char *name, bool is_kernel, SimulationStatus status,
                        const char *words)
{
    SimulationStatus found = run(bench, name, is_kernel);
    const char *message = found == SIMULATION_DONE ? "nothing" : bench->simulation.message;
    if (found != status || !strstr(message, words))
        fail_msg("%s should say \"%s\" but says: %s", name, words, message);
}

static void check_cases(Bench *bench, const Case *cases, size_t count, bool is_kernel)
{
    text_put(&bench->source, ".rodata\ntable: .long 1\n");
    for (size_t i = 0; i < count; i++) {
        add_case(bench, bench_name(bench, "right", i), &cases[i], cases[i].right, is_kernel);
        add_case(bench, bench_name(bench, "wrong", i), &cases[i], cases[i].wrong, is_kernel);
    }
    bench_load(bench);
    for (size_t i = 0; i < count; i++) {
        expect_stop(bench, bench_name(bench, "right", i), is_kernel, SIMULATION_DONE, "nothing");
        expect_stop(bench, bench_name(bench, "wrong", i), is_kernel,
                    cases[i].status ? cases[i].status : SIMULATION_FAULT, cases[i].message);
    }
}

static void spoiled_functions_stop(void **state)
{
    check_cases(*state, function_cases, COUNT_OF(function_cases), false);
}

static void spoiled_wave64_functions_stop(void **state)
{
    check_cases(bench_in_wave64(*state, "gfx1100"), wave64_cases, COUNT_OF(wave64_cases), false);
}

static void spoiled_gfx900_functions_stop(void **state)
{
    check_cases(bench_in_wave64(*state, "gfx900"), gfx9_cases, COUNT_OF(gfx9_cases), false);
    check_cases(bench_in_wave64(*state, "gfx900"), gfx900_cases, COUNT_OF(gfx900_cases), false);
}

static void spoiled_gfx942_functions_stop(void **state)
{
    check_cases(bench_in_wave64(*state, "gfx942"), gfx9_cases, COUNT_OF(gfx9_cases), false);
    check_cases(bench_in_wave64(*state, "gfx942"), gfx942_cases, COUNT_OF(gfx942_cases), false);
}

static void spoiled_matrix_code_stops(void **state)
{
    static const struct {
        const char *cpu;
        const Case *cases;
        size_t count;
    } processors[] = {{"gfx90a", gfx90a_cases, COUNT_OF(gfx90a_cases)},
                      {"gfx942", cdna3_cases, COUNT_OF(cdna3_cases)},
                      {"gfx950", gfx950_cases, COUNT_OF(gfx950_cases)}};
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        const char *cpu = processors[i].cpu;
        check_cases(bench_in_wave64(*state, cpu), cdna_cases, COUNT_OF(cdna_cases), false);
        check_cases(bench_in_wave64(*state, cpu), processors[i].cases, processors[i].count, false);
    }
    check_cases(bench_in_wave64(*state, "gfx90a"), gfx9_cases, COUNT_OF(gfx9_cases), false);
}

static void an_mfma_outlasts_a_call(void **state)
{
    Bench *bench = bench_in_wave64(*state, "gfx942");
    bench_add_function(bench, "reader", READ_A0 "; s_setpc_b64 s[30:31]");
    bench_add_function(bench, "patient",
                       "s_waitcnt 0;" XDL "0; s_nop 6;" CALL("reader") "s_setpc_b64 s[2:3]");
    bench_add_function(bench, "hasty", "s_waitcnt 0;" XDL "0; s_nop 5;" CALL("reader") "s_setpc_b64 s[2:3]");
    bench_load(bench);
    expect_stop(bench, "patient", false, SIMULATION_DONE, "nothing");
    expect_stop(bench, "hasty", false, SIMULATION_FAULT, "needs 11 wait states, and has 10");
}

static void spoiled_kernels_stop(void **state)
{
    check_cases(*state, kernel_cases, COUNT_OF(kernel_cases), true);
}

static void a_function_must_wait_for_its_arguments(void **state)
{
    bench_add_function(*state, "f", "v_mov_b32 v1, v0; s_setpc_b64 s[30:31]");
    bench_load(*state);
    expect_stop(*state, "f", false, SIMULATION_FAULT, "the caller's loads");
}

static void a_descriptor_must_pad_its_sgprs(void **state)
{
    add_kernel(*state, "k", "s_endpgm", 2);
    bench_load(*state);
    expect_stop(*state, "k", true, SIMULATION_FAULT, "needs 16");
}

static void gfx9_kernels_have_only_the_registers_that_they_ask_for(void **state)
{
    static const char *const kernels[][3] = {
        {"enough", "s_mov_b32 s9, 0; v_mov_b32 v3, 0; v_accvgpr_write_b32 a3, 0; s_endpgm", "nothing"},
        {"scalar", "s_mov_b32 s10, 0", "uses s10"},
        {"vector", "v_mov_b32 v4, 0", "uses v4"},
        {"accumulator", "v_accvgpr_write_b32 a4, 0", "uses a4"},
    };
    Bench *bench = bench_in_wave64(*state, "gfx942");
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        bench_add_function(bench, kernels[i][0], kernels[i][1]);
        text_format(
            &bench->source,
            ".rodata\n.p2align 6\n.amdhsa_kernel %s\n.amdhsa_next_free_vgpr 8\n.amdhsa_accum_offset 4\n"
            ".amdhsa_next_free_sgpr 10\n.end_amdhsa_kernel\n",
            kernels[i][0]);
    }
    bench_load(bench);
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        expect_stop(bench, kernels[i][0], true, i ? SIMULATION_FAULT : SIMULATION_DONE, kernels[i][2]);
}

static void what_nothing_wrote_holds_junk(void **state)
{
    Bench *bench = *state;
    add_kernel(bench, "k",
               "s_load_b64 s[0:1], s[0:1]; v_mov_b32 v0, 0; v_mov_b32 v1, s8; ds_load_b32 v2, v0;"
               "scratch_load_b32 v3, off, off; s_waitcnt 0; global_store_b128 v0, v[1:4], s[0:1]; s_endpgm",
               15);
    bench_load(bench);
    assert_int_equal(run(bench, "k", true), SIMULATION_DONE);
    uint32_t words[4];
    assert_true(memory_read(&bench->memory,
                            memory_written(&bench->c->module, &bench->memory).items[0].address, words,
                            sizeof words));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_true(words[i] > UINT16_MAX && words[i] != words[(i + 1) % COUNT_OF(words)]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BENCH_TEST(spoiled_functions_stop),
        BENCH_TEST(spoiled_wave64_functions_stop),
        BENCH_TEST(spoiled_gfx900_functions_stop),
        BENCH_TEST(spoiled_gfx942_functions_stop),
        BENCH_TEST(spoiled_matrix_code_stops),
        BENCH_TEST(an_mfma_outlasts_a_call),
        BENCH_TEST(spoiled_kernels_stop),
        BENCH_TEST(gfx9_kernels_have_only_the_registers_that_they_ask_for),
        BENCH_TEST(a_function_must_wait_for_its_arguments),
        BENCH_TEST(a_descriptor_must_pad_its_sgprs),
        BENCH_TEST(what_nothing_wrote_holds_junk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
