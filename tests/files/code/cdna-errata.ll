; Two instructions that a processor gets wrong are rewritten, and still give the same results.
; RUN: minigcn -mcpu=gfx90a -verify-machineinstrs %s | FileCheck %s
; RUN: minigcn -mcpu=gfx950 -verify-machineinstrs %s | FileCheck %s --check-prefixes=CHECK,PACKED
; RUN: minigcn -mcpu=gfx9-4-generic %s | FileCheck %s --check-prefixes=CHECK,PACKED
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s --implicit-check-not='op_sel:[1,0]'
; RUN: for cpu in gfx90a gfx942 gfx950; do minigcn-run -mcpu=$cpu --cases %s || exit 1; done
target triple = "amdgcn-amd-amdhsa"

; The count is in the last VGPR, and is part of the value too. v5 stays live across the shift.
; CHECK-LABEL: shift:
; CHECK: v_lshlrev_b64 v[4:5], v5, v[4:5]
; CASE: @shift: [3, 4] -> [0x34, 0x44]
define amdgpu_kernel void @shift(ptr addrspace(1) %p) {
  %x = load i64, ptr addrspace(1) %p
  %r = call i64 asm "v_mov_b32 v5, v7\0Av_lshlrev_b64 v[6:7], v7, v[6:7]\0Av_or_b32 v6, v6, v5\0Av_or_b32 v7, v7, v5",
                    "={v[6:7]},0"(i64 %x)
  store i64 %r, ptr addrspace(1) %p
  ret void
}

; The result has registers of its own, so the count can wait there.
; CHECK-LABEL: shift_apart:
; CHECK:      v_mov_b32{{.*}} v4, v7
; CHECK-NEXT: v_lshrrev_b64 v[4:5], v4, v[6:7]
; CASE: @shift_apart: [0x30, 4] -> [0x40000003, 0]
define amdgpu_kernel void @shift_apart(ptr addrspace(1) %p) {
  %x = load i64, ptr addrspace(1) %p
  %r = call i64 asm "v_lshrrev_b64 v[4:5], v7, v[6:7]", "={v[4:5]},{v[6:7]}"(i64 %x)
  store i64 %r, ptr addrspace(1) %p
  ret void
}

; (1, 2) and (8, 32) give (-1 + 32, 2 + 8).
; CHECK-LABEL: crossed:
; PACKED: v_pk_add_f32 v[0:1], v[2:3], v[0:1] op_sel:[1,0] op_sel_hi:[0,1] neg_lo:[0,1]
; CASE: @crossed: [0x400000003f800000], [0x4200000041000000] -> [0x4120000041f80000]
define i64 @crossed(i64 %a, i64 %b) {
  %r = call i64 asm "v_pk_add_f32 $0, $1, $2 op_sel:[0,1] op_sel_hi:[1,0] neg_lo:[1,0]",
                    "={v[0:1]},0,{v[2:3]}"(i64 %a, i64 %b)
  ret i64 %r
}
