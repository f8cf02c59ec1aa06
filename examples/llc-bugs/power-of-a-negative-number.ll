; llc 22 computes exp2(n * log2(x)), which is NaN for every negative x.
; CASE: -2.0, 3 -> -8.0~0.001
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x, i32 %n) {
  %power = call float @llvm.powi(float %x, i32 %n)
  ret float %power
}
