; llc 22 uses a bare `v_rsq_f32`, which takes a denormal for zero, although the root is not approximate.
; CASE: 0x1p-128 -> 0x1p-64~0x1p-84
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x) {
  %root = call float @llvm.sqrt(float %x)
  %quotient = fdiv arcp float %x, %root
  ret float %quotient
}
