; Vectors of floats are added and multiplied two at a time, with signs and repeated elements as modifiers.
; RUN: minigcn -mcpu=gfx942 %s | FileCheck %s
; RUN: minigcn-run -mcpu=gfx942 -verify-machineinstrs --cases %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: fused:
; CHECK-NOT: v_pk_mul
; CHECK: v_pk_fma_f32 v[0:1], v[0:1], v[2:3], v[4:5] neg_lo:[0,1,0] neg_hi:[0,1,0]
; CASE: @fused: <2.0,3.0>, <5.0,7.0>, <100.0,200.0> -> <90.0,179.0>
define <2 x float> @fused(<2 x float> %a, <2 x float> %b, <2 x float> %c) {
  %product = fmul contract <2 x float> %a, %b
  %rest = fsub contract <2 x float> %c, %product
  ret <2 x float> %rest
}

; An inline constant gives only the low float, so 2.0 can stay and the pair (1.0, 0.0) cannot.
; CHECK-LABEL: constants:
; CHECK: v_pk_mul_f32 {{.*}}, 2.0 op_sel_hi:[1,0]
; CHECK: v_pk_add_f32 {{.*}}, s[
; CASE: @constants: <2.0,3.0> -> <5.0,6.0>
define <2 x float> @constants(<2 x float> %a) {
  %twice = fmul <2 x float> %a, splat (float 2.0)
  %sum = fadd <2 x float> %twice, <float 1.0, float 0.0>
  ret <2 x float> %sum
}

; CHECK-LABEL: repeated:
; CHECK: v_pk_mul_f32 v[0:1], v[0:1], v[2:3] op_sel_hi:[1,0]
; CASE: @repeated: <2.0,3.0>, 10.0 -> <20.0,30.0>
define <2 x float> @repeated(<2 x float> %a, float %scale) {
  %one = insertelement <2 x float> poison, float %scale, i32 0
  %both = shufflevector <2 x float> %one, <2 x float> poison, <2 x i32> zeroinitializer
  %scaled = fmul <2 x float> %a, %both
  ret <2 x float> %scaled
}
