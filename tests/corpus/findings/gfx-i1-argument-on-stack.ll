; amdgpu_gfx passes a lone i1 on the stack, so the next argument takes v0.
; CASE: 0, 29; exec 0x40000000; seed 4043491552; open -> 29; nothing else
define amdgpu_gfx i32 @f(i1 %0, i32 %1) {
2:
  ret i32 %1
}
