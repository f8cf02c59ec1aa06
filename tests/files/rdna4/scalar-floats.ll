; Uniform floats stay in SGPRs where the scalar unit can compute on them, and give the same results.
; RUN: for cpu in gfx1151 gfx1201; do \
; RUN:   minigcn -mcpu=$cpu %s | FileCheck %s --check-prefixes=CHECK,$cpu --implicit-check-not=v_readfirstlane && \
; RUN:   minigcn-run -mcpu=$cpu -verify-machineinstrs --cases %s && minigcn-run -mcpu=$cpu -O0 --cases %s && \
; RUN:   minigcn-run -mcpu=$cpu -mattr=+wavefrontsize64 --compare %s || exit 1; \
; RUN: done
target triple = "amdgcn--amdpal"

; CHECK-LABEL: {{^}}difference:
; CHECK: s_sub_f32 s0, s0, s1
; CASE: @difference: 0x40400000, 1.0 -> 0x40000000
define amdgpu_ps i32 @difference(i32 inreg %bits, float inreg %b) {
  %a = bitcast i32 %bits to float
  %x = fsub float %a, %b
  %r = bitcast float %x to i32
  ret i32 %r
}

; The addend lives on, so the accumulating form must work on a copy of it.
; CHECK-LABEL: {{^}}multiply_add:
; CHECK: s_fmac_f32
; CHECK: s_fmaak_f32 {{.*}}0x41200000
; CHECK: s_fmamk_f32 {{.*}}0x40400000
; CHECK: s_cvt_i32_f32
; CASE: @multiply_add: 2.0, 3.0, 4.0 -> 154
define amdgpu_ps i32 @multiply_add(float inreg %a, float inreg %b, float inreg %c) {
  %x = call float @llvm.fma.f32(float %a, float %b, float %c)
  %y = call float @llvm.fma.f32(float %x, float %c, float 10.0)
  %z = call float @llvm.fma.f32(float %y, float 3.0, float %c)
  %r = fptosi float %z to i32
  ret i32 %r
}

; CHECK-LABEL: {{^}}branch:
; CHECK: s_cmp_{{.*}}_f16
; CHECK: s_cselect_b32
; CASE: @branch: 1.0, 2.0 -> 7
; CASE: @branch: nan, 2.0 -> 7
; CASE: @branch: 3.0, 2.0 -> 9
define amdgpu_ps i32 @branch(half inreg %a, half inreg %b) {
  %less = fcmp ult half %a, %b
  %r = select i1 %less, i32 7, i32 9
  ret i32 %r
}

; CHECK-LABEL: {{^}}high_half:
; CHECK: s_cvt_hi_f32_f16 s0, s0
; CASE: @high_half: <1.0,5.0> -> 5
define amdgpu_ps i32 @high_half(<2 x half> inreg %pair) {
  %high = extractelement <2 x half> %pair, i32 1
  %x = fpext half %high to float
  %r = fptoui float %x to i32
  ret i32 %r
}

; CHECK-LABEL: {{^}}keeps_nan:
; gfx1151: s_min_f32
; gfx1201: s_minimum_f32
; CASE: @keeps_nan: nan, 1.0 -> 1
; CASE: @keeps_nan: 2.0, 1.0 -> 0
define amdgpu_ps i32 @keeps_nan(float inreg %a, float inreg %b) {
  %x = call float @llvm.minimum.f32(float %a, float %b)
  %is_nan = fcmp uno float %x, 0.0
  %r = zext i1 %is_nan to i32
  ret i32 %r
}
