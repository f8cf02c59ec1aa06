; A store that comes before a sample is guarded, since helper lanes are still running there.
; RUN: minigcn -run-pass=helper-lanes %s | FileCheck %s
; CHECK:      [[LIVE:%.+]] = call i1 @llvm.amdgcn.{{.*}}live
; CHECK-NEXT: br i1 [[LIVE]], label %[[GUARDED:[^,]+]],
; CHECK:      {{^}}[[GUARDED]]:
; CHECK-NEXT:   store float %u
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps float @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) %p, float %u) {
  store float %u, ptr addrspace(1) %p
  %t = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %t
}
