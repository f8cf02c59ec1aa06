; llc 22 stops with "Cannot select".
; CASE: 2.5 -> 3
target triple = "amdgcn-amd-amdhsa"

define i32 @f(bfloat %x) {
  %rounded = call i32 @llvm.lround(bfloat %x)
  ret i32 %rounded
}
