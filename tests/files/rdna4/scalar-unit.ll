; RDNA 4's scalar unit has 64-bit arithmetic, a reciprocal, and loads of 1, 2 and 12 bytes.
; RUN: minigcn -mcpu=gfx1201 %s | FileCheck %s --implicit-check-not=v_readfirstlane --implicit-check-not=global_load
; RUN: minigcn-run -mcpu=gfx1201 -verify-machineinstrs --cases %s
; RUN: minigcn-run -mcpu=gfx1201 --compare %s
target triple = "amdgcn--amdpal"

; A 64-bit operand extends its literal with zeros, so the negative constant is subtracted.
; CHECK-LABEL: {{^}}long_arithmetic:
; CHECK: s_mul_u64
; CHECK: s_add_nc_u64
; CHECK: s_sub_nc_u64 {{.*}}0x3e8
; CASE: @long_arithmetic: 0x100000001, 3 -> 0x2fffffc1e
define amdgpu_ps i64 @long_arithmetic(i64 inreg %a, i64 inreg %b) {
  %product = mul i64 %a, %b
  %sum = add i64 %product, %b
  %r = add i64 %sum, -1000
  ret i64 %r
}

; CHECK-LABEL: {{^}}quotient:
; CHECK: v_s_rcp_f32
; CASE: @quotient: 4000000000, 7 -> 571428571
define amdgpu_ps i32 @quotient(i32 inreg %a, i32 inreg %b) {
  %r = udiv i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}narrow_loads:
; CHECK-DAG: s_load_i8 {{.*}}0x3
; CHECK-DAG: s_load_u16 {{.*}}0x200002
define amdgpu_ps i32 @narrow_loads(ptr addrspace(4) inreg %p) {
  %first = getelementptr i8, ptr addrspace(4) %p, i64 3
  %second = getelementptr i8, ptr addrspace(4) %p, i64 2097154
  %byte = load i8, ptr addrspace(4) %first
  %half = load i16, ptr addrspace(4) %second
  %a = sext i8 %byte to i32
  %b = zext i16 %half to i32
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: {{^}}three_words:
; CHECK: s_load_b96
define amdgpu_ps <3 x i32> @three_words(ptr addrspace(4) inreg %p) {
  %r = load <3 x i32>, ptr addrspace(4) %p, align 4
  ret <3 x i32> %r
}
