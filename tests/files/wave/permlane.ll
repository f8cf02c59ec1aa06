; The row permutations, with each way of treating a source lane that is inactive.
; RUN: for o in -O0 -O2; do minigcn-run $o -verify-machineinstrs --cases %s || exit 1; done
; RUN: minigcn-run -mattr=+wavefrontsize64 --compare %s
; RUN: not minigcn -mcpu=gfx942 %s 2>&1 | FileCheck %s
; CHECK: gfx942 has no v_permlane16_b32 instruction

; CASE: @within: [7,7,7,7], [10,11,12,13], 0xf012 -> [12,11,10,7]
define i32 @within(i32 %old, i32 %x, i32 inreg %selects) {
  %r = call i32 @llvm.amdgcn.permlane16.i32(i32 %old, i32 %x, i32 %selects, i32 0, i1 false, i1 false)
  ret i32 %r
}

; CASE: @zero_if_inactive: [7,7], [10,11] -> [11,0]
define i32 @zero_if_inactive(i32 %old, i32 %x) {
  %r = call i32 @llvm.amdgcn.permlane16(i32 %old, i32 %x, i32 241, i32 0, i1 false, i1 true)
  ret i32 %r
}

; CASE: @across: [1.5*16,2.5*16] -> [2.5*16,1.5*16]
define double @across(double %x) {
  %r = call double @llvm.amdgcn.permlanex16.f64(double poison, double %x, i32 1985229328, i32 -19088744, i1 true, i1 false)
  ret double %r
}

define <3 x i16> @halves(<3 x i16> %x) {
  %r = call <3 x i16> @llvm.amdgcn.permlane64.v3i16(<3 x i16> %x)
  ret <3 x i16> %r
}
