; With operands flushed, a negative denormal base is -0 (LangRef, "denormal-fp-math"), and C gives pow(-0, 0.5) = +0
; and pow(-0, -0.5) = +inf.
; RUN: minigcn-run --cases %s
; CASE: 0x80000100, 0.5 -> 0.0
; CASE: 0x80000100, -0.5 -> inf
; CASE: 0x80000000, 0.5 -> 0.0
; CASE: -4.0, 0.5 -> nan
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x, float %y) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %p = call float @llvm.pow.f32(float %x, float %y)
  ret float %p
}
