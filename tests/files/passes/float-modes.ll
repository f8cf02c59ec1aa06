; Each change of the mode ends its block, and a division runs with rounding to nearest.
; Blocks are cut from the end, so the later pieces are listed first.
; RUN: minigcn -print-after=float-modes %s -o /dev/null 2>&1 | FileCheck %s

; CHECK: call void @llvm.set.rounding
; CHECK-NEXT: br label
; CHECK: udiv
; CHECK-NEXT: call void @llvm.amdgcn.s.setreg(i32 6145, i32 [[SAVED:%.*]])
; CHECK-NEXT: br label
; CHECK: [[SAVED]] = call i32 @llvm.amdgcn.s.getreg(i32 6145)
; CHECK-NEXT: call void @llvm.amdgcn.s.setreg(i32 6145, i32 0)
; CHECK-NEXT: br label
define i32 @f(i32 %a, i32 %b) {
  call void @llvm.set.rounding(i32 2)
  %q = udiv i32 %a, %b
  ret i32 %q
}
