; A kernel on gfx10.3 sets flat_scratch through its two hardware registers, and a scratch offset reaches only 2047.
; RUN: for wave in 32 64; do for level in -O0 -O2; do \
; RUN:   minigcn-run -mcpu=gfx1030 -mattr=+wavefrontsize$wave $level -verify-machineinstrs --cases %s || exit 1; \
; RUN: done; done
; RUN: minigcn -mcpu=gfx1030 %s -o own.s && FileCheck %s < own.s
;
; The simulator misses either half of the address if it is left out.
; RUN: for half in 20 21; do \
; RUN:   grep -v "hwreg($half," own.s | minigcn -x assembler -filetype=obj - -o spoiled.o && \
; RUN:   not minigcn-run --cases --code spoiled.o %s 2>&1 | grep flat_scratch || exit 1; \
; RUN: done
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}far_and_near:
; CHECK:       s_add_u32 [[LOW:s[0-9]+]]
; CHECK-NEXT:  s_addc_u32 [[HIGH:s[0-9]+]]
; CHECK-NEXT:  s_setreg_b32 hwreg(20, 0, 32), [[LOW]]
; CHECK-NEXT:  s_setreg_b32 hwreg(21, 0, 32), [[HIGH]]
; CHECK:       scratch_store_dword off, v{{[0-9]+}}, off offset:2044
; CHECK:       scratch_store_dword off, v{{[0-9]+}}, s{{[0-9]+$}}
; CHECK:       .amdhsa_user_sgpr_flat_scratch_init 1
; CASE: @far_and_near: [0], 511 -> [7]
; CASE: @far_and_near: [0], 512 -> [9]
define amdgpu_kernel void @far_and_near(ptr addrspace(1) %out, i32 %index) {
  %array = alloca [1024 x i32], addrspace(5)
  %near = getelementptr i32, ptr addrspace(5) %array, i32 511
  %far = getelementptr i32, ptr addrspace(5) %array, i32 512
  store volatile i32 7, ptr addrspace(5) %near
  store volatile i32 9, ptr addrspace(5) %far
  %chosen = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %value = load volatile i32, ptr addrspace(5) %chosen
  store i32 %value, ptr addrspace(1) %out
  ret void
}
