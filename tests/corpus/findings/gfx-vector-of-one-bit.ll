; amdgpu_gfx passes <1 x i1> in a register, unlike a lone i1.
; CASE: <1>, 28 -> 29
define amdgpu_gfx i32 @f(<1 x i1> %bits, i32 %x) {
  %bit = extractelement <1 x i1> %bits, i32 0
  %word = zext i1 %bit to i32
  %sum = add i32 %x, %word
  ret i32 %sum
}
