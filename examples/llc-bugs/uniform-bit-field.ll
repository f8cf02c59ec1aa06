; `v_bfe_i32` reads five bits of the width, and so finds 11. For a uniform value llc 22 gives `s_bfe_i32` all 43.
; CASE: 0x1000001 -> 0
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 inreg %word) {
  %field = call i32 @llvm.amdgcn.sbfe(i32 %word, i32 1, i32 43)
  ret i32 %field
}
