; The same return with integers. The scalar unit can add them, so the value never leaves the SGPRs and the
; readfirstlane folds away.
;
; CASE: 40, 2 -> 42
; CASE: -1, 1 -> 0
define amdgpu_ps i32 @sum(i32 inreg %a, i32 inreg %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}
