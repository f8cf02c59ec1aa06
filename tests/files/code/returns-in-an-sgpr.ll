; A shader returns an integer in an SGPR, so a value that the vector unit made goes through readfirstlane.
; RUN: minigcn %s > out.s && FileCheck %s < out.s
; CHECK: v_readfirstlane_b32 s0
define amdgpu_ps i32 @f(float inreg %x) {
  %sum = fadd float %x, %x
  %bits = bitcast float %sum to i32
  ret i32 %bits
}
