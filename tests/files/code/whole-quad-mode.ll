; image_sample takes its derivatives from all four lanes of a quad. So a pixel shader computes the coordinates in
; whole-quad mode, and goes back to the live lanes before any store or export (LLVM's SIWholeQuadMode; llc 22).
; RUN: for cpu in gfx1100 gfx900; do minigcn -mcpu=$cpu %s | FileCheck %s; done
; CHECK-NOT: v_{{.*}}mul_f32
; CHECK:     s_wqm_b{{32|64}}
; CHECK:     v_{{.*}}mul_f32
; CHECK:     image_sample
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps <4 x float> @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %v) {
  %s = fmul float %u, 3.0
  %t = fmul float %v, 5.0
  %c = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32.v8i32.v4i32(i32 15, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %c
}
