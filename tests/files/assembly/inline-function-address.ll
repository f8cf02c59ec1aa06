; The constraint i takes a function's address, as it does a variable's.
; RUN: minigcn-run -mtriple=amdgcn-amd-amdhsa -verify-machineinstrs --cases %s

define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

; CASE: @f: 21 -> 42
define i32 @f(i32 %x) {
  %callee = call ptr asm "s_getpc_b64 s[4:5]\0As_add_u32 s4, s4, $1@rel32@lo+4\0As_addc_u32 s5, s5, $1@rel32@hi+12", "={s[4:5]},i"(ptr @twice)
  %r = call i32 %callee(i32 %x)
  ret i32 %r
}
