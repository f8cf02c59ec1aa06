; llc 22 folds the DPP move into `v_add3_u32_e64_dpp` with an SGPR as its second source, which gfx1100 lacks.
; llvm-mc rejects that assembly.
; CASE: [1,2,3,4], 10 -> [9,9,9,10]
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %x, i32 inreg %y) {
  %moved = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %x, i32 275, i32 15, i32 15, i1 true)
  %sum = add i32 %moved, %y
  %result = add i32 %sum, -1
  ret i32 %result
}
