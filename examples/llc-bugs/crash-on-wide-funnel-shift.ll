; llc 22 stops with "unsupported library call operation": it wants a 128-bit remainder for the count.
; CASE: 4 -> 0
target triple = "amdgcn-amd-amdhsa"

define i96 @f(i96 %x) {
  %shifted = call i96 @llvm.fshr(i96 0, i96 %x, i96 %x)
  ret i96 %shifted
}
