; The constraint i takes an address plus a constant, and a suffix after it still goes with the symbol.
; RUN: for level in 0 2; do minigcn-run -O$level -verify-machineinstrs --cases %s || exit 1; done
; RUN: sed 's/i64 -1$/i64 %n/' %s | not minigcn 2>&1 | FileCheck %s
; CHECK: this operand is not a constant that its constraint allows
target triple = "amdgcn-amd-amdhsa"

@table = internal addrspace(1) global [2 x { i32, i32 }] [{ i32, i32 } { i32 1, i32 2 }, { i32, i32 } { i32 3, i32 4 }]

; CASE: @last: -> 4
define i32 @last() {
  %p = call ptr addrspace(1) asm "s_getpc_b64 s[4:5]\0As_add_u32 s4, s4, $1@rel32@lo+4\0As_addc_u32 s5, s5, $1@rel32@hi+12", "={s[4:5]},i"(ptr addrspace(1) getelementptr ({ i32, i32 }, ptr addrspace(1) @table, i32 1, i32 1))
  %r = load i32, ptr addrspace(1) %p
  ret i32 %r
}

; CASE: @before: 0 -> 2
define i32 @before(i64 %n) {
  %address = getelementptr i32, ptr addrspacecast (ptr addrspace(1) @table to ptr), i64 -1
  %p = call ptr asm "s_getpc_b64 s[4:5]\0As_add_u32 s4, s4, $1@rel32@lo+4\0As_addc_u32 s5, s5, $1@rel32@hi+12", "={s[4:5]},i"(ptr %address)
  %second = getelementptr i32, ptr %p, i64 2
  %r = load i32, ptr %second
  ret i32 %r
}
