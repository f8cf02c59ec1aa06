// What people write and no compiler does: aliases, missing suffixes, expressions, macros and data.
        .amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
        .text
        .globl fill
        .p2align 8
        .type fill, @function
base = 4
        .set STRIDE, 1 << 2
        .macro scale reg, by=STRIDE
        v_mul_lo_u32 \reg, \reg, \by
        .endm
fill:   s_load_dwordx2 s[base:base+1], s[0:1]   ; an older name, and no offset
        v_mov_b32 v1, v0
        scale v0
        scale v[1], by=3
        S_WAITCNT lgkmcnt(0) & vmcnt(0)
        global_store_dword v0, v1, [s4, s5] offset:-4 + 4
        s_endpgm
.Lend:  .size fill, .Lend - fill

others:
# a comment that only a line's start can have
        .irp n, 2, 3
        v_add_f32 v\n, -1.0, v\n /* in the middle */ mul:2
        .endr
        .rept 2
1:      s_cbranch_scc0 1b
        s_cbranch_vccz 1f
        .endr
1:
        .if .amdgcn.gfx_generation_number >= 11 && STRIDE == 4
        s_nop 1
        .elseif 1
        s_nop 2
        .else
        no_such_instruction
        .endif
        .ifndef missing
        s_nop 3
        .endif
        s_branch 2
        s_mov_b32 s0, 1 | 2 + 4 * 'a' - (7 > 3) % 5 + ~0b101 + !0 + 017
        s_mov_b32 s0, later - 1
        s_mov_b32 s0, .Lend - fill
        s_mov_b32 s0, -8 >> 60
        s_mov_b64 s[0:1], src_shared_base
        s_mov_b32 s0, scc
        s_movk_i32 s0, 0xffff
        s_andn2_b32 exec_lo, exec_lo, vcc_lo
        s_waitcnt vmcnt_sat(100), expcnt(1)
        s_waitcnt 0
        s_waitcnt_depctr depctr_va_vdst(0) depctr_sa_sdst(0)
        s_delay_alu instid0(NO_DEP) | instskip(SAME) | instid1(SALU_CYCLE_1)
        s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
        s_sendmsg_rtn_b64 s[0:1], sendmsg(MSG_RTN_GET_REALTIME)
        s_getreg_b32 s0, hwreg(HW_REG_HW_ID1)
        s_setreg_imm32_b32 hwreg(1, 2, 2), 3
        v_cmp_lt_f32 v0, v1
        v_cmp_lt_f32 s0, v0, v1
        v_cndmask_b32 v0, v1, v2
        v_add_co_ci_u32 v0, v1, v2
        v_add_f32 v0, v1, s2
        v_add_f32 v0, 1e-3, v1
        v_add_f32 v0, 1, v1
        v_add_f32 v0, neg(abs(v1)), -|v2| clamp div:2
        v_add_f16 v0, 0.1, v1
        v_add_f16 v0.h, -100, v1.l
        v_add_f16 v130, v1, v2
        v_add_f64 v[0:1], 10.5, v[2:3]
        v_mul_f32 v0, 0.15915494, v1
        v_fmaak_f32 v0, v1, v2, 1.0
        v_pk_add_f16 v0, v1, 2.0 op_sel_hi:[1,0] neg_lo:[1,0]
        v_mad_u64_u32 v[0:1], null, v2, v3, 0
        v_ffbh_u32 v0, v1
        v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0
        v_add_f32_dpp v0, v1, v2 quad_perm:[1,0,3,2] bank_mask:3
        v_fma_f32 v0, v1, v2, v3 dpp8:[7,6,5,4,3,2,1,0]
        v_dual_mov_b32 v0, 1.5 :: v_dual_cndmask_b32 v1, v2, v3
        ds_read2_b32 v[0:1], v2 offset1:1
        ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM, 0, 1, 2, 3)
        ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "01pip")
        ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 3)
        ds_swizzle_b32 v0, v1 offset:swizzle(SWAP, 16)
        ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE, 4)
        ds_swizzle_b32 v0, v1 offset:swizzle(ROTATE, 1, 8)
        global_atomic_add v0, v[2:3], v1, off glc
        buffer_atomic_cmpswap_b32 v[0:1], off, s[0:3], 0 glc
        tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_FMT_32_32_32_32_FLOAT]
        tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_FMT_10_10_10_2_UINT]
        image_load v0, [v4, v2], s[0:7] dmask:1 dim:2D
        exp pos0 v0, off, off, v1 done
        s_getpc_b64 s[0:1]
        s_add_u32 s0, s0, table@rel32@lo + 4
        s_addc_u32 s1, s1, "table"@rel32@hi + 12
later = 5

        .rodata
        .p2align 6
        .amdhsa_kernel fill
        .amdhsa_user_sgpr_kernarg_segment_ptr 1
        .amdhsa_kernarg_size 8
        .amdhsa_user_sgpr_count 15
        .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
        .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
        .end_amdhsa_kernel
table:  .byte 1, -1
        .balign 4, 0xee
        .short 0xffff, 2
        .float 1.5, -2
        .double .25
        .asciz "a\tb\101\x42;"
        .uleb128 300
        .sleb128 -65
        .fill 3, 2, 0x1234
        .space 3, 7
        .long .Lend - fill, fill - .
        .pushsection .mine, "aw", @progbits
        .quad table + 8
        .popsection
        .zero 2
        .lcomm zeros, 12

        .amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--gfx1100
amdhsa.printf: [ "1:0:\u00e9\n", !str 12 ]
amdhsa.kernels:
  - .symbol: fill.kd  # the keys are in no order
    .name: fill
    .args: [{.offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}]
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .sgpr_count: 8
    .vgpr_count: 0x83
    .max_flat_workgroup_size: 1024
...
        .end_amdgpu_metadata
