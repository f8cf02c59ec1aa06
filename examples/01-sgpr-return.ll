; A shader returns an integer in a scalar register (SGPR), but only the vector unit can add floats. So the sum
; is in a vector register (VGPR) although every lane holds the same value, and no move goes from there to an
; SGPR. Look for the v_readfirstlane_b32 that brings it back.
;
; CASE: 1.5, 2.25 -> 0x40700000
; CASE: -1.0, 1.0 -> 0
define amdgpu_ps i32 @sum_bits(float inreg %a, float inreg %b) {
  %sum = fadd float %a, %b
  %bits = bitcast float %sum to i32
  ret i32 %bits
}
