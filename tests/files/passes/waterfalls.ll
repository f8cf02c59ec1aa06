; Only a descriptor that differs between lanes needs a loop.
; RUN: minigcn -run-pass=waterfalls %s | FileCheck %s
; CHECK-LABEL: @uniform
; CHECK-NOT:   br
; CHECK-LABEL: @divergent
; CHECK:       @llvm.amdgcn.readfirstlane
; CHECK:       br i1
; CHECK:       @llvm.amdgcn.raw.buffer.load
define amdgpu_cs float @uniform(<4 x i32> inreg %buffer) {
  %v = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret float %v
}

define amdgpu_cs float @divergent(<4 x i32> %buffer) {
  %v = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret float %v
}
