; No kernel here reaches @exported, so none makes room for @other. Any address would lie in the LDS of a caller
; from another object.
; RUN: minigcn %s -o out.s 2>err && grep s_trap out.s
; RUN: grep -E ':[0-9]+:3: warning: no kernel of this module calls .exported.' err
target triple = "amdgcn-amd-amdhsa"

@other = internal addrspace(3) global i32 poison, align 4

define void @exported(i32 %v) {
  store volatile i32 %v, ptr addrspace(3) @other
  ret void
}
