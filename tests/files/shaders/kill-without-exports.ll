; A processor that has no exports waits for none, so a wave whose lanes are all killed simply ends.
; RUN: minigcn -mcpu=gfx942 -verify-machineinstrs %s | FileCheck %s --implicit-check-not='exp '
target triple = "amdgcn-amd-amdpal"

; CHECK: s_endpgm
define amdgpu_ps float @f(float %x) {
  %lives = fcmp ogt float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %lives)
  ret float %x
}
