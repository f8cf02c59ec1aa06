; An inreg argument travels in an SGPR, but here each lane has its own value. readfirstlane alone would be
; wrong, so the call goes in a waterfall loop: take the first lane's value, call for the lanes that share it,
; and repeat with the rest.
;
; CASE: [3,5,3,4] -> [9,25,9,16]
define amdgpu_gfx i32 @square(i32 inreg %x) noinline {
  %square = mul i32 %x, %x
  ret i32 %square
}

define amdgpu_gfx i32 @f(i32 %x) {
  %result = call amdgpu_gfx i32 @square(i32 inreg %x)
  ret i32 %result
}
