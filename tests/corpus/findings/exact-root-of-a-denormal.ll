; v_rsq_f32 takes a denormal for zero, so it cannot stand for a root that is not approximate.
; CASE: 1.0, 0x1p-140 -> 0x1p70~1e15
define float @f(float %a, float %b) {
  %root = call contract float @llvm.sqrt(float %b)
  %quotient = fdiv contract afn float %a, %root
  ret float %quotient
}
